"""`grader grade` and both bundles give every student the same scores and the same feedback."""

import json

import pytest
from classroom import HW1, HW2, ROOT, by_id, grader, write
from imitation import by_number, gradescope, needs_octave, scores, tango

from grader import intake
from grader.files import tar_of

pytestmark = pytest.mark.slow
THREADS = """
from concurrent.futures import ThreadPoolExecutor
right = {0}
def {0}(*arguments):
    with ThreadPoolExecutor(32) as pool:
        return list(pool.map(lambda _: right(*arguments), range(32)))[0]
"""
# For each assignment: samples, and then code to put after the right answer.
CLASSES = {
    HW1: (
        ["sample-04-several-slips", "sample-05-transposed"],
        {
            "nan-passed-on": "def entropy(c): return -np.sum(c / c.sum() * np.log2(c / c.sum()))",
            "noisy": "def entropy(c): return np.random.default_rng().random()",
        },
    ),
    HW2: (
        ["sample-01-all-right", "sample-04-several-slips", "sample-11-octave"],
        {
            "wrong-estimate-reused": "def NB_XGivenY(X, y):\n"
            "    return np.array([(X[y == c].sum(0) + 1) / (sum(y == c) + 2) for c in (1, 2)])",
            "raises": "def NB_YPrior(y): return y.count(1) / len(y)",
            "new-process": "def bernoulli_mle(x): __import__('os').system('true')",
            "threads": THREADS.format("bernoulli_mle"),
        },
    ),
}


@pytest.mark.parametrize("assignment", CLASSES, ids=lambda folder: folder.name)
def test_every_route_gives_the_same(assignment, tmp_path):
    needs_octave()
    name, (samples, changes) = assignment.name, CLASSES[assignment]
    right = (assignment / "solution.py").read_text()
    students = {s: intake.one(ROOT / "submissions" / name / s).read() for s in samples}
    students |= {s: {f"{name}.py": f"{right}\n{code}\n".encode()} for s, code in changes.items()}
    if assignment == HW2:
        code = right.replace("NB_YPrior", "nb_yprior").encode()
        students["misnamed"] = {"hw2.py.txt": code, "large.csv": b"0" * 5 * 2**20}
    for student, files in students.items():
        write(tmp_path / "class" / student, files)
    for command in (
        ["grade", assignment, tmp_path / "class", "--out", tmp_path / "out"],
        ["bundle", "autolab", assignment, "--out", tmp_path / "bundles"],
        ["bundle", "gradescope", assignment, "--out", tmp_path / "bundles"],
    ):
        assert (done := grader(*command)).returncode == 0, done.stderr

    graded = json.loads((tmp_path / "out/results.json").read_text())["submissions"]
    assert len({submission["score"] for submission in graded}) >= 4
    assert any("Right, once" in q["feedback"] for each in graded for q in each["questions"])
    assert name == "hw1" or any(q["suspect"] for each in graded for q in each["questions"])
    for desk in map(by_id, graded):
        student, automatic = desk["student"], [q for q in desk["questions"] if q["checks"]]
        files = students[student]

        log = tango(tmp_path / "tango" / student, tmp_path / "bundles", tar_of(files), name="a.tar")
        assert scores(log) == {q["id"]: q["score"] for q in automatic if q["max_score"]}, student
        rows = json.loads(log.rstrip().split("\n")[-2])["Questions"]
        hints = {heading.split()[1].removesuffix(":"): row["hint"] for heading, row in rows.items()}
        tests = by_number(gradescope(tmp_path / "theirs" / student, tmp_path / "bundles", files))
        for q in automatic:
            assert (tests[q["id"]]["score"], tests[q["id"]]["output"]) == (
                q["score"],
                q["feedback"],
            )
            assert hints[q["id"]] == q["feedback"]
