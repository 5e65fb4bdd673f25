"""The older, translated and doubtful forms of each platform's download."""

from datetime import UTC, datetime

import pytest
from intake.intake_kit import CODE, OLD, lay_out, zipped

from grader.errors import InputError
from grader.intake import open_class

PDF = b"%PDF-1.4"
MINE = {"hw2.py": CODE}


@pytest.fixture(params=["folder", "zip"])
def take(request, tmp_path):
    def take(files, layout=None):
        """Each student's files or problem, their origins, and the roster."""
        files = files if isinstance(files, dict) else dict.fromkeys(files, CODE)
        path = tmp_path / str(len(list(tmp_path.iterdir())))
        lay_out(path, files) if request.param == "folder" else path.write_bytes(zipped(files))
        with open_class(path, "hw2", ["prior", "naive_bayes"], layout) as roster:
            found = {h.origin.student: h.problem or h.read() for h in roster.handins}
        return found, {h.origin.student: h.origin for h in roster.handins}, roster

    return take


def autolab_name(email, version, file, release):
    pieces = [email] * (release != "new") + [str(version), file]
    pieces = "_".join(pieces).split("_")
    if release != "oldest":
        pieces.insert(-2, email)
    return "_".join(pieces)


@pytest.mark.parametrize("release", ["new", "old", "oldest"])
def test_autolab_with_underscores_anywhere(take, release):
    for emails in (
        ["ada"],
        ["ada_l", "ben", "12_cy", "di_3"],
        ["st_01", "st_02"],
        ["10001", "20002"],
    ):
        emails = [f"{user}@example.edu" for user in emails]
        for file in ("hw2.py", "my_list.py", "my_linked_list.py", "hw_2_final.py", "ml_hw_a_b.py"):
            files = {autolab_name(email, 9, file, release): OLD for email in emails}
            files |= {autolab_name(email, 10, file, release): CODE for email in emails}
            assert take(files)[0] == {email: {file: CODE} for email in emails}


def test_autolab_knows_an_expected_name_from_the_start_of_an_address(take):
    assert list(take(["1_ada_l@example.edu_naive_bayes.py"])[0]) == ["ada_l@example.edu"]
    assert list(take(["12_ada@example.edu_3_hw2.py"])[0]) == ["12_ada@example.edu"]


@pytest.mark.parametrize(
    ("word", "first_line"),
    [
        ("尝试", "姓名\uff1aAda Example\uff08s_01\uff09"),
        ("tentative", "\ufeffNom\xa0: Ada Example (s_01)"),
        ("lần thử", "Tên: Ada Example (s_01)"),
    ],
)
def test_blackboard_in_other_languages(take, word, first_line):
    receipt = f"{first_line}\r\nX: Home_work\r\n\r\nX:\r\n\tX: mine\r\n\tX: notes.pdf\r\n\r\n"
    receipt += "X:\r\n\tX: résumé.pdf\r\n\tX: 5f3a.pdf\r\n\r\n"
    files, origins, roster = take(
        {
            f"Home_work_s_01_{word}_2030-01-16-09-00-00_hw2.py": OLD,
            f"Home_work_s_01_{word}_2030-01-17-09-00-00_hw2.py": CODE,
            f"Home_work_s_01_{word}_2030-01-17-09-00-00.txt": receipt.encode(),
            f"Home_work_s_02_{word}_2030-01-17-10-00-00/hw2.py": CODE,
            "5f3a.pdf": PDF,
            "notes.pdf": PDF,
        }
    )
    assert files == {"s_01": MINE | {"résumé.pdf": PDF}, "s_02": MINE}
    assert origins["s_01"].name == "Ada Example"
    assert origins["s_01"].submitted_at == datetime(2030, 1, 17, 9)
    assert roster.strays == ["notes.pdf"]


def test_a_blackboard_group_is_not_taken_for_whoever_handed_in(take):
    files = {}
    for n in (1, 2):
        stem = f"Lab_Team_{n}_attempt_2030-01-17-09-00-00"
        files |= {f"{stem}_hw2.py": CODE, f"{stem}.txt": b"Name: Ada Example (ada)\nTask: Lab\n"}
    assert {s: origin.name for s, origin in take(files)[1].items()} == {"Team_1": "", "Team_2": ""}


