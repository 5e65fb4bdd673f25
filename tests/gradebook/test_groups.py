"""Group work and other people's cells, from Moodle's download to its worksheet."""

import csv
from pathlib import Path

import pytest
from click.testing import CliRunner
from gradebook.course import rows, store, submission
from intake.intake_kit import CODE, lay_out
from msgspec import structs

from grader.cli.commands import app
from grader.errors import InputError
from grader.intake import open_class

ENGLISH = "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Feedback comments"
GERMAN = "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Kommentar"
NAMES = ["Ada O'Example", "Ben Example", "Cy Example"]
EXPORT = "--format moodle --sheet sheet.csv"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def download(tmp_path):
    def download(totals, marks=""):
        """Results for folders with these names and totals."""
        files = {
            f"{name}_assignsubmission_file/hw2.py": CODE + b"#%d" % n for name, n in totals.items()
        }
        graded = []
        with open_class(lay_out(tmp_path / "class", files), "hw2", ["prior"]) as roster:
            for handin in roster.handins:
                total = int(handin.read()["hw2.py"].partition(b"#")[2])
                scored = submission(handin.origin.student, 0, total)
                graded.append(structs.replace(scored, origin=handin.origin))
        folder = store(tmp_path / "hw2", *graded)
        write(folder / "marks.csv", "student,1.1 mark", [[s.student, 0] for s in graded])
        if marks:
            (folder / "marks-2.csv").write_text(marks)

    return download


def write(path, header, body):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *body])


def sheet(groups=("Red", "Blue", "Red"), header=ENGLISH, blind=False, without=()):
    word = "Participant " if header == ENGLISH else "Teilnehmer/in"
    table = [header.split(",")] + [
        [f"{word}{40 + n}", name, f"{name[:2].lower()}@example.edu", "", group, "", "20,00", ""]
        for n, (name, group) in enumerate(zip(NAMES, groups, strict=False))
    ]
    dropped = {*without, *(1, 2) * blind}
    header, *body = [[cell for n, cell in enumerate(row) if n not in dropped] for row in table]
    write("sheet.csv", ",".join(header), body)


def gradebook(options):
    return CliRunner().invoke(app, ["gradebook", "hw2", *options.split()], catch_exceptions=False)


def grades(tmp_path, options="", heading="Grade"):
    gradebook(f"{EXPORT} --column {heading} {options}")
    return [row[heading] for row in rows(tmp_path / "moodle-upload.csv")]


@pytest.mark.parametrize("header", [ENGLISH, GERMAN], ids=["en", "de"])
@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("copies", [False, True])
def test_each_member_gets_their_own_groups_grade(tmp_path, download, header, blind, copies):
    names = ["Ada OExample", *NAMES[1:]]
    if blind:
        names = ["Participant" if header == ENGLISH else "Teilnehmerin"] * 3
    if copies:
        download({f"Red-{names[0]}_40": 7, f"Blue-{names[1]}_41": 3, f"Red-{names[2]}_42": 7})
    else:
        download({"Red_41": 7, "Blue_42": 3})
    sheet(header=header, blind=blind)
    assert grades(tmp_path, heading=header.split(",")[5]) == ["7", "3", "7"]


@pytest.mark.parametrize(
    ("folders", "groups"),
    [
        (["Ramp;D 1_41", "Default group"], ["R&D_1", "Default group", "R&D_1"]),
        (["Ada OExample_40", "Ben Example_42"], [NAMES[0], NAMES[1], NAMES[0]]),
        (["1_2", "2_1"], ["1", "2", "1"]),
    ],
)
def test_any_name_for_a_group(tmp_path, download, folders, groups):
    download(dict(zip(folders, (7, 3), strict=True)))
    sheet(groups)
    assert grades(tmp_path) == grades(tmp_path, "--roster sheet.csv") == ["7", "3", "7"]
    gradebook("--roster sheet.csv")
    assert [row["hw2 (max 20)"] for row in rows(tmp_path / "gradebook.csv")] == ["7", "3", "7"]


