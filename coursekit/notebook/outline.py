"""A notebook as it was released, and which of its cells each cell of a student's copy stands for.

This is the one answer to "which exercise is this cell?", "is it blank?" and "did they write it?".
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from coursekit.notebook.cells import Cell, Role
from coursekit.notebook.code import DEFINITION, compiles, is_stub, statements

TEST_PREFIX, GIVEN_PREFIX = "check-", "given-"  # Of the grade ids in a guided notebook.
PROMPT = re.compile(r"# YOUR CODE HERE|raise NotImplementedError\(\)|YOUR ANSWER HERE")


@dataclass(frozen=True)
class Placed:
    """A student's cell, and the released cell that it is a copy of, if it is one."""

    cell: Cell
    origin: Cell | None = None
    index: int = -1  # Its place in the student's notebook.
    is_own: bool = False  # Whether it holds anything that the student wrote.

    @property
    def grade_id(self) -> str:
        return self.origin.grade_id if self.origin else ""

    @property
    def role(self) -> Role:
        return self.origin.role if self.origin else Role.PLAIN

    @property
    def is_blank(self) -> bool:
        """Whether it is an answer cell that is empty, or no more than its stub."""
        return self.role.is_editable and not self.is_own

    @property
    def own_lines(self) -> list[str]:
        released = _lines(self.origin) if self.origin else set()
        lines = self.cell.source.splitlines() if self.is_own else []
        return [line for line in lines if line.strip() and line.strip() not in released]


@dataclass(frozen=True)
class Outline:
    cells: list[Cell]
    answers: dict[str, str] = field(default_factory=dict)  # Their code by grade id, where known.
    others: frozenset[str] = frozenset()  # Digests of released cells whose text is not known.

    @cached_property
    def slots(self) -> dict[str, Cell]:
        """The cells that have a role, in order, by grade id."""
        return {cell.grade_id: cell for cell in self.cells if cell.grade_id}

    @cached_property
    def digests(self) -> frozenset[str]:
        return self.others.union(cell.digest for cell in self.cells)

    def with_role(self, role: Role) -> list[Cell]:
        return [cell for cell in self.cells if cell.role is role]

    def place(self, cells: Sequence[Cell], by_position: bool = True) -> list[Placed]:
        """Cells are known by metadata or id, or else by text, definitions or position."""
        origins = [self._by_label(cell) for cell in cells]
        labelled = set(map(id, origins))
        for at, cell in enumerate(cells):
            if not origins[at]:
                origins[at] = next((s for s in self._guesses(cell) if id(s) not in labelled), None)
        if by_position:
            self._by_position(cells, origins)
        return [
            Placed(cell, origin, at, self._is_own(cell, origin))
            for at, (cell, origin) in enumerate(zip(cells, origins))
        ]

    def _is_own(self, cell: Cell, origin: Cell | None) -> bool:
        if origin and origin.role.is_editable:
            return cell.digest != origin.digest and _words(cell) not in ([], _words(origin))
        return cell.digest not in self.digests and bool(_words(cell))

    def _by_label(self, cell: Cell) -> Cell | None:
        plain = [each for each in self._by_text.get(cell.digest, []) if not each.grade_id]
        by_id = self._by_id.get(cell.id)
        return self.slots.get(cell.grade_id) or (
            plain[0] if plain and by_id not in plain else by_id
        )

    def _guesses(self, cell: Cell) -> list[Cell]:
        guesses = [self._by_text.get(cell.digest, [])]
        defined = DEFINITION.findall(cell.source)
        if defined and (cell.is_code or compiles(cell.source)):
            guesses += [self._by_definition.get(name, []) for name in defined]
        lines = _lines(cell)
        edited = [ours for ours, its in self._plain_lines if 2 * len(its & lines) >= len(its)]
        guesses.append([ours for ours in edited if ours.kind == cell.kind])
        return [found[0] for found in guesses if len(found) == 1]

    def _by_position(self, cells: Sequence[Cell], origins: list[Cell | None]) -> None:
        """An answer with no other mark on it is the first new cell after the one before it."""
        found = {id(origin): at for at, origin in enumerate(origins)}
        for before, slot in zip(self.cells, self.cells[1:]):
            if slot.role.is_editable and id(slot) not in found and id(before) in found:
                for at in range(found[id(before)] + 1, len(cells)):
                    if origins[at]:
                        break
                    if cells[at].kind == slot.kind and cells[at].source.strip():
                        origins[at], found[id(slot)] = slot, at
                        break

    @cached_property
    def _by_id(self) -> dict[str, Cell]:
        return {cell.id: cell for cell in self.cells if cell.id}

    @cached_property
    def _plain_lines(self) -> list[tuple[Cell, set[str]]]:
        return [(cell, _lines(cell)) for cell in self.with_role(Role.PLAIN) if _lines(cell)]

    @cached_property
    def _by_text(self) -> dict[str, list[Cell]]:
        found = defaultdict[str, list[Cell]](list)
        for cell in self.cells:
            found[cell.digest] += [cell] if cell.source.strip() else []
        return found

    @cached_property
    def _by_definition(self) -> dict[str, list[Cell]]:
        found = defaultdict(list)
        for name, slot in self.slots.items():
            if slot.role.is_editable and slot.is_code:
                for defined in set(DEFINITION.findall(self.answers.get(name, slot.source))):
                    found[defined].append(slot)
        return found


def best_copies(placed: Sequence[Placed]) -> dict[str, Placed]:
    """By grade id, the copy that counts: the last of those that most look like the answer."""

    def rank(copy: Placed) -> tuple[bool, bool, bool]:
        assert copy.origin
        if not copy.role.is_editable:
            return copy.cell.kind == copy.origin.kind, not copy.is_own, True
        code = statements(copy.cell.source) if copy.origin.is_code else []
        begun = copy.is_own and not (code and all(map(is_stub, code)))
        return begun, copy.is_own, copy.cell.kind == copy.origin.kind

    copies = defaultdict(list)
    for each in placed:
        if each.grade_id:
            copies[each.grade_id].append(each)
    return {
        name: max(reversed(found), key=rank) if found[1:] else found[0]
        for name, found in copies.items()
    }


def _lines(cell: Cell) -> set[str]:
    return set(map(str.strip, cell.source.splitlines())) - {""}


def _words(cell: Cell) -> list[str]:
    return PROMPT.sub("", cell.source).split()
