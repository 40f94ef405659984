import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref.reference import InputError, LimitError
from o2b_ref.training.readers import tables

from .reading import dataset, read

BODY = "1.5,-2,spam\n0.25,1200.5,ham\n3,4,spam\n"
HEAD = "a,b,kind\n"
CLEAN = [[1.5, -2], [0.25, 1200.5], [3, 4]], ["spam", "ham", "spam"]
GERMAN = BODY.replace(",", ";").replace(".", ",")

ORDINARY = {
    "no header": BODY,
    **{f"separator {mark!r}": (HEAD + BODY).replace(",", mark) for mark in (";", "\t", "|", " ", "   ", ", ", " ; ")},
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": '"1,5",-2,spam\n"0,25","1200,5",ham\n3,4,spam\n',
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1\u202f200"),
    "thousands commas": BODY.replace("1200.5", '"1,200.5"'),
    "typographic minus": BODY.replace("-", "−"),
    "Excel's first line": "sep=;\n" + GERMAN,
    "titles": "Results, May\n\nRows,3\n,,\n" + HEAD + BODY,
    "a padded title": "Results,,\n" + HEAD + BODY,
    "a title and no header": "Results\n" + BODY,
    "groups and units": "size,,\n" + HEAD + "cm,kg,\n" + BODY,
    "empty rows": HEAD + BODY.replace("\n", "\n\n,,\n"),
    "trailing separators": (HEAD + BODY).replace("\n", ",,\n"),
    "an empty first column": "".join(f",{line}\n" for line in (HEAD + BODY).split()),
    "a footer": HEAD + BODY + "\nSource: survey\n",
    "comments": "# made by hand\n" + BODY.replace("ham\n", "ham\n# 9,9,ham\n"),
    "NumPy's header": "# a,b,kind\n" + BODY,
    "two files joined": HEAD + BODY.replace("ham\n", "ham\n\ufeff" + HEAD),
    "pandas' index": ",a,b,kind\n0,1.5,-2,spam\n1,0.25,1200.5,ham\n2,3,4,spam\n",
    "R's row names": '"a" "b" "kind"\n"1" 1.5 -2 "spam"\n"2" 0.25 1200.5 "ham"\n"3" 3 4 "spam"\n',
    "the label named first": "Class,a,b\nspam,1.5,-2\nham,0.25,1200.5\nspam,3,4\n",
    "y first": "y,x1,x2\nspam,1.5,-2\nham,0.25,1200.5\nspam,3,4\n",
    "NumPy's header, with spaces": "# label a b\nspam 1.5 -2\nham 0.25 1200.5\nspam 3 4\n",
    "numbered names and a label": "0,1,label\n" + BODY,
}


@pytest.mark.parametrize("form", ORDINARY)
def test_an_ordinary_file_reads_like_the_clean_one(tmp_path, form):
    assert read(tmp_path, ORDINARY[form]) == CLEAN


NUMBERED = "0,1,2\n" + "".join(f"{i % 2},{i}.5,{i}\n" for i in range(6))


