"""A model's columns in the file to predict, and tables of many columns."""

import sys

import pytest

from o2b_ref.reference import InputError
from o2b_ref.training.options import ReadOptions
from o2b_ref.training.readers.datafiles import DataFile
from o2b_ref.training.readers.sources import Source

from .reading import dataset, saved


def predicted(folder, header, text, **options):
    trained = dataset(folder, f"{header}\n1,2,yes\n3,4,no\n").file.table.columns
    with Source(saved(folder, text, "new")) as source:
        return next(DataFile(source, ReadOptions(**options), trained, "csv").chunks()).X.tolist()


@pytest.mark.parametrize(
    ("header", "text", "message"),
    [
        ("a,b,label", "B_cm,A_cm\n6,5", "column named 'a', and the file has none.*--skip-rows 1"),
        ("a,b,label", "p,q,label\n6,5,no", "column named 'a'"),
        ("a,b,label", "Title\na,B_cm\ncm,cm\n5,6", "column named 'b'.*--skip-rows 3"),
        ("a,b,label", "a,b,a\n5,6,7", "column named 'a', and the file has 2"),
        ("a,a,label", "a,b\n5,6", r"column 2 \('b'\) stands where the training file has 'a'"),
        ("a,,label", "b,c\n5,6", r"column 1 \('b'\) stands where"),
    ],
)
def test_names_that_do_not_match_are_an_error(tmp_path, header, text, message):
    with pytest.raises(InputError, match=message):
        predicted(tmp_path, header, text)


@pytest.mark.parametrize(
    ("header", "text", "options"),
    [
        ("a,b,label", " B ,A\n6,5", {}),
        ("a,b,label", "A_cm,B_cm\n5,6", {"skip_rows": 1}),
        ("a,b,label", "5,6", {}),
        ("", "p,q\n5,6", {}),
        ("a,a,label", "a,a\n5,6", {}),
        ("a,a,label", "class,A,A\nno,5,6", {}),
    ],
)
def test_names_that_match_or_are_absent(tmp_path, header, text, options):
    assert predicted(tmp_path, header, text, **options) == [[5, 6]]


def test_the_work_is_linear_in_the_number_of_named_columns(tmp_path):
    def calls(width):
        names = [f"x{j}" for j in range(width)]
        text = ",".join([*names, "label"]) + "".join("\n" + f"{i}.5," * width + "ab"[i % 2] for i in range(4))
        options, events = ReadOptions(ignore=tuple(names[::4])), []
        sys.setprofile(lambda *_: events.append(None))
        try:
            trained = dataset(tmp_path, text, ignore=options.ignore).file.table.columns
            with Source(tmp_path / "data") as source:
                DataFile(source, options, trained, "csv")
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(800) < 4.4 * calls(200)
