(** * A convex loss with bounded subgradients, plus lambda |w|^2 / 2 *)

From O2B Require Export Minimiser Setting.

Class regularised := {
  dim : nat;
  lambda : R;
  lambda_pos : 0 < lambda;

  draw : Type;
  law : process draw;
  loss : vector -> draw -> R;
  mean_loss : vector -> R;
  loss_mean : forall past u, E (law past) (loss u) = mean_loss u;

  (** A subgradient of the loss at any point. Where there are several, the choice may depend on the past. *)
  slope : list draw -> vector -> draw -> vector;
  slope_subgradient : forall past u v z, loss u z + dot dim (slope past u z) (v - u) <= loss v z;

  (** The R of the claim files. *)
  slope_bound : R;
  slope_bound_pos : 0 < slope_bound;
  slope_bounded : forall past u z, norm dim (slope past u z) <= slope_bound;
}.

Section Regularised.
  Context {r : regularised}.

  Definition cost (u : vector) (z : draw) : R := lambda / 2 * norm dim u ^ 2 + loss u z.
  Definition objective (u : vector) : R := lambda / 2 * norm dim u ^ 2 + mean_loss u.
  Definition cost_slope past (u : vector) (z : draw) : vector := (lambda * u + slope past u z)%vector.

  Lemma cost_mean past u : E (law past) (cost u) = objective u.
  Proof. unfold cost. now rewrite E_plus, E_const, loss_mean. Qed.

  Lemma cost_tangent past u v z :
    cost u z + dot dim (cost_slope past u z) (v - u) + lambda / 2 * norm dim (v - u) ^ 2 <= cost v z.
  Proof. generalize (slope_subgradient past u v z). unfold cost, cost_slope. expand. lra. Qed.

  Lemma cost_subgradient past u v z : cost u z + dot dim (cost_slope past u z) (v - u) <= cost v z.
  Proof.
    pose proof (cost_tangent past u v z). pose proof lambda_pos. pose proof (pow2_ge_0 (norm dim (v - u))). nra.
  Qed.

  Lemma cost_slope_bounded past u z radius :
    norm dim u <= radius -> norm dim (cost_slope past u z) <= lambda * radius + slope_bound.
  Proof.
    intro Hu. pose proof lambda_pos. eapply Rle_trans; [apply norm_add |]. rewrite norm_scale_nonneg by lra.
    apply Rplus_le_compat; [apply Rmult_le_compat_l; lra | apply slope_bounded].
  Qed.

  Lemma cost_falls_slowly u v z radius :
    norm dim u <= radius -> cost u z - cost v z <= (lambda * radius + slope_bound) * norm dim (u - v).
  Proof.
    intro Hu. pose proof (cost_subgradient [] u v z). rewrite norm_swap.
    pose proof (dot_bounded dim _ (v - u) _ _ (cost_slope_bounded [] u z _ Hu) (Rle_refl _)). lra.
  Qed.

  Lemma loss_lipschitz u v z : loss u z - loss v z <= slope_bound * norm dim (v - u).
  Proof.
    pose proof (slope_subgradient [] u v z).
    pose proof (dot_bounded dim _ (v - u) _ _ (slope_bounded [] u z) (Rle_refl _)). lra.
  Qed.

  Lemma cost_strongly_convex set z : strongly_convex_on set (norm dim) lambda (fun u => cost u z).
  Proof.
    intros theta u v Htheta _ _. set (m := mix theta u v).
    pose proof (Rmult_le_compat_l theta _ _ ltac:(lra) (slope_subgradient [] m u z)) as Hu.
    pose proof (Rmult_le_compat_l (1 - theta) _ _ ltac:(lra) (slope_subgradient [] m v z)) as Hv.
    revert Hu Hv. unfold cost. generalize (slope [] m z) (loss m z). intros g value. unfold m, mix. expand. lra.
  Qed.

  Lemma objective_strongly_convex set : strongly_convex_on set (norm dim) lambda objective.
  Proof.
    intros theta u v Htheta Hu Hv. rewrite <- !(cost_mean []). eapply Rle_trans.
    - apply (E_le_affine _ _ (cost u) (cost v)
               (- (lambda / 2 * theta * (1 - theta) * norm dim (u - v) ^ 2)) theta (1 - theta)).
      intro z. pose proof (cost_strongly_convex set z theta u v Htheta Hu Hv). lra.
    - lra.
  Qed.

  Lemma objective_has_minimiser : (forall u z, 0 <= loss u z) -> exists best, forall u, objective best <= objective u.
  Proof.
    intro Hloss. pose proof lambda_pos as Hlambda.
    apply (minimiser_exists dim objective lambda (fun u => lambda * norm dim u + slope_bound) Hlambda).
    - intro u. rewrite <- (cost_mean []). apply E_ge_const. intro z.
      apply Rplus_le_le_0_compat; [apply Rmult_le_pos; [lra | apply pow2_ge_0] | apply Hloss].
    - apply objective_strongly_convex.
    - intros u v. rewrite <- !(cost_mean []), <- E_minus. apply E_le_const. intro z. apply cost_falls_slowly, Rle_refl.
  Qed.

  (** Strong convexity between the minimiser and 0. It is what keeps the minimiser in a ball. *)
  Lemma minimiser_short best :
    (forall u, objective best <= objective u) -> lambda * norm dim best ^ 2 <= mean_loss zero - mean_loss best.
  Proof.
    intro Hbest.
    assert (Hgrowth : objective best + 0 + lambda / 2 * norm dim (zero - best) ^ 2 <= objective zero).
    { apply (above_tangent (fun _ => True)); [apply objective_strongly_convex | easy | easy |].
      intros theta _. specialize (Hbest (mix theta zero best)). lra. }
    revert Hgrowth. unfold objective. expand. lra.
  Qed.
End Regularised.
