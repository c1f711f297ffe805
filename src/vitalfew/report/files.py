"""Which files in an output folder are the report's, and which are the user's own.

A ledger in each folder lists the stems of the files that the last report wrote there.
"""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from vitalfew.core.errors import UserError
from vitalfew.core.files import read_json, write_json

ALWAYS_WRITTEN = ["selection.csv", "answer.txt", "summary.json", "report.html"]
GROUPS_FILE, POSITIONS_FILE = "groups.csv", "indices_by_position.csv"
FILE_NAMES = [*ALWAYS_WRITTEN, GROUPS_FILE, POSITIONS_FILE]

_LEDGER = ".written.json"
_SUFFIXES = {
    ".": [".csv"],
    "figures": [".png", ".pdf", ".csv"],
    "tables": [".csv"],
    "emulators": [".npz"],
}
_LONGEST_SLUG = 48


def written_files(folder: Path) -> list[Path]:
    """All that the last report wrote in `folder`, its ledgers included."""
    return [folder / name for name in ALWAYS_WRITTEN if (folder / name).exists()] + _listed(folder)


def users_stems(folder: Path) -> set[str]:
    """Paths without their suffix, such as `figures/mine`, that a report must not take."""
    ours = set(_listed(folder))
    files = (path for name in _SUFFIXES if name != "." for path in (folder / name).glob("*"))
    return {f"{path.parent.name}/{path.stem}".lower() for path in files if path not in ours}


def make_room(folder: Path, paths: Iterable[str]) -> None:
    """Remove the last report's listed files, and list `paths` before they exist.

    In that order a crash leaves no file of ours that would later pass for the user's.
    """
    stale, wanted = _listed(folder), [Path(path) for path in paths]
    for path in (folder / path for path in wanted):
        if path.exists() and path not in stale:
            raise UserError(f"The report would replace {path}, which it did not write. Move it.")
    for path in stale:
        path.unlink()
    for name in _SUFFIXES:
        stems = sorted({path.stem for path in wanted if path.parent == Path(name)})
        if stems or name in ("figures", "tables"):
            write_json(folder / name / _LEDGER, stems)


def free_stem(folder_name: str, parts: Iterable[str], taken: set[str]) -> str:
    """A name that is safe on any file system and not yet `taken`, to which it is added."""
    stem = wanted = f"{folder_name}/{'_'.join(map(_slug, parts))}"
    copy = 1
    while stem in taken:
        copy += 1
        stem = f"{wanted}_{copy}"
    taken.add(stem)
    return stem


def _listed(folder: Path) -> list[Path]:
    """Each ledger's files, and then the ledger."""
    found = []
    for name, suffixes in _SUFFIXES.items():
        if (ledger := folder / name / _LEDGER).exists():
            names = {stem + suffix for stem in read_json(ledger) for suffix in suffixes}
            found += [
                *sorted(path for path in ledger.parent.iterdir() if path.name in names),
                ledger,
            ]
    return found


def _slug(name: str) -> str:
    """Lower-case ASCII, since some file systems ignore case. Other letters are spelt out."""
    letters = (
        f" {unicodedata.name(letter, 'x').split()[-1].removeprefix('IDEOGRAPH')} "
        if letter.isalpha() and not letter.isascii()
        else letter
        for letter in unicodedata.normalize("NFKD", name)
        if not unicodedata.combining(letter)
    )
    return "-".join(re.findall("[a-z0-9]+", "".join(letters).lower()))[:_LONGEST_SLUG] or "unnamed"
