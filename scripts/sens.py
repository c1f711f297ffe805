from pathlib import Path

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import load_screened_problems
from vitalfew.chang_lee.sensitivity import index_draws
from vitalfew.core.files import write_json


def main(
    problems: Path, screens: Path, options: ChangLeeOptions, seeds: dict[int, int], draws: Path
) -> None:
    by_response = load_screened_problems(problems, screens).items()
    replicates = [
        {name: index_draws(p, options, seed) for name, p in by_response} for seed in seeds.values()
    ]
    write_json(draws, replicates)
