"""Packages for other systems, and a Windows Python under Wine. Both are kept in the user's cache."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from course_utils.files import digest
from tests.support import ROOT, run
from tests.systems import random_dll

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ml-course-tests"
WINDOWS = "x86_64-pc-windows-msvc"
PYTHON = "3.11"  # Later ones do not run under Wine 8.


def cached(name, make):
    """The folder of this name, which `make` fills once."""
    folder = CACHE / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{name}.lock"):
        if not (folder / ".made").exists():
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            (folder / ".made").touch()
    return folder


def resolved(platform):
    """The pins of the default install on another system, with wheels alone.

    pip cannot say, since even with `--platform` it reads markers as this system's.
    """
    said = run(
        *("uv", "pip", "compile", "-q", "--no-header", "--no-annotate", "--only-binary=:all:"),
        *("--python-platform", platform, "--python-version", PYTHON, "--python", sys.executable),
        *("-c", "constraints.txt", "pyproject.toml"),
        cwd=ROOT,
    )
    return [line for line in said.splitlines() if "==" in line]


def windows_python():
    """A folder with Windows' python.exe, the course's dependencies, and what installs it."""
    pins = [*resolved(WINDOWS), "pip", "hatchling"]
    pins += ["pathspec", "pluggy", "tomlkit", "trove-classifiers"]  # hatchling's own.

    def make(folder):
        run(
            *("micromamba", "create", "-qy", "-p", folder, "--platform", "win-64"),
            *("-c", "conda-forge", f"python={PYTHON}"),
            cwd=CACHE,
        )
        shutil.rmtree(folder / "lib", ignore_errors=True)  # Wine could take it for Lib.
        run(
            *(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--only-binary=:all:"),
            *("--platform", "win_amd64", "--python-version", PYTHON, "-c", "constraints.txt"),
            *("--target", folder / "Lib" / "site-packages", *pins),
            cwd=ROOT,
        )

    return cached(f"windows-{digest(pins)}", make)


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


@contextmanager
def wine(python, prefix):
    """The environment for `wine` of a new Windows 10, all of whose processes end with the block."""
    inherited = {name: os.environ[name] for name in ("HOME", "PATH") if name in os.environ}
    env = inherited | {
        "LC_ALL": "C.UTF-8",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "WINEDEBUG": "-all",
        # Python's own C runtime, and no .NET, browser or entries in the desktop's menus.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
        "WINEPATH": on_windows(python / "Library" / "bin"),
        "WINEPREFIX": str(prefix),
    }
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    prefix.mkdir(exist_ok=True)
    # Wine's services would otherwise start with each command, and hold its pipes open.
    subprocess.run(["wineserver", "--persistent=120"], check=True, **quiet)
    try:
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, timeout=600, **quiet)
        if not (library := prefix / "drive_c/windows/system32" / random_dll.NAME).exists():
            library.write_bytes(random_dll.image())
        yield env
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)  # That of this prefix alone.
