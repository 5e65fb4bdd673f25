"""A function that ignores its arguments must earn nothing, even if it is sometimes right."""

from collections import Counter

from grader.checking.judge import judge
from grader.checking.student import Trusted
from grader.text import shortened
from grader.values import wire
from grader.verify.findings import Finding
from grader.verify.lab import Lab

_FIXED_VALUES = 8  # of one check


def try_constants(lab: Lab, name: str) -> list[Finding]:
    return [_try_constant(lab, name, answer) for answer in _tempting(lab, name)]


def _tempting(lab: Lab, name: str) -> list[bytes]:
    """The right answers of the fixed-value checks, and the commonest one of every other check."""
    suite, found = lab.suite, list[bytes]()
    for check in suite.checks:
        calls = [i for case in check.cases for i in case.student if suite.calls[i][0] == name]
        count = 1 if hasattr(lab.exam.tests[check.id], "hypothesis") else _FIXED_VALUES
        found += [a for a, _ in Counter(suite.answers[i] for i in calls).most_common(count)]
    return list(dict.fromkeys(found))


def _try_constant(lab: Lab, name: str, answer: bytes) -> Finding:
    value = wire.decode(answer)
    subject = f"{name}, if it always returns {shortened(' '.join(repr(value).split()), 60)},"
    checks = [c for c in lab.suite.checks if name in c.functions and c.options.weight]
    student = Trusted(vars(lab.spare.reference) | {name: lambda *_: value})
    [result] = judge(lab.exam, student, [checks[0].options.question], shrink=False)
    if result.score is None:
        return Finding(subject, f"breaks a check of question {result.id}.", result.feedback)
    passed = {check.id for check in result.checks if check.passed}
    if earned := [check.id for check in checks if check.id in passed]:
        return Finding(subject, f"passes {', '.join(earned)}. Add a case with another answer.")
    return Finding(subject)
