"""Digests, and writes that leave a file either old or new."""

import hashlib
import io
import json
import os
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

PACKED = (".gz", ".npz", ".zip")  # To compress these again takes time and gains nothing.


def digest(value: Any) -> str:
    """A short fingerprint of bytes, or of anything that JSON can hold."""
    data = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(
            content.encode(errors="replace") if isinstance(content, str) else content
        )
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_zip(path: Path, entries: Iterable[tuple[str, bytes]]) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries:
            archive.writestr(name, content, zipfile.ZIP_STORED if name.endswith(PACKED) else None)
    write(path, packed.getvalue())


def write_folder(folder: Path, contents: dict[str, bytes]) -> None:
    """Replace a folder. Whenever this is stopped, the folder is whole or absent."""
    new, old = (folder.with_name(f".{folder.name}.{age}") for age in ("new", "old"))
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    new.mkdir(parents=True)
    for name, data in contents.items():
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        (new / name).write_bytes(data)
    if folder.exists():
        folder.rename(old)
    os.replace(new, folder)
    shutil.rmtree(old, ignore_errors=True)
