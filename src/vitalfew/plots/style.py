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
WIDTH = 6.7  # inches, a journal's full text width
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
_STYLED_GROUPS = (
    *("axes.", "figure.", "font.", "grid.", "legend.", "lines.", "patch.", "savefig."),
    *("text.", "xtick.", "ytick."),
)
# Journals refuse the default, Type 3.
_TRUETYPE_FONTS: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42}


@contextmanager
def styled() -> Iterator[None]:
    """Hold the user's own Matplotlib settings off while a figure is built or rendered."""
    font_log = logging.getLogger("matplotlib.font_manager")
    level = font_log.level
    with mpl.rc_context(_settings()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not")
        font_log.setLevel(logging.ERROR)  # it remarks on further fonts that lack the normal weight
        try:
            yield
        finally:
            font_log.setLevel(level)


class StyledFigure(Figure):
    """Keeps its style when it is saved later, and shows in a notebook without pyplot."""

    def draw(self, renderer: RendererBase) -> None:
        with styled():
            super().draw(renderer)

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with mpl.rc_context(_TRUETYPE_FONTS):
            super().savefig(*args, **kwargs)

    def png(self) -> bytes:
        """With a palette of 256 colours, which makes the file a third of the size."""
        canvas = FigureCanvasAgg(self)
        canvas.draw()
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        file = io.BytesIO()
        image = image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        image.save(file, "png", dpi=(self.dpi, self.dpi))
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
        "axes.formatter.limits": (-3, 6),
        "axes.labelcolor": INK,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titley": 1.0,  # a fixed place spares a search for one at every rendering
        "axes.titlesize": TEXT,
        "grid.color": FAINT,
        "legend.fontsize": SMALL,
        "legend.frameon": False,
        "legend.title_fontsize": SMALL,
        "xtick.color": GREY,
        "xtick.labelcolor": MUTED,
        "xtick.labelsize": SMALL,
        "ytick.color": GREY,
        "ytick.labelcolor": MUTED,
        "ytick.labelsize": SMALL,
    }
