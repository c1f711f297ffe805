from pathlib import Path

from vitalfew.runs.manual import request_runs
from vitalfew.study.plan import Campaign


def main(campaign: Campaign, batch: Path) -> None:
    responses = campaign.simulator.responses
    request_runs(campaign.store, batch.stem, campaign.out, campaign.inputs, responses)
