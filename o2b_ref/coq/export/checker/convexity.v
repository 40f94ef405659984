(* In R^d a closed convex set has nearest points, and every norm has a dual. Some are known by a formula. *)

Notation is_convex K := (forall x y t, K x -> K y -> 0 <= t <= 1 -> K (t * x + (1 - t) * y)%vector).

Section Obtuse.
Context {V : inner_product_space}.
Implicit Types (K : V -> Prop) (u v x y p : V).
Notation distance u v := (dot (u - v) (u - v)).

Lemma nearest_obtuse K y p u : is_convex K -> K p -> (forall u, K u -> distance y p <= distance y u) -> K u ->
  dot (y - p) (u - p) <= 0.
Proof.
  intros Convex P Least U. apply Rnot_lt_le. intros A. pose proof (dot_square V (u - p)%vector) as B.
  assert (H : forall t, 0 <= t <= 1 -> 0 <= t * (t * distance u p - 2 * dot (y - p) (u - p))).
  { intros t T. specialize (Least _ (Convex u p t U P T)). revert Least. expand.
    rewrite (dot_comm V u y), (dot_comm V p y), (dot_comm V p u). lra. }
  set (a := dot (y - p) (u - p)) in *. set (b := distance u p) in *. clearbody a b.
  assert (T : 0 < a / (a + b)) by (apply Rdiv_lt_0_compat; lra).
  assert (a / (a + b) * (a + b) = a) by (field; lra). set (t := a / (a + b)) in *.
  assert (t * b - 2 * a < 0) by nra. assert (0 <= t <= 1) as Range%H by nra. nra.
Qed.

Lemma obtuse_region K P : is_convex K ->
  (forall y, K (P y) /\ forall u, K u -> dot (y - P y) (u - P y) <= 0) -> is_region K P.
Proof.
  intros Convex H. split; [easy|]. intros y. destruct (H y) as [In Angle]. split; [easy|]. intros u U%Angle.
  pose proof (dot_square V (u - P y)%vector) as S. revert U S. expand.
  rewrite (dot_comm V u y), (dot_comm V (P y) y), (dot_comm V (P y) u). lra.
Qed.

Lemma nearest_unique K y p q : is_convex K -> K p -> K q ->
  (forall u, K u -> distance y p <= distance y u) -> (forall u, K u -> distance y q <= distance y u) -> q = p.
Proof.
  intros Convex P Q A B. apply (nearest_obtuse K y p q) in A; try easy. apply (nearest_obtuse K y q p) in B; try easy.
  apply dot_definite, Rle_antisym; [|apply dot_square]. revert A B. expand. lra.
Qed.

Lemma space_region : is_region (V := V) (fun _ => True) (fun y => y).
Proof. apply obtuse_region; [easy|]. split; [easy|]. intros. expand. lra. Qed.

(* y itself if it is in K, and otherwise `moved y`. *)
Lemma moved_region K (moved : V -> V) : is_convex K ->
  (forall y, ~ K y -> K (moved y) /\ forall u, K u -> dot (y - moved y) (u - moved y) <= 0) ->
  is_region K (fun y => (indicator (K y) * y + (1 - indicator (K y)) * moved y)%vector).
Proof.
  intros Convex H. apply obtuse_region; [easy|]. intros y. destruct (indicator_cases (K y)) as [[Y ->]|[Y ->]].
  - replace (1 * y + _)%vector with y by vectors. split; [easy|]. intros. expand. lra.
  - replace (0 * y + _)%vector with (moved y) by vectors. auto.
Qed.

Lemma halfspace_region (a n : V) : let K x := dot n (x - a) <= 0 in
  is_region K (fun y => (indicator (K y) * y + (1 - indicator (K y)) * (y - (dot n (y - a) / dot n n)%R * n))%vector).
