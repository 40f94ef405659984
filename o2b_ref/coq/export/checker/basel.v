(* The partial sums of 1/k^2 are below pi^2/6. *)

Fixpoint total (g : R -> R) (n : nat) : R := match n with O => 0 | S m => total g m + g (INR m) end.

Lemma total_le g h c n : (forall x, 0 <= x <= INR n - 1 -> g x <= c * h x) -> total g n <= c * total h n.
Proof.
  induction n as [|n IH]; cbn [total]; [lra|]. rewrite S_INR, Rmult_plus_distr_l. pose proof (pos_INR n).
  intros H'. apply Rplus_le_compat; [apply IH; intros|]; apply H'; lra.
Qed.

Lemma total_folded g n : total g (n + n) = total (fun x => g x + g (INR (n + n) - 1 - x)) n.
Proof.
  assert (Back : forall s b a, s = INR (a + b) -> total g (a + b) = total g a + total (fun x => g (s - 1 - x)) b).
  { induction b as [|b IH]; intros a E; cbn [total]; [rewrite Nat.add_0_r; ring|].
    rewrite <- Nat.add_succ_comm in *. rewrite (IH _ E). cbn [total].
    replace (s - 1 - INR b) with (INR a) by (rewrite E, plus_INR, S_INR; ring). ring. }
  rewrite (Back _ n n eq_refl). generalize (INR (n + n)). clear. intros s. induction n; cbn [total]; lra.
Qed.

Definition inverse_square x := / (x * x).

Lemma half_angle x : 0 < x < PI / 2 ->
  inverse_square (sin x) + inverse_square (sin (PI / 2 - x)) = 4 * inverse_square (sin (2 * x)).
Proof.
  intros X. assert (0 < sin x) by (apply sin_gt_0; lra). assert (0 < cos x) by (apply cos_gt_0; lra).
  rewrite sin_shift, sin_2a, <- (Rmult_1_r 4), <- (sin2_cos2 x). unfold inverse_square, Rsqr. field. lra.
Qed.

Definition angle n x := (2 * x + 1) * (PI / (4 * n)).
Lemma angle_range n x : 0 <= x <= n - 1 -> 0 < angle n x < PI / 2.
Proof.
  intros X. assert (0 < PI / (4 * n)) by (apply Rdiv_lt_0_compat; [apply PI_RGT_0 | lra]).
  replace (PI / 2) with (2 * n * (PI / (4 * n))) by (field; lra). unfold angle. nra.
Qed.

Lemma doubled m : (2 ^ S m = 2 ^ m + 2 ^ m)%nat.
Proof. cbn. lia. Qed.

Lemma cosecants m : let n := INR (2 ^ m) in total (fun x => inverse_square (sin (angle n x))) (2 ^ m) <= 2 * n * n.
Proof.
  cbv zeta. induction m as [|m IH].
  - cbn. replace (angle 1 0) with (PI / 4) by (unfold angle; field). rewrite sin_PI4. unfold inverse_square, Rdiv.
    rewrite Rmult_1_l, <- Rinv_mult, Rinv_inv, sqrt_sqrt; lra.
  - rewrite doubled, total_folded, plus_INR. set (n := INR (2 ^ m)) in *.
    eapply Rle_trans; [apply (total_le _ (fun x => inverse_square (sin (angle n x))) 4) | lra]. fold n. intros x X.
    replace (angle n x) with (2 * angle (n + n) x) by (unfold angle; field; lra).
    rewrite <- half_angle by (apply angle_range; lra). right. do 3 f_equal. unfold angle. field. lra.
Qed.

Lemma odd_squares m : total (fun x => inverse_square (2 * x + 1)) (2 ^ m) <= PI * PI / 8.
Proof.
  pose proof (cosecants m) as C. cbv zeta in C. set (n := INR (2 ^ m)) in *. set (c := PI / (4 * n)).
  assert (N : 0 < n) by (apply lt_0_INR, Nat.neq_0_lt_0, Nat.pow_nonzero; lia). pose proof PI_RGT_0.
  replace (PI * PI / 8) with (c * c * (2 * n * n)) by (unfold c; field; lra).
  eapply Rle_trans; [apply total_le | apply Rmult_le_compat_l; [nra | apply C]]. fold n. intros x X.
  replace (inverse_square (2 * x + 1)) with (c * c * inverse_square (angle n x))
    by (unfold inverse_square, angle, c; field; lra).
  apply angle_range in X. assert (0 < sin (angle n x)) by (apply sin_gt_0; lra). pose proof (sin_lt_x _ (proj1 X)).
  apply Rmult_le_compat_l; [nra|]. apply Rinv_le_contravar; nra.
Qed.

Lemma inverse_squares n : total (fun x => inverse_square (x + 1)) n < PI * PI / 6.
Proof.
  set (g x := inverse_square (x + 1)).
  assert (Split : forall n, total g (n + n) = total (fun x => inverse_square (2 * x + 1)) n + total g n / 4).
  { induction n0 as [|k K]; [cbn; lra|]. rewrite Nat.add_succ_r. cbn [total Nat.add]. rewrite K, S_INR, plus_INR.
    pose proof (pos_INR k). unfold g, inverse_square. field. lra. }
  apply Rle_lt_trans with (total g (2 ^ n)).
    assert (L : (n <= 2 ^ n)%nat) by (apply Nat.lt_le_incl, Nat.pow_gt_lin_r; lia).
    induction L as [|k _ K]; cbn [total]; [lra|]. pose proof (pos_INR k).
    assert (0 < g (INR k)) by (apply Rinv_0_lt_compat; nra). lra.
  - induction n as [|m M]; [|rewrite doubled, Split; pose proof (odd_squares m); lra].
    pose proof PI2_3_2. cbn. replace (g 0) with 1 by (unfold g, inverse_square; field). nra.
Qed.

Lemma basel_bound x : sum (fun k => 1 * / k ^ 2) 1 x < PI ^ 2 * / 6.
Proof.
  unfold sum, over_range. rewrite <- opp_IZR, whole_part_IZR. generalize (Z.to_nat (Int_part x - - - (1) + 1)).
  intros n. replace (add_up _ _ _ _ n) with (total (fun x => inverse_square (x + 1)) n).
  - pose proof (inverse_squares n). lra.
  - induction n as [|n IH]; [easy|]. cbn [total add_up]. rewrite IH, plus_IZR, <- INR_IZR_INZ. f_equal.
    pose proof (pos_INR n). unfold inverse_square. cbn. field. lra.
Qed.
