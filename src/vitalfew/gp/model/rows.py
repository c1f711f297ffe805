"""Rows that are not independent: blocks, replicates, paired runs and time series.

The structure is found in the inputs alone. It gives the noise its covariance, the permutation
test its copies, and cross-validation its folds.
"""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.fft import dct, idct
from scipy.ndimage import uniform_filter1d

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.shapes import N_SHAPES, Encoded

_FEWEST_BLOCKS = 5
_MOST_FEATURES = 600  # blocks, or cosines of the row number
_MOST_VALUES = 100_000_000  # features x rows
_MOST_CANDIDATES = 30  # inputs whose ties are compared with those of all others
_SAMPLED_PAIRS = 300
_CONTINUOUS = 0.05  # the chance that two rows tie in an input, at most
_SAME_THING = 0.8  # squared rank correlation beyond which two inputs tie for that reason
_SHORTEST_SERIES = 20
_AUTOCORRELATIONS = np.array([0.6, 0.9, 0.99])
_SERIES_FOLDS = 10


@dataclass(frozen=True)
class RowStructure:
    n_rows: int
    partitions: list[np.ndarray] = field(default_factory=list)  # blocks that share their noise
    blocks_of: dict[int, np.ndarray] = field(default_factory=dict)  # where an input is constant
    serial: frozenset[int] = frozenset()  # inputs that are autocorrelated in the rows' order

    @classmethod
    def find(cls, inputs: Inputs, declared: np.ndarray | None) -> RowStructure:
        """Ties only. `with_serial` adds what depends on the rows' order."""
        ordered = np.sort(inputs.ranks, axis=1)
        tied = np.flatnonzero(np.any(ordered[:, 1:] == ordered[:, :-1], axis=1))
        if not len(tied):
            return cls(inputs.n_rows, [] if declared is None else [_numbered(declared)])
        ties = _Ties(inputs, tied)
        found = [blocks for blocks in ties.candidates() if ties.is_beyond_chance(blocks)]
        if declared is not None:
            found.insert(0, _numbered(declared))
        blocks_of: dict[int, np.ndarray] = {}
        for blocks in sorted(found, key=np.max, reverse=True):
            blocks_of |= dict.fromkeys(ties.constant_within(blocks), blocks)
        if found:
            blocks_of |= {j: own for j, own in ties.of_continuous().items() if j not in blocks_of}
        # A category that names the blocks is a cause like any other, and models them itself.
        for j in inputs.levels.keys() & blocks_of.keys():
            if len(inputs.encoding.contrasts[j]) == blocks_of[j].max() and declared is None:
                found = [blocks for blocks in found if blocks is not blocks_of[j]]
                del blocks_of[j]
        return cls(inputs.n_rows, found[: N_SHAPES - len(_AUTOCORRELATIONS)], blocks_of)

    def with_serial(self, serial: frozenset[int]) -> RowStructure:
        return replace(self, serial=serial - self.blocks_of.keys())

    def at(self, rows: np.ndarray) -> RowStructure:
        blocks_of = {j: _numbered(blocks[rows]) for j, blocks in self.blocks_of.items()}
        partitions = [_numbered(blocks[rows]) for blocks in self.partitions]
        return RowStructure(len(rows), partitions, blocks_of, self.serial)

    def __bool__(self) -> bool:
        return bool(self.partitions or self.blocks_of or self.serial)

    @property
    def inputs(self) -> list[int]:
        """Those whose copies must keep a structure."""
        return [*self.blocks_of, *self.serial]

    def has_long_runs(self, j: int) -> bool:
        """Whether input j has so few independent values that it can fit shared noise by chance."""
        return j in self.serial or (
            j in self.blocks_of and self.blocks_of[j].max() < self.n_rows / 3
        )

    def __contains__(self, j: int) -> bool:
        return j in self.blocks_of or j in self.serial

    @property
    def folds(self) -> np.ndarray | None:
        """Rows that are left out together."""
        if self.serial:
            return np.arange(self.n_rows) * _SERIES_FOLDS // self.n_rows
        return min(self.partitions, key=np.max, default=None)

    def encoded(self) -> Encoded:
        """Features for the noise that rows share: indicators of blocks, and slow cosines."""
        features, spectra = [np.empty((self.n_rows, 0))], [np.empty((0, N_SHAPES))]
        room = min(_MOST_FEATURES, _MOST_VALUES // self.n_rows)
        for shape, blocks in enumerate(self.partitions, len(_AUTOCORRELATIONS)):
            if blocks.max() < room:
                features.append(blocks[:, None] == np.arange(blocks.max() + 1))
                spectra.append(np.eye(1, N_SHAPES, shape).repeat(blocks.max() + 1, axis=0))
        if self.serial:
            angles = np.pi * np.arange(1, min(self.n_rows, room // 2)) / self.n_rows
            features.append(np.sqrt(2) * np.cos(np.outer(np.arange(self.n_rows) + 0.5, angles)))
            rho = _AUTOCORRELATIONS
            power = 1 / (1 - 2 * rho * np.cos(angles)[:, None] + rho**2)
            spectra.append(np.pad(power / power.sum(axis=0), ((0, 0), (0, N_SHAPES - len(rho)))))
        return Encoded(np.hstack(features), np.vstack(spectra), features[0])

    def copies(self, j: int, ranks: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """Rows, (count, rows), whose values make inert copies with input j's structure."""
        if j in self.blocks_of:
            blocks = self.blocks_of[j]
            firsts = np.unique(blocks, return_index=True)[1]
            return rng.permuted(np.tile(firsts, (count, 1)), axis=1)[:, blocks]
        # The values, put in the order of a random series that has the same spectrum.
        power = uniform_filter1d(dct(np.nan_to_num(ranks - 0.5).astype(float)) ** 2, 3).clip(0)
        series = idct(np.sqrt(power) * rng.standard_normal((count, self.n_rows)))
        return np.argsort(ranks)[series.argsort(axis=1).argsort(axis=1)]


def first_occurrences(inputs: Inputs, y: np.ndarray) -> np.ndarray:
    """For each row, the first one that it repeats exactly, as repeats of a noise-free run do.

    Such repeats add nothing. Rows that repeat by nature, among coarse inputs, are their own.
    """
    own = np.arange(len(y))
    if len(np.unique(inputs.values[0])) == len(y):
        return own
    groups = _numbered(row_hashes(inputs.values).sum(axis=0))
    firsts = np.unique(groups, return_index=True)[1]
    is_fine = any(len(np.unique(values)) > max(len(firsts) / 2, 10) for values in inputs.values)
    return firsts[groups] if is_fine and np.array_equal(y, y[firsts[groups]]) else own


def row_hashes(values: np.ndarray) -> np.ndarray:
    """For (inputs, rows). Rows agree in some inputs if these inputs' hashes have the same sum."""
    hashes = pd.util.hash_array(values.ravel() + 0.0).reshape(values.shape)
    return hashes * (
        2 * np.random.default_rng(0).integers(2**62, size=(len(values), 1), dtype="u8") + 1
    )


def autocorrelated(inputs: Inputs, y: np.ndarray) -> frozenset[int]:
    """The inputs that drift in the rows' order, if that order is not merely a sorting."""
    n_rows = len(y)
    if n_rows < _SHORTEST_SERIES or _is_sorted(y[None])[0]:
        return frozenset()
    lines = np.nan_to_num(inputs.ranks - 0.5)
    if _is_sorted(inputs.values).any():
        # Inputs that depend on the sorted one have a smooth trend, and nothing more.
        trend = np.linalg.qr(np.vander(np.linspace(-1, 1, n_rows), 4))[0].astype(np.float32)
        lines = np.where(_is_sorted(inputs.values)[:, None], 0, lines - lines @ trend @ trend.T)
    scores = np.einsum("ij,ij->i", lines[:, 1:], lines[:, :-1]) * np.sqrt(n_rows)
    scores /= np.einsum("ij,ij->i", lines, lines) + 1e-9
    # The levels of a factorial design come in runs by construction.
    drifting = [j for j in np.flatnonzero(scores > 2).tolist() if not _is_balanced(inputs, j)]
    if not drifting or scores[drifting].max() ** 2 < 2 * np.log(200 * len(inputs)):
        return frozenset()
    return frozenset([*drifting, *np.flatnonzero(_is_sorted(inputs.values)).tolist()])


class _Ties:
    """The inputs that repeat a value, and the blocks in which they do so together."""

    def __init__(self, inputs: Inputs, tied: np.ndarray) -> None:
        self._inputs, self._tied = inputs, tied
        self._codes = np.array([_numbered(inputs.values[j]) for j in tied], dtype=np.int32)
        self._chances = np.array([_chance_of_tie(codes) for codes in self._codes])

    def candidates(self) -> list[np.ndarray]:
        """Replicates, with or without a column that numbers them, and each input's own ties."""
        found = []
        if len(self._tied) >= len(self._inputs) - 1:
            hashes = row_hashes(self._codes)
            whole = hashes.sum(axis=0)
            options = [whole, *(whole - hashes[np.argsort(-self._chances)[:_MOST_CANDIDATES]])]
            found.append(min(map(_numbered, options), key=np.max))
        sizes = self._codes.max(axis=1) + 1
        eligible = self._codes[(sizes >= _FEWEST_BLOCKS) & (self._chances < 0.3)]
        commonest = Counter(codes.tobytes() for codes in eligible).most_common(_MOST_CANDIDATES)
        for codes, _ in commonest:
            if not any(codes == blocks.astype(np.int32).tobytes() for blocks in found[:1]):
                found.append(np.frombuffer(codes, np.int32))
        return [blocks for blocks in found if _FEWEST_BLOCKS <= blocks.max() + 1 < len(blocks)]

    def is_beyond_chance(self, blocks: np.ndarray) -> bool:
        """Whether far more pairs of rows share a block than independent inputs would give."""
        first, second = _pairs_within(blocks)
        agreement = np.mean(self._codes[:, first] == self._codes[:, second], axis=1)
        # In one-at-a-time moves from many points, each block lacks one row of each input's ties.
        is_held = (agreement == 1) | ((agreement > 0.4) & (self._chances < _CONTINUOUS / 2))
        held = np.flatnonzero(is_held)[np.argsort(self._chances[is_held], kind="stable")]
        if not len(held):
            return False
        overlaps = self._inputs.overlaps(int(self._tied[held[0]]), self._tied[held].tolist())
        unlike = held[(overlaps < _SAME_THING) | (held == held[0])]
        n_pairs = len(blocks) * (len(blocks) - 1) / 2
        expected = n_pairs * np.prod(self._chances[unlike])
        return n_pairs * _chance_of_tie(blocks) > 2 * expected + 4 * np.sqrt(expected) + 1

    def constant_within(self, blocks: np.ndarray) -> list[int]:
        firsts = np.unique(blocks, return_index=True)[1]
        return self._tied[np.all(self._codes == self._codes[:, firsts[blocks]], axis=1)].tolist()

    def of_continuous(self) -> dict[int, np.ndarray]:
        """The ties of inputs whose values are otherwise all different."""
        found = {}
        for k in np.flatnonzero(self._chances < _CONTINUOUS):
            j, ranks = int(self._tied[k]), self._inputs.ranks[self._tied[k]]
            # Values that pile up at a limit do not make their rows a block.
            is_limit = (ranks == np.nanmin(ranks)) | (ranks == np.nanmax(ranks))
            is_pile = is_limit & (np.bincount(self._codes[k])[self._codes[k]] > len(ranks) / 20)
            found[j] = _numbered(np.where(is_pile, -1 - np.arange(len(ranks)), self._codes[k]))
        return found


def _numbered(values: np.ndarray) -> np.ndarray:
    return pd.factorize(values, use_na_sentinel=False)[0]


def _chance_of_tie(codes: np.ndarray) -> float:
    counts = np.bincount(codes)
    return float(counts @ (counts - 1)) / (len(codes) * (len(codes) - 1))


def _pairs_within(blocks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    order = np.argsort(blocks + rng.random(len(blocks)))
    places = rng.permutation(np.flatnonzero(np.diff(blocks[order]) == 0))[:_SAMPLED_PAIRS]
    return order[places], order[places + 1]


def _is_sorted(values: np.ndarray) -> np.ndarray:
    changes = np.diff(values, axis=1)
    return ~np.any(changes < 0, axis=1) | ~np.any(changes > 0, axis=1)


def _is_balanced(inputs: Inputs, j: int) -> bool:
    """Whether each level comes about equally often, but for a few failed runs."""
    counts = np.unique(inputs.values[j], return_counts=True)[1]
    return bool(counts.min() >= 4 and np.ptp(counts) <= 0.1 * counts.max())
