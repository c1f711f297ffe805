from pathlib import Path

from vitalfew.tables.load import load_table
from vitalfew.tables.options import TableOptions


def main(options: TableOptions, data: Path) -> None:
    dataset, _ = load_table(options)
    dataset.save(data)
