"""Laying a student's cells over the master: their answers and additions, our tests."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from course_utils.grading.records import Master, RawCell, role
from course_utils.wording import listed
from coursekit.notebook.code import cell_digest
from coursekit.replay.cells import Cell

DEFINITION = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Placed:
    """A cell of the repaired notebook, with the master's cell whose part it plays, if any."""

    cell: Cell
    original: RawCell | None = None
    index: int = -1  # Its place in the student's notebook.


@dataclass
class Repaired:
    cells: list[Placed] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    missing: set[str] = field(default_factory=set)  # Grade ids that no cell of theirs matched.


def identify(cells: list[Cell], master: Master, by_position: bool = True) -> list[str]:
    """For each cell, the grade id of the master's cell that it is a copy of, or ""."""
    slots = _slots(master)
    by_id = {cell.get("id"): name for name, cell in slots.items()}
    by_text, by_definition = defaultdict(list), defaultdict(list)
    for name, source in master.released.items():
        by_text[cell_digest(source)].append(name)
    for answer in master.solved:
        if role(answer).get("solution") and answer["cell_type"] == "code":
            for defined in DEFINITION.findall(answer["source"]):
                by_definition[defined].append(role(answer)["grade_id"])

    names = [cell.grade_id if cell.grade_id in slots else by_id.get(cell.id, "") for cell in cells]
    labelled = set(names)
    for at, cell in enumerate(cells):
        if not names[at]:
            guesses = [by_text[cell_digest(cell.source)]]
            if cell.kind == "code":
                guesses += [by_definition[defined] for defined in DEFINITION.findall(cell.source)]
            sure = [g[0] for g in guesses if len(g) == 1 and g[0] not in labelled]
            names[at] = sure[0] if sure else ""
    if by_position:
        _identify_by_position(cells, master, names)
    return names


def _identify_by_position(cells: list[Cell], master: Master, names: list[str]) -> None:
    """An answer with no other mark on it is the first new cell after the one that led up to it."""
    digests = [cell_digest(cell.source) for cell in cells]
    ours = {cell_digest(cell["source"]) for cell in master.cells if not role(cell)}
    for before, slot in zip(master.cells, master.cells[1:]):
        name = role(slot).get("grade_id", "")
        if name in names or not role(slot).get("solution"):
            continue
        lead, text = role(before).get("grade_id"), cell_digest(before["source"])
        leads = [at for at in range(len(cells)) if names[at] == lead or digests[at] == text]
        for at in range(leads[-1] + 1, len(cells)) if leads else ():
            if names[at] or digests[at] in ours:
                break
            if cells[at].kind == slot["cell_type"] and cells[at].source.strip():
                names[at] = name
                break


def repair(cells: list[Cell], master: Master) -> Repaired:
    slots, names, result = _slots(master), identify(cells, master), Repaired()
    order = list(slots)
    copies = defaultdict(list)
    for at, name in enumerate(names):
        if name:
            copies[name].append(at)
    chosen = {
        _best_copy(cells, places, master.released[name]): name for name, places in copies.items()
    }

    # Each added cell stays with whichever of its two graded neighbours comes first in the master.
    before, after = defaultdict[str, list[Placed]](list), defaultdict[str, list[Placed]](list)
    previous, loose = "", list[Placed]()
    for at, cell in enumerate(cells):
        if name := chosen.get(at, ""):
            backwards = previous and order.index(name) < order.index(previous)
            (before[name] if backwards else after[previous]).extend(loose)
            previous, loose = name, []
        elif not names[at]:
            loose.append(Placed(cell, None, at))
        elif role(slots[names[at]]).get("solution") and not _is_copy(
            cell, master.released[names[at]]
        ):
            loose.append(Placed(replace(cell, kind=slots[names[at]]["cell_type"]), None, at))
    after[previous].extend(loose)

    place = {name: at for at, name in chosen.items()}
    result.cells, result.missing = after[""], set(slots) - set(place)
    for name, slot in slots.items():
        at, source = place.get(name, -1), slot["source"]
        if at >= 0 and _is_editable(slot):
            source = cells[at].source
            source = slot["source"] if _is_copy(cells[at], master.released[name]) else source
        result.cells += [*before[name], Placed(Cell(slot["cell_type"], source, name), slot, at)]
        result.cells += after[name]

    changed = [
        name
        for name, at in place.items()
        if cells[at].kind != slots[name]["cell_type"]
        or not (_is_editable(slots[name]) or _is_copy(cells[at], master.released[name]))
    ]
    for wording, which in [
        ("put back missing cells", [name for name in slots if name in result.missing]),
        ("restored changed cells", changed),
        ("chose among duplicated cells", [name for name in copies if len(copies[name]) > 1]),
        (
            "found cells that had lost their metadata",
            [n for n in place if not cells[place[n]].grade_id],
        ),
    ]:
        if which:
            result.notes.append(f"{wording} ({listed(which, most=3)})")
    if list(dict.fromkeys(chosen[at] for at in sorted(chosen))) != [n for n in order if n in place]:
        result.notes.append("put cells back in order")
    return result


def _slots(master: Master) -> dict[str, RawCell]:
    return {role(cell)["grade_id"]: cell for cell in master.cells if role(cell).get("grade_id")}


def _is_editable(slot: RawCell) -> bool:
    return bool(role(slot).get("solution"))


def _is_copy(cell: Cell, source: str) -> bool:
    return cell_digest(cell.source) == cell_digest(source)


def _best_copy(cells: list[Cell], places: list[int], released: str) -> int:
    """The last copy with something in it."""
    worked = [at for at in places if cells[at].source.strip() and not _is_copy(cells[at], released)]
    return (worked or places)[-1]
