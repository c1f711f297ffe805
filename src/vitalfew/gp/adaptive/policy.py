"""What the next round does for one response, and with how many runs."""

import math
from enum import IntEnum
from functools import cached_property

from vitalfew.gp.adaptive import costs
from vitalfew.gp.adaptive.check import LEAST_PAIRS
from vitalfew.gp.adaptive.costs import LEAST_ROUND
from vitalfew.gp.adaptive.direct import NOTABLE
from vitalfew.gp.adaptive.moves import Moves
from vitalfew.gp.adaptive.progress import Progress
from vitalfew.gp.adaptive.standing import CONSTANT_RUNS, FAIR_FIT, GOOD_FIT, Standing

_LEAST_PROBES, _MOST_PROBES, _MOST_TRIALS = 6, 24, 12  # in a round
_AMPLE_PAIRS = 72  # quiet pairs that leave at most 5% of redraws unseen
_AMPLE_ROWS = 200
_HUNT_ROUNDS = 4  # groups, suspects, probes and the check
_SIGNIFICANT = 25  # the squared t-value at which the surrogate picks an input


class Phase(IntEnum):
    """The most urgent first."""

    GATHER = 0  # too few random runs have succeeded
    NARROW = 1  # try a hunt's suspects singly
    HUNT = 2
    EXPLORE = 3
    CHECK = 4


