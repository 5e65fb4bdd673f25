"""Whose each file is, in a download from Autolab, Canvas, Moodle, Blackboard or Gradescope."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import datetime

import msgspec
from msgspec import Struct

from grader.errors import InputError
from grader.intake import kinds
from grader.intake.entries import Attempt, Item
from grader.results import Origin
from grader.text import decode, one_line

METADATA = "submission_metadata.yml"  # Gradescope's
_EMAIL = r"(?P<email>[^@]+@[^@_]+)"
# The address goes before the last two pieces of the stored name, which may hold it already.
_AUTOLAB = (
    rf"{_EMAIL}_(?:(?P=email)_)?(?P<version>\d+)_(?:(?P=email)_)?(?P<file>.+)",
    rf"(?P<version>\d+)_{_EMAIL}_(?P<file>.+)",
)
_CANVAS_FILE = r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS = (
    rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_{_CANVAS_FILE}",
    # A short number is more likely the end of a name, as in team_2.
    rf"(?P<name>[^ .]*?)(?P<late>_LATE|_late)?_(?P<id>\d{{3,}})_(?=\d{{3}}|\D){_CANVAS_FILE}",
    rf"(?P<name>[^ .]*?)(?P<late>_LATE|_late)?_(?P<id>\d+)_{_CANVAS_FILE}",
)
_CANVAS_SUFFIX = r"-(?:\d|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$"
_MOODLE = r"(?P<name>.+?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z]+(?:_(?P<file>.*))?"
_BLACKBOARD = r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"


def _matches(items: list[Item], *patterns: str) -> Iterator[tuple[Item, re.Match[str]]]:
    for item in items:
        if match := next(filter(None, (re.fullmatch(p, item.name) for p in patterns)), None):
            yield item, match


def autolab(items: list[Item]) -> Iterator[Attempt]:
    for item, match in _matches(items, *_AUTOLAB):
        email, version = match["email"], match["version"]
        origin = Origin(student=email, platform="autolab", ids={"email": email}, attempt=version)
        yield Attempt(item.name, origin, item.parts(match["file"], renamed=True), int(version))


def canvas(items: list[Item], expected: Collection[str]) -> Iterator[Attempt]:
    """`expected` holds the names, in lower case, that a student's files should have."""
    found = list(_matches(items, *_CANVAS))
    # Canvas never gives two files one number. Names such as hw2_2030_01_ada.py do.
    numbers = {(match["id"], match["attachment"] or match["entry"]) for _, match in found}
    if len(numbers) < len(found):
        return
    # Feedback goes back under the number of any one of a student's files. All of their files
    # must give the same attempt, or only one of them would be graded.
    attempts = dict(sorted(numbers, reverse=True))

    def original(name: str) -> str:
        """Undo the suffix that a name gets when it is uploaded again."""
        stem = kinds.stem(name)
        bare = re.sub(_CANVAS_SUFFIX, "", stem)
        # With the suffix on, a helper could not be imported or called.
        return bare + name[len(stem) :] if bare.lower() in expected or kinds.is_code(name) else name

    uploads = [(match["id"], match["file"] or match["entry"]) for _, match in found]
    as_uploaded = Counter(uploads)
    as_restored = Counter((user, original(name)) for user, name in uploads)
    for (item, match), (user, name) in zip(found, uploads, strict=True):
        # Two files never get one name, or one of them would be lost.
        if as_restored[user, original(name)] == 1:
            name = original(name)
        elif as_uploaded[user, name] > 1:
            name = item.name
        known = match["name"] != "anon"
        origin = Origin(
            student=f"{match['name']}_{match['id']}",
            platform="canvas",
            ids={"canvas_id": match["id"]} if known else {},
            late=bool(match["late"]),
            attempt=attempts[user],
        )
        yield Attempt(item.name, origin, item.parts(name))


