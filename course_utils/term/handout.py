"""`course handout`: a zip that works on its own."""

import json
from pathlib import Path
from typing import Any

from nbgrader.utils import is_solution

from course_utils import files
from course_utils.authoring.build import support_files
from course_utils.authoring.generate import read_master
from course_utils.authoring.kit import kit_for
from course_utils.authoring.requirements import distributions
from course_utils.authoring.shorter import shortened
from course_utils.course import Course
from course_utils.errors import CourseError

OLDEST = {
    "jupyterlab": "4",
    "matplotlib": "3.8",
    "numpy": "2",
    "scikit-learn": "1.5",
    "scipy": "1.13",
}
README = """\
{assignment}

Unzip this into a folder of its own, and keep its files together. You need Python 3.11 or later.
In a terminal, in that folder:

    python3 -m venv .venv
    source .venv/bin/activate
    python -m pip install -r requirements.txt
    python -m jupyterlab {notebook}

On Windows, the first two lines are `py -m venv .venv` and `.venv\\Scripts\\activate`.
On an Intel Mac, add --only-binary=:all: to the third. Next time, run only the second and the last.

On Colab, open the notebook (File > Upload notebook), upload this zip in the Files pane, and run
this in a new cell before the others:

    !unzip -qn {assignment}.zip

Fill in each stub, run its cell, then run the check under it. When you have finished, save, run
the last cell, and hand in {notebook}, with any file of your own that it uses.
"""


def write_handout(course: Course, assignment: str) -> Path:
    release = course.path("release", assignment)
    notebooks = sorted(release.glob("*.ipynb"))
    if not notebooks:
        raise CourseError(f"{assignment} has no release yet. Run `course build {assignment}`.")
    kit = kit_for(release)
    support = {name: path.read_bytes() for name, path in support_files(course, release).items()}
    contents = {path.name: path.read_bytes() for path in notebooks} | support
    contents |= {name: path.read_bytes() for name, path in kit.items()}
    if kit:
        readme = README.format(assignment=assignment, notebook=notebooks[0].name)
        contents = {
            "README.txt": readme.encode(),
            "requirements.txt": _requirements(course, assignment, notebooks, support).encode(),
        } | contents
    target = course.root / "handouts" / f"{assignment}.zip"
    files.write_zip(target, contents.items())
    return target


def _code(notebook: Path) -> list[dict[str, Any]]:
    return [c for c in json.loads(notebook.read_bytes())["cells"] if c["cell_type"] == "code"]


def _requirements(
    course: Course, assignment: str, notebooks: list[Path], support: dict[str, bytes]
) -> str:
    cells = [cell for path in notebooks for cell in _code(path)]
    # A student may need whatever an answer imports, though its stub does not show it.
    for path in course.masters(assignment):
        master = shortened(course, assignment, read_master(path))
        cells += [c for c in master.cells if c.cell_type == "code" and is_solution(c)]
    names, unknown = distributions(("".join(cell["source"]) for cell in cells), support)
    lines = [f"{n}>={OLDEST[n]}" if n in OLDEST else n for n in sorted(names | {"jupyterlab"})]
    lines += [f"# Also imported, from a package of unknown name: {n}" for n in sorted(unknown)]
    return "\n".join(lines) + "\n"
