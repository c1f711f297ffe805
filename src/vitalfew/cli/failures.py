"""The cause of a failed workflow, in place of Snakemake's account of it."""

from pathlib import Path

from vitalfew.core.errors import UserError, WaitingForUser
from vitalfew.runs.disk import check_space
from vitalfew.workflow.adapter import FailedJob, WorkflowEvents
from vitalfew.workflow.job_errors import load_error

_LINES_OF_A_CRASH = 25


def explain_failure(events: WorkflowEvents, out: Path, snakemake_log: Path | None) -> int:
    """Raises the cause as a UserError, or returns the exit status if there is no more to say."""
    for job in events.failed_jobs:
        # A job that failed and then succeeded on a retry has cleared its error.
        error = job.log and load_error(out / job.log)
        if isinstance(error, WaitingForUser):
            print(f"\n{error.label}: {error}")
            return 0
        if error:
            raise error
    check_space(out)  # a job on a full disk cannot even write its error
    if events.failed_jobs:
        raise UserError(_describe_crash(events.failed_jobs[-1], out))
    if snakemake_log:
        cause = events.errors[0] if events.errors else snakemake_log.read_text().splitlines()[-1]
        raise UserError(f"{cause.strip()}\nSnakemake's log: {snakemake_log}")
    return 1


def _describe_crash(job: FailedJob, out: Path) -> str:
    log = job.log and out / job.log
    printed = log.read_text(errors="replace").strip() if log and log.exists() else ""
    if printed:
        ending = "\n".join(printed.splitlines()[-_LINES_OF_A_CRASH:])
        return f"a job ended without a result. End of {log}:\n{ending}"
    if job.message.strip():
        return f"a job failed before it wrote anything. {job.message.strip()}"
    return f"a job was killed, perhaps for lack of memory or time: {log} is empty."
