"""The handout's picture of what depth k means, drawn from the rules."""

from collections.abc import Iterator
from itertools import count

from grader.pacman.game.rules import State, start
from grader.student.pacman.layout import layout_of
from grader.student.pacman.variant import Variant

LAYOUT = layout_of(["%%%%%%%%%", "%. P  W %", "%%%%%%%%%"])
_ROUNDS = 2
_TURNS = 2 * _ROUNDS
_WIDTH, _LEFT, _TOP, _LAYER, _LEAF = 800, 150, 30, 68, 52
_INK, _PACMAN, _GHOST = "#1b1f27", "#f5c518", "#ef7d7d"
_OVER_A_LINE = 'font-size="11" stroke="#fff" stroke-width="4" paint-order="stroke"'


def tree_svg(variant: Variant, ghosts_rule: str) -> str:
    """`ghosts_rule` says how the ghost's values are combined."""
    nodes: list[str] = []
    edges: list[str] = []
    _draw(start(LAYOUT.under(variant)), 0, count(), nodes, edges)
    height = _y(_TURNS) + 62
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
            f'font-family="sans-serif" font-size="13" text-anchor="middle" fill="{_INK}">',
            f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>',
            *_rounds(),
            *edges,
            *nodes,
            *_key(height - 14, ghosts_rule),
            "</svg>\n",
        ]
    )


def _draw(state: State, turn: int, leaves: Iterator[int], nodes: list[str], edges: list[str]) -> float:
    """Draw a subtree, and return its root's x: a leaf's is the next free place, else its children's mean."""
    y = _y(turn)
    if state.winner or turn == _TURNS:
        x: float = _LEFT + _LEAF * (next(leaves) + 0.5)
        nodes.append(_leaf(x, y, {"Pacman": "win", "Ghost": "loss", None: "eval"}[state.winner]))
        return x
    children = {move: _draw(state.after(move), turn + 1, leaves, nodes, edges) for move in state.moves()}
    x = sum(children.values()) / len(children)
    for move, child in children.items():
        edges.append(f'<path d="M{x:.0f} {y}L{child:.0f} {y + _LAYER}" stroke="#7b8494"/>')
        if len(move) > 1:  # a word has no room beside its edge
            edges.append(_text((x + 2 * child) / 3, y + _LAYER * 0.65, move, _OVER_A_LINE))
        else:
            edges.append(_text((x + child) / 2 + (11 if child >= x else -11), y + _LAYER / 2, move))
    nodes.append(_triangle(x, y, is_pacman=state.mover == 0))
    return x


def _rounds() -> Iterator[str]:
    for k in range(1, _ROUNDS + 1):
        y = _y(2 * k)
        yield f'<path d="M0 {y}H{_WIDTH}" stroke="#2b59c3" stroke-dasharray="5 4"/>'
        yield _text(4, y - 6, f"k = {k} stops here", 'text-anchor="start" font-weight="bold" fill="#2b59c3"')
        for turn, actor in enumerate(("Pac-Man", "the ghost"), 2 * k - 2):
            yield _text(4, _y(turn) + _LAYER / 2, f"round {k}: {actor}", 'text-anchor="start"')


def _key(y: int, ghosts_rule: str) -> list[str]:
    left = 'text-anchor="start"'
    return [
        *(_triangle(18, y - 4, is_pacman=True), _text(38, y, "maximum", left)),
        *(_triangle(140, y - 4, is_pacman=False), _text(160, y, ghosts_rule, left)),
        *(_leaf(450, y - 4, "eval"), _text(478, y, "valued by your evaluation function", left)),
    ]


def _triangle(x: float, y: int, is_pacman: bool) -> str:
    tip, fill = (-11, _PACMAN) if is_pacman else (11, _GHOST)
    return f'<path d="M{x:.0f} {y + tip}l13 {-2 * tip}h-26z" fill="{fill}" stroke="{_INK}"/>'


def _leaf(x: float, y: int, label: str) -> str:
    fill = {"win": "#b9e8c2", "loss": "#ffd0d0", "eval": "#f1f3f7"}[label]
    box = f'<rect x="{x - 20:.0f}" y="{y - 11}" width="40" height="22" rx="5" fill="{fill}" stroke="{_INK}"/>'
    return box + _text(x, y + 4, label)


def _text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{words}</text>'


def _y(turn: int) -> int:
    return _TOP + _LAYER * turn
