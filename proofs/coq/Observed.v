(** * The bound [observed]: from the run's own gradients, for all T at once *)

From O2B Require Export ExpBounds Regularised Ville.

Fixpoint vector_total {Z} (X : list Z -> Z -> vector) (h : list Z) : vector :=
  match h with [] => zero | z :: past => (vector_total X past + X past z)%vector end.

Section Observed.
  Context {r : regularised} (iterate : list draw -> vector).

  (** g_t, the subgradient that round t meets. *)
  Definition met (past : list draw) (z : draw) : vector := slope past (iterate past) z.

  Definition observed_theta (rho diameter : R) : R := rho / (slope_bound * diameter).
  Definition observed_q (rho diameter : R) : R := observed_theta rho diameter * ((- ln (1 - rho) - rho) / rho ^ 2).

  Definition observed_term (q : R) (u : vector) (past : list draw) (z : draw) : R :=
    let w := iterate past in
    let g := met past z in
    dot dim g (w - u) + lambda * (norm dim w ^ 2 - norm dim u ^ 2) / 2 + q * norm dim g ^ 2 * norm dim (w - u) ^ 2.

  (** The sum of these terms is a quadratic in u: constant - <linear, u> - curvature |u|^2. *)
  Definition observed_constant (q : R) (h : list draw) : R :=
    total (fun past z => dot dim (met past z) (iterate past)) h
    + lambda * total (fun past _ => norm dim (iterate past) ^ 2) h / 2
    + q * total (fun past z => norm dim (met past z) ^ 2 * norm dim (iterate past) ^ 2) h.

  Definition observed_linear (q : R) (h : list draw) : vector :=
    (vector_total met h + (2 * q) * vector_total (fun past z => (norm dim (met past z) ^ 2) * iterate past) h)%vector.

  Definition observed_curvature (q : R) (h : list draw) : R :=
    lambda * INR (length h) / 2 - q * total (fun past z => norm dim (met past z) ^ 2) h.

  (** The supremum over u, plus Lambda / theta. It means something only where the curvature is positive. *)
  Definition observed_bound (rho diameter Lambda : R) (h : list draw) : R :=
    let q := observed_q rho diameter in
    observed_constant q h + norm dim (observed_linear q h) ^ 2 / (4 * observed_curvature q h)
    + Lambda / observed_theta rho diameter.

  Lemma observed_quadratic q u h :
    total (observed_term q u) h =
      observed_constant q h - dot dim (observed_linear q h) u - observed_curvature q h * norm dim u ^ 2.
  Proof.
    unfold observed_constant, observed_linear, observed_curvature.
    induction h as [| z past IH]; cbn [total vector_total length]; [cbn [INR]; expand; field |].
    rewrite IH, S_INR. repeat set (total _ past). repeat set (vector_total _ past).
    unfold observed_term. cbv zeta. expand. field.
  Qed.

  Lemma observed_supremum q u h :
    0 < observed_curvature q h ->
    total (observed_term q u) h <=
      observed_constant q h + norm dim (observed_linear q h) ^ 2 / (4 * observed_curvature q h).
  Proof.
    rewrite observed_quadratic. generalize (observed_curvature q h) (observed_linear q h). intros C v HC.
    enough (- dot dim v u - C * norm dim u ^ 2 <= norm dim v ^ 2 / (4 * C)) by lra.
    apply le_div; [lra |]. generalize (dot_self_nonneg dim (v + (2 * C) * u)). expand. lra.
  Qed.

  Variables (u : vector) (diameter : R).
  Hypothesis diameter_pos : 0 < diameter.
  Hypothesis u_near : forall past, norm dim (iterate past - u) <= diameter.

  Let excess := total (fun past (_ : draw) => objective (iterate past) - objective u).
  Let Y past z := dot dim (met past z) (iterate past - u).

  (** Convexity, then Cauchy and Schwarz. *)
  Lemma observed_round q past z :
    0 <= q ->
    objective (iterate past) - objective u - observed_term q u past z <=
      E (law past) (Y past) - Y past z - q * Y past z ^ 2.
  Proof.
    intro Hq. assert (Hconvex : mean_loss (iterate past) - mean_loss u <= E (law past) (Y past)).
    { rewrite <- !(loss_mean past), <- E_minus. apply E_le. intro z'.
      generalize (slope_subgradient past (iterate past) u z'). unfold Y, met. expand. lra. }
    pose proof (Rmult_le_compat_l q _ _ Hq (cauchy_schwarz_squared dim (met past z) (iterate past - u))) as Hschwarz.
    unfold objective, observed_term. cbv zeta. fold (Y past z) in Hschwarz |- *. lra.
  Qed.

  Lemma observed_factor rho past :
    0 < rho < 1 -> let theta := observed_theta rho diameter in
    E (law past) (fun z =>
      exp (theta * (E (law past) (Y past) - Y past z - observed_q rho diameter * Y past z ^ 2))) <= 1.
  Proof.
    intros Hrho theta. pose proof (Rmult_lt_0_compat _ _ slope_bound_pos diameter_pos) as Hrange.
    pose (x z := - theta * Y past z).
    rewrite (E_ext _ _ (fun z => exp (x z - curvature_at rho * x z ^ 2 - E (law past) x))).
    2: { intro z. f_equal. unfold x, observed_q. rewrite E_scale. fold theta (curvature_at rho). ring. }
    apply E_exp_le_1. eapply Rle_trans; [| apply exp_ineq1_le].
    rewrite <- (E_const (law past) 1), <- E_plus. apply E_le. intro z. apply exp_below_line; [exact Hrho |].
    enough (theta * Y past z <= rho) by (unfold x; lra).
    replace rho with (theta * (slope_bound * diameter)) by (unfold theta, observed_theta; field; nra).
    apply Rmult_le_compat_l; [apply div_nonneg; lra | apply dot_bounded; [apply slope_bounded | apply u_near]].
  Qed.

  Lemma observed_at_comparator rho delta T :
    0 < rho < 1 -> 0 < delta ->
    1 - delta <= Pr law T (always (fun h =>
      excess h <= total (observed_term (observed_q rho diameter) u) h + ln (1 / delta) / observed_theta rho diameter)).
  Proof.
    intros Hrho Hdelta.
    assert (Htheta : 0 < observed_theta rho diameter).
    { apply Rdiv_lt_0_compat, Rmult_lt_0_compat; [lra | apply slope_bound_pos | exact diameter_pos]. }
    assert (Hq : 0 <= observed_q rho diameter) by (apply Rmult_le_pos; [lra | now apply curvature_nonneg]).
    eapply likely_mono; [apply ville_always; [exact Hdelta | intro past; apply (observed_factor rho past Hrho)] |].
    intros run _. apply always_mono. intros h _. rewrite total_scale, Rmult_comm.
    intros Hbelow%le_div; [| exact Htheta].
    pose proof (total_le _ _ h (fun past z => observed_round _ past z Hq)) as Hrounds.
    rewrite total_minus in Hrounds. fold excess in Hrounds. lra.
  Qed.

  Lemma observed_closed_form rho delta T :
    0 < rho < 1 -> 0 < delta ->
    1 - delta <= Pr law T (always (fun h =>
      0 < observed_curvature (observed_q rho diameter) h ->
      excess h <= observed_bound rho diameter (ln (1 / delta)) h)).
  Proof.
    intros Hrho Hdelta. eapply likely_mono; [apply (observed_at_comparator rho delta T Hrho Hdelta) |].
    intros run _. apply always_mono. intros h _ Hbound Hcurved.
    eapply Rle_trans; [exact Hbound | now apply Rplus_le_compat_r, observed_supremum].
  Qed.

  (** The values rho = 1/2, ..., 1/2^J share the failure probability. *)
  Lemma observed_levels J delta T :
    (1 <= J)%nat -> 0 < delta ->
    1 - delta <= Pr law T (always (fun h => forall j, (1 <= j <= J)%nat -> let rho := 1 / 2 ^ j in
      0 < observed_curvature (observed_q rho diameter) h ->
      excess h <= observed_bound rho diameter (ln (1 / (delta / INR J))) h)).
  Proof.
    intros HJ%INR_ge_1 Hdelta.
    replace (1 - delta) with (1 - INR (length (seq 1 J)) * (delta / INR J)) by (rewrite seq_length; field; lra).
    eapply likely_mono.
    - apply likely_all. intros j Hj%in_seq. apply (observed_closed_form (1 / 2 ^ j)); [| apply Rdiv_lt_0_compat; lra].
      assert (Hpower : 2 ^ 1 <= 2 ^ j) by (apply Rle_pow; [lra | lia]).
      split; [apply Rdiv_lt_0_compat; lra |]. apply Rle_lt_trans with (1 / 2); [apply div_le_of |]; lra.
    - intros h _ Hall. apply always_forall. intros j Hj. apply Hall, in_seq. lia.
  Qed.
End Observed.
