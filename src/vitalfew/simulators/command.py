"""Any program as a simulator."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from vitalfew.core.files import write_json
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.placeholders import fill_command, fill_template
from vitalfew.simulators.processes import describe_exit, kill_tree, with_last_line
from vitalfew.simulators.protocol import LOG_NAME, Outcome, Run, outcome_of
from vitalfew.simulators.text_output import read_number

_INPUT_NAME, _OUTPUT_NAME = "input.json", "output.json"
_FORTRAN_EXPONENT = re.compile(r"(:\s*-?[\d.]+)[Dd](?=[+-]?\d+\s*[,}])")


@dataclass(frozen=True)
class CommandSimulator:
    options: SimulatorOptions
    study_folder: Path

    def __call__(self, runs: list[Run], folder: Path) -> list[Outcome]:
        (run,) = runs
        folder.mkdir(parents=True)
        self._write_inputs(run, folder)
        error = self._execute(run, folder)
        if error:
            return [Outcome(error=error)]
        try:
            return [outcome_of(self._read_responses(folder), run.inputs)]
        except FileNotFoundError as missing:
            cause = f"wrote no {Path(missing.filename).name}"
            return [Outcome(error=with_last_line(cause, folder / LOG_NAME))]
        except ValueError as unreadable:
            return [Outcome(error=f"unreadable output: {unreadable}")]

    def _write_inputs(self, run: Run, folder: Path) -> None:
        write_json(folder / _INPUT_NAME, run.inputs)
        for name, template in self.options.templates.items():
            filled = fill_template(read_template(template), {"seed": run.seed} | run.inputs)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(filled.encode(errors="surrogateescape"))

    def _execute(self, run: Run, folder: Path) -> str | None:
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
            process = subprocess.Popen(
                ["bash", "-o", "pipefail", "-c", fill_command(self.options.command or "", values)],
                cwd=folder,
                env=os.environ | {"PATH": path, "VITALFEW_SEED": str(run.seed)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        try:
            status = process.wait(self.options.timeout)
        except subprocess.TimeoutExpired:
            return f"timed out after {self.options.timeout:g} s"
        finally:
            kill_tree(process)
        return describe_exit(status, folder / LOG_NAME) if status else None

    def _read_responses(self, folder: Path) -> object:
        if not self.options.outputs:
            text = (folder / _OUTPUT_NAME).read_text(encoding="utf-8-sig")
            return json.loads(_FORTRAN_EXPONENT.sub(r"\1e", text))
        responses, errors = {}, []
        for name, output in self.options.outputs.items():
            text = (folder / (output.file or LOG_NAME)).read_text("utf-8", errors="replace")
            try:
                responses[name] = read_number(text, output)
            except ValueError as error:
                responses[name] = float("nan")
                errors.append(f"{name}: {error}")
        if len(errors) == len(responses):
            raise ValueError("; ".join(errors))
        return responses


def read_template(path: Path) -> str:
    """Bytes that are not UTF-8, and line ends, pass through unchanged."""
    return path.read_bytes().decode("utf-8-sig", errors="surrogateescape")
