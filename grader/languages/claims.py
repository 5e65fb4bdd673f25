"""Which file has the best claim to each thing that is asked for."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.errors import InputError
from grader.languages import letter_case
from grader.languages.absence import some
from grader.languages.contents import Contents
from grader.languages.folders import Folders
from grader.languages.known import LANGUAGES
from grader.languages.sources import Function, Source, stem
from grader.scripts.steps import Kind
from grader.text import listed


class _Rank(NamedTuple):
    """How good a file's claim to a function is. The least wins."""

    incidental: bool  # a library import or a script's variable, in a file that nobody asked for
    elsewhere: bool  # than in a folder that holds most of what is asked for
    depth: int
    borrowed: bool
    other_name: bool
    other_folder: bool
    not_imported: bool  # by a file of the asked-for name
    broken: bool


class Claims:
    """Ordinary files are settled first. Fallbacks, and then names in another letter case, are
    tried only for what those lack, so that they never unsettle anything.

    `asked` has every name that the assignment gives a meaning to. Raises InputError where
    ordinary files have an equal claim.
    """

    def __init__(
        self, contents: Contents, assignment: str, tops: Mapping[str, Function], asked: set[str]
    ) -> None:
        self._assignment, self._sources = assignment, contents.sources
        self.spellings: dict[str, str] = {}  # as in Program
        self.conflicts: dict[str, str] = {}  # name -> why no fallback could be chosen
        usual = {path: s for path, s in contents.sources.items() if not s.is_fallback}
        claims = {}
        for name, function in tops.items():
            found = _claims(function, assignment, usual).items()
            if rivals := {path: s for path, s in found if not s.definitions[name].is_fallback}:
                # A file in the starter's own place is the one that runs.
                claims[name] = {p: s for p, s in rivals.items() if p in contents.given} or rivals
        self.defined_in, self.notes = _chosen(
            claims, assignment, Folders(claims, usual, assignment)
        )
        absent = [f for name, f in tops.items() if name not in self.defined_in and not f.provided]
        self._fall_back(absent, asked, claims)

    def _fall_back(
        self, absent: list[Function], asked: Collection[str], settled: dict[str, dict[str, Source]]
    ) -> None:
        sources, claims, spellings = self._sources, {}, {}
        found = [source.definitions for source in sources.values()]
        for function in absent:
            name, kind = function.top, Kind.CLASS if function.kind is Kind.METHOD else function.kind
            rivals = _fallback_claims(function, self._assignment, sources)
            if not rivals and (theirs := letter_case.only_spelling(name, kind, asked, found)):
                spellings[name] = theirs
                sources = {p: letter_case.also_as(name, theirs, s) for p, s in sources.items()}
                rivals = _fallback_claims(function, self._assignment, sources)
            if rivals:
                claims[name] = rivals
        if not claims:
            return
        folders = Folders(settled | claims, sources, self._assignment)
        for name, rivals in claims.items():
            try:
                defined_in, notes = _chosen({name: rivals}, self._assignment, folders)
            except InputError as error:
                self.conflicts[name] = str(error)
            else:
                self.defined_in |= defined_in
                self.notes += notes
        self.spellings = {n: theirs for n, theirs in spellings.items() if n in self.defined_in}


def _fallback_claims(
    function: Function, assignment: str, sources: dict[str, Source]
) -> dict[str, Source]:
    """A variable or an import in a README, say, is none."""
    return {
        path: source
        for path, source in _claims(function, assignment, sources).items()
        if (own := source.definitions[function.top]).is_fallback
        or (source.is_fallback and not (own.is_indirect and source.misnamed))
    }


