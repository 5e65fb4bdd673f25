"""`grader similarity`, from stored results to its two files."""

import json

import pytest
from gradebook.course import grader, question, report, store
from similarity.classes import compared, lines, names, octave, others, python, student

from grader.errors import InputError
from grader.selfcheck import unpacked
from grader.similarity.starter import given_code
from grader.similarity.students import ComparedStudent

TOML = '[[question]]\nid = "1"\nfunctions = ["given"]\nprovided = true\n'


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def test_copies_come_first_with_their_evidence_and_nothing_else_changes(tmp_path):
    folder, declaration = tmp_path / "results/hw9", "writeups/sample-01/collaborators.txt"
    put(folder / declaration, f"{unpacked._NOBODY_YET}Invented, Bo <b>\n")
    wrong = [question("3.1", 0, 4, pattern="abc")]
    cells = "\n".join(lines(5))
    submissions = [
        student(1, python(1), questions=wrong, writeups=[declaration]),
        student(2, python(1).replace("step", "v"), questions=wrong, name="Bo Invented"),
        student(3, octave(3), "fit.m"),
        student(4, octave(3).replace("X", "data"), "fit.m"),
        student(5, f"%matplotlib inline\n{cells}", "hw.ipynb"),
        student(6, cells.replace("step", "s"), "work.ipynb"),
        *others(6),
    ]
    report(store(folder, *submissions))
    before = {path: path.read_bytes() for path in folder.rglob("[!.]*.*")}

    table, page, printed = compared(tmp_path, submissions)

    assert [*table[0]][:3] == ["student_a", "student_b", "score"]
    assert sorted(names(row) for row in table[:3]) == [
        (f"sample-0{n}", f"sample-0{n + 1}") for n in (1, 3, 5)
    ]
    scores = [float(row["score"]) for row in table]
    assert scores == sorted(scores, reverse=True)
    assert scores[2] > 0.7 > 0.2 > scores[3]
    (first,) = (row for row in table if names(row) == ("sample-01", "sample-02"))
    assert (first["same_wrong_answers"], first["note"]) == ("3.1", "declared by one")
    assert "Question 3.1: the same wrong values, in these two only." in page
    assert "Collaborators:</span> Invented, Bo &lt;b&gt;</p>" in page
    assert f"<b><i>2</i>    {lines(1)[0].replace('step', 'v')}</b>" in page
    assert "The assignment hw9 was not found" in printed
    assert before == {path: path.read_bytes() for path in before}


def test_starter_code_counts_for_nothing(tmp_path):
    assignment = tmp_path / "reference/hw9"
    put(assignment / "assignment.toml", TOML)
    put(assignment / "solution.py", python(1, "given") + python(5, "asked"))
    put(assignment / "provided/given.m", octave(2, "given"))
    cell = {"cell_type": "code", "source": python(3)}
    put(assignment / "starter/hw.ipynb", json.dumps({"cells": [cell]}))
    put(tmp_path / "lecture.py", python(4))
    given = python(1, "given") + python(3) + python(4)
    submissions = [
        *(student(n, given) for n in (1, 2)),
        *(student(n, octave(2, "given"), "given.m") for n in (3, 4)),
        *(student(n, python(5, "asked")) for n in (5, 6)),
    ]
    table, _, printed = compared(tmp_path, submissions, "--starter", "lecture.py")
    assert [names(row) for row in table] == [("sample-05", "sample-06")]
    assert "not found" not in printed


def test_earlier_terms_are_compared_with_this_one_only(tmp_path):
    store(tmp_path / "2028/hw9", student(1, python(1)), student(7, python(7)))
    old = student("old-id", python(3), ids={"email": "S3@example.edu"})
    store(tmp_path / "2029/hw9", old, student(8, python(7)), student(9, python(2)))
    repeating = student(3, python(3), ids={"email": "s3@example.edu"})
    submissions = [student(1, python(1)), student(2, python(2)), repeating]
    table, _, _ = compared(tmp_path, submissions, "--earlier", "2028/hw9", "--earlier", "2029/hw9")
    assert {(*names(row), row["note"]) for row in table if float(row["score"]) > 0.3} == {
        ("sample-01", "sample-01 (2028/hw9)", "same student"),
        ("sample-02", "sample-09 (2029/hw9)", "earlier term"),
        ("sample-03", "old-id (2029/hw9)", "same student"),
    }
    assert not any("(" in row["student_a"] for row in table)


def test_odd_hand_ins_stop_nothing_and_their_text_stays_text(tmp_path):
    code = python(1).replace("\n", "  # </pre><script>\n")
    submissions = [
        student("=1+1", code, "<img>.py", writeups=["writeups/gone/collaborators.txt"]),
        student("<i>\x1b[2J", code),
        student(3, "x = " + "(" * 20_000),
        student(4, "# " + "x" * 400_000),
        student(5, ""),
    ]
    put(tmp_path / "results/hw9/similarity.csv", "my notes")
    table, page, printed = compared(tmp_path, submissions)
    assert names(table[0]) == ("'=1+1", "<i>\\x1b[2J")
    assert not any(text in page + printed for text in ("<script", "<img", "\x1b"))
    assert "(collaborators.txt cannot be read)" in page
    assert "no code of 1 student: sample-05" in page
    assert "300,000 characters of a file are compared, for 1 student: sample-04" in page
    assert (tmp_path / "results/hw9/similarity-2.csv").read_text() == "my notes"


@pytest.mark.parametrize(
    ("text", "declares"),
    [
        ("I worked with sample-02.", True),
        ("bo7 and others", True),
        ("invented, BO", True),
        ("sample-021, sample-03", False),
        ("Bo Other\nAl Invented", False),
    ],
)
def test_a_declaration_needs_an_id_or_a_whole_name(tmp_path, text, declares):
    put(tmp_path / "Collaborators.md", text)
    first = ComparedStudent(student(1, "", writeups=["Collaborators.md"]), tmp_path)
    second = student(2, "", name="Bo Invented", ids={"email": "bo7@example.edu"})
    assert first.declares(ComparedStudent(second, tmp_path)) is declares


def test_bad_input_is_named(tmp_path):
    store(tmp_path / "hw9", *others(2))
    printed = grader("similarity", "hw9", "--earlier", "./hw9", cwd=tmp_path, status=2)
    assert "--earlier hw9 is the folder that is being compared" in printed
    with pytest.raises(InputError, match="neither nowhere nor"):
        given_code("hw9", "nowhere", [])
    with pytest.raises(InputError, match="is no Python or Octave file"):
        given_code("hw9", None, [tmp_path / "absent"])
