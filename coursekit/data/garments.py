"""Small grey pictures of 2,500 articles of clothing, of ten kinds.

From Fashion-MNIST, by Xiao, Rasul and Vollgraf (2017). Copyright 2017 Zalando SE. MIT licence.

Changes: each picture is reduced from 28 by 28 pixels to 14 by 14, with 16 shades, and a random half
of them are mirrored from left to right. From the last 10,000 of the training set, 2,500 were drawn
at random for students, and 4,500 others for the grader.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

KINDS = [
    "T-shirt",
    "trousers",
    "pullover",
    "dress",
    "coat",
    "sandal",
    "shirt",
    "trainer",
    "bag",
    "ankle boot",
]


def read(path: Path = FILES / "garments.npz") -> tuple[np.ndarray, np.ndarray]:
    """`X`, with 196 pixels from 0 to 1 in each row, and `y`, an index into `KINDS`."""
    with np.load(path) as data:
        return data["pixels"] / 15, data["labels"].astype(int)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 1,500 pictures for training, and then of 1,000 for validation."""
    X, y = read()
    return X[:1500], y[:1500], X[1500:], y[1500:]
