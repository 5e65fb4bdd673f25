"""policy.toml: the deadline, what lateness costs, what is void, and what mistakes keep."""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from filecmp import cmp
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from dateutil import tz
from msgspec import Meta, Struct

from grader import settings
from grader.errors import InputError
from grader.files import write_atomically
from grader.gradebook import cells
from grader.results import Results

FILE = "policy.toml"
Share = Annotated[float, Meta(ge=0, le=1)]
Extension = datetime | tuple[timedelta, timedelta]  # a new due time, or days and hours to add


class Tier(Struct, forbid_unknown_fields=True):
    under_hours: Annotated[float, Meta(gt=0)] = math.inf
    factor: Share | None = None  # of the score
    cap: Share | None = None  # of the maximum

    def __post_init__(self) -> None:
        if (self.factor is None) == (self.cap is None):
            raise ValueError("Give either `factor` or `cap`")

    def apply(self, score: float, maximum: float) -> float:
        return score * (self.factor or 0) if self.cap is None else min(score, self.cap * maximum)

    def __str__(self) -> str:
        if self.cap:
            return f"at most {self.cap * 100:g}% of the maximum"
        return f"{self.factor * 100:g}% of the score" if self.factor else "no credit"


@dataclass(frozen=True)
class Lateness:
    submitted: datetime
    due: datetime
    elapsed: timedelta
    tier: Tier

    @property
    def by(self) -> str:
        """A minute that has begun counts, so 17:01:00 is one minute late for 17:00."""
        hours, minutes = divmod(math.ceil(self.elapsed / timedelta(minutes=1)), 60)
        return f"{hours} h {minutes} min"

    def __str__(self) -> str:
        return (
            f"Handed in {self.submitted:%Y-%m-%d %H:%M:%S %Z}, due {shown(self.due)}. "
            f"Late by {self.by}: {self.tier}."
        )


def shown(time: datetime) -> str:
    """A due time. One that includes the whole of its minute has no seconds."""
    return f"{time:%Y-%m-%d %H:%M %Z}" if time.second == 59 else f"{time:%Y-%m-%d %H:%M:%S %Z}"


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None  # the last instant that is on time
    zone: ZoneInfo | None = None
    tiers: tuple[Tier, ...] = ()
    void: frozenset[str] = frozenset()  # QUESTION or QUESTION/CHECK
    dates: cells.DateOrder | None = None
    keeps: dict[str, float] = field(default_factory=dict)  # by mistake, in place of the author's

    def due_with(self, extension: Extension | None) -> datetime | None:
        if self.due is None:
            return None
        match extension:
            case datetime():
                due = self._local(extension)
            case (days, hours):
                due = (self.due + days).astimezone(UTC) + hours
            case None:
                due = self.due
        return self._local(max(due.astimezone(UTC), self.due.astimezone(UTC)))

    def lateness(self, submitted: datetime | None, extension: Extension | None) -> Lateness | None:
        """None where the work was on time, and where nobody can tell."""
        if submitted is None or (due := self.due_with(extension)) is None:
            return None
        submitted = self._local(submitted)
        # Within one zone Python subtracts clock faces, which is an hour out across a change.
        elapsed = submitted.astimezone(UTC) - due.astimezone(UTC)
        if elapsed <= timedelta():
            return None
        hours_late = elapsed / timedelta(hours=1)
        tier = next((t for t in self.tiers if hours_late <= t.under_hours), Tier(factor=0))
        return Lateness(submitted, due, elapsed, tier)

    def _local(self, time: datetime) -> datetime:
        return time.astimezone(self.zone) if time.tzinfo else time.replace(tzinfo=self.zone)


class _File(Struct, forbid_unknown_fields=True):
    due: str = ""
    zone: str = ""
    dates: cells.DateOrder | None = None
    void: list[str] = []
    late: list[Tier] = []
    keeps: dict[str, Any] = {}


def adopt(assignment: Path, folder: Path) -> list[str]:
    """Copy the assignment's policy, once. Returns a notice if it was edited instead of the copy."""
    original, copy = assignment / FILE, folder / FILE
    if not original.is_file():
        return []
    if not copy.exists():
        write_atomically(copy, original.read_bytes())
    if original.stat().st_mtime > copy.stat().st_mtime and not cmp(original, copy, shallow=False):
        return [f"{original} has changed, but only {copy} counts. Make the change there."]
    return []


def load(folder: Path, results: Results) -> Policy:
    """Without a policy.toml, nothing is late and nothing is void."""
    path = folder / FILE
    if not path.exists():
        return Policy()
    file = settings.read(path, _File, _with_quoted_due)
    try:
        zone = _zone(file.zone) if file.zone else None
        _check_void(file.void, results)
        tiers = tuple(sorted(file.late, key=lambda tier: tier.under_hours))
        if len({tier.under_hours for tier in tiers}) < len(tiers):
            raise ValueError("two [[late]] tiers have the same `under_hours`")
        keeps = _keeps(file.keeps, results)
        return Policy(_due(file, zone), zone, tiers, frozenset(file.void), file.dates, keeps)
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from None


def _with_quoted_due(fields: settings.Fields) -> settings.Fields:
    due = fields.get("due", "")
    return fields | {"due": cells.stored(due) if isinstance(due, datetime) else str(due)}


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise ValueError(f'zone "{name}" is unknown. Write one like "America/New_York"') from None


def _due(file: _File, zone: ZoneInfo | None) -> datetime | None:
    if not file.due:
        return None
    if zone is None:
        raise ValueError('`due` needs a time zone, such as zone = "America/New_York"')
    if not file.late:
        raise ValueError("`due` needs at least one [[late]] tier, to say what lateness costs")
    try:
        due = cells.deadline(file.due, zone, file.dates)
    except ValueError as error:
        raise ValueError(f'due "{file.due}" {error}') from None
    if due.tzinfo:
        return due.astimezone(zone)
    due = due.replace(tzinfo=zone)
    if not tz.datetime_exists(due) or tz.datetime_ambiguous(due):
        raise ValueError(f'due "{file.due}" falls in a clock change. Add an offset, such as -05:00')
    return due


def _keeps(given: dict[str, Any], results: Results) -> dict[str, float]:
    """A mistake goes by its id, or by the name of its function in the author's file."""
    ids, keeps = {id.lower(): id for id in results.hints}, dict[str, float]()
    for name, share in given.items():
        if not (id := ids.get(name.lower().replace("_", "-"))):
            close = "".join(f', unlike "{ids[c]}"' for c in get_close_matches(name, ids, n=1))
            raise ValueError(f'keeps names "{name}", which is no known mistake{close}')
        if type(share) not in (int, float) or not 0 <= share <= 1:
            raise ValueError(f'keeps gives "{name}" {share!r}. Write a share from 0 to 1, like 0.5')
        if keeps.setdefault(id, share) != share:
            raise ValueError(f'keeps gives "{id}" two shares')
    return keeps


def _check_void(void: list[str], results: Results) -> None:
    checks: dict[str, set[str]] = {}
    for submission in results.submissions:
        for question in submission.questions:
            checks.setdefault(question.id, set()).update(check.id for check in question.checks)
    for entry in void:
        question_id, _, check = entry.partition("/")
        if question_id not in checks:
            raise ValueError(f'void names "{entry}", but the questions are {", ".join(checks)}')
        if check and check not in checks[question_id]:
            known = ", ".join(sorted(checks[question_id])) or "none"
            raise ValueError(f'void names "{entry}", but the checks of {question_id} are {known}')
