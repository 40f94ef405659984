(* Finite sums, lengths and coordinates, and what the checker knows of sets, norms and matrices. *)

Section Sums.
Context (first last : R).
Implicit Types f g : Z -> R.

Lemma sum_same f g : (forall k : Z, first <= k <= last -> f k = g k) -> sum f first last = sum g first last.
Proof. intros H. apply (range_related eq); [easy|]. intros x y k K ->. now rewrite H. Qed.

Lemma sum_le f g : (forall k : Z, first <= k <= last -> f k <= g k) -> sum f first last <= sum g first last.
Proof. intros H. apply (range_related Rle); [lra|]. intros x y k K%H. lra. Qed.

Lemma sum_scale c f : sum (fun k => c * f k) first last = c * sum f first last.
Proof. apply (range_related (fun x y => x = c * y)); intros; subst; ring. Qed.

Lemma sum_zero : sum (fun _ => 0) first last = 0.
Proof. apply (range_closed (fun x => x = 0)); intros; lra. Qed.

Lemma sum_add f g : sum (fun k => f k + g k) first last = sum f first last + sum g first last.
Proof. unfold sum, over_range. induction (Z.to_nat _) as [|n IH]; cbn; rewrite ?IH; ring. Qed.

Lemma sum_single f (j : Z) : first <= j <= last -> sum (fun k => f k * indicator (k = j :> R)) first last = f j.
Proof.
  intros J. enough (H : sum (fun k => f k * indicator (k = j :> R)) first last = f j * indicator (first <= j <= last))
    by (destruct (indicator_cases (first <= j <= last)) as [[_ E]|[]]; [rewrite H, E; ring | easy]).
  apply (range_induction (fun K n => add_up 0 Rplus _ _ n = f j * indicator (K j))).
  - intros K N. destruct (indicator_cases (K j)) as [[[]%N]|[_ ->]]. cbn. ring.
  - intros K L n next _ New H IH. cbn [add_up]. fold next. rewrite IH. specialize (H j). clearbody next.
    unfold indicator.
    destruct (decide (next = j :> R)) as [->%eq_IZR|N], (decide (K j)), (decide (L j)); try tauto; try ring.
    assert (j = next) as -> by tauto. easy.
Qed.

Lemma sum_term f (j : Z) : (forall k, 0 <= f k) -> first <= j <= last -> f j <= sum f first last.
Proof.
  intros P J. rewrite <- (sum_single f j J). apply sum_le. intros k _. specialize (P k).
  unfold indicator. destruct decide; lra.
Qed.

Lemma dot_vsum {V : inner_product_space} (f : Z -> V) w :
  dot (vsum f first last) w = sum (fun k => dot (f k) w) first last.
Proof. apply (range_related (fun u x => dot u w = x)); [apply dot_zero | intros; subst; apply dot_add]. Qed.
End Sums.

Lemma sum_swap (f : Z -> Z -> R) a b c d :
  sum (fun i => sum (f i) c d) a b = sum (fun j => sum (fun i => f i j) a b) c d.
Proof.
  unfold sum at 1 4. unfold over_range. induction (Z.to_nat _) as [|n IH]; cbn [add_up].
  - now rewrite sum_zero.
  - now rewrite sum_add, IH.
Qed.

Section Lengths.
Context {V : inner_product_space}.
Implicit Types u v w x y : V.

Lemma dot_add_r u v w : dot w (vadd u v) = dot w u + dot w v.
Proof. rewrite !(dot_comm V w). apply dot_add. Qed.

Lemma dot_scale_r a u w : dot w (vscale a u) = a * dot w u.
Proof. rewrite !(dot_comm V w). apply dot_scale. Qed.

Lemma dot_zero_r w : dot w vzero = 0.
Proof. rewrite dot_comm. apply dot_zero. Qed.
End Lengths.
Ltac expand := repeat rewrite ?dot_add, ?dot_scale, ?dot_zero, ?dot_add_r, ?dot_scale_r, ?dot_zero_r.
Ltac vectors := apply same_vector; intros; expand; try ring.

Section Norms.
Context {V : inner_product_space}.
Implicit Types (u v w x y g : V) (N : V -> R).

Lemma norm_sign u : 0 <= norm u.
Proof. apply sqrt_pos. Qed.

Lemma norm_square u : norm u * norm u = dot u u.
Proof. apply sqrt_sqrt, dot_square. Qed.

Lemma norm_order u v : norm u <= norm v <-> dot u u <= dot v v.
Proof. split; [apply sqrt_le_0; apply dot_square | apply sqrt_le_1_alt]. Qed.

Lemma dot_le u v : dot u v <= norm u * norm v.
Proof. eapply Rle_trans; [apply Rle_abs | apply dot_bound]. Qed.

Lemma square_zero u : dot u u = 0 -> u = vzero.
Proof. intros H. apply dot_definite. cbv zeta. expand. lra. Qed.

Definition euclidean_norm : any_norm V.
Proof.
  refine (Build_any_norm V norm _ _ _).
  - abstract (intros x H; apply square_zero; rewrite <- norm_square, H; ring).
  - abstract (intros; unfold norm; expand; rewrite <- Rmult_assoc, sqrt_mult, <- sqrt_Rsqr_abs;
      [easy | apply Rle_0_sqr | apply dot_square]).
  - abstract (intros; apply Rsqr_incr_0_var; [unfold Rsqr | apply Rplus_le_le_0_compat; apply norm_sign];
      rewrite norm_square; expand; rewrite (dot_comm V y x), <- !norm_square; pose proof (dot_le x y); lra).
Defined.

