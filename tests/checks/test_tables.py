"""pandas values as arguments and results."""

import datetime
import json
import sys

import numpy as np
import pandas as pd
import pytest

from coursekit.checks.attempt import Attempt, Job, pack, run_job
from coursekit.checks.codec import decode, encode
from coursekit.checks.compare import Tolerance, difference, matches
from coursekit.checks.public import PublicCheck
from tests.checks.test_checks import sent
from tests.support import ROOT, run

DAYS = pd.to_datetime(["2027-03-01", None, "2027-03-30 10:00:00.000000001"], format="ISO8601")
MIXED = pd.DataFrame(
    {
        "int": [1, 2, 2**62],
        "float": np.array([0.5, np.nan, np.inf], dtype="float32"),
        "bool": [True, False, True],
        "nullable": pd.array([1, None, 3], dtype="Int64"),
        "text": ["a", None, "é"],
        "category": pd.Categorical(["lo", None, "hi"], ["lo", "mid", "hi"], ordered=True),
        "bins": pd.cut([1, 5, 9], [0, 3, 10]),
        "time": DAYS,
        "zoned": DAYS.tz_localize("Europe/Berlin"),
        "gap": DAYS - DAYS[0],
        "month": DAYS.to_period("M"),
        "objects": [datetime.date(2027, 1, 1), [1, 2], None],
    },
    index=pd.Index(["x", "y", "x"], name="key"),
)
SMALL = pd.DataFrame({"a": [1.0, np.nan], "b": ["x", "y"]})
ONE = pd.Series([1.0, 2.0], index=["p", "q"])


@pytest.mark.parametrize(
    "table",
    [
        MIXED,
        MIXED.iloc[:0],
        MIXED[[]],
        MIXED[["int", "int"]],
        MIXED.set_index(["category", "time"]),
        MIXED.groupby("bool")[["int"]].agg(["min", "max"]),
    ],
)
def test_a_table_survives_the_trip(table):
    pd.testing.assert_frame_equal(sent(table), table, check_column_type=not table.empty)
    assert matches(sent(table), table, Tolerance())


@pytest.mark.parametrize("column", MIXED)
def test_a_series_and_its_first_value_survive_the_trip(column):
    pd.testing.assert_series_equal(sent(MIXED[column]), MIXED[column])
    assert sent(MIXED[column].iloc[0]) == MIXED[column].iloc[0]


@pytest.mark.parametrize(
    ("got", "expected", "words"),
    [
        (SMALL.assign(a=[1 + 1e-9, None]), SMALL, ""),
        (SMALL.astype({"a": "Int64", "b": "category"}), SMALL, ""),
        (ONE.rename("n").rename_axis("i"), ONE, ""),
        (MIXED["zoned"].dt.tz_convert("UTC"), MIXED["zoned"], ""),
        (ONE, np.array([1.0, 2.0]), ""),
        (ONE, [1, 2], ""),
        (ONE.to_frame(), np.array([1.0, 2.0]), "Its shape is (2, 1)"),
        (ONE, "a", "That is an array, where a string"),
        (SMALL.fillna(0), SMALL, "In row 1, column 'a', the value is 0.0, and should be missing."),
        (ONE.where(ONE > 1), ONE, "In row 'p', the value is missing, and should be 1.0."),
        (SMALL[["b", "a"]], SMALL, "Its columns are in another order."),
        (SMALL[["a"]], SMALL, "Its columns are labelled ['a'], and should be labelled ['a', 'b']."),
        (ONE[::-1], ONE, "Its rows are in another order."),
        (ONE[:1], ONE, "Its number of rows is 1, and should be 2."),
        (ONE.reset_index(drop=True), ONE, "Its rows are labelled [0, 1]"),
        (MIXED["time"].astype(str), MIXED["time"], "should be Timestamp('2027-03-01"),
        (ONE.to_numpy(), ONE, "That is an array, where a Series is expected."),
        (ONE.to_frame(), ONE, "That is a DataFrame, where a Series is expected."),
    ],
)
def test_what_counts_as_the_same_table(got, expected, words):
    assert matches(sent(got), sent(expected), Tolerance()) is (not words)
    assert not words or words in difference(sent(got), sent(expected), Tolerance())


def outcome(function, argument, **options):
    job = Job("f", pack([((argument,), {})]), **options)
    return Attempt.read(json.loads(json.dumps(run_job(job, {"f": function})))).outcomes[0]


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        (lambda t: t.dropna().groupby("bool").size(), ""),
        (lambda t: t.dropna(inplace=True), "0"),
        (lambda t: t.insert(0, "new", 1), "0"),
        (lambda t: t.rename_axis("other", inplace=True), "0"),
        (lambda t: t.__setitem__("int", t["int"].astype(float)), "0"),
    ],
)
def test_a_changed_table_is_noticed(change, changed):
    result = outcome(change, MIXED)
    assert (result.error, result.changed) == ("", changed)


def test_a_table_is_an_array_unless_the_answer_returns_one():
    assert type(outcome(lambda t: [t], ONE).value[0]) is np.ndarray
    assert type(outcome(lambda t: [t], ONE, tables=True).value[0]) is pd.Series


@pytest.mark.parametrize("kind", ["U999999999", "datetime64[ns, dateutil/nowhere]"])
def test_a_students_process_cannot_name_any_type_that_it_likes(kind):
    data = json.dumps(encode(ONE)).replace("float64", kind)
    assert decode(json.loads(data)).dtype == object


def test_a_failed_check_lays_the_tables_out():
    entry = {"parameters": ["t", "n"], "driver": "", "view": "", "forbidden": [], "mistakes": []}
    entry |= {"cases": encode([((SMALL, 2), {})]), "expected": encode([ONE]), "tolerance": [0, 0]}
    check = PublicCheck.read("f", entry | {"tables": True}, ())
    attempt = Attempt.read(run_job(check.job, {"f": lambda t, n: ONE * n}))
    assert check.diagnose(attempt).message.splitlines() == [
        "f(",
        "        a  b",
        "    0 1.0  x",
        "    1 NaN  y",
        "2) returned",
        "    p   2.0",
        "    q   4.0",
        "expected",
        "    p   1.0",
        "    q   2.0",
        "In row 'p', the value is 2.0, and should be 1.0.",
    ]


def test_a_sheet_with_tables_in_it_is_listed_without_pandas():
    script = (
        "import pathlib, sys\nfrom coursekit.checks.sheet import Sheet\n"
        "checks = Sheet.load(pathlib.Path('pipelines.checks.json')).checks\n"
        "print(all(name in checks for name in checks), 'pandas' in sys.modules)\n"
        "dict(checks)\nprint('pandas' in sys.modules)"
    )
    said = run(sys.executable, "-c", script, cwd=ROOT / "release/23-pipelines")
    assert said.split() == ["True", "False", "True"]


def test_other_checks_do_not_import_pandas():
    script = (
        "import sys, coursekit\n"
        "def predict(X, w, b): return {1: X}\n"
        "coursekit.Checker('regression')('predict')\n"
        "print('pandas' in sys.modules)"
    )
    said = run(sys.executable, "-c", script, cwd=ROOT / "release/03-regression")
    assert "predict" in said and said.endswith("False\n")
