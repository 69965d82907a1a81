"""An IPython shell with no front end, which keeps what a cell prints and displays."""

import base64
import functools
import io
import re
import subprocess
import sys
from typing import Any, cast

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

from coursekit.replay.figures import png

INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b.*\binstall\b")
MAX_IMAGE_CHARACTERS = 10_000_000


class Outputs:
    """One cell's outputs, as `[kind, text]` pairs. Past the limits they are dropped."""

    def __init__(self, limit: int = 0) -> None:
        self.items: list[list[str]] = []
        self.room, self.image_room = limit, MAX_IMAGE_CHARACTERS

    def add(self, kind: str, text: str) -> None:
        if kind == "image":
            self.image_room -= len(text)
            if self.image_room < 0:
                return
        elif kind in ("stdout", "display"):
            if self.room <= 0:
                return
            text, self.room = text[: self.room], self.room - max(len(text), 1)
            text += "\n[Output cut here.]\n" if self.room <= 0 else ""
        if kind in ("stdout", "stderr") and self.items and self.items[-1][0] == kind:
            if kind == "stdout" or len(self.items[-1][1]) < 10_000:
                self.items[-1][1] += text
        else:
            self.items.append([kind, text[:10_000] if kind in ("error", "result") else text])

    def add_bundle(self, kind: str, data: dict[str, Any]) -> None:
        if image := data.get("image/png"):
            self.add("image", image if isinstance(image, str) else base64.b64encode(image).decode())
        elif "text/plain" in data:
            self.add(kind, str(data["text/plain"]))


class Stream(io.TextIOBase):
    """Standard output or error. nbgrader fails a test that writes to the latter.

    That is kept only for what the test itself writes. A warning, or a debugging print in a
    student's function, is ordinary output.
    """

    encoding = "utf-8"

    def __init__(self, outputs: Outputs, test_file: str = "") -> None:
        self.outputs, self.test_file = outputs, test_file

    def write(self, text: str) -> int:
        self.outputs.add("stderr" if self.test_file and self._by_the_test() else "stdout", text)
        return len(text)

    def _by_the_test(self) -> bool:
        frame: Any = sys._getframe()
        while frame:
            file = frame.f_code.co_filename
            if frame.f_globals.get("__name__") in ("warnings", "_py_warnings"):
                return False
            if file.startswith("<cell") and file != self.test_file:
                return False
            frame = frame.f_back
        return True


class Publisher(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        warm_shell().outputs.add_bundle("display", data)

    def clear_output(self, wait: bool = False) -> None:
        """What a cell has shown is kept."""


class Shell(InteractiveShell):
    outputs = Outputs()

    def enable_gui(self, gui: Any = None) -> None:
        """There are no windows."""

    def system(self, command: str) -> None:
        if INSTALLS.search(command):
            return
        done = subprocess.run(self.var_expand(command, depth=1), shell=True, capture_output=True)
        print((done.stdout + done.stderr).decode(errors="replace"), end="")


@functools.cache
def warm_shell() -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(config=config, display_pub_class=Publisher, colors="nocolor")
    shell.enable_matplotlib("inline")
    cast(Any, shell.display_formatter).formatters["image/png"].for_type(Figure, png)

    def ignore(line: str, cell: str = "") -> None:
        """Nothing is installed, timed or debugged here, and figures are always inline."""

    for name in ("timeit", "pip", "conda", "mamba", "matplotlib", "debug", "pdb"):
        shell.register_magic_function(ignore, "line_cell", name)
    return shell
