"""One table, saved in many ways, gives one dataset."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from vitalfew.core.errors import UserError
from vitalfew.tables.load import load_table
from vitalfew.tables.options import TableOptions

CLEAN = """a,température,soil,y
0.5,1200.25,clay,1.5
-0.25,1300.5,sand,2.25
0.125,15000,clay,3
0.75,900.75,sand,-4.5
"""
HEADER, BODY = CLEAN.split("\n", 1)
INPUTS = pd.DataFrame(
    {
        "a": [0.5, -0.25, 0.125, 0.75],
        "température": [1200.25, 1300.5, 15000, 900.75],
        "soil": pd.Categorical(["clay", "sand"] * 2),
    }
)
Y = [1.5, 2.25, 3, -4.5]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
FRAME = pd.read_csv(io.StringIO(CLEAN))

FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200").replace("15000", "15.000"),
    "thousands spaces": GERMAN.replace("1200", "1\xa0200").replace("15000", "15 000"),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"').replace("15000", '"15,000"'),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned": FRAME.to_string(index=False),
    "aligned with row numbers": FRAME.to_string(),
    "aligned with decimal commas": GERMAN.replace(";", " "),
    "numpy's header": "# " + CLEAN.replace(",", " "),
    "comments": f"# by me, today\n# a second line\n{HEADER}\n# first batch, 2024\n{BODY}",
    "spaces after commas": CLEAN.replace(",", ", "),
    "quoted": FRAME.to_csv(index=False, quoting=1),
    "row numbers": FRAME.to_csv(),
    "row names as R writes them": FRAME.to_csv(sep="\t", index_label=False),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": GERMAN.encode("cp1252"),
    "decomposed accent": CLEAN.replace("é", "e\u0301"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Field trial, spring 2024\n\n" + CLEAN,
    "padded title": "Field trial;;;\n;;;\n" + GERMAN,
    "long title over aligned": "Results of the second field trial\n" + CLEAN.replace(",", " "),
    "details": "Operator,Ann\nPlots,4\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "group names": "Inputs,,,Output\n" + CLEAN,
    "units": f"{HEADER}\nm,K,,kg\n{BODY}",
    "empty rows": CLEAN.replace("\n", "\n\n"),
    "trailing separators": CLEAN.replace("\n", ",\n") + ",,,\n,,,\n",
    "totals and a note": CLEAN + "Total,18401.5,,2.25\n\nSource: our own plots\n",
    "repeated header": CLEAN.replace("0.125", f"{HEADER}\n0.125"),
    "Fortran": CLEAN.replace("15000", "1.5D+04"),
    "percent": CLEAN.replace("0.125", "12.5%"),
    "minus signs": CLEAN.replace("-0.25", "\u22120.25").replace("-4.5", "(4.5)"),
    "dashes as units": f"{HEADER}\n-,-,,-\n{BODY}",
    "names and numbers in a preamble": "Sweep\nleft,right,low,high\n-9,9,-9,9\n" + CLEAN,
    "two such pairs": "p,q,r,s\n1,2,3,4\nt,u,v,w\n5,6,7,8\n" + CLEAN,
    "a lone comment mark": "%   " + CLEAN.replace(",", "   "),
    "a comment mark on the first name": "%" + CLEAN.replace(",", "   "),
    "a comment mark among commas": "% " + CLEAN,
    "a hash on the first name": "#" + CLEAN,
    "any lone mark": "* " + CLEAN.replace(",", " "),
    "numbers above the names": "1,2,3,4\n" + CLEAN,
    "many comments": "# key = 1\n" * 160 + CLEAN,
    "padded lines in quotes": "".join(f'"{line}";;\n' for line in CLEAN.splitlines()),
    "slashes for comments": "// made today\n// " + CLEAN,
    "lines in quotes": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "quoted cells in quoted lines": "".join(
        f'"{line}"\r\n' for line in CLEAN.replace("clay", '""clay""').splitlines()
    ),
    "gzip without its extension": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(GERMAN.encode("cp1252")),
    "currency": CLEAN.replace("900.75", "$900.75"),
}


def load(path, content=None, response="y", **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_table(TableOptions(path, [response], **options))


def assert_clean(dataset):
    (sample,) = dataset.samples()
    pd.testing.assert_frame_equal(sample.X, INPUTS, check_exact=True)
    assert sample.y.tolist() == Y


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("form", FORMS)
def test_text_forms(tmp_path, form):
    assert_clean(load(tmp_path / "t.csv", FORMS[form])[0])


def test_archives_are_refused_as_such(tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN, encoding="utf-8")
    for name, mode in [("t.tar", "w"), ("t.tar.gz", "w:gz")]:
        with tarfile.open(tmp_path / name, mode) as archive:
            archive.add(tmp_path / "t.csv", "t.csv")
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", CLEAN)
    for name in ["t.tar", "t.tar.gz", "t.zip"]:
        with pytest.raises(UserError, match=r"archive.*Unpack it"):
            load(tmp_path / name)


@pytest.mark.parametrize("names", [["%C", "%N"], ["% clay", "% sand"], ["% of all", "b"]])
def test_a_percent_sign_may_belong_to_a_name(tmp_path, names):
    dataset, _ = load(tmp_path / "t.csv", ",".join(names) + ",y\n1.5,2,3\n2,1,4\n4,4,1\n")
    assert list(dataset.inputs) == names


def test_a_named_header_row_overcomes_any_preamble(tmp_path):
    text = "key = 1\n" * 500 + CLEAN
    with pytest.raises(UserError, match="--header-row"):
        load(tmp_path / "t.csv", text)
    assert_clean(load(tmp_path / "t.csv", header_row=501)[0])
    with pytest.raises(UserError, match="Row 900 is empty"):
        load(tmp_path / "t.csv", header_row=900)


def test_parquet(tmp_path):
    FRAME.set_axis([7, 3, 90, 1]).to_parquet(tmp_path / "t.parquet")
    assert_clean(load(tmp_path / "t.parquet")[0])


def test_workbook_with_notes_a_title_and_margins(tmp_path):
    rows = [["Trial"], [], *([None, *row] for row in [list(FRAME), *FRAME.to_numpy()])]
    dataset, lines = load(workbook(tmp_path / "t.xlsx", Notes=[["Read me"]], Data=rows))
    assert_clean(dataset)
    assert lines[:2] == [
        "Read 4 rows and 4 columns from t.xlsx (sheet 'Data').",
        "Rows skipped as not data: 1 ('Trial').",
    ]


def test_several_sheets_need_a_choice(tmp_path):
    rows = [list(FRAME), *FRAME.to_numpy().tolist()]
    path = workbook(tmp_path / "t.xlsx", Old=rows[:-1], New=rows)
    with pytest.raises(UserError, match=r"'Old', 'New'. Choose one with --sheet"):
        load(path)
    with pytest.raises(UserError, match="Did you mean 'New'"):
        load(path, sheet="Neww")
    assert_clean(load(path, sheet="new")[0])


@pytest.mark.parametrize("separator", [",", ";", "\t", "   "])
def test_no_header(tmp_path, separator):
    dataset, lines = load(tmp_path / "t.txt", BODY.replace(",", separator), "4", exclude=["3"])
    assert list(dataset.inputs) == ["1", "2", "3"]
    assert dataset.inputs["1"].tolist() == INPUTS["a"].tolist()
    assert dataset.responses["4"].tolist() == Y
    assert "no header" in lines[0]


def test_names_with_spaces_in_aligned_text(tmp_path):
    dataset, _ = load(tmp_path / "t.txt", "wall width   y\n0.5   1\n1.5   2\n2.5   4\n")
    assert dataset.inputs.to_dict("list") == {"wall width": [0.5, 1.5, 2.5]}


def test_a_quoted_cell_may_span_lines(tmp_path):
    dataset, _ = load(tmp_path / "t.csv", CLEAN.replace("clay", '"wet,\nclay"'))
    assert dataset.inputs["soil"].tolist() == ["wet,\nclay", "sand"] * 2


@pytest.mark.parametrize(("mark", "decimal"), [(".", "point"), (",", "comma")])
def test_a_mark_that_may_be_thousands_is_not_guessed(tmp_path, mark, decimal):
    path, text = tmp_path / "t.csv", f"a;y\n987;1\n1{mark}234;2\n2{mark}500;4\n"
    with pytest.raises(UserError, match=f"Row 3, column 'a': in '1{mark}234'.*--decimal"):
        load(path, text)
    other = {"point": "comma", "comma": "point"}[decimal]
    assert load(path, decimal=decimal)[0].inputs["a"].tolist() == [987, 1.234, 2.5]
    assert load(path, decimal=other)[0].inputs["a"].tolist() == [987, 1234, 2500]


def test_numbers_as_names_are_not_guessed(tmp_path):
    path, text = tmp_path / "t.csv", pd.DataFrame(np.eye(3) + 0.25).to_csv(index=False)
    with pytest.raises(UserError, match="Row 1 may be column names or data"):
        load(path, text, "2")
    assert load(path, response="2", header_row=1)[0].responses["2"].tolist() == [0.25, 0.25, 1.25]
    assert load(path, response="2", header_row=0)[0].responses["2"].tolist()[0] == 1


def test_wavelengths_beside_a_named_response_are_names(tmp_path):
    dataset, _ = load(tmp_path / "t.csv", "400,402,404,y\n" + "0.1,0.2,0.3,1\n0.3,0.1,0.2,2\n" * 2)
    assert list(dataset.inputs) == ["400", "402", "404"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_far_into_a_file(tmp_path, encoding):
    text = "a,soil,y\n" + f"1,{'clay' * 500},2\n" * 2200 + "2,grès,3\n"
    assert load(tmp_path / "t.csv", text.encode(encoding))[0].inputs["soil"].iloc[-1] == "grès"


def test_another_encoding_can_be_named(tmp_path):
    text = CLEAN.replace("température", "жар").encode("cp1251")
    assert "жар" in load(tmp_path / "t.csv", text, encoding="cp1251")[0].inputs
    with pytest.raises(UserError, match="not utf-8 text"):
        load(tmp_path / "t.csv", encoding="utf-8")
    with pytest.raises(UserError, match="no encoding 'latin-99'"):
        load(tmp_path / "t.csv", encoding="latin-99")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "0 rows of data"),
        (CLEAN.replace("-0.25", "1O.5"), "Row 3, column 'a': '1O.5' is not a number"),
        (BODY.replace("0.5,1200", "about 0.5,1200"), "Row 1 may be column names or data"),
        (CLEAN.replace("2.25", "2.2S"), "Row 3, column 'y': '2.2S'"),
        (CLEAN.replace("0.75,9", "inf,9"), "Row 5, column 'a' is infinite"),
        (GERMAN.replace("0,75", "0.75", 1), "Row 5, column 'a': '0.75' has another decimal mark"),
        (CLEAN.replace("2.25", "2,25"), "Row 3 has 5 cells, but the table has 4"),
        (CLEAN.replace(",", " ").replace("1300.5", ""), "Row 3 has 3 cells"),
        (CLEAN.replace("sand", '"sand', 1), "Row 3 opens a quotation mark"),
        (CLEAN.replace("sand", '"'), "Row 3 opens a quotation mark"),
        (CLEAN.replace("soil", "a"), "Several columns are named 'a'"),
        ("p,q,r,s\n" + CLEAN, "Rows 1 and 2 both look like column names"),
        ("a,y\n1,2\n2,3\n\nb,z,q\n1,2,3\n4,5,6\n7,8,9\n", "Rows 1 and 5 both look like"),
        (b"PK\x03\x04 cut short", "not an xlsx workbook"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "an R data file"),
        (gzip.compress(b"X\n\0\0\0\3"), "an R data file"),
        (lzma.compress(CLEAN.encode()), "an archive"),
        (gzip.compress(CLEAN.encode())[:-20], "cannot be read"),
        ('[{"a": 1, "y": 2}]', "JSON"),
        (f"{HEADER}\n" + BODY.replace("-0.25,1300.5,sand,2.25", "oops,oops,oops,oops"), "Row 3,"),
        (b"PAR1 cut short", "cannot be read"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx or CSV"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text, xlsx"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, message):
    with pytest.raises(UserError, match=f"t.csv: .*{message}"):
        load(tmp_path / "t.csv", content)


def test_a_missing_file(tmp_path):
    with pytest.raises(UserError, match="no such file"):
        load(tmp_path / "t.csv")
