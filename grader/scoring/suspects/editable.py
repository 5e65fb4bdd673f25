"""The part of a hand-in that may be edited to mend one function, and its edited versions."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

from grader.edits.candidates import candidates
from grader.edits.code import Code, Edit
from grader.edits.tree import Block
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


def blocks_of(program: Program, name: str, asked: Mapping[str, Function]) -> list[Block]:
    """Its own, and those of the helpers and constants that it may use, in the files' order."""
    home, top = program.sources[program.defined_in[name]], asked[name].top
    others = {function.top for function in asked.values()} - {top}
    blocks, waiting, seen = set[Block](), [(home, top)], {top, *others}
    while waiting:
        source, word = waiting.pop()
        if not (definition := source.definitions.get(word)):
            continue
        dialect = LANGUAGES[source.language].dialect
        if block := dialect.block(source.path, source.runnable, word, definition.line):
            blocks.add(block)
        elif definition.borrowed and (owner := _owner(program, source, word)):
            waiting.append((owner, word))
        for used in sorted({*definition.words} - seen):
            if owner := _owner(program, source, used):
                seen.add(used)
                waiting.append((owner, used))
    fits = sum(len(block.text) for block in blocks) <= _MOST_CHARACTERS
    return sorted(blocks, key=lambda block: (block.path, block.line)) if fits else []


def _owner(program: Program, user: Source, name: str) -> Source | None:
    for source in (user, *program.sources.values()):
        definition = source.definitions.get(name)
        if source.language == user.language and definition and not definition.borrowed:
            return source
    return None


def versions(
    program: Program, start: Version, level: int, run: Collection[Line] | None
) -> Iterator[Version]:
    """One edit away from `start`. `run` has the lines that are worth editing, if that is known."""
    for number, block in enumerate(start.blocks):
        with suppress(SyntaxError):
            code = _code(program, block, run)
            for edit in candidates(code, level):
                edited = Block(block.path, block.line, code.edited(edit.splices))
                blocks = *start.blocks[:number], edited, *start.blocks[number + 1 :]
                lines = ((block.path, code.line_of(splice)) for splice in edit.places)
                yield Version(blocks, (*dict.fromkeys([*start.lines, *lines]),), level, edit)


def _code(program: Program, block: Block, run: Collection[Line] | None) -> Code:
    source = program.sources[block.path]
    dialect, lines = LANGUAGES[source.language].dialect, block.text.split("\n")
    # The course's own lines are right, and a constant is set before any call is watched.
    given = {line.strip() for line in program.given.get(block.path, "").split("\n")}
    is_constant = run is not None and not block.text.startswith(("def ", "class "))
    numbers = {
        number
        for number, line in enumerate(lines, block.line)
        if line.strip() not in given and (run is None or is_constant or (block.path, number) in run)
    }
    return Code(
        block, dialect, numbers, _functions(program, source), dialect.library(source.runnable)
    )


def _functions(program: Program, user: Source) -> dict[str, int]:
    """The student's own, which a call may have been meant for, with how many parameters."""
    sources = [s for s in program.sources.values() if s.language == user.language]
    named = sorted(((n, d) for s in sources for n, d in s.definitions.items()), key=itemgetter(0))
    return {name: d.parameters for name, d in named if d.parameters and not d.stub}
