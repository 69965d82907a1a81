"""Patches of 3 by 3 pixels from a Landsat picture of farmland, and what was on the ground.

Statlog (Landsat Satellite), by Ashwin Srinivasan (1993), from the UCI Machine Learning Repository.
CC BY 4.0. Taken from KEEL's copy, `satimage`.

Changes: the classes are numbered from 0. Neighbouring patches overlap, so the picture was pieced
together from the overlaps, and cut into strips that share no pixel: 1,605 patches for training, 860
for validation and 2,001 for the grader. The rest are left out. The lost bands are simulated.
"""

from pathlib import Path

import numpy as np

from coursekit.data import FILES

BANDS = ["green", "red", "near infrared 1", "near infrared 2"]
CLASSES = ["red soil", "cotton", "grey soil", "damp grey soil", "stubble", "very damp grey soil"]
TRAINING = 1605


def read(path: Path = FILES / "landsat.npz") -> tuple[np.ndarray, np.ndarray]:
    """`X`, (n, 36), with the four `BANDS` of each of nine pixels in turn, and the class `y`."""
    with np.load(path) as file:
        return file["X"].astype(float), file["y"].astype(int)


def lose_bands(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A copy in which each patch has NaN for one or two bands, in all nine of its pixels."""
    order = rng.random((len(X), 4)).argsort(axis=1)
    return np.where(np.tile(order < rng.integers(1, 3, (len(X), 1)), 9), np.nan, X)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of complete patches for training, and then of damaged ones for validation."""
    X, y = read()
    damaged = lose_bands(X[TRAINING:], np.random.default_rng(0))
    return X[:TRAINING], y[:TRAINING], damaged, y[TRAINING:]
