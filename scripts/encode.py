from pathlib import Path

from vitalfew.chang_lee.encode import as_problems
from vitalfew.chang_lee.options import METHOD, check_keep_inputs
from vitalfew.chang_lee.problem import save_problems
from vitalfew.core.dataset import Dataset
from vitalfew.core.summaries import Summary
from vitalfew.runs.campaign import Campaign


def main(
    data: Path,
    campaign: Campaign | None,
    summaries: list[Summary],
    keep_inputs: list[str],
    problems: Path,
) -> None:
    dataset = Dataset.load(data).summarised(summaries, METHOD)
    check_keep_inputs(keep_inputs, list(dataset.inputs.columns))
    save_problems(problems, as_problems(dataset, campaign.space if campaign else None))
