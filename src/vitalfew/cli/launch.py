"""Runs Snakemake in this process, so that ending the command ends the controller too."""

import gc
import json
import os
import sys
from argparse import Namespace
from contextlib import ExitStack, redirect_stderr
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from vitalfew.bundle import ROOT, SNAKEFILE
from vitalfew.cli.progress import Observer, showing
from vitalfew.core.errors import UserError, WaitingForUser
from vitalfew.core.files import write_text
from vitalfew.core.seeds import digest
from vitalfew.inspection import only_inspects
from vitalfew.study.folder import answer_text
from vitalfew.study.load import parse_study
from vitalfew.study.model import Study

# With these, Snakemake's own output is what the user asked for.
_INFORMING_FLAGS = {"--unlock", "--printshellcmds", "-p", "--dryrun"}
_LINES_OF_A_CRASH = 25


def launch(study: dict[str, Any], arguments: Namespace, for_snakemake: list[str]) -> int:
    """The exit status."""
    is_paper = arguments.command == "paper"
    default_out = Study.out if is_paper else parse_study(study, Path()).out
    out = (arguments.out or default_out).resolve()
    if is_paper and not any(word.startswith("paper") for word in for_snakemake):
        for_snakemake = ["paper", *for_snakemake]
    # Snakemake works inside the output folder, so no character in its path can be misread.
    text = json.dumps(study | {"out": "."}, default=str)
    config = out / "work" / f"study-{digest(text)[:12]}.json"
    write_text(config, text)
    # Environments are large, so all studies share them.
    os.environ.setdefault("SNAKEMAKE_CONDA_PREFIX", str(user_cache_path("vitalfew") / "conda"))
    flags = [
        *("--snakefile", SNAKEFILE, "--directory", out, "--configfile", config),
        *("--workflow-profile", ROOT / "profiles" / "default"),
        *_workflow_flags(arguments, for_snakemake),
    ]
    informs = only_inspects(for_snakemake) or _INFORMING_FLAGS & {*for_snakemake}
    is_quiet = not (arguments.verbose or arguments.dry_run or informs)
    observer, log = Observer(out), out / "logs" / "snakemake.log"
    with ExitStack() as stack:
        if is_quiet:
            log.parent.mkdir(exist_ok=True)
            stack.enter_context(showing(observer, sys.stderr))
            stack.enter_context(redirect_stderr(stack.enter_context(log.open("a", buffering=1))))
        status = _snakemake(list(map(str, flags)), observer)
    if isinstance(status, str):
        sys.exit(status)
    if status:
        return _explain_failure(observer, log if is_quiet else None)
    if observer.had_nothing_to_do and is_quiet:
        print("Nothing has changed since the last run.")
        if not is_paper and (out / "answer.txt").exists():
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


def _snakemake(flags: list[str], observer: Observer) -> int | str | None:
    gc.disable()  # as in a job: imports make no garbage
    from snakemake.cli import main
    from snakemake.logging import logger

    gc.freeze()
    gc.enable()
    if "--dry-run" not in flags:
        logger.addFilter(observer)
    sys.argv[1:] = flags  # where the workflow looks for the target `paper`
    try:
        main(flags)
    except SystemExit as end:
        return end.code
    except KeyboardInterrupt:
        return "Stopped. Finished runs are kept: the same command goes on from here."
    return 0


def _explain_failure(observer: Observer, log: Path | None) -> int:
    # A job that failed and then succeeded on a retry has overwritten its log.
    texts = {
        path: "\n" + path.read_text(errors="replace").rstrip()
        for path in filter(Path.exists, observer.failed_logs)
    }
    for text in texts.values():
        if (start := text.find(f"\n{WaitingForUser.label}: ")) >= 0:
            print(text[start:])
            return 0
        if (start := text.find(f"\n{UserError.label}: ")) >= 0:
            sys.exit(text[start + 1 :])
    if texts:
        path, text = texts.popitem()
        ending = "\n".join(text.strip().splitlines()[-_LINES_OF_A_CRASH:])
        cause = ending or "(empty: it was killed, perhaps for lack of memory or time)"
        sys.exit(f"{UserError.label}: a job ended without a result. End of {path}:\n{cause}")
    if log:
        cause = observer.errors[0] if observer.errors else log.read_text().splitlines()[-1]
        sys.exit(f"{UserError.label}: {cause.strip()}\nSnakemake's log: {log}")
    return 1
