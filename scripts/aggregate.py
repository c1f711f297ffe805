from pathlib import Path

import numpy as np

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import load_problems
from vitalfew.chang_lee.screen import aggregate, keep_named
from vitalfew.core.files import read_json, write_json


def main(problems: Path, counts: list[Path], options: ChangLeeOptions, screens: Path) -> None:
    runs = [run for file in counts for run in read_json(file)]
    found = {
        response: keep_named(problem, options.keep_inputs)
        if options.keep_inputs
        else aggregate(problem, np.array([run[response] for run in runs]), options)
        for response, problem in load_problems(problems).items()
    }
    write_json(screens, found)
