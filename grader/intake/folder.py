"""A plain class, where a student is a folder, a file or an archive, named by its name."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from grader.errors import InputError
from grader.files import DOCUMENTS
from grader.intake import entries, kinds
from grader.intake.entries import Attempt, Item
from grader.languages.sources import HEADER
from grader.results import Origin
from grader.text import decode

# What people call the parts of one submission.
_PART = re.compile(
    r"(?i)(old|backup|try|attempt|v|version|part|data|src|code|lib|test|figure|plot|image|result"
    r"|util|helper|main|solution|answer|experiment|conftest|handin|__init__|private|python|octave"
    r"|write.?up|report|collaborator)s?[ _-]?\d?|test_.*"
)
# What people call documents that are named after no student.
_TOPIC = re.compile(
    r"(?i)(q|question|problem|exercise|page|scan|hw|homework|assignment|handout|readme|rubric)s?"
    r"[ _-]?(\d{1,2}[a-z]?)?"
)
_SNIFFED = 2**16


def could_be_student(item: Item) -> bool:
    entry = item.entries[0]
    if item.name.startswith(("/", "../")):
        return False
    if item.folder or kinds.is_code(item.name) or kinds.is_named_archive(item.name):
        return True
    if kinds.is_writeup(item.name) or kinds.stays_packed(item.name):
        return False
    try:
        sniffable = "." not in _stem(item) or "@" in item.name
        return bool(
            entries.archive_kind(entry)
            or (sniffable and kinds.true_name(item.name, entry.read(_SNIFFED)))
        )
    except InputError:
        return True  # so that the refusal is reported under its name


def documents(items: list[Item], assignment: str) -> list[Item]:
    """Those that could each be a student's whole hand-in, where nobody has handed in code."""
    return [
        item
        for item in items
        if item.name.lower().endswith((*DOCUMENTS, ".md"))
        and not item.name.startswith(("/", "../"))
        and not (_PART.fullmatch(_stem(item)) or _TOPIC.fullmatch(_stem(item)))
        and not _asked_for(item, assignment, ())
    ]


def attempts(items: list[Item], assignment: str, functions: Collection[str]) -> Iterator[Attempt]:
    students = [
        item
        for item in items
        if could_be_student(item) and not _asked_for(item, assignment, functions)
    ]
    uses = Counter(map(_stem, students))
    taken = {item.name for item in students}
    names = set() if students else {_stem(item) for item in documents(items, assignment)}
    for item in students:
        # ada.py and ada.zip may be two people, so each keeps its extension.
        stem = _stem(item)
        name = stem if uses[stem] == 1 and stem not in taken else item.name
        names.add(name)
        yield Attempt(item.name, Origin(student=name), item.parts(renamed=True))
    for item in items:
        if item.name not in taken and kinds.may_hold_answers(item.name) and _stem(item) in names:
            yield Attempt(item.name, Origin(student=_stem(item)), item.parts())


def sign_of_one(items: list[Item], assignment: str, functions: Collection[str]) -> str | None:
    """The name that shows these to be the files of a single submission, if one does."""
    candidates = list(filter(could_be_student, items))
    asked = [item.name for item in candidates if _asked_for(item, assignment, functions)]
    parts = {item.name for item in items if _PART.fullmatch(_stem(item))}
    if not (asked or parts):
        return None
    others = [item for item in candidates if item.name not in asked]
    containers = [item for item in others if not (kinds.is_code(item.name) or item.name in parts)]
    answers = [item for item in others if kinds.is_code(item.name) and _defines(item, functions)]
    if asked:
        return asked[0] if len(containers) + len(answers) <= len(asked) else None
    has_loose_code = any(kinds.is_code(item.name) for item in candidates)
    return min(parts) if has_loose_code and not containers and len(answers) <= 1 else None


def _stem(item: Item) -> str:
    return item.name if item.folder else kinds.without_extension(item.name)


def _asked_for(item: Item, assignment: str, functions: Collection[str]) -> bool:
    """Named after the work, as in hw2/ or HW2 (1).py, and so after no student."""
    stem = re.sub(r" \(\d\)$", "", _stem(item))
    return stem.lower() == assignment.lower() or (not item.folder and stem in functions)


def defined(code: bytes) -> list[str]:
    """The functions and classes in a file of any language, roughly."""
    return re.findall(rf"\b{HEADER}", decode(code))


def _defines(item: Item, functions: Collection[str]) -> bool:
    try:
        return any(name in functions for name in defined(item.entries[0].read(16 * _SNIFFED)))
    except InputError:
        return True
