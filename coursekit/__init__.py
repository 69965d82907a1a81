"""All that a student imports: `Checker`, the data sets in `data` and the figures in `plots`."""

from coursekit.checker import Checker

__all__ = ["Checker"]
