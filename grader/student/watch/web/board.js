// Draw a picture, {tiles, pieces, shading}, on a canvas. A cell is [row, column]; a place is [x, y], in cells.
const PIECE_SIZES = { text: 1, grid: 0.86, maze: 1.5 };

const widthOf = (rows) => Math.max(1, ...rows.map((row) => row.length));
const placeOf = ([row, column]) => [column, row];

class Board {
  // `shown` is the set of layers that are on.
  constructor(canvas, scene, shown) {
    Object.assign(this, { canvas, scene, shown, backdrop: document.createElement("canvas") });
    this.pen = canvas.getContext("2d");
    this.pieceSize = PIECE_SIZES[scene.style];
  }

  // `progress` runs from 0 to 1 as the pieces glide from where they stood in `before`.
  // Returns the pieces that it drew, each with its place.
  draw({ picture, before, progress, rival, dimmed, size }) {
    const { canvas, pen } = this;
    const [columns, rows] = (this.size = size);
    const scale = Math.max(2, Math.round((canvas.clientWidth * devicePixelRatio) / columns));
    if (canvas.width !== columns * scale || canvas.height !== rows * scale) {
      Object.assign(canvas, { width: columns * scale, height: rows * scale });
    }
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    if (!picture) return [];
    pen.globalAlpha = dimmed ? 0.3 : 1;
    const tiles = this.tilePlaces(picture.tiles);
    pen.drawImage(this.backdropOf(tiles, scale), 0, 0);
    pen.setTransform(scale, 0, 0, scale, scale / 2, scale / 2);
    if (before) this.drawShading(before, 1 - progress);
    this.drawShading(picture, before ? progress : 1);
    for (const [look, places] of tiles) {
      if (look.shape !== "wall") places.forEach(([x, y]) => drawLook(pen, look, x, y));
    }
    const pieces = this.visible(picture).map((piece) => ({ ...piece, ...this.glide(piece, before, progress) }));
    pieces.forEach((piece) => this.drawTrail(piece));
    pieces.forEach((piece) => this.drawPiece(piece));
    if (rival) this.drawDifferences(picture, rival, scale);
    return pieces;
  }

  visible({ pieces }) {
    return pieces.filter(({ layer }) => !layer || this.shown.has(layer));
  }

  // Each kind of tile that stays put, with the places that have it.
  tilePlaces(rows) {
    const marks = Object.keys(this.scene.tiles).filter((mark) => !this.scene.movers?.includes(mark));
    const places = new Map(marks.map((mark) => [mark, []]));
    rows.forEach((row, y) => [...row].forEach((mark, x) => places.get(mark)?.push([x, y])));
    return [...places].map(([mark, list]) => [this.scene.tiles[mark], list]);
  }

  // The floor and the walls rarely change, and are slow to draw.
  backdropOf(tiles, scale) {
    const { width, height } = this.canvas;
    const walls = tiles.filter(([look]) => look.shape === "wall");
    const key = JSON.stringify([width, height, walls]);
    if (key !== this.backdropKey) {
      this.backdropKey = key;
      const pen = Object.assign(this.backdrop, { width, height }).getContext("2d");
      pen.setTransform(scale, 0, 0, scale, scale / 2, scale / 2);
      if (this.scene.style === "grid") drawChequers(pen, this.size);
      for (const [look, places] of walls) drawWalls(pen, places, COLOURS[look.colour], Math.max(0.07, 1.25 / scale));
    }
    return this.backdrop;
  }

  // Light adds up, so that one layer does not hide another, and one frame fades into the next without flicker.
  drawShading({ tiles, shading }, strength) {
    const { pen } = this;
    pen.save();
    pen.globalCompositeOperation = "lighter";
    for (const { name, colour } of this.scene.layers.filter((layer) => this.shown.has(layer.name))) {
      pen.fillStyle = COLOURS[colour];
      for (const { x, y, heat } of shadedCells(shading[name] ?? "", widthOf(tiles))) {
        pen.globalAlpha = strength * (heat ? 0.85 * heat ** 0.4 : 0.22); // a hundredth must still show
        pen.fillRect(x - 0.5, y - 0.5, 1, 1);
      }
    }
    pen.restore();
  }

