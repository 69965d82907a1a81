"""The course's data sets, one module each. Nothing is downloaded.

The module `name.py` owns `files/name.*`, and its docstring gives their credit and licence.
A handout holds only the modules that its notebook imports, with their files.
Where a module says that further rows are the grader's, it scores a challenge on a sample of them.
"""

from pathlib import Path

FILES = Path(__file__).parent / "files"
