(* The rules of inference. A step is a function on contexts, with a proof that it adds only what follows.
   It gives None where the kernel would reject it. *)

Definition follows (c d : context) :=
  forall (V : world) (e : env V), whole e -> satisfies e c -> satisfies e d.
Record step := Step { apply_step : context -> option context;
  step_sound : forall c d, apply_step c = Some d -> follows c d }.
Definition entails (c : context) f :=
  forall (V : world) (e : env V), whole e -> satisfies e c -> holds e f.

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

Lemma run_follows proof : forall c d, run proof c = Some d -> follows c d.
Proof.
  induction proof as [|s rest IH]; intros c d; cbn [run]; [now intros [= <-]|].
  destruct (apply_step s c) eqn:S; [|easy]. intros R V e W C. now apply (IH _ _ R), (step_sound _ _ _ S).
Qed.

Lemma establishes_holds {c hypotheses proof goal} {V : world} (e : env V) :
  establishes c hypotheses proof goal = true -> whole e -> satisfies e c -> Forall (true_in e) hypotheses ->
    holds e goal.
Proof.
  unfold establishes. intros E W C H. revert c C E. induction H; intros c C; cbn [fold_left].
  - destruct run eqn:R; [|easy]. now apply knows_holds, (run_follows _ _ _ R).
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
Fixpoint joined (x : parts) : term :=
  match x with
  | Whole t => t | Part a => Un Number (joined a) | Minus a => Un Neg (joined a)
  | Plus a b => Bin Add (joined a) (joined b) | Times a b => Bin Mul (joined a) (joined b)
  | Power n a => Un (Natural n) (joined a)
  end.
(* A part with no possible sign leaves the whole with none. *)
Definition combined (f : signs -> signs -> signs) s t := if no_sign s then s else if no_sign t then t else f s t.
Lemma has_combined f s t x y z : has s x -> has t y -> has (f s t) z -> has (combined f s t) z.
Proof.
  intros X Y Z. unfold combined. destruct (no_sign s) eqn:S; [now apply has_none in X|].
  destruct (no_sign t) eqn:T; [now apply has_none in Y | easy].
Qed.
Fixpoint by_parts how k (x : parts) : signs :=
  let part := by_parts how k in
  match x with
  | Whole _ => any_sign
  | Part a => merged true (part a) (known_signs k (normal [] (prepared how (joined a))))
  | Plus a b => combined signs_of_sum (part a) (part b)
  | Times a b => combined signs_of_product (part a) (part b)
  | Minus a => mirrored (part a)
  | Power n a => match n with N0 => any_sign | Npos (xO _) => signs_of_square (part a) | _ => part a end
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

Lemma by_parts_has {V : world} (e : env V) how k x :
  whole e -> suits V how -> table_holds e k -> has (by_parts how k x) (value e (joined x)).
Proof.
  intros W S K. induction x as [t|a A|a A b B|a A b B|a A|n a A]; cbn [by_parts joined eval unary_value cast scalar].
  - apply has_any.
  - apply (has_merged true). split; [easy|]. rewrite <- (proj1 (prepared_value how _ e S)), <- normal_value by easy.
    generalize (normal [] (prepared how (joined a))). intros p. unfold known_signs. destruct as_constant as [c|] eqn:C.
    + rewrite (as_constant_value e _ _ C). apply has_sign_of. unfold sign_of. now destruct (Qnum c).
    + pose proof (monic_has e p) as M. destruct monic as [t turn]. apply M.
      rewrite (proj2 (M _)). now apply signs_in_has.
  - eapply has_combined; [eassumption.. | now apply has_sum].
  - eapply has_combined; [eassumption.. | now apply has_product].
  - replace (- _) with (-1 * value e (joined a)) by ring. apply has_scaled; [lra | easy].
  - now apply has_power.
Qed.

Definition sign_step x c :=
  match c with
  | Absurd => c
  | Knowing how k _ => add_formula c (literal (by_parts how k x) (normal [] (prepared how (joined x))))
  end.

Lemma sign_sound x c d : Some (sign_step x c) = Some d -> follows c d.
Proof.
  intros [= <-] V e W C. destruct c as [|how k open]; [easy|]. apply add_formula_holds, literal_holds; [easy|].
  rewrite normal_value, (proj1 (prepared_value how _ e (proj1 C))) by easy. apply by_parts_has; [easy | apply C..].
Qed.

Definition sign (x : parts) := Step _ (sign_sound x).

(* A formula that always holds. With `in_Rd`, that is only said of R^d. *)
Definition valid_if (in_Rd : bool) f :=
  forall (V : world) (e : env V), (in_Rd = true -> euclidean V) -> whole e -> holds e f.
Definition allows (in_Rd : bool) c := match c with Absurd => true | Knowing how _ _ => implb in_Rd (finite how) end.

Lemma allowed {V : world} {e : env V} {in_Rd c} :
  allows in_Rd c = true -> satisfies e c -> in_Rd = true -> euclidean V.
Proof. destruct c; [easy|]. intros A C ->. now apply C. Qed.

(* A proved result: wherever all the assumptions hold, so does the conclusion. *)
Record result := Result { needs_Rd : bool; assumptions : list term; conclusion : term;
  result_sound : valid_if needs_Rd (fold_right Implies conclusion assumptions) }.
Definition replays in_Rd atoms assumptions proof goal :=
  establishes (Knowing (Setting (map plain atoms) in_Rd 0) Empty []) assumptions proof goal.

