(* The mathematics of means on a finite probability space. *)

Definition is_partition (F : information) := (forall a, F a a) /\ forall a b, F a b -> forall c, F a c <-> F b c.

Lemma partition_flipped F a b : is_partition F -> F a b -> F b a.
Proof. intros [Itself Same] H. now apply (Same a b H). Qed.

Lemma indicator_both P Q : indicator (P /\ Q) = indicator P * indicator Q.
Proof. unfold indicator. destruct (decide P), (decide Q), decide; tauto || ring. Qed.

Lemma indicator_sign P : 0 <= indicator P.
Proof. unfold indicator. destruct decide; lra. Qed.

Ltac by_event P := destruct (indicator_cases P) as [[? ->]|[? ->]].

Section Means.
Context (Omega : probability_space).
Notation E := (mean Omega).
Notation Pr := (probability Omega).
Notation sure := (surely Omega).
Notation possible k := (1 <= IZR k <= IZR (outcomes Omega)).
Implicit Types (X Y H : R -> R) (A B : R -> Prop) (F G : information).

Lemma first_outcome : possible 1.
Proof.
  split; [lra|]. apply Rnot_lt_le. intros N. pose proof (chance_total Omega) as T. unfold sum in T.
  rewrite range_empty in T; lra.
Qed.

(* The outcome with the number x, or else the first. *)
Definition outcome_at (x : R) : Z := if decide (possible (Int_part x)) then Int_part x else 1%Z.

Lemma outcome_at_possible x : possible (outcome_at x).
Proof. unfold outcome_at. destruct decide; [easy | apply first_outcome]. Qed.

Lemma outcome_at_itself (k : Z) : possible k -> outcome_at k = k.
Proof. unfold outcome_at. rewrite whole_part_IZR. now destruct decide. Qed.

Lemma mean_same X Y : sure (fun w => X w = Y w) -> E X = E Y.
Proof. intros H. apply sum_same. intros k K. now rewrite (H k K). Qed.

Lemma mean_scale c X : E (fun w => c * X w) = c * E X.
Proof. unfold mean. rewrite <- sum_scale. apply sum_same. intros. ring. Qed.

Lemma mean_add X Y : E (fun w => X w + Y w) = E X + E Y.
Proof. unfold mean. rewrite <- sum_add. apply sum_same. intros. ring. Qed.

Lemma mean_constant c : E (fun _ => c) = c.
Proof. rewrite <- (Rmult_1_r c), <- (chance_total Omega), <- sum_scale at 1. apply sum_same. intros. ring. Qed.

Lemma mean_sum (X : Z -> R -> R) a b : E (fun w => sum (fun i => X i w) a b) = sum (fun i => E (X i)) a b.
Proof. unfold mean. rewrite sum_swap. apply sum_same. intros. now rewrite sum_scale. Qed.

Lemma mean_swap (X : R -> R -> R) : E (fun a => E (X a)) = E (fun b => E (fun a => X a b)).
Proof. unfold mean at 2. rewrite mean_sum. apply sum_same. intros. apply mean_scale. Qed.

Lemma mean_le X Y : sure (fun w => X w <= Y w) -> E X <= E Y.
Proof.
  intros H. apply sum_le. intros k K. apply Rmult_le_compat_l; [left; now apply chance_positive | now apply H].
Qed.

Lemma mean_lt X Y (k : Z) : sure (fun w => X w <= Y w) -> possible k -> X k < Y k -> E X < E Y.
Proof.
  intros H K L. set (gap := Y k - X k). assert (0 < chance Omega k * gap).
  { apply Rmult_lt_0_compat; [now apply chance_positive | unfold gap; lra]. }
  enough (M : E (fun w => X w + gap * indicator (w = k)) <= E Y).
  - rewrite mean_add, mean_scale in M. unfold mean at 2 in M. rewrite sum_single in M by easy. lra.
  - apply mean_le. intros j J. specialize (H j J). cbn in H.
    destruct (indicator_cases (j = k :> R)) as [[S ->]|[_ ->]]; [rewrite S; unfold gap|]; lra.
Qed.

Lemma dot_vmean {V : inner_product_space} (X : R -> V) u : dot (vmean Omega X) u = E (fun w => dot (X w) u).
Proof. unfold vmean. rewrite dot_vsum. apply sum_same. intros. apply dot_scale. Qed.

Lemma probability_same A B : (forall w, A w <-> B w) -> Pr A = Pr B.
Proof. intros H. apply mean_same. intros k _. apply indicator_iff, H. Qed.

