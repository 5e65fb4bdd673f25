"""The marks sheet, as people save it."""

import re
import zipfile
from datetime import date, datetime, timedelta

import openpyxl
import pytest
from gradebook.course import POLICY, assessed, report, store, submission, totals

from grader.errors import InputError
from grader.gradebook import sheets

CLEAN = "student,1.1 mark,1.1 comment\n00123,4.5,Très bien\nann,6,\n"


@pytest.fixture
def hw(tmp_path):
    return store(tmp_path / "hw1", submission("00123"), submission("ann"))


def save_workbook(path, *tabs, formats=None):
    book = openpyxl.Workbook()
    book.active.append(["Instructions"])
    for table in tabs:
        tab = book.create_sheet()
        for row in table:
            tab.append(row)
        for cell, number_format in (formats or {}).items():
            tab[cell].number_format = number_format
    book.save(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", ";").replace("4.5", "4,5").replace("\n", "\r\n").encode(),
        CLEAN.replace("4.5", '"4,5"').encode(),
        CLEAN.replace(",", " , ").encode(),
        (CLEAN.replace("4.5", "\uff14\uff0e\uff15") + "Total,10.5,\n").encode(),
        CLEAN.replace("4.5", "4.50E+00").replace("mark", "mark\uff08max 6\uff09").encode(),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
        ("Marks, by student\n,,\n\n" + CLEAN.replace("\n", "\n,,\n\n")).encode(),
        CLEAN.replace("00123", "123").replace("ann", "ANN").encode(),
        CLEAN.replace("00123", "'00123").replace("student,1.1 mark", "STUDENT,1.1").encode(),
        "1.1 Comments,1.1 Mark (max 6),Student\nTrès bien,4.50,00123\n,6.0,ann".encode(),
    ],
)
def test_every_way_of_saving_gives_the_clean_result(hw, content):
    (hw / "marks.csv").write_bytes(content)
    assert totals(hw) == {"00123": 18.5, "ann": 20}
    assert assessed(hw)["00123"].parts[0].comment == "Très bien"


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        *[(comment, "utf-8") for comment in ("√∑∫ É →", "θ", "€5", "~{ab~}", "Ã©")],
        *[(comment, "cp1252") for comment in ("naïve", "±1°", "é è", "„Fuß“ é", "€5", "René")],
    ],
)
def test_a_short_sheet_is_never_taken_for_another_encoding(hw, comment, encoding):
    (hw / "marks.csv").write_bytes(f"student,comment\nann,{comment}".encode(encoding))
    assert assessed(hw)["ann"].comment == comment


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("잘했어요", "cp949"), ("做得很好", "gbk"), ("よくできました", "shift_jis")],
)
def test_another_script_is_read_in_its_code_page(hw, comment, encoding):
    (hw / "marks.csv").write_bytes(f"student,comment\nann,{comment}".encode(encoding))
    assert assessed(hw)["ann"].comment == comment


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("Café", "mac-roman"), ("Хорошо", "cp1251"), ("Café", "cp1252"), ("Café", "utf-8")],
)
def test_a_guessed_code_page_is_named_with_what_students_will_read(hw, word, encoding):
    (hw / "marks.csv").write_bytes(
        f"student,1.1 mark,comment\nann,1,{word}\n123,1,".encode(encoding)
    )
    told = f'Windows-1252. Students will read "{assessed(hw)["ann"].comment}"'
    assert [told in notice for notice in report(hw).notices] == [True] * (encoding != "utf-8")


