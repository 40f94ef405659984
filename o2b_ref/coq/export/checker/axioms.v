(* The kernel's axioms. Here each is a theorem, and a step that needs no test. *)

Definition axiom {in_Rd f} (sound : valid_if in_Rd f) : step :=
  guarded f (allows in_Rd) (fun _ A V e W C => sound V e (allowed A C) W).
Notation valid := (valid_if false).
Notation valid_in_Rd := (valid_if true).
Ltac plainly := cbv zeta; intros V e _ _; cbn -[pow instance substitute lift N.to_nat].

Lemma quotient_law x y : let t := Div x y in
  valid (And (Implies (Unequal y zero) (Equal (Bin Mul t y) x)) (Implies (And (Gt x zero) (Gt y zero)) (Gt t zero))).
Proof. plainly. split; [intros; now field | intros []; now apply Rdiv_lt_0_compat]. Qed.

Lemma sqrt_law x : let t := Un Sqrt x in
  valid (And (Implies (Ge x zero) (And (Ge t zero) (Equal (Bin Mul t t) x))) (Implies (Gt x zero) (Gt t zero))).
Proof. plainly. split; [split; [apply Rle_ge, sqrt_pos | apply sqrt_sqrt; lra] | apply sqrt_lt_R0]. Qed.

Lemma norm_law u : let t := Un Norm u in valid (And (Ge t zero) (Equal (Bin Mul t t) (Bin Dot u u))).
Proof. plainly. split; [apply Rle_ge, sqrt_pos | apply sqrt_sqrt, dot_square]. Qed.

Lemma abs_law x : let t := Un Abs x in
  valid (And (Ge t zero) (And (Ge t x) (And (Ge t (Un Neg x)) (Or (Equal t x) (Equal t (Un Neg x)))))).
Proof. plainly. unfold Rabs. destruct Rcase_abs; lra. Qed.

Definition extreme_of g x rest := Un Number (fold_left (Bin (Extreme g)) rest x).
Lemma extreme_law (g : bool) x rest : let t := extreme_of g x rest in
  valid (fold_right (fun y => And (Bin (Rel (Signs (negb g) true g)) t y))
    (fold_right (fun y => Or (Equal t y)) (Truth false) (x :: rest)) (x :: rest)).
Proof.
  intros t V e _ _. set (s := Signs (negb g) true g).
  assert (H : Forall (fun y => related s (value e t) (value e y)) (x :: rest) /\
    Exists (fun y => value e t = value e y) (x :: rest)).
  { subst t. cbn [extreme_of eval unary_value scalar]. revert x. induction rest as [|y rest IH]; intros x.
    - split; repeat (apply Forall_cons || apply Exists_cons_hd); try easy. destruct g; cbn; lra.
    - specialize (IH (Bin (Extreme g) x y)). rewrite !Forall_cons_iff, !Exists_cons in *. cbn [fold_left].
      destruct IH as [[Bound Rest] [Is|Later]]; (split; [repeat split; try exact Rest | auto]); clear Rest;
        destruct g; cbn in *; unfold Rmax, Rmin in *; destruct Rle_dec; auto; lra. }
  destruct H as [Every Some]. revert Every. generalize (x :: rest) at 1 3. induction 1; [|now split].
  induction Some; cbn [fold_right eval binary_value prop related]; auto.
Qed.

Lemma floor_law x : let t := Un Floor x in valid (And (Le t x) (Lt x (Bin Add t one))).
Proof. plainly. apply floor_bounds. Qed.

Lemma ceil_law x : let t := Un Ceil x in valid (And (Lt (Sub t one) x) (Le x t)).
Proof. plainly. unfold ceil. pose proof (floor_bounds (- value e x)). lra. Qed.

Lemma exp_law x : let t := Un Exp x in valid (And (Gt t zero) (Equal (Un Log t) x)).
Proof. plainly. split; [apply exp_pos | apply ln_exp]. Qed.

Lemma power_law x y : let t := Bin Pow x y in
  valid (And (Implies (Gt x zero) (And (Gt t zero) (Equal (Un Log t) (Bin Mul y (Un Log x)))))
    (And (Implies (And (Equal x zero) (Gt y zero)) (Equal t zero)) (Implies (Equal y zero) (Equal t one)))).
Proof.
  plainly. split; [|split].
  - intros H. rewrite power_positive by easy. split; [apply exp_pos | apply ln_exp].
  - intros [-> H]. now apply power_of_zero.
  - intros ->. now rewrite power_integer.
Qed.

Lemma sum_law body first last : let t := Over Sum body first last in
  valid (And (Implies (Lt last first) (Equal t zero)) (Implies (And (Integer last) (Le first last))
    (Equal t (Bin Add (Over Sum body first (Sub last one)) (instance Numbers last body))))).
Proof.
  plainly. split; [apply range_empty|]. rewrite instance_value. cbn. intros [[k ->]%integer_is H].
  exact (range_last _ _ _ _ _ H).
Qed.

Lemma vector_sum_law body first last : let t := Over VSum body first last in
  valid (And (Implies (Lt last first) (Bin Same t (Bin Scale zero t))) (Implies (And (Integer last) (Le first last))
    (Bin Same t (Bin VAdd (Over VSum body first (Sub last one)) (instance Numbers last body))))).
Proof.
  plainly. unfold vsum. split.
  - intros H. rewrite range_empty by easy. apply same_vector. intros w. rewrite dot_scale, dot_zero. ring.
  - rewrite instance_value. cbn. intros [[k ->]%integer_is H]. exact (range_last _ _ _ _ _ H).
Qed.

Lemma root_law x (p : Z) (q : positive) : let y := num p q in let t := Bin Pow x y in
  valid (Implies (Or (Gt x zero) (And (Ge x zero) (Gt y zero)))
    (And (Ge t zero) (Equal (Un (Natural (Npos q)) t) (Bin Pow x (num p 1))))).
Proof.
  intros y t V e _ _. cbn -[rational]. rewrite !rational_Q2R, !Q2R_whole. intros H.
  assert (Q : 0 < Zpos q) by now apply IZR_lt. assert (Y : Q2R (p # q) * Zpos q = p) by (unfold Q2R; cbn; field; lra).
  assert (0 < value e x \/ value e x = 0 /\ 0 < Q2R (p # q)) as [P|[-> P]] by lra.
  - rewrite !power_positive by easy. split; [left; apply exp_pos|].
    rewrite <- Rpower_pow, INR_IZR_INZ, positive_nat_Z by apply exp_pos. unfold Rpower. rewrite ln_exp, <- Y.
    f_equal. ring.
  - rewrite !power_of_zero by nra. split; [lra | apply pow_i; lia].
Qed.

Lemma power_step_law x y :
  valid (Implies (Or (Gt x zero) (And (Integer y) (Or (Unequal x zero) (Ge y zero))))
    (Equal (Bin Pow x (Bin Add y one)) (Bin Mul x (Bin Pow x y)))).
Proof.
  plainly. intros [P|[[k ->]%integer_is H]].
  - rewrite !power_positive, Rmult_plus_distr_r, exp_plus, Rmult_1_l, exp_ln by easy. ring.
  - rewrite <- plus_IZR, !power_integer. destruct H as [N|H%Rge_le%le_IZR]; [rewrite powerRZ_add by easy; simpl; ring|].
    rewrite <- (Z2Nat.id k H), Z.add_1_r, <- Nat2Z.inj_succ, <- !pow_powerRZ. reflexivity.
Qed.

Lemma exp_sum_law x y : valid (Equal (Un Exp (Bin Add x y)) (Bin Mul (Un Exp x) (Un Exp y))).
Proof. plainly. apply exp_plus. Qed.

Lemma log_tangent_law x a : let gap := Sub (Sub x a) (Bin Mul a (Sub (Un Log x) (Un Log a))) in
  valid (Implies (And (Gt x zero) (Gt a zero)) (And (Ge gap zero) (Implies (Unequal x a) (Gt gap zero)))).
Proof.
  plainly. generalize (value e x) (value e a). clear. intros x a [X A].
  destruct (Req_dec x a) as [->|N]; [lra|]. set (d := ln x + - ln a).
  assert (E : x = a * exp d) by (rewrite <- (exp_ln a A), <- exp_plus, <- (exp_ln x X) at 1; f_equal; unfold d; ring).
  assert (1 + d < exp d) by (apply exp_ineq1; intros D; rewrite D, exp_0 in E; lra). nra.
Qed.

Lemma log_product_law x y :
  valid (Implies (And (Gt x zero) (Gt y zero)) (Equal (Un Log (Bin Mul x y)) (Bin Add (Un Log x) (Un Log y)))).
Proof. plainly. intros []. now apply ln_mult. Qed.

Lemma log_order_law x y : valid (Implies (And (Gt x zero) (Gt y zero))
  (And (Implies (Le x y) (Le (Un Log x) (Un Log y))) (Implies (Lt x y) (Lt (Un Log x) (Un Log y))))).
Proof. plainly. intros []. split; [now apply ln_le | now apply ln_increasing]. Qed.

Lemma integer_gap_law x : valid (Implies (And (Integer x) (Gt x zero)) (Ge x one)).
Proof. plainly. intros [[k ->]%integer_is H%lt_IZR]. apply IZR_ge. lia. Qed.

Lemma basel_law n :
  valid (Lt (Over Sum (Div one (Un (Natural 2) (Index 0))) one n) (Div (Un (Natural 2) Pi) (Num 6))).
Proof. intros V e _ _. exact (basel_bound (value e n)). Qed.

Lemma vector_square_law u : valid (Ge (Bin Dot u u) zero).
Proof. plainly. apply Rle_ge, dot_square. Qed.

Lemma cauchy_schwarz_law u v : let bound := Bin Mul (Un Norm u) (Un Norm v) in
  valid (And (Le (Bin Dot u v) bound) (Le (Un Neg (Bin Dot u v)) bound)).
Proof. plainly. pose proof (dot_bound (arrow e u) (arrow e v)) as H. unfold Rabs in H. destruct Rcase_abs; lra. Qed.

Lemma indicator_law s : let t := Un Indicator s in
  valid (And (Ge t zero) (And (Le t one) (And (Implies s (Equal t one)) (Implies (Un Not s) (Equal t zero))))).
Proof. plainly. destruct (indicator_cases (holds e s)) as [[H ->]|[H ->]]; repeat split; easy || lra. Qed.

Lemma prod_law body first last : let t := Over Prod body first last in
  valid (And (Implies (Lt last first) (Equal t one)) (Implies (And (Integer last) (Le first last))
    (Equal t (Bin Mul (Over Prod body first (Sub last one)) (instance Numbers last body))))).
Proof.
  plainly. split; [apply range_empty|]. rewrite instance_value. cbn. intros [[k ->]%integer_is H].
  exact (range_last _ _ _ _ _ H).
Qed.

Lemma max_over_law body first last : let t := lift 1 (Over Greatest body first last) in
  valid (And (Over All (Le body t) first last)
    (Implies (And (Integer first) (And (Integer last) (Le first last))) (Un Not (Over All (Lt body t) first last)))).
Proof.
  plainly. split.
  - intros k K. rewrite lift_once. exact (max_over_bounds (fun k => value (push (of_R (IZR k)) e) body) _ _ k K).
  - intros ([j J]%integer_is & _ & H) Short. rewrite J in H.
    destruct (max_over_attained (fun k => value (push (of_R (IZR k)) e) body) _ _ H) as (k & K & M). rewrite <- J in *.
    specialize (Short k K). rewrite lift_once in Short. cbn in Short. lra.
Qed.

Lemma forall_instance_law body first last k : valid (Implies
  (And (Over All body first last) (And (Integer k) (And (Le first k) (Le k last)))) (instance Numbers k body)).
Proof. plainly. rewrite instance_value. cbn. intros (H & [j ->]%integer_is & Range). now apply H. Qed.

Lemma all_instance_law d body x : valid (Implies
  (And (Forall_ d body) match d with OverZ => Integer x | _ => Truth true end) (instance (sort_of_domain d) x body)).
Proof.
  intros V e _ _. cbn [eval binary_value prop]. rewrite instance_value. destruct d; cbn; intros [H I]; try apply H.
  apply integer_is in I as [k ->]. apply H.
Qed.

Definition equality s := match s with Arrows => Bin Same | Truths => Implies | _ => Equal end.
Lemma congruence_law s d body a b : let at_ := instance (sort_of_domain d) in
  valid (Implies (equality (sort_of_domain d) a b) (equality s (at_ a body) (at_ b body))).
Proof.
  intros at_ V e _ _ H. enough (E : eval e (at_ a body) = eval e (at_ b body))
    by (destruct s; cbn [equality eval binary_value prop related]; now rewrite E).
  unfold at_. rewrite !instance_value. destruct d; cbn in *; now rewrite H.
Qed.

Notation Coord u i := (Bin Dot u (Un Basis i)).
Lemma dimension_law : valid_in_Rd (Ge Dimension one).
Proof. intros V e E _. now apply E. Qed.

Lemma parseval_law u v : valid_in_Rd
  (Equal (Bin Dot u v) (Over Sum (Bin Mul (Coord (lift 1 u) (Index 0)) (Coord (lift 1 v) (Index 0))) one Dimension)).
Proof.
  intros V e E _. cbn -[lift]. rewrite (parseval (E eq_refl)). apply sum_same. intros. now rewrite !lift_once.
Qed.

Lemma orthonormal_law i j : let index k rest := And (Integer k) (And (Ge k one) (And (Le k Dimension) rest)) in
  valid_in_Rd (Implies (index i (index j (Truth true))) (Equal (Coord (Un Basis i) j) (Un Indicator (Equal i j)))).
Proof.
  intros index V e E _. cbn. intros ([m ->]%integer_is & ? & ? & [n ->]%integer_is & ? & ? & _). apply E; easy || lra.
Qed.

(* That c is an upper bound of the number in the body, wherever its statement holds. *)
Definition bounds_above d f region c := Forall_ d (Implies region (Le f (lift 1 c))).
Lemma bounds_above_holds {V : world} (e : env V) d f region c : holds e (bounds_above d f region c) <->
  forall x, holds (push (element d x) e) region -> value (push (element d x) e) f <= value e c.
Proof. cbn -[lift]. split; intros H x; specialize (H x); now rewrite lift_once in *. Qed.

Lemma supremum_bound {V : world} (e : env V) d f region c x : holds (push (element d x) e) region ->
  let least := Over (Sup d) (Bin Where f region) zero zero in let bound := bounds_above d f region in
  holds e (And (Implies (bound c) (Le least c)) (Implies (bound c) (bound least))).
Proof.
  intros X. split; intros H; rewrite bounds_above_holds in *;
    apply (sup_is (fun x => value (push (element d x) e) f) (fun x => holds (push (element d x) e) region) x _ X H).
Qed.

Lemma least_bound_law d f c : let least := Over (Sup d) (Bin Where f (Truth true)) zero zero in
  let bound := bounds_above d f (Truth true) in
  valid (And (Implies (bound c) (Le least c)) (Implies (bound c) (bound least))).
Proof.
  intros least bound V e _ _.
  now apply (supremum_bound e d _ _ _ match d return carrier d with OverZ => 0%Z | OverR => 0 | OverV => vzero end).
Qed.
