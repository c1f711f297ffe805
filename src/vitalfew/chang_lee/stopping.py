"""The two stopping rules (section 3.3 of the paper)."""

from dataclasses import dataclass

import numpy as np

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import Screen


@dataclass(frozen=True)
class Verdicts:
    """Both rules on one set of runs. Lists follow the order of the kept inputs."""

    ranks: list[list[int]]  # (replicates, inputs); the largest is the top
    criteria: list[list[bool]]  # (inputs, criteria), exactly as the paper words them
    rule_1: list[bool]
    drops: list[float]
    rule_2: list[bool]
    main_quantiles: list[list[float]]  # (inputs, BOX_QUANTILES)
    total_quantiles: list[list[float]]

    def passing(self, rules: list[int]) -> np.ndarray:
        """For each kept input, whether it passes all these rules."""
        return np.all([{1: self.rule_1, 2: self.rule_2}[rule] for rule in rules], axis=0)


BOX_QUANTILES = {"low": 0.025, "q1": 0.25, "median": 0.5, "q3": 0.75, "high": 0.975}


def steady_ranks(ranks: np.ndarray, options: ChangLeeOptions) -> np.ndarray:
    """Rule 1's criteria: (replicates, inputs) ranks -> (inputs, criteria) passed or not."""
    ordered = np.sort(ranks, axis=0)
    return options.rank_ranges > (ordered[-1] - ordered[options.ranks_ignored]).T


def apply_rules(
    main: np.ndarray,
    total: np.ndarray,
    inert_main: np.ndarray,
    screen: Screen,
    options: ChangLeeOptions,
) -> Verdicts:
    """`main` and `total` are (replicates, draws, inputs); `inert_main` is (inputs,)."""
    ranks = total.mean(axis=1).argsort(axis=1, kind="stable").argsort(axis=1) + 1
    criteria = steady_ranks(ranks, options)
    rule_1 = criteria.sum(axis=1) > 0
    if screen.is_narrowed:
        # As worded, the criteria also pass an input that is steadily last.
        rule_1 &= np.median(ranks, axis=0) > len(screen.kept) / 2
    drops = main.mean(axis=(0, 1)) - inert_main
    levels = list(BOX_QUANTILES.values())
    return Verdicts(
        ranks=ranks.tolist(),
        criteria=criteria.tolist(),
        rule_1=rule_1.tolist(),
        drops=drops.tolist(),
        rule_2=(drops > options.min_drop).tolist(),
        main_quantiles=np.quantile(main, levels, axis=(0, 1)).T.tolist(),
        total_quantiles=np.quantile(total, levels, axis=(0, 1)).T.tolist(),
    )


def deciding_rules(screen: Screen, options: ChangLeeOptions) -> list[int]:
    """The rules that a selected input must pass.

    Where the screen kept every input, most may be inert or all may matter, so no rank is high
    enough to go by. Rule 1 then passes inert inputs, and needs rule 2 beside it.
    """
    return [1, 2] if options.rule == 1 and not screen.is_narrowed else [options.rule]
