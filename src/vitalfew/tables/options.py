"""Which table to read, and how to settle what its file leaves open."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from vitalfew.core.options import option


@dataclass(frozen=True)
class TableOptions:
    path: Path = option("The table: CSV, TSV, space-aligned text, xlsx, Parquet or NetCDF.")
    responses: list[str] = option(
        "Columns to explain, each by itself: a name, a number from 1, a pattern such as `y*`, or a "
        "range such as `a:f`. With `responses_path`, none means all.",
        list,
    )
    exclude: list[str] = option("Columns that are not inputs.", list)
    responses_path: Path | None = option("A second table that holds the responses.", None)
    categorical: list[str] = option("Columns whose numbers are labels, not amounts.", list)
    header_row: int | None = option(
        "The row of column names, from 1, or 0 for none. By default it is found.", None, ge=0
    )
    decimal: Literal["point", "comma"] | None = option(
        "The decimal mark, where the numbers do not show it (1.234 or 1,234).", None
    )
    sheet: str | None = option("The workbook's sheet, where several hold a table.", None)
    encoding: str | None = option("The encoding, if not UTF-8, UTF-16 or Windows-1252.", None)
    inputs: list[str] = option("The columns that are inputs. By default, all the others.", list)
    series: list[str] = option(
        "Responses of many columns each, as a pattern or range: `flow_*`, or `flow=12:36`.", list
    )
    blocks: str | None = option("A column whose equal values mark rows that belong together.", None)
    failure_codes: list[float] = option(
        "Responses that mean a failed run. Usual ones, such as -999, are found without it.", list
    )
    not_failure_codes: list[float] = option("Real responses that look like such codes.", list)
    run_dimension: str | None = option("The NetCDF dimension along which the runs lie.", None)

    @property
    def names_one_response(self) -> bool:
        """False too where only the table can tell, as for a pattern or a range."""
        could_be_many = any(mark in name for name in self.responses for mark in "*?:")
        return len(self.responses + self.series) == 1 and not could_be_many
