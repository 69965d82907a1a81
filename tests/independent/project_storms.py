"""A second solution to 31-project-storms, written from the released notebook alone."""

import numpy as np
import pandas as pd


def label_storms(reports):
    ordered = reports.sort_values(["name", "time"])
    gap = ordered.groupby("name")["time"].diff()
    number = (gap.isna() | (gap > pd.Timedelta(days=30))).cumsum()
    year = ordered["time"].groupby(number).transform("min").dt.year
    return (ordered["name"] + " " + year.astype(str)).loc[reports.index]


def regular_reports(reports):
    regular = reports[reports["time"].dt.hour % 6 == 0].drop_duplicates(["storm", "time"])
    return regular.sort_values(["storm", "time"]).reset_index(drop=True)


def value_at(tracks, column, hours):
    known = tracks.set_index(["storm", "time"])[column]
    wanted = [tracks["storm"], tracks["time"] + pd.Timedelta(hours=hours)]
    return known.reindex(pd.MultiIndex.from_arrays(wanted)).set_axis(tracks.index).astype(float)


def outcomes(tracks):
    change = (value_at(tracks, "wind", 24) - tracks["wind"]).dropna()
    return pd.Series(np.digitize(change, [-5, 10, 30]), index=change.index)


def fill_by_status(train, new, column):
    medians = train.groupby("status")[column].median()
    estimate = new["status"].map(medians).fillna(train[column].median())
    filled = new.copy()
    filled[column] = new[column].fillna(estimate)
    filled[column + "_missing"] = new[column].isna()
    return filled


def storm_folds(cases, k):
    pack = (cases["outcome"] == 3).groupby(cases["storm"]).any().sort_values(kind="stable")
    return cases["storm"].map(pd.Series(np.arange(len(pack)) % k, index=pack.index))


def looks_ahead(build, tracks):
    whole = build(tracks)
    leaks = set()
    for time in tracks["time"].unique():
        now = tracks.index[tracks["time"] == time]
        then, later = build(tracks[tracks["time"] <= time]).loc[now], whole.loc[now]
        same = ((then == later) | (then.isna() & later.isna())).all()
        leaks.update(same.index[~same])
    return sorted(leaks)


def reliability(forecasts, edges):
    bins = np.digitize(forecasts["probability"], edges[1:-1])
    return forecasts.groupby(bins).agg(
        cases=("storm", "size"),
        storms=("storm", "nunique"),
        forecast=("probability", "mean"),
        observed=("happened", "mean"),
    )


def forecast_storms(X, y, X_new):
    """Kernel logistic regression: one kernel on the place, and one on the state of the storm."""
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import LogisticRegression

    def describe(table):
        def change(column, hours):
            return (table[column] - table[f"{column}_{hours}"]).fillna(0)

        # Each divisor is the distance over which two cases stop being alike.
        place = np.column_stack([table["lat"] / 6, table["long"] / 8, table["wind"] / 60])
        state = np.column_stack(
            [
                table["lat"] / 20,
                table["long"] / 50,
                np.log(table["wind"]) / 0.7,
                (table["pressure"] - 1020 + 0.6 * table["wind"]) / 25,
                np.tanh(change("wind", 6) / 10),
                np.tanh(change("wind", 12) / 20) / 1.5,
                np.tanh(change("pressure", 6) / 6) / 1.5,
                change("lat", 12) / 5,
                change("long", 12) / 8,
                table["status"].isin(["tropical depression", "tropical storm", "hurricane"]) / 2,
            ]
        )
        return place, state

    kernels = [
        Nystroem(gamma=0.5, n_components=200, random_state=0).fit(part) for part in describe(X)
    ]

    def similarities(table):
        place, state = (kernel.transform(part) for kernel, part in zip(kernels, describe(table)))
        return np.hstack([0.6 * place, state])

    model = LogisticRegression(C=2, max_iter=300).fit(similarities(X), y)
    return model.predict_proba(similarities(X_new))
