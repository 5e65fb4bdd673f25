"""Run your own functions on the full data, for questions 3.6, 3.7 and 3.8.

    python experiments.py

It prints the errors and the word lists, and saves learning_curve.png beside this file.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import data
import numpy as np
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn
from rich.table import Table

from grader.errors import InputError
from grader.student import load

try:
    from matplotlib.figure import Figure
except ModuleNotFoundError:
    sys.exit(
        f"The pictures need Matplotlib. First run:\n{sys.orig_argv[0]} install.py --experiments"
    )

CLASSES = {1: "The Economist", 2: "The Onion"}
FIRST_SIZE, STEP = 100, 30

console = Console(markup=False, emoji=False, highlight=False)


def run(mine: Any, data_path: Path, out_dir: Path) -> bool:
    """Try every experiment with the functions of `mine`. Return whether all of them ran."""
    corpus = data.read(data_path)
    if corpus.synthetic:
        console.print("This corpus is synthetic: a program made up its documents.")
    experiments: dict[str, Callable[[], None]] = {
        "3.6  Training and test error": lambda: print_errors(mine, corpus),
        "3.7  Learning curve": lambda: plot_curve(mine, corpus, out_dir / "learning_curve.png"),
        "3.8  Word lists": lambda: print_words(mine, corpus),
    }
    complete = True
    for title, experiment in experiments.items():
        console.print(f"\n{title}", style="bold")
        try:
            experiment()
        except InputError as error:
            console.print(f"Not finished. {error}", style="yellow")
            complete = False
    return complete


def working(text: str) -> Progress:
    """Shows that slow code is still running, and for how long."""
    columns = SpinnerColumn(), text, TimeElapsedColumn()
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    progress.add_task(text, total=None)
    return progress


def split(corpus: data.Corpus) -> tuple[np.ndarray, ...]:
    return corpus.XTrain.toarray(), corpus.yTrain, corpus.XTest.toarray(), corpus.yTest


def print_errors(mine: Any, corpus: data.Corpus) -> None:
    with working("Training and classifying"):
        train, test = mine.train_test_error(*split(corpus))
    for name, error, labels in (("Training", train, corpus.yTrain), ("Test", test, corpus.yTest)):
        console.print(f"{name} error: {error:.4f} ({error * len(labels):.0f} of {len(labels)})")


def plot_curve(mine: Any, corpus: data.Corpus, path: Path) -> None:
    sizes = [*range(FIRST_SIZE, len(corpus.yTrain), STEP), len(corpus.yTrain)]
    with working(f"Training on {len(sizes)} sizes"):
        train, test = mine.learning_curve(*split(corpus), sizes)
    if not len(train) == len(test) == len(sizes):
        raise InputError("learning_curve must give one training and one test error for each size.")

    table = Table("m", "Training error", "Test error", box=None)
    for m, *errors in zip(sizes, train, test, strict=True):
        table.add_row(str(m), *(f"{error:.4f}" for error in errors))
    console.print(table)

    figure = Figure(figsize=(6.4, 4), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.plot(sizes, test, "o-", label="Test", clip_on=False)
    axes.plot(sizes, train, "s--", label="Training", clip_on=False)
    axes.set_title("Naive Bayes learning curve" + " (synthetic data)" * corpus.synthetic)
    axes.set(xlabel="Training documents, m", ylabel="Error", xticks=sizes[::2], ylim=(0, None))
    axes.yaxis.set_major_formatter(lambda error, _: f"{100 * error:g}%")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(edgecolor="none", framealpha=1)
    figure.savefig(path)
    console.print(f"Saved {path}", soft_wrap=True)


def print_words(mine: Any, corpus: data.Corpus) -> None:
    with working("Training"):
        D = mine.NB_XGivenY(corpus.XTrain.toarray(), corpus.yTrain)
    for function, ranking in (("top_words", "probability"), ("top_words_by_ratio", "ratio")):
        for y, name in CLASSES.items():
            words = getattr(mine, function)(D, corpus.vocabulary, y, 5)
            console.print(f"{name}, by {ranking}: {', '.join(words)}")


if __name__ == "__main__":
    here = Path(__file__).parent
    try:
        sys.exit(0 if run(load(here / "hw2"), here / "HW2Data.mat", here) else 1)
    except (InputError, ValueError) as error:
        sys.exit(str(error))
