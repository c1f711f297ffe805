from pathlib import Path

from vitalfew.cp_bootstrap.analyse import analyse
from vitalfew.dataset import Dataset
from vitalfew.result import load_results, save_results, with_versions
from vitalfew.study.model import CpStage


def main(data: Path, earlier: Path | None, options: CpStage, seed: int, results: Path) -> None:
    kept_by = {
        result.response: (result.method, result.details.get("kept", result.selected))
        for result in (load_results(earlier) if earlier else [])
    }
    samples = Dataset.load(data).samples()
    found = [analyse(s, options, seed, kept_by.get(s.response)) for s in samples]
    save_results(results, with_versions(found))
