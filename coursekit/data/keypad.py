"""Sentences from Moby-Dick, as they would be typed on a telephone's keypad.

Herman Melville's novel (1851) is in the public domain. The text is that of version 0.3.0 of Lincoln
Mullen's tokenizers package.

Changes: the text is cut at each of . ! ? ; and :, and only its words are kept, in lower case.
Pieces with under 20 or over 120 letters, with digits or accents, or with some offensive words are
left out, and so are repeats. Of the rest, 4,200 were drawn at random for students, and 1,500 others
for the grader.
"""

import gzip
from pathlib import Path

import numpy as np

from coursekit.data import FILES

LETTERS = "abcdefghijklmnopqrstuvwxyz"
KEYS = "22233344455566677778889999"  # The key of each letter.
TRAINING = 4000


def sentences(path: Path = FILES / "keypad.txt.gz") -> list[str]:
    """With their spaces."""
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def typed(texts: list[str], first: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """A row of `X` for each letter: its sentence's number, from `first`, and its key.

    `y` holds the letters, as 0 for a to 25 for z. Spaces are not typed.
    """
    joined = [text.replace(" ", "") for text in texts]
    y = np.frombuffer("".join(joined).encode(), np.uint8).astype(int) - ord("a")
    numbers = np.repeat(first + np.arange(len(texts)), [len(text) for text in joined])
    return np.column_stack([numbers, np.array([int(key) for key in KEYS])[y]]), y


def spelt(y: np.ndarray) -> str:
    return "".join(LETTERS[int(letter)] for letter in y)


def split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`X` and `y` of 4,000 sentences for training, and then of 200 for validation."""
    texts = sentences()
    return *typed(texts[:TRAINING]), *typed(texts[TRAINING:], TRAINING)
