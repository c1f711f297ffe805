"""The public data sets: from a local folder, or else from their publishers. Content is checked."""

import hashlib
import io
import os
import re
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import numpy as np
import pandas as pd

from vitalfew.core.files import write_text

_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?(?![\w.])")
_SECONDS_TO_WAIT = 60
_BODY_FAT_COLUMNS = (
    "Density,BodyFat,Age,Weight,Height,Neck,Chest,Abdomen,Hip,Thigh,Knee,Ankle,Biceps,Forearm,Wrist"
)


@dataclass(frozen=True)
class DataSet:
    url: str
    to_csv: Callable[[bytes], str]  # from what the publisher serves
    content: str  # see `content_of`


def content_of(text: str) -> str:
    """A hash of the numbers, whatever the line ends and however they are spelt."""
    numbers = np.array(_NUMBER.findall(text), dtype=float)
    return hashlib.sha256(np.rint(numbers * 1e4).astype("<i8").tobytes()).hexdigest()[:16]


def _body_fat(page: bytes) -> str:
    """StatLib sets the rows in a page of prose."""
    lines = (line.split() for line in page.decode("latin-1").splitlines())
    rows = [
        ",".join(words)
        for words in lines
        if len(words) == 15 and all(map(_NUMBER.fullmatch, words))
    ]
    return "\n".join([_BODY_FAT_COLUMNS, *rows, ""])


def _bank(package: bytes) -> str:
    """Cheng does not list his 17 factors. These are a reconstruction, and not confirmed."""
    import rdata

    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        member: Any = archive.extractfile("fma/data/bank.rda")
        bank = rdata.read_rda(member, default_encoding="ascii")["bank"]
    t = np.arange(len(bank))
    columns = {
        "DEOM": bank["EOM"].diff(),
        "AAA": bank["AAA"],
        "threefour": bank["threefour"],
        "Dthreefour": bank["threefour"].diff(),
        **{f"M{month}": (t % 12 == month - 1) * 1 for month in range(1, 12)},
        **{"t": t, "t2": t**2, "t3": t**3},
    }
    return pd.DataFrame(columns).iloc[1:].round(4).to_csv(index=False)


DATA_SETS = {
    "communities.data": DataSet(
        "https://archive.ics.uci.edu/ml/machine-learning-databases/communities/communities.data",
        bytes.decode,
        "f8ac9ba8e86f2690",
    ),
    "bodyfat.csv": DataSet(
        "https://lib.stat.cmu.edu/datasets/bodyfat", _body_fat, "3506256c0d88ec36"
    ),
    "bank_deom_reconstructed.csv": DataSet(
        "{cran}/src/contrib/fma_2.5.tar.gz", _bank, "d9b85863400d384f"
    ),
}


def obtain(name: str, folder: Path) -> str | None:
    """Put the data set into `folder`, or return why it cannot be had."""
    data_set, target = DATA_SETS[name], folder / name
    if target.exists() and content_of(target.read_text()) == data_set.content:
        return None
    local = os.environ.get("VITALFEW_DATA")
    cran = os.environ.get("CRAN_URL", "https://cloud.r-project.org")
    origin = str(Path(local, name)) if local else data_set.url.format(cran=cran)
    try:
        if local:
            text = Path(origin).read_text(encoding="utf-8")
        else:
            with urlopen(origin, timeout=_SECONDS_TO_WAIT) as response:
                text = data_set.to_csv(response.read())
    except ImportError:
        return f"Reading {origin} needs an extra: pip install 'vitalfew[paper]'."
    except (OSError, ValueError, KeyError, tarfile.TarError) as error:
        return (
            f"{origin} could not be read ({error}). Put {name} in a folder named by VITALFEW_DATA."
        )
    if content_of(text) != data_set.content:
        return f"{origin} does not hold the published numbers."
    write_text(target, text)
    return None
