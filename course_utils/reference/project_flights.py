"""Late flights: labels, times, joins and validation in pandas, and a model built on them."""

from collections.abc import Callable

import numpy as np
import pandas as pd


def late_labels(table: pd.DataFrame, minutes: float) -> pd.Series:
    """1.0 for each flight whose `arr_delay` is `minutes` or more, and 0.0 for one with less.

    Where the delay is missing, so is the label. The result has the table's index.

    >>> late_labels(pd.DataFrame({"arr_delay": [40.0, -8.0, np.nan]}), 15).tolist()
    [1.0, 0.0, nan]
    """
    delay = table["arr_delay"]
    return (delay >= minutes).astype(float).where(delay.notna())


def scheduled_times(table: pd.DataFrame) -> pd.DataFrame:
    """The columns `departs` and `arrives`, as timestamps, with the table's index.

    They come from `date`, which is the day of departure, `sched_dep_time` and `sched_arr_time`.
    An arrival that is earlier on the clock than its departure is on the next day. The two are
    never equal, and time zones are ignored.

    >>> table = pd.DataFrame({"sched_dep_time": [2245], "sched_arr_time": [5]})
    >>> scheduled_times(table.assign(date=pd.Timestamp("2013-01-31")))
                  departs             arrives
    0 2013-01-31 22:45:00 2013-02-01 00:05:00
    """

    def timestamps(clock: pd.Series) -> pd.Series:
        return table["date"] + pd.to_timedelta(clock // 100 * 60 + clock % 100, unit="min")

    departs = timestamps(table["sched_dep_time"])
    arrives = timestamps(table["sched_arr_time"])
    arrives = arrives.mask(arrives < departs, arrives + pd.Timedelta(days=1))
    return pd.DataFrame({"departs": departs, "arrives": arrives})


def late_rates(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """A row for each value in `column`, which is its label, in increasing order.

    `flights` counts the rows with that value, and `unknown` those whose `late` is missing. `rate`
    is the share of the others that were late, and is missing if there are no others.
    Rows with no value in `column` are left out.

    >>> table = pd.DataFrame({"origin": ["JFK"] * 3, "late": [1.0, 0.0, np.nan]})
    >>> late_rates(table, "origin").to_dict("index")
    {'JFK': {'flights': 3, 'unknown': 1, 'rate': 0.5}}
    """
    late = table.groupby(column)["late"]
    unknown = late.size() - late.count()
    return pd.DataFrame({"flights": late.size(), "unknown": unknown, "rate": late.mean()})


def latest_weather(table: pd.DataFrame, reports: pd.DataFrame) -> pd.DataFrame:
    """For each flight, the latest report from its `origin` an hour before it `departs`.

    A report counts if its `time` is from 4 hours to 1 hour before departure, including both ends.
    The result has the table's index, and the reports' columns other than `origin` and `time`.
    A flight with no such report gets missing values, and a gap in the chosen report stays a gap.
    Neither argument need be sorted. An airport never has two reports with the same time.

    >>> times = pd.to_datetime(["2013-05-01 08:00", "2013-05-01 09:00", "2013-05-01 09:40"])
    >>> reports = pd.DataFrame({"origin": "JFK", "time": times[:2], "temp": [50.0, 54.0]})
    >>> latest_weather(pd.DataFrame({"origin": "JFK", "departs": times[2:]}), reports)
       temp
    0  50.0
    """
    asked = table[["origin"]].assign(time=table["departs"] - pd.Timedelta(hours=1))
    asked, reports = asked.sort_values("time"), reports.sort_values("time")
    found = pd.merge_asof(asked, reports, on="time", by="origin", tolerance=pd.Timedelta(hours=3))
    # A merge numbers its rows afresh, so put the labels back, and then their order.
    return found.set_axis(asked.index).loc[table.index].drop(columns=["origin", "time"])


def past_late_rates(table: pd.DataFrame, column: str, prior: float, strength: float) -> pd.Series:
    """For each flight, the smoothed late rate of its group on earlier dates, with the same index.

    A group is the rows with one value in `column`. Only those with an earlier `date` and a known
    `late` count. The strength is positive. A row with no value in `column` gets the prior.
    The table need not be sorted, and may have 40,000 rows, which should take under a second.

    >>> table = pd.DataFrame({"dest": "BOS", "late": [1.0, 1.0, 0.0]})
    >>> table["date"] = pd.to_datetime(["2013-05-01", "2013-05-01", "2013-05-02"])
    >>> past_late_rates(table, "dest", 0.25, 4).tolist()
    [0.25, 0.25, 0.5]
    """
    daily = table.groupby([column, "date"])["late"].agg(["sum", "count"])
    before = daily.groupby(column).cumsum() - daily
    rates = (before["sum"] + strength * prior) / (before["count"] + strength)
    return table.join(rates.rename("past rate"), on=[column, "date"])["past rate"].fillna(prior)


def validate_forward(model: Callable, X: pd.DataFrame, y: pd.Series, months: list) -> pd.Series:
    """The log-loss of `model` in each of these months, indexed by them in the order given.

    `model(X_train, y_train, X_new)` returns an array of probabilities, none of them 0 or 1. It
    learns from every row of the earlier months, even where y is missing, and is scored on the rows
    of that month where y is known. There are always some of both. Months count from 1, and every
    `date` in X is in one year. X and y have the same index, and need not be sorted.

    >>> X = pd.DataFrame({"date": pd.to_datetime(["2013-01-05", "2013-01-20", "2013-02-03"])})
    >>> def past_mean(X, y, X_new):
    ...     return np.full(len(X_new), y.mean())
    >>> validate_forward(past_mean, X, pd.Series([1.0, 0.0, 1.0]), [2]).round(3).to_dict()
    {2: 0.693}
    """
    losses = {}
    for month in months:
        earlier = X["date"].dt.month < month
        scored = (X["date"].dt.month == month) & y.notna()
        p = model(X[earlier], y[earlier], X[scored])
        losses[month] = -np.mean(np.log(np.where(y[scored] == 1, p, 1 - p)))
    return pd.Series(losses)


def compare_by_day(table: pd.DataFrame) -> tuple[float, float]:
    """The log-loss of `old` minus that of `new`, and its standard error, clustered by `date`.

    Those two columns hold probabilities of being late, none of them 0 or 1. Rows where `late` is
    missing play no part, and there is at least one other row.

    >>> table = pd.DataFrame({"late": [1.0, 1.0, 0.0, 0.0], "old": 0.5, "new": 0.8})
    >>> table["date"] = pd.to_datetime(["2013-05-01"] * 2 + ["2013-05-02"] * 2)
    >>> np.round(compare_by_day(table), 2)
    array([-0.22,  0.49])
    """
    known = table[table["late"].notna()]
    old, new = (known[name].where(known["late"] == 1, 1 - known[name]) for name in ("old", "new"))
    gains = np.log(new) - np.log(old)
    totals = (gains - gains.mean()).groupby(known["date"]).sum()
    return float(gains.mean()), float(np.sqrt(np.sum(totals**2)) / len(known))


def predict_late(X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame) -> np.ndarray:
    """Learn from the flights X and their labels y. Return P(late) for each row of X_new, as (m,).

    Both tables have every column of the data dictionary but `arr_delay`. y is 1, 0 or missing.
    X is in order of time. X_new is from later months, in any order, and may hold carriers,
    aircraft and destinations that X does not.
    """
    from sklearn.compose import make_column_transformer
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    def features(table: pd.DataFrame) -> pd.DataFrame:
        # No date, which only names past storms, and nothing that is measured after the forecast.
        departs, minute = scheduled_times(table)["departs"], pd.Timedelta(minutes=1)
        # The aircraft has to fly out and back, at about 7.5 miles a minute, before it can leave.
        spare = (departs - table["last_left"]) / minute - 2 * table["last_distance"] / 7.5
        kept = ["carrier", "origin", "distance", "temp", "humid", "wind_speed", "pressure"]
        return table[kept].assign(
            hour=departs.dt.hour + departs.dt.minute / 60,
            raining=(table["precip"] > 0).astype(float),
            visibility=np.log(table["visib"] + 0.5),
            rushed=(170 - spare).clip(0, 100).fillna(0),
        )

    models = [LogisticRegression(), HistGradientBoostingClassifier(max_depth=3, random_state=0)]
    known, wanted = features(X[y.notna()]), features(X_new)
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["carrier", "origin"]
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    encode = make_column_transformer(categories, remainder=numbers).fit(known)
    known, wanted = encode.transform(known), encode.transform(wanted)
    # The two models make different errors, so their mean is steadier than either.
    return np.mean([m.fit(known, y.dropna()).predict_proba(wanted)[:, 1] for m in models], axis=0)