def test_canvas_in_its_other_forms(take):
    files, origins, _ = take(
        [
            "example--ada-late_1001_5001_hw2.py",
            "exampleben_late_1002_5002_hw2.py",
            "example--late_1003_5003_hw2.py",
            "LATE_1004_5004_hw2.py",
            "1005_5005_hw2.py",
            "example_cy1006_question_77_5006_hw2.py",
            "example_di1007_question_77_5007_hw2.py",
            "20301234_1008_5008_hw2.py",
        ]
    )
    assert {s: (origin.ids["canvas_id"], origin.late) for s, origin in origins.items()} == {
        "example--ada_1001": ("1001", True),
        "exampleben_1002": ("1002", True),
        "example--late_1003": ("1003", False),
        "anon_1004": ("1004", True),
        "anon_1005": ("1005", False),
        "example_cy_1006": ("1006", False),
        "example_di_1007": ("1007", False),
        "20301234_1008": ("1008", False),
    }
    assert all(own == MINE for own in files.values())


def test_a_file_named_like_a_quiz_stays_its_students(take):
    files = take(["ada_1001_5001_question_1_2_a.py", "ada_1001_5002_hw2_question_1_2_b.py"])[0]
    assert list(files) == ["ada_1001"]


def test_gradescope_in_its_other_forms(take):
    metadata = b"""---
submission_1:
  :submitters:
  - :name: !binary |-
      QWTDqSBFeGFtcGxl
    :sid: 7
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2030-01-18 07:00:00.000000000 Z
    zone: !ruby/object:ActiveSupport::TimeZone
      name: Etc/UTC
    time: *1
2.pdf:
  submitters:
  - email: ben@example.edu
  created_at: 2030-01-18 07:00:00 UTC
3.pdf:
  :submitters:
"""
    files, origins, roster = take(
        {
            "submission_metadata.yml": metadata,
            "submission_1/hw2.py": CODE,
            "2.pdf": PDF,
            "3.pdf": PDF,
        }
    )
    assert files == {"7": MINE, "ben@example.edu": {"2.pdf": PDF}}
    assert origins["7"].name == "Adé Example"
    assert {o.submitted_at for o in origins.values()} == {datetime(2030, 1, 18, 7, tzinfo=UTC)}
    assert roster.strays == ["3.pdf"]


def test_brightspace_adds_uploads_up(take):
    files, origins, roster = take(
        {
            "11-90 - Ada Example - Feb 9, 2030 1159 PM/hw2.py": OLD,
            "11-90 - Ada Example - Feb 9, 2030 1159 PM/lib/helpers.py": b"a = 1\n",
            "11-90 - Ada Example - Feb 10, 2030 803 AM/hw2_final.py": CODE,
            "11-90 - Ada Example - Feb 10, 2030 1201 PM/writeup.pdf": PDF,
            "12-90 - Ben Example - Jan 31, 2030 900 PM - first.zip": zipped({"hw2.py": OLD}),
            "12-90 - Ben Example - Feb 1, 2030 1205 AM - Ben - hw 2030 v12.py": CODE,
            "13-90 - Cy Twin- Feb 1, 2030 100 PM/hw2.py": CODE,
            "14-90 - Cy Twin - Feb 1, 2030 100 PM - hw2.py": OLD,
            "index.html": b"<html>",
        }
    )
    assert files == {
        "Ada Example": {"hw2_final.py": CODE, "lib/helpers.py": b"a = 1\n", "writeup.pdf": PDF},
        "Ben Example": {"Ben - hw 2030 v12.py": CODE},
        "Cy Twin_13": MINE,
        "Cy Twin_14": {"hw2.py": OLD},
    }
    assert origins["Ada Example"].submitted_at == datetime(2030, 2, 10, 12, 1)
    assert origins["Ben Example"].submitted_at == datetime(2030, 2, 1, 0, 5)
    assert (roster.strays, roster.summary()) == (
        [],
        "Read as a Brightspace download, with 4 hand-ins.",
    )


def test_brightspace_does_not_choose_between_uploads_that_overlap(take):
    first = {"11-90 - Ada - Feb 9, 2030 100 PM/hw2.py": CODE + b"def naive_bayes(x): pass\n"}
    files = take(first | {"11-90 - Ada - Feb 9, 2030 200 PM/fix.py": CODE})[0]
    assert "defines prior again, but not all that hw2.py does" in files["Ada"]


