"""Figures for 31-project-storms."""

import numpy as np
import pandas as pd
from matplotlib.dates import DateFormatter
from matplotlib.ticker import PercentFormatter

from coursekit.plots import BLACK, BLUE, COLOURS, GREY, MARKERS, ORANGE, RED, canvas, show

MAP = {"xlabel": "longitude (degrees east)", "ylabel": "latitude (degrees north)"}


def one_life(reports: pd.DataFrame) -> None:
    """Wilma's wind against time."""
    figure, axes = canvas(size=(8, 3.4))
    axes.plot(reports["time"], reports["wind"], "o-", markersize=3)
    axes.axhline(64, color=GREY, linestyle=":", label="hurricane strength")
    axes.xaxis.set_major_formatter(DateFormatter("%d"))
    title = "Wilma's wind rose by 95 knots in a day"
    axes.set(xlabel="day of October 2005", ylabel="wind (knots)", ylim=(0, None), title=title)
    axes.legend(loc="upper right")
    show(figure, f"Wind against time, with a steep rise to 160 knots on 19 October. {title}.")


def where_rapid(cases: pd.DataFrame) -> None:
    """Every case on a map, with the rapid ones marked."""
    figure, axes = canvas(size=(8, 4.6))
    rapid = cases[cases["outcome"] == 3]
    axes.scatter(cases["long"], cases["lat"], s=4, color=GREY, alpha=0.4, linewidths=0, label="all")
    axes.scatter(rapid["long"], rapid["lat"], s=14, color=RED, marker="^", label="rapid")
    box = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
    for place, position in {"Miami": (-80.2, 25.8), "New York": (-74.0, 40.7)}.items():
        axes.plot(*position, "s", color=BLACK, markersize=5)
        axes.annotate(place, position, (-6, 7), textcoords="offset points", ha="right", bbox=box)
    title = "Rapid intensification mostly begins south of 30 degrees north"
    axes.set(**MAP, title=title, aspect="equal")
    axes.legend(loc="upper left", markerscale=2)
    show(figure, f"A map of the cases in the North Atlantic, with the rapid ones marked. {title}.")


def missing_by_year(shares: pd.DataFrame) -> None:
    """The share of each column's values that is missing, for each year."""
    figure, axes = canvas(size=(8, 3.2))
    for (name, share), marker in zip(shares.items(), MARKERS):
        axes.plot(share.index, share, marker=marker, markersize=4, linewidth=1, label=name)
    title = "The diameter is missing before 2004, and the category in every year"
    axes.set(xlabel="year", ylabel="reports with no value", title=title)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right center")
    show(figure, f"The share of missing values against the year, for two columns. {title}.")


def losses(scores: dict[str, float], constant: float) -> None:
    """A bar for each estimate of the log-loss, and a line for the best constant forecast."""
    figure, axes = canvas(size=(8, 2.8))
    axes.bar_label(axes.barh(list(scores), list(scores.values()), 0.6), fmt="%.2f", padding=3)
    axes.axvline(constant, color=BLACK, linestyle=":", label="the same forecast for every case")
    title = "Each leak that is closed takes away some of the apparent skill"
    axes.set(xlabel="cross-validated log-loss (nats; lower is better)", title=title)
    axes.invert_yaxis()
    figure.legend(loc="outside lower right")
    values = "; ".join(f"{label}, {score:.2f}" for label, score in scores.items())
    show(figure, f"Bars of log-loss: {values}. {title}.")


def calibration(
    tables: dict[str, pd.DataFrame], title: str = "Weighting the classes inflates the probabilities"
) -> None:
    """A reliability diagram, with a curve for each table that `reliability` returned."""
    figure, axes = canvas(size=(6, 4.4))
    top = 1.1 * max(table[["forecast", "observed"]].max(axis=None) for table in tables.values())
    axes.plot([0, top], [0, top], ":", color=GREY, label="calibrated")
    for (label, table), colour, marker in zip(tables.items(), COLOURS, MARKERS):
        axes.plot(table["forecast"], table["observed"], color=colour, marker=marker, label=label)
    axes.set(xlabel="mean forecast probability", ylabel="share that happened", title=title)
    axes.legend(loc="upper left")
    show(figure, f"Observed shares against forecasts, for {', '.join(tables)}. {title}.")


def outcome_shares(values: pd.Series, y: np.ndarray, names: list[str]) -> None:
    """The share of each outcome, in bands of wind."""
    figure, axes = canvas(size=(8, 3.6))
    bands = np.clip(values.to_numpy() // 20 * 20, 20, 120)
    shares = pd.crosstab(bands, y, normalize="index")
    labels = ["under 40", *[f"{low} to {low + 15}" for low in shares.index[1:-1]], "120 or more"]
    for outcome, colour, marker in zip(shares, [BLUE, GREY, ORANGE, RED], MARKERS):
        axes.plot(labels, shares[outcome], color=colour, marker=marker, label=names[outcome])
    title = "The stronger the storm, the more likely it is to weaken"
    axes.set(xlabel="wind now (knots)", ylabel="share of the cases", title=title)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(loc="outside right center")
    show(figure, f"The share of each of the four outcomes against the present wind. {title}.")


def warnings_for(cases: pd.DataFrame, chance: np.ndarray, usual: float) -> None:
    """Wilma's wind, above the forecast chance of rapid intensification."""
    figure, (above, below) = canvas(2, 1, size=(8, 4.8), sharex=True)
    rapid = cases[cases["outcome"] == 3]
    above.plot(cases["time"], cases["wind"])
    above.plot(rapid["time"], rapid["wind"], "^", color=RED, label="a rapid rise followed")
    above.set(ylabel="wind (knots)", ylim=(0, None))
    above.legend(loc="upper right")
    below.plot(cases["time"], chance, color=ORANGE, label="forecast")
    below.axhline(usual, color=GREY, linestyle=":", label="share of all cases")
    below.set(xlabel="day of October 2005", ylabel="chance of a rapid rise", ylim=(0, None))
    below.xaxis.set_major_formatter(DateFormatter("%d"))
    below.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    below.legend(loc="upper right")
    title = "The forest saw a raised risk for Wilma, but no certainty"
    figure.suptitle(title)
    show(figure, f"Wilma's wind and the forecast chance of a rapid rise, against time. {title}.")
