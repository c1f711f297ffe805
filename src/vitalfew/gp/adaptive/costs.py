"""How many runs a check, a hunt and the rest of a study should take."""

import math

from vitalfew.gp.adaptive.check import pairs_to_pass, risk_at
from vitalfew.gp.adaptive.standing import CONSTANT_RUNS, FAIR_FIT, Standing

LEAST_ROUND = 6  # runs


def pairs_wanted(standing: Standing) -> int:
    """The further pairs that should pass the check, once nothing that matters is missing."""
    readings, tolerance = standing.readings, standing.options.tolerance
    risk, share = risk_at(len(readings.looks) + 1), 0.0
    for step in readings.pair_steps("probe", "check")[-1:]:
        seen = readings.measure(readings.changes_of(step.rows), risk).share
        if {*step.held} <= {*standing.kept} and seen.low <= tolerance:
            share = seen.estimate if standing.tests.is_sharp or standing.check else 0
    # A few repeats gauge the noise roughly; the surrogate's misfit caps it, and from many rows.
    noise = min(1.5 * readings.noise / readings.variance, standing.misfit)
    total = pairs_to_pass(share, noise, tolerance, risk)
    # Every look widens the bounds, so one that adds few pairs would lose ground.
    return max(total - standing.pairs_done, standing.pairs_done)


def repeats_per_pair(standing: Standing) -> float:
    """Repeats matter as much as pairs once the noise dwarfs the tolerance."""
    readings = standing.readings
    allowed = standing.options.tolerance * readings.variance
    return readings.noise / (readings.noise + allowed) if allowed else 0


def grid_runs(n_inputs: int) -> int:
    return 2 * math.ceil(math.sqrt(n_inputs))


def hunt_runs(standing: Standing) -> int:
    """A grid of groups and half as many suspects, or every input on its own; and an anchor."""
    count = len(standing.discarded)
    return math.ceil(min(3 * math.sqrt(count), count * standing.tests.copies)) + 1


def runs_to_finish(standing: Standing) -> int:
    """A rough count of the further runs that a study needs to reach a verdict."""
    readings = standing.readings
    runs: float = 2 * CONSTANT_RUNS
    if not standing.lacks_random_runs:
        pairs = pairs_wanted(standing)
        unused_bases = max(len(readings.random_rows) - standing.pairs_done, 0)
        runs = 2 * LEAST_ROUND + pairs * (1 + repeats_per_pair(standing))
        runs += max(pairs - unused_bases, 0)
        if standing.verdict == "failed" or standing.unexplained > FAIR_FIT:
            runs += hunt_runs(standing) + len(standing.training_rows) / 2
    runs /= max(readings.success_rate("random"), 0.1)
    step = 10 ** max(int(math.log10(runs)) - 1, 1)
    return step * math.ceil(runs / step)
