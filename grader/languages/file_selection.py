"""Which of a hand-in's files is graded for each function, in whatever language."""

import difflib
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.errors import InputError
from grader.languages.known import LANGUAGES
from grader.languages.sources import Definition, Function, Program, Source
from grader.text import listed, one_line

DATA_SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".toml", ".yaml", ".yml", ".npy", ".npz", ".mat")
MAX_DATA_FILE = 2**20
MAX_DATA = 8 * 2**20
MAX_CODE = 4_000_000  # characters in all; parsing takes about a second for each million


class _Rank(NamedTuple):
    """How good a file's claim to a function is. The least wins."""

    incidental: bool  # a library import or a script's variable, in a file that nobody asked for
    depth: int
    borrowed: bool
    other_name: bool
    other_folder: bool
    not_imported: bool  # by a file of the asked-for name
    broken: bool


def select_files(
    files: Mapping[str, bytes], assignment: str, functions: Sequence[Function]
) -> Program:
    """Raises InputError where there is no code, or no telling which copy of it was meant."""
    sources = _read(files)
    depths = _depths(sources)
    defined_in, absent, notes = {}, [], []
    passed_over: dict[tuple[str, str], list[str]] = defaultdict(list)
    for function in functions:
        name = function.name
        claims = _claims(function, assignment, sources)
        if not claims:
            if not function.provided:
                absent.append(name)
            continue
        defined_in[name] = chosen = _best(name, assignment, claims, depths)
        for rival in claims.values():
            own = not any(_indirect(s.definitions[name]) for s in (rival, claims[chosen]))
            if own and _meaning(name, rival) != _meaning(name, claims[chosen]):
                passed_over[rival.path, chosen].append(name)
    for (rival_path, chosen), names in passed_over.items():
        notes.append(f"{rival_path} also defines {listed(names)}, but {chosen} was graded.")

    misnamed = _misnamed(absent, {p: files[p] for p in files.keys() - sources.keys()})
    unreadable = [source.problem for source in sources.values() if source.problem]
    if not defined_in and unreadable:
        raise InputError(one_line(" ".join(unreadable[:3])))
    asked = {function.name for function in functions}
    # A handout has stubs in every language: point to those in the student's.
    used = {sources[chosen].language for chosen in defined_in.values()} or {"python"}
    theirs_first = dict(sorted(sources.items(), key=lambda item: item[1].language not in used))
    missing = {name: _why_absent(name, asked, theirs_first, misnamed) for name in absent}
    if not sources and not any(missing.values()):
        kinds = ", ".join(suffix for language in LANGUAGES.values() for suffix in language.suffixes)
        raise InputError(f"The hand-in has no code ({kinds}). It holds {_some(files)}.")
    nowhere = " ".join([f"It was looked for in {_some(sources or files)}.", *unreadable[:3]])
    missing = {name: why or f"{name} is not defined. {nowhere}" for name, why in missing.items()}

    graded = _with_helpers(set(defined_in.values()), sources)
    for name, chosen in list(defined_in.items()):
        if problem := sources[chosen].definitions[name].problem:
            missing[name] = problem
            del defined_in[name]
    notes += [s.problem for s in sources.values() if s.problem and s.path not in graded]
    return Program(
        sources=graded,
        defined_in=defined_in,
        missing=missing,
        data=_data(files, graded),
        notes=notes,
    )


def _read(files: Mapping[str, bytes]) -> dict[str, Source]:
    sources, size = {}, 0
    for path in sorted(files):
        for language in LANGUAGES.values():
            if source := language.read(path, files[path]):
                sources[path] = source
                size += len(source.text)
                break
        if size > MAX_CODE:
            raise InputError(f"The hand-in holds more than {MAX_CODE:,} characters of code.")
    return sources


def _depths(paths: Collection[str]) -> dict[str, int]:
    """How deep each file lies. A folder that only wraps one other folder does not count."""
    children = defaultdict(set)
    for path in map(PurePosixPath, paths):
        for child in (path, *path.parents[:-1]):
            children[child.parent].add(child)
    return {
        path: sum(len(children[folder]) > 1 for folder in PurePosixPath(path).parents[1:])
        for path in paths
    }


def _claims(function: Function, assignment: str, sources: dict[str, Source]) -> dict[str, Source]:
    """The files that hold the student's own version of a function, or import one."""
    name, given = function.name, set()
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


