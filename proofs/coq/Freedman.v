(** * Freedman's inequality *)

From O2B Require Export ExpBounds Ville.

Section Freedman.
  Context {Z : Type} (P : process Z) (X : list Z -> Z -> R) (b : R).
  Hypothesis X_centred : martingale_differences P X.
  Hypothesis X_le_b : forall past z, X past z <= b.
  Notation V := (total_variance P X).

  (** A parabola above exp (s x) makes exp (s S - c V) a supermartingale. *)
  Lemma crosses_line s c x T :
    (forall y, y <= b -> exp (s * y) <= 1 + s * y + c * y ^ 2) ->
    Pr P T (ever (fun h => x <= s * total X h - c * V h)) <= exp (- x).
  Proof.
    intro Hparabola.
    eapply rare_mono; [apply (ville_total P (fun past z => s * X past z - c * Var (P past) (X past))) |].
    - intro past. apply E_exp_le_1. eapply Rle_trans; [| apply exp_ineq1_le].
      eapply Rle_trans; [apply E_le_affine; intro z; apply Hparabola, X_le_b |].
      rewrite Var_centred, X_centred by apply X_centred. lra.
    - intros h _. apply ever_mono. intro k. now rewrite total_minus, !total_scale.
  Qed.

  Lemma bennett_line s x T :
    0 < b -> 0 < s ->
    Pr P T (ever (fun h => x <= s * total X h - (exp (s * b) - 1 - s * b) / b ^ 2 * V h)) <= exp (- x).
  Proof.
    intros Hb Hs. apply crosses_line. intros y Hy.
    eapply Rle_trans; [apply (exp_bennett (s * y) (s * b)); nra | right; field; lra].
  Qed.

  Lemma bernstein_line s c x T :
    0 <= s -> 0 <= c -> 1 <= 2 * c * (1 - s * b / 3) ->
    Pr P T (ever (fun h => x <= s * total X h - c * s ^ 2 * V h)) <= exp (- x).
  Proof.
    intros Hs Hc Hsteep. apply crosses_line. intros y Hy.
    eapply Rle_trans; [apply (exp_quadratic (s * y) (s * b) c); [nra | easy ..] | lra].
  Qed.

  Lemma freedman_bernstein a v T :
    0 < a -> 0 < v ->
    Pr P T (ever (fun h => a <= total X h /\ V h <= v)) <= exp (- (a ^ 2 / (2 * (v + a * b / 3)))).
  Proof.
    intros Ha Hv.
    assert (Hb : 0 <= b) by (rewrite <- (X_centred []); apply E_le_const, X_le_b).
    assert (Hab : 0 <= a * b) by nra.
    set (s := a / (v + a * b / 3)). set (c := (v + a * b / 3) / (2 * v)).
    assert (Hs : 0 <= s) by (apply div_nonneg; lra). assert (Hc : 0 <= c) by (apply div_nonneg; lra).
    eapply rare_mono; [apply (bernstein_line s c); [easy .. | right; unfold s, c; field; lra] |].
    intros h _. apply ever_mono. intros k [Hsum Hvariance].
    replace (a ^ 2 / (2 * (v + a * b / 3))) with (s * a - c * s ^ 2 * v) by (unfold s, c; field; lra).
    apply Rplus_le_compat, Ropp_le_contravar; apply Rmult_le_compat_l; auto using Rmult_le_pos, pow2_ge_0.
  Qed.
End Freedman.
