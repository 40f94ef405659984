(** * The bound [sharp]: no B, no factor ln T, and all T at once *)

From O2B Require Export Hoeffding Lemma1.

Definition sharp_bound (regret kappa Lambda a : R) : R := (regret + kappa * Lambda / a) / (1 - a).

(** The best [a] for a regret of [r]. *)
Definition best_a (r kappa Lambda : R) : R :=
  sqrt (kappa * Lambda) / (sqrt (r + kappa * Lambda) + sqrt (kappa * Lambda)).

Lemma sharp_bound_mono r r' kappa Lambda a :
  a < 1 -> r <= r' -> sharp_bound r kappa Lambda a <= sharp_bound r' kappa Lambda a.
Proof. intros Ha Hr. apply div_le; lra. Qed.

Lemma best_a_spec r kappa Lambda :
  0 <= r -> 0 < kappa -> 0 < Lambda ->
  0 < best_a r kappa Lambda < 1 /\
  sharp_bound r kappa Lambda (best_a r kappa Lambda) = (sqrt (r + kappa * Lambda) + sqrt (kappa * Lambda)) ^ 2.
Proof.
  intros Hr Hkappa HLambda. pose proof (Rmult_lt_0_compat _ _ Hkappa HLambda). unfold sharp_bound, best_a.
  set (x := sqrt (r + kappa * Lambda)). set (y := sqrt (kappa * Lambda)).
  assert (Hx : 0 < x) by (apply sqrt_lt_R0; lra). assert (Hy : 0 < y) by now apply sqrt_lt_R0.
  replace r with (x ^ 2 - y ^ 2) by (unfold x, y; rewrite !pow2_sqrt; lra).
  replace (kappa * Lambda) with (y ^ 2) by (apply pow2_sqrt; lra).
  repeat split; [apply Rdiv_lt_0_compat; lra | | field; lra].
  apply Rmult_lt_reg_r with (x + y); [| field_simplify]; lra.
Qed.

Section Sharp.
  Context {s : setting}.

  (** Hoeffding's lemma, with the range that LIST gives to f (w_t; z) - f (w_star; z). *)
  Lemma xi_mgf c past :
    E (P past) (fun z => exp (c * xi past z)) <= exp (c ^ 2 * kappa * (F (w past) - F w_star)).
  Proof.
    set (Delta := F (w past) - F w_star).
    assert (Hsquare : forall z, (f (w past) z - f w_star z) ^ 2 <= 2 * kappa * Delta).
    { intro z. eapply Rle_trans; [apply difference_le_distance | apply distance_le_excess]; apply w_feasible. }
    assert (Hnonneg : 0 <= 2 * kappa * Delta).
    { pose proof kappa_pos. pose proof (w_star_minimises _ (w_feasible past)). apply Rmult_le_pos; unfold Delta; lra. }
    set (half := sqrt (2 * kappa * Delta)). pose proof (pow2_sqrt _ Hnonneg : half ^ 2 = _) as Hhalf.
    eapply Rle_trans; [apply (hoeffding_interval _ _ (Delta - half) (2 * half)); [apply xi_centred |] |].
    - intro z. specialize (Hsquare z). unfold xi. fold Delta.
      enough (f (w past) z - f w_star z <= half /\ f w_star z - f (w past) z <= half) by lra.
      split; apply le_of_squares; (apply sqrt_pos || lra).
    - apply exp_le. rewrite Rpow_mult_distr, Hhalf. lra.
  Qed.

  Lemma conversion_at_all_times a delta T :
    0 < a < 1 -> 0 < delta ->
    1 - delta <= Pr P T (always (fun h => Diff h <= sharp_bound (Reg h) kappa (ln (1 / delta)) a)).
  Proof.
    intros Ha Hdelta. pose proof kappa_pos as Hkappa. set (c := a / kappa).
    eapply likely_mono.
    { apply (ville_always P (fun past z => c * xi past z - c ^ 2 * kappa * (F (w past) - F w_star)) delta T Hdelta).
      intro past. apply E_exp_le_1, xi_mgf. }
    intros run _. apply always_mono. intros h _. rewrite total_minus, !total_scale. fold Diff. intro Hbelow.
    assert (Hxi : total xi h - a * Diff h <= kappa * ln (1 / delta) / a).
    { apply le_div; [lra |]. eapply Rle_trans; [| apply Rmult_le_compat_l, Hbelow; lra]. right. unfold c. field. lra. }
    pose proof (Diff_minus_Reg h). apply le_div; lra.
  Qed.

  Lemma conversion_tuned r delta T :
    0 <= r -> 0 < delta < 1 -> (1 <= T)%nat -> (forall h, length h = T -> Reg h <= r) ->
    let Lambda := ln (1 / delta) in
    1 - delta <= Pr P T (fun h => Diff h <= (sqrt (r + kappa * Lambda) + sqrt (kappa * Lambda)) ^ 2).
  Proof.
    intros Hr Hdelta HT Hregret Lambda.
    destruct (best_a_spec r kappa Lambda Hr kappa_pos (level_pos _ Hdelta)) as [Ha <-].
    eapply likely_mono; [apply (conversion_at_all_times _ delta T Ha); lra |].
    intros h Hlength Hbound%always_now; [| now apply (nonempty_of_length h T)].
    eapply Rle_trans; [exact Hbound | apply sharp_bound_mono; [lra | auto]].
  Qed.
End Sharp.
