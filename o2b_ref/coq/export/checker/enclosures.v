(* Terms and formulas evaluated by intervals, and the rules `enclose` and `positive`. *)

(* The signs that are left. *)
Definition signs_inside i :=
  match i with
  | Between l h => Signs (negb (Qle_bool 0 l)) (Qle_bool l 0 && Qle_bool 0 h) (negb (Qle_bool h 0))
  | _ => any_sign
  end.
Lemma signs_inside_has x i : inside x i -> has (signs_inside i) x.
Proof.
  destruct i as [|l h]; [intros; apply has_any|]. cbn [inside signs_inside]. intros H.
  pose proof (Q2R_le 0 l). pose proof (Q2R_le l 0). pose proof (Q2R_le 0 h). pose proof (Q2R_le h 0).
  rewrite Q2R_whole in *. by_sign x; repeat (destruct Qle_bool; try easy; try lra).
Qed.

Definition three_valued (every : bool) (x : option bool) (y : unit -> option bool) :=
  match x with
  | Some b => if eqb b every then y tt else x
  | None => match y tt with Some b => if eqb b every then None else Some b | None => None end
  end.
Definition tells (x : option bool) (P : Prop) := match x with Some true => P | Some false => ~ P | None => True end.

Lemma tells_iff x P Q : tells x P -> P <-> Q -> tells x Q.
Proof. destruct x as [[]|]; cbn; tauto. Qed.

Lemma tells_not x P : tells x P -> tells (option_map negb x) (~ P).
Proof. destruct x as [[]|]; cbn; tauto. Qed.

Lemma tells_joined (every : bool) x y P Q :
  tells x P -> tells (y tt) Q -> tells (three_valued every x y) (if every then P /\ Q else P \/ Q).
Proof. unfold three_valued. destruct every, x as [[]|], (y tt) as [[]|]; cbn; tauto. Qed.

(* What is known by other means, of terms without bound variables. *)
Record oracle := Oracle { guess : term -> interval; tie : term -> option bool }.
Definition no_oracle := Oracle (fun _ => Anything) (fun _ => None).
Definition at_indices (indices : list Z) t := fold_left (fun t k => instance Numbers (num k 1) t) indices t.

Definition between_limits {A} (unknown : A) (first last : interval) (fold : Z -> nat -> A) :=
  match as_integer first, as_integer last with Some a, Some b => fold a (Z.to_nat (b - a + 1)) | _, _ => unknown end.
