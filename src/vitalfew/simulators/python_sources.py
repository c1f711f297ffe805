"""The files of a Python model, found without running any of it."""

import ast
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path


def module_files(module: str, folders: list[Path]) -> list[Path]:
    """What importing a dotted name would load from these folders, the packages first."""
    files, places = [], list(map(str, folders))
    for part in module.split("."):
        spec = PathFinder.find_spec(part, places)
        if spec is None:
            break
        files += [Path(spec.origin)] if spec.origin else []
        places = list(spec.submodule_search_locations or [])
    return files


def with_imports(sources: list[Path], folders: list[Path]) -> set[Path]:
    """The sources, and all that they import from these folders or from their own packages."""
    found, pending = set(sources), list(sources)
    while pending:
        new = set(_imported_by(pending.pop(), folders)) - found
        found |= new
        pending += new
    return found


def _imported_by(source: Path, folders: list[Path]) -> Iterator[Path]:
    try:
        tree = ast.parse(source.read_bytes())
    except OSError, SyntaxError, ValueError:
        return  # compiled, or broken in a way that its first run will show
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from module_files(alias.name, folders)
        elif isinstance(node, ast.ImportFrom):
            places = list(source.parents[node.level - 1 : node.level]) if node.level else folders
            for alias in node.names:
                yield from module_files(f"{node.module or ''}.{alias.name}".lstrip("."), places)
