"""Slow results, kept under $VITALFEW_CACHE by name. Delete a file to compute it anew."""

import os
import pickle
from collections.abc import Callable
from pathlib import Path


def cached[Value](key: str, compute: Callable[[], Value]) -> Value:
    """The value stored under `key`, a relative path. Nothing is kept if the variable is unset."""
    folder = os.environ.get("VITALFEW_CACHE")
    if not folder:
        return compute()
    path = Path(folder) / "real" / f"{key}.pickle"
    if path.exists():
        return pickle.loads(path.read_bytes())
    value = compute()
    path.parent.mkdir(parents=True, exist_ok=True)
    # Another process may read the cache meanwhile.
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_bytes(pickle.dumps(value))
    partial.replace(path)
    return value
