// Steer a piece in real time. The page keeps the clock: on each tick it answers with the latest wish that is legal.
const SWIPE_PIXELS = 24;
const HOLD_GRACE_MS = 350; // so that a key meant for the last life does not start the next

class Steering {
  constructor(page) {
    Object.assign(this, { page, wishes: [], question: null, running: false, due: 0, heldAt: 0 });
    for (const button of document.querySelectorAll("#pad button")) {
      button.onpointerdown = () => this.press(button.dataset.move);
      button.onclick = ({ detail }) => detail || this.press(button.dataset.move); // by the keyboard
    }
    this.listenForSwipes(page.pane.find(".board"));
    byId("pause").onclick = () => this.togglePause();
    addEventListener("blur", () => this.pause());
    document.addEventListener("visibilitychange", () => document.hidden && this.pause());
  }

  get tickMs() {
    return 1000 * this.page.tick * byId("speed").value;
  }

  // With no question, the piece is no longer steered.
  ask(question) {
    const holds = question && (question.hold || !this.question);
    if (holds) this.heldAt = this.question ? performance.now() : -Infinity;
    Object.assign(this, { question, answered: false });
    if (holds || !question) Object.assign(this, { wishes: [], running: false, paused: false });
    this.update();
  }

  press(move, isRepeat) {
    if (!this.question) return;
    if (!this.running && (isRepeat || performance.now() - this.heldAt < HOLD_GRACE_MS)) return;
    if (move !== this.wishes.at(-1)) this.wishes = [...this.wishes.slice(-1), move];
    this.resume();
    this.page.draw();
  }

  togglePause() {
    if (this.running) this.pause();
    else if (this.question) this.resume();
  }

  pause() {
    if (!this.running) return;
    Object.assign(this, { running: false, paused: true });
    this.update();
  }

  resume() {
    if (!this.running) this.due = performance.now();
    Object.assign(this, { running: true, paused: false });
    this.update();
  }

  update() {
    const { question, running, paused, page } = this;
    clearTimeout(this.timer);
    if (running && !this.answered) this.timer = setTimeout(() => this.step(), this.due - performance.now());
    page.root.classList.toggle("paused", paused);
    Object.assign(byId("pause"), { hidden: !question, textContent: running ? "Pause" : paused ? "Resume" : "Start" });
    if (question) page.say(running ? "" : paused ? "Paused" : "Ready? Steer to start");
    for (const button of byId("pad").children) button.classList.toggle("wished", button.dataset.move === this.wishes.at(-1));
  }

  // A wish that is not legal yet is kept, so a turn can be asked for before its corner.
  step() {
    const { moves, ahead } = this.question, now = performance.now();
    const granted = this.wishes.findLastIndex((wish) => moves.includes(wish));
    const move = this.wishes[granted] ?? ahead;
    this.wishes = this.wishes.slice(granted + 1).slice(-1);
    this.answered = true;
    this.due = now + this.tickMs;
    this.page.answer(moves.indexOf(move));
  }

  // An arrow beside the piece shows a wish at once, before the tick that grants it.
  drawOver(pieces) {
    const { board } = this.page.pane, facing = this.wishes.at(-1);
    this.place = pieces.find(({ name }) => name === this.question?.piece)?.place;
    if (!this.place || !facing) return;
    const reach = 0.35 + board.pieceSize / 2;
    const [x, y] = this.place.map((at, axis) => {
      const side = board.size[axis];
      return ((at + reach * DIRECTIONS[facing][axis] + 0.5 + side) % side) - 0.5;
    });
    drawLook(board.pen, { shape: "arrow", colour: "white" }, x, y, { size: 1.3 * board.pieceSize, facing });
  }

  // A drag steers the way that it goes. A tap steers from the piece towards it.
  listenForSwipes(element) {
    const towards = (dx, dy) => (Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "E" : "W") : dy > 0 ? "S" : "N");
    let from = null;
    element.onpointerdown = ({ x, y }) => (from = { x, y, isTap: true });
    element.onpointerleave = () => (from = null);
    element.onpointermove = ({ x, y }) => {
      if (!from || Math.hypot(x - from.x, y - from.y) < SWIPE_PIXELS) return;
      this.press(towards(x - from.x, y - from.y));
      from = { x, y, isTap: false };
    };
    element.onpointerup = ({ x, y }) => {
      if (from?.isTap && this.place) {
        const { left, top, width } = element.getBoundingClientRect(), cell = width / this.page.pane.board.size[0];
        this.press(towards((x - left) / cell - 0.5 - this.place[0], (y - top) / cell - 0.5 - this.place[1]));
      }
      from = null;
    };
  }
}
