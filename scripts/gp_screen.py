from pathlib import Path

from vitalfew.dataset import Dataset
from vitalfew.gp.adaptive.options import AdaptiveOptions
from vitalfew.gp.analyse import analyse
from vitalfew.result import save_results


def main(data: Path, options: AdaptiveOptions, seed: int, results: Path) -> None:
    samples = Dataset.load(data).samples()
    save_results(results, [analyse(sample, options, seed) for sample in samples])
