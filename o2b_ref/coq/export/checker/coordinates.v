(* In a model, whose dimension is known, each vector is written out by its coordinates. *)

Definition unit_vector (j : Z) := Un Basis (num j 1).
Fixpoint component (j : Z) t :=
  match t with
  | Num _ => zero
  | Un Arrow u => component j u
  | Un Basis i => Un Indicator (Equal i (num j 1))
  | Bin VAdd u v => Bin Add (component j u) (component j v)
  | Bin Scale a u => Bin Mul a (component j u)
  | Over VSum body a b => Over Sum (component j body) a b
  | _ => Bin Dot t (unit_vector j)
  end.
Definition up_to o (n : nat) (f : Z -> term) := add_up zero (Bin o) f 1 n.
Definition inner n u v := up_to Add n (fun j => Bin Mul (component j u) (component j v)).
Definition in_coordinates enters (n : nat) := bottom_up enters (fun t =>
  match t with
  | Dimension => num (Z.of_nat n) 1
  | Un Norm u => Un Sqrt (inner n u u)
  | Bin Dot u v => Un Number (inner n u v)
  | Bin Same u v => Equal (inner n (VSub u v) (VSub u v)) zero
  | Over ((Grad | Differentiable) as o) f u b =>
      Over o f (up_to VAdd n (fun j => Bin Scale (component j u) (unit_vector j))) b
  | _ => t
  end).

(* The terms that are not multiplied out, whether vectors are those of R^d, and d if it is known. *)
Record setting := Setting { opaque : list term; finite : bool; known_dimension : nat }.
Definition prepared how t :=
  let kept := hide (opaque how) t in
  match known_dimension how with O => kept | n => in_coordinates (fun _ => true) n kept end.

Definition has_dimension (V : space_with_basis) (n : nat) := euclidean V /\ dimension V = Z.of_nat n /\
  forall (i : R) (j : Z), is_index V j -> coord (basis V i) j = indicator (i = j).
Definition suits (V : space_with_basis) how :=
  (finite how = true -> euclidean V) /\ match known_dimension how with O => True | n => has_dimension V n end.

Lemma range_from_one {A} (a : A) add f n : over_range a add f 1 (Z.of_nat n) = add_up a add f 1 n.
Proof. unfold over_range. rewrite <- opp_IZR, !whole_part_IZR. f_equal. lia. Qed.

Section Coordinates.
Context {V : world} (n : nat) (D : has_dimension V n).
Implicit Types e : env V.

Lemma component_value (j : Z) t : is_index V j -> forall e, value e (component j t) = coord (arrow e t) j.
Proof.
  intros J. induction t as [| | | | |[[]| | | | | | | | | | | | | | | |] a A|[] a A b B|[] body F a _ b _|]; intros e;
    try reflexivity; cbn [component]; try (symmetry; now apply D); unfold coord in *; cbn; expand; rewrite ?A, ?B;
      try easy.
  rewrite dot_vsum. apply sum_same. intros. apply F.
Qed.

Lemma up_to_range {A} (a : A) add f : over_range a add f 1 (dimension V) = add_up a add f 1 n.
Proof. destruct D as (_ & -> & _). apply range_from_one. Qed.

Lemma inner_value e u v : value e (inner n u v) = dot (arrow e u) (arrow e v).
Proof.
  rewrite (parseval (proj1 D)), (sum_same _ _ _ (fun j => value e (component j u) * value e (component j v)))
    by (intros; now rewrite !component_value).
  unfold sum, inner, up_to. rewrite up_to_range. generalize n. intros m. induction m as [|m IH]; cbn; now rewrite ?IH.
Qed.

Lemma spread_value e u : arrow e (up_to VAdd n (fun j => Bin Scale (component j u) (unit_vector j))) = arrow e u.
Proof.
  transitivity (combination (V := V) (fun j => value e (component j u))).
  - unfold combination, vsum, up_to. rewrite up_to_range. generalize n. intros m.
    induction m as [|m IH]; cbn; now rewrite ?IH.
  - apply (same_coordinates (proj1 D)). intros j J. rewrite (coord_combination (proj1 D)) by easy.
    now apply component_value.
Qed.

Lemma in_coordinates_value enters t e : similar (eval e (in_coordinates enters n t)) (eval e t).
Proof.
  apply (bottom_up_value _ _ (fun _ => True)); try easy. clear t e. intros e t _.
  destruct t as [| | | | |[]|[]|[]|]; try apply similar_itself; unfold similar; cbn -[inner up_to];
    rewrite ?inner_value, ?spread_value; try easy.
  - now destruct D as (_ & -> & _).
  - do 2 (split; [easy|]). cbn. split; [apply dot_definite | intros ->; expand; ring].
Qed.
End Coordinates.

Lemma prepared_value {V : world} how t (e : env V) :
  suits V how -> similar (eval e (prepared how t)) (eval e t).
Proof.
  intros [_ D]. unfold prepared. rewrite <- (hide_value (opaque how) t).
  destruct known_dimension; [easy | now apply in_coordinates_value].
Qed.
