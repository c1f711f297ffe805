"""The first design, which all methods share."""

from vitalfew.core.batches import Proposal
from vitalfew.inputs.design import latin_hypercube, orthogonal
from vitalfew.runs.campaign import Campaign
from vitalfew.runs.history import settle_batch


def settle_design(campaign: Campaign, kind: str, name: str) -> int:
    """Store a batch of the first design, unless the store has it. Returns its number of runs."""

    def propose(seed: int) -> Proposal:
        space, runs = campaign.space, campaign.split.fixed_batches[name]
        is_orthogonal = kind == "orthogonal"
        points = orthogonal(space, runs) if is_orthogonal else latin_hypercube(space, runs, seed)
        return Proposal(points, "first design")

    return settle_batch(campaign, name, propose)
