"""Undoing what happened to a notebook. Nothing that the student wrote is left out."""

import ast
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from coursekit.notebook.cells import Cell, Role
from coursekit.notebook.code import as_python, compiles, statements
from coursekit.notebook.outline import Outline, Placed, best_copies

MAX_PIECES = 4  # The most cells over which one split function is put together again.


@dataclass(frozen=True)
class Repaired:
    """Every cell that has a role, once and in order, with the student's other cells among them."""

    cells: list[Placed]
    slots: dict[str, int]  # Where each grade id is in `cells`.
    mended: list[Placed]  # In the student's order.
    notes: list[str]

    def strays(self, grade_id: str) -> list[Placed]:
        """Other cells in which the student may have written this answer.

        That is any of theirs beside it, and their prose elsewhere, unless it fills in the heading,
        as with a name, or follows a task, which it answers.
        """
        places, found = sorted(self.slots.values()), []
        own = places.index(self.slots[grade_id])
        for gap, (start, stop) in enumerate(pairwise([-1, *places, len(self.cells)])):
            for each in self.cells[start + 1 : stop]:
                heading = gap == 0 and each.origin and each.role is Role.PLAIN
                taken = heading or (gap > 0 and self.cells[start].role is Role.TASK)
                if each.own_lines and (gap in (own, own + 1) or (_is_prose(each) and not taken)):
                    found.append(each)
        return found


def mend(cells: Sequence[Cell], outline: Outline) -> list[Placed]:
    """In their order, with split code joined, and an answer that became Markdown as code again."""
    placed = outline.place(_rejoined(cells))
    for copy in best_copies(placed).values():
        if copy.origin and copy.role.is_editable and copy.cell.kind != copy.origin.kind:
            placed[copy.index] = replace(copy, cell=replace(copy.cell, kind=copy.origin.kind))
    return placed


def repair(cells: Sequence[Cell], outline: Outline) -> Repaired:
    placed = mend(cells, outline)
    chosen, order = best_copies(placed), {name: at for at, name in enumerate(outline.slots)}

    # Each other cell stays with whichever of its two neighbours with a role comes first.
    before, after = defaultdict[str, list[Placed]](list), defaultdict[str, list[Placed]](list)
    previous, loose = "", list[Placed]()
    for each in placed:
        if chosen.get(name := each.grade_id) is each:
            backwards = previous and order[name] < order[previous]
            (before[name] if backwards else after[previous]).extend(loose)
            before[name] += [each] if each.is_own and not each.role.is_editable else []
            previous, loose = name, []
        elif each.is_own or not name:
            loose.append(each)
    after[previous].extend(loose)

    repaired, slots = after[""], {}
    for name, slot in outline.slots.items():
        copy = chosen.get(name, Placed(slot, slot))
        kept = copy if copy.is_own and slot.role.is_editable else Placed(slot, slot, copy.index)
        repaired += before[name]
        slots[name] = len(repaired)
        repaired += [kept, *after[name]]
    return Repaired(repaired, slots, placed, _notes(cells, placed, chosen, outline))


def _notes(
    cells: Sequence[Cell], placed: list[Placed], chosen: dict[str, Placed], outline: Outline
) -> list[str]:
    copies, slots = Counter(each.grade_id for each in placed), outline.slots
    changed = [
        name
        for name, copy in chosen.items()
        if not copy.role.is_editable
        and (copy.role, copy.cell.role) != (Role.GIVEN, Role.ANSWER)  # Left out since its release.
        and (copy.cell.digest, copy.cell.kind) != (slots[name].digest, slots[name].kind)
    ]
    named = {
        "put back missing cells": [name for name in slots if name not in chosen],
        "restored changed cells": changed,
        "chose among duplicated cells": [name for name in chosen if copies[name] > 1],
        "found cells that had lost their metadata": [
            name for name, copy in chosen.items() if not copy.cell.grade_id
        ],
    }
    notes = [
        f"{what} ({', '.join(names[:3])}{f' and {len(names) - 3} more' if names[3:] else ''})"
        for what, names in named.items()
        if names
    ]
    places = [chosen[name].index for name in slots if name in chosen]
    notes += ["put cells back in order"] * (places != sorted(places))
    return notes + ["joined code that was split across cells"] * (len(placed) < len(cells))


def _is_prose(placed: Placed) -> bool:
    """Markdown, or an added code cell that is all comments and strings, or is not Python."""
    if placed.origin and placed.origin.is_code:
        return False
    return not placed.cell.is_code or all(
        isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant)
        for each in statements(placed.cell.source)
    )


def _rejoined(cells: Sequence[Cell]) -> list[Cell]:
    cells, at = list(cells), 0
    while at < len(cells):
        if cells[at].is_code and not compiles(cells[at].source):
            start, stop = _span_that_compiles(cells, at)
            source = "\n".join(cell.source for cell in cells[start:stop])
            keeper = next((cell for cell in cells[start:stop] if cell.grade_id), cells[start])
            cells[start:stop], at = [replace(keeper, source=source)], start
        at += 1
    return cells


def _span_that_compiles(cells: list[Cell], at: int) -> tuple[int, int]:
    for size in range(2, MAX_PIECES + 1):
        for start in range(max(0, at - size + 1), min(at, len(cells) - size) + 1):
            pieces = cells[start : start + size]
            if not all(cell.is_code for cell in pieces) or pieces[0].source[:1] in (" ", "\t"):
                continue
            # IPython runs an indented cell that stands alone, so such a cell is left alone.
            whole = all(as_python(cell.source) is not None for cell in pieces)
            if not whole and compiles("\n".join(cell.source for cell in pieces)):
                return start, start + size
    return at, at + 1
