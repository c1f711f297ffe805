import numpy as np
import pandas as pd
import pytest

from vitalfew.report.grids import grid_of


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        ([1.0, 0.702, 0.0], ["1.000", "0.702", "0.000"]),
        ([3.0, np.nan, 120.0], ["3", "", "120"]),
        ([28.24, -2.25001], ["28.2", "-2.3"]),
        ([411.0, 0.000123], ["411", "0.000123"]),
        ([2e-12, 1e300, np.inf], ["2.00e-12", "1.00e+300", "inf"]),
        ([True, False], ["yes", "no"]),
        (["a", None], ["a", ""]),
    ],
)
def test_a_column_lines_up_unless_that_would_hide_a_small_number(values, cells):
    assert grid_of(pd.DataFrame({"column": values})).rows == [[cell] for cell in cells]


def test_a_table_that_is_cut_says_so():
    grid = grid_of(pd.DataFrame(np.zeros((101, 500))))
    assert (len(grid.rows), len(grid.header)) == (100, 40)
    assert grid.cut == "Showing the first 100 of 101 rows and the first 40 of 500 columns."
