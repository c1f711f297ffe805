"""A finished study, as `vitalfew.run` and `vitalfew.load` return it."""

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from vitalfew.core.errors import UserError, listing, suggest
from vitalfew.core.files import read_json
from vitalfew.report.comparison import by_response
from vitalfew.report.figures import plot
from vitalfew.report.read import read_report
from vitalfew.report.source import Source
from vitalfew.report.terminal import answer_text
from vitalfew.report.write import write_page
from vitalfew.result import Result, selection_frame
from vitalfew.tables.write import read_written_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from vitalfew.gp.model.emulator import Emulator


class FinishedStudy:
    """A study's answer, held in memory. Printing it shows the short answer.

    Attributes
    ----------
    selection
        A row for each response, method and input, as in selection.csv.
    runs
        A row for each simulator run, as in runs.csv. None for a table.
    summary
        The content of summary.json.
    """

    def __init__(
        self,
        source: Source,
        results: list[Result],
        summary: dict[str, Any],
        runs: pd.DataFrame | None,
    ) -> None:
        self._source, self._results = source, results
        self.selection = selection_frame(results)
        self.runs, self.summary = runs, summary

    def __repr__(self) -> str:
        return answer_text(self._source, self._results)

    @property
    def responses(self) -> list[str]:
        return list(dict.fromkeys(result.response for result in self._results))

    @property
    def emulated(self) -> list[str]:
        """The responses that have an emulator."""
        return [result.response for result in self._results if result.emulator]

    def selected(self, response: str | None = None, method: str | None = None) -> list[str]:
        """The selected inputs, the most important first."""
        return self._result(response, method).selected

    def emulator(self, response: str | None = None) -> "Emulator":
        """The fitted stand-in for the model, which predicts the response at new points."""
        results = self._results_of(response)
        for result in results:
            if result.emulator:
                from vitalfew.gp.model.emulator import Emulator

                return Emulator.load(BytesIO(result.emulator))
        raise UserError(
            f"The study has no emulator of {results[0].response!r}. The method gp saves one from "
            "version 0.3.0 on. Run the study again with it: no simulator run is repeated."
        )

    def plot(
        self, name: str | None = None, response: str | None = None, method: str | None = None
    ) -> "Figure":
        """One of the report's figures, by default the first, as a Matplotlib figure."""
        return plot(self._result(response, method), name, self._source.inputs)

    def report(self, path: str | PathLike[str] = "report.html") -> Path:
        """Write the report as one HTML file, and return its path."""
        write_page(Path(path), self._source, self._results)
        return Path(path)

    def _result(self, response: str | None, method: str | None) -> Result:
        by_method = {result.method: result for result in self._results_of(response)}
        if method is not None and method not in by_method:
            raise UserError(f"The study has no method {method!r}. {suggest(method, by_method)}")
        return by_method[method or next(iter(by_method))]

    def _results_of(self, response: str | None) -> list[Result]:
        if response is None and len(self.responses) > 1:
            raise UserError(f"Name one of the responses: {listing(self.responses)}.")
        if response is not None and response not in self.responses:
            known = suggest(response, self.responses)
            raise UserError(f"The study has no response {response!r}. {known}")
        return by_response(self._results)[response or self.responses[0]]


def load(folder: str | PathLike[str] = "results") -> FinishedStudy:
    """Open the answer in an output folder, whichever command, method or release wrote it."""
    out = Path(folder)
    source, results = read_report(out)
    summary = read_json(out / "summary.json")
    has_runs = summary["settings"].get("simulator") and (out / "runs.csv").exists()
    runs = read_written_csv(out / "runs.csv") if has_runs else None
    return FinishedStudy(source, results, summary, runs)
