"""The one reader of tables: text, xlsx, Parquet and NetCDF."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from vitalfew.core.errors import UserError, suggest
from vitalfew.tables import cells
from vitalfew.tables.columns import check_unique
from vitalfew.tables.delimited import read_text
from vitalfew.tables.limits import check_bytes, check_size
from vitalfew.tables.netcdf import read_netcdf
from vitalfew.tables.options import TableOptions
from vitalfew.tables.table import Table, match_name


def read_frame(path: Path, numbers: Iterable[str] = (), **options: Any) -> pd.DataFrame:
    """Trimmed text, '' where empty, by row number in the file; `numbers` is as in `as_numbers`."""
    with naming(path):
        table = read_table(TableOptions(path, **options), tidy=False)
    if ((frame := table.frame).dtypes != "str").any():
        frame = frame.astype(object).map(cells.cell_text, na_action="ignore").astype("str")
    frame = frame.fillna("").replace("\N{NO-BREAK SPACE}", " ", regex=True)
    frame.attrs = {"path": str(path), "decimal": table.decimal}
    return as_numbers(frame, numbers)


def as_numbers(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """A frame from `read_frame`, with these columns as floats and under these very names.

    Cells that are empty, NA, `failed` or infinite give NaN. Any other word is refused by its place.
    """
    known, decimal, renames = list(frame.columns), frame.attrs["decimal"], {}
    with naming(Path(frame.attrs["path"])):
        for wanted in names:
            if (name := match_name(wanted, known)) is None:
                raise UserError(f"It has no column {wanted!r}. {suggest(wanted, known)}")
            renames[name] = wanted
        numbers = cells.plain_numbers(frame, decimal, skip={*known} - {*renames})
        for name in (name for name in renames if numbers[name].dtype != float):
            numbers[name] = cells.to_numbers(cells.as_text(numbers[name]), decimal)
    numbers.attrs = frame.attrs
    return numbers.replace([np.inf, -np.inf], np.nan).rename(columns=renames)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any refusal."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def read_table(options: TableOptions, *, tidy: bool) -> Table:
    """The file at `options.path`, whose content tells its format. `tidy` is as in `arrange`."""
    if not options.path.is_file():
        raise UserError("There is no such file. Check the path.")
    try:
        with options.path.open("rb") as file:
            signature = file.read(4)
        if signature == b"PK\x03\x04":
            from vitalfew.tables.workbook import read_workbook  # openpyxl is slow to import

            return read_workbook(options, tidy)
        if re.fullmatch(rb"CDF[\x01\x02\x05]|\x89HDF", signature):
            return read_netcdf(options.path, options.run_dimension)
        return _read_parquet(options) if signature == b"PAR1" else read_text(options, tidy)
    except (OSError, pa.ArrowException) as error:
        raise UserError(f"It cannot be read ({error}). Check it, or save it again.") from None


def _read_parquet(options: TableOptions) -> Table:
    import pyarrow.parquet as pq

    with pq.ParquetFile(options.path) as file:
        layout = file.metadata
        check_size(layout.num_rows, layout.num_columns)
        groups = map(layout.row_group, range(layout.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups))
        names = [name.strip() for name in file.schema_arrow.names]
        check_unique(names)
        for column in file.schema_arrow:
            if pa.types.is_nested(column.type):
                raise UserError(f"Column {column.name!r} holds lists. Give each value a column.")
        frame = file.read().rename_columns(names).to_pandas(ignore_metadata=True)
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    decimal = options.decimal or cells.decimal_mark(frame.loc[:, frame.dtypes == "str"])
    return Table(frame, dict(enumerate(names, 1)), "Parquet", decimal)
