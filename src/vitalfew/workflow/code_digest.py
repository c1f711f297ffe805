"""A digest of the code that a script runs, so that Snakemake repeats a job when it changes."""

import hashlib
import re
from functools import cache
from pathlib import Path

from vitalfew.bundle import PACKAGE

# The library always imports itself in this form. Parsing its files instead would take a second.
_IMPORT = re.compile(rb"^ *from vitalfew\.([\w.]+) import", re.MULTILINE)


def code_digest(script: Path) -> str:
    """Covers the script, the library's modules that it imports in turn, and their templates."""
    found, pending = {script}, [script]
    while pending:
        new = _used_by(pending.pop()) - found
        found |= new
        pending += new
    contents = b"".join(file.read_bytes() for file in sorted(found))
    return hashlib.sha256(contents).hexdigest()[:12]


@cache
def _used_by(source: Path) -> set[Path]:
    files = set(source.parent.glob("templates/*"))
    for module in _IMPORT.findall(source.read_bytes()):
        place = PACKAGE.joinpath(*module.decode().split("."))
        files |= set(place.glob("*.py")) or {place.with_suffix(".py")}
    return files
