import itertools
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader import expect
from grader.values import wire
from grader.values.forms import conform
from grader.values.mismatch import Mismatch

VECTOR = np.array([1.0, 2.0, 3.0])
MATRIX = np.arange(6.0).reshape(2, 3)


def sent(value):
    return wire.decode(wire.encode(value, lossy=True))


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(
    ("got", "expected"),
    [
        ([1, 2, 3], VECTOR),
        (range(1, 4), VECTOR),
        (VECTOR[:, None], VECTOR),
        (VECTOR.view(np.matrix), VECTOR),
        (VECTOR.astype(object), VECTOR),
        ([1, np.array([2.0]), np.uint8(3)], VECTOR),
        (scipy.sparse.csr_matrix(MATRIX), MATRIX),
        (np.asfortranarray(MATRIX), MATRIX),
        (np.array([[0.5]]), 0.5),
        (Fraction(1, 2), 0.5),
        (Decimal("0.5"), 0.5),
        (np.longdouble(0.5), 0.5),
        (0.5 + 0j, 0.5),
        (0.5 * (1 + 5e-8), 0.5),
        (np.array([True, False]), np.array([1, 0])),
        (1.0, True),
        (2.0**50 - 1, 2**50 - 1),
        (-np.inf, -np.inf),
        (np.array([[1.0], [2.0]]), (1.0, 2.0)),
        (MATRIX, (MATRIX[0], MATRIX[1])),
        (np.array([["a"], ["b"]]), ["a", "b"]),
        ("a", ["a"]),
        ([], np.array([])),
        (zip(*MATRIX.T, strict=True), (MATRIX[0], MATRIX[1])),
        (map(str, "ab"), ["a", "b"]),
    ],
)
def test_a_right_value_passes_in_any_form(got, expected):
    expect(sent(got), expected)


@pytest.mark.parametrize(
    ("got", "expected", "says"),
    [
        (MATRIX.T, MATRIX, "3 x 2 matrix. It is transposed"),
        (MATRIX[:, :2].T, MATRIX[:, :2], "transposed"),
        (MATRIX.ravel(), MATRIX, "should be a 2 x 3 matrix"),
        (1.0, np.ones(3), "should be a vector of 3"),
        (np.ones((3, 3)), np.ones(3), "should be a vector of 3"),
        (np.array([]), 1.0, "single number"),
        (None, 1.0, "is nothing"),
        ("1.0", 1.0, "a string"),
        (np.nan, 1.0, "NaN"),
        (10**400, 1.0, "is infinite"),
        (1j, 0.0, "imaginary"),
        (itertools.count(), VECTOR, "an object of type count"),
        ((None, 1.0), (1.0, 1.0), "The 1st value of the result should be a single number"),
        (list("abcdefhg"), list("abcdefgh"), "7th entry .* 'g', and is 'h'. In all, 2 of the 8"),
        (0.0, 1e-12, "expected"),
        (1e300, np.inf, "expected"),
        (0.5 * (1 + 2e-7), 0.5, "expected"),
        (2**50, 2**50 - 1, "expected"),
        (np.array([1.5, 2]), np.array([1, 2]), "expected"),
        (2, True, "expected"),
        ({"b": 1}, {"a": 1}, r"keys \['a'\], and is a dict with the keys \['b'\]"),
        ((1.0,), (1.0, 2.0), "2 values"),
        (["b", "a"], ["a", "b"], "expected"),
        ([0, 1], ["a", "b"], "list of 2 strings"),
        (np.r_[np.ones(9), 2], np.ones(10), "The 10th entry of the result should be 1, and is 2"),
    ],
)
def test_a_wrong_value_fails_with_its_reason(got, expected, says):
    with pytest.raises(Mismatch, match=says):
        expect(sent(got), expected)


def test_labels_come_back_usable_as_indices():
    assert VECTOR[conform(np.array([[2.0], [0.0]]), np.array([1, 1]))].tolist() == [3, 1]


