"""Communities and Crime: our top five inputs beside published fives. Needs R with dbarts."""

import os
import time
from pathlib import Path

import pandas as pd

from benchmarks.table_scoring import FIRST_SEED, print_table, run_r
from vitalfew import Screener
from vitalfew.paper.published import CRIME_FIVES

N_IDENTIFIERS = 5  # state, county, community, name and fold


def main() -> None:
    table = pd.read_csv(Path(os.environ["VITALFEW_DATA"]) / "communities.csv", na_values="?")
    response = table.columns[-1]
    start = time.process_time()
    screener = Screener(random_state=FIRST_SEED)
    selected = screener.fit(table.iloc[:, N_IDENTIFIERS:-1], table[response]).result_.selected
    print(f"gp selected {len(selected)} inputs in {time.process_time() - start:.1f} CPU s.")

    fives = {"gp": selected[:5]}
    for source in ("foba", "paper"):
        fives[source] = [table.columns[number - 1] for number in CRIME_FIVES[source][0]]
    print_table(
        {
            "whose five": source,
            "inputs": ", ".join(names),
            "error variance": f"{float(run_r('bart_error.R', table[[*names, response]])[0]):.4f}",
        }
        for source, names in fives.items()
    )


if __name__ == "__main__":
    main()
