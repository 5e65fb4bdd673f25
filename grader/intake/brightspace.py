"""Brightspace's download: `USER-FOLDER - NAME - TIME`, as folders or with ` - FILE` after it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from grader.errors import InputError
from grader.intake import folder, kinds
from grader.intake.entries import Attempt, FileEntry, Item
from grader.intake.handin import Handin
from grader.results import Origin
from grader.text import listed, one_line

INDEX = "index.html"  # Brightspace's own list of the hand-ins
# In English, Catalan, Danish, Dutch, French, German, Portuguese, Spanish, Swedish and Turkish.
_MONTHS = (
    "january gener januari janvier janeiro enero ocak",
    "february febrer februari février fevereiro febrero şubat",
    "march març marts maart mrt mars märz março marzo",
    "april abril avril nisan",
    "may maig maj mei maio mayo may\u0131s",
    "june juny juni juin junho junio haziran",
    "july juliol juillet julho julio temmuz",
    "augustus agosto août augusti ağustos",
    "september setembre septembre setembro septiembre eylül",
    "october octubre oktober octobre outubro ekim",
    "november novembre novembro noviembre kas\u0131m",
    "december desembre décembre dezember dezembro diciembre aral\u0131k",
)
_HALVES = {
    **dict.fromkeys(("am", "fm", "öö", "上午", "午前", "오전"), 0),
    **dict.fromkeys(("pm", "em", "ös", "下午", "午後", "오후"), 12),
}
_DATES = (
    r"(?P<month>[^\W\d]+) (?P<day>\d\d?) (?P<year>\d{4})",
    r"(?P<day>\d\d?) (?:de )?(?P<month>[^\W\d]+) (?:del? )?(?P<year>\d{4})",
    r"(?P<year>\d{4})[-年년] ?(?P<month>\d\d?)[-月월] ?(?P<day>\d\d?)[日일]?",
)
# A file's name cannot hold a colon, so 8:03 PM is written 803 PM.
_CLOCK = r" (?P<before>\D*)(?P<hour>\d\d?)(?:[:_]| ?h ?)?(?P<minute>\d\d)(?P<after>\D*)"

_UPLOAD = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<when>(?=(?:(?!- ).)*20\d\d\D(?:(?!- ).)*\d\d)(?:(?! - ).)+)(?: - (?P<file>.*))?"
)


class _Upload(NamedTuple):
    item: Item
    name: str
    when: str
    file: str


def attempts(items: list[Item], functions: Collection[str]) -> Iterator[Attempt]:
    by_user = defaultdict(list)
    for item in items:
        if match := _UPLOAD.fullmatch(item.name):
            upload = _Upload(item, match["name"].strip(), match["when"], match["file"] or "")
            by_user[match["user"]].append(upload)
    for uploads in by_user.values():
        uploads.sort(key=lambda upload: _time(upload.when) or datetime.min)

    namesakes = Counter(uploads[0].name for uploads in by_user.values())
    for user, uploads in by_user.items():
        name, times = uploads[0].name, list(dict.fromkeys(upload.when for upload in uploads))
        problem = ""
        if times[1:] and not _time(times[0]):
            problem = (
                f'The time "{one_line(times[0])}" cannot be read, so the latest hand-in is '
                "unknown. Set Brightspace's language to English, and download the class again."
            )
        origin = Origin(
            student=f"{name}_{user}" if namesakes[name] > 1 else name,
            name=name,
            platform="brightspace",
            ids={"brightspace_id": user},
            submitted_at=None if problem else _time(times[-1]),
        )
        parts, clash = _current(uploads, functions)
        for upload in uploads:
            yield Attempt(
                upload.item.name, origin, parts[upload.item.name], problem=problem or clash
            )


def _current(
    uploads: list[_Upload], functions: Collection[str]
) -> tuple[dict[str, list[FileEntry]], str]:
    """Uploads add up. A file counts until later ones have its name, or all of its functions.

    Also gives the problem, where they have only some of them.
    """
    if uploads[0].when == uploads[-1].when:
        return {upload.item.name: upload.item.parts(upload.file) for upload in uploads}, ""
    kept: dict[str, list[FileEntry]] = {upload.item.name: [] for upload in uploads}
    later_names, later_answers, problem = set[str](), set[str](), ""
    for _, together in groupby(reversed(uploads), key=lambda upload: upload.when):
        files = [
            (upload.item.name, parts, _answered(parts, functions))
            for upload in together
            for parts in _files(upload)
        ]
        for item, parts, answers in files:
            if parts[0].path.lower() in later_names or (answers and answers <= later_answers):
                continue
            kept[item] += parts
            if again := sorted(answers & later_answers):
                problem = one_line(
                    f"A later upload defines {listed(again)} again, but not all that "
                    f"{parts[0].path} does. Staff must keep one version of each function."
                )
        later_names.update(parts[0].path.lower() for _, parts, _ in files)
        later_answers.update(*(answers for _, _, answers in files))
    return kept, problem


def _files(upload: _Upload) -> list[list[FileEntry]]:
    if upload.item.folder:
        with suppress(InputError):  # it is reported when the hand-in is read
            return [each.entries for each in upload.item.inside()]
    return [upload.item.parts(upload.file)]


def _answered(parts: list[FileEntry], functions: Collection[str]) -> set[str]:
    try:
        files = Handin(Origin(student=""), parts).read()
    except InputError:  # a damaged archive is reported, and older code is not graded in its place
        return set(functions) if kinds.is_named_archive(parts[0].path) else set()
    code = [content for path, content in files.items() if kinds.is_code(path)]
    return {name for content in code for name in folder.defined(content) if name in functions}


def _time(text: str) -> datetime | None:
    """None unless every word is understood. It is in the zone of whoever made the download."""
    text = " ".join(re.sub("[.,]", " ", unicodedata.normalize("NFKC", text).lower()).split())
    text = re.sub(r"(?<= \d\d) (?=\d\d$)", ":", text)  # Danish writes 16.10
    match = next(filter(None, (re.fullmatch(date + _CLOCK, text) for date in _DATES)), None)
    if not match:
        return None
    months = [
        number
        for number, names in enumerate(_MONTHS, start=1)
        if match["month"].lstrip("0") == str(number) or f" {match['month']}" in f" {names}"
    ]
    hour, half = int(match["hour"]), (match["before"] + match["after"]).replace(" ", "")
    if len(months) != 1 or (half and (half not in _HALVES or hour > 12)):
        return None
    with suppress(ValueError):  # no such date
        hour = hour % 12 + _HALVES[half] if half else hour
        return datetime(
            int(match["year"]), months[0], int(match["day"]), hour, int(match["minute"])
        )
    return None
