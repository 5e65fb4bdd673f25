"""What the handouts of the real assignments must and must not tell."""

import ast
import zipfile
from pathlib import Path

import numpy as np
import pytest

from classroom import loaded, sandbox

from grader.assignment import suite
from grader.assignment.answers import Answers
from grader.freezing import store
from grader.scoring.grader import Grader
from grader.verify.wrong_functions import InProcess
from grader.scripts.steps import Call
from grader.selfcheck.advice import unjudged
from grader.selfcheck.unpacked import UnpackedHandout
from grader.values import wire

pytestmark = pytest.mark.slow
REFERENCE = Path(__file__).parents[2] / "reference"


@pytest.fixture(params=["hw1", "hw2"])
def handout(request, handout_of, unpack):
    return UnpackedHandout(unpack(handout_of(request.param)))


@pytest.fixture
def folder(handout):
    return REFERENCE / handout.suite.name


def scored(assignment, functions, only=None):
    grader = Grader(assignment, sandbox())
    code = Answers(REFERENCE / assignment.suite.name, assignment.suite.config, {}).local(functions)
    return grader.score(InProcess(grader, code), only, brief=True)


def logic(code):
    """Each function's statements, whatever their layout, comments and docstring."""
    return {
        node.name: "\n".join(map(ast.unparse, node.body[bool(ast.get_docstring(node)) :]))
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.FunctionDef)
    }


def test_it_holds_these_files_and_no_others(handout, folder):
    name, frozen = folder.name, handout.suite
    expected = {"README.md", "statement.md", "install.py", "experiments.py", f"test_{name}.py"}
    expected |= {"data.py", frozen.config.data} if frozen.config.data else set()
    expected |= {f"{name}/{name}.py", f"{name}/collaborators.txt"}
    expected |= {f"{name}/{function}.m" for function in frozen.functions}
    expected |= {".grader/cases.frozen", ".grader/requirements.txt"}
    expected |= {f".grader/{check.module}.py" for check in frozen.checks}
    (wheel,) = handout.top.glob(".grader/*.whl")
    files = {path for path in handout.top.rglob("*") if path.is_file()} - {wheel}
    assert {path.relative_to(handout.top).as_posix() for path in files} == expected
    with zipfile.ZipFile(wheel) as engine:
        members = engine.namelist()
    tops = {member.partition("/")[0] for member in members}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"grader"}
    assert not any(member.endswith("/solution.py") for member in members)


def test_it_holds_no_private_code(handout, folder):
    frozen = handout.suite
    scripts = [path.read_bytes() for path in handout.top.rglob("*.py")]
    shipped = [item for script in scripts for item in logic(script).items()]
    provided = {name for name, function in frozen.functions.items() if function.provided}
    sources = [folder / "solution.py", *folder.glob("*/*.py"), *folder.glob("*strategies.py")]
    secret = {
        body
        for path in sources
        for name, body in logic(path.read_bytes()).items()
        if name not in provided
    }
    assert len(secret) > 100
    assert not [name for name, body in shipped if body in secret and name not in provided]

    graded = suite.load(store.graded(folder))
    public = {check.name for check in graded.checks if check.options.public}
    assert {name for name, _ in shipped if name.startswith("test_")} <= {*public, "test_question"}
    assert {check.name for check in frozen.checks} <= public
    for path in handout.top.glob(".grader/*.py"):
        assert not any(word in path.read_text() for word in ("@", "hypothesis", "solution"))
    for name in frozen.functions:
        assert name in provided or "error(" in (handout.folder / f"{name}.m").read_text()
    (wheel,) = handout.top.glob(".grader/*.whl")
    with zipfile.ZipFile(wheel) as engine:
        code = b"".join(map(engine.read, engine.namelist())).decode(errors="replace")
    assert not [name for name in frozen.functions if f"def {name}(" in code]


def test_it_holds_no_graded_answer_and_none_behind_a_check_of_form(handout, folder):
    frozen, graded = handout.suite, suite.load(store.graded(folder))
    cases = [(check, case) for check in frozen.checks for case in check.cases]
    of_form = {i for check, case in cases if not check.options.weight for i in case.student}
    assert of_form
    assert {i for i, call in enumerate(frozen.calls) if call in graded.index} <= of_form
    for index in of_form:
        answer = wire.decode(frozen.answers[index])
        assert not any(map(np.any, answer if isinstance(answer, tuple) else [answer]))
        assert not any(index in v.answers for m in frozen.mistakes for v in m.variants)


def test_memorising_the_public_cases_earns_nothing(handout, folder):
    frozen = handout.suite
    learnt = dict(zip(frozen.calls, frozen.answers, strict=True))

    def recall(name):
        return lambda *arguments: wire.decode(learnt[Call(name, wire.encode(list(arguments)))])

    functions = {name: recall(name) for name in frozen.functions}
    assert {result.status for result in scored(handout.assignment, functions)} <= {"passed", "manual"}
    assert not any(result.score for result in scored(loaded(folder), functions))


def test_every_mistake_is_named_unless_its_question_is_kept_secret(handout, folder):
    frozen = handout.suite
    private = Answers(folder, frozen.config, {})
    for mistake in private.mistakes:
        question = frozen.config.question_of(mistake.function)
        if mistake.function in unjudged(frozen, question):
            assert mistake.hint not in [shipped.hint for shipped in frozen.mistakes]
            continue
        functions = {mistake.function: mistake.variants[0]}
        (result,) = scored(handout.assignment, functions, [question.id])
        assert result.mistakes == [mistake.id]
