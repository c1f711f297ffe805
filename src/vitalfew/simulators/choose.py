"""The simulator that a study's options describe."""

import sys
from pathlib import Path

from vitalfew.simulators.command import CommandSimulator
from vitalfew.simulators.function import FunctionSimulator
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.protocol import Outcome, Run, Simulator, outcome_of


def open_simulator(options: SimulatorOptions, study_folder: Path) -> Simulator:
    if options.command:
        return CommandSimulator(options, study_folder)
    if options.python:
        python = "python3" if options.has_own_environment else sys.executable
        return FunctionSimulator(options, study_folder, python)

    # Here, so that the many jobs of a user's own model do not wait for NumPy.
    import numpy as np

    from vitalfew.simulators.builtin import BUILTINS

    def evaluate(runs: list[Run], _folder: Path) -> list[Outcome]:
        X = np.array([list(run.inputs.values()) for run in runs])
        return [outcome_of(y, {}) for y in BUILTINS[str(options.builtin)].function(X)]

    return evaluate
