"""The simulator that a study's options describe."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from vitalfew.simulators.command import CommandSimulator
from vitalfew.simulators.function import FunctionSimulator
from vitalfew.simulators.modules import check_loaded
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.protocol import Simulator


def open_simulator(
    options: SimulatorOptions,
    names: list[str],
    study_folder: Path,
    function: Callable[..., Any] | None = None,
) -> Simulator:
    """`names` are those of the inputs. A `function` takes the place of `options.python`."""
    check_loaded(options.envmodules)
    if options.command:
        return CommandSimulator(options, study_folder)
    # Only another process can be stopped at a time-out.
    if options.python and (function is None or options.timeout):
        return FunctionSimulator(options, study_folder, function)

    # Here, so that the jobs of a user's own model do not wait for NumPy.
    from vitalfew.simulators.builtin import BUILTINS
    from vitalfew.simulators.in_process import InProcessSimulator

    if function is None:
        builtin = BUILTINS[str(options.builtin)].function
        return InProcessSimulator(builtin, names, as_array=True, vectorised=True)
    return InProcessSimulator(
        function, names, as_array=options.as_array, vectorised=options.vectorised
    )
