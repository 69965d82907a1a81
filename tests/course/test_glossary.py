"""What ends each notebook, and the pages that are made from it. Run this file to write the glossary."""

import itertools
import re

import pytest
from traitlets.config import Config

from course_utils.authoring.generate import read_master
from course_utils.authoring.shorter import shortened
from course_utils.course import Course
from course_utils.gradebook.rubric import Rubric
from course_utils.settings import CourseGrader
from course_utils.site.book import read_chapters
from course_utils.site.cells import Body
from course_utils.site.glossary import glossary, terms_of
from coursekit.notebook.cells import Role, read_cells
from tests.support import ASSIGNMENTS, ROOT

HEAD = "# Glossary\n\nThis page is made from the terms that end each notebook, by `python -m tests.course.test_glossary`.\n\n"
every_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS)


def chapters(assignments):
    return read_chapters(Course.open(ROOT), assignments, answers=False)


def page():
    def address(term):
        return f"../release/{term.chapter.url('.ipynb')}"

    return HEAD + glossary(chapters(ASSIGNMENTS), address) + "\n"


@every_assignment
def test_every_term_is_in_bold_in_the_notebook_that_lists_it(assignment):
    (chapter,) = chapters([assignment])
    (ending,) = [c.source for c in chapter.released.cells if c.source.startswith("## Terms\n")]
    listed, _, reading = ending.partition("## Further reading")
    terms = terms_of(chapter)
    assert len(terms) == listed.count("\n- ") >= 6
    sections = itertools.takewhile(lambda each: each.title != "Terms", Body(chapter).prose.sections)
    bold = [phrase for section in sections for phrase in section.bold]
    assert [term.name for term in terms if not term.is_among(bold)] == []
    assert reading.count("](https://") >= 2 and reading.count("\n- ") in (2, 3)


def test_the_manuals_glossary_is_current():
    assert (ROOT / "docs/glossary.md").read_text(encoding="utf-8") == page()


@every_assignment
def test_every_written_question_has_a_rubric_that_adds_up(assignment):
    (path,) = ROOT.glob(f"source/{assignment}/*.ipynb")
    for raw, cell in zip(read_master(path).cells, read_cells(path.read_bytes())):
        if cell.role is Role.WRITTEN:
            items = Rubric.in_notes(cell.source.partition("**Marking notes.**")[2]).items
            assert 2 <= len(items) <= 18
            assert sum(max(item.points, 0) for item in items) == raw.metadata.nbgrader.points


@every_assignment
def test_the_shorter_lab_in_each_note_for_instructors_can_be_set(assignment):
    note = (ROOT / f"docs/teaching/{assignment}.md").read_text(encoding="utf-8")
    assert len(re.findall(r"(?m)^## ", note)) == 4
    course, master = Course.open(ROOT), read_master(next(ROOT.glob(f"source/{assignment}/*.ipynb")))
    config = Config()
    for path in ROOT.glob("docs/teaching/*.md"):  # No note's setting cancels another's.
        (setting,) = re.findall(r"(?s)```python\n(c\.CourseGrader.*?)```", path.read_text("utf-8"))
        exec(setting, {"c": config})
    course.settings.leave_out = CourseGrader(config=config).leave_out
    assert shortened(course, assignment, master) != master


if __name__ == "__main__":
    (ROOT / "docs/glossary.md").write_text(page(), encoding="utf-8")
