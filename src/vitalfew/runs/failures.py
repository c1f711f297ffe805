"""Which inputs predict that a run fails."""

import numpy as np
import pandas as pd

from vitalfew.inputs.space import Space

_SHUFFLES = 499
_FALSE_ALARM_RATE = 0.05
_CUTS = np.linspace(0.05, 0.95, 19)


def failure_predictors(space: Space, points: pd.DataFrame, failed: np.ndarray) -> pd.DataFrame:
    """For each input that does, the region where failures gather most.

    A region is one side of a cut, both ends of the range, or a level. Its excess of failures must
    beat the best region of any input when the failures are shuffled.
    """
    labels, regions = [], []
    for spec in space.inputs:
        for label, inside in _regions(points[spec.name]).items():
            if 0 < inside.sum() < len(inside):
                labels.append((spec.name, label))
                regions.append(inside)
    columns = ["input", "where", "runs there", "failed there", "failed elsewhere"]
    if not regions or failed.all() or not failed.any():
        return pd.DataFrame(columns=columns)

    member = np.array(regions, dtype=np.float32)
    size = member.sum(axis=1, keepdims=True)
    shuffled = np.random.default_rng(0).permuted(np.tile(failed, (_SHUFFLES, 1)), axis=1)
    hits = member @ np.vstack([failed, shuffled]).T.astype(np.float32)
    excess = (hits - size * failed.mean()) / np.sqrt(size * (1 - size / len(failed)))
    threshold = np.quantile(excess[:, 1:].max(axis=0), 1 - _FALSE_ALARM_RATE, method="higher")
    rows = [
        (
            *labels[region],
            int(regions[region].sum()),
            f"{failed[regions[region]].mean():.0%}",
            f"{failed[~regions[region]].mean():.0%}",
        )
        for region in np.argsort(-excess[:, 0], kind="stable")
        if excess[region, 0] > threshold
    ]
    return pd.DataFrame(rows, columns=columns).drop_duplicates("input")


def _regions(column: pd.Series) -> dict[str, np.ndarray]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return {f"at {level}": (column == level).to_numpy() for level in column.cat.categories}
    values = column.to_numpy()
    cuts = np.quantile(values, _CUTS)
    regions = {f"above {cut:.3g}": values > cut for cut in cuts}
    regions |= {f"below {cut:.3g}": values < cut for cut in cuts}
    for low, high in zip(cuts[:5], cuts[::-1], strict=False):
        regions[f"below {low:.3g} or above {high:.3g}"] = (values < low) | (values > high)
    return regions
