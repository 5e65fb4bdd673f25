"""`grader handout`, as an instructor meets it."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from classroom import MOMENTS, RIGHT, grader

from grader.bundles import engine, public_checks
from grader.bundles.handout import Handout
from grader.errors import InputError

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
HW2 = ROOT / "reference" / "hw2"


def contents(folder):
    files = [p for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("name", [p.parent.name for p in ROOT.glob("reference/*/assignment.toml")])
def test_the_copy_in_the_repository_is_fresh(name):
    fresh = Handout(ROOT / "reference" / name).texts()
    assert contents(ROOT / "handout" / name) == fresh, (
        f"Run `grader handout {name} --out handout --text`, and delete any file left over."
    )


def test_building_again_gives_the_same_bytes(handout_of, tmp_path):
    shutil.copy(handout_of("hw2"), tmp_path)
    assert Handout(HW2).save_tar(tmp_path).read_bytes() == handout_of("hw2").read_bytes()


def test_the_wheel_installs_and_rebuilds_itself(tmp_path):
    name, content = engine.wheel()
    (tmp_path / name).write_bytes(content)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "site", tmp_path / name], check=True)
    code = "import sys, grader.bundles.engine as e; sys.stdout.buffer.write(e.wheel()[1])"
    code += "; assert 'site' in e.__file__"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "site") == content


def test_an_assignment_with_no_public_check_claims_nothing(tmp_path, unpack):
    done = grader("handout", MOMENTS, "--out", tmp_path)
    assert "No public check judges the values of mean, variance" in done.stdout
    top = unpack(tmp_path / "moments.tar")
    (top / "moments" / "moments.py").write_text(RIGHT)
    shown = grader("check", cwd=top).stdout
    assert shown.count("not checked") == 4
    assert "4 / 4" not in shown


def test_octave_is_offered_only_with_every_provided_function(tmp_path):
    done = grader("handout", MOMENTS, "--out", tmp_path, "--text")
    assert "write provided/total.m" in done.stdout
    files = contents(tmp_path / "moments")
    assert set(files) == {"README.md", "moments/moments.py", "moments/collaborators.txt"}
    assert b"Octave" not in files["README.md"] and b"grader check 1`" in files["README.md"]


def test_given_data_is_handed_out_and_not_called_synthetic(tmp_path):
    folder = shutil.copytree(MOMENTS, tmp_path / "moments")
    settings = folder / "assignment.toml"
    settings.write_text(f'data = "sample.csv"\n{settings.read_text()}')
    (tmp_path / "real.csv").write_text("1,2")
    files = Handout(folder, tmp_path / "real.csv").files()
    assert files["sample.csv"] == b"1,2"
    assert b"synthetic" not in files["README.md"]
    assert b"**synthetic**" in Handout(HW2).texts()["README.md"]


def test_nobodys_work_is_overwritten(tmp_path, top, answer):
    handout = Handout(HW2)
    answer()
    for work, inside in [(top / "hw2", "hw2"), (top, top.name)]:
        with tarfile.open(tmp_path / "hw2.tar", "w") as archive:
            archive.add(work, inside)
        with pytest.raises(InputError, match="is not a handout"):
            handout.save_tar(tmp_path)
    before = contents(top.rename(tmp_path / "hw2"))
    with pytest.raises(InputError, match="holds somebody's work"):
        handout.save_text(tmp_path)
    assert contents(tmp_path / "hw2") == before
    with pytest.raises(InputError, match="private files"):
        handout.save_text(HW2.parent)


@pytest.mark.parametrize(
    ("head", "line", "message"),
    [
        ("import solution", "solution.NB_YPrior(y)", "needs solution"),
        ("from solution import ALPHA\ndef helper(): return ALPHA", "helper()", "needs solution"),
        ("", "from mistakes.training import prior_of_class_2", "needs mistakes"),
        ("from strategies import labels", "labels", "needs strategies"),
        ("def test_private(student): pass", "test_private(student)", "needs test_private"),
        ("from solution import *", "ALPHA", "does not work once it is cut out.*ALPHA"),
    ],
)
def test_a_public_check_that_needs_something_private_is_refused(tmp_path, head, line, message):
    frozen = Handout(HW2).suite
    check = frozen.checks[0]
    frozen.checks, check.name = [check], "test_leaky"
    folder = shutil.copytree(HW2, tmp_path / "hw2")
    code = f"{head}\ndef test_leaky(student, **case):\n    {line}\n"
    (folder / f"{check.module}.py").write_text(code)
    with pytest.raises(InputError, match=f"{check.module}.py: test_leaky is public.*{message}"):
        public_checks.files(folder, frozen)


def test_experiments_may_not_import_the_solution():
    with pytest.raises(InputError, match="imports solution, which is private"):
        public_checks.require_self_contained(HW2 / "experiments.py", b"import data, solution", ["data.py"])