def _best(name: str, assignment: str, claims: dict[str, Source], depths: dict[str, int]) -> str:
    asked_for = {
        path for path in claims if _stem(path).lower() in (name.lower(), assignment.lower())
    }
    imported = {
        origin.path for p in asked_for if (origin := _imported_file(name, claims[p], claims))
    }

    def rank(path: str) -> _Rank:
        definition = claims[path].definitions[name]
        origin = _imported_file(name, claims[path], claims)
        # The asked-for file may be a front for code that lives deeper.
        fronts = path in asked_for and origin and depths[origin.path] > depths[path]
        return _Rank(
            incidental=_indirect(definition) and path not in asked_for and not origin,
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
            f"{_some(rivals.values())} each define {name}, differently, and have an equal claim "
            "to be graded. Keep only the one that is meant."
        )
    # Of true duplicates, a plain file runs with fewer surprises than a notebook.
    return min(tied, key=lambda path: (bool(claims[path].cells), len(path), path))


def _indirect(definition: Definition) -> bool:
    return definition.borrowed or definition.assigned


def _meaning(name: str, source: Source) -> frozenset[str]:
    """A definition with all that it needs from its file: equal only for true duplicates."""
    needed, waiting = {name}, [name]
    while waiting:
        fresh = (source.definitions.keys() & source.definitions[waiting.pop()].uses) - needed
        needed |= fresh
        waiting += fresh
    return frozenset(source.definitions[other].text for other in needed)


def _misnamed(names: list[str], files: Mapping[str, bytes]) -> dict[str, str]:
    """For each function in a file that lacks its extension, what to tell the student."""
    found: dict[str, str] = {}
    budget = MAX_CODE // 4
    for path in sorted(files, key=lambda path: (len(files[path]), path)):
        if PurePosixPath(path).suffix.lower() not in ("", ".txt"):
            continue
        if not any(name in path or name.encode() in files[path] for name in names):
            continue
        if (budget := budget - len(files[path])) < 0:
            break
        bare = re.sub(r"(?i)\.txt$", "", path)
        fault = "has no extension" if bare == path else "ends in .txt"
        for language in LANGUAGES.values():
            proper = bare if bare.endswith(language.suffixes) else bare + language.suffixes[0]
            source = language.read(proper, files[path])
            for name, definition in source.definitions.items() if source else ():
                if not (definition.stub or _indirect(definition)):
                    advice = f"Rename it {posixpath.basename(proper)}."
                    where = f"{name} is in {path}, which {fault}, so it was not run."
                    found.setdefault(name, f"{where} {advice}")
    return found


def _why_absent(
    name: str, asked: set[str], sources: Mapping[str, Source], misnamed: Mapping[str, str]
) -> str:
    """The nearest miss, or nothing where there is none."""
    if name in misnamed:
        return misnamed[name]
    others: dict[str, str] = {}
    for source in sorted(sources.values(), key=lambda source: source.path.count("/")):
        if name in source.unreachable:
            return f"{name} {source.unreachable[name]}."
        for other, definition in source.definitions.items():
            if other not in asked and not (definition.stub or _indirect(definition)):
                others.setdefault(other, source.place(definition.line))
    for other in _lookalikes(name, asked, others):
        differs = "letter case" if other.lower() == name.lower() else "spelling"
        return (
            f"{name} is not defined, but {other} is ({others[other]}). "
            f"Its {differs} differs: the name must be exactly {name}."
        )
    for source in sources.values():
        if (stub := source.definitions.get(name)) and stub.stub:
            return f"{name} is still an empty stub ({source.place(stub.line)})."
    return ""


def _lookalikes(name: str, asked: set[str], others: Iterable[str]) -> Iterator[str]:
    """The names, closest first, that are nearer to `name` than to any other one asked for."""

    def plain(word: str) -> str:
        return word.lower().replace("_", "")

    spellings = {plain(other): other for other in others}
    for close in difflib.get_close_matches(plain(name), spellings, cutoff=0.8):
        if difflib.get_close_matches(close, list(map(plain, asked)), n=1) == [plain(name)]:
            yield spellings[close]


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
    """Small data files, smallest first, for as long as there is room."""
    data, room = {}, MAX_DATA if graded else -1
    for size, path in sorted((len(content), path) for path, content in files.items()):
        if path.lower().endswith(DATA_SUFFIXES) and size <= min(room, MAX_DATA_FILE):
            data[path] = files[path]
            room -= size
    return data


def _stem(path: str) -> str:
    return PurePosixPath(path).stem


def _some(paths: Iterable[str]) -> str:
    names = sorted(map(one_line, paths))
    if len(names) > 6:
        names[5:] = [f"{len(names) - 5} more files"]
    return listed(names) or "nothing"
