"""Only what has changed is graded again, and a regrade loses nothing."""

import importlib
import os
import shutil
import time

import pytest
from batch.tiny import BREAK, CHECKS, CONFIG, code
from classroom import LINUX, write

from grader.assignment import suite
from grader.batch.grading_process import Job, Setup
from grader.batch.result_cache import ResultCache
from grader.errors import InputError
from grader.freezing import store
from grader.languages.octave.runner import octave_version


def test_only_new_work_is_graded(course, capsys):
    ambiguous = {"a.py": code(), "b.py": code(right=False)}
    course.hand_in(s1=code(), s2=code(right=False), s3=ambiguous)
    first = course.grade()
    assert course.scores() == {"s1": 4, "s2": 0, "s3": None}
    assert {threads for _, threads in course.told("started")} == {1}
    assert capsys.readouterr().err == ""

    course.count("started"), course.count("graded")
    (course.assignment / "statement.md").write_text("No score depends on this.")
    assert course.grade() == first
    assert course.count("started") == 0
    assert capsys.readouterr().err.startswith("3 of 3 submissions")

    shutil.copytree(course.handins / "s1", course.handins / "twin")
    course.hand_in(s2=code())
    twin = course.grade(jobs=4)["twin"]
    assert (course.count("started"), course.count("graded")) == (1, 1)
    assert course.scores() == {"s1": 4, "s2": 4, "s3": None, "twin": 4}
    assert twin.student == twin.origin.student == "twin"
    entries = list(course.out.glob(".kept/results/*"))
    assert len(entries) == 3

    for entry in entries:
        entry.write_bytes(b"")
    assert course.grade()["s1"] == first["s1"]

    (course.assignment / "assignment.toml").write_text(CONFIG.replace("4", "5"))
    assert course.grade()["s1"].score == 5


def test_what_the_machine_did_is_not_kept(course, monkeypatch):
    course.hand_in(broke=code(BREAK), octave={"double.m": "function y = double(x)\n y = 2 * x;\n"})
    monkeypatch.setenv("PATH", str(course.tmp))
    octave_version.cache_clear()
    graded = course.grade()
    octave_version.cache_clear()
    assert graded["broke"].questions[0].status == "grader-error"
    assert "Install it" in graded["octave"].problem
    assert not list(course.out.glob(".kept/results/*"))


def test_results_are_found_by_all_that_they_depend_on(course, monkeypatch):
    cases = course.folder / "cases"
    cases.write_text("cases")

    def place(files=None, confined=True, interpreters=None):
        job = Job(files or {"a": b"bc"}, interpreters or {}, store.edition(course.assignment))
        return ResultCache(course.out, Setup(course.assignment, cases, [], confined)).place(job)

    places = [place(), place({"ab": b"c"}), place({"a": b"bc", "d": b""}), place(confined=False)]
    places += [place(interpreters={"octave-cli": version}) for version in ("7", "8")]
    assert place() == places[0]
    cases.write_text("from other data")
    places.append(place())
    (course.assignment / "test_double.py").write_text(CHECKS + "# edited\n")
    places.append(place())
    (course.assignment / "shared").symlink_to(course.signs)
    (course.signs / "helper.py").write_text("")
    places.append(place())

    (course.assignment / "assignment.toml").write_text(CONFIG.replace("numpy", "extra"))
    monkeypatch.syspath_prepend(course.tmp)
    (installed := course.tmp / "extra-1.dist-info").mkdir()
    (installed / "RECORD").write_text("")
    for version in (1, 2):
        (installed / "METADATA").write_text(f"Name: extra\nVersion: {version}\n")
        places.append(place())
    assert len(set(places)) == len(places)


