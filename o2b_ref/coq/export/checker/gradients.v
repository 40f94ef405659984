(* The rules of differentiation, for functions on any inner product space. *)

Section Near.
Context {D : inner_product_space}.
Implicit Types (F G : D -> R) (p g h : D).

Definition near (P : D -> Prop) := exists delta, delta > 0 /\ forall h, norm h < delta -> P h.

Lemma near_both (P Q S : D -> Prop) : near P -> near Q -> (forall h, P h -> Q h -> S h) -> near S.
Proof.
  intros (a & A & H) (b & B & G) Both. exists (Rmin a b). split; [now apply Rmin_pos|].
  intros h N. pose proof (Rmin_l a b). pose proof (Rmin_r a b). apply Both; [apply H | apply G]; lra.
Qed.

Lemma near_so (P Q : D -> Prop) : near P -> (forall h, P h -> Q h) -> near Q.
Proof. intros H So. apply (near_both P P); auto. Qed.

Lemma near_always (P : D -> Prop) : (forall h, P h) -> near P.
Proof. exists 1. split; [lra | easy]. Qed.

Lemma near_small C r : 0 < C -> 0 < r -> near (fun h => C * norm h < r).
Proof.
  intros P Q. exists (r / C). split; [now apply Rdiv_lt_0_compat|]. assert (r / C * C = r) by (field; lra). intros. nra.
Qed.

(* At most a multiple of the length of a short step. *)
Definition steady (r : D -> R) := exists C, 0 < C /\ near (fun h => r h <= C * norm h).

Lemma gradient_steady F p g : has_gradient F p g -> steady (fun h => Rabs (F (vadd p h) - F p)).
Proof.
  intros H. exists (norm g + 1). split; [pose proof (norm_sign g); lra|]. apply (near_so _ _ (H 1 Rlt_0_1)).
  intros h. pose proof (dot_bound g h). pose proof (Rabs_triang_inv (F (vadd p h) - F p) (dot g h)). lra.
Qed.

