"""A class: a plain folder, or a platform's download."""

import pickle
from datetime import UTC, datetime

import pytest
from intake.intake_kit import CODE, OLD, lay_out, tarred, zipped

from grader.errors import InputError
from grader.intake import open_class

PDF = b"%PDF-1.4"
MINE = {"hw2.py": CODE}


def take(path):
    """Each student's files, or why they are refused; their origins; and the strays."""
    files = {}
    with open_class(path, "hw2", ["prior", "classify"]) as roster:
        for handin in pickle.loads(pickle.dumps(roster.handins)):
            try:
                files[handin.origin.student] = handin.read()
            except InputError as error:
                files[handin.origin.student] = str(error)
    assert list(files) == sorted(files)
    assert len(files) == len(roster.handins)
    return files, {h.origin.student: h.origin for h in roster.handins}, roster.strays


@pytest.fixture(params=["folder", "zip", "wrapped folder", "wrapped tgz", "zip in a folder"])
def download(request, tmp_path):
    def make(files):
        if "wrapped" in request.param:
            files = {f"submissions/{name}": content for name, content in files.items()}
        if "folder" in request.param and "zip" not in request.param:
            return take(lay_out(tmp_path, files))
        packed = tarred(files, "gz") if "tgz" in request.param else zipped(files)
        lay_out(tmp_path, {"submissions.zip": packed})
        return take(tmp_path if "folder" in request.param else tmp_path / "submissions.zip")

    return make


def test_a_plain_class(download):
    files, origins, strays = download(
        {
            "s.01/hw2.py": CODE,
            "s02.py": CODE,
            "s02.pdf": PDF,
            "s03.tar.gz": tarred(MINE, "gz"),
            "s04.m": b"function p = prior(y)\n",
            "s05.zip": zipped(MINE)[:40],
            "s06/hw2.py": CODE,
            "s06.zip": zipped({"hw2.py": OLD}),
            "hw2.tar": tarred(MINE),
            "roster.csv": b"a,b\n",
            "README.md": b"import this\n",
            ".DS_Store": b"",
        }
    )
    assert "s05.zip is truncated" in files.pop("s05")
    assert files == {
        "s.01": MINE,
        "s02": {"s02.py": CODE, "s02.pdf": PDF},
        "s03": MINE,
        "s04": {"prior.m": b"function p = prior(y)\n"},
        "s06": MINE,
        "s06.zip": {"hw2.py": OLD},
    }
    assert origins["s02"].submitted_at is None
    assert strays == ["README.md", "hw2.tar", "roster.csv"]


def test_autolab(download):
    files, origins, strays = download(
        {
            "s_01@example.edu_9_hw2.tar": tarred({"old.py": OLD}),
            "s_01@example.edu_10_hw2.tar": zipped(MINE),
            "s02@example.edu_s02@example.edu_1_hw2.tar": CODE,
            "3_s03@example.edu_my_list.py": CODE,
            "notes.txt": b"",
        }
    )
    assert files == {
        "s_01@example.edu": MINE,
        "s02@example.edu": MINE,
        "s03@example.edu": {"my_list.py": CODE},
    }
    origin = origins["s_01@example.edu"]
    assert (origin.platform, origin.attempt) == ("autolab", "10")
    assert origin.ids == {"email": "s_01@example.edu"}
    assert strays == ["notes.txt"]


METADATA = b"""---
submission_1:
  :submitters:
  - :name: Sample One
    :sid: 00123
    :email: s01@example.edu
  :created_at: 2030-01-17 23:00:00.000000000 -08:00
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    output: |
      :created_at: never \x1b[0m

      ...
  :history:
  - :created_at: 2030-01-01 00:00:00.000000000 Z
...
submission_2:
  :submitters:
  - :name: Sample One
    :sid: '00123'
    :email: s01@example.edu
  - :name: Sample Two
    :sid:
    :email: s02@example.edu
  :created_at: 2030-01-18 01:00:00.000000000 Z
submission_3:
  :submitters:
  - {":name": Sample Three, ":email": s03@example.edu}
"""


