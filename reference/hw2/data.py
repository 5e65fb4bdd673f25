"""Read HW2Data.mat, or write a synthetic corpus in its place."""

from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import io, sparse

VARIABLES = ("XTrain", "yTrain", "XTest", "yTest", "Vocabulary")

# The sizes of the course's own corpus: its words, and its documents of class 1 and of class 2.
WORDS, TRAINING, TEST = 26048, (430, 150), (103, 42)
SYNTHETIC = b"MATLAB 5.0 MAT-file, synthetic corpus: invented words and documents"


class Corpus(NamedTuple):
    """All numbers are float64. The homework's functions take XTrain.toarray(), not XTrain."""

    XTrain: sparse.csr_array
    yTrain: np.ndarray
    XTest: sparse.csr_array
    yTest: np.ndarray
    vocabulary: list[str]
    synthetic: bool


def read(path: Path) -> Corpus:
    """Load a corpus. Raise ValueError, with the cause, unless it has HW2Data.mat's layout."""
    try:
        content = io.loadmat(str(path), appendmat=False)
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror or 'it is cut short'}") from None
    except Exception as error:  # SciPy has no one exception for a file that it cannot parse
        raise ValueError(
            f"{path} is not a readable MAT file ({error}). In Octave or MATLAB, save with -v7."
        ) from None
    try:
        if missing := [name for name in VARIABLES if name not in content]:
            raise ValueError(f"it lacks {', '.join(missing)}")
        vocabulary = _words(content["Vocabulary"])
        XTrain, yTrain = _documents(content, "Train", len(vocabulary))
        XTest, yTest = _documents(content, "Test", len(vocabulary))
    except ValueError as error:
        raise ValueError(f"{path} is not laid out like HW2Data.mat: {error}.") from None
    return Corpus(XTrain, yTrain, XTest, yTest, vocabulary, content["__header__"] == SYNTHETIC)


def _words(cells: Any) -> list[str]:
    is_cell_array = cells.dtype == object
    if not is_cell_array or any(c.dtype.kind != "U" or c.size != 1 for c in cells.flat):
        raise ValueError("Vocabulary must be a cell array with a word in each cell")
    words = [cell.item() for cell in cells.flat]
    if len(set(words)) < len(words):
        raise ValueError("Vocabulary must hold each word once")
    return words


def _documents(
    content: dict[str, Any], part: str, words: int
) -> tuple[sparse.csr_array, np.ndarray]:
    X, y = _matrix(content, f"X{part}"), _matrix(content, f"y{part}").toarray().ravel()
    if X.shape != (len(y), words) or 0 in X.shape:
        raise ValueError(
            f"X{part} is {X.shape[0]} x {X.shape[1]}, and needs a row for each of the "
            f"{len(y)} labels in y{part} and a column for each of the {words} words"
        )
    if not np.isin(X.data, (0, 1)).all():
        raise ValueError(f"X{part} must hold only 0 and 1")
    if not np.isin(y, (1, 2)).all():
        raise ValueError(f"y{part} must hold only the labels 1 and 2")
    return X, y


def _matrix(content: dict[str, Any], name: str) -> sparse.csr_array:
    matrix = content[name]
    if matrix.dtype.kind not in "biuf" or matrix.ndim != 2:
        raise ValueError(f"{name} must be a matrix of numbers")
    return sparse.csr_array(matrix, dtype=np.float64)


def write(path: Path) -> None:
    """Save a synthetic corpus with the layout, shape and sparsity of the course's own."""
    rng = np.random.default_rng(10401)
    # Zipf's law, with rare words scattered among the common ones as in running text.
    rank = np.argsort(np.log(np.arange(1, WORDS + 1)) + rng.normal(0, 2, WORDS)) + 1
    rates = 430 / rank**1.35 * rng.lognormal(0, 0.95, (2, WORDS))
    XTrain, yTrain = _sample(rng, rates, TRAINING)
    XTest, yTest = _sample(rng, rates, TEST)
    XTrain[200] = False  # the course's corpus has an empty document too

    syllables = map("".join, product("bdfglmnprstvz", "aeiou"))
    words = rng.choice(["".join(word) for word in product(syllables, repeat=3)], WORDS, False)
    variables = {
        "XTrain": sparse.csc_matrix(XTrain, dtype=float),
        "yTrain": yTrain,
        "XTest": sparse.csc_matrix(XTest, dtype=float),
        "yTest": yTest,
        "Vocabulary": words.astype(object),
    }
    io.savemat(path, variables, do_compression=True, oned_as="column")
    # The first 116 bytes are free text, where SciPy puts the time. Ours never changes.
    with path.open("r+b") as file:
        file.write(SYNTHETIC.ljust(116))


def _sample(
    rng: np.random.Generator, rates: np.ndarray, class_sizes: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    y = rng.permutation(np.repeat([1, 2], class_sizes)).astype(np.uint8)
    lengths = rng.lognormal(0, 0.45, len(y))
    # Each document borrows some of the other class's style, so that a few are hard to place.
    borrowed = rng.beta(0.4, 4, len(y))
    X = [
        rng.standard_exponential(WORDS) < length * ((1 - b) * rates[c] + b * rates[1 - c])
        for c, length, b in zip(y - 1, lengths, borrowed, strict=True)
    ]
    return np.array(X), y
