"""Runs that the selection does not account for, and what to move from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vitalfew.gp.sampling.assessment import Assessment
from vitalfew.gp.sampling.check import moves_of_discarded
from vitalfew.gp.sampling.hunt import split

_OUTLYING = 50  # times a typical square: a change of seven standard deviations
_LARGE = 5  # times the tolerance: a smaller change in a few runs in a hundred stays within it
_QUARTILE = 0.102  # of a chi-square with one degree of freedom
_MOST_PROBES = 3  # in a round
_STUCK_ROUNDS = 2


@dataclass(frozen=True)
class Anomalies:
    assessment: Assessment

    def next_hunt(self, rounds: int) -> tuple[int, list[list[str]]]:
        """A run, and the sets of inputs to move from it; none if there is nothing to hunt."""
        assessment, hunts = self.assessment, self.assessment.hunts
        if assessment.selection is None:
            return 0, []
        base, sets = hunts.unfinished()
        is_first = not sets
        # A hunt that proves nothing shows that the causes are many, so it is the last.
        if is_first and len(self._witnesses) and len(hunts.bases) <= len(hunts.proved):
            base, sets = self._odd_end(self._witnesses[0]), [assessment.discarded]
        evidence, parts = assessment.selection.evidence, list[list[str]]()
        for names in sets:
            likeliest = evidence[evidence.index.isin({*names} & {*assessment.discarded})]
            if len(likeliest):
                ordered = likeliest.sort_values(ascending=False, kind="stable").index.tolist()
                parts += split(ordered, rounds, is_first)
        return base, parts

    @cached_property
    def odd_runs(self) -> np.ndarray:
        """Those that are predicted far worse than the rest, and than any that were followed up."""
        assessment, runs = self.assessment, self.assessment.runs
        if assessment.selection is None or not assessment.discarded:
            return np.array([], dtype=int)
        errors = np.nan_to_num(assessment.errors)
        # A pair that agrees has shown that the discarded inputs are not the cause.
        quiet = self._moves[assessment.response.squares[self._moves] < errors[self._moves] / 8]
        followed = [*quiet, *runs.bases[quiet], *runs.bases[runs.rows_of("probe", "hunt")]]
        # Errors as large as the changes that hunts have explained are the same effects again.
        hunted = assessment.response.squares[assessment.response.pairs("hunt")]
        usual = max(errors[followed].max(initial=0), 2 * hunted.max(initial=0))
        bar = max(2 * self._least_square, _OUTLYING * assessment.typical_error, 2 * usual)
        is_new = ~np.isin(runs.kinds, ["given", "hunt", "anchor", "repeat"])
        rows = np.flatnonzero(is_new & (errors > bar))
        return rows[np.argsort(-errors[rows], kind="stable")][:_MOST_PROBES]

    @cached_property
    def _moves(self) -> np.ndarray:
        return moves_of_discarded(self.assessment.response, self.assessment.selected)

    @cached_property
    def _witnesses(self) -> list[int]:
        """The pairs whose change points to a few hidden causes, the largest first."""
        assessment, runs = self.assessment, self.assessment.runs
        response, last = assessment.response, len(runs.history) - 1
        if assessment.selection is None:
            return []
        probes = [step.rows for step in response.own_steps("probe") if step.batch == last]
        rows = response.complete(np.unique(np.concatenate([self._moves, *probes])))
        rows, typical = rows[runs.kinds[rows] != "hunt"], assessment.typical_error
        if len(corners := response.pairs("corner")) > _MOST_PROBES:
            typical = min(typical, np.quantile(response.squares[corners], 0.25) / _QUARTILE)
        bar = max(self._least_square, 0 if self._is_stuck else _OUTLYING * typical)
        loud = [int(row) for row in rows[response.squares[rows] > bar]]
        loud = [row for row in loud if self._odd_end(row) not in assessment.hunts.bases]
        return sorted(loud, key=lambda row: -response.squares[row])

    @property
    def _is_stuck(self) -> bool:
        """Whether more runs have stopped adding inputs."""
        earlier = self.assessment.earlier_selections
        selected = set(self.assessment.selected)
        return len(earlier) > _STUCK_ROUNDS and selected <= set(earlier[-_STUCK_ROUNDS])

    @property
    def _least_square(self) -> float:
        assessment = self.assessment
        large = _LARGE * assessment.options.tolerance * assessment.response.variance
        return max(large, assessment.hunts.least_square)

    def _odd_end(self, pair: int) -> int:
        """A probe's base was odd to begin with. Otherwise it is the end that is predicted worse."""
        runs, errors = self.assessment.runs, self.assessment.errors
        base = int(runs.bases[pair])
        return base if runs.kinds[pair] == "probe" or errors[base] > errors[pair] else pair
