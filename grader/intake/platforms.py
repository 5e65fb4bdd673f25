"""Whose each file is, in a download from Autolab, Canvas, Moodle or Blackboard."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from grader.errors import InputError
from grader.intake import kinds
from grader.intake.entries import Attempt, Item
from grader.results import Origin
from grader.text import decode, shared_start

# Autolab stores VERSION_FILE, or in older releases EMAIL_VERSION_FILE. A download then puts the
# address before the last two pieces of that, which is inside FILE if it has an underscore.
_EMAIL_FIRST = r"(?P<email>[^@]+@[^@_]+)_(?:(?P=email)_)?(?P<version>\d+)_(?P<file>.+)"
_EMAIL_INSIDE = r"(?P<version>\d{1,3})_(?P<middle>[^@]+@[^@_]+)_(?P<end>[^@_]*_[^@_]*)"
_CANVAS_FILE = r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS_NAME = r"(?P<name>[^ .]*?)(?P<late>_LATE|_late|(?<!-)-late)?"
_CANVAS = (
    rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_{_CANVAS_FILE}",
    # A quiz, which is never flagged late.
    r"(?P<name>(?:(?!_\d+_)[^ .])*[^ .\d])(?P<late>)(?P<id>\d+)_(?P<quiz>question)_\d+_"
    + _CANVAS_FILE,
    # Older anonymous grading, which leaves out only the name.
    rf"(?P<late>LATE_)?(?P<name>)(?P<id>\d{{3,}})_(?=\d{{3,}}_(?!\d{{3,}}_)|\D){_CANVAS_FILE}",
    # A short number is more likely the end of a name, as in team_2.
    rf"{_CANVAS_NAME}_(?P<id>\d{{3,}})_(?=\d{{3}}|\D){_CANVAS_FILE}",
    rf"{_CANVAS_NAME}_(?P<id>\d+)_{_CANVAS_FILE}",
)
_CANVAS_SUFFIX = r"-(?:\d|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$"
_MOODLE = r"(?P<name>.+?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z]+(?:_(?P<file>.*))?"
# The word before the time is "attempt", in the language of whoever made the download.
_BLACKBOARD = (
    r"(?P<who>.[^_]*_.+?)_(?P<word>[^_\d]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)?"
)
_RECEIPT_SIZE = 2**18


def _matches(items: list[Item], *patterns: str) -> Iterator[tuple[Item, re.Match[str]]]:
    for item in items:
        if match := next(filter(None, (re.fullmatch(p, item.name) for p in patterns)), None):
            yield item, match


def autolab(items: list[Item], expected: Collection[str]) -> Iterator[Attempt]:
    """`expected` holds the names, in lower case, that a student's files should have."""

    def attempt(item: Item, email: str, version: str, file: str) -> Attempt:
        origin = Origin(student=email, platform="autolab", ids={"email": email}, attempt=version)
        return Attempt(item.name, origin, item.parts(file, renamed=True), int(version))

    first = {item.name: (item, match) for item, match in _matches(items, _EMAIL_FIRST)}
    inside = list(_matches(items, _EMAIL_INSIDE))
    # 3_hw_ada@example.edu_2_final.py fits both forms. The rest of the class tells which it is.
    plain = {name for name in first if name.count("@") == 1} - {item.name for item, _ in inside}
    files = {kinds.without_extension(match["file"]).lower() for _, match in first.values()}
    if plain or len({match["end"] for _, match in inside}) > 1 or not files.isdisjoint(expected):
        inside = [(item, match) for item, match in inside if item.name not in first]

    start = _start_of_name([match for _, match in inside], expected) if inside else ""
    for item, match in inside:
        first.pop(item.name, None)
        email = match["middle"].removeprefix(start)
        yield attempt(item, email, match["version"], start + match["end"])
    for item, match in first.values():
        email = match["email"]
        yield attempt(item, email, match["version"], match["file"].replace(f"{email}_", "", 1))


def _start_of_name(found: list[re.Match[str]], expected: Collection[str]) -> str:
    """The my_ of 3_my_ada@example.edu_linked_list.py. It is the same for the whole class."""
    users = [match["middle"].partition("@")[0] for match in found]
    shared = shared_start(users)
    starts = ["", *(shared[: underscore.end()] for underscore in re.finditer("_", shared))]
    for start in starts:
        if kinds.without_extension(start + found[0]["end"]).lower() in expected:
            return start
    # Addresses such as s_01@ and s_02@ share a start of their own.
    numbered = all(re.fullmatch(r"\d{1,4}", user.removeprefix(starts[-1])) for user in users)
    return starts[-2] if numbered and starts[1:] else starts[-1]


