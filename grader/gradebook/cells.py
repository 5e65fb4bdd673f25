"""Points, times and durations as people type them. Each raises ValueError with the cause."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Literal

from dateutil import parser, tz

from grader.text import points

DateOrder = Literal["day-first", "month-first"]
EXAMPLE = "2030-02-21 17:00"


def decimal(text: str) -> float:
    """With a decimal point or comma. No score is large enough for a thousands separator."""
    if not re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]\d\d)?", text):
        raise ValueError("is not a number")
    return float(text.replace(",", "."))


def score(text: str, maximum: float) -> float:
    value = decimal(text)
    if value < 0:
        raise ValueError("is negative")
    if value > max(maximum, round(maximum, 2)) + 1e-9:
        raise ValueError(f"is above the maximum of {points(maximum)}")
    return min(value, maximum)


def duration(text: str) -> tuple[timedelta, timedelta] | None:
    """Calendar days, which keep the time on the clock, and elapsed hours."""
    amount = r"(\d{1,4}(?:[.,]\d+)?) *"
    units = (f"(?:{amount}{unit})?" for unit in ("w(?:eeks?)?", "d(?:ays?)?", "h(?:(?:ou)?rs?)?"))
    found = re.fullmatch(r"\+?" + "[ ,]*".join(units), text, re.I)
    if not found or not any(found.groups()):
        return None
    weeks, days, hours = (decimal(group or "0") for group in found.groups())
    return timedelta(weeks=weeks, days=days), timedelta(hours=hours)


def moment(
    text: str, zone: tzinfo | None, order: DateOrder | None, *, whole_day: bool = False
) -> datetime:
    """Naive unless the text gives a zone. With `whole_day`, a date alone means its last second."""
    # dateutil reads GMT+2 as POSIX does, two hours behind, and people mean two ahead.
    text = re.sub(r"(?:UTC|GMT) ?(?=[+-]\d)", "", text, flags=re.I)
    year_first = re.search(r"\b\d{4}[-/.]\d\d?[-/.]\d", text)
    if year_first:
        orders = [False]
    elif order:
        orders = [order == "day-first"]
    else:
        orders = [True] if re.search(r"\b\d\d?\.\d\d?\.\d", text) else [False, True]
    readings = {_parse(text, zone, day_first, whole_day) for day_first in orders}
    if len(readings) > 1:
        raise ValueError(
            f"has a day and a month that could be swapped. Write it like {EXAMPLE}, or set "
            'dates = "month-first" or "day-first" in policy.toml'
        )
    return readings.pop()


def _parse(text: str, zone: tzinfo | None, day_first: bool, whole_day: bool) -> datetime:
    def named(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return tz.tzoffset(None, offset) if offset else UTC
        if name and name not in {
            datetime(2030, month, 1, tzinfo=zone).tzname() for month in (1, 7)
        }:
            raise LookupError(name)
        return zone if name else None

    # What the text leaves out is taken from the default, so two defaults show what is missing.
    try:
        first, second = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=named)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
        )
        first.utcoffset()
    except LookupError as error:
        raise ValueError(f"has the unknown zone {error}. Write an offset, such as -05:00") from None
    except (ValueError, OverflowError):
        raise ValueError(f"is not a date and time. Write it like {EXAMPLE}") from None
    if first.date() != second.date() or not 1970 <= first.year < 3000:
        raise ValueError(f"is not a whole date. Write it like {EXAMPLE}")
    if first.hour == second.hour:
        return first
    if whole_day:
        return first.replace(hour=23, minute=59, second=59)
    raise ValueError(f"has no time of day. Write it like {EXAMPLE}")
