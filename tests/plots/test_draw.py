import io
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from typing import get_args

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from PIL import Image
from report.examples import AWKWARD_NAMES, figure_of

from vitalfew.plots.draw import draw
from vitalfew.plots.style import styled
from vitalfew.result import Figure, FigureKind

pytestmark = pytest.mark.filterwarnings("error")

KINDS = get_args(FigureKind)
NAMED_KINDS = ["intervals", "curves", "boxes", "steps"]
LONG_NAMES = [f"{'upper_ocean_' * 8}{index}{'_mixing_rate' * 8}" for index in range(6)]


def texts(drawn):
    return [text for text in drawn.findobj(Text) if text.get_visible() and text.get_text()]


def words(drawn):
    return [text.get_text() for text in texts(drawn)]


def assert_legible(drawn):
    """All text lies inside the figure, and none covers another."""
    drawn.png()
    with styled():
        boxes = [(text.get_text(), text.get_window_extent().padded(-1.5)) for text in texts(drawn)]
    for text, box in boxes:
        assert all(drawn.bbox.contains(*corner) for corner in box.corners()), text
    for (first, one), (second, other) in combinations(boxes, 2):
        assert not one.overlaps(other), (first, second)


@pytest.mark.parametrize("kind", NAMED_KINDS)
def test_names_are_shown_as_that_text(kind):
    drawn = draw(figure_of(kind, AWKWARD_NAMES))
    assert set(AWKWARD_NAMES) <= set(words(drawn))
    assert not any(text.get_parse_math() for text in texts(drawn))
    assert drawn.pdf().startswith(b"%PDF")
    assert_legible(drawn)


@pytest.mark.parametrize("kind", KINDS)
def test_long_names_stay_legible(kind):
    assert_legible(draw(figure_of(kind, LONG_NAMES)))


@pytest.mark.parametrize("kind", ["intervals", "boxes"])
def test_of_500_inputs_the_first_and_the_selected_are_shown(kind):
    figure = figure_of(kind, [f"x{index}" for index in range(500)])
    figure.data["selected"] |= figure.data["label"] == "x400"
    drawn = draw(figure)
    shown = [word for word in words(drawn) if word.startswith("x")]
    assert shown == [f"x{index}" for index in [*range(30), 400]]
    assert "Showing 31 of 500 rows." in words(drawn)
    assert_legible(drawn)


def test_curves_say_how_many_inputs_they_leave_out():
    drawn = draw(figure_of("curves", [f"x{index}" for index in range(40)]))
    assert len(drawn.axes) == 16
    assert "Showing 16 of 40 inputs." in words(drawn)
    assert_legible(drawn)


def test_bars_and_intervals_lie_at_the_numbers_top_down():
    data = pd.DataFrame(
        {"label": ["b", "a"], "value": [0.5, -2], "low": [0.25, -3], "high": [1, 0]}
    )
    (axes,) = draw(Figure("f", "intervals", "T", "", data)).axes
    bars, spans = axes.collections
    extents = [path.get_extents() for path in bars.get_paths()]
    assert [(box.x0, box.x1) for box in extents] == [(0, 0.5), (-2, 0)]
    assert np.array(spans.get_segments()).tolist() == [[[0.25, 0], [1, 0]], [[-3, 1], [0, 1]]]
    assert axes.yaxis_inverted()
    assert {text.get_text(): text.get_position()[1] for text in axes.texts[:2]} == {"b": 0, "a": 1}


def test_boxes_share_their_rows_whatever_the_order_in_each_panel():
    rows = [("P", "a", 0, 1, 2, 3, 4), ("P", "b", 1, 2, 3, 4, 5), ("Q", "b", 5, 6, 7, 8, 9)]
    data = pd.DataFrame(rows, columns=["panel", "label", "low", "q1", "median", "q3", "high"])
    whiskers, box, median = draw(Figure("f", "boxes", "T", "", data)).axes[1].collections
    assert whiskers.get_segments()[0].tolist() == [[5, 1], [9, 1]]
    assert box.get_paths()[0].get_extents().intervalx.tolist() == [6, 8]
    assert median.get_segments()[0][:, 0].tolist() == [7, 7]


def test_predictions_are_drawn_against_observations():
    data = pd.DataFrame({"observed": [1, 2, 3], "predicted": [4, 5, 7]})
    (axes,) = draw(Figure("f", "agreement", "T", "", data)).axes
    assert axes.lines[0].get_xydata().tolist() == [[1, 4], [2, 5], [3, 7]]
    assert axes.get_xlim() == axes.get_ylim()


