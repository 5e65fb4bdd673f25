"""Laying a hand-in over the course's own files, wherever in it the student has put them."""

import posixpath
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.errors import InputError
from grader.text import listed, one_line

Files = Mapping[str, bytes]


class Laid(NamedTuple):
    files: dict[str, bytes]
    root: str  # the folder that stands for the starter's own


def laid_over(files: Files, starter: Files, worked: Collection[str], assignment: str) -> Laid:
    """`worked` are the starter's files that students fill in. What a hand-in lacks is supplied."""
    if not starter:
        return Laid(dict(files), "")
    root = _root(files, starter, worked, assignment)
    places = {posixpath.join(root, path): path for path in starter}
    kept = dict(files)
    if _has_work(root, files, starter, worked):  # so the other folders hold other exercises
        above = {root, *map(str, PurePosixPath(root).parents), ""}
        kept = {
            path: content
            for path, content in files.items()
            if PurePosixPath(path).is_relative_to(root) or posixpath.dirname(path) in above
        }
    # A platform may have taken the files out of their folders.
    for place in sorted(places.keys() - kept.keys()):
        name = posixpath.basename(place)
        found = [path for path in kept.keys() - places.keys() if posixpath.basename(path) == name]
        if len(found) == 1 and sum(posixpath.basename(path) == name for path in starter) == 1:
            kept[place] = kept.pop(found[0])
    return Laid({place: starter[path] for place, path in places.items()} | kept, root)


def _root(files: Files, starter: Files, worked: Collection[str], assignment: str) -> str:
    roots = {
        path.removesuffix(given).rstrip("/")
        for path in files
        for given in worked or starter
        if path == given or path.endswith(f"/{given}")
    }

    def copies(root: str) -> dict[str, bytes]:
        return {p: files[place] for p in starter if (place := posixpath.join(root, p)) in files}

    def rank(root: str) -> tuple[int, ...]:
        """The greatest wins. Another exercise may have some of the same files."""
        found = copies(root)
        return (
            _has_work(root, files, starter, worked),
            len(found.keys() & worked),
            len(found),
            assignment.lower() in root.lower().split("/"),
            -len(PurePosixPath(root).parts),
        )

    ranks = {root: rank(root) for root in sorted(roots)}
    best = [root for root in ranks if ranks[root] == max(ranks.values())]
    if any(copies(root) != copies(best[0]) for root in best):
        raise InputError(
            f"{one_line(listed(best[:5]))} each hold another copy of the assignment, with an equal "
            "claim to be graded. Keep only the one that is meant."
        )
    return "".join(best[:1])


def _has_work(root: str, files: Files, starter: Files, worked: Collection[str]) -> bool:
    copies = ((files.get(posixpath.join(root, path)), starter[path]) for path in worked)
    return any(theirs is not None and theirs.split() != ours.split() for theirs, ours in copies)
