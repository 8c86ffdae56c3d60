"""Tables as people save them give the clean file's result, or a message that names the cause."""

import csv
import re
import unicodedata
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lecturekit as lk
from lecturekit.errors import DataError, ParameterError
from lecturekit.tables import cells

CLEAN = "site,depth,count\nÉvora,1.5,1200\nOslo,-0.25,35\nLima,12,7\n"
TABLE = {"site": ["Évora", "Oslo", "Lima"], "depth": [1.5, -0.25, 12], "count": [1200, 35, 7]}
CONTINENTAL = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, name="my data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return lk.read_table(path, **options).to_dict("list")

    return read


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.XLSX")
        return tmp_path / "book.XLSX"

    return save


SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark, Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Macintosh": CLEAN.replace("\n", "\r"),
    "double spaced": CLEAN.replace("\n", "\r\r\n"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "tabs": CLEAN.replace(",", "\t"),
    "padded": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "decimal commas": CONTINENTAL,
    "thousands points": CONTINENTAL.replace("1200", "1.200"),
    "thousands spaces": CONTINENTAL.replace("1200", "1\u00a0200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "typeset minus": CLEAN.replace("-", "−"),
    "Excel's hint": "sep=;\n" + CONTINENTAL,
    "title": "Field survey\n" + CLEAN,
    "padded title": "Field survey;;\n;;\n" + CONTINENTAL,
    "title with commas": "Survey, spring, north\n\n" + CLEAN,
    "facts above": "Author:,Ann Lee\nYear:,2026\n\n" + CLEAN,
    "comments": "# made by a, b, c\n" + CLEAN + "# the end\n",
    "blank rows": CLEAN.replace("Oslo", "\n,,\n  \nOslo") + "\n,,\n",
    "repeated header": CLEAN.replace("Lima", "site,depth,count\nLima"),
    "pasted with its fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_saved_form_gives_the_clean_table(read, form):
    assert read(SAVED_AS[form]) == TABLE


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("x\n1.234\n2.345\n", [1.234, 2.345]),
        ("x\n5,5\n6\n4,88\n", [5.5, 6, 4.88]),
        ('x\n"5,5"\n"4,88"\n', [5.5, 4.88]),
        ("Survey, spring\n\nx\n5,5\n6\n", [5.5, 6]),
        ("Field survey\n\nx\n1\n2\n", [1, 2]),
        ("x\n1e-3\n2E+2\n", [0.001, 200]),
    ],
)
def test_one_column(read, content, values):
    assert read(content) == {"x": values}


@pytest.mark.parametrize(
    ("content", "message", "options", "table"),
    [
        ('x,y\n"1,234",1\n', "'1,234' on line 2.*1234 or 1.234",
         {"decimal": "."}, {"x": [1234], "y": [1]}),
        ("x;y\n1.234;1\n", "'1.234' on line 2", {"decimal": ","}, {"x": [1234], "y": [1]}),
        ("x\n735\n1.459\n", "'1.459' on line 3", {"decimal": ","}, {"x": [735, 1459]}),
        ("x\n5,5\n4,88\n", "'5,5' on line 2.*decimal=", {"decimal": ","}, {"x": [5.5, 4.88]}),
        ("x, cm\n5,5\n4,8\n", "'5,5' on line 2", {"decimal": ","}, {"x, cm": [5.5, 4.8]}),
        ("x, y\n5,5\n4,8\n", "separator=", {"separator": ","}, {"x": [5, 4], "y": [5, 8]}),
        ("3.5\n4.5\n", "line 1.*'3.5'.*names=", {"names": ["x"]}, {"x": [3.5, 4.5]}),
        ("1.5,2\n3,4\n", "line 1.*names=", {"names": ["x", "y"]}, {"x": [1.5, 3], "y": [2, 4]}),
        ("a,2025\nb,4\n", "header=1", {"header": 1}, {"a": ["b"], "2025": [4]}),
        ("a,x\nb,4\nTotal,4\n", "line 3, 'Total'.*last=2", {"last": 2}, {"a": ["b"], "x": [4]}),
        ("x\n1\n2\n<5\n", "line 4 has '<5'.*text=", {"text": ["x"]}, {"x": ["1", "2", "<5"]}),
        ("x\né\n".encode("utf-16-le"), "not plain text.*encoding",
         {"encoding": "utf-16-le"}, {"x": ["é"]}),
    ],
)  # fmt: skip
def test_an_ambiguity_is_named_and_an_option_settles_it(read, content, message, options, table):
    with pytest.raises(DataError, match=f"my data.csv.*{message}"):
        read(content)
    assert read(content, **options) == table


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", "empty"),
        ("x,y\n", "no rows of data"),
        ("x,x\n1,2\n", "two columns are named 'x'"),
        ("x,y\n1,2\n3,4\n5,6,7\n", "line 4 has 3 cells"),
        ('id,name\n1,"Ann\n2,Bob\n', "line 2 has a quotation mark"),
        ("x;y\n1,5;1\n2.5;2\n", "'1,5' on line 2 and '2.5' on line 3"),
        ("wait time\nabout 5\n1\n2\n", "line 2 has 'about 5'"),
        ("x\nlost\n1\n2\n", "line 2 has 'lost'"),
        ("x\n1\n2\nabout 5\n", "line 4 has 'about 5'"),
        ("x,y\na,1,2\nb,3,4\n", "line 1 has too few names"),
    ],
)
def test_a_faulty_file_is_refused_by_its_cause(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "#N/A", "-", "-999"])
def test_a_missing_value_is_kept_and_named(read, gap):
    with pytest.warns(UserWarning, match="'y' has no value on line 4"):
        table = read(f"x,y\n\n1,2.5\n3,{gap}\n", missing=["-999"])
    assert str(table) == "{'x': [1, 3], 'y': [2.5, nan]}"


