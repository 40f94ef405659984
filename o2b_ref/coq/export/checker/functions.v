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

(* What holds from the start of a fold and survives each term in the range holds of the fold. *)
Lemma range_induction (P : (Z -> Prop) -> nat -> Prop) (first last : R) : let start := (- Int_part (- first))%Z in
  (forall K : Z -> Prop, (forall k, ~ K k) -> P K O) ->
  (forall (K L : Z -> Prop) n, let next := (start + Z.of_nat n)%Z in
    first <= next <= last -> ~ K next -> (forall k, L k <-> K k \/ k = next) -> P K n -> P L (S n)) ->
  P (fun k => first <= k <= last) (Z.to_nat (Int_part last - start + 1)).
Proof.
  intros start Empty Next. assert (Range : forall k : Z, first <= k <= last <-> (start <= k <= Int_part last)%Z).
  { intros k. now rewrite above_ceil, below_floor. }
  enough (H : forall n (K : Z -> Prop), (n <= Z.to_nat (Int_part last - start + 1))%nat ->
    (forall k, K k <-> (start <= k < start + Z.of_nat n)%Z) -> P K n) by (apply H; intros; rewrite ?Range; lia).
  induction n as [|n IH]; intros K N H; [apply Empty; intros k; rewrite H; lia|].
  apply (Next (fun k => start <= k < start + Z.of_nat n)%Z); [apply Range | | intros; rewrite H | apply IH; intros];
    lia.
Qed.

Lemma range_closed {A} (P : A -> Prop) zero add (f : Z -> A) (first last : R) : P zero ->
  (forall a (k : Z), first <= k <= last -> P a -> P (add a (f k))) -> P (over_range zero add f first last).
Proof. intros Z S. apply (range_induction (fun _ n => P (add_up zero add f _ n))); cbn; auto. Qed.

Lemma range_related {A B} (P : A -> B -> Prop) a b add join f g (first last : R) : P a b ->
  (forall x y (k : Z), first <= k <= last -> P x y -> P (add x (f k)) (join y (g k))) ->
  P (over_range a add f first last) (over_range b join g first last).
Proof. intros Z S. apply (range_induction (fun _ n => P (add_up a add f _ n) (add_up b join g _ n))); cbn; auto. Qed.

Lemma max_over_bounds f (first last : R) (k : Z) : first <= k <= last -> f k <= max_over f first last.
Proof.
  apply (range_induction (fun K n => K k -> f k <= add_up _ Rmax f _ n)); [now intros K N H%N|].
  intros K L n next _ _ H IH [Before| ->]%H; [eapply Rle_trans; [auto | apply Rmax_l] | apply Rmax_r].
Qed.

Lemma max_over_attained f (first : Z) (last : R) : first <= last ->
  exists k : Z, first <= k <= last /\ max_over f first last = f k.
Proof.
  intros H. unfold max_over. apply range_closed.
  - exists first. rewrite <- opp_IZR, whole_part_IZR, Z.opp_involutive. split; [lra | easy].
  - intros a j J (k & K & ->). apply Rmax_case; eauto.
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

Lemma indicator_true P : 0 < indicator P <-> P.
Proof. unfold indicator. destruct decide; split; (tauto || lra). Qed.

Lemma indicator_cases P : P /\ indicator P = 1 \/ ~ P /\ indicator P = 0.
Proof. unfold indicator. destruct decide; auto. Qed.

Lemma indicator_iff P Q : P <-> Q -> indicator P = indicator Q.
Proof. unfold indicator. destruct (decide P), (decide Q); tauto. Qed.

Lemma integer_indicator P : integer (indicator P).
Proof. unfold indicator. destruct decide; apply integer_IZR. Qed.

Lemma sup_is {A} (f : A -> R) (K : A -> Prop) x c : K x -> (forall y, K y -> f y <= c) ->
  (forall y, K y -> f y <= sup f K) /\ sup f K <= c.
Proof.
  intros X C. assert (B : is_upper_bound (fun y => exists x, K x /\ y = f x) c) by (intros ? (y & Y & ->); auto).
  unfold sup. destruct decide as [[]|[]]; [|split; [now exists c | eauto]].
  destruct completeness as (m & Upper & Least). split; [intros; apply Upper; eauto | now apply Least].
Qed.

Lemma sup_constant {A} (f : A -> R) (K : A -> Prop) x : K x -> (forall y, K y -> f y = f x) -> sup f K = f x.
Proof.
  intros X Same. destruct (sup_is f K x (f x) X) as [Upper Least]; [right; auto | apply Rle_antisym; auto].
Qed.

Lemma sup_same {A} (f g : A -> R) (K L : A -> Prop) :
  (forall x, f x = g x) -> (forall x, K x <-> L x) -> sup f K = sup g L.
Proof.
  intros <-%functional_extensionality H. unfold sup.
  assert (E : forall y, (exists x, K x /\ y = f x) <-> exists x, L x /\ y = f x).
  { split; intros (x & X%H & Y); eauto. }
  destruct decide as [[[b B] [y Y]]|N], decide as [[[c C] [z Z]]|M]; [| destruct M | destruct N | easy].
  - destruct completeness as (m & U & Least), completeness as (n & W & Lowest).
    apply Rle_antisym; [apply Least | apply Lowest]; intros x X%E; auto.
  - split; [exists b; intros x X%E; auto | exists y; now apply E].
  - split; [exists c; intros x X%E; auto | exists z; now apply E].
Qed.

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
