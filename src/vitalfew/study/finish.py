"""Puts a study's answer into its output folder, in place of any earlier one."""

import json
from pathlib import Path
from typing import Any

from vitalfew.core.files import to_json, write_json
from vitalfew.methods import METHODS
from vitalfew.report.files import written_files
from vitalfew.report.source import Source
from vitalfew.report.write import write_report
from vitalfew.result import Result
from vitalfew.study.earlier import archive_answer, is_unchanged
from vitalfew.study.folder import RUN_FILES, claimed_names, disclaim, output_names
from vitalfew.study.model import Study
from vitalfew.study.plan import Plan, TableFacts


def finish_study(plan: Plan, source: Source, results: list[Result], cores: int = 1) -> None:
    out = plan.study.out
    archive = _clear_earlier_answer(plan.study)
    if plan.campaign:
        from vitalfew.runs.export import export_runs

        export_runs(plan.campaign, results, source)
    write_report(out, source, results, cores)
    if archive and is_unchanged(out, archive):
        archive.unlink()
        archive = None
    disclaim(out, {name for name in output_names(plan.study) if not (out / name).exists()})
    write_json(plan.receipt, {"earlier": archive and archive.relative_to(out)})


def describe_source(plan: Plan, table: TableFacts | None = None) -> Source:
    study = plan.study
    title = study.table.path.name if study.table else study.simulator and study.simulator.title
    told = table or plan
    details = dict(table.details) if table else {}
    return Source(
        str(title), list(told.lines), _settings(study), study.seed, list(told.notices), details
    )


def _settings(study: Study) -> dict[str, Any]:
    """The options that bear on this study, as JSON values."""
    unused = {method.section for name, method in METHODS.items() if name not in study.methods}
    unused |= {"inputs", "folder", "out", *(["simulator", "design"] if study.table else ["table"])}
    return json.loads(to_json({k: v for k, v in vars(study).items() if k not in unused}))


def _clear_earlier_answer(study: Study) -> Path | None:
    out = study.out
    of_runs = claimed_names(out).intersection(RUN_FILES)
    files = [file for file in [*written_files(out), *map(out.joinpath, of_runs)] if file.is_file()]
    archive = archive_answer(out, files) if files else None
    # A table to screen may be the earlier study's own runs.csv.
    tables = study.table_files
    for file in files:
        if file.resolve() not in map(Path.resolve, tables):
            file.unlink()
    disclaim(out, of_runs.difference(output_names(study)))
    return archive
