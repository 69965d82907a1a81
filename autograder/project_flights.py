"""Tests of 30-project-flights."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import nan

from course_utils.authoring import Cases, Exercise, Rng, Scored, call, metrics, sample
from course_utils.reference import project_flights as answers
from coursekit.data import flights

from .data import HIDDEN

AIRPORTS, CARRIERS = ["EWR", "JFK", "LGA"], ["AA", "B6", "DL", "UA"]


def moments(start: str, offsets: Any, unit: Any = "D") -> np.ndarray:
    """The times that are so many days, or other units, after the start."""
    return np.datetime64(start, "ns") + np.asarray(offsets) * np.timedelta64(1, unit)


def in_may(*days: int) -> np.ndarray:
    return moments("2013-04-30", days)


def on_may_day(*clocks: str) -> np.ndarray:
    return np.array([f"2013-05-01 {clock}" for clock in clocks], dtype="datetime64[ns]")


def shuffled(rng: Rng, table: pd.DataFrame) -> pd.DataFrame:
    """Its rows in another order, under labels that are neither sorted nor their positions."""
    n = len(table)
    return table.iloc[rng.permutation(n)].set_axis(3 * rng.permutation(n) + 1)


def with_gaps(rng: Rng, table: pd.DataFrame, column: str) -> pd.DataFrame:
    """The table with a quarter of that column missing."""
    return table.assign(**{column: table[column].mask(rng.permutation(len(table)) % 4 == 0)})


def labelled(rng: Rng, n: int, days: int) -> pd.DataFrame:
    """Flights in order of date, on so many days that run into the next month."""
    return pd.DataFrame(
        {
            "date": moments("2013-03-29", np.arange(n) * days // n),
            "carrier": rng.choice(CARRIERS, n),
            "origin": rng.choice(AIRPORTS, n),
            "gate": rng.integers(8, 12, n),
            "late": (rng.permutation(n) < rng.uniform(0.3, 0.5) * n).astype(float),
        }
    )


late_labels = Exercise(
    answers.late_labels,
    [
        call(pd.DataFrame({"arr_delay": [40.0, -8.0, nan]}), 15),
        call(pd.DataFrame({"arr_delay": [60.0, 59.0, -70.0]}, index=[7, 2, 4]), 60),
    ],
)
late_labels.mistake(
    "unknown counted as on time",
    "A flight with no known delay was labelled as on time. A comparison with NaN is False.",
    {".where(delay.notna())": ""},
)
late_labels.mistake(
    "unknown dropped",
    "The flights with no known delay were dropped. Keep their rows, with a missing label.",
    {".where(delay.notna())": "[delay.notna()]"},
)
late_labels.mistake(
    "limit excluded", "A delay of exactly `minutes` counts as late.", {">= minutes": "> minutes"}
)
late_labels.mistake(
    "always fifteen", "That uses 15 minutes, whatever `minutes` is.", {">= minutes": ">= 15"}
)
late_labels.equivalent("astype(None)", "The default type is float.")


def delays(rng: Rng, n: int, minutes: int) -> pd.DataFrame:
    """Some are late, some early, and some exactly at the limit."""
    offsets = np.concatenate([[-1, 0, 1, -200], rng.integers(-50, 50, n - 4)])
    return shuffled(rng, pd.DataFrame({"arr_delay": minutes + offsets * 1.0, "distance": 500}))


@late_labels.hidden
def missing_delays(rng: Rng) -> Cases:
    """Tables in which some delays are missing."""
    for n in (12, 20, 30):
        yield call(with_gaps(rng, delays(rng, n, 15), "arr_delay"), 15)


@late_labels.hidden
def other_limits(rng: Rng) -> Cases:
    """Other limits than 15 minutes, and delays exactly at the limit."""
    for minutes in (0, int(rng.integers(30, 180))):
        yield call(delays(rng, 10, minutes), minutes)


def timetable(dates: Any, leaves: Any, lands: Any, index: Any = None) -> pd.DataFrame:
    return pd.DataFrame({"date": dates, "sched_dep_time": leaves, "sched_arr_time": lands}, index)


scheduled_times = Exercise(
    answers.scheduled_times,
    [
        call(timetable(in_may(1), [905], [1130])),
        call(timetable(in_may(31, 2), [2245, 600], [5, 815], index=[7, 2])),
        call(timetable(in_may(1, 1), [0, 2200], [130, 0])),
    ],
)
scheduled_times.mistake(
    "clock read as minutes",
    "The clock times were read as a count of minutes. 905 is nine hours and five minutes.",
    {"clock // 100 * 60 + clock % 100": "clock"},
)
scheduled_times.mistake(
    "clock read as a decimal",
    "The last two digits were read as hundredths of an hour. They are minutes.",
    {"clock // 100 * 60 + clock % 100": "clock * 36", '"min"': '"s"'},
)
scheduled_times.mistake(
    "arrives before it leaves",
    "A flight that is in the air at midnight arrives on the next day.",
    {"days=1": "days=0"},
)
scheduled_times.mistake(
    "index lost",
    "The times are right, but the rows were numbered afresh. They should keep the table's labels.",
    {'"arrives": arrives})': '"arrives": arrives}).reset_index(drop=True)'},
)


def scheduled(rng: Rng, dates: np.ndarray, earliest: int, latest: int) -> pd.DataFrame:
    """Flights of one to five hours that leave between those two hours."""
    leaves = rng.integers(60 * earliest, 60 * latest, len(dates))
    lands = (leaves + rng.integers(60, 300, len(dates))) % 1440
    return timetable(dates, *(100 * (minutes // 60) + minutes % 60 for minutes in (leaves, lands)))


@scheduled_times.hidden
def by_day_and_night(rng: Rng) -> Cases:
    """Flights at all hours."""
    for n in (15, 40):
        yield call(scheduled(rng, moments("2013-01-01", rng.integers(365, size=n)), 0, 24))


@scheduled_times.hidden
def over_midnight(rng: Rng) -> Cases:
    """Night flights, at midnight or the end of a month or year, with their own row labels."""
    for first in ("2013-02-26", "2013-12-29"):
        yield call(shuffled(rng, scheduled(rng, moments(first, np.arange(4)), 23, 24)))
    yield call(shuffled(rng, timetable(in_may(1, 31, 9), [0, 2200, 5], [130, 0, 59])))


scheduled_times.equivalent("arrives <= departs", "The two times are never equal.")
scheduled_times.equivalent('unit="MIN"', "pandas reads this unit in either case.")

SIX = {"dest": ["SFO", "BOS", "SFO", None, "ATL", "SFO"], "late": [1.0, 0.0, 1.0, 1.0, nan, 0.0]}
late_rates = Exercise(
    answers.late_rates,
    [
        call(pd.DataFrame({"origin": ["JFK"] * 3, "late": [1.0, 0.0, nan]}), "origin"),
        call(pd.DataFrame(SIX), "dest"),
        call(pd.DataFrame({"gate": [1, 0], "late": [1.0, 0.0]}), "gate"),
    ],
)
late_rates.mistake(
    "unknown counted as on time",
    "The rate was taken over all the flights, as if the unknown ones had been on time.",
    {"late.mean()": "late.sum() / late.size()"},
)
late_rates.mistake(
    "only known flights counted",
    "`flights` leaves out the rows with a missing label. `count` skips missing values.",
    {'"flights": late.size()': '"flights": late.count()'},
)
late_rates.mistake(
    "order of appearance",
    "The numbers are right, but the groups should be in increasing order.",
    {"groupby(column)": "groupby(column, sort=False)"},
)
late_rates.mistake(
    "no rate given as 0",
    "A group with no known label has no rate. A 0 would say that it is never late.",
    {"late.mean()": "late.mean().fillna(0)"},
)


@late_rates.hidden
def some_unknown(rng: Rng) -> Cases:
    """Groups named by text or by numbers, with some missing labels."""
    for column in ("carrier", "origin", "gate"):
        yield call(shuffled(rng, with_gaps(rng, labelled(rng, 40, 5), "late")), column)


@late_rates.hidden
def empty_groups(rng: Rng) -> Cases:
    """A group with no known label, rows with no group, and a group 0 that is never late."""
    table = labelled(rng, 40, 5)
    yield call(table.assign(late=table["late"].mask(table["gate"] == table["gate"][0])), "gate")
    yield call(with_gaps(rng, table, "carrier"), "carrier")
    yield call(
        table.assign(gate=np.arange(40) % 3, late=table["late"] * (np.arange(40) % 3 > 0)), "gate"
    )


REPORTS = pd.DataFrame(
    {
        "origin": ["JFK", "JFK", "JFK", "LGA"],
        "time": on_may_day("08:00", "09:00", "10:00", "07:00"),
        "temp": [50.0, 54.0, nan, 45.0],
    }
)


def leaving(origins: Any, *clocks: str, index: Any = None) -> pd.DataFrame:
    return pd.DataFrame({"origin": origins, "departs": on_may_day(*clocks)}, index)


latest_weather = Exercise(
    answers.latest_weather,
    [
        call(leaving("JFK", "09:40"), REPORTS[:2]),
        call(leaving(["LGA", "JFK", "LGA"], "11:00", "10:00", "11:01", index=[7, 2, 4]), REPORTS),
        call(leaving("JFK", "08:30", "11:15"), REPORTS),
        call(leaving("JFK", "10:00"), REPORTS[:2].assign(temp=[5.0, 0.0])),
    ],
)
latest_weather.mistake(
    "weather at departure",
    "That uses a report from the last hour before departure, after the forecast has been made.",
    {"hours=1": "hours=0", "hours=3": "hours=4"},
)
latest_weather.mistake(
    "nearest report",
    "That takes the nearest report, even if it has not been issued yet.",
    {'by="origin"': 'by="origin", direction="nearest"'},
)
latest_weather.mistake(
    "stale reports",
    "That uses a report from more than 4 hours before departure.",
    {", tolerance=pd.Timedelta(hours=3)": ""},
)
latest_weather.mistake(
    "left in order of time",
    "The rows are in order of time, and numbered afresh. Give them the table's labels and order.",
    {".set_axis(asked.index).loc[table.index]": ""},
)
latest_weather.mistake(
    "labels on the wrong rows",
    "The table's labels were put on rows that had been sorted, so flights have swapped weather.",
    {".set_axis(asked.index).loc[table.index]": ".set_axis(table.index)"},
)
latest_weather.mistake(
    "gaps filled",
    "A gap in the latest report was filled from an older one. It should stay a gap.",
    {'reports.sort_values("time")': 'reports.sort_values("time").ffill()'},
)


def reported(rng: Rng, hours: Any) -> pd.DataFrame:
    """A report from each airport at each of these hours, one airport after another."""
    n = len(AIRPORTS) * len(hours)
    return pd.DataFrame(
        {
            "origin": np.repeat(AIRPORTS, len(hours)),
            "time": moments("2013-05-01", np.tile(hours, len(AIRPORTS)), "h"),
            "visib": rng.uniform(0, 10, n),
            "humid": rng.uniform(20, 100, n),
        }
    )


def departures(rng: Rng, minutes: Any) -> pd.DataFrame:
    origins, times = rng.choice(AIRPORTS, len(minutes)), moments("2013-05-01", minutes, "m")
    return pd.DataFrame({"origin": origins, "departs": times, "distance": 500})


@latest_weather.hidden
def hourly_reports(rng: Rng) -> Cases:
    """Flights in order of time, and a report every hour."""
    for n in (8, 25):
        yield call(departures(rng, np.sort(rng.integers(90, 1800, n))), reported(rng, range(30)))


@latest_weather.hidden
def unsorted_flights(rng: Rng) -> Cases:
    """Tables in no order, with their own row labels, and flights that leave at the same time."""
    for n in (12, 30):
        table = departures(rng, 120 + 45 * rng.integers(10, size=n))
        yield call(shuffled(rng, table), shuffled(rng, reported(rng, range(12))))


@latest_weather.hidden
def patchy_reports(rng: Rng) -> Cases:
    """Hours with no report, gaps or zeros in a report, and reports at the window's ends."""
    for hour in rng.integers(2, 20, 2):
        table = departures(rng, 60 * hour + np.array([0, 59, 60, 240, 241, 300, 400, 430, 500]))
        reports = reported(rng, [hour, hour + 5, hour + 6])
        yield call(table, reports)
        yield call(table, reports.assign(humid=reports["humid"].mask(reports.index % 3 == 2)))
    yield call(table, reports.assign(visib=reports["visib"] * (reports.index % 3 == 1)))


