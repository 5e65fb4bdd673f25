"""What does and does not change the features of code."""

import random

import pytest

from grader.similarity.features import Describer
from grader.similarity.statements import functions_in

PYTHON = """import numpy as np

def centred(X):
    return X - np.mean(X, axis=0)

def fit(X, y, rate):
    w = np.zeros(X.shape[1])
    Z = centred(X)
    for step in range(100):
        error = Z @ w - y
        w -= rate * Z.T @ error / 2.0
    return w
"""
PYTHON_DISGUISED = '''"""My own work."""
import numpy as numbers

def fit(data, labels, eta):
    """Gradient descent."""
    shifted = shift(data)  # first
    unused = [eta, 3]
    also_unused = unused * 2
    theta = numbers.zeros(
        data.shape[1]
    )
    if False:
        theta = theta + 17
    for i in range(100):
        pass
        r = shifted @ theta - labels; r = r
        theta = theta - eta * shifted.T @ r / 2
    return theta
    print("done")

def shift(A): return A - numbers.mean(A, axis=0)
'''
OCTAVE = """function [w, cost] = fit(X, y, rate)
  w = zeros(size(X, 2), 1);
  m = numel(y);
  for (step = 1:100)
    error = X * w - y;
    w -= rate * X' * error / m;
  end
  cost = error(1) ^ 2;
end
"""
OCTAVE_DISGUISED = """function [theta J] = fit(A, b, eta)
%{
My own work.
%}
n = numel(b)  % rows
unused = n * 3;
theta = zeros(size(A, 2), ...
              1);
if (0), theta = 17; end
for (k = 1:100), r = A * theta - b;
  theta = theta - eta * A' * r / n;
endfor
J = r(1) ^ 2.0;
"""


def features(code, path="hw.py", starter=None):
    return Describer(starter or {}).features({path: code})


@pytest.mark.parametrize(
    ("path", "code", "disguised"),
    [("hw.py", PYTHON, PYTHON_DISGUISED), ("fit.m", OCTAVE, OCTAVE_DISGUISED)],
)
def test_a_disguise_changes_nothing(path, code, disguised):
    assert len(features(code, path)) > 40
    assert features(disguised, path) == features(code, path)


@pytest.mark.parametrize(
    ("old", "new"),
    [("mean", "median"), ("axis=0", "axis=1"), ("w - y", "w + y"), ("Z @ w", "X @ w")],
)
def test_another_computation_has_other_features(old, new):
    assert features(PYTHON.replace(old, new)) != features(PYTHON)


def test_attributes_and_methods_may_be_renamed():
    code = "class A:\n  def f(self, x):\n    self.w = self.g(x) + 1\n  def g(self, x): return -x\n"
    assert features(code) == features(code.replace("w", "v").replace("g(", "h(")) != set()


def test_a_notebook_keeps_its_variables_and_loses_its_magics():
    code = "answer = table.mean() * 2\n"
    assert features(f"%matplotlib inline\n!pip install x\n{code}") == features(code) != set()


@pytest.mark.parametrize(
    ("path", "code", "old", "new"),
    [
        ("hw.py", PYTHON, "X.shape[1])", "X.shape[1]"),
        ("hw.py", PYTHON, "rate):", "rate:"),
        ("hw.py", PYTHON, "    Z =", '    print "here\n    Z ='),
        ("fit.m", OCTAVE, "2), 1);", "2), 1;"),
        ("fit.m", OCTAVE, "  end\n", ""),
    ],
)
def test_code_that_does_not_parse_keeps_most_features(path, code, old, new):
    whole = features(code, path)
    assert len(features(code.replace(old, new), path) & whole) > 0.7 * len(whole)


def test_starter_code_has_none_however_it_is_renamed():
    assert (
        features(PYTHON_DISGUISED.replace("shift(", "centred("), starter={"a.py": PYTHON}) == set()
    )


@pytest.mark.parametrize("path", ["hw.py", "fit.m"])
def test_any_text_can_be_read(path):
    rng = random.Random(0)
    pieces = [
        *"()[]{}'\"\\\n\n\t ;:=.,#%\0é²1x",
        '"""',
        "def ",
        "function ",
        "for ",
        "end",
        "return ",
    ]
    for _ in range(500):
        features("".join(rng.choices(pieces, k=rng.randrange(40))), path)


def test_statements_know_their_lines():
    _, function = functions_in("hw.py", PYTHON_DISGUISED)[:2]
    assert (function.name, function.line) == ("fit", 4)
    assert [(s.first, s.last) for s in function.body[3:6]] == [(8, 8), (9, 11), (12, 12)]
    _, function = functions_in("fit.m", OCTAVE_DISGUISED)
    assert [(s.first, s.last) for s in function.body[:3]] == [(5, 5), (6, 6), (7, 8)]