Proof.
  intros K. apply (moved_region K (fun y => (y - (dot n (y - a) / dot n n)%R * n)%vector)); unfold K.
  - intros x y t. expand. nra.
  - intros y Y. assert (N : 0 < dot n n).
    { destruct (dot_square V n) as [|Z]; [easy|]. destruct Y. rewrite (square_zero n), dot_zero; easy || lra. }
    assert (0 < dot n (y - a) / dot n n) by (apply Rdiv_lt_0_compat; lra).
    assert (T : dot n (y - a) / dot n n * dot n n = dot n (y - a)) by (field; lra).
    set (t := _ / _) in *. clearbody t. revert T. expand. split; [lra|]. intros u.
    replace (y - (y - t * n))%vector with (t * n)%vector by vectors. expand. nra.
Qed.

Lemma ball_region (c : V) r : let K x := distance x c <= r * r in
  is_region K (fun y =>
    (indicator (K y) * y + (1 - indicator (K y)) * (c + (Rabs r / norm (y - c))%R * (y - c)))%vector).
Proof.
  intros K. assert (Inside : forall x, K x <-> norm (x - c) <= Rabs r).
  { intros x. rewrite <- sqrt_Rsqr_abs.
    split; [apply sqrt_le_1_alt | apply sqrt_le_0; [apply dot_square | apply Rle_0_sqr]]. }
  pose proof (Rabs_pos r) as R0.
  apply (moved_region K (fun y => (c + (Rabs r / norm (y - c))%R * (y - c))%vector)); clearbody K.
  - intros x y t X%Inside Y%Inside T. apply Inside.
    replace (_ - c)%vector with (t * (x - c) + (1 - t) * (y - c))%vector by vectors.
    eapply Rle_trans; [apply (size_triangle V euclidean_norm)|]. cbn. rewrite !norm_scale, 2 Rabs_pos_eq by lra. nra.
  - intros y Y. rewrite Inside in Y. assert (T : Rabs r / norm (y - c) * norm (y - c) = Rabs r) by (field; lra).
    set (t := _ / _) in *. assert (0 <= t <= 1) by nra. clearbody t. split.
    + apply Inside. replace (c + _ - c)%vector with (t * (y - c))%vector by vectors.
      rewrite norm_scale, Rabs_pos_eq; lra.
    + intros u U%Inside. replace (y - (c + _))%vector with ((1 - t) * (y - c))%vector by vectors.
      replace (u - (c + _))%vector with (u - c - t * (y - c))%vector by vectors.
      generalize dependent (y - c)%vector. generalize dependent (u - c)%vector. intros w W z Z T. expand.
      pose proof (dot_le z w). rewrite <- (norm_square z). assert (dot z w - t * (norm z * norm z) <= 0) by nra. nra.
Qed.

Definition set_of_region K P (H : is_region K P) : convex_set V.
Proof.
  refine (Build_convex_set V K _ _ (proj1 H)).
  - abstract (exists (P vzero); apply H).
  - abstract (intros x Near; destruct (proj2 H x) as [In Least]; replace x with (P x); [easy|];
      symmetry; apply dot_definite; cbv zeta; rewrite <- norm_square;
      destruct (norm_sign (x - P x)%vector) as [N|<-]; [|ring]; destruct (Near _ N) as (y & Y%Least%norm_order & Less);
        lra).
Defined.

Lemma by_holder (M : any_norm V) (D : V -> R) c : 0 < c -> (forall g x, dot g x <= D g * M x) ->
  (forall g, 0 <= D g /\ exists x, M x <= 1 /\ D g <= dot g x) -> is_gauge (fun x => c * M x) (fun g => D g / c).
Proof.
  intros C Holder Attained. assert (0 < / c) by now apply Rinv_0_lt_compat. assert (c * / c = 1) by (field; lra). split.
  - unshelve eexists (Build_any_norm V (fun x => c * M x) _ _ _); [..|easy]; cbn.
    + intros x Z. apply (size_definite V M). nra.
    + intros. rewrite size_scale. ring.
    + intros x y. pose proof (size_triangle V M x y). nra.
  - intros g. destruct (Attained g) as (P & x & X & Big). split.
    + intros y Y. specialize (Holder g y). assert (M y <= / c) by nra. nra.
    + intros b B. specialize (B (vscale (/ c) x)). rewrite size_scale, Rabs_pos_eq, dot_scale_r in B by lra. nra.
Qed.