def test_gradescope(download):
    files, origins, strays = download(
        {
            "assignment_7_export/submission_metadata.yml": METADATA,
            "assignment_7_export/submission_1/hw2.py": CODE,
            "assignment_7_export/submission_2/group.py": OLD,
            "assignment_7_export/submission_9/hw2.py": OLD,
        }
    )
    assert "submission_3, which is not in the export" in files.pop("s03@example.edu")
    assert files == {"s01@example.edu": MINE, "s02@example.edu": {"group.py": OLD}}
    origin = origins["s01@example.edu"]
    assert (origin.name, origin.ids["sid"]) == ("Sample One", "00123")
    assert origin.submitted_at == datetime(2030, 1, 18, 7, tzinfo=UTC)
    assert origins["s02@example.edu"].ids == {"email": "s02@example.edu"}
    assert strays == ["submission_9/"]


def test_damaged_gradescope_metadata(tmp_path):
    with pytest.raises(InputError, match=r"submission_metadata\.yml cannot be read"):
        take(lay_out(tmp_path, {"submission_metadata.yml": b"a: [", "submission_1/a.py": CODE}))


def test_canvas(download):
    files, origins, strays = download(
        {
            "samplesam_LATE_1001_5001_hw2-1.py": CODE,
            "samplesam_LATE_1001_5002_helpers-3.py": b"",
            "samplesam_LATE_1001_5003_part-1.pdf": PDF,
            "samplesam_1002_5004_prior-0f8fad5b-d9cb-469f-a165-70867728950e.m": b"",
            "team_2_1003_5005_hw2-2.tar.gz": tarred(MINE, "gz"),
            "sampleé_1004_text.html": b"",
            "twice_1005_5006_hw2.py": OLD,
            "twice_1005_5007_hw2-1.py": CODE,
            "LATE_anon_aB3xZ_5008_hw2.py": CODE,
            "scratch.py": CODE,
        }
    )
    assert files == {
        "samplesam_1001": {"hw2.py": CODE, "helpers.py": b"", "part-1.pdf": PDF},
        "samplesam_1002": {"prior.m": b""},
        "team_2_1003": MINE,
        "sampleé_1004": {"text.html": b""},
        "twice_1005": {"hw2.py": OLD, "hw2-1.py": CODE},
        "anon_aB3xZ": MINE,
    }
    assert [s for s, origin in origins.items() if origin.late] == ["anon_aB3xZ", "samplesam_1001"]
    assert origins["team_2_1003"].ids == {"canvas_id": "1003"}
    assert origins["samplesam_1001"].attempt == "5001"
    assert origins["sampleé_1004"].attempt == "text.html"
    assert (origins["anon_aB3xZ"].attempt, origins["anon_aB3xZ"].ids) == ("5008", {})
    assert strays == ["scratch.py"]


def test_moodle(download):
    files, origins, strays = download(
        {
            "Sample Oné_4001_assignsubmission_file/hw2.py": CODE,
            "Sample Oné_4001_assignsubmission_onlinetext/onlinetext.html": b"",
            "Sample Twin_4002_assignsubmission_file_/hw2.py": CODE,
            "Sample Twin_4003_assignsubmission_file_my_work.zip": zipped({"hw2.py": OLD}),
            "Participant_4004_assignsubmission_file_hw2.py": CODE,
        }
    )
    assert files == {
        "Sample Oné": {"hw2.py": CODE, "onlinetext.html": b""},
        "Sample Twin_4002": MINE,
        "Sample Twin_4003": {"hw2.py": OLD},
        "Participant_4004": MINE,
    }
    assert origins["Sample Twin_4003"].name == "Sample Twin"
    assert origins["Sample Oné"].ids == {"moodle_id": "4001"}
    assert strays == []


