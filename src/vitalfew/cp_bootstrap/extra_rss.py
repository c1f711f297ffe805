"""The extra residual sum of squares of many models on many samples, on any device.

It is in units of each sample's error variance, so that Cp = extra + 2 size - columns.
"""

import numpy as np

from vitalfew.cp_bootstrap.bounds import ceilings, floor_terms, floors
from vitalfew.cp_bootstrap.device import Array, Device

FEW_COLUMNS = 16  # up to which a pair costs too little to be worth a bound
WORST_CONDITION = 1e6  # up to which solving with the correlations keeps ten digits
PROJECTION_GAIN = 4  # how much less a pair costs in one large product than picked out singly
TILES = 32  # to a work array, so that one stays in the cache
TILE_SAMPLES = 512


class ExtraRss:
    """Holds the samples that are still open. The first, the data itself, always stays."""

    def __init__(
        self, root: np.ndarray, scores: Array, t: Array, own_models: np.ndarray, device: Device
    ) -> None:
        """`own_models` marks the columns that each sample's promising model keeps."""
        self.device, xp = device, device.xp
        correlation = root @ root.T
        self.root, self.correlation = xp.asarray(root), xp.asarray(correlation)
        self.scores, self.t = scores, t
        self.own_sizes = xp.asarray(own_models.sum(axis=1))
        self.prunes = len(root) > FEW_COLUMNS and np.linalg.cond(correlation) < WORST_CONDITION
        if self.prunes:
            self.floor_terms = floor_terms(correlation, t, 1 - own_models.mean(axis=0), device)
            self.own_ceilings = ceilings(correlation, t, xp.asarray(~own_models), device)
        else:
            self.own_ceilings = xp.full(len(t), np.inf)

    def narrow(self, samples: Array) -> None:
        self.scores = self.scores[samples]
        if self.prunes:
            self.t = self.t[samples]
            self.floor_terms = self.floor_terms[samples]

    def below(self, dropped: Array, limits: Array) -> Array:
        """(models, samples), for models of one size, given as (models, columns).

        Exact for the first sample and wherever it is within the sample's limit. Any other
        entry may be a mere lower bound, which is above that limit too.
        """
        xp = self.device.xp
        columns = xp.nonzero(dropped)[1].reshape(len(dropped), -1)
        if columns.shape[1] == 0:
            return xp.zeros((len(dropped), len(limits)))
        if not self.prunes:
            return self._projected(columns)

        extra = floors(self.floor_terms, dropped)
        contenders = extra <= limits
        contenders[:, 0] = True
        counts = self.device.to_host(contenders.sum(axis=1))
        crowded = counts > max(len(limits) / PROJECTION_GAIN, columns.shape[1])
        if crowded.any():
            models = xp.asarray(np.flatnonzero(crowded))
            extra[models] = self._projected(columns[models])
        # Models with about as many contenders share a batch, which then needs little padding.
        batches = np.ceil(np.log2(counts))
        for batch in np.unique(batches[~crowded]):
            members = np.flatnonzero((batches == batch) & ~crowded)
            numbers_each = int(counts[members].max()) * columns.shape[1]
            for part in self.device.chunks(len(members), numbers_each):
                models = xp.asarray(members[part])
                samples = self._padded(contenders[models], counts[members[part]])
                extra[models[:, None], samples] = self._solved(columns[models], samples)
        return extra

    def _padded(self, contenders: Array, counts: np.ndarray) -> Array:
        """Each row's contenders as positions, filled up with the first sample."""
        xp = self.device.xp
        samples = xp.zeros((len(counts), int(counts.max())), dtype=int)
        filled = xp.arange(samples.shape[1]) < xp.asarray(counts)[:, None]
        samples[filled] = xp.flatnonzero(contenders) % contenders.shape[1]
        return samples

    def _solved(self, columns: Array, samples: Array) -> Array:
        """Each model on its own samples: t' C^-1 t over the dropped columns."""
        xp, width = self.device.xp, len(self.root)
        across = columns[:, None, :]
        correlations = self.correlation.take(columns[:, :, None] * width + across)
        t = self.t.take(samples[:, :, None] * width + across).transpose(0, 2, 1)
        if samples.shape[1] > columns.shape[1]:  # then inverting is quicker
            return (t * (xp.linalg.inv(correlations) @ t)).sum(axis=1)
        return (t * xp.linalg.solve(correlations, t)).sum(axis=1)

    def _projected(self, columns: Array) -> Array:
        """Each model on all samples, through QR, which is safe at any condition number."""
        xp, (models, dropped) = self.device.xp, columns.shape
        bases, _ = xp.linalg.qr(self.root[columns].transpose(0, 2, 1))
        extra = xp.empty((models, len(self.scores)))
        for group in self.device.chunks(models, dropped * TILE_SAMPLES * TILES):
            directions = bases[group].transpose(0, 2, 1).reshape(-1, len(self.root))
            for part in self.device.chunks(len(self.scores), len(directions) * TILES):
                lengths = directions @ self.scores[part].T
                lengths *= lengths
                extra[group, part] = lengths.reshape(-1, dropped, lengths.shape[1]).sum(axis=1)
        return extra
