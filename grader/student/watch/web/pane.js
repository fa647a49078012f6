// One game's board, with its caption, status and notes as real text.
const PANE_HTML = `
  <figcaption><b></b><span class="move"></span><span class="score"></span></figcaption>
  <div class="stage"><div class="board"><canvas role="img"></canvas><div class="notes"></div></div>
    <p class="banner" hidden></p></div>`;

function addElement(parent, tag, textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent }));
}

function fillLegend(list, { legend }) {
  for (const [text, look] of legend) addElement(list, "li", text).prepend(iconOf(look));
}

class Pane {
  constructor(parent, name, game, scene, shown) {
    Object.assign(this, { game, scene, shown, element: addElement(parent, "figure") });
    this.element.innerHTML = PANE_HTML;
    this.find("b").textContent = name;
    this.board = new Board(this.find("canvas"), scene, shown);
    this.openingTiles = [...game.frames.values()].find((frame) => frame.drawn)?.tiles ?? [];
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  frameAt(turn) {
    return this.game.frames.get(Math.min(turn, this.game.turns));
  }

  pictureAt(turn) {
    const frame = this.frameAt(turn);
    return frame && scenePicture(frame, this.scene);
  }

  write(turn, rivalPane) {
    const frame = this.frameAt(turn), rival = frame && rivalPane?.frameAt(turn);
    const heading = turn > this.game.turns ? `ended at ${this.scene.unit} ${this.game.turns}` : frame?.caption;
    this.find(".move").textContent = heading || (turn ? "" : "start");
    this.find(".move").classList.toggle("differs", Boolean(rival && frame.caption !== rival.caption));
    this.find(".score").replaceChildren();
    for (const [name, value] of frame?.status ?? []) {
      const item = addElement(this.find(".score"), "span", `${name} `);
      addElement(item, "data", value);
      item.classList.toggle("differs", Boolean(rival && new Map(rival.status).get(name) !== value));
    }
    const banner = this.bannerAt(turn);
    Object.assign(this.find(".banner"), { textContent: banner, hidden: !banner });
    this.board.canvas.ariaLabel = frame?.drawn ? `Board:\n${this.describe(this.pictureAt(turn))}` : "No board";
  }

  bannerAt(turn) {
    const frame = this.frameAt(turn);
    if (!frame) return "Turn not kept";
    if (turn >= this.game.turns && this.game.ending) return this.game.ending;
    return frame.drawn ? "" : "No board drawn";
  }

  describe(picture) {
    const inWords = ({ name, look, cell }) => `${name}: ${look.colour} ${look.shape}, row ${cell[0]}, column ${cell[1]}`;
    return (this.scene.style === "text" ? picture.tiles : this.board.visible(picture).map(inWords)).join("\n");
  }

  // Returns the pieces that it drew.
  draw(turn, progress, size, rivalPane) {
    const picture = this.pictureAt(turn), rival = rivalPane?.pictureAt(turn);
    const before = progress < 1 ? this.pictureAt(turn - 1) : null;
    const dimmed = !this.frameAt(turn)?.drawn;
    const pieces = this.board.draw({ picture, before, progress, rival: rival?.tiles.length && rival, dimmed, size });
    this.placeNotes(pieces, size);
    return pieces;
  }

  // Over each piece, inside the board, and moved clear of the notes before it.
  placeNotes(pieces, [columns]) {
    const layer = this.find(".notes"), cell = this.board.canvas.clientWidth / columns;
    layer.replaceChildren();
    const notes = pieces.flatMap(({ notes, place, look }) => {
      const text = [...this.shown].map((name) => Object.hasOwn(notes, name) && notes[name]).filter(Boolean).join(" ");
      if (!text) return [];
      const element = Object.assign(addElement(layer, "span", text), { className: "note" });
      element.style.setProperty("--colour", COLOURS[look.colour]);
      if (this.scene.style === "grid") element.style.maxWidth = `${Math.floor(cell) - 1}px`;
      return [{ element, place }];
    });
    const boxes = notes.map(({ element: { offsetWidth: width, offsetHeight: height }, place: [x, y] }) => ({
      width, height,
      left: Math.max(0, Math.min(columns * cell - width, (x + 0.5) * cell - width / 2)),
      top: this.scene.style === "maze" ? (y - 0.3) * cell - height : y * cell - 3,
    }));
    boxes.forEach((box, index) => {
      const overlaps = (other) => box.top + 0.5 < other.top + other.height && other.top + 0.5 < box.top + box.height
        && box.left < other.left + other.width && other.left < box.left + box.width;
      const step = box.top < 3 * box.height ? 2 : -2;
      while (boxes.slice(0, index).some(overlaps)) box.top += step;
      Object.assign(notes[index].element.style, { left: `${box.left}px`, top: `${box.top}px` });
    });
  }
}
