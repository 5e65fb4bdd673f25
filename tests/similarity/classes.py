"""Invented classes as stored results. Each student's code is drawn from a seed of their own."""

import random

from gradebook.course import grader, rows, store

from grader.results import Origin, Submission

_CALLS = ["exp", "log", "sqrt", "abs", "sum", "max", "min", "mean", "cumsum", "floor", "tanh"]


def lines(seed, count=8):
    """Assignments that are both Python and Octave, of which each uses the one before."""
    rng, names, made = random.Random(seed), ["X", "y"], []
    for name in [*(f"step{n}" for n in range(count - 1)), "out"]:
        first, second = (rng.choice(_CALLS) for _ in range(2))
        signs = rng.choices("+-*/", k=2)
        made.append(
            f"{name} = {first}({names[-1]} {signs[0]} {rng.randrange(9)}) "
            f"{signs[1]} {second}({rng.choice(names)})"
        )
        names.append(name)
    return made


def python(seed, name="fit"):
    return "\n    ".join([f"def {name}(X, y):", *lines(seed), "return out\n"])


def octave(seed, name="fit"):
    return ";\n  ".join([f"function out = {name}(X, y)", *lines(seed), "end\n"])


def student(number, code, path="hw.py", questions=(), writeups=(), **origin):
    name = f"sample-{number:02}" if isinstance(number, int) else number
    return Submission(
        student=name,
        score=0,
        max_score=0,
        questions=list(questions),
        origin=Origin(student=name, **origin),
        code={path: code} if code else {},
        writeups=list(writeups),
    )


def others(count, first=20):
    return [student(n, python(n)) for n in range(first, first + count)]


def compared(tmp_path, submissions, *options):
    """The rows of the table, the page, and what the command printed."""
    folder = store(tmp_path / "results" / "hw9", *submissions)
    printed = grader("similarity", "hw9", *options, cwd=tmp_path)
    return rows(folder / "similarity.csv"), (folder / "similarity.html").read_text("utf-8"), printed


def names(row):
    return row["student_a"], row["student_b"]
