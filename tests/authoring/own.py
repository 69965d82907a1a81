"""A notebook of an instructor's own, added to a course."""

import json
import re

from tests.grading.ordinary import KERNEL, check, part
from tests.support import ROOT, Classroom

SETUP = "import numpy as np\n{}\nfrom coursekit import Checker\n\ncheck = Checker('own')"


def manuals_example(heading, page="exercises"):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8").partition(f"## {heading}\n")[2]
    return re.search(r"```python\n(.*?)```", text, re.S)[1]


def add_notebook(root, module, names, imports="", given=()):
    cells = [part("setup", SETUP.format(imports), locked=True)]
    cells += [part(f"given-{name}", "", locked=True) for name in given]
    for name in names:
        cells += [part(name, "", solution=True), check(f"check-{name}", "", 5)]
    notebook = {"cells": cells, "metadata": KERNEL, "nbformat": 4, "nbformat_minor": 5}
    for path, text in [
        ("source/own/own.ipynb", json.dumps(notebook)),
        ("autograder/own.py", module),
    ]:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    return Classroom(root, "own")
