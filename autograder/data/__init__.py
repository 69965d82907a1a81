"""Hidden rows for the scored exercises. Student code cannot read this folder.

A file holds further rows of the data set whose module in `coursekit/data/` has its name, and has
the credit and licence that are given there.
"""

from pathlib import Path

HIDDEN = Path(__file__).parent