def test_blackboard(download):
    files, origins, strays = download(
        {
            "Home_work 2_s_01_attempt_2030-01-16-09-00-00_classify.py": OLD,
            "Home_work 2_s_01_attempt_2030-01-17-09-00-00_hw2.py": CODE,
            "Home_work 2_s_01_attempt_2030-01-17-09-00-00.txt": b"Name: Sample One (s_01)\r\n",
            "Home_work 2_s_02_attempt_2030-01-16-09-00-00_hw2.py": CODE,
            "Home_work 2_s_02_attempt_2030-01-17-09-00-00.txt": b"",
        }
    )
    assert files == {"s_01": MINE, "s_02": "The hand-in is empty."}
    origin = origins["s_01"]
    assert (origin.name, origin.ids) == ("Sample One", {"username": "s_01"})
    assert origin.submitted_at == datetime(2030, 1, 17, 9)
    assert strays == []


@pytest.mark.parametrize(
    "names",
    [
        ["hw2_2030_01_s01.py", "hw2_2030_01_s02.py"],
        ["s01.py", "s02.py", "s03_1_2_final.py"],
        ["solution.py", "s01.py"],
        ["S01.py", "s01.py"],
        ["s01.py"],
    ],
)
def test_lone_files_are_each_a_student(tmp_path, names):
    lay_out(tmp_path, {"class.zip": zipped(dict.fromkeys([*names, "z.py"], CODE))})
    assert set(take(tmp_path / "class.zip")[0]) == {"z", *(name[:-3] for name in names)}


@pytest.mark.parametrize(
    "names",
    [
        ["s01/hw2.py"],
        ["s01/hw2/hw2.py"],
        ["s01/a/prior.py", "s01/b/prior.py"],
        ["s01/hw2.py", "s01/plot_1_2_final.py"],
        ["s01.py"],
    ],
)
def test_a_class_of_one(tmp_path, names):
    assert list(take(lay_out(tmp_path, dict.fromkeys(names, CODE)))[0]) == ["s01"]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        ["hw2.py"],
        ["HW2 (1).py", "old/hw2.py", "try1/hw2.py", "writeup.pdf"],
        ["prior.m", "classify.m", "mine.m"],
        ["hw2/bayes.py", "writeup.pdf"],
        ["hw2/hw2.py", "hw2/old/hw2.py"],
        ["bayes.py", "writeup.pdf"],
    ],
)
def test_one_submission_is_pointed_to_the_option(tmp_path, names, packed):
    files = dict.fromkeys(names, CODE)
    lay_out(tmp_path, {"s01.zip": zipped(files)} if packed else files)
    with pytest.raises(InputError, match="--one"):
        take(tmp_path / "s01.zip" if packed else tmp_path)


def test_what_is_no_class(tmp_path):
    with pytest.raises(InputError, match="holds no submissions"):
        take(tmp_path)
    lay_out(tmp_path, {"s01.py": CODE, "class.zip": zipped(MINE)[:-9]})
    with pytest.raises(InputError, match="--one"):
        take(tmp_path / "s01.py")
    with pytest.raises(InputError, match=r"class\.zip is truncated"):
        take(tmp_path / "class.zip")


def test_a_refusal_is_for_that_student_alone(tmp_path):
    lay_out(tmp_path, {"reference/solution.py": CODE, "class/s01/hw2.py": CODE})
    (tmp_path / "class/s02").symlink_to(tmp_path / "reference")
    (tmp_path / "class/s03").mkdir()
    assert take(tmp_path / "class")[0] == {
        "s01": MINE,
        "s02": "s02 is a link, and links are never followed.",
        "s03": "The hand-in is empty.",
    }


def test_bad_members_of_a_packed_class(tmp_path):
    members = {"s01/hw2.py": CODE, "s02/../s01/hw2.py": OLD, "s03/": b"", "../a.py": OLD}
    lay_out(tmp_path, {"class.zip": zipped(members)})
    files, _, strays = take(tmp_path / "class.zip")
    assert "climbs out" in files.pop("s02")
    assert files == {"s01": MINE, "s03": "The hand-in is empty."}
    assert strays == ["../a.py"]
