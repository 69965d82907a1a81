"""Setting up the warm server so that student code can use pools of processes."""

import importlib
import multiprocessing.context
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np

from course_utils.sandbox import substitutes

MAX_CORES = 4  # The same on every machine, and enough that `cpu_count() - 2` is a size.


class Worker(multiprocessing.context.ForkProcess):
    """Like the new Python that joblib expects, it has real streams and its own random numbers."""

    def run(self) -> None:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        np.random.seed()
        super().run()


class Forking(multiprocessing.context.ForkContext):
    Process = Worker


def fork_joblib_workers() -> None:
    """Each would be a new Python, and spend seconds of the student's time on its imports."""
    # With psutil, joblib reads its workers' folders in /proc, which are closed.
    modules: dict[str, Any] = sys.modules
    psutil, modules["psutil"] = importlib.import_module("psutil"), None
    try:
        importlib.import_module("joblib")
    finally:
        modules["psutil"] = psutil
    vars(multiprocessing.context)["_concrete_contexts"]["loky"] = Forking()
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # A new Python has none of this, so it works alone.


def install_substitutes(root: Path) -> Path:
    """Here, and in each Python started from here, which must be able to read the result."""
    substitutes.install()
    folder = root / "startup"
    folder.mkdir()
    shutil.copyfile(substitutes.__file__, copy := folder / "sitecustomize.py")
    for path in (folder, copy):
        path.chmod(0o755)
    paths = [str(folder), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return folder


def fit_pools_to(processes: int) -> None:
    """Leave room for several pools of the default size."""
    cores = max(1, min(MAX_CORES, processes // 4))
    substitutes.show_cores(cores)
    vars(sys.modules["psutil"])["cpu_count"] = lambda logical=True: cores