def could_be_canvas(items: list[Item], assignment: str) -> bool:
    """Names that people make up, such as hw2_2030_01_ada.py, can have Canvas's form."""
    found = [match for _, match in _matches(items, *_CANVAS)]
    names = {match["id"]: match["name"] for match in found}
    files = {(match["id"], match["attachment"] or match["entry"]) for match in found}
    return (
        len(files) == len(found)
        and all(match["name"] == names[match["id"]] for match in found)
        and {name.lower() for name in names.values()} != {assignment.lower()}
        and any(names.values())  # two numbers alone may be a student's and a date
    )


def canvas(items: list[Item], expected: Collection[str]) -> Iterator[Attempt]:
    found = list(_matches(items, *_CANVAS))
    numbers = {(match["id"], match["attachment"] or match["entry"]) for _, match in found}
    # Feedback goes back under the number of any one of a student's files. All of their files
    # must give the same attempt, or only one of them would be graded.
    attempts = dict(sorted(numbers, reverse=True))

    def original(name: str) -> str:
        """Undo the suffix that a name gets when it is uploaded again."""
        stem = kinds.without_extension(name)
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
            student=f"{match['name'] or 'anon'}_{match['id']}",
            platform="canvas",
            ids={"canvas_id": match["id"]} if known else {},
            late=bool(match["late"]),
            attempt=match.groupdict().get("quiz") or attempts[user],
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


def could_be_blackboard(items: list[Item]) -> bool:
    """Names that people make up, such as hw2_ada_example_TIME, can have Blackboard's form."""
    found = list(_matches(items, _BLACKBOARD))
    words = {match["word"] for _, match in found}
    has_title = "_" in shared_start([match["who"] for _, match in found])
    has_files = not all(item.folder for item, _ in found)
    return "attempt" in words or (len(words) == 1 < len(found) and has_title and has_files)


def blackboard(items: list[Item], assignment: str) -> Iterator[Attempt]:
    found = list(_matches(items, _BLACKBOARD))
    found = [(item, match) for item, match in found if match["word"] == "attempt"] or found
    receipts = {
        item.name: _receipt(item, match["who"])
        for item, match in found
        if not (match["file"] or item.folder)
    }
    names = {receipt.who: receipt.name for receipt in receipts.values() if receipt.name}
    # Both the title and a username may hold underscores. Receipts tell where they meet.
    titles = Counter(receipt.title for receipt in receipts.values() if receipt.title)
    shared = shared_start([match["who"] for _, match in found])
    likely = [title for title, _ in titles.most_common(1)] + [f"{assignment}_"]
    title = next(filter(shared.startswith, likely), shared[: shared.rfind("_") + 1])

    matched = {item.name for item, _ in found}
    others = {item.name: item for item in items if item.name not in matched}
    for item, match in found:
        try:
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:  # no such date
            continue
        username, order = match["who"].removeprefix(title), (time - datetime.min).total_seconds()
        origin = Origin(
            student=username,
            name=names.get(match["who"], ""),
            platform="blackboard",
            ids={"username": username},
            submitted_at=time,
            attempt=match["time"],
        )
        receipt = receipts.get(item.name)
        yield Attempt(item.name, origin, [] if receipt else item.parts(match["file"]), order)
        # A file with unusual characters in its name is stored under one that names no student.
        for original, stored in receipt.files if receipt else []:
            if stored in others:
                yield Attempt(stored, origin, others[stored].parts(original), order)


class _Receipt(NamedTuple):
    who: str  # TITLE_USERNAME, or a group's name in place of the username
    name: str
    title: str  # with its underscore
    files: list[tuple[str, str]]  # the name that the student gave each, and the one it has here


def _receipt(item: Item, who: str) -> _Receipt:
    """Its labels are translated, so only the order of its lines is relied on."""
    lines = []
    with suppress(InputError):
        lines = decode(item.entries[0].read(_RECEIPT_SIZE)).rstrip().split("\n")
    values = [re.split("[:\uff1a]", line, maxsplit=1)[-1].strip() for line in lines]
    name, titles = "", [f"{value}_" for value in values[1:3] if value]
    person = r"(.*)[(\uff08]((\w*+)[^()]*)[)\uff09]"  # Ada Example (ada)
    if lines and (match := re.fullmatch(person, values[0][:500])) and f"_{match[3]}" in who:
        name = match[1].strip()
        if who.endswith(f"_{match[2]}"):
            titles.insert(0, who.removesuffix(match[2]))
    # The files come last, indented. What the student typed comes before their heading.
    heading = max((n for n, line in enumerate(lines) if line[:1].strip()), default=0)
    listed = list(filter(None, values[heading + 1 :]))
    originals = [re.split(r"[/\\]", original)[-1] for original in listed[::2]]
    files = list(zip(originals, listed[1::2], strict=False))
    return _Receipt(who, name, next(filter(who.startswith, titles), ""), files)
