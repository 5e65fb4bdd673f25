"""Which of a hand-in's other files its code can open, and what is said of the rest."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from grader.languages.absence import some
from grader.languages.sources import Source
from grader.text import listed

SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".toml", ".yaml", ".yml", ".npy", ".npz", ".mat")
MAX_FILE = 2**20
MAX_IN_ALL = 8 * 2**20
MAX_FILES = 500
_TOO_LARGE = f"A data file may hold at most {MAX_FILE // 2**20} MB"
_TOO_MANY = f"Data may take at most {MAX_FILES} files and {MAX_IN_ALL // 2**20} MB in all"
_OTHER_KIND = f"Only {listed([*SUFFIXES])} files are passed on"


class DataFiles:
    """`files` are those that hold no code, `unread` those too large to have been read, and
    `given` the course's own, which are always passed on."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        unread: Collection[str],
        given: Mapping[str, bytes],
        graded: Mapping[str, Source],
    ) -> None:
        self.passed: dict[str, bytes] = {}
        self.notices: list[str] = []
        self.other_kinds: list[str] = []
        if not graded:
            self.passed |= given
            return
        # First those beside the code, or below it, for as long as there is room.
        folders = tuple({posixpath.join(posixpath.dirname(path), "") for path in graded})
        sizes = dict.fromkeys(unread, MAX_FILE + 1) | {path: len(c) for path, c in files.items()}
        room, withheld = MAX_IN_ALL, defaultdict(list)
        for path in sorted(sizes, key=lambda p: (not p.startswith(folders), sizes[p], p)):
            if path in given or path in graded:
                continue
            if not path.lower().endswith(SUFFIXES):
                self.other_kinds.append(path)
            elif sizes[path] > MAX_FILE:
                withheld[_TOO_LARGE].append(path)
            elif sizes[path] > room or len(self.passed) == MAX_FILES:
                withheld[_TOO_MANY].append(path)
            else:
                self.passed[path] = files[path]
                room -= sizes[path]
        self.passed |= given
        self.notices += [_withheld(paths, why) for why, paths in withheld.items()]
        self._add_spellings(graded.values(), sizes)

    def _add_spellings(self, graded: Iterable[Source], handed_in: Collection[str]) -> None:
        """On Windows and macOS, `Data.csv` opens data.csv."""
        by_name, room = defaultdict(list), MAX_IN_ALL
        for path in self.passed:
            by_name[posixpath.basename(path).lower()].append(path)
        for source in graded if by_name else ():
            for written in sorted(_paths_in(source.runnable)):
                name = posixpath.basename(written)
                if len(alike := by_name.get(name.lower(), [])) != 1:
                    continue
                path, here = alike[0], posixpath.dirname(source.path)
                wanted = posixpath.normpath(posixpath.join(here, written))
                if wanted.lower() != path.lower():  # its folder may be joined to it later
                    wanted = posixpath.join(posixpath.dirname(path), name)
                is_taken = wanted in handed_in or wanted in self.passed
                if not is_taken and (room := room - len(self.passed[path])) >= 0:
                    self.passed[wanted] = self.passed[path]
                    self.notices.append(
                        f"{source.path} names {written}, and {path} was taken for it. "
                        "Their letter case differs: make it the same."
                    )


def not_opened(other_kinds: Collection[str], errors: Iterable[str]) -> list[str]:
    """A notice of the files that were not passed on, and that the errors name."""
    names = {posixpath.basename(path).lower() for text in errors for path in _paths_in(text)}
    named = [path for path in other_kinds if posixpath.basename(path).lower() in names]
    return [_withheld(named, _OTHER_KIND)] if named else []


def _paths_in(text: str) -> set[str]:
    """All that could be one: what lies between quotes, and each word with a dot in it."""
    quoted = re.findall(r"""(?<=['"])[^'"\n]++(?=['"])""", text)
    dotted = (word.rstrip(".") for word in re.findall(r"[\w./-]+", text))
    return {*quoted, *(word for word in dotted if "." in word)}


def _withheld(paths: Collection[str], why: str) -> str:
    return f"Not passed on to the graded code: {some(paths)}. {why}."