Lemma l2_gauge c : 0 < c -> is_gauge (V := V) (fun x => c * norm x) (fun g => norm g / c).
Proof.
  intros C. apply (by_holder euclidean_norm norm c C dot_le). intros g. split; [apply norm_sign|].
  exists (vscale (/ norm g) g). cbn. rewrite norm_scale, dot_scale_r, <- norm_square.
  destruct (norm_sign g) as [P|<-]; [|lra]. rewrite Rabs_pos_eq by now apply Rlt_le, Rinv_0_lt_compat.
  split; right; field; lra.
Qed.
End Obtuse.

Lemma le_by_epsilon a b : (forall eps, 0 < eps -> a <= b + eps) -> a <= b.
Proof. intros H. specialize (H ((a - b) / 2)). lra. Qed.

Section Finite.
Context {V : space_with_basis} (E : euclidean V).
Implicit Types (u v x y p g : V).
Notation distance u v := (dot (u - v) (u - v)).

(* Points that are nearly nearest lie close together, and each coordinate of the limit is a supremum. *)
Lemma nearest_exists (K : convex_set V) y : exists p, K p /\ forall u, K u -> norm (y - p) <= norm (y - u).
Proof.
  destruct (set_inhabited V K) as [k In]. set (f u := - distance y u).
  destruct (sup_is f K k 0 In) as [Least _]; [intros u _; pose proof (dot_square V (y - u)%vector); unfold f; lra|].
  set (close r u := 0 < r /\ K u /\ sup f K - r * r <= f u).
  assert (Some : forall r, 0 < r -> exists u, close r u).
  { intros r P. apply NNPP. intros N. destruct (sup_is f K k (sup f K - r * r) In) as [_ H]; [|nra].
    intros u U. apply Rnot_lt_le. intros H. apply N. exists u. repeat split; easy || lra. }
  assert (Together : forall r u s v (i : Z), is_index V i -> close r u -> close s v ->
    coord u i - 2 * r <= coord v i + 2 * s).
  { intros r u s v i I (P & U & A) (Q & W & B). assert (Half : 0 <= / 2 <= 1) by lra.
    pose proof (Least _ (set_convex V K u v _ U W Half)) as M.
    assert (H : distance u v <= 2 * (r * r) + 2 * (s * s)).
    { revert A B M. generalize (sup f K). unfold f. intros m. expand. rewrite (dot_comm V v u). lra. }
    pose proof (Rle_trans _ _ _ (Rle_abs _) (coord_bound E (u - v)%vector i I)) as C. rewrite <- norm_square in H.
    assert (norm (u - v) <= 2 * r + 2 * s) by nra. unfold coord in *. rewrite dot_add, dot_scale in C. lra. }
  set (p := combination (V := V) (fun i => sup (fun '(r, u) => coord u i - 2 * r) (fun '(r, u) => close r u))).
  destruct (size_bounded E euclidean_norm) as (C & Positive & Small).
  assert (Limit : forall eps, 0 < eps ->
    exists v, close (eps / (2 * C + 1)) v /\ norm (p - v) + eps / (2 * C + 1) <= eps).
  { intros eps P. assert (S : 0 < eps / (2 * C + 1)) by (apply Rdiv_lt_0_compat; lra).
    assert (eps / (2 * C + 1) * (2 * C + 1) = eps) by (field; lra). set (s := eps / _) in *.
    destruct (Some s S) as [v Close]. exists v. split; [easy|]. enough (norm (p - v) <= C * (2 * s)) by lra.
    apply Small; [lra|]. intros i I. unfold coord. expand. fold (coord p i) (coord v i). unfold p.
    rewrite coord_combination by easy.
    destruct (sup_is (fun '(r, u) => coord u i - 2 * r) (fun '(r, u) => close r u) (s, v) (coord v i + 2 * s) Close)
      as [Low High]; [intros []; auto|]. specialize (Low (s, v) Close). cbn in Low. apply Rabs_le. lra. }
  clearbody p. exists p. split.
  - apply set_closed. intros eps P. destruct (Limit eps P) as (v & (? & ? & _) & ?). exists v. split; [easy | lra].
  - intros u U%Least. apply le_by_epsilon. intros eps P. destruct (Limit eps P) as (v & (S & _ & Near) & Gap).
    set (s := eps / _) in *. revert U Near. generalize (sup f K). unfold f. rewrite <- !norm_square. intros m U Near.
    pose proof (norm_sign (y - u)%vector). assert (norm (y - v) <= norm (y - u) + s) by nra.
    pose proof (size_triangle V euclidean_norm (y - v)%vector (- (p - v))%vector) as T. cbn in T.
    replace (y - v - (p - v))%vector with (y - p)%vector in T by vectors. rewrite norm_scale, Rabs_left in T; lra.
