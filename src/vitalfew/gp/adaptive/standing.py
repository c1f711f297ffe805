"""Where one response stands: its selection, and the check of exactly that selection."""

from collections import Counter
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset, Sample
from vitalfew.core.seeds import derive_seed
from vitalfew.gp.adaptive.check import LEAST_PAIRS, Check, Verdict
from vitalfew.gp.adaptive.direct import MOST_CHALLENGES, NOTABLE, DirectTests
from vitalfew.gp.adaptive.ledger import Ledger, Step
from vitalfew.gp.adaptive.options import AdaptiveOptions
from vitalfew.gp.adaptive.readings import Readings
from vitalfew.gp.selection import Selection, select

Outcome = Literal["check passed", "nothing discarded", "constant response", "no run succeeded"]

CONSTANT_RUNS = 30  # random runs with one value, after which the response counts as constant
GOOD_FIT, FAIR_FIT = 0.02, 0.1  # shares of the variance that a surrogate leaves unexplained
_STRONG_EVIDENCE = 12.0  # log10 Bayes factor that spares an input the direct test
_GAUGING_ROWS = 100
_LEAST_ROWS = 5  # to fit a surrogate


class Standing:
    def __init__(self, ledger: Ledger, response: str, options: AdaptiveOptions, seed: int) -> None:
        self.ledger, self.response, self.options = ledger, response, options
        self.readings = Readings(ledger, response)
        self.tests = DirectTests(self.readings, options)
        self.seed = derive_seed(seed, "gp", response)

    @cached_property
    def training_rows(self) -> np.ndarray:
        """Rows for the surrogate. Near copies of a run would make inert inputs look useful."""
        pairs = self.readings.answered(self.ledger.rows_of("probe", "check"))
        points = self.readings.answered(self.ledger.rows_of("given", "random", "unsure"))
        return np.union1d(points, pairs[self.readings.changes[pairs] != 0])

    @cached_property
    def sample(self) -> Sample:
        ledger, rows = self.ledger, self.training_rows
        left_out = {s.name: "left out: constant" for s in ledger.space.inputs if s.is_fixed}
        left_out |= dict.fromkeys(self.tests.refuted, "moving it alone changed nothing")
        responses = pd.DataFrame({self.response: self.readings.y[rows]})
        return Dataset(ledger.points.iloc[rows], responses, left_out).sample(self.response)

    @cached_property
    def fit(self) -> Selection | None:
        if self.sample.obstacle or len(self.sample.y) < _LEAST_ROWS:
            return None
        earlier = self.readings.steps_of("probe", "check", "unsure")
        start = earlier[-1].held if earlier else []
        return select(self.sample, self.options, self.seed, known=self.tests.acting, start=start)

    @cached_property
    def kept(self) -> list[str]:
        """The selection, in the order of the inputs."""
        if self.readings.looks and self._stands(*self.readings.looks[-1]):
            return self.readings.looks[-1][0].held
        picks = [name for name in self.picks if not self._needs_proof(name)]
        chosen = {*self.tests.acting, *picks}
        return [name for name in self.ledger.free if name in chosen]

    @cached_property
    def discarded(self) -> list[str]:
        return [name for name in self.ledger.free if name not in self.kept]

    @property
    def check(self) -> Check | None:
        looks = self.readings.looks
        return looks[-1][1] if looks and looks[-1][0].held == self.kept else None

    @property
    def pairs_done(self) -> int:
        return self.check.pairs if self.check else 0

    @property
    def verdict(self) -> Verdict:
        return self.check.verdict(self.options.tolerance) if self.check else "not run"

    @cached_property
    def outcome(self) -> Outcome | None:
        """Why this response needs no more runs, if that is so."""
        readings = self.readings
        if readings.variance == 0:
            if len(readings.random_rows) == 0 and len(readings.steps_of("random")) >= 2:
                return "no run succeeded"
            return "constant response" if len(readings.random_rows) >= CONSTANT_RUNS else None
        if self.verdict == "passed":
            return "check passed"
        if self.discarded or self.doubtful:
            return None
        is_refined = self.unexplained < GOOD_FIT or len(readings.steps_of("unsure")) >= 2
        return "nothing discarded" if is_refined or not self.ledger.free else None

    @property
    def lacks_random_runs(self) -> bool:
        readings = self.readings
        return readings.variance == 0 or len(readings.random_rows) < LEAST_PAIRS or not self.fit

    @property
    def doubtful(self) -> list[str]:
        """The surrogate's picks that a direct test should confirm, the least supported first."""
        if self.fit is None or not self.tests.is_sharp:
            return []
        steps = self.readings.steps_of("challenge")
        tries = Counter(name for s in steps for row in s.rows for name in self.ledger.moved[row])
        return [
            name
            for name in self.picks[::-1]
            if name not in self.tests.alive and tries[name] < MOST_CHALLENGES
            if self._needs_proof(name) or self.fit.evidence[name] < _STRONG_EVIDENCE
        ]

    @property
    def misfit(self) -> float:
        """The share of the variance that the surrogate misses, the noise included."""
        if self.fit is None:
            return 1.0
        return float(np.mean(self.fit.left_out_residuals**2)) / self.readings.variance

    @property
    def unexplained(self) -> float:
        return self.misfit - self.readings.noise / self.readings.variance

    def predicted_changes(self, step: Step) -> np.ndarray:
        """What the surrogate makes of the pairs that ran."""
        rows, points = self.readings.answered(step.rows), self.ledger.points
        if self.fit is None or {*self.picks} <= {*step.held}:
            return np.zeros(len(rows))
        after, before = (
            self.fit.predict(points.iloc[r])[0] for r in (rows, self.ledger.bases[rows])
        )
        return after - before

    @property
    def picks(self) -> list[str]:
        """The surrogate's selection."""
        return self.fit.selected if self.fit else []

    def _needs_proof(self, name: str) -> bool:
        return name not in self.tests.alive and (name in self._faint or name in self.tests.misses)

    @cached_property
    def _faint(self) -> list[str]:
        """Exact pairs force the surrogate to blame its own misfit on inputs, in small shares."""
        has_pairs = np.isin(self.training_rows, self.ledger.rows_of("probe", "check")).any()
        if self.fit is None or not (has_pairs and self.tests.is_sharp and self.readings.variance):
            return []
        fit, points = self.fit, self.ledger.points.iloc[self.readings.random_rows[:_GAUGING_ROWS]]
        before, limit = fit.predict(points)[0], self.options.tolerance / 2 * self.readings.variance

        def variance_caused(name: str) -> float:
            rolled = points.assign(**{name: points[name].array[np.roll(range(len(points)), 1)]})
            return float(np.mean((fit.predict(rolled)[0] - before) ** 2) / 2)

        return [name for name in fit.selected if variance_caused(name) < limit]

    def _stands(self, step: Step, check: Check) -> bool:
        """Whether a checked selection is still the answer. Its pairs may show what it lacks."""
        if {*self.tests.acting} - {*step.held} or {*self.tests.misses} & {*step.held}:
            return False
        if check.verdict(self.options.tolerance) == "passed":
            return True
        if step is not self.readings.pair_steps("probe", "check")[-1]:
            return False
        if {*step.held} - {*self.picks, *self.tests.alive}:
            return False
        # A slight newcomer is not worth the loss of the verdict.
        if {*self.picks} <= {*step.held, *self._faint, *self.tests.misses}:
            return True
        gain = np.mean(self.predicted_changes(step) ** 2) / 2
        return bool(gain < NOTABLE * self.options.tolerance * self.readings.variance)
