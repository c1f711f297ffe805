"""Reading a command's `outputs` from the folder in which it ran, at once or long after."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vitalfew.simulators.options import TextOutput
from vitalfew.simulators.protocol import LOG_NAME
from vitalfew.simulators.text_output import read_column, read_number


def read_text_outputs(
    outputs: Mapping[str, TextOutput], folder: Path
) -> tuple[dict[str, Any], list[Exception]]:
    """Those that a run's folder holds, and why it does not hold the others."""
    found, errors = {}, list[Exception]()
    for name, output in outputs.items():
        try:
            found[name] = _read_output(folder / (output.file or LOG_NAME), output)
        except FileNotFoundError as missing:
            errors.append(missing)
        except ValueError as error:
            errors.append(ValueError(f"{name}: {error}"))
    return found, errors


def _read_output(file: Path, output: TextOutput) -> Any:
    """Raises ValueError with the cause."""
    text = file.read_text("utf-8-sig", errors="replace")
    if output.column is None:
        return read_number(text, output)
    values = read_column(text, output.column)
    if output.positions is None:
        return values
    return {"positions": read_column(text, output.positions), "values": values}
