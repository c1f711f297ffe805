"""Inputs under the names that readers see."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate

import pandas as pd

from vitalfew.plots.labels import LONGEST_NAME, shorten
from vitalfew.report.source import InputInfo

_INPUT_COLUMNS = ["input", "other input"]


class Names:
    """An input's label where it has one, with its name added where two would read the same."""

    def __init__(self, inputs: Mapping[str, InputInfo] | None = None) -> None:
        self._inputs = inputs or {}
        self._uses = Counter(info.label or name for name, info in self._inputs.items())

    def __call__(self, name: str) -> str:
        label = self.info(name).label or name
        return label if label == name or self._uses[label] == 1 else f"{label} [{name}]"

    def info(self, name: str) -> InputInfo:
        return self._inputs.get(name, InputInfo())

    def with_unit(self, name: str) -> str:
        unit = self.info(name).unit
        return f"{self(name)} ({unit})" if unit else self(name)

    def in_table(self, table: pd.DataFrame) -> pd.DataFrame:
        """A method's table, with labels in the columns that name inputs."""
        columns = [name for name in _INPUT_COLUMNS if name in table and self._inputs]
        return table.assign(**{name: table[name].map(self) for name in columns})

    def listed(self, names: Iterable[str], room: int = 120) -> str:
        return in_words(map(self, names), room)


def in_words(names: Iterable[str], room: int = 120) -> str:
    """Such as `a, b and c`, or `a, b and 7 more` beyond about `room` characters."""
    shown = [shorten(name, LONGEST_NAME) for name in names]
    fitting = max(bisect(list(accumulate(len(name) + 2 for name in shown)), room), 1)
    if len(shown) > fitting + 1:
        shown[fitting:] = [f"{len(shown) - fitting:,} more"]
    if len(shown) > 2 and any("," in name or name.count(" ") > 2 for name in shown):
        return f"{'; '.join(shown[:-1])}; and {shown[-1]}"  # commas would get lost among them
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
