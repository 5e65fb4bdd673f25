"""Finding each student's latest hand-in in a class, however it is laid out."""

import re
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path

from grader.errors import GraderError, InputError, cause_of
from grader.intake import brightspace, entries, folder, gradescope, platforms
from grader.intake.entries import Attempt, FileEntry, Item, items
from grader.intake.handin import MAX_DEPTH, MAX_ENTRIES, MAX_SIZE, Handin, one, without_junk
from grader.text import counted, one_line

MAX_CLASS_ENTRIES = 1_000_000
MAX_EXPANSION = 100  # of a class that comes as a compressed tar
# For each choice of --from, its name in a message and what its entries are called.
LAYOUTS = {
    "gradescope": ("a Gradescope export", f"submission_ID, beside {gradescope.METADATA}"),
    "moodle": ("a Moodle download", "NAME_ID_assignsubmission_file"),
    "brightspace": ("a Brightspace download", "ID-ID - NAME - TIME"),
    "blackboard": ("a Blackboard download", "TITLE_USERNAME_attempt_TIME_FILE"),
    "autolab": ("an Autolab download", "EMAIL_VERSION_FILE"),
    "canvas": ("a Canvas download", "NAME_ID_NUMBER_FILE"),
    "folder": ("a plain folder", "STUDENT, STUDENT.py or STUDENT.zip"),
}


@dataclass(frozen=True)
class FoundClass:
    handins: list[Handin]  # sorted by student
    strays: list[str]  # what belongs to nobody; a folder's name ends in a slash

    def summary(self) -> str:
        """What the class was taken for, so that a wrong guess is seen."""
        origins = [handin.origin for handin in self.handins]
        title, _ = LAYOUTS[origins[0].platform or "folder"]
        text = f"Read as {title}, with {counted(len(origins), 'hand-in')}."
        untimed = [origin.student for origin in origins if not origin.submitted_at]
        if untimed and origins[0].platform in ("brightspace", "gradescope"):
            text += (
                f" No time could be read for {len(untimed)}, such as {one_line(untimed[0])}'s, "
                "so they are not counted late."
            )
        return text


@contextmanager
def open_class(
    path: Path, assignment: str, functions: Collection[str], layout: str | None = None
) -> Iterator[FoundClass]:
    """The hand-ins can be read, by any process on this machine, until the block ends.

    `layout` is one of LAYOUTS. Without it, the names of the files decide.
    """
    with tempfile.TemporaryDirectory(prefix="mlgrader-class-") as scratch:
        with ExitStack() as open_files:
            search = _ClassSearch(one_line(str(path)), assignment, functions, layout, open_files)
            top, attempts = search.run(entries.given(path))
            places = (Path(scratch, str(number)) for number in count())
            handins = [_on_disk(handin, places) for handin in _latest(attempts)]
        owned = {attempt.item for attempt in attempts} | {gradescope.METADATA}
        if attempts and attempts[0].origin.platform == "brightspace":
            owned.add(brightspace.INDEX)
        strays = [item.name + "/" * item.folder for item in top if item.name not in owned]
        if not handins:
            held = ", ".join(map(one_line, strays[:5])) or "nothing"
            raise InputError(f"{search.shown} holds no submissions. It holds {held}.")
        yield FoundClass(handins, sorted(search.passed + strays))


