"""The extra residual sum of squares of many models on many samples, on any device.

It is in units of each sample's error variance, so that Cp = extra + 2 size - columns.
"""

import numpy as np

from vitalfew.cp_bootstrap.device import Array, Device

WORST_CONDITION = 1e6  # up to which solving with the correlations keeps ten digits
SLACK = 1e-7  # keeps rounding from breaking a bound
PROJECTION_GAIN = 4  # how much less a pair costs in one large product than picked out singly


class ExtraRss:
    """Holds the samples that are still open. The first, the data itself, always stays."""

    def __init__(self, root: np.ndarray, scores: np.ndarray, device: Device) -> None:
        self.device, xp = device, device.xp
        correlation = root @ root.T
        spectrum = np.linalg.eigvalsh(correlation)
        self.well_conditioned = bool(spectrum[0] * WORST_CONDITION > spectrum[-1])
        # The lower bound ignores the intercept, which uncentred inputs tie to every other column.
        self.largest_eigenvalue = float(np.linalg.eigvalsh(correlation[1:, 1:])[-1])
        self.root, self.correlation = xp.asarray(root), xp.asarray(correlation)
        self.scores = xp.asarray(scores)
        self.t = self.scores @ self.root.T
        self.floors = xp.square(self.t) * ((1 - SLACK) / self.largest_eigenvalue)
        self.floors[:, 0] = 0

    def narrow(self, samples: Array) -> None:
        self.scores = self.scores[samples]
        self.t = self.t[samples]
        self.floors = self.floors[samples]

    def ceilings(self, dropped: Array) -> Array:
        """An upper bound for each sample and a model of its own, given as (samples, columns).

        It is the cost of zeroing the dropped coefficients and refitting only the intercept.
        """
        xp = self.device.xp
        if not self.well_conditioned:
            return xp.full(len(dropped), np.inf)
        precision = xp.linalg.inv(self.correlation)
        bounds = xp.empty(len(dropped))
        for part in self.device.chunks(*dropped.shape):
            zeroed = self.t[part] * dropped[part]
            slopes = zeroed @ precision
            regained = xp.square(slopes[:, 0]) / precision[0, 0] * ~dropped[part, 0]
            bounds[part] = (zeroed * slopes).sum(axis=1) * (1 + SLACK) - regained
        return bounds + SLACK

    def below(self, dropped: Array, limits: Array) -> Array:
        """(models, samples), for models of one size, given as (models, columns).

        Exact for the first sample and wherever it is within the sample's limit. Any other
        entry may be a mere lower bound, which is above that limit too.
        """
        xp = self.device.xp
        columns = xp.nonzero(dropped)[1].reshape(len(dropped), -1)
        if columns.shape[1] == 0:
            return xp.zeros((len(dropped), len(limits)))
        if not self.well_conditioned:
            return self._projected(columns)

        extra = dropped.astype(float) @ self.floors.T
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
        return (t * xp.linalg.solve(correlations, t)).sum(axis=1)

    def _projected(self, columns: Array) -> Array:
        """Each model on all samples, through QR, which is safe at any condition number."""
        xp, (models, dropped) = self.device.xp, columns.shape
        bases, _ = xp.linalg.qr(self.root[columns].transpose(0, 2, 1))
        directions = bases.transpose(0, 2, 1).reshape(models * dropped, -1)
        extra = xp.empty((models, len(self.scores)))
        for part in self.device.chunks(len(self.scores), len(directions)):
            lengths = directions @ self.scores[part].T
            lengths *= lengths
            extra[:, part] = lengths.reshape(models, dropped, -1).sum(axis=1)
        return extra
