(* A formula at a point: a counterexample, or a point at which the assumptions hold. *)

Definition extended (V : inner_product_space) : inner_product_space.
Proof.
  refine (Build_inner_product_space (R * V) (0, vzero) (fun u v => (fst u + fst v, vadd (snd u) (snd v)))
    (fun a u => (a * fst u, vscale a (snd u))) (fun u v => fst u * fst v + dot (snd u) (snd v)) _ _ _ _ _ _); cbn.
  - intros. rewrite (dot_comm V). ring.
  - intros. rewrite dot_zero. ring.
  - intros. rewrite dot_add. ring.
  - intros. rewrite dot_scale. ring.
  - intros u. pose proof (dot_square V (snd u)). nra.
  - intros [x u] [y v]. cbn. pose proof (dot_square V (vadd u (vscale (-1) v))). pose proof (Rle_0_sqr (x + -1 * y)).
    intros E. f_equal; [enough (x + -1 * y = 0) by lra; apply Rsqr_0_uniq | apply dot_definite]; unfold Rsqr in *; lra.
Defined.

(* A space with the coordinates 0 to n. *)
Fixpoint space n := match n with O => line | S m => extended (space m) end.
Fixpoint tuple n (f : nat -> R) : space n := match n with O => f O | S m => (f (S m), tuple m f) end.
Fixpoint coordinate n : space n -> nat -> R :=
  match n with O => fun u _ => u | S m => fun u j => if (j <=? m)%nat then coordinate m (snd u) j else fst u end.

Lemma coordinate_tuple n f j : (j <= n)%nat -> coordinate n (tuple n f) j = f j.
Proof. induction n; cbn; intros; [|destruct (Nat.leb_spec j n); auto]; f_equal; lia. Qed.

Lemma coordinate_linear n j : coordinate n vzero j = 0 /\ forall a u v,
  coordinate n (vadd u v) j = coordinate n u j + coordinate n v j /\ coordinate n (vscale a u) j = a * coordinate n u j.
Proof. induction n as [|n [Z L]]; cbn; [easy|]. destruct Nat.leb; auto. Qed.

Lemma dot_coordinates n u v : dot u v = sum_f_R0 (fun j => coordinate n u j * coordinate n v j) n.
Proof.
  induction n as [|n IH]; [easy|]. cbn [sum_f_R0 coordinate]. rewrite (leb_correct_conv n (S n)), Rplus_comm by lia.
  cbn. rewrite IH. f_equal. apply sum_eq. intros j J. now rewrite leb_correct.
Qed.

(* At an integer i, this is 1 if i is k and 0 if not. *)
Definition spike (i : term) (k : Z) := Un Number (Bin (Extreme true) zero (Sub one (Un Abs (Sub i (num k 1))))).
(* Every vector sequence starts as the basis. *)
Definition basis (j : Z) := Un (Vector 1) (num j 1).
Definition origin n : env (space n) :=
  Env (fun _ => 0) (fun _ _ => 0) (fun _ i => tuple n (fun j => Rmax 0 (1 - Rabs (i - Z.of_nat j)))) (fun _ => 0).

Fixpoint term_sum (f : nat -> term) n := match n with O => f O | S m => Bin Add (term_sum f m) (f n) end.
Lemma term_sum_value {V : inner_product_space} (e : env V) f n :
  value e (term_sum f n) = sum_f_R0 (fun j => value e (f j)) n.
Proof. induction n; cbn; congruence. Qed.

Fixpoint in_coordinates n t : term :=
  let inner (f g : nat -> term) := term_sum (fun j => Bin Mul (f j) (g j)) n in
  match t with
  | Un Norm u => Un Sqrt (inner (component n u) (component n u))
  | Bin Dot u v => inner (component n u) (component n v)
  | Bin Same u v => let d j := Sub (component n u j) (component n v j) in Equal (inner d d) zero
  | Un o a => Un o (in_coordinates n a)
  | Bin o a b => Bin o (in_coordinates n a) (in_coordinates n b)
  | Over o body a b => Over o (in_coordinates n body) (in_coordinates n a) (in_coordinates n b)
  | _ => t
  end
with component n t (j : nat) : term :=
  match t with
  | Un (Vector _) i => spike (in_coordinates n i) (Z.of_nat j)
  | Un Arrow u => component n u j
  | Bin VAdd u v => Bin Add (component n u j) (component n v j)
  | Bin Scale a u => Bin Mul (in_coordinates n a) (component n u j)
  | Over VSum body a b => Over Sum (component n body j) (in_coordinates n a) (in_coordinates n b)
  | _ => zero
  end.

Lemma in_coordinates_value n t : forall e, vectors e = vectors (origin n) ->
  value e (in_coordinates n t) = value e t /\
  forall j, (j <= n)%nat -> value e (component n t j) = coordinate n (arrow e t) j.
