"""Run your own functions to get the numbers and pictures for the write-up.

    python experiments.py

The pictures go to the folder plots/. The weather and traffic counts are those of the statement.
All other data is generated here, from fixed seeds, so everyone gets the same.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from scipy.special import expit

from grader.errors import InputError
from grader.student import load

try:
    from matplotlib.figure import Figure
except ModuleNotFoundError:
    sys.exit(
        f"The pictures need Matplotlib. First run:\n{sys.orig_argv[0]} install.py --experiments"
    )

Array = NDArray[Any]
Numbers = dict[str, float]

WEATHER = np.array([[30.0, 53.0], [32.0, 16.0]])
TRAFFIC = np.array([[37.0, 27.0], [25.0, 42.0]])
TEST_ROWS = 1000
BLUE, ORANGE = "#1f5fa8", "#c8570c"

console = Console(markup=False, highlight=False)


def generate(seed: int, n: int, means: Array, spreads: Array) -> tuple[Array, Array, Array, Array]:
    """XTrain, yTrain, XTest, yTest. A row is its class's mean plus noise times its spread."""
    rng = np.random.default_rng(seed)
    y = np.arange(n + TEST_ROWS) % 2
    X = means[y] + np.einsum("ni,nij->nj", rng.normal(size=means[y].shape), spreads[y])
    return X[:n], y[:n] * 1.0, X[n:], y[n:] * 1.0


def mistakes(labels: Array, y: Array) -> int:
    return int(np.sum(labels != y))


def gains(mine: Any, out_dir: Path) -> Numbers:
    """Weather against traffic: information gain in bits"""
    return {"weather": mine.information_gain(WEATHER), "traffic": mine.information_gain(TRAFFIC)}


def optimisers(mine: Any, out_dir: Path) -> Numbers:
    """IRLS against gradient ascent: mistakes on 1,000 generated test rows"""
    # Features of unequal scale, far from the origin: the step must be short to be stable.
    means, spread = np.array([[4.0, 10.0], [5.5, 11.0]]), np.diag([0.5, 2.0])
    X, y, XTest, yTest = generate(1, 100, means, np.array([spread, spread]))

    def test(w: Array) -> int:
        return mistakes(mine.logistic_predict(w, XTest), yTest)

    irls = test(mine.logistic_irls(X, y))
    counts = [10, 30, 100, 300, 1000, 3000]
    ascent = [
        test(mine.logistic_gradient_ascent(X, y, 4e-4, count))
        for count in track(counts, "Gradient ascent", console=console, transient=True)
    ]

    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    axes.semilogx(counts, ascent, "o-", color=ORANGE, label="gradient ascent, step 0.0004")
    axes.axhline(irls, linestyle="--", color=BLUE, label="IRLS, run until it settles")
    axes.set(xlabel="updates", ylabel="mistakes on 1,000 test rows", ylim=0)
    axes.set_title("Two ways to fit logistic regression (generated data)")
    axes.legend()
    figure.savefig(out_dir / "optimisers.png", dpi=120)
    after = zip(counts, ascent, strict=True)
    return {"IRLS": irls} | {f"gradient ascent, {count} updates": wrong for count, wrong in after}


def variances(mine: Any, out_dir: Path) -> Numbers:
    """Naive Bayes on 12 rows of 30 features: mistakes on 1,000 generated test rows"""
    means, spread = np.outer([0.0, 0.8], np.ones(30)), np.eye(30)
    X, y, XTest, yTest = generate(2, 12, means, np.array([spread, spread]))
    return {
        "separate variances": mistakes(mine.gnb_classify(X, y, XTest, False), yTest),
        "shared variance": mistakes(mine.gnb_classify(X, y, XTest, True), yTest),
    }


def bayes_surface(mine: Any, X: Array, y: Array, grid: Array) -> Array:
    """The Naive Bayes probability of class 1, to within 0.05, from labels alone.

    Repeating a class's rows changes its prior and nothing else. With k copies of class 0 and
    10 - k of class 1, a point gets label 1 where its probability was above k / 10.
    """
    tenths = np.zeros(len(grid))
    for k in track(range(1, 10), "Naive Bayes surface", console=console, transient=True):
        rows = np.repeat(np.arange(len(y)), np.where(y == 0, k, 10 - k))
        tenths += mine.gnb_classify(X[rows], y[rows], grid, False)
    return (tenths + 0.5) / 10


def boundaries(mine: Any, out_dir: Path) -> Numbers:
    """Correlated features: mistakes on 1,000 generated test rows"""
    means = np.array([[0.45, -0.45], [-0.45, 0.45]])
    spreads = np.array([[[1.0, 1.0], [0.22, -0.22]], [[1.6, 1.6], [0.22, -0.22]]])
    X, y, XTest, yTest = generate(3, 300, means, spreads)
    ticks = np.linspace(-5, 5, 120)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)

    w = mine.logistic_irls(X, y)
    models = {
        "logistic regression": (mine.logistic_predict(w, XTest), expit(w[0] + grid @ w[1:])),
        "Naive Bayes": (mine.gnb_classify(X, y, XTest, False), bayes_surface(mine, X, y, grid)),
    }
    wrong: Numbers = {name: mistakes(labels, yTest) for name, (labels, _) in models.items()}

    figure = Figure(figsize=(10, 4.8), layout="constrained")
    figure.suptitle("Probability surfaces and decision boundaries (generated data)")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (name, (_, probability)) in zip(panels, models.items(), strict=True):
        surface = ticks, ticks, probability.reshape(len(ticks), -1)
        shades = axes.contourf(*surface, np.linspace(0, 1, 11), cmap="coolwarm", alpha=0.45)
        axes.contour(*surface, [0.5], colors="black", linewidths=1.2)
        for label, colour, marker in [(0, BLUE, "o"), (1, ORANGE, "^")]:
            points = XTest[yTest == label].T
            axes.scatter(*points, s=7, c=colour, marker=marker, lw=0, label=f"class {label}")
        axes.set(xlim=(-5, 5), ylim=(-5, 5), xlabel="$x_1$", aspect="equal")
        axes.set_title(f"{name}: {wrong[name]} of {TEST_ROWS:,} wrong")
    panels[0].set_ylabel("$x_2$")
    panels[0].legend(loc="upper left", markerscale=2.5)
    figure.colorbar(shades, ax=panels, label="probability of class 1")
    figure.savefig(out_dir / "boundaries.png", dpi=110)
    return wrong


def run(mine: Any, out_dir: Path) -> dict[str, Numbers]:
    """Print the numbers of each experiment that can run, and return them by its name."""
    out_dir.mkdir(parents=True, exist_ok=True)
    results = {}
    for experiment in (gains, optimisers, variances, boundaries):
        console.print(experiment.__doc__, style="bold")
        try:
            results[experiment.__name__] = numbers = experiment(mine, out_dir)
        except InputError as error:
            console.print(f"  Skipped. {error}", style="yellow")
        except (ValueError, IndexError) as error:
            console.print(f"  Skipped. A result has the wrong size ({error}).", style="yellow")
        else:
            for name, number in numbers.items():
                console.print(f"  {name:<32}{number:>8.4g}")
        console.print()
    console.print(f"Any pictures are in {out_dir}")
    return results


if __name__ == "__main__":
    here = Path(__file__).parent
    try:
        run(load(here / "hw1"), here / "plots")
    except InputError as error:
        raise SystemExit(str(error)) from None
