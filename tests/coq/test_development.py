"""proofs/coq/ builds with `make`, assumes only what it may, and has the reference's update rule."""

import re
import shutil
from fractions import Fraction

import pytest

from o2b_ref import reference
from o2b_ref.claims.files import bundled_proofs
from o2b_ref.coq.development import Development, objection
from o2b_ref.coq.running import STANDARD_AXIOMS
from tests.coq.building import compile_beside, make

FOLDER = bundled_proofs() / "coq"
HONEST = "From Coq Require Import Classical.\nLemma fine (A : Prop) : A \\/ ~ A.\nProof. apply classic. Qed.\n"
CHEATS = {
    "axiom": "Axiom cheat : False.\nLemma wrong : 0 = 1.\nProof. destruct cheat. Qed.",
    "admitted": "Lemma cheat : 0 = 1.\nAdmitted.",
    "tab": "\tTheorem cheat : 0 = 1.\nAdmitted.",
    "local": "Local Theorem cheat : 0 = 1.\nAdmitted.",
    "corollary": "Corollary cheat : 0 = 1.\nAdmitted.",
    "attribute": "#[local] Lemma cheat : 0 = 1.\nAdmitted.",
    "second": "Definition one := 1. Lemma cheat : 0 = one. Admitted.",
    "definition": "Definition cheat : 0 = 1.\nAdmitted.",
    "module": "Module M. Lemma fine : 0 = 1. Proof. Admitted. Axiom cheat : False. End M.",
    "hypothesis": 'Set Warnings "-declaration-outside-section".\n'  # Rocq would refuse the file
    "Hypothesis cheat : False.\nLemma wrong : 0 = 1.\nProof. destruct cheat. Qed.",
    "loop": "Unset Guard Checking.\nFixpoint cheat (n : nat) : False := cheat n.\nSet Guard Checking.\n"
    "Lemma wrong : False.\nProof. exact (cheat 0). Qed.",
}


def test_make_builds_it_on_the_standard_axioms(build):
    assert set((build / "axioms.txt").read_text().split()) == STANDARD_AXIOMS
    asked = (build / "Everything.v").read_text()
    for file, text in Development.read(FOLDER).sources.items():
        names = re.findall(r"^ *(?:Theorem|Lemma|Example) ([\w']+)", text, re.MULTILINE)
        assert all(f"@O2B.{file[:-2]}.{name} in" in asked for name in names)


def test_every_file_is_built_and_both_checks_allow_the_same():
    assert set(Development.read(FOLDER).sources) == {path.name for path in FOLDER.glob("*.v")}
    assert set((FOLDER / "allowed-axioms.txt").read_text().split()) == STANDARD_AXIOMS


@pytest.mark.parametrize("kind", [None, *CHEATS])
def test_both_checks_catch_a_cheat(has_make, tmp_path, kind):
    for name in ("Makefile", "allowed-axioms.txt"):
        shutil.copy(FOLDER / name, tmp_path)
    (tmp_path / "_CoqProject").write_text("Small.v\n")
    (tmp_path / "Small.v").write_text(HONEST + CHEATS.get(kind, "") + "\n")
    done, fault = make(tmp_path, tmp_path / "build"), objection(Development.read(tmp_path).run(120))
    if kind is None:
        assert (done.returncode, fault) == (0, None)
    else:
        assert done.returncode != 0
        assert "cheat\n" in done.stdout
        assert "These assumptions are not allowed" in done.stdout
        assert "assumes" in fault
        assert "cheat" in fault
        assert kind != "module" or ("M.fine" in fault and "M.fine" in done.stdout)


# With projection, λ = 1/4 gives the radius 2. The first step is cut back to it, and the second meets a margin of 1.
ROWS, LABELS, LAM = [("3/5", "4/5"), ("5/6", "0"), ("0", "1")], [1, 1, -1], Fraction(1, 4)
BATCHES = [[0, 0], [1, 2], [2, 1], [1, 0]]
RUN = """From O2B Require Import Statements Examples.
Definition rows := [{rows}].
Lemma valid x y : In (x, y) rows -> norm 2 x <= 1 /\\ (y = 1 \\/ y = -1).
Proof. intros [[= <- <-] | [[= <- <-] | [[= <- <-] | []]]]; (split; [| lra]);
  apply le_of_squares; rewrite ?norm_squared; unfold dot; simpl; lra. Qed.
Definition m := file_svm 2 rows 1 ({lam}) 2 {project} ltac:(discriminate) valid Rlt_0_1 ltac:(lra) ltac:(lia).
Ltac step before shrink :=
  let H0 := fresh "first" in let H1 := fresh "second" in let w := fresh "w" in
  match goal with |- context [svm_iterate m (?b :: ?h)] =>
    change (svm_iterate m (b :: h)) with (let u := svm_iterate m h in let t := INR (length h) + 1 in
      let y := ((1 - 1 / t) * u - 1 / (penalty m * t) * svm_subgradient m u b)%vector in
      if projects m then (1 / sqrt (Rmax 1 (penalty m * norm 2 y ^ 2)) * y)%vector else y);
    set (w := svm_iterate m h); destruct (before : w 0%nat = _ /\\ w 1%nat = _) as [H0 H1]; clearbody w end;
  cbv zeta; rewrite ?norm_squared; unfold svm_subgradient, centroid, mean_over, dot, subtract, scale; simpl;
  rewrite H0, H1; repeat (destruct (Rlt_dec _ 1); try (exfalso; lra)); unfold zero; simpl;
  try (replace (Rmax 1 _) with (shrink * shrink) by (unfold Rmax; destruct (Rle_dec _ _); lra);
       rewrite sqrt_square by lra); lra.
Lemma w0 : svm_iterate m [] 0%nat = 0 /\\ svm_iterate m [] 1%nat = 0. Proof. now split. Qed.
"""


@pytest.mark.parametrize("project", [False, True])
def test_the_update_rule_is_the_reference_s(build, project):
    run = reference.pegasos(ROWS, LABELS, LAM, BATCHES, project=project)
    assert (run.projected[0], bool(run.ties)) == (project, True)
    rows = "; ".join(f"(plane ({a}) ({b}), {y})" for (a, b), y in zip(ROWS, LABELS, strict=True))
    text = RUN.format(rows=rows, lam=LAM, project=str(project).lower())
    for t, (a, b) in enumerate([*run.iterates[1:], run.last], start=1):
        w = f"svm_iterate m {BATCHES[:t][::-1]}%nat".replace(",", ";")
        text += f"Lemma w{t} : {w} 0%nat = {a} /\\ {w} 1%nat = {b}. Proof. step w{t - 1} {2 if t == 1 else 1}. Qed.\n"
    done = compile_beside(build, text)
    assert done.returncode == 0, done.stderr