@dataclass
class _ClassSearch:
    """Goes down through wrapper folders to the level that holds the students."""

    shown: str  # the class's path, for messages
    assignment: str
    functions: Collection[str]
    layout: str | None
    open_files: ExitStack
    passed: list[str] = field(default_factory=list)  # strays on the way down

    def run(self, root: FileEntry) -> tuple[list[Item], list[Attempt]]:
        """The level that holds the students, and their attempts."""
        top = items(entries.children(root)) if root.folder else self._unpacked(root)
        level, above, wrapped = top, list[str](), True
        for _ in range(MAX_DEPTH):
            if attempts := self._from_platform(level):
                self.passed = above
                return level, attempts
            if wrapped:
                plain, self.passed = level, above
            inner = list(islice(filter(folder.could_be_student, level), 2))
            if len(inner) != 1 or not (below := self._below(inner[0])):
                break
            # A folder that stands alone in a folder is a student, unless its name says otherwise.
            wrapped &= not root.folder or self._names_a_class(inner[0].name)
            above = above + [item.name for item in level if item is not inner[0]]
            level = below

        if self.layout not in (None, "folder"):
            title, form = LAYOUTS[self.layout or ""]
            held = ", ".join(one_line(item.name) for item in plain[:3]) or "nothing"
            raise InputError(
                f"{self.shown} is not {title}, whose entries are named {form}. It holds {held}."
            )
        attempts = list(folder.attempts(plain, self.assignment, self.functions))
        if self.layout is None:
            self._require_plain_class(plain, attempts, is_root=root.folder and plain is top)
        return plain, attempts

    def _require_plain_class(self, level: list[Item], found: list[Attempt], is_root: bool) -> None:
        students = list(islice(filter(folder.could_be_student, level), 2))
        sign = folder.sign_of_one(level, self.assignment, self.functions)
        if len(students) == 1 and not students[0].folder and not is_root:
            sign = students[0].name
        if not students and len({attempt.origin.student for attempt in found}) == 1:
            sign = found[0].item
        if sign:
            advice = " If that is so here, add --from folder."
            raise self._single(f"it holds {one_line(sign)}", advice)
        if students[1:] and self._are_downloads(students):
            first, second = (one_line(item.name) for item in students)
            raise InputError(
                f'{self.shown} holds several downloads, such as "{first}" and "{second}". Unpack '
                "them into one folder, or add --from folder to take each for a student."
            )
        if found and all(re.fullmatch(r"submission_\d{6,}", each.item) for each in found):
            raise InputError(
                f"{self.shown} looks like a Gradescope export, but has no {gradescope.METADATA} to "
                "say whose each folder is. Put that back, or add --from folder."
            )

    def _are_downloads(self, items: list[Item]) -> bool:
        """As when each section was downloaded apart. Starter files would fit alike in each."""
        with suppress(InputError):
            levels = list(map(self._below, items))
            if any(folder.sign_of_one(level, self.assignment, self.functions) for level in levels):
                return False
            readings = map(self._from_platform, levels)
            first, second = ({attempt.origin.student for attempt in each} for each in readings)
            return len(first - second) > 1 and len(second - first) > 1
        return False

    def _names_a_class(self, name: str) -> bool:
        return name.lower() == self.assignment.lower() or bool(
            re.search(r"(?i)submissions|hand-?ins", name)
        )

    def _single(self, reason: str, advice: str = "") -> InputError:
        return InputError(
            f"{self.shown} looks like one submission, not a class: {reason}. Add --one to grade "
            "it. In a class, each student is a folder, a file or an archive named after them."
            + advice
        )

    def _below(self, item: Item) -> list[Item]:
        """What a lone folder holds, or a lone zip such as a download that was left packed."""
        entry = item.entries[0]
        with suppress(InputError):
            if item.folder:
                return item.inside()
            if isinstance(entry.source, Path) and not entry.fault:
                return self._unpacked(entry) if zipfile.is_zipfile(entry.source) else []
        return []

    def _unpacked(self, archive: FileEntry) -> list[Item]:
        assert isinstance(archive.source, Path)
        if not (kind := entries.archive_kind(archive)):
            one(archive.source).read()  # says so if it is a damaged archive
            raise self._single("it is a single file")
        file = self.open_files.enter_context(archive.source.open("rb"))
        spool = self.open_files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        limit = max(MAX_SIZE, MAX_EXPANSION * archive.size)
        members = entries.members(archive.path, kind, file, spool, limit)
        found = list(islice(members, MAX_CLASS_ENTRIES + 1))
        entries.limit_count(self.shown, len(found), MAX_CLASS_ENTRIES)
        return items(found)

    def _from_platform(self, level: list[Item]) -> list[Attempt]:
        expected = {name.lower() for name in (self.assignment, *self.functions)}
        readings = {
            "gradescope": gradescope.attempts(level),
            "moodle": platforms.moodle(level),
            "brightspace": brightspace.attempts(level, self.functions),
            "blackboard": platforms.blackboard(level, self.assignment),
            "autolab": platforms.autolab(level, expected),
            "canvas": platforms.canvas(level, expected),
        }
        if self.layout:
            return list(readings.get(self.layout, []))
        if any(item.name == gradescope.METADATA for item in level):
            return list(readings["gradescope"])
        if not platforms.could_be_canvas(level, self.assignment):
            del readings["canvas"]
        if not platforms.could_be_blackboard(level):
            del readings["blackboard"]
        doubts = []
        for layout, reading in readings.items():
            if not (attempts := list(reading)):
                continue
            owned = {attempt.item for attempt in attempts}
            work = list(filter(folder.could_be_student, level))
            work = work or folder.documents(level, self.assignment)
            others = [item for item in work if item.name not in owned]
            lead = len(work) - 2 * len(others)
            if lead > 0 or (
                lead == 0
                and not any(item.folder for item in others)
                and not folder.sign_of_one(others, self.assignment, self.functions)
            ):
                return attempts
            # Short numbers or a year fit Canvas's form by chance, as in plot_1_2_final.py.
            doubts += [
                (layout, item.name, others[0].name)
                for item in work
                if item.name in owned
                and (layout != "canvas" or re.search(r"_(?!20\d\d_)\d{3,}_\d{4,}_", item.name))
            ]
        if doubts and not folder.sign_of_one(level, self.assignment, self.functions):
            layout, fits, other = map(one_line, doubts[0])
            raise InputError(
                f'Only part of {self.shown} looks like {LAYOUTS[layout][0]}: "{fits}" does, and '
                f'"{other}" does not. Add --from {layout} to grade only that part, or '
                "--from folder to take each entry for a student."
            )
        return []


def _latest(attempts: list[Attempt]) -> Iterator[Handin]:
    by_student = defaultdict(list)
    for attempt in attempts:
        by_student[attempt.origin.student].append(attempt)
    for _, own in sorted(by_student.items()):
        last = max(own, key=lambda attempt: (attempt.order, attempt.origin.attempt.zfill(20)))
        same = [attempt for attempt in own if attempt.origin.attempt == last.origin.attempt]
        yield Handin(last.origin, [part for each in same for part in each.parts], last.problem)


def _on_disk(handin: Handin, places: Iterator[Path]) -> Handin:
    """Copy a student's members out of the class's archive, under names of our own."""
    if all(isinstance(part.source, Path) for part in handin.parts):
        return handin
    parts = [part for part in without_junk(handin.parts) if not part.folder]
    try:
        entries.limit_count("The hand-in", len(parts), MAX_ENTRIES)
        if sum(part.size for part in parts) > MAX_SIZE:
            raise entries.too_large(max(parts, key=lambda part: part.size).path, MAX_SIZE)
        copies = []
        for part, place in zip(parts, places, strict=False):
            place.write_bytes(part.read())
            copies.append(part._replace(source=place))
    except InputError as error:
        return replace(handin, parts=[], problem=str(error))
    except OSError as error:
        raise GraderError(f"The class cannot be unpacked: {cause_of(error)}") from error
    return replace(handin, parts=copies)
