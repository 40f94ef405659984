(* The rules of inference. A step is a function on contexts, with a proof that it adds only what follows.
   It gives None where the kernel would reject it. *)

Definition follows (c d : context) :=
  forall (V : inner_product_space) (e : env V), whole e -> satisfies e c -> satisfies e d.
Record step := Step { apply_step : context -> option context;
  step_sound : forall c d, apply_step c = Some d -> follows c d }.
Definition entails (c : context) f :=
  forall (V : inner_product_space) (e : env V), whole e -> satisfies e c -> holds e f.

(* Most steps add one fact, after a test. *)
Definition guarded f (test : context -> bool) (sound : forall c, test c = true -> entails c f) : step.
Proof.
  refine (Step (fun c => if test c then Some (add c f) else None) _).
  abstract (intros c d; destruct (test c) eqn:T; intros [= <-] V e W C; apply add_holds, (sound c); easy).
Defined.

Fixpoint run (proof : list step) c :=
  match proof with [] => Some c | s :: rest => match apply_step s c with Some d => run rest d | None => None end end.
Definition establishes c (hypotheses : list term) proof goal :=
  match run proof (fold_left add hypotheses c) with Some d => knows d goal | None => false end.

Lemma establishes_holds {c hypotheses proof goal} {V : inner_product_space} (e : env V) :
  establishes c hypotheses proof goal = true -> whole e -> satisfies e c -> Forall (holds e) hypotheses -> holds e goal.
Proof.
  unfold establishes. intros E W C H. revert c C E. induction H; intros c C; cbn [fold_left].
  - revert c C. induction proof as [|s rest IH]; intros c C; cbn [run]; [now apply knows_holds|].
    destruct (apply_step s c) eqn:S; [|easy]. now apply IH, (step_sound _ _ _ S).
  - now apply IHForall, add_holds.
Qed.

Definition have (fact : term) (proof : list step) : step.
Proof.
  apply (guarded fact (fun c => establishes c [Un Not fact] proof (Truth false))).
  abstract (intros c T V e W C; apply NNPP; intros N; apply (establishes_holds e T); auto).
Defined.

Definition suppose (condition fact : term) (proof : list step) : step.
Proof.
  apply (guarded (Bin If condition fact) (fun c => establishes c [condition] proof fact)).
  abstract (intros c T V e W C H; apply (establishes_holds e T); auto).
Defined.

(* The rule `sign`. At each Part, what is known of that polynomial counts too. *)
Inductive parts :=
  Whole (t : term) | Part (a : parts) | Plus (a b : parts) | Times (a b : parts) | Minus (a : parts)
| Power (n : N) (a : parts).
Definition known_signs k (p : poly) :=
  match as_constant p with Some c => sign_of c | None => let (t, turn) := monic p in turn (signs_in k t) end.
Definition signs_of_square '(Signs a b c) := Signs false b (a || c).
Fixpoint by_parts k (x : parts) : poly * signs :=
  match x with
  | Whole t => (normal t, any_sign)
  | Part a => let (p, s) := by_parts k a in (p, merged true s (known_signs k p))
  | Plus a b => let (p, s) := by_parts k a in let (q, t) := by_parts k b in (plus p q, signs_of_sum s t)
  | Times a b =>
      let (p, s) := by_parts k a in let (q, t) := by_parts k b in (product times p q, signs_of_product s t)
  | Minus a => let (p, s) := by_parts k a in (negated p, mirrored s)
  | Power n a =>
      let (p, s) := by_parts k a in
      (raised p n, match n with N0 => any_sign | Npos (xO _) => signs_of_square s | _ => s end)
  end.

Lemma has_power s x n : has s x ->
  has match n with N0 => any_sign | Npos (xO _) => signs_of_square s | _ => s end (x ^ N.to_nat n).
