from pathlib import Path

import numpy as np

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import load_screens
from vitalfew.chang_lee.stopping import apply_rules
from vitalfew.core.files import read_json, write_json


def main(
    screens: Path, draws: list[Path], effects: list[Path], options: ChangLeeOptions, verdicts: Path
) -> None:
    replicates = [replicate for file in draws for replicate in read_json(file)]
    inert = [call for file in effects for call in read_json(file)]
    found = {
        response: apply_rules(
            main=np.array([replicate[response]["main"] for replicate in replicates]),
            total=np.array([replicate[response]["total"] for replicate in replicates]),
            inert_main=np.array([call[response] for call in inert[: len(screen.kept)]]),
            screen=screen,
            options=options,
        )
        for response, screen in load_screens(screens).items()
    }
    write_json(verdicts, found)
