"""What was asked of a computing cluster in 1,900 jobs, and how long each job ran.

From Kuhn and Johnson, Applied Predictive Modeling (2013), by way of the `hpc_data` table of the
modeldata package. MIT licence.

Changes: protocols, days and classes are numbered from 0, and hours are rounded to two decimal
places. 1,900 jobs were drawn at random for students, and the other 2,431 are the grader's.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

CLASSES = ["very fast", "fast", "moderate", "long"]


def read(path: Path = FILES / "jobs.csv") -> tuple[np.ndarray, np.ndarray]:
    """`X`, the protocol, compounds, fields, iterations, jobs pending, hour and day, and `y`."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(int)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 1,200 jobs for training, and then of 700 for validation."""
    X, y = read()
    return X[:1200], y[:1200], X[1200:], y[1200:]