  // The short way from one place to another, which may be across an edge.
  stepBetween(from, to) {
    return this.size.map((side, axis) => {
      const step = to[axis] - from[axis];
      return this.scene.wraps && Math.abs(step) > Math.max(1, side / 2) ? step - Math.sign(step) * side : step;
    });
  }

  // A piece that went further than a neighbouring cell was put there, and does not glide.
  glide({ name, cell }, before, progress) {
    const [x, y] = placeOf(cell);
    const steps = (before?.pieces ?? [])
      .filter((other) => other.name === name)
      .map((other) => this.stepBetween(placeOf(other.cell), [x, y]))
      .filter((step) => Math.hypot(...step) < 1.5);
    const [dx, dy] = steps.length === 1 ? steps[0] : [0, 0];
    return { place: [x - dx * (1 - progress), y - dy * (1 - progress)], progress: dx || dy ? progress : 1 };
  }

  drawTrail({ place, trail, look }) {
    if (!trail.length) return;
    const path = new Path2D(), places = [place, ...trail.map(placeOf)];
    places.slice(1).forEach((to, index) => {
      const from = places[index], [dx, dy] = this.stepBetween(from, to);
      for (const [x, y] of [from, [to[0] - dx, to[1] - dy]]) { // these differ only across an edge
        path.moveTo(x, y);
        path.lineTo(x + dx, y + dy);
      }
    });
    const colour = COLOURS[look.colour];
    for (const [strokeStyle, lineWidth] of [[darkened(colour, 0.62), 0.66], [darkened(colour, 0.82), 0.3]]) {
      Object.assign(this.pen, { strokeStyle, lineWidth, lineCap: "round" }).stroke(path);
    }
  }

  // Half way across an edge, it shows on both sides.
  drawPiece({ place: [x, y], look, facing, faint, progress }) {
    const { pen, size: [columns, rows] } = this;
    const other = (at, side) => (at < 0 ? at + side : at > side - 1 ? at - side : at);
    const twin = [other(x, columns), other(y, rows)];
    const places = twin[0] === x && twin[1] === y ? [twin] : [twin, [x, y]];
    // A faint piece first rubs out what is under it, which would otherwise show through.
    for (const ink of faint ? [{ globalCompositeOperation: "destination-out" }, { globalAlpha: 0.55 }] : [{}]) {
      pen.save();
      Object.assign(pen, ink);
      for (const place of places) drawLook(pen, look, ...place, { size: this.pieceSize, facing, progress });
      pen.restore();
    }
  }

  drawDifferences(picture, rival, scale) {
    const { pen } = this;
    const mine = this.contents(picture), theirs = this.contents(rival);
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: Math.max(0.035, 1 / scale), lineCap: "butt" });
    pen.setLineDash([0.15, 0.1]);
    for (const [place, content] of mine) {
      const [x, y] = place.split(",");
      if (content !== theirs.get(place)) pen.strokeRect(x - 0.5, y - 0.5, 1, 1);
    }
    pen.setLineDash([]);
  }

  // All that can be seen in each cell, as text to compare.
  contents(picture) {
    const contents = new Map();
    const add = ([x, y], text) => contents.set(`${x},${y}`, (contents.get(`${x},${y}`) ?? "") + text);
    picture.tiles.forEach((row, y) => [...row].forEach((mark, x) => add([x, y], mark)));
    for (const { cell, trail, look: { shape, colour, label } } of this.visible(picture)) {
      for (const part of [cell, ...trail]) add(placeOf(part).map(Math.round), shape + colour + label);
    }
    for (const name of this.shown) {
      for (const { x, y, heat } of shadedCells(picture.shading[name] ?? "", widthOf(picture.tiles))) add([x, y], name + heat);
    }
    return contents;
  }
}

function drawChequers(pen, [columns, rows]) {
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) {
      pen.fillStyle = (x + y) % 2 ? "#11152e" : "#181d3c";
      pen.fillRect(x - 0.5, y - 0.5, 1, 1);
    }
  }
}
