"""Figures for 01-probability."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import ListedColormap

from coursekit.plots import BLACK, BLUE, GREY, ORANGE, SKY, canvas, show


def dice_events(
    total: np.ndarray, panels: dict[str, tuple[np.ndarray, np.ndarray | None]], title: str
) -> None:
    """For each (event, given), the 36 throws with the event shaded and the ruled-out ones faint."""
    figure, grid = canvas(1, len(panels), size=(3 * len(panels), 3.6))
    colours = ListedColormap(["white", "#DDDDDD", ORANGE])
    for axes, (label, (event, given)) in zip(grid, panels.items()):
        possible = np.ones((6, 6), dtype=bool) if given is None else given
        shades = np.where(possible, np.where(event, 2, 1), 0)
        edges = np.arange(7) + 0.5
        axes.pcolormesh(edges, edges, shades, cmap=colours, vmin=0, vmax=2, edgecolors="white")
        for (row, column), value in np.ndenumerate(total):
            colour = BLACK if possible[row, column] else "#B5B5B5"
            axes.text(column + 1, row + 1, value, ha="center", va="center", color=colour)
        axes.set(xticks=range(1, 7), yticks=range(1, 7), aspect="equal", ylim=(6.5, 0.5))
        axes.set(title=label, xlabel="second die", ylabel="first die")
    figure.suptitle(title)
    show(figure, f"The 36 throws of two dice, with events shaded: {'; '.join(panels)}. {title}.")


def coughs(chances: dict[str, Sequence[float]]) -> None:
    """The chance of a cough without and with a fever, in each group of patients."""
    figure, axes = canvas(size=(7, 3.4))
    places, heights = np.arange(len(chances)), np.array(list(chances.values()))
    for j, (label, colour) in enumerate([("no fever", BLUE), ("fever", ORANGE)]):
        bars = axes.bar(places + 0.36 * j - 0.18, heights[:, j], 0.34, color=colour, label=label)
        axes.bar_label(bars, fmt="%.2f")
    axes.set_xticks(places, list(chances))
    title = "A fever predicts a cough only while we do not know about the flu"
    axes.set(xlabel="patients", ylabel="probability of a cough", ylim=(0, 1), title=title)
    axes.legend(loc="upper left", ncols=2)
    show(figure, f"Bars of the chance of a cough with and without a fever. {title}.")


def base_rates(priors: np.ndarray, posteriors: Sequence[float], ours: tuple[float, float]) -> None:
    figure, axes = canvas(size=(7, 3.8))
    axes.loglog(priors, posteriors, label="after a stiff neck")
    axes.loglog(priors, priors, ":", color=GREY, label="with no evidence")
    axes.plot(*ours, "o", color=ORANGE, markeredgecolor=BLACK, label="a prior of 1 in 50,000")
    title = "A stiff neck multiplies a small prior by ten, and it stays small"
    axes.set(xlabel="prior probability of meningitis", ylabel="posterior probability", title=title)
    axes.legend()
    show(figure, f"Posterior against prior, on logarithmic axes. {title}.")


def mass_functions(
    variables: dict[str, tuple[np.ndarray, np.ndarray]],
    title: str,
    moments: dict[str, tuple[float, float]] | None = None,
) -> None:
    """A panel for each mass function, marked with its (mean, variance) where those are given."""
    figure, panels = canvas(1, len(variables), size=(9, 3.2), sharey=True)
    top = max(np.max(masses) for _, masses in variables.values())
    for axes, (label, (values, masses)) in zip(panels, variables.items()):
        axes.bar(values, masses, color=SKY)
        axes.tick_params(axis="x", labelsize=9)
        axes.set(xlabel=label, xticks=values, ylim=(0, top * (1.4 if moments else 1.05)))
        if moments:
            mean, variance = moments[label]
            axes.errorbar(mean, 1.12 * top, xerr=variance**0.5, fmt="o", color=BLACK, capsize=4)
            axes.text(mean, 1.22 * top, "mean ± one standard deviation", ha="center")
    panels[0].set_ylabel("probability")
    figure.suptitle(title)
    show(figure, f"Mass functions of: {'; '.join(variables)}. {title}.")


def coin_entropy(chances: np.ndarray, bits: Sequence[float]) -> None:
    figure, axes = canvas(size=(6, 3.2))
    axes.plot(chances, bits)
    title = "A coin is hardest to predict when it is fair"
    axes.set(xlabel="probability of heads", ylabel="entropy (bits)", title=title)
    show(figure, "Entropy against the chance of heads: an arch from 0 up to 1 bit and back to 0.")


def telling_words(bits: dict[str, float]) -> None:
    figure, axes = canvas(size=(7, 3.4))
    words = sorted(bits, key=lambda word: bits[word])
    axes.bar_label(axes.barh(words, [bits[word] for word in words]), fmt="%.5f", padding=3)
    title = '"And" says far more about a review than "good" does'
    axes.set(xlabel="mutual information with the verdict (bits)", ylabel="word", title=title)
    axes.margins(x=0.13)
    show(figure, f"Bars of mutual information, from most to least: {', '.join(words[::-1])}.")


def beliefs(
    stages: Sequence[str],
    paths: dict[str, Sequence[float]],
    title: str,
    simulated: Sequence[float] | None = None,
) -> None:
    """The probability of meningitis stage by stage, and simulated shares for the last stages."""
    figure, axes = canvas(size=(7.5, 4))
    for (label, path), style in zip(paths.items(), ["o-", "s--", "^:"]):
        axes.semilogy(stages, path, style, label=label)
    if simulated is not None:
        axes.plot(
            stages[-len(simulated) :],
            simulated,
            "x",
            color=BLACK,
            markersize=11,
            label="counted among simulated patients",
        )
    axes.set(xlabel="latest finding", ylabel="probability of meningitis", title=title)
    axes.yaxis.set_major_formatter(lambda y, _: "certain" if y >= 1 else f"1 in {1 / y:,.0f}")
    axes.set_ylim(top=1.5)
    axes.legend(loc="upper left")
    show(figure, f"The probability of meningitis after each finding, on a log scale. {title}.")


def patients(stages: Sequence[str], paths: dict[str, Sequence[float]]) -> None:
    beliefs(stages, paths, "Three patients with the same stiff neck end far apart")
