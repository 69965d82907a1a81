"""Every file of the site, gathered in memory and then written at once."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from course_utils.authoring.build import support_files
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.files import digest
from course_utils.made_folder import MadeFolder
from course_utils.markup import formulas
from course_utils.site import work
from course_utils.site.api import Api, api_of
from course_utils.site.book import Chapter, in_parts, read_chapters
from course_utils.site.cells import Body
from course_utils.site.glossary import glossary
from course_utils.site.kit import kit_of
from course_utils.site.links import relinked
from course_utils.site.prose import Prose
from course_utils.site.samples import Sample, samples
from course_utils.site.search import Index
from course_utils.site.spoilers import refuse_answers_in_support
from course_utils.site.templating import TEMPLATES
from course_utils.term.handout import write_handout
from course_utils.wording import listed
from coursekit import practice
from coursekit.checks.sheet import SUFFIX

STATIC = Path(__file__).with_name("static")


@dataclass
class Site:
    name: str
    answers: bool
    chapters: list[Chapter]
    samples: list[Sample]
    contents: dict[str, bytes] = field(default_factory=dict)
    index: Index = field(default_factory=Index)
    warnings: list[str] = field(default_factory=list)
    runtime: str = work.PUBLIC

    def add_page(self, path: str, template: str, **values: Any) -> None:
        # Links are relative, so that the site works from a disk and under any address.
        shared = {"site": self, "parts": in_parts(self.chapters), "root": "../" * path.count("/")}
        html = TEMPLATES.get_template(template).render({"chapter": None} | shared | values)
        self.contents[path] = html.encode()


def build_site(
    course: Course, assignments: list[str], target: Path, answers: bool, runtime: Path | None = None
) -> Site:
    """`runtime` is a folder of Pyodide to host with the site."""
    folder = MadeFolder.checked(course, target, "site")
    chapters = read_chapters(course, assignments, answers)
    if not chapters:
        raise CourseError(f"There are no notebooks in {course.path('source', '.')}.")
    name = (course.directory.course_id or course.root.name).replace("-", " ").replace("_", " ")
    site = Site(name[:1].upper() + name[1:], answers, chapters, samples(course, chapters))
    if runtime:
        _add_runtime(site, runtime)
    for assignment in assignments:
        _add_downloads(site, course, assignment)
    apis = [(chapter, api_of(chapter)) for chapter in chapters]
    for at, (chapter, api) in enumerate(apis):
        _add_chapter(site, at, api)
        if api.functions:
            site.add_page(chapter.file(".api.html"), "api.html", chapter=chapter, api=api)
    for sample in site.samples:
        site.add_page(f"sample-{sample.name}.html", "sample.html", sample=sample)
        site.contents |= sample.files()
    _add_glossary(site)
    site.add_page("index.html", "home.html")
    site.index.add_kit(kit := kit_of(chapters))
    site.add_page("kit.html", "kit.html", kit=kit)
    site.add_page("reference.html", "reference.html", apis=apis, kit=kit)
    site.add_page("search.html", "search.html")
    _add_static(site)
    site.contents |= relinked(site.contents, [chapter.file() for chapter in chapters])
    folder.replace(site.contents)
    return site


def _add_runtime(site: Site, folder: Path) -> None:
    files, lacking = work.runtime_files(folder)
    site.contents, site.runtime = site.contents | files, work.HOSTED
    if lacking:
        site.warnings.append(
            f"{folder} lacks {listed(lacking, 3)}. Exercises that need one will offer the notebook."
        )


def _add_downloads(site: Site, course: Course, assignment: str) -> None:
    """The handout, and the released files that the text may show or link to."""
    if not site.answers:
        refuse_answers_in_support(course, assignment)
    paths = support_files(course, course.path("release", assignment))
    paths[f"{assignment}.zip"] = write_handout(course, assignment)
    for name, path in paths.items():
        if not name.endswith(SUFFIX):
            site.contents[f"{assignment}/{name}"] = path.read_bytes()


def _add_chapter(site: Site, at: int, api: Api) -> None:
    before, chapter, after = [None, *site.chapters, None][at : at + 3]
    assert chapter
    body = Body(chapter)
    site.add_page(
        chapter.file(),
        "chapter.html",
        chapter=chapter,
        body=body,
        api=api,
        before=before,
        after=after,
        work=_work(site, chapter, body),
    )
    site.contents |= {f"{chapter.assignment}/{name}": data for name, data in body.images.items()}
    site.contents |= body.playthings.files()
    site.warnings += [
        f"{chapter.file('.ipynb')}: this formula is shown as plain text: {formula}"
        for formula in body.prose.bad_formulas
    ]
    site.index.add_chapter(chapter, body.prose.sections, api)


def _work(site: Site, chapter: Chapter, body: Body) -> dict[str, Any]:
    """For the page's script. The digest keeps a browser from using an older edition's handout."""
    handout = f"{chapter.assignment}.zip"
    return {
        "key": chapter.file(""),
        "name": chapter.name,
        "notebook": chapter.released,
        "slots": {name: asdict(slot) for name, slot in body.slots.items()},
        "checked": chapter.checked,
        "runtime": site.runtime,
        "handout": f"{quote(handout)}?{digest(site.contents[f'{chapter.assignment}/{handout}'])}",
    }


def _add_glossary(site: Site) -> None:
    prose, markdown = Prose(), glossary(site.chapters, site.index.address)
    html = prose.render(markdown or "No chapter lists its terms.")
    site.add_page("glossary.html", "glossary.html", prose=prose, html=html)


def _add_static(site: Site) -> None:
    static = {path.name: path.read_bytes() for path in STATIC.glob("[!.]*")} | work.static_files()
    static["practice.js"] = practice.script().encode()
    static["STIXTwoMath.ttf"] = formulas.font()
    site.contents |= {f"_static/{name}": data for name, data in static.items()}
    site.contents |= site.index.files()
    site.contents[".nojekyll"] = b""
