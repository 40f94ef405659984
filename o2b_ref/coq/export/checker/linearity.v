(* The axiom `linearity`: the body of a mean, taken apart as far as the mean moves in. *)

Inductive bilinear := Numerical | Inner | Scaling.
Inductive linear_form :=
  Fixed (t : term) | Varying (vector : bool) (body : term) | Negative (p : linear_form)
| Added (vector : bool) (p q : linear_form)
| Before (o : bilinear) (c : term) (p : linear_form) | After (o : bilinear) (p : linear_form) (c : term)
| Series (vector : bool) (p : linear_form) (first last : term).
Definition product_by o := Bin match o with Numerical => Mul | Inner => Dot | Scaling => Scale end.
Fixpoint inside_mean p :=
  match p with
  | Fixed t => lift 1 t
  | Varying vector body => Un (As (if vector then Arrows else Numbers)) body
  | Negative p => Un Neg (inside_mean p)
  | Added vector p q => Bin (if vector then VAdd else Add) (inside_mean p) (inside_mean q)
  | Before o c p => product_by o (lift 1 c) (inside_mean p)
  | After o p c => product_by o (inside_mean p) (lift 1 c)
  | Series vector p a b => Over (if vector then VSum else Sum) (swapped (inside_mean p)) (lift 1 a) (lift 1 b)
  end.
Fixpoint spread alike p :=
  match p with
  | Fixed t => t
  | Varying vector body => average vector alike body
  | Negative p => Un Neg (spread alike p)
  | Added vector p q => Bin (if vector then VAdd else Add) (spread alike p) (spread alike q)
  | Before o c p => product_by o c (spread alike p)
  | After o p c => product_by o (spread alike p) c
  | Series vector p a b =>
      Over (if vector then VSum else Sum) (spread (option_map (fun s => swapped (lift 1 s)) alike) p) a b
  end.

Section Linearity.
Context {V : world}.
Implicit Types e : env V.

Definition mean_where e (alike : option term) X :=
  match alike with None => mean V X | Some s => mean_given V X (fun _ w => holds (push (of_R w) e) s) 0 end.
(* The value v is the mean of the values X, in its number and in its vector. *)
Definition is_mean (M : (R -> R) -> R) (X : R -> val V) (v : val V) :=
  scalar v = M (fun w => scalar (X w)) /\ forall u, dot (vect v) u = M (fun w => dot (vect (X w)) u).

Lemma average_value e alike body : let X w := eval (push (of_R w) e) body in
  value e (average false alike body) = mean_where e alike (fun w => scalar (X w)) /\
  forall u, dot (arrow e (average true alike body)) u = mean_where e alike (fun w => dot (vect (X w)) u).
Proof.
  destruct alike as [s|]; (split; [easy|]); [|apply dot_vmean].
  apply (given_lifts V (fun _ w => holds (push (of_R w) e) s) 0).
Qed.

Lemma spread_mean A M p : averages V A M -> forall e alike, mean_where e alike = M ->
  is_mean M (fun w => eval (push (of_R w) e) (inside_mean p)) (eval e (spread alike p)).
Proof.
  intros Average.
  assert (Same : forall X Y x, x = M X -> (forall w, X w = Y w) -> x = M Y).
  { now intros X Y x -> ->%functional_extensionality. }
  assert (Scaled : forall c X Y x, x = c * M X -> (forall w, c * X w = Y w) -> x = M Y).
  { intros c X Y x H. apply Same. now rewrite (average_scale V Average). }
  assert (Scalar : forall X x, x = M X -> is_mean M (fun w => of_R (X w)) (of_R x)).
  { split; [easy|]. intros u. symmetry. exact (average_constant V Average (dot vzero u)). }
  assert (Vector : forall (X : R -> V) x, (forall u, dot x u = M (fun w => dot (X w) u)) ->
    is_mean M (fun w => of_V (X w)) (of_V x)).
  { split; [|easy]. symmetry. exact (average_constant V Average 0). }
  induction p as [t|vector body|p P|vector p P q Q|o c p P|o p P c|vector p P a b]; intros e alike Is;
    cbn [inside_mean spread]; try destruct (Q e alike Is) as [Q1 Q2].
  1-6: try destruct (P e alike Is) as [P1 P2]; try clear P; try clear Q.
  - split; intros; (eapply Same; [symmetry; apply (average_constant V Average) | intros; now rewrite lift_once]).
  - destruct (average_value e alike body) as [N U]. rewrite Is in N, U.
    destruct vector, alike; first [exact (Vector _ _ U) | exact (Scalar _ _ N)].
  - cbn [eval unary_value]. apply Scalar, (Scaled (-1) (fun w => value (push (of_R w) e) (inside_mean p)));
      [rewrite <- P1 | intros]; ring.
  - destruct vector; cbn [eval binary_value]; [apply Vector; intros u; rewrite dot_add, P2, Q2 | apply Scalar;
      rewrite P1, Q1];
      (eapply Same; [symmetry; apply (average_add V Average) | intros; now rewrite ?dot_add]).
  - destruct o; cbn [product_by eval binary_value]; [apply Scalar.. | apply Vector; intros u].
    + eapply Scaled; [now rewrite P1 | intros; now rewrite lift_once].
    + eapply Same; [rewrite dot_comm; apply P2 | intros; rewrite lift_once; apply dot_comm].
    + eapply Scaled; [now rewrite dot_scale, P2 | intros; now rewrite lift_once, dot_scale].
  - destruct o; cbn [product_by eval binary_value]; [apply Scalar.. | apply Vector; intros u].
    + eapply Scaled; [now rewrite Rmult_comm, P1 | intros; rewrite lift_once; apply Rmult_comm].
    + eapply Same; [apply P2 | intros; now rewrite lift_once].
    + eapply Scaled; [now rewrite dot_scale, Rmult_comm, P1 | intros; rewrite lift_once, dot_scale; apply Rmult_comm].
  - assert (Under : forall x, mean_where (push x e) (option_map (fun s => swapped (lift 1 s)) alike) = M).
    { intros x. rewrite <- Is. destruct alike; [|easy]. extensionality X. cbn [mean_where option_map]. f_equal.
      extensionality y. extensionality w. now rewrite swapped_value, lift_once. }
    pose proof (fun k : Z => P _ _ (Under (of_R k))) as H.
    destruct vector; cbn [eval binder_value]; [apply Vector; intros u; rewrite dot_vsum | apply Scalar];
      (erewrite sum_same by (intros k _; apply (H k)));
      (eapply Same; [symmetry; apply (average_sum V Average)|]); intros w; rewrite ?dot_vsum, !lift_once;
      apply sum_same; intros; now rewrite swapped_value.
Qed.
End Linearity.

Lemma linearity_law vector (given : conditioning) p : let alike := alike_under given in
  valid (equals vector (average vector alike (inside_mean p)) (spread alike p)).
Proof.
  intros alike V e _ _. assert (exists A, averages V A (mean_where e alike)) as [A Average].
  { destruct given as [[F a]|]; eexists; [|apply mean_averages].
    refine (given_averages V (fun _ w => holds (push (of_R w) e) _) _ (outcome_at_possible V (value e a)) _).
    rewrite instance_value. cbn -[lift]. rewrite lift_once. apply (source_law F V e). }
  destruct (spread_mean _ _ p Average e alike eq_refl) as [N U], (average_value e alike (inside_mean p)) as [N' U'].
  destruct vector; [apply same_vector; intros u; now rewrite U, U' | exact (eq_trans N' (eq_sym N))].
Qed.
