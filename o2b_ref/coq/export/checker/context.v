(* Formulas in normal form, and what is known at one place in a proof. *)

Definition has (s : signs) (x : R) : Prop :=
  let (n, z, p) := s in (x < 0 /\ n = true) \/ (x = 0 /\ z = true) \/ (0 < x /\ p = true).
Definition any_sign := Signs true true true.
Definition merged (every : bool) '(Signs a b c) '(Signs a' b' c') :=
  if every then Signs (a && a') (b && b') (c && c') else Signs (a || a') (b || b') (c || c').
Definition complement '(Signs a b c) := Signs (negb a) (negb b) (negb c).
Definition mirrored '(Signs a b c) := Signs c b a.
Definition no_sign s := match s with Signs false false false => true | _ => false end.
Definition sign_of (c : Q) :=
  match Qnum c with Zneg _ => Signs true false false | Z0 => Signs false true false | _ => Signs false false true end.
Definition signs_of_product '(Signs a b c) '(Signs a' b' c') :=
  Signs (a && c' || c && a') (b || b') (a && a' || c && c').
Definition signs_of_sum '(Signs a b c) '(Signs a' b' c') :=
  Signs (a || a') (b && b' || a && c' || c && a') (c || c').

(* The one sign that a number has. *)
Lemma has_cases x : let is (f : signs -> bool) := forall s, has s x <-> f s = true in
  x < 0 /\ is (fun '(Signs n _ _) => n) \/ x = 0 /\ is (fun '(Signs _ z _) => z) \/
  0 < x /\ is (fun '(Signs _ _ p) => p).
Proof.
  destruct (Rtotal_order x 0) as [H|[H|H]]; [left | right; left | right; right]; (split; [easy|]); intros [];
    (split; [intros [[]|[[]|[]]]; easy || lra | cbn; auto]).
Qed.
Ltac by_sign x := let H := fresh in destruct (has_cases x) as [[? H]|[[? H]|[? H]]]; rewrite ?H; clear H.

Lemma has_related s x y : related s x y <-> has s (x - y).
Proof.
  by_sign (x - y); destruct s as [[] [] []]; cbn; split; easy || lra.
Qed.

Lemma has_any x : has any_sign x.
Proof. now by_sign x. Qed.

Lemma has_merged every s t x : has (merged every s t) x <-> if every then has s x /\ has t x else has s x \/ has t x.
Proof. destruct s, t, every; by_sign x; apply andb_true_iff || apply orb_true_iff. Qed.

Lemma has_complement s x : has (complement s) x <-> ~ has s x.
Proof. destruct s; by_sign x; rewrite not_true_iff_false; apply negb_true_iff. Qed.

Lemma has_none s x : no_sign s = true -> ~ has s x.
Proof. destruct s as [[] [] []]; try discriminate. now by_sign x. Qed.

Lemma has_sign_of s c : has s (Q2R c) <-> no_sign (merged true s (sign_of c)) = false.
Proof.
  unfold sign_of. pose proof (Q2R_sign c). destruct (Qnum c); by_sign (Q2R c); try lra; now destruct s as [[] [] []].
Qed.

Lemma has_product s t x y : has s x -> has t y -> has (signs_of_product s t) (x * y).
Proof.
  destruct s, t. intros [[? ->]|[[? ->]|[? ->]]] [[? ->]|[[? ->]|[? ->]]]; cbn; rewrite ?orb_true_r;
    [do 2 right | right; left | left | right; left.. | left | right; left | do 2 right]; (split; [nra | easy]).
Qed.

Lemma has_sum s t x y : has s x -> has t y -> has (signs_of_sum s t) (x + y).
Proof.
  destruct s, t. by_sign (x + y); intros [[? ->]|[[? ->]|[? ->]]] [[? ->]|[[? ->]|[? ->]]]; cbn;
    rewrite ?orb_true_r; easy || lra.
Qed.

Lemma has_scaled s k x :
  (0 < k -> has s (k * x) <-> has s x) /\ (k < 0 -> has (mirrored s) (k * x) <-> has s x).
Proof. destruct s. split; intros; by_sign (k * x); by_sign x; easy || nra. Qed.

(* A term, the same for all multiples of p, and how its signs answer to those of p. *)
Definition monic (p : poly) : term * (signs -> signs) :=
  match p with
  | (_, 1%Q) :: _ | [] => (poly_term p, fun s => s)
  | (_, c) :: _ =>
      match Qnum c with
      | Z0 => (poly_term p, fun s => s)
      | Zpos _ => (poly_term (scaled (/ c) p), fun s => s)
      | Zneg _ => (poly_term (scaled (/ c) p), mirrored)
      end
  end.

Definition sign_fact s t :=
  if no_sign s then Truth false else if no_sign (complement s) then Truth true else Bin (Rel s) t zero.
Definition literal s (p : poly) :=
  match as_constant p with
  | Some c => Truth (negb (no_sign (merged true s (sign_of c))))
  | None => let (t, turn) := monic p in sign_fact (turn s) t
  end.

(* A junction is a sorted chain, with the literals of each polynomial merged into one. *)
Definition as_literal f := match f with Bin (Rel s) t (Num 0) => Some (s, t) | _ => None end.
Definition link (every : bool) f rest :=
  match f, rest with
  | Truth b, g | g, Truth b => if eqb b every then g else Truth b
  | _, _ => Bin (Join every) f rest
  end.
Definition place (every : bool) f g rest (later : unit -> term) :=
  let go c same := match c with
    | Eq => link every same rest
    | Datatypes.Lt => link every f (link every g rest)
    | Datatypes.Gt => link every g (later tt)
    end in
  match as_literal f, as_literal g with
  | Some (s, t), Some (s', t') => go (order t t') (sign_fact (merged every s s') t)
  | Some _, None => go Datatypes.Lt f
  | None, Some _ => go Datatypes.Gt f
  | None, None => go (order f g) f
  end.
Fixpoint insert (every : bool) f chain :=
  let alone _ := place every f chain (Truth every) (fun _ => f) in
  match chain with
  | Bin (Join j) g rest => if eqb j every then place every f g rest (fun _ => insert every f rest) else alone tt
  | _ => alone tt
  end.
Fixpoint junction (every : bool) f chain :=
  match f with
  | Bin (Join j) g rest => if eqb j every then insert every g (junction every rest chain) else insert every f chain
  | _ => insert every f chain
  end.
Fixpoint opposite f :=
  match f with
  | Truth b => Truth (negb b)
  | Bin (Rel s) a b => Bin (Rel (complement s)) a b
  | Bin (Join every) a b => junction (negb every) (opposite a) (opposite b)
  | _ => Un Not f
  end.

Fixpoint formula f :=
  match f with
  | Un Not a => opposite (formula a)
  | Bin (Rel s) a b => literal s (plus (normal a) (negated (normal b)))
  | Bin Same u v => literal (Signs false true false) (
      let d := normal_vector (Bin VAdd u (Bin Scale (Num (-1)) v)) in product dot_monomial d d)
  | Bin (Join every) a b => junction every (formula a) (formula b)
  | Bin If a b => junction false (opposite (formula a)) (formula b)
  | Over All body a b =>
      let g := formula body in
      if identical g (Truth true) then g else Gt (Over All g (poly_term (normal a)) (poly_term (normal b))) zero
  | _ => f
  end.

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

(* The terms that are not multiplied out, the possible signs of polynomials, and the open disjunctions. *)
Inductive context := Absurd | Knowing (atoms : list term) (known : table) (open : list term).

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
  match c with Absurd => Absurd | Knowing atoms k open =>
    match as_literal f with
    | Some (s, t) => let left := merged true (signs_in k t) s in
        if no_sign left then Absurd else Knowing atoms (store k t left) open
    | None => Knowing atoms k (f :: open)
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
  | S n, Knowing atoms k open =>
      match review k open open with
      | (kept, []) => Knowing atoms k kept
      | (kept, last) =>
          if existsb (identical (Truth false)) last then Absurd
          else propagate n (fold_left record last (Knowing atoms k kept))
      end
  | _, _ => c
  end.
Definition many := Nat.mul 100 100.
Definition add_formula c f := propagate many (record c f).
Definition add c f := match c with Absurd => c | Knowing atoms _ _ => add_formula c (formula (hide atoms f)) end.
Definition knows c f :=
  match c with
  | Absurd => true
  | Knowing atoms k open => match truth k open (formula (hide atoms f)) with Some true => true | _ => false end
  end.

Section Formulas.
Context {V : inner_product_space} (e : env V).
Notation joined every P Q := (if every then P /\ Q else P \/ Q).

Lemma literal_has s t : holds e (Bin (Rel s) t zero) <-> has s (value e t).
Proof. cbn. now rewrite has_related, Rminus_0_r. Qed.

Lemma as_literal_has f s t : as_literal f = Some (s, t) -> holds e f <-> has s (value e t).
Proof.
  destruct f as [| | | | | |[] a b|]; try discriminate. destruct b as [[[] []]| | | | | | |]; intros [= <- <-].
  apply literal_has.
Qed.

Lemma sign_fact_holds s t : holds e (sign_fact s t) <-> has s (value e t).
Proof.
  unfold sign_fact. destruct (no_sign s) eqn:N; [apply (has_none _ (value e t)) in N; cbn; tauto|].
  destruct (no_sign (complement s)) eqn:A; [|apply literal_has].
  apply (has_none _ (value e t)) in A. rewrite has_complement in A. cbn. tauto.
Qed.

Lemma monic_has p : let (t, turn) := monic p in
  forall s, (has (turn s) (value e t) <-> has s (number e p)) /\ turn (turn s) = s.
Proof.
  assert (Same : forall s, (has s (value e (poly_term p)) <-> has s (number e p)) /\ s = s)
    by now rewrite poly_term_value.
  destruct p as [|[m c] p]; [exact Same|]. unfold monic. set (q := _ :: p) in *. clearbody q.
  pose proof (Q2R_sign c) as S. destruct c as [[|[]|] []]; try exact Same; cbn [Qnum] in *; intros s;
    rewrite poly_term_value, linear_scaled, Q2R_inverse;
    (split; [apply has_scaled; auto using Rinv_0_lt_compat, Rinv_lt_0_compat | now destruct s]).
Qed.

Lemma literal_holds s p : holds e (literal s p) <-> has s (number e p).
Proof.
  unfold literal. destruct as_constant eqn:C.
  - rewrite (as_constant_value e _ _ C), has_sign_of. now destruct no_sign.
  - pose proof (monic_has p) as M. destruct monic. rewrite sign_fact_holds. apply M.
Qed.

Lemma link_holds (every : bool) f g : holds e (link every f g) <-> joined every (holds e f) (holds e g).
Proof.
  assert (Unit : forall (b : bool) h, holds e (if eqb b every then h else Truth b) <->
    joined every (holds e (Truth b)) (holds e h)) by (destruct every, b; cbn; tauto).
  destruct f; try apply Unit; destruct g; try reflexivity; cbn [link]; rewrite Unit;
    clear; destruct every; tauto.
Qed.

Lemma place_holds (every : bool) f g rest later :
  holds e (later tt) <-> joined every (holds e f) (holds e rest) ->
  holds e (place every f g rest later) <-> joined every (holds e f) (joined every (holds e g) (holds e rest)).
Proof.
  intros L. pose proof (link_holds every g rest) as Link. unfold place.
  destruct (as_literal f) as [[s t]|] eqn:F, (as_literal g) as [[s' t']|] eqn:G; try destruct order eqn:E;
    rewrite link_holds; try (destruct every; tauto); apply order_equal in E as <-; [|destruct every; tauto].
  apply as_literal_has in F, G. destruct every; rewrite sign_fact_holds, has_merged, F, G; clear; tauto.
Qed.

Lemma insert_holds (every : bool) f g : holds e (insert every f g) <-> joined every (holds e f) (holds e g).
Proof.
  assert (Alone : forall g,
    holds e (place every f g (Truth every) (fun _ => f)) <-> joined every (holds e f) (holds e g)).
  { intros h. rewrite place_holds; destruct every; cbn; tauto. }
  induction g as [| | | | | |[] a _ b B|]; try apply Alone. cbn [insert].
  destruct (eqb_spec every0 every) as [->|_]; [now apply place_holds | apply Alone].
Qed.

Lemma junction_holds (every : bool) f g : holds e (junction every f g) <-> joined every (holds e f) (holds e g).
Proof.
  induction f as [| | | | | |[] a _ b B|]; try apply insert_holds. cbn [junction].
  destruct (eqb_spec every0 every) as [->|_]; [|apply insert_holds]. rewrite insert_holds. destruct every; cbn; tauto.
Qed.

Lemma opposite_holds f : holds e (opposite f) <-> ~ holds e f.
Proof.
  induction f as [| |[]| | | |[] a A b B|]; try reflexivity; cbn [opposite]; try (cbn; tauto).
  - cbn [holds]. rewrite !has_related. apply has_complement.
  - rewrite junction_holds. destruct every; cbn; rewrite A, B; clear; tauto.
Qed.
End Formulas.

Lemma formula_holds {V : inner_product_space} f : forall e : env V, whole e -> holds e (formula f) <-> holds e f.
Proof.
  induction f as [| | | | |[] a A|[] a A b B|[] body F a _ b _]; intros e W; try reflexivity; cbn [formula].
  - now rewrite opposite_holds, A.
  - rewrite literal_holds, linear_plus, linear_negated, !normal_value by easy. symmetry. apply has_related.
  - set (d := Bin VAdd _ _). destruct (normal_sound d e W) as [_ D].
    rewrite literal_holds, (dot_value _ _ _ _ _ D D), <- (Rminus_0_r (dot _ _)), <- has_related. cbn.
    split; [apply dot_definite | intros ->; rewrite dot_add, dot_scale; ring].
  - rewrite junction_holds. destruct every; now rewrite A, B.
  - rewrite junction_holds, opposite_holds, A, B by easy. cbn. clear. tauto.
  - assert (G : forall k : Z, holds (push k e) (formula body) <-> holds (push k e) body) by auto using whole_push.
    cbv zeta. destruct identical eqn:E.
    + apply identical_equal in E. rewrite E in *. split; [|easy]. intros _ k _. now apply G.
    + etransitivity; [symmetry; apply (holds_value (Over All _ _ _))|]. cbn [holds].
      rewrite !poly_term_value, !normal_value by easy. split; intros H k K; now apply G, H.
Qed.

Section Contexts.
Context {V : inner_product_space} (e : env V).

Fixpoint table_holds k : Prop :=
  match k with Empty => True | Node l t s r => table_holds l /\ has s (value e t) /\ table_holds r end.
Definition satisfies c : Prop :=
  match c with Absurd => False | Knowing atoms k open => table_holds k /\ Forall (holds e) open end.

Lemma signs_in_has k t : table_holds k -> has (signs_in k t) (value e t).
Proof.
  induction k; cbn [signs_in]; [intros; apply has_any|]. intros (L & S & R). destruct order eqn:E; auto.
  now apply order_equal in E as ->.
Qed.

Lemma store_holds k t s : table_holds k -> has s (value e t) -> table_holds (store k t s).
Proof.
  induction k; cbn; [tauto|]. destruct order eqn:E; [apply order_equal in E as <-|..]; cbn; tauto.
Qed.

Lemma truth_holds atoms k open f : satisfies (Knowing atoms k open) ->
  match truth k open f with Some true => holds e f | Some false => ~ holds e f | None => True end.
Proof.
  intros [K O]. rewrite Forall_forall in O.
  set (means g (x : option bool) := match x with Some true => holds e g | Some false => ~ holds e g | _ => True end).
  assert (Listed : forall every g, means g (listed open every g)).
  { intros every g. unfold listed. destruct existsb eqn:E; [|easy].
    apply existsb_exists in E as (h & H%O & <-%identical_equal). destruct every; [now apply opposite_holds | easy]. }
  change (means f (truth k open f)). induction f as [| |[]| | | |[] a A b B|]; try easy; cbn [truth].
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
  { intros g [|atoms k open] C H; [easy|]. destruct C as [K O]. unfold record_part.
    destruct as_literal as [[s t]|] eqn:L; [|split; auto]. apply (as_literal_has e _ _ _ L) in H.
    pose proof (proj2 (has_merged true _ _ _) (conj (signs_in_has k t K) H)) as M. cbv zeta.
    destruct no_sign eqn:N; [exact (has_none _ _ N M) | split; auto using store_holds]. }
  induction f as [| | | | | |[| | | | | | | | |[]|] a A b B|]; try apply Part. intros c C []. cbn. auto.
Qed.

Lemma alternatives_hold atoms k open f : satisfies (Knowing atoms k open) ->
  forall l, alternatives k open f = Some l -> holds e f -> Exists (holds e) l.
Proof.
  intros C. assert (Plain : forall f l,
    match truth k open f with Some true => None | Some false => Some [] | None => Some [f] end = Some l ->
    holds e f -> Exists (holds e) l).
  { intros g l. pose proof (truth_holds _ k open g C). destruct truth as [[]|]; intros [= <-]; auto; easy. }
  induction f as [| | | | | |[| | | | | | | | |[]|] a A b B|]; try apply Plain. cbn [alternatives].
  destruct (alternatives k open a), (alternatives k open b); intros ? [= <-] H. apply Exists_app. destruct H; auto.
Qed.

Lemma review_holds atoms k open todo : satisfies (Knowing atoms k open) -> Forall (holds e) todo ->
  let (kept, last) := review k open todo in Forall (holds e) kept /\ Forall (holds e) last.
Proof.
  intros C. induction 1 as [|f rest F _ IH]; cbn [review]; [auto|]. destruct review, IH.
  destruct alternatives as [[|g []]|] eqn:E; auto; apply (alternatives_hold _ _ _ _ C) in E; try easy.
  apply Exists_cons in E as [|E]; [auto | easy].
Qed.

Lemma propagate_holds n : forall c, satisfies c -> satisfies (propagate n c).
Proof.
  induction n as [|n IH]; intros [|atoms k open] C; try easy. cbn [propagate].
  pose proof (review_holds _ k open open C (proj2 C)) as H. destruct review as [kept last], H as [Kept Last].
  assert (D : satisfies (Knowing atoms k kept)) by (split; [apply C | easy]). destruct last as [|g last]; [easy|].
  destruct existsb eqn:E.
  - apply existsb_exists in E as (h & H & <-%identical_equal). exact (proj1 (Forall_forall _ _) Last _ H).
  - apply IH. clear E. revert D. generalize (Knowing atoms k kept). induction Last; cbn; auto using record_holds.
Qed.

Lemma add_formula_holds c f : satisfies c -> holds e f -> satisfies (add_formula c f).
Proof. intros. now apply propagate_holds, record_holds. Qed.

Lemma add_holds c f : whole e -> satisfies c -> holds e f -> satisfies (add c f).
Proof. intros. destruct c; [easy|]. now apply add_formula_holds, formula_holds, hide_holds. Qed.

Lemma knows_holds c f : whole e -> satisfies c -> knows c f = true -> holds e f.
Proof.
  intros W C. destruct c as [|atoms k open]; [easy|]. cbn [knows].
  pose proof (truth_holds _ k open (formula (hide atoms f)) C).
  destruct truth as [[]|]; try easy. intros _. now apply (hide_holds atoms), formula_holds.
Qed.
End Contexts.
