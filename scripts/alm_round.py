from pathlib import Path

from vitalfew.batches import Proposal, as_dataset
from vitalfew.chang_lee.alm import propose
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import load_screens
from vitalfew.files import write_json
from vitalfew.runs.history import load_history, settle_batch
from vitalfew.space import Space
from vitalfew.study.plan import Campaign


def main(
    campaign: Campaign, screens: Path, options: ChangLeeOptions, number: int, batch: Path
) -> None:
    def next_batch(seed: int) -> Proposal:
        runs = as_dataset(load_history(campaign, "alm", number - 1))
        return propose(runs, Space(campaign.inputs), load_screens(screens), number, options, seed)

    write_json(batch, settle_batch(campaign, f"alm-{number}", next_batch))
