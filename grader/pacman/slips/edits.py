"""Propose the edits that Pac-Man's own slips call for."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from grader.repair.expressions import called, is_integer
from grader.repair.kinds import SlipKind
from grader.repair.odds import LESS_LIKELY, LIKELY, QUITE_LIKELY, UNLIKELY, USUAL, VERY_RARE
from grader.repair.source import Candidate, Node, SourceFile, everywhere
from grader.repair.words import vocabulary
from grader.student.pacman.variant import Variant

ROUND_SHORT = SlipKind(
    "one round too few", "The search must look k whole rounds ahead, counting this one.", prior=4
)
TURNS_FOR_ROUNDS = SlipKind(
    "turns are counted, not rounds", "A round has a turn for Pac-Man and one for every ghost.", prior=4
)
INFINITY = SlipKind("infinite values", "An average with an infinity in it is always infinite.", prior=1)
SCORE = SlipKind(
    "a part of the score", "Each event adds its own points, also when two come in one move.", prior=0.05
)
EXTRA_MOVE = SlipKind(
    "a move that is not legal", "Nobody may wait, except a ghost that is stuck.", prior=2, is_unambiguous=True
)
STUCK_GHOST = SlipKind(
    "a stuck ghost",
    "A ghost with no legal move stays where it is, and the game goes on.",
    prior=0.1,
    is_unambiguous=True,
)
HIDDEN_FOOD = SlipKind(
    "a missing condition", "The test is true in a case where it should be false.", prior=0.01
)

_ACTORS = re.compile(r"(?i)ghost|agent|player|actor|cells|order|character|entit|roles|names")
_NUMBER = re.compile(r"(?i)num|count|total|^n_|^n[A-Z]")
_DEPTH = re.compile(r"(?i)^k$|depth")
_WAIT = re.compile(r"(?i)stop|stay|wait|idle|none|still|^[A-Z]?$")
_MOST_COUNTS = 5
_LARGEST_INDEX = 4  # a larger number may be a score
_DECIDED = "1e9"


def rules_of_the_game(source: SourceFile, variant: Variant) -> Iterator[Candidate]:
    groups = (variant.actors, variant.wall + variant.food + " ", [*variant.steps], ("Pacman", "Ghost"))
    yield from vocabulary(source, groups)
    yield from everywhere(_scores(source, variant))
    yield from _extra_moves(source, variant)
    yield from _stuck_in_play(source)
    yield from _missing_conditions(source)


def search(source: SourceFile, sources: Sequence[SourceFile]) -> Iterator[Candidate]:
    yield from everywhere(_depths(source, sources))
    yield from _infinities(source)
    yield from _stuck_in_search(source)


def _depths(source: SourceFile, sources: Sequence[SourceFile]) -> Iterator[Candidate]:
    actor_counts = cache(partial(_actor_counts, sources))
    for node in source.every(ast.Name):
        function, parent = source.around(node, ast.FunctionDef), source.parents[node]
        if function is source.tree or not isinstance(node.ctx, ast.Load) or not _DEPTH.search(node.id):
            continue
        odds = USUAL if node.id == "k" else UNLIKELY
        is_less = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Sub) and parent.left is node
        if is_less and is_integer(parent.right):
            yield source.replace(ROUND_SHORT, parent, node.id, odds)
        elif isinstance(parent, ast.Call | ast.Assign | ast.keyword):
            yield source.replace(ROUND_SHORT, node, f"{node.id} + 1", odds * VERY_RARE)
        factors = [each for each in ast.iter_child_nodes(parent) if is_integer(each)]
        is_multiple = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mult)
        for rank, count in enumerate(actor_counts(function), 1):
            if is_multiple and factors:
                yield source.replace(TURNS_FOR_ROUNDS, factors[0], count, LIKELY * odds / rank)
            elif not is_multiple:
                yield source.replace(TURNS_FOR_ROUNDS, node, f"{node.id} * {count}", odds / rank)


def _actor_counts(sources: Sequence[SourceFile], function: Node) -> list[str]:
    """Code that may give the number of actors in this function, the likeliest first."""
    in_sight = {getattr(node, "arg", None) or getattr(node, "id", None) for node in ast.walk(function)}
    counts: dict[str, int] = {}
    for source in sources:
        for node in source.every(ast.Name, ast.Attribute, ast.Subscript):
            words = re.findall(r"\w+", code := source.code(node))
            is_simple = re.fullmatch(r"\w+(\.\w+|\[['\"]\w+['\"]\])*", code)
            if not (is_simple and (words[0] in in_sight or code.isupper()) and _ACTORS.search(words[-1])):
                continue
            is_number, is_measured = _NUMBER.search(words[-1]), called(source.parents[node]) == "len"
            if is_number or is_measured or re.search(r"(?i)s$|list|pos|order", words[-1]):
                count = code if is_number else f"len({code})"
                count = f"({count} + 1)" if "ghost" in words[-1].lower() else count
                counts[count] = min(counts.get(count, 2), 0 if is_number else 1 if is_measured else 2)
    return sorted(counts, key=counts.__getitem__)[:_MOST_COUNTS]


def _infinities(source: SourceFile) -> Iterator[Candidate]:
    """Make every infinity finite that is given as a value; or else every one but the start of a maximum."""
    infinities = [
        node
        for node in source.every(ast.Call, ast.Attribute)
        if re.fullmatch(r"(?i)float\(['\"][-+]?inf(inity)?['\"]\)|\w+\.inf", source.code(node))
    ]

    def is_returned(node: Node) -> bool:
        return isinstance(source.around(node, ast.stmt), ast.Return)

    def is_in_loop_free_code(node: Node) -> bool:
        function = source.around(node, ast.FunctionDef)
        return function is source.tree or not any(isinstance(each, ast.For) for each in function.body)

    for chosen in dict.fromkeys(
        tuple(filter(test, infinities)) for test in (is_returned, is_in_loop_free_code, bool)
    ):
        edits = (
            source.replace(INFINITY, node, "-" * ("-" in source.code(node)) + _DECIDED) for node in chosen
        )
        if patches := tuple(edit.patches[0] for edit in edits):
            yield Candidate(INFINITY, source, patches)


def _scores(source: SourceFile, variant: Variant) -> Iterator[Candidate]:
    """Put one of the four scores in the place of a number, or beside it."""
    scores = (variant.moving_score, variant.food_score, variant.win_score, variant.eaten_score)
    terms = [node.value for node in source.every(ast.AugAssign) if re.search("(?i)score", source.code(node))]
    terms += [
        node for node in source.every(ast.Name, ast.Attribute) if re.search("_SCORE$", source.code(node))
    ]
    for node in source.every(ast.Constant):
        if is_integer(node) and (
            node.value > _LARGEST_INDEX or re.search(rb"(?i)score", source.lines[node.lineno - 1])
        ):
            terms += [node] if node.value > _LARGEST_INDEX else []
            for size in dict.fromkeys(abs(score) for score in scores if abs(score) != node.value):
                yield source.replace(
                    SCORE, node, str(size), UNLIKELY if node.value in map(abs, scores) else QUITE_LIKELY
                )
    for node in dict.fromkeys(terms):
        parent = source.parents[node]
        is_taken = isinstance(getattr(parent, "op", None), ast.Sub | ast.USub)
        for score in scores if isinstance(getattr(node, "ctx", ast.Load()), ast.Load) else ():
            code = f"{source.operand(node)} {'-' if (score < 0) != is_taken else '+'} {abs(score)}"
            yield source.replace(
                SCORE, node, f"({code})" if isinstance(parent, ast.BinOp | ast.UnaryOp) else code
            )


def _extra_moves(source: SourceFile, variant: Variant) -> Iterator[Candidate]:
    """Take a wait out of a list or a table of moves."""

    def is_wait(node: Node) -> bool:
        if isinstance(node, ast.Constant):
            return node.value not in variant.steps and bool(_WAIT.search(str(node.value)))
        return re.fullmatch(r"[(\[]0, *0[)\]]", source.code(node)) is not None

    lists_moves = re.compile(rf"({'|'.join(variant.steps)})['\"]|0, *-?1|\*\w")
    for node in source.every(ast.List, ast.Tuple, ast.Set, ast.Dict):
        firsts, lasts = (node.keys, node.values) if isinstance(node, ast.Dict) else (node.elts, node.elts)
        if len(firsts) > 1 and None not in firsts and lists_moves.search(source.code(node)):
            for first, last, before in zip(firsts, lasts, [None, *lasts], strict=False):
                if is_wait(first) or is_wait(last) or any(map(is_wait, getattr(first, "elts", ())[:1])):
                    yield source.splice(EXTRA_MOVE, *_with_its_comma(source, first, last, before), "")
    for node in source.every(ast.Call, ast.BinOp):
        if called(node) in ("append", "add") and node.args and is_wait(node.args[0]):
            yield source.replace(EXTRA_MOVE, source.around(node, ast.stmt), "pass")
        elif isinstance(node, ast.BinOp) and [*map(is_wait, getattr(node.right, "elts", ()))] == [True]:
            yield source.replace(EXTRA_MOVE, node, source.code(node.left))


def _with_its_comma(source: SourceFile, first: Node, last: Node, before: Node) -> tuple[int, int]:
    """The span of an item of a list or a table. `before` is the end of the item before it, if any."""
    start, end = source.span(first)[0], source.span(last)[1]
    if before and before.end_lineno == first.lineno:
        return source.span(before)[1], end
    return start, end + len(re.findall(rb"^ *,? *", source.text[end : end + 20])[0])


def _stuck_in_play(source: SourceFile) -> Iterator[Candidate]:
    for node in source.every(ast.Call):
        if called(node) == "choice" and len(node.args) == 1:
            moves = source.operand(node.args[0])
            for stay in ('""', "None"):
                code = f"{source.code(node)} if any({moves}) else {stay}"
                is_alone = isinstance(source.parents[node], ast.stmt)
                yield source.replace(STUCK_GHOST, node, code if is_alone else f"({code})", LIKELY)
    for node in source.every(ast.Constant):
        is_given = isinstance(
            source.parents[node], ast.Return | ast.Assign | ast.IfExp | ast.List | ast.Tuple
        )
        if is_given and re.fullmatch("(?i)none|stop|stay| ", str(node.value)):
            yield source.replace(STUCK_GHOST, node, '""')


def _stuck_in_search(source: SourceFile) -> Iterator[Candidate]:
    """Where a search has no move to try, let it go on from the same state."""
    functions = {node.name for node in source.every(ast.FunctionDef)}
    for loop in source.every(ast.For, ast.ListComp, ast.GeneratorExp):
        function = source.around(loop, ast.FunctionDef)
        moves = (loop if isinstance(loop, ast.For) else loop.generators[0]).iter
        calls: list[Node] = [
            node for node in ast.walk(loop) if called(node) in functions and _DEPTH.search(source.code(node))
        ]
        if function is source.tree or not re.search(
            r"(?i)move|action|direction|legal|valid", source.code(moves)
        ):
            continue
        for stay in ('""', "None", "(0, 0)"):
            yield source.replace(STUCK_GHOST, moves, f"list({source.code(moves)}) or [{stay}]", LESS_LIKELY)
        parameters = [each.arg for each in function.args.args]
        made = {
            node.id
            for node in ast.walk(loop)
            if isinstance(getattr(node, "ctx", 0), ast.Store) and hasattr(node, "id")
        }
        for call in (call for call in calls[-2:] if len(call.args) <= len(parameters) and not call.keywords):
            arguments = (
                parameter if made.intersection(re.findall(r"\w+", source.code(value))) else source.code(value)
                for value, parameter in zip(call.args, parameters, strict=False)
            )
            onward = f"{source.code(call.func)}({', '.join(arguments)})"
            for node in (node for node in ast.walk(function) if isinstance(node, ast.Return) and node.value):
                guard = source.parents[node]
                if node.lineno > loop.end_lineno:
                    code = f"{source.operand(node.value)} if {source.code(moves)} else {onward}"
                    yield source.replace(STUCK_GHOST, node.value, code)
                elif isinstance(guard, ast.If) and source.code(moves) in source.code(guard.test):
                    yield source.replace(STUCK_GHOST, node.value, onward, QUITE_LIKELY)


def _missing_conditions(source: SourceFile) -> Iterator[Candidate]:
    """Make a test heed one of its function's flags, such as the one that says a ghost stands on food."""
    flags: dict[Node, dict[str, None]] = {}
    for node in source.every(ast.Assign):
        if isinstance(getattr(node.value, "value", None), bool) and isinstance(node.targets[0], ast.Name):
            flags.setdefault(source.around(node, ast.FunctionDef), {})[node.targets[0].id] = None
    for node in source.every(ast.If):
        test = source.operand(node.test) if isinstance(node.test, ast.BoolOp) else source.code(node.test)
        for flag in flags.get(source.around(node, ast.FunctionDef), ()):
            if flag not in test:
                yield source.replace(HIDDEN_FOOD, node.test, f"{test} and not {flag}")
