"""What each name meant when an exercise was checked, however the notebook went on afterwards."""

import ast
import builtins
from collections.abc import Collection

from coursekit.checks.attempt import Namespace
from coursekit.notebook.code import is_stub
from coursekit.replay.program import checked_by

BUILTINS = dict(vars(builtins))


class Bindings:
    """In the forgiving run, exercises are judged after the last cell, so a helper may be anywhere.

    But a later cell may reuse a name: `eps = 0.1`, `sum = 0`, `entropy = entropy(p)`. So an
    exercise sees the last definition of each function, and each variable as it was at its check.
    """

    def __init__(self, namespace: Namespace, exercises: Collection[str]) -> None:
        self.namespace = namespace
        self.exercises = set(exercises)
        self.called = set(exercises)
        self.functions: Namespace = {}  # The last callable bound to each name that is called.
        self.answered: set[str] = set()
        self.moments: dict[str, Namespace] = {}
        self.just_defined: set[str] = set()
        self.unchecked: set[str] = set()

    def is_leftover(self, statement: ast.stmt) -> bool:
        """An untouched copy of a stub does not replace its answer."""
        return is_stub(statement) and getattr(statement, "name", "") in self.answered

    def after(self, statement: ast.stmt) -> None:
        calls = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
        self.called.update(name.id for name in calls if isinstance(name, ast.Name))
        imports = isinstance(statement, (ast.Import, ast.ImportFrom))
        for name in self.called.intersection(self.namespace):
            value = self.namespace[name]
            # Importing a library's function of the same name, to compare with, is not an answer.
            if callable(value) and value is not self.functions.get(name):
                if imports and name in self.answered:
                    self.namespace[name] = self.functions[name]
                    continue
                self.functions[name] = value
                if name in self.exercises and not is_stub(statement):
                    self.answered.add(name)
                    self.just_defined.add(name)
                    self.unchecked.add(name)
        self.at_check(checked_by(statement))

    def at_check(self, name: str) -> None:
        if name in self.unchecked:
            self.moments[name] = dict(self.namespace)
            self.unchecked.remove(name)
            self.just_defined.discard(name)

    def end_cell(self) -> None:
        self.moments |= dict.fromkeys(self.just_defined, dict(self.namespace))
        self.just_defined.clear()

    def for_exercise(self, exercise: str) -> Namespace:
        """The names to bind while this exercise runs."""
        final = self.namespace
        values = {name: BUILTINS[name] for name in final.keys() & BUILTINS if name[0] != "_"}
        values |= self.moments.get(exercise, final)
        values = {name: value for name, value in values.items() if not callable(final.get(name))}
        for name in self.called:
            if not callable(values.get(name, final.get(name))):
                function = self.functions.get(name, BUILTINS.get(name))
                if function is not None:
                    values[name] = function
        return values
