"""The notebooks' instructions for Jupyter, as they should read in the book."""

import re

HOW_IT_WORKS = """\
This chapter is a notebook, shown as a page. Each exercise has an editor, and a *Check* button that
runs your code here in the browser. Your work is kept as you type. The other code is for reading. To
run and change all of it, download the notebook.

This first piece loads the tools. *Check* runs it for you."""

REWORDED = {
    # The heading and its one paragraph. The data's credits come after it, and stay.
    r"(?m)^#+ Before you hand in\s+(?:.+\n?)*": "",
    r"(?s)A notebook is a column.*if all is well\.": HOW_IT_WORKS,
    r", run the cell, then run the check under it\.": ", and press *Check*.",
    r"run both cells again": "press *Check* again",
    r"Run (?:it|the function|the next three cells)\b[^.]*, to see the symptom\.": (
        "*Check* shows that it is wrong, and in the notebook the code below it shows the symptom."
    ),
    r"in (?:a new cell|a cell of your own|cells of your own)": "in the notebook",
    r"Add cells of your own wherever you like, and open": "Open",
    r"The next cell is yours": "In the notebook, the next cell is yours",
}


def reworded(markdown: str) -> str:
    for pattern, replacement in REWORDED.items():
        markdown = re.sub(pattern, replacement, markdown)
    return markdown
