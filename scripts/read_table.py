from pathlib import Path

from vitalfew.core.files import write_json
from vitalfew.study.table import read_table
from vitalfew.tables.options import TableOptions


def main(options: TableOptions, data: Path, facts: Path) -> None:
    dataset, found = read_table(options)
    dataset.save(data)
    write_json(facts, found)
    print(*found.lines, *found.notices, sep="\n")
