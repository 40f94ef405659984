from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from o2b_ref.reference import InputError
from o2b_ref.training.readers import libsvm, sources
from o2b_ref.training.readers.sources import Source

from .reading import dataset, read

SOURCE = Source(Path(__file__))  # only lends its name to errors


@pytest.mark.parametrize(
    ("text", "rows", "labels"),
    [
        ("1 3:1 1:2\n-1 2:1", [[2, 0, 1], [0, 1, 0]], ["1", "-1"]),
        ("# head\n1 qid:7 1:2 # 9:9\n\n-1 2:1\n-1", [[2, 0], [0, 1], [0, 0]], ["1", "-1", "-1"]),
        ("+1\t1:+.5  2:1e-3 \n1.0 1:−2\n1 1:5.\n0 2:-0", [[0.5, 0.001], [-2, 0], [5, 0], [0, 0]], ["+1"] * 3 + ["0"]),
        ("spam 1:1\nham 1:2", [[1], [2]], ["spam", "ham"]),
    ],
)
def test_legal_forms(tmp_path, text, rows, labels):
    assert read(tmp_path, text) == (rows, labels)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 2:1 2:3", "the index 2 occurs twice"),
        ("1 4:", "'4:' is missing"),
        ("1 1:nan", "'1:nan' is a missing value"),
        ("1 1:-inf", "'1:-inf' is not finite"),
        ("1 1:1e999", "'1:1e999' is past the limit"),
        ("1 1:1_0", "'1:1_0' is not a number"),
        ("1 1:1,500", "decimal point"),
        ("1 1:2:3", "'1:2:3' is not a number"),
        ("1 -1:2", "'-1:2' is not index:value"),
        ("1 1:1 7", "'7' is not index:value"),
        ("1 1234567890123456:1", "limit of 15 digits"),
        ("1:1 2:1", "the label is missing"),
        ("2.5 1:1", "'2.5' is a third class"),
    ],
)
def test_a_fault_names_its_line_and_token(tmp_path, line, message):
    with pytest.raises(InputError, match=f"data:3: .*{message}"):
        read(tmp_path, f"1 1:1\n-1 1:2\n{line}\n")


def test_a_huge_index_costs_no_memory(tmp_path):
    data = dataset(tmp_path, "1 4000000000:1\n-1 7:1")
    assert (data.width, data.features.indices.tolist(), data.take_rows().X.shape) == (
        4_000_000_000,
        [7, 4 * 10**9],
        (2, 2),
    )


def test_skipped_lines_still_count(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "BLOCK", 8)
    assert read(tmp_path, "a b\nc d\ne\n1 1:1\n-1 1:2\n", skip_rows=3) == ([[1], [2]], ["1", "-1"])
    with pytest.raises(InputError, match="data:5: "):
        read(tmp_path, "a b\nc d\ne\n1 1:1\n-1 1:\n", skip_rows=3)


@pytest.mark.parametrize("digits", [3, 20])
def test_scikit_learn_reads_the_same_bits(tmp_path, monkeypatch, digits):
    monkeypatch.setattr(sources, "BLOCK", 1000)
    random, path = np.random.default_rng(0), str(tmp_path / "theirs")
    X = random.normal(size=(200, 15)).round(digits) * (random.random((200, 15)) < 0.3)
    dump_svmlight_file(X, random.choice([-1, 1], 200), path, comment="a header", query_id=np.arange(200))
    expected, labels = load_svmlight_file(path)
    assert read(tmp_path, Path(path).read_bytes()) == (expected.toarray().tolist(), [f"{y:.0f}" for y in labels])


def content(chunk):
    labels = [chunk.spellings[code] for code in chunk.codes]
    return chunk.X.indptr.tolist(), chunk.X.indices.tolist(), chunk.X.data.tolist(), chunk.lines.tolist(), labels


VALUES = st.from_regex(r"-?[0-9]{0,9}\.?[0-9]{1,9}", fullmatch=True) | st.floats(-1e99, 1e99).map(repr)
ROWS = st.dictionaries(st.integers(0, 10**15 - 1), VALUES, min_size=1, max_size=4).map(
    lambda row: "-1" + "".join(f" {index}:{value}" for index, value in sorted(row.items())) + "\n"
)


@pytest.mark.slow
@given(st.lists(ROWS, min_size=1, max_size=4).map("".join))
def test_both_parsers_read_a_regular_block_alike(text):
    assert content(libsvm.regular_block(1, text.encode())) == content(libsvm.any_block(1, text.encode(), SOURCE))


