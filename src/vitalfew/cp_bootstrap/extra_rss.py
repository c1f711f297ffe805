"""The extra residual sum of squares of many models on many samples, on any device.

It is in units of each sample's error variance, so that Cp = extra + 2 size - columns.
"""

from typing import Protocol

import numpy as np

from vitalfew.cp_bootstrap.bounds import ceilings, floor_terms, floors
from vitalfew.cp_bootstrap.device import Array, Device
from vitalfew.cp_bootstrap.projections import Projections
from vitalfew.cp_bootstrap.swaps import Swaps

FEW_COLUMNS = 16  # up to which a pair costs too little to be worth a bound
WORST_CONDITION = 1e6  # of the t-values' correlations, up to which rounding cannot break a bound
MOST_EIGENVALUE = 3  # of those correlations; the bounds divide by it, and beyond this prune little
DENSE_GAIN = 8  # how much less a pair costs in one large product than picked out singly


class Solver(Protocol):
    def narrow(self, samples: Array) -> None:
        """Keep only the samples at these positions."""

    def on_all(self, models: np.ndarray) -> Array:
        """(models, samples) extra sums, for models given as marks on the columns that they keep."""


def choose_solver(root: np.ndarray, scores: Array, models: np.ndarray, device: Device) -> Solver:
    swaps = Swaps(root, scores, models, device)
    return swaps if swaps.is_accurate else Projections(root, scores, device)


class ExtraRss:
    """Holds the samples that are still open. The first, the data itself, always stays."""

    def __init__(
        self, root: np.ndarray, scores: Array, t: Array, own_models: np.ndarray, device: Device
    ) -> None:
        """`own_models` marks the columns that each sample's promising model keeps."""
        self.device, xp = device, device.xp
        self.solver = choose_solver(root, scores, own_models, device)
        self.own_sizes = xp.asarray(own_models.sum(axis=1))
        self.floor_terms, self.own_ceilings = None, xp.full(len(t), np.inf)
        correlation = root @ root.T
        if isinstance(self.solver, Swaps) and _bounds_pay(correlation):
            self.floor_terms = floor_terms(correlation, t, 1 - own_models.mean(axis=0), device)
            self.own_ceilings = ceilings(correlation, t, xp.asarray(~own_models), device)

    def narrow(self, samples: Array) -> None:
        self.solver.narrow(samples)
        if self.floor_terms is not None:
            self.floor_terms = self.floor_terms[samples]

    def below(self, models: np.ndarray, limits: Array) -> Array:
        """(models, samples), for models of one size, given as marks on the columns that they keep.

        Exact for the first sample, and for each sample's lowest entry if that is within its limit.
        Any other entry may be approximate, but is then above the lowest or above the limit.
        """
        xp, solver = self.device.xp, self.solver
        if models.all():  # the full model meets Cp <= p with equality, so it may have no rounding
            return xp.zeros((len(models), len(limits)))
        if not isinstance(solver, Swaps):
            return solver.on_all(models)
        extra, contenders = self._contenders(solver, models, limits)
        contenders[:, 0] = True
        counts = self.device.to_host(contenders.sum(axis=1))
        # Models with about as many contenders share a batch, which then needs little padding.
        batches = np.ceil(np.log2(counts))
        for batch in np.unique(batches):
            members = np.flatnonzero(batches == batch)
            numbers_each = int(counts[members].max()) * models.shape[1]
            for part in self.device.chunks(len(members), numbers_each):
                rows = xp.asarray(members[part])
                samples = self._padded(contenders[rows], counts[members[part]])
                extra[rows[:, None], samples] = solver.on_some(models[members[part]], samples)
        return extra

    def _contenders(self, swaps: Swaps, models: np.ndarray, limits: Array) -> tuple[Array, Array]:
        """A cheap value for every pair of model and sample, and marks on those that could win."""
        xp = self.device.xp

        def estimated(models: np.ndarray) -> tuple[Array, Array]:
            extra, errors = swaps.estimates(models)
            return extra, extra <= xp.minimum(limits, extra.min(axis=0) + errors) + errors

        if self.floor_terms is None:
            return estimated(models)
        extra = floors(self.floor_terms, xp.asarray(~models))
        contenders = extra <= limits
        counts = self.device.to_host(contenders.sum(axis=1))
        dense = counts > max(len(limits) / DENSE_GAIN, models.shape[1])
        if dense.any():
            rows = xp.asarray(np.flatnonzero(dense))
            extra[rows], contenders[rows] = estimated(models[dense])
        return extra, contenders

    def _padded(self, contenders: Array, counts: np.ndarray) -> Array:
        """Each row's contenders as positions, filled up with the first sample."""
        xp = self.device.xp
        samples = xp.zeros((len(counts), int(counts.max())), dtype=int)
        filled = xp.arange(samples.shape[1]) < xp.asarray(counts)[:, None]
        samples[filled] = xp.flatnonzero(contenders) % contenders.shape[1]
        return samples


def _bounds_pay(correlation: np.ndarray) -> bool:
    return bool(
        len(correlation) > FEW_COLUMNS
        and np.linalg.eigvalsh(correlation[1:, 1:])[-1] < MOST_EIGENVALUE
        and np.linalg.cond(correlation) < WORST_CONDITION
    )
