(* The normal forms of numbers, vectors and statements. `whole_ones` says which bound variables are integers. *)

Definition under_binder o (whole_ones : list bool) :=
  match domain_of o with OverZ => true | _ => false end :: whole_ones.
Fixpoint plainly_integer (whole_ones : list bool) t :=
  match t with
  | Num c => Pos.eqb (Qden c) 1
  | Dimension | Name Integers _ _ _ | Un (Floor | Ceil | Indicator) _ => true
  | Bound Numbers n => nth n whole_ones false
  | Un (Number | Neg) a => plainly_integer whole_ones a
  | Bin (Add | Mul) a b => plainly_integer whole_ones a && plainly_integer whole_ones b
  | Over (Sum | Prod | Greatest) body _ _ => plainly_integer (true :: whole_ones) body
  | _ => false
  end.

Definition as_formula t := Gt (Un Indicator t) zero.
Definition quantified (every : bool) o body a b :=
  let f := if identical body (Truth true) then body else as_formula (Over o body a b) in
    if every then f else opposite f.
(* A matrix is a linear map. *)
Definition mapped (f : term -> term) :=
  product (fun _ m => match m with v :: n => f v :: n | [] => [] end) (constant 1).

(* A term that is made again from its normal forms, of which only those that its sort needs are computed. *)
Definition as_input t (as_number as_vector : unit -> poly) :=
  match sort_of t with
  | Numbers => Un Number (poly_term (as_number tt)) | Arrows => Un Arrow (vector_term (as_vector tt)) | _ => t
  end.
Definition is_where t := match t with Bin Where _ _ => true | _ => false end.
Notation tidy_input normal normal_vector w t := (as_input t (fun _ => normal w t) (fun _ => normal_vector w t)).
Notation tidy normal normal_vector formula w t :=
  (if is_where t then Bin Where (poly_term (normal w t)) (formula w t) else tidy_input normal normal_vector w t).
Notation tidy_name normal normal_vector w k x a args :=
  (Name k x a (map (fun t => tidy_input normal normal_vector w t) args)).
Arguments under_binder _ _ : clear scopes.
Notation tidy_binder normal normal_vector formula w o body a b :=
  (Over o (tidy normal normal_vector formula (under_binder o w) body)
    (tidy_input normal normal_vector w a) (tidy_input normal normal_vector w b)).

Fixpoint normal (w : list bool) t {struct t} : poly :=
  match t with
  | Num c => constant c
  | Un Number a => closed (normal w a)
  | Un Neg a => negated (normal w a)
  | Un Inv a => inverse (normal w a)
  | Un (Natural n) a => raised (normal w a) n
  | Un ((Floor | Ceil) as o) a => let p := normal w a in if plainly_integer w (poly_term p) then p else applied o p
  | Un ((Sqrt | Exp | Log | Abs | Outcome) as o) a => applied o (normal w a)
  | Un Norm a => let u := normal_vector w a in applied Sqrt (product dot_monomial u u)
  | Un Indicator a =>
      let f := formula w a in
      if identical f (Truth true) then constant 1 else if identical f (Truth false) then [] else atom (Un Indicator f)
  | Bin Add a b => plus (normal w a) (normal w b)
  | Bin Mul a b => product times (normal w a) (normal w b)
  | Bin Pow a b => general_power (normal w a) (normal w b)
  | Bin (Extreme g) a b => atom (among g (poly_term (normal w b)) (poly_term (normal w a)))
  | Bin Dot a b => product dot_monomial (normal_vector w a) (normal_vector w b)
  | Bin Where a _ => normal w a
  | Bin Cell a b => atom (Bin Cell (poly_term (normal w a)) (poly_term (normal w b)))
  | Over o body a b => atom (tidy_binder normal normal_vector formula w o body a b)
  | Name k x a args => atom (tidy_name normal normal_vector w k x (vector_term (normal_vector w a)) args)
  | _ => atom t
  end
