"""Telling which student a cell or a hand-in stands for, without ever guessing between two."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.gradebook.sheets import inert
from grader.results import Origin

# Moodle's number belongs to one assignment, so it says nothing across a term.
LASTING_IDS = ("canvas_id", "email", "sid", "username")
MAX_NAME_WORDS = 12

Key = tuple[str, str]


class Directory:
    """People by their position in `people`. A search gives all who fit equally well."""

    def __init__(self, people: Iterable[Origin] = ()) -> None:
        self.people: list[Origin] = []
        self._index: defaultdict[Key, set[int]] = defaultdict(set)
        self._ids: list[dict[str, str]] = []
        for person in people:
            self.add(person)

    def add(self, person: Origin) -> int:
        self.people.append(person)
        self._ids.append({})
        self.learn(len(self.people) - 1, person)
        return len(self.people) - 1

    def learn(self, position: int, alias: Origin) -> None:
        """Know this person by the ids and the name of one of their hand-ins, too."""
        ids = _ids(alias)
        self._ids[position] = ids | self._ids[position]
        keys = [*ids.items(), *(("id", value) for value in ids.values())]
        keys += [("exact", alias.student), ("exact", inert(alias.student).strip())]
        keys += [("id", loose(alias.student)), *_names(alias)]
        for key in keys:
            if key[1]:
                self._index[key].add(position)

    def find(self, text: str) -> list[int]:
        """Who a typed cell means."""
        return self.match(Origin(student=text))[1]

    def match(self, origin: Origin) -> tuple[int, list[int]]:
        """Who handed this in, after the rank of the evidence: 0 is the strongest."""
        ids = _ids(origin)
        for rank, keys in enumerate(_evidence(origin, ids)):
            found = {position for key in keys for position in self._index.get(key, ())}
            # Short of a shared id, two different ids of one kind mean two people.
            if fits := [n for n in found if rank == 0 or not _differ(ids, self._ids[n])]:
                return rank, sorted(fits)
        return 0, []


def loose(text: str) -> str:
    """An id without what spreadsheets change: letter case, leading zeros, a leading apostrophe."""
    text = unicodedata.normalize("NFKC", text).strip().lstrip("'").casefold()
    digits = re.fullmatch(r'=?"?(\d+)(?:\.0+)?"?', text)
    return (digits[1].lstrip("0") or "0") if digits else text


def _evidence(origin: Origin, ids: dict[str, str]) -> Iterator[list[Key]]:
    yield list(ids.items())
    yield [("exact", origin.student)]
    yield [("id", loose(origin.student)), *(("id", ids[k]) for k in ids if k != "canvas_id")]
    yield _names(origin)


def _ids(origin: Origin) -> dict[str, str]:
    return {kind: loose(origin.ids[kind]) for kind in LASTING_IDS if origin.ids.get(kind)}


def _differ(ours: dict[str, str], theirs: dict[str, str]) -> bool:
    return any(theirs.get(kind, value) != value for kind, value in ours.items())


def _names(origin: Origin) -> list[Key]:
    """The same for "Sample One", "One, Sample" and Canvas's "onesample_1001"."""
    if origin.name or " " in origin.student:
        words = re.findall(r"[^\W_]+", loose(origin.name or origin.student))[:MAX_NAME_WORDS]
    elif origin.platform == "canvas" and origin.ids:
        words = [loose(origin.student.rpartition("_")[0])]
    else:
        words = []
    return [("name", "".join(words[n:] + words[:n])) for n in range(len(words))]
