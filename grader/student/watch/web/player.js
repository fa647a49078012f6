// Turn each .replay element into a player. A transcript's text is only ever set as textContent.
const SPEEDS = [2, 4, 8, 15, 30, 60, 120]; // turns a second
const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M15 4.5 17 6.5 11.5 12 17 17.5 15 19.5 7.5 12z",
  play: "M8 4.5v15L20 12z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M9 4.5 7 6.5 12.5 12 7 17.5 9 19.5 16.5 12z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
};
const iconButton = (name, label) =>
  `<button type="button" data-do="${name}" aria-label="${label}" title="${label}">
    <svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg></button>`;

const PLAYER_HTML = `
  <div class="difference" hidden><p></p>
    <dl><div><dt>Expected</dt><dd></dd></div><div><dt>Yours</dt><dd></dd></div></dl></div>
  <div class="games"></div>
  <div class="timeline"><input type="range" min="0" aria-label="Turn"><i hidden></i></div>
  <div class="controls">
    <span class="turn"></span>
    <span class="buttons">${iconButton("first", "Start")}${iconButton("back", "Previous turn")}
      ${iconButton("play", "Play")}${iconButton("forward", "Next turn")}${iconButton("last", "End")}</span>
    <span class="options"><button type="button" data-do="mark" hidden></button>
      <select aria-label="Speed">${SPEEDS.map((n) => `<option value="${n}">${n} turns/s`).join("")}</select></span>
  </div>
  <p class="cut" hidden>This game is too long to keep whole. The replay skips some turns.</p>
  <p class="keys"><span><kbd>Space</kbd> play</span> <span><kbd>&larr;</kbd><kbd>&rarr;</kbd> step</span>
    <span><kbd>Shift</kbd> ten turns</span> <span><kbd>Home</kbd><kbd>End</kbd> jump</span>
    <span><kbd>&minus;</kbd><kbd>+</kbd> speed</span> <span hidden><kbd>D</kbd> first difference</span></p>`;
const PANE_HTML = `
  <figcaption><b></b><span class="move"></span><span class="score"></span></figcaption>
  <div class="stage"><canvas role="img"></canvas><p class="banner" hidden></p></div>`;

// One game's board, move and score.
class Pane {
  constructor(parent, name, game) {
    this.game = game;
    this.element = parent.appendChild(document.createElement("figure"));
    this.element.innerHTML = PANE_HTML;
    this.element.querySelector("b").textContent = name;
    this.maze = new Maze(this.element.querySelector("canvas"));
    this.openingBoard = [...game.frames.values()].find((frame) => frame.board)?.board ?? "";
  }

  frameAt(turn) {
    return this.game.frames.get(Math.min(turn, this.game.turns));
  }

  write(turn, rival) {
    const frame = this.frameAt(turn);
    const set = (selector, text, differs = false) => {
      const element = this.element.querySelector(selector);
      element.textContent = text;
      element.classList.toggle("differs", differs);
      return element;
    };
    const heading = turn > this.game.turns ? `ended at turn ${this.game.turns}` : frame?.heading;
    const differs = (part) => Boolean(frame && rival && frame[part] !== rival[part]);
    set(".move", heading || (turn ? "" : "start"), differs("heading"));
    set(".score", frame?.score ? `score ${frame.score}` : "", differs("score"));
    const banner = this.bannerAt(turn);
    set(".banner", banner).hidden = !banner;
    this.maze.canvas.setAttribute("aria-label", frame?.drawn ? `Board:\n${frame.board}` : "No board");
  }

  bannerAt(turn) {
    const frame = this.frameAt(turn);
    if (!frame) return "Turn not kept";
    if (turn >= this.game.turns && this.game.ending) return this.game.ending;
    if (!frame.drawn) return "No board drawn";
    return turn && turn >= this.game.turns ? "No WIN line" : "";
  }
}

