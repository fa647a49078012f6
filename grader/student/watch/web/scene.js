// Unpack the recording of a scene. The format is described in scene_recording.py and scene_packing.py.
const SCENE_FORMAT = 1;

async function unpackScene({ turns, ending, from, frames: packed }, { movers }) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const frames = new Map();
  let plain, turn = from - 1;
  for (const { turn: afterGap, ...patch } of await new Response(stream).json()) {
    turn = afterGap ?? turn + 1;
    plain = patched(plain, patch);
    frames.set(turn, frameAfter(frames.get(turn - 1), plain, movers));
  }
  return { turns, ending, frames, layers: new Set([...frames.values()].flatMap(layersUsed)) };
}

// A frame with no tiles is not `drawn`, and keeps those of the frame before it.
function frameAfter({ tiles = [], arrivals = {} } = {}, plain, movers = "") {
  const rows = Object.values(plain.tiles), drawn = rows.length > 0;
  if (drawn) [tiles, arrivals] = [rows, moversArrivals(movers, arrivals, tiles, rows)];
  return { ...plain, tiles, drawn, arrivals };
}

const layersShown = ({ layers }) => new Set(layers.filter((layer) => layer.shown).map((layer) => layer.name));

// For each mover, the cell in which it last appeared and the way that it stepped to get there.
function moversArrivals(movers, arrivals, rowsBefore, rows) {
  const cells = new Map();
  rows.forEach((row, y) => {
    if (!movers || row === rowsBefore[y]) return;
    const before = [...(rowsBefore[y] ?? "")];
    [...row].forEach((mark, x) => mark !== before[x] && movers.includes(mark) && cells.set(mark, [x, y]));
  });
  const after = { ...arrivals };
  for (const [mark, [x, y]] of cells) {
    const last = arrivals[mark];
    const leadsHere = ([, [dx, dy]]) => last?.x + dx === x && last?.y + dy === y;
    after[mark] = { x, y, facing: Object.entries(DIRECTIONS).find(leadsHere)?.[0] ?? last?.facing };
  }
  return after;
}

function layersUsed({ pieces, shading }) {
  return [...Object.keys(shading), ...Object.values(pieces).flatMap(({ layer, notes }) => [layer, ...Object.keys(notes)])];
}

function patched(before, patch) {
  const after = Object.assign(Object.create(null), before); // so that any name is an ordinary key
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete after[key];
    else after[key] = typeof value === "object" && !Array.isArray(value) ? patched(after[key], value) : value;
  }
  return after;
}

// Movers become pieces. So, in the text style, does each character that has no look.
function scenePicture({ tiles, pieces, order, shading, arrivals }, { tiles: looks, style, movers = "" }) {
  const lifted = [];
  tiles.forEach((row, y) => [...row].forEach((mark, x) => {
    const isBare = style === "text" && mark !== " " && !looks[mark];
    if (!isBare && !movers.includes(mark)) return;
    const look = looks[mark] ?? { shape: "text", colour: "white", label: mark };
    lifted.push({ name: mark, cell: [y, x], look, facing: arrivals[mark]?.facing, trail: [], notes: {} });
  }));
  return { tiles, pieces: [...lifted, ...order.map((name) => ({ name, ...pieces[name] }))], shading };
}

// The flat tint has a heat of 0.
function* shadedCells(text, columns) {
  let place = -1;
  for (const [, skipped, letter] of text.matchAll(/(\d*)(\D)/g)) {
    place += +skipped + 1;
    const heat = letter === "t" ? 0 : 0.5 ** (letter.charCodeAt(0) - "a".charCodeAt(0));
    yield { x: place % columns, y: Math.floor(place / columns), heat };
  }
}
