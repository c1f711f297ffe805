from vitalfew.runs.campaign import Campaign
from vitalfew.runs.runner import Runner


def main(campaign: Campaign, batch: str, first: int, last: int, on_cluster: int) -> None:
    options = campaign.simulator
    with Runner(campaign, batch, on_cluster=bool(on_cluster)) as runner:
        if not (on_cluster or options.runs_per_job or options.takes_many_runs):
            # With no wall time to keep to, a job that is done early helps the others.
            runner.make_unclaimed(range(first, last + 1))
            runner.make_unclaimed(reversed(campaign.store.rows(batch)))
        runner.make(first, last)
