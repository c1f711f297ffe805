"""The covariance: a sum of one-input kernels, one product kernel over all inputs, and noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vitalfew.gp.model.shapes import N_SHAPES, STEPS, Encoded

NOISE_FLOOR = 1e-6  # all variances are shares of the response's
_FRESH_WEIGHTS = np.array([0.2, 0.1, 0.05, 0.005, 0.005, 0.2])
_ROW_WEIGHT = 0.1  # to start with, for each kind of dependence among the rows


class Design:
    """Rows as the kernel sees them: the dependence among the rows, then the active inputs."""

    def __init__(self, parts: Sequence[Encoded]) -> None:
        self.features = np.hstack([part.features for part in parts])
        self.coordinates = np.hstack([part.coordinates for part in parts])
        self.n_row_features = parts[0].features.shape[1]
        widths = [part.coordinates.shape[1] for part in parts[1:]]
        self.owners = np.eye(len(widths)).repeat(widths, axis=0)  # (coordinates, inputs)
        self.spectra = np.zeros((self.features.shape[1], len(parts) * N_SHAPES))
        top = 0
        for position, part in enumerate(parts):
            shapes = slice(position * N_SHAPES, (position + 1) * N_SHAPES)
            self.spectra[top : top + len(part.spectra), shapes] = part.spectra
            top += len(part.spectra)


@dataclass(frozen=True)
class Kernel:
    active: tuple[int, ...]
    weights: np.ndarray  # (1 + active inputs, shapes): variances, of the rows' dependence first
    rates: np.ndarray  # (active inputs,): inverse squared length scales of the product kernel
    amplitude: float  # variance of the product kernel
    noise: float

    @classmethod
    def empty(cls) -> Kernel:
        return cls((), np.full((1, N_SHAPES), _ROW_WEIGHT), np.empty(0), 1e-8, 1.0)

    def variances(self, design: Design) -> np.ndarray:
        """The prior variance of each feature's coefficient."""
        return design.spectra @ self.weights.ravel()

    def stretched(self, design: Design) -> np.ndarray:
        """Coordinates in units of their length scales."""
        return design.coordinates * np.sqrt(design.owners @ self.rates)

    def signal(self, design: Design) -> tuple[np.ndarray, np.ndarray]:
        """The covariance of the rows without the noise, and the product kernel's part of it."""
        stretched, variances = self.stretched(design), self.variances(design)
        product = closeness(stretched, stretched)
        product *= self.amplitude
        visible = variances > 1e-7 * self.noise
        features = design.features[:, visible] * np.sqrt(variances[visible])
        covariance = features @ features.T
        covariance += product
        return covariance, product

    def adding(self, new: Sequence[int], unexplained: float) -> Kernel:
        """A start for fitting more inputs, which also revives the parts that had faded."""
        amplitude = max(self.amplitude, 0.5 * unexplained)
        rate = 0.3 * unexplained / amplitude
        fresh = unexplained * _FRESH_WEIGHTS
        return Kernel(
            (*self.active, *new),
            np.vstack([np.maximum(self.weights, 0.05 * fresh), np.tile(fresh, (len(new), 1))]),
            np.append(np.maximum(self.rates, 0.3 * rate), np.full(len(new), rate)),
            amplitude,
            0.5 * unexplained,
        )

    def oscillating_in(self, group: Sequence[int], unexplained: float) -> Kernel:
        """A start in which the product kernel varies quickly with a few inputs."""
        grown = self.adding([j for j in group if j not in self.active], unexplained)
        rates = np.where(np.isin(grown.active, group), 5, np.minimum(grown.rates, 0.05))
        return replace(grown, rates=rates, amplitude=0.7 * unexplained, noise=0.3 * unexplained)

    def with_steps_in(self, which: Sequence[int], unexplained: float) -> Kernel:
        grown = self.adding([], unexplained)
        grown.weights[[False, *np.isin(self.active, which)], STEPS] += 4 * unexplained
        return grown

    def without(self, j: int) -> Kernel:
        kept = np.array(self.active) != j
        active = tuple(k for k in self.active if k != j)
        return replace(
            self, active=active, weights=self.weights[[True, *kept]], rates=self.rates[kept]
        )

    def scaled(self, factor: float) -> Kernel:
        weights, amplitude = factor * self.weights, factor * self.amplitude
        return Kernel(self.active, weights, self.rates, amplitude, factor * self.noise)

    def with_noise_times(self, factor: float) -> Kernel:
        """Noise that rows share grows alike."""
        weights = np.vstack([factor * self.weights[:1], self.weights[1:]])
        return replace(self, weights=weights, noise=factor * self.noise)

    def parameters(self) -> np.ndarray:
        return np.concatenate([self.weights.ravel(), self.rates, [self.amplitude, self.noise]])

    def with_parameters(self, parameters: np.ndarray) -> Kernel:
        weights = parameters[: self.weights.size].reshape(self.weights.shape)
        return Kernel(self.active, weights, parameters[self.weights.size : -2], *parameters[-2:])

    def limits(self) -> tuple[np.ndarray, np.ndarray]:
        """Bounds on `parameters` that keep the covariance well conditioned."""
        counts = [self.weights.size, len(self.active), 1, 1]
        lowest = np.repeat([1e-10, 1e-8, 1e-8, NOISE_FLOOR], counts)
        return lowest, np.repeat([1e2, 30, 1e3, 1e2], counts)


def closeness(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The squared-exponential correlation between two sets of stretched coordinates."""
    # Two more columns bring the squared lengths into the same matrix product.
    left = np.column_stack([left, -0.5 * np.sum(left**2, axis=1), np.ones(len(left))])
    right = np.column_stack([right, np.ones(len(right)), -0.5 * np.sum(right**2, axis=1)])
    exponent = left @ right.T
    return np.exp(exponent, out=exponent)
