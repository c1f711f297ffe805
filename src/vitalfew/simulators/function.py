"""A Python function as a simulator. A crash or a hang in it costs one run, not the job."""

import contextlib
import json
import selectors
import subprocess
from pathlib import Path

from vitalfew.core.files import to_json
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.processes import describe_exit, kill_tree, with_last_line
from vitalfew.simulators.protocol import LOG_NAME, Outcome, Run, outcome_of

_WORKER = Path(__file__).with_name("function_worker.py")
_SECONDS_TO_CLEAN_UP = 10


class FunctionSimulator:
    def __init__(self, options: SimulatorOptions, study_folder: Path, python: str) -> None:
        self._options = options
        self._command = [python, str(_WORKER), str(options.python), str(study_folder)]
        self._worker: subprocess.Popen[str] | None = None

    def __call__(self, runs: list[Run], folder: Path) -> list[Outcome]:
        folder.mkdir(parents=True)
        log = folder / LOG_NAME
        log.touch()
        reply = self._ask(runs, folder, log)
        if self._worker and not self._options.runs_per_job:
            # Unless the user has put runs together, none sees the state that another left.
            _dismiss(self._worker)
        if isinstance(reply, str):
            return [Outcome(error=reply)] * len(runs)
        if list(folder.iterdir()) == [log] and log.stat().st_size == 0:
            log.unlink()
            folder.rmdir()
        return [outcome_of(value, run.inputs) for value, run in zip(reply, runs, strict=True)]

    def _ask(self, runs: list[Run], folder: Path, log: Path) -> list[object] | str:
        """What the function returned for each run, or why it did not."""
        options = self._options
        if self._worker is None or self._worker.poll() is not None:
            pipe = subprocess.PIPE
            self._worker = subprocess.Popen(
                self._command, stdin=pipe, stdout=pipe, encoding="utf-8"
            )
        worker = self._worker
        assert worker.stdin and worker.stdout
        style = {"vectorised": options.vectorised, "as_array": options.as_array}
        request = {"runs": runs, "folder": folder, "log": log, **style}
        print(to_json(request), file=worker.stdin, flush=True)
        with selectors.DefaultSelector() as waiting:
            waiting.register(worker.stdout, selectors.EVENT_READ)
            if not waiting.select(options.timeout and options.timeout * len(runs)):
                kill_tree(worker)
                return f"timed out after {options.timeout:g} s"
        line = worker.stdout.readline()
        if not line:
            return describe_exit(worker.wait(), log)
        return json.loads(line) or with_last_line("raised an error", log)


def _dismiss(worker: subprocess.Popen[str]) -> None:
    """It ends once its requests do, and first flushes the model's open files."""
    with contextlib.suppress(subprocess.TimeoutExpired):
        worker.communicate(timeout=_SECONDS_TO_CLEAN_UP)
    kill_tree(worker)