Definition is_zero i := match i with Between (0 # _) (0 # _) => true | _ => false end.

(* Encloses a term in which the real x has this range, and the indices of the binders around it these values.
   `decided` is the truth of a formula, if enclosures or the oracle settle it. *)
Section Evaluation.
Context (bits : Z) (x : positive) (range : interval) (ask : oracle).

Fixpoint enclosure (indices : list Z) t {struct t} : interval :=
  match t with
  | Num c => exactly c
  | Pi => i_pi bits
  | Index n => match nth_error indices n with Some k => exactly (k # 1) | None => Anything end
  | Name Reals y _ _ => if Pos.eqb y x then range else Anything
  | Un Indicator a =>
      match decided indices a with Some true => exactly 1 | Some false => exactly 0 | None => Between 0 1 end
  | Un o a => i_unary bits o (enclosure indices a)
  | Bin Mul a b => let i := enclosure indices a in if is_zero i then exactly 0 else i_mul bits i (enclosure indices b)
  | Bin Dot _ _ | Over (Sup _ | Deriv) _ _ _ => guess ask (at_indices indices t)
  | Bin o a b => i_binary bits o (enclosure indices a) (enclosure indices b)
  | Over ((Sum | Prod | Greatest) as o) body a b =>
      let each k := enclosure (k :: indices) body in
      between_limits Anything (enclosure indices a) (enclosure indices b) (fun first =>
        match o with
        | Sum => add_up (exactly 0) (i_add bits) each first
        | Prod => add_up (exactly 1) (i_mul bits) each first
        | _ => add_up (each first) (i_extreme true) each first
        end)
  | _ => Anything
  end
with decided (indices : list Z) f {struct f} : option bool :=
  match f with
  | Truth b => Some b
  | Un (As Truths) a => decided indices a
  | Un Not a => option_map negb (decided indices a)
  | Bin (Rel s) a b =>
      let possible := signs_inside (i_add bits (enclosure indices a) (i_neg (enclosure indices b))) in
      if no_sign (merged true possible (complement s)) then Some true
      else if no_sign (merged true possible s) then Some false else tie ask (at_indices indices f)
  | Bin (Join every) a b =>
      match three_valued every (decided indices a) (fun _ => decided indices b) with
      | None => tie ask (at_indices indices f) | answer => answer
      end
  | Bin If a b => three_valued false (option_map negb (decided indices a)) (fun _ => decided indices b)
  | Over ((All | Any) as o) body a b =>
      let every := match o with All => true | _ => false end in
      between_limits None (enclosure indices a) (enclosure indices b)
        (add_up (Some every) (fun p q => three_valued every p (fun _ => q)) (fun k => decided (k :: indices) body))
  | Over _ _ _ _ => tie ask (at_indices indices f)
  | _ => None
  end.
End Evaluation.

Section Soundness.
Context {V : world}.
Implicit Types e : env V.

Definition under (indices : list Z) e := fold_right (fun k : Z => push (of_R (IZR k))) e indices.
Definition ranges_over e x range := forall u args, inside (scalar (names e Reals x u args)) range.
Definition honest e ask := (forall t, inside (value e t) (guess ask t)) /\ forall f, tells (tie ask f) (holds e f).

Lemma no_oracle_honest e : honest e no_oracle.
Proof. easy. Qed.

Lemma at_indices_value e indices : forall t, eval (under indices e) t = eval e (at_indices indices t).
Proof.
  induction indices as [|k rest IH]; intros t; [easy|]. cbn [at_indices fold_left]. now rewrite <- IH, instance_value.
Qed.

Lemma by_limits {A} (P : A -> Prop) unknown first last i j fold : inside first i -> inside last j -> P unknown ->
  P (fold (- Int_part (- first))%Z (Z.to_nat (Int_part last - - Int_part (- first) + 1))) ->
  P (between_limits unknown i j fold).
Proof.
  intros F L U. unfold between_limits. destruct (as_integer i) eqn:I, (as_integer j) eqn:J; try easy.
  now rewrite (as_integer_is _ _ _ I F), (as_integer_is _ _ _ J L), <- opp_IZR, !whole_part_IZR, Z.opp_involutive.
Qed.

Lemma tells_throughout (every : bool) f (P : Z -> Prop) first last : (forall k, tells (f k) (P k)) ->
  tells (over_range (Some every) (fun p q => three_valued every p (fun _ => q)) f first last)
    (if every then forall k : Z, first <= k <= last -> P k else exists k : Z, first <= k <= last /\ P k).
Proof.
  intros H. apply (range_induction (fun K n => tells (add_up _ _ f _ n)
    (if every then forall k, K k -> P k else exists k, K k /\ P k))).
  - intros K N. destruct every; [now intros k []%N | now intros (k & []%N & _)].
  - intros K L n next _ _ Same IH. eapply tells_iff; [apply (tells_joined every _ _ _ _ IH (H next))|].
    clearbody next. clear - Same. destruct every; setoid_rewrite Same.
    + split; [intros [A B] k [| ->] | ]; auto.
    + split; [intros [(k & A & B)|B] | intros (k & [A| ->] & B)]; eauto.
Qed.

Lemma enclosure_sound bits x range ask e : ranges_over e x range -> honest e ask -> forall t indices,
  inside (value (under indices e) t) (enclosure bits x range ask indices t) /\
  tells (decided bits x range ask indices t) (holds (under indices e) t).
Proof.
  intros X [Guess Tie].
  assert (G : forall indices t, inside (value (under indices e) t) (guess ask (at_indices indices t)))
    by (intros; rewrite at_indices_value; apply Guess).
  assert (T : forall indices f, tells (tie ask (at_indices indices f)) (holds (under indices e) f))
    by (intros; rewrite at_indices_value; apply Tie).
  clear Guess Tie. induction t as [| |[]| |[] n|o a A|o a A b B|o body F a A b B|[] y]; intros indices;
    try (split; exact I); try destruct (A indices) as [A1 A2]; try destruct (B indices) as [B1 B2]; split; try exact I.
  - cbn [eval scalar]. rewrite rational_Q2R. apply inside_exactly.
  - apply inside_pi.
  - easy.
  - revert n. induction indices as [|k rest IH]; intros [|n]; try exact I; [apply inside_whole | apply IH].
  - pose proof (inside_unary (V := V) bits o _ _ A1) as U.
    destruct o as [[]| | | | | | | | | | | | | | | |]; try exact U; try exact I.
    cbn [enclosure eval unary_value scalar]. fold (decided bits x range ask).
    destruct decided as [[]|], (indicator_cases (holds (under indices e) a)) as [[H ->]|[H ->]]; try easy;
      cbn [inside exactly]; rewrite !Q2R_whole; lra.
  - destruct o as [[]| | | | | | | | | | | | | | | |]; try exact I; [exact A2 | now apply tells_not].
  - destruct o; try exact I; try apply G; cbn [enclosure i_binary eval binary_value scalar].
    + now apply inside_add.
    + destruct is_zero eqn:Z; [|now apply inside_mul].
      replace (value _ a) with 0; [rewrite Rmult_0_l; apply inside_whole|].
      destruct (enclosure _ _ _ _ _ a) as [|[[] ?] [[] ?]]; try discriminate Z. unfold inside, Q2R in A1. cbn in A1.
      lra.
    + now apply (inside_general_power (V := V)).
    + now apply inside_extreme.
  - destruct o; try exact I; cbn [decided]; fold (enclosure bits x range ask).
    + pose proof (signs_inside_has _ _ (inside_add bits _ _ _ _ A1 (inside_neg _ _ B1))) as S. revert S.
      generalize (signs_inside
        (i_add bits (enclosure bits x range ask indices a) (i_neg (enclosure bits x range ask indices b)))).
      intros possible S. destruct no_sign eqn:N; [|clear N; destruct no_sign eqn:N; [|apply T]];
        apply (has_none _ (value (under indices e) (Sub a b))) in N; rewrite has_merged, ?has_complement in N;
        cbn [tells eval binary_value prop]; rewrite has_related; [apply NNPP|]; intros H; now apply N.
    + pose proof (tells_joined every _ (fun _ => decided bits x range ask indices b) _ _ A2 B2) as J.
      destruct three_valued; [exact J | apply T].
    + eapply tells_iff; [apply (tells_joined false); [apply tells_not, A2 | apply B2] | cbn; clear; tauto].
  - pose proof (fun k => proj1 (F (k :: indices))) as Each.
    destruct o; try exact I; try apply G; cbn [enclosure]; apply (by_limits (inside _) Anything _ _ _ _ _ A1 B1 I);
      apply (range_related inside); try apply inside_whole; try apply Each; intros;
      [apply inside_add | apply inside_mul | apply (inside_extreme true)]; try apply Each; easy.
  - pose proof (fun every => tells_throughout every _ _ (value (under indices e) a) (value (under indices e) b)
      (fun k => proj2 (F (k :: indices)))) as Each.
    destruct o; try apply T; apply (by_limits (fun d => tells d _) None _ _ _ _ _ A1 B1 I);
      [apply (Each true) | apply (Each false)].
  - cbn. destruct (Pos.eqb_spec y x) as [->|]; [|easy]. replace (names (under indices e)) with (names e); [apply X|].
    clear. now induction indices.
Qed.
End Soundness.

(* Tries these precisions in turn, until one gives an answer. *)
Fixpoint at_some (precisions : list Z) (test : Z -> option bool) :=
  match precisions with
  | [] => false
  | bits :: rest => match test bits with Some answer => answer | None => at_some rest test end
  end.
Lemma at_some_true l test : at_some l test = true -> exists bits, test bits = Some true.
Proof. induction l as [|bits]; cbn; [easy|]. destruct (test bits) eqn:E; [intros ->|]; eauto. Qed.

Definition certain bits x range f :=
  match decided bits x range no_oracle [] f with Some true => true | _ => false end.
Lemma certain_holds {V : world} (e : env V) bits x range f :
  ranges_over e x range -> certain bits x range f = true -> holds e f.
Proof.
  intros X. unfold certain. pose proof (proj2 (enclosure_sound bits x range no_oracle e X (no_oracle_honest e) f [])).
  now destruct decided as [[]|].
Qed.

Definition enclose (t low high : term) : step.
Proof.
  pose (f := And (Le low t) (Le t high)).
  apply (guarded f (fun _ =>
    at_some [36; 64; 128; 400]%Z (fun bits => decided bits 1 Anything no_oracle [] f))).
  abstract (intros c [bits T]%at_some_true V e _ _; apply (certain_holds e bits 1 Anything);
    [easy | unfold certain; now rewrite T]).
Defined.

(* f is above 0 between l and h, by its enclosure or by its mean value form. *)
Definition positive_on x f (l h : Q) bits :=
  let range := Between l h in let middle := Qred ((l + h) * (1 # 2)) in
    let (slope, needs) := derivative false x one f in
  if above_zero (enclosure bits x range no_oracle [] f) then true else
  certain bits x range needs &&
  above_zero (i_add bits (enclosure bits x (exactly middle) no_oracle [] f)
    (i_mul bits (enclosure bits x range no_oracle [] slope) (Between (l - middle) (h - middle)))).

Lemma positive_on_sound {V : world} (e : env V) x f l h bits p : whole e ->
  positive_on x f l h bits = true -> Q2R l <= p <= Q2R h -> 0 < value (assign x (of_R p) e) f.
Proof.
  intros W. assert (Range : forall q range, inside q range -> ranges_over (assign x (of_R q) e) x range).
  { intros q range H u args. cbn. now rewrite Pos.eqb_refl. }
  pose proof (fun t q range H => proj1 (enclosure_sound bits x range _ _ (Range q range H) (no_oracle_honest _) t []))
    as Inside.
  unfold positive_on. pose proof (fun q => derivative_sound e false x q f ltac:(easy) W) as D.
  destruct derivative as [slope needs].
  set (m := Qred _). intros T P. destruct above_zero eqn:A in T; [now apply (above_zero_is _ _ A), Inside|].
  apply andb_prop in T as [Needs T]. apply (above_zero_is _ _ T).
  assert (M : Q2R l <= Q2R m <= Q2R h).
  { unfold m. rewrite Q2R_red, Q2R_mult, Q2R_plus, <- (rational_Q2R (1 # 2)). cbn. lra. }
  set (g y := value (assign x (of_R y) e) f). set (g' y := value (assign x (of_R y) e) slope).
  assert (Slope : forall q, Q2R l <= q <= Q2R h -> derivable_pt_lim g q (g' q)).
  { intros q Q. now apply D, (certain_holds _ bits x (Between l h)); [apply Range|]. }
  assert (exists q, Q2R l <= q <= Q2R h /\ g p = g (Q2R m) + g' q * (p - Q2R m)) as (q & Q & E).
  { destruct (Rtotal_order p (Q2R m)) as [L|[->|L]]; [| exists (Q2R m); lra |];
      (destruct (MVT_cor2 g g' _ _ L) as (q & E & Q); [intros; apply Slope | exists q]; lra). }
  fold (g p). rewrite E. apply inside_add; [apply Inside, inside_exactly|]. apply inside_mul; [now apply Inside|].
  cbn [inside]. rewrite !Q2R_minus. lra.
Qed.

Fixpoint positive_from x f l h (cuts : list Q) :=
  at_some [20; 48; 112]%Z (fun bits => if positive_on x f l h bits then Some true else None) &&
  match cuts with [] => true | next :: rest => positive_from x f h next rest end.

Lemma positive_sound x f v l h cuts c : positive_from x f l h cuts = true ->
  entails c (Implies (And (Le (Num l) v) (Le v (Num (fold_left (fun _ next => next) cuts h))))
    (Gt (at_point x (Un Number v) f) zero)).
Proof.
  intros T V e W _. cbn [eval binary_value prop related]. rewrite at_point_value. cbn [eval unary_value cast scalar].
  rewrite !rational_Q2R, Q2R_whole.
  revert l h T. induction cuts as [|next rest IH]; intros l h [[bits S]%at_some_true Rest]%andb_prop P;
    destruct (positive_on x f l h bits) eqn:T; try discriminate S.
  - now apply (positive_on_sound e _ _ _ _ _ _ W T).
  - destruct (Rle_dec (value e v) (Q2R h)); [now apply (positive_on_sound e _ _ _ _ _ _ W T)|].
    apply (IH _ _ Rest). split; [lra | apply P].
Qed.

(* f is a term in the real x, and the step is about its value at v. *)
Definition positive_between x f v l h cuts := guarded _ _ (positive_sound x f v l h cuts).
