(** * Theorem 2, and the baseline that it improves on *)

From O2B Require Export Hoeffding Lemma1 Lemma3 Lemma4.

(** The right side of Theorem 2, times T, with the max of finding 2 under the root. *)
Definition paper_bound (regret kappa B Lambda : R) : R :=
  regret + 4 * sqrt (kappa * Lambda * Rmax regret 0) + Rmax (16 * kappa) (6 * B) * Lambda.

Lemma paper_bound_mono r r' kappa B Lambda :
  0 <= kappa -> 0 <= Lambda -> r <= r' -> paper_bound r kappa B Lambda <= paper_bound r' kappa B Lambda.
Proof.
  intros Hkappa HLambda Hr. unfold paper_bound.
  enough (sqrt (kappa * Lambda * Rmax r 0) <= sqrt (kappa * Lambda * Rmax r' 0)) by lra.
  apply sqrt_le_1_alt, Rmult_le_compat_l; [now apply Rmult_le_pos | now apply Rle_max_compat_r].
Qed.

(** The delta at which 4 ln T delta is a chosen failure probability meets Lemma 3's condition. *)
Lemma chosen_delta failure T :
  0 < failure < 1 -> (3 <= T)%nat ->
  let delta := failure / (4 * ln (INR T)) in 0 < delta < 1 / exp 1 /\ 4 * ln (INR T) * delta = failure.
Proof.
  intros Hfailure HT%le_INR delta. assert (Hln : 1 <= ln (INR T)) by (apply ln_ge_1; simpl in HT; lra).
  assert (Hquarter : delta <= 1 / 4) by (apply div_le_of; lra). pose proof third_le_inv_e.
  repeat split; [apply Rdiv_lt_0_compat; lra | lra | unfold delta; field; lra].
Qed.

Section Theorem2.
  Context {s : setting} (B : R).
  Hypothesis B_pos : 0 < B.
  Hypothesis f_le_B : loss_at_most B.

  Lemma xi_range past z : F (w past) - F w_star - B <= xi past z <= F (w past) - F w_star - B + 2 * B.
  Proof.
    pose proof (f_nonneg _ z (w_feasible past)). pose proof (f_le_B _ z (w_feasible past)).
    pose proof (f_nonneg _ z w_star_feasible). pose proof (f_le_B _ z w_star_feasible). unfold xi. lra.
  Qed.

  Lemma xi_le past z : xi past z <= 2 * B.
  Proof.
    assert (F (w past) <= B) by (rewrite <- (f_mean past) by apply s; apply E_le_const; intro; apply f_le_B, s).
    assert (0 <= F w_star) by (rewrite <- (f_mean past) by apply s; apply E_ge_const; intro; apply f_nonneg, s).
    pose proof (xi_range past z). lra.
  Qed.

  (** The bound holds on any run where the sum of the xi_t stays below Lemma 3's threshold. *)
  Lemma below_threshold h Lambda :
    0 <= Lambda ->
    total xi h <= Rmax (2 * sqrt (total_variance P xi h)) (3 * (2 * B) * sqrt Lambda) * sqrt Lambda ->
    Diff h <= paper_bound (Reg h) kappa B Lambda.
  Proof.
    intros HLambda Hbelow. pose proof (Rlt_le _ _ kappa_pos) as Hkappa. pose proof (Diff_nonneg h) as HDiff.
    assert (Hsigma : sqrt (total_variance P xi h) <= 2 * sqrt (kappa * Diff h)).
    { rewrite <- (sqrt_square 2), <- sqrt_mult_alt by lra. apply sqrt_le_1_alt.
      pose proof (total_variance_le h). pose proof (Rmult_le_pos _ _ Hkappa HDiff). lra. }
    eapply Rle_trans; [apply (solve_recursion (Diff h) (Reg h) kappa B (sqrt Lambda)); auto using sqrt_pos |].
    - eapply Rle_trans; [apply Diff_minus_Reg |]. eapply Rle_trans; [exact Hbelow |].
      apply Rmult_le_compat_r; [apply sqrt_pos |].
      apply Rmax_lub; [eapply Rle_trans; [| apply Rmax_l] | eapply Rle_trans; [| apply Rmax_r]]; lra.
    - unfold paper_bound. rewrite pow2_sqrt, !sqrt_mult_alt by auto using Rmult_le_pos. lra.
  Qed.

  (** Theorem 2 with ln T delta, for every T (finding 5). *)
  Lemma conversion delta T :
    0 < delta <= 1 / exp 1 -> (1 <= T)%nat ->
    1 - ln (INR T) * delta <= Pr P T (fun h => Diff h <= paper_bound (Reg h) kappa B (ln (1 / delta))).
  Proof.
    intros Hdelta HT. pose proof (level_ge_1 delta Hdelta).
    eapply likely_unless; [apply (variance_adaptive_tail P xi (2 * B) xi_centred xi_le); [lra | easy ..] |].
    intros h _ Hbelow. apply below_threshold; [lra | now apply Rnot_gt_le].
  Qed.

  Lemma conversion_as_printed delta T :
    0 < delta < 1 / exp 1 -> (3 <= T)%nat ->
    1 - 4 * ln (INR T) * delta <= Pr P T (fun h => Diff h <= paper_bound (Reg h) kappa B (ln (1 / delta))).
  Proof.
    intros Hdelta HT. eapply Rle_trans; [| apply conversion; [lra | lia]].
    enough (0 <= ln (INR T) * delta) by lra. apply Rmult_le_pos; [apply ln_nonneg, INR_ge_1; lia | lra].
  Qed.

  Lemma conversion_at failure T :
    0 < failure < 1 -> (3 <= T)%nat ->
    1 - failure <= Pr P T (fun h => Diff h <= paper_bound (Reg h) kappa B (ln (1 / (failure / (4 * ln (INR T)))))).
  Proof.
    intros Hfailure HT. destruct (chosen_delta failure T Hfailure HT) as [Hdelta Hproduct].
    rewrite <- Hproduct at 1. now apply conversion_as_printed.
  Qed.

  Lemma conversion_with_regret r delta T :
    0 < delta < 1 / exp 1 -> (3 <= T)%nat -> 0 <= r -> (forall h, length h = T -> Reg h <= r) ->
    let Lambda := ln (1 / delta) in
    1 - 4 * ln (INR T) * delta <= Pr P T (fun h =>
      F (average w h) - F w_star <= (r + 4 * sqrt (kappa * Lambda * r) + Rmax (16 * kappa) (6 * B) * Lambda) / INR T).
  Proof.
    intros Hdelta HT Hr Hregret Lambda. eapply likely_mono; [now apply conversion_as_printed |].
    intros h Hlength Hbound. rewrite <- Hlength. apply average_le; [apply (nonempty_of_length h T); lia |].
    rewrite <- (Rmax_left r 0 Hr) at 2. eapply Rle_trans; [exact Hbound |]. pose proof (level_ge_1 delta).
    apply paper_bound_mono; [left; apply kappa_pos | unfold Lambda; lra | auto].
  Qed.

  Lemma conversion_by_azuma delta T :
    0 < delta < 1 -> (1 <= T)%nat ->
    1 - delta <= Pr P T (fun h => Diff h <= Reg h + B * sqrt (2 * INR T * ln (1 / delta))).
  Proof.
    intros Hdelta HT. pose proof (level_pos delta Hdelta) as HLambda. pose proof (INR_ge_1 T HT).
    set (excess := B * sqrt (2 * INR T * ln (1 / delta))).
    apply likely_unless with (fun h => excess <= total xi h); [| intros h _ Hsmall; pose proof (Diff_minus_Reg h); lra].
    eapply Rle_trans; [apply (hoeffding_azuma P xi _ (2 * B) excess T xi_centred xi_range); [lra | | exact HT] |].
    - apply Rmult_le_pos; [lra | apply sqrt_pos].
    - rewrite <- (exp_level delta) by lra. right. do 2 f_equal.
      unfold excess. rewrite Rpow_mult_distr, pow2_sqrt by nra. field. lra.
  Qed.
End Theorem2.