def test_a_value_that_holds_itself_is_refused_not_followed():
    loop = []
    loop.append(loop)
    with pytest.raises(Mismatch):
        expect(sent(loop), VECTOR)


plain = st.recursive(
    st.none()
    | st.floats()
    | st.integers(-(2**62), 2**62)
    | st.text(max_size=3)
    | arrays(st.sampled_from(["f8", "i8", "?"]), array_shapes(min_dims=0, min_side=0, max_side=3)),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner),
    max_leaves=5,
)


@seed(1)
@settings(database=None, deadline=None)
@given(plain)
def test_plain_data_crosses_unchanged(value):
    assert repr(sent(value)) == repr(value)


@seed(1)
@settings(database=None, deadline=None)
@given(plain, st.sampled_from([1.0, 1, True, VECTOR, MATRIX, (1.0, VECTOR), ["a"], "a"]))
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_answer_is_given_the_form_or_refused(got, like):
    try:
        value = conform(got, like)
    except Mismatch as mismatch:
        assert re.match(r"The .*result (should|is|has) ", mismatch.sentence())
    else:
        assert len(value) == 2 if isinstance(like, tuple) else np.shape(value) == np.shape(like)


@pytest.mark.parametrize(
    "garbage", [b"", b"\xc1", b"\xd4\x01f", b"\xc7\x06\x01O\x01\x01\0\0\0", b"\x91" * 100_000]
)
def test_garbage_is_a_value_error(garbage):
    with pytest.raises(ValueError):
        wire.decode(garbage)


def test_a_whole_number_that_is_expected_allows_for_rounding():
    expect(3 + 4e-16, 3)
    expect(np.array([1e-12, 2.0]), [0, 2], atol=1e-9)
    for got, expected in [(3.001, 3), (1e9 + 1, 10**9), ([3 + 4e-16, 1e9 + 1], [3, 10**9])]:
        with pytest.raises(AssertionError):
            expect(got, expected)


@pytest.mark.parametrize(
    ("entry", "dtype", "bytes_each"),
    [(255, "f8", 1), (1, "f4", 1), (7, "i8", 1), (256, "i8", 8), (1j, "c16", 16)]
    + [(entry, "f8", 8) for entry in (0.5, -1, -0.0, np.nan, np.inf, 1e300)],
)
@pytest.mark.filterwarnings("error")
def test_a_data_set_of_small_counts_is_sent_as_bytes_and_arrives_the_same(entry, dtype, bytes_each):
    array = np.eye(1024, dtype=dtype, order="F")
    array[-1, 3] = entry
    copy = wire.decode(sent := wire.encode(array))
    assert len(sent) // array.size == bytes_each
    assert (copy.dtype, copy.shape, copy.tobytes()) == (array.dtype, array.shape, array.tobytes())
    assert len(wire.encode(array, lossy=True)) > array.nbytes  # an answer's limit still holds


@pytest.mark.parametrize(
    ("got", "expected"),
    [(-2.8e-17, 0.0), (1e-16, 0), ([2.5, 4e-16], [2.5, 0.0]), ([1e3, 0.0], [1e3, -2e-13])],
)
def test_rounding_where_an_answer_cancels_is_allowed_unless_the_author_says_not(got, expected):
    expect(got, expected)
    for strict in ({"atol": 0}, {"rtol": 0}):
        with pytest.raises(AssertionError):
            expect(got, expected, **strict)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (0.0, 1e-300),
        (1e-12, 0.0),
        ([0.0, 0.0], [1e-200, 1e-201]),
        ([1.0, 0.0], [1.0, 1e-12]),
        ((1e6, 0.0), (1e6, 1e-9)),
        ([1e16, 0.0, 0.0], [1e16, 3.0, 500.0]),
        ([1.0, 0.0], [1.0, 1e-50]),
        ([np.inf, 1.0], [np.inf, 0.0]),
    ],
)
def test_a_small_answer_is_not_taken_for_rounding(got, expected):
    with pytest.raises(AssertionError):
        expect(got, expected)
