"""Runs the workflow for a command, and says how it ended."""

import json
import os
import signal
import sys
from argparse import Namespace
from contextlib import ExitStack, redirect_stderr
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from vitalfew.bundle import ROOT, SNAKEFILE
from vitalfew.cli.failures import explain_failure
from vitalfew.cli.progress import showing_progress
from vitalfew.cli.status import saved_store
from vitalfew.core.files import write_text
from vitalfew.core.seeds import digest
from vitalfew.runs.disk import naming_a_full_disk
from vitalfew.study.folder import answer_text, check_safe_to_write, claim, own_folder
from vitalfew.workflow.adapter import WorkflowEvents, run_snakemake

# With these, Snakemake's own output is what the user asked for.
_PRINTING_FLAGS = {"--printshellcmds", "-p"}
_BAD_FLAGS = 2  # argparse's exit status


def launch(study: dict[str, Any], out: Path, arguments: Namespace, for_snakemake: list[str]) -> int:
    """The exit status."""
    out = out.resolve()
    check_safe_to_write(out, [], [])
    work, logs = own_folder(out, "work"), own_folder(out, "logs")
    # Snakemake works inside the output folder, so no character in its path can be misread.
    text = json.dumps(study | {"out": "."}, default=str)
    config = work / f"study-{digest(text)[:12]}.json"
    with naming_a_full_disk(out):
        claim(out, [work, logs])
        write_text(config, text)
    # Environments are large, so all studies share them.
    os.environ.setdefault("SNAKEMAKE_CONDA_PREFIX", str(user_cache_path("vitalfew") / "conda"))
    flags = [
        *("--snakefile", SNAKEFILE, "--directory", out, "--configfile", config),
        *("--workflow-profile", ROOT / "profiles" / "default"),
        *_workflow_flags(arguments, for_snakemake),
    ]
    is_quiet = not (arguments.verbose or arguments.dry_run or _PRINTING_FLAGS & {*for_snakemake})
    events, log = WorkflowEvents(), logs / "snakemake.log"
    log_start = log.stat().st_size if log.exists() else 0
    with naming_a_full_disk(out), ExitStack() as stack:
        if is_quiet:
            logs.mkdir(parents=True, exist_ok=True)
            stack.enter_context(showing_progress(events, out, sys.stderr))
            stack.enter_context(redirect_stderr(stack.enter_context(log.open("a", buffering=1))))
        status = _run_interruptibly(list(map(str, flags)), events)
    if isinstance(status, str):
        sys.exit(status)
    if is_quiet and not (events.was_executed or events.errors or status == _BAD_FLAGS):
        # Flags such as --lint or --list-rules run nothing, and answer in Snakemake's own output.
        print(log.read_bytes()[log_start:].decode(), end="", file=sys.stderr)
        return status or 0
    if status:
        return explain_failure(events, out, log if is_quiet else None)
    if is_quiet and not events.rule:
        if store := saved_store(out):
            store.check()
        print("Nothing has changed since the last run.")
        if arguments.command != "paper" and (out / "answer.txt").exists():
            print(answer_text(out))
    return 0


def _workflow_flags(arguments: Namespace, for_snakemake: list[str]) -> list[object]:
    flags: list[object] = []
    if arguments.profile:
        bundled = ROOT / "profiles" / Path(arguments.profile).name
        is_own = Path(arguments.profile).exists() or not bundled.exists()
        flags += ["--profile", arguments.profile if is_own else bundled]
    if arguments.cores or not (arguments.profile or {"-j", "--jobs"} & {*for_snakemake}):
        flags += ["--cores", arguments.cores or "all"]
    if arguments.sdm:
        flags += ["--sdm", *arguments.sdm]
    if arguments.dry_run:
        flags += (
            ["--dry-run"]
            if arguments.verbose
            else ["--quiet", "rules", "reason", "host", "--dry-run"]
        )
    # A flag without a value comes last, so that none of the above takes a target for its own.
    return [*flags, "--show-failed-logs", *for_snakemake]


def _run_interruptibly(flags: list[str], events: WorkflowEvents) -> int | str | None:
    """Snakemake turns Ctrl-C into a failure. This raises it again, after the tidying up."""
    was_interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    status = run_snakemake(flags, events)
    if was_interrupted:
        raise KeyboardInterrupt
    return status
