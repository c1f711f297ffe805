"""Rows of cells from an xlsx workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl

from vitalfew.core.errors import UserError, listing, suggest
from vitalfew.tables.cells import cell_text, decimal_mark
from vitalfew.tables.header import HEAD_ROWS, Row, is_number
from vitalfew.tables.layout import arrange
from vitalfew.tables.limits import MAX_WORKBOOK_MEGABYTES, check_bytes, check_size
from vitalfew.tables.options import TableOptions
from vitalfew.tables.table import Table, match_name


def read_workbook(options: TableOptions, tidy: bool) -> Table:
    # openpyxl warns of styles and extensions, which hold no data.
    with options.path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            parts = zipfile.ZipFile(file).infolist()
            if not any(part.filename.startswith("xl/") for part in parts):
                raise UserError("It is a zip archive or ods. Unpack it, or save it as xlsx.")
            check_bytes(sum(p.file_size for p in parts), MAX_WORKBOOK_MEGABYTES, "Save it as CSV.")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheet = _choose(book.worksheets, options.sheet)
            form = f"sheet {sheet.title!r}"
            table = arrange(_rows(sheet), options.header_row, form, "sheet", tidy)
        except UserError, MemoryError:
            raise
        except Exception as error:  # openpyxl has no error type for a damaged file
            raise UserError(f"It is damaged, or not an xlsx workbook ({error}).") from error
    # A workbook's true numbers have a point, whatever its text cells have.
    table.decimal = options.decimal or ("point" if decimal_mark(table.frame) == "point" else None)
    return table


def _choose(sheets: list[Any], name: str | None) -> Any:
    if name is not None:
        if title := match_name(name, titles := [sheet.title for sheet in sheets]):
            return sheets[titles.index(title)]
        raise UserError(f"It has no sheet {name!r}. {suggest(name, titles)}")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if not visible:
        raise UserError("It shows no sheet of cells. Name a hidden one with --sheet.")
    tables = visible if len(visible) == 1 else list(filter(_holds_table, visible))
    if len(tables) > 1:
        shown = listing(repr(sheet.title) for sheet in tables)
        raise UserError(f"Several sheets hold a table: {shown}. Choose one with --sheet.")
    return (tables or visible)[0]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record them wrongly
    width = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = ["" if value is None else cell_text(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        width = max(width, len(cells))
        check_size(number, width if cells else 0)
        yield number, cells


def _holds_table(sheet: Any) -> bool:
    return sum(sum(map(is_number, cells)) for _, cells in islice(_rows(sheet), HEAD_ROWS)) > 1
