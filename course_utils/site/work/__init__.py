"""Exercises in the page: what its script is told of a chapter, and the runtime that checks them."""

import json
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from course_utils.errors import CourseError
from course_utils.site.code import Function, only_function
from coursekit.in_page import PACKAGES

FOLDER = Path(__file__).parent
SCRIPTS = ("store.js", "editor.js", "runner.js", "notebook.js", "page.js")
PYODIDE = "314.0.8"
PUBLIC = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
HOSTED = "_runtime/"
LOCK = "pyodide-lock.json"
CORE = (LOCK, "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")


@dataclass(frozen=True)
class Slot:
    """A cell for the reader to fill. Where the page shows a docstring, the editor leaves it out."""

    stub: str
    signature: str = ""
    head: str = ""  # The signature and the docstring, as the notebook has them.

    @classmethod
    def of(cls, cell: NotebookNode) -> "Slot":
        source: str = cell.source
        if cell.cell_type != "code":
            return cls(unprompted(source))
        if (function := plain_stub(source)) is None:
            return cls(source)
        return cls(function.source, function.signature, source[: source.rindex(function.body) - 1])


def unprompted(markdown: str) -> str:
    return markdown.replace("YOUR ANSWER HERE", "").strip()


def plain_stub(source: str) -> Function | None:
    """The function that a stub defines, unless there is starter code for the reader to see."""
    function = only_function(source)
    lines = function.body.splitlines() if function else []
    code = [line for line in lines if line.partition("#")[0].strip()]
    return function if len(code) == 1 and source.startswith("def ") else None


def static_files() -> dict[str, bytes]:
    script = "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in SCRIPTS)
    files = {name: (FOLDER / name).read_bytes() for name in ("work.css", "worker.js")}
    return files | {"work.js": f'"use strict";\n{{\n{script}}}\n'.encode()}


def runtime_files(folder: Path) -> tuple[dict[str, bytes], list[str]]:
    """What the site needs of a Pyodide distribution, and the packages that the folder lacks."""
    if missing := [name for name in CORE if not (folder / name).is_file()]:
        raise CourseError(
            f"{folder} has no {missing[0]}. Name the unpacked folder of Pyodide {PYODIDE}."
        )
    try:
        listed = json.loads((folder / LOCK).read_bytes())["packages"]

        def wheels(package: str) -> set[str]:
            return {listed[package]["file_name"]}.union(*map(wheels, listed[package]["depends"]))

        needed = {package: wheels(package) for package in ("numpy", *PACKAGES.values())}
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{folder / LOCK} is not Pyodide's list of packages.") from error
    present = {path.name for path in folder.iterdir()}
    lacking = [package for package, names in needed.items() if names - present]
    if "numpy" in lacking:
        raise CourseError(f"{folder} has no {min(needed['numpy'])}, which every check needs.")
    names = set(CORE).union(*(needed[package] for package in needed.keys() - lacking))
    return {HOSTED + name: (folder / name).read_bytes() for name in names}, lacking
