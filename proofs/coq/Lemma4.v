(** * Lemma 4, for r of either sign (finding 2) *)

From O2B Require Export Numbers.

Lemma quadratic_root x y k : 0 <= y -> 0 <= k -> x ^ 2 <= y ^ 2 + k * x -> x <= y + k.
Proof. nra. Qed.

Lemma solve_recursion s r d b Delta :
  0 <= s -> 0 <= d -> 0 <= Delta ->
  s - r <= Rmax (4 * sqrt (d * s)) (6 * b * Delta) * Delta ->
  s <= r + 4 * sqrt (d * Rmax r 0) * Delta + Rmax (16 * d) (6 * b) * Delta ^ 2.
Proof.
  intros Hs Hd HDelta Hrecursion.
  set (x := sqrt (d * s)) in *. set (y := sqrt (d * Rmax r 0)).
  assert (Hx : x ^ 2 = d * s) by now apply pow2_sqrt, Rmult_le_pos.
  assert (Hy : d * r <= y ^ 2).
  { unfold y. rewrite pow2_sqrt by auto using Rmult_le_pos, Rmax_r. auto using Rmult_le_compat_l, Rmax_l. }
  assert (Hy0 : 0 <= y) by apply sqrt_pos. clearbody x y.
  pose proof (Rmult_le_compat_r _ _ _ (pow2_ge_0 Delta) (Rmax_l (16 * d) (6 * b))) as Hleft.
  pose proof (Rmult_le_compat_r _ _ _ (pow2_ge_0 Delta) (Rmax_r (16 * d) (6 * b))) as Hright.
  revert Hrecursion. apply (Rmax_case (4 * x)); intro Hrecursion.
  - assert (Hroot : x <= y + 4 * (d * Delta)).
    { pose proof (Rmult_le_pos _ _ Hd HDelta). pose proof (Rmult_le_compat_l d _ _ Hd Hrecursion).
      apply quadratic_root; lra. }
    apply (Rmult_le_compat_r Delta) in Hroot; lra.
  - pose proof (Rmult_le_pos _ _ Hy0 HDelta). lra.
Qed.
