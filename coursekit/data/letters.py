"""Sixteen measurements of each of 10,000 printed capital letters, distorted from 20 fonts.

Letter Recognition, by David Slate (1991), from the UCI Machine Learning Repository by way of KEEL.
CC BY 4.0.

Changes: letters are numbered from 0, for A. Rows that repeat another's measurements are left out.
Of the rest, 10,000 were drawn at random for students, and the other 8,668 are the grader's.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES


def read(path: Path = FILES / "letters.csv.gz") -> tuple[np.ndarray, np.ndarray]:
    """`X`, with 16 columns of whole numbers from 0 to 15, and `y`, from 0 for A to 25 for Z."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(int)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 8,000 letters for training, and then of 2,000 for validation."""
    X, y = read()
    return X[:8000], y[:8000], X[8000:], y[8000:]
