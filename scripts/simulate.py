from vitalfew.runs.runner import Runner
from vitalfew.study.plan import Campaign


def main(campaign: Campaign, batch: str, first: int, last: int) -> None:
    Runner(campaign, batch).make(first, last)
