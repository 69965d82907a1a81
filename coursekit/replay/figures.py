"""A figure as a PNG, drawn once. Jupyter draws each twice: to find its edges, and to show it."""

import functools
import io
from typing import Any, cast

import numpy as np
from IPython.core.pylabtools import print_figure
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from PIL import Image

MARGIN_INCHES = 0.1


class Renderer(RendererAgg):
    """It notices text that begins off the canvas, which may leave no ink at the edge."""

    lost_text = False

    def draw_text(self, gc: Any, x: float, y: float, *args: Any, **kwargs: Any) -> None:
        self.lost_text |= not (0 <= x <= self.width and 0 <= y <= self.height)
        super().draw_text(gc, x, y, *args, **kwargs)


def png(figure: Figure) -> bytes | None:
    """What Jupyter would show, to within its margin. An empty figure shows nothing."""
    if not figure.axes and not figure.lines:
        return None
    width, height = map(int, figure.bbox.size)
    renderer = _renderer(width, height, figure.dpi)
    renderer.clear()
    renderer.lost_text = False
    figure.draw(renderer)
    pixels = np.asarray(renderer.buffer_rgba())
    ink = (colours := pixels.view(np.uint32)[:, :, 0]) != colours[0, 0]
    rows, columns = ink.any(axis=1), ink.any(axis=0)
    if renderer.lost_text or any(each[0] or each[-1] or not each.any() for each in (rows, columns)):
        edges = figure.get_tightbbox(renderer).padded(MARGIN_INCHES)
        return cast(bytes, print_figure(figure, bbox_inches=edges))  # As with a legend outside.
    margin = int(MARGIN_INCHES * figure.dpi)
    inside = [
        slice(max(0, at[0] - margin), at[-1] + margin)
        for at in map(np.flatnonzero, (rows, columns))
    ]
    file = io.BytesIO()
    Image.fromarray(pixels[*inside]).save(file, "png", compress_level=1)
    return file.getvalue()


@functools.lru_cache(maxsize=1)
def _renderer(width: int, height: int, dpi: float) -> Renderer:
    """matplotlib remembers the sizes of labels by renderer, so figures of one size share one."""
    return Renderer(width, height, dpi)