Qed.

Lemma proj_is (K : V -> Prop) y p : (forall x y t, K x -> K y -> 0 <= t <= 1 -> K (t * x + (1 - t) * y)%vector) ->
  K p -> (forall u, K u -> distance y p <= distance y u) -> proj K y = p.
Proof.
  intros Convex P Least. apply (the_is E); [split; [easy | intros; apply norm_order; auto]|].
  intros q [Q H]. apply (nearest_unique K y); try easy. intros. apply norm_order. auto.
Qed.

Lemma set_region (K : convex_set V) : is_region K (proj K).
Proof.
  split; [apply set_convex|]. intros y. destruct (nearest_exists K y) as (p & P & Least).
  assert (H : forall u, K u -> distance y p <= distance y u) by (intros; apply norm_order; auto).
  now rewrite (proj_is K y p (set_convex V K)).
Qed.

Definition is_subspace (W : V -> Prop) := W vzero /\ forall u c v, W u -> W v -> W (u + c * v)%vector.

Lemma orthogonal_part (n : nat) : forall W, is_subspace W ->
  (forall w (i : Z), W w -> is_index V i -> (Z.of_nat n < i)%Z -> coord w i = 0) ->
  forall g, exists p, W p /\ forall w, W w -> dot (g - p) w = 0.
Proof.
  induction n as [|n IH]; intros W [Zero Linear] Short g.
  - exists vzero. split; [easy|]. intros w H. replace w with (@vzero V); [apply dot_zero_r|].
    apply (same_coordinates E). intros i I. rewrite (Short w i H I); [apply dot_zero | apply lt_IZR; cbn; lra].
  - set (k := Z.of_nat (S n)) in *. assert (Part : forall g, exists p, (W p /\ coord p k = 0) /\
      forall w, W w /\ coord w k = 0 -> dot (g - p) w = 0).
    { apply IH; unfold coord.
      - split; [split; [easy | apply dot_zero]|]. intros u c v [U A] [H B]. expand. rewrite A, B. split; [auto | ring].
      - intros w i [H K] I Past. destruct (Z.eq_dec i k) as [->|N]; [easy | apply Short; easy || lia]. }
    destruct (Part g) as (p & [P _] & Normal).
    destruct (classic (exists w, W w /\ coord w k <> 0)) as [(w & H & K)|None].
    + destruct (Part w) as (q & [Q QK] & Across). assert (Z : W (w - q)%vector) by auto.
      assert (ZK : coord (w - q) k <> 0) by (unfold coord in *; expand; lra). set (z := (w - q)%vector) in *.
      clearbody z.
      assert (dot z z <> 0) by (intros ->%square_zero; apply ZK, dot_zero).
      exists (p + (dot (g - p) z / dot z z)%R * z)%vector. split; [auto|]. intros x X.
      set (t := coord x k / coord z k). assert (R : W (x + (- t)%R * z)%vector /\ coord (x + (- t)%R * z) k = 0).
      { split; [auto|]. unfold t, coord in *. expand. now field. }
      pose proof (Normal _ R) as A. pose proof (Across _ R) as B. rewrite dot_add_r, dot_scale_r in A, B.
      replace (g - (p + _))%vector with (g - p - (dot (g - p) z / dot z z)%R * z)%vector by vectors.
      generalize dependent (g - p)%vector. intros r _ A. expand.
      replace (dot r x) with (t * dot r z) by lra. replace (dot z x) with (t * dot z z) by lra. now field.
    + exists p. split; [easy|]. intros w H. apply Normal. split; [easy|]. apply NNPP. eauto.
Qed.

