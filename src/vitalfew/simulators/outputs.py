"""A run's whole output, taken apart into named numbers, arrays and text."""

import math
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from typing import Any

from vitalfew.core.errors import UserError, suggest
from vitalfew.simulators.function_calls import COORDINATE_NAMES
from vitalfew.simulators.text_output import parse_number

# A number (NaN if not finite), a rectangular array as nested lists, text, or None.
Part = float | list[Any] | str | None

SOLE_NAME = "y"
INPUT_SUFFIX = "_output"
_SINGLE_PRECISION = 1e-6


def named_parts(output: Any, input_names: Collection[str]) -> dict[str, Part]:
    """Nested names are joined by dots. A name that is taken gets `INPUT_SUFFIX`."""
    is_named = isinstance(_as_columns(output), dict) and not _is_series_object(output)
    parts: dict[str, Part] = {}
    for name, part in _walk("" if is_named else SOLE_NAME, output):
        while name in input_names or name in parts:
            name += INPUT_SUFFIX
        parts[name] = part
    return parts


def check_returned(wanted: list[str], returned: Collection[str]) -> None:
    for name in wanted:
        if name not in returned:
            raise UserError(
                f"The simulator returns no response {name!r}. {suggest(name, returned)}"
            )


def has_finite_number(part: Any) -> bool:
    if isinstance(part, list):
        return any(map(has_finite_number, part))
    number = _scalar(part)
    return isinstance(number, float) and math.isfinite(number)


def repeats_input(name: str, part: Part, inputs: Mapping[str, Any]) -> bool:
    """Whether the part is the input of its name, perhaps rounded, or the list of all inputs."""
    if isinstance(part, list):
        return part == list(inputs.values())
    names = (name.removesuffix(INPUT_SUFFIX), name.partition(".")[2], name.rpartition(".")[2])
    given = next((_scalar(inputs[name]) for name in names if name in inputs), None)
    if not (isinstance(part, float) and isinstance(given, float) and math.isfinite(part)):
        return False
    last_digit = 10.0 ** int(Decimal(repr(part)).as_tuple().exponent)
    return math.isclose(part, given, rel_tol=_SINGLE_PRECISION, abs_tol=last_digit / 2)


def _walk(name: str, value: Any) -> Iterator[tuple[str, Part]]:
    value = _as_columns(value)
    if isinstance(value, list) and _shape(value) is None:
        value = dict(enumerate(value))
    if _is_series_object(value):
        for key, item in value.items():
            yield name if key == "values" else f"{name}.positions", item
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _walk(f"{name}.{key}" if name else str(key), item)
    elif isinstance(value, list) and set(_shape(value) or ()) == {1}:
        yield from _walk(name, value[0])
    else:
        yield name, value if isinstance(value, list) else _scalar(value)


def _as_columns(value: Any) -> Any:
    """A list of records, such as one for each time step, becomes a list for each key."""
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        keys = dict.fromkeys(key for record in value for key in record)
        return {key: [record.get(key) for record in value] for key in keys}
    return value


def _is_series_object(value: Any) -> bool:
    """`{"values": [...], "positions": [...]}`"""
    return (
        isinstance(value, dict)
        and len(value) == 2
        and isinstance(value.get("values"), list)
        and any(isinstance(value.get(name), list) for name in COORDINATE_NAMES)
    )


def _shape(items: list[Any]) -> tuple[int, ...] | None:
    """None unless the lists are rectangular and hold no object."""
    kinds = set(map(type, items))
    if kinds.isdisjoint({list, dict}):
        return (len(items),)
    if kinds != {list}:
        return None
    inner, *others = set(map(_shape, items))
    return None if inner is None or others else (len(items), *inner)


def _scalar(value: Any) -> float | str | None:
    if value is None:
        return None
    number = float(value) if isinstance(value, float | bool) else parse_number(str(value))
    if number is None:
        return value
    return number if math.isfinite(number) else math.nan
