from pathlib import Path

from vitalfew.core.files import write_json
from vitalfew.runs.campaign import Campaign
from vitalfew.study.first_design import settle_design


def main(campaign: Campaign, kind: str, number: int, batch: Path) -> None:
    write_json(batch, settle_design(campaign, kind, f"design-{number}"))
