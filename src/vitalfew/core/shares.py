"""A share of variance as text, so that one number reads the same in every sentence and table."""

import math

MINOR_SHARE = 0.01  # an input below this is counted in the headline, not named
LEAST_SHARE, _MOST = 0.0001, 0.999  # beyond these, more digits would claim too much


def percent(share: float) -> str:
    """Such as 27%, 3.1% or 0.42%. It is never rounded to all or nothing, and NaN is empty."""
    if not math.isfinite(share):
        return ""
    if share <= 0:
        return "0%"
    if share < LEAST_SHARE:
        return f"<{LEAST_SHARE:.2%}"
    if _MOST < share <= 1:
        return f">{_MOST:.1%}"
    return f"{share:.{_decimals(share)}%}"


def percent_up(bound: float) -> str:
    """An upper bound, rounded upwards so that it still holds."""
    if not math.isfinite(bound):
        return ""
    steps = 10 ** (2 + _decimals(bound))
    rounded = max(math.ceil(round(bound * steps, 9)) / steps, LEAST_SHARE)
    return f"{rounded:.{_decimals(rounded)}%}"


def _decimals(share: float) -> int:
    if share < 0.00995:
        return 2
    return 1 if share < 0.0995 or 0.95 < share < 1 else 0
