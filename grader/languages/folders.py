"""Which folder of a hand-in holds the work, where it is a whole repository or has old copies."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from grader.languages.sources import Source

Sources = Mapping[str, Source]  # by path


class Folders:
    """`claims` has, for each name, the files that hold their own version of it."""

    def __init__(self, claims: Mapping[str, Sources], sources: Sources, assignment: str) -> None:
        self.depths = _depths(sources)
        self._sources = sources
        own = {path: source for each in claims.values() for path, source in each.items()}
        self._worked_in = {(_folder(path), source.language) for path, source in own.items()}
        counts = Counter(folder for name in claims for folder in {f for f, _ in self._places(name)})
        most = max(counts.values(), default=0)
        fullest = {folder for folder in counts if counts[folder] == most}
        named = {_folder(p) for p in own if PurePosixPath(p).stem.lower() == assignment.lower()}
        # What lies below a folder with this much is a helper, or an old copy.
        rivals = named | {folder for folder in counts if 2 * counts[folder] >= most}
        self._main = fullest | (rivals & {above for folder in fullest for above in folder.parents})

    def is_elsewhere(self, path: str) -> bool:
        """Than in a folder that holds most of what is asked for."""
        return _folder(path) not in self._main

    def without_borrowed(self, name: str, claims: Sources) -> dict[str, Source]:
        """A stub among their work is not attempted, whatever the exercise beside it has."""
        claimed = set(map(_folder, claims))
        places = self._places(name) & self._worked_in
        stubs = {(f, language) for f, language in places if f in self._main - claimed}
        return {
            path: source
            for path, source in claims.items()
            if not self.is_elsewhere(path)
            or not any(language == source.language and _is_beside(path, f) for f, language in stubs)
        }

    def _places(self, name: str) -> set[tuple[PurePosixPath, str]]:
        """The folder and the language of each file that has it, if only as a stub."""
        return {(_folder(p), s.language) for p, s in self._sources.items() if name in s.definitions}


def _folder(path: str) -> PurePosixPath:
    return PurePosixPath(path).parent


def _is_beside(path: str, folder: PurePosixPath) -> bool:
    return not (_folder(path).is_relative_to(folder) or folder.is_relative_to(_folder(path)))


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
