"""What a cell prints and displays, kept as plain text within limits."""

import base64
import io
import sys
from typing import Any, NamedTuple

IMAGES = ("image/png", "image/jpeg", "image/gif")
RICH = (*IMAGES, "image/svg+xml", "text/html", "text/markdown", "text/latex")
MAX_RICH_CHARACTERS = 10_000_000
MAX_ERROR_CHARACTERS = 10_000


class Output(NamedTuple):
    kind: str  # "stdout", "stderr", "error", "result" or "display"
    text: str
    mime: str = ""  # Of `data`, if it has a richer form than text.
    data: str = ""


class Outputs:
    """One cell's. Past the limits they are dropped, but for those that decide a test's score."""

    def __init__(self, limit: int = 0) -> None:
        self.items: list[Output] = []
        self.room, self.rich_room = limit, MAX_RICH_CHARACTERS if limit else 0

    def add(self, kind: str, text: str, mime: str = "", data: str = "") -> None:
        if kind not in ("stdout", "display"):
            text = text[:MAX_ERROR_CHARACTERS]
        elif self.room > 0:
            text, self.room = text[: self.room], self.room - max(len(text), 1)
            text += "\n[Output cut here.]\n" if self.room <= 0 else ""
        elif data:
            text = ""
        else:
            return
        if kind not in ("stdout", "stderr") or not self.items or self.items[-1].kind != kind:
            self.items.append(Output(kind, text, mime, data))
        elif kind == "stdout" or len(self.items[-1].text) < MAX_ERROR_CHARACTERS:
            self.items[-1] = Output(kind, self.items[-1].text + text)

    def add_bundle(self, kind: str, bundle: dict[str, Any]) -> None:
        mime = next((mime for mime in RICH if bundle.get(mime)), "")
        data = bundle.get(mime, "")
        data = base64.b64encode(data).decode() if isinstance(data, bytes) else str(data)
        self.rich_room -= len(data)
        rich = (mime, data) if self.rich_room >= 0 else ()
        self.add(kind, str(bundle.get("text/plain", "")), *rich)


class Stream(io.TextIOBase):
    """Standard output or error. nbgrader fails a test that writes to the latter.

    That is kept only for what the test itself writes. A warning, or a debugging print in a
    student's function, is ordinary output.
    """

    encoding = "utf-8"

    def __init__(self, shell: Any, descriptor: int) -> None:
        self.shell, self.descriptor = shell, descriptor

    def write(self, text: str) -> int:
        fails = self.descriptor == 2 and self.shell.test_file and self._by_the_test()
        self.shell.outputs.add("stderr" if fails and text else "stdout", text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.descriptor

    def close(self) -> None:
        """Later cells still need it."""

    def _by_the_test(self) -> bool:
        frame: Any = sys._getframe()
        files = set()
        while frame:
            if frame.f_globals.get("__name__") in ("warnings", "_py_warnings"):
                return False
            files.add(frame.f_code.co_filename)
            frame = frame.f_back
        return {file for file in files if file.startswith("<cell")} == {self.shell.test_file}
