"""One response and its inputs, and the Gaussian processes that can be fitted to them."""

from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np

from vitalfew.gp.model.encoding import spread_positions
from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.kernel import Design, Kernel
from vitalfew.gp.model.likelihood import ExactFit, maximise, with_enough_noise
from vitalfew.gp.model.low_rank import LowRank
from vitalfew.gp.model.regression import Regression, Residuals
from vitalfew.gp.model.rows import RowStructure
from vitalfew.gp.model.shapes import Encoded, Shapes
from vitalfew.gp.model.warp import Scales

EXACT_UP_TO = 500  # rows; beyond that, so many tune the kernel and the low-rank form takes all


class Problem:
    """`is_design` marks a factorial design that is small, or has aliases."""

    def __init__(
        self,
        inputs: Inputs,
        y: np.ndarray,
        structure: RowStructure,
        is_design: bool = False,
        is_noise_free: bool = False,
    ) -> None:
        self.inputs, self.y, self.structure, self.is_design = inputs, y, structure, is_design
        self._rows = np.sort(np.argsort(y, kind="stable")[spread_positions(len(y), EXACT_UP_TO)])
        # Rows of one block can agree exactly in a response that was never rounded.
        n_blocks = min((blocks.max() for blocks in structure.partitions), default=np.inf)
        is_rounded = not is_noise_free and len(np.unique(y)) < 0.9 * n_blocks
        self.scales = Scales(y[self._rows], ties_are_rounding=is_rounded)
        if is_noise_free and len(np.unique(y)) < len(y) / 2:
            self.scales.log_weights[1:] = -np.inf  # a spike of equal values would dictate the scale
        self._of_rows = structure.encoded()
        self._steps: dict[int, np.ndarray] = {}
        self._shapes: dict[int, tuple[Shapes, Encoded]] = {}

    @property
    def is_long(self) -> bool:
        return len(self._rows) < len(self.y)

    def on_plain_scale(self) -> Problem:
        plain = copy(self)
        plain.scales = copy(self.scales)
        plain.scales.log_weights = np.where(np.arange(len(self.scales.warps)), -np.inf, 0)
        return plain

    def fit(self, start: Kernel) -> ExactFit:
        return maximise(start, self._design(start), self.scales)

    def quick_fit(self, kernel: Kernel) -> ExactFit:
        """Only the noise is tuned."""
        return with_enough_noise(kernel, self._design(kernel), self.scales)

    def adding(self, fit: ExactFit, new: Sequence[int]) -> ExactFit:
        return self.fit(fit.kernel.adding(new, fit.unexplained))

    def without(self, fit: ExactFit, j: int) -> ExactFit:
        """Quick, unless input j may have stood in for noise that rows share."""
        if self.structure.has_long_runs(j):
            return self.fit(fit.kernel.without(j).adding([], fit.unexplained))
        return self.quick_fit(fit.kernel.without(j))

    def add_step(self, j: int, low: float, high: float) -> None:
        """Later fits let input j's effect jump between these two values."""
        self._steps[j] = np.vstack([self.steps(j), [low, high]])
        self._shapes.pop(j, None)

    def steps(self, j: int) -> np.ndarray:
        return self._steps.get(j, np.empty((0, 2)))

    def outside(self, fit: ExactFit, barred: Iterable[int] = ()) -> list[int]:
        return sorted(set(range(len(self.inputs))) - set(fit.kernel.active) - set(barred))

    def low_rank(self, fit: ExactFit, beside_polynomial: bool = False) -> LowRank:
        shapes, inputs = [self._encoded(j)[0] for j in fit.kernel.active], self.inputs
        if sum(len(part.centre) for part in shapes) + fit.design.n_row_features != len(
            fit.design.spectra
        ):
            fit = self.quick_fit(fit.kernel)  # a step was added since
        return LowRank(
            fit, inputs.encoding, shapes, self._of_rows, inputs.values, beside_polynomial
        )

    def residuals(self, fit: ExactFit) -> Residuals:
        """The fit on all rows."""
        if not self.is_long:
            return fit
        process, y = self.low_rank(fit), self.scales.apply(fit.scale, self.y)
        regression, variances = Regression(process.features), process.spectra @ process.weights
        noise = fit.kernel.noise + process.beyond_rank * fit.kernel.amplitude
        posterior = regression.posterior(y, variances, noise)
        factor = posterior.alpha @ y / (len(y) - 1)
        return regression.posterior(y, factor * variances, factor * noise)

    def _encoded(self, j: int) -> tuple[Shapes, Encoded]:
        if j not in self._shapes:
            values, encoding = self.inputs.values[j], self.inputs.encoding
            shapes = Shapes.of(encoding, j, values, self.steps(j))
            self._shapes[j] = shapes, shapes.encode(encoding, values[self._rows])
        return self._shapes[j]

    def _design(self, kernel: Kernel) -> Design:
        features, spectra, coordinates = self._of_rows
        of_rows = Encoded(features[self._rows], spectra, coordinates[self._rows])
        return Design([of_rows, *(self._encoded(j)[1] for j in kernel.active)])
