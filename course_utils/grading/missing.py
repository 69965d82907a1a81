"""Telling a wrong answer from one that needs a module which the grader does not have."""

import re

from coursekit.notebook.code import names_in
from coursekit.replay.session import Session

NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(?!course_utils\b)([\w.]{1,80})'")
NO_NAME = re.compile(r"NameError: name '(\w+)' is not defined")


def missing_packages(session: Session, failures: dict[str, str]) -> dict[str, str]:
    """Of these tests, each with its error, those that failed for want of a module, with why."""
    wanting: dict[str, str] = {}  # The module for want of which each name was never bound.

    def module_in(error: str) -> str:
        causes = (wanting.get(name, wanting.get("*", "")) for name in NO_NAME.findall(error))
        return next(filter(None, [*NO_MODULE.findall(error), *causes]), "")

    for number, outputs in session.outputs.items():
        errors = "".join(output.text for output in outputs if output.kind == "error")
        if module := errors and module_in(errors):
            source = session.program.steps[number].source
            names = [*names_in(source).bound, *["*"] * ("import *" in source)]
            wanting = dict.fromkeys(names, module) | wanting
    modules = {test: module_in(error) for test, error in failures.items()}
    return {
        test: f"the answer imports `{module}`, which is not installed here and was not handed in"
        for test, module in modules.items()
        if module
    }