Proof.
  assert (Zero : forall j, 0 = coordinate n vzero j) by (symmetry; apply coordinate_linear).
  assert (Inner : forall (e : env (space n)) f g u v,
    (forall j, (j <= n)%nat -> value e (f j) = coordinate n u j) ->
    (forall j, (j <= n)%nat -> value e (g j) = coordinate n v j) ->
    value e (term_sum (fun j => Bin Mul (f j) (g j)) n) = dot u v).
  { intros e f g u v F G. rewrite dot_coordinates, <- (sum_eq (fun j => value e (f j) * value e (g j)))
      by (intros; now rewrite F, G). now rewrite term_sum_value. }
  induction t as [| | | | |o a A|o a A b B|o body F a A b B]; intros e E; try (split; [easy | intros; apply Zero]);
    destruct (A e E) as [A1 A2]; try destruct (B e E) as [B1 B2]; split; try intros j J;
    destruct o; try apply Zero; cbn [in_coordinates component]; try (cbn; rewrite ?A1, ?B1; reflexivity).
  - exact (f_equal sqrt (Inner _ _ _ _ _ A2 A2)).
  - cbn [eval unary_value snd]. rewrite E. cbn [vectors origin]. rewrite coordinate_tuple, <- A1; easy.
  - now apply A2.
  - now apply Inner.
  - set (d := vadd (arrow e a) (vscale (-1) (arrow e b))). cbn [eval binary_value fst related].
    assert (D : forall j, (j <= n)%nat -> value e (Sub (component n a j) (component n b j)) = coordinate n d j).
    { intros j J. cbn. rewrite A2, B2 by easy. destruct (coordinate_linear n j) as [_ L]. unfold d.
      rewrite (proj1 (L 0 _ _)), (proj2 (L _ _ vzero)). ring. }
    rewrite (Inner _ _ _ _ _ D D). unfold indicator. destruct decide as [H|H], decide as [G|G]; try easy.
    + now apply dot_definite in H.
    + destruct H. unfold d. rewrite G, dot_add, dot_scale. cbn. ring.
  - cbn. rewrite A2, B2 by easy. symmetry. apply (proj2 (coordinate_linear n j) 0).
  - cbn. rewrite A1, B2 by easy. symmetry. apply (proj2 (coordinate_linear n j) _ _ vzero).
  - cbn. rewrite A1, B1. f_equal. extensionality k. now apply F.
  - cbn. rewrite A1, B1. f_equal. apply (f_equal (fun P : Z -> Prop => forall k, P k)). extensionality k.
    now rewrite (proj1 (F (push k e) E)).
  - cbn. rewrite A1, B1. unfold sum, vsum, over_range. induction (Z.to_nat _) as [|m M]; [apply Zero|].
    cbn [add_up]. rewrite M, (proj2 (F (push _ e) E)) by easy. symmetry. apply (proj2 (coordinate_linear n j) 0).
Qed.

Definition by_ties c (indices : list Z) f :=
  let g := fold_left (fun g k => instance (num k 1) g) indices f in
  if knows c g then Some true else if knows c (Un Not g) then Some false else None.

Definition true_at n point (ties : list step) (precisions : list Z) f :=
  let g := in_coordinates n (substitute point f) in
  match run ties (Knowing [] Empty []) with
  | Some c => at_some precisions (fun bits => decided bits 1 Anything (by_ties c) [] g)
  | None => false
  end.

Lemma true_at_holds {n point ties precisions f} :
  true_at n point ties precisions f = true -> holds (after point (origin n)) f.
Proof.
  unfold true_at. destruct run as [c|] eqn:Run; [|easy]. intros [bits T]%at_some_true. set (e := origin n).
  assert (Known : forall g, knows c g = true -> holds e g).
  { intros g K. apply (establishes_holds (c := Knowing [] Empty []) (hypotheses := []) (proof := ties) e); try easy.
    - unfold establishes. cbn [fold_left]. now rewrite Run.
    - split; intros; apply integer_IZR. }
  apply substitute_holds, holds_value. rewrite <- (proj1 (in_coordinates_value n _ e eq_refl)). apply holds_value.
  enough (H : tells (decided bits 1 Anything (by_ties c) [] (in_coordinates n (substitute point f)))
    (holds (under [] e) (in_coordinates n (substitute point f)))) by now rewrite T in H.
  apply decided_tells; [easy|]. clear T. induction indices as [|k rest IH]; intros g.
  - unfold by_ties. cbn [fold_left]. destruct knows eqn:Yes; [now apply Known|].
    destruct (knows c (Un Not g)) eqn:No; [exact (Known _ No) | easy].
  - eapply tells_iff; [apply (IH (instance (num k 1) g)) | apply instance_holds].
Qed.

Definition at_integers (l : list (positive * Z)) := Build_substitution (map (fun '(x, z) => (x, num z 1)) l).

Lemma witness {n l for_reals for_vectors ties precisions f} :
  true_at n (at_integers l for_reals for_vectors) ties precisions f = true ->
  exists (V : inner_product_space) (i : positive -> Z) r v,
    holds (V := V) (Env (fun x => IZR (i x)) r v (fun _ => 0)) f.
Proof.
  intros H%true_at_holds. set (e := after _ _) in H.
  exists (space n), (fun x => Int_part (ints e x)), (reals e), (vectors e).
  replace (fun x => IZR _) with (ints e); [exact H|]. extensionality x. symmetry. change (integer (ints e x)).
  cbn. clear. induction l as [|[y z] l IH]; cbn; [|destruct Pos.eqb]; auto using integer_IZR.
Qed.
