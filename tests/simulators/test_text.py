import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalfew.core.errors import UserError
from vitalfew.simulators.options import TextOutput
from vitalfew.simulators.placeholders import fill_command, fill_template
from vitalfew.simulators.protocol import outcome_of
from vitalfew.simulators.text_output import read_column, read_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Q = 1.5D+03", 1500),
        ("Q:  -.25d-1 m/s", -0.025),
        ("Q=1.5-103", 1.5e-103),
        ("Q 0.1Q+01", 1),
        ("Q = 7, R = 8", 7),
        ("Q = 1\nQ = 2.\r\nFREQ = 3\nQ2 = 4", 2),
        ("Q\n  12", 12),
    ],
)
def test_numbers_as_programs_print_them(text, value):
    assert read_number(text, TextOutput(after="Q")) == value


@pytest.mark.parametrize(
    "text", ["Q = ******", "Q = NaN", "Q = 1,5", "Q = 1.5x3", "Q = 1.2.3", "R = 1", "Q = 1\nQ =\n"]
)
def test_anything_else_is_never_half_read(text):
    with pytest.raises(ValueError, match=r"not a number|found no"):
        read_number(text, TextOutput(after="Q"))


@pytest.mark.parametrize("pattern", [r"Q=([\d.]+)", r"Q=(\S+)", r"Q=([-+.\deE]+)"])
def test_a_pattern_that_stops_short_still_gives_the_whole_number(pattern):
    assert read_number("Q=1.5D+03 kg", TextOutput(pattern=pattern)) == 1500


@pytest.mark.parametrize(
    "text",
    [
        "time,head\n0,1.5\n6,-2e3\n",
        '"time";"head";\r\n0; 1.5;\r\n6; -2000;\r\n',
        "Solver 2.1\n# time   head\n  (h)     (m)\n  0.0  1.5D+00\n  6.0 -2.0D+03\ndone in 3 s\n",
        "time\thead\n0\t1.5\n\n6\t-2000",
    ],
)
@pytest.mark.parametrize("column", ["head", 2])
def test_a_column_as_programs_write_it(text, column):
    assert read_column(text, column) == [1.5, -2000]


def test_a_bad_cell_is_a_gap_and_never_shifts_the_column():
    assert read_column("t h\n0 1\n1 *****\n2 NaN\n3 4", "h") == [1, None, None, 4]
    assert read_column("t;h\n0;1,5\n1;2", "h") == [None, 2]
    with pytest.raises(ValueError, match="no column 'H'"):
        read_column("t h\n0 1", "H")


@given(
    path=st.text("ab '\"$`\\;*{}\n!é", min_size=1),
    written=st.sampled_from(["{study}/m", '"{study}/m"', "'{study}/m'", '"{study}"/m']),
)
def test_a_path_reaches_the_program_as_it_is(path, written):
    command = fill_command(f"printf %s {written}", {"study": path})
    assert subprocess.check_output(["bash", "-c", command], text=True) == f"{path}/m"


def test_other_braces_are_left_alone():
    command = "awk '{print $1}' ${input} {a,b}"
    assert fill_command(command, {"input": "x"}) == command


def test_templates():
    values = {"k": 0.1, "n": 3, "a:b": "on"}
    assert fill_template("{{k}} {{ n }}|{{k:9.2E}} {{a:b}} {k}", values) == "0.1 3| 1.00E-01 on {k}"
    with pytest.raises(UserError, match="Did you mean 'k'"):
        fill_template("{{K}}", values)


@pytest.mark.parametrize(
    "returned", [None, {}, "done", "NaN", {"y": float("inf")}, [], [None, "NaN"], {"a": 2}]
)
def test_no_finite_number_is_a_failure_and_never_zero(returned):
    outcome = outcome_of(returned, {"a": 2})
    assert not outcome.is_ok
    assert outcome.responses == {}


def test_one_missing_response_leaves_the_others():
    outcome = outcome_of({"a": 2, "y": 0, "z": float("nan"), "note": "done"}, {"a": 2})
    assert outcome.judged_by(["y"]).is_ok
    assert not outcome.judged_by(["z"]).is_ok
    assert not outcome.judged_by([]).is_ok
    assert outcome.responses == {"a_output": 2, "y": 0, "z": None}
