(* The axioms of probability but `linearity`. Each is proved as a scheme, of names in whose places any terms may then
   stand. In a scheme the numbers and vectors are functions of one input, the set 1 is convex, and the sets 2, 4, ...
   are the first, second, ... information. *)

Definition relation_in {V : world} (e : env V) x : information :=
  fun a b => prop (names e Member x~0 vzero [of_R a; of_R b]).
Definition schematic f := forall (V : world) (e : env V), (forall x, is_partition (relation_in e x)) ->
  is_convex (fun u => prop (names e Member 1%positive u [])) -> holds e f.
Definition filled (K : term) (sources : list source) (terms : list term) := substitute (fun x k =>
  let slot {A} (l : list A) d y := nth (Nat.pred (Pos.to_nat y)) l d in
  match k, x with
  | Member, xO y => Some (2%nat, lift 1 (agree (slot sources (one_variable false zero) y)))
  | Member, _ => Some (O, K)
  | _, _ => Some (1%nat, lift 1 (slot terms zero x))
  end).

Lemma filled_holds {f} (S : schematic f) {V : world} (e : env V) K sources terms :
  is_convex (fun u => holds (at_vector e u) K) -> holds e (filled K sources terms f).
Proof.
  intros Convex. unfold filled. rewrite substitute_value. apply S.
  - intros x. unfold relation_in. cbn [after names replaced_by]. set (F := nth _ sources _).
    replace (fun a b => _) with (fun a b => holds (push (of_R a) (push (of_R b) e)) (agree F)); [apply source_law|].
    extensionality a. extensionality b. rewrite lift_once. do 2 f_equal. apply (f_equal (Env _)). extensionality n.
    destruct n as [|[|n]]; cbn; now rewrite ?Nat.sub_0_r.
  - cbn [after names replaced_by]. now rewrite no_inputs.
Qed.

Lemma filled_law {f} (S : schematic f) sources terms : valid (filled (Truth true) sources terms f).
Proof. intros V e _ _. now apply filled_holds. Qed.

Definition slot_at (vector : bool) x input := Name (if vector then Vectors else Reals) x zero [input].
Definition alike_in x a b := Name Member x~0 zero [a; b].
(* A mean that is `given` has the first information, and the outcome of the first term. *)
Definition nearby (given : bool) :=
  if given then Some (alike_in 1 (Un Outcome (slot_at false 1 zero)) (Index 0)) else None.
Definition is_given (c : conditioning) := if c then true else false.
Definition fill_given K (c : conditioning) sources terms :=
  let '(F, a) := match c with Some both => both | None => (one_variable false zero, zero) end in
  filled K (F :: sources) (a :: terms).

Lemma given_law {f} (S : forall given, schematic (f given)) c sources terms :
  valid (fill_given (Truth true) c sources terms (f (is_given c))).
Proof. destruct c as [[]|]; apply filled_law, S. Qed.

Section Schemes.
Context {V : world} (e : env V).
Definition number_in x (w : R) := scalar (names e Reals x vzero [of_R w]).
Definition vector_in x (w : R) := vect (names e Vectors x vzero [of_R w]).
Definition outcome_in := outcome_at V (number_in 1 0).
Definition mean_in (given : bool) := if given then fun X => mean_given V X (relation_in e 1) outcome_in else mean V.
Definition vmean_in (given : bool) : (R -> V) -> V :=
  if given then fun X => vmean_given V X (relation_in e 1) outcome_in else vmean V.

Lemma mean_in_averages (given : bool) : is_partition (relation_in e 1) ->
  averages V (if given then relation_in e 1 outcome_in else fun _ => True) (mean_in given).
Proof. intros P. destruct given; [apply given_averages, P; apply outcome_at_possible | apply mean_averages]. Qed.

Lemma vmean_in_lifts given : lifts (mean_in given) (vmean_in given).
Proof. destruct given; [apply given_lifts | exact (dot_vmean V)]. Qed.
End Schemes.

Inductive ordering := AtMost | Below | Level (vector : bool).
Definition monotonicity_scheme o given :=
  let (compared, vector) := match o with AtMost => (Le, false) | Below => (Lt, false) | Level v => (equals v, v) end in
  let X := slot_at vector 2 (Index 0) in let Y := slot_at vector 3 (Index 0) in
  Implies (Surely (Implies match nearby given with Some s => s | None => Truth true end (compared X Y)))
    (compared (average vector (nearby given) X) (average vector (nearby given) Y)).

Lemma monotonicity_holds o given : schematic (monotonicity_scheme o given).
Proof.
  intros V e P _. pose proof (mean_in_averages e given (P _)) as A. destruct o as [| |[]].
  - destruct given; exact (average_le V A (number_in e 2) (number_in e 3)).
  - destruct given; exact (average_lt V A (number_in e 2) (number_in e 3)).
  - pose proof (lifted_same V A _ (vector_in e 2) (vector_in e 3) (vmean_in_lifts e given)) as H.
    destruct given; exact H.
  - destruct given; exact (average_same V A (number_in e 2) (number_in e 3)).
Qed.

