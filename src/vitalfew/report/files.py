"""The files that a report writes into the output folder."""

from pathlib import Path

from vitalfew.core.files import read_json

FILE_NAMES = ["selection.csv", "summary.json", "answer.txt", "report.html"]


def written_files(folder: Path) -> list[Path]:
    """Those of the last report there, with the lists that name them."""
    files = [folder / name for name in FILE_NAMES]
    for ledger in [folder / name / ".written.json" for name in ("figures", "tables")]:
        stems = read_json(ledger) if ledger.exists() else []
        suffixes = (".png", ".pdf", ".csv")
        files += [ledger, *(ledger.with_name(stem + end) for stem in stems for end in suffixes)]
    return [file for file in files if file.is_file()]