@pytest.mark.parametrize(
    ("content", "message", "values"),
    [
        ("x, y\n1, 2\n3, 4\n5\n", "'y' has no value on line 4", "[1, 3, 5]"),
        ("x\n1\n\n2\n", "missing value: line 3", "[1, 2]"),
        ('x\n""\n1\n2\n', "missing value: line 2", "[1, 2]"),
        ('x\n1\n2\n""\n', "no value on line 4", "[1.0, 2.0, nan]"),
        ("Field survey\nx\n1\n2\n", "'x', on line 2, as the header", "[1, 2]"),
        ("x,y\n1,2\n3,4\n\nTaken from the census\n", "note: line 5", "[1, 3]"),
        ("x\n1\n2\nSource: the census\n", "note: line 4", "[1, 2]"),
    ],
)
def test_whatever_might_have_been_a_value_is_named(read, content, message, values):
    with pytest.warns(UserWarning, match=message):
        assert str(read(content)["x"]) == values


def test_ids_and_labels_survive(read):
    table = read("id,card,country\n007,12345678901234567890,NA\n120,5,NO\n")
    assert table == {
        "id": ["007", "120"],
        "card": ["12345678901234567890", "5"],
        "country": ["NA", "NO"],
    }


def test_a_roster_read_as_text_loses_no_cell_and_no_student(read):
    roster = 'Class list\n\nID,Name\n12,"Lee, Ann"\n1e5,=1+1\n34,\n,Bob Ray\n'
    table = {"ID": ["12", "1e5", "34", ""], "Name": ["Lee, Ann", "=1+1", "", "Bob Ray"]}
    assert read(roster, text=True) == table
    assert read("id,name\n\nab,Ann\n\ncd,Bob\n", text=True)["id"] == ["ab", "cd"]


def test_a_workbook_with_a_title_notes_and_numbers_typed_as_text(workbook):
    rows = [["Field survey"], [], [None, "x", "y", "day"]]
    rows += [[None, 1.234, "2,5", datetime(2026, 3, 1)], [], [None, 735, 3.5, datetime(2026, 3, 2)]]
    path = workbook(Notes=[["Read this first"]], Data=rows)
    table = {"x": [1.234, 735], "y": [2.5, 3.5], "day": ["2026-03-01", "2026-03-02"]}
    assert lk.read_table(path).to_dict("list") == table


def test_a_workbook_keeps_the_zeros_that_it_shows(workbook):
    path = workbook(Data=[["id"], [42], [12345]])
    book = openpyxl.load_workbook(path)
    book["Data"]["A2"].number_format = "00000"
    book.save(path)
    assert list(lk.read_table(path)["id"]) == ["00042", "12345"]


