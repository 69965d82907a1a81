"""The distributions that must be installed for a notebook to run."""

import functools
import importlib.metadata
import json
import sys
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from course_utils.authoring.kit import KIT, imported_modules, lesson_files, python_in
from course_utils.layout import PACKAGE
from coursekit.checks.codec import holds_pandas
from coursekit.checks.sheet import SUFFIX

# Looking up any other module reads the metadata of every installed package, which is slow.
USUAL = {name: [name] for name in ("matplotlib", "numpy", "pandas", "scipy")} | {
    "sklearn": ["scikit-learn"],
    "mpl_toolkits": ["matplotlib"],
    "cycler": ["matplotlib"],
}
OF_THE_KIT = {"ipython", "matplotlib", "numpy", "psutil"}  # For `check` and `check.saved()`.


def distributions(cells: Iterable[str], support: Mapping[str, bytes]) -> tuple[set[str], set[str]]:
    """What this code needs, with the files beside it, its public checks and the kit's modules.

    The second set holds the imported modules that no installed distribution provides.
    """
    sources = [*cells, *python_in(support)]
    for sheet in (json.loads(data) for name, data in support.items() if name.endswith(SUFFIX)):
        for check in sheet["exercises"].values():
            sources += [check.get(part, "") for part in ("driver", "view", "loader")]
            sources += [*check.get("metric", [])[:1], "import pandas" * holds_pandas(check)]
    sources += [p.read_text(encoding="utf-8") for p in lesson_files(sources) if p.suffix == ".py"]
    own = {PurePath(name).parts[0].removesuffix(".py") for name in support if name.endswith(".py")}
    own |= {PACKAGE.name, KIT.name, *sys.stdlib_module_names}
    modules = {module.partition(".")[0] for module in imported_modules(sources)} - own
    providers = {module: USUAL.get(module) or _installed().get(module, []) for module in modules}
    found = {name.lower().replace("_", "-") for names in providers.values() for name in names}
    return found | OF_THE_KIT, {module for module, names in providers.items() if not names}


@functools.cache
def _installed() -> Mapping[str, list[str]]:
    return importlib.metadata.packages_distributions()
