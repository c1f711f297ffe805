"""Inputs that ties join, and which are independent of all the others."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from vitalfew.core.errors import UserError, listing
from vitalfew.inputs.constraint import Constraint
from vitalfew.inputs.copula import Copula, Correlation
from vitalfew.inputs.definition import Input
from vitalfew.inputs.marginal import Marginal
from vitalfew.inputs.mixture import Mixture

Tie = Constraint | Mixture | Correlation
# An array of rows for each input. A categorical input has its levels' numbers.
Columns = dict[str, np.ndarray]

# Ties are refused if they accept a smaller share of the proposals.
LEAST_ROOM = 0.001
# The room is judged from as many proposals as would give this many valid ones at the limit.
_VALID_AT_LIMIT = 200
# A row is given up after this many proposals: with the least room, by a chance of exp(-50).
_MOST_TRIES = 50_000
# Limits the memory of one batch of proposals.
_MOST_CELLS = 1_000_000


class Block:
    """Draws follow the declared distributions and correlations, conditioned on the other ties."""

    def __init__(
        self, inputs: list[Input], ties: Sequence[Tie], marginals: Mapping[str, Marginal]
    ) -> None:
        """`inputs` are all that the ties name, the fixed ones too."""
        self.inputs, self.marginals = inputs, marginals
        self.varying = [spec.name for spec in inputs if not spec.is_fixed]
        self.constraints = [tie for tie in ties if isinstance(tie, Constraint)]
        self.mixtures = [tie for tie in ties if isinstance(tie, Mixture)]
        self.copula = Copula([tie for tie in ties if isinstance(tie, Correlation)], marginals)
        self._has_room = not self.conditions

    @property
    def conditions(self) -> list[Constraint | Mixture]:
        return [*self.constraints, *self.mixtures]

    def holds(self, values: Columns) -> np.ndarray:
        held = np.ones(_length(values), dtype=bool)
        for condition in self.conditions:
            held &= condition.holds(values)
        return held

    def movable(self, names: Collection[str]) -> list[str]:
        moving = [name for name in self.varying if name in names]
        shares = [set(mixture.names).intersection(moving) for mixture in self.mixtures]
        return [name for name in moving if {name} not in shares]

    def medians(self, n: int) -> Columns:
        half = np.full(n, 0.5)
        return {spec.name: self.marginals[spec.name].quantile(half) for spec in self.inputs}

    def draw(self, n: int, rng: np.random.Generator) -> Columns:
        self.check_room()
        values, is_drawn = self.redraw(self.medians(n), self.varying, rng)
        if not is_drawn.all():
            raise self._no_room()
        return values

    def redraw(
        self, values: Columns, moving: Sequence[str], rng: np.random.Generator
    ) -> tuple[Columns, np.ndarray]:
        """Rejection sampling of `moving` given the rest. Also says in which rows it succeeded."""
        values = values | {name: values[name].copy() for name in moving}
        is_drawn = np.zeros(_length(values), dtype=bool)
        tried = 0
        while tried < _MOST_TRIES and len(pending := np.flatnonzero(~is_drawn)):
            tries = max(1, min(2 * tried, _MOST_CELLS // (len(pending) * len(values))))
            repeated = {name: column[pending].repeat(tries) for name, column in values.items()}
            proposed, accepted = self._propose(repeated, moving, rng)
            accepted = accepted.reshape(len(pending), tries)
            found = np.flatnonzero(accepted.any(axis=1))
            first = found * tries + accepted[found].argmax(axis=1)
            for name in moving:
                values[name][pending[found]] = proposed[name][first]
            is_drawn[pending[found]] = True
            tried += tries
        return values, is_drawn

    def check_room(self) -> None:
        if self._has_room:
            return
        rng, tried, valid = np.random.default_rng(0), 0, 0
        while valid < _VALID_AT_LIMIT:
            if tried >= _VALID_AT_LIMIT / LEAST_ROOM:
                raise self._no_room()
            tries = min(max(tried // 4, 1000), _MOST_CELLS // len(self.inputs))
            proposed, accepted = self._propose(self.medians(tries), self.varying, rng)
            valid += int((accepted & self.holds(proposed)).sum())
            tried += tries
        self._has_room = True

    def _propose(
        self, values: Columns, moving: Sequence[str], rng: np.random.Generator
    ) -> tuple[Columns, np.ndarray]:
        n, named = _length(values), set(moving)
        new: Columns = {}
        accepted = np.ones(n, dtype=bool)
        if correlated := [name for name in self.copula.names if name in named]:
            noise = rng.standard_normal((len(correlated), n))
            new |= self.copula.given_others(values, correlated, noise, rng)
        for mixture in self.mixtures:
            if members := [name for name in mixture.names if name in named]:
                shares, is_accepted = mixture.propose(values, members, rng)
                new |= shares
                accepted &= is_accepted
        for name in moving:
            if name not in new:
                new[name] = self.marginals[name].quantile(rng.random(n))
        proposed = values | new
        for constraint in self.constraints:
            if named.intersection(constraint.names):
                accepted &= constraint.holds(proposed)
        return proposed, accepted

    def _no_room(self) -> UserError:
        if not self.varying:
            return UserError(f"The fixed inputs break {listing(map(str, self.conditions))}.")
        advice = (
            "or give one share of each mixture a wide uniform range"
            if self.mixtures
            else "declare shares that sum to one under `mixtures`, or let the model compute one "
            "input from the others"
        )
        return UserError(
            f"Almost no room is left by {listing(map(str, self.conditions))}: fewer than 1 in "
            f"{1 / LEAST_ROOM:,.0f} draws is valid. Narrow the bounds of {listing(self.varying)} "
            f"to where valid points lie, {advice}."
        )


def _length(values: Columns) -> int:
    return len(next(iter(values.values())))
