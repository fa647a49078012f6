"use strict";
// Sends the forms, works the keys, and fetches parts of the page again so that nothing typed is lost.
(() => {
  const one = (selector, within = document) => within.querySelector(selector);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const NO_ANSWER = "The desk did not answer, so this may not be saved. Is `pacgrade serve` still running?";
  let isBusy = false;

  function say(form, text, isError) {
    all(".said").forEach((old) => old.remove());
    if (!text) return;
    const note = Object.assign(document.createElement("p"), { textContent: text, role: "alert" });
    note.className = `notice said ${isError ? "error" : ""}`;
    if (form.closest("#last")) one(".top").after(note);
    else form.append(note);
    note.scrollIntoView({ block: "nearest" });
  }

  async function send(form) {
    if (isBusy) return;
    const body = new URLSearchParams(new FormData(form));
    const page = one("[data-sight]");
    body.set("sight", page?.dataset.sight ?? "");
    const buttons = all("button", form);
    const setBusy = (value) => buttons.forEach((button) => (button.disabled = isBusy = value));
    setBusy(true);
    say(form, form.dataset.busy);
    try {
      const answer = await (await fetch(form.getAttribute("action") + location.search, { method: "POST", body })).json();
      if (answer.go) return location.assign(answer.go); // and stay busy, so that a second key does nothing
      say(form, answer.error, true);
      if (answer.seen) page.dataset.sight += ` ${answer.seen}`;
      if (answer.renew) await renew(answer.renew, answer);
    } catch {
      say(form, NO_ANSWER, true);
    }
    setBusy(false);
  }

  async function renew(ids, wanted) {
    const address = new URL(location);
    const shown = one("#files")?.dataset ?? {};
    for (const key of ["file", "fix"]) address.searchParams.set(key, wanted[key] ?? shown[key] ?? "");
    const response = await fetch(address);
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    const ticked = all("[name=rubric]:checked").map((box) => box.value);
    const scrolled = address.searchParams.get("file") === shown.file && !wanted.fix && one(".code")?.scrollTop;
    for (const id of ids) document.getElementById(id)?.replaceWith(fresh.getElementById(id));
    all("[name=rubric]").forEach((box) => (box.checked = ticked.includes(box.value)));
    if (ids.includes("files")) showLine(scrolled);
    if (wanted.fix) one("#tried").scrollIntoView({ block: "nearest" });
    addUpRubric();
    watchReports();
  }

  function showLine(scrolled) {
    const [code, here] = [one(".code"), one(".line.here")];
    if (code) code.scrollTop = scrolled || (here ? here.offsetTop - code.clientHeight / 4 : 0);
  }

  function addUpRubric() {
    const rubric = one("#rubric");
    if (!rubric) return;
    const cost = all(":checked", rubric).reduce((sum, box) => sum + +box.dataset.cost, 0);
    one("output", rubric).value = +Math.max(0, rubric.dataset.outOf - cost).toFixed(2);
  }

  function toggleEditor() {
    const editor = one("#editor");
    editor.hidden = !editor.hidden;
    if (editor.hidden) return;
    const box = one("textarea", editor);
    const lines = box.value.split("\n");
    const start = lines.slice(0, box.dataset.start - 1).reduce((sum, line) => sum + line.length + 1, 0);
    box.setSelectionRange(start, start);
    box.focus();
    box.scrollTop = (box.dataset.start / lines.length) * box.scrollHeight - box.clientHeight / 4;
  }

  function commentOn(number) {
    const form = one("#comment");
    all(".line")[number - 1]?.after(form);
    form.hidden = false;
    form.elements.line.value = number;
    form.elements.text.focus();
  }

  // A suggested reason goes with the suggested mark, and with no other.
  function departFromSuggestion(changed) {
    const reason = one("#decide textarea");
    if (!("suggested" in reason.dataset)) return;
    if (changed !== reason) reason.value = "";
    if (changed.name === "rubric") one("#decide [name=points]").value = "";
    delete reason.dataset.suggested;
    one("#save").textContent = "Save";
  }

  function addToReason(button) {
    const reason = one("#decide textarea");
    departFromSuggestion(button);
    reason.value = `${reason.value} ${button.dataset.say}`.trim();
  }

  function givePoints(button) {
    one("#decide [name=points]").value = button.dataset.points;
    departFromSuggestion(button);
    one("#decide textarea").focus();
  }

  let nextLook;
  async function watchReports() {
    const chip = one("#status");
    if (!chip) return;
    clearTimeout(nextLook);
    const show = (kind, text) => Object.assign(chip, { className: `chip ${kind}`, textContent: text });
    try {
      const { behind, fault, lines } = await (await fetch("/status")).json();
      if (behind) show("", "Writing the grades");
      else if (fault) show("bad", `The grades were not written: ${fault}`);
      else show("good", "Grades up to date");
      if (one("#steps")) [one("#steps").hidden, one("#steps p").textContent] = [!lines.length, lines.join("\n")];
      if (behind) nextLook = setTimeout(watchReports, 400);
    } catch {
      show("bad", "No answer");
    }
  }

  addEventListener("submit", (event) => {
    if (event.target.getAttribute("method") === "get") return;
    event.preventDefault();
    send(event.target);
  });
  addEventListener("click", (event) => {
    const control = event.target.closest("a[data-file], [data-edit], [data-line], [data-say], [data-points]");
    if (!control || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { file, line } = control.dataset;
    const box = one("#editor textarea");
    if (file) {
      if (box && box.value !== box.defaultValue && !confirm("Drop the edit that you have not scored?")) return;
      renew(["files"], { file }).catch(() => location.assign(control.href));
    } else if (line) commentOn(+line);
    else if ("say" in control.dataset) addToReason(control);
    else if ("points" in control.dataset) givePoints(control);
    else toggleEditor();
  });
  addEventListener("input", ({ target }) => {
    if (target.form?.id === "decide" && target.name !== "remember") departFromSuggestion(target);
    if (target.matches(".filters select")) target.form.submit();
    addUpRubric();
  });
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (key === "Escape") return target.blur();
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) return (target.form ?? one("#decide"))?.requestSubmit();
    if (key === "Enter" && target.matches("#decide [name=points]") && !one("#decide textarea").value) {
      event.preventDefault();
      return one("#decide textarea").focus();
    }
    const isTyping = target.matches("textarea, select, input:not([type=checkbox], [type=range])");
    if (isTyping || isBusy || event.defaultPrevented || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const control = all("[data-key]").find((each) => each.dataset.key === key && each.offsetParent);
    if (!control) return;
    event.preventDefault();
    if (control.matches("input, textarea")) return control.focus(), control.select();
    control.click();
    if (control.matches("summary")) one("input", control.parentElement).focus();
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  all(".field > [data-key]").forEach((box) => (box.parentElement.dataset.hint = box.dataset.key));
  showLine();
  addUpRubric();
  watchReports();
})();
