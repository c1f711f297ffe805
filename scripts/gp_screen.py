from pathlib import Path

from vitalfew.dataset import Dataset
from vitalfew.gp.adaptive.options import AdaptiveOptions
from vitalfew.gp.analyse import analyse
from vitalfew.result import save_results, with_versions


def main(data: Path, options: AdaptiveOptions, seed: int, results: Path) -> None:
    samples = Dataset.load(data).samples()
    found = [analyse(sample, options, seed) for sample in samples]
    save_results(results, with_versions(found))
