"""Points and times as people type them. Each raises ValueError with the cause."""

import re
from datetime import UTC, datetime, time, tzinfo
from typing import Literal

from dateutil import parser, tz

from grader.text import points

DateOrder = Literal["day-first", "month-first"]
EXAMPLE = "2030-02-21 17:00"
_Span = tuple[datetime, datetime]  # the first and the last instant that a text stands for


def decimal(text: str) -> float:
    """With a decimal point or comma. No score is large enough for a thousands separator."""
    text = text.replace("\uff0e", ".")  # as an East Asian keyboard types it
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


def moment(text: str, zone: tzinfo | None, order: DateOrder | None) -> datetime:
    """Naive unless the text gives a zone."""
    return _span(text, zone, order, whole_day=False)[0]


def deadline(
    text: str, zone: tzinfo | None, order: DateOrder | None, *, whole_day: bool = False
) -> datetime:
    """The last instant of the minute or second that is given or, with `whole_day`, of a date."""
    return _span(text, zone, order, whole_day=whole_day)[1]


def stored(value: datetime) -> str:
    """As text. TOML and workbooks keep seconds that nobody meant to give, as :00."""
    return value.isoformat(" ", "seconds" if value.second else "minutes")


def _span(text: str, zone: tzinfo | None, order: DateOrder | None, *, whole_day: bool) -> _Span:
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


def _parse(text: str, zone: tzinfo | None, day_first: bool, whole_day: bool) -> _Span:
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
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1, 0, 59))
        )
        first.utcoffset()
    except LookupError as error:
        raise ValueError(f"has the unknown zone {error}. Write an offset, such as -05:00") from None
    except (ValueError, OverflowError):
        raise ValueError(f"is not a date and time. Write it like {EXAMPLE}") from None
    if first.date() != second.date() or not 1970 <= first.year < 3000:
        raise ValueError(f"is not a whole date. Write it like {EXAMPLE}")
    if first.hour == second.hour:
        return first, first.replace(second=second.second, microsecond=999_999)
    if whole_day:
        return first, datetime.combine(first, time.max, first.tzinfo)
    raise ValueError(f"has no time of day. Write it like {EXAMPLE}")
