"""Telling a wrong answer from one that needs something which the grading machine lacks."""

import re

from course_utils.sandbox.confine import hindered
from coursekit.notebook.code import names_in
from coursekit.replay.session import Session

NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(?!course_utils\b)([\w.]{1,80})'")
NO_NAME = re.compile(r"NameError: name '(\w+)' is not defined")
SLOW = "the answer needs a value from a cell that ran out of time"


def obstacles_in(
    session: Session, failures: dict[str, str], slow_cells: bool = False
) -> dict[str, str]:
    """Of these tests, each with its error, those that the machine is to blame for, with why.

    With `slow_cells`, that includes its impatience: a student may have waited for a long search.
    """
    unbound: dict[str, str] = {}  # Why each name was never bound, where it was for an obstacle.

    def obstacle(error: str) -> str:
        if module := NO_MODULE.search(error):
            return f"the answer imports `{module[1]}`, which is neither installed nor handed in"
        if hindered(error):
            return "the answer links a file or sends a signal, which this old Linux cannot confine"
        causes = (unbound.get(name, unbound.get("*", "")) for name in NO_NAME.findall(error))
        return next(filter(None, causes), "")

    for number, outputs in session.outputs.items():
        errors = "".join(output.text for output in outputs if output.kind == "error")
        slow = slow_cells and errors.startswith("It did not finish")
        if why := SLOW if slow else errors and obstacle(errors):
            source = session.program.steps[number].source
            names = [*names_in(source).bound, *["*"] * ("import *" in source)]
            unbound = dict.fromkeys(names, why) | unbound
    return {test: why for test, error in failures.items() if (why := obstacle(error))}
