"use strict";
// Sends the forms, works the keys, and keeps the page current. drafts.js keeps what is typed.
const NO_ANSWER = "The desk did not answer, so this may not be saved. What you typed is kept. Is `pacgrade serve` still running?";
const NOT_RENEWED = "This page is out of date. Reload it.";
const STALE = 409;
const sources = new Map(all("[data-region]").map((region) => [region.id, region.outerHTML]));
let isBusy = false;
let isTabbing = false; // Tab has moved the focus out of a box, so the next letters may still be meant for it.
let lastForm = null;

function say(form, text, isError) {
  all(".said").forEach((old) => old.remove());
  if (!text) return;
  const note = Object.assign(document.createElement("p"), { textContent: text, role: "alert" });
  note.className = `notice said ${isError ? "error" : ""}`;
  const place = form.isConnected ? form : formNamed(form.dataset.draft);
  if (place?.checkVisibility() && !place.closest("#last")) place.append(note);
  else one("main").before(note);
  note.scrollIntoView({ block: "nearest" });
}

async function send(form, submitter) {
  if (isBusy || !mayLeaveUnsent(form)) return;
  const body = new URLSearchParams(new FormData(form, submitter));
  body.set("page_version", one("main").dataset.pageVersion ?? "");
  const [buttons, sent] = [all("button", form), typedIn(form)];
  const setBusy = (value) => buttons.forEach((button) => (button.disabled = isBusy = value));
  setBusy(true);
  say(form, form.dataset.busy);
  try {
    const response = await fetch(form.getAttribute("action") + location.search, { method: "POST", body });
    const answer = await response.json();
    showStatus("", "Checking the grades");
    if (response.ok) finishDraft(form, sent);
    if (answer.go) return location.assign(answer.go); // and stay busy, so that a second key does nothing
    const isCurrent = response.ok || response.status === STALE ? await renew() : true;
    if (isCurrent) say(form, answer.error ?? answer.said, !response.ok);
    else say(form, `${response.ok ? "That is done." : "Nothing was saved."} ${NOT_RENEWED}`, true);
  } catch {
    say(form, NO_ANSWER, true);
  }
  setBusy(false);
  watchReports();
}

// Fetch the page again, and replace each region that has changed. A PDF that is open keeps its place.
async function renew(address = location.href) {
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) return false;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const [focused, file, scrolled] = [document.activeElement, one("#files")?.dataset.file, one(".code")?.scrollTop];
  const fix = one("#tried")?.dataset.fix;
  for (const region of all("[data-region]", fresh)) {
    if (sources.get(region.id) === region.outerHTML) continue;
    sources.set(region.id, region.outerHTML);
    document.getElementById(region.id).replaceWith(region);
    all(".replay", region).forEach((replay) => replayStarter.observe(replay));
    prepare(region);
  }
  Object.assign(one("main").dataset, one("main", fresh).dataset);
  document.title = fresh.title;
  if (address !== location.href) history.replaceState(null, "", address);
  if (!focused.isConnected) refocus(focused);
  const isNewFix = fix !== one("#tried")?.dataset.fix;
  showLine(file === one("#files")?.dataset.file && !isNewFix && scrolled);
  if (isNewFix) one("#tried")?.scrollIntoView({ block: "nearest" });
  showMark();
  return true;
}

function prepare(region) {
  all(".field > [data-key]", region).forEach((box) => (box.parentElement.dataset.hint = box.dataset.key));
  all("form", region).forEach((form) => (form.autocomplete = "off")); // so that Back fills in nothing old
  restoreDrafts(region);
  all("#editor:not([hidden]) textarea", region).forEach(showEditor);
  if (one("#comment:not([hidden])", region)) placeComment(one("#comment").elements.line.value);
}

function refocus(old) {
  const box = formNamed(old.form?.dataset.draft)?.elements[old.name];
  if (!box?.setSelectionRange || box.type === "checkbox") return;
  box.focus();
  box.setSelectionRange(old.selectionStart, old.selectionEnd);
}