@pytest.mark.parametrize(
    "form",
    [
        {"without": [4]},
        {"without": [4], "blind": True},
        {"groups": ["Red", "Navy", "Red"]},
        {"groups": ["Red", "Blue", "R:ed"]},
    ],
)
def test_a_number_is_not_trusted_against_the_name(tmp_path, download, form):
    download({"Red_41": 7, "Blue_42": 3})
    sheet(**form)
    with pytest.raises(InputError, match="group"):
        gradebook(EXPORT)
    assert not (tmp_path / "moodle-upload.csv").exists()


def test_a_worksheet_of_one_group(tmp_path, download):
    download({"Red_41": 7, "Blue_40": 3})
    sheet(["Red", "Red"])
    assert "Blue has no row" in gradebook(EXPORT).output
    assert grades(tmp_path) == ["7", "7"]


def test_the_marks_sheet_names_a_group_and_excuses_a_member(tmp_path, download):
    marks = "student,roster id,total override\nBlue,Navy,\ncy@example.edu,,12\n"
    download({"Red_41": 7, "Blue_42": 3}, marks)
    sheet(["Red", "Navy", "Red"])
    assert grades(tmp_path, "--roster sheet.csv") == ["7", "3", "12"]


def test_students_alone_go_by_number_and_name(tmp_path, download):
    marks = "student,roster id\nCy Earlier,cy@example.edu\n"
    download({"OExample Adá_40": 7, "ben7 Ben Example_41": 3, "Cy Earlier_42": 10}, marks)
    sheet(without=[4])
    assert grades(tmp_path) == ["7", "3", "10"]


@pytest.mark.parametrize("copies", [False, True])
def test_a_term_needs_the_rosters_groups(tmp_path, download, copies):
    each = {"Red-Ada OExample_40": 7, "Blue-Ben Example_41": 3, "Red-Cy Example_42": 7}
    download(each if copies else {"Red_41": 7, "Blue_42": 3})
    sheet(without=[4])
    with pytest.raises(InputError, match="for group work, a `Group` column"):
        gradebook("--roster sheet.csv")
    if copies:
        assert grades(tmp_path) == ["7", "3", "7"]
    sheet()
    gradebook("--roster sheet.csv")
    assert [row["hw2 (max 20)"] for row in rows(tmp_path / "gradebook.csv")] == ["7", "3", "7"]


def test_a_markers_text_goes_back_as_it_came_and_a_students_stays_text(tmp_path, download):
    download({"=Ada Example_40": 7})
    comment = '- tidy proof; +1\n- label the "axes"\n=> see me'
    write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum grade,Online text,Feedback comments",
        [
            ["Participant 40", "=Ada Example", "", "20", "=1+1", comment],
            ["Participant 41", "Ben Example", "3,50", "20", "=2+2", "=2+2 is 4"],
        ],
    )
    gradebook(EXPORT)
    assert [list(row.values())[1:] for row in rows(tmp_path / "moodle-upload.csv")] == [
        ["'=Ada Example", "7", "20", "'=1+1", comment],
        ["Ben Example", "3,50", "20", "'=2+2", "'=2+2 is 4"],
    ]


def test_canvas_gets_its_own_cells_back(tmp_path, download):
    download({"Ada Example_40": 7})
    write(
        "sheet.csv",
        "Student,ID,SIS Login ID,Section,+hw2 (11)",
        [["Points Possible", "", "", "", "20"], ["=Example, Ada", "1001", "ada", "-A; +B", ""]],
    )
    gradebook("--format canvas --sheet sheet.csv")
    assert (tmp_path / "canvas-upload.csv").read_text().splitlines() == [
        "Student,ID,SIS Login ID,Section,+hw2 (11)",
        '"\'=Example, Ada",1001,ada,-A; +B,7',
    ]
