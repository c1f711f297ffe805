"""Which inputs matter, and the emulator: all of the method but its indices and figures."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Sample
from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.rows import RowStructure, autocorrelated, first_occurrences
from vitalfew.gp.model.series import expand
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection.component import Component, complete
from vitalfew.gp.selection.designs import Factorial, proved_by_pairs
from vitalfew.gp.selection.outcome import Selection
from vitalfew.gp.selection.stages import polynomial_only, with_search
from vitalfew.gp.selection.wild import wild_rows
from vitalfew.inputs.space import Space

_POPULATION = 400  # points that show the encoding a simulator's distributions
_SEARCHED_SHARE, _MOST_SEARCHED = 0.2, 3  # of a series' components; the others get no process
_BORROWING = 0.5  # a component's prior sizes go as this power of those in the components before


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