function showLine(scrolled) {
  const [code, here] = [one(".code"), one(".line.here")];
  if (code) code.scrollTop = scrolled || (here ? here.offsetTop - code.clientHeight / 4 : 0);
}

// The button says which mark it saves.
function showMark() {
  const form = one("#decide");
  if (!form) return;
  const { outOf, keep } = form.dataset;
  const typed = form.elements.points.value.trim();
  const cost = all("[name=rubric]:checked").reduce((sum, box) => sum + +box.dataset.cost, 0);
  const sum = one("#rubric output");
  if (sum) [sum.value, one("#outranked").hidden] = [+Math.max(0, outOf - cost).toFixed(2), !typed];
  const mark = typed || sum?.value;
  const verb = "suggested" in form.dataset && !isChanged(form) ? "Accept" : mark ? "Save" : "Keep";
  one("#save").textContent = `${verb} ${mark ? `${mark} out of ${outOf}` : keep}`;
}

// A suggested reason goes with the suggested mark alone, and a tick replaces points that the page filled in.
function dropDefaults(changed) {
  const form = one("#decide");
  const { points, reason } = form.elements;
  if ("suggested" in form.dataset && changed !== reason && reason.value === reason.defaultValue) reason.value = "";
  if (changed.name === "rubric" && points.value === points.defaultValue) points.value = "";
}

