(* Sets, norms and matrices as terms in one vector, the axioms about them, and the rules `use` and `specialise`. *)

Notation the_vector := (Bound Arrows 0).
Notation at_vector e u := (push (of_V u) e).
Notation apply_to := (instance Arrows).
Definition named k x args := Name k x the_vector (map (lift 1) args).

Lemma named_value {V : world} (e : env V) k x args :
  (fun u => eval (at_vector e u) (named k x args)) = fun u => cast (sort_of_kind k) (names e k x u (map (eval e) args)).
Proof.
  extensionality u. unfold named. cbn [eval]. rewrite (map_same _ e); [easy|].
  apply Forall_forall. intros. apply lift_once.
Qed.

Lemma named_lawful {V : world} (e : env V) x args :
  whole e -> lawful (fun k u => eval (at_vector e u) (named k x args)).
Proof.
  intros W. replace (fun k u => _) with (fun k u => cast (sort_of_kind k) (names e k x u (map (eval e) args))).
  - apply W.
  - extensionality k. symmetry. apply named_value.
Qed.

(* Shows a law of two functions by way of two others with the same values. *)
Lemma by_values {A B C} (P : (A -> B) -> (A -> C) -> Prop) f g f' g' :
  P f g -> (forall x, f' x = f x) -> (forall x, g' x = g x) -> P f' g'.
Proof. now intros H ->%functional_extensionality ->%functional_extensionality. Qed.
Ltac values := intros; cbn -[lift rational]; rewrite ?lift_once.

Record region := Region { contains : term; nearest : term;
  region_law : forall (V : world) (e : env V), whole e -> euclidean V ->
    is_region (fun u => holds (at_vector e u) contains) (fun u => arrow (at_vector e u) nearest) }.

Definition named_set x args :=
  Region (named Member x args) (named Nearest x args) (fun V e W => proj1 (proj2 (proj2 (named_lawful e x args W)))).
Definition whole_space := Region (Truth true) the_vector (fun V _ _ _ => space_region).
Definition unless_inside inside moved :=
  Bin VAdd (Bin Scale (Un Indicator inside) the_vector) (Bin Scale (Sub one (Un Indicator inside)) moved).

Definition ball (centre radius : term) : region.
Proof.
  pose (c := lift 1 centre). pose (r := lift 1 radius). pose (d := VSub the_vector c).
  pose (inside := Le (Bin Dot d d) (Bin Mul r r)).
  apply (Region inside (unless_inside inside (Bin VAdd c (Bin Scale (Div (Un Abs r) (Un Norm d)) d)))).
  abstract (intros V e _ _; apply (by_values _ _ _ _ _ (ball_region (arrow e centre) (value e radius)));
    subst c r d inside; now values).
Defined.

Definition halfspace (point normal : term) : region.
Proof.
  pose (n := lift 1 normal). pose (height := Bin Dot n (VSub the_vector (lift 1 point))).
  apply (Region (Le height zero)
    (unless_inside (Le height zero) (VSub the_vector (Bin Scale (Div height (Bin Dot n n)) n)))).
  abstract (intros V e _ _; apply (by_values _ _ _ _ _ (halfspace_region (arrow e point) (arrow e normal)));
    subst n height; now values).
Defined.

Ltac pointwise := cbv zeta; intros V e E W; specialize (E eq_refl);
  repeat (cbn [eval unary_value binary_value cast scalar vect prop related]; rewrite ?instance_value).

Lemma proj_law K y : valid_in_Rd (apply_to (apply_to y (nearest K)) (contains K)).
Proof. pointwise. apply (region_law K V e W E). Qed.

Lemma convex_set_law K x y t : let inside u := apply_to u (contains K) in
  valid_in_Rd (Implies (And (inside x) (And (inside y) (And (Ge t zero) (Le t one))))
    (inside (Bin VAdd (Bin Scale t x) (Bin Scale (Sub one t) y)))).
Proof. pointwise. intros (X & Y & T & U). apply (region_law K V e W E); try easy. cbn in T, U. lra. Qed.

