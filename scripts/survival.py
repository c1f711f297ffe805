from pathlib import Path

from vitalfew.core.files import read_json
from vitalfew.paper.survival import survival_table
from vitalfew.tables.write import write_csv


def main(screens: list[Path], survival: Path) -> None:
    by_example: dict[str, list[dict[str, bool]]] = {}
    for file in screens:
        by_example.setdefault(file.parent.name, []).extend(read_json(file))
    write_csv(survival, survival_table(by_example))
