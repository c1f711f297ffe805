"""Where the study of one response stands: its selection, its bound, and what is still open."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from vitalfew.core.seeds import derive_seed
from vitalfew.gp.indices.shares import Shares
from vitalfew.gp.sampling.bounds import Bounds, pairs_to_pass, risk_at
from vitalfew.gp.sampling.check import (
    USELESS_BOUND,
    Check,
    LargestChange,
    Verdict,
    check_by_pairs,
    check_by_predictions,
    largest_change,
    looks_at,
    moves_of_discarded,
    without_runs,
)
from vitalfew.gp.sampling.fit import Fit
from vitalfew.gp.sampling.hunt import Hunts
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.gp.sampling.response import Response
from vitalfew.gp.selection.select import Selection, select

Outcome = Literal["check passed", "nothing discarded", "constant response", "no run succeeded"]

_FEWEST_TO_FIT = 4  # runs
_TESTS = 2  # an input can be selected when the pairs are planned, or at the end
# False-alarm rates for the final model: where no hunt has explained the corners, and where one has.
_BEYOND_DOUBT, _NO_NEWCOMERS = 1e-12, 1e-100
_CLIFF = 1000  # times a typical squared error
_SLIGHTLY_WORSE = 1.2
_CLEAR_EVIDENCE = 2.0  # log10 of a Bayes factor
_EXACT = 0.9999  # an R2 beyond which more runs cannot sharpen an index


class Assessment:
    """`required` inputs are selected whatever the runs say.

    Inputs are tested without the runs at corners and those of hunts. There, inert inputs take odd
    values just where the response does, and no shuffled copy would. A `final` model may have them.
    """

    def __init__(
        self,
        response: Response,
        options: AdaptiveOptions,
        seed: int,
        required: Sequence[str] = (),
        final: bool = False,
    ) -> None:
        self.response, self.runs, self.options = response, response.runs, options
        self.seed = derive_seed(seed, response.name)
        self.hunts, self.looks = Hunts(response, options.tolerance), looks_at(response)
        # A copy teaches nothing, and would make the model take its misfit for signal.
        copies = np.intersect1d(response.repeats, np.flatnonzero(response.squares == 0))
        rows = np.setdiff1d(response.rows, np.union1d(self.runs.rows_of("anchor"), copies))
        tested = np.setdiff1d(rows, self.runs.rows_of("corner", "hunt"))
        # What a check held stays selected, so that its bound holds for every later answer.
        held = [name for step in response.own_steps("check")[-1:] for name in step.held]
        known = [*self.hunts.proved, *held, *required]
        self._fit = self._fitted(tested, options.false_alarm_rate / _TESTS, known)
        if final and len(tested) < len(rows) and not self._predicts_all():
            rate = _NO_NEWCOMERS if self.hunts.proved else _BEYOND_DOUBT
            whole = self._fitted(rows, rate, self.selected or known)
            if _is_improved_by(self._fit, whole, self.hunts.proved):
                self._fit = whole

    def _predicts_all(self) -> bool:
        bar = (1 - _EXACT) * self.response.variance
        return self.selection is not None and bool(np.nanmax(self.errors) < bar)

    def _fitted(self, rows: np.ndarray, rate: float, known: list[str]) -> Fit:
        sample = self.response.sample(rows)
        if sample.obstacle or len(rows) < _FEWEST_TO_FIT:
            return Fit(self.response, rows, None)
        start = self.earlier_selections[-1] if self.earlier_selections else []
        options = replace(self.options, false_alarm_rate=rate)
        selection = select(sample, options, self.seed, known, start, self.runs.space)
        return Fit(self.response, rows, selection)

    @property
    def selection(self) -> Selection | None:
        return self._fit.selection

    @property
    def selected(self) -> list[str]:
        return self.selection.selected if self.selection else []

    @cached_property
    def discarded(self) -> list[str]:
        return self.runs.others(self.selected)

    @cached_property
    def earlier_selections(self) -> list[list[str]]:
        """The selection at each earlier round."""
        by_round = [batch.notes.get("selected", {}) for batch in self.runs.rounds]
        return [each[self.response.name] for each in by_round if self.response.name in each]

    @cached_property
    def shares(self) -> Shares:
        assert self.selection
        return Shares(self.selection, self.seed, self.response.noise)

    @property
    def errors(self) -> np.ndarray:
        return self._fit.errors

    @property
    def typical_error(self) -> float:
        return self._fit.typical_error

    @property
    def explained(self) -> float:
        return self._fit.explained

    @cached_property
    def check(self) -> Check:
        if not self.discarded:
            return without_runs(Bounds(0, 0, 0))
        if self.selection is None or len(self.response.random_rows) < 2:
            return without_runs(Bounds(0, 0, 1))
        responses = self.response.members or [self.response]  # many pass only if the worst does
        checks = filter(None, (check_by_pairs(r, self.selected, self.looks) for r in responses))
        worst = max(checks, key=lambda check: check.share.high, default=None)
        if worst and self.is_noisy and worst.share.high > USELESS_BOUND:
            # Noise with a long tail can swamp a few pairs, but not the errors of all runs.
            return min(worst, self._predicted_check, key=lambda check: check.share.high)
        return worst or self._predicted_check

    @property
    def largest_change(self) -> LargestChange | None:
        return largest_change(self.response, self.selected, self.check)

    @property
    def verdict(self) -> Verdict:
        return self.check.verdict(self.options.tolerance)

    @property
    def needs_check(self) -> bool:
        has_passed = self.verdict == "passed" and self.check.source == "pairs"
        return self.check.source != "none" and not has_passed

    @property
    def is_noisy(self) -> bool:
        """Whether noise would widen the bound noticeably."""
        return self.response.largest_noise > self.options.tolerance * self.response.variance / 20

    @cached_property
    def pairs_to_pass(self) -> float:
        """The further pairs that this selection needs to pass; infinite if it will not."""
        response, done, share = self.response, 0, self._predicted_check.share.estimate
        noise = (response.noise or 0) / response.variance
        if self.is_noisy and response.noise is None:
            noise = min(share, response.squares[response.repeats].mean() / response.variance)
            share -= noise
        moves = moves_of_discarded(response, self.selected)
        if len(tried := np.intersect1d(moves, self.runs.rows_of("corner"))):
            share = min(share, max(response.squares[tried].mean() / response.variance - noise, 0))
        last_held = set(self.looks[-1].held if self.looks else [])
        if self.check.source == "pairs" and last_held == set(self.selected):
            share, done = self.check.share.estimate, len(self.check.rows)
        elif set(self.hunts.proved) - last_held:
            share = 0  # a hunt finds effects that the model fits badly
        risk, tolerance = risk_at(len(self.looks) + 1), self.options.tolerance
        return max(pairs_to_pass(share, noise, tolerance, risk) - done, done)

    @cached_property
    def reach(self) -> float:
        """Half the width of the widest interval of a total index."""
        table = self.shares.table
        return float((table["total_high"] - table["total_low"]).max() / 2)

    @cached_property
    def is_precise(self) -> bool:
        assert self.selection
        return self.selection.explained > _EXACT or self.reach <= self.options.precision

    @cached_property
    def outcome(self) -> Outcome | None:
        """Why the response needs no more runs, if that is so."""
        if not len(self.response.rows):
            return "no run succeeded"
        if not self.response.variance:
            return "constant response" if len(self.runs.rows_of("corner")) else None
        if self.selection is None or (self.discarded and self.verdict != "passed"):
            return None
        if self.needs_check or not self.is_precise:
            return None
        return "check passed" if self.discarded else "nothing discarded"

    @cached_property
    def _predicted_check(self) -> Check:
        """The model's error, plus what the model itself credits to the discarded inputs."""
        assert self.selection
        response, rows = self.response, self.response.representative_rows
        errors, predict = self.errors * self._fit.optimism, self.selection.emulator.predict
        points = self.runs.points.iloc[rows]
        moved = self.runs.space.redraw(points, self.discarded, np.random.default_rng(self.seed))
        changes = (predict(points) - predict(moved)).reshape(len(rows), -1)
        errors[rows] += np.sum(changes**2, axis=1) / 2
        return check_by_predictions(response, self.selected, errors)


def _is_improved_by(tested: Fit, whole: Fit, proved: list[str]) -> bool:
    """Whether corners belong in the model: they alone show an effect, or they fit like others.

    Otherwise their misfit would be taken for that of random runs, and swell every index.
    """
    if tested.selection is None or whole.selection is None:
        return whole.selection is not None
    if (tested.selection.evidence.reindex(proved) < _CLEAR_EVIDENCE).any():
        return True
    shows_cliff = np.nanmax(tested.errors[whole.rows]) > _CLIFF * tested.typical_error
    return bool(shows_cliff or whole.expected_error < _SLIGHTLY_WORSE * tested.expected_error)
