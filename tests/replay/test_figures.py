"""The figures that a marker sees in `autograded/`, beside those that Jupyter would show."""

import io

import numpy as np
import pytest
from IPython.core.pylabtools import print_figure
from matplotlib.figure import Figure
from PIL import Image

from coursekit.replay.figures import png

TOUCHES = {
    "labels": lambda figure, axes: axes.set(xlabel="across", ylabel="up", title="A title"),
    "a legend far outside": lambda figure, axes: axes.legend(bbox_to_anchor=(1.8, 1)),
    "a title above the canvas": lambda figure, axes: figure.suptitle("Above", y=1.2),
    "long tick labels": lambda figure, axes: axes.set_xticks([0], ["long " * 9], rotation=90),
    "a colour bar": lambda figure, axes: figure.colorbar(axes.imshow(np.eye(3))),
    "a constrained layout": lambda figure, axes: figure.set_layout_engine("constrained"),
    "axes that fill the canvas": lambda figure, axes: axes.set_position([0, 0, 1, 1]),
    "three dimensions": lambda figure, axes: figure.add_subplot(122, projection="3d"),
    "an odd size": lambda figure, axes: figure.set(size_inches=(4.337, 3.111), dpi=133),
}


def drawn(touch):
    figure = Figure()
    axes = figure.subplots()
    axes.plot([0, 1, 0.5], label="a line")
    touch(figure, axes)
    return figure


def ink(data):
    """The picture's darkness, without its blank margin."""
    dark = 255 - np.asarray(Image.open(io.BytesIO(data)).convert("L"), dtype=float)
    rows, columns = np.nonzero(dark > 100)
    return dark[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


@pytest.mark.parametrize("touch", TOUCHES.values(), ids=TOUCHES)
def test_nothing_that_jupyter_shows_is_cut_off_or_left_over(touch):
    png(drawn(lambda figure, axes: axes.set_facecolor("black")))
    ours, jupyters = ink(png(drawn(touch))), ink(print_figure(drawn(touch)))
    assert ours.shape == pytest.approx(jupyters.shape, abs=2)
    assert ours.sum() == pytest.approx(jupyters.sum(), rel=0.03)


def test_an_empty_figure_shows_nothing():
    assert png(Figure()) is None
