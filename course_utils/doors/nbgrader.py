"""What `nbgrader_config.py` calls to put this course's parts into stock nbgrader."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.apps.api import NbGraderAPI
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions, SaveCells
from traitlets.config import Config

from course_utils.authoring.generate import ClearAnswers, ClearBuildMarks
from course_utils.authoring.shorter import LeaveOut
from course_utils.doors import converters, formgrader
from course_utils.doors.exchange import CollectWork, ReleaseWithKit
from course_utils.gradebook.cells import SyncCells


def configure(c: Config) -> None:
    c.CourseGrader.enabled = True
    c.CourseDirectory.solution_directory = "solutions"
    ours = {SaveCells: SyncCells, ClearSolutions: ClearAnswers}
    generating = [ours.get(step, step) for step in GenerateAssignment.preprocessors.default()]
    c.GenerateAssignment.preprocessors = [LeaveOut, *generating, ClearBuildMarks]
    c.GenerateFeedback.preprocessors = [HideTests, *GenerateFeedback.preprocessors.default()]
    c.ExchangeFactory.release_assignment = ReleaseWithKit
    c.ExchangeFactory.collect = CollectWork
    # Preprocessors come too late: nbgrader has by then skipped a renamed notebook, and given up on
    # a damaged one. It has no earlier hook that can stand in for its loop.
    Autograde.start = converters.autograde
    GenerateFeedback.start = converters.generate_feedback
    # The formgrader names this class itself, so no setting can put a subclass in its place.
    NbGraderAPI.get_autograded_students = formgrader.autograded_students
    NbGraderAPI.get_submitted_timestamp = formgrader.submitted_timestamp
    NbGraderAPI.get_submissions = formgrader.submissions


class HideTests(ClearHiddenTests):
    """Removes hidden tests from nbgrader's own feedback, and every output made once one had run."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        seen = False
        for cell in nb.cells:
            if cell.cell_type == "code":
                if cell.metadata.get("nbgrader", {}).get(
                    "grade"
                ) and not cell.metadata.nbgrader.get("solution"):
                    seen |= self._remove_hidden_test_region(cell)
                if seen:
                    cell.outputs = []
        return nb, resources