Lemma norm_scale c u : norm (vscale c u) = Rabs c * norm u.
Proof. apply (size_scale V euclidean_norm). Qed.

Lemma size_zero (N : any_norm V) : N vzero = 0.
Proof. replace vzero with (vscale 0 (@vzero V)) by vectors. rewrite size_scale, Rabs_R0. ring. Qed.

Lemma size_sign (N : any_norm V) x : 0 <= N x.
Proof.
  pose proof (size_triangle V N x (vscale (-1) x)) as H. replace (vadd _ _) with (@vzero V) in H by vectors.
  rewrite size_zero, size_scale, Rabs_left in H; lra.
Qed.

(* K is convex, and P gives its nearest points. *)
Definition is_region (K : V -> Prop) (P : V -> V) :=
  (forall x y t, K x -> K y -> 0 <= t <= 1 -> K (t * x + (1 - t) * y)%vector) /\
  forall y, K (P y) /\ forall u, K u -> dot (y - P y) (y - P y) <= dot (y - u) (y - u).
(* N is a norm, and D is its dual. *)
Definition is_gauge N (D : V -> R) :=
  (exists M : any_norm V, N = M) /\
  forall g, (forall x, N x <= 1 -> dot g x <= D g) /\ forall c, (forall x, N x <= 1 -> dot g x <= c) -> D g <= c.
Definition is_adjoint (A B : V -> V) := forall u v, dot u (A v) = dot (B u) v.

Lemma adjoint_flipped A B : is_adjoint A B -> is_adjoint B A.
Proof. intros H u v. now rewrite dot_comm, <- H, dot_comm. Qed.
End Norms.

Notation is_index V i := (1 <= IZR i <= IZR (dimension V)).
Notation over_indices V f := (sum f 1 (IZR (dimension V))).

Section Coordinates.
Context {V : space_with_basis}.
Implicit Types u v : V.
Definition combination (c : Z -> R) : V := vsum (fun i : Z => vscale (c i) (basis V i)) 1 (dimension V).

Lemma dot_combination c v : dot (combination c) v = over_indices V (fun i => c i * coord v i).
Proof. unfold combination. rewrite dot_vsum. apply sum_same. intros. now rewrite dot_scale, dot_comm. Qed.

Lemma image_adjoint A : is_adjoint (V := V) (image A) (image (transpose A)).
Proof.
  intros u v. rewrite dot_comm.
  change (image ?A ?x) with (combination (fun i => over_indices V (fun j => A i j * coord x j))).
  rewrite !dot_combination. erewrite sum_same by (intros; now rewrite Rmult_comm, <- sum_scale).
  rewrite sum_swap. apply sum_same. intros j _. rewrite Rmult_comm, <- sum_scale. apply sum_same.
  intros. unfold transpose. ring.
Qed.

Context (E : euclidean V).

Lemma parseval u v : dot u v = over_indices V (fun i => coord u i * coord v i).
Proof. apply E. Qed.

Lemma coord_basis (i j : Z) : is_index V i -> is_index V j -> coord (basis V i) j = indicator (j = i :> R).
Proof. intros. unfold coord. rewrite dot_comm. now apply E. Qed.

Lemma by_coordinates u : combination (fun i => coord u i) = u.
Proof. apply same_vector. intros w. now rewrite dot_combination, parseval. Qed.

Lemma coord_combination c (j : Z) : is_index V j -> coord (combination c) j = c j.
Proof.
  intros J. unfold coord. rewrite dot_combination, <- (sum_single _ _ c j J). apply sum_same.
  intros. now rewrite coord_basis.
Qed.

Lemma same_coordinates u v : (forall i : Z, is_index V i -> coord u i = coord v i) -> u = v.
Proof. intros H. apply same_vector. intros w. rewrite !parseval. apply sum_same. intros. now rewrite H. Qed.

Lemma the_is (P : V -> Prop) u : P u -> (forall v, P v -> v = u) -> the P = u.
Proof.
  intros U Only. apply same_coordinates. intros i I. apply (eq_trans (coord_combination _ i I)).
  apply (sup_constant (fun v => coord v i)); [easy | now intros v ->%Only].
Qed.

Lemma coord_bound u (i : Z) : is_index V i -> Rabs (coord u i) <= norm u.
Proof.
  intros I. eapply Rle_trans; [apply dot_bound|]. unfold norm at 2. fold (coord (basis V i) i).
  rewrite coord_basis by easy. unfold indicator. destruct decide; [rewrite sqrt_1; lra | easy].
Qed.

Lemma size_by_coordinates (N : any_norm V) u : N u <= over_indices V (fun i => Rabs (coord u i) * N (basis V i)).
Proof.
  rewrite <- (by_coordinates u) at 1. apply (range_related (fun v x => N v <= x)); [right; apply size_zero|].
  intros v x k _ H. eapply Rle_trans; [apply size_triangle|]. rewrite size_scale. lra.
Qed.

(* A vector whose coordinates are small is small, in any norm. *)
Lemma size_bounded (N : any_norm V) :
  exists C, 0 < C /\ forall u r, 0 <= r -> (forall i : Z, is_index V i -> Rabs (coord u i) <= r) -> N u <= C * r.
Proof.
  set (C := over_indices V (fun i => N (basis V i))). exists (Rmax 1 C).
  pose proof (Rmax_l 1 C). pose proof (Rmax_r 1 C). split; [lra|]. intros u r P Small.
  apply (Rle_trans _ (r * C)); [|nra]. eapply Rle_trans; [apply size_by_coordinates|]. unfold C. rewrite <- sum_scale.
  apply sum_le. intros i I. apply Rmult_le_compat_r; auto using size_sign.
Qed.
End Coordinates.
