"""What student code may read."""

import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import coursekit

SYSTEM = [
    *(
        "/usr",
        "/bin",
        "/lib",
        "/lib64",
        "/sys/devices/system/cpu",
        "/proc/cpuinfo",
        "/proc/meminfo",
    ),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/alternatives", "/etc/mime.types"),
    *("/dev/urandom", "/dev/random", "/dev/zero"),
    # joblib counts cores by these, and fails if they exist and cannot be read.
    *(f"/sys/fs/cgroup/{n}" for n in ("cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")),
]
PACKAGE = Path(__file__).resolve().parents[1]


def readable(private: Iterable[str], extra: Iterable[str]) -> tuple[list[Path], list[Path]]:
    """The paths that may be read, and the folders that may only be listed.

    Landlock cannot deny a folder inside an allowed one, so an allowed folder that holds something
    private is replaced by its other entries.
    """
    packages = [*site.getsitepackages(), site.getusersitepackages()]
    prefixes = {sys.prefix, sys.base_prefix}
    denied = {PACKAGE, *(Path(path).resolve() for path in private)}
    denied |= {Path(folder, PACKAGE.name).resolve() for folder in [*packages, *sys.path]}
    for prefix in [*prefixes, "/usr", "/usr/local"]:  # Another Python may have a copy too.
        denied |= {
            p.resolve() for p in Path(prefix).glob(f"lib*/python*/*-packages/{PACKAGE.name}")
        }
    if (PACKAGE.parent / "autograder").is_dir():  # A checkout holds the masters too.
        denied.add(PACKAGE.parent)
    denied = {path for path in denied if path.exists()}
    python = [Path(prefix, part) for prefix in prefixes for part in ("bin", "lib", "pyvenv.cfg")]
    # Another project's editable install is on the path too. A course's own folders are not allowed.
    others = [p for p in map(Path, sys.path) if not denied.intersection(p.resolve().parents)]
    roots: list[str | Path] = [*SYSTEM, *python, *packages, *others, *coursekit.__path__, *extra]
    found = {Path(root).resolve() for root in roots if Path(root).exists()}
    allowed = {path for root in found for path in _without(root, denied)}
    listable = [Path(folder).resolve() for folder in packages if Path(folder).is_dir()]
    return sorted(path for path in allowed if allowed.isdisjoint(path.parents)), listable


def _without(root: Path, denied: set[Path]) -> Iterator[Path]:
    if root in denied:
        return
    if not any(root in path.parents for path in denied):
        yield root
        return
    for entry in root.iterdir():
        if not entry.is_symlink():  # A rule on a link would be a rule on whatever it points to.
            yield from _without(entry, denied)
