"""How much a feature counts: the more students have it, the less."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]


class Rarity:
    """Who has which features. `peers` is how many might have written each student's."""

    def __init__(self, features: Iterable[Collection[int]], peers: Sequence[int]) -> None:
        each = [np.fromiter(own, np.int64) for own in features]
        rows = np.repeat(np.arange(len(each)), [len(own) for own in each])
        self.features, columns = np.unique(np.concatenate(each), return_inverse=True)
        self.holders = np.bincount(columns)
        among = np.bincount(columns, np.take(peers, rows)) / self.holders
        # A fifth of a large class is much of it. In a small one, that many may have one source.
        most = np.maximum(among / 5, np.clip(among / 2, 2, 15))
        # 1 for a feature of two students, and 0 for one that a student shares with `most` others.
        self.weights = np.maximum(0, 1 - np.log(np.maximum(self.holders - 1, 1)) / np.log(most))
        self.totals = np.bincount(rows, self.weights[columns], len(each))
        counts = ((self.holders > 1) & (self.weights > 0))[columns]
        places = rows[counts], columns[counts]
        self._has = csr_array((np.ones(counts.sum()), places), (len(each), len(self.features)))

    def shared(self, rows: slice, strengths: Floats | float = 1) -> Floats:
        """The weight that each of these students shares with each of all."""
        weighted = csr_array(self._has[rows] * (self.weights * strengths))
        return np.asarray((self._has @ weighted.T).toarray().T, float)

    def of(self, features: Collection[int]) -> dict[int, tuple[float, int]]:
        """The weight and the number of holders, of features that some student has."""
        columns = np.searchsorted(self.features, np.fromiter(features, np.int64))
        found = zip(self.weights[columns].tolist(), self.holders[columns].tolist(), strict=True)
        return dict(zip(features, found, strict=True))