Lemma probability_positive A (k : Z) : possible k -> A k -> 0 < Pr A.
Proof.
  intros K H. rewrite <- (mean_constant 0). apply (mean_lt _ _ k); [intros j _; apply indicator_sign | easy|].
  now apply indicator_true.
Qed.

(* M is a mean over the event A, and VM is the same for vectors. *)
Definition averages A (M : (R -> R) -> R) := exists q,
  (forall X, M X = E (fun w => q w * X w)) /\ E q = 1 /\ forall w, q w = 0 \/ 0 < q w /\ A w.
Definition lifts {V : inner_product_space} (M : (R -> R) -> R) (VM : (R -> V) -> V) :=
  forall (X : R -> V) u, dot (VM X) u = M (fun w => dot (X w) u).

Lemma mean_averages : averages (fun _ => True) E.
Proof.
  exists (fun _ => 1). split; [intros X; rewrite mean_scale; ring|].
  split; [apply mean_constant | right; split; easy || lra].
Qed.

Lemma given_averages F (k : Z) : possible k -> F k k -> averages (F k) (fun X => mean_given Omega X F k).
Proof.
  intros K H. pose proof (probability_positive (F k) k K H) as P. exists (fun w => / Pr (F k) * indicator (F k w)).
  split; [|split].
  - intros X. unfold mean_given, Rdiv. rewrite Rmult_comm, <- mean_scale. apply mean_same. intros j _. ring.
  - rewrite mean_scale. apply Rinv_l. now apply Rgt_not_eq.
  - intros w. apply Rinv_0_lt_compat in P. by_event (F k w); [right; split|left]; easy || lra.
Qed.

Lemma given_lifts {V : inner_product_space} F a :
  lifts (V := V) (fun X => mean_given Omega X F a) (fun U => vmean_given Omega U F a).
Proof.
  intros X u. unfold vmean_given, mean_given, Rdiv. rewrite dot_scale, dot_vmean, Rmult_comm. f_equal.
  apply mean_same. intros k _. apply dot_scale.
Qed.

Section Averages.
Context {A M} (Average : averages A M).

Lemma average_same X Y : sure (fun w => A w -> X w = Y w) -> M X = M Y.
Proof.
  destruct Average as (q & Is & _ & Q). intros H. rewrite !Is. apply mean_same. intros k K.
  destruct (Q k) as [->|[_ ->%(H k K)]]; ring.
Qed.

Lemma lifted_same {V : inner_product_space} VM (U W : R -> V) :
  lifts M VM -> sure (fun w => A w -> U w = W w) -> VM U = VM W.
Proof. intros L H. apply same_vector. intros u. rewrite !L. apply average_same. now intros k K ->%(H k K). Qed.

Lemma average_scale c X : M (fun w => c * X w) = c * M X.
Proof. destruct Average as (q & Is & _). rewrite !Is, <- mean_scale. apply mean_same. intros k _. ring. Qed.

Lemma average_add X Y : M (fun w => X w + Y w) = M X + M Y.
Proof. destruct Average as (q & Is & _). rewrite !Is, <- mean_add. apply mean_same. intros k _. ring. Qed.

Lemma average_constant c : M (fun _ => c) = c.
Proof.
  destruct Average as (q & Is & T & _). rewrite Is. transitivity (c * E q); [|rewrite T; ring].
  rewrite <- mean_scale. apply mean_same. intros k _. ring.
Qed.

Lemma average_sum (X : Z -> R -> R) a b : M (fun w => sum (fun i => X i w) a b) = sum (fun i => M (X i)) a b.
Proof.
  unfold sum, over_range. induction (Z.to_nat _) as [|n IH]; cbn [add_up]; [apply average_constant|].
  now rewrite average_add, IH.
Qed.

Lemma average_le X Y : sure (fun w => A w -> X w <= Y w) -> M X <= M Y.
Proof.
  destruct Average as (q & Is & _ & Q). intros H. rewrite !Is. apply mean_le. intros k K.
  destruct (Q k) as [->|[P L%(H k K)]]; [lra | apply Rmult_le_compat_l; lra].
Qed.

Lemma average_lt X Y : sure (fun w => A w -> X w < Y w) -> M X < M Y.
Proof.
  destruct Average as (q & Is & T & Q). intros H. rewrite !Is. apply NNPP. intros N.
  enough (Z : E q = E (fun _ => 0)) by (rewrite mean_constant in Z; lra).
  apply mean_same. intros k K. destruct (Q k) as [|[P L%(H k K)]]; [easy|]. destruct N.
  apply (mean_lt _ _ k); [|easy | now apply Rmult_lt_compat_l]. intros j J.
  destruct (Q j) as [->|[P' L'%(H j J)]]; [lra | apply Rmult_le_compat_l; lra].
