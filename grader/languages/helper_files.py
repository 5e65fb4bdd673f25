"""The other files of code that the graded ones need."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from grader.languages.python import magics
from grader.languages.python.definitions import LIBRARIES
from grader.languages.python.plotting.imports import FOR_DISPLAY, PLOTTING
from grader.languages.sources import Source, stem

_IMPORT = re.compile(r"^[ \t]*+(?:from +([\w.]+) +import\b|import +([\w., ]+))", re.MULTILINE)
# A file that is named like one of these is not what `import numpy` means.
_LIBRARIES = LIBRARIES | PLOTTING | FOR_DISPLAY


class HelperFiles:
    """`graded` are the files that define what is asked for, and `given` are the starter's."""

    def __init__(
        self,
        graded: Collection[str],
        given: Collection[str],
        sources: Mapping[str, Source],
        asked: Collection[str],
    ) -> None:
        self.aliases: dict[str, str] = {}  # as in Program
        self.notices: list[str] = []
        self._graded, self._asked, self._sources = graded, asked, sources
        self._by_name: dict[tuple[str, str], list[str]] = defaultdict(list)  # in lower case
        self._by_folder: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path, source in sources.items():
            self._by_name[source.language, stem(path).lower()].append(path)
            if _is_plain(source):
                self._by_folder[source.language, PurePosixPath(path).parent.name].append(path)
        self._first = {*graded, *given} & sources.keys()
        kept, waiting = set(self._first), sorted(self._first)
        while waiting:
            user = sources[waiting.pop()]
            wanted = self._mentioned(user) | self._meant(user, kept)
            waiting += sorted(wanted - kept)
            kept |= wanted
        self.paths = sorted(kept)

    def _mentioned(self, user: Source) -> set[str]:
        """Every plain file of its language whose name is a word in it."""
        words, wanted = set(re.findall(r"\w+", user.runnable)), set[str]()
        for word in words:
            alike = self._alike(user, word)
            wanted.update(self._nearest(user, [p for p in alike if self._is_named(p, word)]))
            # The word may also name a package: a folder, whose own code is in a file like __init__.
            package = self._by_folder.get((user.language, word), [])
            wanted.update(p for p in package if stem(p) in words or stem(p).startswith("__"))
        return wanted

    def _meant(self, user: Source, kept: Collection[str]) -> set[str]:
        """Those that it plainly uses, and that would not be found by their names."""
        if user.language == "python":
            found = {word: self._imported(user, word) for word in self._imports(user)}
        else:
            found = {word: self._called(user, word, kept) for word in self._calls(user)}
        self.notices += [
            f"{user.path} uses {word}, and {path} was taken for it. "
            "Their letter case differs: make it the same."
            for word, path in sorted(found.items())
            if path and path != user.path and stem(path) != word
        ]
        found |= {f"%run {file}": self._run(user, file) for file in magics.files_run(user.runnable)}
        aliases = {word: path for word, path in found.items() if path}
        self.aliases |= aliases
        return {*aliases.values()}

    def _imported(self, user: Source, word: str) -> str | None:
        if (user.language, word) in self._by_folder:  # a package
            return None
        alike = self._alike(user, word)
        exact = [path for path in alike if self._is_named(path, word) and path.endswith(".py")]
        others = [path for path in alike if path not in exact and path != user.path]
        if not all(map(self._is_stub, exact)):  # the handout's, beside their work
            return None
        if word in magics.modules_written(user.text):
            return user.path
        return self._only(user, [path for path in others if not exact or path in self._graded])

    def _called(self, user: Source, word: str, kept: Collection[str]) -> str | None:
        alike = self._alike(user, word)
        if any(self._is_named(path, word) for path in alike):
            return None
        others = [path for path in alike if path != user.path]
        return self._only(user, [path for path in others if self._is_callable(path, word, kept)])

    def _run(self, user: Source, file: str) -> str | None:
        alike, name = self._alike(user, stem(file)), posixpath.basename(file)
        exact = [path for path in alike if posixpath.basename(path) in (name, f"{name}.py")]
        there = posixpath.normpath(posixpath.join(posixpath.dirname(user.path), file))
        if not exact and stem(file) in magics.modules_written(user.text):
            return user.path
        return there if there in exact else self._only(user, exact or alike)

    def _alike(self, user: Source, word: str) -> list[str]:
        return self._by_name.get((user.language, word.lower()), [])

    def _imports(self, user: Source) -> set[str]:
        lists = (module or modules for module, modules in _IMPORT.findall(user.runnable))
        modules = (
            each.strip().split(" ")[0].split(".") for line in lists for each in line.split(",")
        )
        return {parts[-1] for parts in modules if parts[0] not in _LIBRARIES}

    def _calls(self, user: Source) -> set[str]:
        used = {word for definition in user.definitions.values() for word in definition.uses}
        called = {"".join(w) for w in re.findall(r"@(\w+)|\b(\w++)[ \t]*+\(", user.runnable)}
        return used & called - {*self._asked, *user.definitions}

    def _is_callable(self, path: str, word: str, kept: Collection[str]) -> bool:
        """Code that calls both `Sum` and `sum` means two functions, and one may be Octave's."""
        name = stem(path)
        users = (d for p in kept if p != path for d in self._sources[p].definitions.values())
        return name in self._sources[path].definitions and (
            name == word or name in self._asked or not any(name in user.uses for user in users)
        )

    def _is_named(self, path: str, word: str) -> bool:
        return stem(path) == word and _is_plain(self._sources[path])

    def _is_stub(self, path: str) -> bool:
        definitions = self._sources[path].definitions
        return path not in self._graded and any(
            definitions[name].stub for name in definitions.keys() & self._asked
        )

    def _nearest(self, user: Source, paths: list[str]) -> list[str]:
        """Where one is at hand, those further off are old copies."""
        beside = [path for path in paths if posixpath.dirname(path) == posixpath.dirname(user.path)]
        return beside or [path for path in paths if path in self._first] or paths

    def _only(self, user: Source, paths: list[str]) -> str | None:
        nearest = self._nearest(user, paths)
        nearest = [path for path in nearest if path in self._graded] or nearest
        return nearest[0] if len(nearest) == 1 else None


def _is_plain(source: Source) -> bool:
    return not (source.cells or source.is_fallback)
