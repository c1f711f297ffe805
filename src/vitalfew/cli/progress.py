"""Shows how far the workflow is."""

import io
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path
from typing import TextIO

from tqdm import tqdm

from vitalfew.cli.status import describe_runs
from vitalfew.workflow.adapter import WorkflowEvents

_SECONDS_BETWEEN_UPDATES = 1
_SECONDS_BETWEEN_LINES = 30
_SECONDS_OF_A_USUAL_START = 10


class _LiveLine(io.TextIOBase):
    """A line that is redrawn in place. Text written to it goes to standard output, above it."""

    def __init__(self, stream: TextIO) -> None:
        self._line = tqdm(file=stream, bar_format="{desc}", leave=False, dynamic_ncols=True)
        self._stdout, self._start, self._lock = sys.stdout, time.monotonic(), threading.Lock()

    def show(self, text: str) -> None:
        elapsed = tqdm.format_interval(time.monotonic() - self._start)
        with self._lock:
            self._set(f"{elapsed} {text}" if text else "")

    def write(self, text: str) -> int:
        with self._lock:
            self._set("")
            print(text, end="", file=self._stdout, flush=True)
        return len(text)

    def close(self) -> None:
        self._line.close()

    def _set(self, text: str) -> None:
        if text != self._line.desc:
            self._line.clear()
            self._line.set_description_str(text)


@contextmanager
def showing_progress(events: WorkflowEvents, out: Path, stream: TextIO) -> Iterator[None]:
    """A live line on a terminal; elsewhere, such as in a batch job's log, a line now and then."""
    start = time.monotonic()

    def state() -> str:
        if events.rule:
            return _describe_jobs(events, out)
        is_slow = time.monotonic() - start > _SECONDS_OF_A_USUAL_START
        return "starting, and creating any conda environment that is missing" if is_slow else ""

    def print_state() -> None:
        print(time.strftime("%H:%M:%S"), state(), file=stream, flush=True)

    if not stream.isatty():
        with _repeating(print_state, _SECONDS_BETWEEN_LINES):
            yield
        return
    with closing(_LiveLine(stream)) as line, redirect_stdout(line):

        def redraw() -> None:
            # That job prints to the terminal itself, and would run into the line.
            line.show("" if events.rule.endswith("read_table") else state())

        with _repeating(redraw, _SECONDS_BETWEEN_UPDATES):
            yield


@contextmanager
def _repeating(action: Callable[[], None], seconds: float) -> Iterator[None]:
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(seconds):
            action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _describe_jobs(events: WorkflowEvents, out: Path) -> str:
    parts = [events.rule.replace("_", " ")]
    if events.jobs_done:
        parts.append(f"{events.jobs_done} of {events.jobs_in_all} jobs done")
    if runs := describe_runs(out):
        parts.append(f"runs: {runs}")
    return " | ".join(parts)
