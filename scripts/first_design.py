from pathlib import Path

from vitalfew.core.batches import Proposal
from vitalfew.core.files import write_json
from vitalfew.inputs.design import latin_hypercube, orthogonal
from vitalfew.runs.campaign import Campaign
from vitalfew.runs.history import settle_batch


def main(campaign: Campaign, kind: str, number: int, batch: Path) -> None:
    space, name = campaign.space, f"design-{number}"
    runs = campaign.split.fixed_batches[name]

    def propose(seed: int) -> Proposal:
        is_orthogonal = kind == "orthogonal"
        points = orthogonal(space, runs) if is_orthogonal else latin_hypercube(space, runs, seed)
        return Proposal(points, "first design")

    write_json(batch, settle_batch(campaign, name, propose))
