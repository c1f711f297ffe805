from pathlib import Path

from vitalfew.chang_lee.alm import propose
from vitalfew.chang_lee.options import METHOD, ChangLeeOptions
from vitalfew.chang_lee.screen import load_screens
from vitalfew.core.batches import Proposal, as_dataset
from vitalfew.core.files import write_json
from vitalfew.core.summaries import Summary
from vitalfew.runs.campaign import Campaign
from vitalfew.runs.history import load_history, settle_batch


def main(
    campaign: Campaign,
    screens: Path,
    options: ChangLeeOptions,
    summaries: list[Summary],
    number: int,
    batch: Path,
) -> None:
    def next_batch(seed: int) -> Proposal:
        runs = as_dataset(load_history(campaign, "alm", number - 1)).summarised(summaries, METHOD)
        return propose(runs, campaign.space, load_screens(screens), number, options, seed)

    write_json(batch, settle_batch(campaign, f"alm-{number}", next_batch))
