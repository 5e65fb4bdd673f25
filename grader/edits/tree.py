"""Code as a tree whose nodes know their place in its text. Each language parses into this."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from msgspec import Struct

TIGHTEST = 100
TOO_LONG = "it takes too many steps"  # the error with which a worker stops edited code


class Is(StrEnum):
    NAME = auto()  # a variable that is read
    TARGET = auto()  # one that is set, or a parameter
    NUMBER = auto()
    STRING = auto()
    WORD = auto()  # the name of a function that is called, without its module
    CALL = auto()  # what is called, then the arguments. A method's object is the first of those
    OPTION = auto()  # an argument by keyword
    INDEX = auto()  # what is indexed, then the indices
    SLICE = auto()
    BINARY = auto()
    UNARY = auto()
    BRACKETS = auto()
    LIST = auto()
    VALUE = auto()  # any other expression
    OTHER = auto()  # a part that is no expression
    ASSIGNMENT = auto()
    STATEMENT = auto()  # any other one that holds none
    LOOP = auto()
    BRANCH = auto()
    DEFINITION = auto()
    BODY = auto()  # the statements of one of those three


_VALUES = {Is.NAME, Is.NUMBER, Is.CALL, Is.INDEX, Is.BINARY, Is.UNARY, Is.LIST, Is.VALUE}


@dataclass(slots=True, eq=False)
class Node:
    kind: Is
    label: str  # its name, operator or keyword
    start: int
    end: int
    parts: list["Node"] = field(default_factory=list)
    binds: int = TIGHTEST  # how tightly it holds together,
    needs: int = 0  # and how tightly what stands in its place must
    is_set: bool = False  # it is on the left of an assignment
    parent: "Node | None" = None

    def __post_init__(self) -> None:
        for part in self.parts:
            part.parent = self

    @property
    def is_value(self) -> bool:
        return self.kind in _VALUES and not self.is_set

    @property
    def bare(self) -> "Node":
        """Without the brackets round it."""
        return self.parts[0].bare if self.kind is Is.BRACKETS else self

    @property
    def whole(self) -> "Node":
        """With them."""
        return self.parent.whole if self.parent and self.parent.kind is Is.BRACKETS else self

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def above(self) -> Iterator["Node"]:
        """Innermost first."""
        if self.parent:
            yield self.parent
            yield from self.parent.above()


class Block(Struct, frozen=True, array_like=True):
    """A function, a class or a constant of the student's: what is replaced as one."""

    path: str
    line: int  # its first
    text: str


@dataclass(frozen=True, eq=False)
class Dialect:
    """What students get wrong in one language."""

    parse: Callable[[str], Node]  # gives a BODY, or raises SyntaxError
    block: Callable[[str, str, str, int], Block | None]  # from a path, its code, a name, its line
    operators: Sequence[str]  # in each, those that are taken for one another
    functions: Sequence[str]  # likewise
    options: Mapping[str, str]  # for some functions, the arguments that are forgotten
    rules: Mapping[int, str]  # by level. `rules.py` says how to read them
    sizes: Sequence[str]  # of an array V
    library: Callable[[str], str]  # how a file's code reaches what the rules call `np.`
