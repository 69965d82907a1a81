"""Figures for 19-bayesian-networks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import PercentFormatter

from coursekit.plots import BLACK, BLUE, COLOURS, GREY, MARKERS, ORANGE, canvas, show

PLACES = {
    "fire": (1, 2),
    "toast": (3, 2),
    "heat": (0, 1),
    "alarm": (2, 1),
    "smell": (4, 1),
    "crowd": (2, 0),
}


def graph(network: dict[str, Any]) -> None:
    """The hall's network, with an arrow from each parent to its child."""
    figure, axes = canvas(size=(6, 3))
    box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": BLUE}
    arrow = {"arrowstyle": "-|>", "color": BLACK, "shrinkA": 24, "shrinkB": 24}
    links = [(parent, name) for name, (parents, _) in network.items() for parent in parents]
    for parent, name in links:
        axes.annotate("", PLACES[name], PLACES[parent], arrowprops=arrow)
    for name in network:
        axes.text(*PLACES[name], name, ha="center", va="center", bbox=box)
    axes.set(xlim=(-0.5, 4.5), ylim=(-0.3, 2.3), title="Two causes share one alarm")
    axes.axis("off")
    show(figure, f"A graph with arrows from {', '.join(f'{a} to {b}' for a, b in links)}.")


def beliefs(
    chances: dict[str, float], title: str = "Toast says nothing about fire, until the alarm rings"
) -> None:
    """The probability of fire under each description of the evidence."""
    figure, axes = canvas(size=(7, 1.2 + 0.42 * len(chances)))
    bars = axes.barh(list(chances), list(chances.values()), color=BLUE)
    axes.bar_label(bars, [f"{p:.1%}" for p in chances.values()], padding=3)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(xlabel="probability of fire", xlim=(0, 1.1 * max(chances.values())), title=title)
    listed = "; ".join(f"{label}: {p:.1%}" for label, p in chances.items())
    show(figure, f"Bars of the probability of fire. {listed}.")


def structures(scores: dict[str, float]) -> None:
    figure, axes = canvas(size=(7, 2.8))
    best = max(scores.values())
    bars = axes.barh(list(scores), [best - score for score in scores.values()], color=BLUE)
    axes.bar_label(bars, [f"score {score:.1f}" for score in scores.values()], padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.25)
    axes.set(xlabel="shortfall from the best score (nats)")
    axes.set_title("Two independent causes describe the penguins best")
    listed = "; ".join(f"{label}: {score:.1f}" for label, score in scores.items())
    show(figure, f"The BIC scores of some structures. {listed}.")


def agreement(exact: Sequence[float], sampled: Sequence[float]) -> None:
    """The share of the samples that each world took, against its probability."""
    figure, axes = canvas(size=(6, 4))
    x, y = np.asarray(exact), np.asarray(sampled)
    axes.plot([1e-5, 1], [1e-5, 1], ":", color=GREY, label="perfect agreement")
    axes.loglog(x[y > 0], y[y > 0], "o", color=BLUE, markersize=5, label="a world that was drawn")
    axes.set(xlabel="joint probability", ylabel="share of the samples")
    axes.set_title("Common worlds are measured well, and rare ones badly")
    axes.legend(loc="upper left")
    show(figure, "Sampled shares against exact probabilities. They scatter more for rare worlds.")


def estimates(
    runs: dict[str, Sequence[float]],
    exact: float,
    title: str = "Keeping every sample still leaves a wide scatter",
) -> None:
    """One row of dots for each sampler, and one dot for each run."""
    figure, axes = canvas(size=(7, 3.2))
    for row, (values, colour, marker) in enumerate(zip(runs.values(), COLOURS, MARKERS)):
        heights = row + np.linspace(-0.22, 0.22, len(values))
        axes.scatter(values, heights, s=22, color=colour, marker=marker)
    axes.axvline(exact, color=BLACK, linestyle=":", linewidth=1.2, label="exact")
    axes.set_yticks(range(len(runs)), list(runs))
    axes.invert_yaxis()
    axes.set(xlabel="estimated probability of fire (one dot for each run)", title=title)
    axes.legend(loc="lower right")
    show(figure, f"Estimates by {', '.join(runs)}, around the exact {exact:.3f}. {title}.")


def trellis(words: list[str], tags: list[str], table: np.ndarray, path: Sequence[int]) -> None:
    """The forward beliefs as shades, with the best path drawn over them."""
    figure, axes = canvas(size=(7.5, 3.8))
    image = axes.imshow(np.transpose(table), cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.plot(path, "o-", color=ORANGE, markeredgecolor=BLACK, label="best path, given all words")
    axes.set_xticks(range(len(words)), words)
    axes.set_yticks(range(len(tags)), tags)
    axes.set(xlabel="word", title="Later words overturn the first reading of “light smoke”")
    figure.colorbar(image, label="belief, given the words so far")
    figure.legend(loc="outside lower center")
    tagged = ", ".join(f"{word} ({tags[tag]})" for word, tag in zip(words, path))
    show(figure, f"Beliefs about each word's tag as it is read. The best path is: {tagged}.")


def keys(pressed: np.ndarray, letters: np.ndarray) -> None:
    """A panel for each key, with the share of its presses that stand for each of its letters."""
    figure, panels = canvas(1, 8, size=(9, 2.8), sharey=True)
    for key, axes in enumerate(panels, start=2):
        meant, counts = np.unique(letters[pressed == key], return_counts=True)
        axes.bar([chr(ord("a") + letter) for letter in meant], counts / counts.sum(), color=BLUE)
        axes.set_xlabel(f"key {key}")
    panels[0].set_ylabel("share of the key's presses")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    title = "No key is sure of its letter"
    figure.suptitle(title)
    show(figure, f"Bars of how often each of the keys 2 to 9 stands for each letter. {title}.")
