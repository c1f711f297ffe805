"""The next batch of simulator runs, from the history alone."""

import numpy as np

from vitalfew.core.batches import Batch, Proposal
from vitalfew.core.seeds import derive_seed
from vitalfew.gp.adaptive.check import LEAST_PAIRS
from vitalfew.gp.adaptive.ledger import Draft, Ledger
from vitalfew.gp.adaptive.moves import Moves
from vitalfew.gp.adaptive.options import AdaptiveOptions
from vitalfew.gp.adaptive.policy import Policy
from vitalfew.gp.adaptive.standing import Standing
from vitalfew.gp.adaptive.wording import purpose
from vitalfew.inputs.space import Space


def propose(
    history: list[Batch], space: Space, options: AdaptiveOptions, budget: int, seed: int
) -> Proposal | None:
    """None when the study is done. `budget` covers all batches but `existing`, and this one."""
    ledger = Ledger(history, space)
    runs, rounds = budget - ledger.spent, options.max_rounds - ledger.rounds_used(budget)
    if runs <= 0 or rounds <= 0:
        return None
    # Responses with the same selection share their runs.
    teams: dict[tuple[str, ...], list[Standing]] = {}
    for response in ledger.response_names:
        standing = Standing(ledger, response, options, seed)
        if standing.outcome is None:
            teams.setdefault(tuple(standing.kept), []).append(standing)

    draft = Draft(ledger, runs)
    rng = np.random.default_rng(derive_seed(seed, "gp", "round", len(ledger.rounds)))
    for team in teams.values():
        left = runs - len(draft)
        # Where runs are short, one check that can reach a verdict beats several that cannot.
        draft.room = min(left, max(runs // len(teams), LEAST_PAIRS))
        policies = [Policy(standing, budget // len(teams), draft.room, rounds) for standing in team]
        policy = min(policies, key=lambda p: (p.phase, p.standing.tests.is_sharp))
        if draft.room:
            responses = [standing.response for standing in team]
            policy.plan(Moves(draft, policy.standing, responses, rng))
    if len(draft) == 0:
        return None
    notes = {"budget": budget, "steps": draft.notes}
    return Proposal(draft.points, purpose(note["kind"] for note in draft.notes), notes)
