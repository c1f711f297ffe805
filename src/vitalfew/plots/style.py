"""The one style, applied to our figures alone."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from PIL import Image

# Okabe and Ito's colours, which readers with any common colour blindness tell apart.
BLUE, ORANGE, VERMILION = "#0072b2", "#e69f00", "#d55e00"
SERIES_COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", VERMILION)
INK, MUTED, GREY, FAINT = "#1c2733", "#5d6b79", "#98a4b0", "#e6eaee"
TEXT, SMALL = 10.0, 8.5  # points
DPI = 170

# For the scripts that Matplotlib's own font lacks, where they are installed.
_FURTHER_FONTS = (
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
)
_STYLED_GROUPS = ("axes.", "font.", "grid.", "lines.", "patch.", "text.", "xtick.", "ytick.")


@contextmanager
def styled() -> Iterator[None]:
    """Hold the user's own Matplotlib settings off while a figure is built or rendered."""

    def worth_logging(record: logging.LogRecord) -> bool:
        return "font weight" not in record.getMessage()  # few of the further fonts have a bold

    font_log = logging.getLogger("matplotlib.font_manager")
    with mpl.rc_context(_settings()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not")
        font_log.addFilter(worth_logging)
        try:
            yield
        finally:
            font_log.removeFilter(worth_logging)


class StyledFigure(Figure):
    """Keeps its style when it is saved later, and shows in a notebook without pyplot."""

    def draw(self, renderer: RendererBase) -> None:
        with styled():
            super().draw(renderer)

    def png(self) -> bytes:
        canvas = FigureCanvasAgg(self)
        canvas.draw()
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        file = io.BytesIO()
        image.save(file, "png", compress_level=2, dpi=(self.dpi, self.dpi))
        return file.getvalue()

    def pdf(self) -> bytes:
        file = io.BytesIO()
        with styled():
            self.savefig(file, format="pdf", metadata={"CreationDate": None})
        return file.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": round(100 * self.get_figwidth())}


@cache
def _settings() -> dict[Any, Any]:
    installed = {font.name for font in fontManager.ttflist}
    defaults = {
        key: mpl.rcParamsDefault[key]
        for key in mpl.rcParamsDefault
        if key.startswith(_STYLED_GROUPS)
    }
    return defaults | {
        "font.family": ["DejaVu Sans", *(name for name in _FURTHER_FONTS if name in installed)],
        "font.size": TEXT,
        "text.color": INK,
        "text.parse_math": False,
        "axes.axisbelow": True,
        "axes.edgecolor": GREY,
        "axes.facecolor": "none",
        "axes.labelcolor": INK,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titley": 1.0,  # a fixed place spares a search for one at every rendering
        "grid.color": FAINT,
        "xtick.color": GREY,
        "xtick.labelcolor": MUTED,
        "xtick.labelsize": SMALL,
        "ytick.color": GREY,
        "ytick.labelcolor": MUTED,
        "ytick.labelsize": SMALL,
    }
