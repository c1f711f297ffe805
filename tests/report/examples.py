"""Made-up figures and results of every kind, for the tests of the plots and of the report."""

import numpy as np
import pandas as pd

from vitalfew.report.source import Source
from vitalfew.result import Figure, Finding, Result, Table, selection_table

AWKWARD_NAMES = ["<b>x</b>", "=A1", "$x_1", "température", "$a$ and $\\b$", "_under", "温度"]


def figure_of(kind, names, points=75):
    """A figure of the given kind about `names`, the first three of them selected."""
    rng = np.random.default_rng(0)
    sizes = 0.6 / np.arange(1, len(names) + 1) ** 1.5
    ranked = pd.DataFrame({"label": names, "selected": np.arange(len(names)) < 3})
    grid, x = np.linspace(0, 1, 30), rng.random(points)

    def effect(name, size):
        curve = size * np.sin(5 * grid)
        fitted = {"part": "curve", "x": grid, "y": curve, "low": curve - 0.1, "high": curve + 0.1}
        seen = {"part": "data", "x": x, "y": size * np.sin(5 * x) + rng.normal(0, 0.2, points)}
        return pd.concat([pd.DataFrame(fitted), pd.DataFrame(seen)]).assign(input=name)

    def bars(series, values):
        return ranked.assign(series=series, value=values, low=0.8 * values, high=1.1 * values)

    def spread(panel):
        shares = {"low": 0.5, "q1": 0.8, "median": 1, "q3": 1.1, "high": 1.4}
        return ranked.assign(panel=panel, **{key: share * sizes for key, share in shares.items()})

    def models():
        size = rng.integers(2, 12, points)
        promising = {"size": size, "cp": size + rng.exponential(4, points) - 2, "part": "promising"}
        best = {"size": [3], "cp": [1.0], "part": "best"}
        boundary = {"size": [1, 12], "cp": [90, 9], "part": "boundary"}
        return pd.concat(map(pd.DataFrame, [promising, best, boundary]))

    def progress(name, size):
        return pd.DataFrame({"x": [1, 2, 3], "y": size / np.arange(1, 4), "series": name})

    def over_time(name, size):
        total = size * (1 + np.sin(9 * grid + 20 * size)) / 2
        return pd.DataFrame({"input": name, "position": grid, "total": total, "variance": 1 + grid})

    data = {
        "shares": lambda: bars("", sizes).assign(alone=0.7 * sizes),
        "heatmap": lambda: pd.concat(map(over_time, names, sizes, strict=True)),
        "intervals": lambda: pd.concat([bars("Total", sizes), bars("Main", 0.7 * sizes)]),
        "curves": lambda: pd.concat(map(effect, names, sizes, strict=True)),
        "agreement": lambda: pd.DataFrame({"observed": x, "predicted": rng.normal(x, 0.1)}),
        "boxes": lambda: pd.concat([spread("Main effects"), spread("Total effects")]),
        "cp": models,
        "steps": lambda: pd.concat(map(progress, names, sizes, strict=True)),
    }[kind]()
    title = f"The {kind} of {names[0]}"
    return Figure(kind, kind, title, f"About {names[0]}.", data, "Across", f"Up {names[0]}")


def result_of(
    inputs, selected, *, method="gp", response="y", kinds=(), notes=None, totals=None, **fields
):
    """Ranks the selected inputs, then the others that have no entry in `notes`.

    `totals` are in that order. By default there are none, as from a method without shares.
    """
    notes = notes or {}
    order = selected + [name for name in inputs if name not in selected and name not in notes]
    total = np.full(len(order), np.nan) if totals is None else np.array(totals, float)
    found = pd.DataFrame(
        {
            "selected": [name in selected for name in order],
            "first_order": total / 2,
            "first_order_low": total / 4,
            "first_order_high": total,
            "total": total,
            "total_low": 0.9 * total,
            "total_high": 1.1 * total,
            "evidence": 60 / np.arange(1, len(order) + 1),
        },
        index=order,
    )
    selection = selection_table(method, response, inputs, found, notes)
    figures = [figure_of(kind, order) for kind in kinds]
    return Result(method, response, selection, figures=figures, **fields)


def warnings_of(**texts):
    return [Finding(code, text) for code, text in texts.items()]


def source_of(**fields):
    usual = {"title": "runs.csv", "description": ["Read 75 rows."], "settings": {}, "seed": 0}
    return Source(**usual | fields)


def table_of(name, **columns):
    return Table(name, f"Title of {name}", f"Caption of {name}.", pd.DataFrame(columns))