THREE_DAYS = {
    "dest": ["BOS", "BOS", "SFO", "BOS", None, "BOS"],
    "date": in_may(3, 1, 2, 2, 3, 1),
    "late": [nan, 1.0, 1.0, nan, 1.0, 0.0],
}
TWO_DAYS = {"dest": "BOS", "date": in_may(1, 1, 2), "late": [1.0, 1.0, 0.0]}
past_late_rates = Exercise(
    answers.past_late_rates,
    [
        call(pd.DataFrame(TWO_DAYS), "dest", 0.25, 4),
        call(pd.DataFrame(THREE_DAYS, index=[9, 8, 7, 6, 5, 4]), "dest", 0.2, 2),
        call(pd.DataFrame(TWO_DAYS).assign(gate=0), "gate", 0.25, 0.5),
    ],
)
past_late_rates.mistake(
    "same day included",
    "That counts the flights of the same date, so each row's own label is in its feature.",
    {"cumsum() - daily": "cumsum()"},
)
past_late_rates.mistake(
    "whole table used",
    "That is the group's rate over the whole table, which includes the row itself and its future.",
    {"cumsum() - daily": 'transform("sum")'},
)
past_late_rates.mistake(
    "unknown counted as on time",
    "Flights with a missing label were counted, as if they had been on time.",
    {'["sum", "count"])': '["sum", "size"]).rename(columns={"size": "count"})'},
)
past_late_rates.mistake(
    "earlier rows, not earlier dates",
    "That counts the rows above each flight. Those may be from the same date, or from a later one.",
    """
    counts = pd.DataFrame({"sum": table["late"].fillna(0), "count": table["late"].notna() * 1})
    before = counts.groupby(table[column]).cumsum() - counts
    return ((before["sum"] + strength * prior) / (before["count"] + strength)).fillna(prior)
    """,
)
past_late_rates.mistake(
    "no group, no value",
    "A row with no value in the column should get the prior.",
    {".fillna(prior)": ""},
)


