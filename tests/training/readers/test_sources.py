import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from o2b_ref.reference import InputError, LimitError
from o2b_ref.training.readers import sources
from o2b_ref.training.readers.sources import Source

from .reading import read, saved

TEXTS = ["négatif 1:1.5\npositif 1:2\n", "x,label\n1.5,négatif\n2,positif\n"]
CLEAN = [[1.5], [2.0]], ["négatif", "positif"]


def zipped(data, *names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, data)
    return buffer.getvalue()


SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    **{name: lambda text, name=name: text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    **{name: lambda text, name=name: text.encode(name) for name in ("utf-16-le", "utf-16-be")},
    **{module.__name__: lambda text, module=module: module.compress(text.encode()) for module in (gzip, bz2, lzma)},
    "gzip of UTF-16": lambda text: gzip.compress(text.encode("utf-16")),
    "zip from a Mac": lambda text: zipped(text, "data.csv", "__MACOSX/._data.csv"),
}


@pytest.mark.parametrize("block", [9, sources.BLOCK])
@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_reads_alike(tmp_path, monkeypatch, form, text, block):
    monkeypatch.setattr(sources, "BLOCK", block)
    assert read(tmp_path, SAVED_AS[form](text)) == CLEAN


def test_a_named_encoding(tmp_path):
    assert read(tmp_path, "1,да\n2,нет\n".encode("cp1251"), encoding="cp1251")[1] == ["да", "нет"]
    for name in ("klingon", "base64"):
        with pytest.raises(InputError, match="is not an encoding"):
            read(tmp_path, "1,a\n2,b\n", encoding=name)
    with pytest.raises(InputError, match="not valid utf-8"):
        read(tmp_path, b"1,\xe9\n2,b\n", encoding="utf-8")


@pytest.mark.parametrize("block", range(1, 8))
def test_line_numbers_survive_a_line_end_split_between_blocks(tmp_path, monkeypatch, block):
    monkeypatch.setattr(sources, "BLOCK", block)
    with pytest.raises(InputError, match="data:4: "):
        read(tmp_path, "1 1:1\r\n\r\n-1 1:2\r\n1 1:x\r\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (gzip.compress(b"1 1:1\n-1 1:2\n" * 99, mtime=0)[:-12], "damaged, cut short"),
        (bz2.compress(b"1 1:1\n-1 1:2\n")[:-5], "damaged, cut short"),
        (zipped("1 1:1", "a", "b"), "holds 2 files"),
        (zipped("", "[Content_Types].xml", "xl/workbook.xml"), "save it as CSV"),
        (b"\x28\xb5\x2f\xfd....", "zstd"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(1, 200)), "not plain text"),
    ],
)
def test_a_file_that_is_no_data_says_what_it_is(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_an_endless_line_is_refused(tmp_path):
    with pytest.raises(LimitError, match=r"data:1: .* limit of 64 MB"):
        read(tmp_path, gzip.compress(b"1" * 10**6) * 10_000)


def test_a_file_that_changes_between_passes_is_refused(tmp_path):
    with Source(saved(tmp_path, "1 1:1\n")) as source:
        assert list(source.lines()) == ["1 1:1"]
        saved(tmp_path, "1 1:1\n-1 1:2\n")
        with pytest.raises(InputError, match="changed"):
            list(source.lines())
