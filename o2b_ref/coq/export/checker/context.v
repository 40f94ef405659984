(* What is known at one place in a proof. *)

Inductive table := Empty | Node (left : table) (t : term) (s : signs) (right : table).
Fixpoint signs_in k t :=
  match k with
  | Empty => any_sign
  | Node l u s r => match order t u with Eq => s | Datatypes.Lt => signs_in l t | _ => signs_in r t end
  end.
Fixpoint store k t s :=
  match k with
  | Empty => Node Empty t s Empty
  | Node l u s' r =>
      match order t u with
      | Eq => Node l u s r | Datatypes.Lt => Node (store l t s) u s' r | _ => Node l u s' (store r t s)
      end
  end.

(* How terms are read, the possible signs of polynomials, and the open disjunctions. *)
Inductive context := Absurd | Knowing (how : setting) (known : table) (open : list term).

Definition listed (open : list term) (every : bool) f :=
  if existsb (identical (if every then opposite f else f)) open then Some (negb every) else None.
Fixpoint truth k open f : option bool :=
  match f with
  | Truth b => Some b
  | Bin (Join every) a b =>
      match truth k open a, truth k open b with
      | Some x, Some y => Some (if every then x && y else x || y)
      | Some x, None | None, Some x => if eqb x every then listed open every f else Some x
      | None, None => listed open every f
      end
  | _ =>
      match as_literal f with
      | Some (s, t) =>
          let possible := signs_in k t in
          if no_sign (merged true possible (complement s)) then Some true
          else if no_sign (merged true possible s) then Some false else None
      | None => None
      end
  end.

Definition record_part c f :=
  match c with Absurd => Absurd | Knowing how k open =>
    match as_literal f with
    | Some (s, t) => let left := merged true (signs_in k t) s in
        if no_sign left then Absurd else Knowing how (store k t left) open
    | None => Knowing how k (f :: open)
    end
  end.
Fixpoint record c f := match f with And a b => record (record c a) b | _ => record_part c f end.

(* The alternatives that are not excluded, or None if one is known. *)
Fixpoint alternatives k open f : option (list term) :=
  match f with
  | Or a b =>
      match alternatives k open a with None => None | Some l => option_map (app l) (alternatives k open b) end
  | _ => match truth k open f with Some true => None | Some false => Some [] | None => Some [f] end
  end.
(* One pass over the disjunctions: those to keep, and the alternatives that are the last of theirs. *)
Fixpoint review k open (todo : list term) : list term * list term :=
  match todo with [] => ([], []) | f :: rest =>
    let (kept, last) := review k open rest in
    match alternatives k open f with
    | None => (kept, last) | Some [] => (kept, [Truth false]) | Some [g] => (kept, g :: last)
    | Some _ => (f :: kept, last)
    end
  end.
Fixpoint propagate (passes : nat) c :=
  match passes, c with
  | S n, Knowing how k open =>
      match review k open open with
      | (kept, []) => Knowing how k kept
      | (kept, last) =>
          if existsb (identical (Truth false)) last then Absurd
          else propagate n (fold_left record last (Knowing how k kept))
      end
  | _, _ => c
  end.
Definition many := Nat.mul 100 100.
Definition add_formula c f := propagate many (record c f).
Definition add c f := match c with Absurd => c | Knowing how _ _ => add_formula c (formula [] (prepared how f)) end.
Definition knows c f :=
  match c with
  | Absurd => true
  | Knowing how k open => match truth k open (formula [] (prepared how f)) with Some true => true | _ => false end
  end.

Notation true_in e := (fun f => holds e f).

Section Contexts.
Context {V : world} (e : env V).

Fixpoint table_holds k : Prop :=
  match k with Empty => True | Node l t s r => table_holds l /\ has s (value e t) /\ table_holds r end.
Definition satisfies c : Prop :=
  match c with Absurd => False | Knowing how k open => suits V how /\ table_holds k /\ Forall (true_in e) open end.

Lemma signs_in_has k t : table_holds k -> has (signs_in k t) (value e t).
Proof.
  induction k; cbn [signs_in]; [intros; apply has_any|]. intros (L & S & R). destruct order eqn:E; auto.
  now apply order_equal in E as ->.
Qed.

Lemma store_holds k t s : table_holds k -> has s (value e t) -> table_holds (store k t s).
Proof.
  induction k; cbn; [tauto|]. destruct order eqn:E; [apply order_equal in E as <-|..]; cbn; tauto.
Qed.

Lemma truth_holds how k open f : satisfies (Knowing how k open) ->
  match truth k open f with Some true => holds e f | Some false => ~ holds e f | None => True end.
