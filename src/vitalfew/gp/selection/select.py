"""Which inputs matter, and the emulator: all of the method but its indices and figures."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from vitalfew.core.dataset import Sample
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.rows import RowStructure
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection.arrangement import Arrangement, arrange
from vitalfew.gp.selection.component import Component, complete
from vitalfew.gp.selection.designs import Factorial, proved_by_pairs
from vitalfew.gp.selection.outcome import Selection
from vitalfew.gp.selection.stages import Stages, polynomial_only, with_search
from vitalfew.gp.selection.wild import wild_rows
from vitalfew.inputs.space import Space

_SEARCHED_SHARE, _MOST_SEARCHED = 0.2, 3  # of a series' components; the others get no process
_BORROWING = 0.5  # a component's prior sizes go as this power of those in the components before
_LEAST_BORROWED = 0.01  # of the largest size, so that an input can first show in a late component


def select(
    sample: Sample,
    options: GpOptions,
    seed: int,
    known: Iterable[str] = (),
    start: Iterable[str] = (),
    space: Space | None = None,
) -> Selection:
    """Select from a sample that has no `obstacle`. A simulator's runs come with their `space`.

    Inputs in `known` are selected without a test. Those in `start`, such as an earlier answer,
    begin the search and are tested like any other.
    """
    selector = _Selector(sample, space, list(known), list(start), np.random.default_rng(seed))
    variances = selector.table.scores.var(axis=1)
    components, sizes = list[Component](), np.zeros(len(selector.table.inputs))
    for number, share in enumerate(variances / variances.sum()):
        # Half of the rate is spread by variance, and half evenly.
        rate = options.false_alarm_rate * (share + 1 / len(variances)) / 2
        expected = np.ones(len(sizes))
        if number:
            expected = (sizes / sizes.max() + _LEAST_BORROWED) ** _BORROWING
        is_major = number == 0 or (number < _MOST_SEARCHED and share > _SEARCHED_SHARE)
        components.append(selector.component(number, expected, rate, is_major))
        sizes += share * components[-1].model.shrinkage.sizes + 1e-12
    table = selector.table
    return Selection(
        sample,
        space,
        table.inputs,
        table.originals,
        table.rows,
        table.structure,
        selector.factorial is not None,
        table.expansion,
        components,
    )


class _Selector:
    """What the components of one response share: the rows, the design, and the settled inputs."""

    def __init__(
        self,
        sample: Sample,
        space: Space | None,
        known: list[str],
        start: list[str],
        rng: np.random.Generator,
    ) -> None:
        self._rng, table = rng, arrange(sample, space, rng)
        place = {name: j for j, name in enumerate(table.inputs.names)}
        proved = proved_by_pairs(table.inputs, table.scores[0])
        self._known = {place[name] for name in known if name in place} | set(proved)
        named = [place[name] for name in [*known, *start] if name in place]
        self._start = list(dict.fromkeys([*named, *sorted(self._known)]))
        self._is_noise_free = bool(proved)
        # An odd value of a simulator is a finding, so only a table's is set aside.
        self._may_be_wild = not (space or proved) and sample.y.ndim == 1
        self.factorial = Factorial.find(table.inputs)
        if self.factorial and sample.blocks is None:  # a fraction repeats its cells by construction
            table = replace(table, structure=RowStructure(len(table.rows)))
        self.table: Arrangement = table

    def component(
        self, number: int, expected: np.ndarray, rate: float, is_major: bool
    ) -> Component:
        """`expected` scales each input's prior size. Only a major component gets a process."""
        known = self._known
        if self.factorial:
            known = known | set(self.factorial.active(self.table.scores[number], rate, self._rng))
        if self.factorial or not is_major:  # in a design, a warp could mimic an alias
            stages = polynomial_only(self._problem(number).on_plain_scale(), expected)
        else:
            stages = self._searched(number, expected, rate)
        return complete(stages, known, rate, self._rng)

    def _searched(self, number: int, expected: np.ndarray, rate: float) -> Stages:
        """If the search shows wild values, it starts again without their rows."""

        def search(problem: Problem) -> Stages:
            return with_search(problem, expected, rate, self._known, self._start, self._rng)

        problem = self._problem(number)
        stages = search(problem)
        if not (stages.confirmed and self._may_be_wild):
            return stages
        wild = wild_rows(problem, stages.confirmed.fit)
        if not len(wild):
            return stages
        self.table = self.table.without(wild)
        return search(self._problem(number))

    def _problem(self, number: int) -> Problem:
        table, is_design = self.table, self.factorial is not None
        return Problem(
            table.inputs, table.scores[number], table.structure, is_design, self._is_noise_free
        )
