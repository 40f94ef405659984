(* Derivatives of elementary functions, and the rule `monotone`. *)

(* df/dx, and a condition such that f has this derivative at each point where it holds. *)
Fixpoint derivative x f : term * term :=
  if absent x f then (zero, Truth true) else
  match f with
  | Un (Real y) _ => (one, Truth (Pos.eqb y x))
  | Un o u =>
      let (d, needs) := derivative x u in
      match o with
      | Number => (d, needs)
      | Neg => (Un Neg d, needs)
      | Inv => (Un Neg (Div (Div d u) u), And needs (Unequal u zero))
      | Natural n => (Bin Mul (Bin Mul (num (Z.of_N n) 1) (Un (Natural (N.pred n)) u)) d, needs)
      | Sqrt => (Div d (Bin Mul f (Num 2)), And needs (Gt u zero))
      | Exp => (Bin Mul f d, needs)
      | Log => (Div d u, And needs (Gt u zero))
      | _ => (zero, Truth false)
      end
  | Bin o u v =>
      let (du, of_u) := derivative x u in let (dv, of_v) := derivative x v in
      match o with
      | Add => (Bin Add du dv, And of_u of_v)
      | Mul => (Bin Add (Bin Mul du v) (Bin Mul u dv), And of_u of_v)
      | Pow => (Bin Mul f (Bin Add (Bin Mul dv (Un Log u)) (Div (Bin Mul v du) u)), And (And of_u of_v) (Gt u zero))
      | _ => (zero, Truth false)
      end
  | _ => (zero, Truth false)
  end.

Lemma same_slope f x a b : derivable_pt_lim f x a -> a = b -> derivable_pt_lim f x b.
Proof. now intros H <-. Qed.

Lemma chain_rule g f x a b c :
  derivable_pt_lim f x a -> derivable_pt_lim g (f x) b -> b * a = c -> derivable_pt_lim (fun y => g (f y)) x c.
Proof. intros F G <-. now apply (derivable_pt_lim_comp f g). Qed.

Lemma inverse_slope x : x <> 0 -> derivable_pt_lim Rinv x (- / x * / x).
Proof.
  intros N. apply (derivable_pt_lim_ext (fct_cte 1 / id)%F); [intros; apply Rmult_1_l|].
  eapply same_slope; [apply derivable_pt_lim_div; [apply derivable_pt_lim_const | apply derivable_pt_lim_id | easy]|].
  unfold fct_cte, id, Rsqr. now field.
Qed.

Lemma power_slope u v x a b : derivable_pt_lim u x a -> derivable_pt_lim v x b -> 0 < u x ->
  derivable_pt_lim (fun y => power (u y) (v y)) x (power (u x) (v x) * (b * ln (u x) + v x * a * / u x)).
Proof.
  intros U W P. destruct (derivable_continuous_pt u x (exist _ a U) (u x) P) as (r & R & Near).
  apply (derivable_pt_lim_locally_ext (fun y => exp (v y * ln (u y))) _ _ (x - r) (x + r)); [lra| |].
  - intros y Y. symmetry. apply power_positive. destruct (Req_dec x y) as [<-|N]; [easy|].
    assert (Rabs (u y - u x) < u x) as []%Rabs_def2; [|lra]. apply Near. repeat split; [easy|]. apply Rabs_def1; lra.
  - rewrite power_positive by easy. eapply (chain_rule exp); [|apply derivable_pt_lim_exp | reflexivity].
    eapply same_slope; [apply (derivable_pt_lim_mult v (fun y => ln (u y))); [apply W|] |].
    + eapply (chain_rule ln); [apply U | now apply derivable_pt_lim_ln | reflexivity].
    + cbn. ring.
Qed.

Lemma derivative_sound {V : inner_product_space} (e : env V) x p f : let (d, needs) := derivative x f in
  holds (assign x p e) needs -> derivable_pt_lim (fun y => value (assign x y e) f) p (value (assign x p e) d).
