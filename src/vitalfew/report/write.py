"""Write the files of the report."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from vitalfew.core.files import replacing, write_json, write_text
from vitalfew.report.contents import Contents
from vitalfew.report.files import GROUPS_FILE, POSITIONS_FILE, make_room, users_stems
from vitalfew.report.page import page
from vitalfew.report.source import Source
from vitalfew.report.summary import summary_of
from vitalfew.report.terminal import answer_text
from vitalfew.result import Result, selection_frame
from vitalfew.tables.write import write_csv


def write_report(folder: Path, source: Source, results: list[Result], cores: int = 1) -> None:
    """Replace the last report in `folder`, and leave the user's own files there as they are."""
    contents = Contents(source, results, users_stems(folder))
    contents.draw(cores)
    html = page(contents)
    tables, binaries = _tables(contents, results), _binaries(contents)
    make_room(folder, [*tables, *binaries])
    for path, table in tables.items():
        write_csv(folder / path, table)
    for path, content in binaries.items():
        with replacing(folder / path) as scratch:
            scratch.write_bytes(content)
    write_csv(folder / "selection.csv", selection_frame(results))
    write_text(folder / "answer.txt", answer_text(source, results))
    write_json(folder / "summary.json", summary_of(contents), indent=2)
    write_text(folder / "report.html", html)


def write_page(path: Path, source: Source, results: list[Result]) -> None:
    """Write the page, and no other file."""
    contents = Contents(source, results)
    contents.draw()
    write_text(path, page(contents))


def _tables(contents: Contents, results: list[Result]) -> dict[str, pd.DataFrame]:
    """By path, as are the `_binaries`."""
    return {
        **{file.path: file.table.data for file in contents.tables},
        **{f"{file.stem}.csv": file.figure.data for file in contents.figures},
        **_stacked(GROUPS_FILE, results, lambda result: result.groups),
        **_stacked(POSITIONS_FILE, results, lambda result: result.by_position),
    }


def _stacked(
    path: str, results: list[Result], part_of: Callable[[Result], pd.DataFrame | None]
) -> dict[str, pd.DataFrame]:
    """The results' parts under one another, each with its response in front; or no file."""
    parts = {result.response: part for result in results if (part := part_of(result)) is not None}
    return {path: pd.concat(parts, names=["response"]).reset_index("response")} if parts else {}


def _binaries(contents: Contents) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for file in contents.figures:
        if file.images:
            files |= {f"{file.stem}.png": file.images.png, f"{file.stem}.pdf": file.images.pdf}
    for each in contents.results:
        if each.emulator and each.result.emulator:
            files[each.emulator] = each.result.emulator
    return files
