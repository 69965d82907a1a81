"""Figures for 02-linear-algebra."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from coursekit.plots import BLACK, BLUE, DIVERGING, GREY, ORANGE, canvas, show


def _image(axes: Axes, pixels: np.ndarray, reach: float | None) -> Any:
    """An 8 by 8 image, in ink from 0 to 16, or in two colours from -reach to reach."""
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="#CCCCCC")
    if reach is None:
        return axes.imshow(np.reshape(pixels, (8, 8)), cmap="gray_r", vmin=0, vmax=16)
    return axes.imshow(np.reshape(pixels, (8, 8)), cmap=DIVERGING, vmin=-reach, vmax=reach)


def gallery(
    rows: dict[str, Any], title: str, signed: bool = False, written: Sequence[np.ndarray] = ()
) -> None:
    """A labelled row for each set of digit images. Signed images are blue below 0.

    `written` holds, for each row, the digits to print under its images.
    """
    count = max(len(images) for images in rows.values())
    size = (
        min(9, 1.6 + 1.1 * count),
        0.5 + min(1.1, 7.6 / count) * len(rows) + 0.25 * len(written),
    )
    figure, grid = canvas(len(rows), count, size=size, squeeze=False)
    for panels, (label, images) in zip(grid, rows.items()):
        for axes, pixels in zip(panels, images):
            drawn = _image(axes, pixels, 16 if signed else None)
        panels[0].set_ylabel(label, rotation=0, ha="right", va="center")
    for panels, digits in zip(grid, written):
        for axes, digit in zip(panels, digits):
            axes.set_xlabel(str(digit))
    if signed:
        figure.colorbar(drawn, ax=grid, label="ink", shrink=0.9)
    figure.suptitle(title)
    show(figure, f"Rows of digit images: {'; '.join(rows)}. {title}.")


def strip(images: dict[str, np.ndarray], title: str, reach: float | None = None) -> None:
    """Digit images side by side, each under its own caption."""
    figure, panels = canvas(1, len(images), size=(min(9, 2.2 * len(images)), 2.4))
    for axes, (label, pixels) in zip(panels, images.items()):
        drawn = _image(axes, pixels, reach)
        axes.set_title(label, fontsize=10)
    if reach is not None:
        figure.colorbar(drawn, ax=panels, label="entry", shrink=0.8)
    figure.suptitle(title)
    show(figure, f"Digit images: {'; '.join(images)}. {title}.")


def overlaps(image: np.ndarray, scores: Sequence[float]) -> None:
    figure, (left, right) = canvas(1, 2, size=(8, 3), width_ratios=[1, 3])
    _image(left, image, None)
    right.bar(range(10), scores, color=[ORANGE if s == max(scores) else BLUE for s in scores])
    right.set(xticks=range(10), xlabel="average image of the digit", ylabel="inner product (ink²)")
    title = "This 3 overlaps most with the average 3"
    figure.suptitle(title)
    show(figure, f"A handwritten 3, and bars of its inner product with each average. {title}.")


def unit_circles(grid: np.ndarray, lengths: np.ndarray) -> None:
    """Contours of two norms, where lengths[i, j] holds both for the vector (grid[j], grid[i])."""
    figure, panels = canvas(1, 2, size=(7, 3.7), sharey=True)
    for k, axes in enumerate(panels):
        lines = axes.contour(grid, grid, lengths[:, :, k], [0.5, 1, 1.4], colors=[GREY, BLUE, GREY])
        axes.clabel(lines, fmt="%g")
        axes.set(aspect="equal", xlabel="first entry", title=f"$\\ell_{k + 1}$ norm")
    panels[0].set_ylabel("second entry")
    title = "Vectors of equal length form a diamond or a circle"
    figure.suptitle(title)
    show(figure, f"Contours of the l1 and l2 norms in the plane. {title}.")


def digit_tables(tables: dict[str, Any], quantity: str, title: str, signed: bool = False) -> None:
    """Ten by ten tables that compare the digits. Signed ones run from -1 to 1."""
    size = (9, 4.6) if len(tables) > 1 else (6, 4.8)
    figure, grid = canvas(1, len(tables), size=size, squeeze=False)
    for axes, (label, table) in zip(grid[0], tables.items()):
        if signed:
            drawn = axes.imshow(table, cmap=DIVERGING, vmin=-1, vmax=1)
        else:
            drawn = axes.imshow(table, cmap="Blues_r")
            for (i, j), value in np.ndenumerate(table):
                colour = "white" if value < 0.5 * np.max(table) else BLACK
                axes.text(j, i, f"{value:.0f}", ha="center", va="center", color=colour)
        axes.set(xticks=range(10), yticks=range(10), xlabel="digit", ylabel="digit", title=label)
    figure.colorbar(drawn, ax=grid, label=quantity, shrink=0.85)
    figure.suptitle(title)
    show(figure, f"The {quantity} between each pair of digits: {'; '.join(tables)}. {title}.")


def crossing(A: np.ndarray, b: np.ndarray, x: np.ndarray) -> None:
    """Two equations in two unknowns as lines, with a solution marked."""
    figure, axes = canvas(size=(6, 3.6))
    grid = np.array([-5, 3])
    for (p, q), total, style in zip(A, b, ["-", "--"]):
        axes.plot(grid, (total - p * grid) / q, style, label=f"${p}x_0 {q:+}x_1 = {total}$")
    axes.plot(*x, "o", color=BLACK, label="your solution")
    title = "Each equation is a line, and the solution is where they cross"
    axes.set(xlabel="$x_0$", ylabel="$x_1$", title=title)
    axes.legend(loc="upper center")
    show(figure, f"Two lines and a marked point. {title}.")


def photographs(versions: dict[str, np.ndarray]) -> None:
    figure, grid = canvas(2, 2, size=(9, 6.7))
    for axes, (label, picture) in zip(grid.flat, versions.items()):
        axes.imshow(picture, cmap="gray", vmin=0, vmax=1)
        axes.set_title(label)
        axes.set_axis_off()
    title = "A few dozen outer products make a recognisable photograph"
    figure.suptitle(title)
    show(figure, f"A photograph of a pagoda: {'; '.join(versions)}. {title}.")


def wrong_matches(rows: dict[str, Any]) -> None:
    gallery(rows, "Where the inner product goes wrong, it picks an image heavy with ink")


def projections(images: dict[str, np.ndarray]) -> None:
    strip(images, "A 3 can be built from images of other digits")


def pen_paths(X: np.ndarray, y: np.ndarray, digits: Sequence[int]) -> None:
    """A row for each digit, with the first five paths that have its label."""
    figure, grid = canvas(len(digits), 5, size=(9, 5.6), sharex=True, sharey=True)
    for panels, digit in zip(grid, digits):
        for axes, row in zip(panels, X[y == digit]):
            across, up = row.reshape(8, 2).T
            axes.plot(across, up, ".-", linewidth=1.5)
            axes.plot(across[0], up[0], "o", color=ORANGE, markeredgecolor=BLACK)
            axes.text(15, 385, f"a {digit}", va="top")
            axes.set(xlim=(0, 400), ylim=(0, 400), aspect="equal")
            axes.set(xticks=[0, 200, 400], yticks=[0, 200, 400])
        panels[0].set_ylabel("y (pixels)")
    for axes in grid[-1]:
        axes.set_xlabel("x (pixels)")
    title = "One digit comes in any place, size and direction (the large dot is the start)"
    figure.suptitle(title)
    show(figure, f"Paths of eight points for the digits {', '.join(map(str, digits))}. {title}.")
