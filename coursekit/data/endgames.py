"""1,600 chess endgames, each described by 37 yes-or-no features, and whether White can win.

From "Chess (King-Rook vs. King-Pawn)", by Alen Shapiro, in the UCI Machine Learning Repository, by
way of KEEL's copy. CC BY 4.0.

Changes: answers are written as 0 and 1, and the one feature with three values, `katri`, has become
the two columns `katri_b` and `katri_w`. The 3,196 positions were shuffled. Then 1,600 went to
students, and the others to the grader.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES


def read(path: Path = FILES / "endgames.csv") -> tuple[np.ndarray, np.ndarray]:
    """`X`, of zeros and ones, and `y`, which is 1 where White can win."""
    table = np.loadtxt(path, delimiter=",", skiprows=1, dtype=int)
    return table[:, :-1], table[:, -1]


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 1,200 positions for training, and then of 400 for validation."""
    X, y = read()
    return X[:1200], y[:1200], X[1200:], y[1200:]
