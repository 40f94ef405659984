import json
from pathlib import Path

import pytest

from o2b_ref.training.models import model_files

STORED = Path(__file__).parent / "stored"
TABLE = "id,a,b,kind\nr1,1,10,spam\nr2,-1,30,ham\nr3,2,20,spam\nr4,-2,10,ham\n"


def trained(run, text, options=""):
    assert run(f"train data --lambda 0.1 --steps 2000 --model m {options}", data=text).code == 0
    return json.loads(Path("m").read_text())["model"]


@pytest.mark.slow
def test_the_index_base_is_the_training_files(run):
    model = trained(run, "1 0:1 2:5\n-1 1:1", "--intercept none")
    assert (model["index_base"], model["indices"]) == (0, [0, 1, 2])
    assert run("predict m new --json", new="1 2:5").json["scores"] == [5 * model["weights"][2]]
    assert run("predict m new --json", new="0,0,5").json["scores"] == [5 * model["weights"][2]]


def test_an_unseen_feature_has_weight_0_and_is_reported(run):
    weight = trained(run, "1 1:1 3:1\n-1 2:1", "--intercept none")["weights"][0]
    result = run("predict m new --json", new="1 1:1\n1 1:1 4:2\n0:7 1:1")
    assert result.json["scores"] == [weight] * 3
    assert "weight 0: index 0, 4" in result.err
    assert "had no index 0" in result.err


def test_an_unseen_feature_counts_in_the_norm_of_its_row(run):
    model = trained(run, "1 1:1\n-1 2:1", "--normalise-rows --intercept regularised")
    score = 0.6 * model["weights"][0] + model["intercept"]
    assert run("predict m new --json", new="1 1:3 999999999999:4").json["scores"] == [pytest.approx(score)]


@pytest.mark.parametrize("labels", [("0", "1"), ("1.0", "2.0"), ("ham", "spam"), ("nein", "já, sure")])
def test_labels_are_spelled_as_in_training(run, labels):
    trained(run, f"1\t{labels[1]}\n-1\t{labels[0]}\n")
    assert run("predict m new", new="-3\n2\n-1\n").out.splitlines() == [labels[0], labels[1], labels[0]]


def test_a_file_of_one_class_is_predicted_and_scored(run):
    trained(run, "+1 1:1\n-1 1:-1")
    result = run("predict m new --scores", new="1 1:1\n1.0 1:2\n1 1:-1")
    assert [line.split("\t")[0] for line in result.out.splitlines()] == ["+1", "+1", "-1"]
    assert result.err.startswith("accuracy: 66.67% (2 of 3)\n")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("id,a,b,kind\nr9,3,20,ham", ""),
        ("r9,3,20,ham", ""),
        ("r9,3,20,", ""),
        ("3,20", ""),
        ("B;A\n20;3,0", ""),
        ("kind,b,a\n,20,3", ""),
        (",a,b\n0,3,20", ""),
        ("a,b,extra\n3,20,5", "--ignore extra"),
        ("ham,3,20", "--label-column 1"),
        ("ham 1:3 2:20", ""),
    ],
)
def test_the_columns_and_the_scaling_are_the_models(run, text, options):
    model = trained(run, TABLE, "--ignore id --scale standard")
    assert model["offsets"] + model["divisors"] == pytest.approx([0, 17.5, 2.5**0.5, 68.75**0.5])
    score = 3 / 2.5**0.5 * model["weights"][0] + 2.5 / 68.75**0.5 * model["weights"][1] + model["intercept"]
    assert run(f"predict m new --json {options}", new=text).json["scores"] == [pytest.approx(score)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3", "takes 2 features"),
        ("1,2,3,4", "takes 2 features"),
        ("a,c\n1,2", "column named 'b'"),
        ("a,b,c\n1,2,3", "--ignore 3"),
        ("1,3,", "empty cell in column 3"),
        ("1 0:1", "numbered from 1"),
        ("NA,NA\n1,2", "new:1: 'NA'"),
        ("a,b\n#N/A,#N/A\n1,2", "new:2: '#N/A'"),
        ("a,b,label\n1,2,1\n#N/A,,\n1,2,1", "new:3: '#N/A'"),
        ("a,b,label\n1,2,1\nNA,,", "new:3: 'NA'"),
        ("1,2\n" * 40_000 + "1,x", "new:40001: 'x'"),
    ],
    ids=range(11),
)
def test_a_file_that_does_not_fit_gives_no_labels(run, text, message):
    trained(run, "label,a,b\n1,1,2\n0,-1,3\n")
    result = run("predict m new", new=text)
    assert (result.code, result.out, message in result.err) == (2, "", True)


def test_a_numbered_header_is_recognised_from_the_model(run):
    text = "0,1,2\n" + "1,1.5,0\n0,-1.5,0\n" * 3
    trained(run, text, "--header --label-column 1")
    assert run("predict m data").out.split() == ["1", "0"] * 3


@pytest.mark.parametrize(
    ("training", "text"),
    [
        ("1 1:1\n0 1:-1 2:0", "label,p,q\n0,1,0\n1,-1,0"),
        ("label,a,b\n1,1,0\n0,-1,0", "A,B,label\n1,0,0\n-1,0,1"),
        ("400,410,label\n1,0,1\n-1,0,0", "410,400\n0,1\n0,-1"),
        ('"a" "b" "label"\n"1" 1 0 1\n"2" -1 0 0', '"a" "b"\n"1" 1 0\n"2" -1 0'),
        ("x;label\n1,5;1\n-1,5;0", "x\n0,5\n-0,5"),
    ],
)
def test_a_header_keeps_the_columns_in_place(run, training, text):
    trained(run, training)
    assert run("predict m new", new=text).out == "1\n0\n"