Qed.

(* Each partial sum is its weight times a point above the graph of f. *)
Lemma average_convex {V : inner_product_space} (VM : (R -> V) -> V) f (K : V -> Prop) (X : R -> V) : lifts M VM ->
  is_convex K -> convex f K -> sure (fun w => K (X w)) ->
  K (VM X) /\ f (VM X) <= M (fun w => f (X w)).
Proof.
  destruct Average as (q & Is & T & Q). intros Lifts Region Convex Inside.
  set (partial n Y := add_up 0 Rplus (fun k : Z => chance Omega k * Y k) (- Int_part (- (1))) n).
  set (good n := 0 <= partial n q /\ exists p, K p /\ partial n q * f p <= partial n (fun w => q w * f (X w)) /\
    forall u, partial n (fun w => q w * dot (X w) u) = partial n q * dot p u).
  assert (G : good (Z.to_nat (Int_part (outcomes Omega) - - Int_part (- (1)) + 1))).
  { apply (range_induction (fun _ => good)); unfold good, partial; cbn [add_up].
    - intros ? _. split; [lra|]. exists (X 1). split; [apply Inside, first_outcome|]. split; intros; lra.
    - intros ? ? n. generalize (- Int_part (- (1)) + Z.of_nat n)%Z. intros k Possible _ _.
      set (s := add_up _ _ _ _ n). intros (S & p & P & Above & Sum).
      pose proof (chance_positive Omega k Possible) as C. specialize (Inside k Possible).
      destruct (Q k) as [->|[Weight _]]; [split; [lra|]; exists p; repeat split; intros; rewrite ?Sum; easy || lra|].
      rewrite <- Rmult_assoc. pose proof (Rmult_lt_0_compat _ _ C Weight) as R.
      set (r := chance Omega k * q k) in *. fold s in Sum. set (t := s / (s + r)).
      assert (Share : s = (s + r) * t) by (unfold t; field; lra). clearbody t.
      assert (0 <= t <= 1) by (clear - S R Share; split; nra). split; [lra|].
      exists (t * p + (1 - t) * X k)%vector. split; [now apply Region|]. split.
      + eapply Rle_trans; [apply Rmult_le_compat_l; [lra | apply Convex; repeat split; easy || lra]|].
        replace (_ * _) with ((s + r) * t * f p + (s + r - (s + r) * t) * f (X k)) by ring. rewrite <- Share. lra.
      + intros u. rewrite Sum, <- Rmult_assoc. fold r. expand.
        transitivity ((s + r) * t * dot p u + (s + r - (s + r) * t) * dot (X k) u); [|ring].
        rewrite <- Share. ring. }
  destruct G as (_ & p & P & Above & Sum). change (partial _) with E in Above, Sum. rewrite T in *.
  replace (VM X) with p; [rewrite Is; split; easy || lra|]. apply same_vector. intros u. rewrite Lifts, Is, Sum. ring.
Qed.
End Averages.

Definition determines F G := sure (fun a => sure (fun b => F a b -> G a b)).

Lemma given_known X F a b : is_partition F -> F a b -> mean_given Omega X F a = mean_given Omega X F b.
Proof.
  intros [_ Same] H. unfold mean_given. f_equal; [|now apply probability_same, Same]. apply mean_same. intros k _.
  f_equal. now apply indicator_iff, Same.
Qed.

(* Against a factor that is known, a term and its conditional mean have the same mean. *)
Lemma against_known H X F : is_partition F -> known Omega H F ->
  E (fun w => H w * mean_given Omega X F w) = E (fun w => H w * X w).
Proof.
  intros P Known. transitivity (E (fun a => E (fun b => H b * X b / Pr (F b) * indicator (F b a)))).
  - apply mean_same. intros a A. unfold mean_given, Rdiv. rewrite (Rmult_comm (E _)), <- !mean_scale. apply mean_same.
    intros b B. rewrite (indicator_iff (F b a) (F a b)) by (split; now apply partition_flipped).
    by_event (F a b); [|ring]. rewrite (Known a A b B), (probability_same (F a) (F b)) by (easy || now apply P). ring.
  - rewrite mean_swap. apply mean_same. intros b B. rewrite mean_scale. fold (Pr (F b)). field.
    apply Rgt_not_eq, (probability_positive _ b B), P.
Qed.

