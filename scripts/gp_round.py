from pathlib import Path

from vitalfew.core.batches import Proposal
from vitalfew.core.files import write_json
from vitalfew.core.seeds import derive_seed
from vitalfew.gp.adaptive.options import AdaptiveOptions
from vitalfew.gp.adaptive.propose import propose
from vitalfew.inputs.space import Space
from vitalfew.runs.history import load_history, settle_batch
from vitalfew.study.plan import Campaign


def main(
    campaign: Campaign, options: AdaptiveOptions, budget: int, number: int, batch: Path
) -> None:
    def next_batch(_round_seed: int) -> Proposal | None:
        history = load_history(campaign, "gp", number - 1)
        seed = derive_seed(campaign.seed, "gp")
        return propose(history, Space(campaign.inputs), options, budget, seed)

    write_json(batch, settle_batch(campaign, f"gp-{number}", next_batch))
