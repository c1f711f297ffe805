"""The answer for programs: summary.json."""

import platform
from typing import Any

import matplotlib
import numpy as np
import pandas as pd

import vitalfew
from vitalfew.report.answer import explanation, finding
from vitalfew.report.attachments import SavedResult, SavedTable
from vitalfew.report.plain import plain
from vitalfew.report.source import Source

FORMAT_VERSION = 1


def summary(source: Source, tables: list[SavedTable], results: list[SavedResult]) -> dict[str, Any]:
    return plain(
        {
            "format_version": FORMAT_VERSION,
            "title": source.title,
            "description": source.description,
            "seed": source.seed,
            "versions": versions(source),
            "warnings": source.warnings,
            "details": source.details,
            "settings": source.settings,
            "tables": [_table(table) for table in tables],
            "results": [_result(result) for result in results],
        }
    )


def versions(source: Source) -> dict[str, str]:
    """Those of this process, and any that the study recorded."""
    own = {package.__name__: package.__version__ for package in (vitalfew, np, pd, matplotlib)}
    return {**own, "python": platform.python_version(), **source.details.get("versions", {})}


def _result(saved: SavedResult) -> dict[str, Any]:
    result = saved.result
    return {
        "response": result.response,
        "method": result.method,
        "answer": f"{finding(result)} {explanation(result)}".strip(),
        "selected": result.selected,
        "fit": {"r2": result.explained, "meaning": result.explained_meaning},
        "trust": result.trust,
        "next_step": result.next_step,
        "warnings": result.warnings,
        "details": result.details,
        "figures": [
            {"path": f"{each.stem}.png", "title": each.figure.title, "caption": each.figure.caption}
            for each in saved.figures
        ],
        "tables": [_table(table) for table in saved.tables],
        "evidence_meaning": result.evidence_meaning,
        "selection": result.selection.drop(columns=["response", "method"]).to_dict("records"),
    }


def _table(saved: SavedTable) -> dict[str, str]:
    return {"path": saved.path, "title": saved.table.title, "caption": saved.table.caption}
