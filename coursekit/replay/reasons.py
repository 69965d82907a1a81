"""Whether skipping demonstrations, or judging after the last cell, could change a result.

Each function errs towards "it could", which costs only time.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Sequence

from coursekit.notebook.cells import Role
from coursekit.notebook.code import as_python, compiles, names_in, statements
from coursekit.notebook.outline import Outline, Placed

READS_ANY_NAME = frozenset({"globals", "vars", "locals", "eval", "exec", "Out", "In"})
REACHES_ANYTHING = READS_ANY_NAME | {"open"}
BUILTINS = frozenset(vars(builtins))
CHANGEABLE = (ast.Call, ast.List, ast.Dict, ast.Set, ast.comprehension, ast.NamedExpr)


def demonstrations_read(code: Sequence[Placed]) -> set[int]:
    """The index of each demonstration that binds a name which the student's code needs."""
    skipped = [each for each in code if _is_demonstration(each)]
    added, found = [each for each in code if each.is_own], set[int]()
    while added:
        needed = set().union(*(names_in(each.cell.source).read for each in added))
        added = [
            each
            for each in skipped
            if each.index not in found
            and (needed & READS_ANY_NAME or needed & names_in(each.cell.source).bound)
        ]
        found.update(each.index for each in added)
    return found


def experiments(placed: Sequence[Placed], outline: Outline) -> set[int]:
    """The index of each cell, such as a search for settings, that binds nothing an answer needs."""
    code = {each.index: names_in(each.cell.source) for each in placed if each.cell.is_code}
    needed = {cell.grade_id for cell in outline.with_role(Role.ANSWER)}
    while used := [at for at, names in code.items() if names.bound & needed]:
        needed.update(*(code.pop(at).read for at in used))
    return {
        each.index
        for each in placed
        if each.index in code and each.role is Role.PLAIN and not needed & READS_ANY_NAME
        # A magic or a `*` binds names that cannot be seen from here.
        if "get_ipython" not in code[each.index].read and "import *" not in each.cell.source
    }


def only_defines(placed: Sequence[Placed], outline: Outline) -> bool:
    """Whether the student's code only gives new names a meaning that never changes."""
    code = [each for each in placed if each.cell.is_code]
    given = [cell.source for cell in outline.with_role(Role.GIVEN) if cell.is_code]
    own = [each.cell.source for each in code if each.is_own]
    stubs = [each.cell.source for each in code if each.is_blank]
    if not all(compiles(s) and all(map(_is_definition, statements(s))) for s in own):
        return False
    meanings: dict[str, object] = dict.fromkeys(BUILTINS)
    for source in given:
        meanings |= dict.fromkeys(names_in(source).bound)
        meanings.update(each for statement in statements(source) for each in _meanings(statement))
    for statement in (each for source in own + stubs for each in statements(source)):
        if any(meanings.setdefault(name, new) != new for name, new in _meanings(statement)):
            return False
    if any(names_in(source).read & REACHES_ANYTHING for source in own):
        return False
    return not demonstrations_read(code) and not any(map(_is_misread, placed))


def leans_on_state(name: str, placed: Sequence[Placed], outline: Outline) -> bool:
    """Whether this exercise reaches anything that a demonstration or a check could have changed."""
    binders, hidden = defaultdict(list), False
    for each in placed:
        if each.cell.is_code and (each.is_own or each.role is not Role.GIVEN):
            source = each.cell.source
            # A magic or a `*` binds names that cannot be seen from here.
            hidden |= each.is_own and (
                as_python(source) not in (source, None) or "import *" in source
            )
            for statement in statements(source):
                names = names_in(ast.unparse(statement))
                for bound in names.bound:
                    binders[bound].append((statement, names.read))
    given = [cell.source for cell in outline.with_role(Role.GIVEN) if cell.is_code]
    known = BUILTINS.union(binders, *(names_in(source).bound for source in given))
    seen, waiting = {name}, [name]
    while waiting:
        name = waiting.pop()
        if name in REACHES_ANYTHING or (hidden and name not in known):
            return True
        for statement, read in binders[name]:
            if not _is_definition(statement):
                return True
            waiting.extend(read - seen)
            seen |= read
    return False


def _is_demonstration(placed: Placed) -> bool:
    return placed.role is Role.PLAIN and not placed.is_own


def _is_misread(placed: Placed) -> bool:
    """Whether the short cut would run a cell that Jupyter does not, or the reverse."""
    return bool(placed.is_own and placed.origin and placed.cell.kind != placed.origin.kind)


def _is_definition(statement: ast.stmt) -> bool:
    """An import, a constant, or a function or class that keeps nothing between calls."""
    match statement:
        case ast.Import(names) | ast.ImportFrom(names=names):
            return all(alias.name != "*" for alias in names)
        case ast.Assign([ast.Name()], value) | ast.Expr(value):
            return not any(isinstance(n, (*CHANGEABLE, ast.Name)) for n in ast.walk(value))
        case ast.FunctionDef(name=name, args=arguments, decorator_list=[]):
            defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
            return not (
                any(isinstance(n, CHANGEABLE) for each in defaults for n in ast.walk(each))
                or any(_keeps_state(node, name) for node in ast.walk(statement))
            )
        case ast.ClassDef(name=name, body=body, keywords=[], decorator_list=[]):
            return all(map(_is_definition, body)) and not any(
                _keeps_state(node, name) or _reaches_class(node) for node in ast.walk(statement)
            )
    return False


def _keeps_state(node: ast.AST, function: str) -> bool:
    match node:
        case ast.Attribute(ast.Name(owner)):
            return owner == function
    return isinstance(node, ast.Global)


def _reaches_class(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(attr="__class__") | ast.Name("type" | "cls" | "setattr"):
            return True
    return False


def _meanings(definition: ast.stmt) -> list[tuple[str, object]]:
    """The names that it binds, each with something that is equal only for the same import."""
    match definition:
        case ast.Import(names):
            return [
                (a.asname or a.name.partition(".")[0], a.name if a.asname else "") for a in names
            ]
        case ast.ImportFrom(module, names):
            return [(alias.asname or alias.name, f"{module}.{alias.name}") for alias in names]
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Assign([ast.Name(name)]):
            return [(name, definition)]
    return []