def smoothing(rng: Rng) -> tuple[float, float]:
    return rng.uniform(0.1, 0.4), rng.uniform(1, 10)


@past_late_rates.hidden
def days_in_order(rng: Rng) -> Cases:
    """Several flights a day, in order of date."""
    for column in ("carrier", "origin", "gate"):
        yield call(labelled(rng, 40, 6), column, *smoothing(rng))


@past_late_rates.hidden
def days_in_no_order(rng: Rng) -> Cases:
    """Tables in no order, with their own row labels."""
    for column in ("carrier", "gate"):
        yield call(shuffled(rng, labelled(rng, 40, 8)), column, *smoothing(rng))


@past_late_rates.hidden
def histories_with_gaps(rng: Rng) -> Cases:
    """Missing labels, rows with no group, a group 0, and a strength below 1."""
    for column in ("late", "carrier"):
        yield call(with_gaps(rng, labelled(rng, 40, 8), column), "carrier", *smoothing(rng))
    table = labelled(rng, 20, 4).assign(gate=rng.permutation(20) % 3)
    yield call(table, "gate", rng.uniform(0.1, 0.4), rng.uniform(0.1, 0.8))


def with_a_carrier_model(validate: Any, X: Any, y: Any, months: list) -> Any:
    """validate_forward(by_carrier, {X}, {y}, {months})"""

    def by_carrier(X: Any, y: Any, X_new: Any) -> np.ndarray:
        own = [np.asarray(y)[np.asarray(X["carrier"] == name)] for name in X_new["carrier"]]
        return np.array([(np.nansum(labels) + 1) / (len(labels) + 2) for labels in own])

    return validate(by_carrier, X, y, months)


