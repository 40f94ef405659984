"""Files of tagged sentences."""

import pytest

from o2b_ref.reference import InputError, LimitError
from o2b_ref.training.datasets import Dataset
from o2b_ref.training.options import ReadOptions
from o2b_ref.training.readers import tagged
from o2b_ref.training.readers import word_features as words
from o2b_ref.training.readers.sources import Source
from tests.training.readers.reading import saved

SENTENCES = [[("The", "D"), ('"', "P"), ("#1", "N"), (",", "P")], [("Café", "N"), ("7", "D"), ("is", "V")]]


def written(line, between="\n", top=""):
    return top + between.join("".join(line(n, *pair) + "\n" for n, pair in enumerate(s, 1)) for s in SENTENCES)


PLAIN = written(lambda n, word, tag: f"{word}\t{tag}")


def read(folder, content, **options):
    with Source(saved(folder, content)) as source:
        data = Dataset(source, ReadOptions(**options), loss=None)
    rows, names = data.take_rows(), list(data.file.tagged.known)
    found = [next(names[j][5:] for j in rows.X[[i]].indices if names[j].startswith("word ")) for i in range(len(rows))]
    assert set(rows.squared_norms) == {words.COUNT}
    return list(zip(found, [data.classes[int(k)] for k in rows.y], strict=True)), data.spans.tolist()


def escaped(text):
    return '"' + text.replace('"', '""') + '"'


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (PLAIN, {}),
        (PLAIN.replace("\n", "\r\n").encode("utf-16"), {}),
        (PLAIN.replace("é", "e\u0301"), {}),
        ("\n\n" + PLAIN.replace("\n\n", "\n\t\n \n") + "\n\n", {}),
        ("word\ttag\n" + PLAIN, {}),
        ("Wort\tWortart\n" + PLAIN, {"header": True}),
        ("My corpus\n" + PLAIN, {"skip_rows": 1}),
        ("# text = The\n" + PLAIN, {}),
        (PLAIN.replace('"', '""""'), {}),
        (written(lambda n, word, tag: f"{escaped(word)}\t{escaped(tag)}"), {}),
        (written(lambda n, word, tag: f"{escaped(word)},{tag}", ",\n"), {}),
        (written(lambda n, word, tag: f"{word}  X {tag}", top="-DOCSTART- X O\n\n"), {}),
        (written(lambda n, word, tag: f"{word}\t{tag}\tO"), {"label_column": "2"}),
        (written(lambda n, word, tag: f"{tag}\t{word}"), {"label_column": "1"}),
        (written(lambda n, word, tag: f"{n}\t{word}\t_\t{tag}" + "\t_" * 6, top="# id\n1-2\tx" + "\t_" * 8 + "\n"), {}),
    ],
)
def test_every_form_gives_the_same_sentences(tmp_path, content, options):
    pairs = [(word.lower(), tag) for sentence in SENTENCES for word, tag in sentence]
    assert read(tmp_path, content, **options) == (pairs, [0, 4, 7])


def test_sentences_stay_whole_across_chunks(tmp_path, monkeypatch):
    wanted = read(tmp_path, content := (PLAIN + "\n") * 3)
    monkeypatch.setattr(tagged, "CHUNK_WORDS", 5)
    assert read(tmp_path, content) == wanted


@pytest.mark.parametrize(
    "content",
    ["1,a\n\n2,b\n", "a 1:1\n\nb 2:1\n", "a,1\n\nb,2\n", "a\n\nb\nb 1:2\n", "ham\tsee you\n\nspam\twin now\n"],
)
def test_other_files_with_blank_lines_are_not_taken_for_sentences(content):
    assert not tagged.looks_tagged(content.splitlines())


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (PLAIN + "alone\n", {}, ":9: 'alone' has 1 cell, but other lines have 2"),
        (PLAIN + "a\tb\tc\n", {}, ":9: .* has 3 cells"),
        (PLAIN + "\tN\n", {}, ":9: the word is missing"),
        (PLAIN + "a\t?\n", {}, ":9: the label is missing"),
        ("a\nb\n", {"format": "tagged"}, "a word and its tag"),
        ("a\tN\n\nb\tN\n", {}, "needs two classes"),
        (PLAIN, {"label_column": "3"}, "a column of tags"),
        ("".join(f"N\tword{n}\n\n" for n in range(30)), {}, "if the tags come first"),
        (PLAIN, {"decimal": ","}, "--decimal is for tables"),
        (PLAIN, {"ignore": ("2",)}, "--ignore leaves no tags"),
        (PLAIN, {"ignore": ("3",)}, "from 1 to 2"),
    ],
)
def test_a_fault_names_its_cause(tmp_path, content, options, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, **options)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (PLAIN + "x\tn\n", "'n' on line 9 and 'N' are different"),
        (PLAIN.replace("\t", "\tX\t"), "the last of 3 columns"),
        ("Wort\tWortart\n" + PLAIN, "occurs only on line 1; --header"),
    ],
)
def test_what_may_be_a_slip_gets_a_note(tmp_path, content, note):
    with Source(saved(tmp_path, content)) as source:
        Dataset(source, ReadOptions(), loss=None)
    assert [note in text for text in source.notes] == [True]


