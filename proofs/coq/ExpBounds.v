(** * The bounds on exp behind the supermartingales *)

From O2B Require Export Calculus.

(** (exp x - 1 - x) / x^2 rises with x. *)
Lemma exp_bennett x y : x <= y -> 0 < y -> exp x <= 1 + x + (exp y - 1 - y) / y ^ 2 * x ^ 2.
Proof.
  intros Hxy Hy.
  pose (f t := x ^ 2 / y ^ 2 * (exp (t * y) - 1 - t * y) - (exp (t * x) - 1 - t * x)).
  enough (Hrise : f 0 <= f 1) by (unfold f in Hrise; rewrite !Rmult_0_l, !Rmult_1_l, exp_0 in Hrise; lra).
  apply (rises_from_flat f (fun t => x ^ 2 / y * (exp (t * y) - 1) - x * (exp (t * x) - 1))
                           (fun t => x ^ 2 * (exp (t * y) - exp (t * x)))); unfold f.
  - intro t. check_derivative.
  - intro t. check_derivative.
  - rewrite !Rmult_0_l, exp_0. ring.
  - intros t Ht. assert (exp (t * x) <= exp (t * y)) by (apply exp_le; nra).
    apply Rmult_le_pos; [apply pow2_ge_0 | lra].
Qed.

Lemma exp_bernstein x : (1 - x / 3) * (exp x - 1 - x) <= x ^ 2 / 2.
Proof.
  pose (f t := t * t * (x ^ 2 / 2) - (1 - t * (x / 3)) * (exp (t * x) - 1 - t * x)).
  enough (Hrise : f 0 <= f 1) by (unfold f in Hrise; rewrite !Rmult_0_l, !Rmult_1_l, exp_0 in Hrise; lra).
  apply (rises_from_flat f
           (fun t => t * x ^ 2 + x / 3 * (exp (t * x) - 1 - t * x) - (1 - t * (x / 3)) * (x * exp (t * x) - x))
           (fun t => x ^ 2 / 3 * (1 - exp (t * x) * (1 - t * x)))); unfold f.
  - intro t. check_derivative.
  - intro t. check_derivative.
  - rewrite !Rmult_0_l, exp_0. ring.
  - intros t _. pose proof (exp_ineq1_le (- (t * x))). pose proof (exp_pos (t * x)). pose proof (exp_cancel (t * x)).
    apply Rmult_le_pos; nra.
Qed.

Lemma exp_quadratic x y c : x <= y -> 0 <= c -> 1 <= 2 * c * (1 - y / 3) -> exp x <= 1 + x + c * x ^ 2.
Proof.
  intros Hxy Hc Hy. pose proof (exp_bernstein x) as Hbernstein.
  assert (Hx : 1 <= 2 * c * (1 - x / 3)) by nra.
  assert (Hrest : 0 <= exp x - 1 - x) by (pose proof (exp_ineq1_le x); lra).
  enough (exp x - 1 - x <= c * x ^ 2) by lra.
  revert Hbernstein Hrest. generalize (exp x - 1 - x). clear Hxy Hy. intros; nra.
Qed.

(** The least k with exp (x - k x^2) <= 1 + x for all x >= - rho. *)
Definition curvature_at (rho : R) : R := (- ln (1 - rho) - rho) / rho ^ 2.

Lemma exp_below_line rho x : 0 < rho < 1 -> - rho <= x -> exp (x - curvature_at rho * x ^ 2) <= 1 + x.
Proof.
  intros Hrho Hx. rewrite <- (exp_ln (1 + x)) by lra. apply exp_le. unfold curvature_at.
  pose (f t := ln (1 + t * x) - t * x - x ^ 2 / rho ^ 2 * (ln (1 - t * rho) + t * rho)).
  enough (Hrise : f 0 <= f 1).
  { unfold f in Hrise. rewrite !Rmult_0_l, !Rmult_1_l, Rplus_0_r, !Rminus_0_r, ln_1 in Hrise. lra. }
  assert (Hinside : forall t, 0 <= t <= 1 -> 0 < 1 - t * rho <= 1 + t * x) by (intros; split; nra).
  apply (rises f (fun t => t * x ^ 2 * (/ (1 - t * rho) - / (1 + t * x)))); [lra | |];
    intros t Ht; specialize (Hinside t Ht).
  - unfold f. check_derivative.
  - assert (/ (1 + t * x) <= / (1 - t * rho)) by (apply Rinv_le_contravar; lra).
    apply Rmult_le_pos; [apply Rmult_le_pos; [lra | apply pow2_ge_0] | lra].
Qed.

Lemma curvature_nonneg rho : 0 < rho < 1 -> 0 <= curvature_at rho.
Proof.
  intro Hrho. apply div_nonneg; [| nra].
  pose proof (exp_ineq1_le (ln (1 - rho))) as Htangent. rewrite exp_ln in Htangent; lra.
Qed.
