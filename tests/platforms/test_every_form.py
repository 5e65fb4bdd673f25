"""Each form of homework goes through the handout and a bundle, and scores as it does at a desk."""

import tarfile

import pytest
from classroom import grader, score, write
from imitation import by_number, gradescope
from recipes import HEAVY, RECIPES, SLIPS, assignment, changed, solution

pytestmark = pytest.mark.slow
# A case that is graded is never handed out, so the public check draws its own.
PUBLIC = """
from hypothesis import given, settings, strategies as st
@check("1", public=True, {options})
@settings(max_examples=4)
@given(draw=st.integers(0, 10**9))
def test_public(student, reference, draw):
    {body}
"""
BODIES = {
    "values": "words = list(str(draw + 100))\n"
    "    assert student.bigrams(words) == reference.bigrams(words)\n"
    "    with pytest.raises(ValueError): student.bigrams([], skip={draw})",
    "class": "s = student.Scaler(); s.fit(np.array([[1, draw + 2]])); expect(s.low, [1, draw + 2])",
    "cache": "x = np.array([draw / 1e9]); student.tanh_backward(x, student.tanh_forward(x)[1])",
    "callbacks": "expect(student.derivative(lambda v: v * draw, 1)(2), draw)",
    "in_place": "W = np.array([draw + 3.0]); student.clip_all({'W': W}, 2); expect(W, [2.0])",
    "random": "X = np.arange(400.0)[:, None]; y = np.arange(400) // 100\n"
    "    assert np.mean(student.train(X, y).predict(X) == y) > 0.9",
    "pandas": "rain = pd.DataFrame({'day': pd.to_datetime(['2030-01-01']), 'mm': draw})\n"
    "    expect(student.by_month(rain), reference.by_month(rain))",
    "torch": "x = -1 - torch.rand(4, 2); expect(block(student)(x), block(reference)(x))",
    "variables": "student.median + draw",
    "program": "done = run(student, 'count.py', ['a', 'b'], {'a': f'{draw} {draw}'})\n"
    "    expect(int(done.stdout), 1)",
    "starter": "A = np.array([[draw, 1], [0, 2]])\n"
    "    expect(student.distances(A, A), reference.distances(A, A))",
}
OPTIONS = {"in_place": "in_place=True", "random": "random=True", "variables": "weight=0"}
UNSEEN = {"cache", "variables"}  # slips that these public checks do not show


@pytest.mark.parametrize("name", RECIPES)
def test_the_handout_and_the_bundle(name, tmp_path):
    public = PUBLIC.format(options=OPTIONS.get(name, ""), body=BODIES[name])
    files = RECIPES[name] | {"test_checks.py": RECIPES[name]["test_checks.py"] + public}
    homework, wrong = assignment(files), changed(solution(name), *SLIPS[name][0])
    for command in (["handout"], ["bundle", "gradescope", "--memory", 4096]):
        assert (done := grader(*command, homework, "--out", tmp_path)).returncode == 0, done.stderr

    with tarfile.open(tmp_path / "hw.tar") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = tmp_path / "hw-handout/hw"
    if name not in HEAVY:  # their stubs are like the others', and take long to load
        assert "is still" in grader("check", cwd=folder).stdout
    for code, is_right in [(solution(name), True), (wrong, name in UNSEEN)]:
        write(folder, {path.replace("solution.py", "hw.py"): text for path, text in code.items()})
        done = grader("check", "--fail-under", 100 * (name != "variables"), cwd=folder)
        assert done.returncode == (not is_right), done.stdout + done.stderr

    desk = score(wrong, homework, brief=False)
    tests = by_number(gradescope(tmp_path / "root", tmp_path, wrong))
    assert desk["score"] < desk["max_score"]
    for q in desk["questions"]:
        assert (tests[q["id"]]["score"], tests[q["id"]]["output"]) == (q["score"], q["feedback"])
