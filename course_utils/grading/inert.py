"""The notebook for `autograded/`. The formgrader shows it, so nothing in it may be live markup."""

import json
import re
from typing import Any

from course_utils.grading.records import Master, RawCell, is_test, role
from course_utils.grading.repair import Placed
from coursekit.notebook.code import cell_digest

Outputs = list[tuple[str, str]]
BREAK = "\u200b"  # A space of no width: the text reads the same, and no longer parses as markup.


def inert_markdown(text: str) -> str:
    """Markdown in which tags are text, and links lead only to the web."""
    text = re.sub(r"<(?=[A-Za-z/!?])", "<" + BREAK, text)
    return re.sub(r"\](?=[(:])(?![(:]\s*https?://)", "]" + BREAK, text)


def notebook_bytes(master: Master, cells: list[Placed], outputs: dict[int, Outputs]) -> bytes:
    """`outputs` is by position in `cells`."""
    ours = {cell_digest(cell["source"]): cell for cell in master.cells}
    written = []
    for at, placed in enumerate(cells):
        source, kind = placed.cell.source, placed.cell.kind
        cell: RawCell = {"cell_type": kind, "id": f"cell-{at}", "metadata": {}}
        if placed.original:
            cell["metadata"] = placed.original["metadata"]
            if master.sheet and is_test(placed.original):
                source = master.released[role(placed.original)["grade_id"]]
        if kind == "code":
            cell |= {"execution_count": None, "outputs": [*map(_output, outputs.get(at, []))]}
        elif (known := ours.get(cell_digest(source))) is None or known["cell_type"] != kind:
            source = inert_markdown(source)
        elif "attachments" in known:
            cell["attachments"] = known["attachments"]
        written.append(cell | {"source": source})
    notebook = {"cells": written, "metadata": master.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()


def _output(item: tuple[str, str]) -> dict[str, Any]:
    kind, text = item
    if kind == "error":
        return {"output_type": "error", "ename": "Error", "evalue": "", "traceback": [text]}
    if kind == "image" and re.fullmatch(r"[A-Za-z0-9+/=\n]*", text):
        return {"output_type": "display_data", "data": {"image/png": text}, "metadata": {}}
    if kind == "result":
        data = {"data": {"text/plain": text}, "metadata": {}, "execution_count": None}
        return {"output_type": "execute_result"} | data
    ending = "\n" if kind == "display" else ""
    return {
        "output_type": "stream",
        "name": "stderr" if kind == "stderr" else "stdout",
        "text": text + ending,
    }
