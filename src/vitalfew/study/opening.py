"""From the workflow's configuration to its study, and to the plan."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vitalfew.bundle import DEMO_STUDY
from vitalfew.core.errors import UserError
from vitalfew.study.load import parse_study, read_study_file
from vitalfew.study.model import Study
from vitalfew.study.plan import Plan
from vitalfew.study.prepare import plan_study


def open_study(config: Mapping[str, Any], study_files: list[Path], deployment: list[str]) -> Plan:
    if not study_files and not {"table", "simulator"} & config.keys():
        # Only then, so that none of the demo's values leaks into a user's study.
        config = read_study_file(DEMO_STUDY) | dict(config)
    study = parse_study(config, study_files[-1].parent if study_files else Path())
    _check_deployment(study, deployment)
    return plan_study(study, inputs_file(config, study))


def inputs_file(config: Mapping[str, Any], study: Study) -> Path | None:
    inputs = config.get("inputs")
    return study.folder / inputs if isinstance(inputs, str | Path) else None


def _check_deployment(study: Study, deployment: list[str]) -> None:
    """Snakemake would otherwise run the model in the wrong environment, and say nothing."""
    for option, method in [("conda", "conda"), ("envmodules", "env-modules")]:
        if getattr(study.simulator, option, None) and method not in deployment:
            raise UserError(f"The study sets simulator.{option}, so add `--sdm {method}`.")
