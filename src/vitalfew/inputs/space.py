"""The joint distribution of a simulator's inputs. Every new point comes from here."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError
from vitalfew.inputs.block import Block, Columns
from vitalfew.inputs.definition import Input, Value
from vitalfew.inputs.extremes import random_ends, tied_extremes
from vitalfew.inputs.marginal import Marginal, marginal_of
from vitalfew.inputs.mixture import TOLERANCE
from vitalfew.inputs.nominal import tied_nominals
from vitalfew.inputs.ties import blocks_of


@dataclass(frozen=True)
class Space:
    """Points are DataFrames with a column per input: category where it has levels, else float.

    Constraints, mixtures and correlations are the *ties* among the inputs.
    """

    inputs: list[Input]
    constraints: list[str] = field(default_factory=list)
    mixtures: list[list[str]] = field(default_factory=list)
    correlations: list[tuple[str, str, float]] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [spec.name for spec in self.inputs]

    @property
    def groups(self) -> dict[str, list[str]]:
        """The inputs that vary in each declared group."""
        groups: dict[str, list[str]] = {}
        for spec in self.inputs:
            if spec.group and not spec.is_fixed:
                groups.setdefault(spec.group, []).append(spec.name)
        return groups

    @property
    def blocks(self) -> list[list[str]]:
        """Sets of two or more varying inputs that ties join. Each is independent of the rest."""
        return [list(block.varying) for block in self.tied_blocks if len(block.varying) > 1]

    @property
    def tied(self) -> list[str]:
        """The varying inputs under any tie, a constraint on a single input too."""
        return [name for block in self.tied_blocks for name in block.varying]

    @property
    def identity(self) -> dict[str, Any]:
        """What decides the points. A kind of tie that is not used leaves no trace."""
        ties = {key: getattr(self, key) for key in ("constraints", "mixtures", "correlations")}
        inputs = [spec.identity for spec in self.inputs]
        return {"inputs": inputs} | {key: value for key, value in ties.items() if value}

    @cached_property
    def marginals(self) -> dict[str, Marginal]:
        return {spec.name: marginal_of(spec) for spec in self.inputs}

    @cached_property
    def tied_blocks(self) -> list[Block]:
        ties = self.constraints, self.mixtures, self.correlations
        return blocks_of(self._specs, self.marginals, *ties) if any(ties) else []

    def check(self) -> None:
        """Refuse a faulty distribution, group or tie, and ties that leave almost no room."""
        _ = self.marginals  # building them checks them
        spellings: dict[str, str] = {}
        for group in self.groups:
            folded = unicodedata.normalize("NFKC", group).casefold().rstrip(".")
            # SALib makes an input without a group into a group of the same name.
            if group not in self._specs and spellings.setdefault(folded, group) != group:
                raise UserError(
                    f"The groups {spellings[folded]!r} and {group!r} differ only in spelling. "
                    "Write them alike, or give them distinct names."
                )
        for block in self.tied_blocks:
            block.check_room()
            if block.conditions and any(spec.nominal is not None for spec in block.inputs):
                tied_nominals(block)

    def draw(self, n: int, rng: np.random.Generator) -> pd.DataFrame:
        columns = self.quantiles(rng.random((n, len(self.inputs))))
        for block in self.tied_blocks:
            columns |= block.draw(n, rng)
        return self.as_points(columns)

    def redraw(
        self, points: pd.DataFrame, names: Sequence[str], rng: np.random.Generator
    ) -> pd.DataFrame:
        """The points with the named inputs drawn anew, given the values of all the others.

        Inputs that cannot move keep their values: those that `movable` leaves out, and those of a
        row whose other inputs leave them next to no room, as at a corner of a constraint.
        """
        untied, blocks = self._split(names)
        unit = rng.random((len(untied), len(points)))
        new = {name: self.marginals[name].quantile(unit[j]) for j, name in enumerate(untied)}
        for block, moving in blocks.items():
            values, _ = block.redraw(self._columns(points, block.inputs), moving, rng)
            new |= {name: values[name] for name in moving}
        return self._updated(points, new)

    def extremes(
        self, points: pd.DataFrame, names: Sequence[str], rng: np.random.Generator
    ) -> pd.DataFrame:
        """The points with each named input at a random end of its range, as far as ties allow."""
        untied, blocks = self._split(names)
        new = {
            name: random_ends(self._specs[name], self.marginals[name], len(points), rng)
            for name in untied
        }
        for block, moving in blocks.items():
            values = tied_extremes(block, self._columns(points, block.inputs), moving, rng)
            new |= {name: values[name] for name in moving}
        return self._updated(points, new)

    def movable(self, names: Sequence[str]) -> list[str]:
        """Those that can change while all other inputs stay: no fixed input, and no lone share."""
        untied, blocks = self._split(names)
        moving = set(untied).union(*blocks.values())
        return [name for name in names if name in moving]

    def is_valid(self, points: pd.DataFrame) -> np.ndarray:
        """For each row, whether it meets all bounds, levels, constraints and mixtures."""
        is_valid = np.ones(len(points), dtype=bool)
        for _, holds in self._requirements(points, TOLERANCE):
            is_valid &= holds
        return is_valid

    def faults(self, points: pd.DataFrame, tolerance: float = TOLERANCE) -> pd.Series:
        """For each row, the first thing that it breaks, as in "the mixture [a, b]", or ''.

        `tolerance` allows for rounding at the bounds and in the sums of mixtures.
        """
        faults = np.full(len(points), "", dtype=object)
        for requirement, holds in reversed(list(self._requirements(points, tolerance))):
            faults[~holds] = requirement
        return pd.Series(faults, points.index)

    def from_unit(self, unit: np.ndarray) -> pd.DataFrame:
        """(rows, inputs) quantiles of the declared distributions -> points. It ignores ties."""
        return self.as_points(self.quantiles(unit))

    def to_unit(self, points: pd.DataFrame) -> np.ndarray:
        """The inverse of `from_unit`. A level or whole number maps to the middle of its share."""
        columns = self._columns(points, self.inputs).items()
        return np.column_stack([self.marginals[name].probability(x) for name, x in columns])

    def quantiles(self, unit: np.ndarray) -> Columns:
        marginals = zip(self.marginals.items(), unit.T, strict=True)
        return {name: marginal.quantile(u) for (name, marginal), u in marginals}

    def as_points(self, columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
        return pd.DataFrame({name: _typed(self._specs[name], x) for name, x in columns.items()})

    def to_rows(self, points: pd.DataFrame) -> list[list[Value]]:
        """Points as the simulator receives them: integers as `int`, levels as declared."""
        columns = [_plain_values(spec, points[spec.name]) for spec in self.inputs]
        return [list(row) for row in zip(*columns, strict=True)]

    def from_rows(self, rows: list[list[Value]]) -> pd.DataFrame:
        table = np.array(rows, dtype=object).reshape(len(rows), len(self.inputs))
        return pd.DataFrame(
            {
                spec.name: pd.Categorical(list(map(str, column)), spec.level_names)
                if spec.levels
                else column.astype(float)
                for spec, column in zip(self.inputs, table.T, strict=True)
            }
        )

    def nominal_row(self) -> list[Value]:
        """A valid point: the declared nominal values, and central ones for the other inputs."""
        columns = self.quantiles(np.array([[0.0 if spec.levels else 0.5 for spec in self.inputs]]))
        for block in self.tied_blocks:
            if block.conditions:
                columns |= {name: np.array([x]) for name, x in tied_nominals(block).items()}
        defaults = self.to_rows(self.as_points(columns))[0]
        return [
            default if spec.nominal is None else spec.nominal
            for spec, default in zip(self.inputs, defaults, strict=True)
        ]

    def reduced(self, keep: Collection[str], row: Sequence[Value] | None = None) -> list[Input]:
        """The inputs, with those not kept fixed as in `row`, which is by default the nominal one.

        A block stays free as a whole, since fixing a part changes or freezes the rest.
        """
        kept = set(keep)
        kept.update(*[block for block in self.blocks if kept.intersection(block)])
        return [
            spec if spec.name in kept else _fixed(spec, value)
            for spec, value in zip(self.inputs, row or self.nominal_row(), strict=True)
        ]

    @cached_property
    def _specs(self) -> dict[str, Input]:
        return {spec.name: spec for spec in self.inputs}

    @cached_property
    def _block_of(self) -> dict[str, Block]:
        return {name: block for block in self.tied_blocks for name in block.varying}

    def _split(self, names: Sequence[str]) -> tuple[list[str], dict[Block, list[str]]]:
        """The named inputs that can move: those without ties, and those of each block."""
        varying = {
            name: self._block_of.get(name) for name in names if not self._specs[name].is_fixed
        }
        blocks = dict.fromkeys(filter(None, varying.values()))
        untied = [name for name, block in varying.items() if block is None]
        return untied, {block: moving for block in blocks if (moving := block.movable(varying))}

    def _columns(self, points: pd.DataFrame, inputs: Iterable[Input]) -> Columns:
        return {spec.name: _numbers(spec, points[spec.name]) for spec in inputs}

    def _updated(self, points: pd.DataFrame, new: Columns) -> pd.DataFrame:
        # Written into a copy: joining columns would leave a frame that is slow to work with.
        updated = points.copy()
        if numeric := [name for name in new if not self._specs[name].levels]:
            updated.loc[:, numeric] = np.column_stack([new[name] for name in numeric])
        for name in new.keys() - set(numeric):
            updated[name] = _typed(self._specs[name], new[name])
        return updated

    def _requirements(
        self, points: pd.DataFrame, tolerance: float
    ) -> Iterator[tuple[str, np.ndarray]]:
        """What is required, and the rows in which it holds."""
        columns = self._columns(points, self.inputs)
        for spec in self.inputs:
            x, marginal = columns[spec.name], self.marginals[spec.name]
            nearest = x.clip(marginal.lower, marginal.upper)
            if spec.distribution == "integer":
                nearest = nearest.round()
            holds = np.isfinite(x) & (np.abs(x - nearest) <= tolerance * np.abs(nearest))
            if spec.is_logarithmic:
                holds &= x > 0
            yield f"the {'levels' if spec.levels else 'range'} of {spec.name!r}", holds
        for block in self.tied_blocks:
            for constraint in block.constraints:
                yield str(constraint), constraint.holds(columns)
            for mixture in block.mixtures:
                yield str(mixture), mixture.holds(columns, tolerance)


def _numbers(spec: Input, column: pd.Series) -> np.ndarray:
    """A level becomes its number, and an unknown one -1."""
    if spec.levels:
        return pd.Index(spec.level_names).get_indexer(pd.Index(column.astype(str))).astype(float)
    return column.to_numpy(dtype=float)


def _typed(spec: Input, numbers: np.ndarray) -> Any:
    if spec.levels:
        return pd.Categorical.from_codes(numbers.astype(int), pd.Index(spec.level_names))
    return numbers.astype(float, copy=False)


def _plain_values(spec: Input, column: pd.Series) -> list[Any]:
    if spec.levels:
        declared = dict(zip(spec.level_names, spec.levels, strict=True))
        return [declared[name] for name in column]
    return column.to_numpy().astype(int if spec.distribution == "integer" else float).tolist()


def _fixed(spec: Input, value: Value) -> Input:
    if spec.levels:
        return replace(spec, levels=[value], nominal=value)
    if spec.distribution == "integer":
        return replace(spec, lower=int(value), upper=int(value), nominal=int(value))
    fixed = Input(spec.name, lower=float(value), upper=float(value), nominal=value)
    return replace(fixed, label=spec.label, unit=spec.unit, group=spec.group)