Lemma nearest_point_law K y u : let p := VSub y (apply_to y (nearest K)) in
  valid_in_Rd (Implies (apply_to u (contains K)) (Le (Bin Dot p p) (Bin Dot (VSub y u) (VSub y u)))).
Proof. pointwise. apply (region_law K V e W E). Qed.

Lemma least_bound_on_law K f c : let least := Over (Sup OverV) (Bin Where f (contains K)) zero zero in
  let bound := bounds_above OverV f (contains K) in
  valid_in_Rd (And (Implies (bound c) (Le least c)) (Implies (bound c) (bound least))).
Proof.
  intros least bound V e E W. eapply (supremum_bound e OverV). apply (proj2 (region_law K V e W (E eq_refl)) vzero).
Qed.

Record gauge := Gauge { length_of : term; dual_of : term;
  gauge_law : forall (V : world) (e : env V), whole e -> euclidean V ->
    is_gauge (fun u => value (at_vector e u) length_of) (fun u => value (at_vector e u) dual_of) }.

Definition named_norm x args :=
  Gauge (named Length x args) (named Dual x args) (fun V e W => proj2 (proj2 (proj2 (named_lawful e x args W)))).

Lemma scale_positive (n d : positive) : 0 < rational (Zpos n # d).
Proof. rewrite rational_Q2R. apply (Q2R_sign (Zpos n # d)). Qed.

Notation by_entries o := (Over o (Un Abs (Coord (Bound Arrows 1) (Index 0))) one Dimension).
Notation multiple n d length dual := (Gauge (Bin Mul (num (Zpos n) d) length) (Div dual (num (Zpos n) d))).
Definition l1_norm n d :=
  multiple n d (by_entries Sum) (by_entries Greatest) (fun V _ _ E => l1_gauge E _ (scale_positive n d)).
Definition l2_norm n d :=
  multiple n d (Un Norm the_vector) (Un Norm the_vector) (fun V _ _ _ => l2_gauge _ (scale_positive n d)).
Definition linf_norm n d :=
  multiple n d (by_entries Greatest) (by_entries Sum) (fun V _ _ E => linf_gauge E _ (scale_positive n d)).

Lemma gauge_norm N {V : world} (e : env V) : whole e -> euclidean V ->
  exists M : any_norm V, forall u, value (at_vector e u) (length_of N) = M u.
Proof. intros W E. destruct (gauge_law N V e W E) as [[M H] _]. exists M. now rewrite <- H. Qed.
Ltac by_norm N := let M := fresh "M" in let H := fresh in
  match goal with W : whole ?e, E : euclidean _ |- _ => destruct (gauge_norm N e W E) as [M H]; rewrite ?H end.

Lemma length_law N x : let t := apply_to x (length_of N) in
  valid_in_Rd (And (Ge t zero) (Implies (Equal t zero) (Bin Same x zero))).
Proof. pointwise. by_norm N. split; [apply Rle_ge, size_sign | apply size_definite]. Qed.

Lemma norm_scaling_law N c x :
  valid_in_Rd (Equal (apply_to (Bin Scale c x) (length_of N)) (Bin Mul (Un Abs c) (apply_to x (length_of N)))).
Proof. pointwise. by_norm N. apply size_scale. Qed.

Lemma norm_triangle_law N x y : let length u := apply_to u (length_of N) in
  valid_in_Rd (Le (length (Bin VAdd x y)) (Bin Add (length x) (length y))).
Proof. pointwise. by_norm N. apply size_triangle. Qed.

Lemma dual_law N g : valid_in_Rd (Ge (apply_to g (dual_of N)) zero).
Proof.
  pointwise. apply Rle_ge, (Rle_trans _ (dot (arrow e g) vzero)); [now rewrite dot_zero_r; right|].
  apply (gauge_law N V e W E). by_norm N. rewrite size_zero. lra.
Qed.

Lemma dual_bound_law N g c : let least := apply_to g (dual_of N) in
  let bound := bounds_above OverV (Bin Dot (lift 1 g) the_vector) (Le (length_of N) one) in
  valid_in_Rd (And (Implies (bound c) (Le least c)) (bound least)).
Proof.
  intros least bound V e E W. destruct (proj2 (gauge_law N V e W (E eq_refl)) (arrow e g)) as [Upper Least].
  split; [intros H|]; unfold bound, least in *; rewrite bounds_above_holds in *; cbn -[lift instance];
    rewrite instance_value; [apply Least|]; intros x X; [specialize (H x X); cbn -[lift] in H|];
    rewrite lift_once in *; [easy | now apply Upper].
Qed.

Record linear_map := LinearMap { image_of : term; coimage_of : term;
  map_law : forall (V : world) (e : env V), whole e ->
    is_adjoint (fun u => arrow (at_vector e u) image_of) (fun u => arrow (at_vector e u) coimage_of) }.

Definition named_matrix x args :=
  LinearMap (named Image x args) (named Coimage x args) (fun V e W => proj1 (proj2 (named_lawful e x args W))).
Definition transposed A := LinearMap (coimage_of A) (image_of A) (fun V e W => adjoint_flipped _ _ (map_law A V e W)).

Definition matrix_sum (A B : linear_map) : linear_map.
Proof.
  apply (LinearMap (Bin VAdd (image_of A) (image_of B)) (Bin VAdd (coimage_of A) (coimage_of B))).
  abstract (intros V e W u v; cbn; expand; now rewrite (map_law A V e W u v), (map_law B V e W u v)).
Defined.

Definition matrix_multiple (c : term) (A : linear_map) : linear_map.
Proof.
  apply (LinearMap (Bin Scale (lift 1 c) (image_of A)) (Bin Scale (lift 1 c) (coimage_of A))).
  abstract (intros V e W u v; values; expand; now rewrite (map_law A V e W u v)).
Defined.

Definition outer (a b : term) : linear_map.
Proof.
  pose (half a b := Bin Scale (Bin Dot (lift 1 b) the_vector) (lift 1 a)). apply (LinearMap (half a b) (half b a)).
  abstract (intros V e W u v; subst half; values; expand; rewrite (dot_comm V u); ring).
Defined.

Definition composed f g := rebind (fun n => match n with O => Un Arrow g | _ => Bound Mixed n end) f.
Lemma composed_value {V : world} (e : env V) f g u :
  eval (at_vector e u) (composed f g) = eval (at_vector e (arrow (at_vector e u) g)) f.
Proof. unfold composed. rewrite rebind_value. f_equal. apply (f_equal (Env _)). extensionality n. now destruct n. Qed.

Definition matrix_product (A B : linear_map) : linear_map.
Proof.
  apply (LinearMap (composed (image_of A) (image_of B)) (composed (coimage_of B) (coimage_of A))).
  abstract (intros V e W u v; rewrite !composed_value, (map_law A V e W); apply (map_law B V e W)).
Defined.

Definition swapped := rebind (fun n => Bound Mixed match n with 0 => 1 | 1 => 0 | _ => n end%nat).
Lemma swapped_value {V : world} (e : env V) a b t :
  eval (push a (push b e)) (swapped t) = eval (push b (push a e)) t.
Proof.
  unfold swapped. rewrite rebind_value. f_equal. apply (f_equal (Env _)). extensionality n. now destruct n as [|[]].
Qed.

Definition matrix_series (A : linear_map) (first last : term) : linear_map.
Proof.
  pose (series t := Over VSum (swapped t) (lift 1 first) (lift 1 last)).
  apply (LinearMap (series (image_of A)) (series (coimage_of A))).
  abstract (intros V e W u v; subst series; cbn -[lift swapped]; rewrite dot_comm, !dot_vsum, !lift_once;
    apply sum_same;
    intros k _; rewrite !swapped_value, dot_comm; now apply (map_law A V (push _ e))).
Defined.

Lemma adjoint_law A u v : valid (Equal (Bin Dot u (apply_to v (image_of A))) (Bin Dot (apply_to u (coimage_of A)) v)).
Proof. intros V e _ W. cbn -[instance]. rewrite !instance_value. apply (map_law A V e W). Qed.

(* What may stand for a name with n indices and arguments, where `condition` holds. *)
Record replacement := Replacement { form_for : kind -> option (nat * term); condition : term;
  replacement_law : forall (V : world) (e : env V) name args, whole e -> holds e condition -> lawful name ->
    lawful (fun k u => replaced_by e (form_for k) (name k u) u args) }.

Definition by_term (n : nat) (t : term) : replacement.
Proof.
  apply (Replacement (fun k => match k with Reals | Vectors => Some (n, lift 1 t) | _ => None end) (Truth true)).
  abstract (intros V e name args _ _ H; exact H).
Defined.

Definition by_integer (t : term) : replacement.
Proof.
  apply (Replacement (fun k => match k with Integers => Some (O, lift 1 t) | _ => None end) (Integer t)).
  abstract (intros V e name args _ I H; split; [intros u; cbn -[lift]; now rewrite lift_once, no_inputs | apply H]).
Defined.

(* The same for a term that is an integer as it is written, even if it is kept as an atom. *)
Definition by_plain_integer (t : term) : replacement.
Proof.
  apply (Replacement (form_for (by_integer t)) (Truth (plainly_integer [] t))).
  abstract (intros V e name args W P; apply (replacement_law (by_integer t) V e name args W);
    apply (plainly_integer_value t [] e (whole_at_top e W)); now destruct plainly_integer).
Defined.

Definition by_integers (n : nat) (t : term) : replacement.
Proof.
  apply (Replacement (fun k => match k with Integers => Some (n, Un Floor (lift 1 t)) | _ => None end) (Truth true)).
  abstract (intros V e name args _ _ H; split; [intros u; apply integer_IZR | apply H]).
Defined.

Definition by_set (n : nat) (K : region) : replacement.
Proof.
  apply (Replacement (fun k => match k with Member => Some (n, contains K) | Nearest => Some (n, nearest K) | _ =>
    None end)
    (Truth true)).
  abstract (intros V e name args W _ (I & A & _ & G);
    exact (conj I (conj A (conj (region_law K V (with_inputs n args e) W) G)))).
Defined.

Definition by_norm (n : nat) (N : gauge) : replacement.
Proof.
  apply (Replacement (fun k => match k with Length => Some (n, length_of N) | Dual => Some (n, dual_of N) | _ =>
    None end)
    (Truth true)).
  abstract (intros V e name args W _ (I & A & K & _);
    exact (conj I (conj A (conj K (gauge_law N V (with_inputs n args e) W))))).
Defined.

Definition by_matrix (n : nat) (A : linear_map) : replacement.
Proof.
  apply (Replacement (fun k => match k with Image => Some (n, image_of A) | Coimage => Some (n, coimage_of A) | _ =>
    None end)
    (Truth true)).
  abstract (intros V e name args W _ (I & _ & H); exact (conj I (conj (map_law A V (with_inputs n args e) W) H))).
Defined.

Fixpoint replacing (values : list (positive * replacement)) : substitution := fun x =>
  match values with [] => fun _ => None | (y, r) :: rest => if Pos.eqb x y then form_for r else replacing rest x end.
Definition admissible c (values : list (positive * replacement)) :=
  forallb (fun '(_, r) => knows c (condition r)) values.

Lemma whole_after {V : world} (e : env V) c values :
  whole e -> satisfies e c -> admissible c values = true -> whole (after (replacing values) e).
Proof.
  intros W C A x args. cbn [after names]. induction values as [|[y r] rest IH]; [apply W|].
  apply andb_prop in A as [K A]. cbn [replacing]. destruct Pos.eqb; [|auto].
  apply (replacement_law r V e (fun k u => names e k x u args)); [easy | now apply (knows_holds e c) | apply W].
Qed.

Definition use (lemma : result) (values : list (positive * replacement)) : step.
Proof.
  pose (put := substitute (replacing values)).
  apply (guarded (put (conclusion lemma)) (fun c =>
    allows (needs_Rd lemma) c && admissible c values && forallb (fun a => knows c (put a)) (assumptions lemma))).
  abstract (intros c [[R I]%andb_prop A]%andb_prop V e W C; rewrite forallb_forall in A; unfold put in *;
    rewrite substitute_value; apply (implication_holds _ (assumptions lemma));
    [apply result_sound; [exact (allowed R C) | exact (whole_after e c _ W C I)]
    | apply Forall_forall; intros a H; rewrite <- substitute_value; apply (knows_holds e c); auto]).
Defined.

(* The same way to read terms, with nothing known. *)
Definition emptied c := match c with Absurd => Absurd | Knowing how _ _ => Knowing how Empty [] end.

Definition specialise (general : term) (values : list (positive * replacement)) (proof : list step) : step.
Proof.
  apply (guarded (substitute (replacing values) general)
    (fun c => admissible c values && establishes (emptied c) [] proof general)).
  abstract (intros c [A T]%andb_prop V e W C; rewrite substitute_value;
    apply (establishes_holds _ T (whole_after e c _ W C A)); [|easy]; destruct c; [easy|]; split;
      [apply C | now split]).
Defined.

(* The values of a statement's names, by their numbers and their inputs. *)
Record values (V : space_with_basis) := Values {
  integer_at : positive -> V -> list (val V) -> Z; real_at : positive -> V -> list (val V) -> R;
  vector_at : positive -> V -> list (val V) -> V; set_at : positive -> list (val V) -> convex_set V;
  norm_at : positive -> list (val V) -> any_norm V; matrix_at : positive -> list (val V) -> matrix }.
Arguments integer_at {V}. Arguments real_at {V}. Arguments vector_at {V}. Arguments set_at {V}.
Arguments norm_at {V}. Arguments matrix_at {V}.
Definition input {V : space_with_basis} n (args : list (val V)) := nth n args (of_R 0).
Definition all_vectors {V : inner_product_space} : convex_set V := set_of_region _ _ space_region.
Definition without_basis (V : inner_product_space) := Build_space_with_basis V 0 (fun _ => vzero).
Definition environment {V : world} (v : values V) : env V := Env (fun k x (u : V) args =>
  match k with
  | Integers => of_R (IZR (integer_at v x u args)) | Reals => of_R (real_at v x u args)
  | Vectors => of_V (vector_at v x u args)
  | Member => of_Prop (set_at v x args u) | Nearest => of_V (proj (set_at v x args) u)
  | Length => of_R (norm_at v x args u) | Dual => of_R (dual (norm_at v x args) u)
  | Image => of_V (image (matrix_at v x args) u) | Coimage => of_V (image (transpose (matrix_at v x args)) u)
  end) (fun _ => of_R 0).
Strategy expand [environment input].

Lemma whole_environment {V : world} (v : values V) : whole (environment v).
Proof.
  intros x args. split; [intros; apply integer_IZR|]. split; [apply image_adjoint|].
  split; intros E; [apply (set_region E) | apply (norm_gauge E)].
Qed.

(* What a proved result says of given values. *)
Lemma conclude {atoms l proof f} (T : replays false atoms l proof f = true) (V : inner_product_space) Omega
  (v : values (without_basis V)) : let W := World (without_basis V) Omega in
  prop (@eval W (@environment W v) (fold_right Implies f l)).
Proof. intros W. now apply (replays_valid T W), (@whole_environment W). Qed.

Lemma conclude_in_Rd {atoms l proof f} (T : replays true atoms l proof f = true) (V : euclidean_space) Omega
  (v : values V) : let W := World V Omega in prop (@eval W (@environment W v) (fold_right Implies f l)).
Proof. intros W. apply (replays_valid T W), (@whole_environment W). intros _. apply is_euclidean. Qed.
