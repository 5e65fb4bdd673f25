"""Values of other libraries, and Python's own, cross as what they are."""

from collections import Counter
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from grader import expect
from grader.languages.python import syntax
from grader.values import wire
from grader.values.forms import conform
from grader.values.mismatch import Mismatch

DAYS = pd.date_range("2030-01-01", periods=3)
MIXED = pd.DataFrame(
    {
        "small": np.array([1, 2, 3], "i1"),
        "gaps": pd.array([1, None, 3], "Int64"),
        "text": ["a", None, "c"],
        "day": DAYS,
        "zoned": DAYS.tz_localize("Asia/Tokyo"),
        "length": DAYS - DAYS[0],
        "month": DAYS.to_period("M"),
        "kind": pd.Categorical(["x", "y", "x"], ["y", "x"], ordered=True),
        "bin": pd.cut([1, 5, 9], [0, 4, 10]),
        "any": [[1], "b", 2.5],
    }
)
TABLE = pd.DataFrame({"low": [1, 2], "high": [3.0, np.nan]}, index=["a", "b"])


def sent(value):
    return wire.decode(wire.encode(value))


@pytest.mark.parametrize(
    "frame",
    [
        MIXED,
        MIXED.iloc[:0],
        MIXED.set_index(["kind", "day"]),
        MIXED.groupby("bin")[["small"]].agg(["min", "max"]),
        pd.DataFrame([[1, 2]], columns=["same", "same"]),
        pd.DataFrame(index=["only labels"]),
    ],
)
def test_a_table_keeps_its_labels_and_dtypes(frame):
    pd.testing.assert_frame_equal(sent(frame), frame, check_freq=False)
    for _, column in frame.items():
        pd.testing.assert_series_equal(sent(column), column, check_freq=False)
    expect(sent(frame), frame)


@pytest.mark.parametrize(
    "value",
    [
        {1, "a", (2, 3)},
        frozenset([frozenset([1])]),
        {(0, 1): 2, None: [b"x"], 2.5: {}},
        Counter("aab"),
        [date(2030, 1, 2), datetime(2030, 1, 2, 3)],
        np.array([["a", "bc"]]),
        np.array([1, 200], np.uint8),
        np.array([0.1], np.float32),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_is_the_same_when_sent_and_when_pasted(value):
    namespace = {"np": np, "Counter": Counter, "datetime": __import__("datetime")}
    for copy in (sent(value), eval(syntax.show(value), namespace)):
        assert type(copy) is type(value) and wire.encode(copy) == wire.encode(value)


@pytest.mark.parametrize(
    ("got", "like"),
    [
        (np.array([[0.0, 2.0], [1.0, 3.0]]), [[0, 2], [1, 3]]),
        ([[0, 0.5]], [(0, 0.5)]),
        (["b", "a"], {"a", "b"}),
        ({"a": 2.0}, Counter(a=2)),
        (np.zeros((0, 1)), []),
    ],
)
def test_an_answer_takes_the_type_of_the_references(got, like):
    assert wire.encode(conform(got, like)) == wire.encode(like)


@pytest.mark.parametrize(
    ("got", "says"),
    [
        (TABLE.to_numpy(), "should be a table of 2 rows and 2 columns"),
        (
            TABLE.rename(columns={"low": "min"}),
            "lacks the column 'low', and should not have the column 'min'",
        ),
        (TABLE.iloc[::-1], "rows in another order"),
        (TABLE.fillna(0), "row 'b' of the column 'high' of the result should be missing, and is 0"),
        (TABLE.astype({"low": str}), "should be 1, and is '1'"),
    ],
)
def test_a_wrong_table_fails_with_its_reason(got, says):
    expect(TABLE[["high", "low"]].astype(float), TABLE)
    with pytest.raises(Mismatch, match=says):
        expect(got, TABLE)


def test_a_forged_dtype_is_refused():
    forged = wire.encode(pd.Series(["a"], dtype=object)).replace(b"object", b"U99999")
    with pytest.raises(ValueError, match="not a table"):
        wire.decode(forged)


@pytest.mark.slow
def test_a_tensor_keeps_its_dtype_and_its_shape_counts():
    import torch

    for dtype in (torch.float32, torch.bfloat16, torch.int32, torch.bool):
        tensor = torch.tensor([[0.1, 2.0]]).to(dtype)
        for copy in (sent(tensor), eval(syntax.show(tensor), {"torch": torch})):
            assert copy.dtype == dtype and torch.equal(copy, tensor)
    third = torch.tensor([1 / 3, 1.0])
    expect(third * (1 + 3e-7), third)
    for wrong in (third * 1.001, third[:, None]):
        with pytest.raises(Mismatch):
            expect(wrong, third)
