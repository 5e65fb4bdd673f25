import pytest
import torch

from grader import check, expect


@check("1")
@pytest.mark.parametrize("width", range(1, 11))
def test_output_and_gradient(student, reference, width):
    """The output and its gradient, with given weights"""
    theirs, ours, x = student.Network(width), reference.Network(width), torch.randn(8, width)
    weights = {name: torch.randn(weight.shape) for name, weight in ours.state_dict().items()}
    for network in (theirs, ours):
        network.load_state_dict(weights)
        network(x).square().sum().backward()
    expect(theirs(x), ours(x))
    expect(theirs.hidden.weight.grad, ours.hidden.weight.grad)


@check("2", random=True)
def test_accuracy(student):
    """At least 85% right on new points"""
    X = torch.randn(600, 2)
    y = (X[:, 0] * X[:, 1] > 0).long()
    assert (student.train(X[:400], y[:400])(X[400:]).argmax(1) == y[400:]).float().mean() >= 0.85
