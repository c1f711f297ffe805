"""A Python function as a simulator, called in this very process."""

import random
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from vitalfew.core.errors import UserError
from vitalfew.core.files import write_text
from vitalfew.simulators.function_calls import Caller, MismatchError
from vitalfew.simulators.processes import with_last_line
from vitalfew.simulators.protocol import LOG_NAME, Outcome, Run, outcome_of, parse_output


class InProcessSimulator:
    def __init__(
        self,
        function: Callable[..., Any],
        names: list[str],
        *,
        as_array: bool = False,
        vectorised: bool = False,
    ) -> None:
        try:
            self._caller = Caller(function, names, as_array, vectorised)
        except MismatchError as mismatch:
            raise UserError(str(mismatch)) from None

    def __call__(self, runs: list[Run], folder: Path) -> list[Outcome]:
        # Each run seeds the global generators, which belong to the user's session.
        states = random.getstate(), np.random.get_state()  # noqa: NPY002
        try:
            reply = self._caller.answer([vars(run) for run in runs])
        except Exception, SystemExit:
            write_text(folder / LOG_NAME, traceback.format_exc())
            return [Outcome(error=with_last_line("raised an error", folder / LOG_NAME))] * len(runs)
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])  # noqa: NPY002
        outputs = zip(parse_output(reply), runs, strict=True)
        return [outcome_of(output, run.inputs) for output, run in outputs]

    def close(self) -> None:
        """Nothing is kept alive between runs."""
