from pathlib import Path

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import load_problems
from vitalfew.core.files import read_json, write_json
from vitalfew.paper.crime import error_share


def main(
    problems: Path, fives: Path, options: ChangLeeOptions, effort: str, seed: int, error: Path
) -> None:
    (problem,) = load_problems(problems).values()
    write_json(error, error_share(error.stem, problem, read_json(fives), options, effort, seed))
