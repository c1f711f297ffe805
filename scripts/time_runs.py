import time

from vitalfew.runs.campaign import Campaign
from vitalfew.runs.runner import Runner

_SECONDS = 30


def main(campaign: Campaign, batch: str) -> None:
    """Make a batch's first runs, whose times then size a cluster's jobs."""
    deadline = time.monotonic() + _SECONDS
    with Runner(campaign, batch, on_cluster=True) as runner:
        for row in campaign.store.rows(batch):
            runner.make(row, row)
            if time.monotonic() > deadline:
                break
