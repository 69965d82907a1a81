"""Copy your work into a corrected notebook: `python -m coursekit.carry OLD.ipynb NEW.ipynb`."""

import contextlib
import json
import os
import sys
import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path

from coursekit.checks.sheet import SUFFIX, Sheet
from coursekit.notebook.cells import Cell, RawCell, Unreadable, read_cells
from coursekit.notebook.code import as_python
from coursekit.notebook.copies import likeness
from coursekit.notebook.merge import lines_not_in, merged, with_new_docstrings
from coursekit.notebook.outline import PROMPT, Outline, Placed, best_copies

UNSEEN = "In the corrected notebook, the cell above has these lines, which yours lacks:"
UNPLACED = "## From your old notebook\n\nThese have no place in the corrected one."


@dataclass
class Carried:
    """What was done, each cell by its name or its first words."""

    answers: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    both: list[str] = field(default_factory=list)
    at_the_end: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        sections = {
            "Other cells of yours, kept in their places": self.others,
            "New or corrected in this notebook": self.corrected,
            "Corrected where you had written too, so read these again": self.both,
            "With no place of their own, so kept at the end": self.at_the_end,
        }
        lines = [f"Answers carried over: {', '.join(self.answers) or 'none'}."]
        for heading, cells in sections.items():
            lines += [f"{heading}:", *(f"  {cell}" for cell in cells)] if cells else []
        return "\n".join(lines)


def carry(old: Path, new: Path, to: Path | None = None) -> Carried:
    """Fill `new` from `old`, or write the result `to` a third file. Work already in `new` stays."""
    if old.samefile(new):
        raise Unreadable(f"{old} and {new} are the same file")
    cells, target = _read(old), _read(new)
    release, base = _outline_beside(new) or Outline(target), _outline_beside(old, new.stem)
    # An old sheet holds too little, and one that the new handout has overwritten would mislead.
    exact = base is not None and not base.others and base != release
    if not (base and exact):
        base = replace(release, others=base.digests if base else frozenset())
    placed = base.place(cells)
    if not likeness(placed, base) or not likeness(release.place(base.cells), release):
        raise Unreadable(f"{old} is not a copy of the same notebook as {new}")
    notebook = json.loads(new.read_bytes())
    carrier = _Carrier(base, exact, release.place(target), release, notebook["cells"])
    notebook["cells"] = carrier.cells(placed)
    partial = new.with_name(f".{new.name}.partial")
    partial.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    os.replace(partial, to or new)
    return carrier.report


