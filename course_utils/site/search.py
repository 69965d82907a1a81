"""What the book's search looks through, and the libraries that it runs on."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course_utils.site.api import Api
from course_utils.site.book import Chapter
from course_utils.site.code import Function
from course_utils.site.glossary import Term, terms_of
from course_utils.site.kit import Module
from course_utils.site.prose import Section, plain

VENDOR = Path(__file__).with_name("vendor")


@dataclass(frozen=True)
class Entry:
    url: str
    where: str
    title: str
    text: str
    stressed: list[str] = field(default_factory=list)  # Its heading, and what it sets in bold.
    terms: list[list[str]] = field(default_factory=list)  # The names of each that it teaches.


@dataclass
class Index:
    entries: list[Entry] = field(default_factory=list)
    taught: dict[tuple[str, str], str] = field(default_factory=dict)  # By chapter and term.

    def address(self, term: Term) -> str:
        """Of the section in which it is first in bold."""
        return self.taught.get((term.chapter.url(), term.name), term.chapter.url())

    def add_chapter(self, chapter: Chapter, sections: list[Section], api: Api) -> None:
        untaught = terms_of(chapter)
        opening = f"{chapter.title}: {chapter.question}".removesuffix(": ")
        for section in sections:
            url = f"{chapter.url()}#{section.anchor}".rstrip("#")
            heading = section.title.lstrip("0123456789. ") or chapter.title
            here = [term for term in untaught if term.is_among(section.bold)]
            untaught = [term for term in untaught if term not in here]
            self.taught |= {(chapter.url(), term.name): url for term in here}
            terms = [[plain(name) for name in [term.name, *term.others]] for term in here]
            title, text = section.title or opening, _tidy(" ".join(section.words))
            stressed = [heading, *section.bold]
            self.entries.append(Entry(url, chapter.title, title, text, stressed, terms))
        self._add_functions(chapter.url(".api.html"), chapter.title, api.functions)

    def add_kit(self, kit: list[Module]) -> None:
        for module in kit:
            url, text = f"kit.html#{module.name}", _tidy(module.docstring)
            self.entries.append(Entry(url, "Reference · The kit", module.name, text))
            self._add_functions("kit.html", "The kit", module.functions)

    def files(self) -> dict[str, bytes]:
        """Plain scripts, because a page opened from a disk may load neither JSON nor a module."""
        files = {
            path.name: path.read_bytes() for path in VENDOR.glob("*.*") if path.suffix != ".md"
        }
        files["stemmer.js"] = files["stemmer.js"].replace(b"export function", b"function")
        entries = json.dumps([asdict(entry) for entry in self.entries])
        files["index.js"] = f"const INDEX = {entries};\n".encode()
        return {f"_static/{name}": data for name, data in files.items()}

    def _add_functions(self, page: str, where: str, functions: list[Function]) -> None:
        for function in functions:
            url, summary = f"{page}#{function.name}", _tidy(function.docstring.partition(">>>")[0])
            self.entries.append(Entry(url, f"Reference · {where}", function.name, summary))


def _tidy(text: str) -> str:
    return " ".join(text.replace("`", "").split())