Lemma mean_tower X F : is_partition F -> E (mean_given Omega X F) = E X.
Proof.
  intros P. rewrite <- Rmult_1_l, <- (Rmult_1_l (E (mean_given _ _ _))), <- !mean_scale. now apply against_known.
Qed.

Lemma event_known F G (a : Z) : is_partition G -> determines F G -> known Omega (fun w => indicator (G a w)) F.
Proof.
  intros P D b B c C H%(D b B c C). apply indicator_iff.
  split; intros I; apply (proj2 P _ _ I); [easy | now apply partition_flipped].
Qed.

Lemma given_tower X F G (a : Z) : is_partition F -> is_partition G -> determines F G ->
  mean_given Omega (mean_given Omega X F) G a = mean_given Omega X G a.
Proof. intros P Q D. unfold mean_given at 1 3. f_equal. now apply against_known, event_known. Qed.

Lemma independent_factor H F B : is_partition F -> known Omega H F ->
  sure (fun a => Pr (fun w => F a w /\ B w) = Pr (F a) * Pr B) -> E (fun w => indicator (B w) * H w) = Pr B * E H.
Proof.
  intros P Known I. rewrite <- mean_scale. transitivity (E (fun w => H w * indicator (B w))).
  { apply mean_same. intros k _. ring. }
  rewrite <- (against_known H _ F) by easy. apply mean_same. intros a A. unfold mean_given.
  rewrite (mean_same _ (fun w => indicator (F a w /\ B w))) by (intros k _; now rewrite indicator_both).
  fold (Pr (fun w => F a w /\ B w)). rewrite (I a A). field. apply Rgt_not_eq, (probability_positive _ a A), P.
Qed.

Lemma independent_mean X F G (b : Z) : is_partition F -> G b b -> possible b -> known Omega X F ->
  independent Omega F G -> mean_given Omega X G b = E X.
Proof.
  intros P Itself B Known I. unfold mean_given. rewrite (independent_factor X F); try easy; [|intros a A; now apply I].
  field. now apply Rgt_not_eq, (probability_positive _ b B).
Qed.

Lemma independent_coarser F F' G : is_partition F -> is_partition F' -> determines F F' ->
  independent Omega F G -> independent Omega G F'.
Proof.
  intros P P' D I b B a A. unfold probability at 3.
  rewrite <- (independent_factor _ F); [|easy | now apply event_known | intros c C; now apply I].
  apply mean_same. intros k _. apply indicator_both.
Qed.

Lemma same_law_mean {T} (X Y : R -> T) (h : T -> R) : same_law Omega X Y -> E (fun w => h (X w)) = E (fun w => h (Y w)).
Proof.
  intros Same. set (often x := Pr (fun w => x = X w)). set (taken b := often (Y b) / often (Y b)).
  assert (G : forall h, E (fun b => h (Y b) * taken b) = E (fun a => h (X a))).
  { intros g. transitivity (E (fun b => E (fun a => g (X a) / often (X a) * indicator (X a = Y b)))).
    - apply mean_same. intros b _. unfold taken, Rdiv. rewrite (Rmult_comm (often _)), <- Rmult_assoc.
      unfold often at 2, probability. rewrite <- mean_scale. apply mean_same. intros a _.
      rewrite (indicator_iff (Y b = X a) (X a = Y b)) by easy.
      destruct (indicator_cases (X a = Y b)) as [[H ->]|[_ ->]]; [rewrite H|]; ring.
    - rewrite mean_swap. apply mean_same. intros a A. rewrite mean_scale. fold (Pr (fun w => X a = Y w)).
      rewrite <- (Same a A). unfold often. field. now apply Rgt_not_eq, (probability_positive _ a A). }
  assert (Most : forall b, 1 * taken b <= 1).
  { intros b. unfold taken. destruct (Req_dec (often (Y b)) 0) as [->|N]; [lra | right; now field]. }
  rewrite <- G. apply mean_same. intros b B.
  destruct (Most b) as [Less|Is]; [|rewrite Rmult_1_l in Is; rewrite Is; ring].
  destruct (Rlt_irrefl (E (fun _ => 1))). rewrite <- (G (fun _ => 1)) at 1. now apply (mean_lt _ _ b).
Qed.
End Means.

(* The space with one outcome. It serves for claims without probability. *)
Definition certainty : probability_space.
Proof.
  refine (Build_probability_space 1 (fun _ => 1) (fun _ _ => 0) _ _ _); try abstract (intros; lra).
  abstract (unfold sum; rewrite (range_last _ _ _ _ 1), range_empty; lra).
Defined.
