"""How many people entered Clark/Lake station in Chicago, on 2,500 days from 2001 to 2016.

From the `Chicago` table of the modeldata package, after Kuhn and Johnson (2020), "Feature
Engineering and Selection". MIT licence.

Changes: the date is given as four numbers, the temperature is in whole degrees Celsius, the
humidity is rounded, and the count is in people. Other columns are left out. Of the 5,698 days,
2,500 were drawn at random for students, and the rest are for the grader.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

FEATURES = ["date", "month", "day", "weekday", "temperature", "humidity"]


def read(path: Path = FILES / "ridership.csv") -> tuple[np.ndarray, np.ndarray]:
    """`X` with the columns of `FEATURES`, and `y`, the number of passengers."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 1,500 days for training, and then of 1,000 for validation."""
    X, y = read()
    return X[:1500], y[:1500], X[1500:], y[1500:]
