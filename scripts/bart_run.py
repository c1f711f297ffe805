from pathlib import Path

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import load_problems
from vitalfew.chang_lee.screen import count_splits
from vitalfew.core.files import write_json


def main(problems: Path, options: ChangLeeOptions, seeds: dict[int, int], counts: Path) -> None:
    by_response = load_problems(problems).items()
    runs = [
        {name: count_splits(p, options, seed) for name, p in by_response} for seed in seeds.values()
    ]
    write_json(counts, runs)
