(* The probability space of a model, in which a statement about random names becomes one about sequences. *)

(* The outcomes are the leaves of a tree: those up to j are told from the rest at the j-th of the `splits`. *)
Record tree := Tree { chances : list Q; splits : list Z }.
Definition leaves s := length (chances s).
Definition weight s (k : Z) := nth (Z.to_nat (k - 1)) (chances s) 0%Q.
Definition is_distribution s :=
  add_up true andb (fun k => negb (Qle_bool (weight s k) 0)) 1 (leaves s) &&
  Qeq_bool (add_up 0%Q (fun p q => Qred (p + q)) (weight s) 1 (leaves s)) 1.

(* How many splits lie before the outcome w at the time t. *)
Fixpoint label (j : Z) (times : list Z) (t : Z) (w : R) : R :=
  match times with [] => 0 | s :: rest => indicator (j < w /\ s <= t) + label (j + 1) rest t w end.
Fixpoint label_term (j : Z) (times : list Z) t w :=
  match times with
  | [] => zero
  | s :: rest => Bin Add (Un Indicator (And (Lt (num j 1) w) (Le (num s 1) t))) (label_term (j + 1) rest t w)
  end.

Lemma label_order times (s t : Z) a b : s <= t -> a <= b -> forall j,
  0 <= label j times s b - label j times s a <= label j times t b - label j times t a.
Proof.
  intros T W. induction times as [|r rest IH]; intros j; cbn [label]; [lra|]. specialize (IH (j + 1)%Z).
  enough (0 <= indicator (j < b /\ r <= s) - indicator (j < a /\ r <= s) <=
    indicator (j < b /\ r <= t) - indicator (j < a /\ r <= t)) by lra.
  clear IH. rewrite !indicator_both.
  by_event (j < a); by_event (j < b); try lra; by_event (r <= s); by_event (r <= t); lra.
Qed.

Definition space_of s (D : is_distribution s = true) : probability_space.
Proof.
  refine (Build_probability_space (Z.of_nat (leaves s)) (fun k => rational (weight s k)) (label 1 (splits s)) _ _ _).
  - abstract (apply andb_prop in D as [P _]; intros w [Low%le_IZR High%le_IZR]; revert P High;
      induction (leaves s) as [|n IH]; cbn [add_up]; [lia|]; intros [P Last]%andb_prop High;
      destruct (Z.eq_dec w (1 + Z.of_nat n)) as [->|N]; [|apply IH; [easy | lia]];
      pose proof (Q2R_le (weight s (1 + Z.of_nat n)) 0) as H; rewrite Q2R_whole in H; rewrite rational_Q2R;
      now destruct Qle_bool).
  - abstract (apply andb_prop in D as [_ T%Qeq_bool_eq%Qeq_eqR]; rewrite Q2R_whole in T; unfold sum;
      rewrite range_from_one, <- T; clear T; induction (leaves s) as [|n IH]; cbn [add_up];
      now rewrite ?Q2R_whole, ?Q2R_red, ?Q2R_plus, ?IH, ?rational_Q2R).
  - abstract (intros r t a b T _ _; destruct (Rle_or_lt a b) as [L|L%Rlt_le];
      pose proof (label_order (splits s) r t _ _ T L 1); lra).
Defined.

Definition at_leaf body (k : Z) := instance Numbers (num k 1) body.
Definition typed (change : term -> term) t :=
  match sort_of t with Numbers => Un Number (change t) | Arrows => Un Arrow (change t) | _ => t end.
Definition written_out s o body a b :=
  match o with
  | Mean => Un Number (up_to Add (leaves s) (fun k => Bin Mul (Num (weight s k)) (at_leaf body k)))
  | VMean => Un Arrow (up_to VAdd (leaves s) (fun k => Bin Scale (Num (weight s k)) (at_leaf body k)))
  | _ => Over o body a b
  end.
