"""Files and tabs that look as if they count. Ann is a day late: 10 points, or 20 if extended."""

from datetime import datetime

import openpyxl
import pytest
from gradebook.course import POLICY, report, store, submission

from grader import results
from grader.errors import InputError
from grader.gradebook import assessing

MARKS = "student,1.1 mark\nann,6\nbob,6\n"
EXTENSION = "student,extension\nann,2 days\n"


@pytest.fixture
def hw(tmp_path):
    ann = submission("ann", name="Ann Example", submitted_at=datetime(2030, 3, 10, 17))
    folder = store(tmp_path / "hw1", ann, submission("bob"))
    (folder / "policy.toml").write_text(POLICY)
    (folder / "marks.csv").write_text(MARKS)
    return folder


def put(hw, name, content):
    """A name such as `marks.xlsx/Late` is a tab, beside one with the marks."""
    book_name, is_tab, title = name.partition(".xlsx/")
    path = hw / (f"{book_name}.xlsx" if is_tab else name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not is_tab:
        path.write_text(content)
        return
    book = openpyxl.Workbook()
    for tab, text in ((book.active, MARKS), (book.create_sheet(title), content)):
        for line in text.splitlines():
            tab.append(line.split(","))
    book[title].sheet_state = "hidden" if title == "Hidden" else "visible"
    book.save(path)


def outcome(hw):
    assessment = assessing.assess(hw, results.load(hw))
    return assessment.grades[0].total, " ".join(assessment.notices)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("marks.xlsx/Extensions", "NetID,extension\nann,2 days"),
        ("marks.xlsx/Hidden", EXTENSION),
        ("marks.xlsx/Far", "A title\n" * 200 + EXTENSION),
        ("Extension.csv", "Last name,First name,Extension (days)\nExample,Ann,2"),
        ("overrides.csv", "ID,Andrew ID,total override\n1,ann,20"),
        ("extensions.csv.txt", EXTENSION),
    ],
)
def test_it_is_read(hw, name, content):
    put(hw, name, content)
    assert outcome(hw) == (20, "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("marks.xlsx/More", "Kennung,extension\nu99,2 days", 'tab More, row 2: "2 days" does not'),
        ("marks.xlsx/More", "student,late days\nzed,1\nann,2", "tab More, row 3"),
        ("marks.xlsx/More", "ann,2 days", "tab More, row 1"),
        ("marks.xlsx/More", "who,new deadline\nann,March 12\n\n" + MARKS, "tab More, row 2"),
        ("marks.xlsx/Excused", "ann", "tab Excused, row 1"),
        ("marks.xlsx/Hidden", "student,extension\nann,=1+1", "hidden tab Hidden.*no saved value"),
        ("marks.xlsx/Two", "student,comment,student,extension\nbob,,ann,2d", "the same heading"),
        ("late days.xlsx/Days", "who,days\nann,2", r"late days\.xlsx, tab Days, row 2"),
        ("marks-b.csv", "student,comment\nann,Hi\n" + EXTENSION, "row 3: a second header"),
        ("late days.ods", "", "Save it as"),
        ("late.txt", "ann: two days", r"late\.txt, row 1"),
        ("hw1-marks.csv", "student,1.1 mark\nann,5", 'the 1.1 mark "5" for ann does not count'),
        ("Book1.csv", "student,total override\ncy,excused", "for cy does not count"),
        ("from the TAs/extensions.csv", EXTENSION, "Only sheets directly in"),
        ("Copy of extensions.csv", EXTENSION, "Only sheets directly in"),
        ("policy.toml.txt", POLICY.replace("03-09", "03-12"), "looks like a policy"),
    ],
)
def test_what_could_change_a_total_withholds_it(hw, name, content, cause):
    put(hw, name, content)
    with pytest.raises(InputError, match=cause):
        outcome(hw)


@pytest.mark.parametrize(
    ("name", "content", "notice"),
    [
        ("Copy of marks.csv", "student,1.1 mark\nann,0", "Only sheets directly in"),
        ("marks.xlsx/TA", "who,Q1\nann,5", "tab TA, row 2"),
        ("marks.xlsx/TA", MARKS.replace("ann,6", "ann,6,2 days"), "column 3"),
        ("hw1-extensions.docx", "", "is not a sheet"),
        ("extensions.toml", 'ann = "2 days"', "is not a sheet"),
        ("hw1.ods", "", "Save it as"),
        ("Book1.csv", "student,late penalty\nann,0", "row 2"),
        ("Fristen.csv", "Kennung;Verlängerung\nann;2 Tage", "row 2"),
        ("marks.xlsx/Sheet2", "student,granted\nann,2 days", "tab Sheet2, row 2"),
        ("marks.xlsx/Extensions", "Name,Days\nSomebody Else,2", "tab Extensions, row 2"),
        ("class/ann/extensions.csv", EXTENSION, "Only sheets directly in"),
    ],
)
def test_what_is_only_doubtful_is_named_and_not_applied(hw, name, content, notice):
    put(hw, name, content)
    total, notices = outcome(hw)
    assert total == 10 and notice in notices


def test_harmless_files_neither_block_nor_nag(hw):
    harmless = {
        "marks.xlsx/Notes": "Late work: see below\nann,asked for 2 more days\nDue,2030-03-09",
        "marks-b.xlsx/Help": "column,takes\nextension,2 days\ntotal override,excused",
        "sections.csv": "ann,1D",
        "course.csv": "Name,SID,Total Lateness (H:M:S)\nAnn Example,ann,19:00:00",
        "class/ann/bonus.txt": '"Why" it works',
        "marks-d.xlsx/Staff": "name,comment\nAnn Example,Talk to her",
        "marks - Copy.csv": MARKS,
        "marks notes.txt": "Be kind about 1.1.",
        "backup/extensions.csv": EXTENSION,
        "marks.csv.bak": EXTENSION,
        "~$marks.xlsx": "",
        "policy.toml.bak": "due = 1",
        "late-policy.txt": "Due: on Fridays. Ask for extensions.",
        "roster.csv": "Name,NetID,Year,Lab times\nAnn Example,ann,2,Mon 10:00",
        "worksheet.csv": "Full name,Grade,Maximum Grade,Due date\nAnn Example,3,20,9 March 2030",
        "gradebook.csv": "student,hw1 (max 20),term percent\nann,excused,50",
        "autolab-upload.csv": "ann,4,6,excused",
        "class/ann/data.csv": EXTENSION,
    }
    for name, content in harmless.items():
        put(hw, name, content)
    report(hw)
    assert outcome(hw) == (10, "")


def test_an_edited_grades_csv_is_named_before_and_after_it_is_put_aside(hw):
    report(hw)
    (hw / "grades.csv").write_text("student,total\nann,20\n")
    assert "grades.csv was changed by hand" in outcome(hw)[1]
    report(hw)
    assert "grades.csv was changed by hand" in outcome(hw)[1]
