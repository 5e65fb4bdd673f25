"""`grader similarity` beside copydetect, on disguised copies planted among real solutions.

A set is a folder with starter/ and solutions/NAME/. No solution is run.
"""

import argparse
import importlib
import io
import random
import re
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.measure import heading, machine, measure, row
from grader import results
from grader.edits.tree import Is, Node
from grader.languages.octave import tree as octave
from grader.languages.python import tree as python
from grader.results import Results, Submission
from grader.similarity.pairs import ClassComparison
from grader.similarity.starter import code_in
from grader.similarity.students import ComparedStudent

Files = dict[str, str]
Edits = Iterator[tuple[int, int, str]]  # start, end, and the text to put there
Step = Callable[[str, Node, random.Random, str], Edits]  # the last is ";" in Octave
Scores = NDArray[np.float64]
Tool = Callable[[list[Files], Files], Scores]
COPIES = 5  # in one class
Combine = Callable[[Sequence[float]], float]
COMBINE: dict[str, Combine] = {"min": min, "mean": statistics.fmean, "max": max}


def rename(text: str, tree: Node, rng: random.Random, end: str) -> Edits:
    names = sorted({node.label for node in tree.walk() if node.kind is Is.TARGET} - {"self"})
    new = {name: f"v{rng.randrange(10**6)}" for name in names}
    for word in re.finditer(r"(?<![\w.])\w+", text):
        if word[0] in new:
            yield *word.span(), new[word[0]]


def comment(text: str, tree: Node, rng: random.Random, end: str) -> Edits:
    for node, indent in _assignments(text, tree, rng, 1 / 3):
        yield node.start, node.start, f"{'%' if end else '#'} step {rng.randrange(99)}\n\n{indent}"


def reorder(text: str, tree: Node, rng: random.Random, end: str) -> Edits:
    """Swap neighbouring functions, and assignments that do not depend on each other."""

    def names(node: Node, is_set: bool) -> set[str]:
        part = node.parts[0] if is_set else node
        return {n.label for n in part.walk() if n.kind in (Is.NAME, Is.TARGET)}

    for body in (node for node in tree.walk() if node.kind is Is.BODY):
        for a, b in pairwise(body.parts):
            is_free = a.kind is b.kind is Is.ASSIGNMENT and not (
                names(a, True) & names(b, False) or names(b, True) & names(a, False)
            )
            if (is_free or a.kind is b.kind is Is.DEFINITION) and rng.random() < 0.5:
                between = text[a.end : b.start]
                yield a.start, b.end, text[b.start : b.end] + between + text[a.start : a.end]


def pad(text: str, tree: Node, rng: random.Random, end: str) -> Edits:
    """A dead statement before half of the assignments."""
    for node, indent in _assignments(text, tree, rng, 1 / 2):
        name, number = f"w{rng.randrange(10**6)}", rng.randrange(2, 99)
        read = rng.choice([n.label for n in node.parts[-1].walk() if n.kind is Is.NAME] or ["1"])
        never = f"if false, {read} = {number}; end" if end else f"if False: {name} = {read}"
        dead = rng.choice(
            [
                f"{name} = {number}{end}",
                f"{name} = {read} * {number}{end}",
                f"{name} = [{read}, {number}]{end}\n{indent}{name}b = {name}{end}",
                never,
            ]
        )
        yield node.start, node.start, f"{dead}\n{indent}"


def commute(text: str, tree: Node, rng: random.Random, end: str) -> Edits:
    for node in tree.walk():
        commutes = node.kind is Is.BINARY and node.label in ("+", "==", ".*" if end else "*")
        if commutes and rng.random() < 0.5:
            left, right = (text[part.start : part.end] for part in node.parts)
            left = f"({left})" if node.parts[0].binds <= node.binds else left
            yield node.start, node.end, f"{right} {node.label} {left}"


