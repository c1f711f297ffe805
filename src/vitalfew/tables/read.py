"""The one reader of tables: text, xlsx, Parquet and NetCDF."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa

from vitalfew.core.errors import UserError, suggest
from vitalfew.tables import cells
from vitalfew.tables.columns import check_unique
from vitalfew.tables.delimited import open_text
from vitalfew.tables.layout import arrange
from vitalfew.tables.limits import MAX_MEGABYTES, check_bytes, check_size
from vitalfew.tables.options import TableOptions
from vitalfew.tables.table import Table, match_name

_MARKS = {"point": ".", "comma": ","}


def read_frame(
    path: Path, numbers: Iterable[str] = (), header_row: int | None = None
) -> pd.DataFrame:
    """Trimmed text, '' where empty, indexed by the row's number in the file.

    The columns in `numbers` are floats, as from `as_numbers`.
    """
    with naming(path):
        table = read_table(TableOptions(path, header_row=header_row), tidy=False)
    frame = table.frame
    for name in frame.columns[frame.dtypes != "str"]:
        frame[name] = frame[name].astype(object).map(cells.cell_text, na_action="ignore")
    frame = frame.astype("str").fillna("").replace("\N{NO-BREAK SPACE}", " ", regex=True)
    frame.attrs = {"path": str(path), "decimal": table.decimal}
    return as_numbers(frame, numbers)


def as_numbers(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """A frame from `read_frame`, with these columns as floats and under these very names.

    Cells that are empty, NA or `failed` give NaN. Any other word is refused by row and column.
    """
    frame = frame.copy(deep=False)
    with naming(Path(frame.attrs["path"])):
        for wanted in names:
            name = match_name(wanted, list(frame.columns))
            if name is None:
                raise UserError(f"It has no column {wanted!r}. {suggest(wanted, frame.columns)}")
            values = cells.to_numbers(cells.as_text(frame[name]), frame.attrs["decimal"])
            frame[name] = cells.finite(values, frame[name], "Correct it.")
            if name != wanted:
                frame = frame.rename(columns={name: wanted})
    return frame


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any refusal."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def read_table(options: TableOptions, *, tidy: bool) -> Table:
    """The file at `options.path`, whose content tells its format. `tidy` is as in `arrange`."""
    path, decimal = options.path, _MARKS.get(options.decimal or "")
    if not path.is_file():
        raise UserError("There is no such file. Check the path.")
    try:
        with path.open("rb") as file:
            signature = file.read(4)
        if signature == b"PAR1":
            return _read_parquet(path, decimal)
        if re.fullmatch(rb"CDF[\x01\x02\x05]|\x89HDF", signature):
            from vitalfew.tables.netcdf import read_netcdf

            return read_netcdf(path, options.run_dimension)
        if signature == b"PK\x03\x04":
            from vitalfew.tables.workbook import open_sheet

            with open_sheet(path, options.sheet) as (rows, title):
                table = arrange(rows, options.header_row, f"sheet {title!r}", "sheet", tidy)
            # A workbook's true numbers have a point, whatever its text cells have.
            table.decimal = decimal or ("." if cells.decimal_mark(table.frame) == "." else None)
            return table
        with open_text(path, options.encoding) as (rows, separator, encoding):
            kind = "aligned" if "spaces" in separator else "delimited"
            table = arrange(rows, options.header_row, f"separated by {separator}", kind, tidy)
    except (OSError, pa.ArrowException) as error:
        raise UserError(f"It cannot be read ({error}). Check it, or save it again.") from None
    usual = None if separator in ("tabs", "semicolons") else "."
    table.decimal = decimal or cells.decimal_mark(table.frame, usual)
    table.form += ", decimal commas" if table.decimal == "," else ""
    table.form += "" if "utf" in encoding.lower() else f", {encoding}"
    return table


def _read_parquet(path: Path, decimal: str | None) -> Table:
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        layout = file.metadata
        check_size(layout.num_rows, layout.num_columns)
        groups = map(layout.row_group, range(layout.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), MAX_MEGABYTES)
        names = [name.strip() for name in file.schema_arrow.names]
        check_unique(names)
        for column in file.schema_arrow:
            if pa.types.is_nested(column.type):
                raise UserError(f"Column {column.name!r} holds lists. Give each value a column.")
        frame = file.read().rename_columns(names).to_pandas(ignore_metadata=True)
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    decimal = decimal or cells.decimal_mark(frame.loc[:, frame.dtypes == "str"])
    return Table(frame, dict(enumerate(names, 1)), "Parquet", decimal)
