"""What a student's `check` says, and what counts as the same answer."""

import json
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from course_utils.authoring.loading import load_topic
from coursekit.checks.codec import decode, encode
from coursekit.checks.compare import Tolerance, difference, matches
from tests.support import REGRESSION, ROOT

LOSS = "def mean_squared_error(predicted, actual):\n    "


@pytest.fixture
def said(monkeypatch, capsys, tmp_path):
    """What `check(name)` prints in a solved notebook, after `source` has been run in it."""
    monkeypatch.chdir(ROOT / "release" / REGRESSION)

    def run(source, name="mean_squared_error"):
        namespace = load_topic(ROOT, "regression").namespace()
        cell = tmp_path / "cell.py"
        cell.write_text(source)
        exec(compile(source, cell, "exec"), namespace)
        exec(f"from coursekit import Checker\nChecker('regression')({name!r})", namespace)
        return capsys.readouterr().out

    return run


def test_a_known_mistake_is_named_on_one_small_case(said):
    assert said(LOSS + "return sum((p - a) ** 2 for p, a in zip(predicted, actual))") == (
        "✗ mean_squared_error\n"
        "  mean_squared_error([1., 2.], [0., 0.]) returned 5.0, expected 2.5.\n"
        "  That is the sum of the squared errors. The loss is their mean.\n"
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return np.mean((predicted - actual) ** 2)", "✓ mean_squared_error"),
        ("raise NotImplementedError()", "○ mean_squared_error: not attempted"),
        ("return '2.5'", "That is a string, where a number is expected."),
        ("return (predicted - actual) ** 2", "shape (2,), where a single number is expected"),
        ("return np.mean((predicted - actual) ** 2, keepdims=True)", "shape (1,)"),
        ("return np.float64(0) / 0", "NaN means"),
        ("predicted -= actual; return np.mean(predicted**2)", "changed its argument `predicted`"),
        ("return 3 * np.mean((predicted - actual) ** 2)", "3 times the expected value"),
        ("return -np.mean((predicted - actual) ** 2)", "the sign is wrong"),
        ("np.mean(predicted)", "without reaching a `return`"),
        ("print(2.5)", "`return` hands it back"),
        ("return predicted[7]", "at line 2 of its cell:  return predicted[7]"),
        ("return (x for x in predicted)", "a generator"),
        ("pass\ndel mean_squared_error", "is not defined"),
        ("pass\nmean_squared_error = 2.5", "is not a function any more"),
    ],
)
def test_with_no_known_mistake_it_still_says_what_differs(said, body, words):
    text = said(LOSS + body)
    assert words in text and "coursekit" not in text


def test_an_earlier_wrong_exercise_is_to_be_fixed_first(said):
    assert "This calls `predict`, which does not pass yet" in said(
        "def predict(X, w, b): return X @ w", "fit_by_descent"
    )


@pytest.mark.parametrize(
    "source",
    [
        "def fit_line(x, y): return np.polyfit(x, y, 1)",
        "from numpy import polyfit as p\ndef fit_line(x, y): return p(x, y, 1)",
        "def helper(x, y): return np.polyfit(x, y, 1)\ndef fit_line(x, y): return helper(x, y)",
    ],
)
def test_a_forbidden_library_function_is_refused_under_any_name(said, source):
    assert "This uses `polyfit`, which earns nothing" in said(source, "fit_line")


def test_a_students_own_function_may_have_a_forbidden_name(said):
    assert "✓" in said("polyfit = fit_line\ndef fit_line(x, y): return polyfit(x, y)", "fit_line")


def sent(value):
    return decode(json.loads(json.dumps(encode(value))))


@pytest.mark.parametrize(
    ("got", "expected", "right"),
    [
        ([1, 2], np.array([1.0, 2.0]), True),
        (np.array([0.5, 1.0]), (0.5, 1.0), True),
        ([np.array([1.0]), np.array([2.0])], np.array([[1.0], [2.0]]), True),
        (Fraction(1, 4), 0.25, True),
        (np.True_, True, True),
        (Counter({("a", np.int64(1)): 2}), {("a", 1): 2.0}, True),
        (np.array(["a"]), ["a"], True),
        ([], np.zeros((0, 3)), True),
        (-np.inf, -np.inf, True),
        (1e300, np.inf, False),
        (np.ones((2, 1)), np.ones(2), False),
        (1.0, np.ones(2), False),
        ([[1], [1, 2]], np.ones((2, 2)), False),
        (np.nan, np.nan, False),
        (10**20 + 1, 10**20, False),
        ("1", 1, False),
        (None, 0.0, False),
        (0, None, False),
        ({1: 1, 2: 0}, {1: 1}, False),
    ],
)
def test_what_counts_as_the_same(got, expected, right):
    assert matches(sent(got), sent(expected), Tolerance()) is right


scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=3)
)
values = st.recursive(
    scalars
    | st.lists(st.floats(allow_nan=False), max_size=3).map(np.array)
    | st.sets(st.integers()),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.integers(), inner, max_size=2)
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(values, values)
def test_plain_data_survives_the_trip_and_any_two_values_can_be_compared(value, other):
    assert matches(sent(value), value, Tolerance())
    assert matches(sent(other), value, Tolerance()) or isinstance(
        difference(sent(other), value, Tolerance()), str
    )


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(arrays(st.sampled_from(["f4", ">f8", "i1", "i8", "u2", "?"]), array_shapes(min_side=0)))
def test_an_array_arrives_the_same_whether_packed_or_not(array):
    (packed,) = decode(json.loads(json.dumps(encode([array.T], packed=True))))
    np.testing.assert_array_equal(packed, sent(array.T), strict=True)
    assert packed.flags.writeable