@pytest.mark.slow
@pytest.mark.parametrize("installed", [None, "editable", "egg-info"])
def test_an_edit_to_a_package_that_no_version_tells_of_regrades(course, monkeypatch, installed):
    (site := course.folder / "site").mkdir()
    if installed:
        about = site / ("helpers-1.dist-info" if installed == "editable" else "helpers.egg-info")
        write(about, {"METADATA": "Name: helpers\nVersion: 1\n"})
    if installed == "editable":
        write(about, {"RECORD": "", "direct_url.json": '{"dir_info": {"editable": true}}'})
    monkeypatch.syspath_prepend(site)
    (course.assignment / "assignment.toml").write_text(CONFIG.replace("numpy", "helpers"))
    course.hand_in(s1="import helpers\ndef double(x):\n    return helpers.TWO * x\n")
    for text, score in [("TWO = 3", 0), ("TWO = 1 + 1", 4)]:
        write(site, {"helpers/__init__.py": text})
        importlib.invalidate_caches()
        assert course.grade()["s1"].score == score


@pytest.mark.slow
def test_another_engine_grades_afresh(course, other_engine):
    course.hand_in(s1=code(), s2=code(right=False))
    # Cases that an assignment carries are used as they are, so only the engine differs.
    shutil.copy(store.graded(course.assignment), course.assignment / suite.FILE)
    course.grade()
    course.count("graded")
    with course.start("--jobs", "1", env=other_engine) as command:
        assert command.communicate()[1] == ""
    assert course.count("graded") == 2


def test_cases_that_nobody_uses_are_forgotten(course, monkeypatch):
    monkeypatch.setenv("MLGRADER_CACHE", str(course.tmp))
    (cases := course.tmp / "cases").mkdir()
    for days in range(2, 15):
        for path in (cases / f"old-{days}.frozen", cases / f"old-{days}.lock"):
            path.touch()
            os.utime(path, (0, time.time() - days * 24 * 3600))
    new = store.graded(course.assignment)
    assert {path.stem for path in cases.iterdir()} == {
        new.stem,
        *(f"old-{n}" for n in range(2, 12)),
    }


def test_a_class_is_not_overwritten_by_accident(course):
    course.hand_in(**{name: {"tiny.py": code()} for name in ("s1", "s2", "s3")})
    course.grade()
    before = (course.out / "results.json").read_bytes()
    with pytest.raises(InputError, match="results of 3 students, and this run would drop 2"):
        course.grade(course.handins / "s1", one=True)
    shutil.copytree(course.handins / "s1", course.folder / "late" / "s4")
    with pytest.raises(InputError, match="would drop 3"):
        course.grade(course.folder / "late")
    tiny, course.assignment = course.assignment, course.folder / "other"
    shutil.copytree(tiny, course.assignment)
    with pytest.raises(InputError, match="results of tiny, not of other"):
        course.grade()
    assert (course.out / "results.json").read_bytes() == before

    course.assignment = tiny
    assert list(course.grade(course.folder / "late", replace=True)) == ["s4"]
    assert list(course.grade(course.handins / "s1", one=True)) == ["s1"]


def test_the_graders_own_folders_are_never_students(course, monkeypatch):
    course.hand_in(s1=code())
    for out in (course.handins, course.handins / "results/tiny", course.assignment / "results"):
        with pytest.raises(InputError, match=r"the results folder, .* is inside"):
            course.grade(out=out)
    with pytest.raises(InputError, match=r"the assignment, .* is inside"):
        course.grade(course.folder, out=course.folder / ".out", one=True)
    for _ in range(2):
        assert list(course.grade(out=course.handins / ".results")) == ["s1"]
    monkeypatch.setenv("MLGRADER_CACHE", str(course.handins / "store"))
    with pytest.raises(InputError, match="Set MLGRADER_CACHE"):
        course.grade()


@pytest.mark.skipif(not LINUX, reason="only Linux has affinity")
def test_jobs_default_to_the_cores_allowed(course):
    course.hand_in(s1=code(), s2=code())
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        course.grade(jobs=None)
    finally:
        os.sched_setaffinity(0, allowed)
    assert course.count("started") == 1
