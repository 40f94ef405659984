(* A formula in a model: a counterexample, or a point at which the assumptions hold. *)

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

(* R^(n + 1) *)
Fixpoint space n : space_with_basis :=
  match n with
  | O => Build_space_with_basis line 1 (fun i => indicator (i = 1))
  | S m => let V := space m in let d := (dimension V + 1)%Z in
      Build_space_with_basis (extended V) d (fun i => (indicator (i = d), basis V i))
  end.

Lemma space_dimension n : has_dimension (space n) (S n).
Proof.
  assert (One : forall x : R, indicator (x = x) = 1) by (intros; unfold indicator; now destruct decide).
  assert (Zero : forall x y : R, x <> y -> indicator (x = y) = 0) by (intros; unfold indicator; now destruct decide).
  enough (H : dimension (space n) = Z.of_nat (S n) /\
    (forall (i : R) (j : Z), is_index (space n) j -> coord (basis (space n) i) j = indicator (i = j)) /\
    (forall u v : space n, dot u v = over_indices (space n) (fun i => coord u i * coord v i)) /\
    forall i, i > dimension (space n) -> basis (space n) i = vzero).
  { destruct H as (D & B & P & _). repeat split; try easy; [apply IZR_ge; lia | intros i j _; apply B]. }
  induction n as [|n (D & B & P & Past)]; unfold coord in *; cbn [space dimension basis plain_space].
  - repeat split; [intros i j J; replace (IZR j) with 1 by lra; cbn; rewrite One; ring | | intros; apply Zero; lra].
    intros u v. unfold sum. rewrite (range_last _ _ _ _ 1), range_empty by lra. cbn. rewrite One. ring.
  - set (d := dimension (space n)) in *. assert (Next : IZR (d + 1) = d + 1) by apply plus_IZR.
    assert (1 <= d) by (apply IZR_le; lia). split; [lia|]. cbn [dot extended fst snd]. repeat split.
    + intros i j [J K%le_IZR]. destruct (Z.eq_dec j (d + 1)) as [->|N].
      * rewrite One, (Past (IZR _)), dot_zero_r by lra. ring.
      * assert (j <= d) by (apply IZR_le; lia). rewrite B, (Zero j) by lra. ring.
    + intros u v. unfold sum. rewrite range_last, One, (Past (IZR _)), !dot_zero_r, (P (snd u)) by lra.
      replace (_ + -1) with (IZR d) by lra. rewrite Rplus_comm. f_equal; [|ring]. apply sum_same. intros.
      rewrite Zero by lra. ring.
    + intros i I. rewrite Zero, Past by lra. reflexivity.
Qed.

Definition real_space n := Build_euclidean_space (space n) (proj1 (space_dimension n)).

Definition over_a_range o := match o with Sum | VSum | Prod | Greatest | All | Any => true | _ => false end.

Section Models.
Context (n : nat) (c : context) (suprema : list term) (bits : Z).

Definition by_ties f := if knows c f then Some true else if knows c (Un Not f) then Some false else None.
Definition evaluated ask t := enclosure bits 1 Anything ask [] (in_coordinates over_a_range (S n) t).
Definition settled ask f := decided bits 1 Anything ask [] (in_coordinates over_a_range (S n) f).
Definition slope_of ask of_vector f a b :=
  let (slope, needs) := directional true of_vector f a b in
  match settled ask needs with Some true => Some slope | _ => None end.

(* Gradients come from the chain rule, to this depth. Suprema and all other statements come from the ties. *)
Fixpoint in_model (depth : nat) : oracle :=
  match depth with O => no_oracle | S less =>
    let ask := in_model less in
    let along of_vector f a b := match slope_of ask of_vector f a b with Some s => evaluated ask s | None =>
      Anything end in
    let has_one of_vector f a g := match slope_of ask of_vector f a zero with Some _ => Some true | None =>
      by_ties g end in
    Oracle
      (fun t => match t with
        | Bin Dot (Over Grad f a _) b => along true f a b
        | Over Deriv f a _ => along false f a one
        | Over (Sup _) _ _ _ =>
            match find (fun s => knows c (Equal t s)) suprema with Some s => evaluated ask s | None => Anything end
        | _ => Anything
        end)
      (fun g => match g with
        | Over Differentiable f a _ => has_one true f a g | Over Derivable f a _ => has_one false f a g | _ => by_ties g
        end)
  end.

