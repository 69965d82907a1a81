"""The path of the pen through 2,000 handwritten digits, each turned, resized and moved.

From "Pen-Based Recognition of Handwritten Digits", by E. Alpaydin and F. Alimoglu, in the UCI
Machine Learning Repository, by way of KEEL's copy. CC BY 4.0.

Changes: the originals are upright, and stretched to fill a square of side 100. Each was turned by a
random angle, scaled by a random factor from 0.6 to 1.8, moved to a random place on a screen of
400 by 400, and rounded. Then 2,000 went to students, and 5,000 others to the grader. The same
people wrote both.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES


def read(path: Path = FILES / "pen_digits.csv") -> tuple[np.ndarray, np.ndarray]:
    """`X`, whose rows are x0, y0, ..., x7, y7 in the order of writing, and `y`, the digit."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(int)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 400 digits for training, and then of 1,600 for validation."""
    X, y = read()
    return X[:400], y[:400], X[400:], y[400:]
