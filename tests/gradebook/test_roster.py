"""Class lists as registrars and platforms write them."""

import pytest
from gradebook.course import assessed, store, submission, totals

from grader import results
from grader.errors import InputError
from grader.gradebook import assessing, roster, term
from grader.gradebook.exports import plain
from grader.gradebook.journal import Cell, Content, Journal
from grader.results import Origin

ADA = {"first": "Ada", "last": "Example", "login": "ada", "sid": "0123456"}
BEN = {"first": "Ben", "last": "Sample", "login": "ben", "sid": "0654321"}
CMU_ROW = "S30,10401,A,1,N,{last},{first},,{login},{login}@example.edu" + "," * 24


def read(tmp_path, text, name="roster.csv", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding)
    return roster.read(tmp_path / name)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Last Name,Preferred/First Name,Andrew ID", "{last},{first},{login}"),
        ("", CMU_ROW),
        ("", "S30,{login}@example.edu,{last},{first},Science,CS,2,,1,A"),
        ("", "S30,{login}@example.edu,{last},{first}"),
        ("Email,first_name,last_name,Lecture", "{login}@example.edu,{first},{last},1"),
        ("Student,ID,Section\n Points Possible,,", '"{last}, {first}",9{sid},A'),
        (
            "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section",
            "{last},{first},9{sid},{sid},,A",
        ),
        ("Full Name,SID,Email,Role", "{first} {last},{sid},{login}@example.edu,Student"),
        ("", "{first} {last},{sid},{login}@example.edu,Student"),
        ("", "{login},{first} {last},Student"),
        ("", "{login};{last};{first};Section A"),
        ("Vorname;Name;Matrikel-Nr.", "{first};{last};s{sid}"),
        ("Prénom,Nom,Numéro d\u2019identification", "{first},{last},{sid}"),
        ("Nombre,Apellido(s),Número de ID", "{first},{last},{sid}"),
        ("Etunimi,Sukunimi,Sähköposti", "{first},{last},{login}@example.edu"),
        ('"Name (Last, First)",Net ID', '"{last}, {first}",{login}'),
        ("OrgDefinedId,Username,Last Name,First Name", "#{sid},#{login},{last},{first}"),
        ("identifier,github_username,github_id,name", "{first} {last},{login},7,Ben Sample"),
    ],
)
def test_a_layout(tmp_path, header, row):
    found = read(tmp_path, "\n".join([header, row.format(**ADA), row.format(**BEN)]))
    assert len(found.people) == 2
    assert (found.find("Ada Example"), found.find("Sample,Ben")) == ([0], [1])
    assert found.find("ada") == [0] * ("{login}" in row)
    assert found.find("654321") == [1] * any(f"{c}{{sid}}" in row for c in ",#s")


def test_blackboards_xls_is_text(tmp_path):
    text = '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Example"\t"Ada"\t"ada"\t"1"\n'
    assert read(tmp_path, text, "gc.xls", "utf-16").people[0].student == "ada"


def test_github_classrooms_repositories(tmp_path):
    found = read(tmp_path, "identifier,github_username\nada,a-gh\nben,gh\ncy,c\n")
    claimants = {name: Origin(student=name) for name in ("hw-2-a-gh", "hw-2-c", "hw-2-x-gh")}
    assert found.assign(claimants, "") == {"hw-2-a-gh": 0, "hw-2-c": 2}


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({"student": "222222"}, [2]),
        ({"student": "x", "ids": {"sid": "222222"}}, [2]),
        ({"student": "u333333"}, [3]),
        ({"student": "s111111"}, [0]),
        ({"student": "111111"}, [0, 1]),
        ({"student": "t222222"}, []),
        ({"student": "222222", "name": "Somebody Else"}, []),
        ({"student": "12"}, []),
        ({"student": "ada"}, [0]),
        ({"student": "di"}, []),
        ({"student": "ada@elsewhere.example"}, []),
        ({"student": "x", "ids": {"brightspace_id": "333333"}}, []),
    ],
)
def test_an_id_in_another_form_fits_only_where_nothing_speaks_against_it(
    tmp_path, origin, expected
):
    text = """SID,Name,Email
        s111111,Ada Example,ada@example.edu
        t111111,Ben Example,ben@example.edu
        s0222222,Cy Example,cy@example.edu
        333333,Di Example,di@elsewhere.example
        team12,,"""
    assert read(tmp_path, text).match(Origin(**origin))[1] == expected


