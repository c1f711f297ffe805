"""Follows the workflow through Snakemake's log records, and shows how far it is."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from vitalfew.cli.status import describe_runs
from vitalfew.study.plan import Campaign, Plan

_SECONDS_BETWEEN_LINES = 30


class Observer(logging.Filter):
    """A filter, because Snakemake replaces its logger's handlers as it starts."""

    def __init__(self, out: Path) -> None:
        super().__init__()
        self._out = out
        self._campaign: Campaign | None = None
        self._stage, self._jobs = "starting", ""
        self.had_nothing_to_do = False
        self.failed_logs: list[Path] = []
        self.errors: list[str] = []

    def filter(self, record: logging.LogRecord) -> bool:
        facts, message = vars(record), str(record.msg)
        match str(facts.get("event")):
            case "job_info":
                if not self._campaign and facts["rule_name"] == "simulate":
                    self._campaign = Plan.load(self._out).campaign
                self._stage = facts["rule_name"].replace("_", " ")
            case "progress":
                self._jobs = f"{facts['done']} of {facts['total']} jobs done"
            case "job_error":
                self.failed_logs += [self._out / log for log in facts.get("log") or []]
            case _ if record.levelno >= logging.ERROR and record.msg:
                self.errors.append(message)
            case _ if message.startswith("Creating conda environment"):
                self._stage = f"creating the conda environment {Path(message[:-3]).stem}"
            case _ if message.startswith("Nothing to be done"):
                self.had_nothing_to_do = True
        return True

    def __str__(self) -> str:
        runs = self._campaign and f"runs: {describe_runs(self._out, self._campaign)}"
        return " | ".join(part for part in (self._stage, self._jobs, runs) if part)


@contextmanager
def showing(observer: Observer, stream: TextIO) -> Iterator[None]:
    """A live line on a terminal; elsewhere, such as in a batch job's log, a line now and then."""
    if stream.isatty():
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = (
            SpinnerColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[now]}", markup=False),
        )
        console = Console(file=stream, soft_wrap=True)
        with Progress(
            *columns, console=console, transient=True, refresh_per_second=2, redirect_stderr=False
        ) as progress:
            progress.add_task("", total=None, now=observer)
            yield
        return
    ended = threading.Event()

    def report() -> None:
        while not ended.wait(_SECONDS_BETWEEN_LINES):
            print(time.strftime("%H:%M:%S"), observer, file=stream, flush=True)

    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
