from pathlib import Path

import numpy as np

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import load_problems
from vitalfew.chang_lee.screen import aggregate
from vitalfew.core.files import read_json, write_json


def main(problems: Path, counts: list[Path], options: ChangLeeOptions, screens: Path) -> None:
    runs = [read_json(file) for file in counts]
    found = {
        response: aggregate(problem, np.array([run[response] for run in runs]), options)
        for response, problem in load_problems(problems).items()
    }
    write_json(screens, found)