Lemma implication_holds {V : world} (e : env V) l f :
  holds e (fold_right Implies f l) <-> (Forall (true_in e) l -> holds e f).
Proof. induction l; cbn; [split; auto|]. rewrite IHl, Forall_cons_iff. tauto. Qed.

Lemma replays_valid {in_Rd atoms l proof f} :
  replays in_Rd atoms l proof f = true -> valid_if in_Rd (fold_right Implies f l).
Proof. intros T V e E W. apply implication_holds, (establishes_holds e T W). now split. Qed.

(* The replay reaches each line of a derivation, and the result keeps the conclusion. *)
Definition proved {in_Rd atoms l proof lines f} (T : replays in_Rd atoms l proof (And lines f) = true) : result.
Proof.
  apply (Result in_Rd l f).
  abstract (intros V e E W; apply implication_holds; intros H;
    exact (proj2 (proj1 (implication_holds e _ _) (replays_valid T V e E W) H))).
Defined.

Fixpoint absent_from_table x k :=
  match k with Empty => true | Node l t _ r => absent_from_table x l && absent x t && absent_from_table x r end.
Definition fresh x c (others : list term) :=
  forallb (absent x) others &&
  match c with Absurd => true | Knowing _ k open => absent_from_table x k && forallb (absent x) open end.

Lemma fresh_assign {V : world} (e : env V) x v c others : fresh x c others = true -> satisfies e c ->
  satisfies (assign x v e) c /\ forall t, In t others -> absent x t = true.
Proof.
  intros [Others F]%andb_prop C. split; [|now apply forallb_forall]. destruct c as [|how k open]; [easy|].
  apply andb_prop in F as [K O]. destruct C as (S & T & H). split; [easy|]. split.
  - induction k; [easy|]. apply andb_prop in K as [[]%andb_prop]. cbn in *. rewrite absent_value; tauto.
  - rewrite forallb_forall in O. rewrite Forall_forall in *. intros f F. rewrite absent_value; auto.
Qed.

Definition variable d x := Name match d with OverZ => Integers | OverR => Reals | OverV => Vectors end x zero [].

Lemma variable_value {V : world} (e : env V) d x v :
  eval (assign x (element d v) e) (variable d x) = element d v.
Proof. destruct d; cbn; rewrite Pos.eqb_refl; try reflexivity. unfold floor. cbn. now rewrite whole_part_IZR. Qed.

Lemma fresh_instance {V : world} (e : env V) x v s k body : absent x body = true ->
  eval (assign x v e) (instance s k body) = eval (push (cast s (eval (assign x v e) k)) e) body.
Proof. intros A. rewrite instance_value. now apply (absent_value x v body (push _ e)). Qed.

Definition at_variable d x := instance (sort_of_domain d) (variable d x).

Lemma at_variable_value {V : world} (e : env V) d x v body : absent x body = true ->
  eval (assign x (element d v) e) (at_variable d x body) = eval (push (element d v) e) body.
Proof. intros A. unfold at_variable. rewrite fresh_instance, variable_value by easy. now destruct d. Qed.

Lemma generalise_sound d x body proof c :
  fresh x c [body] && establishes c [] proof (at_variable d x body) = true -> entails c (Forall_ d body).
Proof.
  intros [F T]%andb_prop V e W C v. destruct (fresh_assign e x (element d v) _ _ F C) as [C' Absent].
  rewrite <- (at_variable_value e d x) by (apply Absent; now left).
  now apply (establishes_holds _ T (whole_assign _ _ _ W) C').
Qed.

Definition generalise d x body (proof : list step) := guarded _ _ (generalise_sound d x body proof).

Definition induction_step x body first last proof c :=
  let before := Sub (Int x) one in
  fresh x c [body; first; last] &&
  establishes c [And (Le first (Int x)) (Le (Int x) last); Implies (Le first before) (instance Numbers before body)]
    proof (at_variable OverZ x body).

Lemma induction_sound x body first last proof c :
  induction_step x body first last proof c = true -> entails c (Over All body first last).
Proof.
  intros [F T]%andb_prop V e W C k K.
  enough (G : forall k, (- Int_part (- value e first) <= k)%Z -> k <= value e last ->
    holds (push (of_R (IZR k)) e) body)
    by (apply G; [apply above_ceil|]; easy).
  clear k K. apply (Zlt_lower_bound_ind (fun k => k <= value e last -> holds (push (of_R (IZR k)) e) body)).
  intros k IH Low%above_ceil High. destruct (fresh_assign e x (element OverZ k) _ _ F C) as [C' Absent].
  pose proof (variable_value e OverZ x k) as X. unfold variable in X.
  change (of_R (IZR k)) with (element (V := V) OverZ k).
  rewrite <- (at_variable_value e OverZ x k) by (apply Absent; cbn; auto).
  apply (establishes_holds _ T (whole_assign _ _ _ W) C'). revert X. generalize (Int x). intros i X.
  repeat apply Forall_cons; [| |easy]; cbn [eval binary_value prop related];
    rewrite ?fresh_instance by (apply Absent; cbn; auto);
    cbn [eval]; rewrite X, !absent_value by (apply Absent; cbn; auto); [easy|].
  cbn. change (k + - _) with (k - 1). rewrite <- minus_IZR. intros L%above_ceil. apply IH; [lia|]. rewrite minus_IZR.
  lra.
Qed.

Definition induct x body first last (proof : list step) := guarded _ _ (induction_sound x body first last proof).
