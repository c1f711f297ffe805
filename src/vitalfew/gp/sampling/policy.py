"""The next batch of simulator runs, from the history alone.

A round does the first of these that applies. Where rounds are short, it does several.

1. Explore, once: repeat a few runs, and put the discarded inputs at corners of their ranges.
2. Follow up a run that the selection does not account for, by a probe and then a hunt.
3. Check, with pairs of runs: as soon as it should pass, and otherwise with the last runs.
4. Sharpen the model with runs where it is unsure.
"""

import numpy as np

from vitalfew.core.batches import Batch, Proposal
from vitalfew.core.seeds import derive_seed
from vitalfew.gp.sampling.anomalies import Anomalies
from vitalfew.gp.sampling.assessment import Assessment
from vitalfew.gp.sampling.budget import LEAST_PAIRS, usual_pairs
from vitalfew.gp.sampling.draft import Draft, Team
from vitalfew.gp.sampling.groups import groups_to_check
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.gp.sampling.response import MOST_PLANNED_APART, Response, pooled, responses_of
from vitalfew.gp.sampling.runs import Runs
from vitalfew.gp.sampling.wording import purpose
from vitalfew.inputs.space import Space

_CORNERS = 12  # they meet a given corner of two inputs with chance 1 - (3/4)^12 = 97%
_RUNS_PER_CORNER = 8  # of the budget
_SMALL_ROUND = 1 / 6  # of the budget: no more than this is worth dividing between rounds


def propose(
    history: list[Batch], space: Space, options: AdaptiveOptions, budget: int, seed: int
) -> Proposal | None:
    """None when the study is done. `budget` covers all batches but `existing`, and this one."""
    runs = Runs(history, space)
    left, rounds = budget - runs.spent, options.max_rounds - runs.rounds_used(budget)
    if left <= 0 or rounds <= 0:
        return None
    targets = _targets(responses_of(runs), options, seed)
    draft = Draft(runs, left, np.random.default_rng(derive_seed(seed, "round", len(runs.rounds))))
    _plan(draft, [target for target in targets if len(target.response.rows)], budget, rounds)
    if not len(draft):
        return None
    selected = {target.response.name: target.selected for target in targets}
    notes = {"budget": budget, "selected": selected, "steps": draft.notes}
    return Proposal(draft.points, purpose(note["kind"] for note in draft.notes), notes)


def _targets(responses: list[Response], options: AdaptiveOptions, seed: int) -> list[Assessment]:
    """Each response, or all of many together."""
    each = options.for_one_of(len(responses))
    if len(responses) <= MOST_PLANNED_APART:
        return [Assessment(response, each, seed) for response in responses]

    def moved_share(response: Response) -> float:
        squares = response.squares[response.pairs("corner", "check")]
        return float(squares.max(initial=0)) / (response.variance or 1)

    # What acts on one response alone is faint in the whole, so the most moved ones have a say.
    most_moved = sorted(responses, key=moved_share, reverse=True)[:MOST_PLANNED_APART]
    own = [Assessment(r, each, seed) for r in most_moved if moved_share(r) > options.tolerance]
    required = [name for assessment in own for name in assessment.selected]
    return [Assessment(pooled(responses), options, seed, required)]


def _plan(draft: Draft, targets: list[Assessment], budget: int, rounds: int) -> None:
    runs, left, teams = draft.runs, draft.room, _teams(targets)
    pairs = max(usual_pairs(budget) // max(len(teams), 1), LEAST_PAIRS)
    reserve = int(min(left, sum(_cost(team, pairs) for team in teams)))

    # What explores and follows up may take the check's runs, but for the least that it needs.
    draft.room = left - min(left, LEAST_PAIRS * len(teams))
    draft.anchors(targets)
    if targets and not len(runs.rows_of("corner")):
        draft.corners(targets, min(_CORNERS, budget // _RUNS_PER_CORNER))
    for target in targets if not len(draft) and rounds > 1 else []:
        anomalies = Anomalies(target)
        base, sets = anomalies.next_hunt(rounds - 1)
        draft.hunt(target, base, sets)
        if not sets:
            draft.probes(target, anomalies.odd_runs)
    if len(draft) and rounds > 2:
        return

    spare, unfinished = left - len(draft) - reserve, [t for t in targets if not t.outcome]
    is_last = rounds == 1 or (spare <= 0 and not len(draft))
    draft.room = left - len(draft)
    share = draft.room // max(len(teams), 1)
    for team in teams:
        wanted = _cost(team, max(pairs, *(target.pairs_to_pass for target in team)))
        if is_last or wanted <= share:
            _check(draft, team, int(wanted if wanted <= share else min(share, _cost(team, pairs))))
            reserve = 0 if is_last else reserve
    for members, count in groups_to_check(targets, budget) if spare > 0 else []:
        draft.group(targets[0].response, members, min(count, left - len(draft) - reserve))
    if any(note["kind"] == "check" for note in draft.notes) and rounds > 2 and not is_last:
        return

    count = max(left - len(draft) - reserve, 0)
    if rounds > 2:  # leave some for a better model, and for stopping early
        count = min(len(runs), count if count <= _SMALL_ROUND * budget else count // 2)
    elif count > 4 * len(runs):
        count = 4 * len(runs)
    for number, target in enumerate(unfinished):
        draft.unsure(target, (count + number) // len(unfinished))


def _teams(targets: list[Assessment]) -> list[Team]:
    """The responses that still need a check. Those with the same selection share their pairs."""
    teams: dict[frozenset[str], list[Assessment]] = {}
    for target in targets:
        if target.needs_check:
            teams.setdefault(frozenset(target.selected), []).append(target)
    return list(teams.values())


def _cost(team: Team, pairs: float) -> float:
    """The runs of a check. Under noise it takes a repeat for each pair."""
    return pairs * (2 if any(target.is_noisy for target in team) else 1)


def _check(draft: Draft, team: Team, count: int) -> None:
    pairs = int(np.ceil(count / _cost(team, 1)))
    draft.check(team, pairs)
    draft.repeats(team[0].response, count - pairs)
