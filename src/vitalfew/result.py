"""What every method returns for one response, and all that the report knows of a method."""

import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from vitalfew.core.files import read_json, write_json

SELECTION_COLUMNS = [
    "response",
    "method",
    "input",
    "selected",
    "rank",
    "first_order",
    "total",
    "first_order_low",
    "first_order_high",
    "total_low",
    "total_high",
    "evidence",
    "note",
    "direction",
]

_LIBRARIES = ["numpy", "scipy", "pandas", "cupy"]

FigureKind = Literal["intervals", "curves", "agreement", "boxes", "cp", "steps"]


@dataclass
class Figure:
    """The numbers behind a figure. A method supplies them and needs no plotting library.

    The columns of `data`, by kind (optional ones in brackets):

    - `intervals`: label, value, [low, high, series, selected]; drawn top down in row order
    - `curves`: input, part (`curve` or `data`), x, y, [low, high, level]; a panel per input,
      where `level` names the category at position x
    - `agreement`: observed, predicted
    - `boxes`: panel, label, low, q1, median, q3, high, [selected]
    - `cp`: size, cp, part (`promising`, `best` or `boundary`)
    - `steps`: x, y, [series]
    """

    name: str
    kind: FigureKind
    title: str
    caption: str
    data: pd.DataFrame
    x_label: str = ""
    y_label: str = ""


@dataclass
class Table:
    name: str
    title: str
    caption: str
    data: pd.DataFrame


@dataclass
class Result:
    """Sentences are plain text, written for a scientist who does not know the method."""

    method: str
    response: str
    selection: pd.DataFrame  # SELECTION_COLUMNS, from `selection_table`
    evidence_meaning: str = ""  # what the `evidence` column holds
    explained: float | None = None  # the selected inputs' R2
    explained_meaning: str = ""  # such as "cross-validated"
    trust: str = ""  # how far to trust the answer
    next_step: str = ""
    warnings: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # JSON values for summary.json
    figures: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    methods_text: str = ""  # a paragraph for the user's paper
    references: list[str] = field(default_factory=list)

    @property
    def selected(self) -> list[str]:
        """The selected inputs, the most important first."""
        return self.selection[self.selection["selected"]].sort_values("rank")["input"].tolist()


def selection_table(
    method: str, response: str, inputs: list[str], found: pd.DataFrame, notes: dict[str, str]
) -> pd.DataFrame:
    """A row per original input, in their order.

    `found` is indexed by input, the most important first, and holds any of the later columns.
    Inputs that it lacks are unselected and unranked, with their entry in `notes`.
    """
    table = found.assign(rank=range(1, len(found) + 1)).reindex(inputs)
    table = table.reindex(columns=SELECTION_COLUMNS)
    table["response"], table["method"], table["input"] = response, method, inputs
    table["selected"] = table["selected"].eq(True)
    table["note"] = [
        notes.get(str(name), "") if pd.isna(note) else note for name, note in table["note"].items()
    ]
    table["direction"] = table["direction"].astype(object).fillna("")
    return _typed_selection(table.reset_index(drop=True))


def nothing_selected(method: str, response: str, inputs: list[str], reason: str) -> Result:
    """The result where there is nothing to analyse, such as a constant response."""
    notes = dict.fromkeys(inputs, reason)
    selection = selection_table(method, response, inputs, pd.DataFrame(), notes)
    return Result(method, response, selection, warnings=[f"Nothing was selected: {reason}."])


def with_versions(results: list[Result]) -> list[Result]:
    """Adds the versions of this job's environment, which the report's job cannot see."""
    loaded = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    for result in results:
        result.details["versions"] = loaded | result.details.get("versions", {})
    return results


def save_results(path: Path, results: list[Result]) -> None:
    write_json(path, [_with_tables(asdict(result), _columns_of) for result in results])


def load_results(path: Path) -> list[Result]:
    results = []
    for saved in read_json(path):
        fields = _with_tables(saved, pd.DataFrame)
        fields["selection"] = _typed_selection(fields["selection"])
        fields["figures"] = [Figure(**figure) for figure in fields["figures"]]
        fields["tables"] = [Table(**table) for table in fields["tables"]]
        results.append(Result(**fields))
    return results


def _typed_selection(table: pd.DataFrame) -> pd.DataFrame:
    numbers = dict.fromkeys(SELECTION_COLUMNS[5:-2], "float64")
    return table.astype({"selected": "bool", "rank": "Int64", **numbers})


def _with_tables(fields: dict[str, Any], convert: Any) -> dict[str, Any]:
    fields["selection"] = convert(fields["selection"])
    for attachment in fields["figures"] + fields["tables"]:
        attachment["data"] = convert(attachment["data"])
    return fields


def _columns_of(table: pd.DataFrame) -> dict[Any, list[Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("list")