def split(text: str, tree: Node, rng: random.Random, end: str) -> Edits:
    """Work out a part of half of the assignments on a line of its own."""
    for node, indent in _assignments(text, tree, rng, 1 / 2):
        inner = [n for n in node.parts[-1].walk() if n.kind in (Is.CALL, Is.BINARY)][1:]
        if inner:
            part, name = rng.choice(inner), f"t{rng.randrange(10**6)}"
            first = f"{name} = ({text[part.start : part.end]}){end}\n{indent}"
            rest = text[node.start : part.start] + name + text[part.end : node.end]
            yield node.start, node.end, first + rest


RENAMED: list[Step] = [rename, comment]
PADDED: list[Step] = [*RENAMED, reorder, reorder, pad]
REWRITTEN: list[Step] = [commute, split, *PADDED]


def _assignments(
    text: str, tree: Node, rng: random.Random, share: float
) -> Iterator[tuple[Node, str]]:
    for node in tree.walk():
        indent = text[text.rfind("\n", 0, node.start) + 1 : node.start]
        if node.kind is Is.ASSIGNMENT and not indent.strip() and rng.random() < share:
            yield node, indent


def disguised(files: Files, steps: Sequence[Step], rng: random.Random) -> Files:
    """Raises SyntaxError for code that does not parse, such as Python 2."""
    copy = {}
    for path, text in files.items():
        parse, end = (octave.parse, ";") if path.endswith(".m") else (python.parse, "")
        for step in steps:
            pieces, done = [], 0
            for start, stop, new in sorted(step(text, parse(text), rng, end)):
                if start >= done:
                    pieces += [text[done:start], new]
                    done = stop
            text = "".join([*pieces, text[done:]])
        copy[path] = text
    return copy


def planted(
    real: list[Files], steps: Sequence[Step], copies: int, share: float, rng: random.Random
) -> tuple[list[Files], list[tuple[int, int]]]:
    """A class in which some students have `share` of their files from another, and those pairs.
    With more than one copy of a source, there is only that one source."""
    students, pairs = rng.sample(real, len(real)), list[tuple[int, int]]()
    count = COPIES if copies == 1 else copies
    source = count  # those before it copy
    while len(pairs) < count:
        paths = rng.sample(sorted(students[source]), round(share * len(students[source])))
        try:
            copy = disguised({path: students[source][path] for path in paths}, steps, rng)
        except SyntaxError:
            source += 1
            continue
        students[len(pairs)] = students[len(pairs)] | copy
        pairs.append((len(pairs), source))
        source += copies == 1
    return students, pairs


CASES = {
    "Renamed, with new comments": (RENAMED, 1, 1.0),
    "Also reordered, with dead statements": (PADDED, 1, 1.0),
    "Also operands swapped and lines split": (REWRITTEN, 1, 1.0),
    "Half of the files, as in the second row": (PADDED, 1, 0.5),
    "A quarter of the files, likewise": (PADDED, 1, 0.25),
    "Five students with one source, likewise": (PADDED, 4, 1.0),
    "Ten students with one source, likewise": (PADDED, 9, 1.0),
}


def submissions(students: list[Files]) -> list[Submission]:
    return [
        Submission(student=f"sample-{n:04}", score=0, max_score=0, questions=[], code=files)
        for n, files in enumerate(students)
    ]


def ours(students: list[Files], starter: Files) -> Scores:
    current = [ComparedStudent(submission, Path()) for submission in submissions(students)]
    return ClassComparison(current, [], starter).scores(slice(None))[0]