def test_nobody_is_taken_for_somebody_else(tmp_path):
    found = read(tmp_path, "username,student id,partner\nab12345,12345,ben@example.edu\nben,,a@b\n")
    assert (found.find("zz12345"), found.find("ben@example.edu")) == ([], [1])
    assert read(tmp_path, "1ada,Ada Example\nben,Ben Sample\ncy,Cy Sample\n").find("1ada") == [0]


def test_a_total_for_an_absent_student_is_theirs(tmp_path):
    hw = store(tmp_path / "hw1", submission("123456"))
    (hw / "marks.csv").write_text("student,1.1 mark,total override\n123456,6,\nx123456,,3\nmax,,4")
    roster = read(tmp_path, "student\n123456\nx123456\nmax\n")
    joined = term.join([assessing.assess(hw, results.load(hw))], roster, 0)
    assert [student.scores["hw1"].total for student in joined.students] == [20, 3, 4]


def marked(tmp_path, students, *rows):
    hw = store(tmp_path / "hw1", *map(submission, students.split()))
    (hw / "marks.csv").write_text("\n".join(["student,1.1 mark,extension", *rows]))
    return [len(grade.entries) for grade in assessed(hw).values()]


@pytest.mark.parametrize(
    ("students", "rows"),
    [
        ("123456", ["x123456,6,"]),
        ("123456", ["x123456,,2 days"]),
        ("x123456", ["123456,6,"]),
        ("123456 222222", ["x123456,6,", "222222,6,"]),
        ("123456 222222 333333 444444", ["x123456,6,", "s222222,6,", "s333333,6,", "s444444,6,"]),
        ("x123456 s222222 s333333 s444444", ["123456,6,", "222222,6,", "333333,6,", "444444,6,"]),
        ("ada ben cy", ["ada@elsewhere.example,6,", "ben@example.edu,6,", "cy@example.edu,6,"]),
    ],
)
def test_an_absent_students_entry_goes_to_nobody_else(tmp_path, students, rows):
    present = students.split()[0]
    with pytest.raises(InputError, match=f"row 2: .* has no hand-in, but {present} has"):
        marked(tmp_path, students, *rows)
    assert marked(tmp_path, students, *rows, f"{present},,")[0] == 0


def test_a_whole_sheet_may_have_its_ids_in_another_form(tmp_path):
    assert marked(tmp_path, "123456 222222", "s123456,6,", "s0222222,6,", "s333333,6,") == [1, 1]
    assert marked(tmp_path, "s123456 s222222", "123456,6,", "222222,6,") == [1, 1]
    assert marked(tmp_path, "ada ben", "ada@example.edu,6,", "ben,6,") == [1, 1]


def test_what_was_entered_in_the_browser_for_an_absent_student_stays_theirs(tmp_path):
    hw = store(tmp_path / "hw1", submission("123456"))
    Journal(hw).save("ta", "", {Cell("x123456", "total override"): Content("3")}, 0)
    assert totals(hw) == {"123456": "pending"}


def test_a_group_gets_only_what_is_a_groups(tmp_path):
    def shared(*hand_ins):
        hw = store(tmp_path / "hw1", *hand_ins)
        roster = read(tmp_path, "student,group\nada,Red\nben,Red\ncy,cy\ndi,cy\n")
        joined = term.join([assessing.assess(hw, results.load(hw))], roster, 0)
        return any(student.scores["hw1"].shared for student in joined.students)

    assert shared(submission("red")) and not shared(submission("red"), submission("ada"))
    assert not shared(submission("cy"))
    assert shared(submission("Red - Ada", name="Red - Ada", platform="brightspace"))


def test_a_roster_that_fits_nobody_is_an_error(tmp_path):
    hw = store(tmp_path / "hw1", submission("ada"))
    joined = term.join([assessing.assess(hw, results.load(hw))], read(tmp_path, "SID\n123456\n"), 0)
    with pytest.raises(InputError, match="Nobody on the roster"):
        plain.export(joined)


def test_a_sheet_goes_by_name_only_where_the_hand_ins_have_no_ids(tmp_path):
    def outcome(**origin):
        hw = store(tmp_path / "hw1", submission("ada", name="Ada Example", **origin))
        (hw / "marks.csv").write_text("NetID,Name,1.1 mark\nada2,Ada Example,6\n")
        return totals(hw)["ada"]

    assert outcome(platform="blackboard", ids={"username": "ada"}) == "pending"
    assert outcome(platform="moodle", ids={"moodle_id": "7"}) == 20
