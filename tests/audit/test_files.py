import pytest

from o2b_ref.claims.files import load
from o2b_ref.errors import InputError
from tests.helpers import write

CLEAN = '''title = "Größe"

[[claim]]
id = "first"
note = """two
lines"""
show = "x^2 >= 0"
'''
SECOND = CLEAN + '\n[[claim]]\nid = "second"\n'


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_marks_and_line_endings_read_the_same(tmp_path, encoding, ending):
    saved = tmp_path / "saved.toml"
    saved.write_bytes(CLEAN.replace("\n", ending).encode(encoding))
    assert load([saved])[0].fields == load([write(tmp_path, CLEAN)])[0].fields


def test_another_encoding_is_named(tmp_path):
    saved = tmp_path / "saved.toml"
    saved.write_bytes(CLEAN.encode("cp1252"))
    with pytest.raises(InputError, match=r"saved.toml:1: .*save the file as UTF-8"):
        load([saved])


@pytest.mark.parametrize(
    ("rest", "line", "cause"),
    [
        ('show = "x +* 1 > 0"', 11, "unexpected '*'"),
        ('assume = [\n"x > 0",\n"x >> 1"]\nshow = "x > 0"', 13, "unexpected '>'"),
        ('show = "x > 0"\nasume = ["x > 1"]', 12, "did you mean 'assume'?"),
        ('Show = "x > 0"', 11, "did you mean 'show'?"),
        ('show = "x > 0"\nassume = "x > 1"', 12, "must be a list"),
        ("", 9, "'show' is missing"),
        ('show = " "', 11, "'show' is missing or empty"),
        ('show = "x > 0"\nstep = [{ show = "x > 1", when = "" }]', 12, "'when' is missing or empty"),
        ('show = "x > 0"\nstep = [{ show = "x > 1", needs = [] }]', 12, "'needs' needs 'cite'"),
        ('show = "x > 0"\nstep = [{ show = 1 }]', 11, "'show' must be text in quotes"),
        ('show = "x > 0"\nstep = [1]', 12, "must be a list of formulas"),
        ('show = "x > 0"\nwith = {}', 12, "'with' needs 'use'"),
        ('show = "x > 0"\ncoq = "a b"', 12, "must be the name of a Coq theorem"),
        ('show = "x > 0"\nexample = { x = true }', 12, "must be a table of values"),
        ('show = "x > 0"\nexpect = "cited"', 12, "unknown verdict 'cited'"),
        ('show = "x > 0"\nexpect = "refute"', 12, "did you mean 'refuted'?"),
        ('show = "x > 0"\nuse = "frist"', 12, "did you mean 'first'?"),
        ('show = "x > 0"\nuse = "second"', 10, "cycle: second -> second"),
        ('show = "x > 0"\nuse = "first"\nwith = { y = "1" }', 13, "'first' has no variable 'y'"),
        ('show = "1 > 0"\nuse = "first"\nvectors = ["x"]', 13, "is a number in 'first', but a vector here"),
        ('show = "x > 0"\nintegers = ["e"]', 12, "are constants"),
        ('show = "x > 0"\nintegers = ["x"]\nvectors = ["x"]', 11, "both an integer and a vector"),
        ('show = "x > 0"\ndefine = { x = "y + 1", y = "1" }', 12, "'y' is used before it is defined"),
        ('show = "x > 0"\ndefine = { x = "x + 1" }', 12, "'x' is used before it is defined"),
        ('show = "sum(x, t, 1, 2) > 0"\ndefine = { x = "1/t" }', 11, "define 'x[t]'"),
        ('show = "a[1/0] > 0"\ndefine = { "a[t]" = "1" }', 11, "must plainly be an integer"),
        ('show = "a[floor(1/0)] > 0"\ndefine = { "a[t]" = "1" }', 11, "must plainly be an integer"),
        ('show = "x > 0"\nexample = { y = 1 }', 12, "has no variable 'y'"),
        ('show = "x > 0"\nexample = { x = "x + 1" }', 12, "must be a constant"),
        ('show = "x > 0"\n[[claim.step]]\nshow = "x > 1"\ncite = "jensen"', 14, "no fact 'jensen'"),
        ('show = "x > 0"\n[[claim.step]]\nshow = "x > 1"\nwehn = "x > 2"', 14, "did you mean 'when'?"),
        ('show = "x > 0"\n[[claim.step]]\nsolve = "x > 1"', 13, "'solve' needs 'for'"),
        ('show\u00a0= "x > 0"', 11, "replace the no-break space"),
        ("show = “x > 0”", 11, "use straight quotes"),
    ],
)
def test_an_error_in_a_claim_has_its_place(tmp_path, rest, line, cause):
    with pytest.raises(InputError) as caught:
        load([write(tmp_path, SECOND + rest)])
    assert f"claims.toml:{line}: claim 'second': " in str(caught.value)
    assert cause in str(caught.value)


