"""Small photographs of seven kinds of clothing, nearly all without a label.

From Fashion-MNIST, by Han Xiao, Kashif Rasul and Roland Vollgraf. Copyright 2017 Zalando SE.
MIT licence.

Changes: coats, shirts and sandals are left out, and the classes are numbered afresh. Each image is
shrunk to 14 by 14 pixels, with 16 shades. From training images 35,000 to 49,999, 2,500 were drawn
at random for students, and 3,500 others for the grader.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

CLASSES = ["T-shirt", "trousers", "pullover", "dress", "trainer", "bag", "ankle boot"]
POOL = 1500


def read(path: Path = FILES / "catalogue.npz") -> tuple[np.ndarray, np.ndarray]:
    """`X`, (n, 196), with pixels from 0 for the background to 15, and `y`: a class, or -1."""
    with np.load(path) as file:
        return file["X"].astype(float), file["y"].astype(int)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of a pool with three labels in each class, and then of 1,000 for validation."""
    X, y = read()
    return X[:POOL], y[:POOL], X[POOL:], y[POOL:]