class Policy:
    """`budget` is this response's part of the whole, and `runs` and `rounds` are what is left."""

    def __init__(self, standing: Standing, budget: int, runs: int, rounds: int) -> None:
        self.standing, self._readings, self._progress = (
            standing,
            standing.readings,
            Progress(standing),
        )
        self._budget, self._runs, self._rounds = budget, runs, rounds

    @cached_property
    def phase(self) -> Phase:
        standing = self.standing
        if standing.lacks_random_runs:
            return Phase.GATHER
        if self._progress.suspects:
            return Phase.NARROW
        if not standing.discarded or standing.pairs_done + self._runs < LEAST_PAIRS:
            return Phase.EXPLORE
        if self._must_hunt():
            return Phase.HUNT
        is_last = self._rounds == 1 or self._spare < LEAST_ROUND
        return Phase.CHECK if is_last or self._is_ready() else Phase.EXPLORE

    def plan(self, moves: Moves) -> None:
        if self.phase == Phase.GATHER:
            self._gather(moves)
        elif self.phase == Phase.NARROW:
            moves.narrow(self._singly(moves, self._progress.suspects))
        elif self.phase == Phase.HUNT and (pair := self._progress.lead) is not None:
            moves.hunt(pair, self._groups(moves))
        elif self.phase == Phase.EXPLORE:
            self._explore(moves)
        else:
            self._check(moves)

    def _must_hunt(self) -> bool:
        """More rows may yet free the surrogate, so hunt after two tries or at the last chance."""
        progress, cost = self._progress, costs.hunt_runs(self.standing)
        rounds_needed = 1 if len(self.standing.discarded) < self._runs else 2
        if self._runs < cost or self._rounds < rounds_needed or progress.lead is None:
            return False
        is_last_chance = self._spare - cost < LEAST_ROUND or self._rounds <= _HUNT_ROUNDS
        return progress.rounds_stuck != 1 or (is_last_chance and not progress.has_grown)

    def _is_ready(self) -> bool:
        """With noise a check is dear: while it could not pass, new points may teach more."""
        standing = self.standing
        if not self._progress.is_quiet:
            return False
        has_seen_all = len(standing.training_rows) >= self._rows_to_see
        return has_seen_all or 3 * costs.pairs_wanted(standing) <= self._runs

    def _gather(self, moves: Moves) -> None:
        lacking = max(CONSTANT_RUNS - len(self._readings.random_rows), LEAST_ROUND)
        wanted = math.ceil(lacking / self._readings.success_rate("random"))
        most = math.ceil(self._runs / min(self._rounds, 2))
        moves.random(min(wanted, most, max(self.standing.ledger.spent, CONSTANT_RUNS)))

    def _explore(self, moves: Moves) -> None:
        standing, draft = self.standing, moves.draft
        size = draft.room = min(self._round_size(), draft.room)
        is_explained = standing.unexplained < NOTABLE * standing.options.tolerance
        is_searching = standing.tests.is_sharp and not is_explained
        if standing.discarded or standing.doubtful:
            moves.repeat(min(self._readings.repeats_lacking, size // 2))
        # Most false picks go by themselves as the true inputs come in.
        if standing.unexplained < FAIR_FIT or not standing.discarded:
            moves.challenge(standing.doubtful[: max(size // 3, 1)])
        if is_searching:
            moves.trial(min(draft.room // 3, _MOST_TRIALS))
        probes = min(3 * draft.room // 4, _MOST_PROBES) if is_searching else 0
        moves.probe(max(probes, _LEAST_PROBES))
        if standing.unexplained > GOOD_FIT or not (standing.discarded and standing.tests.is_sharp):
            moves.unsure(min(draft.room, self._useful_points))

    def _check(self, moves: Moves) -> None:
        standing, readings, draft = self.standing, self._readings, moves.draft
        moves.challenge(standing.doubtful[: max(draft.room - LEAST_PAIRS, 0)])
        pairs = max(costs.pairs_wanted(standing), min(self._budget // 5, _AMPLE_PAIRS))
        pairs = math.ceil(pairs / self._success_rate)
        ratio = costs.repeats_per_pair(standing)
        in_hand = len(readings.repeat_changes) - ratio * standing.pairs_done
        # A pair costs two runs once the random runs are used up.
        affordable = (draft.room + in_hand) / (1 + ratio)
        unused = max(len(readings.random_rows) - standing.pairs_done, 0)
        affordable = min(affordable, (draft.room + in_hand + unused) / (2 + ratio))
        repeats = max(round(ratio * min(pairs, affordable) - in_hand), readings.repeats_lacking)
        moves.repeat(min(repeats, draft.room - LEAST_PAIRS))
        moves.check(pairs)
        if standing.unexplained > GOOD_FIT:
            most = min(len(standing.training_rows), self._useful_points)
            moves.unsure(min(draft.room // min(self._rounds, 2), most))

    def _groups(self, moves: Moves) -> list[list[str]]:
        """A grid, unless trying each input alone is about as cheap or rounds are short."""
        names = self.standing.discarded
        singly = len(names) * self.standing.tests.copies
        is_cheap = singly < costs.hunt_runs(self.standing) or self._rounds == 1
        if is_cheap or (self._rounds < _HUNT_ROUNDS and singly < self._spare):
            return self._singly(moves, names)
        return moves.grid(names, costs.grid_runs(len(names)))

    def _singly(self, moves: Moves, names: list[str]) -> list[list[str]]:
        """Finding the inputs comes before checking them, if the runs do not stretch to both."""
        copies = self.standing.tests.copies
        groups = [[name] for name in moves.likeliest(names) for _ in range(copies)]
        leaves_a_check = self._runs - LEAST_PAIRS >= 0.8 * len(groups)
        return groups[: self._runs - LEAST_PAIRS] if leaves_a_check else groups

    @property
    def _rows_to_see(self) -> int:
        """The rows on which an input of half the tolerance stands out from the noise."""
        allowed = self.standing.options.tolerance * self._readings.variance
        return math.ceil(_SIGNIFICANT * self._readings.noise / (allowed / 2))

    @property
    def _useful_points(self) -> int:
        """What a fair fit to ample rows still misses is better sought directly."""
        if self.standing.unexplained >= FAIR_FIT:
            return self._runs
        return max(_AMPLE_ROWS, 2 * self._rows_to_see) - len(self.standing.training_rows)

    @cached_property
    def _spare(self) -> int:
        """The runs beyond those kept back for the check."""
        if not self.standing.discarded or self._runs < LEAST_PAIRS:
            return self._runs
        pairs = max(LEAST_PAIRS + 1, min(self._budget // 15, _AMPLE_PAIRS))
        least = math.ceil(pairs / self._success_rate)
        return self._runs - max(least, 0 if self.standing.tests.is_sharp else self._budget // 4)

    @property
    def _success_rate(self) -> float:
        """Of pairs, whose held inputs are known to run; until there are some, of random runs."""
        if len(self.standing.ledger.rows_of("probe", "check")):
            return max(self._readings.success_rate("probe", "check"), 0.25)
        return self._readings.success_rate("random")

    def _round_size(self) -> int:
        """An even share of the spare runs, but rounds start small and at most triple the total."""
        ledger, spare = self.standing.ledger, self._spare
        even = max(spare // max(self._rounds - 1, 1), self._budget // 10, 2 * LEAST_ROUND)
        opening = ledger.spent // 4 if self._rounds > _HUNT_ROUNDS else ledger.spent
        so_far = sum(len(batch.points) for batch in ledger.rounds)
        size = min(even, max(2 * so_far, opening, 4 * LEAST_ROUND))
        hunt = costs.hunt_runs(self.standing)
        if self._progress.rounds_stuck and self._runs - hunt >= LEAST_ROUND:
            return min(size, max(spare - hunt, LEAST_ROUND))
        return size if spare - size >= LEAST_ROUND else spare
