(** * Lemma 1, with 2 kappa where the paper has 4 kappa (finding 4) *)

From O2B Require Export Setting.

Section Lemma1.
  Context {s : setting}.

  (** Inequality (3), twice as strong as the midpoint makes it. *)
  Lemma growth u : feasible u -> nu / 2 * size (u - w_star) ^ 2 <= F u - F w_star.
  Proof.
    intro Hu. enough (F w_star + 0 + nu / 2 * size (u - w_star) ^ 2 <= F u) by lra.
    apply (above_tangent feasible); [apply F_strongly_convex | exact Hu | apply w_star_feasible |].
    intros theta Htheta. rewrite Rmult_0_r, Rplus_0_r.
    apply w_star_minimises, feasible_convex; [lra | exact Hu | apply w_star_feasible].
  Qed.

  Lemma difference_le_distance u z : feasible u -> (f u z - f w_star z) ^ 2 <= L ^ 2 * size (u - w_star) ^ 2.
  Proof. intro Hu. rewrite <- Rpow_mult_distr. apply pow_maj_Rabs, f_lipschitz, w_star_feasible. exact Hu. Qed.

  Lemma distance_le_excess u : feasible u -> L ^ 2 * size (u - w_star) ^ 2 <= 2 * kappa * (F u - F w_star).
  Proof.
    intro Hu. pose proof kappa_pos. pose proof nu_pos.
    eapply Rle_trans; [| apply Rmult_le_compat_l, growth, Hu; lra]. right. unfold kappa. field. lra.
  Qed.

  (** Inequality (2). *)
  Lemma variance_le_distance past : Var (P past) (xi past) <= L ^ 2 * size (w past - w_star) ^ 2.
  Proof.
    set (D := fun z => f (w past) z - f w_star z).
    replace (Var (P past) (xi past)) with (Var (P past) D).
    - rewrite Var_expand. pose proof (pow2_ge_0 (E (P past) D)).
      pose proof (E_le_const (P past) _ _ (fun z => difference_le_distance _ z (w_feasible past))). unfold D at 1. lra.
    - apply E_ext. intro z. rewrite xi_centred. unfold D, xi. rewrite E_minus, !f_mean by apply s. ring.
  Qed.

  Lemma variance_le_excess past : Var (P past) (xi past) <= 2 * kappa * (F (w past) - F w_star).
  Proof. eapply Rle_trans; [apply variance_le_distance | apply distance_le_excess, w_feasible]. Qed.

  Lemma total_variance_le h : total_variance P xi h <= 2 * kappa * Diff h.
  Proof. unfold Diff. rewrite <- total_scale. apply total_le. intros past _. apply variance_le_excess. Qed.
End Lemma1.
