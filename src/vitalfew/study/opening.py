"""From the workflow's configuration to its plan."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vitalfew.bundle import DEMO_STUDY
from vitalfew.core.errors import UserError
from vitalfew.study.load import parse_study, read_study_file
from vitalfew.study.model import Study
from vitalfew.study.plan import Plan
from vitalfew.study.prepare import prepare


def open_study(
    config: Mapping[str, Any], study_files: Sequence[Path], deployment: list[str], *, dry_run: bool
) -> Plan:
    for file in study_files:
        read_study_file(Path(file))  # Snakemake has read it, but lets a repeated key pass
    if not study_files and not {"table", "simulator"} & config.keys():
        # Only then, so that none of the demo's values leaks into a user's study.
        config = read_study_file(DEMO_STUDY) | dict(config)
    study = parse_study(config, Path(study_files[-1]).parent if study_files else Path())
    _check_deployment(study, deployment)
    inputs = config.get("inputs")
    return prepare(
        study, study.folder / inputs if isinstance(inputs, str) else None, dry_run=dry_run
    )


def _check_deployment(study: Study, deployment: list[str]) -> None:
    """Snakemake would otherwise run the model in the wrong environment, and say nothing."""
    for option, method in [("conda", "conda"), ("envmodules", "env-modules")]:
        if getattr(study.simulator, option, None) and method not in deployment:
            raise UserError(f"The study sets simulator.{option}, so add `--sdm {method}`.")
