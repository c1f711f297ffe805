"""Starting and ending a simulator's process, and saying how it ended."""

import contextlib
import os
import re
import signal
import subprocess
import time
import uuid
from pathlib import Path
from typing import Any

import psutil

from vitalfew.simulators.protocol import Outcome

_SENT_FROM_OUTSIDE = {signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGKILL}
_SHELL_SIGNAL_BASE = 128
# srun exits with 1, like any failure, and says only in its output that Slurm ended the step.
_SLURM_OUT_OF_MEMORY = re.compile(r"^(srun|slurmstepd).*(Out Of Memory|oom.kill)", re.MULTILINE)
_SLURM_CANCELLED = re.compile(r"^slurmstepd.* CANCELLED AT ", re.MULTILINE)
_SECONDS_TO_BE_STOPPED_TOO = 2
_SECONDS_TO_END_BY_ITSELF = 10
_SECONDS_BETWEEN_LOOKS = 0.05
_LOG_TAIL_BYTES = 2000


class ModelProcess(subprocess.Popen):
    """It shares the job's process group, so that whatever ends the job ends it too."""

    def __init__(self, command: list[str], variables: dict[str, str], **options: Any) -> None:
        # Children inherit the mark, which finds those that have detached from their parent.
        self._mark = f"VITALFEW_RUN_{uuid.uuid4().hex}"
        super().__init__(command, env=os.environ | variables | {self._mark: "1"}, **options)

    def stop(self) -> None:
        """End it and all that it started. SIGTERM comes first: srun needs it to end its step."""
        members = self._members()
        _send(members, signal.SIGTERM)
        deadline = time.monotonic() + _SECONDS_TO_END_BY_ITSELF
        while any(map(_is_alive, members)) and time.monotonic() < deadline:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        _send(members | self._members(), signal.SIGKILL)
        self.wait()

    def _members(self) -> set[psutil.Process]:
        found = set()
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                is_own = process.pid == self.pid and self.returncode is None
                if is_own or self._mark in process.environ():
                    found |= {process, *process.children(recursive=True)}
        return found


def failure_of(status: int, log: Path) -> Outcome:
    """Why a run failed. Does not return if the cause is that the job itself is being stopped."""
    number = -status if status < 0 else status - _SHELL_SIGNAL_BASE
    printed = log_tail(log)
    if _SLURM_OUT_OF_MEMORY.search(printed):
        return Outcome(error="ran out of memory", was_killed=True)
    was_killed = number in _SENT_FROM_OUTSIDE or bool(_SLURM_CANCELLED.search(printed))
    if was_killed:
        time.sleep(_SECONDS_TO_BE_STOPPED_TOO)
    is_signal = number in set(signal.Signals)
    cause = f"killed by {signal.Signals(number).name}" if is_signal else f"exit status {status}"
    return Outcome(error=with_last_line(cause, log), was_killed=was_killed)


def with_last_line(cause: str, log: Path) -> str:
    lines = log_tail(log).splitlines()
    return f"{cause}: {lines[-1].strip():.200}" if lines else cause


def log_tail(log: Path) -> str:
    """Empty if there is no log."""
    if not log.exists():
        return ""
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _LOG_TAIL_BYTES))
        return file.read().decode(errors="replace").strip()


def _send(processes: set[psutil.Process], number: signal.Signals) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.send_signal(number)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
