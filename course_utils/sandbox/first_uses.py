"""What a library does only on its first use, done once in the warm server and not in each fork."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits


def use_libraries(modules: list[str], figures: bool) -> None:
    packages = {name.partition(".")[0] for name in modules}
    with threadpool_limits(1):  # A pool of threads would not survive the fork.
        data = _table() if "pandas" in packages else np.eye(2)
        if "sklearn" in packages:
            _fit(data)
        if figures:
            _draw()


def _fit(data: Any) -> None:
    """It looks through every installed package for plugins and for pools of threads."""
    from sklearn.cluster import KMeans
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    make_pipeline(StandardScaler(), KMeans(2, random_state=0)).fit(data).predict(data)


def _table() -> Any:
    import pandas as pd

    table = pd.DataFrame({"key": [0, 1], "value": [0.0, 1.0]})
    table.merge(table.groupby("key", as_index=False).mean()).describe().to_html()
    return table


def _draw() -> None:
    """Load the fonts, the renderer and the parser of formulas."""
    import matplotlib.pyplot as plt

    plt.plot([0, 1], label="$x^2$")
    plt.title("title")
    plt.legend()
    plt.show()
