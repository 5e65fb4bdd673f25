"""Edits that a language's table gives as rules, such as `log(prod(A)) -> sum(log(A))`.

A rule's sides may each list several forms, parted by ` ; `. On the left, A to D match any
expression, and a function's name matches however it is reached. A letter that stands alone there
matches by the place that the expression is in:

    A  a quantity            I  an index, a size or a number
    Q  a condition           R  all that is assigned, returned or looped over
    S  a value that is thrown away

On the right only, V is each variable in turn, N each size, E each expression found nearby, F each
function of the student's, and M the match's complement: `(1 - t) * log(1 - y)` for `t * log(y)`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from grader.edits.code import Code, Edit, Piece, Splice
from grader.edits.tree import Dialect, Is, Node

_MATCHED, _FILLED = {*"ABCDIQRS"}, {*"VNEFM"}
_COUNTED = {"range", "arange", "zeros", "ones", "empty", "eye", "reshape"}  # their arguments
_MEASURED = {"len", "size", "numel", "length", "rows", "columns", ".shape", ".size", "print"}
_TESTS = {"<", "<=", ">", ">=", "==", "!=", "~=", "and", "or", "&&", "||", "not", "in", "is"}
_SUMS, _PRODUCTS = {"+", "-"}, {"*", "/", ".*", "./"}


@dataclass(frozen=True)
class _Rule:
    text: str
    pattern: Node
    template: Node
    written: str  # the template's text
    holes: list[Node]  # in the template, last first
    free: list[str]  # the holes that the pattern does not fill

    @cached_property
    def converts(self) -> bool:
        made = self.template
        return made.label in _TESTS or (made.kind is Is.CALL and len(made.parts) == 2)


def by_rules(code: Code, level: int) -> Iterator[Edit]:
    rules = _rules(code.dialect, level)
    for node in code.nodes:
        fillers: dict[str, list[Piece]] = {}
        for rule in (
            r for key in [(node.kind, node.label), *_places(node)] for r in rules.get(key, ())
        ):
            matched: dict[str, Piece] = {}
            if not _matches(code, rule.pattern, node, matched) or _is_repeat(rule, node):
                continue
            for name in {*rule.free} - fillers.keys():
                fillers[name] = _fillers(code, node, name)
            for chosen in product(*(fillers[name] for name in rule.free)):
                pieces = matched | dict(zip(rule.free, chosen, strict=True))
                kind = " ".join([rule.text, *(piece.text for piece in chosen)])
                edit = code.put(kind, {node: _filled(code, rule, pieces)})
                # Dropping a term may only go round what is wrong in it. A number has no inside.
                drops = rule.written in _MATCHED and all(
                    p.kind is not Is.NUMBER for p in node.parts
                )
                yield edit._replace(converts=rule.converts, is_rare=drops)


def _places(node: Node) -> str:
    """The letters that match it alone."""
    outer = node.whole.parent
    if (
        not (node.is_value and outer)
        or node.label in (".shape", "GeneratorExp")
        or outer.kind is Is.OPTION
    ):
        return ""
    head = outer.parts[0].label if outer.kind is Is.CALL else outer.label
    if head in _MEASURED:
        return ""
    if outer.kind is Is.STATEMENT and not outer.label:
        return "S"
    is_all = outer.kind in (Is.ASSIGNMENT, Is.STATEMENT, Is.LOOP) or head == "comprehension"
    if node.label in _TESTS or outer.kind is Is.BRANCH:
        return "Q" + "A" * (node.label not in _TESTS)
    if outer.label in ("and", "or", "&&", "||", "not"):
        return "Q"
    return ("I" if node.kind is Is.NUMBER or _is_a_count(node) else "A") + "R" * is_all


def _is_a_count(node: Node) -> bool:
    whole = node.whole
    if not (outer := whole.parent):
        return False
    if outer.kind is Is.BINARY and outer.label in _SUMS:
        return _is_a_count(outer)
    if outer.kind is Is.CALL:
        return outer.parts[0].label in _COUNTED and whole.start > outer.parts[0].start
    is_index = outer.kind is Is.INDEX and whole is not outer.parts[0]
    return is_index or outer.kind is Is.SLICE or outer.label == ":"


def _is_repeat(rule: _Rule, node: Node) -> bool:
    """Whether it does the same on the sum or the product that the node is a part of."""
    outer, template = node.whole.parent, rule.template
    if not outer or outer.kind is not Is.BINARY or rule.pattern.parts or not template.parts:
        return False
    is_direct = node.whole is outer.parts[0] or outer.label in ("+", "*", ".*")
    if template.kind is Is.UNARY:
        return template.label == "-" and outer.label in _PRODUCTS
    is_first = template.kind is Is.BINARY and template.parts[0].label == rule.pattern.label
    signs = {outer.label, template.label}
    return is_direct and is_first and (signs <= _SUMS or signs <= _PRODUCTS)


def _matches(code: Code, pattern: Node, node: Node, matched: dict[str, Piece]) -> bool:
    pattern, node = pattern.bare, node.bare
    if pattern.label in _MATCHED:
        fits = node.is_value or node.is_set or node.kind is Is.STRING
        return fits and matched.setdefault(pattern.label, code.piece(node)) == code.piece(node)
    is_alike = pattern.kind is node.kind and pattern.label == node.label
    if not is_alike or len(pattern.parts) != len(node.parts):
        return False
    pairs = zip(pattern.parts, node.parts, strict=True)
    return all(_matches(code, *pair, matched) for pair in pairs)


def _fillers(code: Code, node: Node, name: str) -> list[Piece]:
    match name:
        case "V":
            return [*map(Piece, code.variables(node))]
        case "N":
            arrays = code.parameters(node)
            return [Piece(size.replace("V", v)) for v in arrays for size in code.dialect.sizes]
        case "E":
            return code.expressions(node)
        case "F":
            return [Piece(name) for name, count in code.functions.items() if count == 1]
    return _complement(code, node)


def _complement(code: Code, node: Node) -> list[Piece]:
    def swaps(part: Node) -> Iterator[Splice]:
        if part.label == "-" and part.parts[1:] and part.parts[0].label == "1":
            yield Splice(part.start, part.end, code.of(part.parts[1]))
        elif part.kind in (Is.NAME, Is.INDEX):
            yield Splice(part.start, part.end, f"(1 - {code.of(part)})")
        else:
            yield from (swap for inner in part.parts for swap in swaps(inner))

    if len(splices := [*swaps(node)]) != 2:
        return []
    return [Piece(code.edited(splices)[node.start : node.end - len(code.text)], node.binds)]


def _filled(code: Code, rule: _Rule, pieces: dict[str, Piece]) -> Piece:
    if rule.written in pieces:
        return pieces[rule.written]
    texts, end = [], len(rule.written)
    for hole in rule.holes:
        between = rule.written[hole.end : end].replace("np.", code.library)
        texts += [between, pieces[hole.label].at(hole.needs)]
        end = hole.start
    texts.append(rule.written[:end].replace("np.", code.library))
    return Piece("".join(reversed(texts)), rule.template.binds)


@cache
def _rules(dialect: Dialect, level: int) -> dict[object, list[_Rule]]:
    """By the kind and label of the node at which each can match, or by its lone letter."""
    found: dict[object, list[_Rule]] = {}
    for line in filter(None, map(str.strip, dialect.rules.get(level, "").split("\n"))):
        patterns, templates = (side.split(" ; ") for side in line.split(" -> "))
        for left, right in product(patterns, templates):
            pattern, template = _parsed(dialect, left), _parsed(dialect, right)
            holes = [node for node in template.walk() if node.label in _MATCHED | _FILLED]
            holes.sort(key=lambda hole: -hole.start)
            free = sorted({hole.label for hole in holes} & _FILLED)
            rule = _Rule(f"{left} -> {right}", pattern, template, right, holes, free)
            key = left if left in _MATCHED else (pattern.kind, pattern.label)
            found.setdefault(key, []).append(rule)
    return found


def _parsed(dialect: Dialect, text: str) -> Node:
    (statement,) = dialect.parse(text).parts
    return statement if statement.label else statement.parts[0]
