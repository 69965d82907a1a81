"""The functions of a chapter, for looking up. They are parsed, never imported."""

from dataclasses import dataclass

from nbgrader.utils import is_solution

from course_utils.authoring.master import is_given
from course_utils.course import Course
from course_utils.site.book import Chapter
from course_utils.site.code import Function, classes, functions


@dataclass(frozen=True)
class Api:
    module: str  # Where to import them from, or "" if the reader cannot.
    functions: list[Function]


def api_of(course: Course, chapter: Chapter) -> Api:
    """The course's own reference module. Without one or answers, what the notebook defines."""
    topic = chapter.name.replace("-", "_")
    path = course.root / "course_utils" / "reference" / f"{topic}.py"
    if chapter.solved and path.exists():
        module, sources = f"course_utils.reference.{topic}", [path.read_text(encoding="utf-8")]
    else:
        cells = [c for c in (chapter.solved or chapter.released).cells if c.cell_type == "code"]
        module, sources = "", [c.source for c in cells if is_solution(c) or is_given(c)]
    found = {each.name: each for source in sources for each in functions(source) + classes(source)}
    return Api(module, [each for name, each in found.items() if not name.startswith("_")])
