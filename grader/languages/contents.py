"""A hand-in's files, read in the light of the assignment: its languages, starter and questions."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.errors import InputError
from grader.languages import reading
from grader.languages.known import LANGUAGES
from grader.languages.python.definitions import variables
from grader.languages.sources import Course, Definition, Function, Source, stem
from grader.languages.starter import laid_over
from grader.scripts.steps import Kind
from grader.text import listed

MAX_CODE = 4_000_000  # characters in all; parsing takes about a second for each million
MAX_OTHER_CODE = 1_000_000  # in files of other names. More is left unread, and refuses nobody
_USUAL_SUFFIXES = tuple(language.suffixes[0] for language in LANGUAGES.values())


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
            s.path: self._with_all_kinds(s)
            for s in read
            if s and s.language in self.languages and not s.misnamed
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
        self._other_languages: set[str] = set()
        self.sources = self._read()
        self.has_code = any(map(self._is_named_as_code, files)) or any(
            s.is_fallback and self._answers(s) for s in self.sources.values()
        )

    @property
    def refused(self) -> str:
        """Why their code is not read, if it is in a language that the assignment does not take."""
        for name in LANGUAGES.keys() - self.languages:
            is_named = any(p.lower().endswith(LANGUAGES[name].suffixes) for p in self.handed_in)
            if is_named or name in self._other_languages:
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

    def given_alike(self, names: Collection[str]) -> set[str]:
        """What the starter defines under one of these names, in any letter case."""
        lower = {name.lower() for name in names}
        given = (
            name for s in self._starter.values() for name, d in s.definitions.items() if d.kind
        )
        return {name for name in given if name.lower() in lower}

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

    def _is_named_as_code(self, path: str) -> bool:
        return any(path.lower().endswith(LANGUAGES[name].suffixes) for name in self.languages)

    def _answers(self, source: Source) -> bool:
        """Whether it has anything that is asked for. A README may well have other code."""
        names = {function.top.lower() for function in self._functions}
        return any(
            name.lower() in names and not (definition.stub or definition.borrowed)
            for name, definition in source.definitions.items()
        )

    def _read(self) -> dict[str, Source]:
        sources, size, room = {}, 0, MAX_OTHER_CODE
        given = {*self._course.starter.values(), *self._course.data.values()}
        for path, content in sorted(self.files.items(), key=lambda item: (len(item[1]), item[0])):
            is_named = self._is_named_as_code(path)
            if not is_named and (
                room < 0 or content in given or path.lower().endswith(_USUAL_SUFFIXES)
            ):
                continue
            if not (source := (_read_once if content in given else reading.read)(path, content)):
                continue
            if not self._answers(source) and (inner := reading.octave_cells(source)):
                source = inner if self._answers(inner) else source
            if source.language not in self.languages:
                self._other_languages |= {source.language} if self._answers(source) else set()
                continue
            sources[path] = source
            if not is_named:
                room -= len(source.text)
            elif (size := size + len(source.text)) > MAX_CODE:
                raise InputError(f"The hand-in holds more than {MAX_CODE:,} characters of code.")
        # A platform may have renamed the one file that was handed in.
        plain = [path for path, source in sources.items() if not source.is_fallback]
        is_alone = len(plain) == 1 and [f.kind for f in self._functions] == [Kind.PROGRAM]
        sources = {
            path: self._marked(self._with_all_kinds(sources[path], is_alone and path in plain))
            for path in sorted(sources)
        }
        # A write-up may quote a lecture, or an earlier try. It counts only where nothing else does.
        code = {path: source for path, source in sources.items() if not source.may_be_quoted}
        return code if any(map(self._answers, code.values())) else sources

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
            path = PurePosixPath(source.path.lower())
            is_renamed = source.misnamed and not source.may_be_quoted
            proper = path.with_name(f"{stem(path.name)}.py") if is_renamed else path
            if is_the_program or proper.match(name.lower()):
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


_read_once = lru_cache(maxsize=1024)(reading.read)  # a whole class has the same starter
