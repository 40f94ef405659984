(** * An instance of each main theorem

    These show that the hypotheses can be met, and that the conclusions are not trivially true. *)

From O2B Require Import Statements.

Lemma small_delta : 0 < 1 / 100 < 1 / exp 1.
Proof. pose proof third_le_inv_e. lra. Qed.

(** ** A fair coin *)

Definition coin : distribution bool := uniform [true; false] ltac:(discriminate).
Definition flips : process bool := fun _ => coin.
Definition side (z : bool) : R := if z then 1 else -1.

Lemma E_coin X : E coin X = (X true + X false) / 2.
Proof. unfold coin. rewrite E_uniform. unfold mean_over; simpl. field. Qed.

Definition walk (_ : list bool) (z : bool) : R := side z.

Lemma walk_centred : martingale_differences flips walk.
Proof. intro. unfold flips. rewrite E_coin. simpl. lra. Qed.

Lemma walk_range past z : -1 <= walk past z <= -1 + 2.
Proof. destruct z; simpl; lra. Qed.

Lemma walk_bounded past z : Rabs (walk past z) <= 1.
Proof. apply Rabs_le. pose proof (walk_range past z). lra. Qed.

Lemma walk_le past z : walk past z <= 1.
Proof. pose proof (walk_range past z). lra. Qed.

(** [Pr] gives the probabilities that one expects. *)
Example two_heads : Pr flips 2 (fun h => total walk h >= 2) = 1 / 4.
Proof. unfold Pr, flips. cbn [expect]. rewrite !E_coin. simpl. by_cases. Qed.

Example hoeffding_coin s := hoeffding_lemma coin side (-1) 2 s (walk_centred []) (walk_range []).
Example azuma_coin := azuma_inequality flips walk _ 2 30 100 walk_centred walk_range ltac:(lra) ltac:(lra) ltac:(lia).
Example freedman_coin := freedman flips walk 1 30 100 100 walk_centred walk_le ltac:(lra) ltac:(lra).
Example freedman_line_coin := freedman_line flips walk 1 1 3 100 walk_centred walk_le Rlt_0_1 Rlt_0_1.
Example lemma_3_coin := lemma_3 flips walk 1 walk_centred walk_bounded Rlt_0_1 _ 100 small_delta ltac:(lia).

(** Double or nothing. *)
Example ville_coin T : Pr flips T (ever (fun h => exp 3 <= product (fun _ z => 1 + side z) h)) <= exp (- (3)).
Proof. apply ville; [intros _ [|] | intro; unfold flips; rewrite E_coin]; simpl; lra. Qed.

(** ** The problem of findings 1 and 2: f = (w - z)^2 / 2 on [-1, 1], with z = 1 or -1 *)

Section Quadratic.
  Variable guess : list bool -> R.
  Hypothesis guess_range : forall past, -1 <= guess past <= 1.

  Definition quadratic : setting.
  Proof.
    refine {|
      P := flips;
      feasible u := -1 <= u O <= 1;
      size u := Rabs (u O);
      f u z := (u O - side z) ^ 2 / 2;
      F u := (u O ^ 2 + 1) / 2;
      L := 2;
      nu := 1;
      w_star := zero;
      w past _ := guess past;
      w_feasible := guess_range;
    |}; unfold convex_set, strongly_convex_on, mix, add, subtract, scale, zero, flips.
    - abstract (intros; nra).
    - abstract (intros u z _; pose proof (pow2_ge_0 (u O - side z)); lra).
    - abstract (intros; rewrite E_coin; simpl; lra).
    - abstract lra.
    - abstract lra.
    - abstract (intros u v z Hu Hv; unfold Rabs; destruct z; simpl; repeat destruct (Rcase_abs _); nra).
    - abstract (intros; rewrite pow2_abs; lra).
    - abstract lra.
    - abstract (intros; nra).
  Defined.

  Lemma quadratic_range : loss_at_most (s := quadratic) 2.
  Proof. intros u [|]; simpl; nra. Qed.

  Example lemma_1_quadratic := lemma_1 (s := quadratic).
  Example theorem_2_quadratic := theorem_2 2 _ 100 Rlt_0_2 quadratic_range small_delta ltac:(lia).
  Example theorem_2_jensen_quadratic := theorem_2_jensen 2 _ 100 Rlt_0_2 quadratic_range small_delta ltac:(lia).
  Example azuma_quadratic := bound_azuma 2 (1 / 20) 100 Rlt_0_2 quadratic_range ltac:(lra) ltac:(lia).
  Example paper_quadratic := bound_paper 2 (1 / 20) 100 Rlt_0_2 quadratic_range ltac:(lra) ltac:(lia).
  Example sharp_quadratic (T : nat) := bound_sharp (s := quadratic) (1 / 2) (1 / 20) T ltac:(lra) ltac:(lra).
