// The vocabulary of scene.py. A shape is drawn round the origin, in a cell whose side is 1.
const COLOURS = {
  yellow: "#ffe14d", red: "#ff4b4b", pink: "#ffa8e6", cyan: "#3fe0f0", orange: "#ffad47", blue: "#4f74ff",
  green: "#4be07a", purple: "#b07cff", white: "#ffffff", grey: "#9aa1b8", peach: "#ffd3b8",
};
const DIRECTIONS = { E: [1, 0], N: [0, -1], S: [0, 1], W: [-1, 0] };
const FLOOR = "#05060f";

// Each is given a pen of its colour, the way that it faces ([0, 0] if none) and how far through a step it is.
// It may return the place and height of its label.
const SHAPES = {
  wall: (pen) => drawWalls(pen, [[0, 0]], pen.fillStyle, 0.07),
  door: (pen, [dx]) => (dx ? pen.fillRect(-0.08, -0.72, 0.16, 1.44) : pen.fillRect(-0.72, -0.08, 1.44, 0.16)),
  dot: (pen) => disc(pen, 0, 0, 0.12),
  ball: (pen) => disc(pen, 0, 0, 0.36),
  disc: (pen) => disc(pen, 0, 0, 0.44),
  square: (pen) => pen.fillRect(-0.42, -0.42, 0.84, 0.84),
  text: (pen) => ({ height: 0.8, colour: pen.fillStyle }),
  ring(pen) {
    pen.lineWidth = 0.08;
    pen.beginPath();
    pen.arc(0, 0, 0.44, 0, 2 * Math.PI);
    pen.stroke();
    return { colour: pen.fillStyle };
  },
  arrow(pen, facing) {
    strokePath(pen, "M-.24 0H.24M.04-.2 .24 0 .04 .2", 0.08, facing);
  },
  cross(pen) {
    const colour = pen.strokeStyle;
    for (const [style, width] of [[FLOOR, 0.26], [colour, 0.14]]) {
      pen.strokeStyle = style;
      strokePath(pen, "M-.28-.28 .28 .28M-.28 .28 .28-.28", width, [1, 0]);
    }
  },
  pacman(pen, [dx, dy], progress) {
    const mouth = 0.05 + 0.65 * Math.abs(Math.cos(Math.PI * progress)), ahead = Math.atan2(dy, dx);
    pen.beginPath();
    pen.moveTo(-0.1 * Math.cos(ahead), -0.1 * Math.sin(ahead));
    pen.arc(0, 0, 0.46, ahead + mouth, ahead - mouth);
    pen.fill();
  },
  ghost(pen, [dx, dy]) {
    drawSheet(pen);
    for (const x of [-0.17, 0.17]) {
      disc(pen, x + 0.03 * dx, -0.15 + 0.03 * dy, 0.13, "#fff");
      disc(pen, x + 0.09 * dx, -0.15 + 0.09 * dy, 0.07, "#1a2acc");
    }
    return { y: 0.19, height: 0.32 };
  },
  scared(pen, facing, progress, { colour, label }) {
    const face = colour === "white" ? COLOURS.red : COLOURS.white;
    if (colour === "blue") pen.fillStyle = "#2438f0";
    drawSheet(pen);
    for (const x of [-0.15, 0.15]) disc(pen, x, -0.15, 0.07, face);
    pen.strokeStyle = face;
    if (!label) strokePath(pen, "M-.3 .2l.1-.1 .1 .1 .1-.1 .1 .1 .1-.1 .1 .1", 0.05, [1, 0]);
    return { y: 0.17, height: 0.32, colour: face };
  },
  snake(pen, [dx, dy]) {
    if (!dx && !dy) dx = 1;
    disc(pen, 0, 0, 0.5);
    for (const side of [-0.24, 0.24]) {
      disc(pen, 0.22 * dx + side * dy, 0.22 * dy + side * dx, 0.14, "#fff");
      disc(pen, 0.27 * dx + side * dy, 0.27 * dy + side * dx, 0.075, FLOOR);
    }
    return { x: -0.14 * dx, y: 0.02 - 0.14 * dy, height: 0.42 };
  },
};

// A label makes sure that colour is not the only way to tell two pieces apart.
function drawLook(pen, look, x, y, { size = 1, facing = "", progress = 1 } = {}) {
  pen.save();
  pen.translate(x, y);
  pen.scale(size, size);
  if (look.base) {
    disc(pen, 0, 0, 0.52, `${COLOURS[look.base]}38`);
    pen.strokeStyle = COLOURS[look.base];
    pen.lineWidth = 0.04;
    pen.stroke();
    pen.scale(0.76, 0.76);
  }
  pen.fillStyle = pen.strokeStyle = COLOURS[look.colour];
  const place = SHAPES[look.shape](pen, DIRECTIONS[facing || look.facing] ?? [0, 0], progress, look);
  if (look.label) drawLabel(pen, look.label, place);
  pen.restore();
}

function iconOf(look) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 80, height: 80, ariaHidden: true });
  drawLook(canvas.getContext("2d"), look, 40, 40, { size: 72 });
  return canvas;
}

// Text is set large and scaled down, because browsers have a smallest font size.
function drawLabel(pen, text, { x = 0, y = 0.02, height = 0.5, colour = FLOOR } = {}) {
  pen.translate(x, y);
  pen.scale(height / 40, height / 40);
  Object.assign(pen, { font: "bold 40px system-ui, sans-serif", fillStyle: colour });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, 0, 0, 32 / height);
}

function disc(pen, x, y, radius, colour) {
  if (colour) pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function strokePath(pen, path, lineWidth, [dx, dy]) {
  pen.save();
  pen.rotate(Math.atan2(dy, dx));
  Object.assign(pen, { lineWidth, lineCap: "round", lineJoin: "round" }).stroke(new Path2D(path));
  pen.restore();
}

function drawSheet(pen) {
  pen.beginPath();
  pen.arc(0, -0.04, 0.44, Math.PI, 0);
  for (let point = 0; point <= 6; point++) pen.lineTo(0.44 - (0.88 * point) / 6, point % 2 ? 0.35 : 0.48);
  pen.fill();
}

// A thick bright line through the walls' centres, then a thinner dark one over it, leaves their outline.
function drawWalls(pen, places, colour, outline) {
  const walls = new Set(places.map(String));
  const isWall = (x, y) => walls.has(`${x},${y}`);
  const lines = new Path2D(), blocks = new Path2D();
  for (const [x, y] of places) {
    lines.moveTo(x, y);
    lines.lineTo(x + (isWall(x + 1, y) ? 1 : 0.001), y);
    lines.moveTo(x, y);
    lines.lineTo(x, y + (isWall(x, y + 1) ? 1 : 0.001));
    if (isWall(x + 1, y) && isWall(x, y + 1) && isWall(x + 1, y + 1)) blocks.rect(x, y, 1, 1);
  }
  pen.lineCap = "round";
  for (const [style, width] of [[colour, 0.56], [darkened(colour, 0.16), 0.56 - 2 * outline]]) {
    Object.assign(pen, { strokeStyle: style, fillStyle: style, lineWidth: width });
    pen.stroke(lines);
    pen.fill(blocks);
  }
}

function darkened(colour, share) {
  const [red, green, blue] = colour.match(/\w\w/g).map((pair) => Math.round(share * parseInt(pair, 16)));
  return `rgb(${red} ${green} ${blue + 12})`;
}
