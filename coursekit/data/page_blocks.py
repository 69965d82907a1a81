"""Ten measurements of 1,900 blocks on scanned pages, and whether each is something other than text.

Page Blocks Classification, by Donato Malerba (1995), from the UCI Machine Learning Repository.
Licensed under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/).

Changes: this is KEEL's two-class copy, `page-blocks0`, where lines, pictures and graphics are one
class. Blocks that repeat another's measurements are left out. Of the rest, 1,900 were drawn at
random for students, and the other 3,493 are the grader's.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES


def read(path: Path = FILES / "page_blocks.csv") -> tuple[np.ndarray, np.ndarray]:
    """`X` with the ten columns that the file's first line names, and `y`: 0 for text, or 1."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(int)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 1,200 blocks for training, and then of 700 for validation."""
    X, y = read()
    return X[:1200], y[:1200], X[1200:], y[1200:]