End Quadratic.

(** Finding 1: without its conditions, Theorem 2 is false. At T = 1 it promises a failure probability of 0, but with
    w_1 = 1 and Lambda = 1/200 its bound fails on the draw z = 1. *)
Example finding_1 :
  let s := quadratic (fun _ => 1) ltac:(intro; lra) in
  let Lambda := 1 / 200 in
  1 / 2 <= Pr P 1 (fun h =>
    Diff h > Reg h + 4 * sqrt (kappa * Lambda * Rmax (Reg h) 0) + Rmax (16 * kappa) (6 * 2) * Lambda).
Proof.
  intros s Lambda.
  assert (HReg : Reg (s := s) [true] = 0).
  { rewrite (regret_is_by_minimum (s := s) _ (fun _ => 1)); simpl; [lra | lra | intros; nra]. }
  assert (HDiff : Diff (s := s) [true] = 1 / 2) by (unfold Diff; simpl; unfold zero; lra).
  assert (Hkappa : kappa = 4) by (unfold kappa; simpl; lra).
  unfold Pr. cbn [expect]. change (P []) with coin. rewrite E_coin.
  change outcome with bool.
  rewrite HReg, HDiff, Hkappa, (Rmax_left 0 0), Rmult_0_r, sqrt_0, (Rmax_left (16 * 4)) by lra.
  unfold Lambda. by_cases.
Qed.

(** ** PEGASOS on a file of three rows in the plane, with lambda = 1, R = 1 and batches of two *)

Definition plane (a b : R) : vector := fun i => match i with O => a | _ => b end.
Definition three_rows := [(plane 1 0, 1); (plane 0 1, -1); (plane (3 / 5) (4 / 5), 1)].

Lemma three_rows_valid x y : In (x, y) three_rows -> norm 2 x <= 1 /\ (y = 1 \/ y = -1).
Proof.
  intros [[= <- <-] | [[= <- <-] | [[= <- <-] | []]]]; (split; [| lra]);
    apply le_of_squares; rewrite ?norm_squared; unfold dot; simpl; lra.
Qed.

Definition small (with_projection : bool) : svm :=
  file_svm 2 three_rows 1 1 2 with_projection ltac:(discriminate) three_rows_valid Rlt_0_1 Rlt_0_1 ltac:(lia).

(** The first step, on the rows 0 and 1, goes to the mean of their y x. *)
Example first_step : let w_2 := svm_iterate (small false) [[0; 1]%nat] in w_2 0%nat = 1 / 2 /\ w_2 1%nat = - (1 / 2).
Proof.
  cbn [svm_iterate projects small file_svm]. unfold svm_subgradient, subtract, scale, centroid, mean_over.
  cbn [sum_over]. rewrite !dot_zero_r, !Rmult_0_r. destruct (Rlt_dec 0 1); simpl; lra.
Qed.

Lemma small_constants b : svm_radius (small b) = 1 /\ svm_kappa (small b) = 4.
Proof. unfold svm_radius, svm_kappa, svm_L. destruct b; simpl; rewrite ?sqrt_1; lra. Qed.

Example azuma_small (b : bool) := pegasos_azuma (small b) (1 / 20) 100 ltac:(lra) ltac:(lia).
Example paper_small (b : bool) := pegasos_paper (small b) (1 / 20) 100 ltac:(lra) ltac:(lia).
Example sharp_small (b : bool) (T : nat) := pegasos_sharp (small b) (1 / 20) 100 T ltac:(lra) ltac:(lia).
Example observed_small (b : bool) (T : nat) :=
  pegasos_observed (small b) (1 / 20) 2 14 T ltac:(lra) ltac:(rewrite (proj1 (small_constants b)); lra) ltac:(lia).

(** The condition of [observed] can be met: on this file, rho = 1/2 has a positive curvature at every step. *)
Example observed_applies b h : h <> [] ->
  0 < observed_curvature (r := svm_regularised (small b)) (svm_iterate (small b))
        (observed_q (r := svm_regularised (small b)) (1 / 2) 2) h.
