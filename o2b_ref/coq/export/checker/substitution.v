(* Terms in the place of bound variables and of names. *)

(* Rewrites the bound variables and the names in a term. Each function is told how many binders stand around. *)
Definition rewritten (on_bound : nat -> sort -> nat -> term) (on_name :
  nat -> kind -> positive -> term -> list term -> term) :=
  fix go d t :=
    match t with
    | Bound s n => on_bound d s n
    | Un o a => Un o (go d a)
    | Bin o a b => Bin o (go d a) (go d b)
    | Over o body a b => Over o (go (S d) body) (go d a) (go d b)
    | Name k x a args => on_name d k x (go d a) (map (go d) args)
    | _ => t
    end.
Definition on_outer (f : nat -> sort -> nat -> term) :=
  rewritten (fun d s n => if (n <? d)%nat then Bound s n else f d s (n - d)%nat) (fun _ => Name) 0%nat.
(* Makes room for k more binders. *)
Definition lift (k : nat) t := match k with O => t | _ => on_outer (fun d s n => Bound s (n + k + d)) t end.
Definition coerced s t := match t with Bound Mixed n => Bound s n | _ => Un (As s) t end.
(* Puts `f n` for the n-th variable that the term itself does not bind. *)
Definition rebind (f : nat -> term) := on_outer (fun d s n => coerced s (lift d (f n))).
(* A binder's body at k, which has the sort s. *)
Definition instance s (k : term) := rebind (fun n => match n with O => Un (As s) k | S m => Bound Mixed m end).

(* For a name, how many indices and arguments it has, and the term for each of its kinds. In that term the name's vector
   is variable 0, and the indices and arguments follow. *)
Definition substitution := positive -> kind -> option (nat * term).
Definition substitute (s : substitution) :=
  rewritten (fun _ => Bound) (fun d k x a args =>
    match s x k with
    | Some (n, body) => Un (As (sort_of_kind k)) (rebind (fun i =>
        match i with O => Un Arrow a | S j =>
          if (j <? n)%nat then nth j args zero else Bound Mixed (j - n + d) end) body)
    | None => Name k x a args
    end) 0%nat.
Definition at_point x (a : term) :=
  substitute (fun y k => if Pos.eqb y x then
    match k with
    | Integers => Some (O, lift 1 (Un Floor a)) | Reals | Vectors => Some (O, lift 1 a) | _ => None
    end else None).

Fixpoint absent (x : positive) t : bool :=
  match t with
  | Un _ a => absent x a
  | Bin _ a b => absent x a && absent x b
  | Over _ body a b => absent x body && absent x a && absent x b
  | Name _ y a args => negb (Pos.eqb y x) && absent x a && forallb (absent x) args
  | _ => true
  end.

(* Applies f to each subterm but the inputs of names, inner ones first. It `enters` only some binders. *)
Definition bottom_up (enters : binder -> bool) (f : term -> term) :=
  fix go t := f
    match t with
    | Un o a => Un o (go a)
    | Bin o a b => Bin o (go a) (go b)
    | Over o body a b => Over o (if enters o then go body else body) (go a) (go b)
    | Name k x a args => Name k x (go a) args
    | _ => t
    end.

Section Substitution.
Context {V : world}.
Implicit Types e : env V.

Lemma map_same e e' (f : term -> term) l :
  Forall (fun t => eval e (f t) = eval e' t) l -> map (eval e) (map f l) = map (eval e') l.
Proof. induction 1; cbn; congruence. Qed.

Lemma bottom_up_value enters f (P : env V -> Prop) : (forall e a, P e -> P (push a e)) ->
  (forall e t, P e -> similar (eval e (f t)) (eval e t)) -> forall t e, P e ->
    similar (eval e (bottom_up enters f t)) (eval e t).
Proof.
  intros Under Same. induction t; intros e H; cbn [bottom_up]; (eapply similar_through; [now apply Same|]); cbn [eval];
    try destruct (enters o); auto using similar_itself, unary_similar, binary_similar, binder_similar.
  now rewrite (proj1 (proj2 (IHt e H))).
Qed.

Lemma rewritten_value on_bound on_name (linked : nat -> env V -> env V -> Prop) :
  (forall d e e' x, linked d e e' -> linked (S d) (push x e) (push x e')) ->
  (forall d e e' s n, linked d e e' -> eval e (on_bound d s n) = cast s (stack e' n)) ->
  (forall d e e' k x a l, linked d e e' ->
    eval e (on_name d k x a l) = cast (sort_of_kind k) (names e' k x (arrow e a) (map (eval e) l))) ->
  forall t d e e', linked d e e' -> eval e (rewritten on_bound on_name d t) = eval e' t.
Proof.
  intros Under Bounds Names.
  induction t as [| | | | |o a A|o a A b B|o body F a A b B|k x a A l L] using term_induction;
    intros d e e' H; cbn [rewritten]; rewrite ?(Names d e e') by easy; cbn [eval];
    rewrite ?(A d e e'), ?(B d e e') by easy; auto.
  - f_equal. extensionality v. auto.
  - rewrite (map_same e e'); [easy|]. revert L. apply Forall_impl. auto.
Qed.

(* The same names, under d more binders. *)
Definition inside_of d e e' := names e' = names e /\ forall n, stack e' (n + d) = stack e n.

Lemma inside_push d e e' x : inside_of d e e' -> inside_of (S d) e (push x e').
Proof. intros [N S]. split; [easy|]. intros n. rewrite Nat.add_succ_r. apply S. Qed.

Lemma inside_itself e : inside_of 0 e e.
Proof. split; [easy|]. intros. now rewrite Nat.add_0_r. Qed.

Lemma on_outer_value f t e outer :
  (forall d e' s n, inside_of d e e' -> eval e' (f d s n) = cast s (outer n)) ->
  eval e (on_outer f t) = eval (with_stack e outer) t.
Proof.
  intros H. apply (rewritten_value _ _ (fun d a b => inside_of d e a /\ names b = names e /\
    forall n, stack b n = if (n <? d)%nat then stack a n else outer (n - d)%nat)).
  - intros d a b x (I & N & S). split; [now apply inside_push|]. split; [easy|]. intros [|n]; [easy | apply S].
  - intros d a b s n (I & _ & ->). destruct Nat.ltb; auto.
  - intros d a b k x p l ([A _] & -> & _). now rewrite <- A.
  - split; [apply inside_itself|]. split; [easy|]. intros n. now rewrite Nat.sub_0_r.
Qed.

Lemma lift_value k t e e' : inside_of k e e' -> eval e' (lift k t) = eval e t.
Proof.
  intros [N S]. replace e with (with_stack e' (fun n => stack e' (n + k))).
  - destruct k; [|apply on_outer_value; intros d a s n [_ H]; cbn [eval]; now rewrite H].
    destruct e' as [m s]. unfold with_stack. cbn. do 2 f_equal. extensionality n. now rewrite Nat.add_0_r.
  - destruct e. unfold with_stack. f_equal; [easy | now extensionality n].
Qed.

Lemma lift_once x t e : eval (push x e) (lift 1 t) = eval e t.
Proof. apply lift_value, inside_push, inside_itself. Qed.

Lemma coerced_value s t e : eval e (coerced s t) = cast s (eval e t).
Proof. now destruct t as [| | | |[]| | | |]. Qed.

Lemma rebind_value f t e : eval e (rebind f t) = eval (with_stack e (fun n => eval e (f n))) t.
Proof. apply on_outer_value. intros d a s n I. now rewrite coerced_value, (lift_value _ _ e). Qed.

Lemma instance_value s k t e : eval e (instance s k t) = eval (push (cast s (eval e k)) e) t.
Proof. unfold instance, push. rewrite rebind_value. do 2 f_equal. extensionality n. now destruct n. Qed.

Definition with_inputs n (args : list (val V)) e :=
  with_stack e (fun j => if (j <? n)%nat then nth j args (of_R 0) else stack e (j - n)).
Definition replaced_by e (form : option (nat * term)) (otherwise : val V) (u : V) args :=
  match form with Some (n, body) => eval (push (of_V u) (with_inputs n args e)) body | None => otherwise end.
Definition after (s : substitution) e :=
  Env (fun k x u args => replaced_by e (s x k) (names e k x u args) u args) (stack e).

Lemma no_inputs args e : with_inputs 0 args e = e.
Proof. destruct e. unfold with_inputs, with_stack. f_equal. extensionality j. cbn. now rewrite Nat.sub_0_r. Qed.

Lemma substitute_value s t e : eval e (substitute s t) = eval (after s e) t.
Proof.
  apply (rewritten_value _ _ (fun d a b => inside_of d e a /\ names b = names (after s e) /\ stack b = stack a)).
  - intros d a b x (I & N & S). split; [now apply inside_push|]. cbn. now rewrite S.
  - now intros d a b k n (_ & _ & ->).
  - intros d a b k x p l ([N S] & -> & _). cbn [after names]. destruct (s x k) as [[n body]|]; [|now rewrite <- N].
    cbn [eval unary_value replaced_by]. rewrite rebind_value. do 2 f_equal. unfold push, with_inputs, with_stack.
    cbn [names stack]. f_equal; [easy|]. extensionality i. destruct i as [|j]; [easy|].
    destruct Nat.ltb; [symmetry; apply (map_nth (eval a) l zero) | apply S].
  - split; [apply inside_itself | easy].
Qed.

(* Gives the variable x a value. As an integer it has the whole part. *)
Definition assign x (v : val V) e := Env (fun k y u args =>
  if Pos.eqb y x then match k with Integers => of_R (floor (scalar v)) | Reals | Vectors => v | _ =>
    names e k y u args end
  else names e k y u args) (stack e).

Lemma whole_assign x v e : whole e -> whole (assign x v e).
Proof.
  intros W y args. specialize (W y args). cbn. destruct Pos.eqb; [|easy]. split; [intros; apply integer_IZR | apply W].
Qed.

Lemma absent_value x v t : forall e, absent x t = true -> eval (assign x v e) t = eval e t.
Proof.
  induction t as [| | | | |o a A|o a A b B|o body F a A b B|k y a A l L] using term_induction; intros e H;
    try reflexivity; cbn [absent eval] in *; repeat (apply andb_prop in H; destruct H as [H ?]);
    rewrite ?A, ?B by easy; try reflexivity.
  - f_equal. extensionality k. now apply (F (push k e)).
  - cbn. destruct Pos.eqb; [easy|]. do 2 f_equal. apply map_ext_in. rewrite Forall_forall, forallb_forall in *. auto.
Qed.

Lemma at_point_value x a t e : eval e (at_point x a t) = eval (assign x (eval e a) e) t.
Proof.
  unfold at_point. rewrite substitute_value. f_equal. unfold after, assign. f_equal.
  extensionality k. extensionality y. extensionality u. extensionality args. destruct Pos.eqb; [|easy].
  destruct k; try reflexivity; cbn [replaced_by]; now rewrite lift_once, no_inputs.
Qed.
End Substitution.