(* The g for which this holds are a subspace. No vector is orthogonal to it, since each can be parted from the ball. *)
Lemma dual_bounded (N : any_norm V) g : exists c, forall x, N x <= 1 -> dot g x <= c.
Proof.
  set (W g := exists c, forall x, N x <= 1 -> dot g x <= c).
  destruct (orthogonal_part (Z.to_nat (dimension V)) W) with (g := g) as (p & P & Normal).
  - split; [exists 0; intros; right; apply dot_zero|]. intros u t v [a A] [b B]. exists (a + Rabs t * b). intros x X.
    pose proof (B (vscale (-1) x)) as C. rewrite size_scale, Rabs_left, dot_scale_r in C by lra.
    specialize (A x X). specialize (B x X). assert (-1 * dot v x <= b) by lra. expand. unfold Rabs.
    destruct Rcase_abs; nra.
  - intros w i _ [_ I%le_IZR]. destruct E as [D%Rge_le%le_IZR _]. lia.
  - enough (g = p) as -> by easy. apply dot_definite. cbv zeta. revert Normal. generalize (g - p)%vector.
    intros y Normal.
    destruct (size_sign N y) as [Y|Y]; [exfalso | rewrite (size_definite V N y); [apply dot_zero | easy]].
    assert (Zero : N vzero <= 1) by (rewrite size_zero; lra).
    unshelve epose (K := Build_convex_set V (fun x => N x <= 1) _ _ _); [now exists vzero | | |].
    + intros x Near. destruct (size_bounded E N) as (C & Positive & Small). apply le_by_epsilon. intros eps Q.
      assert (S : 0 < eps / C) by now apply Rdiv_lt_0_compat. destruct (Near _ S) as (u & U & Close).
      assert (H : N (x - u)%vector <= C * (eps / C)).
      { apply Small; [lra|]. intros i I. pose proof (coord_bound E (x - u)%vector i I). lra. }
      replace (C * _) with eps in H by (field; lra). replace x with (u + (x - u))%vector by vectors.
      pose proof (size_triangle V N u (x - u)%vector). lra.
    + intros u v t U H T. eapply Rle_trans; [apply size_triangle|]. rewrite !size_scale, !Rabs_pos_eq; nra.
    + set (z := vscale (2 / N y) y). destruct (set_region K) as [Convex H]. destruct (H z) as [In Least].
      pose proof (fun u => nearest_obtuse K z _ u Convex In Least) as Angle. set (q := proj K z) in *. clearbody q.
      assert (Right : dot (z - q) z = 0).
      { unfold z at 2. rewrite dot_scale_r, dot_comm, Normal; [ring|]. exists (dot (z - q) q). intros x X%Angle.
        rewrite dot_add_r, dot_scale_r in X. lra. }
      assert (z = q) as <-.
      { apply dot_definite, Rle_antisym; [|apply dot_square]. specialize (Angle vzero Zero). cbv zeta.
        rewrite dot_add_r, dot_scale_r, ?dot_zero_r in *. lra. }
      cbn in In. unfold z in In. rewrite size_scale, Rabs_pos_eq in In by (apply Rlt_le, Rdiv_lt_0_compat; lra).
      replace (_ * _) with 2 in In by (field; lra). lra.
Qed.

Lemma norm_gauge (N : any_norm V) : is_gauge N (dual N).
Proof.
  split; [now exists N|]. intros g. assert (Zero : N vzero <= 1) by (rewrite size_zero; lra).
  destruct (dual_bounded N g) as [b B].
  pose proof (fun c => sup_is (fun x => dot g x) (fun x => N x <= 1) vzero c Zero) as S.
  split; [apply (S b B) | intros c C; apply (S c C)].
Qed.

Definition l1 x := over_indices V (fun i => Rabs (coord x i)).
Definition linf x := max_over (fun i => Rabs (coord x i)) 1 (dimension V).

Lemma linf_bounds x (i : Z) : is_index V i -> Rabs (coord x i) <= linf x.
Proof. apply (max_over_bounds (fun i => Rabs (coord x i))). Qed.

Lemma linf_attained x : exists i : Z, is_index V i /\ linf x = Rabs (coord x i).
Proof. apply (max_over_attained (fun i => Rabs (coord x i)) 1), Rge_le, E. Qed.

