from pathlib import Path

import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.files import read_json
from vitalfew.paper.compare import CrimeErrors
from vitalfew.paper.page import Part, write_comparison


def main(
    parts: dict[str, Part],
    survival: Path,
    crime: list[Path],
    tgp_rows: int | None,
    settings: dict[str, str | int],
    skipped: dict[str, str],
    page: Path,
) -> None:
    measured = None
    if crime:
        data, fives, *shares = crime
        variance = Dataset.load(data).responses.to_numpy().var()
        errors = {share.stem: read_json(share) * variance for share in shares}
        measured = CrimeErrors(read_json(fives), errors, tgp_rows)
    write_comparison(page, parts, pd.read_csv(survival), measured, settings, skipped)
