"""3,000 chess positions with a white king and rook against a black king, and how each ends.

From Chess (King-Rook vs. King), by Michael Bain and Arthur van Hoff (1994), in the UCI Machine
Learning Repository, by way of the KEEL repository. CC BY 4.0. Black is to move, and the outcomes
were computed for perfect play.

Changes: four of the 18 outcomes are kept, and files are numbered from 1. The original lists each
position in one standard orientation. Here each is turned or mirrored at random. 3,000 positions
were drawn at random for students, and the other 6,249 are the grader's.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

OUTCOMES = ["White wins in 8", "White wins in 11", "White wins in 15", "draw"]


def read(path: Path = FILES / "rook_endings.csv") -> tuple[np.ndarray, np.ndarray]:
    """`X`, the file and rank of the white king, rook and black king, and `y`, from `OUTCOMES`."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(int)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 2,000 positions for training, and then of 1,000 for validation."""
    X, y = read()
    return X[:2000], y[:2000], X[2000:], y[2000:]
