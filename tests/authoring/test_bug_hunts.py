"""An exercise that is released as wrong code."""

import json

from course_utils.authoring import build
from course_utils.authoring.contract import breaches
from tests.authoring.own import add_notebook
from tests.support import REGRESSION, Classroom, index_of

NAME = "seasonal_forecast"


def test_untouched_code_is_not_attempted_and_any_repair_passes(tmp_path):
    room = Classroom.create(tmp_path / "course", REGRESSION)
    given = "".join(room.blank()["cells"][index_of(room.blank(), NAME)]["source"])
    assert "standardise(columns, columns)" in given and "NotImplementedError" not in given
    repair = given.replace("features(times: np.ndarray)", "raw(times)").replace(
        "return standardise(columns, columns)",
        "return columns\n\n    def features(t):\n        return standardise(raw(t), raw(years))",
    )
    half = given.replace("standardise(columns, columns)", "columns")
    for student, source in {"untouched": "", "half": half, "repaired": repair}.items():
        room.submit(student, room.solved(**{NAME: source}))
    room.grade()
    points = {student: scores[f"check-{NAME}"] for student, scores in room.scores().items()}
    assert points == {"untouched": 0, "half": 0, "repaired": 5}
    untouched = room.verdicts("untouched")[NAME]
    assert untouched.status == "not attempted" and "expected" in untouched.message
    assert room.verdicts("half")[NAME].mistake == "scaling removed"

    room.run("nbgrader", "generate_assignment", REGRESSION, "--force")
    cell = room.blank()["cells"][index_of(room.blank(), NAME)]
    assert "".join(cell["source"]) == given and "course" not in json.dumps(cell["metadata"])


def test_verify_refuses_a_bug_that_earns_points(tmp_path):
    module = '''
from course_utils.authoring import Exercise, call
def size(x):
    """The absolute value."""
    return abs(x)
e = Exercise(size, [call(1), call(2)])
e.bug("return x")
@e.hidden
def positive(rng):
    """Positive numbers."""
    yield from map(call, rng.uniform(1, 2, 3))
'''
    room = add_notebook(Classroom.create(tmp_path / "course", "00-start").root, module, ["size"])
    build.apply(build.changes(room.course, ["own"]))
    found = breaches(room.course, "own", "own", ["trial-0"])
    assert "size: the bug earns points" in found
    assert "size: the public check does not recognise the code that students are given" in found
