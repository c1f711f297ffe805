"""How the surrogate sees one input: features for its own effect, coordinates for joint effects."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander

from vitalfew.gp.warp import Scales

N_SHAPES = 5  # linear, smooth, wiggly, fine and rough, each with a weight of its own
MOST_LEVELS = 64  # rarer levels of a category are not told apart

_DEGREES = np.arange(1, 6)
_MARGIN = 0.25  # the sines vanish this far outside the input's range
_FREQUENCIES = np.arange(1, 37) * np.pi / (1 + 2 * _MARGIN)


def _numeric_spectra() -> np.ndarray:
    """Prior variances, (features, shapes). Sines give stationary kernels (Solin and Särkkä)."""
    spectra = np.zeros((1 + len(_DEGREES) + len(_FREQUENCIES), N_SHAPES))
    sines = slice(1 + len(_DEGREES), None)
    spectra[0, 0] = 1
    spectra[1 : sines.start, 1] = np.minimum(1, 0.1 ** (_DEGREES - 2.0))
    spectra[sines, 2] = np.exp(-0.5 * (0.14 * _FREQUENCIES) ** 2)
    spectra[sines, 3] = np.exp(-0.5 * (0.05 * _FREQUENCIES) ** 2)
    spectra[sines, 4] = 1 / (4 + _FREQUENCIES**2)
    return spectra / spectra.sum(axis=0)


class Encoded(NamedTuple):
    features: np.ndarray  # (rows, features)
    spectra: np.ndarray  # (features, shapes)
    coordinates: np.ndarray  # (rows, coordinates)


class NumericEncoding:
    """A missing value gets the average of every feature and coordinate."""

    _spectra = _numeric_spectra()

    def __init__(self, values: np.ndarray) -> None:
        present = values[~np.isnan(values)]
        self._mean, self._sd = present.mean(), present.std()
        self._scales = Scales(np.sort(present)[spread_positions(len(present), 200)])
        standard = (present - self._mean) / self._sd
        lopsided = abs(np.mean(standard**3)) > 1 or np.mean(standard**4) > 5
        self._scale = int(self._scales.log_weights.argmax()) if lopsided else 0
        self._low, self._high = np.sort(self._scales.columns[:, self._scale])[[0, -1]]
        self._centre = self._raw_features(present).mean(axis=0)

    def encode(self, values: np.ndarray) -> Encoded:
        features = self._raw_features(values) - self._centre
        coordinates = self._scales.apply(self._scale, values)[:, None]
        features[np.isnan(values)] = coordinates[np.isnan(values)] = 0
        return Encoded(features, self._spectra, coordinates)

    def _raw_features(self, values: np.ndarray) -> np.ndarray:
        unit = (self._scales.apply(self._scale, values) - self._low) / (self._high - self._low)
        unit = np.clip(unit, -0.1, 1.1)  # only the linear shape extrapolates far
        polynomials = legvander(2 * unit - 1, len(_DEGREES))[:, 1:] * np.sqrt(2 * _DEGREES + 1)
        # Single precision is several times faster, and its error lies below the noise floor.
        sines = np.sqrt(2) * np.sin(np.outer(unit + _MARGIN, _FREQUENCIES).astype(np.float32))
        return np.column_stack([(values - self._mean) / self._sd, polynomials, sines])


class CategoryEncoding:
    """An indicator per level, the commonest first. Missing and unseen levels get the average."""

    def __init__(self, codes: np.ndarray) -> None:
        levels, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
        self._levels, self._shares = levels[commonest], counts[commonest] / counts.sum()
        self._spectra = np.eye(1, N_SHAPES).repeat(len(commonest), axis=0)

    def encode(self, codes: np.ndarray) -> Encoded:
        indicators = ((codes[:, None] == self._levels) - self._shares) * ~np.isnan(codes)[:, None]
        return Encoded(indicators, self._spectra, indicators)


Encoding = NumericEncoding | CategoryEncoding


def spread_positions(length: int, most: int) -> np.ndarray:
    """At most `most` evenly spread positions, the first and the last among them."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(int)
