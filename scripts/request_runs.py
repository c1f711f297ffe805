from vitalfew.runs.manual import request_runs
from vitalfew.study.plan import Campaign


def main(campaign: Campaign, batch: str) -> None:
    responses = campaign.simulator.responses
    request_runs(campaign.store, batch, campaign.out, campaign.inputs, responses)
