"""Quotation marks that are left open or misplaced never cost a row."""

import pytest

from o2b_ref.reference import InputError
from o2b_ref.training.readers import tables

from .reading import dataset, read


def table(notes, form="{x},{note},{label}", rows=100):
    """With a header, so that row n is on line n + 1."""
    body = (form.format(x=n, note=notes.get(n, "fine"), label="ab"[n % 2]) for n in range(1, rows + 1))
    return "\n".join([form.format(x="x", note=notes.get(0, "note"), label="label"), *body]) + "\n"


FORMS = ["{x},{note},{label}", "{note};{x};{label}", "{label}\t{x}\t{note}"]


@pytest.mark.parametrize("sample", [50, tables.SAMPLE_CHARACTERS])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "notes",
    [
        {21: '"to check'},
        {0: '"note'},
        {1: '"to check'},
        {61: '"to check'},
        {100: '"to check'},
        {21: '"to check', 70: '"this too'},
        {21: '"to check', 70: '"well quoted"'},
        {21: '"to check', 70: 'a nail of 5"'},
        {61: '"', 62: '"'},
        {21: '"to" check'},
    ],
    ids=str,
)
def test_a_stray_mark_is_an_error_with_its_line(tmp_path, monkeypatch, notes, form, sample):
    monkeypatch.setattr(tables, "SAMPLE_CHARACTERS", sample)
    ignored = str(1 + form[: form.index("{note}")].count("}"))
    with pytest.raises(InputError, match=f"data:{min(notes) + 1}: .*quotation mark"):
        read(tmp_path, table(notes, form), ignore=(ignored,))


@pytest.mark.parametrize("row", ['"1"2,a', '1,"a"b', '"1,a', '1,"a', '""1,a'])
@pytest.mark.parametrize("place", [0, 1, 4])
def test_a_value_or_a_label_is_quoted_as_a_whole(tmp_path, row, place):
    lines = ["1,a", "2,b", "3,a", "4,b"]
    lines.insert(place, row)
    with pytest.raises(InputError, match=f"data:{place + 1}: .*quotation mark"):
        read(tmp_path, "\n".join(lines))


def test_a_mark_left_open_in_a_long_file(tmp_path):
    with pytest.raises(InputError, match=r"data:22: .*quotation mark left open"):
        read(tmp_path, table({21: '"to check'}, rows=20_000), ignore=("note",))


def test_a_file_in_which_every_line_opens_a_cell_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match=r"data:1: .*quotation mark"):
        read(tmp_path, '1,a","b\n' * 20_000)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("note", ['"two\nlines"', '"1, 2\n\n3; 4"', '"a ""b"" , c"', '5" nail', '"padded"  ', '"" '])
def test_legal_quoting_keeps_every_row(tmp_path, form, note):
    assert dataset(tmp_path, table({1: note, 21: note, 100: note}, form), ignore=("note",)).rows == 100


def test_a_line_of_a_cell_may_start_with_a_number(tmp_path):
    text = table({21: '"Flat 2\n7, Main Street"'}, "{x},{label},{note}")
    assert dataset(tmp_path, text, ignore=("note",)).rows == 100


@pytest.mark.parametrize("row", [1, 100])
def test_a_row_that_is_quoted_as_a_whole_is_no_title_or_footer(tmp_path, row):
    lines = table({}).splitlines()
    lines[row] = f'"{lines[row]}"'
    with pytest.raises(InputError, match=f"data:{row + 1}: .*takes in the whole row"):
        read(tmp_path, "\n".join(lines), ignore=("note",))


def test_the_sample_may_end_within_a_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "SAMPLE_CHARACTERS", 50)
    assert dataset(tmp_path, table({28: '"one\ntwo\nthree\nfour"'}), ignore=("note",)).rows == 100


def test_blanks_after_a_closing_mark_are_dropped_but_not_those_within_the_cell(tmp_path):
    assert read(tmp_path, '"1" , "a ""b"" , c" \n"2"\t,"d"\n') == ([[1], [2]], ['a "b" , c', "d"])


@pytest.mark.parametrize("text", ['"Iris" data', '# see,"Fisher', '# see,"Fisher" 1936', '"The end'])
def test_a_title_a_comment_or_a_footer_may_hold_any_text(tmp_path, text):
    body = 'x,y,label\n1,2,"a"\n3,4,b\n'
    for content in (f"{text}\n{body}", f"{body}{text}\n"):
        assert read(tmp_path, content) == ([[1, 2], [3, 4]], ["a", "b"])


@pytest.mark.parametrize(("top", "line"), [('"Sizes\nx,note,label\n', 1), ('x,note,label\n1,ok,a\n# see,"this\n', 3)])
def test_a_title_or_a_comment_cannot_take_in_rows(tmp_path, top, line):
    with pytest.raises(InputError, match=f"data:{line}: .*takes in the rows"):
        read(tmp_path, top + '2,ok,b\n3,ok,a\n4,5",b\n5,ok,a\n6,ok,b\n', ignore=("2",))
