"""Carries a job's UserError to the command, in a file beside the job's log."""

from pathlib import Path

from vitalfew.core.errors import UserError, WaitingForUser
from vitalfew.core.files import read_json, write_json


def save_error(log: Path, error: UserError) -> None:
    record = {"message": str(error), "is_waiting": isinstance(error, WaitingForUser)}
    write_json(_error_file(log), record)


def clear_error(log: Path) -> None:
    _error_file(log).unlink(missing_ok=True)


def load_error(log: Path) -> UserError | None:
    # With an empty log the job never began, and the error is that of an earlier job.
    if not (log.exists() and log.stat().st_size and _error_file(log).exists()):
        return None
    record = read_json(_error_file(log))
    return (WaitingForUser if record["is_waiting"] else UserError)(record["message"])


def _error_file(log: Path) -> Path:
    return log.with_suffix(".error.json")
