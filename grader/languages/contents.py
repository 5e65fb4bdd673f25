"""A hand-in's files, read in the light of the assignment: its languages, starter and questions."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.errors import InputError
from grader.languages.known import LANGUAGES
from grader.languages.python.definitions import variables
from grader.languages.sources import Course, Definition, Function, Source
from grader.languages.starter import laid_over
from grader.scripts.steps import Kind
from grader.text import listed

MAX_CODE = 4_000_000  # characters in all; parsing takes about a second for each million


class Contents:
    """In `sources`, whatever is asked for is a definition, be it a variable or a whole program,
    and one that is still the starter's is a stub."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        assignment: str,
        functions: Sequence[Function],
        course: Course,
    ) -> None:
        self.handed_in, self.languages = list(files), course.languages or [*LANGUAGES]
        self._functions, self._course = functions, course
        read = (_read_once(path, content) for path, content in course.starter.items())
        starter = {
            s.path: self._with_all_kinds(s) for s in read if s and s.language in self.languages
        }
        asked = {name for f in functions if not f.provided for name in (f.name, f.top)}
        worked = [path for path, s in starter.items() if asked & s.definitions.keys()]
        self.files, self.root = laid_over(files, course.starter, worked, assignment)
        self.given = {posixpath.join(self.root, path): s.text for path, s in starter.items()}
        self._starter = starter
        self._untouched = {
            (name, definition.text)
            for source in starter.values()
            for name, definition in (source.definitions | source.methods).items()
            if name in asked and not definition.borrowed
        }
        self.sources = self._read()
        self.has_code = any(map(self._is_read, files))

    @property
    def refused(self) -> str:
        """Why their code is not read, if it is in a language that the assignment does not take."""
        for name in LANGUAGES.keys() - self.languages:
            if any(path.lower().endswith(LANGUAGES[name].suffixes) for path in self.handed_in):
                taken = listed([language.title() for language in self.languages])
                return f"The hand-in is in {name.title()}, and this assignment takes only {taken}."
        return ""

    def helpers(self) -> dict[str, str]:
        """The file of each name that checks use, though no question asks for it."""
        places = [posixpath.join(self.root, path) for path in self._starter]
        found = [
            (name, s) for name in self._course.helpers for s in map(self.sources.get, places) if s
        ]
        own = [(n, s) for n, s in found if n in s.definitions and not s.definitions[n].borrowed]
        return {name: source.path for name, source in reversed(own)}

    def modules(self) -> dict[str, str]:
        paths = [PurePosixPath(p) for p in self._starter if "/" in p and p.endswith(".py")]
        return {
            posixpath.join(self.root, path): ".".join(path.with_suffix("").parts).removesuffix(
                ".__init__"
            )
            for path in paths
        }

    def data(self, graded: Collection[str]) -> dict[str, bytes]:
        """The course's files that are not code, whatever their size or kind."""
        places = {
            posixpath.join(self.root, p): p for p in self._course.starter.keys() - self._starter
        }
        data = {place: self.files[place] for place in places}
        for folder in {self.root, *map(posixpath.dirname, graded)}:
            data |= {posixpath.join(folder, name): c for name, c in self._course.data.items()}
        return data

    def _is_read(self, path: str) -> bool:
        return any(path.lower().endswith(LANGUAGES[name].suffixes) for name in self.languages)

    def _read(self) -> dict[str, Source]:
        sources, size = {}, 0
        for path in filter(self._is_read, sorted(self.files)):
            is_given = self.files[path] in self._course.starter.values()
            if source := (_read_once if is_given else _read)(path, self.files[path]):
                sources[path] = source
                size += len(source.text)
            if size > MAX_CODE:
                raise InputError(f"The hand-in holds more than {MAX_CODE:,} characters of code.")
        # A platform may have renamed the one file that was handed in.
        is_alone = len(sources) == 1 and [f.kind for f in self._functions] == [Kind.PROGRAM]
        return {p: self._marked(self._with_all_kinds(s, is_alone)) for p, s in sources.items()}

    def _with_all_kinds(self, source: Source, is_the_program: bool = False) -> Source:
        if source.language != "python":
            return source
        names = {kind: [f.name for f in self._functions if f.kind is kind] for kind in Kind}
        definitions = dict(source.definitions)
        for name, definition in variables(source).items() if names[Kind.VARIABLE] else ():
            if name in names[Kind.VARIABLE] or definitions.get(name, definition).assigned:
                definitions[name] = definition
            definitions.setdefault(name, definition)
        for name in names[Kind.PROGRAM]:
            if is_the_program or PurePosixPath(source.path.lower()).match(name.lower()):
                definitions[name] = _whole(source)
        return replace(source, definitions=definitions)

    def _marked(self, source: Source) -> Source:
        def marked(found: dict[str, Definition]) -> dict[str, Definition]:
            return {
                name: replace(d, stub=True, untouched=True)
                if (name, d.text) in self._untouched
                else d
                for name, d in found.items()
            }

        return replace(
            source, definitions=marked(source.definitions), methods=marked(source.methods)
        )


def _whole(source: Source) -> Definition:
    """A program. Unlike a file of functions, it cannot run with a part left out."""
    problems = [d.problem for d in source.definitions.values() if d.problem]
    problems += [note.removesuffix("\nThat part of the file was skipped.") for note in source.notes]
    return Definition(
        line=1,
        text=" ".join(source.text.split()),
        stub=source.is_empty,
        problem="".join(problems[:1]),
        mentions=sorted(set(re.findall(r"\w+", source.runnable))),
    )


def _read(path: str, content: bytes) -> Source | None:
    return next(filter(None, (each.read(path, content) for each in LANGUAGES.values())), None)


_read_once = lru_cache(maxsize=1024)(_read)  # a whole class has the same starter
