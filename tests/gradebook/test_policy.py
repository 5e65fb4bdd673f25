"""Deadlines, tiers and extensions. In the test policy the clocks go forward on the next night."""

import os
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from gradebook.course import POLICY, assessed, report, store, submission, totals

from grader.errors import InputError
from grader.gradebook import durations
from grader.gradebook.policy import adopt

HW2_POLICY = Path(__file__).parents[2] / "reference/hw2/policy.toml"


def graded(tmp_path, submitted="", extension="", policy=POLICY, **fields):
    hw = store(tmp_path / "hw1", submission("ann", **fields))
    (hw / "policy.toml").write_text(policy)
    (hw / "marks.csv").write_text("student,1.1 mark\nann,6\n")
    (hw / "times.csv").write_text(f"student;submitted;extension\nann;{submitted};{extension}\n")
    return hw


@pytest.mark.parametrize(
    ("submitted", "total"),
    [
        ("2030-03-09 17:00:59.9", 20),
        ("2030-03-09 17:01", 10),
        ("2030-03-09T22:00:00Z", 20),
        ("2030-03-09 23:00 GMT+1", 20),
        ("9.3.2030 16:59", 20),
        ("Saturday, 9 March 2030, 5:01 PM", 10),
        ("March 9, 2030 4:59pm EST", 20),
        ("2030-03-11 18:00:59", 10),  # 48 hours and more on the clock, but less have passed
        ("2030-03-11 18:01:00", 0),
        ("3/20/30 9:00", 0),
        ("", 20),
    ],
)
def test_the_tiers_go_by_elapsed_hours(tmp_path, submitted, total):
    assert totals(graded(tmp_path, submitted)) == {"ann": total}


@pytest.mark.parametrize(
    ("time", "total"),
    [("2030-03-09T21:00+00:00", 20), ("2030-03-09T21:00", 10), ("2030-03-09T15:00-08:00", 10)],
)
def test_a_platform_time_without_a_zone_is_in_the_policy_zone(tmp_path, time, total):
    assert totals(graded(tmp_path, submitted_at=datetime.fromisoformat(time))) == {"ann": total}


def test_the_sheet_outranks_the_platform(tmp_path):
    hw = graded(tmp_path, "2030-03-09 12:00", submitted_at=datetime(2030, 4, 1))
    assert totals(hw) == {"ann": 20}


@pytest.mark.parametrize(
    ("extension", "total"),
    [
        *[("2 days", 10), ("48h", 20), ("2d 1h", 20), ("1 week", 20)],
        *[("2030-03-11", 20), ("2030-03-11 17:00", 10)],
    ],
)
def test_an_extension_moves_the_due_time_and_its_tiers(tmp_path, extension, total):
    assert totals(graded(tmp_path, "2030-03-11 17:30", extension)) == {"ann": total}


@pytest.mark.parametrize(
    ("due", "extension", "on_time", "late", "shown"),
    [
        ('"2030-03-08 23:59"', "", "08 23:59:59.9", "09 00:00:00", "08 23:59"),
        ('"March 8, 2030 5pm"', "", "08 17:00:59", "08 17:01:59", "08 17:00"),
        ('"2030-03-08 17:00:00"', "", "08 17:00:00.4", "08 17:00:01", "08 17:00:00"),
        ("2030-03-08T23:59:00", "", "08 23:59:30", "09 00:00:00", "08 23:59"),
        ("2030-03-08T22:00:30Z", "", "08 17:00:30.9", "08 17:00:31", "08 17:00:30"),
        ('"2030-03-08 17:00"', "30 minutes", "08 17:30:59", "08 17:31:00", "08 17:30"),
        ('"2030-03-08 17:00"', "2030-03-09 9:00", "09 09:00:59", "09 09:01:00", "09 09:00"),
        ('"2030-03-08 17:00"', "2030-03-08", "08 23:59:59.9", "09 00:00:00", "08 23:59"),
    ],
)
def test_a_due_time_includes_its_minute_or_second(tmp_path, due, extension, on_time, late, shown):
    policy = POLICY.replace('"2030-03-09 17:00"', due)
    assert totals(graded(tmp_path, f"2030-03-{on_time}", extension, policy)) == {"ann": 20}
    grade = assessed(graded(tmp_path, f"2030-03-{late}", extension, policy))["ann"]
    assert grade.total == 10
    assert f"due 2030-03-{shown} EST. Late by 0 h 1 min" in str(grade.lateness)


@pytest.mark.parametrize(
    ("days", "hours", "texts"),
    [
        (0, 0.5, "30 minutes|30m|30 Mins.|half an hour|.5 hr|thirty minutes|\u00bd h"),
        (0, 1.5, "90 min|1h30m|1h30|1 hour and 30 minutes|an hour and a half|1,5 h|1 h 30 min"),
        (1.5, 0, "1.5 days|1 1/2 days|1\u00bd days|a day and a half|one and a half days"),
        (2, 0, "2d|+2 days|+ 2 Days|'+2 days|two days|2-day|2 extra days|2\u00a0days|2 day(s)"),
        (0, 48, "48h|48 hrs|48:00:00|forty-eight hours|48-hour extension"),
        (1, 12, "1 day 12 hours|1d12h|1 day, 12 h|1 day + 12 hours|1 day, 12:00:00"),
        (7, 0, "a week|1 wk|1w"),
        (0, 0, "0|0 days"),
    ],
)
def test_durations_as_people_type_them(days, hours, texts):
    for text in texts.split("|"):
        assert durations.parse(text) == (timedelta(days), timedelta(hours=hours)), text