function fillIn(name, value) {
  const box = one("#decide").elements[name];
  box.value = value;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// The ticks of an interview give the points, and the comment's first sentence.
function countAnswers() {
  const [right, asked] = [all("[name=answered]:checked").length, all("[name=answered]").length];
  const rest = one("#decide textarea").value.replace(/^You got \d+ of \d+ questions right\. ?/, "");
  fillIn("points", +((one("#decide").dataset.outOf * right) / asked).toFixed(2));
  fillIn("reason", `You got ${right} of ${asked} questions right. ${rest}`.trim());
}

function addToReason(button) {
  dropDefaults(button);
  fillIn("reason", `${one("#decide textarea").value} ${button.dataset.say}`.trim());
}

function openEditor() {
  const box = one("#editor textarea");
  if (box.form.hidden) showEditor(box);
  box.focus();
}

function showEditor(box) {
  box.form.hidden = false;
  const lines = box.value.split("\n");
  const start = lines.slice(0, box.dataset.start - 1).reduce((sum, line) => sum + line.length + 1, 0);
  box.setSelectionRange(start, start);
  box.scrollTop = (box.dataset.start / lines.length) * box.scrollHeight - box.clientHeight / 4;
}

// Indent as the file does: at the caret, or each selected line. `insertText` lets Ctrl+Z take it back.
function indent(box, isOutward) {
  const step = box.value.match(/^(\t| {2,4})/m)?.[0] ?? "    ";
  const { value, selectionStart: from, selectionEnd: to } = box;
  if (from === to && !isOutward) return document.execCommand("insertText", false, step);
  const start = from && value.lastIndexOf("\n", from - 1) + 1;
  const end = `${value}\n`.indexOf("\n", Math.max(from, to - 1));
  const lines = value.slice(start, end).split("\n");
  const moved = lines.map((line) => (isOutward ? line.replace(RegExp(`^${step}`), "") : line && step + line)).join("\n");
  box.setSelectionRange(start, end);
  document.execCommand("insertText", false, moved);
  const caret = Math.max(start, from + moved.length - (end - start));
  box.setSelectionRange(...(from === to ? [caret, caret] : [start, start + moved.length]));
}

function placeComment(number) {
  const form = one("#comment");
  all(".line")[number - 1]?.after(form);
  form.hidden = false;
  form.elements.line.value = number;
  keepDraft(form);
  return form.elements.text;
}

let nextLook;
let statusesShown = 0;

function showStatus(kind, text) {
  statusesShown += 1;
  clearTimeout(nextLook);
  const chip = one("#status");
  if (chip && chip.textContent !== text) Object.assign(chip, { className: `chip ${kind}`, textContent: text });
}

let markingsShown;

// When a marking ends, the queue and that student's pages are brought up to date, unless something is typed there.
function showMarkings(markup) {
  if (markup === markingsShown) return;
  const before = all("#markings form").map((form) => form.dataset.ended);
  one("#markings").innerHTML = markingsShown = markup;
  const ended = all("#markings form").filter((form) => !before.includes(form.dataset.ended));
  const isOutdated = ended.some((form) => one("#waiting") || form.dataset.student === one("main").dataset.student);
  if (isOutdated && !isBusy && !Object.keys(drafts).length) renew();
}

async function watchReports() {
  if (!one("#status")) return;
  const before = statusesShown;
  let [kind, text, wait] = ["bad", "The desk does not answer", 2000];
  try {
    const response = await fetch("/status" + location.search, { signal: AbortSignal.timeout(15_000) });
    const { behind, error, fault = error, lines = [], markings } = await response.json();
    if (markings !== undefined) showMarkings(markings);
    if (fault) text = `The grades are not up to date. ${fault}`;
    else [kind, text, wait] = behind ? ["", one("#markings progress") ? "Marking" : "Writing the grades", 400] : ["good", "Grades up to date", wait];
    if (one("#steps")) [one("#steps").hidden, one("#steps p").textContent] = [!lines.length, lines.join("\n")];
  } catch {}
  if (statusesShown !== before) return; // Something newer is shown, so this answer may be out of date.
  showStatus(kind, text);
  nextLook = setTimeout(watchReports, wait);
}

const CLICKS = {
  file: (link) => renew(link.href).then((isDone) => isDone || location.assign(link.href)),
  line: (control) => placeComment(control.dataset.line).focus(),
  say: addToReason,
  points: (button) => (fillIn("points", button.dataset.points), one("#decide textarea").focus()),
  edit: openEditor,
  close: (button) => (button.form.hidden = true),
};

function useShortcut(event) {
  // While the editor is open, the only shortcut leads back into it.
  if (one("#editor:not([hidden])")) return event.key === "f" && (event.preventDefault(), openEditor());
  const control = all("[data-key]").find((each) => each.dataset.key === event.key && each.checkVisibility());
  if (!control || isTabbing) return;
  event.preventDefault();
  if (control.matches("input, textarea")) return control.focus(), control.select();
  control.click();
  if (control.matches("summary")) one("input", control.parentElement).focus();
}

addEventListener("submit", (event) => {
  if (event.target.getAttribute("method") === "get") return;
  event.preventDefault();
  send(event.target, event.submitter);
});
addEventListener("pointerdown", () => (isTabbing = false));
addEventListener("click", (event) => {
  const control = event.target.closest("a, button, i");
  const kind = Object.keys(CLICKS).find((each) => each in (control?.dataset ?? {}));
  if (!kind || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  CLICKS[kind](control);
});
addEventListener("input", ({ target }) => {
  if (!(lastForm = target.form)) return;
  if (lastForm.id === "decide" && target.name !== "remember") dropDefaults(target);
  if (target.name === "answered") countAnswers();
  if (target.matches(".filters select")) lastForm.submit();
  keepDraft(lastForm);
  showMark();
});
addEventListener("reset", () => setTimeout(showMark));
addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox], [type=range])");
  if (key === "Escape") return (isTabbing = false), target.blur();
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    const form = target.form ?? one("#editor:not([hidden])") ?? lastForm;
    return form?.checkVisibility() && form.requestSubmit();
  }
  if (key === "Enter") isTabbing = false;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Tab" && target.matches("#editor textarea")) return event.preventDefault(), indent(target, event.shiftKey);
  if (key === "Tab" && isTyping) isTabbing = true;
  if (key === "Enter" && target.matches("#decide [name=points]") && !one("#decide textarea").value) {
    event.preventDefault();
    return one("#decide textarea").focus();
  }
  if (!(isTyping || isBusy || event.defaultPrevented || event.repeat)) useShortcut(event);
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("visibilitychange", watchReports);

prepare(document);
showLine();
showMark();
watchReports();
// On the games page, the player has the keys from the start.
Object.assign(one("#game .replay") ?? {}, { tabIndex: 0 }).focus?.({ preventScroll: true });
