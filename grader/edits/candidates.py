"""All the edits of a block, by level: the lower, the more like a slip that students make."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, pairwise

from grader.edits import words
from grader.edits.brackets import brackets, nestings
from grader.edits.code import Code, Edit
from grader.edits.rules import by_rules
from grader.edits.statements import counters, statements, updates

USUAL = 0  # one of the few slips that every class makes
REPLACED = 1  # a word, a sign or a bracket is wrong
ADDED = 2  # a fixed step is left out, such as `- 1` or a log
REPEATED = 3  # one of those slips is made in several places
VARIABLE = 4  # a step that takes a variable is left out, such as `/ n`
TERM = 5  # more is
LEVELS = USUAL, REPLACED, ADDED, REPEATED, VARIABLE, TERM
_MOST_PLACES = 4
# Beside a language's own rules.
_KINDS = {
    USUAL: [counters],
    REPLACED: [
        *(words.operators, words.functions, words.arguments, words.numbers, words.strings),
        *(words.variables, words.new_variables, brackets, nestings, statements),
    ],
    VARIABLE: [updates],
}


def candidates(code: Code, level: int) -> Iterator[Edit]:
    if level == REPEATED:
        return _repeated(code, (e for each in LEVELS[:REPEATED] for e in candidates(code, each)))
    edits = chain(*(kind(code) for kind in _KINDS.get(level, ())), by_rules(code, level))
    # Only the first to pass on a line is kept, and `n` reads better than `n - 1 + 1`.
    return iter(sorted(edits, key=_awkwardness)) if level == REPLACED else edits


def _awkwardness(edit: Edit) -> tuple[bool, int]:
    return edit.is_rare, sum(len(text) - (end - start) for start, end, text in edit.splices)


def _repeated(code: Code, edits: Iterable[Edit]) -> Iterator[Edit]:
    """The same edit in places that are alike, as in the two branches for two classes."""
    shapes = {}
    for node in code.nodes:
        outer = node.whole.parent
        around = (outer.kind, outer.label) if outer else ()
        shapes[node.whole.start, node.whole.end] = (node.kind, *around)
    alike: dict[object, list[Edit]] = defaultdict(list)
    for edit in edits:
        alike[edit.kind, shapes.get(edit.splices[0][:2])].append(edit)
    for group in alike.values():
        pairs = combinations(group, 2) if len(group) <= _MOST_PLACES else ()
        for some in [*pairs, *[tuple(group)] * (len(group) > 2)]:
            splices = tuple(splice for edit in some for splice in edit.splices)
            if all(a.end <= b.start for a, b in pairwise(sorted(splices))):
                yield Edit(some[0].kind, splices, each=len(some[0].splices))
