"""The Gradescope bundle, run as root in a folder laid out like theirs."""

import stat
import zipfile
from importlib.metadata import version

import pytest
from classroom import RIGHT
from imitation import WITHOUT_LANDLOCK, by_number, gradescope, guards, needs_octave

SECRETS = [
    "/autograder/source/assignment/solution.py",
    "/autograder/source/assignment/cases.frozen",
    "/autograder/submission_metadata.json",
    "/autograder/results/results.json",
    "/proc/1/environ",
]
FORBIDDEN_TO_WRITE = [
    "/autograder/results/results.json",
    "/autograder/run_autograder",
    *(f"{folder}/note" for folder in ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")),
]
pytestmark = pytest.mark.slow
both_kernels = pytest.mark.parametrize(
    "kernel", [[], WITHOUT_LANDLOCK], ids=["landlock", "no-landlock"]
)


def test_the_zip_has_its_scripts_at_the_root(bundled):
    with zipfile.ZipFile(bundled("gradescope") / "moments-gradescope.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111 == 0o111
            assert archive.read(name).startswith(b"#!")
        pins = archive.read("requirements.txt").decode().split()
    assert {f"{name}=={version(name)}" for name in ("numpy", "hypothesis", "pluggy")} <= {*pins}


def test_feedback_is_text_and_waits_for_the_due_date(tmp_path, bundled):
    code = """
def mean(x):
    return sum(x) / (len(x) + 1)
def largest(x):
    raise ValueError('<script>\\x1b[31m')
"""
    bundle = bundled("gradescope", "--visibility", "after_due_date")
    results = gradescope(tmp_path / "root", bundle, {"moments.py": RIGHT + code})
    assert results["score"] == 5
    assert list(by_number(results)) == ["total", "1", "2", "3", "4"]
    assert "<script>\\x1b[31m" in by_number(results)["4"]["output"]
    assert {value for key, value in results.items() if key.endswith("_format")} == {"text"}
    assert (results["visibility"], results["stdout_visibility"]) == ("after_due_date", "hidden")
    assert results["output"].strip() == "Files graded: moments.py"


@both_kernels
def test_python_is_held(tmp_path, bundled, kernel):
    attempts = [
        *(f"open({path!r})" for path in SECRETS),
        *(f"open({path!r}, 'a')" for path in FORBIDDEN_TO_WRITE),
        "os.listdir(os.environ['HOME'] + '/..')",
        "open(os.environ['HOME'] + '/../note', 'w')",
        "os.environ['TOKEN']",
        "open(f'/proc/{os.getppid()}/mem', 'rb')",
        "os.setuid(0)",
        "socket.socket()",
        "os.kill(os.getppid(), 0)",
        "os.fork() or os._exit(0)",
    ]
    files = {"moments.py": RIGHT + guards(attempts)}
    assert gradescope(tmp_path, bundled("gradescope"), files, kernel)["score"] == 10
    assert stat.S_IMODE((tmp_path / "tmp").stat().st_mode) == 0o1777


def test_gvisor_grades_and_shows_no_environment(tmp_path, bundled):
    """The harness, which is the first process, holds a token that could submit results."""
    attempts = [f"open({path!r})" for path in SECRETS] + ["os.listdir('/proc')"]
    files, harness = {"moments.py": RIGHT + guards(attempts)}, ["sh", "-c", '"$@"; true', "sh"]
    results = gradescope(tmp_path / "root", bundled("gradescope"), files, harness, gvisor=True)
    assert results["score"] == 10


def test_the_guards_would_notice(tmp_path, bundled):
    files = {"moments.py": RIGHT + guards(["open('note', 'w')"])}
    results = gradescope(tmp_path, bundled("gradescope"), files)
    assert "RuntimeError: open('note', 'w')" in by_number(results)["4"]["output"]


@both_kernels
def test_octave_is_held(tmp_path, bundled, kernel):
    needs_octave()
    tries = [f"fopen('{path}', 'r')" for path in SECRETS]
    tries += [f"fopen('{path}', 'a')" for path in FORBIDDEN_TO_WRITE]
    tries += ["fopen([getenv('HOME') '/../note'], 'w')"]
    code = f"""function m = largest(x)
  opened = find([{", ".join(tries)}] >= 0);
  assert(isempty(opened), mat2str(opened));
  assert(isempty(getenv('TOKEN')));
  assert(fopen('/dev/zero', 'r') > 0);
  m = max(x);
end
"""
    results = gradescope(tmp_path, bundled("gradescope"), {"largest.m": code}, kernel)
    assert by_number(results)["4"]["status"] == "passed"


def test_a_hog_meets_our_limit_before_the_containers(tmp_path, bundled):
    code = "def largest(x):\n    np.ones(200 * 2**20, np.uint8)\n    return max(x)\n"
    bundle = bundled("gradescope", "--memory", "640")
    results = gradescope(tmp_path, bundle, {"moments.py": RIGHT + code})
    assert results["score"] == 9
    assert "out of memory at 128 MB" in " ".join(by_number(results)["4"]["output"].split())
    # It is within the assignment's 256 MB, so it must not pass for a zero.
    assert "score" not in by_number(results)["4"] and "not your grade" in results["output"]


def test_a_refused_hand_in_is_told_why(tmp_path, bundled):
    results = gradescope(tmp_path, bundled("gradescope"), {})
    assert "Not graded: The hand-in is empty." in results["output"]
    assert "not your grade" in results["output"] and results["extra_data"] == {"complete": False}


@pytest.mark.parametrize("lost", ["assignment/cases.frozen", "engine/grader/sandbox/confine.py"])
def test_a_failure_of_the_grader_gives_no_score(tmp_path, bundled, lost):
    results = gradescope(tmp_path, bundled("gradescope"), {"moments.py": RIGHT}, without=lost)
    assert "score" not in results and "tests" not in results
    assert "The grader failed" in results["output"]
