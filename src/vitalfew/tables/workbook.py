"""Rows of cells from an xlsx workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from vitalfew.core.errors import UserError, listing, suggest
from vitalfew.tables.cells import cell_text
from vitalfew.tables.header import HEAD_ROWS, Row, is_number
from vitalfew.tables.limits import MAX_WORKBOOK_MEGABYTES, check_bytes, check_size


@contextmanager
def open_sheet(path: Path, name: str | None) -> Iterator[tuple[Iterator[Row], str]]:
    """The rows, and the name of their sheet."""
    # openpyxl warns of styles and extensions, which hold no data.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore", category=UserWarning):
        with _refusing_damage():
            parts = zipfile.ZipFile(file).infolist()
            if not any(part.filename.startswith("xl/") for part in parts):
                raise UserError(
                    "It is a zip archive or an ods file. Unpack it, or save it as xlsx."
                )
            size = sum(part.file_size for part in parts)
            check_bytes(size, MAX_WORKBOOK_MEGABYTES, "Save it as CSV or Parquet.")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            sheet = _choose(book.worksheets, name)
            yield _rows(sheet), sheet.title


def _choose(sheets: list[Any], name: str | None) -> Any:
    if name is not None:
        for sheet in sheets:
            if sheet.title.casefold() == name.casefold():
                return sheet
        raise UserError(f"It has no sheet {name!r}. {suggest(name, (s.title for s in sheets))}")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if not visible:
        raise UserError("It shows no sheet of cells. Name a hidden one with --sheet.")
    tables = visible if len(visible) == 1 else list(filter(_holds_table, visible))
    if len(tables) > 1:
        titles = listing(repr(sheet.title) for sheet in tables)
        raise UserError(f"Several sheets hold a table: {titles}. Choose one with --sheet.")
    return (tables or visible)[0]


def _holds_table(sheet: Any) -> bool:
    return sum(sum(map(is_number, cells)) for _, cells in islice(_rows(sheet), HEAD_ROWS)) > 1


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record them wrongly
    width = 0
    with _refusing_damage():
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = ["" if value is None else cell_text(value) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            width = max(width, len(cells))
            check_size(number, width if cells else 0)
            yield number, cells


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error type for a damaged file
        raise UserError(
            f"It is damaged, or not an xlsx workbook ({error}). Save it again as xlsx or CSV."
        ) from error