def test_a_sentence_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(tagged, "MAX_TRAINING_SENTENCE", 3)
    with pytest.raises(LimitError, match=":4: the sentence is past the limit"):
        read(tmp_path, PLAIN)


def test_a_file_without_blank_lines_is_refused_for_training(tmp_path):
    with pytest.raises(LimitError, match=r":1001: .* put a blank line after each sentence"):
        read(tmp_path, "a\tD\nb\tN\n" * 501, format="tagged")


@pytest.mark.parametrize("name", ["{}", "s1", "doc", "s1-{}", "s1:{}", "s1\t{}"])
def test_ids_are_refused_until_they_are_ignored(tmp_path, name):
    content = written(lambda n, word, tag: f"{name.format(n)}\t{word}\t{tag}")
    with pytest.raises(InputError, match=r"column 1 looks like IDs.* --ignore 1"):
        read(tmp_path, content)
    assert read(tmp_path, content, ignore=("1", "2")[: 1 + name.count("\t")]) == read(tmp_path, PLAIN)


def test_words_may_be_numbers_once_no_other_column_could_hold_them(tmp_path):
    found = read(tmp_path, "1\tx\tA\n2\ty\tB\n", format="tagged", ignore=("2",))
    assert found == ([("1", "A"), ("2", "B")], [0, 2])
    assert not tagged.looks_tagged(["1,ann,a", "2,bob,b", "", "3,cy,a"], ("2",))


@pytest.mark.parametrize("separator", " \t;")
@pytest.mark.parametrize("top", ["# s1\n", "# text = The end\n# s1\n", "text\tner\n", "Word\tPOS_tag\n"])
def test_comments_and_headers_are_no_words(tmp_path, top, separator):
    plain = PLAIN.replace('"', "q")
    assert read(tmp_path, (top + plain).replace("\t", separator)) == read(tmp_path, plain)


def test_between_spaces_the_word_hash_stays_a_word(tmp_path):
    pairs, _ = read(tmp_path, "# N\n# S\na N\n\n# #\nb N\nc N\n")
    assert pairs[:4] == [("#", "N"), ("#", "S"), ("a", "N"), ("#", "#")]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("1\tText\ttext\tNOUN\tPOS" + "\t_" * 5 + "\n2\tis\tbe\tAUX\tVBZ" + "\t_" * 5 + "\n", {}),
        ("1\tText\ttext\tNOUN\tPOS" + "\t_" * 5 + "\n2\tis\tbe\tAUX\tVBZ" + "\t_" * 5 + "\n", {"label_column": "5"}),
        ("1\tText\tPOS\n2\tis\tV\n\n1\tit\tN\n", {"ignore": ("1",)}),
        ("s1\tText\tPOS\ns1\tis\tV\n\ns2\tit\tN\n", {"ignore": ("1",)}),
        ("Text POS B-NP O\nis VBZ B-VP O\n\nRome NNP B-NP LOC\n", {}),
    ],
)
def test_a_first_word_that_reads_like_a_name_is_kept(tmp_path, content, options):
    assert [word for word, _ in read(tmp_path, content, **options)[0][:2]] == ["text", "is"]


def test_conllu_may_have_a_header(tmp_path):
    names = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n".replace(" ", "\t")
    content = written(lambda n, word, tag: f"{n}\t{word}\t_\t{tag}" + "\t_" * 6, top=names)
    assert read(tmp_path, content) == read(tmp_path, PLAIN)


def test_between_semicolons_a_quotation_mark_is_a_word_or_wraps_a_cell(tmp_path):
    content = PLAIN.replace("\t", ";")
    assert read(tmp_path, content) == read(tmp_path, PLAIN)
    for line in ('"a"b;N', '"to;N', 'a;"N'):
        with pytest.raises(InputError, match=r":9: .*quotation mark"):
            read(tmp_path, content + line)
