from pathlib import Path

from vitalfew.runs.runner import Runner
from vitalfew.study.plan import Campaign


def main(campaign: Campaign, batch: Path, first: int, last: int) -> None:
    Runner(campaign, batch.stem).make(first, last)