def test_a_workbook_with_two_tables_needs_a_choice(workbook):
    path = workbook(A=[["x"], [1]], B=[["x"], [2]])
    with pytest.raises(DataError, match=r"\['A', 'B'\].*sheet="):
        lk.read_table(path)
    assert list(lk.read_table(path, sheet="B")["x"]) == [2]
    with pytest.raises(ParameterError, match="no sheet named 'C'"):
        lk.read_table(path, sheet="C")


def test_other_kinds_of_file_and_bad_options(read, tmp_path):
    with pytest.raises(DataError, match="not an xlsx workbook"):
        read(CLEAN, "renamed.xlsx")
    with pytest.raises(DataError, match="Save it as xlsx"):
        read(CLEAN, "old.xls")
    with pytest.raises(FileNotFoundError, match="absent"):
        lk.read_table(tmp_path / "absent.csv")
    for name, value in {"decimal": ";", "separator": ", ", "header": 0, "text": ["z"]}.items():
        with pytest.raises(ParameterError, match=name):
            read(CLEAN, **{name: value})


def test_the_limits(read, workbook, monkeypatch):
    with pytest.raises(DataError, match="more than 50,000,000 bytes"):
        read(bytes(50_000_001))
    path = workbook(Data=[["x"], [1]])
    monkeypatch.setattr("lecturekit.tables.workbook.MAX_BYTES", path.stat().st_size)
    with pytest.raises(DataError, match=r"more than .* bytes"):
        lk.read_table(path)  # it is the unpacked size that counts
    monkeypatch.setattr(cells, "MAX_CELLS", 11)
    with pytest.raises(DataError, match="more than 11 cells"):
        read(CLEAN)


def advice(read, content, **options):
    """Return the sets of options that the error offers, in its order."""
    with pytest.raises(DataError) as caught:
        read(content, **options)
    option = r"""\w+=(?:\d+|"[^"]*"|\[[^]]*\])"""
    offers = re.findall(rf"{option}(?:, (?:names|decimal)=(?:\S+\"|\[[^]]*\]))?", str(caught.value))
    return [eval(f"dict({offer})") for offer in offers]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("word", ["é", "Zoë", "Søren", "£", "€", "°C", "µg", "O’Brien", "Šimon"])
def test_excels_encodings_are_read(read, encoding, word):
    content = f"name\t{word}\r\n{word}\t2\r\n".encode(encoding)
    assert read(content) == read(content, encoding=encoding) == {"name": [word], word: [2]}


def test_a_named_encoding_is_obeyed(read):
    assert read("x\nИван\n".encode("cp1251"), encoding="cp1251") == {"x": ["Иван"]}
    with pytest.raises(DataError, match="not utf-8 text"):
        read("x\né\n".encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "table"),
    [
        ("x y\n1 200\n2 350\n3 410\n", {"x": [1, 2, 3], "y": [200, 350, 410]}),
        ("Trial 2026\n\nx y\n1 200\n2 350\n", {"x": [1, 2], "y": [200, 350]}),
        ("  x    y\n1.5   20\n  2    3\n", {"x": [1.5, 2], "y": [20, 3]}),
        ("x y\n1,5 2,5\n3,5 4,5\n", {"x": [1.5, 3.5], "y": [2.5, 4.5]}),
        ('"x" "y"\n"a" 1\n"b" 5\n', {"x": ["a", "b"], "y": [1, 5]}),
    ],
)
def test_spaces_between_cells_are_named(read, content, table):
    assert read(content, **advice(read, content)[0]) == table


def test_spaces_within_one_column(read):
    content = "river length\n1 200\n2 350\n"
    assert read(content, **advice(read, content)[1]) == {"river length": [1200, 2350]}
    for name in ("length", "length (km)"):
        assert read(f"{name}\n1 200\n2 350\n") == {name: [1200, 2350]}
    assert read("body mass\n4 kg\n5 kg\n") == {"body mass": ["4 kg", "5 kg"]}
    assert read("full name\nAnn Lee\nBob Ray\n") == {"full name": ["Ann Lee", "Bob Ray"]}
    assert read("1 200\n2 350\n", names=["x", "y"]) == {"x": [1, 2], "y": [200, 350]}