Lemma l1_bounds x (i : Z) : is_index V i -> Rabs (coord x i) <= l1 x.
Proof. apply (sum_term _ _ (fun i => Rabs (coord x i))). intros. apply Rabs_pos. Qed.

Lemma no_coordinates x : (forall i : Z, is_index V i -> Rabs (coord x i) <= 0) -> x = vzero.
Proof.
  intros H. apply (same_coordinates E). intros i I%H. unfold coord in *. rewrite dot_zero. unfold Rabs in I.
  destruct Rcase_abs; lra.
Qed.

Lemma coord_scale c x i : Rabs (coord (vscale c x) i) = Rabs c * Rabs (coord x i).
Proof. unfold coord. rewrite dot_scale. apply Rabs_mult. Qed.

Lemma coord_triangle x y i : Rabs (coord (vadd x y) i) <= Rabs (coord x i) + Rabs (coord y i).
Proof. unfold coord. rewrite dot_add. apply Rabs_triang. Qed.

Lemma l1_linf g x : dot g x <= linf g * l1 x.
Proof.
  unfold l1. rewrite (parseval E), <- sum_scale. apply sum_le. intros i I. eapply Rle_trans; [apply Rle_abs|].
  rewrite Rabs_mult. apply Rmult_le_compat_r; [apply Rabs_pos | now apply linf_bounds].
Qed.

Definition direction (a : R) := if Rcase_abs a then -1 else 1.
Lemma direction_is a : Rabs (direction a) = 1 /\ direction a * a = Rabs a.
Proof. unfold direction, Rabs. destruct (Rcase_abs a), Rcase_abs; lra. Qed.

Lemma l1_gauge c : 0 < c -> is_gauge (fun x => c * l1 x) (fun g => linf g / c).
Proof.
  intros C. unshelve eapply (by_holder (Build_any_norm V l1 _ _ _) linf c C l1_linf); cbn.
  - intros x H. apply no_coordinates. rewrite <- H. apply l1_bounds.
  - intros. unfold l1. rewrite <- sum_scale. apply sum_same. intros. apply coord_scale.
  - intros. unfold l1. rewrite <- sum_add. apply sum_le. intros. apply coord_triangle.
  - intros g. destruct (linf_attained g) as (i & I & ->). split; [apply Rabs_pos|].
    destruct (direction_is (coord g i)) as [Size Sign]. exists (vscale (direction (coord g i)) (basis V i)).
    split; [|rewrite dot_scale_r; now right]. eapply Rle_trans; [|right; apply (sum_single _ _ (fun _ => 1) i I)].
    apply sum_le. intros j J. rewrite coord_scale, Size, coord_basis by easy. unfold indicator.
    destruct decide; rewrite Rabs_pos_eq; lra.
Qed.

Lemma linf_gauge c : 0 < c -> is_gauge (fun x => c * linf x) (fun g => l1 g / c).
Proof.
  intros C. unshelve eapply (by_holder (Build_any_norm V linf _ _ _) l1 c C); cbn.
  - intros x H. apply no_coordinates. rewrite <- H. apply linf_bounds.
  - intros a x. destruct (linf_attained x) as (i & I & A), (linf_attained (vscale a x)) as (j & J & B).
    pose proof (linf_bounds x j J). pose proof (linf_bounds (vscale a x) i I). pose proof (Rabs_pos a).
    rewrite coord_scale in *. nra.
  - intros x y. destruct (linf_attained (vadd x y)) as (i & I & ->). pose proof (coord_triangle x y i).
    pose proof (linf_bounds x i I). pose proof (linf_bounds y i I). lra.
  - intros g x. rewrite dot_comm, Rmult_comm. apply l1_linf.
  - intros g. split; [destruct (linf_attained g) as (i & I%(l1_bounds g) & _); pose proof (Rabs_pos (coord g i)); lra|].
    exists (combination (fun i => direction (coord g i))). split.
    + edestruct linf_attained as (i & I & ->). rewrite coord_combination by easy. right. apply direction_is.
    + rewrite dot_comm, dot_combination. apply sum_le. intros. right. symmetry. apply direction_is.
Qed.
End Finite.
