"""Settings, which several claims share."""

import pytest

from o2b_ref.claims.files import load
from o2b_ref.claims.verdicts import Verdict
from o2b_ref.errors import InputError
from tests.helpers import outcome, write

SHARED = """
[[setting]]
id = "steps"
integers = ["t"]
assume = ["t >= 1"]
define = { eta = "1/t" }
example = { t = 2 }

[[setting]]
id = "descent"
setting = "steps"
vectors = ["g"]
dimension = "d"
assume = ["norm(g) <= G"]
"""


def claims(folder, text):
    write(folder, SHARED, "shared.toml")
    return load([write(folder, f'include = ["shared.toml"]\n{text}')])[-1].claims


def test_a_claim_means_what_it_would_with_its_settings_written_in(tmp_path):
    short, written = claims(
        tmp_path,
        """
        [[claim]]
        id = "short"
        setting = "descent"
        vectors = ["w"]
        define = { next = "w - eta*g" }
        assume = ["G <= 1"]
        example = { t = 3 }
        show = "norm(next - w) <= 1"

        [[claim]]
        id = "written"
        integers = ["t"]
        vectors = ["g", "w"]
        dimension = "d"
        define = { eta = "1/t", next = "w - eta*g" }
        assume = ["t >= 1", "norm(g) <= G", "G <= 1"]
        example = { t = 3 }
        show = "norm(next - w) <= 1"
        """,
    )
    assert short.table | {"id": "written"} == written.table
    assert outcome(short).verdict == Verdict.PROVED


def test_a_claim_that_names_no_setting_takes_nothing_from_one(tmp_path):
    (alone,) = claims(tmp_path, '[[claim]]\nid = "c"\nshow = "t >= 1"')
    assert outcome(alone).verdict == Verdict.REFUTED


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ('setting = "step"', "no setting 'step'"),
        ('setting = "steps"\ndefine = { eta = "2" }', "already has a meaning in the setting"),
        ('setting = "descent"\ndimension = "n"', "the setting has another 'dimension'"),
        ('setting = "a"\n[[setting]]\nid = "a"\nsetting = "a"', "in a cycle"),
        ('[[setting]]\nid = "a"\nshow = "1 > 0"', "unknown field 'show'"),
        ('[[setting]]\nid = "a"\n[[setting]]\nid = "a"', "the same id"),
        ('setting = "a"\n[[setting]]\nid = "a"\nassume = ["x \\ne 1"]', "single quotes"),
    ],
)
def test_faults(tmp_path, fields, cause):
    with pytest.raises(InputError, match=cause):
        claims(tmp_path, f'[[claim]]\nid = "c"\nshow = "1 > 0"\n{fields}')


def test_a_setting_does_not_silently_lose_its_files_definitions(tmp_path):
    write(tmp_path, 'define = { kappa = "1" }\n[[setting]]\nid = "s"\nassume = ["x ≤ κ"]', "shared.toml")
    path = write(tmp_path, 'include = ["shared.toml"]\n[[claim]]\nid = "a"\nsetting = "s"\nshow = "x <= 1"')
    with pytest.raises(InputError, match="the setting may need 'kappa', which is defined only for the claims of"):
        load([path])
