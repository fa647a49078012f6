// Pick a choice by clicking its cells in order, or its button. Each cell is a real button, so the focus is the cursor.
class Picking {
  constructor(page) {
    Object.assign(this, { page, paths: [], held: [], cursor: null });
    this.grid = Object.assign(addElement(page.pane.find(".board"), "div"), { className: "squares", hidden: true });
  }

  // Each choice is a button's words, or a list of [row, column].
  ask(choices = []) {
    const all = choices.map((gesture, choice) => ({ gesture, choice }));
    const paths = all.filter(({ gesture }) => Array.isArray(gesture));
    this.paths = paths.map(({ gesture, choice }) => ({ cells: gesture.map(String), choice }));
    this.held = [];
    byId("offers").replaceChildren();
    for (const { gesture, choice } of all.filter((each) => !paths.includes(each))) {
      Object.assign(addElement(byId("offers"), "button", gesture), { type: "button", onclick: () => this.choose(choice) });
    }
    if (paths.length) this.layOut(this.page.size, paths[0].gesture[0]);
    if (choices.length) this.page.say("Your turn");
    this.mark();
  }

  layOut([columns, rows], firstCell) {
    this.grid.hidden = false;
    if (String(this.size) === String([rows, columns])) return;
    Object.assign(this, { size: [rows, columns], cursor: firstCell });
    this.grid.replaceChildren();
    for (let place = 0; place < rows * columns; place++) {
      const cell = [Math.floor(place / columns), place % columns];
      const button = Object.assign(addElement(this.grid, "button"), { type: "button", onclick: () => this.touch(cell) });
      Object.assign(button, { value: String(cell), ariaLabel: `row ${cell[0]}, column ${cell[1]}` });
    }
  }

  startingWith(cells) {
    return this.paths.filter((path) => cells.every((cell, index) => path.cells[index] === cell));
  }

  // Go on from the cells that are held, or else start again from this one, or else let go.
  touch(cell) {
    const name = String(cell), tries = [[...this.held, name], ...(this.held.includes(name) ? [] : [[name]])];
    this.cursor = cell;
    this.held = tries.find((cells) => this.startingWith(cells).length) ?? [];
    const whole = this.startingWith(this.held).find(({ cells }) => cells.length === this.held.length);
    if (whole) this.choose(whole.choice);
    else this.mark();
  }

  letGo() {
    this.held = [];
    this.mark();
  }

  choose(choice) {
    this.ask();
    this.page.say("");
    this.page.answer(choice);
  }

  // The first press only shows where the cursor is.
  press(move) {
    if (!this.cursor) return;
    const [dx, dy] = this.grid.contains(document.activeElement) ? DIRECTIONS[move] : [0, 0];
    this.cursor = [dy, dx].map((step, axis) => Math.max(0, Math.min(this.size[axis] - 1, this.cursor[axis] + step)));
    this.mark();
    this.grid.querySelector("[tabindex='0']").focus({ focusVisible: true });
  }

  mark() {
    const next = new Set(this.startingWith(this.held).map(({ cells }) => cells[this.held.length]));
    for (const button of this.grid.children) {
      const kind = this.held.length ? "onward" : "open";
      button.className = this.held.includes(button.value) ? "held" : next.has(button.value) ? kind : "";
      button.tabIndex = button.value === String(this.cursor) ? 0 : -1;
    }
  }
}
