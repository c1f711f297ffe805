"""The commands and their flags. Whatever else is given goes on to Snakemake."""

from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from vitalfew import __version__
from vitalfew.methods import METHODS
from vitalfew.tables.options import TableOptions

# Option of a table -> its flag.
TABLE_FLAGS = {
    "responses": "--response",
    "series": "--series",
    "inputs": "--inputs",
    "exclude": "--exclude",
    "responses_path": "--responses-file",
    "categorical": "--categorical",
    "blocks": "--blocks",
    "failure_codes": "--failure-code",
    "not_failure_codes": "--not-failure-code",
    "header_row": "--header-row",
    "decimal": "--decimal",
    "sheet": "--sheet",
    "encoding": "--encoding",
    "run_dimension": "--run-dimension",
}
_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}
_ITEM_NAMES: dict[object, str] = {list[str]: "NAME", list[float]: "NUMBER"}


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "vitalfew", description="Find the few inputs that matter, and how sure that is."
    )
    parser.add_argument("--version", action="version", version=f"vitalfew {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, runs_workflow: bool = True) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if runs_workflow:
            _add_workflow_flags(added)
        return added

    _add_study_flags(command("demo", "Run a small example: 7 of 100 inputs matter."))

    screen = command("screen", "Find the columns of a table that explain a response.")
    screen.add_argument(
        "table", nargs="?", metavar="TABLE", help="CSV, TSV, text, xlsx, Parquet or NetCDF"
    )
    for field in fields(TableOptions):
        if flag := TABLE_FLAGS.get(field.name):
            item = _ITEM_NAMES.get(field.type)
            count: Any = _SEVERAL | {"metavar": item} if item else {}
            screen.add_argument(flag, dest=field.name, help=field.metadata["description"], **count)
    _add_study_flags(screen)

    init = command("init", "Write a study with a small working simulator.", runs_workflow=False)
    init.add_argument("folder", type=Path, metavar="DIR")

    run = command("run", "Run a study, or resume or extend it.")
    run.add_argument("study", type=Path, metavar="STUDY.yaml")
    run.add_argument(
        "--retry-failed",
        action="store_true",
        help="make the failed runs again, once their cause is mended",
    )
    _add_study_flags(run)

    paper = command("paper", "Rebuild the sources' figures and tables. It needs R, or --sdm conda.")
    _add_study_flags(paper, any_method=False)

    predict = command("predict", "Predict the responses at new points.", runs_workflow=False)
    predict.add_argument("folder", type=Path, metavar="DIR", help="a finished output folder")
    predict.add_argument("points", type=Path, metavar="NEW.csv", help="a column for each input")
    predict.add_argument(
        "--response", dest="responses", default=[], metavar="NAME", help="(all)", **_SEVERAL
    )
    predict.add_argument("--out", type=Path, metavar="FILE", help="a new file (standard output)")

    status = command("status", "Show the runs done, failed and left.", runs_workflow=False)
    status.add_argument("place", nargs="?", type=Path, metavar="DIR", help="or a study file")
    status.add_argument("--out", type=Path, metavar="DIR")
    return parser


def _add_study_flags(parser: ArgumentParser, *, any_method: bool = True) -> None:
    if any_method:
        parser.add_argument("--method", dest="methods", choices=list(METHODS), **_SEVERAL)
        parser.add_argument(
            "--summary",
            dest="summaries",
            metavar="NAME",
            help="the numbers to take of a series, such as mean or max, where a method needs them",
            **_SEVERAL,
        )
    parser.add_argument("--seed", type=int, metavar="N")
    parser.add_argument("--effort", choices=["full", "quick"], help="for chang-lee")
    parser.add_argument("--bart-package", choices=["BayesTree", "dbarts"], help="for chang-lee")


def _add_workflow_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("workflow", "Further flags go on to Snakemake.")
    group.add_argument("--out", type=Path, metavar="DIR", help="the output folder (results)")
    group.add_argument("-c", "--cores", metavar="N", help="cores to use (all)")
    group.add_argument(
        "--sdm", nargs="+", metavar="conda", help="let conda install what each job needs"
    )
    group.add_argument("--profile", metavar="DIR", help="such as profiles/slurm")
    group.add_argument(
        "-n", "--dry-run", "--dryrun", action="store_true", help="show the plan, and stop"
    )
    group.add_argument("-v", "--verbose", action="store_true", help="show Snakemake's own output")
