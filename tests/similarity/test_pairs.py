"""Which pairs come first, and why."""

from collections import Counter
from pathlib import Path

import pytest
from gradebook.course import question
from similarity.classes import octave, others, python, student

from grader.results import Mend, Status
from grader.similarity import matches, report
from grader.similarity.pairs import GROUP_SCORE, ClassComparison
from grader.similarity.students import ComparedStudent


def comparison(submissions):
    return ClassComparison(
        [ComparedStudent(submission, Path()) for submission in submissions], [], {}
    )


def scores(submissions):
    return {(p.a.label[7:], p.b.label[7:]): p.score for p in comparison(submissions).pairs()}


@pytest.mark.parametrize("size", [2, 3, 30, 300])
def test_a_copy_stands_out_in_a_class_of_any_size(size):
    found = scores([*others(size - 2), student(1, python(1)), student(2, python(1))])
    assert next(iter(found)) == ("01", "02")
    assert found.pop(("01", "02")) > 0.6
    assert max(found.values(), default=0) < 0.25


def test_a_class_of_one_or_without_code_has_no_pairs():
    assert scores(others(1)) == scores([student(1, ""), student(2, "")]) == {}


def test_padding_a_copy_does_not_lower_its_score():
    padded = python(1) + "".join(python(n, f"unused{n}") for n in range(100, 110))
    assert scores([student(1, python(1)), student(2, padded), *others(5)])["01", "02"] > 0.7


def test_what_much_of_the_class_wrote_counts_for_nothing():
    found = scores([*(student(n, python(1)) for n in range(19)), *others(41)])
    assert found
    assert not any(a < "19" or b < "19" for a, b in found)


def test_what_is_common_is_judged_within_a_language():
    alike = [student(n, octave(1), "fit.m") for n in range(5)]
    assert not any(a < "05" for a, _ in scores([*alike, *others(60)]))


@pytest.mark.parametrize("size", [5, 10])
def test_a_group_is_numbered_and_leaves_room_for_other_pairs(size):
    code = "".join(python(n, f"f{n}") for n in range(100, 104))
    ring = [student(n, code) for n in range(size)]
    pair = [student(n, python(11)) for n in (11, 12)]
    pairs = comparison([*ring, *pair, *others(30)]).pairs()
    grouped = [p for p in pairs if p.group]
    assert len(grouped) == size * (size - 1) // 2
    assert {(p.group, s.label) for p in grouped for s in (p.a, p.b)} == {
        (1, member.student) for member in ring
    }
    assert sorted(p.group for p in report.shown(pairs)[:4]) == [0, 1, 1, 1]


def test_a_chain_of_pairs_is_not_one_group():
    def code(n):
        return python(n, "first") + python(n + 1, "second")

    pairs = comparison([student(n, code(n)) for n in range(12)]).pairs()
    assert sum(pair.score >= GROUP_SCORE for pair in pairs) >= 9
    members = Counter(group for group, _ in {(p.group, s) for p in pairs for s in (p.a, p.b)})
    assert all(size == 3 for group, size in members.items() if group)


def test_only_rare_wrong_answers_count_and_they_cross_languages():
    rare, usual = question("1", 0, 4, pattern="rare"), question("2", 0, 4, mistakes=["usual"])
    raised = question("3", 0, 4, pattern="raised", status=Status.RAISED)
    edit = question("4", 0, 4, mend=Mend("fit", "a", "b", "tag"))
    found = scores(
        [
            student(1, python(1), questions=[rare, usual, raised]),
            student(2, octave(2), "fit.m", questions=[rare, usual, raised]),
            *(student(n, "", questions=[usual, edit]) for n in (3, 4)),
            *(student(n, "", questions=[usual]) for n in range(5, 12)),
        ]
    )
    assert found == {("01", "02"): 0.259, ("03", "04"): 0.095}  # 1 - exp(-strength)


def test_each_function_is_shown_beside_its_match():
    first = python(1, "fit") + python(2, "predict")
    second = python(3, "own") + python(1, "renamed").replace("step", "v")
    compared = comparison([student(1, first), student(2, second), *others(3)])
    [(left, right)], _ = matches.side_by_side(compared, compared.pairs()[0])
    assert (left.function.name, right.function.name) == ("fit", "renamed")
    assert [line.number for line in left.lines if line.matches] == [*range(2, 11)]
    assert [line.number for line in right.lines if line.matches] == [*range(12, 21)]
