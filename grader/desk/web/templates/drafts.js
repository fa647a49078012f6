"use strict";
// Keeps what is typed in each form that has `data-draft`, in this browser, until it is saved or discarded.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const formNamed = (name) => name && all("form").find((form) => form.dataset.draft === name);

const DRAFTS_KEY = one(".top")?.dataset.drafts; // names the desk, the person and the page
const drafts = {};
// If the browser's storage is full or off, drafts last only as long as the page.
try {
  Object.assign(drafts, JSON.parse(localStorage.getItem(DRAFTS_KEY)));
} catch {}

const boxesOf = (form) => [...form.elements].filter((box) => box.matches("input:not([type=hidden]), textarea, select"));
const keyOf = (box) => (box.type === "checkbox" ? `${box.name} ${box.dataset.id ?? box.value}` : box.name);
const stateOf = (box) => (box.type === "checkbox" ? "checked" : "value");
const typedIn = (form) => Object.fromEntries(boxesOf(form).map((box) => [keyOf(box), box[stateOf(box)]]));

function isChanged(form) {
  const differs = (box) => (box.type === "checkbox" ? box.checked !== box.defaultChecked : box.value !== box.defaultValue);
  return boxesOf(form).some((box) => !box.matches("select, [name=line]") && differs(box));
}

function storeDrafts() {
  try {
    if (Object.keys(drafts).length) localStorage.setItem(DRAFTS_KEY, JSON.stringify(drafts));
    else localStorage.removeItem(DRAFTS_KEY);
  } catch {}
}

function keepDraft(form) {
  if (!form.dataset.draft) return;
  if (isChanged(form)) drafts[form.dataset.draft] = typedIn(form);
  else delete drafts[form.dataset.draft];
  storeDrafts();
}

function restoreDrafts(region) {
  for (const form of all("form[data-draft]", region)) {
    const draft = drafts[form.dataset.draft] ?? {};
    for (const box of boxesOf(form)) if (keyOf(box) in draft) box[stateOf(box)] = draft[keyOf(box)];
    if (!isChanged(form) || one(".unsent", form)) continue;
    form.hidden = false;
    form.closest("details")?.setAttribute("open", "");
    form.append(one("#unsent").content.cloneNode(true));
  }
}

// A scored edit is not on the disk, so its draft stays until the fix is counted or dropped.
function finishDraft(form, sent) {
  if (JSON.stringify(sent) !== JSON.stringify(typedIn(form))) return; // More was typed meanwhile.
  if (form.id === "editor") {
    form.hidden = true;
    drafts[form.dataset.draft] = { ...sent, isScored: true };
    return storeDrafts();
  }
  if (form.getAttribute("action") === "/slip") for (const name in drafts) if (drafts[name].isScored) delete drafts[name];
  form.reset();
}

// Ask before a decision moves on from words that the student would never get.
function mayLeaveUnsent(form) {
  const unsent = Object.keys(drafts).filter((name) => ["comment", "rubric"].includes(name.split(" ")[0]));
  return !("movesOn" in form.dataset) || !unsent.length || confirm(`You have not saved your ${unsent[0]}. Go on without it?`);
}

addEventListener("reset", ({ target: form }) => {
  one(".unsent", form)?.remove();
  delete drafts[form.dataset.draft];
  storeDrafts();
});