def test_cp_shows_the_line_cp_equals_p_and_is_not_flattened_by_hopeless_models():
    rows = [(3, 2.5, "best"), (4, 5, "promising"), (2, 9000, "promising"), (3, 2, "boundary")]
    data = pd.DataFrame(rows, columns=["size", "cp", "part"])
    (axes,) = draw(Figure("f", "cp", "T", "", data)).axes
    marked = {line.get_marker(): line.get_xydata().tolist() for line in axes.lines}
    (dashed,) = (line for line in axes.lines if line.is_dashed())
    assert np.array_equal(*dashed.get_data())
    assert marked["*"] == [[3, 2.5]]
    assert marked["^"] == [[2, axes.get_ylim()[1]]]
    assert axes.get_ylim()[1] < 10


@pytest.mark.parametrize("levels", [["high", "low"], [f"treatment {n}" for n in range(20)]])
def test_categories_are_named_on_their_axis(levels):
    at = np.arange(len(levels))
    fitted = pd.DataFrame({"input": "c", "part": "curve", "x": at, "y": at, "level": levels})
    numeric = figure_of("curves", ["a"])
    drawn = draw(replace(numeric, data=pd.concat([fitted, numeric.data])))
    assert [label.get_text() for label in drawn.axes[0].get_xticklabels()] == levels
    assert_legible(drawn)


def test_one_wild_value_is_marked_and_does_not_flatten_the_curve():
    figure = figure_of("curves", ["a"])
    figure.data.iloc[-1, figure.data.columns.get_loc("y")] = 1e6
    drawn = draw(figure)
    assert drawn.axes[0].get_ylim()[1] < 2
    assert "Triangles mark points beyond the axis." in words(drawn)


@pytest.mark.parametrize(("shift", "factor"), [(1e9, 1), (0, 1e-12), (-5e7, 1e6)])
def test_shifted_and_scaled_units_stay_legible(shift, factor):
    figure = figure_of("curves", list("abcd") * 2 + list("efg"))
    figure.data[["x", "y", "low", "high"]] = shift + factor * figure.data[["x", "y", "low", "high"]]
    assert_legible(draw(figure))


@pytest.mark.parametrize("kind", ["curves", "agreement", "cp"])
def test_50000_points_make_small_files_and_say_so(kind):
    drawn = draw(figure_of(kind, ["a", "b", "c"], points=50_000))
    assert len(drawn.png()) < 400_000
    assert len(drawn.pdf()) < 150_000
    assert any(word.startswith("A random") for word in words(drawn))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("value", [np.nan, None, np.inf, 0.0, 192.53])
def test_missing_and_constant_numbers_are_drawn(kind, value):
    figure = figure_of(kind, ["a"], points=12)
    figure.data[list(figure.data.select_dtypes("number"))] = value
    drawn = draw(figure)
    assert figure.title in words(drawn)
    assert drawn.pdf().startswith(b"%PDF")


@pytest.mark.parametrize("kind", KINDS)
def test_empty_data_is_said_to_be_empty(kind):
    drawn = draw(Figure("f", kind, "T", "", pd.DataFrame()))
    assert words(drawn) == ["T", "There is nothing to show."]
    assert_legible(drawn)


def test_the_users_settings_neither_change_nor_leak_in():
    figure = figure_of("curves", ["$a$", "b"])
    expected = draw(figure).png()
    theirs = {"text.usetex": True, "font.size": 30, "axes.grid": True, "figure.autolayout": True}
    with mpl.rc_context(theirs):
        before = mpl.rcParams.copy()
        assert draw(figure).png() == expected
        assert dict.items(mpl.rcParams) == dict.items(before)


def test_a_notebook_gets_a_picture_and_savefig_works():
    drawn = draw(figure_of("intervals", AWKWARD_NAMES))
    png, _ = drawn._repr_png_()
    saved = io.BytesIO()
    drawn.savefig(saved, format="png")
    picture = np.asarray(Image.open(io.BytesIO(png)))
    assert picture.std() > 0
    assert np.array_equal(picture, np.asarray(Image.open(saved).convert("RGB")))


def test_pyplot_is_not_imported():
    code = "import sys, vitalfew.plots.draw; sys.exit('matplotlib.pyplot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
