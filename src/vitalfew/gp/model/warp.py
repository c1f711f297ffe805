"""Smooth monotone changes of scale that tame skewed or long-tailed values."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit

WARP_PENALTY = 3.0  # log likelihood that a warp must gain over the plain scale


@dataclass(frozen=True)
class Warp:
    """A function of (value - centre) / width. A negative width mirrors the logarithm."""

    kind: Literal["plain", "log", "asinh", "logit"]  # the last is only ever undone
    centre: float
    width: float

    def apply(self, values: np.ndarray) -> np.ndarray:
        scaled = (values - self.centre) / self.width
        if self.kind == "log":
            return np.sign(self.width) * np.log1p(np.maximum(scaled, -0.9))
        return np.arcsinh(scaled) if self.kind == "asinh" else scaled

    def undo(self, warped: np.ndarray) -> np.ndarray:
        if self.kind == "log":
            warped = np.expm1(np.sign(self.width) * warped)
        elif self.kind == "asinh":
            warped = np.sinh(warped)
        elif self.kind == "logit":
            warped = expit(warped)
        return self.centre + self.width * warped


class Scales:
    """Values that vary, standardised on each candidate scale. The first scale is the plain one.

    The candidates move with the values, so no shift or unit of measurement changes the choice.
    Equal values count as rounding, unless `ties_are_rounding` is false.
    """

    def __init__(self, values: np.ndarray, ties_are_rounding: bool = True) -> None:
        levels, level_of_row, counts = np.unique(values, return_inverse=True, return_counts=True)
        self.warps = _candidates(levels)
        warped = np.array([warp.apply(levels) for warp in self.warps])
        self.means = warped[:, level_of_row].mean(axis=1)
        self.sds = warped[:, level_of_row].std(axis=1)
        warped = (warped - self.means[:, None]) / self.sds[:, None]
        self.columns = warped[:, level_of_row].T  # (rows, scales)
        # Slopes between neighbours, unlike derivatives, cannot grow without bound at a tie.
        slopes = np.log(np.maximum(np.gradient(warped, axis=1), 1e-12))
        self.log_weights = (slopes - slopes[0])[:, level_of_row].sum(axis=1)
        self.log_weights[1:] -= WARP_PENALTY
        # No fit may claim to know a value more finely than it was rounded.
        gaps = np.pad(np.diff(warped), ((0, 0), (1, 1)), mode="edge")
        cells = np.minimum(gaps[:, 1:], gaps[:, :-1])
        rounding = np.minimum(cells**2 @ (counts - 1) / (12 * len(values)), 0.6)
        self.least_noise = rounding * ties_are_rounding

    @property
    def has_choice(self) -> bool:
        return bool(np.isfinite(self.log_weights[1:]).any())

    def apply(self, scale: int, values: np.ndarray) -> np.ndarray:
        return (self.warps[scale].apply(values) - self.means[scale]) / self.sds[scale]

    def profile(
        self, misfits: np.ndarray, noise: float, floor: float = 0
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each scale, the log likelihood and the factor on the covariance that attains it.

        `misfits` are y'Py per degree of freedom, under a covariance whose noise is `noise`.
        """
        factors = np.maximum(misfits, np.maximum(self.least_noise, floor) / noise)
        deviances = (len(self.columns) - 1) * (np.log(factors) + misfits / factors)
        return self.log_weights - 0.5 * deviances, factors


def _candidates(levels: np.ndarray) -> list[Warp]:
    low, lower, middle, upper, high = np.quantile(levels, [0, 0.25, 0.5, 0.75, 1])
    warps = [Warp("plain", middle, high - low)]
    if len(levels) > 2:
        for share in np.geomspace(0.01, 30, 16):
            warps.append(Warp("log", low, share * (middle - low)))
            warps.append(Warp("log", high, share * (middle - high)))
        warps += [Warp("asinh", middle, share * (upper - lower)) for share in (0.25, 0.5, 1, 2, 4)]
    return warps
