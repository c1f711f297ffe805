from pathlib import Path

from vitalfew.chang_lee.alm import propose
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import load_screens
from vitalfew.core.batches import Proposal, as_dataset
from vitalfew.core.files import write_json
from vitalfew.inputs.space import Space
from vitalfew.runs.history import load_history, settle_batch
from vitalfew.study.plan import Campaign


def main(
    campaign: Campaign, screens: Path, options: ChangLeeOptions, number: int, batch: Path
) -> None:
    def next_batch(seed: int) -> Proposal:
        runs = as_dataset(load_history(campaign, "alm", number - 1))
        return propose(runs, Space(campaign.inputs), load_screens(screens), number, options, seed)

    write_json(batch, settle_batch(campaign, f"alm-{number}", next_batch))
