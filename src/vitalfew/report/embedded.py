"""The pictures and downloads that the page carries within itself, as data URLs."""

from base64 import b64encode
from dataclasses import dataclass
from urllib.parse import quote

import pandas as pd

from vitalfew.report.contents import FigureFile
from vitalfew.tables.write import csv_text

_BYTES_FOR_FIGURES = 2_000_000  # with many responses, so that the page can go by e-mail
_MOST_CELLS = 20_000  # of a table that is offered for download


@dataclass
class EmbeddedFigure:
    png: str
    pdf: str
    csv: str

    @property
    def size(self) -> int:
        return len(self.png) + len(self.pdf) + len(self.csv)


def embedded_figures(files: list[FigureFile], *, keep_all: bool) -> dict[str, EmbeddedFigure]:
    """By stem. Figures of one name are in for every response or for none, the first name always."""
    by_name: dict[str, dict[str, EmbeddedFigure]] = {}
    for file in files:
        if file.images:
            by_name.setdefault(file.figure.name, {})[file.stem] = EmbeddedFigure(
                data_url("image/png", file.images.png),
                data_url("application/pdf", file.images.pdf),
                csv_url(file.figure.data),
            )
    chosen: dict[str, EmbeddedFigure] = {}
    for alike in by_name.values():
        size = sum(figure.size for figure in (chosen | alike).values())
        if keep_all or not chosen or size <= _BYTES_FOR_FIGURES:
            chosen |= alike
    return chosen


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def csv_url(table: pd.DataFrame) -> str:
    return f"data:text/csv;charset=utf-8,{quote(csv_text(table), safe=',')}"


def csv_url_if_small(table: pd.DataFrame) -> str:
    return csv_url(table) if table.size <= _MOST_CELLS else ""
