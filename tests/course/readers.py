"""The solutions in `tests/independent/`, which were written from the released notebooks alone."""

from course_utils.authoring.loading import load_topic
from coursekit.checks.sheet import Sheet
from coursekit.notebook.cells import Role
from tests.support import ROOT


def topic_of(assignment):
    return load_topic(ROOT, assignment.partition("-")[2])


def secrets(number):
    return [f"test-secret-{n}" for n in range(number)]


def solution(assignment, *later):
    """The careful solution's names, after running those in the `later` folders over them."""
    outline = Sheet.load(next(ROOT.glob(f"release/{assignment}/*.checks.json"))).outline
    given, namespace = [cell.source for cell in outline.with_role(Role.GIVEN) if cell.is_code], {}
    exec("\n".join(given).replace("Checker(", "str("), namespace)
    for folder in ("", *later):
        path = ROOT / "tests" / "independent" / folder / f"{topic_of(assignment).name}.py"
        exec(compile(path.read_text(encoding="utf-8"), str(path), "exec"), namespace)
    return namespace