Proof.
  destruct n as [|n]; [intros; apply has_any|]. cbn [N.to_nat].
  assert (Even : forall m, x <> 0 -> 0 < x ^ (2 * m)) by (intros; rewrite pow_mult; apply pow_lt; nra).
  destruct (Req_dec x 0) as [->|N].
  - rewrite pow_i by lia. destruct s, n; by_sign 0; easy || lra.
  - destruct n as [m|m|]; [rewrite Pos2Nat.inj_xI | rewrite Pos2Nat.inj_xO | now rewrite pow_1];
      specialize (Even (Pos.to_nat m) N).
    + cbn [pow]. rewrite Rmult_comm. now apply has_scaled.
    + destruct s. intros [[_ ->]|[[]|[_ ->]]]; try easy; do 2 right; auto using orb_true_r.
Qed.

Lemma by_parts_has {V : inner_product_space} (e : env V) k x :
  table_holds e k -> let (p, s) := by_parts k x in has s (number e p).
Proof.
  intros K. induction x as [t|a A|a A b B|a A b B|a A|n a A]; cbn [by_parts]; [apply has_any|..];
    destruct (by_parts k a) as [p s]; try destruct (by_parts k b) as [q t].
  - apply (has_merged true). split; [easy|]. unfold known_signs. destruct as_constant as [c|] eqn:C.
    + rewrite (as_constant_value e _ _ C). apply has_sign_of. unfold sign_of. now destruct (Qnum c).
    + pose proof (monic_has e p) as M. destruct monic as [t turn]. apply M.
      rewrite (proj2 (M _)). now apply signs_in_has.
  - rewrite linear_plus. now apply has_sum.
  - rewrite product_value. now apply has_product.
  - rewrite linear_negated. replace (- _) with (-1 * number e p) by ring. apply has_scaled; [lra | easy].
  - rewrite raised_value. now apply has_power.
Qed.

Definition sign (x : parts) : step.
Proof.
  refine (Step (fun c => Some match c with Absurd => c | Knowing k _ =>
    let (p, s) := by_parts k x in add_formula c (literal s p) end) _).
  abstract (intros [|k open] d E V e W C; [easy|]; pose proof (by_parts_has e k x (proj1 C)); destruct by_parts;
    replace d with (add_formula (Knowing k open) (literal s p)) by congruence;
    now apply add_formula_holds, literal_holds).
Defined.

(* A proved result: wherever all the assumptions hold, so does the conclusion. *)
Definition valid f := forall (V : inner_product_space) (e : env V), whole e -> holds e f.
Record result := Result { assumptions : list term; conclusion : term;
  result_sound : valid (fold_right (Bin If) conclusion assumptions) }.
Definition replays assumptions proof goal := establishes (Knowing Empty []) assumptions proof goal.

Lemma implication_holds {V : inner_product_space} (e : env V) l f :
  holds e (fold_right (Bin If) f l) <-> (Forall (holds e) l -> holds e f).
Proof.
  induction l; cbn [fold_right holds]; [split; auto|]. rewrite IHl, Forall_cons_iff. tauto.
Qed.

Lemma replays_valid {l proof f} : replays l proof f = true -> valid (fold_right (Bin If) f l).
Proof. intros T V e W. apply implication_holds, (establishes_holds e T W). now split. Qed.

(* The replay reaches each line of a derivation, and the result keeps the conclusion. *)
Definition proved {l proof lines f} (T : replays l proof (And lines f) = true) : result.
Proof.
  apply (Result l f).
  abstract (intros V e W; apply implication_holds; intros H;
    exact (proj2 (proj1 (implication_holds e _ _) (replays_valid T V e W) H))).
Defined.