def moodle(items: list[Item]) -> Iterator[Attempt]:
    found = list(_matches(items, _MOODLE))
    namesakes = defaultdict(set)
    for _, match in found:
        namesakes[match["name"]].add(match["id"])
    for item, match in found:
        # The number changes with each assignment, so it is used only where a name will not do.
        name, number = match["name"], match["id"]
        blind = name == "Participant"
        origin = Origin(
            student=f"{name}_{number}" if number and (blind or len(namesakes[name]) > 1) else name,
            name="" if blind else name,
            platform="moodle",
            ids={"moodle_id": number} if number else {},
        )
        yield Attempt(item.name, origin, item.parts(match["file"]))


def blackboard(items: list[Item], assignment: str) -> Iterator[Attempt]:
    found = list(_matches(items, _BLACKBOARD))
    everyone = sorted({match["who"] for _, match in found})
    # Both the title and a username may hold underscores. Receipts tell where they meet.
    titles: Counter[str] = Counter()
    names = {}
    for item, match in found:
        if not match["file"] and (person := _receipt(item)):
            names[match["who"]], username = person
            if match["who"].endswith(f"_{username}"):
                titles[match["who"].removesuffix(username)] += 1
    shared = os.path.commonprefix(everyone)  # noqa: RUF071 (these are not paths)
    likely = [title for title, _ in titles.most_common(1)] + [f"{assignment}_"]
    title = next(filter(shared.startswith, likely), shared[: shared.rfind("_") + 1])

    for item, match in found:
        with suppress(ValueError):  # no such date
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            username = match["who"].removeprefix(title)
            origin = Origin(
                student=username,
                name=names.get(match["who"], ""),
                platform="blackboard",
                ids={"username": username},
                submitted_at=time,
                attempt=match["time"],
            )
            parts = item.parts(match["file"]) if match["file"] else []
            yield Attempt(item.name, origin, parts, (time - datetime.min).total_seconds())


def _receipt(item: Item) -> tuple[str, str] | None:
    """The name and the username on a receipt's first line."""
    with suppress(InputError):
        text = decode(item.entries[0].read(500))
        if match := re.match(r"[^:\n]+: *(.*?) *\(([^()\n]+)\)\s*$", text, re.MULTILINE):
            return match[1], match[2]
    return None


class _Submitter(Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Record(Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter] | str = []  # an empty value is read as ""
    created_at: str = ""


def gradescope(items: list[Item]) -> Iterator[Attempt]:
    """A folder for each submission, and one file that says whose each is."""
    by_name = {item.name: item for item in items}
    for folder, record in _records(by_name[METADATA]).items():
        time = None
        with suppress(ValueError):  # Ruby writes a space before the zone
            time = datetime.fromisoformat(re.sub(r" (?=Z|[+-]\d)", "", record.created_at))
        parts, problem = [], ""
        if folder in by_name:
            parts = by_name[folder].parts()
        else:
            problem = f"{METADATA} lists {one_line(folder)}, which is not in the export."
        # Each member of a group gets the group's files.
        for person in [] if isinstance(record.submitters, str) else record.submitters:
            ids = {"email": person.email, "sid": person.sid}
            ids = {kind: value for kind, value in ids.items() if value not in ("", "~", "null")}
            origin = Origin(
                student=ids.get("email") or ids.get("sid") or f"{person.name} {folder}".strip(),
                name=person.name,
                platform="gradescope",
                ids=ids,
                submitted_at=time,
                attempt=folder.removeprefix("submission_"),
            )
            yield Attempt(folder, origin, parts, time.timestamp() if time else 0, problem)


def _records(metadata: Item) -> dict[str, _Record]:
    import yaml

    with metadata.entries[0].opened() as file:
        text = decode(b"".join(_wanted(file)))
    try:
        # The base loader builds only strings, so an id such as 00123 keeps its zeros.
        loaded = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return msgspec.convert(loaded, dict[str, _Record])
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise InputError(f"{METADATA} cannot be read: {' '.join(str(error).split())}") from None


def _wanted(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Blank stray document markers, and earlier results, which can run to hundreds of MB."""
    skipping: tuple[bytes, ...] = ()
    for line in lines:
        if line.startswith(skipping) or line.rstrip() in (b"", b"...", b"---"):
            yield b"\n"
        elif key := re.match(rb"( +):(?:results|history):", line):
            skipping = (key[1] + b" ", key[1] + b"- ")
            yield b"\n"
        else:
            skipping = ()
            yield line
