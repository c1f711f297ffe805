"""Write every file of the report."""

from pathlib import Path

import pandas as pd

from vitalfew.core.files import write_json, write_text
from vitalfew.report.attachments import save_attachments
from vitalfew.report.page import page
from vitalfew.report.source import Source
from vitalfew.report.summary import summary
from vitalfew.report.terminal import answer_text
from vitalfew.result import Result
from vitalfew.tables.write import write_csv


def write_report(folder: Path, source: Source, results: list[Result], cores: int = 1) -> None:
    """Write selection.csv, answer.txt, summary.json, report.html, figures/ and tables/."""
    write_csv(folder / "selection.csv", pd.concat(result.selection for result in results))
    write_text(folder / "answer.txt", answer_text(source, results))
    tables, saved = save_attachments(folder, source.tables, results, cores)
    write_json(folder / "summary.json", summary(source, tables, saved), indent=2)
    write_text(folder / "report.html", page(source, tables, saved))
