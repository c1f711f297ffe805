"""A fitted model as arrays and names, which predicts with intervals and is saved without pickle."""

import io
import json
import zipfile
from dataclasses import dataclass, is_dataclass, replace
from pathlib import Path
from typing import IO, Any, Literal, overload

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError, listing
from vitalfew.gp.model.encoding import Columns, Encoding, chunks
from vitalfew.gp.model.link import Z_95, Link
from vitalfew.gp.model.low_rank import Process
from vitalfew.gp.model.shapes import Shapes
from vitalfew.gp.model.surface import Surface
from vitalfew.gp.model.terms import Terms
from vitalfew.gp.model.warp import Warp

FORMAT_VERSION = 1
_SAVED_DRAWS = 48  # they give a standard deviation to within a tenth


@dataclass(frozen=True)
class Expansion:
    """A response is `centre + scores @ loadings`, with a surface for each score.

    A single number has one score and no positions.
    """

    positions: np.ndarray | None
    centre: np.ndarray  # (positions,)
    loadings: np.ndarray  # (scores, positions), orthonormal
    remainder: np.ndarray  # (positions,): the variance that the scores do not carry


@dataclass(frozen=True)
class Emulator:
    """A quick stand-in for the simulator, or for the process behind a table.

    `X` is a DataFrame with the inputs' names, or an array with the inputs in their order.
    """

    response: str
    inputs: list[str]  # those that were left out of the model too
    columns: Columns
    encoding: Encoding
    seen: np.ndarray  # (inputs of `columns`, 2): the ranges that the rows stood for
    surfaces: list[Surface]
    expansion: Expansion

    @property
    def positions(self) -> np.ndarray | None:
        """Those of a series."""
        return self.expansion.positions

    @property
    def levels(self) -> dict[str, list[str]]:
        """Those of each categorical input."""
        return {self.columns.names[j]: levels for j, levels in self.columns.levels.items()}

    @overload
    def predict(self, X: Any, return_std: Literal[False] = False) -> np.ndarray: ...
    @overload
    def predict(self, X: Any, return_std: Literal[True]) -> tuple[np.ndarray, np.ndarray]: ...
    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The mean response, (rows,) or (rows, positions), and the standard deviation of a new one.

        That includes noise and misfit. For a 0/1 response, the mean is the probability of a 1.
        """
        latents, expansion = self._latents(X), self.expansion
        scores = np.column_stack([link.average(mean, sd) for link, mean, sd in latents])
        means = self._shaped(expansion.centre + scores @ expansion.loadings)
        if not return_std:
            return means
        spreads = np.column_stack([link.spread(mean, sd) for link, mean, sd in latents])
        return means, self._shaped(
            np.sqrt(spreads**2 @ expansion.loadings**2 + expansion.remainder)
        )

    def __call__(self, X: Any) -> np.ndarray:
        """So that it can stand wherever a function of an array can."""
        return self.predict(X)

    def interval(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """The limits within which a new value falls with 95%."""
        if self.positions is None:
            ((link, mean, sd),) = self._latents(X)
            return link.interval(mean, sd)
        means, sds = self.predict(X, return_std=True)
        return means - Z_95 * sds, means + Z_95 * sds

    def outside(self, X: Any) -> pd.DataFrame:
        """For each row and input, whether the value lies beyond what the emulator has seen."""
        frame = self._frame(X)
        values = self.columns.to_array(frame)
        is_outside = (values < self.seen[:, :1]) | (values > self.seen[:, 1:])
        for j, contrasts in self.encoding.contrasts.items():
            is_known = np.isin(values[j], np.flatnonzero(contrasts.any(axis=0)))
            is_outside[j] = ~is_known & frame[self.columns.names[j]].notna().to_numpy()
        return pd.DataFrame(is_outside.T, frame.index, self.columns.names)

    def to_bytes(self) -> bytes:
        """The content of its .npz file."""
        surfaces = [surface.columns(slice(1 + _SAVED_DRAWS)) for surface in self.surfaces]
        surfaces = [replace(part, of_terms=part.of_terms.astype(np.float32)) for part in surfaces]
        arrays: dict[str, Any] = {}
        layout = json.dumps(_pack(replace(self, surfaces=surfaces), arrays)).encode()
        content = io.BytesIO()
        np.savez_compressed(
            content, format_version=FORMAT_VERSION, layout=np.frombuffer(layout, "u1"), **arrays
        )
        return content.getvalue()

    @classmethod
    def load(cls, file: str | Path | IO[bytes]) -> Emulator:
        try:
            with np.load(file, allow_pickle=False) as saved:
                version = int(saved["format_version"])
                if version <= FORMAT_VERSION:
                    return _unpack(json.loads(saved["layout"].tobytes()), saved)
        except (zipfile.BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise UserError(f"{file} is damaged, or is not an emulator of vitalfew.") from error
        raise UserError(f"{file} has the format {version} of a later release. Upgrade vitalfew.")

    def _latents(self, X: Any) -> list[tuple[Link, np.ndarray, np.ndarray]]:
        values, latents = self.columns.to_array(self._frame(X)), []
        for surface in self.surfaces:
            means, sds = np.empty((2, values.shape[1]))
            for rows in chunks(np.arange(values.shape[1]), 100):
                draws = surface.latent(self.encoding, values[:, rows], len(rows))
                means[rows] = draws[:, 0]
                sds[rows] = np.sqrt(np.mean((draws[:, 1:] - draws[:, :1]) ** 2, 1) + surface.noise)
            latents.append((surface.link, means, sds))
        return latents

    def _frame(self, X: Any) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame):
            array = np.atleast_2d(X)
            if array.ndim != 2 or array.shape[1] != len(self.inputs):
                raise UserError(
                    f"X has the shape {array.shape}, but the emulator takes a row for each point "
                    f"and {len(self.inputs)} columns: {listing(self.inputs)}."
                )
            X = pd.DataFrame(array, columns=self.inputs)
        if missing := [name for name in self.columns.names if name not in X.columns]:
            raise UserError(f"The emulator of {self.response} also needs {listing(missing)}.")
        return X

    def _shaped(self, values: np.ndarray) -> np.ndarray:
        return values[:, 0] if self.positions is None else values


_PARTS = {
    part.__name__: part
    for part in (
        Emulator,
        Expansion,
        Columns,
        Encoding,
        Surface,
        Terms,
        Process,
        Shapes,
        Link,
        Warp,
    )
}


def _pack(value: Any, arrays: dict[str, Any]) -> Any:
    """A JSON value that names the arrays which it adds to `arrays`."""
    if isinstance(value, np.ndarray):
        name = f"array_{len(arrays)}"
        arrays[name] = value.astype(str) if value.dtype == object else value
        return {"array": name}
    if is_dataclass(value):
        fields = {name: _pack(field, arrays) for name, field in vars(value).items()}
        return {"part": type(value).__name__, "fields": fields}
    if isinstance(value, dict):
        return {"by_input": [[int(j), _pack(item, arrays)] for j, item in value.items()]}
    if isinstance(value, list):
        return [_pack(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _unpack(value: Any, arrays: Any) -> Any:
    match value:
        case {"array": name}:
            return arrays[name]
        case {"part": part, "fields": fields}:
            return _PARTS[part](**{name: _unpack(item, arrays) for name, item in fields.items()})
        case {"by_input": items}:
            return {j: _unpack(item, arrays) for j, item in items}
        case list():
            return [_unpack(item, arrays) for item in value]
    return value
