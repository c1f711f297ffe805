"""The studies behind the reproduction: one for each file in config/paper."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vitalfew.bundle import ROOT
from vitalfew.core.errors import UserError, listing
from vitalfew.core.files import read_json, write_json
from vitalfew.paper.parts import EXAMPLE_OF, repeat_name
from vitalfew.study.load import parse_study, read_study_file

SHARED_OPTIONS = ["seed", "effort", "chang_lee"]
MOST_REPEATS = 100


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
    if unknown := config.keys() - {*SHARED_OPTIONS, "repeats", "out", "folder"}:
        raise UserError(
            f"The paper takes {listing(SHARED_OPTIONS)} and repeats, "
            f"not {listing(sorted(unknown))}."
        )
    repeats = config.get("repeats", 1)
    if type(repeats) is not int or not 1 <= repeats <= MOST_REPEATS:
        raise UserError(
            f"repeats must be a whole number from 1 to {MOST_REPEATS}, not {repeats!r}."
        )
    shared = {name: config[name] for name in SHARED_OPTIONS if name in config}
    studies = {}
    for file in sorted((ROOT / "config" / "paper").glob("*.yaml")):
        own = read_study_file(file)
        study = studies[file.stem] = own | shared
        if "chang_lee" in own:
            study["chang_lee"] = own["chang_lee"] | study["chang_lee"]
        if file.stem in EXAMPLE_OF:
            seed = parse_study(study, out).seed
            for count in range(1, repeats):
                studies[repeat_name(file.stem, count)] = study | {"seed": seed + count}
    data = str((out / "data").resolve())
    return {
        part: study | {"folder": data, "out": str(out / part)} for part, study in studies.items()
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
