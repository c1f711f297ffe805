"""A Python function as a simulator. A crash or a hang in it costs one run, not the job."""

import contextlib
import math
import selectors
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from vitalfew.core.errors import UserError
from vitalfew.core.files import to_json
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.processes import ModelProcess, failure_of, log_tail, with_last_line
from vitalfew.simulators.protocol import LOG_NAME, Outcome, Run, outcome_of, parse_output

_WORKER = Path(__file__).with_name("function_worker.py")
_SECONDS_TO_CLEAN_UP = 10
_SECONDS_TO_LOAD = 600  # beside the time-out, which is for a run alone
_SECONDS_BETWEEN_LOOKS = 1


class FunctionSimulator:
    """One worker process loads the function, and makes every run until one kills it."""

    def __init__(
        self,
        options: SimulatorOptions,
        study_folder: Path,
        function: Callable[..., Any] | None = None,
    ) -> None:
        """A `function` of this process is sent to the worker, in place of `options.python`."""
        self._options, self._study_folder, self._function = options, study_folder, function
        self._worker: ModelProcess | None = None

    def __call__(self, runs: list[Run], folder: Path) -> list[Outcome]:
        folder.mkdir(parents=True)
        log, timeout = folder / LOG_NAME, self._options.timeout
        log.touch()
        if self._worker is None or self._worker.poll() is not None:
            self._load(list(runs[0].inputs), log)
        reply = self._ask({"runs": runs}, log, timeout and timeout * len(runs))
        if isinstance(reply, Outcome):
            return [reply] * len(runs)
        if list(folder.iterdir()) == [log] and log.stat().st_size == 0:
            # A network file system keeps the folder while the worker has the log open.
            with contextlib.suppress(OSError):
                log.unlink()
                folder.rmdir()
        outputs = zip(parse_output(reply), runs, strict=True)
        return [outcome_of(output, run.inputs) for output, run in outputs]

    def close(self) -> None:
        """The worker ends once its requests do, and first flushes the model's open files."""
        worker, self._worker = self._worker, None
        if worker and worker.stdin and worker.stdout:
            with contextlib.suppress(subprocess.TimeoutExpired, BrokenPipeError):
                worker.stdin.close()
                worker.wait(_SECONDS_TO_CLEAN_UP)
            if worker.returncode != 0:
                worker.stop()
            worker.stdout.close()

    def _load(self, names: list[str], log: Path) -> None:
        self.close()
        options = self._options
        python = "python3" if options.has_own_environment else sys.executable
        pipe = subprocess.PIPE
        self._worker = ModelProcess(
            [python, str(_WORKER)], {}, stdin=pipe, stdout=pipe, encoding="utf-8"
        )
        style = {"names": names, "as_array": options.as_array, "vectorised": options.vectorised}
        limit = options.timeout and options.timeout + _SECONDS_TO_LOAD
        reply = self._ask(self._source() | {"style": style}, log, limit)
        if isinstance(reply, Outcome):
            raise UserError(
                f"{options.python} could not be loaded, so the run was not made: {reply.error}\n"
                f"End of {log}:\n{log_tail(log)}"
            )

    def _source(self) -> dict[str, Any]:
        if self._function is None:
            return {"target": self._options.python, "study_folder": self._study_folder}
        import cloudpickle

        try:
            return {"pickled": cloudpickle.dumps(self._function).hex(), "path": sys.path}
        except Exception as error:
            raise UserError(
                f"With a time-out the function runs in another process, but it cannot be sent "
                f"there ({error}). Create that object inside the function, or give no time-out."
            ) from error

    def _ask(self, request: dict[str, Any], log: Path, seconds: float | None) -> str | Outcome:
        """The worker's reply, or why there is none."""
        worker = self._worker
        assert worker and worker.stdin and worker.stdout
        directory = Path.cwd() if self._function else log.parent
        with contextlib.suppress(BrokenPipeError):
            line = to_json(request | {"directory": directory, "log": log})
            print(line, file=worker.stdin, flush=True)
        try:
            line = _next_line(worker, seconds)
        except TimeoutError:
            worker.stop()
            return Outcome(error=f"timed out after {self._options.timeout:g} s")
        except KeyboardInterrupt:
            worker.stop()
            raise
        if not line.endswith("\n"):
            return failure_of(worker.wait(), log)
        kind, _, content = line.strip().partition(" ")
        if kind == "mismatch":
            raise UserError(content)
        return content if kind == "done" else Outcome(error=with_last_line("raised an error", log))


def _next_line(worker: ModelProcess, seconds: float | None) -> str:
    """Empty if the worker has died, even where a child of it keeps the pipe open."""
    assert worker.stdout
    deadline = time.monotonic() + (seconds or math.inf)
    with selectors.DefaultSelector() as waiting:
        waiting.register(worker.stdout, selectors.EVENT_READ)
        while not waiting.select(min(_SECONDS_BETWEEN_LOOKS, deadline - time.monotonic())):
            if worker.poll() is not None:
                return ""
            if time.monotonic() >= deadline:
                raise TimeoutError
    return worker.stdout.readline()
