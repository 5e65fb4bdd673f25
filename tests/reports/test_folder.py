"""The results folder, and what the terminal shows of it."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from gradebook.course import fill, grader, question, report, rows, store, submission

from grader import receipts, results
from grader.errors import InputError
from grader.reports import insights, terminal, text
from grader.reports.folder import locked

HOSTILE = "=cmd|[red]<b>\x1b[2J"


@pytest.fixture
def hw(tmp_path):
    return store(tmp_path / "hw1", submission("ann"), submission("bob", None, None))


def test_feedback_is_a_heading_a_question_with_its_details_beneath():
    ann = submission("ann", second=7)
    ann.questions[1].feedback = "Transposed.\n\n  expected 1\x1b[0m"
    ann.notes = ["old/hw.py was passed over."]
    lines = text.feedback(ann).splitlines()
    start = lines.index(f"{'1.2  function_1.2':<74}7 / 10")
    assert lines[start + 1 : start + 4] == ["     Transposed.", "", "       expected 1\\x1b[0m"]
    assert lines[:3] == ["Files graded: hw.py", "", "Note: old/hw.py was passed over."]


def test_a_bonus_hides_no_lost_points(tmp_path, capsys):
    ann = submission("ann", second=7, bonus=5)
    assert [line.split() for line in text.feedback(ann).splitlines()[-3:]] == [
        ["Automatic", "11", "/", "14"],
        ["Written", "(marked", "by", "hand)", "/", "6"],
        ["Bonus", "5", "/", "5"],
    ]
    hw = store(tmp_path / "hw1", ann, submission("bob"))
    terminal.print_results(results.load(hw))
    assert re.search(r"ann +11 / 14 +5 ", capsys.readouterr().out)
    report(hw)
    assert re.search(
        r"Automatic +11 / 14\nWritten +pending\nBonus +5 / 5\nTotal +pending",
        (hw / "feedback/ann.txt").read_text(),
    )
    assert rows(hw / "grades.csv")[0]["automatic"] == "16"


def test_feedback_imports_nothing_heavy():
    code = "import sys, grader.reports.text; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"jinja2", "rich", "grader.gradebook"} & set(loaded)


def test_the_class_table_fits_80_columns_and_calls_out_trouble(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    wide = submission("a-rather-long-address-that-leaves-no-room-at-all@students.example.edu")
    wide.questions = [question(f"{n}", n % 3, 2, mistakes=[f"mistake-{n}"]) for n in range(22)]
    hw = store(tmp_path / "hw1", wide, submission(HOSTILE, None), strays=["lost.zip"])
    terminal.print_results(results.load(hw))
    shown = capsys.readouterr().out
    assert max(map(len, shown.splitlines())) <= 80
    assert "Xo." * 7 + "X" in shown
    assert "…" not in shown
    assert "=cmd|[red]<b>\\x1b[2J: The archive is cut short." in shown
    assert "lost.zip" in shown


def test_neither_pending_nor_not_graded_is_written_as_a_number(hw):
    report(hw)
    found = [(r["automatic"], r["written"], r["total"]) for r in rows(hw / "grades.csv")]
    assert found == [("14", "pending", "pending"), ("not graded", "pending", "not graded")]
    assert (hw / "feedback/bob.txt").read_text().endswith("not graded\n")


def test_a_hostile_name_stays_text_and_can_still_be_marked(tmp_path):
    hw = store(tmp_path / "hw1", submission(HOSTILE, name="@SUM(A1)"), submission("../up"))
    report(hw)
    row = rows(hw / "marks.csv")[0]
    assert (row["student"], row["name"]) == ("'=cmd|[red]<b>\\x1b[2J", "'@SUM(A1)")
    fill(hw / "marks.csv", row["student"], {"1.1 mark": "6"})
    report(hw)
    assert rows(hw / "grades.csv")[0]["total"] == "20"
    assert len(list(hw.glob("feedback/*.txt"))) == 2


def test_names_that_differ_only_in_case_get_files_that_do_not(tmp_path):
    report(hw := store(tmp_path / "hw1", submission("ann"), submission("Ann")))
    assert len({path.name.lower() for path in hw.glob("feedback/*")}) == 2


def test_a_bad_sheet_withholds_totals_but_loses_nothing(hw):
    report(hw)
    fill(hw / "marks.csv", "ann", {"1.1 mark": "60"})
    sheet = (hw / "marks.csv").read_bytes()
    store(hw, submission("ann", second=7))
    assert "row 2: 1.1 mark" in grader("report", hw, status=2)
    assert (hw / "marks.csv").read_bytes() == sheet
    assert [(r["automatic"], r["total"]) for r in rows(hw / "grades.csv")] == [("11", "withheld")]
    assert "above the maximum" in (hw / "index.html").read_text()
    assert "above the maximum" not in (hw / "students/ann.html").read_text()
    fill(hw / "marks.csv", "ann", {"1.1 mark": "6"})
    assert "1 final" in grader("report", hw)


def test_a_former_students_pages_go_and_other_files_stay(hw):
    report(hw)
    (hw / "feedback/my-notes.txt").write_text("mine")
    before = (hw / "feedback/ann.txt").stat().st_ino
    report(store(hw, submission("ann")))
    assert {path.name for path in hw.glob("*/*")} == {"ann.txt", "ann.html", "my-notes.txt"}
    assert (hw / "feedback/ann.txt").stat().st_ino == before


@pytest.mark.parametrize(
    "path", ["feedback/ann.txt", "students/ann.html", "grades.csv", "index.html"]
)
def test_an_edited_report_is_kept_under_another_name(hw, path):
    report(store(hw, submission("ann", second=7)))
    fresh = (hw / path).read_bytes()
    for note in ("first note", "second note"):
        report(store(hw, submission("ann")))
        (hw / path).write_text(note)
        report(store(hw, submission("ann", second=7)))
    assert f"kept in {hw / 'edited'}" in grader("report", hw)
    assert sorted(file.read_text() for file in hw.glob("edited/*")) == ["first note", "second note"]
    shutil.rmtree(hw / "edited")
    assert report(hw).notices == []
    assert (hw / path).read_bytes() == fresh


def test_an_edited_report_is_kept_when_its_student_leaves_or_a_sheet_is_bad(hw):
    report(hw)
    (hw / "feedback/bob.txt").write_text("note")
    fill(hw / "marks.csv", "ann", {"1.1 mark": "60"})
    with pytest.raises(InputError, match="above the maximum"):
        report(store(hw, submission("ann")))
    assert not (hw / "feedback/bob.txt").exists()
    assert (hw / "edited/bob.txt").read_text() == "note"


def test_reports_without_receipts_go_into_one_archive(hw):
    report(hw)
    (hw / receipts.FILE).unlink()
    (hw / ".students").write_text("ann\nbob")
    (hw / "feedback/ann.txt").write_text("note")
    for _ in range(2):
        report(store(hw, submission("ann")))
    left = {path.name for path in hw.glob("*/*")}
    assert left == {"ann.txt", "ann.html", "earlier-reports.zip"}
    with zipfile.ZipFile(hw / "edited/earlier-reports.zip") as archive:
        assert archive.read("feedback/ann.txt") == b"note"
        assert len(archive.namelist()) == 6


def test_results_are_found_by_name(tmp_path):
    store(tmp_path / "results/hw1", submission("ann"))
    assert "1 pending" in grader("report", "hw1", cwd=tmp_path)
    assert "The results here are hw1" in grader("gradebook", "hw2", cwd=tmp_path, status=2)


def test_a_name_that_the_terminal_cannot_spell_stops_nothing(hw, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (hw / "marks.csv").write_text("student,1.1 mark\nRené,1\n", "utf-8")
    assert '"Ren\\xe9" has no hand-in' in grader("report", hw)


def test_an_empty_class_has_a_report(tmp_path):
    report(hw := store(tmp_path / "hw1", strays=["lost.zip"]))
    assert "lost.zip" in (hw / "index.html").read_text()


def test_a_folder_in_use_is_refused_at_once(hw):
    with locked(hw):
        assert "Another run is using" in grader("report", hw, status=2)
        with pytest.raises(InputError, match="Another run"), locked(hw):
            pass


def test_a_students_page_holds_nothing_hidden_or_of_classmates(tmp_path):
    ann = submission("ann", second=7)
    ann.questions[1].pattern = "shared-pattern"
    hw = store(tmp_path / "hw1", ann, submission("zed"), hints={"x": "Hint!"}, strays=["lost.zip"])
    (hw / "marks.csv").write_text("student,1.1 mark,notes\nann,1,suspicious\n")
    (hw / "policy.toml").write_text('void = ["1.2/large"]')
    report(hw)
    for path in ("students/ann.html", "feedback/ann.txt"):
        page = (hw / path).read_text()
        for secret in ("Secret title", "large", "zed", "Hint!", "lost.zip", "suspicious", "shared"):
            assert secret not in page


def test_what_the_class_got_wrong(tmp_path):
    students = [submission(f"s{n}", second=0, bonus=n) for n in range(6)]
    for student, pattern, mistakes in zip(
        students, "aabccc", ["", "", "", "x", "xy", "y"], strict=True
    ):
        student.questions[1].pattern, student.questions[1].mistakes = pattern, list(mistakes)
    students[0].questions[2].mistakes = ["y"]
    hw = store(tmp_path / "hw1", *students, submission("right"), submission("refused", None, None))
    assessment = report(hw)
    named = insights.named_mistakes(assessment.results)
    assert [(g.name, g.students) for g in named] == [
        ("y", {"s0": "2", "s4": "1.2", "s5": "1.2"}),
        ("x", {"s3": "1.2", "s4": "1.2"}),
    ]
    assert [[*g.students] for g in insights.unnamed_groups(assessment.results)] == [["s0", "s1"]]
    assert [(r.passed, r.graded) for r in insights.pass_rates(assessment)][:2] == [(7, 7), (1, 7)]
    assert insights.scores(assessment)[1] == [100 * 4 / 14] * 6 + [100]
    bands = insights.distribution([0, 9.9, 10, 99.9, 100, 120])
    assert {band: n for band, n in bands.items() if n} == {"0": 2, "10": 1, "90": 1, "100+": 2}