def in_months(months: list, carriers: Any, labels: list) -> tuple[pd.DataFrame, pd.Series]:
    dates = np.array([f"2013-{month:02}-10" for month in months], dtype="datetime64[ns]")
    return pd.DataFrame({"date": dates, "carrier": carriers}), pd.Series(labels)


validate_forward = Exercise(
    answers.validate_forward,
    [
        call(*in_months([1, 1, 2], "AA", [1.0, 1.0, 0.0]), [2]),
        call(
            *in_months([3, 1, 2, 1, 2, 3], ["AA"] * 5 + ["UA"], [1.0, 0.0, 1.0, nan, nan, 0.0]),
            [3, 2],
        ),
    ],
    driver=with_a_carrier_model,
)
validate_forward.mistake(
    "trained on the future",
    "The model learned from all the other months, including later ones.",
    {"month < month": "month != month"},
)
validate_forward.mistake(
    "trained on the month itself",
    "The model learned from the month on which it was scored.",
    {"month < month": "month <= month"},
)
validate_forward.mistake(
    "one month of training",
    "The model learned from the month before alone. It should get all the earlier ones.",
    {"month < month": "month == month - 1"},
)
validate_forward.mistake(
    "unknown scored as on time",
    "Flights with a missing label were scored as if they had been on time. Leave them out.",
    {" & y.notna()": ""},
)
validate_forward.mistake(
    "unknown kept from the model",
    "The rows with a missing label were dropped before training. That is the model's decision.",
    {'X["date"].dt.month < month': '(X["date"].dt.month < month) & y.notna()'},
)


