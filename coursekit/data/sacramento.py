"""The places of 932 homes that were sold in and around Sacramento, California.

Reported by the Sacramento Bee over five days, and published by SpatialKey. From the `Sacramento`
table of the R package modeldata. MIT licence.

Changes: only the latitude and longitude are kept, rounded to three decimal places.
"""

import numpy as np

from coursekit.data import FILES

CITY_CENTRE = (38.58, -121.49)
KM_PER_DEGREE = 111.2


def load() -> np.ndarray:
    """Kilometres east and north of the centre of Sacramento: (932, 2)."""
    degrees = np.loadtxt(FILES / "sacramento.csv", delimiter=",", skiprows=1) - CITY_CENTRE
    north, east = KM_PER_DEGREE * degrees.T
    return np.column_stack([east * np.cos(np.radians(CITY_CENTRE[0])), north])
