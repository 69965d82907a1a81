"""Reports of 280 Atlantic storms from 1975 to 2022, and forecasting cases made from them.

From the `storms` table of the dplyr package, under the MIT licence, which is taken from the
best-track database (HURDAT2) of NOAA's National Hurricane Center.

Changes: of the 654 storms, students have Wilma and Zeta of 2005 and 278 others drawn at random.
The rest are the grader's. `tropicalstorm_force_diameter` is called `diameter`, and
`hurricane_force_diameter` is left out. A case is a six-hourly report whose storm has another 24
hours later. In the grader's cases a storm has a number in place of its label.
"""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from coursekit.data import FILES

OUTCOMES = ["weakens", "steady", "strengthens", "rapid"]
FEATURES = [
    *["status", "lat", "long", "wind", "pressure"],
    *["wind_6", "pressure_6", "wind_12", "pressure_12", "lat_12", "long_12"],
]
TRAINING_STORMS = 200


def reports() -> pd.DataFrame:
    """One row for each report, with the source's irregular times, repeats and gaps."""
    return pd.read_csv(FILES / "storms.reports.csv.gz")


def cases(path: Path = FILES / "storms.cases.csv.gz") -> pd.DataFrame:
    """The `storm`, its `age` in hours, the `FEATURES` and the `outcome`, in random order."""
    return pd.read_csv(path)


def examples(table: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """`X` and `y` of some cases."""
    return table[FEATURES].reset_index(drop=True), table["outcome"].to_numpy(copy=True)


def split() -> tuple[pd.DataFrame, np.ndarray, pd.DataFrame, np.ndarray]:
    """`X` and `y` of 200 storms for training, and then of the other storms for validation."""
    table = cases()
    training = table["storm"].isin(sorted(set(table["storm"]), key=_scrambled)[:TRAINING_STORMS])
    return *examples(table[training]), *examples(table[~training])


def _scrambled(storm: str) -> int:
    """A fixed order that follows neither the names nor the years."""
    return zlib.crc32(storm.encode())
