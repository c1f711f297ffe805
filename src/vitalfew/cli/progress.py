"""Shows how far the workflow is."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from tqdm import tqdm

from vitalfew.cli.status import describe_runs
from vitalfew.workflow.adapter import WorkflowEvents

_SECONDS_BETWEEN_UPDATES = 1
_SECONDS_BETWEEN_LINES = 30


@contextmanager
def showing_progress(events: WorkflowEvents, out: Path, stream: TextIO) -> Iterator[None]:
    """A live line on a terminal; elsewhere, such as in a batch job's log, a line now and then."""
    is_live, ended = stream.isatty(), threading.Event()
    line = tqdm(file=stream, bar_format="{elapsed} {desc}", leave=False, disable=not is_live)

    def follow() -> None:
        while not ended.wait(_SECONDS_BETWEEN_UPDATES if is_live else _SECONDS_BETWEEN_LINES):
            if is_live:
                line.set_description_str(_describe(events, out))
            else:
                print(time.strftime("%H:%M:%S"), _describe(events, out), file=stream, flush=True)

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        yield
    finally:
        ended.set()
        follower.join()
        line.close()


def _describe(events: WorkflowEvents, out: Path) -> str:
    if not events.rule:
        return "starting, and creating any conda environment that is missing"
    parts = [events.rule.replace("_", " ")]
    if events.jobs_done:
        parts.append(f"{events.jobs_done} of {events.jobs_in_all} jobs done")
    if runs := describe_runs(out):
        parts.append(f"runs: {runs}")
    return " | ".join(parts)
