"""gp's steps on a simulator's stored runs, as the workflow's jobs and `vitalfew.run` take them."""

from vitalfew.core.batches import Proposal
from vitalfew.core.seeds import derive_seed
from vitalfew.gp.sampling.analyse import analyse_study
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.gp.sampling.policy import propose
from vitalfew.result import Result, with_versions
from vitalfew.runs.campaign import Campaign
from vitalfew.runs.history import load_history, settle_batch


def settle_round(campaign: Campaign, options: AdaptiveOptions, budget: int, number: int) -> int:
    """Store the round's batch, unless the store has it. Returns its runs: 0 once gp is done."""

    def next_batch(_round_seed: int) -> Proposal | None:
        history = load_history(campaign, "gp", number - 1)
        return propose(history, campaign.space, options, budget, derive_seed(campaign.seed, "gp"))

    return settle_batch(campaign, f"gp-{number}", next_batch)


def analyse_runs(campaign: Campaign, options: AdaptiveOptions, budget: int) -> list[Result]:
    history, seed = load_history(campaign, "gp"), derive_seed(campaign.seed, "gp")
    return with_versions(analyse_study(history, campaign.space, options, budget, seed))
