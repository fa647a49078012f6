// Unpack the recording of a transcript. The format is described in recording.py.
const RECORDING_FORMAT = 1;
const TRANSCRIPT_SCENE = {
  tiles: { "%": { shape: "wall", colour: "blue" }, ".": { shape: "dot", colour: "peach" } },
  style: "transcript", wraps: false, unit: "turn", layers: [], legend: [],
};
const ACTOR_COLOURS = { P: "yellow", W: "red", X: "pink", Y: "cyan", Z: "orange" };

function unpackGame({ turns, ending, clips }) {
  const frames = new Map();
  const facing = {};
  for (const clip of clips) {
    let board = "", score = "", turn = clip.from;
    for (const line of clip.frames.split("\n")) {
      const [heading, changes = "", newScore = ""] = line.split("\t");
      if (changes !== "-") board = changedBoard(board, changes);
      if (newScore) score = newScore.slice(1);
      const isUsual = heading[0] !== "=";
      const text = isUsual ? `${turn}: ${heading[0]} moving ${heading.slice(1)}` : heading.slice(1);
      const move = /\b([PWXYZ])\S* mov\w+ ([ENSW])/.exec(text);
      if (move) facing[move[1]] = move[2];
      const status = score ? [["score", score]] : [];
      frames.set(turn, { heading: text, board, drawn: changes !== "-", score, status, facing: { ...facing } });
      turn += 1;
    }
  }
  return { turns, ending, frames, noEnding: "No WIN line", pictureOf: transcriptPicture };
}

// A character that has no place on a board is drawn as itself.
function transcriptPicture({ board, facing }) {
  const tiles = board ? board.split("\n") : [];
  const pieces = [];
  for (const { 0: mark, index } of board.matchAll(/[^%. \n]/g)) {
    const above = board.slice(0, index).split("\n");
    const colour = ACTOR_COLOURS[mark];
    const shape = mark === "P" ? "pacman" : colour ? "ghost" : "text";
    const look = { shape, colour: colour ?? "white", label: mark === "P" ? "" : mark };
    const cell = [above.length - 1, above.at(-1).length];
    pieces.push({ name: mark, cell, look, facing: facing[mark], trail: [], notes: {} });
  }
  return { tiles, pieces, shading: {}, words: board };
}

function changedBoard(board, changes) {
  if (changes[0] === "=") return changes.slice(1).replaceAll("\x1f", "\n");
  for (const [, offset, mark] of changes.matchAll(/(\d+)(\D)/g)) {
    board = board.slice(0, +offset) + mark + board.slice(+offset + 1);
  }
  return board;
}
