"""How the model sees each input: on which scale, and through which orthonormal functions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from vitalfew.gp.model.warp import Scales, Warp

MOST_DEGREE = 8
MOST_LEVELS = 64  # rarer levels of a category are not told apart
_CHUNK_VALUES = 400_000
_FEW_VALUES = 10  # an input with fewer distinct values is not a continuous one
_KOLMOGOROV = 3.8  # rows x the squared distance from uniform that 0.1% of uniform samples pass


@dataclass(frozen=True)
class Columns:
    """The inputs' names, and the levels of those that are categories, by position."""

    names: list[str]
    levels: dict[int, list[str]]

    @classmethod
    def of(cls, X: pd.DataFrame) -> Columns:
        levels = {
            j: [str(level) for level in dtype.categories]
            for j, dtype in enumerate(X.dtypes)
            if isinstance(dtype, pd.CategoricalDtype)
        }
        return cls(list(X.columns), levels)

    def to_array(self, X: pd.DataFrame, which: Sequence[int] | None = None) -> np.ndarray:
        """(inputs, rows), with levels as their codes and NaN for a level that is not known."""
        which = range(len(self.names)) if which is None else which
        table = X[[self.names[j] for j in which]]
        for j in self.levels.keys() & set(which):
            codes = pd.Index(self.levels[j]).get_indexer(pd.Index(table[self.names[j]].astype(str)))
            table[self.names[j]] = np.where(codes < 0, np.nan, codes)
        return table.to_numpy(dtype=float).T


@dataclass(frozen=True)
class Encoding:
    """A missing value gets the average, 0, of every function."""

    warps: dict[int, Warp]  # of the inputs that are not on their plain scale
    ranges: np.ndarray  # (inputs, 2), on each input's scale
    is_uniform: np.ndarray  # (inputs,): on that range
    mixing: np.ndarray  # (inputs, degrees, degrees): from Legendre polynomials to orthonormal ones
    contrasts: dict[int, np.ndarray]  # of categories: (functions, levels)

    @classmethod
    def of(cls, values: np.ndarray, categories: Sequence[int]) -> Encoding:
        """From (inputs, rows) that stand for the inputs' distributions."""
        ordered = np.sort(values, axis=1)
        counts = np.sum(~np.isnan(ordered), axis=1)
        ranges = np.column_stack([ordered[:, 0], ordered[np.arange(len(values)), counts - 1]])
        n_distinct = 1 + np.sum(np.diff(ordered, axis=1) > 0, axis=1)
        is_continuous = n_distinct >= np.maximum(_FEW_VALUES, np.minimum(counts / 4, 100))
        is_continuous[list(categories)] = False
        warps = _logarithms(ordered, counts, is_continuous & (ranges[:, 0] > 0))
        for j in np.flatnonzero(_is_lopsided(ordered) & (n_distinct > 2)).tolist():
            if j not in warps and j not in categories:
                scales = Scales(ordered[j, spread_positions(counts[j], 200)])
                warps[j] = scales.warps[int(scales.log_weights.argmax())]
        warps = {j: warp for j, warp in warps.items() if warp.kind != "plain"}
        for j, warp in warps.items():
            ordered[j], ranges[j] = warp.apply(ordered[j]), warp.apply(ranges[j])

        distances = _distance_from_uniform(ordered, counts)
        is_uniform = is_continuous & (distances**2 < _KOLMOGOROV / counts)
        # A Latin hypercube comes closer to the ends of its range than a random sample does.
        gaps = np.diff(ranges)[:, 0] / (counts - 1).clip(1) / (1 + (distances < 1.5 / counts))
        ranges += np.outer(gaps * is_uniform, [-1, 1])
        ranges[:, 1] += ranges[:, 0] == ranges[:, 1]

        mixing = np.tile(np.eye(MOST_DEGREE + 1, dtype=np.float32), (len(values), 1, 1))
        for chunk in chunks(np.flatnonzero(~is_uniform), values.shape[1]):
            unit = (ordered[chunk] - ranges[chunk, :1]) / np.diff(ranges[chunk])
            mixing[chunk] = _orthonormalising(legendre(unit, MOST_DEGREE))
        contrasts = {j: _contrasts(values[j]) for j in categories}
        return cls(warps, ranges, is_uniform, mixing, contrasts)

    def unit(self, which: Sequence[int] | np.ndarray, values: np.ndarray) -> np.ndarray:
        """Values, (inputs, rows), as positions from 0 to 1 in their ranges."""
        values = np.array(values)
        for position, j in enumerate(which):
            if j in self.warps:
                values[position] = self.warps[j].apply(values[position])
        ranges = self.ranges[np.asarray(which, dtype=int)]
        return (values - ranges[:, :1]) / np.diff(ranges)

    def from_unit(self, j: int, unit: np.ndarray) -> np.ndarray:
        scaled = self.ranges[j, 0] + unit * (self.ranges[j, 1] - self.ranges[j, 0])
        return self.warps[j].undo(scaled) if j in self.warps else scaled

    def polynomials(self, which: np.ndarray, values: np.ndarray, degree: int) -> np.ndarray:
        """Of numeric inputs, (inputs, degrees 0 to `degree`, rows)."""
        raw = legendre(self.unit(which, values), degree)
        uneven = np.flatnonzero(~self.is_uniform[which])
        raw[uneven] = self.mixing[which[uneven], : degree + 1, : degree + 1] @ raw[uneven]
        return raw

    def of_category(self, j: int, codes: np.ndarray) -> np.ndarray:
        """(functions, rows). Levels that were not seen get the average."""
        padded = np.pad(self.contrasts[j], ((0, 0), (0, 1)))
        unseen = padded.shape[1] - 1
        return padded[:, np.minimum(np.nan_to_num(codes, nan=unseen), unseen).astype(int)]

    @property
    def strengths(self) -> np.ndarray:
        """(inputs, degrees): how much of each polynomial the lower degrees leave, from 0 to 1."""
        gains = np.diagonal(self.mixing, axis1=1, axis2=2) ** 2
        return np.minimum(gains[:, 1:2] / np.where(gains > 0, gains, np.inf), 1)