@settings(max_examples=1000)
@given(
    st.lists(st.sampled_from([*"0129.-+e:#_,x \t\n\x0c", "qid:", " 3:1", " 5:", "nan", "\n1"]), max_size=9).map("".join)
)
def test_the_quick_parser_accepts_nothing_that_the_careful_one_reads_otherwise(noise):
    block = f"1 1:1{noise}\n".encode()
    quick = libsvm.regular_block(1, block)
    assert quick is None or content(quick) == content(libsvm.any_block(1, block, SOURCE))


@pytest.mark.parametrize("rows", [2, 2000])
@pytest.mark.parametrize("tail", ["1,0.5,2\n-1,0.7,3\n", "1;0,5;2\n", "1|2|3\n", "a,b,label\n1,2,1\n", "1\t0.5\t2\n"])
def test_a_file_that_turns_into_a_table(tmp_path, tail, rows):
    with pytest.raises(InputError, match=r"data:271: .*(row of a table|is not index:value)"):
        read(tmp_path, "+1 1:0.7 2:1\n-1 1:0.5 3:1\n" * 135 + tail * rows)


@pytest.mark.parametrize(
    ("text", "line"),
    [("1,2,a\n3,4,b\n" * 9 + "1 1:5\n-1 2:6\n", 19), ("Both files\n1 1:5\n" + "1,2,a\n3,4,b\n" * 9, 2)],
)
def test_its_rows_are_no_title_or_footer_of_a_table(tmp_path, text, line):
    with pytest.raises(InputError, match=f"data:{line}: .*LIBSVM row"):
        read(tmp_path, text)


KERNEL = ["1 0:1 1:4 2:6 3:1", "-1 0:2 1:6 2:18 3:0", "1 0:3 1:1 2:0 3:1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n".join(KERNEL), ":1: .*precomputed kernel"),
        ("\n".join(KERNEL[::-1]), ":1: .*precomputed kernel"),
        ("\n".join(KERNEL[1:]), ":1: .*precomputed kernel"),
        ("\n".join(KERNEL).replace(" 3:0", "").replace(" 2:0", ""), ":1: .*precomputed kernel"),
        ("\n".join(KERNEL).replace("1:6", "1:7"), ":1: .*precomputed kernel"),
        ("1 0:? 1:2 2:0 3:1", ":1: .*precomputed kernel"),
        ("1,2 1:1\n2,3 2:1\n", ":1: '1,2' .*multi-label"),
        ("1.0,2.0 1:1\n2.0,3.0 2:1\n", ":1: .*multi-label"),
        ("1, 2 1:1\n2, 3 2:1\n", ":1: .*multi-label"),
        ("1 1:1\n2 2:1\n1,0 1:1\n", ":3: '1,0' .*multi-label"),
        ("1 1:1\n2 2:1\n1,2\n", ":3: .*multi-label"),
        ("news,sport 1:1\nnews,art 2:1\n", ":1: .*multi-label"),
        ("1 cost:2 1:1\n-1 cost:0.5 1:2\n", ":1: 'cost:2' is SVMlight's cost"),
        ("1 1:1\n-1 qid:3 1:2 cost:2\n", ":2: 'cost:2' is SVMlight's cost"),
        ("1 sid:1 1:1\n-1 sid:2 1:2\n", ":1: 'sid:1' is SVMlight's slack"),
    ],
)
def test_an_extension_of_the_format_is_refused_by_name(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("shape", [(3, 3), (40, 6), (6, 40)])
def test_index_0_may_hold_whole_numbers(tmp_path, shape):
    X = np.random.default_rng(0).integers(1, 9, shape)
    X[:, 0] = np.arange(1, shape[0] + 1)[:: 1 if shape[0] >= shape[1] else -1]
    dump_svmlight_file(X, np.arange(shape[0]) % 2, path := str(tmp_path / "theirs"))
    assert read(tmp_path, Path(path).read_bytes())[0] == X.tolist()


@pytest.mark.parametrize("stray", ["```", "END", "---"])
def test_text_around_the_rows_is_no_class(tmp_path, stray):
    rows = "1 1:1\n-1 1:2\n" * 3
    with pytest.raises(InputError, match=f"data:1: '{stray}' has no features on any line"):
        read(tmp_path, f"{stray}\n{rows}{stray}\n")


def test_a_class_of_rows_without_features_may_be_a_number_or_have_an_entry(tmp_path):
    rows = "1 1:1\n2 1:2\n" * 2
    assert dataset(tmp_path, f"{rows}3\n3\n").classes == ("1", "2", "3")
    assert dataset(tmp_path, f"{rows}blank\nblank 1:0\n").classes == ("1", "2", "blank")
