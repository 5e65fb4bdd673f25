"""Edits of grouping: a pair of brackets is added or taken away, or one of them is moved."""

from collections.abc import Iterator
from itertools import combinations

from grader.edits.code import Code, Edit, Piece, Splice
from grader.edits.tree import Is, Node

_MOST_OPERANDS = 12


def brackets(code: Code) -> Iterator[Edit]:
    for node in code.nodes:
        is_chain = node.kind in (Is.BINARY, Is.UNARY)
        if not is_chain or (node.parent and node.parent.kind in (Is.BINARY, Is.UNARY)):
            continue
        operands = _operands(node)[:_MOST_OPERANDS]
        for first, last in combinations(operands, 2):
            yield _edit("brackets added", _put(first.start, "("), _put(last.end, ")"))
        for at, operand in enumerate(operands):
            yield from _widened(code, operand, operands[:at], operands[at + 1 :])
        yield from _narrowed(code, node, operands)


def nestings(code: Code) -> Iterator[Edit]:
    """Two steps in the other order: `sort(x[:k])` and `sort(x)[:k]`, `sum(a + b, 1)` and
    `sum(a, 1) + b`."""
    for outer in (node for node in code.nodes if node.is_value):
        for inner in _subjects(outer):
            if Is.BINARY is outer.kind is inner.kind:
                continue
            for core in _subjects(inner):
                first = _with(code, outer, inner, code.piece(core))
                yield code.put("steps swapped", {outer: _with(code, inner, core, first)})


def _subjects(node: Node) -> list[Node]:
    """What a step works on."""
    if node.kind is Is.CALL:
        parts = node.parts[1:2]
        parts = parts[0].parts[:1] if parts and parts[0].label == "GeneratorExp" else parts
    else:
        parts = node.parts[: {Is.BINARY: 2, Is.INDEX: 1}.get(node.kind, 0)]
    return [part.bare for part in parts if part.bare.is_value]


def _with(code: Code, node: Node, part: Node, piece: Piece) -> Piece:
    before, after = code.text[node.start : part.whole.start], code.text[part.whole.end : node.end]
    return Piece(before + piece.at(part.whole.needs) + after, node.binds)


def _operands(node: Node) -> list[Node]:
    """Those of a run of operators with no brackets among them."""
    if node.kind not in (Is.BINARY, Is.UNARY):
        return [node]
    return [operand for part in node.parts for operand in _operands(part)]


def _widened(code: Code, node: Node, before: list[Node], after: list[Node]) -> Iterator[Edit]:
    """`log(a) / b` becomes `log(a / b)`."""
    if node.kind not in (Is.BRACKETS, Is.CALL, Is.INDEX):
        return
    closing = _cut(node.end - 1, node.end)
    if node.kind is Is.BRACKETS:
        yield _edit("brackets removed", _cut(node.start, node.start + 1), closing)
    for later in after:
        yield _edit("bracket moved", closing, _put(later.end, code.text[node.end - 1]))
    if opening := _opening(node):
        for earlier in before:
            yield _edit(
                "bracket moved", _cut(*opening), _put(earlier.start, code.text[slice(*opening)])
            )


def _narrowed(code: Code, chain: Node, operands: list[Node]) -> Iterator[Edit]:
    """`log(a / b)` becomes `log(a) / b`."""
    outer = chain.parent
    if not outer or outer.kind not in (Is.BRACKETS, Is.CALL, Is.INDEX) or outer.parts[-1] != chain:
        return
    for operand in operands[:-1]:
        closing = code.text[outer.end - 1]
        yield _edit("bracket moved", _cut(outer.end - 1, outer.end), _put(operand.end, closing))
    if opening := _opening(outer):
        for operand in operands[1:]:
            yield _edit(
                "bracket moved", _cut(*opening), _put(operand.start, code.text[slice(*opening)])
            )


def _opening(node: Node) -> tuple[int, int] | None:
    """Where `(` or `log(` is, if one expression follows it."""
    is_plain_call = (
        node.kind is Is.CALL and len(node.parts) == 2 and node.parts[0].start == node.start
    )
    return (node.start, node.parts[-1].start) if is_plain_call or node.kind is Is.BRACKETS else None


def _edit(kind: str, *splices: Splice) -> Edit:
    return Edit(kind, splices)


def _put(at: int, text: str) -> Splice:
    return Splice(at, at, text)


def _cut(start: int, end: int) -> Splice:
    return Splice(start, end, "")