def copydetect(noise: int, combine: Combine) -> Tool:
    """With no winnowing, and the starter as boilerplate. A student's files are joined into one.
    It gives a share for each of two students, which `combine` makes into one score."""
    library = importlib.import_module("copydetect")

    def fingerprint(files: Files, boilerplate: Any = ()) -> Any:
        language = "octave" if next(iter(files)).endswith(".m") else "python"
        text = io.StringIO("\n".join(files.values()))
        return library.CodeFingerprint("", noise, 1, boilerplate, language=language, fp=text)

    @cache
    def kept(files: tuple[tuple[str, str], ...], starter: tuple[tuple[str, str], ...]) -> Any:
        return fingerprint(dict(files), np.array([*fingerprint(dict(starter)).hashes]))

    @cache
    def score(a: Any, b: Any) -> float:
        return combine(library.compare_files(a, b)[1])

    def tool(students: list[Files], starter: Files) -> Scores:
        prints = [kept((*files.items(),), (*starter.items(),)) for files in students]
        scores = np.zeros((len(students), len(students)))
        for a, b in combinations(range(len(students)), 2):
            scores[a, b] = score(*sorted([prints[a], prints[b]], key=id))
        return scores

    return tool


def found(scores: Scores, pairs: list[tuple[int, int]]) -> list[bool]:
    """Whether each planted pair scores above 99% of the pairs of untouched solutions."""
    others = scores[len(pairs) :, len(pairs) :]
    bar = np.quantile(others[np.triu_indices(len(others), 1)], 0.99)
    return [scores[pair] > bar for pair in pairs]


def read_set(folder: Path) -> tuple[list[Files], Files]:
    def files(place: Path) -> Files:
        return {Path(path).name: text for path, text in code_in(place).items()}

    return [files(p) for p in sorted(folder.glob("solutions/*"))], files(folder / "starter")


def accuracy(folder: Path, tools: dict[str, Tool], classes: int) -> None:
    real, starter = read_set(folder)
    heading(f"{folder.name}, {len(real)} solutions", "Copies", *tools)
    for title, case in CASES.items():
        drawn = [planted(real, *case, random.Random(seed)) for seed in range(classes)]
        hits = [
            [hit for students, pairs in drawn for hit in found(tool(students, starter), pairs)]
            for tool in tools.values()
        ]
        row(title, len(hits[0]), *(f"{np.mean(own):.0%}" for own in hits))


def speed(folder: Path, size: int) -> None:
    """Each student has each file from a solution drawn at random, rewritten in one of ten ways."""
    (real, _), rng = read_set(folder), random.Random(0)
    versions = []
    for files in real:
        with suppress(SyntaxError):
            versions += [disguised(files, [commute, split], rng) for _ in range(10)]
    students = [{path: rng.choice(versions)[path] for path in real[0]} for _ in range(size)]
    stored = Results(
        assignment="hw", title="", fingerprint="", confinement="", submissions=submissions(students)
    )
    with tempfile.TemporaryDirectory() as name:
        results.save(stored, out := Path(name))
        starter = (folder / "starter").resolve()
        cost = measure(
            [sys.executable, "-m", "grader", "similarity", ".", "--starter", starter], out
        )
        page = (out / "similarity.html").stat().st_size
    lines = sum(text.count("\n") for files in students for text in files.values()) // size
    row(folder.name, lines, f"{cost.cpu:.0f} s", f"{cost.peak_mb:.0f} MB", f"{page / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--classes", type=int, default=10, help="to draw for each disguise")
    parser.add_argument(
        "--noise", type=int, nargs="*", default=[10, 25], help="copydetect's threshold"
    )
    parser.add_argument("--combine", choices=COMBINE, nargs="+", default=["max"])
    parser.add_argument("--speed", type=int, metavar="STUDENTS", help="time the command instead")
    options = parser.parse_args()
    print(machine())
    if options.speed:
        heading("Set", "Lines a student", "CPU", "Memory", "Page")
        for folder in options.sets:
            speed(folder, options.speed)
        return
    rivals = {
        f"copydetect, {noise}, {name}": copydetect(noise, COMBINE[name])
        for noise in options.noise
        for name in options.combine
    }
    for folder in options.sets:
        accuracy(folder, {"mlgrader": ours, **rivals}, options.classes)


if __name__ == "__main__":
    main()