with normal_vector w t {struct t} : poly :=
  match t with
  | Num _ => []
  | Un Arrow a => normal_vector w a
  | Un Basis i => atom (Un Basis (poly_term (normal w i)))
  | Bin VAdd a b => plus (normal_vector w a) (normal_vector w b)
  | Bin Scale a b => product scale_monomial (normal w a) (normal_vector w b)
  | Over o body a b => atom (tidy_binder normal normal_vector formula w o body a b)
  | Name k x a args =>
      let at_vector v := tidy_name normal normal_vector w k x v args in
      match k with
      | Image | Coimage => mapped at_vector (normal_vector w a)
      | _ => atom (at_vector (vector_term (normal_vector w a)))
      end
  | _ => atom t
  end
with formula w t {struct t} : term :=
  match t with
  | Un (As Truths) a | Bin Where _ a => formula w a
  | Un Not a => opposite (formula w a)
  | Bin (Rel s) a b => literal s (plus (normal w a) (negated (normal w b)))
  | Bin Same u v =>
      let d := plus (normal_vector w u) (negated (normal_vector w v)) in
      literal (Signs false true false) (product dot_monomial d d)
  | Bin (Join every) a b => junction every (formula w a) (formula w b)
  | Bin If a b => junction false (opposite (formula w a)) (formula w b)
  | Over All body a b =>
      quantified true All (formula (true :: w) body) (poly_term (normal w a)) (poly_term (normal w b))
  | Over Any body a b =>
      quantified false All (opposite (formula (true :: w) body)) (poly_term (normal w a)) (poly_term (normal w b))
  | Over (Every _ as o) body _ _ => quantified true o (formula (under_binder o w) body) zero zero
  | Over ((Differentiable | Derivable) as o) body a b =>
      as_formula (tidy_binder normal normal_vector formula w o body a b)
  | Name k x a args => as_formula (tidy_name normal normal_vector w k x (vector_term (normal_vector w a)) args)
  | _ => t
  end.

Section Soundness.
Context {V : world}.
Implicit Types (e : env V) (u v : val V).

Definition whole_at w e := whole e /\ forall n, nth n w false = true -> integer (scalar (stack e n)).

Lemma whole_push w e d x :
  whole_at w e -> whole_at (match d with OverZ => true | _ => false end :: w) (push (element d x) e).
Proof. intros [W S]. split; [easy|]. intros [|n]; [|apply S]. destruct d; try easy. intros. apply integer_IZR. Qed.

Lemma plainly_integer_value t : forall w e, whole_at w e -> plainly_integer w t = true -> integer (value e t).
Proof.
  induction t as [[z d]| | | |[]|[[]| | | | | | | | | | | | | | | |] a A|[] a A b B|[] body F a _ b _|[]];
    intros w e W H; try discriminate H; cbn [plainly_integer] in H; try apply andb_prop in H as [H G];
    try pose proof (fun k => F _ _ (whole_push w e OverZ k W) H) as Each.
  - apply Pos.eqb_eq in H. cbn in H. subst d. exact (integer_IZR z).
  - exact (integer_IZR (dimension V)).
  - exact (proj2 W _ H).
  - exact (A w e W H).
  - exact (integer_opp _ (A w e W H)).
  - exact (integer_IZR (Int_part (value e a))).
  - exact (integer_opp _ (integer_IZR (Int_part (- value e a)))).
  - exact (integer_indicator (holds e a)).
  - exact (integer_add _ _ (A w e W H) (B w e W G)).
  - exact (integer_mul _ _ (A w e W H) (B w e W G)).
  - apply (range_closed integer); [exact (integer_IZR 0)|]. intros y k _ Y. exact (integer_add _ _ Y (Each k)).
  - apply (range_closed integer); [exact (integer_IZR 1)|]. intros y k _ Y. exact (integer_mul _ _ Y (Each k)).
  - apply (range_closed integer); [exact (Each _)|]. intros y k _ Y. exact (Rmax_case _ _ integer Y (Each k)).
  - exact (proj1 (proj1 W _ _) _).
Qed.

Definition sound_at w e t :=
  number e (normal w t) = value e t /\ represents e (normal_vector w t) (arrow e t) /\
    (holds e (formula w t) <-> holds e t).

