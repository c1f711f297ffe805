from pathlib import Path

from vitalfew.chang_lee.analyse import analyse
from vitalfew.chang_lee.options import METHOD, ChangLeeOptions
from vitalfew.chang_lee.screen import load_screens
from vitalfew.chang_lee.stopping import Verdicts
from vitalfew.core.dataset import Dataset
from vitalfew.core.files import read_json
from vitalfew.core.summaries import Summary
from vitalfew.result import save_results, with_versions


def main(
    data: Path,
    screens: Path,
    verdicts: list[Path],
    versions: list[Path],
    options: ChangLeeOptions,
    summaries: list[Summary],
    tied: list[str],
    effort: str,
    results: Path,
) -> None:
    screen_of, stages = load_screens(screens), [read_json(file) for file in verdicts]
    packages = {name: number for file in versions for name, number in read_json(file).items()}
    found = [
        analyse(
            sample,
            screen_of.get(sample.response),
            [Verdicts(**stage[sample.response]) for stage in stages if sample.response in stage],
            options,
            tied,
            {"effort": effort, "versions": packages},
        )
        for sample in Dataset.load(data).summarised(summaries, METHOD).samples()
    ]
    save_results(results, with_versions(found))
