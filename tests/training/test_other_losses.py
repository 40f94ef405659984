"""`o2b train` and `o2b predict` with other losses, more classes and sentences."""

import json
import math
import re

import pytest

from tests.training.test_predict import STORED, edited

TWO = "1,0,yes\n0,1,no\n2,1,yes\n-1,0.5,no\n"
THREE = "x,y,kind\n2,0,Öl\n3,0.5,Öl\n0,2,gas\n0.5,3,gas\n-2,-2,+1\n-3,-2,1.0\n"
LINE = "x;target\n1;2,5\n2;4,5\n3;6,5\n-1;-1,5\n"
# "can" is a noun after "the" and a verb after "we", so no tag for each word fits.
TAGGED = "the\tdet\ncan\tnoun\nrusts\tverb\n\nwe\tpron\ncan\tverb\n\nthe\tdet\ndog\tnoun\ncan\tverb\n"


def test_the_logistic_loss_saves_a_model_that_every_release_reads(run, tmp_path):
    report = run("train data --loss logistic --lambda 0.1 --steps 1e4 --model m --json", data=TWO).json
    assert (report["loss"], report["regulariser"], report["trivial"]) == ("logistic", "l2", math.log(2))
    assert report["duality_gap"] < report["bounds"]["observed"] < report["bounds"]["sharp"] < report["objective"]
    assert json.loads((tmp_path / "m").read_text())["version"] == 1
    assert run("predict m data").out.split() == ["yes", "no", "yes", "no"]


def test_the_entropy_keeps_the_weights_on_the_truncated_simplex(run, tmp_path):
    out = run(
        "train data --regulariser entropy --min-weight 0.2 --lambda 0.01 --steps 1e4 --model m --plot p.svg", data=TWO
    ).out
    assert json.loads((tmp_path / "m").read_text())["model"]["weights"] == pytest.approx([0.8, 0.2], abs=1e-3)
    assert "Following the leader on the hinge loss" in out
    assert "observed     withheld: it holds in the Euclidean norm" in out
    assert "observed" not in (tmp_path / "p.svg").read_text()


def test_the_squared_loss_predicts_numbers(run):
    report = run("train data --loss squared --intercept regularised --lambda 1e-3 --model m --json", data=LINE).json
    assert (report["classes"], report["target_bound"]) == ([], 6.5)
    assert float(run("predict m new", new="x\n10\n").out) == pytest.approx(20.5, abs=0.2)
    result = run("predict m new --json", new="x;target\n0;3,5\n0;\n").json
    assert (result["accuracy"], result["rmse"]) == (None, pytest.approx(3, abs=0.05))
    assert "root mean squared error" in run("predict m data").err


@pytest.mark.parametrize(
    "options", ["--steps 1e4", "--sampling one-pass --normalise-rows", "--steps 500 --backend numpy"]
)
def test_more_than_two_classes_train_as_multiclass(run, options):
    report = run(f"train data --lambda 0.1 --model m --json {options}", data=THREE).json
    assert (report["loss"], report["classes"], report["withheld"]) == ("multiclass", ["+1", "gas", "Öl"], {})
    result = run("predict m data")
    assert result.out.split() == ["Öl", "Öl", "gas", "gas", "+1", "+1"]
    assert result.err.startswith("accuracy: 100.00% (6 of 6)\n")


def test_many_classes_in_a_table_and_in_libsvm(run):
    table = "".join(f"{k},{k * k},{k % 5}\n" for k in range(10))
    assert len(run("train data --steps 10 --json", data=table).json["classes"]) == 5
    assert len(run("train data --steps 10 --json", data="1 1:1\n2 2:1\n3 3:1\n").json["classes"]) == 3


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("1,spam\n2,ham\n3,Spam\n", "differ only in case"),
        ("1 1:1\n2 1:2\n2.5 1:1\n", "'2.5' is a third class.*--loss squared"),
        ("2020,2021,7\n1,2,0\n3,4,1\n1,2,0\n3,4,1\n", ":1: the label '7' occurs only here.*--header"),
        ("1,a\n2,a\n3,b\n4,b\n5,bb\n", ":5: the label 'bb' occurs only here"),
        ("1,5,5\n0,6,6\n1,7,7\n0,8,8\n", "column 1 could be the label"),
        ("1,0.5\n2,1.5\n3,2.5\n4,3.5\n", "4 or more different values.*--loss squared"),
        ("".join(f"{k} 1:1\n" for k in range(30)), "like 29 others"),
    ],
)
def test_a_third_class_that_looks_like_a_slip_needs_the_loss_to_be_named(run, data, message):
    result = run("train data", data=data)
    assert (result.code, bool(re.search(message, result.err))) == (2, True)
    assert run("train data --loss multiclass --steps 10").code == 0


def test_a_tagger_uses_the_context_and_keeps_the_sentences(run):
    report = run("train data --lambda 0.01 --steps 2000 --model m --json", data=TAGGED).json
    assert (report["loss"], report["rows"], report["sequences"], report["C"]) == (
        "sequence",
        8,
        3,
        pytest.approx(100 / 3),
    )
    result = run("predict m new", new="we\ncan\n\n\nthe\ncan\nfloats\n")
    assert (result.out, result.err) == ("pron\nverb\n\ndet\nnoun\nverb\n\n", "")
    result = run("predict m data --json").json
    assert (result["accuracy"], result["lengths"]) == (1, [3, 2, 3])
    assert "one word a line" in run("predict m new", new="we can fish\n").err
    assert "only a tagger" in run("predict m new --format csv").err