Proof.
  assert (Constant : forall f, absent x f = true -> derivable_pt_lim (fun y => value (assign x y e) f) p 0).
  { intros g G. apply (derivable_pt_lim_ext (fct_cte (value e g))), derivable_pt_lim_const.
    intros. now rewrite absent_value. }
  induction f as [| | | | |o u U|o u U v W|]; cbn [derivative]; try (destruct (absent x _) eqn:A; [now auto|]);
    try easy; clear Constant A; destruct (derivative x u) as [du of_u].
  - destruct o; try easy; cbn -[N.to_nat].
    + destruct Pos.eqb; [intros _; apply derivable_pt_lim_id | easy].
    + intros H. now apply (derivable_pt_lim_opp (fun y => value (assign x y e) u)), U.
    + intros [H N]. eapply (chain_rule Rinv); [now apply U | now apply inverse_slope | ring].
    + intros H. eapply (chain_rule (fun y => y ^ _)); [now apply U | apply derivable_pt_lim_pow|].
      now rewrite Nnat.N2Nat.inj_pred, INR_IZR_INZ, N_nat_Z.
    + intros [H P]. eapply (chain_rule sqrt); [now apply U | now apply derivable_pt_lim_sqrt|].
      rewrite (Rmult_comm 2). ring.
    + intros H. eapply (chain_rule exp); [now apply U | apply derivable_pt_lim_exp | easy].
    + intros [H P]. eapply (chain_rule ln); [now apply U | now apply derivable_pt_lim_ln | ring].
  - destruct (derivative x v) as [dv of_v]. destruct o; try easy; cbn.
    + intros [A B]. exact (derivable_pt_lim_plus _ _ _ _ _ (U A) (W B)).
    + intros [A B]. exact (derivable_pt_lim_mult _ _ _ _ _ (U A) (W B)).
    + intros [[A B] P]. exact (power_slope _ _ _ _ _ (U A) (W B) P).
Qed.

Lemma assigned {V : inner_product_space} (e : env V) x p : reals (assign x p e) x 0 = p.
Proof. cbn. now rewrite Pos.eqb_refl. Qed.

Definition monotone_step (strict : bool) x f a b proof c :=
  let (slope, needs) := derivative x f in let v := Un (Real x) zero in
  fresh x c [a; b] &&
  establishes c [Le a v; Le v b] proof
    (And needs (if strict then Implies (And (Lt a v) (Lt v b)) (Gt slope zero) else Ge slope zero)).

Lemma monotone_sound strict x f a b proof c : monotone_step strict x f a b proof c = true ->
  let below := Bin (Rel (Signs true (negb strict) false)) in
  entails c (Implies (below a b) (below (at_point x a f) (at_point x b f))).
Proof.
  unfold monotone_step. intros T V e W C. pose proof (fun p => derivative_sound e x p f) as D.
  destruct derivative as [slope needs]. apply andb_prop in T as [F T]. cbn [holds]. rewrite !at_point_value.
  assert (Ends : forall p, eval (assign x p e) a = eval e a /\ eval (assign x p e) b = eval e b).
  { intros p. split; apply absent_value, (fresh_assign e x p _ _ F C); cbn; auto. }
  assert (Inside : forall p, value e a <= p <= value e b -> holds (assign x p e) needs /\
    if strict then value e a < p < value e b -> value (assign x p e) slope > 0 else value (assign x p e) slope >= 0).
  { intros p P. pose proof (establishes_holds _ T (whole_assign x p e W) (proj1 (fresh_assign e x p _ _ F C))) as H.
    rewrite !Forall_cons_iff in H. destruct (Ends p) as [A B].
    destruct strict; cbn -[assign] in H; rewrite A, B, assigned in H; now apply H. }
  intros Order. assert (value e a < value e b \/ value e a = value e b /\ strict = false) as [L|[-> ->]].
  { destruct strict; [|destruct Order]; auto. }
  - destruct (MVT_cor2 (fun y => value (assign x y e) f) (fun p => value (assign x p e) slope) _ _ L) as (p & E & P).
    + intros p P. now apply D, Inside.
    + destruct (Inside p) as [_ S]; [lra|]. destruct strict; cbn [negb related]; [specialize (S P)|]; nra.
  - apply Rle_refl.
Qed.

Definition monotone strict x f a b (proof : list step) := guarded _ _ (monotone_sound strict x f a b proof).