def test_each_reading_of_a_comma_can_be_had(read):
    content = "x, y\n1,200\n2,350\n"
    tables = [{"x, y": [1.2, 2.35]}, {"x, y": [1200, 2350]}, {"x": [1, 2], "y": [200, 350]}]
    assert [read(content, **options) for options in advice(read, content)] == tables


@pytest.mark.parametrize(
    ("labels", "foot"),
    [
        *(("123", foot) for foot in ["\n6,33", "6,33", "\n,33", ",33", "\n6,33\n2,11"]),
        *(
            (labels, foot)
            for labels in ["123", "abc", ["Oslo", "Lima", "Santiago"]]
            for foot in [
                "Summe,33",
                "Ukupno,33",
                "المجموع,33",
                "Total,33\nMean,11",
                "Mean,11\nSD,1\nTotal,33",
                "Ukupno,33\nMean,11",
                "\nUkupno,33\nProsjek,11",
            ]
        ),
    ],
)
def test_totals_are_named_and_the_advice_leaves_them_all_out(read, labels, foot):
    content = "x,y\n{},10\n{},12\n{},11\n".format(*labels) + foot
    assert read(content, **advice(read, content)[0])["y"] == [10, 12, 11]


def test_totals_with_decimal_commas_can_be_left_out_or_kept(read):
    content = "x;y\nOslo;1.200,5\nLima;3,25\nViso;1.203,75\n"
    without, kept = (read(content, **options)["y"] for options in advice(read, content))
    assert (without, kept) == ([1200.5, 3.25], [1200.5, 3.25, 1203.75])


@pytest.mark.parametrize(
    "rows",
    [
        "1 2 3",
        "1 2 3 6",
        "100 200 300",
        "0 0 1 0 1",
        "1 1 2 3 5 8",
        "2 -3 1 4 -1 -2 1",
        "1,2 2,4 3,6",
        "1,10 2,20 3,30",
        "a,1 b,2 c,3 d,6",
        "Ann,100 Bob,200 Carl,300",
        "1,10 2,12 3,11 4,33",
        "1,10 2,12  3,11",
    ],
)
def test_a_sum_by_chance_is_data(read, rows):
    header = "x,y" if "," in rows else "x"
    assert len(read("\n".join([header, *rows.split(" ")]))["x"]) == len(rows.split())


@pytest.mark.parametrize("units", [",cm,kg", ",(cm),", "(name),[°C],[%]", "-,m/s,-"])
def test_a_row_of_units_is_left_out_and_named(read, units):
    with pytest.warns(UserWarning, match="units.*line 2"):
        assert read(CLEAN.replace("\n", f"\n{units}\n", 1)) == TABLE


def test_units_that_could_be_a_value_get_advice_that_keeps_the_names(read):
    content = "mass\nkg\n1\n2\n"
    assert read(content, **advice(read, content)[0]) == {"mass": [1, 2]}


def test_each_way_with_words_among_numbers_works(read):
    content = "x\n1\n2\n4\n<5\nlost\n"
    end, missing, text = advice(read, content)
    assert read(content, **end) == {"x": [1, 2, 4]}
    assert read(content, **text) == {"x": ["1", "2", "4", "<5", "lost"]}
    with pytest.warns(UserWarning, match="lines 5, 6"):
        assert str(read(content, **missing)) == "{'x': [1.0, 2.0, 4.0, nan, nan]}"


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    rows=st.lists(
        st.tuples(
            st.text('ab ,;"|\t\né', max_size=6).map(lambda middle: f"a{middle}z"),
            st.floats(allow_nan=False, allow_infinity=False),
        ),
        min_size=1,
        max_size=8,
    ),
    dialect=st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]),
)
def test_what_the_csv_module_writes_is_read_back_exactly(tmp_path_factory, rows, dialect):
    separator, mark = dialect
    rows = [*rows, ("last", 0.5)]
    path = tmp_path_factory.getbasetemp() / "round trip.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerows([("label", "x"), *((s, repr(x).replace(".", mark)) for s, x in rows)])
    table = lk.read_table(path, last=100)  # some of these rows are the sum of those above
    assert list(table.itertuples(index=False, name=None)) == rows
