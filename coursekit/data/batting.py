"""Home runs and at-bats in 7,000 seasons of major-league baseball players, from 1871 to 2007.

From the `baseball` table of Hadley Wickham's plyr package, which has the MIT licence. It holds
players with long careers, and takes its records from the Baseball Databank, by Sean Lahman and
others. That has the licence CC BY-SA 3.0, and so does this extract.

Changes: a player's records for several teams in one year are added up, and seasons with fewer than
20 at-bats are left out. Players are numbered at random. The seasons were dealt at random to
students and to the grader, leaving out any player who has none among the first 5,000.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES


def read(path: Path = FILES / "batting.csv") -> tuple[np.ndarray, np.ndarray]:
    """`X` with the columns player and year, and `y` with the columns home runs and at-bats."""
    table = np.loadtxt(path, delimiter=",", skiprows=1, dtype=int)
    return table[:, :2], table[:, 2:]


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 5,000 seasons for training, and then of 2,000 for validation."""
    X, y = read()
    return X[:5000], y[:5000], X[5000:], y[5000:]
