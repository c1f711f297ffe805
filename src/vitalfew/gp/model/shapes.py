"""The Gaussian process's view of one input: features for its own effect, and coordinates."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vitalfew.gp.model.encoding import Encoding, legendre

# Each shape has a variance of its own.
LINE, SMOOTH, WIGGLY, FINE, ROUGH, STEPS = range(N_SHAPES := 6)

_DEGREES = np.arange(1, 6)
_MARGIN = 0.25  # the sines vanish this far outside the input's range
_FREQUENCIES = (np.arange(1, 37) * np.pi / (1 + 2 * _MARGIN)).astype(np.float32)


def _numeric_spectra() -> np.ndarray:
    """Prior variances, (features, shapes). Sines give stationary kernels (Solin and Särkkä)."""
    spectra = np.zeros((1 + len(_DEGREES) + len(_FREQUENCIES), N_SHAPES))
    sines = slice(1 + len(_DEGREES), None)
    spectra[0, LINE] = 1
    spectra[1 : sines.start, SMOOTH] = np.minimum(1, 0.1 ** (_DEGREES - 2.0))
    spectra[sines, WIGGLY] = np.exp(-0.5 * (0.14 * _FREQUENCIES) ** 2)
    spectra[sines, FINE] = np.exp(-0.5 * (0.05 * _FREQUENCIES) ** 2)
    spectra[sines, ROUGH] = 1 / (4 + _FREQUENCIES**2)
    spectra[:, :STEPS] /= spectra[:, :STEPS].sum(axis=0)
    return spectra


_NUMERIC_SPECTRA = _numeric_spectra()


class Encoded(NamedTuple):
    features: np.ndarray  # (rows, features)
    spectra: np.ndarray  # (features, shapes)
    coordinates: np.ndarray  # (rows, coordinates), for the product kernel


@dataclass(frozen=True)
class Shapes:
    """A missing value gets the average of every feature and coordinate."""

    input: int
    steps: np.ndarray  # (steps, 2): the neighbouring values between which each jump lies
    centre: np.ndarray  # the features' means
    sd: float  # of the values

    @classmethod
    def of(cls, encoding: Encoding, j: int, values: np.ndarray, steps: np.ndarray) -> Shapes:
        present = values[~np.isnan(values)]
        uncentred = cls(j, steps, np.zeros(1), float(present.std()))
        return replace(uncentred, centre=uncentred.encode(encoding, present).features.mean(axis=0))

    def encode(self, encoding: Encoding, values: np.ndarray) -> Encoded:
        j = self.input
        if j in encoding.contrasts:
            contrasts = encoding.of_category(j, values).T / np.sqrt(len(encoding.contrasts[j]))
            return Encoded(contrasts, np.eye(1, N_SHAPES).repeat(contrasts.shape[1], 0), contrasts)
        unit = encoding.unit([j], values[None])[0]
        clipped = unit.clip(-0.1, 1.1).astype(np.float32)  # only the line extrapolates far
        sines = np.sin(np.outer(clipped + _MARGIN, _FREQUENCIES)) * 2**0.5
        # The jump may lie anywhere in its gap: a ramp is its mean there, and a tent its spread.
        ramps = ((values[:, None] - self.steps[:, 0]) / np.diff(self.steps)[:, 0]).clip(0, 1)
        tents = np.sqrt(ramps * (1 - ramps))
        polynomials = legendre(clipped, len(_DEGREES))[1:].T
        features = np.column_stack([values / self.sd, polynomials, sines, ramps, tents])
        features -= self.centre
        of_steps = np.eye(1, N_SHAPES, STEPS).repeat(2 * len(self.steps), axis=0)
        coordinates = self.coordinates(encoding, values)
        features[np.isnan(values)] = 0
        return Encoded(features, np.vstack([_NUMERIC_SPECTRA, of_steps]), coordinates)

    def coordinates(self, encoding: Encoding, values: np.ndarray) -> np.ndarray:
        """The input with mean 0 and variance 1 on its scale, (rows, coordinates)."""
        j = self.input
        if j in encoding.contrasts:
            return self.encode(encoding, values).coordinates
        line = np.sqrt(3) * (2 * encoding.unit([j], values[None]).T - 1)
        offset, slope = encoding.mixing[j, 1, :2]
        return np.nan_to_num(offset + slope * line)
