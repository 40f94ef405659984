(** * Lemma 3, by slicing the range of the sum

    The slices grow by a factor of 3, so ln T of them are enough, where the paper has 4 ln T (finding 5). *)

From O2B Require Export Freedman.

Lemma find_slice c x n : c < x <= c * 3 ^ n -> exists j, (j < n)%nat /\ c * 3 ^ j < x <= 3 * (c * 3 ^ j).
Proof.
  induction n as [| n IH]; simpl; intro Hx; [lra |].
  destruct (Rle_dec x (c * 3 ^ n)) as [Hbelow | Habove].
  - destruct IH as (j & Hj & Hslice); [lra |]. exists j. split; [lia | exact Hslice].
  - exists n. split; [lia | lra].
Qed.

Lemma count_slices T : (1 <= T)%nat -> exists n, INR n <= ln (INR T) /\ INR T <= 3 * 3 ^ n.
Proof.
  intro HT. assert (exists n, (3 ^ n <= T <= 3 * 3 ^ n)%nat) as (n & Hlow%le_INR & Hhigh%le_INR).
  { induction HT as [| T _ (n & Hn)]; [exists O; simpl; lia |]. pose proof (Nat.pow_nonzero 3 n).
    destruct (Nat.eq_dec T (3 * 3 ^ n)); [exists (S n); rewrite Nat.pow_succ_r' | exists n]; lia. }
  rewrite ?mult_INR, pow_INR in *. replace (INR 3) with 3 in * by (simpl; lra).
  exists n. split; [| exact Hhigh].
  apply ln_le in Hlow; [| apply pow_lt; lra]. rewrite ln_pow in Hlow by lra.
  pose proof (ln_ge_1 3 (Rle_refl 3)). pose proof (pos_INR n). nra.
Qed.

(** A point of a slice that is past the threshold lies beyond that slice's line. Here u = s S and v = s^2 V. *)
Lemma beyond_line Lambda u v :
  0 < Lambda -> 4 / 3 * Lambda <= u <= 4 * Lambda -> 4 * v * Lambda <= u ^ 2 -> Lambda <= u - 3 / 4 * v.
Proof.
  intros HLambda Hu Hv. assert (0 <= (u - 4 / 3 * Lambda) * (4 * Lambda - u)) by (apply Rmult_le_pos; lra).
  apply Rmult_le_reg_l with Lambda; lra.
Qed.

Section Lemma3.
  Context {Z : Type} (P : process Z) (X : list Z -> Z -> R) (b : R).
  Hypothesis X_centred : martingale_differences P X.
  Hypothesis X_le_b : forall past z, X past z <= b.
  Hypothesis b_pos : 0 < b.
  Notation V := (total_variance P X).

  Lemma past_threshold Lambda T :
    1 <= Lambda -> (1 <= T)%nat ->
    Pr P T (fun h => 3 * b * Lambda < total X h /\ 4 * V h * Lambda <= total X h ^ 2) <= ln (INR T) * exp (- Lambda).
  Proof.
    intros HLambda HT. destruct (count_slices T HT) as (n & Hfew & Hreach).
    assert (Hpower : forall j, 1 <= 3 ^ j) by (intro; apply pow_R1_Rle; lra).
    pose (s j := 4 / (9 * b * 3 ^ j)).
    assert (Hs : forall j, 0 < s j /\ s j * b * 3 ^ j = 4 / 9).
    { intro j. specialize (Hpower j). split; [apply Rdiv_lt_0_compat; nra | unfold s; field; lra]. }
    clearbody s.
    apply Rle_trans with (INR (length (seq 0 n)) * exp (- Lambda));
      [| rewrite seq_length; apply Rmult_le_compat_r; [left; apply exp_pos | exact Hfew]].
    eapply rare_mono.
    { apply (Pr_union_equal P T (fun j => ever (fun h => Lambda <= s j * total X h - 3 / 4 * s j ^ 2 * V h))).
      intros j _. destruct (Hs j) as [Hpos Hslope]. specialize (Hpower j).
      apply bernstein_line with b; try easy; try lra.
      assert (Hsb : 0 < s j * b) by now apply Rmult_lt_0_compat. clear - Hslope Hpower Hsb. nra. }
    intros h Hlength [Hlarge Hsquare].
    destruct (find_slice (3 * b * Lambda) (total X h) n) as (j & Hj & Hlow & Hhigh).
    { pose proof (total_le X _ h X_le_b) as Hmost. rewrite total_const, Hlength in Hmost.
      assert (Hscale : 0 < b * 3 ^ n) by (specialize (Hpower n); apply Rmult_lt_0_compat; lra).
      split; [exact Hlarge | clear - Hmost Hscale Hreach HLambda b_pos; nra]. }
    exists j. split; [apply in_seq; lia |]. apply ever_now. destruct (Hs j) as [Hpos Hslope].
    rewrite (Rmult_assoc (3 / 4)). apply beyond_line; [lra | |].
    - apply (Rmult_lt_compat_l (s j)) in Hlow; [| lra]. apply (Rmult_le_compat_l (s j)) in Hhigh; [| lra].
      apply (Rmult_eq_compat_l Lambda) in Hslope. lra.
    - apply (Rmult_le_compat_l (s j ^ 2)) in Hsquare; [lra | apply pow2_ge_0].
  Qed.

  Lemma variance_adaptive_tail delta T :
    0 < delta <= 1 / exp 1 -> (1 <= T)%nat ->
    let Lambda := ln (1 / delta) in
    Pr P T (fun h => total X h > Rmax (2 * sqrt (V h)) (3 * b * sqrt Lambda) * sqrt Lambda) <= ln (INR T) * delta.
  Proof.
    intros Hdelta HT Lambda. pose proof (level_ge_1 delta Hdelta : 1 <= Lambda) as HLambda.
    replace delta with (exp (- Lambda)) by now apply exp_level. clearbody Lambda.
    eapply rare_mono; [now apply past_threshold |]. intros h _ Hlarge.
    rewrite Rmult_comm, <- RmaxRmult in Hlarge by apply sqrt_pos. apply Rmax_Rlt in Hlarge as [Hroot Hlinear].
    rewrite <- (pow2_sqrt Lambda), <- (pow2_sqrt (V h)) by (apply total_variance_nonneg || lra).
    assert (Hnonneg : 0 <= sqrt Lambda * sqrt (V h)) by (apply Rmult_le_pos; apply sqrt_pos).
    split; [lra |]. eapply Rle_trans; [| apply (pow_incr (2 * (sqrt Lambda * sqrt (V h))))]; lra.
  Qed.
End Lemma3.
