(* Facts about the vocabulary. *)

Import Bool List ListNotations Lra Lia QArith Qreals Qround Classical_Prop FunctionalExtensionality.
Import BinNat Wf_Z Znat Nnat Pnat.
Open Scope R_scope.

Lemma floor_bounds x : floor x <= x < floor x + 1.
Proof. unfold floor. destruct (base_Int_part x). lra. Qed.

Lemma whole_part (z : Z) x : z <= x < z + 1 -> Int_part x = z.
Proof.
  intros H. pose proof (floor_bounds x) as B. unfold floor in B.
  assert (Int_part x < z + 1 /\ z < Int_part x + 1)%Z by (split; apply lt_IZR; rewrite plus_IZR; lra). lia.
Qed.

Lemma whole_part_IZR (z : Z) : Int_part z = z.
Proof. apply whole_part. lra. Qed.

Lemma integer_IZR (z : Z) : integer z.
Proof. unfold integer, floor. now rewrite whole_part_IZR. Qed.

Lemma integer_is x : integer x -> exists z : Z, x = z.
Proof. intros <-. now eexists. Qed.

Lemma integer_add x y : integer x -> integer y -> integer (x + y).
Proof. intros <- <-. unfold floor. rewrite <- plus_IZR. apply integer_IZR. Qed.

Lemma integer_mul x y : integer x -> integer y -> integer (x * y).
Proof. intros <- <-. unfold floor. rewrite <- mult_IZR. apply integer_IZR. Qed.

Lemma integer_opp x : integer x -> integer (- x).
Proof. intros <-. unfold floor. rewrite <- opp_IZR. apply integer_IZR. Qed.

Lemma below_floor (z : Z) x : z <= x <-> (z <= Int_part x)%Z.
Proof.
  pose proof (floor_bounds x) as B. unfold floor in B. split; intros H.
  - apply Z.lt_succ_r, lt_IZR. rewrite succ_IZR. lra.
  - apply IZR_le in H. lra.
Qed.

Lemma above_ceil (z : Z) x : x <= z <-> (- Int_part (- x) <= z)%Z.
Proof. transitivity (IZR (- z) <= - x); [rewrite opp_IZR; lra | rewrite below_floor; lia]. Qed.

Lemma power_integer x (z : Z) : power x z = powerRZ x z.
Proof. unfold power. destruct Req_EM_T as [_|[]]; [now rewrite whole_part_IZR | apply integer_IZR]. Qed.

Lemma power_positive x y : 0 < x -> power x y = exp (y * ln x).
Proof.
  intros H. unfold power. destruct Req_EM_T as [E|_]; [|now destruct Rlt_dec].
  rewrite powerRZ_Rpower by easy. fold (floor y). now rewrite E.
Qed.

Lemma power_of_zero y : 0 < y -> power 0 y = 0.
Proof.
  intros H. unfold power, floor. destruct Req_EM_T as [E|_]; [|destruct Rlt_dec; lra].
  rewrite <- E in H. apply lt_IZR in H. destruct (Int_part y); try lia. apply pow_i. lia.
