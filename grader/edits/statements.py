"""Edits of whole statements: one is left out, added, or moved into, out of or along a block."""

import textwrap
from collections.abc import Iterator
from itertools import pairwise, permutations

from grader.edits.code import Code, Edit, Splice, reads
from grader.edits.tree import Is, Node

_BLOCKS = Is.LOOP, Is.BRANCH


def statements(code: Code) -> Iterator[Edit]:
    for node in code.nodes:
        body = node.parent
        if not (body and body.kind is Is.BODY and body.parent) or node.kind is Is.DEFINITION:
            continue
        if not _is_alone(code, node):
            continue
        start, end = _lines(code, node)
        yield Edit("statement left out", (Splice(start, end, ""),))
        for kind, neighbour, is_after in _places(node, body, body.parent):
            if _is_alone(code, neighbour):
                at, indent = _lines(code, neighbour)[is_after], _indent(code, neighbour)
                moved = textwrap.indent(textwrap.dedent(code.text[start:end]), indent)
                splices = Splice(start, end, ""), Splice(at, at, moved)
                yield Edit(kind, splices, where="to this line, or to where it stands,")


def counters(code: Code) -> Iterator[Edit]:
    """A loop waits for a variable that nothing in it changes."""
    for loop in (node for node in code.nodes if node.label in ("While", "while", "do")):
        tested = [name for part in loop.parts if part.kind is not Is.BODY for name in reads(part)]
        if _unchanged(loop).issuperset(tested):
            yield from _at_the_end(code, loop, [f"{n} {sign}= 1" for n in tested for sign in "+-"])


def updates(code: Code) -> Iterator[Edit]:
    """What else a loop forgets: to count, or to keep this turn's value for the next."""
    for loop in (node for node in code.nodes if node.kind is Is.LOOP):
        names, unchanged = code.variables(loop), _unchanged(loop)
        texts = [f"{name} += 1" for name in names if name in unchanged]
        texts += [f"{name} = {new}" for name, new in permutations(names, 2) if name in unchanged]
        yield from _at_the_end(code, loop, texts)


def _unchanged(loop: Node) -> set[str]:
    return {*reads(loop)} - {node.label for node in loop.walk() if node.kind is Is.TARGET}


def _at_the_end(code: Code, loop: Node, texts: list[str]) -> Iterator[Edit]:
    body = next(part for part in loop.parts if part.kind is Is.BODY)
    if body.parts and _is_alone(code, last := body.parts[-1]):
        end, indent = _lines(code, last)[1], _indent(code, last)
        for text in texts:
            splice = Splice(end - 1, end, f"\n{indent}{text}\n")
            yield Edit(text, (splice,), where="just after this line")


def _places(node: Node, body: Node, owner: Node) -> Iterator[tuple[str, Node, bool]]:
    """Each is beside another statement, and after it or not."""
    for outer in (owner, *owner.above()):
        if outer.kind is Is.DEFINITION:
            break
        if outer.kind in _BLOCKS:
            yield "statement moved out", outer, True
            yield "statement moved out", outer, False
    for other in body.parts:
        inner = [part for part in other.parts if part.kind is Is.BODY and part.parts]
        if other is not node and other.kind in _BLOCKS and inner:
            is_later = node.start > other.start
            yield "statement moved in", inner[0].parts[-is_later], is_later
    for first, second in pairwise(body.parts):
        if first is node:
            yield "statement moved down", second, True


def _lines(code: Code, node: Node) -> tuple[int, int]:
    return code.text.rfind("\n", 0, node.start) + 1, code.text.index("\n", node.end) + 1


def _indent(code: Code, node: Node) -> str:
    return code.text[_lines(code, node)[0] : node.start]


def _is_alone(code: Code, node: Node) -> bool:
    """On its lines, but for a comment."""
    rest = code.text[node.end : _lines(code, node)[1]].strip(" \t\n;,")
    return not _indent(code, node).strip() and rest[:1] in ("", "#", "%")
