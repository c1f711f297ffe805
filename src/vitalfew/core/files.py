"""Writes that leave either the whole file or none, on a shared file system too."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str, *, durable: bool = False) -> None:
    """`durable` waits for the disk, so that the file outlives a power cut."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(text)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write_json(path: Path, value: Any, *, durable: bool = False, indent: int | None = None) -> None:
    write_text(path, to_json(value, indent) + "\n", durable=durable)


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def to_json(value: Any, indent: int | None = None) -> str:
    """Dataclasses, paths and NumPy values included."""
    return json.dumps(value, indent=indent, ensure_ascii=False, default=_plain)


def as_type(kind: Any, value: Any) -> Any:
    """Undo `to_json` for a value whose type is `kind`."""
    return _validator(kind).validate_python(value)


@cache
def _validator(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return str(value)
    return vars(value) if is_dataclass(value) else value.tolist()