Fixpoint grounded s t :=
  match t with
  | Un Outcomes _ => num (Z.of_nat (leaves s)) 1
  | Un o a => Un o (grounded s a)
  | Bin Cell a b => label_term 1 (splits s) (grounded s a) (grounded s b)
  | Bin o a b => Bin o (grounded s a) (grounded s b)
  | Over o body a b =>
      if identical (Over o zero a b) (Surely zero)
      then Un (As Truths) (add_up (Truth true) And (at_leaf (grounded s body)) 1 (leaves s))
      else written_out s o (grounded s body) (grounded s a) (grounded s b)
  | Name k x a args => Name k x (grounded s a) (map (typed (grounded s)) args)
  | _ => t
  end.

Section Grounding.
Context (U : space_with_basis) (s : tree) (D : is_distribution s = true).
Let V := World U (space_of s D).
Implicit Types e : env V.

Lemma label_value e t w times : forall j,
  eval e (label_term j times t w) = of_R (label j times (Int_part (value e t)) (value e w)).
Proof.
  induction times as [|r rest IH]; intros j; [easy|]. cbn [label_term eval label]. rewrite IH. cbn. do 2 f_equal.
  apply indicator_iff, and_iff_compat_l, (iff_trans (below_floor _ _)). split; [apply IZR_le | apply le_IZR].
Qed.

Lemma written_out_value e o body a b : eval e (written_out s o body a b) = eval e (Over o body a b).
Proof.
  destruct o; try reflexivity; cbn [written_out eval unary_value binder_value cast]; f_equal;
    unfold mean, vmean, sum, vsum, up_to; change (outcomes V) with (Z.of_nat (leaves s)); rewrite range_from_one;
    generalize (leaves s); intros n; (induction n as [|n IH]; [easy|]); cbn [add_up]; rewrite <- IH; unfold at_leaf;
    cbn [eval]; now rewrite instance_value.
Qed.

Lemma at_each_leaf e body n : holds e (add_up (Truth true) And (at_leaf body) 1 n) <->
  forall k : Z, (1 <= k <= Z.of_nat n)%Z -> holds (push (of_R (IZR k)) e) body.
Proof.
  induction n as [|n IH]; [split; [intros; lia | easy]|]. cbn [add_up eval binary_value prop].
  unfold at_leaf at 2.
  rewrite IH, instance_value. split; [|intros H; split; [intros k K; apply H | apply (H (1 + Z.of_nat n)%Z)]; lia].
  intros [Before Last] k K. destruct (Z.eq_dec k (1 + Z.of_nat n)) as [->|N]; [exact Last | apply Before; lia].
Qed.

Lemma grounded_value t : forall e, similar (eval e (grounded s t)) (eval e t).
Proof.
  induction t as [| | | | |o a A|o a A b B|o body F a A b B|k x a A l L] using term_induction; intros e;
    try apply similar_itself.
  - destruct o; try exact (unary_similar _ _ _ (A e)). apply similar_itself.
  - eapply similar_through; [|exact (binary_similar o _ _ _ _ (A e) (B e))]. destruct o; try apply similar_itself.
    cbn [grounded]. rewrite label_value. apply similar_itself.
  - cbn [grounded]. destruct identical eqn:S.
    + apply identical_equal in S as [= -> -> ->]. do 2 (split; [easy|]). cbn [eval unary_value cast prop].
      rewrite at_each_leaf. split; intros H k [Low High]; apply F, H; split; now apply le_IZR || apply IZR_le.
    + rewrite written_out_value. apply binder_similar; auto.
  - cbn [grounded eval]. rewrite (proj1 (proj2 (A e))), (map_same e e); [apply similar_itself|]. revert L.
    apply Forall_impl. intros t T. destruct (T e) as (N & W & _). rewrite <- (one_sort e t). unfold typed.
    destruct (sort_of t) eqn:S; cbn [eval unary_value cast]; rewrite ?N, ?W; try reflexivity.
    symmetry. rewrite <- (one_sort e t) at 2. now rewrite S.
Qed.
End Grounding.
