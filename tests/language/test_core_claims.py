"""A claim in core syntax is read as it stands, whatever its letters would suggest in a paper."""

import pytest

from o2b_ref.claims.records import from_records
from o2b_ref.claims.translation import read_written
from tests.language.textbook import CLAIMS


@pytest.mark.parametrize("table", CLAIMS, ids=lambda table: table["show"])
def test_a_textbook_claim_is_neither_refused_nor_translated(table):
    claim, readings = read_written(table, lambda core: from_records([{"claim": core, "uses": {}, "facts": []}])[0])
    assert (claim.table, readings) == (table, [])
