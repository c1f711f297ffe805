"""Ending a simulator's process, and saying how it ended."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import psutil

from vitalfew.core.errors import UserError

_SENT_FROM_OUTSIDE = {signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGKILL}
_SHELL_SIGNAL_BASE = 128
_SECONDS_TO_BE_STOPPED_TOO = 2
_LOG_TAIL_BYTES = 2000


def kill_tree(process: subprocess.Popen) -> None:
    """The simulator shares the job's process group, so that whatever ends the job ends it too."""
    if process.poll() is not None:
        return
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def describe_exit(status: int, log: Path) -> str:
    """Why a run failed. Does not return if the cause is that the job itself is being stopped."""
    number = -status if status < 0 else status - _SHELL_SIGNAL_BASE
    if number not in set(signal.Signals):
        return with_last_line(f"exit status {status}", log)
    name = signal.Signals(number).name
    if number in _SENT_FROM_OUTSIDE:
        time.sleep(_SECONDS_TO_BE_STOPPED_TOO)
        if "SLURM_JOB_ID" in os.environ:
            raise UserError(
                f"The scheduler ended a run with {name}, so it is not recorded as failed. If this "
                "happens again, raise mem_mb or runtime under simulator.resources."
            )
    return with_last_line(f"killed by {name}", log)


def with_last_line(cause: str, log: Path) -> str:
    lines = log_tail(log).splitlines()
    return f"{cause}: {lines[-1].strip():.200}" if lines else cause


def log_tail(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _LOG_TAIL_BYTES))
        return file.read().decode(errors="replace").strip()
