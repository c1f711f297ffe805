from pathlib import Path

from vitalfew.core.files import write_json
from vitalfew.paper.published import CRIME_FIVES
from vitalfew.result import load_results


def main(results: list[Path], fives: Path) -> None:
    found = {whose: list(map(str, inputs)) for whose, (inputs, _) in CRIME_FIVES.items()}
    for (result,) in map(load_results, results):
        found[result.method] = result.selection.sort_values("rank")["input"].tolist()[:5]
    write_json(fives, found)