Proof.
  intros Hh%length_ge_1. unfold observed_curvature. set (q := observed_q _ _). set (gg := total _ h).
  assert (Hq : q <= 2 / 5).
  { assert (Hln : ln 2 <= 9 / 10).
    { rewrite <- (ln_exp (9 / 10)). apply ln_le; [lra |]. replace (9 / 10) with (9 / 20 + 9 / 20) by lra.
      rewrite exp_plus. pose proof (exp_ineq1_le (9 / 20)). nra. }
    unfold q, observed_q, observed_theta. replace (1 - 1 / 2) with (1 / 2) by lra.
    rewrite ln_inverse by lra. simpl. lra. }
  assert (Hgg : 0 <= gg <= INR (length h) * 1 ^ 2).
  { split; [apply total_nonneg; intros; apply pow2_ge_0 |]. rewrite <- total_const. apply total_le. intros past z.
    apply pow_incr. split; [apply norm_nonneg | apply (@slope_bounded (svm_regularised (small b)))]. }
  change lambda with 1. clearbody q gg. nra.
Qed.

(** In figures: after 1,024 steps, with probability 15/16 or more, the average is within 0.11 of the optimum. *)
Example thousand_steps b : 15 / 16 <= Pr (svm_draws (small b)) (2 ^ 10) (svm_within (small b) (11 / 100)).
Proof.
  assert (HT : INR (2 ^ 10) = 2 ^ 10) by (rewrite pow_INR; f_equal).
  assert (Hln : 0 <= ln 2 <= 1).
  { split; [apply ln_nonneg; lra |]. rewrite <- (ln_exp 1). apply ln_le; [| pose proof (exp_ineq1_le 1)]; lra. }
  replace (15 / 16) with (1 - 1 / 16) by lra.
  eapply likely_mono; [apply pegasos_sharp_tuned; [lra | apply Nat.neq_0_lt_0, Nat.pow_nonzero; lia] |].
  intros h _ Hwithin u. eapply Rle_trans; [apply Hwithin |]. clear - HT Hln.
  unfold svm_regret. replace (1 / (1 / 16)) with (2 ^ 4) by lra.
  rewrite (proj2 (small_constants b)), HT, !ln_pow by lra.
  set (x := sqrt (_ + _)). set (y := sqrt (_ * _)).
  assert (Hx : x ^ 2 <= 38) by (unfold x; rewrite pow2_sqrt; simpl; lra).
  assert (Hy : y ^ 2 <= 16) by (unfold y; rewrite pow2_sqrt; simpl; lra).
  pose proof (pow2_ge_0 (x - y)). lra.
Qed.

Example stopping_small (b : bool) (T : nat) :=
  pegasos_stopping (small b) (1 / 20) 100 2 14 T
    ltac:(lra) ltac:(lia) ltac:(rewrite (proj1 (small_constants b)); lra) ltac:(lia).

(** The same problem meets the hypotheses of the general theorems on gradient descent and on a known regret. *)
Section Descent.
  Notation problem := (svm_problem (small true)).

  Example descent_small :
    exists (s : setting) gradient B r,
      gradient_descent 2 gradient /\ 0 < B /\ loss_at_most B /\ 0 <= r /\ forall h, length h = 100%nat -> Reg h <= r.
  Proof.
    destruct (pegasos_minimiser (small true)) as (best & Hbest & _).
    exists (@pegasos_setting problem best Hbest). eexists. exists (@pegasos_B problem). eexists.
    split; [exact (@pegasos_descends problem best Hbest) |].
    split; [apply (@constants_pos problem) |]. split; [exact (@cost_at_most problem) |].
    split; [apply (@pegasos_regret_nonneg problem 100); lia |].
    intros h Hlength. rewrite <- Hlength. apply (@pegasos_Reg problem). now intros ->.
  Qed.
End Descent.

(** [observed] for an algorithm that never moves, against the comparator 0. *)
Lemma standing_still (past : list (list nat)) : norm 2 (plane 1 0 - zero) <= 1.
Proof. apply le_of_squares; rewrite ?norm_squared; unfold dot, subtract, zero; simpl; lra. Qed.

Example observed_standing (T : nat) :=
  bound_observed (r := svm_regularised (small true)) (fun _ => plane 1 0) zero 1 Rlt_0_1 standing_still
    (1 / 2) (1 / 20) T ltac:(lra) ltac:(lra).

Example observed_best_standing (T : nat) :=
  bound_observed_best (r := svm_regularised (small true)) (fun _ => plane 1 0) zero 1 Rlt_0_1 standing_still
    14 (1 / 20) T ltac:(lia) ltac:(lra).

(** ** Lemma 4, at a point where its hypothesis and its conclusion are both equalities *)

Example lemma_4_tight : 16 <= 0 + 4 * sqrt (1 * 0) * 1 + Rmax (16 * 1) (6 * 0) * 1 ^ 2.
Proof.
  apply lemma_4; try lra. replace (1 * 16) with (4 * 4) by lra. rewrite sqrt_square, Rmax_left; lra.
Qed.