Proof.
  intros (_ & K & O). rewrite Forall_forall in O.
  set (means g (x : option bool) := match x with Some true => holds e g | Some false => ~ holds e g | _ => True end).
  assert (Listed : forall every g, means g (listed open every g)).
  { intros every g. unfold listed. destruct existsb eqn:E; [|easy].
    apply existsb_exists in E as (h & H%O & <-%identical_equal). destruct every; [now apply opposite_holds | easy]. }
  change (means f (truth k open f)). induction f as [| |[]| | | |[] a A b B| |]; try easy; cbn [truth].
  - destruct as_literal as [[s' t]|] eqn:L; [|easy]. apply (as_literal_has e) in L. cbv zeta.
    pose proof (signs_in_has k t K) as S.
    destruct no_sign eqn:N; [|clear N; destruct no_sign eqn:N; [|easy]]; apply (has_none _ (value e t)) in N;
      rewrite has_merged, ?has_complement in N; unfold means; rewrite L; clear - S N; tauto.
  - destruct (truth k open a) as [[]|], (truth k open b) as [[]|], every; try apply Listed; clear - A B;
      cbn in *; tauto.
Qed.

Lemma record_holds f : forall c, satisfies c -> holds e f -> satisfies (record c f).
Proof.
  assert (Part : forall f c, satisfies c -> holds e f -> satisfies (record_part c f)).
  { intros g [|how k open] C H; [easy|]. destruct C as (S & K & O). unfold record_part.
    destruct as_literal as [[s t]|] eqn:L; [|cbn; auto]. apply (as_literal_has e _ _ _ L) in H.
    pose proof (proj2 (has_merged true _ _ _) (conj (signs_in_has k t K) H)) as M. cbv zeta.
    destruct no_sign eqn:N; [exact (has_none _ _ N M) | cbn; auto using store_holds]. }
  induction f as [| | | | | |[| | | | | | | | |[]| | |] a A b B| |]; try apply Part. intros c C []. cbn. auto.
Qed.

Lemma alternatives_hold how k open f : satisfies (Knowing how k open) ->
  forall l, alternatives k open f = Some l -> holds e f -> Exists (true_in e) l.
Proof.
  intros C. assert (Plain : forall f l,
    match truth k open f with Some true => None | Some false => Some [] | None => Some [f] end = Some l ->
    holds e f -> Exists (true_in e) l).
  { intros g l. pose proof (truth_holds _ k open g C). destruct truth as [[]|]; intros [= <-]; auto; easy. }
  induction f as [| | | | | |[| | | | | | | | |[]| | |] a A b B| |]; try apply Plain. cbn [alternatives].
  destruct (alternatives k open a), (alternatives k open b); intros ? [= <-] H. apply Exists_app. destruct H; auto.
Qed.

Lemma review_holds how k open todo : satisfies (Knowing how k open) -> Forall (true_in e) todo ->
  let (kept, last) := review k open todo in Forall (true_in e) kept /\ Forall (true_in e) last.
Proof.
  intros C. induction 1 as [|f rest F _ IH]; cbn [review]; [auto|]. destruct review, IH.
  destruct alternatives as [[|g []]|] eqn:E; auto; apply (alternatives_hold _ _ _ _ C) in E; try easy.
  apply Exists_cons in E as [|E]; [auto | easy].
Qed.

Lemma propagate_holds n : forall c, satisfies c -> satisfies (propagate n c).
Proof.
  induction n as [|n IH]; intros [|how k open] C; try easy. cbn [propagate].
  pose proof (review_holds _ k open open C (proj2 (proj2 C))) as H. destruct review as [kept last], H as [Kept Last].
  assert (D : satisfies (Knowing how k kept)) by (cbn in *; tauto). destruct last as [|g last]; [easy|].
  destruct existsb eqn:E.
  - apply existsb_exists in E as (h & H & <-%identical_equal). exact (proj1 (Forall_forall _ _) Last _ H).
  - apply IH. clear E. revert D. generalize (Knowing how k kept). induction Last; cbn; auto using record_holds.
Qed.

Lemma add_formula_holds c f : satisfies c -> holds e f -> satisfies (add_formula c f).
Proof. intros. now apply propagate_holds, record_holds. Qed.

Lemma add_holds c f : whole e -> satisfies c -> holds e f -> satisfies (add c f).
Proof. 
  intros W C H. destruct c; [easy|]. apply add_formula_holds, formula_holds; try easy.
  now apply prepared_value; [apply C|].
 Qed.

Lemma knows_holds c f : whole e -> satisfies c -> knows c f = true -> holds e f.
Proof.
  intros W C. destruct c as [|how k open]; [easy|]. cbn [knows].
  pose proof (truth_holds _ k open (formula [] (prepared how f)) C).
  destruct truth as [[]|]; try easy. intros _. apply (prepared_value how); [apply C|]. now apply formula_holds.
Qed.
End Contexts.
