"""The names of the reproduction's parts."""

from vitalfew.paper.published import EXAMPLES

# The ending of a part that skips the screen, for the 30 inputs that the paper's screen kept.
ON_PUBLISHED_30 = "-published-30"
EXAMPLE_OF = {name + ending: name for name in EXAMPLES for ending in ("", ON_PUBLISHED_30)}


def repeat_name(part: str, count: int) -> str:
    """The part that repeats another with its seed raised by `count`."""
    return f"{part}-repeat-{count}"