@pytest.mark.parametrize(
    ("saved", "total"), [(b"><f>1+1</f><v>2</v>", 16), (b' t="str"><f>""</f><v></v>', "pending")]
)
def test_a_formula_counts_by_its_saved_value(hw, saved, total):
    save_workbook(hw / "draft", [["student", "1.1 mark"], ["ann", "=1+1"]])
    with zipfile.ZipFile(hw / "draft") as old, zipfile.ZipFile(hw / "marks.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"><f>1\+1</f><v ?(/>|></v>)", saved, old.read(name)))
    (hw / "draft").unlink()
    assert totals(hw)["ann"] == total


def test_a_workbook_with_a_title_numeric_ids_and_a_tab_for_each_marker(hw):
    header = ["Student", "1.1 mark"]
    save_workbook(hw / "Marks.XLSX", [["Title"], [], header, [123, 4.5]], [header, ["ann", 6]])
    assert totals(hw) == {"00123": 18.5, "ann": 20}


def test_a_workbook_tells_a_day_from_its_midnight(hw):
    (hw / "policy.toml").write_text(POLICY)
    noon = datetime(2030, 3, 12, 12)
    table = [
        ["student", "1.1 mark", "submitted", "extension"],
        ["ann", 6, noon, date(2030, 3, 12)],
        ["00123", 6, noon, datetime(2030, 3, 12)],
    ]
    save_workbook(hw / "marks.xlsx", table)
    assert totals(hw) == {"ann": 20, "00123": 10}


@pytest.mark.parametrize("extension", [datetime(2030, 3, 11, 6, 30), timedelta(hours=36.5)])
def test_a_workbooks_time_or_duration_includes_its_last_minute(hw, extension):
    (hw / "policy.toml").write_text(POLICY)
    table = [
        ["student", "1.1 mark", "submitted", "extension"],
        ["ann", 6, datetime(2030, 3, 11, 6, 30, 59), extension],
        ["00123", 6, datetime(2030, 3, 11, 6, 31), extension],
    ]
    save_workbook(hw / "marks.xlsx", table)
    assert totals(hw) == {"ann": 20, "00123": 10}


@pytest.mark.parametrize(
    ("value", "number_format"), [(0.5, "0%"), (date(2030, 5, 4), "d-mmm"), ("#DIV/0!", "General")]
)
def test_a_workbook_cell_that_is_not_points_is_refused(hw, value, number_format):
    table = [["student", "1.1 mark"], ["ann", value]]
    save_workbook(hw / "marks.xlsx", table, formats={"B2": number_format})
    with pytest.raises(InputError, match=r"row 2: 1\.1 mark .* is not a number"):
        totals(hw)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("T\n\nstudent,1.1 mark\nann,6.5", r'row 4: 1.1 mark "6.5" is above the maximum of 6'),
        ("student,1.2 override\nann,11", "row 2: .* maximum of 10"),
        ("student,total override\nann,26", "row 2: .* maximum of 25"),
        ("student,1.1 mark\nann,-1", "row 2: .* is negative"),
        ("student,1.1 mark\nann,nan\n00123,good", "row 2: .* not a number.\n.*row 3"),
        ("student,1.1 mark,comment\nann,4,5,\n00123,3,", "row 2: it has 4 cells"),
        ('student,comment\nann,"open\n00123,fine', "row 2: .* stray quotation mark"),
        ("student,1.1 mark\nann,4\nAnn,5", "row 3: ann already has a row"),
        ("student,1.1 mark\n,4", "row 2: .* names no student"),
        ("student,1.1 mark\n1.23457E+11,4", "row 2: .* rounded an id"),
        ("student,1.1 mark,1.1\nann,4,5", 'row 1: two columns are headed "1.1 mark"'),
        ("student,extension\nann,soon", "is not like 1 week, 2 days"),
        ("student,comment,extention\nann,,2 days", 'Did you mean "extension"'),
        ("student,extension\nann,2", "needs a unit"),
        ("student,submitted\nann,2030-03-10", "no time of day"),
        ("student,submitted\nann,March 10 5pm", "not a whole date"),
        ("student,submitted\nann,3/10/2030 17:00", "could be swapped"),
        ("student,submitted\nann,2030-03-10 17:00 XYZ", "unknown zone"),
        ("ann,4\n", "no header found"),
        ("", "no header found"),
    ],
)
def test_a_fault_is_named_with_its_row(hw, content, cause):
    (hw / "marks.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        totals(hw)


@pytest.mark.parametrize(("name", "cause"), [("marks.ods", "Save it as"), ("marks.xlsx", "whole")])
def test_an_unreadable_sheet_is_never_passed_over(hw, name, cause):
    (hw / name).write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(InputError, match=cause):
        totals(hw)


def test_ids_that_differ_only_in_zeros_are_not_guessed(tmp_path):
    hw = store(tmp_path / "hw1", submission("007"), submission("07"))
    (hw / "marks.csv").write_text("student,1.1 mark\n007,1\n07,2\n")
    assert totals(hw) == {"007": 15, "07": 16}
    (hw / "marks.csv").write_text("student,1.1 mark\n7,1\n")
    with pytest.raises(InputError, match='"7" fits 007 and 07'):
        totals(hw)


def test_sheets_past_the_limits_are_refused(hw):
    (hw / "marks.csv").write_text("student,comment\n" + "x,\n" * sheets.MAX_ROWS)
    with zipfile.ZipFile(hw / "marks.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/sharedStrings.xml", bytes(sheets.MAX_BYTES + 1))
    with pytest.raises(InputError, match=r"limit of 100,000 rows.\n.*limit of 100,000,000 bytes"):
        totals(hw)


@pytest.mark.parametrize(
    ("cell", "written"),
    [("=1+1", "'=1+1"), (" @x", "' @x"), ("a;-b", "a;'-b"), ("\x1b[2J", "\\x1b[2J"), ("-2", "-2")],
)
def test_no_cell_becomes_a_formula(cell, written):
    assert sheets.as_csv([[cell]]).decode("utf-8-sig") == f"{written}\r\n"
