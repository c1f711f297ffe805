"""Which inputs matter, and the emulator: all of the method but its indices and figures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Sample
from vitalfew.gp.model.emulator import Emulator, Expansion
from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.rows import RowStructure, autocorrelated, first_occurrences
from vitalfew.gp.model.series import expand
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection.component import Component, complete
from vitalfew.gp.selection.designs import Factorial, proved_by_pairs
from vitalfew.gp.selection.stages import polynomial_only, with_search
from vitalfew.gp.selection.wild import wild_rows
from vitalfew.inputs.space import Space

NEAR_MISS_CHANCE = 0.5
_POPULATION = 400  # points that show the encoding a simulator's distributions
_SEARCHED_SHARE, _MOST_SEARCHED = 0.2, 3  # of a series' components; the others get no process
_BORROWING = 0.5  # a component's prior sizes go as this power of those in the components before


@dataclass(frozen=True)
class Selection:
    """`inputs` and the components' models have the sample's `rows`, in that order."""

    sample: Sample
    space: Space | None
    inputs: Inputs
    originals: np.ndarray  # for each row of the sample, the first one that it repeats exactly
    rows: np.ndarray  # the other originals are wild
    structure: RowStructure
    is_design: bool
    expansion: Expansion
    components: list[Component]

    @property
    def wild_rows(self) -> np.ndarray:
        return np.setdiff1d(self.originals, self.rows)

    @cached_property
    def chosen(self) -> list[int]:
        """The selected inputs' positions, the best supported first."""
        chosen = {j for component in self.components for j in component.selected}
        return sorted(chosen, key=lambda j: (-self.evidence.iloc[j], j))

    @property
    def selected(self) -> list[str]:
        return [self.inputs.names[j] for j in self.chosen]

    @cached_property
    def evidence(self) -> pd.Series:
        """For every input, the log10 Bayes factor for an effect, given the others."""
        by_component = np.array([component.evidence for component in self.components])
        top = by_component.max(axis=0)
        average = top + np.log(np.mean(np.exp(by_component - top), axis=0))
        return pd.Series(average / np.log(10), self.inputs.names)

    @property
    def near_misses(self) -> dict[str, float]:
        """Unselected inputs, each with the false-alarm rate that would have admitted it."""
        chances = sorted(self.components[0].chances.items(), key=lambda item: item[1])
        return {
            self.inputs.names[j]: chance
            for j, chance in chances
            if chance < NEAR_MISS_CHANCE and j not in self.chosen and len(self.components) == 1
        }

    @property
    def stand_ins(self) -> dict[str, tuple[str, float]]:
        """Unselected inputs that nearly repeat a selected one, with it and the rank correlation."""
        names = self.inputs.names
        twins = {j: twin for part in self.components for j, twin in part.stand_ins.items()}
        return {
            names[j]: (names[twin], correlation)
            for j, (twin, correlation) in sorted(twins.items(), key=lambda item: -item[1][1])
            if j not in self.chosen
        }

    @property
    def gap_fillers(self) -> dict[str, str]:
        """Inputs that predict only where a selected one is missing, each with that one."""
        names, fillers = self.inputs.names, self.components[0].gap_fillers
        return {names[j]: names[k] for j, k in fillers.items() if j not in self.chosen}

    @property
    def wild_suspects(self) -> dict[int, float]:
        """Inputs that are at an end in a wild row, with the share that a cliff there would have."""
        y = self.sample.y
        if not len(self.wild_rows):
            return {}
        values = self.inputs.columns.to_array(self.sample.X.iloc[self.wild_rows])
        low, high = (
            end(self.inputs.values, axis=1, keepdims=True) for end in (np.nanmin, np.nanmax)
        )
        is_suspect = np.any((values < low) | (values > high), axis=1)
        return dict.fromkeys(np.flatnonzero(is_suspect).tolist(), 1 - y[self.rows].var() / y.var())

    @property
    def explained(self) -> float:
        """The R2 to expect on new rows, from all inputs."""
        remainder = self.expansion.remainder.sum()
        error = sum(component.model.error for component in self.components) + remainder
        whole = sum(component.model.y.var() for component in self.components) + remainder
        return float(1 - error / whole)

    @cached_property
    def emulator(self) -> Emulator:
        inputs, encoding = self.inputs, self.inputs.encoding
        seen = np.column_stack([np.nanmin(inputs.values, axis=1), np.nanmax(inputs.values, axis=1)])
        for j in np.flatnonzero(encoding.is_uniform).tolist():
            # An even sample stands for its whole range, which is known to within a gap or two.
            margin = 1e-9 if self.space else 2 / inputs.n_rows
            low, high = encoding.from_unit(j, np.array([-margin, 1 + margin]))
            seen[j] = min(seen[j, 0], low), max(seen[j, 1], high)
        surfaces = [component.model.surface for component in self.components]
        return Emulator(
            self.sample.response,
            self.sample.all_inputs,
            inputs.columns,
            encoding,
            seen,
            surfaces,
            self.expansion,
        )

    @cached_property
    def left_out_predictions(self) -> np.ndarray:
        """Each row of the sample, predicted without it and the rows that it depends on."""
        scores = np.column_stack([component.model.predicted for component in self.components])
        predicted = np.empty((len(self.sample.y), len(self.expansion.centre)))
        predicted[self.rows] = self.expansion.centre + scores @ self.expansion.loadings
        if len(self.wild_rows):
            predicted[self.wild_rows, 0] = self.emulator.predict(self.sample.X.iloc[self.wild_rows])
        return predicted[self.originals].reshape(self.sample.y.shape)