@pytest.mark.parametrize(
    ("text", "message", "options", "first_row"),
    [
        (NUMBERED, ":1: .*--header or --no-header", {"header": True, "label_column": "1"}, [0.5, 0]),
        (NUMBERED, "--header", {"header": False, "label_column": "first"}, [1, 2]),
        ("1,5,5\n0,6,6\n1,7,7\n0,8,8\n", "column 1 could be the label; --label-column", {"label_column": "1"}, [5, 5]),
        ("label,target,x\n1,0,5\n0,1,6\n", "column 1 .* or column 2", {"label_column": "Target"}, [1, 5]),
        ("1,234\ta\n5\tb\n", ":1: .*1.234 or 1234; .*--decimal", {"decimal": "."}, [1234]),
        ("1.234;a\n5;b\n", ":1: .*1.234 or 1234; .*--decimal", {"decimal": "."}, [1.234]),
        ("x,note,y\n1,ok,a\n2,no,b\n", "column 2 .*holds text.*--ignore 2", {"ignore": ("note",)}, [1]),
        ("2020,2021,7\n" + "1,2,0\n3,4,1\n" * 2, "only here.*--header", {"header": True}, [1, 2]),
        ("1,2\n5,6,a\n7,8,b\n", ":1: the label is missing", {"skip_rows": 1}, [5, 6]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(tmp_path, text, message, options, first_row):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
    assert read(tmp_path, text, **options)[0][0] == first_row


@pytest.mark.parametrize("header", ["", HEAD])
@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,,ham", "empty cell in column 2"),
        ("NaN,1,ham", "'NaN' in column 1.* missing"),
        ("x,y,ham", "'x' in column 1.* not a number"),
        ("#DIV/0!,1,ham", "'#DIV/0!' in column 1"),
        ("1e999,1,ham", "past the limit"),
        ("1_0,1,ham", "not a number"),
        ("1,2,", "label is missing"),
        ("1,2,?", "label is missing"),
        ("1,2,3,ham", "4 cells"),
        ("1", "1 cells"),
        ('1,2,"a\nb"', "line break"),
    ],
)
def test_a_faulty_row_is_never_skipped(tmp_path, header, place, row, message):
    lines = BODY.splitlines()
    lines.insert(place, row)
    with pytest.raises(InputError, match=f"data:{place + 1 + bool(header)}: .*{message}"):
        read(tmp_path, header + "\n".join(lines))


@pytest.mark.parametrize(
    ("row", "message"),
    [("1,234\t\t2\ta", "decimal mark"), ("1\t5\t2\ta", "column 2 is empty above"), ("oops\n1\t\t2\ta", "stands alone")],
)
def test_rows_after_the_sample_are_held_to_its_layout(tmp_path, monkeypatch, row, message):
    monkeypatch.setattr(tables, "SAMPLE_CHARACTERS", 50)
    with pytest.raises(InputError, match=f"data:101: .*{message}"):
        read(tmp_path, "1\t\t2\ta\n3\t\t4\tb\n" * 50 + row)


def test_empty_cells_between_tabs_do_not_shift_the_columns(tmp_path):
    with pytest.raises(InputError, match="data:1: the empty cell in column 2"):
        read(tmp_path, "1\t\t2\ta\n3\t4\t\tb\n")


@pytest.mark.parametrize(
    ("text", "options", "rows", "labels"),
    [
        ("1,Y\n2,N\n3,N", {}, [[1], [2], [3]], ["Y", "N", "N"]),
        ("1,target\n2,decoy\n3,decoy", {}, [[1], [2], [3]], ["target", "decoy", "decoy"]),
        ('"a" "label"\n"1" 5 1\n"2" 6 0', {}, [[5], [6]], ["1", "0"]),
        ("Patient 1\t5\t1\nPatient 2\t6\t0", {"ignore": ("1",)}, [[5], [6]], ["1", "0"]),
        ("5\tType 1\n6\tType 2", {}, [[5], [6]], ["Type 1", "Type 2"]),
        ("a,sick,note\n5,1,ok\n6,0,\n7,0,", {"ignore": ("last",), "label_column": "-2"}, [[5], [6], [7]], list("100")),
        (",a,b\n0,5,1\n1,6,0\n2,7,0\n0,8,1", {}, [[5], [6], [7], [8]], list("1001")),
        ("2024-01-01 12:30,5,1\n2024-01-02 12:30:00,6,0", {"ignore": ("1",)}, [[5], [6]], ["1", "0"]),
        ("5,20240101 12:30,1\n6,20240102 9:05,0", {"ignore": ("2",)}, [[5], [6]], ["1", "0"]),
        ("# of rooms,a,b\n1,5,1\n2,6,0", {"ignore": ("# of rooms",)}, [[5], [6]], ["1", "0"]),
        ("C# 1:5 # a comment\nJava 1:6", {}, [[5], [6]], ["C#", "Java"]),
    ],
)
def test_text_that_looks_like_structure(tmp_path, text, options, rows, labels):
    assert read(tmp_path, text, **options) == (rows, labels)


def test_what_is_skipped_is_said(tmp_path):
    notes = " ".join(dataset(tmp_path, "Results\n" + ORDINARY["pandas' index"] + "The end\n").file.source.notes)
    assert [part in notes for part in ("line 1, 'Results'", "row names", "line 6, 'The end'")] == [True] * 3


def test_truth_values_are_features(tmp_path):
    assert read(tmp_path, "a,b\nTRUE,no\nFalse,yes\n") == ([[1], [0]], ["no", "yes"])


@pytest.mark.parametrize("labels", [("0", "1"), ("1", "2"), ("9", "10"), ("ham", "spam"), ("-1", "+1")])
@pytest.mark.parametrize("order", [1, -1])
def test_the_classes_do_not_depend_on_the_order_of_the_rows(tmp_path, labels, order):
    data = dataset(tmp_path, "\n".join([f"-1,{labels[0]}", f"1,{labels[1]}"][::order]))
    rows = data.take_rows()
    assert (data.classes, rows.X[:, 0].tolist()) == (labels, rows.y.tolist())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,a\n2,a", "every row has the label 'a'"),
        ("1,spam\n2,ham\n3,Spam", "differ only in case"),
        ("1,1\n2,0\n3,none\n4,none", "data:3: the label is missing"),
        ("1,1\n2,NA", "data:2: the label is missing"),
        ("1.5;a\n2,5;b", "data:2: '2,5' has another decimal mark than '1.5' on line 1"),
        (HEAD, "no row of numbers"),
    ],
)
def test_other_faults(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("form", ["csv", "libsvm"])
def test_scaling_over_many_chunks(tmp_path, monkeypatch, form):
    monkeypatch.setattr(tables, "CHUNK_CELLS", 20)
    monkeypatch.setattr("o2b_ref.training.readers.sources.BLOCK", 200)
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=50) * (random.random(50) < 0.5), 1e6 + random.random(50), np.full(50, 0.1)])
    if form == "csv":
        text = "".join(f"{a!r},{b!r},{c!r},{i % 2}\n" for i, (a, b, c) in enumerate(X.tolist()))
    else:
        entries = (" ".join(f"{j}:{x!r}" for j, x in enumerate(row) if x) for row in X.tolist())
        text = "".join(f"{i % 2} {row}\n" for i, row in enumerate(entries))
    standard = np.column_stack([((X - X.mean(0))[:, :2] / X.std(0)[:2]), np.zeros(50)])
    assert read(tmp_path, text, scaling="standard")[0] == pytest.approx(standard, abs=1e-7)
    scaled = X / np.abs(X).max(0)
    assert read(tmp_path, text, scaling="maxabs")[0] == pytest.approx(scaled)
    unit = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
    assert read(tmp_path, text, scaling="maxabs", normalise_rows=True)[0] == pytest.approx(unit)


