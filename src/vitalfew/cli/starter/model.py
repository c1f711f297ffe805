"""Water flow through a borehole, in cubic metres a year. Put your own model in its place."""

import json
import math
import sys
from pathlib import Path


def flow(x: dict[str, float]) -> dict[str, float]:
    log_ratio = math.log(x["influence_radius"] / x["well_radius"])
    resistance = (
        log_ratio / x["upper_transmissivity"]
        + log_ratio / x["lower_transmissivity"]
        + 2 * x["well_length"] / (x["well_radius"] ** 2 * x["conductivity"])
    )
    return {"flow": 2 * math.pi * (x["upper_head"] - x["lower_head"]) / resistance}


if __name__ == "__main__":
    input_file, output_file = map(Path, sys.argv[1:])
    output_file.write_text(json.dumps(flow(json.loads(input_file.read_text(encoding="utf-8")))))
