"""Edits of one word: an operator, a number, a variable, a function's name or an argument."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations

from grader.edits.code import Code, Edit, Piece, Splice
from grader.edits.tree import Is, Node

_MOST_USES = 5
_NOTHING = {"+": 0, "-": 0, "*": 1, "/": 1}


def operators(code: Code) -> Iterator[Edit]:
    """In place, as a student would type it, so that the operands may group differently."""
    for node in code.nodes:
        if node.kind is Is.BINARY or (node.kind is Is.ASSIGNMENT and code.has_value(node.parts[0])):
            start = code.text.find(node.label, node.parts[0].end, node.parts[-1].start)
            for other in _related(node.label, code.dialect.operators) if start >= 0 else ():
                # Times 1 is the same as nothing, which is another edit.
                if not (node.parts[-1].label == "1" and other.strip(".") in ("*", "/", "**", "^")):
                    splice = Splice(start, start + len(node.label), other)
                    yield Edit(f"{node.label} -> {other}", (splice,))


def numbers(code: Code) -> Iterator[Edit]:
    for node in code.nodes:
        if node.kind is Is.NUMBER:
            # Plus 0 and times 1 are the same as nothing, which is another edit.
            outer = node.parent if node.parent and node.parent.kind is Is.BINARY else node
            is_right = outer.end == node.end or outer.label in ("+", "*")
            nothing = _NOTHING.get(outer.label) if is_right else None
            for other in _near(float(node.label), is_whole=code.of(node).isdigit()):
                if other == nothing:
                    continue
                text = f"{other:.12g}"
                piece = Piece(text) if other >= 0 else Piece(text, 0)
                edit = code.put(f"{node.label} -> {text}", {node: piece})
                yield edit._replace(is_rare=abs(other - float(node.label)) > 2)


def _near(number: float, *, is_whole: bool) -> list[float]:
    if 0 < number <= 0.05:  # a tolerance, or something added to be safe
        others = [0, number / 1e4, number / 1e8, number * 1e4, number + 1]
    elif number >= 1000:
        others = [1 / number, -number, number * 1e4]
    else:
        others = [number + 1, number - 1, 0, 1, 2, -number, 0.5, 100]
        others += [1e300, -1e300] * (number in (0, 1))  # to start a search for the best
        others += [] if is_whole else [number * 2, number / 2, number + 2, number - 2]
    return [
        other + 0 for other in dict.fromkeys(others) if other != number and math.isfinite(other)
    ]


def variables(code: Code) -> Iterator[Edit]:
    for node in code.nodes:
        is_target = node.kind is Is.TARGET and node.parent and node.parent.kind is Is.ASSIGNMENT
        if node.kind is Is.NAME or is_target:
            for other in code.variables(node):
                edit = code.put(f"{node.label} -> {other}", {node: Piece(other)})
                yield edit._replace(is_rare=bool(is_target))


def new_variables(code: Code) -> Iterator[Edit]:
    """Where a name is used again for something else, it and its next few uses get another."""
    for node in code.nodes:
        if node.kind is Is.TARGET and node.label.isidentifier() and code.has_value(node):
            end = node.parent.end if node.parent and node.parent.kind is Is.ASSIGNMENT else node.end
            later = [n for n in code.nodes if n.label == node.label and n.start >= end]
            for count in {*range(_MOST_USES), len(later)}:
                renamed = dict.fromkeys([node, *later[:count]], Piece(f"{node.label}_2"))
                edit = code.put("a new variable", renamed)
                yield edit._replace(is_rare=True, where="that begins at this line")


def strings(code: Code) -> Iterator[Edit]:
    found = [node for node in code.nodes if node.kind is Is.STRING and len(node.label) < 30]
    for node in found:
        number = [node.label[1:-1]] * node.label[1:-1].isdigit()
        for other in dict.fromkeys([*number, *(other.label for other in found)]):
            yield code.put(f"{node.label} -> {other}", {node: Piece(other)})


def functions(code: Code) -> Iterator[Edit]:
    """A related one, one of the student's own, or the one that a misspelt name is close to."""
    counts = sorted({*code.functions.values()})
    own = (" ".join(f for f, has in code.functions.items() if has == count) for count in counts)
    families = [*code.dialect.functions, *own]
    known = sorted({word for family in families for word in family.split()})
    for node in code.nodes:
        if node.kind is not Is.WORD:
            continue
        others = [*_related(node.label, families)]
        others = others or get_close_matches(node.label, known, n=2, cutoff=0.7)
        is_method = code.text[node.start - 1 : node.start] == "."
        for other in [node.label, *others]:
            kind = f"{node.label} -> {other}"
            splice = Splice(node.end - len(node.label), node.end, other)
            yield Edit(kind, (splice,), is_rare=other in code.functions)
            if not (is_method or other in code.functions):
                yield Edit(kind, (Splice(node.start, node.end, code.library + other),))


def arguments(code: Code) -> Iterator[Edit]:
    """One more, such as an axis, one fewer, or two in the other order. So too in a list."""
    for node in code.nodes:
        if node.kind is Is.DEFINITION:
            edits = _swapped(code, [part for part in node.parts if part.kind is Is.TARGET])
            yield from (edit._replace(is_rare=True) for edit in edits)
        if node.kind not in (Is.CALL, Is.INDEX, Is.LIST):
            continue
        given = node.parts[node.kind is not Is.LIST :]
        if node.kind is Is.CALL:
            yield from _added(code, node)
        given = [part for part in given if node.kind is Is.LIST or part.start > node.parts[0].start]
        for before, part, after in zip([None, *given], given, [*given[1:], None], strict=False):
            start = before.end if before else part.start
            end = after.start if after and not before else part.end
            if before or after or node.kind is not Is.INDEX:
                yield Edit(f"without {code.of(part)}", (Splice(start, end, ""),))
        yield from _swapped(code, given)


def _swapped(code: Code, nodes: list[Node]) -> Iterator[Edit]:
    for one, other in combinations(nodes[:5], 2):
        yield code.put("swapped", {one: code.piece(other), other: code.piece(one)})


def _added(code: Code, call: Node) -> Iterator[Edit]:
    head, end = call.parts[0], call.end - 1
    comma = "" if re.search(r"[(,]\s*$", code.text[call.start : end]) else ", "
    texts = [
        text
        for names, options in code.dialect.options.items()
        if head.label in names.split()
        for text in options.split(" ; ")
    ]
    texts += ["V"] * (head.label in code.functions)
    names = code.variables(call)
    for text in dict.fromkeys(text.replace("V", name) for text in texts for name in names):
        yield Edit(f"with {text}", (Splice(end, end, comma + text),))


def _related(word: str, families: Sequence[str]) -> Iterable[str]:
    found = (other for family in families if word in family.split() for other in family.split())
    return dict.fromkeys(other for other in found if other != word)
