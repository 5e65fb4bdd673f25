"""Who is in the class, and which of them a cell or a hand-in stands for. It never guesses."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum, auto
from pathlib import Path

from grader.errors import InputError
from grader.gradebook import headings, sheets
from grader.gradebook.sheets import Row, Table, inert, label
from grader.results import Origin
from grader.text import listed, shared_start

# Moodle's number belongs to one assignment, so it says nothing across a term.
LASTING_IDS = ("canvas_id", "brightspace_id", "email", "sid", "username", "github")
# A platform's own numbers may be equal to somebody else's student number.
INTERNAL_IDS = ("canvas_id", "brightspace_id")
MAX_NAME_WORDS = 12

Key = tuple[str, str]


class Evidence(IntEnum):
    """What shows that two records are of one person. The least is the strongest."""

    SHARED_ID = auto()  # of one kind, such as the same email
    EXACT = auto()  # `student`, to the letter
    ANY_ID = auto()
    DOMAIN = auto()  # ada, for ada@example.edu
    PREFIX = auto()  # s0123456, for 123456
    NAME = auto()
    REPOSITORY = auto()  # hw2-ada, for the GitHub username ada
    NONE = auto()


class Directory:
    """People by their position in `people`. A search gives all who fit equally well."""

    def __init__(self, people: Iterable[Origin] = ()) -> None:
        self.people: list[Origin] = []
        self._index: defaultdict[Key, set[int]] = defaultdict(set)
        self._ids: list[dict[str, str]] = []
        self._domains: Counter[str] = Counter()
        self._with_address: set[int] = set()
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
        keys = [*ids.items(), *(("id", ids[k]) for k in ids if k != "brightspace_id")]
        keys += [("exact", alias.student), ("exact", inert(alias.student).strip())]
        keys += [("id", loose(alias.student)), *_names(alias)]
        for id in _public_ids(alias):
            keys += [("public", id), ("unprefixed", _unprefixed(id))]
            if "@" in id:
                self._domains[_domain(id)] += 1
                self._with_address.add(position)
        for key in keys:
            if key[1]:
                self._index[key].add(position)

    def find(self, text: str) -> list[int]:
        """Who a typed cell means."""
        return self.match(Origin(student=text))[1]

    def match(self, origin: Origin) -> tuple[Evidence, list[int]]:
        """Who handed this in, and what shows it."""
        ids = _ids(origin)
        for evidence, found in self._candidates(origin, ids):
            # Short of a shared id, two different ids of one kind mean two people.
            is_shared = evidence is Evidence.SHARED_ID
            if fits := [n for n in found if is_shared or not _differ(ids, self._ids[n])]:
                return evidence, sorted(fits)
        return Evidence.NONE, []

    def doubtful(self, column: Collection[str]) -> set[str]:
        """The typed ids that fit somebody, but may be of somebody who is not listed here.

        s123456 stands for 123456 only if most of the column's ids, and at least two, differ by
        that same s. An address stands for a login only at the column's usual domain.
        """
        domains = Counter(_domain(text) for text in column if "@" in text)
        usual = max(domains.values(), default=0)
        prefixes, doubts = dict[str, str](), set[str]()
        for text in column:
            evidence, found = self.match(Origin(student=text))
            if evidence is Evidence.PREFIX:
                ids = [loose(text), *sorted(_public_ids(self.people[found[0]]))]
                prefixes[text] = next(re.split(r"\d", id)[0] for id in ids if _unprefixed(id))
            elif evidence is Evidence.DOMAIN and 0 < domains[_domain(text)] < usual:
                doubts.add(text)
        counts, half = Counter(prefixes.values()), sum(bool(self.find(t)) for t in column) / 2
        return doubts | {text for text in prefixes if counts[prefixes[text]] <= max(1, half)}

    def assign(self, claimants: Mapping[str, Origin], advice: str) -> dict[str, int]:
        """Who each claimant is, if anybody. Of several who fit one person, the best fit counts."""
        claims: defaultdict[int, list[tuple[Evidence, str]]] = defaultdict(list)
        # GitHub Classroom calls each repository ASSIGNMENT-USERNAME.
        shared = shared_start([origin.student for origin in claimants.values()])
        repository = shared[: shared.rfind("-") + 1] if len(claimants) > 1 else ""
        for claimant, origin in claimants.items():
            rank, found = self.match(origin)
            if not found and repository:
                found = sorted(self._having([("github", loose(origin.student[len(repository) :]))]))
                rank = Evidence.REPOSITORY
            if found[1:]:
                candidates = listed([self.people[n].student for n in found])
                raise InputError(f"{claimant} fits {candidates}. {advice}")
            if found:
                claims[found[0]].append((rank, claimant))
        positions = {}
        for n, ranked in claims.items():
            best = [claimant for rank, claimant in ranked if rank == min(ranked)[0]]
            if best[1:]:
                raise InputError(f"{listed(best)} each fit {self.people[n].student}. {advice}")
            positions[best[0]] = n
        return positions

    def _candidates(
        self, origin: Origin, ids: dict[str, str]
    ) -> Iterator[tuple[Evidence, set[int]]]:
        public = _public_ids(origin)
        yield Evidence.SHARED_ID, self._having(ids.items())
        yield Evidence.EXACT, self._having([("exact", origin.student)])
        yield Evidence.ANY_ID, self._having(("id", id) for id in public)
        for evidence, by in (Evidence.DOMAIN, self._by_domain), (Evidence.PREFIX, self._by_prefix):
            # Somebody who has another address, or another name, may be another person.
            found = {
                n for id in public for n in by(id) if "@" not in id or n not in self._with_address
            }
            yield evidence, {n for n in found if not _names_differ(origin, self.people[n])}
        yield Evidence.NAME, self._having(_names(origin))

    def _by_domain(self, id: str) -> set[int]:
        """Without its domain or, if it has none, with the class's usual one."""
        if "@" in id:
            return self._having([("public", id.partition("@")[0])])
        usual = self._domains.most_common(1)
        return self._having(("public", f"{id}@{domain}") for domain, _ in usual)

    def _by_prefix(self, id: str) -> set[int]:
        """With or without letters before a number, but not with other letters."""
        found = self._having([("unprefixed", id), ("public", _unprefixed(id))])
        return found - self._having([("unprefixed", _unprefixed(id))])

    def _having(self, keys: Iterable[Key]) -> set[int]:
        return {position for key in keys for position in self._index.get(key, ())}


