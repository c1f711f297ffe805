"""One response and its inputs, with the moves that the search makes on a fit."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from vitalfew.gp.encoding import Encoded, spread_positions
from vitalfew.gp.inputs import Inputs
from vitalfew.gp.kernel import Design, Kernel
from vitalfew.gp.likelihood import ExactFit, maximise, with_enough_noise
from vitalfew.gp.scan import Fit, Scan
from vitalfew.gp.surrogate import Surrogate
from vitalfew.gp.warp import Scales

EXACT_UP_TO = 500  # rows; beyond that, so many tune the kernel and the low-rank form takes all
_NO_INTERACTIONS = 1e-8  # too faint for the fit to revive


class Problem:
    def __init__(self, X: pd.DataFrame, y: np.ndarray) -> None:
        self.inputs, self.y = Inputs(X), y
        self._rows = np.sort(np.argsort(y, kind="stable")[spread_positions(len(y), EXACT_UP_TO)])
        self._scales = Scales(y[self._rows])
        self._encoded: dict[int, Encoded] = {}
        self._scanned: WeakKeyDictionary[ExactFit, np.ndarray] = WeakKeyDictionary()

    def fit(self, start: Kernel) -> ExactFit:
        return maximise(start, self._design(start), self._scales)

    def on_plain_scale(self, fit: ExactFit) -> ExactFit:
        return self._plain_fit(fit.kernel.adding([], max(fit.unexplained, 0.01)), fit.design)

    def additive(self, fit: ExactFit) -> ExactFit:
        """From main effects on the plain scale, since a warp too can mimic an interaction."""
        start = Kernel.empty().adding(fit.kernel.active, 1.0)
        start = replace(start, rates=_NO_INTERACTIONS * start.rates, amplitude=_NO_INTERACTIONS)
        return self._plain_fit(start, fit.design)

    def quick_fit(self, kernel: Kernel) -> ExactFit:
        """Only the noise is tuned."""
        return with_enough_noise(kernel, self._design(kernel), self._scales)

    def adding(self, fit: ExactFit, new: Sequence[int]) -> ExactFit:
        return self.fit(fit.kernel.adding(new, fit.unexplained))

    def without(self, fit: ExactFit, j: int) -> ExactFit:
        return self.quick_fit(fit.kernel.without(j))

    def gains(self, fit: ExactFit, which: Iterable[int]) -> dict[int, float]:
        """The log likelihood that each input adds to the others; if anything, too much."""
        return {j: fit.log_likelihood - self.without(fit, j).log_likelihood for j in which}

    def on_all_rows(self, fit: ExactFit) -> Fit:
        return fit if len(fit.y) == len(self.y) else self.surrogate(fit)

    def scan(self, fit: ExactFit) -> tuple[Scan, np.ndarray]:
        """The scan on all rows, and its statistics: minus infinity for the active inputs."""
        scan = Scan(self.inputs, self.on_all_rows(fit))
        if fit not in self._scanned:
            self._scanned[fit] = scan.of_inputs(self.outside(fit))
        return scan, self._scanned[fit].copy()

    def surrogate(self, fit: ExactFit) -> Surrogate:
        return Surrogate(self.inputs, self.y, fit)

    def outside(self, fit: ExactFit, barred: Iterable[int] = ()) -> list[int]:
        return sorted(set(range(len(self.inputs))) - set(fit.kernel.active) - set(barred))

    def distinct(self, statistics: np.ndarray, above: float, most: int) -> list[int]:
        """The inputs with the highest statistics, less those that resemble a better one."""
        chosen: list[int] = []
        for j in np.argsort(-statistics, kind="stable"):
            if len(chosen) == most or statistics[j] <= above:
                break
            if not np.any(self.inputs.overlaps(j, chosen) > 0.5):
                chosen.append(int(j))
        return chosen

    def _plain_fit(self, start: Kernel, design: Design) -> ExactFit:
        return maximise(start, design, Scales(self.y[self._rows], plain_only=True))

    def _design(self, kernel: Kernel) -> Design:
        for j in set(kernel.active) - self._encoded.keys():
            self._encoded[j] = self.inputs.encoding(j).encode(self.inputs.values[j, self._rows])
        return Design(len(self._rows), [self._encoded[j] for j in kernel.active])
