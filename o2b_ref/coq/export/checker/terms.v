(* Terms as data, their values, and their order. *)

Inductive signs := Signs (negative zero positive : bool).
Inductive sort := Numbers | Arrows | Truths | Mixed.
Inductive domain := OverZ | OverR | OverV.

(* A name is applied to one vector, which only the last six kinds use, and to its indices and arguments. A set is its
   members and its nearest points, a norm comes with its dual, and a matrix is what it and its transpose do. *)
Inductive kind := Integers | Reals | Vectors | Member | Nearest | Length | Dual | Image | Coimage.
(* As keeps one part of a value. Opaque changes nothing in a number, but is an atom of the normal form.
   Outcomes is how many there are, whatever its argument, and Outcome makes one of any number. *)
Inductive unary :=
  As (s : sort) | Neg | Inv | Natural (n : N) | Sqrt | Exp | Log | Abs | Floor | Ceil | Norm | Not | Opaque
| Indicator | Basis | Outcomes | Outcome.
(* Where is a number together with a statement: the body of a supremum. Cell takes a time and an outcome. *)
Inductive binary :=
  Add | Mul | Pow | Extreme (greatest : bool) | Dot | VAdd | Scale | Rel (s : signs) | Same | Join (every : bool) | If
| Where | Cell.
(* Those from Grad to At take a point as their first limit. Limits that a binder does not use are 0. *)
Inductive binder :=
  Sum | VSum | Prod | Greatest | All | Any | Every (d : domain) | Sup (d : domain)
| Grad | Deriv | Differentiable | Derivable | At (d : domain) | Mean | VMean.
(* Bound s n is the variable of the n-th binder around it, counting outwards from 0. *)
Inductive term :=
  Num (q : Q) | Pi | Truth (b : bool) | Dimension | Bound (s : sort) (n : nat)
| Un (o : unary) (a : term) | Bin (o : binary) (a b : term) | Over (o : binder) (body first last : term)
| Name (k : kind) (x : positive) (point : term) (args : list term).

Lemma term_induction (P : term -> Prop) :
  (forall q, P (Num q)) -> P Pi -> (forall b, P (Truth b)) -> P Dimension -> (forall s n, P (Bound s n)) ->
  (forall o a, P a -> P (Un o a)) -> (forall o a, P a -> forall b, P b -> P (Bin o a b)) ->
  (forall o f, P f -> forall a, P a -> forall b, P b -> P (Over o f a b)) ->
  (forall k x a, P a -> forall l, Forall P l -> P (Name k x a l)) -> forall t, P t.
Proof.
  intros N H T D B U I O M. fix IH 1. intros [| | | | | | | |k x a l];
    [apply N | apply H | apply T | apply D | apply B | apply U | apply I | apply O | apply M]; try apply IH.
  induction l; constructor; [apply IH | assumption].
Qed.