def legendre(unit: np.ndarray, degree: int) -> np.ndarray:
    """Orthonormal on 0 to 1: (..., rows) -> (..., degrees, rows). Only the line extrapolates."""
    is_present = ~np.isnan(unit)
    line = np.where(is_present, 2 * unit - 1, 0).astype(np.float32)
    x = line.clip(-1, 1)
    raw = np.empty((*unit.shape[:-1], degree + 1, unit.shape[-1]), np.float32)
    before, now = is_present.astype(np.float32), x
    raw[..., 0, :], raw[..., 1, :] = before, line * 3**0.5
    for k in range(2, degree + 1):
        before, now = now, (2 - 1 / k) * x * now - (1 - 1 / k) * before
        raw[..., k, :] = now * (2 * k + 1) ** 0.5
    return raw


def spread_positions(length: int, most: int) -> np.ndarray:
    """At most `most` evenly spread positions, the first and the last among them."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(int)


def chunks(items: np.ndarray, values_each: int) -> list[np.ndarray]:
    """The items in parts that are small enough to work on at once."""
    size = max(_CHUNK_VALUES // max(values_each, 1), 1)
    return [items[start : start + size] for start in range(0, len(items), size)]


def _logarithms(ordered: np.ndarray, counts: np.ndarray, eligible: np.ndarray) -> dict[int, Warp]:
    """The inputs that look log-uniform. The more of them do, the less evidence each one needs."""
    which = np.flatnonzero(eligible)
    logs, counts = np.log(ordered[which]), counts[which]
    low, high = logs[:, 0], logs[np.arange(len(which)), counts - 1]
    evidence = counts * np.log((np.exp(high) - np.exp(low)) / (high - low)) - np.nansum(logs, 1)
    evidence[_distance_from_uniform(logs, counts) ** 2 > _KOLMOGOROV / counts] = -np.inf
    chances = expit(evidence)
    for _ in range(5):
        chances = expit(evidence + np.log((chances.sum() + 0.5) / (np.sum(1 - chances) + 10)))
    return {int(j): Warp("log", ordered[j, 0], ordered[j, 0]) for j in which[chances > 0.5]}


def _distance_from_uniform(ordered: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Kolmogorov's distance; infinite where a normal distribution is the likelier one."""
    spans = ordered[np.arange(len(ordered)), counts - 1] - ordered[:, 0]
    unit = (ordered - ordered[:, :1]) / np.where(spans > 0, spans, 1)[:, None]
    even = np.arange(ordered.shape[1]) / (counts[:, None] - 1).clip(1)
    is_flat = 2 * np.pi * np.e * np.nanvar(unit, axis=1) > 1
    return np.where(is_flat, np.nanmax(np.abs(unit - even), axis=1), np.inf)


def _is_lopsided(values: np.ndarray) -> np.ndarray:
    """Whether the skewness is beyond 1 or the kurtosis beyond 5."""
    centred = values - np.nanmean(values, axis=1, keepdims=True)
    centred /= np.nanstd(centred, axis=1, keepdims=True) + 1e-300
    squares = centred**2
    return (np.abs(np.nanmean(squares * centred, axis=1)) > 1) | (np.nanmean(squares**2, 1) > 5)


def _orthonormalising(raw: np.ndarray) -> np.ndarray:
    """Gram-Schmidt for a stack of (functions, rows). A function that adds nothing becomes 0."""
    raw = raw.astype(float)
    gram = raw @ raw.swapaxes(1, 2) / raw.shape[2]
    mixing = np.tile(np.eye(raw.shape[1]), (len(raw), 1, 1))
    for k in range(raw.shape[1]):
        overlaps = mixing[:, :k] @ gram[:, :, k, None]
        mixing[:, k] -= np.sum(overlaps * mixing[:, :k], axis=1)
        squares = np.einsum("ia,iab,ib->i", mixing[:, k], gram, mixing[:, k])
        least = 1e-12 if k < 2 else 1e-3 * gram[:, k, k]
        mixing[:, k] /= np.sqrt(np.where(squares > least, squares, np.inf))[:, None]
    return mixing


def _contrasts(codes: np.ndarray) -> np.ndarray:
    counts = np.bincount(codes[~np.isnan(codes)].astype(int))
    commonest = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_LEVELS)]
    centred = (np.eye(len(counts))[commonest] - counts[commonest, None] / counts.sum()) * (
        counts > 0
    )
    sizes, directions = np.linalg.eigh(centred * (counts / len(codes)) @ centred.T)
    kept = sizes > 1e-12
    return ((directions[:, kept] / np.sqrt(sizes[kept])).T @ centred).astype(np.float32)
