"""The studies behind the reproduction: one for each file in config/paper."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vitalfew.bundle import ROOT
from vitalfew.core.errors import UserError, listing
from vitalfew.core.files import read_json, write_json
from vitalfew.study.load import read_study_file

SHARED_OPTIONS = ["seed", "effort", "chang_lee"]


def open_paper(
    config: Mapping[str, Any], out: Path, *, is_controller: bool
) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
    """The studies that can run, by name, and why the others cannot."""
    studies, record = _studies(config, out), out / "work" / "skipped.json"
    if is_controller:
        write_json(record, _gather_data(studies, out))
    skipped = read_json(record)
    return {part: study for part, study in studies.items() if part not in skipped}, skipped


def _studies(config: Mapping[str, Any], out: Path) -> dict[str, dict[str, Any]]:
    if unknown := config.keys() - {*SHARED_OPTIONS, "out", "folder"}:
        raise UserError(
            f"The paper takes {listing(SHARED_OPTIONS)}, not {listing(sorted(unknown))}."
        )
    shared = {name: config[name] for name in SHARED_OPTIONS if name in config}
    return {
        file.stem: read_study_file(file)
        | shared
        | {"folder": str((out / "data").resolve()), "out": str(out / file.stem)}
        for file in sorted((ROOT / "config" / "paper").glob("*.yaml"))
    }


def _gather_data(studies: dict[str, dict[str, Any]], out: Path) -> dict[str, str]:
    from vitalfew.paper.data import DATA_SETS, obtain

    skipped = {}
    for part, study in studies.items():
        name = study.get("table", {}).get("path")
        if name in DATA_SETS and (reason := obtain(name, out / "data")):
            skipped[part] = reason
        elif name and not (out / "data" / name).exists():
            from vitalfew.paper.synthetic import write_synthetic

            write_synthetic(out / "data" / name)
    return skipped
