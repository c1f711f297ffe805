from pathlib import Path

import numpy as np

from vitalfew.core.dataset import Dataset
from vitalfew.gp.analyse import analyse
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.result import save_results, with_versions


def main(
    data: Path, number: int, jobs: int, options: AdaptiveOptions, seed: int, results: Path
) -> None:
    dataset = Dataset.load(data)
    responses = np.array_split(np.array(dataset.response_names, dtype=object), jobs)[number - 1]
    options = options.for_one_of(len(dataset.response_names))
    found = [analyse(dataset.sample(response), options, seed) for response in responses]
    save_results(results, with_versions(found))
