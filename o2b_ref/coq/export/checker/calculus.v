(* Derivatives by the chain rule, the rule `monotone`, and the axioms `gradient` and `fermat`. *)

Definition is_extreme t := match t with Bin (Extreme _) _ _ => true | _ => false end.
Definition nowhere := (zero, Truth false).

Definition special_rule o u (square : unit -> option (term * term)) (among : bool -> term * term * term) :=
  match o, u with
  | Natural 2, _ => square tt
  | Number, Bin (Extreme g) _ _ => let '(count, slope, needs) :=
      among g in Some (Un Number slope, And needs (Equal count one))
  | _, _ => None
  end.
Definition contender top t (rule : term * term) :=
  let attains := Un Indicator (Equal t top) in (attains, Bin Mul attains (fst rule), snd rule).

(* The slope of f as the variable x moves by dx, and a condition such that f is differentiable wherever it holds.
   The square of a length, or of a positive or negative part, has a rule of its own, as it has no kink. *)
Fixpoint derivative (in_Rd : bool) x dx f {struct f} : term * term :=
  if absent x f then (zero, Truth true) else
  match f with
  | Name ((Reals | Vectors) as k) y _ _ => (Un (As (sort_of_kind k)) dx, Truth (Pos.eqb y x))
  | Name ((Image | Coimage) as k) y u args =>
      let (d, needs) := derivative in_Rd x dx u in (Name k y d args, And needs (Truth (forallb (absent x) args)))
  | Un o u =>
      match special_rule o u (fun _ => of_square in_Rd x dx u) (fun g => attained in_Rd x dx g f u) with
      | Some answer => answer | None =>
      let (d, needs) := derivative in_Rd x dx u in
      match o with
      | Number | Arrow | Neg => (Un o d, needs)
      | Inv => (Un Neg (Div (Div d u) u), And needs (Unequal u zero))
      | Natural n => (Bin Mul (Bin Mul (num (Z.of_N n) 1) (Un (Natural (N.pred n)) u)) d, needs)
      | Sqrt => (Div d (Bin Mul f (Num 2)), And needs (Gt u zero))
      | Exp => (Bin Mul f d, needs)
      | Log => (Div d u, And needs (Gt u zero))
      | Abs => let up := Un Indicator (Gt u zero) in
          (Bin Add (Bin Mul up d) (Bin Mul (Sub one up) (Un Neg d)), And needs (Unequal u zero))
      | Norm => (Div (Bin Dot u d) f, And needs (And (Gt f zero) (Truth in_Rd)))
      | _ => nowhere
      end end
  | Bin o u v =>
      let (du, of_u) := derivative in_Rd x dx u in let (dv, of_v) := derivative in_Rd x dx v in
      let needs := And of_u of_v in
      match o with
      | Add | VAdd => (Bin o du dv, needs)
      | Mul => (Bin Add (Bin Mul du v) (Bin Mul u dv), needs)
      | Scale => (Bin VAdd (Bin Scale du v) (Bin Scale u dv), needs)
      | Dot => (Bin Add (Bin Dot du v) (Bin Dot u dv), And needs (Truth in_Rd))
      | Pow => (Bin Mul f (Bin Add (Bin Mul dv (Un Log u)) (Div (Bin Mul v du) u)), And needs (Gt u zero))
      | _ => nowhere
      end
  | Over ((Sum | VSum) as o) body a b =>
      let (d, needs) := derivative in_Rd x (lift 1 dx) body in
      (Over o d a b, And (Over All needs a b) (Truth (absent x a && absent x b)))
  | Over (At over) body u _ =>
      let (d, needs) := derivative in_Rd x dx u in
      match over with
      | OverV => (Bin Dot (Over Grad body u zero) d,
          And needs (And (Over Differentiable body u zero) (Truth (absent x body && in_Rd))))
      | _ => (Bin Mul (Over Deriv body u zero) d, And needs (And (Over Derivable body u zero) (Truth (absent x body))))
      end
  | _ => nowhere
  end
