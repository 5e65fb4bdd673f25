"""PyTorch, pandas and scikit-learn, for real, in the sandbox."""

import os
import subprocess
import sys

import pytest
from classroom import TRUST, failed, grader, hand_in, score, write
from recipes import RECIPES, asking, assignment, changed, recipe, solution

slow = pytest.mark.slow


def test_the_engine_imports_none_of_them():
    code = """
import pkgutil, sys, importlib, grader
for module in pkgutil.walk_packages(grader.__path__, "grader."):
    if not module.name.endswith(("__main__", "cluster")) and "template" not in module.name:
        importlib.import_module(module.name)
assert not {"torch", "pandas", "sklearn"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@slow
@pytest.mark.parametrize(
    "model",
    [
        "ensemble.RandomForestClassifier(20, n_jobs=-1)",
        "ensemble.HistGradientBoostingClassifier()",
        "neural_network.MLPClassifier(solver='lbfgs')",
        "model_selection.GridSearchCV(sklearn.svm.SVC(), {'C': [1, 10]}, n_jobs=2)",
    ],
)
def test_scikit_learn_works_with_what_it_needs(model):
    code = f"import sklearn, scipy.stats, joblib\ntrain = lambda X, y: sklearn.{model}.fit(X, y)"
    result = score({"hw.py": code}, recipe("random"))
    assert (result["score"], result["notes"]) == (10, [])


@slow
def test_a_package_that_is_not_allowed_looks_absent():
    looking = """
import importlib.metadata, importlib.util
assert importlib.util.find_spec("pandas") is None
try:
    importlib.metadata.version("pandas")
except importlib.metadata.PackageNotFoundError:
    try:
        import pandas
    except ModuleNotFoundError:
        from sklearn.neighbors import KNeighborsClassifier
"""
    code = changed(
        solution("random"), "from sklearn.neighbors import KNeighborsClassifier", looking
    )
    result = score(code, recipe("random"))
    assert (result["score"], result["notes"]) == (10, [])


@slow
def test_held_out_labels_never_reach_the_worker():
    code = """
import gc, sys, numpy as np
class Model:
    def predict(self, X):
        held = [part for thing in gc.get_objects() for part in gc.get_referents(thing)]
        sizes = {a.shape for a in held if isinstance(a, np.ndarray) and a.dtype == int}
        raise ValueError(sorted(sizes & {(200,), (400,), (600,)}))
def train(X, y):
    return Model()
"""
    assert "ValueError: [(400,)]" in score({"hw.py": code}, recipe("random"))["1"]["feedback"]


@slow
def test_plotting_a_table_costs_nothing():
    plots = 'rain.plot(x="day", y="mm"); rain.hist(); rain["mm"].plot.bar()\n    return'
    assert score(changed(solution("pandas"), "return", plots), recipe("pandas"))["score"] == 5


TORCH = """
import torch
def penalty(x):
    return (x**3).sum()
def fit(model, optimiser, x):
    for _ in range(3):
        optimiser.zero_grad()
        model(x).square().mean().backward()
        optimiser.step()
    return model(x).detach()
def Net():
    return torch.nn.Linear(1, 1)
def descend(parameters):
    for parameter in parameters:
        parameter.data -= parameter.grad
"""
TORCH_CHECKS = """
import torch

@check("penalty")
@pytest.mark.parametrize("x", [torch.tensor([1.0, 2.0]), torch.tensor([3.0], dtype=torch.float64)])
def test_gradient(student, x):
    student.penalty(2 * x.requires_grad_()).backward()
    expect(x.grad, 24 * x**2)

@check("fit")
def test_fit(student, reference):
    def fitted(side):
        torch.manual_seed(0)
        model = torch.nn.Linear(2, 1)
        return side.fit(model, torch.optim.Adam(model.parameters(), 0.1), torch.randn(5, 2))
    expect(fitted(student), fitted(reference))

@check("fit", in_place=True)
def test_the_model_itself_is_trained(student):
    model = torch.nn.Linear(2, 1)
    before = model.weight.clone()
    student.fit(model, torch.optim.SGD(model.parameters(), 0.1), torch.ones(1, 2))
    assert not torch.equal(model.weight, before)

@check("Net", in_place=True)
def test_their_model_learns_here(student):
    net, x = student.Net(), torch.tensor([[0.0], [1.0]])
    optimiser = torch.optim.SGD(net.parameters(), 0.5)
    for _ in range(40):
        optimiser.zero_grad()
        (net(x) - 3 * x).square().mean().backward()
        optimiser.step()
    expect(net(x), 3 * x, atol=0.05)

@check("Net")
def test_the_weights_of_the_reference(student, reference):
    theirs, ours = student.Net(), reference.Net()
    theirs.load_state_dict(ours.state_dict())
    expect(theirs(torch.ones(1)), ours(torch.ones(1)))

@check("descend", in_place=True)
def test_descend(student):
    weight = torch.nn.Parameter(torch.tensor([1.0, 2.0]))
    weight.square().sum().backward()
    student.descend([weight])
    expect(weight, [-1, -2])
"""


@slow
def test_gradients_optimisers_and_parameters_cross_and_cost_nothing_to_load():
    # Neither limit would do to import PyTorch, or to make its first optimiser.
    head = 'packages = ["torch"]\n[limits]\ncall_seconds = 0.5\nmemory_mb = 64'
    toml = asking("penalty", "fit", "Net", "descend", head=head)
    homework = assignment(
        {"assignment.toml": toml, "solution.py": TORCH, "test_it.py": TORCH_CHECKS}
    )
    assert failed(score({"hw.py": TORCH}, homework)) == set()
    slips = "(x**3).sum()", "(x**3).sum().detach()", "optimiser.step()", "", "-= param", "+= param"
    wrong = score(changed({"hw.py": TORCH}, *slips), homework)
    assert failed(wrong) == {"penalty", "fit", "descend"}
    assert wrong["fit"]["score"] == 0
    assert "has no gradient" in wrong["penalty"]["feedback"]


def test_a_package_that_does_not_load_stops_the_run_before_anyone_is_graded(tmp_path):
    write(tmp_path / "lib", {"broken.py": "raise OSError('no such library')"})
    homework = assignment(changed(RECIPES["values"], "packages = []", 'packages = ["broken"]'))
    hand_in(tmp_path / "class", {"ann": solution("values")})
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "lib")}
    done = grader(
        "grade", homework, tmp_path / "class", "--out", tmp_path / "out", *TRUST, env=environment
    )
    assert done.returncode == 3
    assert "an allowed package does not load. broken: OSError: no such library" in done.stderr
    assert not (tmp_path / "out/results.json").exists()
