"""`grader check`, pytest and the experiments, as a student meets them."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from classroom import TRUST, grader

pytestmark = pytest.mark.slow
REFERENCE = Path(__file__).parents[2] / "reference"
WRONG_PRIOR = "def NB_YPrior(y):\n    return np.mean(y == 2)"

# Loaded by every Python process, the workers too. Libraries have chosen their platform by then.
NOT_LINUX = """
import os, signal, socket, sys, sysconfig
import click, numpy.random, psutil, subprocess, tempfile
for name in ("resource", "fcntl", "py_landlock", "pyseccomp", "hypothesis", "pytest"):
    sys.modules[name] = None
del os.fork, os.killpg, os.getuid, socket.send_fds, socket.SOCK_SEQPACKET, signal.SIGALRM
sysconfig.get_config_vars()
sys.platform = "elsewhere"
"""


def python(top, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=top, capture_output=True, text=True)


def test_a_right_answer_passes_and_only_its_form_is_claimed_where_that_is_all(top, answer):
    answer("def parameter_counts(V):\n    return V + 5, V")
    done = grader("check", "--fail-under", 100, cwd=top / "hw2")
    assert done.returncode == 0, done.stdout + done.stderr
    (line,) = [line for line in done.stdout.splitlines() if line.startswith("3.2")]
    assert line.endswith("form only")
    assert "63 / 63" in done.stdout
    assert "advice, not a grade" in done.stdout


def test_the_stubs_earn_nothing_and_are_not_packed(top):
    done = grader("check", top, "--fail-under", 1)
    assert done.returncode == 1
    assert "0 / 66" in done.stdout
    assert "NB_YPrior is still an empty stub (hw2/hw2.py" in done.stdout
    assert "nothing was packed" in grader("check", "--pack", cwd=top).stderr


def test_a_mistake_is_named_and_later_questions_point_to_it(top, answer):
    answer(WRONG_PRIOR)
    done = grader("check", "nb_yprior", "-q", "3.6", "--fail-under", 75, cwd=top)
    shown = " ".join(done.stdout.split())
    assert done.returncode == 1
    assert "This is the probability of class 2" in shown
    assert "Smallest input that shows it: NB_YPrior(np.array(" in shown
    assert "train_test_error uses NB_YPrior, which should be fixed first" in shown
    assert "bayes_posterior" not in shown


def test_the_faulty_line_is_found_on_the_public_cases(top, answer):
    answer("def NB_YPrior(y):\n    return np.sum(y == 1) / (len(y) + 1)")
    shown = " ".join(grader("check", "3.4", cwd=top).stdout.split())
    assert "One small change to this line would make every visible check pass: hw2/hw2.py" in shown
    assert "return np.sum(y == 1) / (len(y) + 1)" in shown and "/ len(y)" not in shown


def test_a_file_is_checked_with_its_neighbours_or_else_alone(top, tmp_path):
    (top / "hw2" / "shares.py").write_text("def share(y, c): return (y == c).mean()")
    (top / "hw2" / "prior.py").write_text("import shares\nNB_YPrior = lambda y: shares.share(y, 1)")
    assert grader("check", top / "hw2" / "prior.py", "--fail-under", 100).returncode == 0
    (tmp_path / "draft.py").write_text(f"import numpy as np\n{WRONG_PRIOR}")
    assert "class 2" in grader("check", tmp_path / "draft.py", "-q", "3.4", cwd=top).stdout


def test_bad_usage_is_explained(top, tmp_path):
    for arguments, place, message in [
        ([], tmp_path, "is not in a handout"),
        (["9.9"], top, "The questions are 1.1, 1.2a"),
        (["3.1"], top, "is written"),
    ]:
        done = grader("check", *arguments, cwd=place)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_it_needs_no_fork_no_landlock_and_no_test_library(top, answer, tmp_path):
    # Workers get a clean environment, so PYTHONPATH reaches them only through a wrapper.
    wrapper = tmp_path / "python"
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(NOT_LINUX)
    wrapper.write_text(f'#!/bin/sh\nPYTHONPATH="{tmp_path}/site" exec "{sys.executable}" "$@"\n')
    wrapper.chmod(0o755)
    answer(
        "import os, sys\n"
        "assert sys.platform == 'elsewhere' and not hasattr(os, 'fork')\n"
        "def bernoulli_mle(x): os._exit(0)\n"
        "def binomial_mle(k, n): raise ValueError('\u03b8')"
    )
    main = f"import sys; sys.executable = {str(wrapper)!r}; from grader.cli import main; main()"
    done = subprocess.run(
        [wrapper, "-c", main, "check"],
        cwd=top,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "ended the whole program" in done.stdout
    assert "Note:" not in done.stdout
    assert "58 / 63" in done.stdout


def test_pytest_shows_the_same_feedback(top, answer):
    answer(f"{WRONG_PRIOR}\ndef conditional_expectation(P, a): return 7 + a")
    shown = python(top, "-m", "pytest", "-q").stdout
    assert "FAILED test_hw2.py::test_question[3.4-NB_YPrior]" in shown
    assert "This is the probability of class 2" in shown
    assert "4 failed, 12 passed, 1 skipped" in shown
    assert "assert" not in shown


def test_the_packed_work_is_clean_and_grades_the_same(top, answer, handout_of, tmp_path):
    answer(WRONG_PRIOR)
    downloaded = Path(shutil.copy(handout_of("hw2"), top))
    (top / "report.pdf").write_bytes(b"%PDF")
    done = grader("check", "--pack", cwd=top)
    shown = " ".join(done.stdout.split())
    assert "No write-up was found in hw2/" in shown
    assert "and not report.pdf" in shown
    assert "collaborators.txt is not filled in" in shown

    (top / "report.pdf").rename(top / "hw2" / "report.pdf")
    (top / "hw2" / "collaborators.txt").write_text("nobody")
    (top / "hw2" / ".DS_Store").write_text("junk")
    for clutter in (top / "HW2Data.mat", top / "hand-in" / "hw2.tar"):
        shutil.copy(clutter, top / "hw2")
    assert "Warning" not in grader("check", "--pack", cwd=top / "hw2").stdout
    with tarfile.open(top / "hand-in" / "hw2.tar") as archive:
        assert archive.getnames() == ["hw2/collaborators.txt", "hw2/hw2.py", "hw2/report.pdf"]
    assert downloaded.read_bytes() == handout_of("hw2").read_bytes()

    shutil.copytree(top / "hw2", tmp_path / "class" / "folder")
    shutil.copy(top / "hand-in" / "hw2.tar", tmp_path / "class" / "packed.tar")
    grader("grade", REFERENCE / "hw2", tmp_path / "class", "--out", tmp_path, "--jobs", 1, *TRUST)
    folder, packed = json.loads((tmp_path / "results.json").read_text())["submissions"]
    assert 0 < packed["score"] == folder["score"] < 76


def test_unpacking_again_loses_no_checked_work(top, answer, handout_of, unpack):
    answer()
    work = (top / "hw2" / "hw2.py").read_bytes()
    grader("check", "1.1", cwd=top)
    unpack(handout_of("hw2"))
    assert "backup/hw2.py.bak" in grader("check", "1.1", cwd=top).stdout
    assert (top / "backup" / "hw2.py.bak").read_bytes() == work


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
def test_an_octave_answer_is_checked_among_the_stubs(top):
    (top / "hw2" / "NB_YPrior.m").write_text("function p = NB_YPrior(y)\n p = mean(y == 1);\nend")
    done = grader("check", "hw2/NB_YPrior.m", "--fail-under", 100, cwd=top)
    assert (done.returncode, "8 / 8" in done.stdout) == (0, True), done.stdout + done.stderr


def test_the_experiments_run_on_the_students_functions(handout_of, unpack):
    top = unpack(handout_of("hw1"))
    shutil.copy(REFERENCE / "hw1" / "solution.py", top / "hw1" / "hw1.py")
    done = python(top, "experiments.py")
    assert "0.06344" in done.stdout, done.stderr
    assert "Skipped" not in done.stdout
    assert len(list(top.glob("plots/*.png"))) == 2


def test_a_function_that_changes_its_arguments_spoils_no_later_experiment(top, answer):
    answer(
        "def train_test_error(XTrain, yTrain, XTest, yTest):\n"
        "    XTrain[:] = yTrain[:] = 0\n"
        "    return 1 / 0\n"
        "def learning_curve(*arguments):\n"
        "    return 0.5, 0.5"
    )
    shown = " ".join(python(top, "experiments.py").stdout.split())
    assert "train_test_error failed: hw2/hw2.py" in shown and "ZeroDivisionError" in shown
    assert "learning_curve must give one training and one test error for each size" in shown
    assert "The Economist, by ratio: exports, imports, coalition" in shown


def test_staff_are_told_of_a_student_who_hands_in_the_download(handout_of, top, answer, tmp_path):
    def printed(handin):
        done = grader("grade", REFERENCE / "hw2", handin, "--one", "--replace", *TRUST, cwd=tmp_path)
        return " ".join(done.stdout.split())

    assert "looks like the handout as it was downloaded" in printed(handout_of("hw2"))
    answer()
    assert "66 / 66" in (answered := printed(top)) and "looks like the handout" not in answered
