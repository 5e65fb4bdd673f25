"""Models and optimisers pass between a check and the code, whichever of them has made them."""

import pytest
from classroom import failed, loaded, score
from recipes import asking, assignment, changed

from grader.errors import InputError

pytestmark = pytest.mark.slow
TORCH = """
import numpy
import torch

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(1, 1)
    def forward(self, x):
        return self.layer(x).tanh()

def step(model, optimiser, x):
    model.train()
    optimiser.zero_grad()
    loss = model(x).square().mean()
    loss.backward()
    optimiser.step()
    return loss.item()

def evaluate(model, x):
    model.eval()
    with torch.no_grad():
        return model(x).sum().item()

def rows(subset):
    return subset.dataset.tensors[0].tolist()

def decay(optimiser):
    for group in optimiser.param_groups:
        group["lr"] /= 2

def halve(weight, optimiser):
    weight.grad = weight.detach() / 2
    optimiser.step()
    return weight.tolist()
"""
TORCH_CHECKS = """
import torch
from torch import nn

X = torch.tensor([[1.0], [2.0]])

def made(side):
    net = side.Net()
    net.layer.load_state_dict({"weight": torch.tensor([[0.5]]), "bias": torch.tensor([0.1])})
    return net, torch.optim.SGD(net.parameters(), 0.1)

@check("Net")
def test_a_loop_in_the_check(student, reference):
    def losses(net, optimiser):
        for _ in range(3):
            optimiser.zero_grad()
            (loss := net(X).square().sum()).backward()
            optimiser.step()
            yield loss.item()
    expect([*losses(*made(student))], [*losses(*made(reference))], rtol=1e-4)

@check("step")
def test_our_optimiser_of_their_model(student, reference):
    theirs, ours = made(student), made(reference)
    for _ in range(3):
        expect(student.step(*theirs, X), reference.step(*ours, X), rtol=1e-4)

class Noisy(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight, self.drop = nn.Parameter(torch.ones(1)), nn.Dropout(0.9)
    def forward(self, x):
        return self.drop(x) * self.weight + self.weight

@check("evaluate", in_place=True)
@pytest.mark.parametrize("scale", [1, 2])
def test_our_own_class(student, scale):
    model = Noisy()
    for _ in range(2):
        expect(student.evaluate(model.train(), scale * X), 3 * scale + 2)
        assert not model.training

@check("evaluate")
def test_the_model_of_the_reference(student, reference):
    net, _ = made(reference)
    expect(student.evaluate(net, X), (0.5 * X + 0.1).tanh().sum().item(), rtol=1e-5)

@check("evaluate")
def test_weights_that_the_check_changes(student):
    model = nn.Linear(1, 1, bias=False)
    for weight in (1.0, -2.0):
        nn.init.constant_(model.weight, weight)
        expect(student.evaluate(model, X), 3 * weight)

@check("step", in_place=True)
@pytest.mark.parametrize("net, sgd", [(M := nn.Linear(1, 1), torch.optim.SGD(M.parameters(), 0.1))])
def test_a_pair_of_parameters(student, net, sgd):
    assert student.step(net, sgd, X) > student.step(net, sgd, X)

@check("step", in_place=True)
def test_a_spy(student):
    modes = []
    class Spy(nn.Linear):
        def forward(self, x):
            modes.append(self.training)
            return super().forward(x)
    student.step(spy := Spy(1, 1).eval(), torch.optim.SGD(spy.parameters(), 0.1), X)
    assert modes == [True]

@check("rows")
@pytest.mark.parametrize("count", [2, 3])
def test_a_subset_holds_no_other_rows(student, count):
    data = torch.utils.data.TensorDataset(torch.arange(5.0))
    expect(student.rows(torch.utils.data.Subset(data, range(count))), [0, 1, 2][:count])

@check("decay", in_place=True)
def test_settings(student):
    optimiser = torch.optim.SGD(nn.Linear(1, 1).parameters(), 0.1)
    student.decay(optimiser)
    expect(optimiser.param_groups[0]["lr"], 0.05)

@check("halve")
@pytest.mark.parametrize("start", [4.0, 6.0])
def test_a_weight_and_its_optimiser(student, start):
    weight = torch.tensor([start], requires_grad=True)
    expect(student.halve(weight, torch.optim.SGD([weight], 1)), [start / 2])
"""
TOML = asking("Net", "step", "evaluate", "rows", "decay", "halve", head='packages = ["torch"]')
TRAINING = assignment({"assignment.toml": TOML, "solution.py": TORCH, "test_it.py": TORCH_CHECKS})


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ((), set()),
        (("    with torch.no_grad():\n    ", "    next(model.parameters())\n"), set()),
        (("optimiser.step()\n    return loss", "return loss"), {"step"}),
        (("optimiser.zero_grad()", "pass"), {"step"}),
        (("model.train()", "pass"), {"step"}),
        (("model.eval()", "pass"), {"evaluate"}),
        (("/= 2", "/= 3"), {"decay"}),
        # The values are right, and only the gradient is wrong.
        (("self.layer(x).tanh()", "(y := self.layer(x)) - (y - y.tanh()).detach()"), {"Net"}),
    ],
)
def test_pytorch(changes, lost):
    assert failed(score(changed({"hw.py": TORCH}, *changes), TRAINING)) == lost


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("return solution.evaluate(self, x)", "would take all of solution with it"),
        ("return evaluate(self, x)", "would take the solution's evaluate with it"),
        ("nonlocal calls; calls += 1", "records would not come back"),
        ("seen.append(x)", "give the check in_place=True"),
    ],
)
def test_a_module_that_cannot_be_copied_safely_is_refused(line, cause):
    checks = f"""
import solution, torch
from solution import evaluate

@check("evaluate")
def test_own(student):
    calls, seen = 0, []
    class Own(torch.nn.Module):
        def forward(self, x):
            {line}
    student.evaluate(Own(), 1)
"""
    toml = asking("evaluate", head='packages = ["torch"]')
    with pytest.raises(InputError, match=cause):
        loaded(assignment({"assignment.toml": toml, "solution.py": TORCH, "test_it.py": checks}))