Lemma tidy_input_value w e t : sound_at w e t -> eval e (tidy_input normal normal_vector w t) = eval e t.
Proof.
  intros (N & U & _). pose proof (one_sort e t) as S. unfold as_input. destruct (sort_of t); try easy; cbn.
  - now rewrite poly_term_value, N.
  - now rewrite (vector_term_value _ _ _ U).
Qed.

Lemma tidy_value w e t : sound_at w e t ->
  similar (eval e (tidy normal normal_vector formula w t)) (eval e t).
Proof.
  intros S. destruct (is_where t) eqn:T; [|now rewrite tidy_input_value]. destruct S as (N & _ & P).
  split; [cbn; now rewrite poly_term_value|]. split; [|easy]. now destruct t as [| | | | | |[]| |].
Qed.

Lemma as_formula_holds e t : holds e (as_formula t) <-> holds e t.
Proof. apply indicator_true. Qed.

Lemma quantified_holds e (every : bool) o body a b : (body = Truth true -> holds e (Over o body a b)) ->
  holds e (quantified every o body a b) <-> if every then holds e (Over o body a b) else ~ holds e (Over o body a b).
Proof.
  intros H. assert (T : holds e (quantified true o body a b) <-> holds e (Over o body a b)).
  { unfold quantified. destruct identical eqn:E; [|apply as_formula_holds]. apply identical_equal in E.
    split; [auto | now rewrite E]. }
  destruct every; [easy|]. rewrite <- T. apply opposite_holds.
Qed.

Lemma mapped_value e f A B p (u : V) : is_adjoint A B -> (forall t, arrow e (f t) = A (arrow e t)) ->
  represents e p u -> represents e (mapped f p) (A u).
Proof.
  intros Adjoint F P z. unfold mapped. rewrite linear_product, dot_comm, Adjoint, dot_comm, <- P.
  cbn -[along]. rewrite Q2R_whole, Rplus_0_r. symmetry. rewrite Rmult_1_l, <- Rmult_1_l. apply linear_factor.
  intros [|t m]; cbn; [ring|]. rewrite F, (dot_comm V (A _)), Adjoint, dot_comm. ring.
Qed.

