"""Grading the one submission in a folder that is laid out as Gradescope's `/autograder`."""

import json
import os
import pickle
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from course_utils.doors.otter import PLAN
from course_utils.doors.otter.results import Report, graded, not_graded
from course_utils.errors import CourseError
from course_utils.files import write
from course_utils.grading.diagnose import diagnose_submission
from course_utils.grading.intake import find_notebooks, read_folder
from course_utils.grading.plan import Plan, Submission
from course_utils.grading.result import SetAside
from course_utils.grading.workers import local_workers
from course_utils.sandbox.confine import unavailable
from course_utils.sandbox.server import Server, Setting

NOBODY = 65534


@dataclass(frozen=True)
class Packed:
    """What the zip knows of its course."""

    plan: Plan
    ignore: list[str]
    may_be_unconfined: bool


def main(root: Path) -> None:
    started, results = time.monotonic(), root / "results" / "results.json"
    root.chmod(0o700)  # The tests, the results, and the hidden scores of earlier submissions.
    packed = pickle.loads((root / "source" / PLAN).read_bytes())
    try:
        report = _grade(packed, root)
    except CourseError as error:
        write(results, json.dumps(not_graded(f"the autograder cannot run. {error}"), indent=2))
        sys.exit(f"Error: {error}")
    report["execution_time"] = round(time.monotonic() - started)
    write(results, json.dumps(report, indent=2))


def _grade(packed: Packed, root: Path) -> Report:
    plan = replace(packed.plan, setting=_setting(packed, root))
    try:
        files = read_folder(root / "submission", plan.limits, packed.ignore)
        find_notebooks(files, plan.masters)
    except (SetAside, OSError) as reason:
        return not_graded(str(reason))
    with Server() as server:
        server.prepare(plan.setting)
        with local_workers(plan.rehearsed(lambda: server), server, jobs=1) as workers:
            result = workers.submit(Submission("student", files)).result()
        known = {name: each.verdicts for name, each in result.notebooks.items()}
        found = diagnose_submission(plan, server, Submission("student", files, known=known))
    for name, verdicts in found.items():
        result.notebooks[name].verdicts.update(verdicts)
    if result.set_aside:
        # The detail may quote code that has seen hidden cases, so only the staff's log has it.
        print(f"Set aside: {result.set_aside}")
        return not_graded(result.set_aside.partition(": ")[0])
    for notebook, each in result.notebooks.items():
        for test, why in each.obstacles.items():
            print(f"No score for {notebook}, {test}: {why}.")
    return graded(plan, result)


def _setting(packed: Packed, root: Path) -> Setting:
    """The strongest protection that this system offers."""
    # Under `otter run`, a checkout of the course may be on the import path.
    checkouts = [path for path in sys.path if Path(path, "autograder").is_dir()]
    setting = packed.plan.setting
    setting = replace(setting, private=[*setting.private, str(root), *checkouts])
    if not (reason := unavailable()):
        return replace(setting, confined=True)
    if sys.platform == "linux" and os.geteuid() == 0:
        print(f"Student code runs as user {NOBODY}, since {reason}.")
        return replace(setting, confined=False, user=NOBODY)
    if packed.may_be_unconfined:
        print(f"Student code runs unconfined, since {reason}.")
        return replace(setting, confined=False)
    raise CourseError(
        f"Student code cannot be confined here: {reason}. Nor can it run as another user, which "
        "needs root on Linux. To trust it with the tests and your files, set "
        "c.CourseGrader.unconfined = True and run `course gradescope` again."
    )
