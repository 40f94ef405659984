(** * A strongly convex function on R^d has a minimiser

    Points that are nearly best are near each other, so each coordinate of the minimiser is a supremum. *)

From O2B Require Export Convexity.

Section Minimiser.
  Variables (d : nat) (g : vector -> R) (nu : R) (steepness : vector -> R).
  Hypothesis nu_pos : 0 < nu.
  Hypothesis g_nonneg : forall u, 0 <= g u.
  Hypothesis g_strongly_convex : strongly_convex_on (fun _ => True) (norm d) nu g.
  Hypothesis g_falls_slowly : forall u v, g u - g v <= steepness u * norm d (u - v).

  Let least := infimum (fun _ => True) g.

  Lemma least_le u : least <= g u.
  Proof. now apply (infimum_spec _ g 0). Qed.

  (** How far [u] can be from the minimiser. *)
  Let reach u := sqrt (4 * (g u - least) / nu).

  Lemma reach_squared u : nu * reach u ^ 2 = 4 * (g u - least).
  Proof. pose proof (least_le u). unfold reach. rewrite pow2_sqrt by (apply div_nonneg; lra). field. lra. Qed.

  Lemma within_reach u v i : (i < d)%nat -> u i - v i <= reach u + reach v.
  Proof.
    intro Hi. assert (Hu : 0 <= reach u) by apply sqrt_pos. assert (Hv : 0 <= reach v) by apply sqrt_pos.
    apply le_of_squares; [lra |]. eapply Rle_trans; [apply (coordinate_le_norm d (u - v) i Hi) |].
    apply Rle_trans with (reach u ^ 2 + reach v ^ 2); [| pose proof (Rmult_le_pos _ _ Hu Hv); lra].
    pose proof (g_strongly_convex (1 / 2) u v ltac:(lra) I I) as Hmidpoint. pose proof (least_le (mix (1 / 2) u v)).
    apply Rmult_le_reg_l with nu; [exact nu_pos |]. rewrite Rmult_plus_distr_l, !reach_squared. lra.
  Qed.

  Let centre : vector := fun i => infimum (fun _ => True) (fun u => u i + reach u).

  Lemma near_centre u : nu * norm d (centre - u) ^ 2 <= 4 * INR d * (g u - least).
  Proof.
    apply Rle_trans with (nu * (INR d * reach u ^ 2)); [| rewrite (Rmult_comm 4), Rmult_assoc, <- reach_squared; lra].
    apply Rmult_le_compat_l, norm_le_coordinates; [lra |]. intros i Hi.
    assert (Hbetween : u i - reach u <= centre i <= u i + reach u).
    { apply (infimum_spec _ (fun u => u i + reach u)); [| exact I].
      intros v _. pose proof (within_reach u v i Hi). lra. }
    unfold subtract. clear - Hbetween. nra.
  Qed.

  Lemma minimiser_exists : exists best, forall u, g best <= g u.
  Proof.
    exists centre. intro v. apply Rle_trans with least; [| apply least_le].
    pose proof (pos_INR d) as Hd. set (K := steepness centre).
    (* For every small t, g centre - least <= t K^2 + (g u - least) * weight, and g u can approach least. *)
    apply Rminus_le, nonpos_of_small with (K ^ 2). intros t Ht.
    set (weight := 1 + INR d / (t * nu)).
    assert (Hweight : 0 < weight) by (apply Rplus_lt_le_0_compat; [lra | apply div_nonneg; nra]).
    assert (Heach : forall u, g centre - least - t * K ^ 2 <= (g u - least) * weight).
    { intro u. pose proof (g_falls_slowly centre u) as Hfalls. fold K in Hfalls. pose proof (near_centre u) as Hnear.
      set (x := norm d (centre - u)) in *.
      assert (Hyoung : K * x - t * K ^ 2 <= x ^ 2 / (4 * t)).
      { apply le_div; [lra |]. pose proof (pow2_ge_0 (2 * t * K - x)). lra. }
      enough (x ^ 2 / (4 * t) <= (g u - least) * (INR d / (t * nu))) by (unfold weight; lra).
      apply Rmult_le_reg_l with (4 * t * nu); [clear - Ht nu_pos; nra |]. field_simplify; lra. }
    assert (Hinfimum : least + (g centre - least - t * K ^ 2) / weight <= least).
    { apply (infimum_spec _ g) with (a := v); [| exact I]. intros u _.
      pose proof (div_le_of _ _ _ Hweight (Heach u)). lra. }
    apply Rnot_lt_le. intro Hgap. enough (0 < (g centre - least - t * K ^ 2) / weight) by lra.
    apply Rdiv_lt_0_compat; lra.
  Qed.
End Minimiser.
