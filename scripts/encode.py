from pathlib import Path

from vitalfew.chang_lee.encode import as_problems
from vitalfew.chang_lee.problem import save_problems
from vitalfew.core.dataset import Dataset
from vitalfew.inputs.space import Space
from vitalfew.study.plan import Campaign


def main(data: Path, campaign: Campaign | None, problems: Path) -> None:
    space = Space(campaign.inputs) if campaign else None
    save_problems(problems, as_problems(Dataset.load(data), space))
