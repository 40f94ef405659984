"""What counts as a tie, on a development of one theorem."""

import pytest
from rich.console import Console

from o2b_ref.audit.report import Report
from o2b_ref.audit.results import Audit
from o2b_ref.claims.files import load
from o2b_ref.claims.outcomes import Outcome
from o2b_ref.coq.comments import uncommented
from o2b_ref.coq.linking import link

CLAIM = '[[claim]]\nid = "c"\ncoq = "same"\nassume = ["x > 0"]\nshow = "x <= x"\n'
THEOREM = "Lemma same (x : nat) : x <= x. Proof. apply le_n. Qed.\n"
PIN = "(*= c assumes (x > 0) *)\n"
SHOW = "(*< c: show *) (x <= x) (*>*)"
TIE = f"Theorem tie_c x : {SHOW}. Proof. apply same. Qed.\n"
OTHER = "Lemma tie_c : True. Proof. exact I. Qed.\n"


@pytest.fixture
def linked(tmp_path):
    def links(text, **options):
        (tmp_path / "coq").mkdir()
        (tmp_path / "coq" / "_CoqProject").write_text("Ties.v\n")
        (tmp_path / "coq" / "Ties.v").write_text(text)
        (tmp_path / "index.toml").write_text(CLAIM)
        documents = load([tmp_path])
        return documents, link(documents, proofs=tmp_path, **options)

    return links


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a (* b (* c *) d *) e", "a   e"),
        ('a (* "*)" b *) c', "a   c"),
        ('a "(*" b "*)" c', 'a "" b "" c'),
        ("a (*) b *) c", "a   c"),
        ("(a *) b (* c", "(a *) b "),
    ],
)
def test_comments_are_read_as_coq_reads_them(text, code):
    assert uncommented(text) == code


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (f"{THEOREM}{PIN}(* {TIE} *)", "no theorem tie_c"),
        (f'{THEOREM}{PIN}(* "*)" {TIE} *){OTHER}', "no theorem tie_c"),
        (f"{THEOREM}{PIN}(*< {TIE} *)", "no theorem tie_c"),
        (THEOREM + PIN + TIE.replace(SHOW, f"(* {SHOW} *) 0 <= x"), "no theorem tie_c"),
        (THEOREM + PIN + TIE.replace("Qed", "Abort") + OTHER, "no theorem tie_c"),
        (f"{THEOREM}{PIN}Module M. {TIE} End M. {OTHER}", "no theorem tie_c"),
        (THEOREM + PIN + TIE.replace("tie_c", "tie_c'"), "no theorem tie_c"),
        (THEOREM + PIN + TIE.replace("apply same", "(* same *) auto"), "does not use it"),
        (f"(*\n{THEOREM}*){PIN}{TIE}", "no theorem of the development"),
        (THEOREM + TIE, "neither in tie_c nor pinned"),
        (f"{THEOREM}(* {PIN} *){TIE}", "neither in tie_c nor pinned"),
        (THEOREM + PIN.replace("0", "1") + TIE, "`(x > 0)` in the claim file, but `(x > 1)`"),
    ],
)
def test_a_tie_that_only_seems_to_be_there_breaks_the_link(linked, text, fault):
    _, links = linked(text)
    assert fault in links.faults[0]
    assert [each.status for each in links.links] == ["broken"]


def test_coq_is_asked_for_the_tie_by_its_full_name(coq, linked):
    _, links = linked(f"{THEOREM}{PIN}Module M. {TIE} End M.\n", rerun_for=120)
    assert "O2B.Ties.tie_c was not found" in links.faults[0]


def test_a_link_holds_only_while_the_kernel_finds_no_fault_with_the_claim(coq, linked, tmp_path):
    documents, links = linked(THEOREM + PIN + TIE, rerun_for=120)
    (claim,) = documents[0].claims
    for verdict in ("proved", "conditional", "unknown", "refuted", "undefined", "vacuous"):
        audit, holds = (
            Audit(documents, {claim: Outcome(verdict)}, False, 0, coq=links),
            verdict in ("proved", "conditional", "unknown"),
        )
        assert (audit.coq.of(claim).status, audit.coq.ok) == ("checked" if holds else "broken", holds)
        console = Console(record=True, width=500)
        Report(console, steps=False).audit(audit)
        report = " ".join(console.export_text().split())
        assert f"comes with o2b, in {tmp_path / 'coq'}." in report
        assert ("checked by Coq" in report, "every link holds" in report) == (holds, holds)
