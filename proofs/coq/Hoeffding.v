(** * Hoeffding's lemma, and the inequality of Hoeffding and Azuma *)

From O2B Require Export Calculus Ville.

Section Moments.
  Context {Z : Type} (p : distribution Z) (X : Z -> R).

  (** The k-th derivative of the moment generating function. *)
  Let m k t := E p (fun z => X z ^ k * exp (t * X z)).

  Lemma moment_derivative k t : has_derivative (fun t => m k t) t (m (S k) t).
  Proof.
    unfold m, E. induction (atoms p) as [| a rest IH]; cbn [sum_over]; [differentiate |].
    eapply derivative_eq; [differentiate | simpl; ring].
  Qed.

  (** The logarithm of [m 0] has a second derivative of at most [c]. *)
  Lemma mgf_bounded c : (forall z, X z ^ 2 <= c) -> E p (fun z => exp (X z)) <= exp (E p X + c / 2).
  Proof.
    intro Hbounded. pose proof moment_derivative as Hderivative.
    assert (Hpos : forall t, 0 < m 0%nat t).
    { intro t. apply Rlt_le_trans with (exp (- (t ^ 2 + c))); [apply exp_pos |]. apply E_ge_const. intro z.
      rewrite pow_O, Rmult_1_l. apply exp_le. specialize (Hbounded z). pose proof (pow2_ge_0 (t + X z)). nra. }
    assert (Hmass : m 0%nat 0 = 1).
    { rewrite <- (E_const p 1). apply E_ext. intro. rewrite Rmult_0_l, exp_0. ring. }
    assert (Hmean : m 1%nat 0 = E p X) by (apply E_ext; intro; rewrite Rmult_0_l, exp_0; ring).
    replace (E p (fun z => exp (X z))) with (m 0%nat 1) by (apply E_ext; intro; simpl; now rewrite !Rmult_1_l).
    rewrite <- (exp_ln (m 0%nat 1)) by apply Hpos. apply exp_le.
    pose (f t := t * E p X + t * t * (c / 2) - ln (m 0%nat t)).
    enough (Hrise : f 0 <= f 1) by (unfold f in Hrise; rewrite Hmass, ln_1 in Hrise; lra).
    apply (rises_from_flat f (fun t => E p X + t * c - m 1%nat t / m 0%nat t)
             (fun t => (c * m 0%nat t - m 2%nat t) / m 0%nat t + (m 1%nat t / m 0%nat t) ^ 2)); unfold f.
    - intro t. specialize (Hpos t). check_derivative.
    - intro t. specialize (Hpos t). check_derivative.
    - rewrite Hmass, Hmean. field.
    - intros t _. apply Rplus_le_le_0_compat; [apply div_nonneg; [| apply Hpos] | apply pow2_ge_0].
      enough (m 2%nat t <= c * m 0%nat t) by lra.
      unfold m. rewrite <- E_scale. apply E_le. intro z.
      specialize (Hbounded z). pose proof (exp_pos (t * X z)). nra.
  Qed.
End Moments.

Lemma hoeffding_interval {Z} (p : distribution Z) X low c s :
  E p X = 0 -> (forall z, low <= X z <= low + c) -> E p (fun z => exp (s * X z)) <= exp (s ^ 2 * c ^ 2 / 8).
Proof.
  intros Hmean Hrange. set (middle := s * (low + c / 2)).
  apply Rmult_le_reg_r with (exp (- middle)); [apply exp_pos |]. rewrite <- E_exp_shift, <- exp_plus.
  eapply Rle_trans; [apply mgf_bounded with (c := s ^ 2 * (c ^ 2 / 4)) |].
  - intro z. replace ((s * X z - middle) ^ 2) with (s ^ 2 * (X z - low - c / 2) ^ 2) by (unfold middle; ring).
    apply Rmult_le_compat_l; [apply pow2_ge_0 | specialize (Hrange z); nra].
  - rewrite E_minus, E_scale, E_const, Hmean. apply exp_le. lra.
Qed.

Lemma hoeffding_azuma {Z} (P : process Z) X (low : list Z -> R) c a T :
  martingale_differences P X -> (forall past z, low past <= X past z <= low past + c) ->
  0 < c -> 0 <= a -> (1 <= T)%nat ->
  Pr P T (fun h => a <= total X h) <= exp (- (2 * a ^ 2 / (INR T * c ^ 2))).
Proof.
  intros Hmean Hrange Hc Ha HT%INR_ge_1. set (s := 4 * a / (INR T * c ^ 2)).
  assert (Hs : 0 <= s) by (apply div_nonneg; [| apply Rmult_lt_0_compat]; nra).
  eapply rare_mono; [apply (ville_total P (fun past z => s * X past z - s ^ 2 * c ^ 2 / 8)) |].
  - intro past. apply E_exp_le_1, hoeffding_interval with (low past); auto.
  - intros h Hlength Hlarge. apply ever_now. rewrite total_minus, total_scale, total_const, Hlength.
    replace (2 * a ^ 2 / (INR T * c ^ 2)) with (s * a - INR T * (s ^ 2 * c ^ 2 / 8)) by (unfold s; field; lra).
    apply Rplus_le_compat_r, Rmult_le_compat_l; assumption.
Qed.