SKLEARN = """
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

class Centre(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.mean_ = X.mean(axis=0)
        return self
    def transform(self, X):
        return X - self.mean_

def pipeline():
    return make_pipeline(Centre(), Ridge(fit_intercept=False))

def train(model, X, y):
    model.fit(X, y)

left, right = np.split(np.arange(8.0), [4])
line = Ridge(0)
line.fit(left[:, None], right)
guess = line.predict([[9.0]])[0]
"""
SKLEARN_CHECKS = """
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

X, y = np.random.rand(12, 2), np.random.rand(12)

@check("Centre")
def test_in_our_pipeline(student):
    model = make_pipeline(student.Centre(), LinearRegression()).fit(X, y)
    expect(model[-1].intercept_, y.mean())

@check("pipeline")
def test_cross_validation(student, reference):
    expect(*(cross_val_score(side.pipeline(), X, y, cv=2) for side in (student, reference)))

@check("train", in_place=True)
def test_what_it_has_learnt(student):
    student.train(model := LinearRegression(), X, X @ [2, 3])
    expect(model.coef_, [2, 3])

@check("halves")
def test_halves(student):
    expect(student.left, [0, 1, 2, 3])
    expect(student.right, [4, 5, 6, 7])

@check("line")
def test_line(student):
    expect(student.line.coef_, [1])

@check("guess")
def test_guess(student):
    expect(student.guess, 13)
"""
FITTING = assignment(
    {
        "assignment.toml": asking("Centre", "pipeline", "train", head='packages = ["sklearn"]')
        + '[[question]]\nid = "halves"\nvariables = ["left", "right"]\npoints = 2\n'
        + asking("line", "guess", kind="variables"),
        "solution.py": SKLEARN,
        "test_it.py": SKLEARN_CHECKS,
    }
)


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ((), set()),
        (("X - self.mean_", "X + self.mean_"), {"Centre"}),
        (("Ridge(fit_intercept=False)", "Ridge(-1)"), {"pipeline"}),
        (("model.fit(X, y)", "model.fit(X, -y)"), {"train"}),
        (("[4])", "[5])"), {"halves"}),
        (("Ridge(0)", "Ridge(9)"), {"line"}),
    ],
)
def test_scikit_learn(changes, lost):
    result = score(changed({"hw.py": SKLEARN}, *changes), FITTING)
    assert failed(result) == lost and result["score"] is not None
