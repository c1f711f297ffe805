"""Where the table stands in rows of text: under titles, above totals, with or without a header."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from vitalfew.core.errors import UserError, listing
from vitalfew.tables.columns import check_unique
from vitalfew.tables.header import COMMENT, HEAD_ROWS, Row, Shape, column_names, find_start
from vitalfew.tables.limits import check_size
from vitalfew.tables.table import Table
from vitalfew.tables.write import NEEDS_GUARD

_CELLS_AT_ONCE = 400_000
_GUARD = f"^'({NEEDS_GUARD})"


def arrange(rows: Iterator[Row], header_row: int | None, form: str, kind: str, tidy: bool) -> Table:
    """`kind` is 'aligned', 'delimited' or 'sheet'.

    `tidy` also drops a row of units and rows of totals or notes, for callers who show the remarks.
    """
    rows = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(rows, (header_row or 0) + HEAD_ROWS))
    if not head:
        raise UserError("It is empty. Check that it was saved in full.")
    shape = Shape([cells for n, cells in head if n >= (header_row or 0)] or [head[0][1]])
    start, headed = find_start(head, shape, header_row)
    skipped, body = head[:start], head[start + headed :]
    names = column_names(head[start][1], body, kind) if headed else None
    if names and len(body) > 1 and shape.holds_units(body[0][1], tidy):
        skipped.append(body.pop(0))
    first = head[start][1]
    width = len(names) if names else len(first) if kind == "aligned" else shape.length
    short: list[str] = []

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
                    if kind != "sheet" and _ends_early(kept, width, kind):
                        short.append(str(kept[0]))
                    yield kept
                notes.clear()
        skipped.extend(notes)

    table = _table(data_rows(), width, names, form)
    if skipped:
        shown = (f"{n} ({' '.join(' '.join(row).split())[:30]!r})" for n, row in sorted(skipped))
        table.remarks.append(f"Rows skipped as not data: {listing(shown, 5)}.")
    if short:
        table.remarks.append(f"Rows that end early, the rest missing: {listing(short, 5)}.")
    return table


def _ends_early(row: Row, width: int, kind: str) -> bool:
    """A row that is too long is refused, and so is a short one whose gaps cannot be placed."""
    number, cells = row
    if kind == "aligned" and len(cells) != width:
        remedy = "Write NA for a missing value, and put quotes around text with spaces."
    elif any(map(str.strip, cells[width:])):
        remedy = "Put quotes around a cell that holds the separator, and name every column."
    else:
        return len(cells) < width
    fault = f"Row {number} has {len(cells)} cells, but the table has {width}."
    raise UserError(f"{fault} {remedy} If the table starts further down, use --header-row.")


def _table(rows: Iterator[Row], width: int, names: list[str] | None, form: str) -> Table:
    """Text is packed in blocks as it is read: a Python string for each cell would be huge."""
    parts: defaultdict[int, list[pa.Array]] = defaultdict(list)
    numbers: list[int] = []
    while block := list(islice(rows, max(1, _CELLS_AT_ONCE // width))):
        width = max(width, *(len(cells) for _, cells in block))
        check_size(len(numbers) + len(block), width)
        flat = chain.from_iterable(cells + [""] * (width - len(cells)) for _, cells in block)
        by_column = np.arange(len(block) * width).reshape(-1, width).T.ravel()
        packed = pc.utf8_trim_whitespace(pa.array(list(flat), pa.large_string())).take(by_column)
        if pc.any(pc.starts_with(packed, "'")).as_py():
            packed = pc.replace_substring_regex(packed, _GUARD, r"\1")
        for at in range(width):
            if numbers and at not in parts:
                parts[at].append(pa.repeat(pa.scalar("", pa.large_string()), len(numbers)))
            parts[at].append(packed.slice(at * len(block), len(block)))
        numbers += (number for number, _ in block)
    positions, columns = {}, {}
    for at in range(width):
        name = re.sub(_GUARD, r"\1", names[at]) if names and at < len(names) else ""
        column = pd.array(pa.chunked_array(parts[at], pa.large_string()), dtype="str")
        if name or any(column):
            positions[at + 1] = name or (f"unnamed {at + 1}" if names else str(at + 1))
            columns[positions[at + 1]] = column
    check_unique(list(positions.values()))
    frame = pd.DataFrame(columns, index=pd.Index(numbers, dtype=int), copy=False)
    return Table(frame, positions, form + ("" if names else ", no header"), headed=bool(names))
