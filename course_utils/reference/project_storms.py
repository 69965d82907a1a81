"""From reports of Atlantic storms to tested forecasts of their strength a day later."""

from collections.abc import Callable

import numpy as np
import pandas as pd


def label_storms(reports: pd.DataFrame) -> pd.Series:
    """The label of each report's storm, such as "Zeta 2005", with the index of `reports`.

    `reports` has the columns `name` and `time`, and its rows are in any order. Reports with one
    name belong to one storm until more than 30 days pass with no report of that name. The label
    is the name, a space, and the year of the storm's first report.

    >>> times = pd.to_datetime(["2005-12-31", "2006-01-01", "2020-10-25"])
    >>> label_storms(pd.DataFrame({"name": "Zeta", "time": times})).tolist()
    ['Zeta 2005', 'Zeta 2005', 'Zeta 2020']
    """
    ordered = reports.sort_values("time")
    continues = ordered.groupby("name")["time"].diff() <= pd.Timedelta(days=30)
    first_year = ordered["time"].dt.year.mask(continues).groupby(ordered["name"]).ffill()
    labels = ordered["name"] + " " + first_year.astype(int).astype(str)
    return labels.loc[reports.index]


def regular_reports(reports: pd.DataFrame) -> pd.DataFrame:
    """The reports made at 0, 6, 12 or 18 hours, with at most one for each storm and time.

    `reports` has the columns `storm` and `time`, in whole hours, and perhaps others. Where a storm
    has several reports at one time, keep the whole row that comes first in the table. The result
    has the same columns, is sorted by storm and then by time, and has the index 0, 1, 2, ...

    >>> times = pd.to_datetime(["2005-10-24 06:00", "2005-10-24 10:00", "2005-10-24 06:00"])
    >>> reports = pd.DataFrame({"storm": "A", "time": times, "wind": [110, 105, 100]})
    >>> regular_reports(reports)["wind"].tolist()
    [110]
    """
    on_schedule = reports[reports["time"].dt.hour % 6 == 0]
    single = on_schedule.drop_duplicates(["storm", "time"])
    return single.sort_values(["storm", "time"]).reset_index(drop=True)


def value_at(tracks: pd.DataFrame, column: str, hours: int) -> pd.Series:
    """For each row, the value of a numeric column for the same storm exactly `hours` later.

    Negative hours look back. The value is NaN where the storm has no report at that time.
    `tracks` has at most one row for each `storm` and `time`, in any order. The result has its
    index.

    >>> times = pd.to_datetime(["2005-10-18 00:00", "2005-10-18 06:00", "2005-10-18 18:00"])
    >>> tracks = pd.DataFrame({"storm": "A", "time": times, "wind": [55, 60, 75]})
    >>> value_at(tracks, "wind", 6).tolist()
    [60.0, nan, nan]
    """
    known = tracks.set_index(["storm", "time"])[column]
    then = tracks["time"] + pd.Timedelta(hours=hours)
    wanted = pd.MultiIndex.from_arrays([tracks["storm"], then])
    return known.reindex(wanted).set_axis(tracks.index)


def outcomes(tracks: pd.DataFrame) -> pd.Series:
    """The outcome, from 0 to 3, of each row whose storm has a report exactly 24 hours later.

    By then the `wind`, always a multiple of 5 knots, has fallen by 10 or more (0), changed by 5
    at most (1), risen by 10 to 25 (2), or risen by 30 or more (3). `tracks` is as for `value_at`.
    Other rows are left out, and those that remain keep their order and their index labels.

    >>> times = pd.to_datetime(["2005-10-17", "2005-10-18", "2005-10-19"])
    >>> outcomes(pd.DataFrame({"storm": "A", "time": times, "wind": [30, 55, 130]})).to_dict()
    {0: 2, 1: 3}
    """
    change = (value_at(tracks, "wind", 24) - tracks["wind"]).dropna()
    return (change > -10).astype(int) + (change >= 10) + (change >= 30)


def fill_by_status(train: pd.DataFrame, new: pd.DataFrame, column: str) -> pd.DataFrame:
    """A copy of `new` with the gaps in a numeric column filled, and a last column that marks them.

    A gap gets the median of the known values in the rows of `train` with the same `status`. If
    there are none, it gets the median of all the known values in `train`, which has at least one.
    The added column is named `column + "_missing"`, and is True where there was a gap.

    >>> train = pd.DataFrame({"status": ["low", "low", "storm"], "size": [0.0, 20.0, 90.0]})
    >>> new = pd.DataFrame({"status": ["low", "wave", "low"], "size": [None, None, 5.0]})
    >>> fill_by_status(train, new, "size").to_dict("list")["size"]
    [10.0, 20.0, 5.0]
    """
    medians = train.groupby("status")[column].median()
    guesses = new["status"].map(medians).fillna(train[column].median())
    filled = new.copy()
    filled[column] = new[column].fillna(guesses)
    filled[column + "_missing"] = new[column].isna()
    return filled


