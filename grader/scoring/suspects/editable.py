"""The part of a hand-in that may be edited to mend one function, and its edited versions."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from operator import itemgetter
from os.path import commonprefix
from typing import NamedTuple

from msgspec import structs

from grader.edits.candidates import candidates
from grader.edits.code import Code, Edit
from grader.edits.tree import Block, Is
from grader.languages.known import LANGUAGES
from grader.languages.sources import Function, Program, Source

Line = tuple[str, int]  # a path, and a line in it
_MOST_CHARACTERS = 30_000


class Version(NamedTuple):
    """The blocks after an edit, or two."""

    blocks: tuple[Block, ...]
    lines: tuple[Line, ...] = ()  # where the slip is
    level: int = 0
    edit: Edit = Edit("", ())  # the last


class Editable:
    """A function's own block, and those of the helpers and constants that it may use."""

    def __init__(self, program: Program, function: Function, asked: Mapping[str, Function]) -> None:
        self._program, self._function = program, function
        blocks = self._reached({other.top for other in asked.values()})
        fits = sum(len(block.text) for block in blocks) <= _MOST_CHARACTERS
        self.blocks = tuple(sorted(blocks, key=lambda b: (b.path, b.line)) if fits else ())

    def changed(self, version: Version) -> dict[Block, Block]:
        pairs = zip(self.blocks, version.blocks, strict=True)
        return {old: new for old, new in pairs if old != new}

    def program(self, version: Version) -> Program:
        """The hand-in with the edit made."""
        sources = dict(self._program.sources)
        for old, new in reversed(self.changed(version).items()):
            text = sources[old.path].runnable
            start = sum(len(line) + 1 for line in text.split("\n")[: old.line - 1])
            # An Octave function may lack the `end` that its block has.
            was, now = _without_common_end(old.text, new.text)
            text = text[:start] + text[start:].replace(was, now, 1)
            sources[old.path] = structs.replace(sources[old.path], text=text, runnable=text)
        return structs.replace(self._program, sources=sources)

    def versions(
        self, start: Version, level: int, run: Collection[Line] | None
    ) -> Iterator[Version]:
        """One edit away from `start`. `run` has the lines that are worth editing, if known."""
        for number, block in enumerate(start.blocks):
            with suppress(SyntaxError):
                code = self._code(block, run)
                for edit in candidates(code, level):
                    edited = Block(block.path, block.line, code.edited(edit.splices))
                    blocks = *start.blocks[:number], edited, *start.blocks[number + 1 :]
                    lines = ((block.path, code.line_of(splice)) for splice in edit.places)
                    yield Version(blocks, (*dict.fromkeys([*start.lines, *lines]),), level, edit)

    def _reached(self, asked: set[str]) -> set[Block]:
        """It stops at the other functions that are asked for, which have checks of their own."""
        home = self._program.sources[self._program.defined_in[self._function.name]]
        blocks, waiting, seen = set[Block](), [(home, self._function.top)], {*asked}
        while waiting:
            source, name = waiting.pop()
            if not (definition := source.definitions.get(name)):
                continue
            dialect = LANGUAGES[source.language].dialect
            if block := dialect.block(source.path, source.runnable, name, definition.line):
                blocks.add(block)
            elif (
                definition.borrowed and (owner := self._owner(source, name)) and owner is not source
            ):
                waiting.append((owner, name))
            for used in sorted({*definition.words} - seen):
                if owner := self._owner(source, used):
                    seen.add(used)
                    waiting.append((owner, used))
        return blocks

    def _owner(self, user: Source, name: str) -> Source | None:
        for source in (user, *self._program.sources.values()):
            definition = source.definitions.get(name)
            if source.language == user.language and definition and not definition.borrowed:
                return source
        return user if name in user.definitions else None  # `from tools import f as g`

    def _code(self, block: Block, run: Collection[Line] | None) -> Code:
        source = self._program.sources[block.path]
        dialect = LANGUAGES[source.language].dialect
        root = dialect.parse(block.text)
        # What is outside a function has run before any call was watched.
        functions = (n for n in root.walk() if n.kind is Is.DEFINITION and n.label != "ClassDef")
        spans = ((block.text.count("\n", 0, at) for at in (n.start, n.end)) for n in functions)
        inside = {block.line + n for first, last in spans for n in range(first, last + 1)}
        given = {line.strip() for line in self._program.given.get(block.path, "").split("\n")}
        lines = {
            number
            for number, line in enumerate(block.text.split("\n"), block.line)
            if (run is None or number not in inside or (block.path, number) in run)
            and not (line.strip() in given or self._is_as_asked(line))
        }
        return Code(
            block, root, dialect, lines, self._functions(source), dialect.library(source.runnable)
        )

    def _is_as_asked(self, line: str) -> bool:
        """Whether it is the function's first line as the stub has it, and so is right."""
        name, parameters = self._function.name, ",".join(self._function.parameters)
        return bool(re.match(rf"(def|function.*=){name}\({parameters}\):?$", line.replace(" ", "")))

    def _functions(self, user: Source) -> dict[str, int]:
        """The student's own, which a call may have been meant for, with how many parameters."""
        sources = [s for s in self._program.sources.values() if s.language == user.language]
        named = sorted((item for s in sources for item in s.definitions.items()), key=itemgetter(0))
        return {name: d.parameters for name, d in named if d.parameters and not d.stub}


def _without_common_end(old: str, new: str) -> tuple[str, str]:
    same = min(len(commonprefix([old[::-1], new[::-1]])), len(old) - 1)  # noqa: RUF071
    return old[: len(old) - same], new[: len(new) - same]
