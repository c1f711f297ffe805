"""Numbers that stand for a failed run, such as -999, told from the values of a response."""

import re
from collections.abc import Collection

import numpy as np

_NINES = re.compile(r"-9|-?99+(\.9+)?|-?9\.99+")
_INTEGER_LIMITS = [2**15 - 1, 2**15, 2**16 - 1, 2**31 - 1, 2**31]
# NetCDF's fill value, and the largest floats of some formats. Files round them in many ways.
_FLOAT_FILLS = np.array([9.969e36, 1.701e38, 3.403e38, np.finfo(float).max])
_FILL_TOLERANCE = 2e-3
_HUGE = 1e10  # a power of ten from here on is a code
_LARGE = 999  # smaller codes, such as -1, are common as real values too
_FEWEST_LEVELS = 4  # among fewer distinct values, a small number is just one more level
_MOST_CODES = 20  # distinct values that are examined: the least, the greatest, the commonest


def find_failure_codes(
    values: np.ndarray, named: Collection[float] = (), denied: Collection[float] = ()
) -> list[float]:
    """The values that mean a failed run: infinities, those `named`, and those detected.

    A detected code is a number that programs use by convention, and that stands apart from the
    other values. An extreme or repeated value alone is no code, since a model may jump or saturate.
    `values` has any shape, and may hold NaN.
    """
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    certain = np.isinf(distinct)
    for code in named:
        certain |= np.isclose(distinct, code, rtol=1e-7, atol=0)  # it may have been a single float
    codes = distinct[certain].tolist()
    distinct, counts = distinct[~certain], counts[~certain]
    suspect = np.zeros(len(distinct), dtype=bool)
    at_ends = [*range(len(distinct))[:_MOST_CODES], *range(len(distinct))[-_MOST_CODES:]]
    for at in {*at_ends, *np.argsort(-counts, kind="stable")[:_MOST_CODES]}:
        suspect[at] = distinct[at] not in denied and _is_conventional(float(distinct[at]), distinct)
    if suspect.all():
        return sorted(codes + [value for value in distinct.tolist() if value <= -_LARGE])
    codes += [
        value
        for value, count in zip(distinct[suspect].tolist(), counts[suspect], strict=True)
        if _stands_apart(value, count, distinct[~suspect], counts[~suspect])
    ]
    return sorted(codes)


def find_missing_codes(values: np.ndarray, denied: Collection[float] = ()) -> list[float]:
    """For an input, only the unmistakable codes: a design may well have a level of -1 or 999."""

    def is_unmistakable(value: np.ndarray | float) -> np.ndarray | bool:
        return (value <= -_LARGE) | (value >= _FLOAT_FILLS[0] / 2)

    if not np.any(is_unmistakable(values)):
        return []
    return [code for code in find_failure_codes(values, (), denied) if is_unmistakable(code)]


def _is_conventional(value: float, distinct: np.ndarray) -> bool:
    size, text = abs(value), f"{value:.7g}"
    if size >= _HUGE:
        if (abs(size / _FLOAT_FILLS - 1) < _FILL_TOLERANCE).any():
            return True
        # A response on a logarithmic grid reaches a power of ten in small steps.
        below = np.abs(distinct)[np.abs(distinct) < size].max(initial=0)
        return bool(re.fullmatch(r"-?(1|9\.9+)e\+\d+", text)) and 0 < below < size / _LARGE
    if size in _INTEGER_LIMITS or value == -1:
        return True
    is_nines = _NINES.fullmatch(text) or _NINES.fullmatch(f"{value:.12g}")
    return bool(is_nines) and not 0 < value < _LARGE


def _stands_apart(value: float, count: int, rest: np.ndarray, rest_counts: np.ndarray) -> bool:
    """`rest` holds the ordinary distinct values in rising order."""
    low, high = float(rest[0]), float(rest[-1])
    gap = max(low - value, value - high)
    is_far = gap > high - low
    is_whole = bool((rest == np.round(rest)).all())
    has_wrong_sign = value < 0 <= low
    if value >= _LARGE:  # a count may reach 999 once, or be capped there
        is_telling = count > 1 or not is_whole or gap > _LARGE * high
        return is_far and is_telling and rest.tolist() != [0]
    if value <= -_LARGE:
        return is_far or has_wrong_sign or count > 2 * rest_counts.max()
    if len(rest) < _FEWEST_LEVELS:
        return value < -10 and is_far
    if value == -1 and not has_wrong_sign:
        return False
    if count == 1:
        return is_far and (value != -1 or not is_whole)
    # Whole numbers may well run -1, 0, 1, 2, ... with about as many rows at -1 as at 0.
    continues_scale = is_whole and gap <= np.median(np.diff(rest)) and count <= 2 * rest_counts[0]
    return is_far or (has_wrong_sign and not continues_scale)