Definition num (n : Z) (d : positive) := Num (n # d).
Notation zero := (Num 0).
Notation one := (Num 1).
Notation Number := (As Numbers).
Notation Arrow := (As Arrows).
Notation Index := (Bound Numbers).
Notation Int x := (Name Integers x zero []).
Notation Real x := (Name Reals x zero []).
Notation Le := (Bin (Rel (Signs true true false))).
Notation Lt := (Bin (Rel (Signs true false false))).
Notation Ge := (Bin (Rel (Signs false true true))).
Notation Gt := (Bin (Rel (Signs false false true))).
Notation Equal := (Bin (Rel (Signs false true false))).
Notation Unequal := (Bin (Rel (Signs true false true))).
Notation And := (Bin (Join true)).
Notation Or := (Bin (Join false)).
Notation Implies := (Bin If).
Notation Sub a b := (Bin Add a (Un Neg b)).
Notation Div a b := (Bin Mul a (Un Inv b)).
Notation VSub u v := (Bin VAdd u (Bin Scale (Num (-1)) v)).
Notation Integer a := (Equal (Un Floor a) a).
Notation Forall_ d body := (Over (Every d) body zero zero).

Definition related (s : signs) (x y : R) : Prop :=
  match s with
  | Signs true true true => True | Signs true true false => x <= y
  | Signs true false true => x <> y | Signs true false false => x < y
  | Signs false true true => x >= y | Signs false true false => x = y
  | Signs false false true => x > y | Signs false false false => False
  end.

Definition sort_of_kind k :=
  match k with Member => Truths | Vectors | Nearest | Image | Coimage => Arrows | _ => Numbers end.
Definition sort_of_domain d := match d with OverV => Arrows | _ => Numbers end.
Definition domain_of o :=
  match o with
  | Every d | Sup d => d | Grad | Differentiable | At OverV => OverV | Deriv | Derivable | At _ => OverR
  | Mean | VMean => OverR | _ => OverZ
  end.
Definition sort_of t :=
  match t with
  | Bound s _ | Un (As s) _ => s
  | Name k _ _ _ => sort_of_kind k
  | Un Basis _ | Bin (VAdd | Scale) _ _ | Over (VSum | Grad | VMean) _ _ _ => Arrows
  | Truth _ | Un Not _ | Bin (Rel _ | Same | Join _ | If) _ _ => Truths
  | Over (All | Any | Every _ | Differentiable | Derivable) _ _ _ => Truths
  | Bin Where _ _ => Mixed
  | _ => Numbers
  end.

(* What is the same for all values of the names: the vectors and the outcomes. *)
Record world := World { its_vectors :> space_with_basis; its_outcomes :> probability_space }.

(* Every term has a number, a vector and a proposition as its value. Its sort says which of them counts. *)
Record val (V : Type) := Val { scalar : R; vect : V; prop : Prop }.
Arguments Val {V}. Arguments scalar {V}. Arguments vect {V}. Arguments prop {V}.
Notation of_R x := (Val x vzero False).
Notation of_V u := (Val 0 u False).
Notation of_Prop P := (Val 0 vzero P).
Record env (V : Type) := Env { names : kind -> positive -> V -> list (val V) -> val V; stack : nat -> val V }.
Arguments Env {V}. Arguments names {V}. Arguments stack {V}.

Section Values.
Context {V : world}.
Implicit Types (e : env V) (a b : val V).

Definition with_stack e s := Env (names e) s.
Definition push a e := with_stack e (fun n => match n with O => a | S m => stack e m end).
Definition cast s a : val V :=
  match s with Numbers => of_R (scalar a) | Arrows => of_V (vect a) | Truths => of_Prop (prop a) | Mixed => a end.
Definition carrier d : Type := match d with OverZ => Z | OverR => R | OverV => V end.
Definition element d : carrier d -> val V :=
  match d with OverZ => fun k => of_R (IZR k) | OverR => fun x => of_R x | OverV => fun u => of_V u end.

(* What a name of each kind stands for. Only R^d has to have sets and norms. *)
Definition lawful (name : kind -> V -> val V) :=
  (forall u, integer (scalar (name Integers u))) /\
  is_adjoint (fun u => vect (name Image u)) (fun u => vect (name Coimage u)) /\
  (euclidean V -> is_region (fun u => prop (name Member u)) (fun u => vect (name Nearest u))) /\
  (euclidean V -> is_gauge (fun u => scalar (name Length u)) (fun u => scalar (name Dual u))).
Definition whole e := forall x args, lawful (fun k u => names e k x u args).

Definition unary_value o a : val V :=
  let x := scalar a in
  match o with
  | As s => cast s a | Neg => of_R (- x) | Inv => of_R (/ x) | Natural n => of_R (x ^ N.to_nat n)
  | Sqrt => of_R (sqrt x) | Exp => of_R (exp x) | Log => of_R (ln x) | Abs => of_R (Rabs x) | Floor => of_R (floor x)
  | Ceil => of_R (ceil x) | Norm => of_R (norm (vect a)) | Not => of_Prop (~ prop a) | Opaque => of_R x
  | Indicator => of_R (indicator (prop a)) | Basis => of_V (basis V x)
  | Outcomes => of_R (IZR (outcomes V)) | Outcome => of_R (IZR (outcome_at V x))
  end.
Definition binary_value o a b : val V :=
  match o with
  | Add => of_R (scalar a + scalar b) | Mul => of_R (scalar a * scalar b) | Pow => of_R (power (scalar a) (scalar b))
  | Extreme g => of_R (if g then Rmax (scalar a) (scalar b) else Rmin (scalar a) (scalar b))
  | Dot => of_R (dot (vect a) (vect b))
  | VAdd => of_V (vadd (vect a) (vect b)) | Scale => of_V (vscale (scalar a) (vect b))
  | Rel s => of_Prop (related s (scalar a) (scalar b)) | Same => of_Prop (vect a = vect b)
  | Join every => of_Prop (if every then prop a /\ prop b else prop a \/ prop b)
  | If => of_Prop (prop a -> prop b) | Where => Val (scalar a) vzero (prop b)
  | Cell => of_R (cell V (Int_part (scalar a)) (scalar b))
  end.
Definition binder_value o (f : val V -> val V) a b : val V :=
  match o with
  | Sum => of_R (sum (fun k : Z => scalar (f (of_R (IZR k)))) (scalar a) (scalar b))
  | VSum => of_V (vsum (fun k : Z => vect (f (of_R (IZR k)))) (scalar a) (scalar b))
  | Prod => of_R (prod (fun k : Z => scalar (f (of_R (IZR k)))) (scalar a) (scalar b))
  | Greatest => of_R (max_over (fun k : Z => scalar (f (of_R (IZR k)))) (scalar a) (scalar b))
  | All => of_Prop (forall k : Z, scalar a <= k <= scalar b -> prop (f (of_R (IZR k))))
  | Any => of_Prop (exists k : Z, scalar a <= k <= scalar b /\ prop (f (of_R (IZR k))))
  | Every d => of_Prop (forall x, prop (f (element d x)))
  | Sup d => of_R (sup (fun x => scalar (f (element d x))) (fun x => prop (f (element d x))))
  | Grad => of_V (grad (fun u => scalar (f (of_V u))) (vect a))
  | Deriv => of_R (deriv (fun x => scalar (f (of_R x))) (scalar a))
  | Differentiable => of_Prop (differentiable_at (fun u => scalar (f (of_V u))) (vect a))
  | Derivable => of_Prop (derivable_at (fun x => scalar (f (of_R x))) (scalar a))
  | At d => of_R (scalar (f (cast (sort_of_domain d) a)))
  | Mean => of_R (mean V (fun w => scalar (f (of_R w)))) | VMean => of_V (vmean V (fun w => vect (f (of_R w))))
  end.
(* For a given term this unfolds to the very text of a statement above. *)
Fixpoint eval e t : val V :=
  match t with
  | Num q => of_R (rational q) | Pi => of_R PI | Truth b => of_Prop (if b then True else False)
  | Dimension => of_R (IZR (dimension V)) | Bound s n => cast s (stack e n)
  | Un o a => unary_value o (eval e a)
  | Bin o a b => binary_value o (eval e a) (eval e b)
  | Over o body a b => binder_value o (fun x => eval (push x e) body) (eval e a) (eval e b)
  | Name k x a args => cast (sort_of_kind k) (names e k x (vect (eval e a)) (map (eval e) args))
  end.

Lemma one_sort e t : cast (sort_of t) (eval e t) = eval e t.
Proof. now destruct t as [| | | |[]|[[]| | | | | | | | | | | | | | | |]|[]|[]|[]]. Qed.

Definition similar a b := scalar a = scalar b /\ vect a = vect b /\ (prop a <-> prop b).

Lemma similar_itself a : similar a a.
Proof. easy. Qed.

Lemma similar_through a b c : similar a b -> similar b c -> similar a c.
Proof. unfold similar. intros (-> & -> & ->). easy. Qed.

Lemma unary_similar o a a' : similar a a' -> similar (unary_value o a) (unary_value o a').
Proof.
  intros (N & U & P). destruct o as [[]| | | | | | | | | | | | | | | |]; unfold similar; cbn;
    rewrite ?N, ?U, ?(indicator_iff _ _ P), ?P; easy.
Qed.

Lemma binary_similar o a a' b b' : similar a a' -> similar b b' -> similar (binary_value o a b) (binary_value o a' b').
Proof.
  intros (N & U & P) (M & W & Q). destruct o as [| | | | | | | | |[]| | |]; unfold similar; cbn;
    rewrite ?N, ?U, ?M, ?W, ?P, ?Q; easy.
Qed.

Lemma binder_similar o (f g : val V -> val V) a a' b b' :
  (forall x, similar (f (element (domain_of o) x)) (g (element _ x))) -> similar a a' -> similar b b' ->
  similar (binder_value o f a b) (binder_value o g a' b').
Proof.
  intros H (A & A' & _) (B & _). pose proof (functional_extensionality _ _ (fun x => proj1 (H x))) as N.
  pose proof (functional_extensionality _ _ (fun x => proj1 (proj2 (H x)))) as U.
  pose proof (fun x => proj2 (proj2 (H x))) as P. unfold similar.
  destruct o as [| | | | | | | | | | | |[]| |]; cbn in N, U, P |- *; rewrite ?A, ?A', ?B, ?N, ?U; (split; [|split]);
    try easy; try apply H.
  - split; intros Q k K; now apply P, Q.
  - split; intros (k & K & Q%P); eauto.
  - split; intros Q k; apply P, Q.
  - now apply sup_same.
Qed.
End Values.
Strategy expand
  [eval unary_value binary_value binder_value related rational num push with_stack cast element carrier sort_of_kind].
Notation value e t := (scalar (eval e t)).
Notation arrow e t := (vect (eval e t)).
Notation holds e t := (prop (eval e t)).

(* The order only sorts. All that the proofs need is that it finds no two different terms equal. *)
Notation "c >> d" := (match c with Eq => d | Datatypes.Lt => Datatypes.Lt | Datatypes.Gt => Datatypes.Gt end)
  (at level 60, right associativity).
Definition bit (b : bool) (p : positive) := if b then xI p else xO p.
Definition sort_code s : positive := match s with Numbers => 1 | Arrows => 2 | Truths => 3 | Mixed => 4 end.
Definition kind_code k : positive :=
  match k with
  | Integers => 1 | Reals => 2 | Vectors => 3 | Member => 4 | Nearest => 5 | Length => 6 | Dual => 7 | Image => 8
  | Coimage => 9
  end.
Definition unary_code o : positive :=
  match o with
  | As s => (sort_code s)~0 | Natural n => (N.succ_pos n)~0~1 | Indicator => 3 | Basis => 7 | Neg => 11 | Inv => 15
  | Sqrt => 19 | Exp => 23 | Log => 27 | Abs => 31 | Floor => 35 | Ceil => 39 | Norm => 43 | Not => 47 | Opaque => 51
  | Outcomes => 55 | Outcome => 59
  end.
Definition binary_code o : positive :=
  match o with
  | Add => 1 | Mul => 2 | Pow => 3 | Extreme g => bit g 2 | Dot => 6 | VAdd => 7 | Scale => 8 | Same => 9
  | Join every => bit every 5 | If => 12 | Where => 13 | Cell => 14 | Rel (Signs a b c) => bit a (bit b (bit c 2))
  end.
Definition binder_code o : positive :=
  let over d (p : positive) := match d with OverZ => p~0~0 | OverR => p~0~1 | OverV => p~1~0 end%positive in
  match o with
  | Sum => 1 | VSum => 2 | All => 3 | Prod => 4 | Greatest => 5 | Any => 6 | Grad => 7 | Deriv => 8
  | Differentiable => 9 | Derivable => 10 | Every d => over d 8 | Sup d => over d 9 | At d => over d 10
  | Mean => 11 | VMean => 12
  end%positive.
Definition rank t : positive :=
  match t with
  | Num _ => 1 | Pi => 2 | Truth b => bit b 5 | Name _ _ _ _ => 3 | Bound _ _ => 4 | Un _ _ => 5 | Bin _ _ _ => 6
  | Over _ _ _ _ => 7 | Dimension => 8
  end.
Definition in_turn (order : term -> term -> comparison) :=
  fix lexical (m n : list term) :=
    match m, n with
    | [], [] => Eq | [], _ => Datatypes.Lt | _, [] => Datatypes.Gt | a :: m', b :: n' => order a b >> lexical m' n'
    end.
Fixpoint order s t : comparison :=
  match s, t with
  | Num p, Num q => (Qnum p ?= Qnum q)%Z >> (Qden p ?= Qden q)%positive
  | Bound s m, Bound s' n => (m ?= n)%nat >> (sort_code s ?= sort_code s')%positive
  | Un o a, Un o' a' => (unary_code o ?= unary_code o')%positive >> order a a'
  | Bin o a b, Bin o' a' b' => order a a' >> (binary_code o ?= binary_code o')%positive >> order b b'
  | Over o f a b, Over o' f' a' b' =>
      (binder_code o ?= binder_code o')%positive >> order f f' >> order a a' >> order b b'
  | Name k x a l, Name k' x' a' l' =>
      (x ?= x')%positive >> (kind_code k ?= kind_code k')%positive >> in_turn order l l' >> order a a'
  | _, _ => (rank s ?= rank t)%positive
  end.
Definition identical s t := match order s t with Eq => true | _ => false end.

Lemma both_equal c d : c >> d = Eq -> c = Eq /\ d = Eq.
Proof. now destruct c. Qed.

Lemma sort_code_equal s s' : sort_code s = sort_code s' -> s = s'.
Proof. now destruct s, s'. Qed.

Lemma unary_code_equal o o' : (unary_code o ?= unary_code o')%positive = Eq -> o = o'.
Proof.
  intros H%Pos.compare_eq. destruct o, o'; try discriminate H; try reflexivity; injection H as H.
  - now rewrite (sort_code_equal _ _ H).
  - now rewrite <- (N.pos_pred_succ n), H, N.pos_pred_succ.
Qed.

Lemma code_equal {A} (code : A -> positive) all : (forall o, find (fun x => Pos.eqb (code x) (code o)) all = Some o) ->
  forall o o', (code o ?= code o')%positive = Eq -> o = o'.
Proof. intros D o o' H%Pos.compare_eq. pose proof (D o) as E. rewrite H, D in E. congruence. Qed.

Lemma binary_code_equal o o' : (binary_code o ?= binary_code o')%positive = Eq -> o = o'.
Proof.
  apply (code_equal _ ([Add; Mul; Pow; Dot; VAdd; Scale; Same; If; Where;
    Cell] ++ flat_map (fun a => Extreme a :: Join a ::
    flat_map (fun b => [Rel (Signs a b true); Rel (Signs a b false)]) [true; false]) [true; false])).
  intros [| | |[]| | | |[[] [] []]| |[]| | |]; reflexivity.
Qed.

Lemma binder_code_equal o o' : (binder_code o ?= binder_code o')%positive = Eq -> o = o'.
Proof.
  apply (code_equal _ ([Sum; VSum; Prod; Greatest; All; Any; Grad; Deriv; Differentiable; Derivable; Mean; VMean] ++
    flat_map (fun d => [Every d; Sup d; At d]) [OverZ; OverR; OverV])).
  intros []; try destruct d; reflexivity.
Qed.

Lemma kind_code_equal k k' : (kind_code k ?= kind_code k')%positive = Eq -> k = k'.
Proof. now destruct k, k'. Qed.

Lemma in_turn_equal m : Forall (fun s => forall t, order s t = Eq -> s = t) m -> forall n, in_turn order m n = Eq ->
  m = n.
Proof. induction 1; intros [] E; try easy. apply both_equal in E as []. f_equal; auto. Qed.

Lemma order_equal s : forall t, order s t = Eq -> s = t.
Proof.
  induction s as [[n d]| |[]| | | | | |] using term_induction; intros [[m c]| |[]| | | | | |] E; try discriminate E;
    try reflexivity;
    cbn [order Qnum Qden] in E; repeat (apply both_equal in E; destruct E as [? E]); f_equal;
    auto using Pos.compare_eq, Nat.compare_eq, unary_code_equal, binary_code_equal, binder_code_equal, kind_code_equal,
      sort_code_equal, in_turn_equal.
  f_equal; auto using Pos.compare_eq, Z.compare_eq.
Qed.

Lemma identical_equal s t : identical s t = true -> s = t.
Proof. unfold identical. destruct order eqn:E; try easy. now apply order_equal in E. Qed.
