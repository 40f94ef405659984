(** * Vectors, and the Euclidean geometry of their first d coordinates *)

From Coq Require Export FunctionalExtensionality.
From O2B Require Export Sums.

(** A vector is its sequence of coordinates. In R^d only those below d count. *)
Definition vector := nat -> R.

Definition zero : vector := fun _ => 0.
Definition add (u v : vector) : vector := fun i => u i + v i.
Definition subtract (u v : vector) : vector := fun i => u i - v i.
Definition scale (c : R) (u : vector) : vector := fun i => c * u i.

Declare Scope vector_scope.
Delimit Scope vector_scope with vector.
Bind Scope vector_scope with vector.
Notation "u + v" := (add u%vector v%vector) : vector_scope.
Notation "u - v" := (subtract u%vector v%vector) : vector_scope.
Notation "c * u" := (scale c%R u%vector) : vector_scope.

(** The mean of the vectors [x a], for [a] in a list. *)
Definition centroid {A} (l : list A) (x : A -> vector) : vector := fun i => mean_over l (fun a => x a i).

Definition dot (d : nat) (u v : vector) : R := sum_over (seq 0 d) (fun i => u i * v i).
Definition norm (d : nat) (u : vector) : R := sqrt (dot d u u).

(** Reduces an equation between vectors to one between coordinates. *)
Ltac coordinates := apply functional_extensionality; intro; unfold add, subtract, scale, zero.

Section Bilinear.
  Variable d : nat.
  Implicit Types u v w : vector.

  Lemma dot_comm u v : dot d u v = dot d v u.
  Proof. apply sum_ext. intro; ring. Qed.

  Lemma dot_add_l u v w : dot d (u + v) w = dot d u w + dot d v w.
  Proof. unfold dot, add. induction (seq 0 d); simpl; lra. Qed.

  Lemma dot_subtract_l u v w : dot d (u - v) w = dot d u w - dot d v w.
  Proof. unfold dot, subtract. induction (seq 0 d); simpl; lra. Qed.

  Lemma dot_scale_l c u w : dot d (c * u) w = c * dot d u w.
  Proof. unfold dot, scale. rewrite <- sum_scale. apply sum_ext. intro; ring. Qed.

  Lemma dot_zero_l w : dot d zero w = 0.
  Proof. unfold dot, zero. induction (seq 0 d); simpl; lra. Qed.

  Lemma dot_add_r u v w : dot d w (u + v) = dot d w u + dot d w v.
  Proof. rewrite !(dot_comm w). apply dot_add_l. Qed.

  Lemma dot_subtract_r u v w : dot d w (u - v) = dot d w u - dot d w v.
  Proof. rewrite !(dot_comm w). apply dot_subtract_l. Qed.

  Lemma dot_scale_r c u w : dot d w (c * u) = c * dot d w u.
  Proof. rewrite !(dot_comm w). apply dot_scale_l. Qed.

  Lemma dot_zero_r w : dot d w zero = 0.
  Proof. rewrite dot_comm. apply dot_zero_l. Qed.

  Lemma dot_centroid {A} (l : list A) x w : dot d (centroid l x) w = mean_over l (fun a => dot d (x a) w).
  Proof.
    unfold dot, centroid. induction (seq 0 d) as [| i rest IH]; cbn [sum_over].
    - unfold mean_over. rewrite sum_const. lra.
    - rewrite mean_plus, IH. f_equal. unfold mean_over.
      rewrite (sum_ext l (fun a => x a i * w i) (fun a => w i * x a i)), sum_scale by (intro; ring). lra.
  Qed.

  Lemma dot_self_nonneg u : 0 <= dot d u u.
  Proof. apply sum_nonneg. intro; nra. Qed.

  Lemma norm_squared u : norm d u ^ 2 = dot d u u.
  Proof. apply pow2_sqrt, dot_self_nonneg. Qed.

  Lemma norm_nonneg u : 0 <= norm d u.
  Proof. apply sqrt_pos. Qed.
End Bilinear.

Global Hint Rewrite norm_squared dot_add_l dot_add_r dot_subtract_l dot_subtract_r : dot.
Global Hint Rewrite dot_scale_l dot_scale_r dot_zero_l dot_zero_r : dot.

(** Multiplies out the inner products and squared norms of the goal, and writes each product one way round. *)
Ltac expand :=
  autorewrite with dot;
  repeat match goal with
  | |- context [dot ?d ?u ?v] =>
      assert_fails (constr_eq u v); match goal with |- context [dot d v u] => rewrite (dot_comm d v u) end
  end.