Context (Omega : probability_space) (e : env (World (space n) Omega)) (W : whole e) (C : satisfies e c).
Let its_dimension : has_dimension (World (space n) Omega) (S n) := space_dimension n.

Lemma by_ties_tells f : tells (by_ties f) (holds e f).
Proof.
  unfold by_ties. destruct knows eqn:Yes; [now apply (knows_holds e c)|].
  destruct (knows c (Un Not f)) eqn:No; [exact (knows_holds e c _ W C No) | easy].
Qed.

Lemma evaluated_inside ask t : honest e ask -> inside (value e t) (evaluated ask t).
Proof.
  intros H. rewrite <- (proj1 (in_coordinates_value _ its_dimension over_a_range t e)).
  now apply (enclosure_sound bits 1 Anything ask e (fun _ _ => I) H _ []).
Qed.

Lemma settled_holds ask f : honest e ask -> settled ask f = Some true -> holds e f.
Proof.
  intros H S. apply (in_coordinates_value _ its_dimension over_a_range).
  pose proof (proj2 (enclosure_sound bits 1 Anything ask e (fun _ _ =>
    I) H (in_coordinates over_a_range (Datatypes.S n) f) [])) as T.
  unfold settled in S. now rewrite S in T.
Qed.

Lemma slope_of_is {ask of_vector f a b s} :
  honest e ask -> slope_of ask of_vector f a b = Some s -> holds e (has_slope of_vector f a b s).
Proof.
  intros H. pose proof (directional_sound e true of_vector f f a b (fun _ => proj1 its_dimension)) as D.
  unfold slope_of. destruct directional as [slope needs]. destruct settled as [[]|] eqn:S; intros [= <-].
  apply D; [now destruct of_vector | easy | easy | exact (settled_holds _ _ H S)].
Qed.

Lemma in_model_honest depth : honest e (in_model depth).
Proof.
  induction depth as [|depth IH]; [easy|]. split; intros t; cbn [in_model guess tie].
  - destruct t as [| | | | | |[] u b|[] f a z|]; try exact I.
    + destruct u as [| | | | | | |[] f a z|]; try exact I. destruct slope_of eqn:S; [|easy].
      apply (slope_of_is IH) in S as [_ S]. cbn in S |- *. rewrite S. now apply evaluated_inside.
    + destruct find eqn:S; [|easy]. apply find_some in S as [_ S%(knows_holds e c _ W C)].
      cbn in S |- *. rewrite S. now apply evaluated_inside.
    + destruct slope_of eqn:S; [|easy]. apply (slope_of_is IH) in S as [_ S]. cbn in S |- *. rewrite Rmult_1_r in S.
      rewrite S. now apply evaluated_inside.
  - destruct t as [| | | | | | |[] f a z|]; try apply by_ties_tells; (destruct slope_of eqn:S; [|apply by_ties_tells]);
      apply (slope_of_is IH S).
Qed.
End Models.

Definition nesting := 8%nat.

(* The model is R^(n + 1), and the ties may know that. *)
Definition true_at n (known : bool) s point (ties : list step) suprema (precisions : list Z) f :=
  match run ties (Knowing (Setting [] true (if known then S n else O)) Empty []) with
  | Some c => is_distribution s && admissible c point &&
      let g := substitute (replacing point) (grounded s f) in
      at_some precisions (fun bits => settled n bits (in_model n c suprema bits nesting) g)
  | None => false
  end.

Definition no_values {V : space_with_basis} : values V := Values V (fun _ _ _ => 0%Z) (fun _ _ _ => 0)
  (fun _ _ _ => vzero) (fun _ _ => all_vectors) (fun _ _ => euclidean_norm) (fun _ _ _ _ => 0).

Lemma true_at_holds {n known s point ties suprema precisions f} :
  true_at n known s point ties suprema precisions f = true ->
  exists Omega (e : env (World (space n) Omega)), whole e /\ stack e = (fun _ => of_R 0) /\ holds e f.