class _Carrier:
    """`base` is the release that the work was done in. Unless `exact`, it is only a stand-in."""

    def __init__(
        self, base: Outline, exact: bool, target: list[Placed], release: Outline, raw: list[RawCell]
    ) -> None:
        self.base, self.exact, self.target, self.report = base, exact, target, Carried()
        homes = {id(each.origin): each for each in reversed(target) if each.origin}
        successors = release.place(base.cells, by_position=False)
        # The cell of the new notebook that each released cell of the old one has become.
        self.homes = {id(e.cell): homes[id(e.origin)] for e in successors if id(e.origin) in homes}
        self.groups = [[cell] for cell in raw]  # Each, and the student's cells that go with it.
        self.unplaced: list[RawCell] = []

    def cells(self, placed: list[Placed]) -> list[RawCell]:
        chosen, order, first = best_copies(placed), list[int](), list[RawCell]()
        present = {each.cell.digest for each in self.target if each.is_own}
        for each in placed:
            home = self.homes.get(id(each.origin))
            if home and home.index not in order and chosen.get(each.grade_id, each) is each:
                order.append(home.index)
                self._fill(each, home)
            elif each.is_own and each.cell.digest not in present:
                if each.role.is_editable and not home and not each.cell.is_code:
                    self._put_at_the_end(each.cell, each.cell.source)
                else:  # The answer to a dropped exercise stays too, as another may call it.
                    (self.groups[order[-1]] if order else first).append(_plain(each.cell))
                    self.report.others.append(_title(each.cell))
            elif home and not each.is_own and not each.role.is_editable and order:
                self.groups[order[-1]].append(_plain(home.cell))
        if self.exact:
            changed = (
                e for e in self.target if not e.is_own and e.cell.digest not in self.base.digests
            )
            self.report.corrected += [_title(each.cell) for each in changed]
        end = [_plain(Cell("markdown", UNPLACED)), *self.unplaced] if self.unplaced else []
        return [*first, *(cell for at in self._order(order) for cell in self.groups[at]), *end]

    def _order(self, theirs: list[int]) -> list[int]:
        """The new notebook's, unless they moved cells. What they deleted stays so, if it may."""
        olds = [(cell, home) for cell in self.base.cells if (home := self.homes.get(id(cell)))]
        same = {h.index for c, h in olds if not c.grade_id and c.digest == h.cell.digest}
        wanted = [
            at for at in range(len(self.groups)) if at in theirs or not (self.exact and at in same)
        ]
        if theirs == [home.index for _, home in olds if home.index in theirs]:
            return wanted
        order = list(theirs)
        for before, at in zip([None, *wanted], wanted):
            if at not in theirs:
                order.insert(0 if before is None else order.index(before) + 1, at)
        return order

    def _fill(self, mine: Placed, home: Placed) -> None:
        if mine.cell.digest == home.cell.digest:
            return
        if not mine.is_own:
            self.report.corrected += [] if self.exact else [_title(home.cell)]
        elif home.is_own:
            self._put_at_the_end(mine.cell, mine.cell.source)
        else:
            assert mine.origin
            fill = self._fill_answer if home.role.is_editable else self._fill_other
            if not fill(mine, home, mine.origin.source if self.exact else ""):
                self.report.both.append(_title(home.cell))

    def _fill_answer(self, mine: Placed, home: Placed, base: str) -> bool:
        """The result, here and below, is whether their cell went in just as it was."""
        text = with_new_docstrings(base, mine.cell.source, home.cell.source)
        self._write(mine.cell, home, text)
        self.report.answers.append(home.grade_id)
        if unseen := lines_not_in(home.cell.source, base, text):
            quoted = _quoted(home.cell, "\n".join(unseen))
            self.groups[home.index].append(_plain(Cell("markdown", f"{UNSEEN}\n\n{quoted}")))
        if lost := lines_not_in("\n".join(mine.own_lines), text):
            self._put_at_the_end(mine.cell, "\n".join(lost))
        return text == mine.cell.source and not unseen

    def _fill_other(self, mine: Placed, home: Placed, base: str) -> bool:
        cell, group = mine.cell, self.groups[home.index]
        comparable = self.exact and cell.kind == home.cell.kind
        text = merged(base, cell.source, home.cell.source) if comparable else None
        if text == cell.source or (text and not (cell.is_code and as_python(text) is None)):
            self._write(cell, home, text)
        elif cell.is_code:  # Theirs runs first, so that the correction stands.
            group.insert(0, _plain(cell))
        else:
            group.append(_plain(replace(cell, source="\n".join(mine.own_lines))))
        self.report.others += [_title(cell)] * (text == cell.source)
        return text == cell.source

    def _write(self, cell: Cell, home: Placed, text: str) -> None:
        group, pictures = self.groups[home.index], home.cell.attachments | cell.attachments
        ours = {key: group[0][key] for key in ("id", "metadata") if key in group[0]}
        group[0] = _plain(replace(cell, source=text, attachments=pictures)) | ours

    def _put_at_the_end(self, cell: Cell, text: str) -> None:
        """As Markdown, so that it replaces no answer."""
        text = f"From {_title(cell)}:\n\n{_quoted(cell, text)}"
        if not any(each.cell.source == text for each in self.target):
            self.unplaced.append(_plain(Cell("markdown", text, attachments=cell.attachments)))
            self.report.at_the_end.append(_title(cell))


def _read(path: Path) -> list[Cell]:
    try:
        return read_cells(path.read_bytes())
    except Unreadable as error:
        raise Unreadable(f"{path} cannot be read: {error}") from error


def _outline_beside(notebook: Path, *names: str) -> Outline | None:
    for name in (notebook.stem, *names):
        with contextlib.suppress(OSError, Unreadable):
            return Sheet.load(notebook.with_name(name + SUFFIX)).outline
    return None


def _plain(cell: Cell) -> RawCell:
    raw = {
        "cell_type": cell.kind,
        "id": uuid.uuid4().hex[:8],
        "metadata": {},
        "source": cell.source,
    }
    if cell.is_code:
        return raw | {"outputs": [], "execution_count": None}
    return raw | ({"attachments": cell.attachments} if cell.attachments else {})


def _quoted(cell: Cell, text: str) -> str:
    return f"````python\n{text}\n````" if cell.is_code else text


def _title(cell: Cell) -> str:
    words = " ".join(PROMPT.sub("", cell.source).split())
    return cell.grade_id or f'"{words[:50]}{"..." * (len(words) > 50)}"'


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        print(carry(Path(sys.argv[1]), Path(sys.argv[2])))
    except (OSError, Unreadable) as error:
        sys.exit(f"Nothing was changed: {error}.")
    print("Run the new notebook from the top, and hand in only that one.")
