"""More than two classes, for the losses that tell one class from the rest."""

import pytest

from o2b_ref.reference import InputError
from o2b_ref.training.datasets import Dataset, against_rest
from o2b_ref.training.options import ReadOptions
from o2b_ref.training.readers.sources import Source

from .reading import dataset, saved

THREE = "1,c\n2,a\n3,b\n4,a\n5,b\n6,c\n7,c\n"


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_each_class_can_stand_against_the_rest(tmp_path, loss):
    with Source(saved(tmp_path, THREE)) as source:
        data = Dataset(source, ReadOptions(), loss=loss)
        assert (data.loss, data.classes, data.class_rows) == (loss, ("a", "b", "c"), (2, 2, 3))
        rows = data.take_rows(numbered=True)
        assert rows.y.tolist() == [2, 0, 1, 0, 1, 2, 2]
        assert against_rest(rows, 1).y.tolist() == next(data.chunks(1)).y.tolist() == [-1, -1, 1, -1, 1, -1, -1]
        with pytest.raises(InputError, match="3 classes"):
            data.take_rows()


def test_a_constant_first_column_is_no_rival_for_the_label(tmp_path):
    assert len(dataset(tmp_path, "".join(f"0,{i},{i % 10}\n" for i in range(40))).classes) == 10


@pytest.mark.parametrize("measure", [lambda i: i / 7, lambda i: 100 + 3 * i])
def test_measurements_are_no_classes(tmp_path, measure):
    with pytest.raises(InputError, match="--loss squared"):
        dataset(tmp_path, "".join(f"{i},{measure(i)}\n" for i in range(40)))


def labelled(*spellings):
    return "".join(f"{i},{spelling}\n" for i, spelling in enumerate(spellings * 2, 5))


@pytest.mark.parametrize("labels", ["any", "many"])
@pytest.mark.parametrize("others", [("yes",), ("yes", "no"), ("1", "0"), ("a", "b", "c")])
@pytest.mark.parametrize("marker", ["NA", "na", "N/A", "n.a.", "<NA>", "NaN", "NULL", r"\N", "#N/A", "?", "ＮＡ"])
def test_a_missing_label_is_no_class(tmp_path, marker, others, labels):
    with (
        Source(saved(tmp_path, labelled(*others, marker))) as source,
        pytest.raises(InputError, match=f"data:{len(others) + 1}: the label is missing"),
    ):
        Dataset(source, ReadOptions(), loss="multiclass" if labels == "many" else None)


@pytest.mark.parametrize("text", ["yes 1:1\nno 1:2\nNA 1:3\nNA 1:4\n", "a\tD\nb\tN\nc\tNA\n\nd\tNA\n"])
def test_nor_is_it_one_in_the_other_formats(tmp_path, text):
    with Source(saved(tmp_path, text)) as source, pytest.raises(InputError, match="data:3: the label is missing"):
        Dataset(source, ReadOptions(), loss=None)


@pytest.mark.parametrize("marker", ["-", ".", "None", "missing"])
def test_a_placeholder_is_doubted_as_a_third_class(tmp_path, marker):
    with pytest.raises(InputError, match="data:3: the label is missing"):
        dataset(tmp_path, labelled("0", "1", marker))
    with pytest.raises(InputError, match=r"data:3: the label is missing.*--loss multiclass"):
        dataset(tmp_path, labelled("yes", "no", marker))
    assert len(dataset(tmp_path, labelled("Mild", "Severe", marker)).classes) == 3
    with pytest.raises(InputError, match="data:11: the label is missing"):
        dataset(tmp_path, labelled(*["spam", "ham"] * 5, marker))
    with Source(tmp_path / "data") as source:
        assert marker in Dataset(source, ReadOptions(), loss="multiclass").classes


@pytest.mark.parametrize(
    "classes", [("+", "-"), ("0", "+", "-"), ("K", "Na"), ("None", "Some"), ("bad", "mild", "none")]
)
def test_classes_that_resemble_a_missing_label(tmp_path, classes):
    assert dataset(tmp_path, labelled(*classes)).classes == classes
