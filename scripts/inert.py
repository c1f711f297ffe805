from pathlib import Path

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import load_screened_problems
from vitalfew.chang_lee.sensitivity import inert_main_effect
from vitalfew.core.files import write_json


def main(
    problems: Path, screens: Path, number: int, options: ChangLeeOptions, seed: int, effects: Path
) -> None:
    found = {
        response: inert_main_effect(problem, number - 1, options, seed)
        for response, problem in load_screened_problems(problems, screens).items()
        if number <= len(problem.names)
    }
    write_json(effects, found)
