from pathlib import Path

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import load_screened_problems
from vitalfew.chang_lee.sensitivity import inert_main_effect
from vitalfew.core.files import write_json


def main(
    problems: Path, screens: Path, options: ChangLeeOptions, seeds: dict[int, int], effects: Path
) -> None:
    """`seeds` has one for each input to make inert, by its number among those kept."""
    by_response = load_screened_problems(problems, screens).items()
    found = [
        {
            response: inert_main_effect(problem, number - 1, options, seed)
            for response, problem in by_response
            if number <= len(problem.names)
        }
        for number, seed in seeds.items()
    ]
    write_json(effects, found)
