"""How nbgrader's exchange finds the way back to a student.

`release_feedback` names each page after a secret that came with the hand-in, and the page's own
name. `fetch_feedback` asks for one page for each notebook at the top of that hand-in, and the
Assignment List shows a link only when it has them all.
"""

import contextlib
from dataclasses import dataclass
from pathlib import Path

SECRET = "submission_secret.txt"
MAX_SECRET_BYTES = 1000


@dataclass(frozen=True)
class HubAddress:
    secret: bytes
    notebooks: list[str]


def address_folder(folder: Path) -> Path:
    """Beside a folder in `submitted/`: what is kept of a hand-in that only asks for feedback."""
    return folder.with_name(f".{folder.name}.address")


def hub_address(folder: Path) -> HubAddress | None:
    """None unless `nbgrader submit` sent it. It is found even where the work cannot be read."""
    path = (folder if folder.exists() else address_folder(folder)) / SECRET
    with contextlib.suppress(OSError):
        if path.is_file() and not (path.is_symlink() or folder.is_symlink()):
            secret = path.read_bytes() if path.stat().st_size <= MAX_SECRET_BYTES else b""
            # One that is empty, or is not text, would stop the release for the whole class.
            if secret and secret.isascii():
                return HubAddress(secret, [each.stem for each in path.parent.glob("[!.]*.ipynb")])
    return None
