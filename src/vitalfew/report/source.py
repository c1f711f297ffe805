"""What the report knows of a study beside its results."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from vitalfew.files import read_json, write_json
from vitalfew.report.plain import plain
from vitalfew.result import Table


@dataclass
class Source:
    title: str
    description: list[str]  # sentences: what was read or simulated, and what was left out
    settings: dict[str, Any]  # the resolved study
    seed: int
    warnings: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # JSON values for summary.json
    tables: list[Table] = field(default_factory=list)  # such as the rounds and the failed runs

    def save(self, path: Path) -> None:
        tables = [vars(table) | {"data": table.data.to_dict("list")} for table in self.tables]
        write_json(path, plain(vars(self) | {"tables": tables}))

    @classmethod
    def load(cls, path: Path) -> "Source":
        saved = read_json(path)
        tables = [Table(**t | {"data": pd.DataFrame(t["data"])}) for t in saved.pop("tables")]
        return cls(**saved, tables=tables)