def test_brightspace_times_are_read_rightly_or_not_at_all(take):
    known = [
        *("Mar 4, 2030 410 PM", "Mar 4, 2030 4_10\u202fPM", "04 March 2030 1610"),
        *("4 mars 2030 16 h 10", "4 maart 2030 1610", "4 mrt. 2030 410 p.m."),
        *("4. März 2030 1610", "4. mar.. 2030 16.10", "4 de  março de 2030 1610"),
        *("4 de marzo de 2030 410 p. m.", "04 Mart 2030 410 ÖS", "2030-03-04 1610"),
        *("2030年3月4日 下午 410", "2030년 3월 4일 오후 410"),
    ]
    unknown = ["03-04-2030 1610", "4 jui 2030 1610", "Feb 30, 2030 410 PM", "Mar 4, 2030 410 XM"]
    names = [f"{n}-9 - S{n} - {when}/hw2.py" for n, when in enumerate(known + unknown)]
    twice = [f"99-9 - Twice - {day} Mawrth 2030 1610/hw2.py" for day in (4, 5)]
    files, origins, roster = take(names + twice)
    times = [origins[f"S{n}"].submitted_at for n in range(len(names))]
    assert times == [datetime(2030, 3, 4, 16, 10)] * len(known) + [None] * len(unknown)
    assert "so the latest hand-in is unknown" in files.pop("Twice")
    assert all(own == MINE for own in files.values())
    assert "No time could be read for 5" in roster.summary()


@pytest.mark.parametrize(
    "names",
    [
        ["hw2_2030_01_ada.py", "hw2_2030_02_ben.py"],
        ["ada_2030_01_hw2.py", "ben_2030_02_hw2.py"],
        ["2030_1001_ada.py", "2030_1002_ben.py"],
        ["123456_20300220_hw2.py", "123457_20300221_hw2.py"],
        ["ada_2030_0221_hw2.py", "ben.py", "cy.py"],
        ["hw2_ada_one_2030-02-21-16-10-00_a.py", "hw2_ada_two_2030-02-21-16-12-00_a.py"],
        ["20301234_0221_hw2.py", "20305678_0221_hw2.py"],
    ],
)
def test_made_up_names_are_no_platforms(take, names):
    assert list(take(names)[0]) == [name[:-3] for name in names]


@pytest.mark.parametrize(
    ("layout", "name", "student"),
    [
        ("moodle", "Ada Example_41_assignsubmission_file_hw2.py", "Ada Example"),
        ("canvas", "exampleada_1001_5001_hw2.py", "exampleada_1001"),
        ("autolab", "ada@example.edu_1_hw2.py", "ada@example.edu"),
    ],
)
def test_a_class_that_half_fits_needs_its_layout_named(take, layout, name, student):
    names = [name, "ben/hw2.py", "cy.py"]
    with pytest.raises(InputError, match=f'"ben" does not. Add --from {layout} '):
        take(names)
    files, _, roster = take(names, layout)
    assert (list(files), roster.strays) == ([student], ["ben/", "cy.py"])
    assert set(take(names, "folder")[0]) == {name[:-3], "ben", "cy"}
    with pytest.raises(InputError, match="is not a Blackboard download, whose entries are named"):
        take(names, "blackboard")


def test_sections_are_not_students(take):
    with pytest.raises(InputError, match="holds several downloads"):
        take([f"section{n % 2}/sample_100{n}_500{n}_hw2.py" for n in range(4)])
    assert list(take([f"{s}/run_{n}_1_a.py" for s in "ab" for n in (1, 2)])[0]) == ["a", "b"]


def test_gradescope_folders_alone_name_nobody(take):
    with pytest.raises(InputError, match=r"has no submission_metadata\.yml"):
        take(["submission_1234567/hw2.py", "submission_1234568/hw2.py"])


def test_documents_alone_are_a_class(take):
    files, _, roster = take(dict.fromkeys(["ada.pdf", "ada.png", "ben.docx", "hw2.pdf"], PDF))
    assert files == {"ada": {"ada.pdf": PDF, "ada.png": PDF}, "ben": {"ben.docx": PDF}}
    assert roster.strays == ["hw2.pdf"]
    with pytest.raises(InputError, match=r"--one.*--from folder"):
        take(dict.fromkeys(["bayes.pdf", "q1.pdf", "writeup.pdf"], PDF))
    assert list(take({"ada.pdf": PDF}, "folder")[0]) == ["ada"]