def loose(text: str) -> str:
    """An id without what spreadsheets change: letter case, leading zeros, a leading ' or #."""
    text = unicodedata.normalize("NFKC", text).strip().lstrip("'#").casefold()
    digits = re.fullmatch(r'=?"?(\d+)(?:\.0+)?"?', text)
    return (digits[1].lstrip("0") or "0") if digits else text


def _domain(id: str) -> str:
    return loose(id).partition("@")[2]


def _unprefixed(id: str) -> str:
    """123456 for s0123456. Empty for any other id, and for team12, whose number is too short."""
    found = re.fullmatch(r"[a-z]{1,3}-?(\d{5,})(@.*)?", id)
    return loose(found[1]) if found else ""


def _public_ids(origin: Origin) -> set[str]:
    """Those that mean the same on any platform."""
    ids = _ids(origin)
    return {loose(origin.student), *(ids[kind] for kind in ids if kind not in INTERNAL_IDS)}


def _ids(origin: Origin) -> dict[str, str]:
    return {kind: loose(origin.ids[kind]) for kind in LASTING_IDS if origin.ids.get(kind)}


def _differ(ours: dict[str, str], theirs: dict[str, str]) -> bool:
    def shortens(long: str, short: str) -> bool:
        return short in (long, _unprefixed(long), long.partition("@")[0])

    shared = [(ours[kind], theirs[kind]) for kind in ours if kind in theirs]
    return not all(shortens(a, b) or shortens(b, a) for a, b in shared)


def _names_differ(ours: Origin, theirs: Origin) -> bool:
    return bool(ours.name and theirs.name) and set(_words(ours.name)).isdisjoint(
        _words(theirs.name)
    )


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", loose(name))[:MAX_NAME_WORDS]


def _names(origin: Origin) -> list[Key]:
    """The same for "Sample One", "One, Sample" and Canvas's "onesample_1001"."""
    if origin.name or re.search("[ ,]", origin.student):
        words = _words(origin.name or origin.student)
    elif origin.platform == "canvas" and origin.ids:
        words = [loose(origin.student.rpartition("_")[0])]
    else:
        words = []
    return [("name", "".join(words[n:] + words[:n])) for n in range(len(words))]


def read(path: Path) -> Directory:
    """A class list or a gradebook export, with a header or without."""
    tabs = sheets.tabs(path, headings.is_header)
    # A role of Student, in every row, is no heading.
    tables = [
        table
        for table in sheets.tables(tabs, headings.is_header)
        if not any(headings.field_of(a) and a == b for a, b in _under_headings(table))
    ]
    if not (tables := tables or [table for tab in tabs if (table := headings.supplied(tab))]):
        raise sheets.no_header(path, "a column headed student, id, email, username or name")
    table, *others = tables
    if others:
        raise InputError(f"{others[0].header.where}: a second class list. Keep only one tab.")
    directory = Directory()
    seen: dict[tuple[str, ...], Row] = {}
    for row, person in people(table):
        if sheets.UNCALCULATED in (person.student, *person.ids.values()):
            raise InputError(f"{row.where}: an id {sheets.NO_VALUE}.")
        first = seen.setdefault((person.student, *person.ids.values()), row)
        if first is not row:
            raise InputError(f"{row.where}: {person.student} is listed twice ({first.where}).")
        directory.add(person)
    if not directory.people:
        raise InputError(f"{path} lists no students.")
    return directory


def _under_headings(table: Table) -> Iterator[tuple[str, str]]:
    for row in table.rows[:1]:
        yield from zip(table.header.cells, row.cells, strict=True)


def people(table: Table) -> list[tuple[Row, Origin]]:
    """Each row that names somebody, with what it says of them."""
    # Older exports have no SIS columns.
    has_points = any(row.cells[0] == "Points Possible" for row in table.rows[:3])
    columns = headings.of_people(table, canvas=is_canvas(table.header.cells) or has_points)
    if (teams := table.column(*headings.GROUP)) is not None:
        columns["group"] = teams
    found = []
    for row in table.rows:
        said = {field: row.cells[n] for field, n in columns.items()}
        kinds = ("username", "email", "sid", "canvas_id", "github")
        cells = {kind: said.get(kind, "").removeprefix("#") for kind in kinds}  # Brightspace's
        ids = {kind: id for kind, id in cells.items() if id.lower() not in ("", "-", "n/a")}
        name = headings.full_name(said)
        student = said.get("student") or next(iter(ids.values()), name)
        # Canvas keeps the points possible in a row with no id.
        if re.search(r"\w", student) and said.get("canvas_id") != "":
            group = said.get("group", "")
            found.append((row, Origin(student=student, name=name, ids=ids, group=group)))
    return found


def is_canvas(row: list[str]) -> bool:
    labels = [label(cell) for cell in row if cell]
    begins = labels[:2] == ["student", "id"] or labels[:3] == ["lastname", "firstname", "id"]
    return begins and {"section", "sis login id"} <= set(labels)
