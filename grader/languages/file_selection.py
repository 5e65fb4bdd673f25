"""Which of a hand-in's files is graded for each function, in whatever language."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.errors import InputError
from grader.languages.absence import misnamed_files, not_attempted, some, why_absent
from grader.languages.contents import Contents
from grader.languages.folders import Folders
from grader.languages.known import LANGUAGES
from grader.languages.sources import Course, Function, Program, Source
from grader.scripts.steps import Kind
from grader.text import listed, one_line

DATA_SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".toml", ".yaml", ".yml", ".npy", ".npz", ".mat")
MAX_DATA_FILE = 2**20
MAX_DATA = 8 * 2**20
MAX_DATA_FILES = 500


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


def select_files(
    files: Mapping[str, bytes],
    assignment: str,
    functions: Sequence[Function],
    course: Course = Course(),  # noqa: B008
) -> Program:
    """Raises InputError where there is no code, or no telling which copy of it was meant."""
    contents = Contents(files, assignment, functions, course)
    sources, tops = contents.sources, {function.top: function for function in functions}
    claims = {name: _claims(function, assignment, sources) for name, function in tops.items()}
    for name, rivals in claims.items():  # a file in the starter's own place is the one that runs
        claims[name] = {path: s for path, s in rivals.items() if path in contents.given} or rivals
    defined_in, notes = _chosen({n: c for n, c in claims.items() if c}, assignment, sources)
    absent = [name for name in tops if name not in defined_in and not tops[name].provided]
    missing = _why_missing(absent, contents, defined_in, {*tops})
    defined_in |= contents.helpers()

    graded = _with_helpers({*defined_in.values(), *contents.given} & sources.keys(), sources)
    for name, chosen in list(defined_in.items()):
        if problem := sources[chosen].definitions[name].problem:
            missing[name] = problem
            del defined_in[name]
    for method in (function for function in functions if function.kind is Kind.METHOD):
        if method.top in missing:
            missing[method.name] = missing[method.top]
        elif path := defined_in.get(method.top):
            if (own := sources[path].methods.get(method.name)) and own.stub:
                missing[method.name] = not_attempted(method.name, own, sources[path])
            else:
                defined_in[method.name] = path
    notes += [s.problem for s in sources.values() if s.problem and s.path not in graded]
    return Program(
        sources=graded,
        defined_in=defined_in,
        missing=missing,
        data=_data(contents.files, graded) | contents.data(defined_in.values()),
        notes=notes,
        modules=contents.modules(),
        root=contents.root,
        given=contents.given,
    )


def _chosen(
    claims: dict[str, dict[str, Source]], assignment: str, sources: dict[str, Source]
) -> tuple[dict[str, str], list[str]]:
    """The file for each name, and a note on each file that is passed over."""
    folders = Folders(claims, sources, assignment)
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


def _why_missing(
    absent: list[str], contents: Contents, defined_in: dict[str, str], asked: set[str]
) -> dict[str, str]:
    files, sources = contents.files, contents.sources
    misnamed = misnamed_files(absent, {p: files[p] for p in files.keys() - sources.keys()})
    unreadable = [source.problem for source in sources.values() if source.problem]
    if not defined_in and unreadable:
        raise InputError(one_line(" ".join(unreadable[:3])))
    # A handout has stubs in every language: point to those in the student's.
    used = {sources[chosen].language for chosen in defined_in.values()} or {"python"}
    theirs_first = dict(sorted(sources.items(), key=lambda item: item[1].language not in used))
    missing = {name: why_absent(name, asked, theirs_first, misnamed) for name in absent}
    if not defined_in and contents.refused:
        raise InputError(contents.refused)
    if not contents.has_code and not misnamed:
        kinds = ", ".join(s for name in contents.languages for s in LANGUAGES[name].suffixes)
        raise InputError(f"The hand-in has no code ({kinds}). It holds {some(contents.handed_in)}.")
    nowhere = " ".join([f"It was looked for in {some(sources or files)}.", *unreadable[:3]])
    return {name: why or f"{name} is not defined. {nowhere}" for name, why in missing.items()}


def _claims(function: Function, assignment: str, sources: dict[str, Source]) -> dict[str, Source]:
    """The files that hold the student's own version of a function, or import one."""
    name, given = function.top, set()
    for language in LANGUAGES.values():
        used = any(name in s.definitions for s in sources.values() if s.language == language.name)
        text = function.provided.get(language.name) if used else None
        copy = language.read(name + language.suffixes[0], text.encode()) if text else None
        if copy and name in copy.definitions:
            given.add((language.name, copy.definitions[name].text))
    modules = {_stem(path) for path in sources} | {assignment, name}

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
                return not function.provided and _stem(definition.imported_from) not in modules
            source = origin
        return False

    return {path: source for path, source in sources.items() if has_own(source)}


def _imported_file(name: str, source: Source, sources: Mapping[str, Source]) -> Source | None:
    """The file that `source` imports a name from."""
    module = posixpath.join(posixpath.dirname(source.path), source.definitions[name].imported_from)
    return sources.get(posixpath.normpath(module) + PurePosixPath(source.path).suffix)


def _best(name: str, assignment: str, claims: dict[str, Source], folders: Folders) -> str:
    names, depths = (_stem(name).lower(), assignment.lower()), folders.depths
    asked_for = {path for path in claims if _stem(path).lower() in names}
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


def _with_helpers(defined_in: Collection[str], sources: Mapping[str, Source]) -> dict[str, Source]:
    """The graded files, and every file of their language that they mention, however indirectly."""
    by_name, by_folder = defaultdict(list), defaultdict(list)
    for path, source in sources.items():
        if not source.cells:
            by_name[source.language, _stem(path)].append(path)
            by_folder[source.language, PurePosixPath(path).parent.name].append(path)
    kept, waiting = set(defined_in), list(set(defined_in))
    while waiting:
        user = sources[waiting.pop()]
        here, wanted = posixpath.dirname(user.path), set()
        words = set(re.findall(r"\w+", user.runnable))
        for word in words:
            namesakes = by_name.get((user.language, word), [])
            beside = [path for path in namesakes if posixpath.dirname(path) == here]
            # Where one is at hand, those further off are old copies.
            wanted.update(beside or [path for path in namesakes if path in defined_in] or namesakes)
            # The word may also name a package: a folder, whose own code is in a file like __init__.
            package = by_folder.get((user.language, word), [])
            wanted.update(p for p in package if _stem(p) in words or _stem(p).startswith("__"))
        waiting += wanted - kept
        kept |= wanted
    return {path: sources[path] for path in sorted(kept)}


def _data(files: Mapping[str, bytes], graded: Collection[str]) -> dict[str, bytes]:
    """Small data files, for as long as there is room: first those beside the code, or below it."""
    folders = tuple({posixpath.join(posixpath.dirname(path), "") for path in graded})
    found = [(not path.startswith(folders), len(content), path) for path, content in files.items()]
    data, room = dict[str, bytes](), MAX_DATA if graded else -1
    for _, size, path in sorted(found):
        is_data = path.lower().endswith(DATA_SUFFIXES)
        if is_data and size <= min(room, MAX_DATA_FILE) and len(data) < MAX_DATA_FILES:
            data[path] = files[path]
            room -= size
    return data


def _stem(path: str) -> str:
    return PurePosixPath(path).stem