@pytest.mark.parametrize(
    ("extension", "cause"),
    [
        ("2", "needs a unit"),
        ("two", "needs a unit"),
        ("1m", "minutes or months"),
        ("1 month", "months differ"),
        ("2 business days", "which days"),
        ("1:30", "a time of day"),
        ("12:00:00", "a time of day"),
        ("1,440 min", "thousands"),
        ("2 days 3 days", "a unit twice"),
        ("-2 days", "is not like"),
        ("2-3 days", "not a"),
        ("1 day 12", "not a"),
    ],
)
def test_an_ambiguous_duration_is_refused_by_name(tmp_path, extension, cause):
    with pytest.raises(InputError, match=f'row 2: extension "{extension}" .*{cause}'):
        totals(graded(tmp_path, extension=extension))


def test_an_extension_cannot_shorten_the_time(tmp_path):
    with pytest.raises(InputError, match=r"row 2: extension .* is before the due time"):
        totals(graded(tmp_path, extension="2029-03-11"))


@pytest.mark.parametrize(("order", "total"), [("month-first", 10), ("day-first", 0)])
def test_the_policy_can_say_how_dates_are_written(tmp_path, order, total):
    hw = graded(tmp_path, "3/10/2030 12:00", policy=f'dates = "{order}"\n{POLICY}')
    assert totals(hw) == {"ann": total}


@pytest.mark.parametrize(
    ("tier", "scores", "total"),
    [
        ("cap = 0.5", {"first": 2, "second": 0}, 8),
        ("cap = 0.5", {"bonus": 5}, 10),
        ("factor = 0.5", {"first": 2, "second": 0}, 4),
    ],
)
def test_a_cap_is_not_a_factor(tmp_path, tier, scores, total):
    hw = graded(tmp_path, "2030-03-10 12:00", policy=POLICY.replace("cap = 0.5", tier), **scores)
    assert totals(hw) == {"ann": total}


def test_a_last_tier_without_hours_never_ends(tmp_path):
    hw = graded(tmp_path, "2031-01-01 12:00", policy=POLICY + "[[late]]\nfactor = 0.1")
    assert totals(hw) == {"ann": 2}
    assert "Everybody is late" in report(hw).notices[0]


def test_a_late_flag_without_a_time_is_for_the_instructor(tmp_path):
    grade = assessed(graded(tmp_path, late=True))["ann"]
    assert grade.total == 20
    assert "Flagged late" in grade.attention[0]


def test_hw2_penalises_nobody_until_it_has_a_due_time(tmp_path):
    policy = HW2_POLICY.read_text()
    hw = graded(tmp_path, "2030-02-22 17:00", policy=policy)
    assert totals(hw) == {"ann": 20}
    assert "sets no `due`" in report(hw).notices[0]
    (hw / "policy.toml").write_text(policy.replace("# due", "due").replace("# zone", "zone"))
    assert totals(hw) == {"ann": 10}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_policy_however_it_was_saved(tmp_path, encoding):
    hw = graded(tmp_path, "2030-03-10 12:00")
    (hw / "policy.toml").write_text(f"# Été\n{POLICY}", encoding, newline="\r\n")
    assert totals(hw) == {"ann": 10}


def test_editing_the_assignments_policy_instead_of_the_copy_is_pointed_out(tmp_path):
    original, copy = tmp_path / "policy.toml", tmp_path / "results/policy.toml"
    original.write_text(POLICY)
    assert adopt(tmp_path, copy.parent) == [] and copy.read_text() == POLICY
    copy.write_text("void = []")
    assert adopt(tmp_path, copy.parent) == []
    os.utime(copy, (0, 0))
    assert f"only {copy} counts" in adopt(tmp_path, copy.parent)[0]
    assert copy.read_text() == "void = []"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('zone = "America/New_York"', "", "needs a time zone"),
        ("America/New_York", "Eastern", 'zone "Eastern" is unknown'),
        ("03-09 17:00", "03-10 02:30", "clock change"),
        ("03-09 17:00", "11-03 01:30", "clock change"),
        ('"2030-03-09 17:00"', "2030-03-09", "no time of day"),
        ("cap = 0.5", "cap = 50", "at `cap` in late number 1.*0.5 for 50%"),
        ("cap = 0.5", "", "either `factor` or `cap`"),
        ("cap = 0.5", 'cap = 0.5\nvoid = ["1.1"]', "belongs at the top"),
        ("due", "deu", "Did you mean `due`"),
        ("due", "deadline", "The keys here are due, zone, dates, void, late and keeps"),
        ("due", "void = [1.1]\ndue", "in quotes"),
        ("[[late]]", "[late]", "double brackets"),
        ('"America/New_York"', "\u201cUTC\u201d", "zone = .UTC.\nIt has curly"),
        ("= 48", '= "48"', "without quotes"),
        ("due", 'void = ["1.3"]\ndue', "the questions are 1.1, 1.2, 2"),
        ("due", 'void = ["1.2/big"]\ndue', "the checks of 1.2 are large, small"),
        ("[[late]]", "[[late", "line 4"),
    ],
)
def test_a_fault_in_the_policy_is_named(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=rf"policy\.toml: .*{cause}"):
        totals(graded(tmp_path, policy=POLICY.replace(old, new)))
