"""A result as Gradescope's `results.json`."""

from typing import Any

from course_utils.grading.master import Master
from course_utils.grading.plan import Plan
from course_utils.grading.result import NotebookResult, Result
from coursekit.notebook.cells import Role

Report = dict[str, Any]
UNTIL_PUBLISHED = "after_published"  # While any test is hidden, Gradescope hides the total too.


def graded(plan: Plan, result: Result) -> Report:
    tests = [
        _test(master, cell.grade_id, result.notebooks[master.name], several=len(plan.masters) > 1)
        for master in plan.masters
        for cell in master.outline.with_role(Role.TEST)
    ]
    numbered = [test | {"number": str(number)} for number, test in enumerate(tests, start=1)]
    lines = ["Your work was graded. The results appear when grades are published."]
    lines += [f"Note: {repair}." for repair in result.repairs]
    notice = _notice("Submission received", "passed", "\n".join(lines))
    return _report(round(sum(test["score"] for test in tests), 6), [notice, *numbered])


def not_graded(reason: str) -> Report:
    """Gradescope needs a score, so the message says that the 0 is not one."""
    text = (
        f"This submission was not graded: {reason.rstrip('.')}.\n"
        "The 0 is not a mark. Submit again, or show this message to your instructor."
    )
    return _report(0, [_notice("Not graded", "failed", text)]) | {"visibility": "visible"}


def possible(plan: Plan) -> tuple[float, float]:
    """The points that the autograder gives, and those that are left to a person."""
    automatic = sum(
        m.maxima[c.grade_id] for m in plan.masters for c in m.outline.with_role(Role.TEST)
    )
    return automatic, sum(sum(master.maxima.values()) for master in plan.masters) - automatic


def _test(master: Master, grade_id: str, result: NotebookResult, several: bool) -> Report:
    name, maximum = master.title(grade_id), master.maxima[grade_id]
    score = result.scores[grade_id]
    if result.notebook is None:
        output = "The notebook was not handed in."
    elif score is None:
        output = "This test gave no score, so the 0 is not a mark. A person has to mark it."
    elif name in result.verdicts:
        output = result.verdicts[name].explanation or "Right."
    else:  # An ordinary test's traceback would quote the test.
        output = "Right." if score == maximum else "It does not pass this test in full."
    return {
        "name": f"{master.name}: {name}" if several else name,
        "score": score or 0.0,
        "max_score": maximum,
        "output": output,
        "visibility": UNTIL_PUBLISHED,
    }


def _notice(name: str, status: str, text: str) -> Report:
    return {"name": name, "status": status, "output": text, "visibility": "visible"}


def _report(score: float, tests: list[Report]) -> Report:
    return {
        "score": score,
        "visibility": UNTIL_PUBLISHED,
        "stdout_visibility": "hidden",
        "tests": tests,
    }
