from pathlib import Path

from vitalfew.core.dataset import Dataset
from vitalfew.core.summaries import Summary
from vitalfew.cp_bootstrap.analyse import analyse_dataset
from vitalfew.methods import CpStage
from vitalfew.result import load_results, save_results, with_versions


def main(
    data: Path,
    earlier: list[Path],
    options: CpStage,
    summaries: list[Summary],
    mixtures: list[list[str]],
    is_alone: bool,
    seed: int,
    results: Path,
) -> None:
    found = analyse_dataset(
        Dataset.load(data),
        options,
        seed,
        summaries=summaries,
        mixtures=mixtures,
        earlier=[result for file in earlier for result in load_results(file)],
        is_alone=is_alone,
    )
    save_results(results, with_versions(found))
