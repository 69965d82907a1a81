"""Flashes in the camera of the MAGIC telescope, made by gamma rays or by other cosmic rays.

The MAGIC Gamma Telescope data of R. K. Bock (2004), from the UCI Machine Learning Repository, by
way of KEEL. CC BY 4.0. The flashes come from the physicists' simulation of the air and the
telescope, which is how their causes are known.

Changes: repeated rows are left out, the measurements are rounded, and the label is +1 for a gamma
ray and -1 for the background. 3,500 rows were drawn at random for students, and 12,000 others for
the grader.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

FEATURES = [
    "length",
    "width",
    "size",
    "two brightest",
    "brightest",
    "offset",
    "skew along",
    "skew across",
    "angle",
    "distance",
]


def read(path: Path = FILES / "telescope.csv.gz") -> tuple[np.ndarray, np.ndarray]:
    """`X` with the columns of `FEATURES`, and the labels `y`."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(int)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 1,500 flashes for training, and then of 2,000 for validation."""
    X, y = read()
    return X[:1500], y[:1500], X[1500:], y[1500:]
