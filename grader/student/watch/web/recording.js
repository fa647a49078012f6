// Unpack a recording. The format is described in recording.py.
const RECORDING_FORMAT = 1;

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
      frames.set(turn, { turn, heading: text, board, drawn: changes !== "-", score, facing: { ...facing } });
      turn += 1;
    }
  }
  return { turns, ending, frames };
}

function changedBoard(board, changes) {
  if (changes[0] === "=") return changes.slice(1).replaceAll("\x1f", "\n");
  for (const [, offset, mark] of changes.matchAll(/(\d+)(\D)/g)) {
    board = board.slice(0, +offset) + mark + board.slice(+offset + 1);
  }
  return board;
}
