"""Tables past a limit are refused before they are held in memory."""

import gzip
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

# The cap leaves 500 MB beyond the libraries, which is less than any of these tables would take.
CAPPED = """
import resource, sys
from pathlib import Path
import psutil
from vitalfew.core.errors import UserError
from vitalfew.tables.read import read_frame
cap = psutil.Process().memory_info().data + 500_000_000
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for name in sys.argv[1:]:
    try:
        print(read_frame(Path(name)).shape)
    except UserError as error:
        print(error)
"""


def many_cells(path):
    with gzip.open(path, "wb", compresslevel=1) as file:
        for _ in range(110):
            file.write((b"1," * 999 + b"2\n") * 1000)


def many_rows(path):
    path.write_bytes(b"1,2\n" * 2_100_000)


def many_columns(path):
    path.write_bytes((b"1," * 30_000 + b"2\n") * 3)


def one_long_line(path):
    path.write_bytes(b"1," * 3_000_000)


def many_bytes(path):
    with path.open("wb") as file:
        file.truncate(3 * 10**9)


def large_parquet(path):
    column = pa.nulls(1_000_000, pa.float64())
    pq.write_table(pa.table({f"x{i}": column for i in range(101)}), path)


def large_workbook(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        for _ in range(340):
            sheet.write(b"<c><v>1</v></c>" * 100_000)


LIMITS = {
    many_cells: "100,000,000 cells",
    many_rows: "2,000,000 rows",
    many_columns: "20,000 columns",
    one_long_line: "4,000,000 characters",
    many_bytes: "2,500 MB",
    large_parquet: "100,000,000 cells",
    large_workbook: "500 MB",
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_refused_under_a_cap_on_memory(tmp_path):
    paths = [tmp_path / make.__name__ for make in LIMITS]
    for make, path in zip(LIMITS, paths, strict=True):
        make(path)
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    for path in paths:
        path.unlink()
    assert done.returncode == 0, done.stderr
    for line, limit in zip(done.stdout.splitlines(), LIMITS.values(), strict=True):
        assert f"past the limit of {limit}" in line