def select(
    sample: Sample,
    options: GpOptions,
    seed: int,
    known: Iterable[str] = (),
    start: Iterable[str] = (),
    space: Space | None = None,
    searches: bool = True,
) -> Selection:
    """Select from a sample that has no `obstacle`. A simulator's runs come with their `space`.

    Inputs in `known` are selected without a test. Those in `start`, such as an earlier answer,
    begin the search and are tested like any other. Without `searches` there is only the
    polynomial, which is several times quicker.
    """
    rng, rate = np.random.default_rng(seed), options.false_alarm_rate
    inputs = Inputs(sample.X, _population(space, rng) if space else None)
    originals = first_occurrences(inputs, sample.y)
    rows = np.unique(originals)
    scores, expansion = expand(sample.y[rows], sample.positions)
    blocks = None if sample.blocks is None else sample.blocks[rows]
    order, structure = _arranged(inputs.at(rows), scores[0], blocks, is_table=space is None)
    rows, inputs, scores = rows[order], inputs.at(rows[order]), scores[:, order]
    place = {name: j for j, name in enumerate(inputs.names)}
    first = list(dict.fromkeys(place[name] for name in [*known, *start] if name in place))
    given = {place[name] for name in known if name in place}
    proved = proved_by_pairs(inputs, scores[0])
    given |= set(proved)
    first += sorted(given - set(first))
    factorial = Factorial.find(inputs)
    if factorial and blocks is None:  # a fraction repeats its cells by construction
        structure = RowStructure(inputs.n_rows)

    shares = scores.var(axis=1) / scores.var(axis=1).sum()
    components, sizes = list[Component](), np.zeros(len(inputs))
    for number, (y, share) in enumerate(zip(scores, shares, strict=True)):
        # Half of the rate is spread by variance, and half evenly.
        own_rate = rate * (share + 1 / len(shares)) / 2
        problem = Problem(inputs, y, structure, factorial is not None, is_noise_free=bool(proved))
        expected = (sizes / sizes.max() + 0.01) ** _BORROWING if number else np.ones(len(inputs))
        sure = given | set(factorial.active(y, own_rate, rng) if factorial else [])
        is_major = number == 0 or (number < _MOST_SEARCHED and share > _SEARCHED_SHARE)
        if factorial or not is_major:  # in a design, a warp could mimic an alias
            problem = problem.on_plain_scale()
        if factorial or not (searches and is_major):
            stages = polynomial_only(problem, expected)
        else:
            stages = with_search(problem, expected, own_rate, sure, first, rng)
        # An odd value of a simulator is a finding, so only a table's is set aside.
        if stages.confirmed and not (space or proved) and sample.y.ndim == 1:
            kept = np.delete(np.arange(len(y)), wild_rows(problem, stages.confirmed.fit))
            if len(kept) < len(y):
                rows, inputs, structure = rows[kept], inputs.at(kept), structure.at(kept)
                problem = Problem(inputs, y[kept], structure)
                stages = with_search(problem, expected, own_rate, sure, first, rng)
        components.append(complete(stages, sure, own_rate, rng))
        sizes += share * components[-1].model.shrinkage.sizes + 1e-12
    is_design = factorial is not None
    return Selection(
        sample, space, inputs, originals, rows, structure, is_design, expansion, components
    )


def _population(space: Space, rng: np.random.Generator) -> pd.DataFrame:
    middles = (np.arange(_POPULATION) + 0.5) / _POPULATION
    even = space.from_unit(np.tile(middles[:, None], len(space.inputs)))
    return even.assign(**space.draw(_POPULATION, rng)[space.tied]) if space.tied else even


def _arranged(
    inputs: Inputs, y: np.ndarray, declared: np.ndarray | None, is_table: bool
) -> tuple[np.ndarray, RowStructure]:
    """An order of the rows that no sorting of the table changes, unless its own order is time."""
    serial = autocorrelated(inputs, y) if is_table else frozenset[int]()
    if serial:
        structure = RowStructure.find(inputs, declared).with_serial(serial)
        if structure.serial:
            return np.arange(len(y)), structure
    mixed = np.zeros(len(y))
    for ranks, weight in zip(
        inputs.ranks, np.random.default_rng(0).random(len(inputs)), strict=True
    ):
        mixed += weight * np.nan_to_num(ranks).astype(float)
    rows = np.lexsort([y, 1e4 * mixed % 1])
    return rows, RowStructure.find(inputs.at(rows), None if declared is None else declared[rows])
