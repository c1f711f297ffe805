"""The sizes past which a table is refused."""

from vitalfew.core.errors import UserError

MAX_ROWS = 2_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 100_000_000
MAX_MEGABYTES = 2_500  # a text file, or a Parquet file once unpacked
MAX_WORKBOOK_MEGABYTES = 500  # once unpacked
_FEWER_ROWS = "Use a random sample of the rows."


def check_size(rows: int, columns: int, most_columns: int = MAX_COLUMNS) -> None:
    """Readers call this as they go, so the counts may be those reached so far."""
    for count, limit, unit, remedy in [
        (columns, most_columns, "columns", "Screen the inputs in groups."),
        (rows, MAX_ROWS, "rows", _FEWER_ROWS),
        (rows * columns, MAX_CELLS, "cells", _FEWER_ROWS),
    ]:
        if count > limit:
            raise UserError(f"The table is past the limit of {limit:,} {unit}. {remedy}")


def check_bytes(size: int, megabytes: int = MAX_MEGABYTES, remedy: str = _FEWER_ROWS) -> None:
    if size > megabytes * 10**6:
        raise UserError(f"The table is past the limit of {megabytes:,} MB. {remedy}")