def half_year(rng: Rng) -> pd.DataFrame:
    """Twenty flights in each of the months from March to August."""
    days = 31 * (np.arange(120) // 20) + rng.integers(25, size=120)
    return labelled(rng, 120, 1).assign(date=moments("2013-03-01", days))


def apart(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    return table.drop(columns="late"), table["late"]


@validate_forward.hidden
def known_labels(rng: Rng) -> Cases:
    """Several months, with every label known."""
    for months in ([6, 7, 8], [4, 5]):
        yield call(*apart(half_year(rng)), months)


@validate_forward.hidden
def unknown_labels(rng: Rng) -> Cases:
    """Missing labels, with the rows and the months in no order."""
    for months in ([8, 5, 6], [7, 4]):
        yield call(*apart(shuffled(rng, with_gaps(rng, half_year(rng), "late"))), months)


TWO_MODELS = {"date": in_may(1, 1, 2, 2), "late": [1.0, 1.0, 0.0, 0.0], "old": 0.5, "new": 0.8}
UNEVEN_DAYS = {
    "date": in_may(1, 2, 1, 1, 3),
    "late": [1.0, 0.0, 0.0, nan, 1.0],
    "old": [0.2, 0.4, 0.5, 0.3, 0.1],
    "new": [0.6, 0.1, 0.3, 0.9, 0.4],
}
compare_by_day = Exercise(
    answers.compare_by_day, [call(pd.DataFrame(TWO_MODELS)), call(pd.DataFrame(UNEVEN_DAYS))]
)
compare_by_day.mistake(
    "flights taken as independent",
    "That standard error treats each flight as independent. Add up within each day, then square.",
    {'.groupby(known["date"]).sum()': ""},
)
compare_by_day.mistake(
    "not centred",
    "The daily totals are of the gains themselves. They should be of each gain less the mean gain.",
    {"(gains - gains.mean())": "gains"},
)
compare_by_day.mistake(
    "new minus old",
    "The sign is reversed. The gain is positive when the new model has the lower loss.",
    {"np.log(new) - np.log(old)": "np.log(old) - np.log(new)"},
)
compare_by_day.mistake(
    "unknown scored as on time",
    "Flights with a missing label were scored as if they had been on time. Leave them out.",
    {'table[table["late"].notna()]': "table"},
)
compare_by_day.mistake(
    "days weighted equally",
    "That gives each day the same weight, however many flights it has.",
    {"float(gains.mean())": 'float(gains.groupby(known["date"]).mean().mean())'},
)


def forecast(rng: Rng, n: int, days: int) -> pd.DataFrame:
    old, new = rng.uniform(0.05, 0.95, (2, n))
    return labelled(rng, n, days).assign(old=old, new=new)


@compare_by_day.hidden
def several_days(rng: Rng) -> Cases:
    """Days with different numbers of flights."""
    for n, days in [(11, 3), (30, 7), (100, 40)]:
        yield call(forecast(rng, n, days))


@compare_by_day.hidden
def unscored_flights(rng: Rng) -> Cases:
    """Missing labels, rows in no order, and flights on which the two models agree."""
    for n, days in [(16, 5), (40, 30)]:
        yield call(shuffled(rng, with_gaps(rng, forecast(rng, n, days), "late")))
    table = forecast(rng, 12, 4)
    yield call(table.assign(new=table["new"].mask(table.index < 5, table["old"])))


def public_flights() -> Any:
    """January to June, and July to September."""
    from coursekit.data import flights

    return flights.split()


predict_late = Scored(
    answers.predict_late,
    public_flights,
    metrics.log_loss,
    top="a model with features that reflect why flights are late",
    seconds=600,
)
predict_late.baseline(
    "one probability for every flight", 0, "return np.repeat(y.mean(), len(X_new))"
)
predict_late.baseline(
    "the late rate for the hour of the day",
    0.3,
    """
    known, wanted = ((table["sched_dep_time"] // 100).clip(5, 22) for table in (X, X_new))
    return wanted.map(y.groupby(known).mean()).fillna(y.mean()).to_numpy()
    """,
)
predict_late.baseline(
    "boosted trees with their default settings",
    0.65,
    """
    from sklearn.ensemble import HistGradientBoostingClassifier

    numbers = X_new.select_dtypes("number").dropna(axis=1, how="all").columns
    names = pd.get_dummies(X[["carrier", "origin"]]).columns

    def features(table):
        dummies = pd.get_dummies(table[["carrier", "origin"]])
        return table[numbers].join(dummies.reindex(columns=names, fill_value=False))

    trees = HistGradientBoostingClassifier(random_state=0).fit(features(X[y.notna()]), y.dropna())
    return trees.predict_proba(features(X_new))[:, 1]
    """,
)


@predict_late.hidden
def hidden_flights(rng: Rng) -> Any:
    """Public flights to learn from, in order of time, and flights of the three months after."""
    # Overfitted trees gain or lose a rung by their training rows, so no secret chooses those.
    public, fixed = flights.read(), np.random.default_rng(0)
    training = public.iloc[np.sort(fixed.choice(len(public), 40_000, replace=False))]
    later = flights.examples(flights.read(HIDDEN / "flights.csv.gz"))
    return *flights.examples(training), *sample(rng, 24_000, *later)
