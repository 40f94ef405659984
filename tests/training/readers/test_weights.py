"""A table's column of sample weights."""

import pytest

from o2b_ref.reference import InputError
from o2b_ref.training.readers import tables

from .reading import dataset

TABLE = "x,kind,w\n1,a,2\n2,b,0\n3,a,0.5\n"


@pytest.mark.parametrize("text", [TABLE, TABLE.replace(",", ";").replace(".", ",")])
@pytest.mark.parametrize("column", ["w", "3", "last"])
def test_the_weights_are_neither_feature_nor_label(tmp_path, monkeypatch, text, column):
    monkeypatch.setattr(tables, "CHUNK_CELLS", 6)
    data = dataset(tmp_path, text, weight_column=column)
    assert data.sample_weights.tolist() == [2, 0, 0.5]
    assert (data.classes, data.take_rows().X.tolist()) == (("a", "b"), [[1], [2], [3]])


def test_a_column_holds_weights_only_if_it_is_named(tmp_path):
    data = dataset(tmp_path, "weight,kind\n70,a\n80,b\n")
    assert (data.sample_weights, data.width) == (None, 1)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE + "4,b,-1\n", {}, r":5: the weight '-1' in column 3 \('w'\) is negative"),
        (TABLE + "4,b,\n", {}, ":5: the empty cell in column 3"),
        (TABLE + "4,b\n", {}, ":5: the empty cell in column 3"),
        (TABLE + "4,b,inf\n", {}, ":5: 'inf' .* not finite"),
        ("x,kind,w\n1,a,0\n2,b,0\n", {}, "every row has the weight 0"),
        (TABLE, {"label_column": "w"}, "also the label"),
        (TABLE, {"ignore": ("w",)}, "also to be ignored"),
        ("x,kind\n1,a\n2,b\n", {}, "--weight-column 'w' matches no column"),
        ("1 1:1\n0 1:2\n", {}, "--weight-column is for tables"),
        ("a\tD\n\nb\tN\n", {}, "--weight-column is for tables"),
    ],
)
def test_a_faulty_weight_names_its_cause(tmp_path, text, options, message):
    with pytest.raises(InputError, match=message):
        dataset(tmp_path, text, weight_column="w", **options)
