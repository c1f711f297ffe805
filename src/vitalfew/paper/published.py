"""What Chang and Lee (2015) and Cheng's slides report. Inputs are numbered from 1."""

from dataclasses import dataclass


def _numbers(text: str) -> list[int]:
    return [int(word) for word in text.split()]


@dataclass(frozen=True)
class Example:
    number: int  # also that of its figure and its table
    by_main_effect: list[int]  # the 30 kept, before ALM
    by_total_effect: list[int]
    picks: dict[str, list[int]]
    ranks: dict[int, list[int]]  # after ALM, in ten replicates
    design_runs: int
    runs: int


EXAMPLES = {
    "example-1": Example(
        1,
        _numbers(
            "88 9 89 1 93 96 17 3 94 48 47 14 24 51 6 77 50 87 62 10 43 15 35 72 26 74 49 39 8 40"
        ),
        _numbers(
            "88 9 1 89 93 87 17 96 47 94 74 49 77 24 62 72 8 3 43 14 35 50 39 51 48 15 40 26 6 10"
        ),
        {
            "rule 1 before ALM": _numbers("88 9 1 89 93 17 96"),
            "rule 2 before ALM": _numbers("1 9 17 62 88 89 93"),
            "rule 1 after ALM": _numbers("1 9 10 43 88 89"),
        },
        {
            1: _numbers("30 30 30 30 30 30 30 30 30 30"),
            9: _numbers("21 20 26 26 25 25 26 25 13 26"),
            10: _numbers("25 27 23 23 27 27 27 26 27 24"),
            43: _numbers("27 25 25 27 26 26 25 27 26 27"),
            88: _numbers("28 28 28 28 28 28 28 28 28 28"),
            89: _numbers("29 29 29 29 29 29 29 29 29 29"),
        },
        150,
        250,
    ),
    "example-2": Example(
        2,
        _numbers("""141 155 64 199 3 87 110 92 43 34 181 17 23 125 130
                    146 105 165 62 172 29 137 163 52 186 162 103 100 180 73"""),
        _numbers("""141 155 64 199 87 3 43 110 34 92 181 23 17 125 62
                    146 52 105 163 186 100 180 172 165 73 137 103 29 130 162"""),
        {
            "rule 1 before ALM": _numbers("141 155 64 199 3 87 110 43 34 17 92 181 23 62"),
            "rule 2 before ALM": _numbers("3 17 23 29 34 43 64 87 92 100 110 141 155 181 186 199"),
            "rule 1 after ALM": _numbers("3 17 23 29 34 43 64 87 92 110 141 155 181 199"),
        },
        {
            3: _numbers("26 27 26 26 26 26 27 27 26 26"),
            17: _numbers("23 22 22 23 21 23 21 23 22 21"),
            23: _numbers("18 18 18 17 17 18 18 18 17 17"),
            29: _numbers("17 17 17 16 16 17 16 17 16 16"),
            34: _numbers("20 21 20 19 22 22 19 20 19 20"),
            43: _numbers("19 23 21 21 19 19 22 22 21 22"),
            64: _numbers("29 29 29 29 28 29 29 28 28 29"),
            87: _numbers("24 24 24 25 25 25 23 25 25 25"),
            92: _numbers("21 20 23 18 23 20 24 19 23 23"),
            110: _numbers("25 25 25 24 24 24 25 24 24 24"),
            141: _numbers("30 30 30 30 30 30 30 30 30 30"),
            155: _numbers("28 28 28 28 29 28 28 29 29 28"),
            181: _numbers("22 19 19 20 20 21 20 21 20 18"),
            199: _numbers("27 26 27 27 27 27 26 26 27 27"),
        },
        300,
        400,
    ),
}

CRIME_KEPT = _numbers(
    "1 8 9 11 17 21 23 30 33 38 39 43 45 46 48 49 50 51 54 55 74 76 77 79 82 84 86 91 94 95"
)
# Whose five -> the inputs, and their ten-fold BART error variance.
CRIME_FIVES = {
    "paper": (_numbers("8 33 50 55 77"), 0.0211),
    "MMIX": (_numbers("8 17 96 88 54"), 0.0249),
    "spikeslab": (_numbers("8 56 50 88 44"), 0.0218),
    "foba": (_numbers("8 50 70 77 97"), 0.0195),
}
CRIME_RESIDUAL_VARIANCES = {"least-squares": 0.018, "tgp": 0.0191, "BART": 0.0185}

# From 500 resamples.
PROMISING_MODELS = {"body-fat": 236, "bank": 198, "fire-rescue": 445, "ericsson": 500}