def test_skipped_lines_between_rows_are_reported(run):
    trained(run, "1,1\n-1,0")
    assert "skipped between rows" in run("predict m new", new="1,1\n,\n2,1").err


def test_a_constant_column_gives_finite_values(run):
    model = trained(run, "5,1,1\n5,2,0", "--scale standard")
    assert (model["weights"][0], run("predict m data").out) == (0, "1\n0\n")


@pytest.mark.parametrize(
    ("name", "rows", "labels", "scores"),
    [
        ("table-1.json", "b,a\n20,3\n10,-1", ["spam", "ham"], [2.024015757104266, -0.3597025580913917]),
        ("libsvm-1.json", "0:2 7:1\n4000000000:1", ["+1", "-1"], [0.8621652857161369, -1.0073374544812794]),
        ("rbf-2.json", "b,a\n20,3\n10,-1", ["spam", "ham"], [0.7739383200145055, -1.6358024600937406]),
        ("poly-2.json", "0:2 7:1\n4000000000:1", ["+1", "-1"], [1.2984718984931043, -1.0363628400255622]),
    ],
)
def test_models_of_every_released_version_still_predict(run, name, rows, labels, scores):
    result = run("predict m new --json", m=(STORED / name).read_text(), new=rows).json
    assert (result["labels"], result["scores"]) == (labels, pytest.approx(scores, rel=1e-12))


def test_a_reformatted_model_reads_the_same(run, tmp_path):
    text = (STORED / "table-1.json").read_text()
    expected = run("predict m new --scores", m=text, new="3,20").out
    whole = json.loads(text, parse_float=lambda x: float(x) if float(x) % 1 else int(float(x)))
    (tmp_path / "m").write_bytes(json.dumps(whole, indent=2, sort_keys=True).replace("\n", "\r\n").encode("utf-16"))
    assert run("predict m new --scores").out == expected


def edited(**fields):
    def edit(text):
        document = json.loads(text)
        document["model"] |= fields
        return json.dumps(document | {"sha256": model_files._checksum(document["model"])})

    return edit


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "empty"),
        (lambda text: text[:-30], "cut short"),
        (lambda text: TABLE, "not a model"),
        (lambda text: "{}", "not a model"),
        (lambda text: '{"a":' * 100_000, "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 5'), "version is 5, and this release reads 1 to 4"),
        (lambda text: text.replace('"weights": [', '"weights": [-'), "checksum"),
        (edited(weights=[1.0]), "'weights'"),
        (edited(weights=[1.0, float("nan")]), "'weights'"),
        (edited(weights=[1.0, 10**400]), "too large"),
        (edited(indices=[1, 0]), "'indices'"),
        (edited(indices=[0, 5]), "'indices'"),
        (edited(divisors=[1, 0]), "'divisors'"),
        (edited(classes=["a", "b\nc"]), "'classes'"),
        (edited(columns={"width": 2, "names": None, "label": 0, "features": [1, 2]}), "'columns'"),
        (edited(intercept="0"), "'intercept'"),
        (edited(intercept=float("nan")), "'intercept'"),
        (edited(intercept=float("inf")), "'intercept'"),
        (edited(weights=[1.0, True]), "'weights'"),
        (edited(weights=None), "'weights'"),
        (edited(indices=[0, 0.5]), "'indices'"),
        (edited(offsets=[0.5]), "'offsets'"),
        (edited(columns={"width": 3}), "'columns'"),
        (edited(columns=None), "'index_base'"),
    ],
)
def test_a_damaged_model_gets_a_clear_error(run, damage, message):
    result = run("predict m new", m=damage((STORED / "table-1.json").read_text()), new="3,20")
    assert (result.code, result.err.startswith("error: m: "), message in result.err) == (2, True, True)


@pytest.mark.parametrize(
    ("damage", "field"),
    [
        (lambda text: text.replace('"version": 2', '"version": 1'), "kind"),
        (edited(kind=["kernel"]), "kind"),
        (edited(kind="linear"), "weights"),
        (edited(kernel="sigmoid"), "kernel"),
        (edited(gamma=0), "gamma"),
        (edited(degree=2.5), "degree"),
        (edited(coef0=-1), "coef0"),
        (edited(coefficients=[1.0]), "vector_lengths"),
        (edited(vector_values=[1.0]), "vector_lengths"),
        (edited(coefficients=[1], vector_lengths=[2], vector_features=[0, 2], vector_values=[1, 1]), "vector_features"),
        (edited(coefficients=[1], vector_lengths=[2], vector_features=[1, 1], vector_values=[1, 1]), "vector_features"),
    ],
)
def test_a_damaged_kernel_model_names_the_field(run, damage, field):
    result = run("predict m new", m=damage((STORED / "rbf-2.json").read_text()), new="3,20")
    assert (result.code, result.err) == (2, f"error: m: the model is damaged: '{field}' is not valid\n")


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_a_model_opens_after_a_tool_gave_every_number_a_point(tmp_path, path):
    (copy := tmp_path / "m").write_text(json.dumps(json.loads(path.read_bytes(), parse_int=float)), encoding="utf-8")
    model, original = model_files.load(copy), model_files.load(path)
    assert repr(model_files._content(model)) == repr(model_files._content(original))


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_a_stored_model_is_saved_again_with_every_value(tmp_path, path):
    model_files.save(model_files.load(path), tmp_path / "m")
    assert json.loads((tmp_path / "m").read_bytes()) == json.loads(path.read_bytes())
