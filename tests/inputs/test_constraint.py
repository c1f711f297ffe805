import numpy as np
import pytest

from vitalfew.core.errors import UserError
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space

NUMBERS = ["a", "lambda", "µ", "soil depth", "pipe.width", "max", "e"]
INPUTS = [
    *(Input(name, lower=0, upper=1) for name in NUMBERS),
    Input("solver", "categorical", levels=["a", "rk4"]),
    Input("cells", "categorical", levels=[10, 100]),
    Input("wet", "categorical", levels=[True, False]),
]
POINTS = Space(INPUTS).draw(200, np.random.default_rng(0))
A, RATE, MU, DEPTH, WIDTH, MOST, E = (POINTS[name] for name in NUMBERS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lambda < µ", RATE < MU),
        (" `soil depth` + pipe.width<=1", DEPTH + WIDTH <= 1),
        ("2e-1 < a < e", (A > 0.2) & (A < E)),
        ("-a^2 + 2 * e**3 > .1", -(A**2) + 2 * E**3 > 0.1),
        ("max(a, e, 0.5) < max", (np.maximum(A, E) < MOST) & (MOST > 0.5)),
        ("log(a - 0.5) < -1", (A > 0.5) & (np.exp(-1) > A - 0.5)),
        ("solver == 'a' or not a > 0.5", (POINTS["solver"] == "a") | (A <= 0.5)),
        ("cells * a < 20 and 'a' != solver", (POINTS["solver"] != "a") & (
            (POINTS["cells"] == "10") | (A < 0.2))),
        ("wet == true", POINTS["wet"] == "True"),
        (" + ".join(["a"] * 400) + " < 200", A < 0.5),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)  # fmt: skip
def test_a_constraint_means_what_it_says(text, expected):
    assert 0 < expected.sum() < len(POINTS)
    assert Space(INPUTS, [text]).is_valid(POINTS).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lamda < 1", "'lamda'.*'lambda'"),
        ("soil depth < 1", "'soil'.*'soil depth'"),
        ("a + e", "needs a comparison"),
        ("a + e = 1", "cannot be read"),
        ("a < 1 # or e", "cannot be read"),
        ("a < 1 & e < 1", "cannot be read"),
        ("a < 'text' * 9", "cannot be read"),
        ("[a][0] < 1", "cannot be read"),
        ("print(a) < 1", "calls 'print'"),
        ("sqrt(a, e) < 1", "number of arguments"),
        ("solver == 'rk5'", "not a level.*'rk4'"),
        ("solver < 1", "quoted level"),
        ("1 < 2", "names no input"),
        ("", "cannot be read"),
        pytest.param("a" + "+a" * 5000 + "<1", "too long", id="long"),
    ],
)
def test_anything_else_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        Space(INPUTS, [text]).check()
