"""Communities and Crime: our top five inputs beside published fives. Needs rpy2 and dbarts."""

import os
import time
from pathlib import Path

import pandas as pd

from benchmarks.table_scoring import FIRST_SEED, print_table
from vitalfew import Screener
from vitalfew.chang_lee.encode import as_problems
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.core.dataset import Dataset
from vitalfew.paper.crime import error_share
from vitalfew.paper.published import CRIME_FIVES

N_IDENTIFIERS = 5  # state, county, community, name and fold


def main() -> None:
    table = pd.read_csv(Path(os.environ["VITALFEW_DATA"]) / "communities.csv", na_values="?")
    inputs, response = table.iloc[:, N_IDENTIFIERS:-1], table.columns[-1]
    start = time.process_time()
    screener = Screener(random_state=FIRST_SEED)
    selected = screener.fit(inputs, table[response]).result_.selected
    print(f"gp selected {len(selected)} inputs in {time.process_time() - start:.1f} CPU s.")

    fives = {"gp": selected[:5]}
    for source in ("foba", "paper"):
        fives[source] = [table.columns[number - 1] for number in CRIME_FIVES[source][0]]
    problem = as_problems(Dataset(inputs, table[[response]]), None)[response]
    options, rows = ChangLeeOptions(bart_package="dbarts"), []
    for source, names in fives.items():
        error = error_share(source, problem, fives, options, "full", 1) * table[response].var()
        rows.append({"whose five": source, "inputs": ", ".join(names), "error": f"{error:.4f}"})
    print_table(rows)


if __name__ == "__main__":
    main()
