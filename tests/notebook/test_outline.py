"""Which released cell a cell stands for, whether it is blank, and whether the student wrote it."""

from dataclasses import replace

import pytest

from coursekit.notebook.cells import Cell
from coursekit.notebook.outline import best_copies
from tests.notebook.small import OUTLINE, RELEASED, STUB, code, copy, note

MINE = "def f(x):\n    return x"


def stripped(cells):
    return [Cell(cell.kind, cell.source) for cell in cells]


@pytest.mark.parametrize("lose", [list, stripped])
def test_every_cell_is_found_with_or_without_its_metadata(lose):
    placed = OUTLINE.place(lose(copy(f=MINE, why="Because.", question="Why?\nSay.\nHm.")))
    assert [each.origin for each in placed] == RELEASED
    assert [each.origin.id for each in placed if each.is_own] == ["f", "question", "why"]
    assert placed[7].own_lines == ["Hm."]


@pytest.mark.parametrize(
    ("source", "blank"),
    [
        ("", True),
        (" \n", True),
        ("YOUR ANSWER HERE\n", True),
        ("YOUR ANSWER HERE: 4", False),
        ("4\nYOUR ANSWER HERE", False),
    ],
)
def test_a_written_answer_is_blank_only_with_nothing_in_it(source, blank):
    assert OUTLINE.place(copy(why=source))[8].is_blank is blank


def test_code_above_an_undeleted_stub_is_not_blank():
    source = STUB.format("f").replace("    # YOUR", "    return x\n    # YOUR")
    assert not OUTLINE.place(copy(f=source))[2].is_blank


def test_a_note_that_quotes_a_definition_is_not_the_answer():
    assert OUTLINE.place(copy(f=[MINE, note(MINE + " + 1")]))[3].origin is None
    unlabelled = stripped(copy(f=[MINE, note(MINE + " + 1")]))
    assert best_copies(OUTLINE.place(unlabelled))["f"].cell.source == MINE


def test_among_copies_the_last_real_attempt_counts():
    as_note = replace(RELEASED[2], kind="markdown", source=MINE + " + 2")
    cells = copy(f=["def f(x): return 0", MINE, ..., as_note, 'def f(x):\n    """Doc."""'])
    assert best_copies(OUTLINE.place(cells))["f"].cell.source == MINE


def test_an_answer_in_an_added_cell_is_found_only_when_its_own_is_gone():
    assert OUTLINE.place(copy(f=[code(MINE)]))[2].grade_id == "f"
    assert OUTLINE.place(copy(f=[..., code(MINE)]))[3].grade_id == ""
