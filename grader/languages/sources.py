"""What a hand-in's files hold, and which of them are graded."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.scripts.steps import Call, Kind
from grader.text import counted, shortened
from grader.values import wire

# How a function or a class begins in any language, roughly: up to its name, which is the group.
HEADER = r"(?:def|class|function)\b(?:[^=(\n]{0,100}=)?[ \t]*+(\w+)"


class Verbatim(str):
    """Among the values that are shown, one that is already written out."""


class Function(Struct, frozen=True, kw_only=True):
    """Something that the assignment asks for: usually a function, but see `kind`."""

    name: str
    parameters: list[str]
    kind: Kind = Kind.FUNCTION
    doc: str = ""
    outputs: int = 1  # more than one where it returns a tuple
    output_names: list[str] = []  # where the reference returns its variables by name
    stub: str = ""  # in Python, with the imports that it needs
    provided: dict[str, str] = {}  # by language: a whole file that defines it, given to students
    by_script: bool = False  # more than plain data goes in and out, so a substitute needs a script
    word_lists: list[int] = []  # the positions of the arguments that are lists of strings
    in_place: bool = False  # a check looks at what it does to its arguments

    @property
    def top(self) -> str:
        """The name that a file defines: for a method, its class."""
        return self.name.partition(".")[0] if self.kind is Kind.METHOD else self.name

    @property
    def methods(self) -> list[str]:
        """Itself, if it is one, and those that the stub of its class has."""
        names = re.findall(r"(?m)^    def ([a-zA-Z]\w*)", self.stub)
        return [self.name] * (self.kind is Kind.METHOD) + [f"{self.top}.{name}" for name in names]

    @property
    def is_plain(self) -> bool:
        return self.kind is Kind.FUNCTION and not self.by_script

    def with_cells(self, arguments: list[Any]) -> list[Any]:
        """For Octave, where an empty list of strings is a cell, as a tuple always is."""
        is_empty = [
            n in self.word_lists and type(v) is list and not v for n, v in enumerate(arguments)
        ]
        return [() if empty else value for value, empty in zip(arguments, is_empty, strict=True)]

    def wrong_parameters(self, theirs: str, call: Call) -> str:
        count = len(wire.decode(call.arguments)) - len(call.keywords)
        names = [*self.parameters[:count], *(f"{keyword}=..." for keyword in call.keywords)]
        ours = counted(count + len(call.keywords), "argument")
        ours += f", ({', '.join(names)})" * bool(names)
        return f"{self.name} is called with {ours}, but yours takes ({shortened(theirs, 200)})."


class Course(Struct, frozen=True):
    """What an assignment adds to every hand-in, and which of its files it reads."""

    languages: list[str] = []  # none means all
    starter: dict[str, bytes] = {}  # by path
    helpers: list[str] = []  # what checks use of the student's, beside what is asked for
    data: dict[str, bytes] = {}  # put beside the code, whatever the hand-in has by that name


class Definition(Struct, frozen=True, kw_only=True):
    """A name that a file defines."""

    line: int
    kind: Kind | None = None  # where it is surely a function or a class
    text: str = ""  # without comments, docstring or layout, so that copies compare equal
    parameters: int = 0  # of a function
    bases: list[str] = []  # of a class, without their modules
    stub: bool = False  # does nothing, as in the untouched handout
    untouched: bool = False  # a stub because it is the starter's version, whatever that does
    borrowed: bool = False  # only imported, so the file that defines it has the better claim
    problem: str = ""  # why it cannot run, such as a syntax error with its file and line
    imported_from: str = ""  # the module that has it under this same name, as a path: src/nb
    alias_of: str = ""  # the name that it is given the value of: f = g
    assigned: bool = False  # given a value that may or may not be a function: f = g(x)
    local: bool = False  # meant for its own file, so it does not replace a provided function
    is_fallback: bool = False  # as of a Source
    uses: list[str] = []  # the names that it reads from outside itself
    mentions: list[str] = []  # other words that could name a function: attributes, strings

    @property
    def is_indirect(self) -> bool:
        return self.borrowed or self.assigned

    @property
    def words(self) -> list[str]:
        return self.uses + self.mentions


class Source(Struct, frozen=True, kw_only=True):
    """One file of code."""

    path: str  # as handed in, with forward slashes
    language: str
    text: str  # as the student wrote it, with \n line ends; of a notebook, the code cells
    runnable: str  # the same lines, with those that cannot be parsed left blank
    definitions: dict[str, Definition]
    methods: dict[str, Definition] = {}  # by a name such as KNN.predict
    is_empty: bool = False  # it has no statement that does anything
    cells: list[tuple[int, int]] = []  # of a notebook: (first line in `text`, cell number)
    notes: list[str] = []  # for the student: syntax errors, with their place
    unreachable: dict[str, str] = {}  # function -> why it is no definition: "is a method of ..."
    problem: str = ""  # why nothing in the file can be read
    unfolded: list[tuple[int, int]] = []  # first and last lines in `text` that are one in the file
    is_fallback: bool = False  # graded only for what no ordinary file has
    misnamed: str = ""  # what to say, if it is graded, of a name that does not fit its content
    may_be_quoted: bool = False  # its code stands among prose, as in a write-up
    replaced_stubs: list[str] = []  # stubs whose answer it has in another letter case

    def place(self, line: int) -> str:
        """Where a line is, as the student would look for it."""
        for first, last in reversed(self.unfolded):
            line -= max(0, min(line, last) - first)
        for first, cell in reversed(self.cells):
            if first <= line:
                return f"{self.path}, cell {cell}, line {line - first + 1}"
        return f"{self.path}, line {line}"


def stem(path: str) -> str:
    """The name that code knows a file by: hw2, for hw2.py and for hw2.py.txt too."""
    return re.sub(r"(?i)(?<=.)\.(py|ipynb|m)$", "", PurePosixPath(path).stem)


def unreadable(path: str, language: str, why: str) -> Source:
    problem = f"{path} cannot be read: {why}."
    empty = Source(path=path, language=language, text="", runnable="", definitions={})
    return replace(empty, problem=problem, notes=[problem])


def first_lines(cells: Mapping[int, str], line: int = 1) -> list[tuple[int, int]]:
    """For `Source.cells`, where the first of them begins at `line`."""
    firsts = []
    for number, cell in cells.items():
        firsts.append((line, number))
        line += cell.count("\n")
    return firsts


class Program(Struct, frozen=True, kw_only=True):
    """The code to grade. Each function asked for is in `defined_in` or in `missing`, unless it is
    provided and the student has no version of their own."""

    sources: dict[str, Source]  # by path: the graded files, and helpers that they may use
    defined_in: dict[str, str]  # function -> the path that defines it
    missing: dict[str, str] = {}  # function -> why, for the student
    data: dict[str, bytes] = {}  # small files beside the code, which it may read
    withheld: list[str] = []  # files of the kinds that it may not read
    notes: list[str] = []
    notices: list[str] = []  # for staff too: what was read as it was meant, or not passed on
    spellings: dict[str, str] = {}  # what is asked for -> their name for it, in another letter case
    aliases: dict[str, str] = {}  # what the code imports, runs or calls -> the path that is meant
    modules: dict[str, str] = {}  # path -> its dotted name, for the starter's packages
    root: str = ""  # the folder that stands for the starter's own
    given: dict[str, str] = {}  # path -> the starter's text of that file

    def is_given(self, path: str) -> bool:
        """Whether a file is the starter's, but for its layout."""
        return path in self.given and self.given[path].split() == self.sources[path].text.split()

    def calls(self, function: str) -> set[str]:
        """The names that the code of a function plainly uses, however indirectly."""
        reached = self._reached(function, lambda definition: definition.uses)
        return {name for definition in reached for name in definition.uses} - {function}

    def may_call(self, function: str, names: Collection[str]) -> set[str]:
        """Those of `names` that it might reach, if only through a module, a string or a table."""
        reached = self._reached(function, lambda definition: definition.words)
        if any(definition.assigned for definition in reached):  # any statement may fill a table
            return {*names} - {function}
        words = {word for definition in reached for word in definition.words}
        for source in self.sources.values():
            words |= {name for name, d in source.definitions.items() if d.alias_of in words}
        return words.intersection(names) - {function}

    def _reached(self, start: str, links: Callable[[Definition], list[str]]) -> list[Definition]:
        waiting = [start, start.partition(".")[0]]  # a method may use any other of its class
        found, seen = [], {*waiting}
        while waiting:
            name = waiting.pop()
            for source in self.sources.values():
                if definition := source.definitions.get(name):
                    found.append(definition)
                    waiting += set(links(definition)) - seen
                    seen.update(links(definition))
        return found
