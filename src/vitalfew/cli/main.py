"""Each command becomes a study, which the workflow runs."""

import shlex
import shutil
import sys
from argparse import Namespace
from dataclasses import replace
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from vitalfew.bundle import DEMO_STUDY
from vitalfew.cli.arguments import TABLE_FLAGS, build_parser
from vitalfew.cli.status import describe_status
from vitalfew.core.errors import UserError, listing
from vitalfew.study.lock import lock
from vitalfew.study.model import Study

_STARTER = Path(__file__).with_name("starter")
_STATUS_AFTER_CTRL_C = 130  # as a shell expects: 128 and the signal's number


def main(argv: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show
    parser = build_parser()
    arguments, for_snakemake = parser.parse_known_args(argv)
    if arguments.command in ("init", "predict", "status") and for_snakemake:
        parser.error(f"unrecognized arguments: {' '.join(for_snakemake)}")
    try:
        if arguments.command == "init":
            _write_starter(arguments.folder)
        elif arguments.command == "predict":
            from vitalfew.cli.predict import predict

            predict(arguments.folder, arguments.points, arguments.responses, arguments.out)
        elif arguments.command == "status":
            print(describe_status(arguments.out or _output_folder_of(arguments.place)))
        else:
            sys.exit(_run_workflow(arguments, for_snakemake))
    except (UserError, OSError) as error:
        sys.exit(f"{UserError.label}: {error}")
    except KeyboardInterrupt:
        print("\nStopped. Finished runs are kept, and the same command goes on.", file=sys.stderr)
        sys.exit(_STATUS_AFTER_CTRL_C)


def _run_workflow(arguments: Namespace, for_snakemake: list[str]) -> int:
    from vitalfew.cli.launch import launch
    from vitalfew.study.load import parse_study

    written = _study_of(arguments)
    if arguments.command == "paper":
        targets = [] if any(word.startswith("paper") for word in for_snakemake) else ["paper"]
        return launch(written, arguments.out or Study.out, arguments, targets + for_snakemake)
    study = parse_study(written, Path())
    # A job reads the table, but none runs in a dry run, or if a file is missing.
    if study.table and (arguments.dry_run or not all(map(Path.is_file, study.table_files))):
        from vitalfew.study.table import read_table

        _, facts = read_table(study.table)
        print(*facts.lines, *facts.notices, sep="\n", flush=True)
    study = replace(study, out=arguments.out or study.out)
    if getattr(arguments, "retry_failed", False) and not arguments.dry_run:
        _reopen_failed_runs(study)
    return launch(written, study.out, arguments, for_snakemake)


def _reopen_failed_runs(study: Study) -> None:
    from vitalfew.study.prepare import plan_study
    from vitalfew.study.start import retry_failed_runs

    plan = plan_study(study)
    lock(study.out)
    print(f"Failed runs to make again: {retry_failed_runs(plan)}.", flush=True)


def _study_of(arguments: Namespace) -> dict[str, Any]:
    from vitalfew.study.load import read_study_file

    study: dict[str, Any]
    if arguments.command == "screen":
        folder, study = Path(), {"table": _table_of(arguments)}
    elif arguments.command == "paper":
        folder, study = Path(), {"paper": True}
    else:
        file = arguments.study if arguments.command == "run" else DEMO_STUDY
        folder, study = file.parent, read_study_file(file)
    study |= _given(arguments, ["methods", "seed", "effort", "summaries"])
    if arguments.bart_package:
        section = study.get("chang_lee") or {}
        study["chang_lee"] = section | {"bart_package": arguments.bart_package}
    return study | {"folder": (folder / str(study.get("folder", ""))).resolve()}


def _table_of(arguments: Namespace) -> dict[str, Any]:
    table = _given(arguments, list(TABLE_FLAGS))
    if arguments.table:
        return table | {"path": arguments.table}
    # A flag that takes several names has taken the table too.
    for names in table.values():
        if isinstance(names, list) and len(names) > 1 and Path(str(names[-1])).is_file():
            return table | {"path": names.pop()}
    raise UserError("Name the table first: vitalfew screen TABLE --response NAME")


def _given(arguments: Namespace, names: list[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := vars(arguments).get(name)) is not None}


def _output_folder_of(place: Path | None) -> Path:
    if place and place.is_file():
        from vitalfew.study.load import read_study_file

        return Path(read_study_file(place).get("out", Study.out))
    return place or Study.out


def _write_starter(folder: Path) -> None:
    files = sorted(file for file in _STARTER.iterdir() if file.is_file())
    if taken := [file.name for file in files if (folder / file.name).exists()]:
        raise UserError(f"{folder} already holds {listing(taken)}. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copyfile(file, folder / file.name)
    print(f"Wrote {listing(file.name for file in files)}.")
    print(f"Try it: vitalfew run {shlex.quote(str(folder / 'study.yaml'))}")
