"""Tests of 31-project-storms.

A storm's later cases give away the outcomes of its earlier ones. So the hidden cases of one storm
are at least `APART` hours apart, in random order, with no name, date, age or diameter by which to
link them. A model trained to link them by their positions then gains about 0.01 nats. At 48
hours apart, and with the month and the diameter, it gains 0.08, a whole rung of the ladder.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from course_utils.authoring import Cases, Exercise, Rng, Scored, call, metrics
from course_utils.reference import project_storms as answers
from coursekit.data import storms

from .data import HIDDEN

APART = 60
NAMES = ["Ana", "Bill", "Cindy", "Don", "Erin", "Fred"]


def after(hours: Any, start: str = "2005-10-17") -> Any:
    return pd.Timestamp(start) + pd.to_timedelta(hours, unit="h")


def track(storm: Any, hours: list[int], wind: list[int]) -> pd.DataFrame:
    return pd.DataFrame({"storm": storm, "time": after(hours), "wind": wind})


def jumbled(rng: Rng, table: pd.DataFrame) -> pd.DataFrame:
    """The rows in random order, under index labels that are not their positions."""
    return table.iloc[rng.permutation(len(table))].set_axis(3 * rng.permutation(len(table)) + 1)


def season(rng: Rng, count: int, length: int, lost: int = 0) -> pd.DataFrame:
    """Storms that overlap in time, each with `length` six-hourly reports, less `lost` of them."""
    tables = []
    for name in NAMES[:count]:
        steps = np.sort(rng.choice(length, length - lost, replace=False)) + rng.integers(3)
        table = track(name, list(6 * steps), list(5 * rng.integers(6, 17, len(steps))))
        tables.append(table.assign(pressure=rng.integers(940, 1010, len(steps))))
    return pd.concat(tables, ignore_index=True)


def named(names: Any, dates: list[str]) -> pd.DataFrame:
    return pd.DataFrame({"name": names, "time": pd.to_datetime(dates)})


label_storms = Exercise(
    answers.label_storms,
    [
        call(named("Zeta", ["2005-12-31", "2006-01-01", "2020-10-25"])),
        call(
            named(
                ["Ana", "Bill", "Ana", "Ana"],
                ["2010-01-02", "2010-01-01", "2003-04-20", "2009-12-30"],
            ).set_axis([7, 2, 9, 4])
        ),
        call(named("Don", ["2010-12-20", "2011-01-19", "2011-02-18", "2011-03-21"])),
    ],
)
label_storms.mistake(
    "year of the report",
    "A storm that lives through New Year has become two. Its year is that of its first report.",
    'return reports["name"] + " " + reports["time"].dt.year.astype(str)',
)
label_storms.mistake(
    "one storm for each name",
    "All the reports with one name have become one storm. Names are used again in later years.",
    {"diff() <= pd.Timedelta(days=30)": "diff().notna()"},
)
label_storms.mistake(
    "rows assumed in order",
    "That relies on the rows being in order of time, and they may be in any order.",
    {'reports.sort_values("time")': "reports"},
)
label_storms.mistake(
    "left in order of time",
    "The labels are right, but they must come back in the order of the rows that you were given.",
    {"labels.loc[reports.index]": "labels"},
)
label_storms.mistake(
    "exactly 30 days",
    "A silence of exactly 30 days does not end a storm.",
    {"<=": "<"},
)


def reused_names(rng: Rng, start: str) -> pd.DataFrame:
    """Each name in three different years, for ten days from about the given day."""
    tables = [
        pd.DataFrame(
            {"name": name, "time": after(48 * np.arange(6) + rng.integers(72), f"{year}-{start}")}
        )
        for name in NAMES[:3]
        for year in np.sort(rng.choice(np.arange(1980, 2020, 4), 3, replace=False))
    ]
    return pd.concat(tables, ignore_index=True)


@label_storms.hidden
def names_used_again(rng: Rng) -> Cases:
    """Names that are used again, and storms that live through New Year."""
    for start in ("08-20", "12-26"):
        yield call(reused_names(rng, start))


@label_storms.hidden
def jumbled_reports(rng: Rng) -> Cases:
    """Rows in any order, and silences of about 30 days."""
    yield call(jumbled(rng, reused_names(rng, "12-26")))
    for silence in (720, 721):
        times = after([0, 6, 6 + silence, 12 + silence], f"{rng.integers(1980, 2020)}-12-15")
        yield call(pd.DataFrame({"name": "Ana", "time": times}))


regular_reports = Exercise(
    answers.regular_reports,
    [
        call(track("A", [6, 10, 6], [110, 105, 100])),
        call(track(["B", "A", "B", "A"], [6, 6, 0, 15], [40, 65, 35, 70])),
        call(track("A", [0, 0, 6], [50, 55, 60]).assign(diameter=[None, 90.0, None])),
    ],
)
regular_reports.mistake(
    "last report kept",
    "Of two reports at one time, that keeps the second. Keep the one that comes first.",
    {'drop_duplicates(["storm", "time"])': 'drop_duplicates(["storm", "time"], keep="last")'},
)
regular_reports.mistake(
    "one storm at a time",
    "Two different storms can have reports at the same time, and both must stay.",
    {'drop_duplicates(["storm", "time"])': 'drop_duplicates("time")'},
)
regular_reports.mistake(
    "only exact copies dropped",
    "Two reports of one storm at one time are repeats even if their measurements differ.",
    {'drop_duplicates(["storm", "time"])': "drop_duplicates()"},
)
regular_reports.mistake(
    "rows blended",
    "A group's `first()` takes the first known value of each column, so it can blend two reports. "
    "Keep one whole row.",
    {'drop_duplicates(["storm", "time"])': 'groupby(["storm", "time"], as_index=False).first()'},
)
regular_reports.mistake(
    "old index",
    "The rows are right, but they still carry their old index labels.",
    {".reset_index(drop=True)": ""},
)


def untidy(rng: Rng) -> pd.DataFrame:
    """A season with repeated times, and reports between the regular ones."""
    table = season(rng, 3, 8)
    extra = table.iloc[rng.choice(len(table), 10, replace=False)].assign(wind=25)
    extra["time"] += pd.to_timedelta([0, 0, 0, 0, 1, 2, 3, 3, 4, 5], unit="h").to_numpy()
    return pd.concat([table, extra]).sort_values(["storm", "time"], ignore_index=True)


@regular_reports.hidden
def extra_reports(rng: Rng) -> Cases:
    """Several storms, with repeated times and extra reports."""
    for _ in range(2):
        yield call(untidy(rng))


@regular_reports.hidden
def jumbled_extra_reports(rng: Rng) -> Cases:
    """Rows in any order, with missing measurements."""
    for _ in range(2):
        table = jumbled(rng, untidy(rng))
        repeated = table.duplicated(["storm", "time"])
        yield call(table.assign(diameter=np.where(repeated, rng.integers(50, 200), np.nan)))


TWO_STORMS = track(["B", "A", "A", "B"], [6, 6, 0, 12], [90, 35, 30, 95]).set_axis([7, 2, 9, 4])
value_at = Exercise(
    answers.value_at,
    [
        call(track("A", [0, 6, 18], [55, 60, 75]), "wind", 6),
        call(TWO_STORMS, "wind", -6),
        call(track("A", [0, 12], [55, 60]).assign(lat=[15.5, 16.0]), "lat", 12),
        call(track("A", [0, 6], [30, 35]).assign(diameter=[40.0, 0.0]), "diameter", 6),
    ],
)
value_at.mistake(
    "rows counted",
    "That counts rows, as if a storm had a report every six hours. Some reports are missing.",
    """
    ordered = tracks.sort_values("time")
    return ordered.groupby("storm")[column].shift(-hours // 6).loc[tracks.index]
    """,
)
value_at.mistake(
    "wrong direction",
    "That looks the wrong way. Positive hours are in the future.",
    {"+ pd.Timedelta": "- pd.Timedelta"},
)
value_at.mistake(
    "index lost",
    "The values are right, but the result needs the index of `tracks`. A merge makes a new one.",
    {"set_axis(tracks.index)": "reset_index(drop=True)"},
)
value_at.mistake(
    "gaps filled",
    "Where there is no report at that time, the value is unknown. Leave it as NaN.",
    {"set_axis(tracks.index)": "set_axis(tracks.index).fillna(tracks[column])"},
)


@value_at.hidden
def missing_reports(rng: Rng) -> Cases:
    """Several storms at once, with some reports missing."""
    for column, hours in [("wind", 24), ("pressure", -12), ("wind", 6)]:
        yield call(season(rng, 3, 12, 3), column, hours)


@value_at.hidden
def jumbled_tracks(rng: Rng) -> Cases:
    """Rows in any order, times at which there is no report at all, and values of 0."""
    for hours in (-6, 18, 0, 3, 240):
        yield call(jumbled(rng, season(rng, 3, 8, 1)), "wind", hours)
    table = season(rng, 2, 6).assign(diameter=np.resize([0.0, 0.0, 40.0], 12))
    yield call(jumbled(rng, table), "diameter", 6)


outcomes = Exercise(
    answers.outcomes,
    [
        call(track("A", [0, 24, 48], [30, 55, 130])),
        call(track("A", [0, 24, 48, 72, 96, 120], [50, 40, 35, 40, 50, 80])),
        call(track(["A", "B", "A", "A"], [24, 0, 12, 0], [60, 30, 95, 60]).set_axis([7, 2, 9, 4])),
    ],
)
outcomes.mistake(
    "unknown taken as steady",
    "A row with no report 24 hours later has no known outcome. Leave it out.",
    {".dropna()": ".fillna(0)"},
)
outcomes.mistake(
    "the past day",
    "That is the change over the past 24 hours. The outcome is about the next 24.",
    {
        'value_at(tracks, "wind", 24) - tracks["wind"]': (
            'tracks["wind"] - value_at(tracks, "wind", -24)'
        )
    },
)
outcomes.mistake(
    "boundaries of the rises",
    "A rise of exactly 10 knots is outcome 2, and a rise of exactly 30 is outcome 3.",
    {">=": ">"},
)
outcomes.mistake(
    "boundary of the fall", "A fall of exactly 10 knots is outcome 0.", {"> -10": ">= -10"}
)
outcomes.equivalent("astype(None)", "That makes floats, which count the same as integers.")


@outcomes.hidden
def every_change(rng: Rng) -> Cases:
    """Changes of every size."""
    wind = 100 + np.cumsum([0, *rng.permutation([-30, -15, -10, -5, 0, 5, 10, 25, 30, 35])])
    yield call(track("Ana", list(24 * np.arange(11)), list(wind)))
    yield call(season(rng, 3, 12))


@outcomes.hidden
def unknown_outcomes(rng: Rng) -> Cases:
    """Missing reports, and rows in any order."""
    for _ in range(2):
        yield call(jumbled(rng, season(rng, 3, 14, 3)))


def sizes(status: list[str], size: list[float | None]) -> pd.DataFrame:
    return pd.DataFrame({"status": status, "size": np.array(size, dtype=float)})


fill_by_status = Exercise(
    answers.fill_by_status,
    [
        call(
            sizes(["low", "low", "storm"], [0, 20, 90]),
            sizes(["low", "wave", "low"], [None, None, 5]),
            "size",
        ),
        call(
            sizes(["low", "storm", "storm", "storm"], [None, 60, 70, 200]),
            sizes(["storm", "low"], [None, None]).assign(wind=[None, 25.0]).set_axis([7, 2]),
            "size",
        ),
        call(sizes(["low", "storm"], [0, 90]), sizes(["low", "storm"], [None, 0]), "size"),
    ],
)
fill_by_status.mistake(
    "medians of the new rows",
    "Those medians come from the new rows. Whatever is learned must come from `train` alone.",
    {"train.groupby": "new.groupby"},
)
fill_by_status.mistake("means", "Those are means. Use medians.", {"median()": "mean()"})
fill_by_status.mistake(
    "no fallback",
    "A gap remains where `train` has no known value for that status.",
    {".fillna(train[column].median())": ""},
)
fill_by_status.mistake(
    "marked after filling",
    "The marks are all False. By the time that they were made, the gaps had been filled.",
    {"new[column].isna()": "filled[column].isna()"},
)


def measured(rng: Rng, statuses: list[str], count: int) -> pd.DataFrame:
    """Every status in turn, with a third or so of the measurements missing."""
    table = pd.DataFrame({"status": np.resize(statuses, count)})
    for column, first in [("diameter", 0), ("pressure", 1)]:
        gap = np.arange(count) // len(statuses) % 3 == first
        table[column] = np.where(gap, np.nan, rng.exponential(100, count).round())
    return table


@fill_by_status.hidden
def known_statuses(rng: Rng) -> Cases:
    """Gaps in several statuses."""
    statuses = ["low", "storm", "hurricane"]
    for column in ("diameter", "pressure"):
        yield call(measured(rng, statuses, 30), measured(rng, statuses, 12), column)


@fill_by_status.hidden
def unknown_statuses(rng: Rng) -> Cases:
    """A status that is new or was never measured, rows in any order, and values of 0."""
    train = measured(rng, ["low", "storm", "hurricane"], 30)
    train["diameter"] = train["diameter"].mask(train["status"] == "low")
    new = measured(rng, ["wave", "low", "storm"], 12)
    for column in ("diameter", "pressure"):
        yield call(jumbled(rng, train), jumbled(rng, new), column)
    train = sizes(["low"] * 3 + ["storm"] * 3, [0, 0, 10, *rng.uniform(50, 200, 3)])
    yield call(train, sizes(["low", "storm", "storm", "wave"], [None, 0, None, None]), "size")


def fold_counts(folds: Any, cases: Any, k: int) -> dict[str, Any]:
    """A summary of the folds, with the counts in rising order"""
    if list(folds.index) != list(cases.index):
        raise ValueError("not the index of the cases")
    rapid = set(cases["storm"][cases["outcome"] == 3])
    members = [set(cases["storm"][folds == fold]) for fold in range(k)]
    return {
        "rows in no fold": int((~folds.isin(range(k))).sum()),
        "storms in several folds": int((folds.groupby(cases["storm"]).nunique() > 1).sum()),
        "storms": sorted(len(each) for each in members),
        "rapid storms": sorted(len(each & rapid) for each in members),
    }


def results(names: str, outcome: list[int]) -> pd.DataFrame:
    return pd.DataFrame({"storm": list(names), "outcome": outcome})


storm_folds = Exercise(
    answers.storm_folds,
    [
        call(results("ABA", [3, 1, 0]), 2),
        call(results("AABCCD", [1, 3, 2, 3, 3, 0]), 2),
        call(results("AABCCD", [1, 3, 2, 3, 1, 0]), 2),
        call(results("CABDC", [1, 3, 2, 0, 1]).set_axis([7, 2, 9, 4, 5]), 3),
    ],
    view=fold_counts,
)
storm_folds.mistake(
    "rows dealt out",
    "That deals out rows, so a storm lands in several folds. Deal out whole storms.",
    "return pd.Series(np.arange(len(cases)) % k, index=cases.index)",
)
storm_folds.mistake(
    "rapid storms ignored",
    "The storms are whole, but the rapid ones are not shared evenly among the folds.",
    {"[*rapid.index[rapid], *rapid.index[~rapid]]": "rapid.index"},
)
storm_folds.mistake(
    "each kind dealt from fold 0",
    "Each kind of storm is shared evenly, but the spare ones of both kinds land in the same folds, "
    "so the totals differ by two.",
    """
    rapid = (cases["outcome"] == 3).groupby(cases["storm"]).any()
    return cases["storm"].map(rapid.groupby(rapid).cumcount() % k)
    """,
)
storm_folds.mistake(
    "counted from 1", "The folds are numbered from 0 to k - 1.", {"place % k": "place % k + 1"}
)


def lives(rng: Rng, count: int, rapid: int) -> pd.DataFrame:
    """Cases of so many storms, of which so many are rapid."""
    rows: list[tuple[str, int]] = []
    for number, is_rapid in enumerate(rng.permutation(count) < rapid):
        surge = [3] * int(is_rapid * rng.integers(1, 4))
        life = [*rng.integers(3, size=rng.integers(1, 4)), *surge]
        rows += [(f"Storm {number:02}", outcome) for outcome in rng.permutation(life)]
    return pd.DataFrame(rows, columns=["storm", "outcome"])


@storm_folds.hidden
def many_storms(rng: Rng) -> Cases:
    """Many storms of different lengths."""
    for count, rapid, k in [(20, 5, 5), (24, 8, 4), (18, 6, 3), (30, 10, 5)]:
        yield call(lives(rng, count, rapid), k)


@storm_folds.hidden
def awkward_numbers(rng: Rng) -> Cases:
    """Numbers that do not divide evenly, no rapid storm, and rows in any order."""
    for count, rapid, k in [(14, 7, 5), (11, 5, 4), (7, 0, 3), (4, 1, 4)]:
        yield call(jumbled(rng, lives(rng, count, rapid)), k)


def with_features(function: Callable[..., Any], tracks: Any, columns: dict[str, str]) -> Any:
    """looks_ahead(build, {tracks}), where build makes the columns {columns}"""
    import pandas as pd

    def build(table: Any) -> Any:
        wind = table.sort_values("time").groupby("storm")["wind"]
        features = {
            "the storm's highest wind so far": wind.cummax(),
            "the storm's highest wind": wind.transform("max"),
            "the storm's previous wind": wind.shift(1),
            "the storm's next wind": wind.shift(-1),
            "the highest wind in the table": table["wind"].max(),
            "the number of storms at this time": table.groupby("time")["wind"].transform("size"),
        }
        return pd.DataFrame({name: features[kind] for name, kind in columns.items()}, table.index)

    return function(build, tracks)


KINDS = SO_FAR, PEAK, PREVIOUS, NEXT, RECORD, ACTIVE = [
    "the storm's highest wind so far",
    "the storm's highest wind",
    "the storm's previous wind",
    "the storm's next wind",
    "the highest wind in the table",
    "the number of storms at this time",
]
looks_ahead = Exercise(
    answers.looks_ahead,
    [
        call(track("A", [0, 6, 12], [30, 55, 50]), {"a": SO_FAR, "b": PEAK}),
        call(track("A", [0, 6, 12], [30, 40, 55]), {"c": PEAK, "b": PREVIOUS, "a": NEXT}),
        call(track(["A", "B", "B"], [0, 6, 0], [30, 90, 90]), {"a": ACTIVE, "b": PEAK}),
        call(track(["A", "B"], [0, 6], [30, 90]).set_axis([7, 2]), {"a": RECORD}),
        call(track("A", [0, 6], [30, 0]), {"a": NEXT}),
    ],
    driver=with_features,
)
looks_ahead.mistake(
    "NaN differs from NaN",
    "A column was accused only because it has gaps. `==` says that NaN is not equal to NaN.",
    {" | (at_the_time.isna() & later.isna())": ""},
)
looks_ahead.mistake(
    "gaps excused",
    "A value that was missing at the time, and is known with hindsight, came from the future.",
    {"isna() & later": "isna() | later"},
)
looks_ahead.mistake(
    "one moment tried",
    "A leak may show in only one row, so every time in the table has to be tried.",
    {'tracks.groupby("time")': 'list(tracks.groupby("time"))[-2:]'},
)
looks_ahead.mistake(
    "each storm alone",
    "At any time, the reports of all the storms so far are known, and not only those of one.",
    {
        'now, latest in tracks.groupby("time")': (
            '(now, storm), latest in tracks.groupby(["time", "storm"])'
        ),
        'tracks["time"] <= now': '(tracks["time"] <= now) & (tracks["storm"] == storm)',
    },
)


def lettered(rng: Rng, kinds: list[str]) -> dict[str, str]:
    return dict(zip(rng.permutation(list("abcdefgh")).tolist(), kinds))


@looks_ahead.hidden
def suspect_columns(rng: Rng) -> Cases:
    """Honest and leaking columns, some with missing values."""
    for kinds in ([SO_FAR, PEAK, PREVIOUS, NEXT], [NEXT, PREVIOUS, NEXT], [SO_FAR, PREVIOUS]):
        yield call(season(rng, 2, 4), lettered(rng, kinds))


@looks_ahead.hidden
def subtle_leaks(rng: Rng) -> Cases:
    """Columns that use other storms, a leak in only one row or of a 0, and rows in any order."""
    yield call(jumbled(rng, season(rng, 3, 4)), lettered(rng, KINDS))
    for wind in ([40, 90, 80, 70, 60], [90, 80, 70, 60, 50]):
        table = pd.concat([track("Ana", [0, 6, 12, 18, 24], wind), track("Bill", [6], [30])])
        yield call(jumbled(rng, table), lettered(rng, [PEAK, RECORD, ACTIVE]))
    yield call(track("Ana", [0, 6, 12], [30, 0, 0]), lettered(rng, [NEXT, PREVIOUS]))


def issued(names: Any, probability: Any, happened: Any) -> pd.DataFrame:
    happened = np.array(happened, dtype=bool)
    return pd.DataFrame({"storm": list(names), "probability": probability, "happened": happened})


reliability = Exercise(
    answers.reliability,
    [
        call(issued("AA", [0.5, 1.0], [0, 1]), [0, 0.5, 1]),
        call(issued("ABAB", [0.9, 0.0, 0.05, 0.025], [1, 0, 1, 0]), [0, 0.1, 0.5, 1]),
    ],
)
reliability.mistake(
    "upper edge included",
    "A probability that lies on an edge belongs to the bin above that edge.",
    {"edges[1:-1])": "edges[1:-1], right=True)"},
)
reliability.mistake(
    "a bin for certainty",
    "A probability of exactly 1 belongs to the last bin, and does not get one of its own.",
    {"edges[1:-1]": "edges[1:]"},
)
reliability.mistake(
    "storms counted again",
    "A storm with several forecasts in a bin counts as one storm there.",
    {'"nunique"': '"size"'},
)
reliability.mistake(
    "events counted",
    "`observed` is the share of the bin's cases in which the event happened, not their number.",
    {'("happened", "mean")': '("happened", "sum")'},
)


@reliability.hidden
def many_forecasts(rng: Rng) -> Cases:
    """Many forecasts, in bins of unequal widths."""
    for edges in ([0, 0.2, 0.5, 1], [0, 0.1, 0.3, 0.6, 1]):
        p = rng.permutation(np.arange(40) + rng.uniform(0.1, 0.9, 40)) / 40
        yield call(issued(rng.choice(NAMES, 40), p, rng.random(40) < p), edges)


@reliability.hidden
def forecasts_on_edges(rng: Rng) -> Cases:
    """Probabilities on the edges, empty bins, and a single bin."""
    for edges in ([0, 0.125, 0.25, 0.5, 0.75, 1], [0, 1]):
        p = np.resize([0, 0.25, 0.75, 1], 12)
        yield call(jumbled(rng, issued(rng.choice(NAMES, 12), p, rng.random(12) < 0.5)), edges)


def public_cases() -> Any:
    """The split that the notebook loads."""
    from coursekit.data import storms

    return storms.split()


forecast_storms = Scored(
    answers.forecast_storms,
    public_cases,
    metrics.log_loss,
    top="tuned models with well-chosen features",
    seconds=600,
)
forecast_storms.baseline(
    "the same probabilities for every case",
    0,
    "return np.tile(np.bincount(y, minlength=4) / len(y), (len(X_new), 1))",
)
forecast_storms.baseline(
    "logistic regression on latitude and wind",
    0.3,
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    now = ["lat", "wind"]
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return model.fit(X[now], y).predict_proba(X_new[now])
    """,
)
forecast_storms.baseline(
    "a shallow forest on the numbers as they stand",
    0.6,
    """
    from sklearn.ensemble import RandomForestClassifier

    model = RandomForestClassifier(40, max_depth=5, random_state=0)
    model.fit(X.drop(columns="status"), y)
    return model.predict_proba(X_new.drop(columns="status"))
    """,
)


@forecast_storms.hidden
def hidden_cases(rng: Rng) -> Any:
    """Public storms to learn from, and a few cases from each storm that only the grader has."""
    public, hidden = storms.cases(), storms.cases(HIDDEN / "storms.csv.gz")
    # A few rare cases can move an overconfident model by a rung, so the secret sets only the order.
    fixed = np.random.default_rng(0)
    chosen = fixed.choice(sorted(set(public["storm"])), storms.TRAINING_STORMS, replace=False)
    first_age = 6 * fixed.integers(APART // 6, size=hidden["storm"].max() + 1)
    spaced = hidden[hidden["age"] % APART == first_age[hidden["storm"]]]
    training = public[public["storm"].isin(chosen)]
    return *storms.examples(training), *storms.examples(spaced.iloc[rng.permutation(len(spaced))])