Definition use (lemma : result) (for_ints for_reals for_vectors : list (positive * term)) : step.
Proof.
  pose (s := Build_substitution for_ints for_reals for_vectors).
  apply (guarded (substitute s (conclusion lemma)) (fun c =>
    forallb (fun '(_, v) => knows c (Integer v)) for_ints &&
    forallb (fun a => knows c (substitute s a)) (assumptions lemma))).
  abstract (intros c [I A]%andb_prop V e W C; rewrite forallb_forall in A;
    apply substitute_holds, (implication_holds _ (assumptions lemma));
    [apply result_sound; split; [|apply W]; intros x; cbn; clear A s; induction for_ints as [|[y v] l IH];
      [apply W | apply andb_prop in I as [K I]; cbn; destruct Pos.eqb; [exact (knows_holds e _ _ W C K) | auto]]
    | apply Forall_forall; intros a H; apply substitute_holds, (knows_holds e c); auto]).
Defined.

Fixpoint absent_from_table x k :=
  match k with Empty => true | Node l t _ r => absent_from_table x l && absent x t && absent_from_table x r end.
Definition fresh x c (others : list term) :=
  forallb (absent x) others &&
  match c with Absurd => true | Knowing k open => absent_from_table x k && forallb (absent x) open end.

Lemma fresh_assign {V : inner_product_space} (e : env V) x v c others : fresh x c others = true -> satisfies e c ->
  satisfies (assign x v e) c /\ forall t, In t others -> absent x t = true.
Proof.
  intros [Others F]%andb_prop C. split; [|now apply forallb_forall]. destruct c as [|k open]; [easy|].
  apply andb_prop in F as [K O]. destruct C as [T H]. split.
  - induction k; [easy|]. apply andb_prop in K as [[]%andb_prop]. cbn in *. rewrite absent_value; tauto.
  - rewrite forallb_forall in O. rewrite Forall_forall in *. intros f F.
    apply (holds_same _ _ e f); auto using absent_value.
Qed.

Definition induction_step x body first last proof c :=
  let before := Sub (Int x) one in
  fresh x c [body; first; last] &&
  establishes c [And (Le first (Int x)) (Le (Int x) last); Bin If (Le first before) (instance before body)]
    proof (instance (Int x) body).

Lemma induction_sound x body first last proof c :
  induction_step x body first last proof c = true -> entails c (Over All body first last).
Proof.
  intros [F T]%andb_prop V e W C k K.
  enough (G : forall k, (- Int_part (- value e first) <= k)%Z -> k <= value e last -> holds (push k e) body)
    by (apply G; [apply above_ceil|]; easy).
  clear k K. apply (Zlt_lower_bound_ind (fun k => k <= value e last -> holds (push k e) body)).
  intros k IH Low%above_ceil High.
  destruct (fresh_assign e x k _ _ F C) as [C' Absent]. set (e' := assign x k e) in *.
  assert (X : ints e' x = k) by (cbn; rewrite Pos.eqb_refl; apply integer_IZR).
  assert (Body : forall j, holds e' (instance j body) <-> holds (push (value e' j) e) body).
  { intros j. rewrite instance_holds. apply holds_same, (absent_value x k body (push _ e)), Absent. cbn. auto. }
  rewrite <- X. apply (Body (Int x)), (establishes_holds e' T (whole_assign _ _ _ W) C').
  repeat apply Forall_cons; [| |easy]; cbn [holds related]; rewrite ?Body; cbn [eval binary_value unary_value fst];
    rewrite X; unfold e'; rewrite !absent_value by (apply Absent; cbn; auto); [easy|].
  change (k + - _) with (k - 1). rewrite <- minus_IZR. intros L%above_ceil. apply IH; [lia|]. rewrite minus_IZR. lra.
Qed.

Definition induct x body first last (proof : list step) := guarded _ _ (induction_sound x body first last proof).

(* What a proved result says of given integers, reals and vectors. *)
Lemma conclude {l proof f} (T : replays l proof f = true) (V : inner_product_space) (i : positive -> Z) r v :
  holds (V := V) (Env (fun x => IZR (i x)) r v (fun _ => 0)) (fold_right (Bin If) f l).
Proof. apply (replays_valid T). split; intros; apply integer_IZR. Qed.
