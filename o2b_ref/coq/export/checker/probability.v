(* Probability as terms, and `all` over the outcomes. A `vector` flag says whether the values are vectors. *)

Notation last_outcome := (Un Outcomes zero).
Notation Surely body := (Over All body one last_outcome).
(* The same statement, which stays one over a range in a model. *)
Notation Each body := (Over All body one (Un Number last_outcome)).
Notation Chance event := (Over Mean (Un Indicator event) zero zero).

(* The mean of a body. With a statement `alike` under the same binder, it is over the outcomes where that holds. *)
Definition average (vector : bool) (alike : option term) body :=
  match alike, vector with
  | None, _ => Over (if vector then VMean else Mean) body zero zero
  | Some s, false => Un Number (Div (Over Mean (Bin Mul (Un Indicator s) body) zero zero) (Chance s))
  | Some s, true => Bin Scale (Un Inv (Chance s)) (Over VMean (Bin Scale (Un Indicator s) body) zero zero)
  end.
Definition equals (vector : bool) := if vector then Bin Same else Equal.
Strategy expand [average equals].

(* Information, as a statement about the outcomes 0 and 1. *)
Record source := Source { agree : term; source_law : forall (V : world) (e : env V),
  is_partition (fun a b => holds (push (of_R a) (push (of_R b) e)) agree) }.

Lemma partition_by_values {I A} (K : I -> Prop) (X : I -> R -> A) (F : information) :
  (forall a b, F a b <-> forall i, K i -> X i a = X i b) -> is_partition F.
Proof.
  intros H. split; [intros; now apply H|]. intros a b S c. rewrite H in S. rewrite !H.
  split; intros T i Range; rewrite <- (T i Range); [symmetry|]; now apply S.
Qed.

Definition part {V : world} (vector : bool) (a : val V) := cast (if vector then Arrows else Numbers) a.
Lemma equals_holds {V : world} (e : env V) vector a b :
  holds e (equals vector a b) <-> part vector (eval e a) = part vector (eval e b).
Proof. destruct vector; cbn; split; congruence. Qed.

Definition one_variable (vector : bool) (body : term) : source.
Proof.
  pose (at_ n := rebind (fun _ => Index n) body). apply (Source (equals vector (at_ 0%nat) (at_ 1%nat))).
  abstract (intros V e; apply (partition_by_values (fun _ : unit => True)
      (fun _ a => part vector (eval (with_stack e (fun _ => of_R a)) body)));
    intros a b; unfold at_; rewrite equals_holds, !rebind_value; split; [easy | intros H; exact (H tt I)]).
Defined.

(* The body is under the binder of the index, and then under that of the outcome. *)
Definition many_variables (vector : bool) (body first last : term) : source.
Proof.
  pose (at_ n := rebind (fun m => Index match m with O => n | _ => O end) body). pose (fixed := rebind (fun _ => zero)).
  apply (Source (Over All (equals vector (at_ 1%nat) (at_ 2%nat)) (fixed first) (fixed last))).
  abstract (intros V e; set (limit := eval (with_stack e (fun _ => of_R 0)));
    set (X (i : Z) a := eval (with_stack e (fun m => of_R match m with O => a | _ => i end)) body);
    assert (At : forall (i : Z) a b n, eval (push (of_R i) (push (of_R a) (push (of_R b) e))) (at_ n) =
        X i (scalar (stack (push (of_R i) (push (of_R a) (push (of_R b) e))) n)))
      by (intros; unfold at_; rewrite rebind_value; apply (f_equal (fun s => eval (Env _ s) body));
        extensionality m; now destruct m);
    apply (partition_by_values (fun i : Z => scalar (limit first) <= i <= scalar (limit last))
      (fun i a => part vector (X i a)));
    intros a b; unfold fixed; cbn [eval binder_value prop]; rewrite !rebind_value;
    split; intros H i Range; specialize (H i Range); rewrite equals_holds, !At in *; exact H).
Defined.

(* What a mean is given: nothing, or information and the number of the outcome that it is at. *)
Definition conditioning := option (source * term).
Definition alike_under : conditioning -> option term :=
  option_map (fun '(F, a) => instance Numbers (Un Outcome (lift 1 a)) (agree F)).

(* A free outcome is the one with the number of an integer variable. *)
Lemma sure_instance_law body a : valid (Implies (Surely body) (instance Numbers (Un Outcome a) body)).
Proof. plainly. rewrite instance_value. intros H. apply H, outcome_at_possible. Qed.

Lemma at_any_outcome_sound x body proof c :
  fresh x c [body] && establishes c [] proof (instance Numbers (Un Outcome (Int x)) body) = true ->
  entails c (Surely body).
Proof.
  intros [F T]%andb_prop V e W C k K. destruct (fresh_assign e x (element OverZ k) _ _ F C) as [C' Absent].
  pose proof (establishes_holds _ T (whole_assign _ _ _ W) C' (Forall_nil _)) as H.
  rewrite fresh_instance in H by (apply Absent; now left).
  change (eval ?e (Un Outcome _)) with (unary_value Outcome (eval e (variable OverZ x))) in H.
  rewrite variable_value in H. cbn in H. now rewrite outcome_at_itself in H.
Qed.

Definition at_any_outcome x body (proof : list step) := guarded _ _ (at_any_outcome_sound x body proof).