def doubling_citations(length):
    text = '[[fact]]\nid = "f"\nstatement = "s"\n'
    text += '[[claim]]\nid = "c0"\nshow = "x > 0"\nstep = [{ show = "x > 0", cite = "f" }]\n'
    for i in range(length):
        steps = ", ".join(f'{{ use = "c{i}", with = {{ x = "{value}" }} }}' for value in ("x + 1", "2*x"))
        text += f'[[claim]]\nid = "c{i + 1}"\nshow = "x + 1 > 0"\nstep = [{steps}]\n'
    return text


def chain(length):
    return CLEAN + "".join(
        f'[[claim]]\nid = "c{i}"\nshow = "x^2 >= 0"\nuse = "{f"c{i - 1}" if i else "first"}"\n' for i in range(length)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no [[claim]]"),
        (CLEAN.replace("[[claim]]", "[[claims]]"), "did you mean 'claim'?"),
        (CLEAN.replace("[[claim]]", "[claim]"), "headed [[claim]]"),
        (CLEAN + CLEAN.partition("\n")[2], "the same id"),
        ('include = ["absent.toml"]', "not a .toml file that exists"),
        (CLEAN + 'needs = ["b"]\n[[claim]]\nid = "b"\nshow = "1 > 0"\nuse = "first"', "cycle: first -> b -> first"),
        ("title = " + "[" * 10_000, "nesting is past the limit"),
        ("a" + ".a" * 100_000 + " = 1", "nesting is past the limit"),
        ("title = " + "9" * 5000, "limit of 4,000 digits"),
        ("#" * 2_000_001, "limit of 2 MB"),
        (chain(60), "limit of 50"),
        (f'include = ["{"a" * 300}.toml"]', "not a .toml file that exists"),
        (CLEAN + f"[claim.define]\nk = 0x{'f' * 4000}\n", "limit of 4,000 digits"),
        (CLEAN + "[claim.define]\nk = 0.5\n", "formulas in quotes"),
        (
            f'claim = [{{ id = "l", show = "{"+".join(["a[1]"] * 3000)} >= 0" }},\n'
            f'{{ id = "c", show = "1 > 0", step = [{{ use = "l", with = {{ "a[t]" = "{"-t" * 5000}" }} }}] }}]',
            "limit of 50,000 nodes",
        ),
        (doubling_citations(30), "limit of 50,000 nodes"),
        (CLEAN + '[claim.define]\nx0 = "1"\n' + "".join(f'x{i + 1} = "x{i}*x{i}"\n' for i in range(99)), "limit of"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_file_that_cannot_be_used_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError) as caught:
        load([write(tmp_path, text)])
    assert "claims.toml" in str(caught.value)
    assert cause in str(caught.value)


def test_includes_are_read_once_and_come_first(tmp_path):
    lemma = write(tmp_path, CLEAN, "lemma.toml")
    main = write(tmp_path, 'include = ["lemma.toml"]\n[[claim]]\nid = "b"\nshow = "y^2 >= 0"\nuse = "first"')
    documents = load([main, lemma, tmp_path])
    assert [document.path for document in documents] == [lemma, main]
    assert documents[1].claims[0].needs == {"first": documents[0].claims[0]}


def test_a_name_in_two_included_files_is_ambiguous(tmp_path):
    write(tmp_path, CLEAN, "a.toml")
    write(tmp_path, CLEAN, "b.toml")
    main = write(tmp_path, 'include = ["a.toml", "b.toml"]\n[[claim]]\nid = "b"\nshow = "1 > 0"\nuse = "first"')
    with pytest.raises(InputError, match=r"both .*a.toml and .*b.toml have a claim 'first'"):
        load([main])