class Player {
  constructor(root, recording) {
    this.root = root;
    root.innerHTML = PLAYER_HTML;
    Object.assign(root, { tabIndex: 0, role: "group", ariaLabel: "Game replay" });
    root.classList.toggle("pair", Boolean(recording.expected));
    const games = recording.expected
      ? { Expected: recording.expected, Yours: recording.actual }
      : { "": recording.actual };
    this.panes = Object.entries(games).map(([name, game]) => new Pane(this.find(".games"), name, unpackGame(game)));
    this.turns = [...new Set(this.panes.flatMap(({ game }) => [...game.frames.keys()]))].sort((a, b) => a - b);
    this.lastTurn = Math.max(...this.panes.map(({ game }) => game.turns));
    this.end = this.turns.length - 1;
    this.marked = Math.max(0, this.turns.indexOf(recording.turn));
    this.glides = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.slider = Object.assign(this.find("input"), { max: this.end });
    this.speed = Object.assign(this.find("select"), { value: this.end > 1000 ? 30 : this.end > 60 ? 8 : 4 });
    this.find(".cut").hidden = this.end === this.lastTurn;
    this.showMark(recording);
    this.listen();
    this.go(this.marked);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  showMark({ difference, turn }) {
    if (!difference && !turn) return;
    const label = difference ? "First difference" : `Turn ${turn}`;
    Object.assign(this.find("[data-do=mark]"), { hidden: false, textContent: label });
    this.find(".timeline i").hidden = false;
    this.find(".timeline").style.setProperty("--mark", this.marked / (this.end || 1));
    if (!difference) return;
    this.find(".difference").hidden = this.find(".keys [hidden]").hidden = false;
    this.find(".difference p").textContent = difference.headline;
    const [expected, actual] = this.root.querySelectorAll(".difference dd");
    expected.textContent = difference.expected;
    actual.textContent = difference.actual;
  }

  listen() {
    const actions = {
      first: () => this.go(0),
      back: (turns = 1) => this.go(this.index - turns),
      play: () => (this.playing ? this.go(this.index) : this.play()),
      forward: (turns = 1) => this.go(this.index + turns),
      last: () => this.go(this.end),
      mark: () => this.go(this.marked),
      slower: () => (this.speed.selectedIndex = Math.max(0, this.speed.selectedIndex - 1)),
      faster: () => (this.speed.selectedIndex = Math.min(SPEEDS.length - 1, this.speed.selectedIndex + 1)),
    };
    const keys = {
      " ": "play", ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last",
      d: "mark", D: "mark", "-": "slower", "+": "faster", "=": "faster",
    };
    for (const button of this.root.querySelectorAll("[data-do]")) {
      button.onclick = () => actions[button.dataset.do]();
    }
    this.slider.oninput = () => this.go(+this.slider.value);
    // Among other content, a player takes the keys only while it has the focus.
    (this.root.closest("[data-replay-page]") ? document : this.root).addEventListener("keydown", (event) => {
      const isTheControlsOwn = event.target === this.speed || (event.key === " " && event.target.matches("button"));
      if (!keys[event.key] || isTheControlsOwn || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      actions[keys[event.key]](event.shiftKey ? 10 : 1);
    });
    new ResizeObserver(() => this.draw()).observe(this.find("canvas"));
  }

  // Pause, and show the turn at this place in the timeline.
  go(index) {
    this.setPlaying(false);
    this.show(Math.max(0, Math.min(this.end, index)));
  }

  play() {
    let position = this.index === this.end ? 0 : this.index, then;
    const tick = (now) => {
      position += (Math.min(now - (then ?? now), 250) / 1000) * this.speed.value; // a hidden tab gets no ticks
      then = now;
      if (position >= this.end) return this.go(this.end);
      this.show(Math.ceil(position), this.glides ? 1 - (Math.ceil(position) - position) : 1);
      this.animation = requestAnimationFrame(tick);
    };
    this.setPlaying(true);
    this.animation = requestAnimationFrame(tick);
  }

  setPlaying(playing) {
    cancelAnimationFrame(this.animation);
    this.playing = playing;
    const label = playing ? "Pause" : "Play";
    Object.assign(this.find("[data-do=play]"), { ariaLabel: label, title: label });
    this.find("[data-do=play] path").setAttribute("d", playing ? ICONS.pause : ICONS.play);
    this.find(".games").ariaLive = playing ? "off" : "polite";
  }

  show(index, progress = 1) {
    const turn = this.turns[index];
    if (index !== this.index) {
      this.index = this.slider.value = index;
      this.slider.ariaValueText = this.find(".turn").textContent = `Turn ${turn} of ${this.lastTurn}`;
      this.find(".timeline").style.setProperty("--done", index / (this.end || 1));
      this.panes.forEach((pane, side) => pane.write(turn, this.panes[1 - side]?.frameAt(turn)));
    }
    this.draw(progress);
  }

  draw(progress = 1) {
    const turn = this.turns[this.index];
    const boards = this.panes.flatMap((pane) => [pane.openingBoard, pane.frameAt(turn)?.board ?? ""]);
    const grids = boards.map((board) => board.split("\n"));
    const size = [Math.max(1, ...grids.flat().map((row) => row.length)), Math.max(...grids.map((g) => g.length))];
    this.root.style.setProperty("--columns", size[0]);
    this.root.style.setProperty("--rows", size[1]);
    this.panes.forEach((pane, side) => {
      const rival = this.playing ? null : this.panes[1 - side]?.frameAt(turn);
      pane.maze.draw({ frame: pane.frameAt(turn), before: pane.frameAt(turn - 1), progress, rival, size });
    });
  }
}

// A replay inside a closed <details> is unpacked when it is first seen.
const replayStarter = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    replayStarter.unobserve(target);
    const recording = JSON.parse(target.querySelector("script").textContent);
    if (recording.format === RECORDING_FORMAT) new Player(target, recording);
    else target.textContent = "This replay was made by another version of the grader.";
  }
}, { rootMargin: "100000px" });
document.querySelectorAll(".replay").forEach((element) => replayStarter.observe(element));
