"""The glossary, from the list of terms that ends each notebook."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from course_utils.site.book import Chapter
from course_utils.site.prose import plain

ENTRY = re.compile(r"^- \*\*(.+?)\*\*(?: \(also ([^()]+)\))?: (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Term:
    name: str
    others: list[str]  # Its other names and spellings.
    meaning: str
    chapter: Chapter

    def is_among(self, bold: Iterable[str]) -> bool:
        """Whether one of these phrases, as plain text, is this term or its plural."""
        pattern = re.compile(rf"{re.escape(plain(self.name))}(e?s)?", re.IGNORECASE)
        return any(map(pattern.fullmatch, bold))


def terms_of(chapter: Chapter) -> list[Term]:
    texts = [cell.source for cell in chapter.released.cells if cell.cell_type == "markdown"]
    _, _, rest = "\n\n".join(texts).partition("\n## Terms\n")
    return [
        Term(name, others.split(", ") if others else [], meaning, chapter)
        for name, others, meaning in ENTRY.findall(rest.partition("\n## ")[0])
    ]


def glossary(chapters: list[Chapter], address: Callable[[Term], str]) -> str:
    """As Markdown. A word that two chapters teach has both meanings, which may well differ."""
    by_name: dict[str, list[Term]] = {}
    for term in (term for chapter in chapters for term in terms_of(chapter)):
        by_name.setdefault(term.name.casefold(), []).append(term)
    parts, letter = [], ""
    for _, terms in sorted(by_name.items(), key=lambda item: _letters(item[0])):
        first = terms[0]
        if (initial := _letters(first.name)[:1].upper()) != letter:
            parts.append(f"## {(letter := initial)}")
        others = ", ".join(dict.fromkeys(name for term in terms for name in term.others))
        said = " ".join(f"{t.meaning} ([{t.chapter.title}]({address(t)}))" for t in terms)
        also = f" (also {others})" if others else ""
        parts.append(f"**{first.name}**{also}: {said}")
    return "\n\n".join(parts)


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.casefold().replace("ε", "epsilon").replace("$", ""))
