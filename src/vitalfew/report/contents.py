"""A report's figures, tables and emulators, each with the name of its file."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from vitalfew.report.comparison import by_response
from vitalfew.report.figures import figures_of, labelled, overall_figures
from vitalfew.report.files import free_stem
from vitalfew.report.names import Names
from vitalfew.report.overall import Overall
from vitalfew.report.source import Source
from vitalfew.result import Figure, Result, Table

# A response's figures take about two seconds. With more responses, only their numbers are saved.
MOST_DRAWN_RESPONSES = 24
_FIGURES_PER_PROCESS = 4  # fewer would not pay for its start


@dataclass
class Images:
    png: bytes
    pdf: bytes
    inches: tuple[float, float]


@dataclass
class FigureFile:
    figure: Figure
    stem: str  # relative to the output folder, and without .png, .pdf or .csv
    response: str  # empty for a figure of all responses
    is_drawn: bool
    images: Images | None = None  # set by `Contents.draw`


@dataclass
class TableFile:
    table: Table
    path: str  # relative to the output folder


@dataclass
class ResultFiles:
    result: Result
    figures: list[FigureFile]
    tables: list[TableFile]
    emulator: str | None


class Contents:
    """`taken` holds the stems of files that are not the report's to replace."""

    def __init__(self, source: Source, results: list[Result], taken: Iterable[str] = ()) -> None:
        self.source, self.names = source, Names(source.inputs)
        self._taken = set(taken)
        self.by_response = by_response(results)
        self.overall = Overall(results, self.names) if len(self.by_response) > 1 else None
        self.overall_figures = [
            FigureFile(figure, self._stem("figures", "overall", figure.name), "", is_drawn=True)
            for figure in (overall_figures(self.overall) if self.overall else [])
        ]
        self.overall_tables = [self._table(_ranking_table(self.overall))] if self.overall else []
        self.study_tables = [self._table(table) for table in source.tables]
        self.results = [self._result(result) for result in results]

    @property
    def figures(self) -> list[FigureFile]:
        return self.overall_figures + [file for each in self.results for file in each.figures]

    @property
    def tables(self) -> list[TableFile]:
        own = [file for each in self.results for file in each.tables]
        return self.overall_tables + self.study_tables + own

    def draw(self, cores: int = 1) -> None:
        files = [file for file in self.figures if file.is_drawn]
        figures = [labelled(file.figure, self.names, file.response) for file in files]
        for file, images in zip(files, _render_all(figures, cores), strict=True):
            file.images = images

    def _result(self, result: Result) -> ResultFiles:
        response = result.response
        owner, is_drawn = (response, result.method), len(self.by_response) <= MOST_DRAWN_RESPONSES
        return ResultFiles(
            result,
            [
                FigureFile(figure, self._stem("figures", *owner, figure.name), response, is_drawn)
                for figure in figures_of(result)
            ],
            [self._table(table, *owner) for table in result.tables],
            f"{self._stem('emulators', response)}.npz" if result.emulator else None,
        )

    def _table(self, table: Table, *owner: str) -> TableFile:
        return TableFile(table, f"{self._stem('tables', *owner, table.name)}.csv")

    def _stem(self, folder_name: str, *parts: str) -> str:
        return free_stem(folder_name, parts, self._taken)


def _ranking_table(overall: Overall) -> Table:
    caption = "Every input by its mean total index over the responses."
    return Table("overall", "Overall ranking", caption, overall.ranking.drop(columns="major"))


def _render_all(figures: list[Figure], cores: int) -> Iterator[Images]:
    processes = min(cores, len(figures) // _FIGURES_PER_PROCESS)
    if processes < 2:
        return map(_render, figures)
    with ProcessPoolExecutor(processes) as pool:
        return pool.map(_render, figures)


def _render(figure: Figure) -> Images:
    from vitalfew.plots.draw import draw  # a summary alone needs no Matplotlib

    drawn = draw(figure)
    return Images(drawn.png(), drawn.pdf(), (drawn.get_figwidth(), drawn.get_figheight()))
