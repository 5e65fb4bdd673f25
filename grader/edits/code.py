"""One block of a student's code, and an edit of it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

from grader.edits.tree import TIGHTEST, Block, Dialect, Is, Node


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Edit(NamedTuple):
    kind: str  # the same for like edits in different places
    splices: tuple[Splice, ...]
    each: int = 0  # where one slip is mended in several places, the splices that each takes
    converts: bool = False  # it makes another kind of thing of a value, as a log or a sum does
    is_rare: bool = False  # it more often goes round a slip elsewhere than mends one
    where: str = "to this line"  # in words for the student, who is not told what it is

    @property
    def places(self) -> tuple[Splice, ...]:
        """Where the slip is. Any other splice completes one of these, as in a move."""
        return self.splices[:: self.each or len(self.splices)]


class Piece(NamedTuple):
    """An expression, to be put somewhere."""

    text: str
    binds: int = TIGHTEST

    def at(self, needs: int) -> str:
        return self.text if self.binds >= needs else f"({self.text})"


class Code:
    """`lines` are those of its file that may be edited. `functions` are the student's own, with
    the number of parameters of each, and `library` is how the file spells the dialect's."""

    def __init__(
        self,
        block: Block,
        root: Node,
        dialect: Dialect,
        lines: Collection[int],
        functions: Mapping[str, int],
        library: str,
    ) -> None:
        self.block, self.dialect, self.functions, self.library = block, dialect, functions, library
        self.text, self.root, self._lines = block.text, root, lines
        self.nodes = [node for node in self.root.walk() if self._is_open(node)]

    def of(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def piece(self, node: Node) -> Piece:
        return Piece(self.of(node.bare), node.bare.binds)

    def put(self, kind: str, pieces: Mapping[Node, Piece]) -> Edit:
        """With brackets just where they are needed."""
        places = [(node.whole, piece) for node, piece in pieces.items()]
        return Edit(kind, tuple(Splice(n.start, n.end, p.at(n.needs)) for n, p in places))

    def edited(self, splices: Iterable[Splice]) -> str:
        text = self.text
        for start, end, new in sorted(splices, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def line_of(self, splice: Splice) -> int:
        """That of the first character which changes."""
        old = self.text[splice.start : splice.end]
        same = commonprefix([old[:-1], splice.text])  # noqa: RUF071
        return self.line_at(splice.start + len(same))

    def line_at(self, offset: int) -> int:
        return self.block.line + self.text.count("\n", 0, offset)

    def variables(self, node: Node) -> list[str]:
        """Those that may have a value there, the latest first."""
        loops = [outer.end for outer in node.above() if outer.kind is Is.LOOP]
        last = max([_statement(node).end, *loops])
        scopes = {outer for outer in node.above() if outer.kind is Is.DEFINITION}
        found = (t.label for t, scope in self._targets if t.start < last and scope in scopes)
        return [*dict.fromkeys([*found, *self._outside])]

    def has_value(self, target: Node) -> bool:
        """Whether what is set there may have one already."""
        earlier = (other for other, _ in self._targets if other.start < target.start)
        return bool(target.parts) or any(other.label == target.label for other in earlier)

    def parameters(self, node: Node) -> list[str]:
        scopes = (outer for outer in node.above() if outer.kind is Is.DEFINITION)
        return [part.label for scope in scopes for part in scope.parts if part.kind is Is.TARGET]

    def expressions(self, node: Node) -> list[Piece]:
        """The short ones that its function has elsewhere. A missing term is often among them."""
        scope = next((outer for outer in node.above() if outer.kind is Is.DEFINITION), self.root)
        found = (n for n in scope.walk() if n.is_value and n.parts and n.end - n.start <= 40)
        known = {*self.variables(node)}
        return [*dict.fromkeys(self.piece(n) for n in found if known.issuperset(reads(n)))]

    @cached_property
    def _targets(self) -> list[tuple[Node, Node | None]]:
        targets = [node for node in self.root.walk() if node.kind is Is.TARGET]
        return [
            (target, next((n for n in target.above() if n.kind is Is.DEFINITION), None))
            for target in reversed(targets)
        ]

    @cached_property
    def _outside(self) -> list[str]:
        """The file's constants that it reads, and the attributes of `self`."""
        own = {target.label for target, _ in self._targets if "." not in target.label}
        return [name for name in reads(self.root) if name not in own]

    def _is_open(self, node: Node) -> bool:
        if _only_ends_a_loop(node):  # doing without it would hide any slip in its condition
            return False
        return any(self.line_at(part.start) in self._lines for part in (node, _statement(node)))


def reads(node: Node) -> Iterator[str]:
    return (part.label for part in node.walk() if part.kind is Is.NAME)


def _only_ends_a_loop(node: Node) -> bool:
    match node.label.lower(), [*islice(node.above(), 4)]:
        case "break", [_, Node(Is.BRANCH) as test, body, Node(Is.LOOP)]:
            return node.kind is Is.STATEMENT and test is body.parts[-1]
    return False


def _statement(node: Node) -> Node:
    return next((n for n in (node, *node.above()) if n.parent and n.parent.kind is Is.BODY), node)
