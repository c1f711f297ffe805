"""The tuned Gaussian process as a finite set of features, which any number of rows can share."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, solve_triangular

from vitalfew.gp.model.encoding import Encoding, chunks
from vitalfew.gp.model.kernel import closeness
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.shapes import LINE, SMOOTH, Encoded, Shapes
from vitalfew.gp.model.terms import Values

MEAN_VARIANCE = 100.0  # a wide prior for the mean of a standardised response
_MOST_LANDMARKS = 500
_NEGLIGIBLE = 0.003  # of the noise: what the landmarks may leave of the product kernel
_MOST_VALUES = 200_000_000  # landmarks x rows


@dataclass(frozen=True)
class Process:
    """Features of each active input alone, and the closeness to landmarks in all of them."""

    shapes: list[Shapes]
    kept: list[np.ndarray]  # for each input, which of its features are worth having
    stretches: np.ndarray  # (inputs,): inverse length scales
    landmarks: np.ndarray  # (landmarks, coordinates)

    @property
    def inputs(self) -> list[int]:
        return [shapes.input for shapes in self.shapes]

    def alone(self, encoding: Encoding, position: int, values: np.ndarray) -> np.ndarray:
        """(features, rows) of one input."""
        return self.shapes[position].encode(encoding, values).features[:, self.kept[position]].T

    def coordinates(self, encoding: Encoding, position: int, values: np.ndarray) -> np.ndarray:
        return self.shapes[position].coordinates(encoding, values) * self.stretches[position]

    def together(self, encoding: Encoding, values: Values, n_rows: int) -> np.ndarray:
        """(landmarks, rows)."""
        parts = [self.coordinates(encoding, k, values[j]) for k, j in enumerate(self.inputs)]
        return closeness(self.landmarks, np.hstack([np.empty((n_rows, 0)), *parts]))


class LowRank:
    """Features in this order: the mean, the rows' dependence, each input, the product kernel.

    The last are Nyström's. `weights` has the variance of each part of the kernel, and `spectra`,
    (features, parts), how it spreads over the features. `beside_polynomial` leaves out the shapes
    that the polynomial in all inputs has too.
    """

    def __init__(
        self,
        fit: ExactFit,
        encoding: Encoding,
        shapes: list[Shapes],
        of_rows: Encoded,
        values: np.ndarray,
        beside_polynomial: bool,
    ) -> None:
        kernel, design, n_rows = fit.kernel, fit.design, values.shape[1]
        # Leave room for effects too faint to show on the rows that tuned the kernel.
        room = kernel.noise * (1 / len(fit.y) - 1 / n_rows) * np.array([2, 2, 1, 0, 0, 0])
        weights = kernel.weights + room
        if beside_polynomial:
            weights[1:, SMOOTH] = 0
            weights[1:, LINE] *= np.isin(kernel.active, list(encoding.warps))
        weights = weights.ravel()
        is_kept = design.spectra @ weights * n_rows > 0.01 * kernel.noise
        is_kept[: design.n_row_features] = True
        sizes = [len(part.centre) for part in shapes]
        kept = np.split(is_kept[design.n_row_features :], np.cumsum(sizes))[:-1]
        landmarks, self.nystrom, self.beyond_rank = _landmarks(fit, n_rows)
        self.process = Process(shapes, kept, np.sqrt(kernel.rates), landmarks)

        self.weights = np.array([MEAN_VARIANCE, *weights, kernel.amplitude])
        n_own = 1 + is_kept.sum()
        self.spectra = np.zeros((n_own + len(landmarks), len(self.weights)))
        self.spectra[0, 0] = self.spectra[n_own:, -1] = 1
        self.spectra[1:n_own, 1:-1] = design.spectra[is_kept]
        self.of_rows = slice(1, 1 + design.n_row_features)
        self.of_inputs = slice(self.of_rows.stop, n_own)
        self.of_landmarks = slice(n_own, len(self.spectra))

        kind = float if n_rows * len(self.spectra) < _MOST_VALUES / 10 else np.float32
        self.features = np.ones((len(self.spectra), n_rows), kind)
        self.features[self.of_rows] = of_rows.features.T
        for rows in chunks(np.arange(n_rows), 100):
            part = {j: values[j, rows] for j in kernel.active}
            own = [self.process.alone(encoding, k, part[j]) for k, j in enumerate(kernel.active)]
            joint = self.nystrom @ self.process.together(encoding, part, len(rows))
            self.features[self.of_rows.stop :, rows[0] : rows[-1] + 1] = np.vstack([*own, joint])


def _landmarks(fit: ExactFit, n_rows: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Points that span the product kernel, and the matrix that turns closeness into features.

    Also the share of the kernel's variance at a new point that the features do not carry.
    """
    rows = fit.kernel.stretched(fit.design)
    tolerance = min(_NEGLIGIBLE, 5 / n_rows) * fit.kernel.noise / fit.kernel.amplitude
    if tolerance >= 1 or not rows.size:
        return rows[:0], np.empty((0, 0)), 0.0
    # Shuffled rows lie between the data, where the model is unsure.
    rng = np.random.default_rng(0)
    points = np.vstack([rows, rng.permuted(rows, axis=0)])
    correlations = closeness(points, points)
    np.fill_diagonal(correlations, 1)  # or rounding would choose the first pivot
    root, order, rank, _ = lapack.dpstrf(correlations, tol=max(tolerance, 1e-12), lower=True)
    rank = min(rank, _MOST_LANDMARKS, _MOST_VALUES // n_rows)
    landmarks = points[order[:rank] - 1]
    nystrom = solve_triangular(root[:rank, :rank], np.eye(rank), lower=True)
    carried = np.sum((nystrom @ closeness(landmarks, rng.permuted(rows, axis=0))) ** 2, axis=0)
    return landmarks, nystrom, max(1 - float(carried.mean()), 0)
