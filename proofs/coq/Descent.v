(** * The logarithmic regret of projected gradient descent *)

From O2B Require Export Setting.

Definition regret_bound (kappa T : R) : R := kappa * (1 + ln T) / 2.

Lemma regret_bound_nonneg kappa T : 0 <= kappa -> 1 <= T -> 0 <= regret_bound kappa T.
Proof. intros Hkappa HT%ln_nonneg. unfold regret_bound. nra. Qed.

(** The step of the induction that bounds the harmonic sum. *)
Lemma harmonic_step t : 0 < t -> ln t + 1 / (t + 1) <= ln (t + 1).
Proof.
  intro Ht. pose proof (exp_ineq1_le (ln t - ln (t + 1))) as Htangent.
  unfold Rminus in Htangent. rewrite exp_plus, exp_Ropp, !exp_ln in Htangent by lra.
  replace (t * / (t + 1)) with (1 - 1 / (t + 1)) in Htangent by (field; lra). lra.
Qed.

Section Descent.
  Context {s : setting} (d : nat) (gradient : list outcome -> outcome -> vector).

  (** The algorithm of the setting is gradient descent in R^d with the step 1 / (nu t), projected on S. *)
  Record gradient_descent : Prop := {
    euclidean : size = norm d;
    gradient_le_L : forall past z, norm d (gradient past z) <= L;
    is_subgradient : forall past z u, feasible u -> f (w past) z + dot d (gradient past z) (u - w past) <= f u z;
    descends : forall past z, let t := INR (length past) + 1 in
      nearest d feasible (w past - 1 / (nu * t) * gradient past z) (w (z :: past));
  }.

  Hypothesis descent : gradient_descent.

  Lemma strong_subgradient past z u :
    feasible u -> f (w past) z + dot d (gradient past z) (u - w past) + nu / 2 * norm d (u - w past) ^ 2 <= f u z.
  Proof.
    intro Hu. rewrite <- (euclidean descent).
    apply (above_tangent feasible size nu (fun u => f u z)); [apply f_strongly_convex | exact Hu | apply w_feasible |].
    intros theta Htheta.
    eapply Rle_trans; [| apply (is_subgradient descent past), feasible_convex, w_feasible; easy || lra].
    unfold mix. expand. lra.
  Qed.

  Lemma regret_of_round past z u :
    feasible u -> let t := INR (length past) + 1 in
    f (w past) z - f u z <=
      nu * (t - 1) / 2 * norm d (w past - u) ^ 2 - nu * t / 2 * norm d (w (z :: past) - u) ^ 2 + kappa / 2 * (1 / t).
  Proof.
    intros Hu t. pose proof nu_pos as Hnu. assert (Ht : 0 < t) by (pose proof (pos_INR (length past)); unfold t; lra).
    pose proof (Rmult_lt_0_compat _ _ Hnu Ht) as Hrate.
    pose proof (strong_subgradient past z u Hu) as Htangent.
    pose proof (nearest_closer d _ _ _ u feasible_convex (descends descent past z) Hu) as Hcloser. fold t in Hcloser.
    apply (Rmult_le_compat_l (nu * t / 2)) in Hcloser; [| lra].
    assert (Hshort : norm d (gradient past z) ^ 2 / (2 * (nu * t)) <= kappa / 2 * (1 / t)).
    { apply div_le_of; [lra |]. apply Rle_trans with (L ^ 2); [| right; unfold kappa; field; lra].
      apply pow_incr. split; [apply norm_nonneg | apply descent]. }
    set (g := gradient past z) in *.
    assert (Hthree_point : nu * t / 2 * norm d (w past - 1 / (nu * t) * g - u) ^ 2 =
      nu * t / 2 * norm d (w past - u) ^ 2 + dot d g (u - w past) + norm d g ^ 2 / (2 * (nu * t))).
    { expand. field. lra. }
    rewrite norm_swap in Htangent. lra.
  Qed.

  (** The distances telescope. *)
  Lemma regret_telescoped u h :
    feasible u -> h <> [] ->
    total (fun past z => f (w past) z - f u z) h + nu * INR (length h) / 2 * norm d (w h - u) ^ 2 <=
      regret_bound kappa (INR (length h)).
  Proof.
    intro Hu. unfold regret_bound. induction h as [| z past IH]; [easy |]. intros _.
    pose proof (regret_of_round past z u Hu) as Hround. cbv zeta in Hround. cbn [total length]. rewrite S_INR.
    destruct (classic (past = [])) as [-> | Hpast].
    - cbn [total length INR] in *. rewrite !Rplus_0_l, ln_1 in *. lra.
    - specialize (IH Hpast). pose proof (length_ge_1 past Hpast).
      pose proof (harmonic_step (INR (length past)) ltac:(lra)) as Hharmonic.
      apply (Rmult_le_compat_l kappa) in Hharmonic; [lra | left; apply kappa_pos].
  Qed.

  Lemma descent_regret h : h <> [] -> Reg h <= regret_bound kappa (INR (length h)).
  Proof.
    intro Hh. apply Reg_le. intros u Hu. pose proof (regret_telescoped u h Hu Hh).
    enough (0 <= nu * INR (length h) / 2 * norm d (w h - u) ^ 2) by lra.
    pose proof (Rmult_le_pos _ _ (Rlt_le _ _ nu_pos) (pos_INR (length h))). apply Rmult_le_pos; [lra | apply pow2_ge_0].
  Qed.
End Descent.