def test_one_pass_over_sentences_needs_no_declared_limit(run):
    report = run("train data --sampling one-pass --json", data=TAGGED).json
    assert (report["about"], report["steps"], report["withheld"]) == ("unseen data", 3, {})
    assert report["row_norm"] == pytest.approx(math.sqrt(14))


def test_one_pass_over_scaled_columns_gets_no_bound(run):
    report = run("train data --loss logistic --sampling one-pass --row-norm 9 --scale maxabs --json", data=TWO).json
    assert "scaled by these same rows" in report["withheld"]["sharp"]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (THREE, "--loss multiclass --regulariser entropy", "--regulariser entropy is for"),
        (TWO, "--loss logistic --solver dual", "is for --solver pegasos"),
        (TWO, "--regulariser entropy --kernel rbf", "is for --kernel linear"),
        (TWO, "--min-weight 0.1", "for the entropy"),
        (TWO, "--loss squared", ":1: the target 'yes' is not a number"),
        ("1,2\n3,\n4,5\n", "--loss squared", ":2: the target is missing"),
        (TWO, "--loss sequence --format csv", "needs --format tagged"),
        (TAGGED, "--solver dual", "--loss sequence alone"),
        (TAGGED, "--scale maxabs", "--loss sequence alone"),
        (TAGGED, "--sampling one-pass --row-norm 1", "--row-norm is not for"),
        ("".join(f"{k} 1:1\n" for k in range(1001)), "--loss multiclass", "past the limit of 1,000"),
    ],
)
def test_what_does_not_go_together_is_refused(run, data, options, message):
    result = run(f"train data {options}", data=data)
    assert (result.code, result.out, message in result.err) == (2, "", True)


@pytest.mark.parametrize(
    ("name", "rows", "labels", "scores"),
    [
        ("multiclass-3.json", "y,x\n0,4\n5,0\n", ["Öl", "gas"], [1.3035838830765352, 1.6105908423119628]),
        ("regression-3.json", "x\n10\n", None, [19.377337527485093]),
        (
            "tagger-3.json",
            "We\ncan\n\nthe\ncans\n",
            ["pron", "verb", "det", "noun"],
            [1.098479062386447, 0.6397909370702783, 1.076978895616201, 0.549648224066599],
        ),
    ],
)
def test_stored_models_still_predict(run, name, rows, labels, scores):
    text = (STORED / name).read_text(encoding="utf-8")
    result = run("predict m new --json", m=text, new=rows).json
    assert (result["labels"] if labels else None, result["scores"]) == (labels, pytest.approx(scores, rel=1e-12))
    assert "'kind'" in run("predict m new", m=text.replace('"version": 3', '"version": 2')).err


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("multiclass-3.json", "classes", ["a", "b"]),
        ("multiclass-3.json", "weights", [1.0]),
        ("regression-3.json", "classes", ["a", "b"]),
        ("tagger-3.json", "transitions", [0.0]),
        ("tagger-3.json", "templates", "words-2"),
        ("tagger-3.json", "names", ["bias"]),
        ("tagger-3.json", "layout", {"width": 2, "word": 0, "tag": 2, "conllu": False}),
    ],
)
def test_a_damaged_model_is_refused(run, name, field, value):
    result = run("predict m new", m=edited(**{field: value})((STORED / name).read_text(encoding="utf-8")), new="1")
    assert (result.code, f"'{field}'" in result.err) == (2, True)


def laid_out(pattern):
    return re.sub(r"(.+)\t(.+)", pattern, TAGGED)


@pytest.mark.parametrize(
    ("pattern", "options"),
    [
        (r"\2\t\1", "--label-column 1"),
        (r"\1 \2 I O", "--label-column 2"),
        (r"1\t\1\t_\tverb\t\2" + r"\t_" * 5, "--label-column 5"),
        (r"s1\t\1\t\2", "--ignore 1"),
    ],
)
def test_a_tagger_reads_a_file_as_it_read_its_training_file(run, pattern, options):
    assert run(f"train data --lambda 0.01 --steps 500 --model m {options}", data=laid_out(pattern)).code == 0
    assert "accuracy: 100.00% (8 of 8)" in run("predict m data").err
    assert run("predict m new", new="we\ncan\n").out.split() == ["pron", "verb"]


def test_a_tagger_takes_no_ids_for_words_and_counts_new_tags_as_wrong(run):
    run("train data --lambda 0.01 --steps 500 --model m", data=TAGGED)
    for pattern in (r"7\t\1\t\2", r"7\t\1"):
        assert "looks like IDs" in run("predict m new", new=laid_out(pattern)).err
        assert run("predict m new --ignore 1").out.split()[:3] == ["det", "noun", "verb"]
    assert "(7 of 8)" in run("predict m new", new=TAGGED.replace("pron", "other")).err


@pytest.mark.parametrize("top", ["size,rooms,price\n", ""])
def test_the_note_on_an_empty_last_column_names_the_target(run, top):
    err = run("train data --loss squared --steps 10", data=top + "2.5,2,\n1.5,4,\n").err
    assert re.search("column 2.* was taken as the target", err)