Definition monotonicity_law o c X Y := given_law (monotonicity_holds o) c [] [X; Y].

Notation Known alike same := (Surely (Surely (Implies alike same))).
Definition finer_than x y := Known (alike_in x (Index 1) (Index 0)) (alike_in y (Index 1) (Index 0)).

Definition tower_scheme vector (given : bool) :=
  let X := slot_at vector 2 (Index 0) in
  let inner n := average vector (Some (alike_in 2 (Index (S n)) (Index 0))) X in
  And (Known (alike_in 2 (Index 1) (Index 0)) (equals vector (inner 1%nat) (inner 0%nat)))
    (Implies (if given then finer_than 2 1 else Truth true)
      (equals vector (average vector (nearby given) (inner 0%nat)) (average vector (nearby given) X))).

Lemma tower_holds vector given : schematic (tower_scheme vector given).
Proof.
  intros V e P _. set (F := relation_in e 2).
  assert (K : forall X, known V (mean_given V X F) F) by (intros X a _ b _; apply given_known, P).
  assert (T : forall X, (if given then determines V F (relation_in e 1) else True) ->
    mean_in e given (mean_given V X F) = mean_in e given X).
  { intros X D. destruct given; [apply given_tower | apply mean_tower]; easy || apply P. }
  destruct vector; [|destruct given; exact (conj (K (number_in e 2)) (T (number_in e 2)))]. set (U := vector_in e 2).
  assert (K' : known V (vmean_given V U F) F).
  { intros a A b B H. apply same_vector. intros u. rewrite (given_lifts V F a), (given_lifts V F b). now apply K. }
  assert (T' : (if given then determines V F (relation_in e 1) else True) ->
    vmean_in e given (vmean_given V U F) = vmean_in e given U).
  { intros D. apply same_vector. intros u. rewrite !vmean_in_lifts, <- (T (fun w => dot (U w) u) D). f_equal.
    extensionality w. apply (given_lifts V F w). }
  destruct given; exact (conj K' T').
Qed.

Definition tower_law vector c X finer := given_law (tower_holds vector) c [finer] [X].

Lemma filtration_law s t :
  let agrees time := Equal (Bin Cell (lift 2 time) (Index 1)) (Bin Cell (lift 2 time) (Index 0)) in
  valid (Implies (Le s t) (Known (agrees t) (agrees s))).
Proof.
  plainly. intros H a A b B. rewrite !(lift_value 2 _ e) by (do 2 apply inside_push; apply inside_itself).
  apply cell_finer; try easy. apply IZR_le, below_floor. pose proof (floor_bounds (value e s)). unfold floor in *. lra.
Qed.

(* Each of F and G is a statement about two outcomes. *)
Definition independent_of (F G : term -> term -> term) :=
  let A := F (Index 2) (Index 0) in let B := G (Index 1) (Index 0) in
  Each (Each (Equal (Chance (And A B)) (Bin Mul (Chance A) (Chance B)))).

Definition independence_scheme vector := let X := slot_at vector 2 in
  Implies (independent_of (fun a b => equals vector (X a) (X b)) (alike_in 1))
    (equals vector (average vector (nearby true) (X (Index 0))) (average vector None (X (Index 0)))).

Lemma independence_holds vector : schematic (independence_scheme vector).
Proof.
  intros V e P _. assert (H : forall A (X : R -> A) h, independent V (value_of X) (relation_in e 1) ->
    mean_in e true (fun w => h (X w)) = mean V (fun w => h (X w))).
  { intros A X h. apply independent_mean; [|apply P | apply outcome_at_possible | now intros a _ b _ ->].
    unfold value_of. split; [easy | now intros a b ->]. }
  destruct vector; [|exact (H _ (number_in e 2) (fun x => x))]. intros I.
  apply (same_vector (vmean_in e true (vector_in e 2)) (vmean V (vector_in e 2))). intros u.
  rewrite vmean_in_lifts, dot_vmean. exact (H _ (vector_in e 2) (fun x => dot x u) I).
Qed.

Definition independence_law vector X F a := filled_law (independence_holds vector) [F] [a; X].

Definition coarsening_scheme := let apart x y := independent_of (alike_in x) (alike_in y) in
  Implies (And (apart 1 2) (And (finer_than 1 3) (finer_than 2 4)))%positive (And (apart 3 4) (apart 4 3))%positive.

Lemma coarsening_holds : schematic coarsening_scheme.
Proof.
  intros V e P _ (I & F & G). pose proof (fun x y z => independent_coarser V _ _ (relation_in e z) (P x) (P y)) as C.
  pose proof (C 2 4 3 G (C 1 3 2 F I))%positive as H. split; [exact H|].
  refine (C 3 3 4 _ H)%positive. now intros a _ b _.
Qed.

Definition coarsening_law F G F' G' := filled_law coarsening_holds [F; G; F'; G'] [].

(* Each of X and Y is a term of an outcome. *)
Definition law_shared vector (X Y : term -> term) :=
  Each (Equal (Chance (equals vector (X (Index 1)) (X (Index 0)))) (Chance (equals vector (X (Index 1))
    (Y (Index 0))))).

Definition same_law_scheme vector := let X := slot_at vector 1 in let Y := slot_at vector 2 in
  Implies (Surely (equals vector (X (Index 0)) (Y (Index 0)))) (law_shared vector X Y).

Lemma same_law_holds vector : schematic (same_law_scheme vector).
Proof.
  intros V e _ _. assert (H : forall A (X Y : R -> A), surely V (fun w => X w = Y w) -> same_law V X Y).
  { intros A X Y H a _. apply mean_same. intros k K. now rewrite (H k K). }
  destruct vector; [exact (H _ (vector_in e 1) (vector_in e 2)) | exact (H _ (number_in e 1) (number_in e 2))].
Qed.

Definition same_law_law vector X Y := filled_law (same_law_holds vector) [] [X; Y].

Definition equal_laws_scheme of_vector vector :=
  let X := slot_at of_vector 1 in let Y := slot_at of_vector 2 in let f Z w := slot_at vector 3 (Z w) in
  Implies (law_shared of_vector X Y) (And (law_shared vector (f Y) (f X))
    (equals vector (average vector None (f X (Index 0))) (average vector None (f Y (Index 0))))).

Lemma equal_laws_holds of_vector vector : schematic (equal_laws_scheme of_vector vector).
Proof.
  intros V e _ _. assert (H : forall A (X Y : R -> A) (input : A -> val V), same_law V X Y ->
    let f k Z (w : R) := names e k 3%positive vzero [input (Z w)] in
    if vector then same_law V (fun w => vect (f Vectors Y w)) (fun w => vect (f Vectors X w)) /\
      vmean V (fun w => vect (f Vectors X w)) = vmean V (fun w => vect (f Vectors Y w))
    else same_law V (fun w => scalar (f Reals Y w)) (fun w => scalar (f Reals X w)) /\
      mean V (fun w => scalar (f Reals X w)) = mean V (fun w => scalar (f Reals Y w))).
  { intros A X Y input S f. pose proof (fun h => same_law_mean V X Y h S) as M.
    destruct vector; (split; [intros a _; symmetry|]); [| apply same_vector; intros u; rewrite !dot_vmean | |].
    - exact (M (fun x => indicator (_ = vect (f Vectors (fun _ => x) 0)))).
    - exact (M (fun x => dot (vect (f Vectors (fun _ => x) 0)) u)).
    - exact (M (fun x => indicator (_ = scalar (f Reals (fun _ => x) 0)))).
    - exact (M (fun x => scalar (f Reals (fun _ => x) 0))). }
  destruct of_vector; [specialize (H _ (vector_in e 1) (vector_in e 2) (fun u => of_V u))
    | specialize (H _ (number_in e 1) (number_in e 2) (fun x => of_R x))]; destruct vector; exact H.
Qed.

Definition equal_laws_law of_vector vector X Y f := filled_law (equal_laws_holds of_vector vector) [] [X; Y; f].

Definition jensen_scheme (vector given : bool) :=
  let d := if vector then OverV else OverR in let f := slot_at false 3 in let X := slot_at vector 2 (Index 0) in
  let K u := if vector then Name Member 1 u [] else Truth true in
  let x := Bound (sort_of_domain d) 2 in let y := Bound (sort_of_domain d) 1 in let t := Index 0 in
  let mixed add times a b := Bin add (Bin times t a) (Bin times (Sub one t) b) in
  let centre := average vector (nearby given) X in
  Implies (And (Forall_ d (Forall_ d (Forall_ OverR (Implies (And (K x) (And (K y) (And (Ge t zero) (Le t one))))
      (Le (f (if vector then mixed VAdd Scale x y else mixed Add Mul x y)) (mixed Add Mul (f x) (f y)))))))
    (Surely (K X))) (And (K centre) (Le (f centre) (average false (nearby given) (f X)))).

Lemma jensen_holds vector given : schematic (jensen_scheme vector given).
Proof.
  intros V e P K. pose proof (mean_in_averages e given (P _)) as A. destruct vector.
  - pose proof (average_convex V A _ (fun u => scalar (names e Reals 3%positive vzero [of_V u])) _ (vector_in e 2)
      (vmean_in_lifts e given) K) as H. destruct given; intros [C I]; exact (H C I).
  - assert (L : lifts (V := line) (mean_in e given) (mean_in e given)).
    { intros X u. cbn. rewrite Rmult_comm, <- (average_scale V A). f_equal. extensionality w. apply Rmult_comm. }
    pose proof (average_convex V A (V := line) _ (number_in e 3) (fun _ => True) (number_in e 2) L
      (fun _ _ _ _ _ _ => I)) as H. destruct given; intros [C I]; exact (H C I).
Qed.

Definition jensen_law vector c X f := given_law (jensen_holds vector) c [] [X; f].

Lemma jensen_on_law K c X f : valid_in_Rd (fill_given (contains K) c [] [X; f] (jensen_scheme true (is_given c))).
Proof.
  intros V e E W. destruct c as [[]|]; apply (filled_holds (jensen_holds _ _));
    exact (proj1 (region_law K V e W (E eq_refl))).
Qed.
