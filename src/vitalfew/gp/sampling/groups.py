"""The total index of a declared group, measured by pairs of runs in which it is redrawn."""

import numpy as np
import pandas as pd

from vitalfew.gp.sampling.assessment import Assessment
from vitalfew.gp.sampling.bounds import CONFIDENCE
from vitalfew.gp.sampling.budget import LEAST_PAIRS, usual_pairs
from vitalfew.gp.sampling.check import FEWEST_FOR_A_BOUND, share_of
from vitalfew.gp.sampling.response import Response

_GROUPS_SHARE = 1 / 7  # of the budget
COLUMNS = ["group", "pairs", "total", "total_low", "total_high"]


def groups_to_check(targets: list[Assessment], budget: int) -> list[tuple[list[str], int]]:
    """Once in a study, the members and the number of pairs of the leading groups.

    A group with no selected member needs none, as the check bounds it.
    """
    if not targets or len(targets[0].runs.rows_of("group")):
        return []
    space, runs = targets[0].runs.space, int(_GROUPS_SHARE * budget)
    group_of = {name: group for group, members in space.groups.items() for name in members}
    leading = [group_of[name] for t in targets for name in t.selected if name in group_of]
    groups = [space.groups[group] for group in dict.fromkeys(leading)]
    groups = [names for names in groups if len(space.movable(names)) > 1][: runs // LEAST_PAIRS]
    return [(members, min(runs // len(groups), usual_pairs(budget))) for members in groups]


def measured_groups(response: Response) -> pd.DataFrame:
    """COLUMNS, with two-sided intervals."""
    runs, found = response.runs, []
    for group, members in runs.space.groups.items():
        steps = [s.rows for s in runs.steps if s.kind == "group" and set(s.held) == set(members)]
        if steps and len(rows := response.complete(np.concatenate(steps))) >= FEWEST_FOR_A_BOUND:
            share = share_of(response, response.squares[rows], (1 - CONFIDENCE) / 2)
            found.append([group, len(rows), share.estimate, share.low, share.high])
    return pd.DataFrame(found, columns=COLUMNS)