Proof.
  unfold true_at. destruct run as [c|] eqn:Run; [|easy]. intros [[D A]%andb_prop [bits T]%at_some_true]%andb_prop.
  exists (space_of s D). pose proof (@whole_environment (World (space n) (space_of s D)) no_values) as W.
  set (e := environment _) in W.
  assert (Plain : stack e = fun _ => of_R 0) by reflexivity. clearbody e.
  assert (C : satisfies e c).
  { apply (run_follows _ _ _ Run _ e W). split; [|now split].
    split; [exact (fun _ => proj1 (space_dimension n)) | destruct known; [exact (space_dimension n) | exact I]]. }
  exists (after (replacing point) e). split; [now apply (whole_after e c)|]. split; [easy|].
  apply (grounded_value (space n) s D). rewrite <- substitute_value.
  exact (settled_holds _ _ _ _ _ _ (in_model_honest n c suprema bits _ e W C nesting) T).
Qed.

Lemma same_names {V : world} m m' t : (forall k x u args,
  cast (V := V) (sort_of_kind k) (m k x u args) = cast (sort_of_kind k) (m' k x u args)) ->
  forall s, eval (Env m s) t = eval (Env m' s) t.
Proof.
  intros H. induction t as [| | | | |o a A|o a A b B|o body F a A b B|k y a A l L] using term_induction; intros z;
    cbn [eval]; rewrite ?A, ?B; try reflexivity.
  - f_equal. extensionality v. apply F.
  - cbn [names]. rewrite H. do 2 f_equal. apply map_ext_Forall. revert L. now apply Forall_impl.
Qed.

Definition norm_of_gauge {V : inner_product_space} (N D : V -> R) (H : is_gauge N D) : any_norm V.
Proof.
  refine (Build_any_norm V N _ _ _); abstract (destruct H as [[M ->] _]; apply M).
Defined.

(* Lawful names are those of a statement: a set with its projection, a norm with its dual, a matrix. *)
Lemma as_values {V : world} (e : env V) f : euclidean V -> whole e -> stack e = (fun _ => of_R 0) ->
  exists v, eval (environment v) f = eval e f.
Proof.
  intros E W S. exists (Values V (fun x u args => Int_part (scalar (names e Integers x u args)))
    (fun x u args => scalar (names e Reals x u args)) (fun x u args => vect (names e Vectors x u args))
    (fun x args => set_of_region _ _ (proj1 (proj2 (proj2 (W x args))) E))
    (fun x args => norm_of_gauge _ _ (proj2 (proj2 (proj2 (W x args))) E))
    (fun x args i j => coord (vect (names e Image x (basis V j) args)) i)).
  destruct e as [m s]. cbn in S. subst s. apply same_names. intros k x u args.
  destruct (W x args) as (I & A & K & G). specialize (K E). specialize (G E). cbn [names] in *.
  assert (Matrix : forall (F B : V -> V) M, is_adjoint F B -> (forall i j, M i j = coord (F (basis V j)) i) ->
    image M u = F u).
  { intros F B M Adjoint H. apply (same_coordinates E). intros i Index.
    apply (eq_trans (coord_combination E _ i Index)).
    unfold coord at 2. rewrite dot_comm, Adjoint, (parseval E). apply sum_same. intros. rewrite H. unfold coord.
    now rewrite <- Adjoint, dot_comm. }
  destruct k; cbn; try reflexivity; f_equal.
  - apply I.
  - apply (proj_is E); apply K.
  - destruct G as [[M H] G]. destruct (G u) as [Upper Least].
    assert (Zero : scalar (m Length x vzero args) <= 1) by (rewrite (equal_f H vzero), size_zero; lra).
    destruct (sup_is (fun y => dot u y) (fun y => scalar (m Length x y args) <= 1) vzero _ Zero Upper).
    apply Rle_antisym; auto.
  - now apply (Matrix _ _ _ A).
  - apply (Matrix _ _ _ (adjoint_flipped _ _ A)). intros. unfold transpose, coord. now rewrite dot_comm, A.
Qed.

Lemma witness {n known s point ties suprema precisions f} : true_at n known s point ties suprema precisions f = true ->
  exists (V : euclidean_space) Omega (v : values V), let W := World V Omega in prop (@eval W (@environment W v) f).
Proof.
  intros (Omega & e & W & S & H)%true_at_holds. destruct (as_values e f (proj1 (space_dimension n)) W S) as [v E].
  exists (real_space n), Omega, v. now rewrite <- E in H.
Qed.

(* When Coq holds a statement against the value of its term, it is to unfold these last. Both sides have them. *)
Strategy 100 [sum vsum prod max_over over_range sup mean vmean indicator power floor ceil norm proj dual image grad
  deriv ln sqrt exp Rabs Rmax Rmin].
