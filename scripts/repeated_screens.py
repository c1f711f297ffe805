from pathlib import Path

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.core.files import write_json
from vitalfew.core.seeds import derive_seed
from vitalfew.paper.survival import screen_new_design


def main(
    example: str, job: int, designs: int, options: ChangLeeOptions, seed: int, screens: Path
) -> None:
    seeds = [derive_seed(seed, "screens", example, job, design) for design in range(designs)]
    write_json(screens, [screen_new_design(example, options, each) for each in seeds])
