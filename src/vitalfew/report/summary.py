"""The answer for programs: summary.json."""

import platform
from typing import Any

import matplotlib
import numpy as np
import pandas as pd

import vitalfew
from vitalfew.report.answer import answer
from vitalfew.report.contents import Contents, FigureFile, ResultFiles, TableFile
from vitalfew.report.names import Names
from vitalfew.report.plain import plain
from vitalfew.report.source import Source
from vitalfew.result import Result

FORMAT_VERSION = 1


def summary(source: Source, results: list[Result]) -> dict[str, Any]:
    """What summary.json would hold in a new folder. Nothing is drawn or written."""
    return summary_of(Contents(source, results))


def summary_of(contents: Contents) -> dict[str, Any]:
    source = contents.source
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
            "inputs": {name: vars(info) for name, info in source.inputs.items()},
            "tables": [_table(file) for file in contents.study_tables],
            "overall": _overall(contents),
            "results": [_result(files, contents.names) for files in contents.results],
        }
    )


def versions(source: Source) -> dict[str, str]:
    """Those of this process, and any that the study recorded."""
    own = {package.__name__: package.__version__ for package in (vitalfew, np, pd, matplotlib)}
    return {**own, "python": platform.python_version(), **source.details.get("versions", {})}


def _overall(contents: Contents) -> dict[str, Any] | None:
    if (overall := contents.overall) is None:
        return None
    return {
        "answer": overall.answer,
        "selected": overall.selected,
        "trust": overall.trust,
        "joint_upper_bound": overall.joint_upper_bound,
        "figures": [_figure(file) for file in contents.overall_figures],
        "tables": [_table(file) for file in contents.overall_tables],
    }


def _result(files: ResultFiles, names: Names) -> dict[str, Any]:
    result = files.result
    return {
        "response": result.response,
        "method": result.method,
        "answer": answer(result, names),
        "selected": result.selected,
        "fit": {"r2": result.explained, "meaning": result.explained_meaning},
        "trust": result.trust,
        "next_step": result.next_step,
        "warnings": result.warnings,
        "findings": [vars(finding) for finding in result.findings],
        "details": result.details,
        "emulator": files.emulator,
        "figures": [_figure(file) for file in files.figures],
        "tables": [_table(file) for file in files.tables],
        "methods_text": result.methods_text,
        "references": result.references,
        "evidence_meaning": result.evidence_meaning,
        "selection": result.selection.drop(columns=["response", "method"]).to_dict("records"),
    }


def _figure(file: FigureFile) -> dict[str, Any]:
    path = f"{file.stem}.png" if file.is_drawn else None
    return {"path": path} | vars(file.figure) | {"data": f"{file.stem}.csv"}


def _table(file: TableFile) -> dict[str, str]:
    table = file.table
    return {"path": file.path, "name": table.name, "title": table.title, "caption": table.caption}
