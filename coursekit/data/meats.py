"""The near-infrared spectrum and the fat content of 110 samples of chopped meat.

Recorded on a Tecator Infratec Food and Feed Analyzer, and taken from the `meats` table of the
modeldata package (MIT licence). The data come with this permission note:

    If results from these data are used in a publication we want you to mention the instrument and
    company name (Tecator) in the publication. In addition, please send a preprint of your article
    to Karin Thente, Tecator AB, Box 70, S-263 21 Hoganas, Sweden. The data are available in the
    public domain with no responsibility from the original data source. The data can be
    redistributed as long as this permission note is attached.

Changes: water and protein are left out, and so are 22 samples that repeat another's spectrum. Of
the rest, 110 were drawn at random for students, and the other 83 are for the grader.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

WAVELENGTHS = np.linspace(850, 1050, 100)  # In nanometres.


def read(path: Path = FILES / "meats.csv") -> tuple[np.ndarray, np.ndarray]:
    """`X`, the absorbance at each of the `WAVELENGTHS`, and `y`, the percentage of fat."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 80 samples for training, and then of 30 for validation."""
    X, y = read()
    return X[:80], y[:80], X[80:], y[80:]
