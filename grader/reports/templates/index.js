"use strict";
// The page is complete without this script, which adds sorting, searching and copying.
const ROWS_AT_FIRST = 250; // laying out thousands of rows at each keystroke would lag

const students = document.getElementById("students");
const [search, filter, status, body, rest] = ["input", "select", "[role=status]", "tbody", ".rest button"]
  .map((selector) => students.querySelector(selector));
const headers = [...students.querySelectorAll("thead th")];
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const withoutAccents = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...body.rows].map((element) => ({
  element,
  words: withoutAccents(element.cells[0].textContent),
  groups: ["", ...element.dataset.groups.split(" ")],
}));

function showRows(limit = ROWS_AT_FIRST) {
  const words = withoutAccents(search.value).split(/[\s,]+/);
  const found = rows.filter((row) => row.groups.includes(filter.value) && words.every((w) => row.words.includes(w)));
  body.replaceChildren(...found.slice(0, limit).map((row) => row.element));
  const count = found.length > limit ? `The first ${limit} of ${found.length}` : `${found.length} of ${rows.length}`;
  status.textContent = found.length ? `${count} student${rows.length === 1 ? "" : "s"}` : "Nobody matches";
  rest.hidden = found.length <= limit;
  rest.textContent = `Show the other ${found.length - limit}`;
  const sorted = headers.find((header) => header.ariaSort);
  const view = { words: search.value, group: filter.value, column: sorted.cellIndex, direction: sorted.ariaSort, limit };
  // Kept for the Back button. A link within the page makes a new place in the history, which needs it too.
  onhashchange = () => history.replaceState(view, "");
  history.replaceState(view, "");
}

// An empty cell comes last in either direction.
function sortBy(header, direction, limit) {
  const isNumeric = "numbers" in header.dataset;
  const sign = direction === "ascending" ? 1 : -1;
  for (const row of rows) {
    row.key = row.element.cells[header.cellIndex].textContent.trim();
    row.isEmpty = isNumeric ? Number.isNaN(+row.key) : !row.key;
  }
  const compare = isNumeric ? (a, b) => a - b : collator.compare;
  rows.sort((a, b) => a.isEmpty - b.isEmpty || sign * compare(a.key, b.key) || 0);
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", direction);
  showRows(limit);
}

function showGroup(key) {
  search.value = "";
  filter.value = key;
  showRows();
  filter.focus({ preventScroll: true });
  students.scrollIntoView();
}

function openEntry(entry) {
  for (let box = entry; box; box = box.parentElement.closest("details")) box.open = true;
  entry.querySelector("summary").focus({ preventScroll: true });
  entry.scrollIntoView();
}

// The folder that this page is in now, as a shell takes it.
function quotedFolder() {
  const path = decodeURIComponent(new URL(".", location).pathname).replace(/^\/(?=\w:)|(?<=.)\/$/g, "");
  const folder = (location.host ? `//${location.host}` : "") + path;
  return /^[\w/.:-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", `'"'"'`)}'`;
}

// Where the browser refuses the clipboard, the command is left selected.
async function copyCommand(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
  button.onblur = () => (button.textContent = "Copy");
}

for (const header of headers) {
  header.onclick = () => sortBy(header, header.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending");
}
search.oninput = filter.onchange = () => showRows();
rest.onclick = () => {
  showRows(Infinity);
  body.rows[ROWS_AT_FIRST].querySelector("a").focus();
};
addEventListener("beforeprint", () => showRows(Infinity));
addEventListener("click", (event) => {
  const control = event.target.closest("[data-show], [data-copy], [href^='#review-']");
  if (!control) return;
  if (control.hash) openEntry(document.querySelector(control.hash));
  else if (control.dataset.show) showGroup(control.dataset.show);
  else copyCommand(control);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
students.querySelector(".tools").hidden = false;
const { words = "", group = "", column = 0, direction = "ascending", limit } = history.state ?? {};
[search.value, filter.value] = [words, group];
if (filter.selectedIndex < 0) filter.value = "";
sortBy(headers[column] ?? headers[0], direction, limit);
if (location.protocol === "file:") {
  const folder = quotedFolder();
  document.querySelectorAll("[data-folder]").forEach((element) => (element.textContent = folder));
}
