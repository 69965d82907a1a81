"""Copy your answers into a corrected notebook: `python -m coursekit.carry OLD.ipynb NEW.ipynb`."""

import json
import re
import sys
import uuid
from pathlib import Path
from typing import Any

from coursekit.notebook.code import cell_digest
from coursekit.replay.cells import Cell, Unreadable, read_cells


def carry(old: Path, new: Path) -> list[str]:
    """Fill `new` from `old`, which stays as it is. An answer already in `new` is kept."""
    notebook, cells = json.loads(new.read_bytes()), read_cells(new.read_bytes())
    raw: list[dict[str, Any]] = notebook["cells"]
    places = {cell.grade_id: at for at, cell in enumerate(cells) if cell.grade_id}
    present = {cell_digest(cell.source): at for at, cell in enumerate(cells)}
    ids = {cell.id: at for at, cell in enumerate(cells) if cell.id}
    added: dict[int, list[dict[str, Any]]] = {}
    carried, at = [], 0
    for cell in read_cells(old.read_bytes()):
        name = _name_of(cell, places)
        if name or cell_digest(cell.source) in present or cell.id in ids:
            at = (
                places[name]
                if name
                else present.get(cell_digest(cell.source), ids.get(cell.id, at))
            )
        if cell_digest(cell.source) in present or not cell.source.strip() or cell.is_blank:
            continue
        if name and raw[at]["metadata"]["nbgrader"].get("solution") and cells[at].is_blank:
            raw[at]["source"] = cell.source
            carried.append(name)
        elif cell.kind == "code" and not name and not cell.source.startswith("check("):
            extra = {"cell_type": "code", "id": uuid.uuid4().hex[:8], "source": cell.source}
            added.setdefault(at, []).append(
                extra | {"metadata": {}, "outputs": [], "execution_count": None}
            )
    notebook["cells"] = [each for at, cell in enumerate(raw) for each in (cell, *added.get(at, []))]
    new.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    return carried


def _name_of(cell: Cell, places: dict[str, int]) -> str:
    names = [cell.grade_id, cell.id, *re.findall(r"(?m)^def (\w+)\(", cell.source)]
    return next((name for name in names if name in places), "")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        names = carry(Path(sys.argv[1]), Path(sys.argv[2]))
    except (OSError, ValueError, Unreadable) as error:
        sys.exit(f"Nothing was changed: {error}")
    print(f"Carried over: {', '.join(names) or 'nothing'}. Hand in only the new notebook.")
