(** * Convex sets, strong convexity, Jensen's inequality and projection *)

From O2B Require Export Vectors.

Definition mix (theta : R) (u v : vector) : vector := (theta * u + (1 - theta) * v)%vector.

Definition convex_set (set : vector -> Prop) : Prop :=
  forall theta u v, 0 <= theta <= 1 -> set u -> set v -> set (mix theta u v).

Definition convex_on (set : vector -> Prop) (g : vector -> R) : Prop :=
  forall theta u v, 0 <= theta <= 1 -> set u -> set v -> g (mix theta u v) <= theta * g u + (1 - theta) * g v.

(** [size] stands for any norm. No property of it is ever used. *)
Definition strongly_convex_on (set : vector -> Prop) (size : vector -> R) (nu : R) (g : vector -> R) : Prop :=
  forall theta u v, 0 <= theta <= 1 -> set u -> set v ->
    g (mix theta u v) <= theta * g u + (1 - theta) * g v - nu / 2 * theta * (1 - theta) * size (u - v)%vector ^ 2.

Lemma strongly_convex_convex set size nu g : 0 <= nu -> strongly_convex_on set size nu g -> convex_on set g.
Proof.
  intros Hnu Hstrong theta u v Htheta Hu Hv. specialize (Hstrong theta u v Htheta Hu Hv).
  enough (0 <= nu / 2 * theta * (1 - theta) * size (u - v)%vector ^ 2) by lra.
  apply Rmult_le_pos; [repeat apply Rmult_le_pos; lra | apply pow2_ge_0].
Qed.

(** If [g] rises from [v] towards [u] at the rate [slope] or more, then at [u] it is well above that line. *)
Lemma above_tangent set size nu g u v slope :
  strongly_convex_on set size nu g -> set u -> set v ->
  (forall theta, 0 < theta <= 1 -> g v + theta * slope <= g (mix theta u v)) ->
  g v + slope + nu / 2 * size (u - v)%vector ^ 2 <= g u.
Proof.
  intros Hstrong Hu Hv Hrises. apply Rminus_le, nonpos_of_small with (nu / 2 * size (u - v)%vector ^ 2).
  intros theta Htheta. specialize (Hrises theta Htheta). specialize (Hstrong theta u v ltac:(lra) Hu Hv).
  apply Rmult_le_reg_l with theta; lra.
Qed.

Lemma jensen_centroid {A} set g (x : A -> vector) l :
  convex_set set -> convex_on set g -> l <> [] -> (forall a, In a l -> set (x a)) ->
  set (centroid l x) /\ g (centroid l x) <= mean_over l (fun a => g (x a)).
Proof.
  intros Hset Hg. induction l as [| a l IH]; [easy |]. intros _ Hin.
  assert (Ha : set (x a)) by now apply Hin; left.
  destruct (classic (l = [])) as [-> | Hl].
  - replace (centroid [a] x) with (x a) by (coordinates; unfold centroid, mean_over; simpl; field).
    split; [exact Ha | unfold mean_over; simpl; lra].
  - destruct IH as [Hrest Hmean]; [exact Hl | intros; apply Hin; now right |].
    pose proof (length_ge_1 l Hl) as Hlength. set (theta := 1 / (INR (length l) + 1)).
    assert (Htheta : 0 <= theta <= 1) by (split; [apply div_nonneg | apply div_le_of]; lra).
    assert (Hcons : forall k, mean_over (a :: l) k = theta * k a + (1 - theta) * mean_over l k).
    { intro k. unfold mean_over, theta. cbn [length sum_over]. rewrite S_INR. field. lra. }
    replace (centroid (a :: l) x) with (mix theta (x a) (centroid l x))
      by (apply functional_extensionality; intro; symmetry; apply Hcons).
    split; [now apply Hset |]. rewrite Hcons. eapply Rle_trans; [now apply Hg |].
    apply Rplus_le_compat_l, Rmult_le_compat_l; lra.
Qed.

Section Projection.
  Variable d : nat.

  (** [p] is the projection of [y] on the set. *)
  Definition nearest (set : vector -> Prop) (y p : vector) : Prop :=
    set p /\ forall u, set u -> norm d (y - p) <= norm d (y - u).

  Lemma nearest_self (set : vector -> Prop) y : set y -> nearest set y y.
  Proof.
    intro Hy. split; [exact Hy |]. intros u _.
    replace (y - y)%vector with zero by (coordinates; ring). rewrite norm_zero. apply norm_nonneg.
  Qed.

  Lemma nearest_closer set y p u :
    convex_set set -> nearest set y p -> set u -> norm d (p - u) ^ 2 <= norm d (y - u) ^ 2.
  Proof.
    intros Hset [Hp Hleast] Hu.
    assert (Hobtuse : 2 * dot d (y - p) (u - p) <= 0).
    { apply nonpos_of_small with (norm d (u - p) ^ 2). intros t Ht. apply Rmult_le_reg_l with t; [lra |].
      generalize (pow_incr _ _ 2 (conj (norm_nonneg _ _) (Hleast _ (Hset t u p ltac:(lra) Hu Hp)))).
      unfold mix. expand. lra. }
    generalize Hobtuse (dot_self_nonneg d (y - p)). expand. lra.
  Qed.

  Definition ball (radius : R) (u : vector) : Prop := norm d u <= radius.

  Lemma ball_convex radius : convex_set (ball radius).
  Proof.
    unfold ball. intros theta u v Htheta Hu Hv. eapply Rle_trans; [apply norm_add |].
    rewrite !norm_scale_nonneg by lra. nra.
  Qed.

  Lemma nearest_ball radius y : 0 < radius < norm d y -> nearest (ball radius) y (radius / norm d y * y).
  Proof.
    intro Hradius. assert (Hratio : 0 <= radius / norm d y <= 1) by (split; [apply div_nonneg | apply div_le_of]; lra).
    assert (Hcancel : radius / norm d y * norm d y = radius) by (field; lra).
    unfold ball. split; [rewrite norm_scale_nonneg; lra |]. intros u Hu.
    replace (y - radius / norm d y * y)%vector with ((1 - radius / norm d y) * y)%vector by (coordinates; ring).
    pose proof (norm_add d (y - u) u) as Htriangle.
    replace (y - u + u)%vector with y in Htriangle by (coordinates; ring).
    rewrite norm_scale_nonneg; lra.
  Qed.
End Projection.
