"""What a hidden test cell calls when nbgrader's own executor runs the notebook."""

import functools
from pathlib import Path

from course_utils.authoring.loading import load_topic
from course_utils.checks.judge import LocalRunner, Suite, judge
from course_utils.checks.suite import make_suite
from course_utils.layout import find_root, secret_of
from coursekit.checks.attempt import Namespace
from coursekit.checks.verdict import Verdict

_verdicts: dict[str, Verdict] = {}  # A kernel runs one notebook, from the top.


def score(notebook: str, name: str, points: float, namespace: Namespace) -> float:
    """The points that one exercise earns, as the Python float that nbgrader looks for."""
    runner = LocalRunner(namespace)
    _verdicts.update(judge(_suite(notebook), [name], runner, runner, _verdicts))
    if _verdicts[name].message:
        print(_verdicts[name].message)
    return float(_verdicts[name].points(points))


@functools.cache
def _suite(notebook: str) -> Suite:
    root = find_root(Path.cwd().parent)
    return make_suite(load_topic(root, notebook), secret_of(root))
