"""A finished output folder as the results that it was written from."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from vitalfew.core.errors import UserError
from vitalfew.core.files import read_json
from vitalfew.report.files import GROUPS_FILE, POSITIONS_FILE, written_files
from vitalfew.report.source import InputInfo, Source
from vitalfew.report.summary import FORMAT_VERSION
from vitalfew.result import Figure, FigureKind, Finding, Result, Table, typed_selection
from vitalfew.tables.write import read_written_csv

_NAME_COLUMNS = ["response", "input", "other_input", "group", "label", "level", "series", "panel"]
# Version 0.2.0 did not record a figure's kind, but each kind has a column of its own.
_KIND_BY_COLUMN: dict[str, FigureKind] = {
    "value": "intervals",
    "input": "curves",
    "observed": "agreement",
    "median": "boxes",
    "cp": "cp",
    "x": "steps",
}


def read_report(folder: Path) -> tuple[Source, list[Result]]:
    """Figures, tables and emulators whose files the user has removed are left out."""
    if not (folder / "summary.json").is_file():
        raise UserError(f"{folder} holds no finished study: it has no summary.json.")
    summary = read_json(folder / "summary.json")
    if summary.get("format_version") != FORMAT_VERSION:
        raise UserError(f"{folder / 'summary.json'} is not one that this vitalfew can read.")
    source = Source(
        **{key: summary[key] for key in ("title", "description", "settings", "seed", "warnings")},
        details=summary["details"] | {"versions": summary["versions"]},
        tables=_tables(folder, summary["tables"]),
        inputs={name: InputInfo(**info) for name, info in summary.get("inputs", {}).items()},
    )
    groups, positions = (_by_response(folder, name) for name in (GROUPS_FILE, POSITIONS_FILE))
    results = [_result(folder, entry) for entry in summary["results"]]
    for result in results:
        if result.selection["total"].notna().any():
            result.groups = groups.get(result.response)
            result.by_position = positions.get(result.response)
    return source, results


def _result(folder: Path, entry: dict[str, Any]) -> Result:
    owner = {key: entry[key] for key in ("method", "response")}
    uncoded = [{"code": f"warning_{k}", "text": text} for k, text in enumerate(entry["warnings"])]
    emulator = entry.get("emulator") and folder / entry["emulator"]
    return Result(
        **owner,
        **{key: entry[key] for key in ("evidence_meaning", "trust", "next_step", "details")},
        selection=typed_selection(pd.DataFrame(entry["selection"]).assign(**owner)),
        explained=entry["fit"]["r2"],
        explained_meaning=entry["fit"]["meaning"],
        findings=[Finding(**finding) for finding in entry.get("findings", uncoded)],
        figures=_figures(folder, entry["figures"]),
        tables=_tables(folder, entry["tables"]),
        methods_text=entry.get("methods_text", ""),
        references=entry.get("references", []),
        emulator=emulator.read_bytes() if emulator and emulator.exists() else None,
    )


def _figures(folder: Path, entries: list[dict[str, Any]]) -> list[Figure]:
    figures = []
    for entry in entries:
        path = (folder / (entry["path"] or entry["data"])).with_suffix(".csv")
        if path.exists():
            data = read_written_csv(path, _NAME_COLUMNS)
            kind = next((kind for key, kind in _KIND_BY_COLUMN.items() if key in data), None)
            inferred: dict[str, Any] = {"name": _name(path), "kind": kind}
            saved = {each.name: entry[each.name] for each in fields(Figure) if each.name in entry}
            saved["data"] = data
            figures.append(Figure(**inferred | saved))
    return figures


def _tables(folder: Path, entries: list[dict[str, Any]]) -> list[Table]:
    return [
        Table(
            entry.get("name", _name(path)),
            entry["title"],
            entry["caption"],
            read_written_csv(path, _NAME_COLUMNS),
        )
        for entry in entries
        if (path := folder / entry["path"]).exists()
    ]


def _name(path: Path) -> str:
    """Version 0.2.0 kept a figure's or table's name only as the last word of its file's."""
    return [part for part in path.stem.split("_") if not part.isdigit()][-1].replace("-", "_")


def _by_response(folder: Path, name: str) -> dict[Any, pd.DataFrame]:
    if folder / name not in written_files(folder):
        return {}
    parts = read_written_csv(folder / name, _NAME_COLUMNS).groupby("response", sort=False)
    return {key: part.drop(columns="response").reset_index(drop=True) for key, part in parts}