Lemma normal_sound t : forall w e, whole_at w e -> sound_at w e t.
Proof.
  induction t as [| | | | |o a A|o a A b B|o body F a A b B|k x a A l L] using term_induction; intros w e W;
    try specialize (A w e W); try specialize (B w e W);
    try (split; [apply atom_value | split; [apply atom_vector | reflexivity]]).
  - split; [|split; [intros z; symmetry; apply dot_zero | easy]]. cbn [normal]. rewrite constant_value.
    symmetry. apply rational_Q2R.
  - destruct A as (A1 & A2 & A3). split; [|split].
    + destruct o as [[]| | | | | | | | | | | | | | | |]; try apply atom_value; cbn [normal];
        try (now rewrite applied_value, A1).
      * now rewrite closed_value.
      * now rewrite linear_negated, A1.
      * now rewrite inverse_value, A1.
      * now rewrite raised_value, A1.
      * destruct plainly_integer eqn:I; [|now rewrite applied_value, A1]. apply (plainly_integer_value _ _ e W) in I.
        rewrite poly_term_value, A1 in *. now symmetry.
      * destruct plainly_integer eqn:I; [|now rewrite applied_value, A1].
        apply (plainly_integer_value _ _ e W), integer_opp in I. rewrite poly_term_value, A1 in *.
        cbn. unfold ceil. rewrite I. ring.
      * now rewrite applied_value, (dot_value _ _ _ _ _ A2 A2).
      * cbn [eval unary_value scalar]. rewrite <- (indicator_iff _ _ A3).
        destruct identical eqn:E; [|clear E; destruct identical eqn:E; [|now rewrite atom_value]];
          apply identical_equal in E as ->; unfold indicator; destruct decide as [|N]; try easy; [|now destruct N].
        rewrite constant_value. apply Q2R_whole.
    + destruct o as [[]| | | | | | | | | | | | | | | |]; try apply atom_vector; [exact A2|]. intros z.
      cbn [normal_vector].
      rewrite atom_vector. cbn. now rewrite poly_term_value, A1.
    + destruct o as [[]| | | | | | | | | | | | | | | |]; try reflexivity; [exact A3|]. cbn [formula].
      now rewrite opposite_holds, A3.
  - destruct A as (A1 & A2 & A3), B as (B1 & B2 & B3).
    split; [|split]; destruct o; try apply atom_value; try apply atom_vector; try reflexivity; try assumption;
      cbn [normal normal_vector formula].
    + now rewrite linear_plus, A1, B1.
    + now rewrite product_value, A1, B1.
    + now rewrite general_power_value, A1, B1.
    + rewrite atom_value, among_value. cbn. now rewrite !poly_term_value, A1, B1.
    + now apply dot_value.
    + rewrite atom_value. cbn. now rewrite !poly_term_value, A1, B1.
    + intros z. rewrite linear_plus, A2, B2. symmetry. apply dot_add.
    + cbn [eval binary_value vect]. rewrite <- A1. now apply scale_value.
    + rewrite literal_holds, linear_plus, linear_negated, A1, B1. symmetry. apply has_related.
    + set (d := plus _ _). assert (D : represents e d (arrow e (VSub a b))).
      { intros z. unfold d. rewrite linear_plus, linear_negated, A2, B2. cbn. expand. ring. }
      rewrite literal_holds, (dot_value _ _ _ _ _ D D), <- (Rminus_0_r (dot _ _)), <- has_related. cbn.
      split; [apply dot_definite | intros ->; expand; ring].
    + rewrite junction_holds. destruct every; now rewrite A3, B3.
    + rewrite junction_holds, opposite_holds, A3, B3. cbn. clear. tauto.
  - pose proof (fun x => F _ _ (whole_push w e (domain_of o) x W)) as Each. clear F.
    assert (S : similar (eval e (tidy_binder normal normal_vector formula w o body a b)) (eval e (Over o body a b))).
    { apply binder_similar; [intros; apply tidy_value, Each | now rewrite tidy_input_value..]. }
    destruct S as (S1 & S2 & S3), A as [A _], B as [B _]. split; [|split].
    + rewrite <- S1. apply atom_value.
    + rewrite <- S2. apply atom_vector.
    + pose proof (fun x => proj2 (proj2 (Each x))) as G. clear S1 S2 Each.
      destruct o; try (rewrite <- S3; apply as_formula_holds); try apply iff_refl; clear S3; cbn [formula];
        rewrite quantified_holds by (now intros ->); cbn -[opposite] in *; rewrite ?poly_term_value, ?A, ?B.
      * split; intros H k K; now apply G, H.
      * split; [intros H; apply NNPP; intros N; apply H; intros k K | intros (k & K & H) N; specialize (N k K)];
          rewrite opposite_holds, G in *; eauto.
      * split; intros H k; apply G, H.
  - assert (S : forall p, eval e (tidy_name normal normal_vector w k x p l) = eval e (Name k x p l)).
    { intros p. cbn [eval]. rewrite (map_same e e); [easy|]. revert L. apply Forall_impl. auto using tidy_input_value. }
    destruct A as (_ & A & _).
    assert (T : eval e (Name k x (vector_term (normal_vector w a)) l) = eval e (Name k x a l)).
    { cbn [eval]. now rewrite (vector_term_value _ _ _ A). }
    unfold sound_at. cbn [normal normal_vector formula]. rewrite atom_value, as_formula_holds, S, T.
    do 2 (split; try easy).
    destruct (proj1 W x (map (eval e) l)) as (_ & Adjoint & _).
    destruct k; try (rewrite <- T, <- S; apply atom_vector); [|apply adjoint_flipped in Adjoint];
      (apply (mapped_value _ _ _ _ _ _ Adjoint); [intros; now rewrite S | easy]).
Qed.

Lemma whole_at_top e : whole e -> whole_at [] e.
Proof. split; [easy | now intros []]. Qed.

Lemma normal_value t e : whole e -> number e (normal [] t) = value e t.
Proof. intros W. now apply normal_sound, whole_at_top. Qed.

Lemma formula_holds t e : whole e -> holds e (formula [] t) <-> holds e t.
Proof. intros W. now apply normal_sound, whole_at_top. Qed.
End Soundness.
