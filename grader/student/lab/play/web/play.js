// Show each view that the server sends, and send back the person's answers. server.py lists the requests.
const MOVE_KEYS = { arrowup: "N", arrowdown: "S", arrowleft: "W", arrowright: "E", w: "N", s: "S", a: "W", d: "E" };
const GLIDE_MS = 180;
const MOMENT_MS = 450; // for which a frame with no question stays
const PATIENCE_MS = 1000;
const ABANDONED = { ending: "This game was closed", fault: "Another tab started a game, or `python -m grader play` was stopped." };

const byId = (id) => document.getElementById(id);

async function request(method, name, query) {
  const response = await fetch(`${name}?${new URLSearchParams(query)}`, { method });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

class PlayPage {
  constructor(root, { scene, opponents, rules, tick }) {
    Object.assign(this, { root, scene, opponents, tick, momentMs: MOMENT_MS, starts: 0 });
    this.film = { frames: new Map(), turns: -1, ending: "" };
    this.pane = new Pane(byId("pane"), "", this.film, scene, layersShown(scene));
    this.glides = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.steering = new Steering(this);
    this.picking = new Picking(this);
    root.classList.toggle("steered", tick > 0);
    for (const element of root.querySelectorAll(tick ? "[data-picked]" : "[data-steered]")) element.hidden = true;
    for (const { name } of opponents) addElement(byId("opponent"), "option", name);
    for (const paragraph of rules) addElement(byId("rules"), "p", paragraph);
    fillLegend(byId("legend"), scene);
    this.listen();
    this.start();
  }

  // A menu gives up the focus once it is used, so that the arrows go back to the game.
  listen() {
    byId("restart").onclick = byId("opponent").onchange = ({ target }) => {
      target.blur();
      this.start();
    };
    byId("speed").onchange = ({ target }) => target.blur();
    document.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
      const key = event.key.toLowerCase(), { steering, picking } = this;
      if (key in MOVE_KEYS) (steering.question ? steering : picking).press(MOVE_KEYS[key], event.repeat);
      else if (key === " " && steering.question) event.repeat || steering.togglePause();
      else if (key === "n") event.repeat || this.start();
      else if (key === "escape") picking.letGo();
      else return;
      event.preventDefault();
    });
    new ResizeObserver(() => this.draw()).observe(this.pane.find("canvas"));
  }

  async start() {
    const start = ++this.starts, opponent = byId("opponent").selectedIndex;
    const isCurrent = () => start === this.starts;
    this.reset(this.opponents[opponent]);
    try {
      // One after another, so that the page's latest game is also the server's.
      this.starting = Promise.allSettled([this.starting]).then(() => request("POST", "start", { opponent }));
      const { game, tally } = await this.starting;
      if (isCurrent()) this.showTally(tally);
      for (let number = 0; isCurrent(); number++) {
        let view = null;
        while (!view) view = await request("GET", "view", { game });
        if (!isCurrent()) return;
        if (view.abandoned) return this.end(ABANDONED);
        this.asked = { game, view: number };
        this.show(view);
        if ("ending" in view) return this.end(view, game);
        if (!view.steer && !view.pick) await new Promise((resolve) => setTimeout(resolve, this.momentMs));
      }
    } catch (error) {
      const fault = `Is \`python -m grader play\` still running? Start it again, and open the new address.\n${error}`;
      if (isCurrent()) this.end({ ending: "The game cannot be reached", fault });
    }
  }

  reset({ about }) {
    this.film.frames.clear();
    this.root.classList.remove("over");
    this.steering.ask(null);
    this.picking.ask();
    this.say("");
    this.expectView();
    byId("about").textContent = about;
    byId("note").textContent = "";
    byId("restart").textContent = "New game";
    byId("fault").hidden = byId("watch").hidden = byId("save").hidden = true;
  }

  show({ frame, note, steer, pick }) {
    clearInterval(this.waiting);
    this.say("");
    if (frame) this.addFrame(frame);
    if (note) byId("note").textContent = note;
    this.steering.ask(steer);
    this.picking.ask(pick);
    if (!steer && !pick) this.expectView();
    this.draw();
  }

  addFrame(plain) {
    const { film, pane } = this, frame = frameAfter(film.frames.get(film.turns), plain, this.scene.movers);
    film.frames.set(++film.turns, frame).delete(film.turns - 2);
    this.size = [widthOf(frame.tiles), frame.tiles.length];
    this.shownAt = performance.now();
    this.root.style.setProperty("--columns", this.size[0]);
    this.root.style.setProperty("--rows", this.size[1]);
    byId("pane").hidden = false;
    pane.write(film.turns);
    pane.find(".move").textContent = frame.caption;
  }

  end({ ending, result, fault, tally, replay }, game) {
    clearInterval(this.waiting);
    this.steering.ask(null);
    this.picking.ask();
    this.say(ending, fault ? "fault" : result);
    this.root.classList.add("over");
    if (tally) this.showTally(tally);
    byId("pane").hidden = !this.film.frames.size;
    Object.assign(byId("fault"), { hidden: !fault, textContent: fault });
    byId("restart").textContent = "Play again";
    if (replay) this.offerReplay(game);
  }

  // The page keeps its own copy, since the server may stop, or go on to another tab's game.
  async offerReplay(game) {
    const start = this.starts;
    const page = await fetch(`replay?game=${game}`).then((reply) => reply.ok && reply.blob()).catch(() => null);
    if (start !== this.starts) return;
    if (!page) return void (byId("note").textContent = `This game has no replay. ${ABANDONED.fault}`);
    URL.revokeObjectURL(byId("save").href);
    const href = URL.createObjectURL(page);
    for (const id of ["watch", "save"]) Object.assign(byId(id), { hidden: false, href });
    byId("save").download = `${document.title} ${game}.html`.toLowerCase().replaceAll(" ", "-");
  }

  // If the answer is lost, so is the request for the next view, which reports it.
  answer(choice) {
    this.expectView();
    request("POST", "answer", { ...this.asked, choice }).catch(() => {});
  }

  expectView() {
    let seconds = 0;
    clearInterval(this.waiting);
    this.waiting = setInterval(() => this.say(`Thinking… ${(seconds += PATIENCE_MS / 1000)} s`), PATIENCE_MS);
  }

  say(words, tone = "") {
    if (byId("say").textContent !== words) byId("say").textContent = words;
    byId("say").dataset.tone = tone;
  }

  showTally(tally) {
    byId("tally").replaceChildren();
    for (const [name, figure] of tally) {
      const pair = addElement(byId("tally"), "div");
      addElement(pair, "dt", name);
      addElement(pair, "dd", figure);
    }
  }

  // On the next frame of the screen, and on each after it while pieces glide.
  draw() {
    this.animation ||= requestAnimationFrame(() => {
      this.animation = 0;
      if (!this.film.frames.size) return;
      const glideMs = Math.min(GLIDE_MS, this.steering.tickMs || GLIDE_MS);
      const progress = this.glides ? Math.min(1, (performance.now() - this.shownAt) / glideMs) : 1;
      this.steering.drawOver(this.pane.draw(this.film.turns, progress, this.size));
      if (progress < 1) this.draw();
    });
  }
}

const playPage = new PlayPage(document.querySelector("main"), JSON.parse(document.querySelector("main script").textContent));
