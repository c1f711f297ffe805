from pathlib import Path

from vitalfew.core.dataset import Dataset
from vitalfew.cp_bootstrap.analyse import analyse, analyse_or_decline
from vitalfew.methods import CpStage
from vitalfew.result import load_results, save_results, with_versions


def main(
    data: Path, earlier: list[Path], options: CpStage, is_alone: bool, seed: int, results: Path
) -> None:
    kept_by = {
        result.response: (result.method, result.details.get("kept", result.selected))
        for file in earlier
        for result in load_results(file)
    }
    samples = Dataset.load(data).samples()
    method = analyse if is_alone else analyse_or_decline
    found = [method(s, options, seed, kept_by.get(s.response)) for s in samples]
    save_results(results, with_versions(found))
