"""An ensemble in a NetCDF file: a column for each variable that has one value per run."""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from vitalfew.core.errors import UserError, listing
from vitalfew.tables.limits import check_size
from vitalfew.tables.table import Table

_RUN_DIMENSIONS = {"member", "ensemble", "ens", "realization", "realisation", "run", "sample"}


def read_netcdf(path: Path, runs: str | None) -> Table:
    """`runs` names the dimension along which the runs lie."""
    try:
        import xarray

        data = xarray.open_dataset(path, engine="netcdf4", decode_times=False)
    except ImportError:
        raise UserError("Reading NetCDF needs an extra: pip install 'vitalfew[netcdf]'.") from None
    with data:
        dimensions = [str(name) for name in data.dims]
        usual = [name for name in dimensions if name.lower() in _RUN_DIMENSIONS] or dimensions
        runs = runs or (usual[0] if len(usual) == 1 else None)
        if runs is None or runs not in dimensions:
            raise UserError(f"Choose a --run-dimension among {listing(dimensions)}.")
        along = {str(name): data[name] for name in data.variables if runs in data[name].dims}
        names = [name for name, variable in along.items() if variable.ndim == 1]
        check_size(data.sizes[runs], len(names))
        columns = {name: along.pop(name).to_numpy() for name in names}
    frame = pd.DataFrame(columns, index=pd.RangeIndex(1, data.sizes[runs] + 1))
    table = Table(frame, dict(enumerate(names, 1)), f"NetCDF, runs along {runs!r}")
    table.arrays = {name: partial(_flat, array, runs, frame.index) for name, array in along.items()}
    return table


def _flat(array: Any, runs: str, rows: pd.Index) -> pd.DataFrame:
    """A column for each position, named by its coordinates. The last axis runs fastest."""
    check_size(len(rows), array.size // len(rows), most_columns=array.size)
    array = array.transpose(runs, ...)
    places = product(*(array[axis].to_numpy().astype(str) for axis in array.dims[1:]))
    return pd.DataFrame(array.to_numpy().reshape(len(rows), -1), rows, list(map(", ".join, places)))
