"""Where the table stands in rows of text: under titles, above totals, with or without a header."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from vitalfew.core.errors import UserError, listing
from vitalfew.tables.header import COMMENT, HEAD_ROWS, Row, Shape, column_names, find_start
from vitalfew.tables.limits import check_size

_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Grid:
    cells: pd.DataFrame  # trimmed text; columns by position and rows by number, both from 1
    names: list[str] | None  # by position; empty where the header has no name
    remarks: list[str]


def arrange(rows: Iterator[Row], header_row: int | None, *, kind: str, tidy: bool) -> Grid:
    """`kind` is 'aligned', 'delimited' or 'sheet'.

    `tidy` also drops a row of units and rows of totals or notes, for callers who show the remarks.
    """
    rows = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(rows, (header_row or 0) + HEAD_ROWS))
    if not head:
        raise UserError("It is empty. Check that it was saved in full.")
    shape = Shape([cells for _, cells in head])
    start, headed = find_start(head, shape, header_row)
    above, body = head[:start], head[start + headed :]
    names = column_names(head[start][1], body, kind) if headed else None
    if names and len(body) > 1 and shape.holds_units(body[0][1], tidy):
        above.append(body.pop(0))
    skipped = [(number, cells) for number, cells in above if cells[0].strip() != "sep="]
    first = head[start][1]
    width = len(names) if names else len(first) if kind == "aligned" else shape.length
    short: list[int] = []

    def data_rows() -> Iterator[Row]:
        notes: list[Row] = []  # dropped if no data follows them
        for row in chain(body, rows):
            cells = row[1]
            if COMMENT.match(cells[0]) or (headed and cells == first):
                skipped.append(row)
            elif shape.is_footnote(cells, tidy):
                notes.append(row)
            else:
                for kept in (*notes, row):
                    if kind != "sheet" and len(kept[1]) != width:
                        _check_width(kept, width, kind)
                        short.extend([kept[0]] if len(kept[1]) < width else [])
                    yield kept
                notes.clear()
        skipped.extend(notes)

    cells = _columns(data_rows(), width)
    remarks = []
    if skipped:
        shown = (f"{number} ({_start_of(row)!r})" for number, row in skipped)
        remarks.append(f"Rows skipped as not data: {listing(shown, 5)}.")
    if short:
        remarks.append(f"Rows that end early, the rest missing: {listing(map(str, short), 5)}.")
    return Grid(cells, names and names + [""] * (cells.shape[1] - len(names)), remarks)


def _check_width(row: Row, width: int, kind: str) -> None:
    number, cells = row
    if kind == "aligned":
        remedy = "Write NA for a missing value, and put quotes around text with spaces."
    elif any(map(str.strip, cells[width:])):
        remedy = "Put quotes around a cell that holds the separator, and name every column."
    else:
        return
    raise UserError(f"Row {number} has {len(cells)} cells, but the table has {width}. {remedy}")


def _columns(rows: Iterator[Row], width: int) -> pd.DataFrame:
    """Text is packed in blocks as it is read: a Python string for each cell would be huge."""
    blocks: list[tuple[int, int, pa.Array]] = []
    numbers: list[int] = []
    while block := list(islice(rows, max(1, _CELLS_AT_ONCE // width))):
        numbers += (number for number, _ in block)
        width = max(width, *(len(cells) for _, cells in block))
        check_size(len(numbers), width)
        flat: list[str] = []
        for _, cells in block:
            flat += cells
            flat += [""] * (width - len(cells))
        by_column = np.arange(len(flat)).reshape(-1, width).T.ravel()
        packed = pc.utf8_trim_whitespace(pa.array(flat, pa.large_string())).take(by_column)
        blocks.append((len(block), width, packed))
    columns = {}
    for at in range(width):
        parts = [
            packed.slice(at * height, height) if at < held else pa.repeat("", height)
            for height, held, packed in blocks
        ]
        text = pa.chunked_array([part.cast(pa.large_string()) for part in parts], pa.large_string())
        columns[at + 1] = pd.array(text, dtype="str")
    return pd.DataFrame(columns, index=pd.Index(numbers, dtype=int), copy=False)


def _start_of(cells: list[str]) -> str:
    return " ".join(" ".join(cells).split())[:30]
