"""Laying a hand-in over the course's own files, wherever in it the student has put them."""

import posixpath
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.languages.known import SUFFIXES
from grader.text import listed, one_line

Files = Mapping[str, bytes]


def laid_over(
    files: Files, starter: Files, worked: Collection[str], assignment: str
) -> tuple[dict[str, bytes], str]:
    """The files, with the starter's that they lack, and the folder that stands for its own.

    `worked` are the starter's files that students fill in.
    """
    if not starter:
        return dict(files), ""
    roots = _roots(files, starter, worked, assignment)
    root = "".join(roots[:1])
    places = {posixpath.join(root, path): path for path in starter}
    above = {*map(str, PurePosixPath(root).parents), ""}
    is_done = _has_work(root, files, starter, worked)

    def is_kept(path: str) -> bool:
        """The other folders hold other exercises. But the work may be in one, under other names."""
        if _is_in(path, root) or posixpath.dirname(path) in above:
            return True
        return not (is_done or any(_is_in(path, other) for other in roots))

    kept = {path: content for path, content in files.items() if is_kept(path)}
    # A platform may have taken the files out of their folders.
    for place in sorted(places.keys() - kept.keys()):
        name = posixpath.basename(place)
        found = [path for path in kept.keys() - places.keys() if posixpath.basename(path) == name]
        if len(found) == 1 and sum(posixpath.basename(path) == name for path in starter) == 1:
            kept[place] = kept.pop(found[0])
    return {place: starter[path] for place, path in places.items()} | kept, root


def _roots(files: Files, starter: Files, worked: Collection[str], assignment: str) -> list[str]:
    """The folders that hold a copy of a file that students fill in. The one to grade is first."""
    roots = {
        path.removesuffix(given).rstrip("/")
        for path in files
        for given in worked or starter
        if path == given or path.endswith(f"/{given}")
    }
    copies = {
        root: {p: files[place] for p in starter if (place := posixpath.join(root, p)) in files}
        for root in roots
    }
    code = [path for path in files if path.lower().endswith(SUFFIXES)]

    def rank(root: str) -> tuple[int, ...]:
        """The greatest wins. A later exercise may come with this one's answers, and so look like
        work, but it lacks some of the starter's files and has others."""
        others = sum(_is_in(path, root) for path in code) - sum(
            p.endswith(SUFFIXES) for p in copies[root]
        )
        is_this_exercise = others <= 1 or len(copies[root]) == max(map(len, copies.values()))
        return (
            is_this_exercise and _has_work(root, files, starter, worked),
            len(copies[root].keys() & worked),
            len(copies[root]),
            assignment.lower() in root.lower().split("/"),
            -len(PurePosixPath(root).parts),
        )

    ranks = {root: rank(root) for root in sorted(roots)}
    ordered = sorted(ranks, key=ranks.__getitem__, reverse=True)
    best = [root for root in ordered if ranks[root] == ranks[ordered[0]]]
    if any(copies[root] != copies[best[0]] for root in best):
        raise InputError(
            f"{one_line(listed(best[:5]))} each hold another copy of the assignment, with an equal "
            "claim to be graded. Keep only the one that is meant."
        )
    return ordered


def _is_in(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def _has_work(root: str, files: Files, starter: Files, worked: Collection[str]) -> bool:
    copies = ((files.get(posixpath.join(root, path)), starter[path]) for path in worked)
    return any(theirs is not None and theirs.split() != ours.split() for theirs, ours in copies)
