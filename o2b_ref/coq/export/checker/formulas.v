(* Formulas in normal form: sorted junctions of statements about the sign of a polynomial. *)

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

Section Formulas.
Context {V : world} (e : env V).
Notation joined every P Q := (if every then P /\ Q else P \/ Q).

Lemma literal_has s t : holds e (Bin (Rel s) t zero) <-> has s (value e t).
Proof. cbn. now rewrite has_related, Rminus_0_r. Qed.

Lemma as_literal_has f s t : as_literal f = Some (s, t) -> holds e f <-> has s (value e t).
Proof.
  destruct f as [| | | | | |[] a b| |]; try discriminate. destruct b as [[[] []]| | | | | | | |]; intros [= <- <-].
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
    rewrite link_holds; try (clear - L Link; destruct every; tauto); apply order_equal in E as <-;
    [|clear - Link; destruct every; tauto].
  apply as_literal_has in F, G. destruct every; rewrite sign_fact_holds, has_merged, F, G; clear; tauto.
Qed.

Lemma insert_holds (every : bool) f g : holds e (insert every f g) <-> joined every (holds e f) (holds e g).
Proof.
  assert (Alone : forall g,
    holds e (place every f g (Truth every) (fun _ => f)) <-> joined every (holds e f) (holds e g)).
  { intros h. rewrite place_holds; destruct every; cbn; tauto. }
  induction g as [| | | | | |[] a _ b B| |]; try apply Alone. cbn [insert].
  destruct (eqb_spec every0 every) as [->|_]; [now apply place_holds | apply Alone].
Qed.

Lemma junction_holds (every : bool) f g : holds e (junction every f g) <-> joined every (holds e f) (holds e g).
Proof.
  induction f as [| | | | | |[] a _ b B| |]; try apply insert_holds. cbn [junction].
  destruct (eqb_spec every0 every) as [->|_]; [|apply insert_holds]. rewrite insert_holds. destruct every; cbn; tauto.
Qed.

Lemma opposite_holds f : holds e (opposite f) <-> ~ holds e f.
Proof.
  induction f as [| |[]| | | |[] a A b B| |]; try reflexivity; cbn [opposite]; try (cbn; tauto).
  - cbn [eval binary_value prop]. rewrite !has_related. apply has_complement.
  - rewrite junction_holds. destruct every; cbn; rewrite A, B; clear; tauto.
Qed.
End Formulas.
