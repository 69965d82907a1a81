from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss
from sklearn.model_selection import TimeSeriesSplit

from autograder.data import HIDDEN
from course_utils.reference import project_flights as ours
from coursekit.data import flights


@pytest.fixture(scope="module")
def records():
    table = flights.load()
    return table.assign(late=ours.late_labels(table, 15)).join(ours.scheduled_times(table))


@pytest.fixture
def few(records):
    return records.sample(300, random_state=0)


def test_labels_agree_with_the_kit(records):
    assert_array_equal(records["late"], flights.examples(flights.load())[1])


def test_times_agree_with_the_standard_library(few):
    for row in few.itertuples():
        departs, arrives = (
            datetime.strptime(f"{row.date:%Y%m%d}{clock:04}", "%Y%m%d%H%M")
            for clock in (row.sched_dep_time, row.sched_arr_time)
        )
        assert row.departs == departs
        assert row.arrives == departs + (arrives - departs) % timedelta(days=1)


def test_rates_agree_with_a_cross_tabulation(records):
    counts = pd.crosstab(records["carrier"], records["late"].fillna(-1))
    expected = [counts.sum(axis=1), counts[-1], counts[1] / (counts[0] + counts[1])]
    assert_allclose(ours.late_rates(records, "carrier"), np.column_stack(expected))


def test_the_join_agrees_with_a_search_and_with_the_shipped_columns(records, few):
    reports = flights.weather()
    joined = ours.latest_weather(records, reports)
    assert_array_equal(joined, records[joined.columns])
    for row in few[:40].itertuples():
        hours = (row.departs - reports["time"]) / pd.Timedelta(hours=1)
        usable = hours[(reports["origin"] == row.origin) & hours.between(1, 4)]
        expected = reports.loc[usable.idxmin(), joined.columns]
        assert_array_equal(joined.loc[row.Index], expected.astype(float))


@pytest.mark.parametrize("column", ["carrier", "tailnum"])
def test_past_rates_agree_with_filtering_for_each_flight(few, column):
    for label, rate in ours.past_late_rates(few, column, 0.3, 5).items():
        earlier = (few[column] == few[column][label]) & (few["date"] < few["date"][label])
        labels = few["late"][earlier].dropna()
        assert rate == pytest.approx((labels.sum() + 1.5) / (len(labels) + 5))


def test_forward_validation_agrees_with_scikit_learn_on_equal_months(records):
    def model(X, y, X_new):
        return y.mean() * X_new["sched_dep_time"].to_numpy() / 1500

    known = records.dropna(subset="late")
    X = known.groupby(known["date"].dt.month).sample(50, random_state=0)
    y = X["late"]
    expected = [
        log_loss(y.iloc[new], model(X.iloc[old], y.iloc[old], X.iloc[new]))
        for old, new in TimeSeriesSplit(3, test_size=50).split(X)
    ]
    assert_allclose(ours.validate_forward(model, X, y, [4, 5, 6]), expected)


def test_the_clustered_error_agrees_with_resampling_whole_days(records):
    table = records.dropna(subset="late").assign(old=0.25, new=lambda t: t["sched_dep_time"] / 5000)
    gain, error = ours.compare_by_day(table)
    late, new = table["late"], table["new"]
    assert gain == pytest.approx(log_loss(late, table["old"]) - log_loss(late, new))
    gains = late * np.log(new / 0.25) + (1 - late) * np.log((1 - new) / 0.75)
    days = gains.groupby(table["date"]).agg(["sum", "size"]).to_numpy()
    totals = np.random.default_rng(0).choice(days, (4000, len(days))).sum(axis=1)
    assert error == pytest.approx(np.std(totals[:, 0] / totals[:, 1]), rel=0.05)


def test_new_rows_lie_in_the_future_and_hold_nothing_from_after_the_forecast():
    public, hidden = flights.read(), flights.read(HIDDEN / "flights.csv.gz")
    assert public["date"].max() < hidden["date"].min()
    for new in (public[public["date"] >= flights.VALIDATION_STARTS], hidden):
        assert new[["dep_delay", "air_time"]].isna().all(axis=None)
        assert new["arr_delay"].notna().all()
        notice = ours.scheduled_times(new)["departs"] - new["last_left"]
        assert notice.min() >= pd.Timedelta(hours=1)


def test_the_grader_has_gaps_only_in_columns_where_the_check_has_them():
    gaps = flights.read(HIDDEN / "flights.csv.gz").isna().any()
    assert flights.split()[2].isna().any()[gaps[gaps].index].all()


def test_no_row_gives_away_when_another_really_left(records):
    left = records["departs"] + pd.to_timedelta(records["dep_delay"], unit="min")
    flown = records.assign(last_left=left)[["tailnum", "last_left"]].dropna()
    assert flown.merge(records[["tailnum", "last_left"]]).empty
