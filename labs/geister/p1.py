"""Problem 1: describe each piece by 17 numbers.

Return one vector for each of the 16 pieces, in order, from the first `plies` moves of
`replay.moves` (all of them, if there are fewer). Use nothing else of the replay, so that
the function also works on a View, which has the moves and not the kinds.

    0-7     1 at the piece's starting square (piece % 8), else 0
    8, 9    1 if it made its owner's first move; its owner's second move
    10-12   its moves forward, backward and sideways, as its owner sees them
    13      captures
    14      escapes: moves that capture nothing, start in contact and end out of contact
    15      stays: times that it was in contact while its owner moved another piece
    16      threats: moves that capture nothing and end in contact

In contact means next to an enemy (not diagonally), with the enemies where they stood before
the move. A captured piece keeps the vector that it had. A move off the board counts for
nothing, for any piece: it would give away a kind.

Try it:  python p1.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

import grader
from labs.geister.game.board import BACKWARD, FORWARD, START, owner
from labs.geister.game.rules import Game, View


def features(replay: Game | View, plies: int) -> list[list[int]]:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
