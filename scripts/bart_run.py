from pathlib import Path

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import load_problems
from vitalfew.chang_lee.screen import count_splits
from vitalfew.core.files import write_json


def main(problems: Path, options: ChangLeeOptions, seed: int, counts: Path) -> None:
    by_response = load_problems(problems).items()
    write_json(counts, {name: count_splits(p, options, seed) for name, p in by_response})
