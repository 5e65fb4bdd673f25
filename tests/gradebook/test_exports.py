"""`grader gradebook`: joining assignments, and each platform's file."""

from datetime import datetime

import pytest
from click.testing import CliRunner
from gradebook.course import POLICY, question, rows, store, submission
from msgspec import structs

from grader.cli.commands import app
from grader.errors import InputError

CANVAS = """\
Student;ID;SIS Login ID;Section;Notes;HW 1 (11);Homework 2: Bayes (12);Quiz (13);Final Score
;;;;;Manual Posting;;;
    Points Possible;;;;;20,00;20,00;5,00;(read only)
One, Sample;1001;ann;A;;;;4,00;80,00
Two, Sample;1002;bob;A;;;7,50;;
Three, Sample;1003;cy;A;;;;;
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 41,Sample One,ann@example.edu,Submitted,,20.00,-
Participant 42,Sample One,bob@example.edu,Submitted,,20.00,-
Participant 43,Sample Three,cy@example.edu,Submitted,3.00,20.00,"Monday, 4 March 2030, 9:00 AM"
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def marked(tmp_path):
    def marked(name, *submissions, sheet=""):
        """Full written marks for everyone, unless a sheet is given."""
        folder = store(tmp_path / name, *submissions)
        full = "student,1.1 mark\n" + "".join(f"{s.student},6\n" for s in submissions)
        (folder / "marks.csv").write_text(sheet or full)
        return folder

    return marked


def gradebook(arguments):
    return CliRunner().invoke(app, ["gradebook", *arguments.split()], catch_exceptions=False).output


def term(tmp_path, *columns):
    return {r["student"]: tuple(r[c] for c in columns) for r in rows(tmp_path / "gradebook.csv")}


def test_the_lowest_percentage_is_dropped_and_not_the_fewest_points(tmp_path, marked):
    longer = submission("ann")
    longer.questions.append(question("3", 30, 80))
    marked("hw1", submission("ann", second=7))  # 17 of 20
    marked("hw2", longer)  # 50 of 100
    gradebook("hw1 hw2")
    assert term(tmp_path, "dropped", "term percent") == {"ann": ("hw2", "85")}
    gradebook("hw1 hw2 --drop 0")
    assert term(tmp_path, "dropped", "term percent") == {"ann": ("", "67.5")}
    gradebook("hw2")
    assert term(tmp_path, "dropped", "term percent") == {"ann": ("", "50")}


def test_each_way_of_having_no_score(tmp_path, marked):
    names = ["missing", "pending", "refused", "excused", "paper"]
    marked("hw1", *map(submission, [*names, "stranger"]))
    sheet = "student,1.1 mark,total override\nrefused,6,\nexcused,,excused\npaper,,10\n"
    marked("hw2", submission("pending"), submission("refused", None, None), sheet=sheet)
    (tmp_path / "roster.csv").write_text("\n".join(["student", *names, "absent"]))
    said = gradebook("hw1 hw2 --roster roster.csv --drop 0")
    assert "stranger is not on the roster" in said.split("To look at in gradebook.csv")[1]
    assert "Pending totals wait for written marks" in said
    assert term(tmp_path, "hw2 (max 20)", "term percent", "note") == {
        "missing": ("missing", "50", ""),
        "pending": ("pending", "pending", ""),
        "refused": ("not graded", "pending", ""),
        "excused": ("excused", "100", ""),
        "paper": ("10", "75", ""),
        "absent": ("missing", "0", ""),
        "stranger": ("missing", "50", "not on the roster"),
    }


@pytest.mark.parametrize(
    "roster",
    [
        "Class list\n\nStudent ID;First name;Last name;E-mail\n123;Sample;One;ANN@example.edu\n",
        "S30,ann@example.edu,One,Sample,,,,,,,\n",
        "Student,ID,SIS Login ID,Section\n Points Possible,,,\n"
        '"One, Sample",1001,ann@example.edu,A\n',
    ],
)
def test_one_student_is_followed_across_platforms(tmp_path, marked, roster):
    marked("hw1", submission("ann@example.edu", ids={"email": "ann@example.edu", "sid": "00123"}))
    marked("hw2", submission("Sample One", name="Sample One", ids={"moodle_id": "7"}))
    marked("hw3", submission("onesample_1001", platform="canvas", ids={"canvas_id": "1001"}))
    marked("hw4", submission("00123"))
    (tmp_path / "roster.csv").write_text(roster)
    gradebook("hw1 hw2 hw3 hw4 --roster roster.csv --drop 0")
    assert list(term(tmp_path, "term percent").values()) == [("100",)]


def test_namesakes_never_collapse(tmp_path, marked):
    marked("hw1", submission("a", name="Sample One", ids={"email": "a@example.edu"}))
    marked("hw2", submission("b", name="Sample One", ids={"email": "b@example.edu"}))
    gradebook("hw1 hw2")
    assert term(tmp_path, "dropped") == {"a": ("hw2",), "b": ("hw1",)}

    hw3 = marked("hw3", submission("Sample One", name="Sample One"))
    with pytest.raises(InputError, match=r"Sample One fits a and b.*roster id"):
        gradebook("hw1 hw2 hw3")
    (hw3 / "marks-who.csv").write_text("student,roster id\nSample One,b@example.edu\n")
    gradebook("hw1 hw2 hw3")
    assert term(tmp_path, "hw3 percent") == {"a": ("0",), "b": ("100",)}


def test_of_two_hand_ins_that_fit_one_person_only_a_better_fit_counts(tmp_path, marked):
    (tmp_path / "roster.csv").write_text("student,name\nb,Sample One\n")
    marked("hw1", submission("a", name="Sample One"), submission("b", second=7))
    gradebook("hw1 --roster roster.csv")
    assert term(tmp_path, "hw1 percent") == {"b": ("85",), "a": ("100",)}
    marked("hw1", submission("a", name="Sample One"), submission("c", name="Sample One"))
    with pytest.raises(InputError, match=r"a and c each fit b.*hw1"):
        gradebook("hw1 --roster roster.csv")


def test_autolab_gets_raw_points_and_blanks_for_the_unknown(tmp_path, marked):
    hw = marked(
        "hw1",
        submission("Ann@example.edu", second=7, submitted_at=datetime(2031, 1, 1)),
        submission("bob@example.edu", second=None),
        submission("cy@example.edu"),
        submission("di"),
        submission("ed@example.edu"),
        sheet="student,1.1 mark,total override\nann@example.edu,5.5,\ncy@example.edu,,EX\n",
    )
    (hw / "marks-2.csv").write_text("student,hand-in,1.1 mark\ned@example.edu,bbbbb-bbbbb,6\n")
    (hw / "policy.toml").write_text(POLICY)
    said = gradebook("hw1 --format autolab")
    assert "1.1, 1.1 written, 1.2, 2, feedback." in said
    assert "di has no known email" in said
    assert (tmp_path / "autolab-upload.csv").read_bytes().split() == [
        b"Ann@example.edu,4,5.5,7,0,,",
        b"bob@example.edu,4,,,0,,",
        b"cy@example.edu,,,,,,excused",
    ]


def test_canvas_is_filled_in_and_no_grade_is_erased(tmp_path, marked):
    ann = submission("onesample_1001", ids={"canvas_id": "1001"})
    marked("hw1", ann, submission("bob", second=7), submission("nobody"))
    marked("hw2", ann, submission("bob"), sheet="student,1.1 mark\n1001,2.5\n")
    (tmp_path / "canvas.csv").write_text(CANVAS, encoding="utf-8-sig")
    assert "nobody has no row" in gradebook("hw1 hw2 --format canvas --sheet canvas.csv")
    assert (tmp_path / "canvas-upload.csv").read_text().splitlines() == [
        "Student,ID,SIS Login ID,Section,HW 1 (11),Homework 2: Bayes (12)",
        '"One, Sample",1001,ann,A,20,16.5',
        '"Two, Sample",1002,bob,A,17,7.50',
    ]


def test_another_maximum_is_scaled_only_when_asked(tmp_path, marked):
    marked("hw1", submission("bob", second=7))
    (tmp_path / "canvas.csv").write_text(CANVAS)
    with pytest.raises(InputError, match="the maximum is 5 there and 20 here"):
        gradebook("hw1 --format canvas --sheet canvas.csv --column quiz")
    gradebook("hw1 --format canvas --sheet canvas.csv --column quiz --scale")
    assert rows(tmp_path / "canvas-upload.csv")[0]["Quiz (13)"] == "4.25"


@pytest.mark.parametrize("heading", ["Grade", "Bewertung"])
def test_moodle_is_filled_in_by_participant_number(tmp_path, marked, heading):
    marked(
        "hw1",
        submission("Sample One_42", second=7, name="Sample One", ids={"moodle_id": "42"}),
        submission("Sample One_41", bonus=5, name="Sample One", ids={"moodle_id": "41"}),
    )
    sheet = MOODLE.replace(",Grade,", f",{heading},")
    (tmp_path / "moodle.csv").write_text(sheet)
    option = "" if heading == "Grade" else f"--column {heading}"
    assert "has 25, cut to" in gradebook(f"hw1 --format moodle --sheet moodle.csv {option}")
    filled = sheet.replace(",,", ",20,", 1).replace(",,", ",17,")
    assert (tmp_path / "moodle-upload.csv").read_text("utf-8-sig") == filled


def test_moodle_goes_by_email_for_work_handed_in_elsewhere(tmp_path, marked):
    marked("hw1", submission("bob@example.edu"))
    (tmp_path / "moodle.csv").write_text(MOODLE)
    gradebook("hw1 --format moodle --sheet moodle.csv")
    assert [row["Grade"] for row in rows(tmp_path / "moodle-upload.csv")] == ["", "20", "3.00"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hw1 --format moodle --sheet moodle.csv", "another assignment"),
        ("hw1 --format moodle --sheet moodle.csv --out moodle.csv", "the grader reads"),
        ("hw1 --out hw1/marks.csv", "the grader reads"),
        ("hw1 --format canvas", "needs --sheet"),
        ("hw1 --format canvas --sheet moodle.csv", "no header found"),
        ("hw1 --roster nowhere.csv", "cannot be read"),
        ("hw1 hw1", "only once"),
        ("hw9", "holds results.json"),
    ],
)
def test_a_wrong_request_is_refused(tmp_path, marked, arguments, cause):
    marked("hw1", submission("Sample One", name="Sample One", ids={"moodle_id": "99"}))
    (tmp_path / "moodle.csv").write_text(MOODLE)
    with pytest.raises(InputError, match=cause):
        gradebook(arguments)
    assert (tmp_path / "moodle.csv").read_text() == MOODLE


def numbered(*ids):
    """Each question is worth its position, from 1, and so is its score."""
    questions = [question(id, n, n) for n, id in enumerate(ids, start=1)]
    return structs.replace(submission("ann@example.edu"), questions=questions)


def test_autolab_gets_its_problems_in_the_order_of_their_names(tmp_path):
    store(tmp_path / "hw1", numbered("1", "2", "10", "Q1", "b", "1.1"))
    assert "1, 1.1, 10, 2, b, feedback, Q1." in gradebook("hw1 --format autolab")
    assert (tmp_path / "autolab-upload.csv").read_text() == "ann@example.edu,1,6,3,2,5,,4,\n"


@pytest.mark.parametrize(
    "export",
    [
        "Submission Time,Email,Total,1a,style,1_b,First name,Last name,Section,Lecture\n",
        "Submission Time:,Email:,1a:,style:,1_b:,Total:\n",
    ],
)
def test_autolabs_export_settles_an_order_that_is_in_doubt(tmp_path, export):
    store(tmp_path / "hw1", numbered("1_b", "1a"))
    with pytest.raises(InputError, match="depends on its database"):
        gradebook("hw1 --format autolab")
    (tmp_path / "export.csv").write_text(export)
    gradebook("hw1 --format autolab --sheet export.csv")
    assert (tmp_path / "autolab-upload.csv").read_text() == "ann@example.edu,2,,1,\n"
    (tmp_path / "export.csv").write_text(export.replace("1a", "2"))
    with pytest.raises(InputError, match="no problem called 1a"):
        gradebook("hw1 --format autolab --sheet export.csv")