def _chosen(
    claims: dict[str, dict[str, Source]], assignment: str, folders: Folders
) -> tuple[dict[str, str], list[str]]:
    """The file for each name, and a note on each file that is passed over."""
    defined_in: dict[str, str] = {}
    passed_over: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in claims:
        if not (rivals := folders.without_borrowed(name, claims[name])):
            continue
        defined_in[name] = chosen = _best(name, assignment, rivals, folders)
        for rival in rivals.values():
            own = not any(s.definitions[name].is_indirect for s in (rival, rivals[chosen]))
            if own and _meaning(name, rival) != _meaning(name, rivals[chosen]):
                passed_over[rival.path, chosen].append(name)
    notes = [
        f"{rival} also defines {listed(names)}, but {chosen} was graded."
        for (rival, chosen), names in passed_over.items()
    ]
    return defined_in, notes


def _claims(function: Function, assignment: str, sources: dict[str, Source]) -> dict[str, Source]:
    """The files that hold the student's own version of a function, or import one."""
    name, given = function.top, set()
    for language in LANGUAGES.values():
        used = any(name in s.definitions for s in sources.values() if s.language == language.name)
        text = function.provided.get(language.name) if used else None
        copy = language.read(name + language.suffixes[0], text.encode()) if text else None
        if copy and name in copy.definitions:
            given.add((language.name, copy.definitions[name].text))
    modules = {stem(path) for path in sources} | {assignment, name}

    def has_own(source: Source) -> bool:
        seen = set()
        while (definition := source.definitions.get(name)) and source.path not in seen:
            seen.add(source.path)
            if definition.local and function.provided:
                return False
            if not definition.imported_from:
                return not definition.stub and (source.language, definition.text) not in given
            if not (origin := _imported_file(name, source, sources)):
                # From a library, unless it names a file that is elsewhere or was not handed in.
                return not function.provided and stem(definition.imported_from) not in modules
            source = origin
        return False

    return {path: source for path, source in sources.items() if has_own(source)}


def _imported_file(name: str, source: Source, sources: Mapping[str, Source]) -> Source | None:
    """The file that `source` imports a name from."""
    module = posixpath.join(posixpath.dirname(source.path), source.definitions[name].imported_from)
    return sources.get(posixpath.normpath(module) + PurePosixPath(source.path).suffix)


def _best(name: str, assignment: str, claims: dict[str, Source], folders: Folders) -> str:
    names, depths = (stem(name).lower(), assignment.lower()), folders.depths
    asked_for = {path for path in claims if stem(path).lower() in names}
    imported = {
        origin.path for p in asked_for if (origin := _imported_file(name, claims[p], claims))
    }

    def rank(path: str) -> _Rank:
        definition = claims[path].definitions[name]
        origin = _imported_file(name, claims[path], claims)
        # The asked-for file may be a front for code that lives deeper.
        fronts = path in asked_for and origin and depths[origin.path] > depths[path]
        return _Rank(
            incidental=definition.is_indirect and path not in asked_for and not origin,
            elsewhere=folders.is_elsewhere(path),
            depth=depths[path],
            borrowed=definition.borrowed and not fronts,
            other_name=path not in asked_for,
            other_folder=PurePosixPath(path).parent.name.lower() != assignment.lower(),
            not_imported=path not in imported,
            broken=bool(definition.problem),
        )

    best = min(map(rank, claims))
    tied = [path for path in claims if rank(path) == best]
    rivals = {_meaning(name, claims[path]): path for path in tied}
    if len(rivals) > 1:
        raise InputError(
            f"{some(rivals.values())} each define {name}, differently, and have an equal claim "
            "to be graded. Keep only the one that is meant."
        )
    # Of true duplicates, a plain file runs with fewer surprises than a notebook.
    return min(tied, key=lambda path: (bool(claims[path].cells), len(path), path))


def _meaning(name: str, source: Source) -> frozenset[str]:
    """A definition with all that it needs from its file: equal only for true duplicates."""
    needed, waiting = {name}, [name]
    while waiting:
        fresh = (source.definitions.keys() & source.definitions[waiting.pop()].uses) - needed
        needed |= fresh
        waiting += fresh
    return frozenset(source.definitions[other].text for other in needed)
