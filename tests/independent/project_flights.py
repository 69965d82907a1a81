"""A second solution to 30-project-flights, written from the released notebook alone."""

import numpy as np
import pandas as pd


def late_labels(table, minutes):
    delay = table["arr_delay"]
    return (delay >= minutes).astype(float).where(delay.notna())


def scheduled_times(table):
    def minutes(clock):
        return clock // 100 * 60 + clock % 100

    start = minutes(table["sched_dep_time"])
    length = (minutes(table["sched_arr_time"]) - start) % (24 * 60)
    departs = table["date"] + pd.to_timedelta(start, unit="min")
    arrives = departs + pd.to_timedelta(length, unit="min")
    return pd.DataFrame({"departs": departs, "arrives": arrives})


def late_rates(table, column):
    late = table.groupby(column)["late"]
    unknown = late.size() - late.count()
    return pd.DataFrame({"flights": late.size(), "unknown": unknown, "rate": late.mean()})


def latest_weather(table, reports):
    asked = pd.DataFrame(
        {"origin": table["origin"], "time": table["departs"] - pd.Timedelta(hours=1)}
    ).sort_values("time")
    found = pd.merge_asof(
        asked, reports.sort_values("time"), on="time", by="origin", tolerance=pd.Timedelta(hours=3)
    )
    return found.set_axis(asked.index).loc[table.index].drop(columns=["origin", "time"])


def past_late_rates(table, column, prior, strength):
    daily = table.groupby([column, "date"])["late"].agg(["sum", "count"])
    before = daily.groupby(level=0).cumsum() - daily
    rate = (before["sum"] + strength * prior) / (before["count"] + strength)
    keys = [column, "date"]
    return table[keys].join(rate.rename("rate"), on=keys)["rate"].fillna(prior)


def validate_forward(model, X, y, months):
    month_of = X["date"].dt.month
    losses = {}
    for month in months:
        past, scored = month_of < month, (month_of == month) & y.notna()
        p = model(X[past], y[past], X[scored])
        losses[month] = -np.log(np.where(y[scored] == 1, p, 1 - p)).mean()
    return pd.Series(losses)


def compare_by_day(table):
    known = table.dropna(subset="late")
    old, new = (known[name].where(known["late"] == 1, 1 - known[name]) for name in ("old", "new"))
    gain = np.log(new / old)
    daily = (gain - gain.mean()).groupby(known["date"]).sum()
    return float(gain.mean()), float(np.sqrt((daily**2).sum()) / len(known))


def predict_late(X, y, X_new):
    """A noisy-OR: a flight is late if its aircraft is held up, or for any ordinary reason.

    The time that a round trip needs is a straight line in the distance, learned with the rest.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    X, late = X[y.notna()], y.dropna().to_numpy()

    def describe(table):
        departs = scheduled_times(table)["departs"]
        hour = departs.dt.hour + departs.dt.minute / 60
        ordinary = [np.interp(hour, [5, 9, 13, 17, 21, 24], peak) for peak in np.eye(6)]
        ordinary += [
            (table["humid"].fillna(60) - 60) / 20,
            (table["humid"].fillna(60) - 60) / 20 * (hour - 13) / 5,
            (table["wind_speed"].fillna(10) - 10) / 10,
            (table["pressure"].fillna(1017) - 1017) / 10,
            (10 - table["visib"].fillna(10)) / 5,
            (40 - table["temp"].fillna(50)).clip(lower=0) / 10,
            table["pressure"].isna(),
            table["precip"] > 0,
            table["distance"] / 1000,
            table["last_left"].dt.normalize() == table["date"],
            table["last_left"].isna(),
            departs.dt.day_of_week == 5,
            departs.dt.day_of_week.isin([0, 3, 4]) & (hour > 13),
        ]
        for column in ("carrier", "origin"):
            ordinary += [table[column] == value for value in sorted(set(X[column]))]
        away = (departs - table["last_left"]) / pd.Timedelta(hours=1)
        trip = np.column_stack([np.ones(len(table)), away, table["last_distance"] / 250])
        has_flown = away.notna().to_numpy()
        return np.column_stack(ordinary).astype(float), np.nan_to_num(trip), has_flown

    def causes(w, ordinary, trip, has_flown):
        return expit(ordinary @ w[4:]), expit(w[3]), has_flown * expit(trip @ w[:3])

    ordinary, trip, has_flown = describe(X)

    def loss_and_gradient(w):
        usual, no_spare, held = causes(w, ordinary, trip, has_flown)
        p = np.clip(1 - (1 - usual) * (1 - no_spare * held), 1e-9, 1 - 1e-9)
        loss = -np.log(np.where(late == 1, p, 1 - p)).sum() + 5 * w[4:] @ w[4:]
        error = (p - late) / p
        through_aircraft = error * no_spare * held / (1 - no_spare * held)
        gradient = np.r_[
            trip.T @ (through_aircraft * (1 - held)),
            through_aircraft.sum() * (1 - no_spare),
            ordinary.T @ (error * usual) + 10 * w[4:],
        ]
        return loss / len(late), gradient / len(late)

    start = np.r_[2.0, -1.0, 1.0, 1.0, np.zeros(ordinary.shape[1])]
    w = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x
    usual, no_spare, held = causes(w, *describe(X_new))
    return np.clip(1 - (1 - usual) * (1 - no_spare * held), 0.01, 0.99)
