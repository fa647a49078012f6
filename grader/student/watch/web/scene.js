// Unpack the recording of a scene. The format is described in scene_recording.py and scene_packing.py.
const SCENE_FORMAT = 1;

async function unpackScene({ turns, ending, from, frames: packed }) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const frames = new Map();
  let plain;
  for (const patch of await new Response(stream).json()) {
    plain = patched(plain, patch);
    frames.set(from + frames.size, { ...plain, heading: plain.caption, drawn: true });
  }
  const layers = new Set([...frames.values()].flatMap(layersUsed));
  return { turns, ending, frames, layers, noEnding: "", pictureOf: scenePicture };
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

function scenePicture({ tiles, pieces, order, shading }) {
  return { tiles: Object.values(tiles), pieces: order.map((name) => ({ name, ...pieces[name] })), shading };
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
