"""Exercises, their hidden tests and the judge. They need NumPy alone, and no course directory."""