Qed.

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [H| ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma ln_le x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros P [H| ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma range_empty {A} (zero : A) add f first last : last < first -> over_range zero add f first last = zero.
Proof.
  intros H. unfold over_range. replace (Z.to_nat _) with O; [easy|].
  assert (~ first <= Int_part last) as N by (pose proof (floor_bounds last); unfold floor in *; lra).
  rewrite above_ceil in N. lia.
Qed.

Lemma range_last {A} (zero : A) add f first (k : Z) :
  first <= k -> over_range zero add f first k = add (over_range zero add f first (k + - 1)) (f k).
Proof.
  intros H%above_ceil. unfold over_range. rewrite <- plus_IZR, !whole_part_IZR.
  set (s := (- Int_part _)%Z) in *. replace (Z.to_nat (k - s + 1)) with (S (Z.to_nat (k + -1 - s + 1))) by lia.
  cbn [add_up]. do 2 f_equal. lia.
Qed.

Section Vectors.
Context {V : inner_product_space}.
Implicit Types u v w : V.

Lemma dot_difference u v a :
  let d := vadd u (vscale a v) in dot d d = dot u u + 2 * a * dot u v + a * a * dot v v.
Proof. cbn. rewrite dot_add, dot_scale, !(dot_comm V _ (vadd _ _)), !dot_add, !dot_scale, (dot_comm V v u). ring. Qed.

Lemma same_vector u v : (forall w, dot u w = dot v w) -> u = v.
Proof. intros H. apply dot_definite. rewrite dot_add, dot_scale, H. ring. Qed.

Lemma dot_bound u v : Rabs (dot u v) <= norm u * norm v.
Proof.
  unfold norm. rewrite <- sqrt_mult, <- sqrt_Rsqr_abs by apply dot_square. apply sqrt_le_1_alt. unfold Rsqr.
  assert (H : forall a, 0 <= dot u u + 2 * a * dot u v + a * a * dot v v).
  { intros a. rewrite <- dot_difference. apply dot_square. }
  destruct (dot_square V v) as [P|E].
  - specialize (H (- dot u v / dot v v)). apply (Rmult_le_compat_r (dot v v)) in H; [|lra].
    replace (_ * dot v v) with 0 in H at 1 by ring. apply Rminus_le, Ropp_le_cancel. rewrite Ropp_0.
    eapply Rle_trans; [apply H | right; field; lra].
  - rewrite <- E in *. destruct (Req_dec (dot u v) 0) as [->|N]; [lra|].
    specialize (H (- (dot u u + 1) / (2 * dot u v))). replace (_ + _ * 0) with (-1) in H by (now field). lra.
Qed.
End Vectors.

(* The reals are such a space. It serves for claims without vectors. *)
Definition line : inner_product_space.
Proof.
  refine (Build_inner_product_space R 0 Rplus Rmult Rmult _ _ _ _ _ _); abstract (cbn; intros; try ring; nra).
Defined.

(* A truth value as the number 1 or 0. *)
Lemma decide (P : Prop) : {P} + {~ P}.
Proof. destruct (ClassicalDedekindReals.sig_not_dec P); [left; now apply NNPP | now right]. Qed.
Definition indicator (P : Prop) : R := if decide P then 1 else 0.

Lemma indicator_true P : 0 < indicator P <-> P.
Proof. unfold indicator. destruct decide; split; (tauto || lra). Qed.

Definition rational (q : Q) : R := match Qden q with 1%positive => Qnum q | d => Qnum q / Zpos d end.

Lemma rational_Q2R q : rational q = Q2R q.
Proof. unfold rational, Q2R. destruct (Qden q); try reflexivity. field. Qed.

Lemma Q2R_whole (z : Z) : Q2R (z # 1) = z.
Proof. now rewrite <- rational_Q2R. Qed.

Lemma Q2R_red q : Q2R (Qred q) = Q2R q.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Lemma Q2R_inverse q : Q2R (/ q) = / Q2R q.
Proof.
  destruct (Qeq_dec q 0) as [E|N]; [|now apply Q2R_inv].
  rewrite (Qeq_eqR (/ q) 0), (Qeq_eqR q 0), Q2R_whole, Rinv_0; easy || now rewrite E.
Qed.

Lemma Q2R_sign q : match Qnum q with Z0 => Q2R q = 0 | Zpos _ => 0 < Q2R q | Zneg _ => Q2R q < 0 end.
Proof. rewrite <- (Q2R_whole 0). destruct q as [[] d]; cbn [Qnum]; now apply Qeq_eqR || apply Qlt_Rlt. Qed.

Lemma Q2R_le p q : if Qle_bool p q then Q2R p <= Q2R q else Q2R q < Q2R p.
Proof.
  destruct Qle_bool eqn:E; [now apply Qle_Rle, Qle_bool_iff|].
  apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff. congruence.
Qed.

Definition greater (p q : Q) := if Qle_bool p q then q else p.
Definition lesser (p q : Q) := if Qle_bool p q then p else q.

Lemma Q2R_greater p q : Q2R (greater p q) = Rmax (Q2R p) (Q2R q).
Proof. unfold greater, Rmax. pose proof (Q2R_le p q). destruct Qle_bool, Rle_dec; lra. Qed.

Lemma Q2R_lesser p q : Q2R (lesser p q) = Rmin (Q2R p) (Q2R q).
Proof. unfold lesser, Rmin. pose proof (Q2R_le p q). destruct Qle_bool, Rle_dec; lra. Qed.

Lemma Q2R_floor q : Int_part (Q2R q) = Qfloor q.
Proof.
  apply whole_part. rewrite <- plus_IZR, <- !Q2R_whole. split; [apply Qle_Rle, Qfloor_le | apply Qlt_Rlt, Qlt_floor].
Qed.

Create HintDb rationals.
#[export] Hint Rewrite rational_Q2R Q2R_red Q2R_plus Q2R_minus Q2R_mult Q2R_opp Q2R_inverse Q2R_greater Q2R_lesser
  Q2R_whole : rationals.
