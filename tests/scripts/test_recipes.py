"""Each assignment of docs/recipes.md grades as the page says."""

import pytest
from classroom import TRUST, failed, grader, score
from recipes import EACH, RECIPES, SLIPS, changed, recipe, solution


@pytest.mark.parametrize("name", EACH)
def test_the_solution_gets_everything_and_a_slip_costs_its_own_question(name):
    right = score(solution(name), recipe(name))
    assert right["score"] == right["max_score"] and not right["notes"]
    slip, lost, words = SLIPS[name]
    wrong = score(changed(solution(name), *slip), recipe(name))
    assert failed(wrong) == lost
    assert words in "".join(wrong[id]["feedback"] for id in lost)


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_it_verifies(name):
    done = grader("verify", recipe(name), *TRUST)
    assert done.returncode == 0, done.stdout + done.stderr
