"""Grading with plain pytest and Hypothesis: 6 properties of 100 cases, on hw2's own strategies."""

from importlib import import_module
from typing import Any

import numpy as np
from hypothesis import Phase, given, settings

student, solution, strategies = map(import_module, ("hw2", "solution", "strategies"))
# Without the explain phase, which would make every failure several times dearer.
plain = settings(
    max_examples=100, deadline=None, database=None, phases=[Phase.generate, Phase.shrink]
)


def agree(name: str, *arguments: Any) -> None:
    right = getattr(solution, name)
    assert np.allclose(getattr(student, name, right)(*arguments), right(*arguments))


@plain
@given(strategies.samples)
def test_mle(x: Any) -> None:
    agree("bernoulli_mle", x)


@plain
@given(strategies.log_vectors)
def test_log_product(x: Any) -> None:
    agree("logProd", x)


@plain
@given(strategies.corpora())
def test_estimates(corpus: Any) -> None:
    agree("NB_XGivenY", *corpus)


@plain
@given(strategies.labels())
def test_prior(y: Any) -> None:
    agree("NB_YPrior", y)


@plain
@given(strategies.models())
def test_labels(model: Any) -> None:
    agree("NB_Classify", *model)


@plain
@given(strategies.label_pairs)
def test_error(pair: Any) -> None:
    agree("ClassificationError", *pair)
