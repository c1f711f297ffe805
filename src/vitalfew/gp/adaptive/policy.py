"""What the next round does for one response: gather, hunt, explore or check."""

import math
from functools import cached_property
from typing import Literal

import numpy as np

from vitalfew.gp.adaptive.check import LEAST_PAIRS
from vitalfew.gp.adaptive.direct import NOTABLE, crossed_groups
from vitalfew.gp.adaptive.ledger import Step
from vitalfew.gp.adaptive.moves import Moves
from vitalfew.gp.adaptive.standing import CONSTANT_RUNS, GOOD_FIT, Standing

Phase = Literal["gather", "narrow", "hunt", "explore", "check"]
PHASES: tuple[Phase, ...] = ("gather", "narrow", "hunt", "explore", "check")  # most urgent first

_LEAST_ROUND = 6  # runs
_PROBES = 6
_AMPLE_PAIRS = 72  # quiet pairs that leave at most 5% of redraws unseen
_PROBE_RISK = 0.2  # probes only steer, so a rough bound will do


class Policy:
    """`runs` and `rounds` are what is left for this response."""

    def __init__(self, standing: Standing, budget: int, runs: int, rounds: int) -> None:
        self.standing, self._readings = standing, standing.readings
        self._budget, self._runs, self._rounds = budget, runs, rounds
        self._pairs = self._readings.pair_steps("probe", "check")

    @cached_property
    def phase(self) -> Phase:
        if self.standing.lacks_random_runs:
            return "gather"
        if self._suspects:
            return "narrow"
        if not self.standing.discarded or (self._runs < LEAST_PAIRS and not self.standing.check):
            return "explore"
        if self._must_hunt():
            return "hunt"
        is_last = self._rounds == 1 or self._runs - self._reserve < _LEAST_ROUND
        return "check" if is_last or self._is_ready() else "explore"

    def plan(self, moves: Moves, rng: np.random.Generator) -> None:
        match self.phase:
            case "gather":
                self._gather(moves)
            case "hunt":
                moves.hunt(self._loudest_pair, self._groups(moves, self.standing.discarded, rng))
            case "narrow":
                rows = self._readings.steps_of("hunt")[-1].rows
                moves.hunt_on(rows, self._groups(moves, self._suspects, rng))
            case "explore":
                self._explore(moves)
            case "check":
                self._check(moves)

    def _gather(self, moves: Moves) -> None:
        lacking = max(CONSTANT_RUNS - len(self._readings.random_rows), _LEAST_ROUND)
        count = min(
            self._allowing_failures(lacking), 2 * CONSTANT_RUNS + self.standing.ledger.spent
        )
        moves.random(min(count, max(self._runs // min(self._rounds, 2), 1)))

    def _explore(self, moves: Moves) -> None:
        standing, draft = self.standing, moves.draft
        size = draft.room = self._round_size()
        if standing.discarded:
            moves.repeat(min(self._readings.repeats_lacking, size // 2))
        if standing.unexplained < 5 * GOOD_FIT or not standing.discarded:
            moves.challenge(standing.doubtful[: max(size // 3, 1)])
        if standing.tests.is_sharp and not self._is_explained():
            moves.trial(min(draft.room // 3, 2 * _PROBES))
        moves.probe(max(_PROBES, draft.room // 2) if standing.tests.is_sharp else _PROBES)
        if standing.unexplained > GOOD_FIT or not standing.discarded or self._readings.is_noisy:
            moves.unsure(draft.room)

    def _check(self, moves: Moves) -> None:
        standing, readings, draft = self.standing, self._readings, moves.draft
        moves.challenge(standing.doubtful[: max(draft.room - LEAST_PAIRS, 0)])
        pairs = max(standing.pairs_wanted(), min(self._budget // 5, _AMPLE_PAIRS))
        pairs = self._allowing_failures(pairs)
        ratio = standing.repeats_per_pair
        done = len(readings.repeat_changes) - ratio * (
            standing.check.pairs if standing.check else 0
        )
        repeats = min(ratio * pairs - done, (ratio * draft.room - done) / (1 + ratio))
        moves.repeat(min(max(round(repeats), readings.repeats_lacking), draft.room - LEAST_PAIRS))
        moves.check(pairs)
        if standing.unexplained > GOOD_FIT:
            moves.unsure(min(draft.room // min(self._rounds, 2), len(standing.training_rows)))

    def _groups(self, moves: Moves, names: list[str], rng: np.random.Generator) -> list[list[str]]:
        """Each input on its own where that is cheap or time is short, and otherwise a grid."""
        copies, grid = self.standing.tests.copies, 2 * math.ceil(math.sqrt(len(names)))
        affordable = copies * len(names) <= self._runs - self._reserve
        is_narrowed = self.phase == "narrow" or self._rounds == 1
        if is_narrowed or (affordable and (len(names) <= 1.5 * grid or self._rounds <= 3)):
            most = max(self._runs - LEAST_PAIRS, self._runs // 2, min(self._runs, 2 * _PROBES))
            return [[name] for name in moves.likeliest(names) for _ in range(copies)][:most]
        return crossed_groups(names, grid, rng)

    @cached_property
    def _reserve(self) -> int:
        """The runs kept back for the check."""
        if not self.standing.discarded or self._runs < LEAST_PAIRS:
            return 0
        least = self._allowing_failures(LEAST_PAIRS + 1)
        return least if self.standing.tests.is_sharp else max(least, self._budget // 4)

    @property
    def _hunt_cost(self) -> int:
        count = len(self.standing.discarded)
        return math.ceil(min(3 * math.sqrt(count), count * self.standing.tests.copies) + 1)

    def _round_size(self) -> int:
        """An even share of the spare runs, but rounds start small and at most triple the total."""
        spare, ledger = self._runs - self._reserve, self.standing.ledger
        even = max(spare // max(self._rounds - 1, 1), self._budget // 10, 2 * _LEAST_ROUND)
        so_far = sum(len(batch.points) for batch in ledger.rounds)
        size = min(even, max(2 * so_far, ledger.spent // (4 if self._rounds > 4 else 1), 24))
        if self._rounds_stuck and self._runs - self._hunt_cost >= _LEAST_ROUND:
            return min(size, max(spare - self._hunt_cost, _LEAST_ROUND))
        return size if spare - size >= _LEAST_ROUND else spare

    def _allowing_failures(self, count: int) -> int:
        return math.ceil(count / self._readings.success_rate)

    def _share(self, changes: np.ndarray) -> float:
        """What some pairs show of the discarded inputs' share, without blaming them for noise."""
        share = self._readings.measure(changes, _PROBE_RISK).share
        return share.estimate if self.standing.tests.is_sharp else share.low

    def _is_quiet(self, step: Step, limit: float) -> bool:
        is_covered = {*step.held} <= {*self.standing.kept}
        return is_covered and self._share(self._readings.changes_of(step.rows)) <= limit

    def _is_explained(self) -> bool:
        """Whether the surrogate leaves so little that no input is likely to be missing."""
        return self.standing.unexplained < NOTABLE * self.standing.options.tolerance

    def _is_ready(self) -> bool:
        """Whether the selection has come through its probes, and the check can be paid for."""
        tolerance, last = self.standing.options.tolerance, self._pairs[-2:]
        if not last:
            return False
        if self.standing.tests.is_sharp and self._is_quiet(last[-1], NOTABLE * tolerance):
            return True
        is_steady = len(last) == 2 and all(self._is_quiet(step, tolerance) for step in last)
        if self.standing.tests.is_sharp:
            return is_steady
        is_affordable = 3 * self.standing.pairs_wanted() <= self._runs
        return is_steady and is_affordable and last[0].held == self.standing.kept

    @cached_property
    def _rounds_stuck(self) -> int:
        """How many of the last two rounds saw changes that the surrogate still cannot place."""
        standing, count = self.standing, 0
        hunts = self._readings.steps_of("hunt")
        for step in self._pairs[:-3:-1]:
            if len({*standing.kept} - {*step.held}) > 1 or (hunts and hunts[-1].batch > step.batch):
                break
            changes = self._readings.changes_of(step.rows)
            left = self._share(changes - standing.predicted_changes(step))
            if left <= max(standing.options.tolerance, self._share(changes) / 3):
                break
            count += 1
        return count

    @property
    def _loudest_pair(self) -> int:
        rows = np.concatenate([step.rows for step in self._pairs[-self._rounds_stuck :]])
        return int(rows[np.nanargmax(np.abs(self._readings.changes[rows]))])

    def _must_hunt(self) -> bool:
        """More points may yet free the surrogate, so hunt after two tries or at the last chance."""
        if not self._rounds_stuck or not self.standing.tests.can_see(self._loudest_pair):
            return False
        rounds_needed = 1 if len(self.standing.discarded) < self._runs else 2
        if self._runs < self._hunt_cost or self._rounds < rounds_needed:
            return False
        slack = self._runs - self._reserve - self._hunt_cost
        is_last_chance = slack < _LEAST_ROUND or self._rounds <= 4
        has_grown = not {*self.standing.kept} <= {*self._pairs[-1].held}
        return self._rounds_stuck == 2 or (is_last_chance and not has_grown)

    @cached_property
    def _suspects(self) -> list[str]:
        """The inputs that a grid of groups in the last round left under suspicion."""
        hunts, ledger = self._readings.steps_of("hunt"), self.standing.ledger
        if not hunts or (self._pairs and self._pairs[-1].batch > hunts[-1].batch):
            return []
        if all(len(ledger.moved(row)) == 1 for row in hunts[-1].rows):
            return []
        suspects = self.standing.tests.suspects(hunts[-1].rows)
        return [name for name in suspects if name not in self.standing.kept]


def runs_to_finish(standing: Standing) -> int:
    """A rough count of the further runs that a study needs to reach a verdict."""
    readings = standing.readings
    runs: float = 2 * CONSTANT_RUNS
    if not standing.lacks_random_runs:
        pairs = standing.pairs_wanted()
        new_bases = max(
            pairs + (standing.check.pairs if standing.check else 0) - len(readings.random_rows), 0
        )
        runs = 2 * _LEAST_ROUND + pairs * (1 + standing.repeats_per_pair) + min(new_bases, pairs)
        if standing.verdict == "failed" or standing.unexplained > 5 * GOOD_FIT:
            runs += 3 * math.sqrt(len(standing.discarded)) + len(standing.training_rows) / 2
    runs /= max(readings.success_rate, 0.1)
    step = 10 ** max(int(math.log10(runs)) - 1, 1)
    return step * math.ceil(runs / step)
