"""A chapter's cells, as the body of its page."""

import base64
import io
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from markupsafe import Markup
from nbformat import NotebookNode
from nbgrader.utils import is_solution
from PIL import Image

from course_utils import files
from course_utils.authoring.master import grade_id, is_given
from course_utils.markup.html import coloured
from course_utils.site.book import Chapter
from course_utils.site.code import only_function
from course_utils.site.play import Playthings
from course_utils.site.prose import Prose
from course_utils.site.rewording import reworded
from course_utils.site.templating import TEMPLATES
from course_utils.site.work import Slot, plain_stub, unprompted
from coursekit import practice
from coursekit.notebook.outline import TEST_PREFIX

CHECK = re.compile(r"""check\(["']\w+["']\)|check\.saved\(\)""")
TITLE = re.compile(r"\A\s*# +.+")
MARKING = re.compile(r"=== BEGIN MARK SCHEME.*?END MARK SCHEME ===|\*\*Marking notes\b.*", re.S)
DRAWS = re.compile(r"^\s*(plots|plt)\.\w+\(", re.MULTILINE)
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
IMAGES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/svg+xml": "svg"}


class Body:
    """What is unfolded in an exercise comes from the release, so it cannot be an answer."""

    def __init__(self, chapter: Chapter) -> None:
        self.chapter = chapter
        self.prose, self.playthings = Prose(), Playthings(chapter)
        self.images: dict[str, bytes] = {}  # By their paths beside the page.
        self.exercises: dict[str, str] = {}  # The anchor of each.
        self.slots = {grade_id(c): Slot.of(c) for c in chapter.released.cells if is_solution(c)}
        self._released = {grade_id(cell): cell for cell in chapter.released.cells}
        self._macros: Any = TEMPLATES.get_template("cells.html").module
        self._titled = False
        cells = (chapter.solved or chapter.released).cells
        parts = ([*self._cell(cell), self.playthings.after(cell)] for cell in cells)
        self.html = Markup("\n").join(html for part in parts for html in part if html)

    def _cell(self, cell: NotebookNode) -> Iterator[Markup]:
        if cell.cell_type == "markdown":
            yield self._question(cell) if is_solution(cell) else self._text(cell)
        elif cell.cell_type == "code" and is_solution(cell):
            yield self._exercise(cell)
        elif cell.cell_type == "code" and cell.source.strip():
            if CHECK.fullmatch(cell.source.strip()):
                return
            if cell.source.strip() == "check.practice()":
                yield Markup(practice.element(self.chapter.practice, "These need JavaScript."))
                return
            yield coloured(cell.source)
            outputs = list(map(self._output, cell.outputs))
            if outputs and "experiment" in cell.metadata.get("tags", []):
                outputs = [self._macros.result(outputs)]  # The reader predicts it first.
            yield from outputs
            if not self.chapter.solved and not is_given(cell) and DRAWS.search(cell.source):
                yield self._macros.absent()

    def _text(self, cell: NotebookNode) -> Markup:
        source = reworded(self._source(cell))
        if not self._titled and TITLE.match(source):  # The page's own header shows it.
            source, self._titled = TITLE.sub("", source), True
        return self.prose.render(source)

    def _question(self, cell: NotebookNode) -> Markup:
        stub = unprompted(self._source(self._stub(cell)))
        answer = MARKING.sub("", self._source(cell)).removeprefix("**Model answer.**")
        return self._macros.question(
            grade_id(cell),
            self.prose.render(stub),
            self.chapter.solved and self.prose.render(answer.strip(), searchable=False),
        )

    def _exercise(self, cell: NotebookNode) -> Markup:
        name, stub = grade_id(cell), self._stub(cell).source
        function, solved = plain_stub(stub), only_function(cell.source)
        self.exercises[name] = self.prose.anchor(name)
        self.prose.mention(f"{name}: {function.docstring.partition('>>>')[0]}" if function else "")
        marked = self._released.get(TEST_PREFIX + name, cell)
        answer = solved.source if function and solved else cell.source
        return self._macros.exercise(
            name=name,
            number=len(self.exercises),
            anchor=self.exercises[name],
            points=marked.metadata.nbgrader.get("points"),
            function=function,
            stub=stub,
            answer=self.chapter.solved and answer,
            outputs=[self._output(output) for output in cell.outputs],
            is_bug="debugging" in cell.metadata.get("tags", []),
        )

    def _stub(self, cell: NotebookNode) -> NotebookNode:
        return self._released.get(grade_id(cell), NotebookNode(source=""))

    def _source(self, cell: NotebookNode) -> str:
        """Its Markdown, pointing to files in place of the pictures that were pasted into it."""
        source: str = cell.source
        for name, data in cell.get("attachments", {}).items():
            kind = next((kind for kind in IMAGES if kind in data), None)
            for link in {f"attachment:{name}", f"attachment:{quote(name)}"}:
                if kind and link in source:
                    source = source.replace(link, self._keep(kind, base64.b64decode(data[kind])))
        return source

    def _output(self, output: NotebookNode) -> Markup:
        data = output.get("data", {})
        text = TERMINAL_COLOUR.sub("", output.get("text") or data.get("text/plain", ""))
        kind = next((kind for kind in IMAGES if kind in data), None)
        if kind is None:
            return self._macros.output(text.rstrip())
        drawn = IMAGES[kind] == "svg"
        image = data[kind].encode() if drawn else base64.b64decode(data[kind])
        size = None if drawn else Image.open(io.BytesIO(image)).size
        alt = output.get("metadata", {}).get(kind, {}).get("alt") or text or "A figure"
        self.prose.mention(alt)
        return self._macros.figure(self._keep(kind, image), alt, size)

    def _keep(self, kind: str, image: bytes) -> str:
        path = f"figures/{files.digest(image)}.{IMAGES[kind]}"
        self.images[path] = image
        return path
