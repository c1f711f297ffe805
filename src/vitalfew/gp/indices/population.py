"""The distribution of the inputs, as points over which the indices integrate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy  # loads `stats` on first use, which spares most rounds half a second

from vitalfew.gp.indices.dependence import Dependence
from vitalfew.gp.model.inputs import Inputs
from vitalfew.inputs.space import Space

_POINTS, _TIED_POINTS = 2048, 8192  # random points need to be more than evenly spread ones
_NEIGHBOURS = 3  # rows on either side, in the order of an input's predicted value


class Population:
    """Independent inputs, each distributed like its column of a table.

    `points` has two independent samples of the inputs `which`, (2, inputs, points). Methods name
    an input by its place in `which`. A column that looks uniform is taken to be so: the gaps and
    clusters in a few hundred rows would otherwise move an index by several hundredths.
    """

    def __init__(self, inputs: Inputs, which: Sequence[int], rng: np.random.Generator) -> None:
        self.inputs, self.which, self.rng = inputs, list(which), rng
        self.points = self._draw()

    def redrawn(self, side: int, moving: list[int]) -> np.ndarray:
        """One sample with these inputs drawn anew given the others."""
        points = self.points[side].copy()
        points[moving] = self.points[1 - side, moving]
        return points

    def tied_to(self, moving: list[int]) -> list[int]:
        """The other inputs that are declared to depend on these."""
        return []

    def sampling_variance(self, j: int, kurtosis: float) -> float:
        """The relative variance of an effect's size that comes from not knowing its input's law."""
        n_rows = self.inputs.n_rows
        if self.inputs.encoding.is_uniform[j]:
            # Each end is known to about 1 / rows, which matters more if the effect peaks there.
            return (2 * np.clip(kurtosis, 2, 10) / n_rows) ** 2
        counts = np.unique(self.inputs.values[j], return_counts=True)[1]
        # Levels that come equally often, but for a base level or a centre, were designed.
        others = np.sort(counts)[: -1 if len(counts) > 2 else None]
        return (
            0
            if len(counts) <= n_rows / 4 and np.ptp(others) <= (len(others) == len(counts))
            else max(kurtosis - 1, 0) / n_rows
        )

    def _draw(self) -> np.ndarray:
        units = self._even_units(_POINTS)
        for place, j in enumerate(self.which):
            ordered, own = np.sort(self.inputs.values[j]), units[:, place]
            observed = ordered[(own * len(ordered)).astype(int)]
            if self.inputs.encoding.is_uniform[j]:
                even = self.inputs.encoding.from_unit(j, own / np.mean(~np.isnan(ordered)))
                observed = np.where(np.isnan(observed), np.nan, even)
            units[:, place] = observed
        return units

    def _even_units(self, count: int) -> np.ndarray:
        sequence = scipy.stats.qmc.Sobol(2 * len(self.which), rng=self.rng).random(count)
        return sequence.T.reshape(len(self.which), 2, count).swapaxes(0, 1).copy()


class DependentRows(Population):
    """A table's own rows. An input is redrawn from rows in which it is predicted alike."""

    def __init__(
        self, dependence: Dependence, which: Sequence[int], rng: np.random.Generator
    ) -> None:
        self._dependence = dependence
        super().__init__(dependence.inputs, which, rng)

    def redrawn(self, side: int, moving: list[int]) -> np.ndarray:
        points = super().redrawn(side, moving)
        for place in moving:
            j = self.which[place]
            if self._dependence.is_related[j]:
                order = np.argsort(self._dependence.predicted(j), kind="stable")
                steps = self.rng.integers(1, _NEIGHBOURS + 1, (points.shape[1],))
                places = np.argsort(order)[self._rows[side]]
                places += steps * self.rng.choice([-1, 1], steps.shape)
                last = len(order) - 1
                points[place] = self.inputs.values[j, order[last - np.abs(last - np.abs(places))]]
        return points

    def sampling_variance(self, j: int, kurtosis: float) -> float:
        return max(kurtosis - 1, 0) / self.inputs.n_rows

    def _draw(self) -> np.ndarray:
        count = max(self.inputs.n_rows, _POINTS)
        rows = np.tile(np.arange(count) % self.inputs.n_rows, (2, 1))
        self._rows = self.rng.permuted(rows, axis=1)[:, :_POINTS]
        return self.inputs.values[self.which][:, self._rows].swapaxes(0, 1)


class Declared(Population):
    """A simulator's input space. `which` has all or none of each block of tied inputs."""

    def __init__(
        self, inputs: Inputs, space: Space, which: Sequence[int], rng: np.random.Generator
    ) -> None:
        self._space, self._names = space, [inputs.names[j] for j in which]
        self._tied = [name for name in self._names if name in set(space.tied)]
        super().__init__(inputs, which, rng)

    def redrawn(self, side: int, moving: list[int]) -> np.ndarray:
        points = super().redrawn(side, moving)
        names = {self._names[place] for place in moving}
        for block in self._space.blocks:
            part = [name for name in block if name in names]
            if 0 < len(part) < len(block):
                self._fill(points, self._moved(side, part), block)
        return points

    def tied_to(self, moving: list[int]) -> list[int]:
        names = {self._names[place] for place in moving}
        mates = {name for block in self._space.blocks if names & {*block} for name in block}
        return [place for place, name in enumerate(self._names) if name in mates - names]

    def sampling_variance(self, j: int, kurtosis: float) -> float:
        return 0

    def _draw(self) -> np.ndarray:
        units = self._even_units(_TIED_POINTS if self._tied else _POINTS)
        specs = {spec.name: spec for spec in self._space.inputs}
        own = Space([specs[name] for name in self._names])
        if self._tied:
            space = self._space
            in_ties = [spec for block in space.tied_blocks for spec in block.inputs]
            tied = replace(space, inputs=in_ties)
            self._of_ties, self._frames = tied, [tied.draw(units.shape[2], self.rng) for _ in units]
        for side, points in enumerate(units):
            self._fill(points, own.from_unit(points.T), self._names)
            if self._tied:
                self._fill(points, self._frames[side], self._tied)
        return units

    def _moved(self, side: int, names: list[str]) -> pd.DataFrame:
        space, frame = self._of_ties, self._frames[side]
        moved = space.redraw(frame, names, self.rng)
        # A lone share of a mixture moves against all the others, which keep their proportions.
        for name in set(names) - set(space.movable(names)):
            for mixture in (mixture for mixture in space.mixtures if name in mixture):
                others = [other for other in mixture if other != name and other in space.tied]
                trial = moved.assign(**{name: self._frames[1 - side][name]})
                factors = 1 + (moved[name] - trial[name]) / moved[others].sum(axis=1)
                trial[others] = moved[others].mul(factors, axis=0)
                moved = trial.where(pd.Series(space.is_valid(trial), trial.index), moved, axis=0)
        return moved

    def _fill(self, points: np.ndarray, frame: pd.DataFrame, names: list[str]) -> None:
        places = [self._names.index(name) for name in names if name in self._names]
        points[places] = self.inputs.columns.to_array(frame, [self.which[k] for k in places])
