"""An IPython shell with no front end. It runs a cell as Jupyter does, a statement at a time."""

import ast
import bdb  # noqa: F401  IPython would import it again in every fork.
import functools
import re
import subprocess
import sys
import traceback
from collections.abc import Awaitable, Callable
from typing import Any, cast

import IPython.core.logger  # noqa: F401  Each kernel would otherwise import it.
import numpy as np
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from IPython.core.magic import needs_local_scope, no_var_expand
from matplotlib import pyplot
from matplotlib.figure import Figure
from traitlets.config import Config

from coursekit.replay.figures import png
from coursekit.replay.outputs import Outputs

INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b.*\binstall\b")
# Nothing is installed or debugged here, figures are always inline, and there is no page to act on.
IGNORED = "pip uv conda mamba matplotlib debug pdb autosave clear less more man connect_info"

Run = Callable[[], Awaitable[BaseException | None]]


class Compiler(CachingCompiler):
    cells = 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        Compiler.cells += 1  # A magic can run further cells under the same number.
        return f"<cell {Compiler.cells}>"


class Publisher(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        warm_shell().outputs.add_bundle("display", data)

    def clear_output(self, wait: bool = False) -> None:
        """What a cell has shown is kept."""


class LastValue(DisplayHook):
    def __call__(self, result: Any = None) -> None:
        if result is not None and not self.quiet():
            plain = result.item() if isinstance(result, np.generic) else result
            warm_shell().outputs.add_bundle("result", self.compute_format_data(plain)[0])
            self.update_user_ns(result)
            self.fill_exec_result(result)


class Shell(InteractiveShell):
    outputs = Outputs()
    test_file = ""
    errors: list[BaseException] = []  # Those that have not yet been written to `outputs`.
    # It runs each statement, or does not, and returns the error that should end the cell.
    supervise: Callable[[ast.stmt, Run], Awaitable[BaseException | None]]

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        async def run(node: ast.stmt) -> BaseException | None:
            shown = interactivity if node is nodelist[-1] or interactivity == "all" else "none"
            ran = ExecutionResult(None)
            await InteractiveShell.run_ast_nodes(self, [node], cell_name, shown, compiler, ran)
            return ran.error_in_exec or ran.error_before_exec

        for node in nodelist:
            if error := await self.supervise(node, functools.partial(run, node)):
                if result and not result.info.store_history:  # History would take long over it.
                    result.error_in_exec = error
                return True
        return False

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        if error := exc_tuple[1] if isinstance(exc_tuple, tuple) else sys.exception():
            self.errors.append(error)

    showsyntaxerror = showindentationerror = showtraceback  # type: ignore[assignment]

    def write_errors(self, *others: BaseException | None) -> None:
        """Student code can replace `showtraceback`, so the errors that were seen count too."""
        errors = {id(error): error for error in [*self.errors, *others] if error is not None}
        self.errors = []
        for error in errors.values():
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename.startswith("<cell")][-8:]
            text = traceback.format_list(own) + traceback.format_exception_only(error)
            self.outputs.add("error", "".join(text))

    def enable_gui(self, gui: Any = None) -> None:
        """There are no windows."""

    def system(self, command: str) -> None:
        if INSTALLS.search(command):
            return
        done = subprocess.run(self.var_expand(command, depth=1), shell=True, capture_output=True)
        print((done.stdout + done.stderr).decode(errors="replace"), end="")
        self.user_ns["_exit_code"] = done.returncode


@functools.cache
def warm_shell() -> Shell:
    shell = Shell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),
        compiler_class=Compiler,
        display_pub_class=Publisher,
        displayhook_class=LastValue,
        colors="nocolor",
    )
    shell.enable_matplotlib("inline")
    pyplot.uninstall_repl_displayhook()  # It draws each figure for a window that is not there.
    cast(Any, shell.display_formatter).formatters["image/png"].for_type(Figure, png)
    timeit = cast(Any, shell.find_line_magic("timeit"))

    @no_var_expand
    @needs_local_scope
    def once(line: str, cell: str | None = None, local_ns: Any = None) -> Any:
        """Unless its options say otherwise, one run is enough."""
        return timeit(line if line.startswith("-") else f"-n1 -r1 {line}", cell, local_ns)

    shell.register_magic_function(once, "line_cell", "timeit")
    for name in IGNORED.split():
        shell.register_magic_function(lambda line, cell="": None, "line_cell", name)
    return shell
