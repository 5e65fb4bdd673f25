"""The length of an extension, as people type it."""

import re
import unicodedata
from datetime import timedelta

from grader.gradebook.cells import decimal

UNITS = {
    "weeks": r"w(?:ee)?ks?|w",
    "days": r"days?|d",
    "hours": r"h(?:ou)?rs?|h",
    "minutes": r"min(?:ute)?s?|m",
}
_COUNTING = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_NUMBERS = {"twenty four": 24, "thirty six": 36, "forty five": 45, "forty eight": 48}
_NUMBERS |= {"seventy two": 72, "fifteen": 15, "twenty": 20, "thirty": 30, "ninety": 90}
_NUMBERS |= {word: n for n, word in enumerate(_COUNTING.split(), start=1)}
_AMOUNT = r"\d{1,5}(?:[.,]\d{1,9})?|\.\d{1,9}"
_PART = re.compile(rf"({_AMOUNT}) ?({'|'.join(UNITS.values())})(?![a-z])[ .,+&]*(?:and )?")
_MAX_LENGTH = 100

# Applied in order, these leave only amounts in digits, each with its unit.
_REWRITES = (
    (r"^'?\+ ?|\(s\)|\b(extra|more|calendar) | extension$", ""),
    (r"(?<=\w)-(?=[a-z])", " "),
    *((rf"\b{word}\b", str(number)) for word, number in _NUMBERS.items()),
    (r"\b1[/\u2044]2\b|\b(a )?half( an?\b)?", "half"),
    (r"\ban? (?=[a-z])", "1 "),
    (r"\b(\d+) (?:and )?half", r"\1.5"),
    (r"\b(\d+)( ?[a-z]+) and half$", r"\1.5\2"),
    (r"^half", "0.5"),
    (r"(\dh ?[0-5]\d)$", r"\1 min"),
    # How a spreadsheet saves a duration. Alone and under 24 hours, it could be a time of day.
    (r"(?:^(?=2[4-9]|[3-9]\d|\d{3})|(?<=[ys], ))(\d+):([0-5]\d):00$", r"\1 h \2 min"),
)
_AMBIGUOUS = {
    rf"(?!0$)({_AMOUNT})": "needs a unit: write {0} days or {0} hours",
    r"[1-4] ?m": "could be minutes or months. Write min, or give it in days",
    r"\d+:\d\d(:\d\d)?": "could be a time of day. Write it like 1 h 30 min, or add the date",
    r"[1-9]\d?[.,]\d{3} ?[mh][a-z]*": "may have a thousands separator. Leave that out",
    r".*\bmonths?\b.*": "is unclear, since months differ. Give it in days, or the new due time",
    r".*(business|work|school|week)\w* ?days?\b.*": (
        "does not say which days count. Give it in calendar days, or the new due time"
    ),
}


def parse(text: str) -> tuple[timedelta, timedelta] | None:
    """Calendar days, which keep the time on the clock, and elapsed hours.

    None if it is no duration, as a date is not. Raises ValueError if it could be one of several.
    """
    if len(text) > _MAX_LENGTH:
        return None
    text = " ".join(unicodedata.normalize("NFKC", text.replace("½", " ½")).lower().split())
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    for pattern, cause in _AMBIGUOUS.items():
        if re.fullmatch(pattern, text):
            raise ValueError(cause.format(text))
    if text != "0" and (not text or _PART.sub("", text)):
        return None
    parts = _PART.findall(text)
    amounts = {unit[0]: decimal(amount) for amount, unit in parts}
    if len(amounts) < len(parts):
        raise ValueError("gives a unit twice. Write the whole extension once")
    weeks, days, hours, minutes = (amounts.get(unit[0], 0) for unit in UNITS)
    return timedelta(weeks=weeks, days=days), timedelta(hours=hours, minutes=minutes)
