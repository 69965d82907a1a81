"""600 stretches of primate DNA, 60 letters long, and whether each is spliced at its middle.

Molecular Biology (Splice-junction Gene Sequences), by Geoffrey Towell, Michiel Noordewier and Jude
Shavlik (1991), from the UCI Machine Learning Repository, in KEEL's copy.
Licensed under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/).

Changes: sequences with an uncertain letter are left out, and so are near-copies, so that no two
agree in 45 or more places. Of the rest, 600 were drawn at random for students, and the other 2,182
are the grader's. The classes N, EI and IE are numbered 0, 1 and 2.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

CLASSES = ["no cut", "intron starts", "intron ends"]


def read(path: Path = FILES / "splice.csv") -> tuple[list[str], np.ndarray]:
    """Strings of the letters A, C, G and T, and `y`, an index into `CLASSES`."""
    table = np.loadtxt(path, delimiter=",", skiprows=1, dtype=str)
    return table[:, 0].tolist(), table[:, 1].astype(int)


def split() -> tuple[list[str], np.ndarray, list[str], np.ndarray]:
    """90 sequences and their labels, 46, 22 and 22 to a class, and then 510 for validation."""
    sequences, y = read()
    return sequences[:90], y[:90], sequences[90:], y[90:]
