from pathlib import Path

from vitalfew.core.batches import as_dataset
from vitalfew.runs.history import load_history
from vitalfew.study.plan import Campaign


def main(campaign: Campaign, method: str, rounds: int | None, data: Path) -> None:
    as_dataset(load_history(campaign, method, rounds)).save(data)
