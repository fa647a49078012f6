// Turn each .replay element into a player. A recording's text is only ever set as textContent.
const SPEEDS = [2, 4, 8, 15, 30, 60, 120]; // turns a second
const USUAL_SPEEDS = { grid: 4, maze: 8 };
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
  <p class="title"></p>
  <div class="difference" hidden><p></p>
    <dl><div><dt>Expected</dt><dd></dd></div><div><dt>Yours</dt><dd></dd></div></dl></div>
  <div class="view"><div class="games"></div>
    <div class="aside" hidden><div class="switches" role="group" aria-label="Overlays"></div>
      <ul class="legend" aria-label="Legend"></ul></div></div>
  <div class="timeline"><input type="range" min="0" aria-label="Turn"><i hidden></i></div>
  <div class="controls">
    <span class="turn"></span>
    <span class="buttons">${iconButton("first", "Start")}${iconButton("back", "Previous turn")}
      ${iconButton("play", "Play")}${iconButton("forward", "Next turn")}${iconButton("last", "End")}</span>
    <span class="options"><button type="button" data-do="mark" hidden></button>
      <select aria-label="Speed">${SPEEDS.map((n) => `<option value="${n}">${n} a second`).join("")}</select></span>
  </div>
  <p class="cut" hidden>This game is too long to keep whole. The replay skips some turns.</p>
  <p class="keys"><span><kbd>Space</kbd> play</span> <span><kbd>&larr;</kbd><kbd>&rarr;</kbd> step</span>
    <span><kbd>Shift</kbd> ten steps</span> <span><kbd>Home</kbd><kbd>End</kbd> jump</span>
    <span><kbd>&minus;</kbd><kbd>+</kbd> speed</span> <span class="key-d" hidden><kbd>D</kbd> first difference</span>
    <span class="key-digits" hidden><kbd>1</kbd>&ndash;<kbd>9</kbd> overlays</span></p>`;

class Player {
  // `games` are unpacked, as [name, game]. Each has a Map of frames by turn.
  constructor(root, recording, games) {
    const { scene } = recording;
    Object.assign(this, { root, scene });
    root.innerHTML = PLAYER_HTML;
    Object.assign(root, { tabIndex: 0, role: "group", ariaLabel: "Game replay" });
    root.classList.toggle("pair", Boolean(recording.expected));
    root.classList.toggle("stacked", scene.style !== "text");
    // A page of its own has the title as its heading.
    Object.assign(this.find(".title"), { textContent: scene.title, hidden: !scene.title || Boolean(root.closest("[data-replay-page]")) });
    this.unit = scene.unit[0].toUpperCase() + scene.unit.slice(1);
    this.shown = layersShown(scene);
    this.panes = games.map(([name, game]) => new Pane(this.find(".games"), name, game, scene, this.shown));
    this.turns = [...new Set(this.panes.flatMap(({ game }) => [...game.frames.keys()]))].sort((a, b) => a - b);
    this.lastTurn = Math.max(...this.panes.map(({ game }) => game.turns));
    this.end = this.turns.length - 1;
    this.marked = Math.max(0, this.turns.indexOf(recording.turn));
    this.glides = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.slider = Object.assign(this.find("input"), { max: this.end });
    const byLength = this.end > 1000 ? 30 : this.end > 60 ? 8 : 4;
    this.speed = Object.assign(this.find("select"), { value: USUAL_SPEEDS[scene.style] ?? byLength });
    this.find(".cut").hidden = this.end === this.lastTurn;
    const captions = games.flatMap(([, game]) => [...game.frames.values()].map((frame) => frame.caption.length));
    root.style.setProperty("--longest-caption", captions.reduce((most, length) => Math.max(most, length)));
    this.showMark(recording);
    this.showSwitches();
    this.showLegend();
    this.listen();
    this.go(this.marked);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  showMark({ difference, turn }) {
    if (!difference && (!turn || turn !== this.turns[this.marked])) return;
    const label = difference ? "First difference" : `${this.unit} ${turn}`;
    Object.assign(this.find("[data-do=mark]"), { hidden: false, textContent: label });
    this.find(".timeline i").hidden = false;
    this.find(".timeline").style.setProperty("--mark", this.marked / (this.end || 1));
    if (!difference) return;
    this.find(".difference").hidden = this.find(".key-d").hidden = false;
    this.find(".difference p").textContent = difference.headline;
    const [expected, actual] = this.root.querySelectorAll(".difference dd");
    expected.textContent = difference.expected;
    actual.textContent = difference.actual;
    this.find(".difference dl").hidden = !difference.expected && !difference.actual;
  }

  showSwitches() {
    const used = this.scene.layers.filter(({ name }) => this.panes.some(({ game }) => game.layers.has(name)));
    this.switches = used.map(({ name, colour, shown }) => {
      const button = addElement(this.find(".switches"), "button", name);
      Object.assign(button, { type: "button", ariaPressed: shown });
      button.style.setProperty("--colour", COLOURS[colour]);
      button.onclick = () => {
        if (!this.shown.delete(name)) this.shown.add(name);
        button.ariaPressed = this.shown.has(name);
        this.write();
        this.draw();
      };
      return button;
    });
    this.find(".key-digits").hidden = !this.switches.length;
    this.find(".key-digits kbd + kbd").textContent = Math.min(9, this.switches.length);
    if (this.switches.length === 1) this.find(".key-digits").innerHTML = "<kbd>1</kbd> overlay";
  }

  showLegend() {
    fillLegend(this.find(".legend"), this.scene);
    this.find(".aside").hidden = !this.scene.legend.length && !this.switches.length;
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
      const action = actions[keys[event.key]] ?? this.switches[event.key - 1]?.onclick;
      if (!action || event.target === this.speed || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action(event.shiftKey ? 10 : 1);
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
      this.slider.ariaValueText = this.find(".turn").textContent = `${this.unit} ${turn} of ${this.lastTurn}`;
      this.find(".timeline").style.setProperty("--done", index / (this.end || 1));
      this.write();
    }
    this.draw(progress);
  }

  write() {
    this.panes.forEach((pane, side) => pane.write(this.turns[this.index], this.panes[1 - side]));
  }

  draw(progress = 1) {
    const turn = this.turns[this.index];
    const tiles = this.panes.flatMap((pane) => [pane.openingTiles, pane.pictureAt(turn)?.tiles ?? []]);
    const size = [widthOf(tiles.flat()), Math.max(1, ...tiles.map((rows) => rows.length))];
    this.root.style.setProperty("--columns", size[0]);
    this.root.style.setProperty("--rows", size[1]);
    this.panes.forEach((pane, side) => pane.draw(turn, progress, size, this.playing ? null : this.panes[1 - side]));
  }
}

async function startPlayer(root) {
  const recording = JSON.parse(root.querySelector("script").textContent);
  const { scene, expected, actual } = recording;
  if (recording.format !== SCENE_FORMAT) {
    root.textContent = "This replay was made by another version of the grader.";
  } else if (!window.DecompressionStream) {
    root.textContent = "This replay needs a browser from 2023 or later.";
  } else {
    const unpack = (game) => unpackScene(game, scene);
    const games = expected
      ? [["Expected", await unpack(expected)], ["Yours", await unpack(actual)]]
      : [["", await unpack(actual)]];
    new Player(root, recording, games);
  }
}

// A replay inside a closed <details> is unpacked when it is first seen.
const replayStarter = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    replayStarter.unobserve(target);
    startPlayer(target);
  }
}, { rootMargin: "100000px" });
document.querySelectorAll(".replay").forEach((element) => replayStarter.observe(element));
