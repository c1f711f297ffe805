import io
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from typing import get_args
from unittest import mock

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image
from report.examples import AWKWARD_NAMES, figure_of

from vitalfew.plots.draw import draw
from vitalfew.plots.style import styled
from vitalfew.result import Figure, FigureKind

pytestmark = pytest.mark.filterwarnings("error")

KINDS = get_args(FigureKind)
NAMED_KINDS = ["shares", "intervals", "curves", "boxes", "steps", "heatmap"]
LONG_NAMES = [f"{'upper_ocean_' * 8}{index}{'_mixing_rate' * 8}" for index in range(3)]


def texts(drawn):
    """Those that are drawn, which leaves out the ticks beyond an axis's ends."""
    seen = []
    with mock.patch.object(Text, "draw", lambda text, renderer: seen.append(text)):
        FigureCanvasAgg(drawn).draw()
    return [text for text in seen if text.get_visible() and text.get_text()]


def words(drawn):
    return [text.get_text() for text in texts(drawn)]


def notes(drawn):
    return drawn.legends[0].get_title().get_text().replace("\n", " ")


def assert_legible(drawn):
    """All text lies inside the figure, and none covers another."""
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
    assert_legible(drawn)


def test_a_pdf_has_no_type_3_font_however_it_is_saved():
    drawn, saved = draw(figure_of("shares", AWKWARD_NAMES)), io.BytesIO()
    drawn.savefig(saved, format="pdf")
    for pdf in (drawn.pdf(), saved.getvalue()):
        assert b"/Type3" not in pdf
        assert b"/FontFile2" in pdf


@pytest.mark.parametrize("kind", ["shares", "curves"])
def test_long_names_are_whole(kind):
    names = [f"vertical_mixing_coefficient_of_the_ocean_layer_{end}" for end in ("upper", "lower")]
    shown = [word.replace("\n", "") for word in words(draw(figure_of(kind, names)))]
    assert set(names) < set(shown)


@pytest.mark.parametrize(
    ("low", "high"), [(0.9, 1.1), (0.5, 2), (2.1, 9), (3, 200), (2e-4, 0.08), (1e-9, 1e3)]
)
def test_a_logarithmic_axis_is_marked_and_has_ticks(low, high):
    x = np.geomspace(low, high, 20)
    data = pd.DataFrame({"input": "k", "part": "curve", "x": x, "y": np.log(x), "log": True})
    drawn = draw(Figure("f", "curves", "T", "", pd.concat(data.assign(input=n) for n in "abc")))
    axes = drawn.axes[0]
    assert (axes.get_xscale(), axes.get_xlabel()) == ("log", "a\n(logarithmic axis)")
    ticks = [tick for tick in axes.get_xticklabels() if tick in texts(drawn)]
    assert len(ticks) >= 2
    assert [
        float(tick.get_text().replace("\N{MINUS SIGN}", "-")) for tick in ticks
    ] == pytest.approx([tick.get_position()[0] for tick in ticks])
    assert_legible(drawn)


def test_a_heatmap_puts_each_share_at_its_position():
    rows = [("b", 10, 0.9, 4), ("b", 0, 0.1, 1), ("a", 0, 0.8, 1), ("b", 2, 0.5, 9)]
    data = pd.DataFrame(rows, columns=["input", "position", "total", "variance"])
    above, axes, _ = draw(Figure("f", "heatmap", "T", "", data)).axes
    assert above.lines[0].get_xydata().tolist() == [[0, 1], [2, 3], [10, 2]]
    (cells,) = axes.collections
    assert cells.get_array().tolist() == [[0.1, 0.5, 0.9], [0.8, None, None]]
    assert cells.get_coordinates()[0, :, 0].tolist() == [-1, 1, 6, 14]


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
    assert "Showing 31 of 500 rows." in notes(drawn)
    assert_legible(drawn)


def test_curves_say_how_many_inputs_they_leave_out():
    drawn = draw(figure_of("curves", [f"x{index}" for index in range(19)]))
    assert len(drawn.axes) == 18
    assert "Showing 18 of 19 inputs." in notes(drawn)
    assert_legible(drawn)


def test_bars_and_intervals_lie_at_the_numbers_top_down():
    data = pd.DataFrame(
        {"label": ["b", "a"], "value": [0.5, -2], "low": [0.25, -3], "high": [1, 0]}
    )
    (axes,) = draw(Figure("f", "intervals", "T", "", data)).axes
    (spans,) = axes.collections
    assert [(bar.get_x(), bar.get_width()) for bar in axes.patches] == [(0, 0.5), (0, -2)]
    assert np.array(spans.get_segments()).tolist() == [[[0.25, 0], [1, 0]], [[-3, 1], [0, 1]]]
    assert axes.yaxis_inverted()
    assert [label.get_text() for label in axes.get_yticklabels()] == ["b", "a"]


def test_boxes_share_their_rows_whatever_the_order_in_each_panel():
    rows = [("P", "a", 0, 1, 2, 3, 4), ("P", "b", 1, 2, 3, 4, 5), ("Q", "b", 5, 6, 7, 8, 9)]
    data = pd.DataFrame(rows, columns=["panel", "label", "low", "q1", "median", "q3", "high"])
    axes = draw(Figure("f", "boxes", "T", "", data)).axes[1]
    whiskers, median = axes.collections
    assert whiskers.get_segments()[0].tolist() == [[5, 1], [9, 1]]
    assert axes.patches[0].get_bbox().intervalx.tolist() == [6, 8]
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
    figure = figure_of("curves", list("abc"))
    figure.data[["x", "y", "low", "high"]] = shift + factor * figure.data[["x", "y", "low", "high"]]
    assert_legible(draw(figure))


@pytest.mark.parametrize("kind", ["curves", "agreement", "cp"])
def test_50000_points_make_small_files_and_say_so(kind):
    drawn = draw(figure_of(kind, ["a", "b", "c"], points=50_000))
    assert len(drawn.png()) < 400_000
    assert len(drawn.pdf()) < 150_000
    assert "A random" in notes(drawn)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("value", [None, 0.0])
def test_missing_and_constant_numbers_are_drawn(kind, value):
    figure = figure_of(kind, ["a"], points=12)
    numbers = list(figure.data.select_dtypes("number"))
    figure.data[numbers] = value
    if value is None:
        figure.data[numbers[-1]] = np.inf
    drawn = draw(figure)
    assert figure.title in words(drawn)


@pytest.mark.parametrize("kind", KINDS)
def test_empty_data_is_said_to_be_empty(kind):
    drawn = draw(Figure("f", kind, "T", "", pd.DataFrame()))
    assert set(words(drawn)) == {"T", "There is nothing to show."}
    assert_legible(drawn)


def test_the_users_settings_neither_change_nor_leak_in():
    figure = figure_of("curves", ["$a$"])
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
    picture = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    assert picture.std() > 0
    assert np.abs(picture - np.asarray(Image.open(saved).convert("RGB"), float)).max() < 16


def test_pyplot_is_not_imported():
    code = "import sys, vitalfew.plots.draw; sys.exit('matplotlib.pyplot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
