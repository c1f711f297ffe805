"""What every method returns for one response, and all that the report knows of a method."""

import sys
from base64 import b64decode, b64encode
from dataclasses import dataclass, field, fields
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

GROUP_COLUMNS = ["group", *SELECTION_COLUMNS[5:11]]
POSITION_COLUMNS = ["position", "input", "first_order", "total", "variance"]

_LIBRARIES = ["numpy", "scipy", "pandas", "cupy"]

FigureKind = Literal[
    "shares", "intervals", "curves", "agreement", "boxes", "cp", "steps", "heatmap"
]


@dataclass(frozen=True)
class Finding:
    """Something that a method noticed. Programs read the `code`, and people the `text`.

    A warning is shown beside the answer. Other findings are the detail behind `Result.trust`.
    """

    code: str  # lower case with underscores, such as "missing_values"
    text: str
    is_warning: bool = True


@dataclass
class Figure:
    """The numbers behind a figure. A method supplies them and needs no plotting library.

    The columns of `data`, by kind (optional ones in brackets):

    - `shares`: label, value, [low, high, alone, selected, remainder]; `value` is a total index,
      `alone` a first-order one, and `remainder` marks a row that is not one input
    - `intervals`: label, value, [low, high, series, selected]; drawn top down in row order
    - `curves`: input, part (`curve` or `data`), x, y, [low, high, level, log]; a panel per input,
      where `level` names the category at position x, and `log` asks for a logarithmic axis
    - `agreement`: observed, predicted
    - `boxes`: panel, label, low, q1, median, q3, high, [selected]
    - `cp`: size, cp, part (`promising`, `best` or `boundary`)
    - `steps`: x, y, [series]
    - `heatmap`: input, position, total, variance; a row per input, under the response's spread
    """

    name: str
    kind: FigureKind
    title: str
    caption: str
    data: pd.DataFrame
    x_label: str = ""
    y_label: str = ""
    is_share: bool = False  # whether the values of `intervals` or `steps` are shown in percent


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
    explained: float | None = None  # the R2 of the method's model
    explained_meaning: str = ""  # such as "cross-validated"
    trust: str = ""  # how far to trust the answer
    next_step: str = ""
    findings: list[Finding] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # JSON values for summary.json
    figures: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    methods_text: str = ""  # a paragraph for the user's paper
    references: list[str] = field(default_factory=list)
    emulator: bytes | None = None  # the content of its .npz file
    groups: pd.DataFrame | None = None  # GROUP_COLUMNS
    # POSITION_COLUMNS of a series. Indices are shares of `variance`, the variance at that position.
    by_position: pd.DataFrame | None = None

    @property
    def warnings(self) -> list[str]:
        """The sentences of the findings that are warnings."""
        return [found.text for found in self.findings if found.is_warning]

    @property
    def left_out(self) -> dict[str, str]:
        """The inputs that were not analysed, which are those without a rank, and their notes."""
        rows = self.selection[self.selection["rank"].isna()]
        return dict(zip(rows["input"], rows["note"], strict=True))

    @property
    def selected(self) -> list[str]:
        """The selected inputs, the most important first."""
        return self.selection[self.selection["selected"]].sort_values("rank")["input"].tolist()


def selection_table(
    method: str, response: str, inputs: list[str], found: pd.DataFrame, notes: dict[str, str]
) -> pd.DataFrame:
    """A row per original input, in their order.

    `found` is indexed by input, the most important first, and holds any of the later columns.
    It has every analysed input. The others get no rank, which marks them as left out.
    `notes` serves wherever `found` has no note.
    """
    table = found.assign(rank=range(1, len(found) + 1)).reindex(inputs)
    table = table.reindex(columns=SELECTION_COLUMNS)
    table["response"], table["method"], table["input"] = response, method, inputs
    table["selected"] = table["selected"].eq(True)
    table["note"] = [
        notes.get(str(name), "") if pd.isna(note) else note for name, note in table["note"].items()
    ]
    return typed_selection(table.reset_index(drop=True))


def nothing_selected(method: str, response: str, inputs: list[str], reason: str) -> Result:
    """The result where there is nothing to analyse, such as a constant response."""
    notes = dict.fromkeys(inputs, reason)
    selection = selection_table(method, response, inputs, pd.DataFrame(), notes)
    finding = Finding("nothing_to_analyse", f"Nothing was selected: {reason}.")
    return Result(method, response, selection, findings=[finding])


def with_versions(results: list[Result]) -> list[Result]:
    """Adds the versions of this job's environment, which the report's job cannot see."""
    loaded = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    for result in results:
        result.details["versions"] = loaded | result.details.get("versions", {})
    return results


def save_results(path: Path, results: list[Result]) -> None:
    write_json(path, [_stored(result) for result in results])


def load_results(path: Path) -> list[Result]:
    return [_restored(saved) for saved in read_json(path)]


def _stored(value: Any) -> Any:
    """The same value in JSON's types: a table as lists by column, and bytes as Base64."""
    if isinstance(value, Result | Figure | Table):
        return {each.name: _stored(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, pd.DataFrame):
        return value.astype(object).where(value.notna(), None).to_dict("list")
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return [_stored(item) for item in value] if isinstance(value, list) else value


def _restored(saved: dict[str, Any]) -> Result:
    def with_table(part: dict[str, Any]) -> dict[str, Any]:
        return part | {"data": pd.DataFrame(part["data"])}

    readers: dict[str, Any] = {
        "selection": lambda columns: typed_selection(pd.DataFrame(columns)),
        "findings": lambda findings: [Finding(**finding) for finding in findings],
        "figures": lambda figures: [Figure(**with_table(figure)) for figure in figures],
        "tables": lambda tables: [Table(**with_table(table)) for table in tables],
        "emulator": b64decode,
        "groups": pd.DataFrame,
        "by_position": pd.DataFrame,
    }
    read = {key: reader(saved[key]) for key, reader in readers.items() if saved.get(key)}
    return Result(**saved | read)


def selection_frame(results: list[Result]) -> pd.DataFrame:
    """The rows of selection.csv."""
    return pd.concat([result.selection for result in results], ignore_index=True)


def typed_selection(table: pd.DataFrame) -> pd.DataFrame:
    """SELECTION_COLUMNS, each with its type. Those that `table` lacks are empty."""
    table = table.reindex(columns=SELECTION_COLUMNS)
    table["direction"] = table["direction"].astype(object).fillna("")
    numbers = dict.fromkeys(SELECTION_COLUMNS[5:-2], "float64")
    return table.astype({"selected": "bool", "rank": "Int64", **numbers})