def storm_folds(cases: pd.DataFrame, k: int) -> pd.Series:
    """A fold from 0 to k - 1 for each row, with the index of `cases`.

    `cases` has the columns `storm` and `outcome`, and at least k storms. Any result is right if
    all the rows of a storm share a fold, and any two folds differ by at most one both in their
    number of storms and in their number of rapid storms: those with an outcome of 3 in some row.

    >>> cases = pd.DataFrame({"storm": ["A", "B", "A"], "outcome": [3, 1, 0]})
    >>> sorted(storm_folds(cases, 2).value_counts().tolist())
    [1, 2]
    """
    rapid = (cases["outcome"] == 3).groupby(cases["storm"]).any()
    # Deal the storms out like cards, with all the rapid ones at the top of the pack.
    pack = [*rapid.index[rapid], *rapid.index[~rapid]]
    return cases["storm"].map({storm: place % k for place, storm in enumerate(pack)})


def looks_ahead(build: Callable[[pd.DataFrame], pd.DataFrame], tracks: pd.DataFrame) -> list[str]:
    """The names, in alphabetical order, of the columns of `build(tracks)` that use the future.

    `build` returns a table of numbers with the index of the table that it is given. A column uses
    the future if, in any row, its value is not what `build` would have given at that row's `time`,
    from the reports of all storms up to and including that time. NaN equals NaN, and nothing else.

    >>> tracks = pd.DataFrame({"time": pd.to_datetime(["2005-10-17", "2005-10-18"]), "w": [30, 55]})
    >>> looks_ahead(lambda t: pd.DataFrame({"now": t["w"], "top": t["w"].max()}), tracks)
    ['top']
    """
    with_hindsight = build(tracks)
    leaks: set[str] = set()
    for now, latest in tracks.groupby("time"):
        at_the_time = build(tracks[tracks["time"] <= now]).loc[latest.index]
        later = with_hindsight.loc[latest.index]
        same = (at_the_time == later) | (at_the_time.isna() & later.isna())
        leaks.update(same.columns[~same.all()])
    return sorted(leaks)


def reliability(forecasts: pd.DataFrame, edges: list[float]) -> pd.DataFrame:
    """A row for each bin that holds a forecast, indexed by the bin's number, in rising order.

    `forecasts` has the columns `storm`, `probability` and `happened` (True or False). The edges
    rise from 0 to 1. Bin i, counted from 0, includes `edges[i]` but not `edges[i + 1]`, except
    that the last bin includes 1. The result's columns are `cases` (how many forecasts), `storms`
    (how many different storms), `forecast` (the mean probability) and `observed` (the share that
    happened).

    >>> forecasts = pd.DataFrame({"storm": "A", "probability": [0.5, 1], "happened": [False, True]})
    >>> reliability(forecasts, [0, 0.5, 1]).to_dict("index")
    {1: {'cases': 2, 'storms': 1, 'forecast': 0.75, 'observed': 0.5}}
    """
    bins = np.digitize(forecasts["probability"], edges[1:-1])
    return forecasts.groupby(bins).agg(
        cases=("storm", "size"),
        storms=("storm", "nunique"),
        forecast=("probability", "mean"),
        observed=("happened", "mean"),
    )


def forecast_storms(X: pd.DataFrame, y: np.ndarray, X_new: pd.DataFrame) -> np.ndarray:
    """Learn from the cases X and their outcomes y, (n,). Return probabilities of shape (m, 4).

    Row i holds the probabilities of the outcomes 0, 1, 2 and 3 for row i of X_new, and sums to 1.
    Both tables have the columns of `storms.FEATURES`, some with missing values.
    """
    from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import SplineTransformer

    def features(cases: pd.DataFrame) -> pd.DataFrame:
        table = cases[["lat", "long", "wind"]].copy()
        # A tree splits on one column at a time, so it cannot easily subtract two.
        for past in ["wind_6", "wind_12", "pressure_6", "pressure_12", "lat_12", "long_12"]:
            table[f"since_{past}"] = (cases[past.split("_")[0]] - cases[past]).fillna(0)
        table["no_history"] = cases["wind_12"].isna()
        # Land and cold water matter where the storm will be, about 18 hours from now.
        table["lat_ahead"] = cases["lat"] + 1.5 * table["since_lat_12"]
        table["long_ahead"] = cases["long"] + 1.5 * table["since_long_12"]
        # The coast of North America runs diagonally across the map.
        table["inland"] = table["lat_ahead"] - 0.8 * table["long_ahead"]
        # A wind that is low for its pressure tends to catch up.
        table["spare_wind"] = 6.7 * (1013 - cases["pressure"]).clip(0) ** 0.644 - cases["wind"]
        table["tropical"] = cases["status"].str.match("tropical [sd]|hurricane")
        return table.astype(float)

    # Neighbouring rows are near copies, so a leaf needs many rows to hold several storms.
    boosted = HistGradientBoostingClassifier(
        learning_rate=0.06, max_depth=4, min_samples_leaf=40, max_features=0.3, random_state=0
    )
    forest = ExtraTreesClassifier(min_samples_leaf=5, max_features=0.5, random_state=0)
    curves = make_pipeline(SplineTransformer(n_knots=4), LogisticRegression(C=0.5, max_iter=500))
    known, wanted = features(X), features(X_new)
    # The three make different errors, so their average is better than any one of them.
    forecasts = [model.fit(known, y).predict_proba(wanted) for model in (boosted, forest, curves)]
    return np.mean(forecasts, axis=0)
