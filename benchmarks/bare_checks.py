"""The least that our checks can cost: every frozen case, in one process, with no isolation.

Cases are decoded, and the reference's answers worked out, once for the whole class. For each
student there is then nothing but their functions and the checks' own bodies.

Usage: python -m benchmarks.bare_checks CLASS. It writes scores.json.
"""

import json
import runpy
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from benchmarks import HW2
from grader.assignment.loaded import load_assignment
from grader.freezing import store
from grader.values import wire


def main() -> None:
    assignment = load_assignment(HW2, store.graded(HW2))
    right = {name: assignment.answers.reference.find(name) for name in assignment.suite.functions}
    cases = [
        partial(assignment.bodies[check.id], **wire.decode(case.values))
        for check in assignment.suite.checks
        for case in check.cases
    ]
    answers = [_answers(case, right) for case in cases]

    recorded: Iterator[Any]
    reference = SimpleNamespace(**dict.fromkeys(right, lambda *_: next(recorded)))
    scores = {}
    for home in sorted(Path(sys.argv[1]).iterdir()):
        student = SimpleNamespace(**right | runpy.run_path(str(home / "hw2.py")))
        passed = 0
        for case, its_answers in zip(cases, answers, strict=True):
            recorded = iter(its_answers)
            try:
                case(student=student, reference=reference)
            except Exception:
                continue
            passed += 1
        scores[home.name] = passed / len(cases)
    Path("scores.json").write_text(json.dumps(scores))


def _answers(case: Callable[..., object], right: dict[str, Callable[..., Any]]) -> list[Any]:
    """What the reference returns to one case, in order."""
    answers: list[Any] = []

    def recording(name: str, *arguments: Any) -> Any:
        answers.append(right[name](*arguments))
        return answers[-1]

    reference = SimpleNamespace(**{name: partial(recording, name) for name in right})
    case(student=SimpleNamespace(**right), reference=reference)
    return answers


if __name__ == "__main__":
    main()