Lemma gradient_unique F p g g' : has_gradient F p g -> has_gradient F p g' -> g' = g.
Proof.
  intros A B. apply dot_definite. cbv zeta. set (d := (g' - g)%vector). rewrite <- norm_square.
  destruct (norm_sign d) as [P|<-]; [exfalso | ring]. assert (Q : norm d / 4 > 0) by lra.
  destruct (near_both _ _ (fun h => dot d h <= norm d / 2 * norm h) (A _ Q) (B _ Q)) as (r & R & H).
  { intros h. unfold d at 3. expand. unfold Rabs. do 2 destruct Rcase_abs; lra. }
  assert (T : 0 < r / (2 * norm d)) by (apply Rdiv_lt_0_compat; lra).
  assert (r / (2 * norm d) * norm d = r / 2) by (field; lra). specialize (H (vscale (r / (2 * norm d)) d)).
  rewrite norm_scale, Rabs_pos_eq, dot_scale_r, <- norm_square in H by lra. nra.
Qed.

Context (p v : D).

(* F is differentiable at p, with the slope s along v. *)
Definition tangent F s := exists g, has_gradient F p g /\ dot g v = s.

Lemma tangent_near F G s : tangent F s -> F p = G p -> near (fun h => F (vadd p h) = G (vadd p h)) -> tangent G s.
Proof.
  intros (g & H & S) P N. exists g. split; [|easy]. intros eps E. apply (near_both _ _ _ (H eps E) N).
  intros h A <-. now rewrite <- P.
Qed.

Lemma tangent_same F G s t : tangent F s -> (forall y, F y = G y) -> s = t -> tangent G t.
Proof. now intros H <-%functional_extensionality <-. Qed.

Lemma tangent_affine c g : tangent (fun y => c + dot g y) (dot g v).
Proof.
  exists g. split; [|easy]. intros eps E. apply near_always. intros h. expand.
  replace (_ - dot g h) with 0 by ring. rewrite Rabs_R0. pose proof (norm_sign h). nra.
Qed.

Lemma tangent_constant c : tangent (fun _ => c) 0.
Proof. apply (tangent_same _ _ _ _ (tangent_affine c vzero)); intros; expand; ring. Qed.

Lemma tangent_linear F G s t c : tangent F s -> tangent G t -> tangent (fun y => F y + c * G y) (s + c * t).
Proof.
  intros (f & A & <-) (g & B & <-). exists (f + c * g)%vector. split; [|now expand]. intros eps E.
  pose proof (Rabs_pos c). assert (Q : eps / (1 + Rabs c) > 0) by (apply Rdiv_lt_0_compat; lra).
  apply (near_both _ _ _ (A _ Q) (B _ Q)). intros h X Y. expand.
  replace (_ - (_ + c * dot g h)) with (F (vadd p h) - F p - dot f h + c * (G (vadd p h) - G p - dot g h)) by ring.
  eapply Rle_trans; [apply Rabs_triang|]. rewrite Rabs_mult. apply (Rmult_le_compat_l (Rabs c)) in Y; [|easy].
  eapply Rle_trans; [apply (Rplus_le_compat _ _ _ _ X Y) | right; field; lra].
Qed.

Lemma tangent_add F G s t : tangent F s -> tangent G t -> tangent (fun y => F y + G y) (s + t).
Proof. intros A B. apply (tangent_same _ _ _ _ (tangent_linear _ _ _ _ 1 A B)); intros; ring. Qed.

Lemma tangent_scale F s c : tangent F s -> tangent (fun y => c * F y) (c * s).
Proof. intros A. apply (tangent_same _ _ _ _ (tangent_linear _ _ _ _ c (tangent_constant 0) A)); intros; ring. Qed.

Lemma tangent_sum (F : Z -> D -> R) s (first last : R) : (forall k : Z, first <= k <= last -> tangent (F k) (s k)) ->
  tangent (fun y => sum (fun k => F k y) first last) (sum s first last).
Proof.
  intros H. apply (range_induction (fun _ n =>
    tangent (fun y => add_up 0 Rplus (fun k => F k y) _ n) (add_up 0 Rplus s _ n))).
  - intros. apply (tangent_constant 0).
  - intros K L n next Range _ _ IH. apply (tangent_add _ _ _ _ IH (H _ Range)).
Qed.

Lemma tangent_through {W : inner_product_space} (G : W -> R) (U : D -> W) (g : W) s : has_gradient G (U p) g ->
  steady (fun h => norm (U (vadd p h) - U p)) -> tangent (fun y => dot g (U y)) s -> tangent (fun y => G (U y)) s.
Proof.
  intros Outer (C & P & Steady) (f & Inner & S). exists f. split; [|easy]. intros eps E.
  assert (Q : eps / 2 / C > 0) by (apply Rdiv_lt_0_compat; lra). destruct (Outer _ Q) as (r & R & Close).
  apply (near_both _ (fun h => Rabs (G (U (vadd p h)) - G (U p) - dot g (U (vadd p h) - U p)) <= eps / 2 * norm h) _
    (Inner (eps / 2) ltac:(lra))).
  - apply (near_both _ _ _ Steady (near_small C r P R)). intros h A B. specialize (Close _ (Rle_lt_trans _ _ _ A B)).
    replace (U p + _)%vector with (U (vadd p h)) in Close by vectors. apply (Rle_trans _ _ _ Close).
    apply (Rle_trans _ (eps / 2 / C * (C * norm h))); [apply Rmult_le_compat_l; lra | right; field; lra].
  - intros h. expand. unfold Rabs. repeat destruct Rcase_abs; lra.
Qed.
End Near.

Lemma norm_on_line (x : line) : norm x = Rabs x.
Proof. apply sqrt_Rsqr_abs. Qed.

Lemma gradient_on_line f x l : derivable_pt_lim f x l <-> has_gradient (V := line) f x l.
Proof.
  assert (Q : forall h, h <> 0 -> Rabs (f (x + h) - f x - l * h) = Rabs ((f (x + h) - f x) / h - l) * Rabs h).
  { intros h H. rewrite <- Rabs_mult. f_equal. now field. }
  split; intros H eps E.
  - destruct (H eps E) as [[r R] Close]. exists r. split; [easy|]. intros h. rewrite norm_on_line. cbn. intros Small.
    destruct (Req_dec h 0) as [->|N]; [rewrite Rplus_0_r; replace (_ - l * 0) with 0 by ring; rewrite Rabs_R0; lra|].
    rewrite Q by easy. apply Rmult_le_compat_r; [apply Rabs_pos | left; auto].
  - destruct (H (eps / 2)) as (r & R & Close); [lra|]. exists (mkposreal r R). intros h N Small. specialize (Close h).
    rewrite norm_on_line in Close. specialize (Close Small). cbn in Close. rewrite Q in Close by easy.
    apply Rabs_pos_lt in N. nra.
Qed.

Lemma deriv_is f x l : derivable_pt_lim f x l -> deriv f x = l.
Proof. intros H. apply (sup_constant (fun l => l)); [easy|]. intros m M. now apply (uniqueness_limite f x). Qed.

Lemma grad_is {V : space_with_basis} (f : V -> R) x g : euclidean V -> has_gradient f x g -> grad f x = g.
Proof. intros E H. apply (the_is E); [easy|]. intros g'. now apply gradient_unique. Qed.

Lemma inverse_slope x : x <> 0 -> derivable_pt_lim Rinv x (- / x * / x).
Proof.
  intros N. apply (derivable_pt_lim_ext (fct_cte 1 / id)%F); [intros; apply Rmult_1_l|].
  replace (- / x * / x) with ((0 * id x - 1 * fct_cte 1 x) / Rsqr (id x)) by (unfold fct_cte, id, Rsqr; now field).
  apply derivable_pt_lim_div; [apply derivable_pt_lim_const | apply derivable_pt_lim_id | easy].
Qed.

Lemma part_square_slope (g : bool) x : let part y := if g then Rmax y 0 else Rmin y 0 in
  derivable_pt_lim (fun y => part y ^ 2) x (2 * part x).
Proof.
  apply gradient_on_line. intros eps E. exists eps. split; [easy|]. intros h. rewrite norm_on_line. cbn. intros H.
  apply (Rle_trans _ (Rabs h * Rabs h)); [|pose proof (Rabs_pos h); nra].
  rewrite <- Rabs_mult, (Rabs_pos_eq (h * h)) by nra.
  apply Rabs_le. destruct g; unfold Rmax, Rmin; do 2 destruct Rle_dec; split; nra.
Qed.

Lemma least_at_zero f : derivable_at f 0 -> (forall s, s > 0 /\ s <= 1 -> f s >= f 0) -> deriv f 0 >= 0.
Proof.
  intros [l H] Least. rewrite (deriv_is _ _ _ H). apply Rnot_lt_ge. intros N.
  apply gradient_on_line in H. destruct (H (- l / 2)) as (r & R & Close); [lra|].
  pose proof (Rmin_l (r / 2) 1). pose proof (Rmin_r (r / 2) 1). assert (0 < Rmin (r / 2) 1) by (apply Rmin_pos; lra).
  set (s := Rmin _ _) in *. specialize (Close s). specialize (Least s).
  rewrite norm_on_line, (Rabs_pos_eq s) in Close by lra.
  cbn in Close. rewrite Rplus_0_l in Close. pose proof (Rle_abs (f s - f 0 - l * s)). nra.
Qed.

Section Rules.
Context {D : inner_product_space} (p v : D).
Implicit Types F G : D -> R.
Notation moves := (tangent p v).

Lemma tangent_chain f F s l t : moves F s -> derivable_pt_lim f (F p) l -> l * s = t -> moves (fun y => f (F y)) t.
Proof.
  intros H L%gradient_on_line <-. apply (tangent_through (W := line) p v f F l _ L); [|now apply tangent_scale].
  destruct H as (g & (C & P & H)%gradient_steady & _). exists C. split; [easy|]. apply (near_so _ _ H).
  intros h. rewrite norm_on_line. cbn. now replace (-1 * F p) with (- F p) by ring.
Qed.

Lemma tangent_mul F G s t : moves F s -> moves G t -> moves (fun y => F y * G y) (s * G p + F p * t).
Proof.
  intros A B. pose proof (fun c => tangent_chain (fun y => y ^ 2) _ _ _ _ (tangent_linear p v _ _ _ _ c A B)
    (derivable_pt_lim_pow _ 2) eq_refl) as Square.
  apply (tangent_same _ _ _ _ _ _
    (tangent_scale _ _ _ _ (/ 4) (tangent_linear _ _ _ _ _ _ (-1) (Square 1) (Square (-1)))));
    intros; cbn; field.
Qed.

Lemma tangent_abs F s : moves F s -> F p <> 0 ->
  moves (fun y => Rabs (F y)) (indicator (F p > 0) * s + (1 - indicator (F p > 0)) * - s).
Proof.
  intros H N. destruct (indicator_cases (F p > 0)) as [[P ->]|[P ->]]; eapply (tangent_chain Rabs _ _ _ _ H);
    [apply Rabs_derive_1 | | apply Rabs_derive_2 |]; lra.
Qed.

Lemma tangent_close F s r : moves F s -> 0 < r -> near (fun h => - r < F (vadd p h) - F p < r).
Proof.
  intros (g & (C & P & H)%gradient_steady & _) R. apply (near_both _ _ _ H (near_small C r P R)).
  intros h. unfold Rabs. destruct Rcase_abs; lra.
Qed.

(* F is the greatest, or the least, of some of the terms whose extreme at p is m. Of those, `count` attain it. *)
Definition short_by (g : bool) (m x : R) := if g then m - x else x - m.
Definition contends g m F (count s : R) := 0 <= short_by g m (F p) ->
  count = 0 /\ s = 0 /\ (exists r, 0 < r <= short_by g m (F p) /\ near (fun h => r <= short_by g m (F (vadd p h)))) \/
  count = 1 /\ F p = m /\ moves F s \/ 2 <= count.

Lemma contends_alone g m F s : moves F s -> contends g m F (indicator (F p = m)) (indicator (F p = m) * s).
Proof.
  intros H Within. destruct (indicator_cases (F p = m)) as [[Top ->]|[Less ->]]; [rewrite Rmult_1_l; auto | left].
  assert (R : 0 < short_by g m (F p) / 2) by (destruct g; cbn in *; lra). do 2 (split; [ring|]).
  exists (short_by g m (F p) / 2). split; [lra|]. apply (near_so _ _ (tangent_close _ _ _ H R)).
  destruct g; cbn; intros; lra.
Qed.

Lemma contends_both (g : bool) m F G a b s t : contends g m F a s -> contends g m G b t ->
  contends g m (fun y => if g then Rmax (F y) (G y) else Rmin (F y) (G y)) (a + b) (s + t).
Proof.
  pose (top x y := if g then Rmax x y else Rmin x y).
  change (fun y => if g then _ else _) with (fun y => top (F y) (G y)).
  assert (Top : forall x y, short_by g m x <= short_by g m y /\ top x y = x \/ short_by g m y < short_by g m x /\
    top x y = y).
  { intros. unfold top, Rmax, Rmin. destruct g, Rle_dec; cbn; lra. }
  assert (Close : forall H u r, moves H u -> H p = m -> 0 < r -> near (fun h => short_by g m (H (vadd p h)) < r)).
  { intros H u r M <- R. apply (near_so _ _ (tangent_close _ _ _ M R)). destruct g; cbn; intros; lra. }
  assert (Zero : short_by g m m = 0) by (destruct g; cbn; ring). clearbody top. intros A B Within.
  assert (0 <= short_by g m (F p) /\ 0 <= short_by g m (G p)) as [X%A Y%B].
  { destruct (Top (F p) (G p)) as [[? E]|[? E]]; rewrite E in Within; lra. }
  destruct X as [(-> & -> & r & R & X)|[(-> & X & M)|X]], Y as [(-> & -> & q & Q & Y)|[(-> & Y & N)|Y]];
    try (right; right; lra).
  - left. do 2 (split; [ring|]). exists (Rmin r q). pose proof (Rmin_l r q). pose proof (Rmin_r r q).
    split; [split; [now apply Rmin_pos|] | apply (near_both _ _ _ X Y); intros h ? ?]; edestruct Top as [[? ->]|[? ->]];
      lra.
  - right. left. assert (top (F p) (G p) = G p) as E by (destruct (Top (F p) (G p)) as [[]|[]]; rewrite Y in *; lra).
    repeat split; [ring | lra|]. rewrite Rplus_0_l. apply (tangent_near _ _ _ _ _ N); [easy|].
    apply (near_both _ _ _ X (Close _ _ r N Y (proj1 R))). intros h ? ?. edestruct Top as [[? ->]|[? ->]]; lra.
  - right. left. assert (top (F p) (G p) = F p) as E by (destruct (Top (F p) (G p)) as [[]|[]]; rewrite X in *; lra).
    repeat split; [ring | lra|]. rewrite Rplus_0_r. apply (tangent_near _ _ _ _ _ M); [easy|].
    apply (near_both _ _ _ Y (Close _ _ q M X (proj1 Q))). intros h ? ?. edestruct Top as [[? ->]|[? ->]]; lra.
Qed.

Lemma contends_once g F s : contends g (F p) F 1 s -> moves F s.
Proof. intros [[]|[(_ & _ & H)|]]; [destruct g; cbn|..]; easy || lra. Qed.

Lemma tangent_power F G s t : moves F s -> moves G t -> 0 < F p ->
  moves (fun y => power (F y) (G y)) (power (F p) (G p) * (t * ln (F p) + G p * s * / F p)).
Proof.
  intros A B P. rewrite power_positive by easy. apply (tangent_near _ _ (fun y => exp (G y * ln (F y)))).
  - eapply (tangent_chain exp (fun y => G y * ln (F y))); [|apply derivable_pt_lim_exp|].
    + apply (tangent_mul _ _ _ _ B (tangent_chain ln _ _ _ _ A (derivable_pt_lim_ln _ P) eq_refl)).
    + cbn. ring.
  - now rewrite power_positive.
  - apply (near_so _ _ (tangent_close _ _ _ A P)). intros h H. rewrite power_positive; easy || lra.
Qed.

(* A vector moves as each of its inner products does. *)
Context {V : space_with_basis}.
Definition drifts (U : D -> V) (s : V) := forall w, moves (fun y => dot (U y) w) (dot s w).

Lemma tangent_dot U W s t : euclidean V -> drifts U s -> drifts W t ->
  moves (fun y => dot (U y) (W y)) (dot s (W p) + dot (U p) t).
Proof.
  intros E A B. eapply tangent_same; [|intros; symmetry; apply (parseval E) | now rewrite !(parseval E), <- sum_add].
  apply (tangent_sum p v (fun i y => coord (U y) i * coord (W y) i)). intros i _.
  apply (tangent_mul _ _ _ _ (A _) (B _)).
Qed.

Lemma tangent_at (G : V -> R) U s : euclidean V -> drifts U s -> differentiable_at G (U p) ->
  moves (fun y => G (U y)) (dot (grad G (U p)) s).
Proof.
  intros E A [g H]. rewrite (grad_is _ _ _ E H). apply (tangent_through p v G U g _ H).
  - set (r h (i : Z) := Rabs (coord (U (vadd p h) - U p) i) * norm (basis V i)).
    assert (steady (fun h => over_indices V (r h))) as (C & P & Steady).
    { apply (range_induction (fun _ n => steady (fun h => add_up 0 Rplus (r h) _ n))).
      - exists 1. split; [lra|]. apply near_always. intros h. cbn. pose proof (norm_sign h). lra.
      - intros K L n i _ _ _ (C & P & IH). destruct (A (basis V i)) as (f & (B & Q & Each)%gradient_steady & _).
        pose proof (norm_sign (basis V i)). exists (C + B * norm (basis V i)). split; [nra|].
        apply (near_both _ _ _ IH Each). intros h X Y. cbn [add_up]. fold i. unfold r at 2, coord. expand.
        replace (-1 * dot (U p) (basis V i)) with (- dot (U p) (basis V i)) by ring. unfold Rminus in Y. nra. }
    exists C. split; [easy|]. apply (near_so _ _ Steady). intros h.
    apply Rle_trans, (size_by_coordinates E euclidean_norm).
  - apply (tangent_same _ _ _ _ _ _ (A g)); intros; apply dot_comm.
Qed.
End Rules.
