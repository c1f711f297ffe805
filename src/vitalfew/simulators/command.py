"""Any program as a simulator."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vitalfew.core.files import write_json
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.placeholders import fill_command, fill_template
from vitalfew.simulators.processes import ModelProcess, failure_of, with_last_line
from vitalfew.simulators.protocol import LOG_NAME, Outcome, Run, outcome_of, parse_output
from vitalfew.simulators.run_folder import read_text_outputs

_INPUT_NAME, _OUTPUT_NAME = "input.json", "output.json"
_FORTRAN_EXPONENT = re.compile(r"([:,\[]\s*-?[\d.]+)[Dd](?=[+-]?\d+\s*[,}\]])")


@dataclass(frozen=True)
class CommandSimulator:
    options: SimulatorOptions
    study_folder: Path

    def __call__(self, runs: list[Run], folder: Path) -> list[Outcome]:
        (run,) = runs
        folder.mkdir(parents=True)
        self._write_inputs(run, folder)
        if failure := self._execute(run, folder):
            return [failure]
        try:
            return [outcome_of(self._read_output(folder), run.inputs)]
        except FileNotFoundError as missing:
            cause = f"wrote no {Path(missing.filename).name}"
            return [Outcome(error=with_last_line(cause, folder / LOG_NAME))]
        except ValueError as unreadable:
            return [Outcome(error=f"unreadable output: {unreadable}")]

    def close(self) -> None:
        """Each run has a process of its own, which has ended."""

    def _write_inputs(self, run: Run, folder: Path) -> None:
        write_json(folder / _INPUT_NAME, run.inputs)
        for name, template in self.options.templates.items():
            filled = fill_template(read_template(template), {"seed": run.seed} | run.inputs)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(filled.encode(errors="surrogateescape"))

    def _execute(self, run: Run, folder: Path) -> Outcome | None:
        values = {
            "study": self.study_folder,
            "input": folder / _INPUT_NAME,
            "output": folder / _OUTPUT_NAME,
            "seed": run.seed,
            "threads": self.options.resources.threads,
            "tasks": self.options.resources.tasks or 1,
        }
        # Last on the path, so that `python` exists even where no environment is activated.
        path = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])
        with (folder / LOG_NAME).open("wb") as log:
            process = ModelProcess(
                ["bash", "-o", "pipefail", "-c", fill_command(self.options.command or "", values)],
                cwd=folder,
                variables={"PATH": path, "VITALFEW_SEED": str(run.seed)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        try:
            status = process.wait(self.options.timeout)
        except subprocess.TimeoutExpired:
            return Outcome(error=f"timed out after {self.options.timeout:g} s")
        finally:
            if process.poll() is None:
                process.stop()
        return failure_of(status, folder / LOG_NAME) if status else None

    def _read_output(self, folder: Path) -> Any:
        if not self.options.outputs:
            text = (folder / _OUTPUT_NAME).read_text(encoding="utf-8-sig")
            return parse_output(_FORTRAN_EXPONENT.sub(r"\1e", text))
        found, errors = read_text_outputs(self.options.outputs, folder)
        if not found:
            raise errors[0]
        return {name: found.get(name, "NaN") for name in self.options.outputs}


def read_template(path: Path) -> str:
    """Bytes that are not UTF-8, and line ends, pass through unchanged."""
    return path.read_bytes().decode("utf-8-sig", errors="surrogateescape")
