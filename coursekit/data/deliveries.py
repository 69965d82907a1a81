"""When 4,000 orders were placed with one restaurant, what was in them, and how long they took.

From the `deliveries` table of Max Kuhn's modeldata package. MIT licence. The package does not name
the restaurant, its dishes or the unit of distance.

Changes: days are numbered from 0, Monday. Hours are rounded to two decimal places, and delivery
times to one. 4,000 orders were drawn at random for students, and the other 6,012 are the grader's.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES


def read(path: Path = FILES / "deliveries.csv.gz") -> tuple[np.ndarray, np.ndarray]:
    """`X`, the hour, day, distance and counts of 27 dishes, and `y`, the minutes to delivery."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 3,000 orders for training, and then of 1,000 for validation."""
    X, y = read()
    return X[:3000], y[:3000], X[3000:], y[3000:]
