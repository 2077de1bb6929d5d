"""Evidence that a hand-in is not its sender's own work. It is for a teacher to judge."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

Moves = Sequence[str | None]  # a bot's, in positions that every bot was asked about
Passages = set[tuple[str, ...]]
_PASSAGE = 8  # nodes of a syntax tree
_LEAST_CODE, _SAME_CODE = 10, 0.8  # passages of one's own, and the share of them in common
_SHORT = 100  # passages. A common idea can be written in only so many short ways
LEAST_POSITIONS, SAME_MOVES, _LEAST_TELLING = 30, 0.95, 10
# The manual's own examples, which anyone may start from.
STARTERS = (
    "def bot(view, rng): return rng.choice(view.moves())",
    "def bot(view, rng): return view.moves()[0]",
    "def bot(view, rng):\n"
    "    return min(view.moves(), key=lambda trade: sum(card.rank == 1 for card in trade))",
    """def bot(view, rng):
    worlds = [view.sample(rng) for _ in range(10)]
    def survivals(move):
        ends = [world.play(move).outcome for world in worlds]
        return sum(end is None or 0 in end.winners for end in ends)
    return max(view.moves(), key=survivals)""",
)


def evidence(
    code: Mapping[str, Iterable[str]],
    moves: Mapping[str, Moves],
    ours: Mapping[str, Moves],
    obvious: Sequence[Moves],
    starters: Iterable[str],
) -> dict[str, list[str]]:
    """Sentences about each hand-in. What much of the class shares is an idea, and no copy."""
    found = defaultdict[str, list[str]](list)
    crowd = max(3, len(code) // 5)
    given = passages([*STARTERS, *starters])
    own = {name: passages(texts) - given for name, texts in code.items()}
    alike = defaultdict[str, dict[str, str]](dict)
    for one, other in combinations(moves, 2):
        if told := _same_moves(moves[one], moves[other], obvious):
            alike[one][other] = alike[other][one] = told
    for name, rival, sentence in _same_code(own, crowd):
        if len(alike[name]) < crowd or len(own[name]) > _SHORT:
            found[name].append(sentence.format(rival))
    for name in moves:
        is_common = len(alike[name]) >= crowd
        for bot, theirs in ours.items():
            told = _same_moves(moves[name], theirs, obvious)
            if told and not (bot == "simple" and is_common):
                found[name].append(f"It chose as our {bot} does {told}.")
        # A bot that is little more than starter code plays as every other such bot does.
        for rival, told in alike[name].items():
            if not is_common and min(len(own[name]), len(own[rival])) >= _LEAST_CODE:
                found[name].append(f"It chose as {rival} does {told}.")
    return found


def _same_code(own: Mapping[str, Passages], crowd: int) -> Iterator[tuple[str, str, str]]:
    holders = Counter(passage for passages in own.values() for passage in passages)
    rare = {name: {x for x in passages if holders[x] <= crowd} for name, passages in own.items()}
    for one, other in combinations(own, 2):
        shared, least = len(rare[one] & rare[other]), min(len(rare[one]), len(rare[other]))
        if shared >= max(_LEAST_CODE, _SAME_CODE * least):
            for name, rival in ((one, other), (other, one)):
                count = f"{shared} of its {len(rare[name])} uncommon passages"
                yield name, rival, f"Names aside, its code is like that of {{}}, in {count}."


def _same_moves(one: Moves, other: Moves, obvious: Sequence[Moves]) -> str:
    """Words for an agreement that neither chance nor an obvious rule explains, if there is one."""
    pairs = list(enumerate(zip(one, other, strict=True)))
    asked = sum(a is not None and b is not None for _, (a, b) in pairs)
    same = [at for at, (a, b) in pairs if a == b is not None]
    if asked < LEAST_POSITIONS or len(same) < SAME_MOVES * asked:
        return ""
    if any(sum(one[at] != rule[at] for at in same) < _LEAST_TELLING for rule in obvious):
        return ""
    return f"in {len(same)} of {asked} positions that had a choice"


def passages(texts: Iterable[str]) -> Passages:
    """Every run of nodes within a top-level statement, with names, comments and types left out."""
    found: Passages = set()
    for text in texts:
        try:
            runs = [list(_nodes(statement)) for statement in ast.parse(text).body]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        for run in runs:
            found |= {tuple(run[at : at + _PASSAGE]) for at in range(len(run) - _PASSAGE + 1)}
    return found


def _nodes(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom() | ast.expr_context():
            return
        case ast.arg():
            yield "arg"
            return
        case ast.Attribute(attr=name):
            yield f".{name}"
        case ast.Constant(value=value):
            yield repr(value) if isinstance(value, float) else "constant"
        case _:
            yield type(node).__name__
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "returns", None):
            yield from _nodes(child)