Section Geometry.
  Variable d : nat.
  Implicit Types u v w : vector.

  Lemma cauchy_schwarz_squared u v : dot d u v ^ 2 <= norm d u ^ 2 * norm d v ^ 2.
  Proof.
    assert (Hline : forall t, 0 <= dot d u u - 2 * t * dot d u v + t ^ 2 * dot d v v).
    { intro t. generalize (dot_self_nonneg d (u - t * v)). expand. lra. }
    rewrite !norm_squared. destruct (dot_self_nonneg d v) as [Hpos | Hzero].
    - specialize (Hline (dot d u v / dot d v v)). apply (Rmult_le_compat_r (dot d v v)) in Hline; [| lra].
      field_simplify in Hline; lra.
    - rewrite <- Hzero in *. destruct (Req_dec (dot d u v) 0) as [-> | Hnonzero]; [lra |].
      set (t := (dot d u u + 1) / (2 * dot d u v)). specialize (Hline t).
      assert (2 * t * dot d u v = dot d u u + 1) by (unfold t; now field). lra.
  Qed.

  Lemma cauchy_schwarz u v : - (norm d u * norm d v) <= dot d u v <= norm d u * norm d v.
  Proof.
    pose proof (cauchy_schwarz_squared u v). pose proof (Rmult_le_pos _ _ (norm_nonneg d u) (norm_nonneg d v)).
    split; [apply Ropp_le_cancel |]; apply le_of_squares; lra.
  Qed.

  Lemma dot_bounded u v a b : norm d u <= a -> norm d v <= b -> - (a * b) <= dot d u v <= a * b.
  Proof.
    intros Hu Hv. pose proof (cauchy_schwarz u v).
    pose proof (Rmult_le_compat _ _ _ _ (norm_nonneg d u) (norm_nonneg d v) Hu Hv). lra.
  Qed.

  Lemma norm_zero : norm d zero = 0.
  Proof. unfold norm. rewrite dot_zero_l. apply sqrt_0. Qed.

  Lemma norm_scale c u : norm d (c * u) = Rabs c * norm d u.
  Proof.
    unfold norm. rewrite <- sqrt_Rsqr_abs, <- sqrt_mult_alt by apply Rle_0_sqr. f_equal. expand. unfold Rsqr. ring.
  Qed.

  Lemma norm_scale_nonneg c u : 0 <= c -> norm d (c * u) = c * norm d u.
  Proof. intro Hc. now rewrite norm_scale, Rabs_pos_eq. Qed.

  Lemma norm_add u v : norm d (u + v) <= norm d u + norm d v.
  Proof.
    pose proof (cauchy_schwarz u v). pose proof (norm_nonneg d u). pose proof (norm_nonneg d v).
    apply le_of_squares; [lra |].
    enough (norm d (u + v) ^ 2 = norm d u ^ 2 + 2 * dot d u v + norm d v ^ 2) by lra. expand. ring.
  Qed.

  Lemma norm_subtract u v : norm d (u - v) <= norm d u + norm d v.
  Proof.
    replace (u - v)%vector with (u + -1 * v)%vector by (coordinates; ring).
    eapply Rle_trans; [apply norm_add |]. rewrite norm_scale, Rabs_left; lra.
  Qed.

  Lemma norm_swap u v : norm d (u - v) = norm d (v - u).
  Proof. unfold norm. f_equal. expand. ring. Qed.

  Lemma norm_centroid {A} (l : list A) x c : 0 <= c -> (forall a, norm d (x a) <= c) -> norm d (centroid l x) <= c.
  Proof.
    intros Hc Heach. pose proof (norm_nonneg d (centroid l x)) as Hnonneg.
    enough (norm d (centroid l x) ^ 2 <= c * norm d (centroid l x)) by nra.
    rewrite norm_squared, dot_centroid. apply mean_le_const; [now apply Rmult_le_pos |].
    intro a. apply dot_bounded; [apply Heach | lra].
  Qed.

  Lemma coordinate_le_norm u i : (i < d)%nat -> u i ^ 2 <= norm d u ^ 2.
  Proof.
    intro Hi. rewrite norm_squared. replace (u i ^ 2) with (u i * u i) by ring.
    apply (term_le_sum _ (fun i => u i * u i)); [intro; nra | apply in_seq; lia].
  Qed.

  Lemma norm_le_coordinates u c : (forall i, (i < d)%nat -> u i ^ 2 <= c) -> norm d u ^ 2 <= INR d * c.
  Proof.
    intro Heach. rewrite norm_squared. rewrite <- (seq_length d 0) at 2. rewrite <- sum_const.
    apply sum_le. intros i Hi%in_seq. specialize (Heach i ltac:(lia)). lra.
  Qed.
End Geometry.
