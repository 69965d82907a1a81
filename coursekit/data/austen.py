"""9,000 passages from Jane Austen's novels, each with one preposition left out.

From Emma, Mansfield Park, Northanger Abbey, Persuasion, and Sense and Sensibility, which are in the
public domain. The texts are those of version 1.0.0 of Julia Silge's janeaustenr package.

Changes: the text is in lower case, and is cut at each of . ! ? ; and :. Dashes become commas, which
count as words, and other punctuation is dropped. Each piece gives at most one passage, so that none
shows the word that another hides. Of the different passages, 9,000 were drawn at random for
students, and the other 5,185 are the grader's.
"""

import csv
import gzip
from pathlib import Path

import numpy as np

from coursekit.data import FILES

PREPOSITIONS = ["at", "for", "in", "of", "on", "with"]


def read(path: Path = FILES / "austen.csv.gz") -> tuple[list[str], np.ndarray]:
    """Passages of four words, `_` and four more, and `y`, an index into `PREPOSITIONS`."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    labels = [PREPOSITIONS.index(row["preposition"]) for row in rows]
    return [row["passage"] for row in rows], np.array(labels)


def split() -> tuple[list[str], np.ndarray, list[str], np.ndarray]:
    """The passages and labels of 7,000 gaps for training, and then of 2,000 for validation."""
    passages, y = read()
    return passages[:7000], y[:7000], passages[7000:], y[7000:]
