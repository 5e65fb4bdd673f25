"""An assignment's rubric.toml."""

import pytest
from classroom import HW1, HW2

from grader.assignment import config
from grader.errors import InputError
from grader.freezing import store
from grader.gradebook import rubric
from grader.results import FullAnswer, Rubric, RubricItem

WRITTEN = {"1.1": 6, "1.2": 0}


@pytest.mark.parametrize("assignment", [HW1, HW2])
def test_every_written_question_has_a_rubric_that_no_bundle_carries(assignment):
    written = config.read(assignment).written_points
    found = rubric.read(assignment, written)
    wanted = {id for id, points in written.items() if points}
    assert {i.question for i in found.items} == {a.question for a in found.answers} == wanted
    assert rubric.FILE not in store.assignment_files(assignment)


def test_a_downloaded_rubric_reads_back_the_same(tmp_path):
    text = 'Has "quotes", a \\ and é,\non two lines \U0001f600'
    whole = Rubric([FullAnswer("1.1", text)], [RubricItem("1.1", 0.25, text)])
    (tmp_path / rubric.FILE).write_text(rubric.as_toml(whole), "utf-8")
    assert rubric.read(tmp_path, WRITTEN) == whole


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ('question = "1.2"\ndeduct = 1', '"1.2" is not a written question. Those are 1.1'),
        ('question = "1.1"\ndeduct = 7', "deduct = 7. It must be from 0 to 6"),
        ('question = "1.1"\ndeduct = -1', "must be from 0 to 6"),
        ("question = 1.1\ndeduct = 1", "Put it in quotes"),
        ('question = "1.1"\npoints = 1', "The keys here are question, deduct and comment"),
    ],
)
def test_a_fault_in_it_is_named(tmp_path, fields, cause):
    (tmp_path / rubric.FILE).write_text(f'[[item]]\ncomment = "x"\n{fields}\n')
    with pytest.raises(InputError, match=cause):
        rubric.read(tmp_path, WRITTEN)
