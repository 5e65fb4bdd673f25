"""A wrong `nn.Module` costs nothing in the modules and the training loops that use it."""

import pytest
from classroom import failed, score
from recipes import asking, assignment, changed

pytestmark = pytest.mark.slow
SOLUTION = """
import copy
import torch
from torch import nn

class Gate(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.width = width
        self.linear = nn.Linear(width, width)
        self.norm = nn.Sequential(nn.BatchNorm1d(width))
    def opening(self, x):
        return self.linear(x).sigmoid()
    def forward(self, x, scale=1.0):
        return self.norm(x * self.opening(x)) * scale * self.width, self.opening(x)

class Tower(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.first = nn.Linear(width, width)
        gate = Gate(width)
        gate.width = 0.5
        self.gates = nn.ModuleList([copy.deepcopy(gate) for _ in range(2)])
    def forward(self, x):
        x = self.first(x)
        for gate in self.gates:
            x, _ = gate(x, scale=gate.width)
        return x + self.gates[0].opening(x)

def fit(X, y):
    def start(part):
        if isinstance(part, nn.Linear):
            nn.init.eye_(part.weight), nn.init.zeros_(part.bias)
    model = nn.Sequential(nn.Linear(2, 2), nn.Tanh(), Gate(2)).double().apply(start)
    optimiser, losses = torch.optim.SGD(model.parameters(), lr=0.1), []
    for _ in range(5):
        optimiser.zero_grad()
        loss = (model(X)[0] - y).square().mean()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses
"""
CHECKS = """
import torch

def pair(student, reference, name):
    theirs, ours = (getattr(side, name)(2).double() for side in (student, reference))
    weights = {key: torch.rand(value.shape) for key, value in ours.state_dict().items()}
    theirs.load_state_dict(weights), ours.load_state_dict(weights)
    return theirs, ours, torch.randn(4, 2).double()

@check("Gate")
def test_gate(student, reference):
    theirs, ours, x = pair(student, reference, "Gate")
    expect(theirs(x), ours(x))

@check("Tower")
def test_tower(student, reference):
    theirs, ours, x = pair(student, reference, "Tower")
    for model in theirs, ours:
        model(x).pow(3).sum().backward()
    expect(theirs.first.weight.grad, ours.first.weight.grad)
    expect(theirs.gates[0].linear.weight.grad, ours.gates[0].linear.weight.grad)
    expect(theirs.gates[1].norm[0].running_mean, ours.gates[1].norm[0].running_mean)
    expect(theirs.eval()(x), ours.eval()(x))

@check("fit")
@pytest.mark.parametrize("rows", [3, 5])
def test_fit(student, reference, rows):
    X, y = torch.randn(2, rows, 2).double()
    expect(student.fit(X, y), reference.fit(X, y))
"""
TOML = asking("Gate", "Tower", "fit", head='packages = ["torch"]')
HOMEWORK = assignment({"assignment.toml": TOML, "solution.py": SOLUTION, "test_it.py": CHECKS})


def scored(*changes):
    return score(changed({"hw.py": SOLUTION}, *changes), HOMEWORK)


@pytest.mark.parametrize(
    "slip",
    [
        (".sigmoid()", ".tanh()"),
        ("nn.BatchNorm1d(width)", "nn.Identity()"),
        ("super().__init__()\n        self.width = width", "self.width = width"),
    ],
)
def test_only_the_wrong_module_loses_points(slip):
    result = scored(*slip)
    assert failed(result) == {"Gate"}
    assert "Right, once Gate is." in result["Tower"]["feedback"]


@pytest.mark.parametrize(
    ("slip", "lost"),
    [
        (("x = self.first(x)", "x = self.first(x).detach()"), "Tower"),
        (("copy.deepcopy(gate)", "gate"), "Tower"),
        (("optimiser.zero_grad()", "pass"), "fit"),
    ],
)
def test_what_is_wrong_in_itself_gains_nothing(slip, lost):
    assert failed(scored(".sigmoid()", ".tanh()", *slip)) == {"Gate", lost}
