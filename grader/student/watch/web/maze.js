// Draw boards on a canvas. Every coordinate is in cells.
const ACTOR_COLOURS = { P: "#ffe14d", W: "#ff4b4b", X: "#ffa8e6", Y: "#3fe0f0", Z: "#ffad47" };
const DIRECTIONS = { E: [1, 0], N: [0, -1], S: [0, 1], W: [-1, 0] };
const FLOOR = "#05060f";

const gridOf = (board) => board.split("\n").map((row) => [...row]);
const cellsOf = (grid) => grid.flatMap((row, y) => row.map((mark, x) => ({ x, y, mark })));

class Maze {
  constructor(canvas) {
    this.canvas = canvas;
    this.walls = document.createElement("canvas");
  }

  // `progress` runs from 0 to 1 as the actors glide from where they stood in `before`.
  draw({ frame, before, progress, rival, size: [columns, rows] }) {
    const { canvas } = this;
    const scale = Math.max(2, Math.round((canvas.clientWidth * devicePixelRatio) / columns));
    if (canvas.width !== columns * scale || canvas.height !== rows * scale) {
      Object.assign(canvas, { width: columns * scale, height: rows * scale });
    }
    const pen = canvas.getContext("2d");
    const grid = gridOf(frame?.board ?? "");
    pen.resetTransform();
    pen.globalAlpha = 1;
    pen.clearRect(0, 0, canvas.width, canvas.height);
    if (!frame) return;
    pen.globalAlpha = frame.drawn ? 1 : 0.3;
    pen.drawImage(this.wallPicture(frame.board, grid, scale), 0, 0);
    pen.setTransform(scale, 0, 0, scale, scale / 2, scale / 2);
    const cells = cellsOf(grid).filter(({ mark }) => mark !== "%" && mark !== " ");
    drawFood(pen, cells.filter(({ mark }) => mark === "."));
    cells.filter(({ mark }) => mark !== "." && !ACTOR_COLOURS[mark]).forEach((cell) => drawStray(pen, cell));
    drawActors(pen, cells, frame, before, progress);
    if (rival && frame.board && rival.board) drawDifferences(pen, grid, gridOf(rival.board), scale);
  }

  // Walls rarely change, and are slow to draw.
  wallPicture(board, grid, scale) {
    const { width, height } = this.canvas;
    const key = `${width} ${height} ${board.replace(/[^%\n]/gu, " ")}`;
    if (key !== this.wallsKey) {
      this.wallsKey = key;
      const pen = Object.assign(this.walls, { width, height }).getContext("2d");
      pen.setTransform(scale, 0, 0, scale, scale / 2, scale / 2);
      drawWalls(pen, grid, Math.max(0.07, 1.25 / scale));
    }
    return this.walls;
  }
}

// A thick bright line through the walls' centres, then a thinner dark one over it, leaves their outline.
function drawWalls(pen, grid, outline) {
  const isWall = (x, y) => grid[y]?.[x] === "%";
  const lines = new Path2D(), blocks = new Path2D();
  for (const { x, y } of cellsOf(grid).filter(({ mark }) => mark === "%")) {
    lines.moveTo(x, y);
    lines.lineTo(x + (isWall(x + 1, y) ? 1 : 0.001), y);
    lines.moveTo(x, y);
    lines.lineTo(x, y + (isWall(x, y + 1) ? 1 : 0.001));
    if (isWall(x + 1, y) && isWall(x, y + 1) && isWall(x + 1, y + 1)) blocks.rect(x, y, 1, 1);
  }
  pen.lineCap = "round";
  for (const [colour, width] of [["#3d5afe", 0.56], ["#0c1240", 0.56 - 2 * outline]]) {
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width });
    pen.stroke(lines);
    pen.fill(blocks);
  }
}

function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function drawFood(pen, cells) {
  pen.fillStyle = "#ffd3b8";
  pen.beginPath();
  for (const { x, y } of cells) {
    pen.moveTo(x, y);
    pen.arc(x, y, 0.12, 0, 2 * Math.PI);
  }
  pen.fill();
}

// Text is set large and scaled down, because browsers have a smallest font size.
function letter(pen, text, x, y, height, colour) {
  pen.save();
  pen.translate(x, y);
  pen.scale(height / 40, height / 40);
  Object.assign(pen, { font: "bold 40px system-ui, sans-serif", fillStyle: colour });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, 0, 0);
  pen.restore();
}

// A character that has no place on a board.
function drawStray(pen, { x, y, mark }) {
  letter(pen, mark, x, y, 0.8, "#fff");
}

function drawActors(pen, cells, frame, before, progress) {
  const earlier = progress < 1 && before ? cellsOf(gridOf(before.board)) : [];
  for (const mark of "PWXYZ") {
    for (const cell of cells.filter((other) => other.mark === mark)) {
      const distance = (other) => Math.abs(other.x - cell.x) + Math.abs(other.y - cell.y);
      const origins = earlier.filter((other) => other.mark === mark && distance(other) <= 1);
      const from = origins.length === 1 ? origins[0] : cell;
      const direction = DIRECTIONS[frame.facing[mark]];
      pen.save();
      pen.translate(from.x + (cell.x - from.x) * progress, from.y + (cell.y - from.y) * progress);
      if (mark === "P") drawPacman(pen, direction ?? DIRECTIONS.E, distance(from) ? progress : 1);
      else drawGhost(pen, mark, direction ?? [0, 0]);
      pen.restore();
    }
  }
}

function drawPacman(pen, [dx, dy], progress) {
  const mouth = 0.05 + 0.65 * Math.abs(Math.cos(Math.PI * progress));
  pen.rotate(Math.atan2(dy, dx));
  pen.fillStyle = ACTOR_COLOURS.P;
  pen.beginPath();
  pen.moveTo(-0.1, 0);
  pen.arc(0, 0, 0.46, mouth, -mouth);
  pen.fill();
}

// Each wears its letter, so that colour is not the only way to tell them apart.
function drawGhost(pen, mark, [dx, dy]) {
  pen.fillStyle = ACTOR_COLOURS[mark];
  pen.beginPath();
  pen.arc(0, -0.04, 0.44, Math.PI, 0);
  for (let point = 0; point <= 6; point++) pen.lineTo(0.44 - (0.88 * point) / 6, point % 2 ? 0.35 : 0.48);
  pen.fill();
  for (const x of [-0.17, 0.17]) {
    disc(pen, x + 0.03 * dx, -0.15 + 0.03 * dy, 0.13, "#fff");
    disc(pen, x + 0.09 * dx, -0.15 + 0.09 * dy, 0.07, "#1a2acc");
  }
  letter(pen, mark, 0, 0.19, 0.32, FLOOR);
}

function drawDifferences(pen, grid, rivalGrid, scale) {
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: Math.max(0.035, 1 / scale) });
  pen.setLineDash([0.15, 0.1]);
  for (const { x, y, mark } of cellsOf(grid)) {
    if (mark !== rivalGrid[y]?.[x]) pen.strokeRect(x - 0.5, y - 0.5, 1, 1);
  }
  pen.setLineDash([]);
}
