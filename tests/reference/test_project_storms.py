from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.calibration import calibration_curve
from sklearn.impute import SimpleImputer

from autograder import project_storms as tests
from autograder.data import HIDDEN
from course_utils.reference import project_storms as ours
from coursekit.data import storms


@pytest.fixture(scope="module")
def reports():
    table = storms.reports()
    table["time"] = pd.to_datetime(table[["year", "month", "day", "hour"]])
    return table.assign(storm=ours.label_storms(table))


@pytest.fixture(scope="module")
def tracks(reports):
    return ours.regular_reports(reports)


def test_a_storm_is_a_name_and_a_year_except_for_zeta(reports):
    expected = (reports["name"] + " " + reports["year"].astype(str)).replace(
        "Zeta 2006", "Zeta 2005"
    )
    assert ours.label_storms(reports[::-1]).tolist() == expected.tolist()[::-1]
    assert expected.nunique() == 280


def test_the_tracks_are_what_a_loop_keeps(reports, tracks):
    kept = {}
    for row in reports.itertuples():
        if row.hour in (0, 6, 12, 18):
            kept.setdefault((row.storm, row.time), row.long)
    assert list(zip(zip(tracks["storm"], tracks["time"]), tracks["long"])) == sorted(kept.items())


def test_other_times_and_outcomes_agree_with_a_dictionary(tracks):
    wind = {(row.storm, row.time): row.wind for row in tracks.itertuples()}
    later = np.array([wind.get((storm, time + timedelta(days=1)), np.nan) for storm, time in wind])
    assert_array_equal(ours.value_at(tracks, "wind", 24), later)
    change = (later - tracks["wind"]).dropna()
    expected = pd.cut(change, [-np.inf, -7, 7, 27, np.inf], labels=False)
    assert ours.outcomes(tracks).to_dict() == expected.to_dict()


def test_filling_agrees_with_scikit_learn_within_a_status(tracks):
    train, new = tracks[::2], tracks[1::2]
    filled = ours.fill_by_status(train, new, "diameter")[new["status"] == "hurricane"]
    known, wanted = (t.loc[t["status"] == "hurricane", ["diameter"]] for t in (train, new))
    expected = SimpleImputer(strategy="median", add_indicator=True).fit(known).transform(wanted)
    assert_allclose(filled[["diameter", "diameter_missing"]].astype(float), expected)


def test_folds_keep_storms_whole_and_share_them_evenly():
    cases = storms.cases()
    cases["fold"] = ours.storm_folds(cases, 5)
    assert cases.groupby("storm")["fold"].nunique().max() == 1
    assert sorted(cases.groupby("fold")["storm"].nunique()) == [55, 55, 56, 56, 56]
    rapid = cases[cases["outcome"] == 3]
    assert sorted(rapid.groupby("fold")["storm"].nunique()) == [18, 18, 18, 18, 19]


def test_centred_windows_look_ahead_and_trailing_ones_do_not(tracks):
    def build(table):
        wind = table["wind"]
        return pd.DataFrame(
            {
                "trailing": wind.rolling(3).mean(),
                "centred": wind.rolling(3, center=True).mean(),
                "expanding": wind.expanding().mean(),
                "scaled": wind / wind.std(),
            }
        )

    assert ours.looks_ahead(build, tracks[tracks["storm"] == "Wilma 2005"]) == ["centred", "scaled"]


def test_reliability_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    p = rng.random(300)
    happened = rng.random(300) < p**2
    forecasts = pd.DataFrame({"storm": "A", "probability": p, "happened": happened})
    table = ours.reliability(forecasts, [0, 0.25, 0.5, 0.75, 1])
    assert_allclose(table[["observed", "forecast"]].T, calibration_curve(happened, p, n_bins=4))


def test_the_prepared_cases_are_what_the_milestones_make(tracks):
    made = tracks.assign(outcome=ours.outcomes(tracks))
    made["age"] = (made["time"] - made.groupby("storm")["time"].transform("min")) // timedelta(
        hours=1
    )
    for name in storms.FEATURES[5:]:
        column, hours = name.split("_")
        made[name] = ours.value_at(tracks, column, -int(hours))
    shipped = storms.cases().sort_values(["storm", "age"], ignore_index=True)
    made = made.dropna(subset="outcome")[shipped.columns].reset_index(drop=True)
    pd.testing.assert_frame_equal(made, shipped, check_dtype=False)


def test_hidden_cases_are_of_other_storms_and_far_apart():
    hidden = storms.cases(HIDDEN / "storms.csv.gz")
    whole = hidden.dropna()
    assert whole.merge(storms.cases(), on=storms.FEATURES).empty
    X_new = tests.hidden_cases(np.random.default_rng(0))[2]
    assert list(X_new) == storms.FEATURES
    ages = X_new.dropna().merge(whole).sort_values("age").groupby("storm")["age"]
    assert ages.diff().min() >= 60
