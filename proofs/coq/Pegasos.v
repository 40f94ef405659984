(** * PEGASOS, from its update rule to its guarantees

    Nothing here is special to the hinge loss: any loss of [Regularised] will do, if it is at least 0, and at most 1
    at w = 0. *)

From O2B Require Export Descent Observed Sharp Theorem2.

Class pegasos_problem := {
  problem : regularised;
  loss_nonneg : forall u z, 0 <= loss u z;
  loss_at_zero : forall z, loss zero z <= 1;
  project : bool;
}.
#[global] Existing Instance problem.

Section Pegasos.
  Context {p : pegasos_problem}.

  Definition shrink (y : vector) : vector :=
    if project then (1 / sqrt (Rmax 1 (lambda * norm dim y ^ 2)) * y)%vector else y.

  (** w_(t+1), after the t draws of [h]. *)
  Fixpoint pegasos (h : list draw) : vector :=
    match h with
    | [] => zero
    | z :: past =>
        let t := INR (length past) + 1 in
        shrink ((1 - 1 / t) * pegasos past - 1 / (lambda * t) * slope past (pegasos past) z)
    end.

  (** The ball S, and the constants of LIST on it. *)
  Definition radius : R := if project then 1 / sqrt lambda else slope_bound / lambda.
  Definition pegasos_L : R := if project then slope_bound + sqrt lambda else 2 * slope_bound.
  Definition pegasos_B : R :=
    if project then 3 / 2 + slope_bound / sqrt lambda else 1 + 3 * slope_bound ^ 2 / (2 * lambda).
  Definition pegasos_kappa : R := pegasos_L ^ 2 / lambda.

  Lemma root_pos : 0 < sqrt lambda.
  Proof. apply sqrt_lt_R0, lambda_pos. Qed.

  Lemma root_squared : sqrt lambda ^ 2 = lambda.
  Proof. apply pow2_sqrt, Rlt_le, lambda_pos. Qed.

  Lemma radius_pos : 0 < radius.
  Proof. unfold radius. destruct project; apply Rdiv_lt_0_compat; auto using Rlt_0_1, root_pos; apply problem. Qed.

  Lemma constants_from_radius :
    pegasos_L = lambda * radius + slope_bound /\ pegasos_B = lambda / 2 * radius ^ 2 + 1 + slope_bound * radius.
  Proof.
    unfold pegasos_L, pegasos_B, radius. generalize root_pos root_squared. generalize (sqrt lambda).
    intros root Hroot <-. destruct project; split; field; lra.
  Qed.

  Lemma constants_pos : 0 < pegasos_L /\ 0 < pegasos_B /\ 0 < pegasos_kappa.
  Proof.
    pose proof (Rmult_lt_0_compat _ _ lambda_pos radius_pos) as Hlinear.
    pose proof (Rmult_lt_0_compat _ _ Hlinear radius_pos).
    pose proof (Rmult_lt_0_compat _ _ slope_bound_pos radius_pos).
    pose proof slope_bound_pos. destruct constants_from_radius as [HL HB].
    repeat split; [lra | lra | apply Rdiv_lt_0_compat; [apply pow_lt; lra | apply lambda_pos]].
  Qed.

  (** ** The run stays in the ball, and is projected gradient descent on it *)

  Lemma shrink_projects y : project = true -> nearest dim (ball dim radius) y (shrink y).
  Proof.
    intro Hproject. pose proof radius_pos as Hradius. pose proof root_pos as Hroot. pose proof (norm_nonneg dim y).
    unfold shrink, radius in *. rewrite Hproject in *.
    replace (lambda * norm dim y ^ 2) with ((sqrt lambda * norm dim y) ^ 2)
      by now rewrite Rpow_mult_distr, root_squared.
    assert (Hnonneg : 0 <= sqrt lambda * norm dim y) by (apply Rmult_le_pos; lra).
    destruct (Rle_lt_dec (sqrt lambda * norm dim y) 1) as [Hinside | Houtside].
    - rewrite Rmax_left, sqrt_1 by (rewrite <- (pow1 2); now apply pow_incr).
      replace (1 / 1 * y)%vector with y by (coordinates; field). apply nearest_self, le_div; lra.
    - rewrite Rmax_right, sqrt_pow2 by (easy || apply pow_R1_Rle; lra).
      assert (Hlong : 1 / sqrt lambda < norm dim y)
        by (apply Rmult_lt_reg_l with (sqrt lambda); [| field_simplify]; lra).
      replace (1 / (sqrt lambda * norm dim y)) with (1 / sqrt lambda / norm dim y) by (field; lra).
      now apply nearest_ball.
  Qed.

  (** Without projection a step never leaves the ball, so projecting would change nothing. *)
  Lemma step_stays u g t :
    1 <= t -> norm dim u <= slope_bound / lambda -> norm dim g <= slope_bound ->
    norm dim ((1 - 1 / t) * u - 1 / (lambda * t) * g) <= slope_bound / lambda.
  Proof.
    intros Ht Hu Hg. pose proof lambda_pos as Hlambda.
    assert (Hkeep : 0 <= 1 - 1 / t) by (enough (1 / t <= 1) by lra; apply div_le_of; lra).
    assert (Hrate : 0 <= 1 / (lambda * t)) by (apply div_nonneg, Rmult_lt_0_compat; lra).
    eapply Rle_trans; [apply norm_subtract |]. rewrite !norm_scale_nonneg by assumption.
    eapply Rle_trans; [apply Rplus_le_compat; apply Rmult_le_compat_l; eassumption | right; field; lra].
  Qed.

  Lemma pegasos_step past z :
    ball dim radius (pegasos past) -> let t := INR (length past) + 1 in
    nearest dim (ball dim radius) (pegasos past - 1 / (lambda * t) * cost_slope past (pegasos past) z)
      (pegasos (z :: past)).
  Proof.
    intros Hinside t. pose proof lambda_pos.
    assert (Ht : 1 <= t) by (pose proof (pos_INR (length past)); unfold t; lra).
    cbn [pegasos]. fold t. set (y := ((1 - 1 / t) * _ - _)%vector).
    replace (pegasos past - _)%vector with y by (unfold y, cost_slope; coordinates; field; lra).
    destruct project eqn:Hproject; [now apply shrink_projects |].
    unfold shrink, radius in *. rewrite Hproject in *. apply nearest_self, step_stays, slope_bounded; assumption.
  Qed.

  Lemma pegasos_inside h : ball dim radius (pegasos h).
  Proof.
    induction h as [| z past IH]; [| apply (pegasos_step past z IH)].
    unfold ball. cbn [pegasos]. rewrite norm_zero. left. apply radius_pos.
  Qed.

  (** ** The ball holds the minimiser over all of R^d *)

  Lemma minimiser_inside best : (forall u, objective best <= objective u) -> ball dim radius best.
  Proof.
    intros Hshort%minimiser_short. rewrite <- !(loss_mean []), <- E_minus in Hshort.
    pose proof lambda_pos as Hlambda. pose proof (norm_nonneg dim best) as Hnonneg.
    unfold ball, radius. destruct project; apply le_div; auto using root_pos.
    - apply le_of_squares; [lra |]. rewrite Rpow_mult_distr, root_squared, Rmult_comm.
      eapply Rle_trans; [exact Hshort |]. apply E_le_const. intro z.
      pose proof (loss_at_zero z). pose proof (loss_nonneg best z). lra.
    - enough (Hlinear : lambda * norm dim best ^ 2 <= slope_bound * norm dim best).
      { pose proof slope_bound_pos. destruct Hnonneg as [Hpos | <-]; [apply (Rmult_le_reg_r _ _ _ Hpos) |]; lra. }
      eapply Rle_trans; [exact Hshort |]. apply E_le_const. intro z.
      pose proof (loss_lipschitz zero best z) as Hlipschitz.
      now replace (best - zero)%vector with best in Hlipschitz by (coordinates; ring).
  Qed.

  (** ** PEGASOS is an instance of the paper's setting *)

  Lemma cost_nonneg u z : 0 <= cost u z.
  Proof.
    pose proof lambda_pos.
    apply Rplus_le_le_0_compat; [apply Rmult_le_pos; [lra | apply pow2_ge_0] | apply loss_nonneg].
  Qed.

  Lemma cost_lipschitz u v z :
    ball dim radius u -> ball dim radius v -> Rabs (cost u z - cost v z) <= pegasos_L * norm dim (u - v).
  Proof.
    intros Hu%(cost_falls_slowly u v z) Hv%(cost_falls_slowly v u z). rewrite norm_swap in Hv.
    rewrite (proj1 constants_from_radius). apply Rabs_le. lra.
  Qed.

  Lemma cost_at_most u z : ball dim radius u -> cost u z <= pegasos_B.
  Proof.
    intro Hu. rewrite (proj2 constants_from_radius). pose proof (loss_at_zero z).
    pose proof (loss_lipschitz u zero z) as Hloss. rewrite norm_swap in Hloss.
    replace (u - zero)%vector with u in Hloss by (coordinates; ring).
    pose proof (Rmult_le_compat_l _ _ _ (Rlt_le _ _ slope_bound_pos) Hu).
    pose proof (Rmult_le_compat_l _ _ _ (Rlt_le _ _ lambda_pos) (pow_incr _ _ 2 (conj (norm_nonneg dim u) Hu))).
    unfold cost. lra.
  Qed.

  Definition pegasos_setting best (best_minimises : forall u, objective best <= objective u) : setting := {|
    P := law;
    feasible_convex := ball_convex dim radius;
    f_nonneg u z _ := cost_nonneg u z;
    f_mean past u _ := cost_mean past u;
    L_pos := proj1 constants_pos;
    nu_pos := lambda_pos;
    f_lipschitz := cost_lipschitz;
    f_strongly_convex := cost_strongly_convex _;
    w_star_feasible := minimiser_inside best best_minimises;
    w_star_minimises u _ := best_minimises u;
    w_feasible := pegasos_inside;
  |}.

  Lemma pegasos_descends best Hbest :
    gradient_descent (s := pegasos_setting best Hbest) dim (fun past z => cost_slope past (pegasos past) z).
  Proof.
    split; intros.
    - reflexivity.
    - change L with pegasos_L. rewrite (proj1 constants_from_radius). apply cost_slope_bounded, pegasos_inside.
    - apply cost_subgradient.
    - apply pegasos_step, pegasos_inside.
  Qed.

  Lemma pegasos_Reg best Hbest (h : list draw) :
    h <> [] -> Reg (s := pegasos_setting best Hbest) h <= regret_bound pegasos_kappa (INR (length h)).
  Proof. apply (descent_regret _ _ (pegasos_descends best Hbest)). Qed.
End Pegasos.
