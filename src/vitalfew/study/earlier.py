"""An answer that a new one replaces is kept, as a zip file in the output folder's `earlier/`."""

from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from vitalfew.core.files import read_json, replacing


def archive_answer(out: Path, files: list[Path]) -> Path:
    archive = out / "earlier" / f"answer-{datetime.now():%Y-%m-%d-%H%M%S-%f}.zip"
    with (
        replacing(archive) as scratch,
        ZipFile(scratch, "w", ZIP_DEFLATED, strict_timestamps=False) as zipped,
    ):
        for file in files:
            zipped.write(file, file.relative_to(out))
    return archive


def is_unchanged(out: Path, archive: Path) -> bool:
    """Whether the folder holds all that the archive does. A PDF records when it was drawn."""
    with ZipFile(archive) as zipped:
        return all(
            (out / name).is_file()
            and (name.endswith(".pdf") or (out / name).read_bytes() == zipped.read(name))
            for name in zipped.namelist()
        )


def earlier_answer_notice(out: Path, receipt: Path) -> str:
    """Where the answer went that the receipt's answer replaced; empty if there was none."""
    archive = read_json(receipt)["earlier"]
    if archive is None:
        return ""
    return f"The earlier answer in this folder is kept in {out.resolve() / archive}"
