"""The figures and tables as files, under names that are safe on any file system."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from vitalfew.core.files import read_json, write_json
from vitalfew.plots.draw import draw
from vitalfew.result import Figure, Result, Table
from vitalfew.tables.write import write_csv

_LEDGER = ".written.json"
_FIGURES_PER_PROCESS = 8  # fewer would not pay for its start


@dataclass
class SavedFigure:
    figure: Figure
    stem: str  # relative to the output folder, and without .png, .pdf or .csv
    png: bytes
    inches: tuple[float, float]


@dataclass
class SavedTable:
    table: Table
    path: str  # relative to the output folder


@dataclass
class SavedResult:
    result: Result
    figures: list[SavedFigure]
    tables: list[SavedTable]


def save_attachments(
    folder: Path, study_tables: list[Table], results: list[Result], cores: int
) -> tuple[list[SavedTable], list[SavedResult]]:
    figures = _Shelf(folder, "figures", [".png", ".pdf", ".csv"])
    tables = _Shelf(folder, "tables", [".csv"])
    images = _render_all([figure for result in results for figure in result.figures], cores)

    def save_table(table: Table, *owner: str) -> SavedTable:
        path = tables.claim([*owner, table.name]) + ".csv"
        write_csv(folder / path, table.data)
        return SavedTable(table, path)

    def save_figure(figure: Figure, *owner: str) -> SavedFigure:
        stem = figures.claim([*owner, figure.name])
        png, pdf, inches = next(images)
        (folder / f"{stem}.png").write_bytes(png)
        (folder / f"{stem}.pdf").write_bytes(pdf)
        write_csv(folder / f"{stem}.csv", figure.data)
        return SavedFigure(figure, stem, png, inches)

    return [save_table(table) for table in study_tables], [
        SavedResult(
            result,
            [save_figure(figure, result.response, result.method) for figure in result.figures],
            [save_table(table, result.response, result.method) for table in result.tables],
        )
        for result in results
    ]


_Images = tuple[bytes, bytes, tuple[float, float]]  # PNG, PDF and the size in inches


def _render_all(figures: list[Figure], cores: int) -> Iterator[_Images]:
    processes = min(cores, len(figures) // _FIGURES_PER_PROCESS)
    if processes < 2:
        return map(_render, figures)
    with ProcessPoolExecutor(processes) as pool:
        return pool.map(_render, figures)


def _render(figure: Figure) -> _Images:
    drawn = draw(figure)
    return drawn.png(), drawn.pdf(), (drawn.get_figwidth(), drawn.get_figheight())


class _Shelf:
    """A folder cleared of what an earlier report wrote there, but not of the user's own files."""

    def __init__(self, parent: Path, name: str, suffixes: list[str]) -> None:
        self._folder = parent / name
        self._stems: list[str] = []
        ledger = self._folder / _LEDGER
        if ledger.exists():
            stale = set(read_json(ledger))
            for path in self._folder.iterdir():
                if path.stem in stale and path.suffix in suffixes:
                    path.unlink()
        write_json(ledger, self._stems)

    def claim(self, parts: Iterable[str]) -> str:
        """An unused name, recorded before its files exist so that a crash leaves no orphan."""
        stem = wanted = "_".join(map(_slug, parts))
        copy = 1
        while stem in self._stems:
            copy += 1
            stem = f"{wanted}_{copy}"
        self._stems.append(stem)
        write_json(self._folder / _LEDGER, self._stems)
        return f"{self._folder.name}/{stem}"


def _slug(name: str) -> str:
    """Lower case, since some file systems ignore case."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:48] or "unnamed"