with of_square in_Rd x dx f {struct f} : option (term * term) :=
  let twice '(d, needs) := Some (Bin Mul (Bin Mul (Num 2) (Un Number f)) d, needs) in
  match f with
  | Un Number a => of_square in_Rd x dx a
  | Un Norm u => let (d, needs) :=
      derivative in_Rd x dx u in Some (Bin Mul (Num 2) (Bin Dot u d), And needs (Truth in_Rd))
  | Bin (Extreme _) a b =>
      if identical a zero then twice (derivative in_Rd x dx b)
      else if identical b zero && negb (is_extreme a) then twice (derivative in_Rd x dx a) else None
  | _ => None
  end
(* Of the arguments of a maximum or a minimum: how many attain `top`, the sum of their slopes, and the conditions. *)
with attained in_Rd x dx (g : bool) (top : term) f {struct f} : term * term * term :=
  match f with
  | Bin (Extreme g') a b =>
      let '(m, s, of_a) :=
        if is_extreme a then attained in_Rd x dx g top a else contender top a (derivative in_Rd x dx a) in
      let '(n, t, of_b) := contender top b (derivative in_Rd x dx b) in
      (Bin Add m n, Bin Add s t, And (Truth (eqb g g')) (And of_a of_b))
  | _ => (zero, zero, Truth false)
  end.

Section Derivatives.
Context {V : world} {D : inner_product_space} (in_Rd : bool) (E : in_Rd = true -> euclidean V).
Context (x : positive) (embed : D -> val V) (p v : D) (motion : val V).
Implicit Types e : env V.

Definition moving (F : D -> val V) (s : val V) :=
  tangent p v (fun y => scalar (F y)) (scalar s) /\ drifts p v (fun y => vect (F y)) (vect s).

Lemma moving_number F s : tangent p v F s -> moving (fun y => of_R (F y)) (of_R s).
Proof. split; [easy|]. intros w. cbn. rewrite dot_zero. apply tangent_constant. Qed.

Lemma moving_vector U s : drifts p v U s -> moving (fun y => of_V (U y)) (of_V s).
Proof. split; [apply (tangent_constant p v 0) | easy]. Qed.

Lemma absent_function y e t : absent x t = true -> eval (assign x (embed y) e) t = eval (assign x (embed p) e) t.
Proof. intros. now rewrite !absent_value. Qed.

Context (M : moving embed motion).
Notation at_ y e := (assign x (embed y) e).

Lemma derivative_moving f : forall dx e, whole e -> eval (at_ p e) dx = motion ->
  (let (d, needs) := derivative in_Rd x dx f in
   holds (at_ p e) needs -> moving (fun y => eval (at_ y e) f) (eval (at_ p e) d)) /\
  (forall d needs, of_square in_Rd x dx f = Some (d, needs) -> holds (at_ p e) needs ->
   moving (fun y => of_R (value (at_ y e) f ^ 2)) (eval (at_ p e) d)) /\
  forall g top, let '(count, slope, needs) := attained in_Rd x dx g top f in holds (at_ p e) needs ->
   contends p v g (value (at_ p e) top) (fun y => value (at_ y e) f) (value (at_ p e) count) (value (at_ p e) slope).
Proof.
  assert (Constant : forall f e, absent x f = true -> moving (fun y => eval (at_ y e) f) (of_R 0)).
  { intros g e G. split; [|intros w; cbn [vect]; rewrite dot_zero];
      (eapply tangent_same; [apply tangent_constant | intros; now rewrite absent_value | easy]). }
  induction f as [| | | | |o u U|o u U w W|o body F u U w _|k y u U l _] using term_induction; intros dx e Whole Dx;
    try (split; [intros _; now apply Constant | easy]); specialize (U dx e Whole Dx);
      destruct U as (U & Square & Among).
  - split; [|split; [|now intros g top []]].
    + cbn [derivative]. destruct (absent x _) eqn:A; [intros _; now apply Constant|]. clear A Constant.
      destruct special_rule as [[d needs]|] eqn:S.
      { destruct o as [[]| | |[|[|[]|]]| | | | | | | | | | | | |]; try discriminate S; [|now apply Square].
        assert (exists g a b, u = Bin (Extreme g) a b) as (g & a & b & Is)
          by (destruct u as [| | | | | |[]| |]; try discriminate S; eauto).
        rewrite Is in S at 1. unfold special_rule in S. specialize (Among g (Un Number u)).
        destruct attained as [[count slope] of_u]. injection S as <- <-. cbn -[assign]. intros [H%Among One].
        rewrite One in H. exact (moving_number _ _ (contends_once _ _ _ _ _ H)). }
      clear S Square Among. destruct derivative as [d needs].
      destruct o as [[]| | | | | | | | | | | | | | | |]; try (now intros []); cbn -[assign N.to_nat]; intros H;
        try (apply moving_vector; now apply U); apply moving_number; destruct U as [N U]; try apply H; try exact N.
      * apply (tangent_same _ _ _ _ _ _ (tangent_scale _ _ _ _ (-1) N)); intros; ring.
      * eapply (tangent_chain _ _ Rinv _ _ _ _ N); [now apply inverse_slope | ring].
      * eapply (tangent_chain _ _ (fun y => y ^ _) _ _ _ _ N); [apply derivable_pt_lim_pow|].
        now rewrite Nnat.N2Nat.inj_pred, INR_IZR_INZ, N_nat_Z.
      * eapply (tangent_chain _ _ sqrt _ _ _ _ N); [now apply derivable_pt_lim_sqrt|]. rewrite (Rmult_comm 2). ring.
      * now eapply (tangent_chain _ _ exp _ _ _ _ N); [apply derivable_pt_lim_exp|].
      * eapply (tangent_chain _ _ ln _ _ _ _ N); [now apply derivable_pt_lim_ln | ring].
      * now apply (tangent_abs _ _ _ _ N).
      * destruct H as (_ & P & R), in_Rd; [|easy].
        eapply (tangent_chain _ _ sqrt _ _ _ _ (tangent_dot _ _ _ _ _ _ (E eq_refl) U U)).
        -- apply derivable_pt_lim_sqrt. rewrite <- norm_square. nra.
        -- unfold norm in *. rewrite (dot_comm V (arrow _ d)). field. lra.
    + destruct o as [[]| | | | | | | | | | | | | | | |]; try easy. cbn [of_square]. clear Square Constant.
      destruct derivative as [du of_u]. intros d needs [= <- <-]. cbn [eval binary_value prop]. intros [H R].
      destruct in_Rd; [|easy]. destruct (U H) as [_ A].
      apply moving_number, (tangent_same _ _ _ _ _ _ (tangent_dot _ _ _ _ _ _ (E eq_refl) A A)); cbn -[assign].
      * intros. rewrite <- norm_square. ring.
      * rewrite (dot_comm V (arrow _ du)). ring.
  - destruct (W dx e Whole Dx) as [W' _]. clear W Square. split; [|split].
    + cbn [derivative]. destruct (absent x _) eqn:A; [intros _; now apply Constant|]. clear A Constant.
      destruct (derivative in_Rd x dx u) as [du of_u], (derivative in_Rd x dx w) as [dw of_w].
      destruct o; try (now intros []); cbn -[assign]; intros H; destruct U as [A A']; try apply H;
        destruct W' as [B B']; try apply H; (apply moving_number || (apply moving_vector; intros z)).
      * now apply tangent_add.
      * exact (tangent_mul _ _ _ _ _ _ A B).
      * now apply (tangent_power _ _ _ _ _ _ A B).
      * destruct in_Rd; [exact (tangent_dot _ _ _ _ _ _ (E eq_refl) A' B') | easy].
      * apply (tangent_same _ _ _ _ _ _ (tangent_add _ _ _ _ _ _ (A' z) (B' z))); intros; now expand.
      * apply (tangent_same _ _ _ _ _ _ (tangent_mul _ _ _ _ _ _ A (B' z))); intros; now expand.
    + destruct o; try easy. cbn [of_square]. clear Constant. intros d needs.
      destruct (derivative in_Rd x dx u) as [du of_u], (derivative in_Rd x dx w) as [dw of_w].
      destruct (identical u zero) eqn:I; [|clear I; destruct (identical w zero) eqn:I, (is_extreme u); try easy];
        apply identical_equal in I as ->; intros [= <- <-] H; [apply W' in H | apply U in H];
        apply moving_number,
          (tangent_same _ _ _ _ _ _ (tangent_chain _ _ _ _ _ _ _ (proj1 H) (part_square_slope greatest _) eq_refl));
        intros; cbn -[assign]; try reflexivity; now rewrite (Rmax_comm 0), (Rmin_comm 0).
    + intros g top. destruct o; try (now intros []). cbn [attained]. specialize (Among g top).
      destruct (attained in_Rd x dx g top u) as [[m s] of_all], (derivative in_Rd x dx u) as [du of_u],
        (derivative in_Rd x dx w) as [dw of_w].
      destruct (is_extreme u), g, greatest; cbn -[assign]; intros ([] & A & [B _]%W');
        (apply (contends_both p v true) || apply (contends_both p v false)); try exact (Among A);
        apply (contends_alone p v); easy || apply U, A.
  - split; [|easy]. cbn [derivative]. destruct (absent x _) eqn:A; [intros _; now apply Constant|].
    clear A Constant Square Among.
    pose proof (fun k : Z => proj1 (F (lift 1 dx) (push (of_R (IZR k)) e) Whole
      (eq_trans (lift_once _ dx (at_ p e)) Dx))) as Each. clear F.
    destruct o as [| | | | | | | | | | | |over| |]; try (now intros []).
    1, 2: clear U; destruct derivative as [d needs]; cbn -[assign]; intros [H Fixed];
      destruct (absent x u) eqn:A, (absent x w) eqn:B; try easy.
    { apply moving_number.
      eapply tangent_same; [exact (tangent_sum p v _ _ _ _ (fun k K => proj1 (Each k (H k K)))) | | easy].
      intros y. now rewrite (absent_function y e u), (absent_function y e w). }
    { apply moving_vector. intros z. rewrite dot_vsum.
      eapply tangent_same; [exact (tangent_sum p v _ _ _ _ (fun k K => proj2 (Each k (H k K)) z)) | | easy].
      intros y. now rewrite dot_vsum, (absent_function y e u), (absent_function y e w). }
    clear Each. destruct derivative as [d needs].
    destruct (absent x body) eqn:A; [|destruct over; now intros (_ & _ & [])].
    assert (Same : forall y a, eval (push a (at_ y e)) body = eval (push a (at_ p e)) body).
    { intros y a. now apply (absent_function y (push a e)). }
    destruct over; cbn -[assign]; intros ([N A']%U & H & R); apply moving_number;
      (eapply tangent_same; [| intros; now rewrite Same | reflexivity]).
    1, 2: destruct H as [l L]; apply (tangent_chain _ _ _ _ _ _ _ N L); symmetry;
      exact (f_equal (fun l => l * _) (deriv_is _ _ _ L)).
    destruct in_Rd; [exact (tangent_at _ _ _ _ _ (E eq_refl) A' H) | easy].
  - split; [|easy]. cbn [derivative]. destruct (absent x _) eqn:A; [intros _; now apply Constant|].
    clear A Constant Square Among.
    destruct k; try (now intros []).
    1, 2: cbn; destruct Pos.eqb; [intros _ | easy]; rewrite Dx; (apply moving_number || apply moving_vector); apply M.
    all: destruct derivative as [d needs]; cbn [eval binary_value prop]; intros [[_ H]%U Fixed];
      destruct (forallb _ l) eqn:L; [|easy];
      rewrite forallb_forall in L; destruct (Whole y (map (eval (at_ p e)) l)) as (_ & Adjoint & _);
      assert (Same : forall z, map (eval (at_ z e)) l = map (eval (at_ p e)) l)
        by (intros; apply map_ext_in; auto using absent_function);
      apply moving_vector; intros z.
    2: apply adjoint_flipped in Adjoint.
    all: apply adjoint_flipped in Adjoint; eapply tangent_same; [apply H | intros; rewrite Same |];
      cbn [names assign]; destruct Pos.eqb; apply Adjoint.
Qed.

Lemma derivative_tangent f dx e : whole e -> eval (at_ p e) dx = motion -> let (d, needs) := derivative in_Rd x dx f in
  holds (at_ p e) needs -> tangent p v (fun y => value (at_ y e) f) (value (at_ p e) d).
Proof. intros W Dx. destruct (derivative_moving f dx e W Dx) as [H _]. destruct derivative. now apply H. Qed.
End Derivatives.

Lemma moving_real {V : world} (p v : line) : moving (V := V) p v (fun y => of_R y) (of_R v).
Proof. apply moving_number, (tangent_same _ _ _ _ _ _ (tangent_affine p v 0 1)); intros; cbn; ring. Qed.

Lemma moving_itself {V : world} (p v : V) : moving p v (fun y => of_V y) (of_V v).
Proof.
  apply moving_vector. intros w.
  apply (tangent_same _ _ _ _ _ _ (tangent_affine p v 0 w)); intros; rewrite dot_comm; ring.
Qed.

Lemma derivative_sound {V : world} (e : env V) in_Rd x p f : (in_Rd = true -> euclidean V) -> whole e ->
  let (d, needs) := derivative in_Rd x one f in holds (assign x (of_R p) e) needs ->
  derivable_pt_lim (fun y => value (assign x (of_R y) e) f) p (value (assign x (of_R p) e) d).
Proof.
  intros E W. pose proof (derivative_tangent (D := line) in_Rd E x _ p 1 _ (moving_real p 1) f one e W eq_refl) as H.
  destruct derivative. intros (g & G & <-)%H. apply gradient_on_line. cbn. now rewrite Rmult_1_r.
Qed.

(* A function is kept apart from its point only for the chain rule. *)
Definition reduced := bottom_up (fun _ => true) (fun t =>
  match t with Over (At d) body a _ => Un Number (instance (sort_of_domain d) a body) | _ => t end).

Lemma reduced_value {V : world} (e : env V) t : similar (eval e (reduced t)) (eval e t).
Proof.
  apply (bottom_up_value _ _ (fun _ => True)); try easy. clear. intros e [| | | | | | |[]|] _; try apply similar_itself.
  cbn [eval]. now rewrite instance_value.
Qed.

Definition over_Rd c := match c with Knowing how _ _ => finite how | _ => false end.
Lemma over_Rd_is {V : world} {e : env V} {c} : satisfies e c -> over_Rd c = true -> euclidean V.
Proof. destruct c; [easy|]. intros C. apply C. Qed.

Definition monotone_step (strict : bool) x f a b proof c :=
  let (slope, needs) := derivative (over_Rd c) x one f in
  fresh x c [a; b] &&
  establishes c [Le a (Real x); Le (Real x) b] proof
    (reduced (And needs (if strict then Implies (And (Lt a (Real x)) (Lt (Real x) b)) (Gt slope zero)
      else Ge slope zero))).

Lemma monotone_sound strict x f a b proof c : monotone_step strict x f a b proof c = true ->
  let below := Bin (Rel (Signs true (negb strict) false)) in let at_ t := at_point x (Un Number t) (reduced f) in
  entails c (Implies (below a b) (below (at_ a) (at_ b))).
Proof.
  unfold monotone_step. intros T V e W C. pose proof (fun p => derivative_sound e _ x p f (over_Rd_is C) W) as D.
  destruct derivative as [slope needs]. apply andb_prop in T as [F T]. cbn [eval binary_value prop].
  rewrite !at_point_value, !(proj1 (reduced_value _ f)). cbn [eval unary_value cast].
  assert (Ends : forall p, eval (assign x p e) a = eval e a /\ eval (assign x p e) b = eval e b).
  { intros p. split; apply absent_value, (fresh_assign e x p _ _ F C); cbn; auto. }
  assert (Inside : forall p, value e a <= p <= value e b -> let e' := assign x (of_R p) e in holds e' needs /\
    if strict then value e a < p < value e b -> value e' slope > 0 else value e' slope >= 0).
  { intros p P e'. pose proof (establishes_holds e' T (whole_assign x _ e W) (proj1 (fresh_assign e x _ _ _ F C))) as H.
    rewrite !Forall_cons_iff, (proj2 (proj2 (reduced_value _ _))) in H. destruct (Ends (of_R p)) as [A B].
    fold e' in A, B.
    destruct strict; cbn in H; rewrite A, B, Pos.eqb_refl in H; now apply H. }
  intros Order. assert (value e a < value e b \/ value e a = value e b /\ strict = false) as [L|[-> ->]].
  { destruct strict; [|destruct Order]; auto. }
  - destruct (MVT_cor2 (fun y => value (assign x (of_R y) e) f) (fun p => value (assign x (of_R p) e) slope) _ _ L)
      as (p & E & P).
    + intros p P. now apply D, Inside.
    + destruct (Inside p) as [_ S]; [lra|]. destruct strict; cbn [negb related]; [specialize (S P)|]; nra.
  - apply Rle_refl.
Qed.

Definition monotone strict x f a b (proof : list step) := guarded _ _ (monotone_sound strict x f a b proof).

(* The slope of a binder's body at the point a, along b, and its condition. No other term has the name 1. *)
Definition domain_for (of_vector : bool) := if of_vector then OverV else OverR.
Definition directional in_Rd of_vector body a b :=
  let d := domain_for of_vector in let typed := Un (As (sort_of_domain d)) in
  let (slope, needs) := derivative in_Rd 1 (typed b) (at_variable d 1 body) in
  (at_point 1 (typed a) slope, And (Truth (absent 1 body && absent 1 b)) (at_point 1 (typed a) needs)).
Definition has_slope (of_vector : bool) f a b slope :=
  if of_vector then And (Over Differentiable f a zero) (Equal (Bin Dot (Over Grad f a zero) b) slope)
  else And (Over Derivable f a zero) (Equal (Bin Mul (Over Deriv f a zero) b) slope).

Lemma directional_sound {V : world} (e : env V) in_Rd of_vector f body a b :
  (in_Rd = true -> euclidean V) -> implb of_vector in_Rd = true -> whole e ->
  holds e (Forall_ (domain_for of_vector) (Equal f body)) ->
  let (slope, needs) := directional in_Rd of_vector body a b in
    holds e needs -> holds e (has_slope of_vector f a b slope).
Proof.
  intros E R W Same. unfold directional.
  destruct (absent 1 body) eqn:A, (absent 1 b) eqn:B; try (destruct derivative; now intros []). destruct of_vector.
  - pose proof (derivative_tangent in_Rd E 1 _ (arrow e a) (arrow e b) _ (moving_itself _ _)
      (at_variable OverV 1 body) (Un Arrow b) e W) as H. cbn [domain_for sort_of_domain].
      destruct derivative as [slope needs].
    cbn -[at_point]. rewrite !at_point_value. intros [_ N]. apply H in N; [|cbn [eval]; now rewrite absent_value].
    apply (tangent_same _ _ _ (fun u => value (at_vector e u) f) _ _) with (3 := eq_refl) in N as (g & G & S).
    + split; [now exists g|]. now rewrite (grad_is _ _ _ (E R) G).
    + intros u. exact (eq_trans (f_equal scalar (at_variable_value e OverV 1 u body A)) (eq_sym (Same u))).
  - pose proof (derivative_tangent (D := line) in_Rd E 1 _ (value e a) (value e b) _ (moving_real _ _)
      (at_variable OverR 1 body) (Un Number b) e W) as H. cbn [domain_for sort_of_domain].
      destruct derivative as [slope needs].
    cbn -[at_point]. rewrite !at_point_value. intros [_ N]. apply H in N; [|cbn [eval]; now rewrite absent_value].
    apply (tangent_same (D := line) _ _ _ (fun u => value (push (of_R u) e) f) _ _) with (3 := eq_refl) in N
      as (g & G%gradient_on_line & S).
    + split; [now exists g|]. exact (eq_trans (f_equal (fun l => l * _) (deriv_is _ _ _ G)) S).
    + intros u. exact (eq_trans (f_equal scalar (at_variable_value e OverR 1 u body A)) (eq_sym (Same u))).
Qed.

Lemma gradient_law in_Rd of_vector f body a b : valid_if (of_vector || in_Rd) (reduced (
  let (slope, needs) := directional (of_vector || in_Rd) of_vector body a b in
  Implies (And (Forall_ (domain_for of_vector) (Equal f body)) needs) (has_slope of_vector f a b slope))).
Proof.
  intros V e E W. apply reduced_value. pose proof (directional_sound e _ of_vector f body a b E) as H.
  destruct directional. intros [Same N]. apply H; try easy. now destruct of_vector.
Qed.

Lemma fermat_law f : let s := Index 0 in valid (Implies
  (And (Over Derivable f zero zero)
    (Forall_ OverR (Implies (And (Gt s zero) (Le s one)) (Ge f (lift 1 (instance Numbers zero f))))))
  (Ge (Over Deriv f zero zero) zero)).
Proof.
  plainly. intros [D H]. apply (least_at_zero _ D). intros t T%H. now rewrite lift_once, instance_value in T.
Qed.
