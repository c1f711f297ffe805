from pathlib import Path

from vitalfew.core.files import write_json
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.gp.sampling.rounds import settle_round
from vitalfew.runs.campaign import Campaign


def main(
    campaign: Campaign, options: AdaptiveOptions, budget: int, number: int, batch: Path
) -> None:
    write_json(batch, settle_round(campaign, options, budget, number))
