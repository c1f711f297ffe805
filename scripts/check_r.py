from pathlib import Path

from vitalfew.chang_lee.r import require
from vitalfew.core.files import write_json


def main(package: str, versions: Path) -> None:
    write_json(versions, require(package))
