"""Looking up one answer in `solutions/`, for a learner who has the whole course."""

from pathlib import Path

from coursekit.display import Notice
from coursekit.notebook.cells import read_cells


def worked_solution(notebook: Path, name: str) -> str:
    """`notebook` is a learner's copy, in `<course>/my-work/<assignment>/`."""
    solved = notebook.parent.parent.parent / "solutions" / notebook.parent.name / notebook.name
    if not solved.exists():
        raise Notice("The worked solutions are not here. A handout has none.")
    answers = {cell.grade_id: cell.source for cell in read_cells(solved.read_bytes())}
    if not name or name not in answers:
        raise Notice(f"{notebook.name} has no exercise called {name!r}.")
    return answers[name]
