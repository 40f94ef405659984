(* Terms as data, their values, their order, and substitution. *)

Inductive signs := Signs (negative zero positive : bool).

(* Real and Vector take an element of a sequence; a plain variable ignores its index. Number and Arrow change nothing
   in a number and in a vector. Nor does Opaque in a number, but it is an atom of the normal form. *)
Inductive unary :=
  Real (x : positive) | Vector (x : positive) | Number | Arrow | Neg | Inv | Natural (n : N)
| Sqrt | Exp | Log | Abs | Floor | Ceil | Norm | Not | Opaque.
Inductive binary :=
  Add | Mul | Pow | Extreme (greatest : bool) | Dot | VAdd | Scale | Rel (s : signs) | Same | Join (every : bool) | If.
Inductive binder := Sum | VSum | All.
(* Bound n is the index of the n-th binder around it, counting outwards from 0. *)
Inductive term :=
  Num (q : Q) | Pi | Truth (b : bool) | Int (x : positive) | Bound (n : nat)
| Un (o : unary) (a : term) | Bin (o : binary) (a b : term) | Over (o : binder) (body first last : term).

Definition num (n : Z) (d : positive) := Num (n # d).
Notation zero := (Num 0).
Notation one := (Num 1).
Notation Le := (Bin (Rel (Signs true true false))).
Notation Lt := (Bin (Rel (Signs true false false))).
Notation Ge := (Bin (Rel (Signs false true true))).
Notation Gt := (Bin (Rel (Signs false false true))).
Notation Equal := (Bin (Rel (Signs false true false))).
Notation Unequal := (Bin (Rel (Signs true false true))).
Notation And := (Bin (Join true)).
Notation Or := (Bin (Join false)).
Notation Sub a b := (Bin Add a (Un Neg b)).
Notation Div a b := (Bin Mul a (Un Inv b)).
Notation Integer a := (Equal (Un Floor a) a).

Definition related (s : signs) (x y : R) : Prop :=
  match s with
  | Signs true true true => True | Signs true true false => x <= y
  | Signs true false true => x <> y | Signs true false false => x < y
  | Signs false true true => x >= y | Signs false true false => x = y
  | Signs false false true => x > y | Signs false false false => False
  end.

Record env (V : Type) :=
  Env { ints : positive -> R; reals : positive -> R -> R; vectors : positive -> R -> V; stack : nat -> R }.
Arguments Env {V}. Arguments ints {V}. Arguments reals {V}. Arguments vectors {V}. Arguments stack {V}.

Section Values.
Context {V : inner_product_space}.
Implicit Types e : env V.

Definition with_stack e s := Env (ints e) (reals e) (vectors e) s.
Definition push (x : R) e := with_stack e (fun n => match n with O => x | S m => stack e m end).
Definition whole e := (forall x, integer (ints e x)) /\ (forall n, integer (stack e n)).

(* Every term has a number and a vector as its value. One of the two is 0. *)
Definition unary_value e o (x : R) (u : V) : R * V :=
  match o with
  | Real a => (reals e a x, vzero) | Vector a => (0, vectors e a x) | Number => (x, vzero) | Arrow => (0, u)
  | Neg => (- x, vzero) | Inv => (/ x, vzero) | Natural n => (x ^ N.to_nat n, vzero) | Sqrt => (sqrt x, vzero)
  | Exp => (exp x, vzero) | Log => (ln x, vzero) | Abs => (Rabs x, vzero) | Floor => (floor x, vzero)
  | Ceil => (ceil x, vzero) | Norm => (norm u, vzero) | Not => (indicator (~ 0 < x), vzero)
  | Opaque => (x, vzero)
  end.
Definition binary_value o (x y : R) (u v : V) : R * V :=
  match o with
  | Add => (x + y, vzero) | Mul => (x * y, vzero) | Pow => (power x y, vzero)
  | Extreme g => (if g then Rmax x y else Rmin x y, vzero) | Dot => (dot u v, vzero)
  | VAdd => (0, vadd u v) | Scale => (0, vscale x v)
  | Rel s => (indicator (related s x y), vzero) | Same => (indicator (u = v), vzero)
  | Join every => (indicator (if every then 0 < x /\ 0 < y else 0 < x \/ 0 < y), vzero)
  | If => (indicator (0 < x -> 0 < y), vzero)
  end.
Definition binder_value o (f : Z -> R * V) (first last : R) : R * V :=
  match o with
  | Sum => (sum (fun k => fst (f k)) first last, vzero)
  | VSum => (0, vsum (fun k => snd (f k)) first last)
  | All => (indicator (forall k : Z, first <= k <= last -> 0 < fst (f k)), vzero)
  end.
Fixpoint eval e t : R * V :=
  match t with
  | Num q => (rational q, vzero) | Pi => (PI, vzero) | Truth b => (indicator (if b then True else False), vzero)
  | Int x => (ints e x, vzero) | Bound n => (stack e n, vzero)
  | Un o a => unary_value e o (fst (eval e a)) (snd (eval e a))
  | Bin o a b => binary_value o (fst (eval e a)) (fst (eval e b)) (snd (eval e a)) (snd (eval e b))
  | Over o body a b => binder_value o (fun k => eval (push k e) body) (fst (eval e a)) (fst (eval e b))
  end.

(* For a given term this unfolds to the very proposition that a statement above spells out. *)
Fixpoint holds e t : Prop :=
  match t with
  | Truth b => if b then True else False
  | Un Not a => ~ holds e a
  | Bin (Rel s) a b => related s (fst (eval e a)) (fst (eval e b))
  | Bin Same a b => snd (eval e a) = snd (eval e b)
  | Bin (Join every) a b => if every then holds e a /\ holds e b else holds e a \/ holds e b
  | Bin If a b => holds e a -> holds e b
  | Over All body a b => forall k : Z, fst (eval e a) <= k <= fst (eval e b) -> holds (push k e) body
  | _ => 0 < fst (eval e t)
  end.

Lemma holds_value t : forall e, holds e t <-> 0 < fst (eval e t).
Proof.
  induction t as [| | | | |[] a A|[| | | | | | | | |[]|] a A b B|[] body A a _ b _]; intros e; try reflexivity;
    cbn; rewrite indicator_true, <- ?A, <- ?B; try reflexivity.
  split; intros H k K; now apply A, H.
Qed.

Lemma holds_same e t e' t' : eval e t = eval e' t' -> holds e t <-> holds e' t'.
Proof. rewrite !holds_value. now intros ->. Qed.

Lemma whole_push (k : Z) e : whole e -> whole (push k e).
Proof. intros [I S]. split; [easy|]. intros []; [apply integer_IZR | apply S]. Qed.
End Values.
Strategy expand [eval holds unary_value binary_value binder_value related rational num push with_stack].
Notation value e t := (fst (eval e t)).
Notation arrow e t := (snd (eval e t)).

(* The order only sorts. All that the proofs need is that it finds no two different terms equal. *)
Notation "c >> d" := (match c with Eq => d | Datatypes.Lt => Datatypes.Lt | Datatypes.Gt => Datatypes.Gt end)
  (at level 60, right associativity).
Definition bit (b : bool) (p : positive) := if b then xI p else xO p.
Definition unary_code o : positive :=
  match o with
  | Real x => x~0~0 | Vector x => x~1~0 | Natural n => (N.succ_pos n)~0~1 | Number => 3 | Arrow => 7 | Neg => 11
  | Inv => 15 | Sqrt => 19 | Exp => 23 | Log => 27 | Abs => 31 | Floor => 35 | Ceil => 39 | Norm => 43 | Not => 47
  | Opaque => 51
  end.
Definition binary_code o : positive :=
  match o with
  | Add => 1 | Mul => 2 | Pow => 3 | Extreme g => bit g 2 | Dot => 6 | VAdd => 7 | Scale => 8 | Same => 9
  | Join every => bit every 5 | If => 12 | Rel (Signs a b c) => bit a (bit b (bit c 2))
  end.
Definition binder_code o : positive := match o with Sum => 1 | VSum => 2 | All => 3 end.
Definition rank t : positive :=
  match t with
  | Num _ => 1 | Pi => 2 | Truth b => bit b 5 | Int _ => 3 | Bound _ => 4 | Un _ _ => 5 | Bin _ _ _ => 6 | _ => 7
  end.
Fixpoint order s t : comparison :=
  match s, t with
  | Num p, Num q => (Qnum p ?= Qnum q)%Z >> (Qden p ?= Qden q)%positive
  | Int x, Int y => (x ?= y)%positive
  | Bound m, Bound n => (m ?= n)%nat
  | Un o a, Un o' a' => (unary_code o ?= unary_code o')%positive >> order a a'
  | Bin o a b, Bin o' a' b' => order a a' >> (binary_code o ?= binary_code o')%positive >> order b b'
  | Over o f a b, Over o' f' a' b' =>
      (binder_code o ?= binder_code o')%positive >> order f f' >> order a a' >> order b b'
  | _, _ => (rank s ?= rank t)%positive
  end.
Definition identical s t := match order s t with Eq => true | _ => false end.

Lemma both_equal c d : c >> d = Eq -> c = Eq /\ d = Eq.
Proof. now destruct c. Qed.

Lemma unary_code_equal o o' : (unary_code o ?= unary_code o')%positive = Eq -> o = o'.
Proof.
  intros H%Pos.compare_eq. destruct o, o'; try discriminate H; try reflexivity; injection H as H; try congruence.
  now rewrite <- (N.pos_pred_succ n), H, N.pos_pred_succ.
Qed.

Lemma binary_code_equal o o' : (binary_code o ?= binary_code o')%positive = Eq -> o = o'.
Proof.
  pose (all := [Add; Mul; Pow; Dot; VAdd; Scale; Same; If] ++ flat_map (fun a => Extreme a :: Join a ::
    flat_map (fun b => [Rel (Signs a b true); Rel (Signs a b false)]) [true; false]) [true; false]).
  assert (D : forall o, find (fun x => Pos.eqb (binary_code x) (binary_code o)) all = Some o).
  { intros [| | |[]| | | |[[] [] []]| |[]|]; reflexivity. }
  intros H%Pos.compare_eq. pose proof (D o) as E. rewrite H, D in E. congruence.
Qed.

Lemma order_equal s : forall t, order s t = Eq -> s = t.
Proof.
  induction s as [[n d]| |[]| | | | |]; intros [[m c]| |[]| | | | |] H; try discriminate H; try reflexivity;
    cbn [order Qnum Qden] in H; repeat (apply both_equal in H; destruct H as [? H]); f_equal;
    auto using Pos.compare_eq, Nat.compare_eq, unary_code_equal, binary_code_equal.
  - f_equal; auto using Pos.compare_eq, Z.compare_eq.
  - now destruct o, o0.
Qed.

Lemma identical_equal s t : identical s t = true -> s = t.
Proof. unfold identical. destruct order eqn:E; try easy. now apply order_equal in E. Qed.

(* Rewrites the variables and the elements in a term. f is told how many binders stand around each. *)
Fixpoint rewrite_names (f : nat -> term -> term) (d : nat) t :=
  match t with
  | Int _ | Bound _ => f d t
  | Un (Real _ as o) a | Un (Vector _ as o) a => f d (Un o (rewrite_names f d a))
  | Un o a => Un o (rewrite_names f d a)
  | Bin o a b => Bin o (rewrite_names f d a) (rewrite_names f d b)
  | Over o body a b => Over o (rewrite_names f (S d) body) (rewrite_names f d a) (rewrite_names f d b)
  | _ => t
  end.
Definition on_indices (f : nat -> nat -> term) :=
  rewrite_names (fun d t => match t with Bound n => f d n | _ => t end) 0.
(* Makes room for k more binders, outside the term's own first `own` indices. *)
Definition lift (own k : nat) := on_indices (fun d n => Bound (if n <? d + own then n else n + k)%nat).
(* A binder's body at the index k. *)
Definition instance (k : term) :=
  on_indices (fun d n =>
    match (n ?= d)%nat with Eq => Un Number (lift 0 d k) | Datatypes.Lt => Bound n | _ => Bound (pred n) end).

(* The term for a sequence has Bound 0 as its index. *)
Record substitution := { for_ints : list (positive * term); for_reals : list (positive * term);
  for_vectors : list (positive * term) }.
Fixpoint look_up {A} x (l : list (positive * term)) (found : term -> A) (missing : A) :=
  match l with [] => missing | (y, t) :: rest => if Pos.eqb x y then found t else look_up x rest found missing end.
Definition substitute s :=
  rewrite_names (fun d t =>
    match t with
    | Int x => look_up x (for_ints s) (fun v => Un Number (lift 0 d v)) t
    | Un (Real x) i => look_up x (for_reals s) (fun v => Un Number (instance i (lift 1 d v))) t
    | Un (Vector x) i => look_up x (for_vectors s) (fun v => Un Arrow (instance i (lift 1 d v))) t
    | _ => t
    end) 0.

Fixpoint absent (x : positive) t : bool :=
  match t with
  | Int y => negb (Pos.eqb y x)
  | Un o a => match o with Real y => negb (Pos.eqb y x) | _ => true end && absent x a
  | Bin _ a b => absent x a && absent x b
  | Over _ body a b => absent x body && absent x a && absent x b
  | _ => true
  end.

Section Substitution.
Context {V : inner_product_space}.
Implicit Types e : env V.

Lemma rewrite_names_value f (linked : nat -> env V -> env V -> Prop) :
  (forall d e e' x, linked d e e' -> linked (S d) (push x e) (push x e')) ->
  (forall d e e', linked d e e' ->
    (forall x, eval e (f d (Int x)) = (ints e' x, vzero)) /\
    (forall n, eval e (f d (Bound n)) = (stack e' n, vzero)) /\
    (forall x i, eval e (f d (Un (Real x) i)) = (reals e' x (value e i), vzero)) /\
    (forall x i, eval e (f d (Un (Vector x) i)) = (0, vectors e' x (value e i)))) ->
  forall t d e e', linked d e e' -> eval e (rewrite_names f d t) = eval e' t.
Proof.
  intros Under Names. induction t as [| | | | |o a A|o a A b B|o body F a A b B]; intros d e e' L;
    destruct (Names d e e' L) as (I & S & X & U); try reflexivity; [apply I | apply S | | |].
  - destruct o; cbn [rewrite_names]; rewrite ?X, ?U; cbn [eval]; now rewrite (A d e e').
  - cbn. now rewrite (A d e e'), (B d e e').
  - cbn. rewrite (A d e e'), (B d e e') by easy. f_equal. extensionality k. auto.
Qed.

Lemma on_indices_value f (linked : nat -> (nat -> R) -> (nat -> R) -> Prop) :
  (forall d e e' x, linked d (stack e) (stack e') -> linked (S d) (stack (push x e)) (stack (push x e'))) ->
  (forall d e s n, linked d (stack e) s -> eval e (f d n) = (s n, vzero)) ->
  forall t e s, linked O (stack e) s -> eval e (on_indices f t) = eval (with_stack e s) t.
Proof.
  intros Under Index t e s L.
  apply (rewrite_names_value _ (fun d e e' => e' = with_stack e (stack e') /\ linked d (stack e) (stack e'))).
  - intros d a b x [E H]. split; [now rewrite E | auto].
  - intros d a b [-> H]. cbn. auto.
  - easy.
Qed.

Lemma lift_value own k t e s :
  (forall n, s n = stack e (if n <? own then n else n + k)%nat) -> eval e (lift own k t) = eval (with_stack e s) t.
Proof.
  apply (on_indices_value _ (fun d s s' => forall n, s' n = s (if n <? d + own then n else n + k)%nat)).
  - intros d a b x H [|n]; [easy|]. cbn [stack push with_stack]. rewrite H.
    change (S n <? S d + own)%nat with (n <? d + own)%nat. now destruct Nat.ltb.
  - intros d a s' n H. now rewrite H.
Qed.

Lemma with_own_stack e : with_stack e (stack e) = e.
Proof. now destruct e. Qed.

Lemma lift_once x t e : eval (push x e) (lift 0 1 t) = eval e t.
Proof. rewrite (lift_value _ _ _ _ (stack e)); [now destruct e|]. intros n. cbn. now rewrite Nat.add_1_r. Qed.

Lemma instance_value k t e : eval e (instance k t) = eval (push (value e k) e) t.
Proof.
  (* The value of k depends on the other names too, so they are part of the link. *)
  apply (rewrite_names_value _ (fun d a b =>
    a = with_stack e (stack a) /\ b = with_stack e (stack b) /\ (forall n, stack e n = stack a (n + d)) /\
    forall n, stack b n =
      match (n ?= d)%nat with Eq => value e k | Datatypes.Lt => stack a n | _ => stack a (pred n) end)).
  - intros d a b x (A & B & Outer & Inner). repeat split; [now rewrite A | now rewrite B | |].
    + intros n. rewrite Nat.add_succ_r. apply Outer.
    + intros [|n]; [easy|]. cbn. rewrite Inner. destruct (Nat.compare_spec n d); try easy. now destruct n.
  - intros d a b (A & B & Outer & Inner). repeat split; try (rewrite A, B; reflexivity).
    intros n. rewrite Inner. destruct Nat.compare; try reflexivity.
    cbn [eval unary_value]. rewrite (lift_value _ _ _ _ (stack e)) by apply Outer. rewrite A. now destruct e.
  - repeat split; [now destruct e | intros; now rewrite Nat.add_0_r | now intros []].
Qed.

Definition after s e := Env
  (fun x => look_up x (for_ints s) (fun v => value e v) (ints e x))
  (fun x i => look_up x (for_reals s) (fun v => value (push i e) v) (reals e x i))
  (fun x i => look_up x (for_vectors s) (fun v => arrow (push i e) v) (vectors e x i))
  (stack e).

Lemma substitute_value s t e : eval e (substitute s t) = eval (after s e) t.
Proof.
  apply (rewrite_names_value _ (fun d a b =>
    a = with_stack e (stack a) /\ b = with_stack (after s e) (stack a) /\ forall n, stack e n = stack a (n + d))).
  - intros d a b x (A & -> & Outer). repeat split; [now rewrite A|]. intros n. rewrite Nat.add_succ_r. apply Outer.
  - intros d a b (A & -> & Outer).
    assert (Element : forall i v, eval a (instance i (lift 1 d v)) = eval (push (value a i) e) v).
    { intros. rewrite instance_value, (lift_value _ _ _ _ (stack (push (value a i) e))).
      - generalize (value a i). now rewrite A.
      - intros [|n]; [easy | apply Outer]. }
    repeat split; intros; cbn [after with_stack ints reals vectors].
    + induction (for_ints s) as [|[y v] l]; cbn [look_up]; [now rewrite A | destruct Pos.eqb; [|easy]].
      cbn [eval unary_value]. rewrite (lift_value _ _ _ _ (stack e)) by apply Outer. rewrite A. now destruct e.
    + induction (for_reals s) as [|[y v] l]; cbn [look_up]; [now rewrite A | destruct Pos.eqb; [|easy]].
      cbn [eval unary_value]. now rewrite Element.
    + induction (for_vectors s) as [|[y v] l]; cbn [look_up]; [now rewrite A | destruct Pos.eqb; [|easy]].
      cbn [eval unary_value]. now rewrite Element.
  - repeat split; [now destruct e | intros; now rewrite Nat.add_0_r].
Qed.

Lemma instance_holds k t e : holds e (instance k t) <-> holds (push (value e k) e) t.
Proof. apply holds_same, instance_value. Qed.

Lemma substitute_holds s t e : holds e (substitute s t) <-> holds (after s e) t.
Proof. apply holds_same, substitute_value. Qed.

(* Gives the name x a value: v as a real, and its whole part as an integer. *)
Definition assign x (v : R) e := Env
  (fun y => if Pos.eqb y x then floor v else ints e y)
  (fun y i => if Pos.eqb y x then v else reals e y i) (vectors e) (stack e).

Lemma whole_assign x v e : whole e -> whole (assign x v e).
Proof. intros [I S]. split; [|easy]. intros y. cbn. destruct Pos.eqb; [apply integer_IZR | easy]. Qed.

Lemma absent_value x v t : forall e, absent x t = true -> eval (assign x v e) t = eval e t.
Proof.
  induction t as [| | | | |o a A|o a A b B|o body F a A b B]; intros e H; try reflexivity; cbn in *;
    repeat (apply andb_prop in H; destruct H as [H ?]); rewrite ?A, ?B by easy; try reflexivity.
  - now destruct Pos.eqb.
  - destruct o; try reflexivity. cbn. now destruct Pos.eqb.
  - f_equal. extensionality k. now apply (F (push k e)).
Qed.

Definition at_point x (a : term) := substitute (Build_substitution [(x, Un Floor a)] [(x, lift 0 1 a)] []).

Lemma at_point_value x a t e : eval e (at_point x a t) = eval (assign x (value e a) e) t.
Proof.
  unfold at_point. rewrite substitute_value. f_equal. unfold after, assign. f_equal.
  extensionality y. extensionality i. cbn [look_up for_reals]. now rewrite lift_once.
Qed.
End Substitution.
