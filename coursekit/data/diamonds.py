"""The weight, grades, proportions and price of 4,000 round-cut diamonds.

From the `diamonds` table of Hadley Wickham's ggplot2 package. MIT licence.

Changes: grades are numbered from 0, the worst. Length, width and height are left out, and so are
stones that repeat another's features. Of the rest, 4,000 were drawn at random for students, and
6,000 others for the grader.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

FEATURES = ["carat", "cut", "colour", "clarity", "depth", "table"]


def read(path: Path = FILES / "diamonds.csv") -> tuple[np.ndarray, np.ndarray]:
    """`X` with the columns of `FEATURES`, and `y`, the price in US dollars."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 3,000 stones for training, and then of 1,000 for validation."""
    X, y = read()
    return X[:3000], y[:3000], X[3000:], y[3000:]
