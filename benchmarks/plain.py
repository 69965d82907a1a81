"""Ordinary nbgrader assignments, each with a made-up class."""

import json
import random
import shutil
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from benchmarks.bench import Bench, sources
from course_utils.term.simulate import answered

SET_UP = "import matplotlib.pyplot as plt\nimport numpy as np\nfrom scipy import stats"
ANSWER = "def moment_{n}(x):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
RIGHT, WRONG = "return np.mean((x - x.mean()) ** {n})", "return np.sum((x - x.mean()) ** {n}) + 1"
TEST = """\
assert np.isclose(moment_{n}(np.ones(3)), 0)
### BEGIN HIDDEN TESTS
for seed in range(20):
    x = np.random.default_rng(seed).normal(size=50)
    assert np.isclose(moment_{n}(x), stats.moment(x, {n}))
### END HIDDEN TESTS"""
FIGURE = """\
spreads = np.linspace(0.5, 2, 30)
plt.plot(spreads, [moment_{n}(s * np.linspace(0, 1, 50) ** 2) for s in spreads])
plt.xlabel("spread")
plt.ylabel("moment {n}")
plt.show()"""
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def plain_course(root: Path, students: int) -> Bench:
    """10 exercises with 20 hidden cases each, and 6 figures."""
    cells = [new_code_cell(SET_UP, metadata=_role("set-up", locked=True))]
    for n in range(2, 12):
        answer = ANSWER.format(n=n, body=RIGHT.format(n=n))
        cells += [
            new_markdown_cell(f"Write the central moment of order {n}."),
            new_code_cell(answer, metadata=_role(f"moment-{n}", solution=True)),
            new_code_cell(TEST.format(n=n), metadata=_role(f"test-{n}", grade=True, points=2)),
            *([new_code_cell(FIGURE.format(n=n))] if n < 8 else []),
        ]
    _write(root / "source/plain/moments.ipynb", new_notebook(cells=cells, metadata=KERNEL))
    (root / "nbgrader_config.py").write_text("")
    bench = Bench(root, "plain")
    bench.register()
    release = nbformat.read(root / "release/plain/moments.ipynb", 4)
    for student in range(students):
        rng = random.Random(student)
        bodies = {n: (RIGHT if rng.random() < 0.8 else WRONG).format(n=n) for n in range(2, 12)}
        answers = {
            f"moment-{n}": f"def moment_{n}(x):\n    {body}  # {student}"
            for n, body in bodies.items()
        }
        _write(root / f"submitted/s{student:05}/plain/moments.ipynb", answered(release, answers))
    return bench


def borrowed_course(root: Path, source: Path, students: int) -> Bench:
    """An assignment of another course. Each student has nine in ten of its own solutions."""
    name = shutil.copytree(source, root / "source" / source.name).name
    (root / "nbgrader_config.py").write_text("")
    bench = Bench(root, name)
    bench.register()
    for student in range(students):
        rng = random.Random(student)
        folder = shutil.copytree(root / "release" / name, root / f"submitted/s{student:05}" / name)
        for path in folder.glob("*.ipynb"):
            solved = sources(source / path.name).items()
            answers = {cell: f"{text}\n# {student}" for cell, text in solved if rng.random() < 0.9}
            path.write_text(json.dumps(answered(json.loads(path.read_bytes()), answers)))
    return bench


def _role(name: str, **role: Any) -> dict[str, Any]:
    defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    return {"nbgrader": defaults | {"grade_id": name} | role}


def _write(path: Path, notebook: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True)
    nbformat.write(nbformat.from_dict(notebook), path)
