"""The Gaussian process in low-rank form: it takes every row, at a cost linear in their number."""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular

from vitalfew.gp.inputs import Inputs
from vitalfew.gp.kernel import Design, closeness
from vitalfew.gp.likelihood import ExactFit

_MOST_LANDMARKS = 500
_MEAN_SD = 10.0  # a wide prior for a standardised response
_CHUNK, _STORED_UP_TO = 4096, 60_000  # rows


class Surrogate:
    """Bayesian regression on the one-input features and on Nyström features of the product kernel.

    `tuned` gives the kernel and the scale, and may have seen only some of the rows. Attributes are
    on the fitted scale; `predict`, `draw` and `left_out_predictions` are in the response's units.
    """

    def __init__(self, inputs: Inputs, y: np.ndarray, tuned: ExactFit) -> None:
        self.inputs, self.kernel, self._tuned = inputs, tuned.kernel, tuned
        self.y = tuned.scales.apply(tuned.scale, y)
        self._range = _plausible_range(self.y, warped=tuned.scale != 0)
        self.warp = tuned.scales.warps[tuned.scale]
        self._observed = y
        kernel, n_rows = self.kernel, len(y)

        # Leave room for effects too faint to show on the rows that tuned the kernel.
        room = kernel.noise * (1 / len(tuned.y) - 1 / n_rows) * np.array([2, 2, 1, 0, 0])
        variances = tuned.design.spectra @ (kernel.weights + room).ravel()
        self._kept = variances * n_rows > 0.01 * kernel.noise
        self._sds = np.sqrt(variances[self._kept])
        self._landmarks, self._nystrom = _landmarks(tuned, 0.1 * kernel.noise / n_rows)

        self._stored: list[np.ndarray] = []
        if n_rows <= _STORED_UP_TO:
            self._stored = list(self._bases())

        size = len(self._landmarks) + len(self._sds) + 1
        self._gram, moments, ridge = np.zeros((size, size)), np.zeros(size), kernel.noise
        for basis, part in zip(self._bases(), _chunks(self.y), strict=True):
            self._gram += basis.T @ basis
            moments += part @ basis
            ridge += self._beyond_rank(basis).sum() / n_rows
        self._ridge = max(ridge, 1e-13 * self._gram.diagonal().max())
        self._root = cholesky(self._gram + self._ridge * np.eye(size), lower=True)
        self._coefficients = cho_solve((self._root, True), moments)
        self.fitted = np.concatenate([basis @ self._coefficients for basis in self._bases()])
        misfit = np.sum((self.y - self.fitted) ** 2) + self._ridge * np.sum(self._coefficients**2)
        self._noise = misfit / (n_rows - 1)
        self.pull = (self.y - self.fitted) / self._noise

    @cached_property
    def precisions(self) -> np.ndarray:
        """As `ExactFit.precisions`."""
        leverages = np.concatenate([self._leverages(basis) for basis in self._bases()])
        return np.maximum(1 - leverages, 1e-12) / self._noise

    @cached_property
    def _absorbed(self) -> np.ndarray:
        """Q, with P = (I - Q Q') / noise, less the directions that the fit barely takes up."""
        sizes, directions = np.linalg.eigh(self._gram)
        kept = sizes > 0.1 * self._ridge
        scaled = directions[:, kept] / np.sqrt(sizes[kept] + self._ridge)
        # Where Q Q' is nearly I, single precision would lose their difference.
        precision = np.float32 if kept.sum() < 0.8 * len(self.y) else np.float64
        return np.vstack([(basis @ scaled).astype(precision) for basis in self._bases()])

    def information(self, terms: np.ndarray) -> np.ndarray:
        """As `ExactFit.information`."""
        terms = terms.astype(self._absorbed.dtype, copy=False)
        taken = (terms.reshape(-1, len(self.y)) @ self._absorbed).reshape(*terms.shape[:-1], -1)
        return (terms @ terms.swapaxes(-1, -2) - taken @ taken.swapaxes(-1, -2)) / self._noise

    def predict(self, X: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The predicted response at new rows, and its standard deviation without the noise."""
        means, sds = [], []
        for chunk in _chunks(self.inputs.to_array(X, self.kernel.active)):
            basis = self._features(chunk)
            mean = basis @ self._coefficients
            sd = np.sqrt(self._noise * self._leverages(basis) + self._beyond_rank(basis))
            means.append(self._in_units(mean))
            sds.append((self._in_units(mean + sd) - self._in_units(mean - sd)) / 2)
        return np.concatenate(means), np.concatenate(sds)

    def left_out_predictions(self) -> np.ndarray:
        """Each row's prediction from all the others."""
        return self._in_units(self.y - self.pull / self.precisions)

    @cached_property
    def explained(self) -> float:
        """The leave-one-out R2, in the response's units."""
        errors = self._observed - self.left_out_predictions()
        return float(1 - np.mean(errors**2) / self._observed.var())

    def draw(self, count: int, rng: np.random.Generator) -> Callable[[np.ndarray], np.ndarray]:
        """Posterior draws, as one function from (active inputs, rows) to (rows, draws)."""
        normal = rng.standard_normal((len(self._root), count // 2))
        spread = np.sqrt(self._noise) * solve_triangular(self._root, normal, lower=True, trans="T")
        coefficients = self._coefficients[:, None] + np.hstack([spread, -spread])
        rank, encodings = len(self._landmarks), list(map(self.inputs.encoding, self.kernel.active))
        by_landmark, mean = self._nystrom @ coefficients[:rank], _MEAN_SD * coefficients[-1]
        by_feature = np.zeros((len(self._kept), coefficients.shape[1]))
        by_feature[self._kept] = self._sds[:, None] * coefficients[rank:-1]
        owned = (
            self._tuned.design.spectra.reshape(len(by_feature), len(encodings), -1).sum(axis=2) > 0
        )

        # Indices and curves change one input at a time, so the other columns come again.
        @lru_cache(maxsize=3 * len(encodings))
        def alone(position: int, column: bytes) -> tuple[np.ndarray, np.ndarray]:
            encoded = encodings[position].encode(np.frombuffer(column))
            effect = encoded.features @ by_feature[owned[:, position]]
            return effect, encoded.coordinates * np.sqrt(self.kernel.rates[position])

        def evaluate(values: np.ndarray) -> np.ndarray:
            parts = [alone(position, column.tobytes()) for position, column in enumerate(values)]
            stretched = np.hstack([coordinates for _, coordinates in parts])
            total = closeness(stretched, self._landmarks) @ by_landmark + mean
            for effect, _ in parts:
                total += effect
            return self._in_units(total)

        return evaluate

    def _bases(self) -> Iterable[np.ndarray]:
        """The features of the table's rows, a chunk at a time."""
        values = self.inputs.values[list(self.kernel.active)]
        return self._stored or map(self._features, _chunks(values))

    def _features(self, values: np.ndarray) -> np.ndarray:
        encodings = map(self.inputs.encoding, self.kernel.active)
        parts = [encoding.encode(row) for encoding, row in zip(encodings, values, strict=True)]
        design = Design(values.shape[1], parts)
        product = closeness(self.kernel.stretched(design), self._landmarks) @ self._nystrom
        mean = np.full(values.shape[1], _MEAN_SD)
        return np.column_stack([product, design.features[:, self._kept] * self._sds, mean])

    def _beyond_rank(self, basis: np.ndarray) -> np.ndarray:
        """The product kernel's variance that the landmarks do not carry."""
        carried = basis[:, : len(self._landmarks)]
        return np.maximum(self.kernel.amplitude - np.einsum("ij,ij->i", carried, carried), 0)

    def _leverages(self, basis: np.ndarray) -> np.ndarray:
        return np.sum(solve_triangular(self._root, basis.T, lower=True) ** 2, axis=0)

    def _in_units(self, fitted: np.ndarray) -> np.ndarray:
        return self._tuned.scales.undo(self._tuned.scale, fitted.clip(*self._range))


def _plausible_range(on_scale: np.ndarray, warped: bool) -> tuple[float, float]:
    """Bounds that keep a probability within 0 and 1, and an undone logarithm from exploding."""
    low, high = on_scale.min(), on_scale.max()
    if len(np.unique(on_scale)) == 2:
        return low, high
    margin = 0.1 * (high - low) if warped else np.inf
    return low - margin, high + margin


def _landmarks(tuned: ExactFit, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """Points that span the product kernel, and the matrix that turns closeness into features."""
    rows = tuned.kernel.stretched(tuned.design)
    # Shuffled rows lie between the data, where the surrogate is unsure.
    between = np.take_along_axis(
        rows, np.random.default_rng(0).random(rows.shape).argsort(axis=0), axis=0
    )
    points = np.vstack([rows, between])
    amplitude = tuned.kernel.amplitude
    smallest = min(max(tolerance / amplitude, 1e-12), 0.5)
    correlations = closeness(points, points)
    np.fill_diagonal(correlations, 1)  # or rounding would choose the first pivot
    root, order, rank, _ = lapack.dpstrf(correlations, tol=smallest, lower=True)
    rank = min(rank, _MOST_LANDMARKS)
    inverse = solve_triangular(root[:rank, :rank], np.eye(rank), lower=True)
    return points[order[:rank] - 1], np.sqrt(amplitude) * inverse.T


def _chunks(values: np.ndarray) -> list[np.ndarray]:
    return [
        values[..., start : start + _CHUNK] for start in range(0, values.shape[-1] or 1, _CHUNK)
    ]
