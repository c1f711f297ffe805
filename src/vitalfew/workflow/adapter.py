"""All that vitalfew asks of Snakemake beyond the Snakefile language. Check it at each upgrade.

- A Snakefile cannot tell how it is being run, so `Controller` reads the workflow object.
- Snakemake ignores a module's `onstart`, and so does `--no-hooks`. `Controller.before_first_job`
  waits for the log event that announces jobs instead.
- Snakemake reads config files by YAML 1.1. `read_as_snakemake` shows which values came from that.
- Snakemake shows its targets only after the Snakefile has been read, and the paper's rules are too
  costly to define every time. For `snakemake paper` alone, `Controller.names_target` therefore
  looks at the command line. `vitalfew paper` and a study's rules do not depend on it.
- While jobs wait for a core, each finished job leaves the scheduler polling once more each second,
  for the sake of its limit on job submissions. No flag lifts that limit, so `Controller` does where
  jobs run locally. Otherwise the cost grows with the square of the number of rounds.
- The command runs Snakemake in its own process, so that ending one ends the other, and follows it
  through the events of Snakemake's interface for logger plugins.

Listeners are logging filters, because Snakemake replaces its logger's handlers as it starts.
"""

import gc
import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from vitalfew.core.errors import UserError

_DEFAULT_RATE_LIMIT = (100, 1)  # Snakemake's, in jobs and seconds; one that the user sets is kept


class Controller:
    """The Snakemake process that is reading the Snakefile. Make it while it does."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        # False in a cluster job, which reads the Snakefile again.
        self.is_main_process: bool = workflow.is_main_process
        self.is_dry_run: bool = workflow.output_settings.dryrun
        self.deployment: list[str] = [
            method.item_to_choice() for method in workflow.deployment_settings.deployment_method
        ]
        # In the order in which they are merged: those given with --configfile win.
        self.config_files = list(
            map(Path, [*workflow.configfiles, *workflow.overwrite_configfiles])
        )
        # In a module, the files given with --configfile are those of the workflow around it.
        given = workflow.overwrite_configfiles if workflow.modifier.is_main_snakefile() else []
        self.study_files = [Path(file) for file in given]

    @property
    def local_cores(self) -> int | None:
        """None where jobs go to a cluster. Known only once the Snakefile has been read."""
        return self._workflow.cores if self._workflow.local_exec else None

    @staticmethod
    def names_target(prefix: str) -> bool:
        """Whether the command line names the target `prefix`, or one such as `prefix_part`."""
        words = [word for flag, word in pairwise(sys.argv) if flag not in ("-d", "--directory")]
        return any(word.partition("_")[0] == prefix for word in words)

    def before_first_job(self, logs: Path, action: Callable[[], None]) -> None:
        """Call `action` once, just before the first job whose log lies in `logs`.

        A dry run, `--dag` or `--report` starts no job, and so never calls it.
        """
        from snakemake.exceptions import WorkflowError
        from snakemake.logging import logger

        is_pending = self.is_main_process

        def listen(record: logging.LogRecord) -> bool:
            nonlocal is_pending
            if is_pending and _event(record) == "job_started" and self._is_starting(logs):
                is_pending = False
                self._stop_local_polling()
                try:
                    action()
                except (UserError, OSError) as error:
                    logger.error(str(error))
                    raise WorkflowError("The study did not start.") from None
            return True

        logger.addFilter(listen)

    def _stop_local_polling(self) -> None:
        limit = self._workflow.scheduling_settings.max_jobs_per_timespan
        is_default = limit and (limit.max_jobs, limit.timespan) == _DEFAULT_RATE_LIMIT
        if self._workflow.local_exec and is_default:
            self._workflow.scheduler.job_rate_limiter = None
            self._workflow.scheduler.resources["_job_count"] = sys.maxsize

    def _is_starting(self, logs: Path) -> bool:
        jobs = self._workflow.scheduler.running
        return any(Path(log).is_relative_to(logs) for job in jobs for log in job.log)


@dataclass
class FailedJob:
    log: Path | None  # relative to Snakemake's working directory
    message: str  # the executor's, such as Slurm's reason for rejecting the job


@dataclass
class WorkflowEvents:
    """What Snakemake has announced so far."""

    was_executed: bool = False  # stays false for `--dag`, `--lint` and the like
    rule: str = ""  # of the latest job
    jobs_done: int = 0
    jobs_in_all: int = 0
    failed_jobs: list[FailedJob] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # those that belong to no job

    def listen(self, record: logging.LogRecord) -> bool:
        facts = vars(record)
        match _event(record):
            case "workflow_started":
                self.was_executed = True
            case "job_info":
                self.rule = facts["rule_name"]
            case "progress":
                self.jobs_done, self.jobs_in_all = facts["done"], facts["total"]
            case "job_error":
                log = Path(facts["log"][0]) if facts.get("log") else None
                self.failed_jobs.append(FailedJob(log, facts.get("rule_msg") or ""))
            case _ if record.levelno >= logging.ERROR and record.msg:
                self.errors.append(str(record.msg))
        return True


def run_snakemake(flags: list[str], events: WorkflowEvents) -> int | str | None:
    """Its exit status, or the message with which it exited."""
    gc.disable()  # as in a job: imports make no garbage
    from snakemake.cli import main
    from snakemake.logging import logger

    gc.freeze()
    gc.enable()
    logger.addFilter(events.listen)
    try:
        main(flags)
    except SystemExit as end:
        return end.code
    return 0


def read_as_snakemake(config_file: Path) -> Any:
    from snakemake.common.configfile import load_configfile

    return load_configfile(config_file)


def _event(record: logging.LogRecord) -> str:
    return str(getattr(record, "event", ""))
