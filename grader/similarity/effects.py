"""What a statement sets, and which statements make no difference."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from grader.languages.octave.tokens import CLOSERS
from grader.similarity.statements import CLOSING, OPENING, STRING, ComparedFunction, Statement

_LOOPS = ("for", "parfor")
_NEVER_TRUE = [[word, value] for word in ("if", "while") for value in ("False", "false", "0")]
# These say nothing of their author. A notebook's magics begin with a sign.
_IGNORED = {"pass", "import", "from", "class", "raise", "error", "%", "!", STRING} | CLOSERS


def targets(words: list[str]) -> list[str]:
    """The variables that an assignment, a loop or an inner function sets, in whole or in part."""
    if words[0] == "def":
        return words[1:2]
    end = "in" if words[0] in _LOOPS and "in" in words else "="
    if end not in words:
        return []
    names, depth = list[str](), 0
    for before, word in pairwise([",", *words[words[0] in _LOOPS :]]):
        if word == end and not depth:
            return names
        if word in OPENING:
            depth += bool(depth) or before not in (",", "(", "[")  # or it only holds the targets
        elif word in CLOSING:
            depth = max(0, depth - 1)
        elif not depth and before != "." and is_name(word):
            names.append(word)
    return []


def is_name(word: str) -> bool:
    return word.isidentifier() or word.startswith("self.")


def live(function: ComparedFunction) -> list[Statement]:
    """Those that can be reached, less assignments that no result depends on."""
    body = list(_reachable(function.body))
    # Without a result, as in a notebook's cells, any variable may be the answer.
    if not (function.outputs or any(s.words[0] == "return" and s.words[1:] for s in body)):
        return body
    waiting: list[int] = []
    setters = defaultdict(list)
    results = {*function.outputs, *function.parameters}
    for n, statement in enumerate(body):
        names = [] if statement.words[0] in _LOOPS else targets(statement.words)
        if not names or any(name in results or "." in name for name in names):
            waiting.append(n)
        for name in names:
            setters[name].append(n)
    needed = set()
    while waiting:
        needed.add(n := waiting.pop())
        for word in setters.keys() & body[n].words:
            waiting += setters.pop(word)
    return [body[n] for n in sorted(needed)]


def _reachable(body: list[Statement]) -> Iterator[Statement]:
    skipped = None  # the least depth of those that are being passed over
    for statement in body:
        if skipped is not None and statement.depth >= skipped:
            continue
        words, skipped = statement.words, None
        if len(words) < 6 and [word for word in words if word not in "():"] in _NEVER_TRUE:
            skipped = statement.depth + 1
        elif words != [words[0], "=", words[0]] and (words[0] not in _IGNORED or targets(words)):
            yield statement
            if words[0] == "return" and statement.depth:
                skipped = statement.depth
