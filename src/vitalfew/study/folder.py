"""The output folder: one study at a time, and none of the user's own files at risk."""

import fcntl
from functools import cache
from pathlib import Path
from typing import IO

from vitalfew.core.errors import UserError, listing

REPORT_OUTPUTS = ["selection.csv", "summary.json", "answer.txt", "report.html"]
RUN_OUTPUTS = ["runs.csv", "reduced_inputs.csv"]


def check_safe_to_write(out: Path, outputs: list[str], study_files: list[Path]) -> None:
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Name a folder for the output (--out).")
    targets = [(out / name).resolve() for name in outputs]
    for file in study_files:
        if file.resolve() in targets:
            raise UserError(
                f"The study reads {file}, which its results would replace. "
                "Choose another output folder (--out), or read a copy."
            )
    ours = _read_ours(out)
    if foreign := [name for name in outputs if (out / name).exists() and name not in ours]:
        raise UserError(
            f"{out.resolve()} already holds {listing(foreign)}, which vitalfew did not write and "
            "would replace. Choose another output folder (--out)."
        )


def claim(out: Path, outputs: list[str]) -> None:
    """Hold the folder until this process ends, however it ends."""
    _lock(out.resolve())
    with _record(out).open("a") as record:
        record.writelines(f"{name}\n" for name in outputs if name not in _read_ours(out))


def is_in_use(out: Path) -> bool:
    try:
        with _record(out).open() as record:
            fcntl.flock(record, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def answer_text(out: Path) -> str:
    answer = (out / "answer.txt").read_text(encoding="utf-8")
    return f"\n{answer.rstrip()}\n\nFull report: {(out / 'report.html').resolve()}"


@cache
def _lock(out: Path) -> IO[str]:
    out.mkdir(parents=True, exist_ok=True)
    held = _record(out).open("a")
    try:
        fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise UserError(
            f"{out} is in use by another run. Wait for it to end, or choose another --out."
        ) from None
    return held


def _record(out: Path) -> Path:
    return out / ".vitalfew"


def _read_ours(out: Path) -> list[str]:
    return _record(out).read_text().split() if _record(out).exists() else []
