"""A figure as a PNG, drawn once. Jupyter draws each twice: to find its edges, and to show it."""

import functools
import io
from typing import cast

import numpy as np
from IPython.core.pylabtools import print_figure
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

MARGIN_INCHES = 0.1


def png(figure: Figure) -> bytes | None:
    """What Jupyter would show, to within its margin. An empty figure shows nothing."""
    if not figure.axes and not figure.lines:
        return None
    width, height = map(int, figure.bbox.size)
    renderer = _renderer(width, height, figure.dpi)
    renderer.clear()
    figure.draw(renderer)
    drawn = figure.get_tightbbox(renderer)
    shown = drawn.padded(MARGIN_INCHES)
    if not all(figure.bbox_inches.contains(*corner) for corner in drawn.get_points()):
        return cast(bytes, print_figure(figure, bbox_inches=shown))  # As with a legend outside.
    inside = cast(Bbox, Bbox.intersection(shown, figure.bbox_inches))
    left, bottom, right, top = (int(edge * figure.dpi) for edge in inside.extents)
    pixels = np.asarray(renderer.buffer_rgba())[max(0, height - top) : height - bottom, left:right]
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png", compress_level=1)
    return file.getvalue()


@functools.lru_cache(maxsize=1)
def _renderer(width: int, height: int, dpi: float) -> RendererAgg:
    """matplotlib remembers the sizes of labels by renderer, so figures of one size share one."""
    return RendererAgg(width, height, dpi)