def test_normalising_survives_zero_and_tiny_rows(tmp_path):
    expected = np.array([[0, 0], [-0.6, 0.8], [-1, 0]])
    for text in ("0,0,a\n-3e-200,4e-200,b\n-5,0,a", "a\nb 1:-3e-200 2:4e-200\na 1:-5"):
        assert read(tmp_path, text, normalise_rows=True)[0] == pytest.approx(expected)
    assert read(tmp_path, "5e-324," * 4 + "a\n1,1,1,1,b", normalise_rows=True)[0] == [[0.5] * 4] * 2


def test_centring_wide_sparse_rows_is_refused(tmp_path):
    with pytest.raises(LimitError, match="maxabs"):
        read(tmp_path, "".join(f"{i % 2} {i}:1\n" for i in range(1001)), scaling="standard")


@pytest.mark.parametrize("scaling", ["standard", "maxabs"])
@pytest.mark.parametrize("form", ["{},{!r},{}\n", "{2} 1:{0} 2:{1!r}\n"])
@pytest.mark.parametrize(("rows", "block"), [(3, 2**18), (1000, 2**18), (1000, 700), (5000, 2**14)])
@pytest.mark.parametrize("value", [14.62, -0.1])
def test_a_constant_column_is_constant_at_any_number_of_rows(tmp_path, monkeypatch, value, rows, block, form, scaling):
    monkeypatch.setattr(tables, "CHUNK_CELLS", block // 4)
    monkeypatch.setattr("o2b_ref.training.readers.sources.BLOCK", block)
    data = dataset(tmp_path, "".join(form.format(i + 5, value, i % 2) for i in range(rows)), scaling=scaling)
    assert data.features.divisors[1] == max(abs(value), scaling == "standard")
    assert set(data.take_rows().X @ np.array([0, 1])) == {0 if scaling == "standard" else np.sign(value)}


def test_rounding_is_no_spread_but_a_small_spread_is_kept(tmp_path):
    text = "".join(f"{(0.3, 0.1 + 0.2)[i % 2]!r},{1e9 + i % 2 / 8!r},{i % 2}\n" for i in range(1000))
    assert dataset(tmp_path, text, scaling="standard").features.divisors.tolist() == [1, 1 / 16]


def test_standard_scaling_has_the_bits_by_which_a_released_journal_knows_its_data(tmp_path):
    X = np.random.default_rng(0).normal(size=(256, 20))
    text = "".join(",".join(map(repr, [*row, i % 2])) + "\n" for i, row in enumerate(X.tolist()))
    features = dataset(tmp_path, text, scaling="standard").features
    assert (features.offsets.tolist(), features.divisors.tolist()) == (X.mean(0).tolist(), X.std(0).tolist())


CELLS = [*'0127.,;-+e_x#" \t\n\x0c\x85', "nan", "inf", "1e101", "TRUE", "−", "１", "\u00a0"]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), (" ", ".")]),
    st.integers(0, 4),
    st.lists(st.sampled_from(CELLS), max_size=3).map("".join),
)
def test_numpy_accepts_nothing_that_the_csv_module_reads_otherwise(tmp_path_factory, marks, place, noise):
    (separator, decimal), cells = marks, ["id", "1", "2", "3", "a"]
    text = "\n".join([separator.join(cells)] * 3)
    options = {"separator": separator, "decimal": decimal, "ignore": ("1",), "weight_column": "4"}
    table = dataset(tmp_path_factory.getbasetemp(), text[:-1] + "b", **options).file.table
    cells[place] = noise
    lines = f"{text}\n{separator.join(cells)}".split("\n")
    assert table._regular_chunk(lines[:3], 1) is not None
    if (quick := table._regular_chunk(lines, 1)) is not None:
        careful = table._chunk(list(table._rows(lines, 1)))
        np.testing.assert_equal(vars(quick), vars(careful))


def test_a_repeated_header_of_numbers_is_no_row(tmp_path):
    assert read(tmp_path, ("0,1,label\n" + BODY) * 2, header=True) == (CLEAN[0] * 2, CLEAN[1] * 2)
