(* Interval arithmetic with rational ends, and the rules `enclose` and `positive`. *)

Inductive interval := Anything | Between (low high : Q).
Definition inside (x : R) i := match i with Anything => True | Between l h => Q2R l <= x <= Q2R h end.
Definition exactly c := Between c c.
Definition as_exact i := match i with Between l h => if Qeq_bool l h then Some l else None | _ => None end.
Definition as_integer i :=
  match as_exact i with Some c => match Qred c with z # 1 => Some z | _ => None end | None => None end.

Lemma inside_exactly c : inside (Q2R c) (exactly c).
Proof. cbn. lra. Qed.

Lemma inside_whole (z : Z) : inside z (exactly (z # 1)).
Proof. rewrite <- Q2R_whole. apply inside_exactly. Qed.

Lemma as_exact_is i c x : as_exact i = Some c -> inside x i -> x = Q2R c.
Proof. destruct i; [easy|]. cbn. destruct Qeq_bool eqn:E; intros [= <-]. apply Qeq_bool_eq, Qeq_eqR in E. lra. Qed.

Lemma as_integer_is i z x : as_integer i = Some z -> inside x i -> x = z.
Proof.
  unfold as_integer. destruct as_exact as [c|] eqn:E; [|easy]. intros H ->%(as_exact_is _ _ _ E).
  rewrite <- Q2R_red. destruct (Qred c) as [n []]; try easy. injection H as ->. apply Q2R_whole.
Qed.

Definition two_to (k : Z) : Q := match k with Zneg n => 1 # Pos.shiftl 1 (Npos n) | _ => Z.shiftl 1 k # 1 end.
Definition magnitude (c : Q) := (Z.log2 (Z.abs (Qnum c)) - Z.log2 (Zpos (Qden c)))%Z.
Fixpoint quotient (n : Z) (d : positive) := match d with xO m => quotient (Z.div2 n) m | _ => (n / Zpos d)%Z end.
Definition round_down (bits : Z) (c : Q) : Q :=
  match Qnum c with Z0 => 0 | _ =>
    let unit := two_to (magnitude c - bits) in let d := (/ unit * c)%Q in unit * (quotient (Qnum d) (Qden d) # 1)
  end.
(* Exact numbers stay exact, while they are short or if much precision is asked for. *)
Definition rounded bits (l h : Q) :=
  let size := (Z.log2 (Z.abs (Qnum l)) + Z.log2 (Zpos (Qden l)))%Z in
  if (size <? if bits <? 100 then 400 else 54000)%Z && Qeq_bool l h then exactly (Qred l)
  else Between (round_down bits l) (- round_down bits (- h)).

Lemma two_to_positive k : 0 < Q2R (two_to k).
Proof.
  rewrite <- (Q2R_whole 0). apply Qlt_Rlt. destruct k; try reflexivity. unfold Qlt, two_to. cbn [Qnum Qden].
  rewrite Z.shiftl_1_l, !Z.mul_1_r. now apply Z.pow_pos_nonneg.
Qed.

Lemma round_down_le bits c : Q2R (round_down bits c) <= Q2R c.
Proof.
  assert (Quotient : forall d n, quotient n d = (n / Zpos d)%Z).
  { induction d; try reflexivity. intros n. cbn [quotient]. now rewrite IHd, Z.div2_div, Z.div_div. }
  unfold round_down. pose proof (two_to_positive (magnitude c - bits)) as P. set (u := two_to _) in *.
  assert (G : Q2R (u * (quotient (Qnum (/ u * c)) (Qden (/ u * c)) # 1)) <= Q2R c).
  { rewrite Quotient, Q2R_mult.
    replace (Q2R c) with (Q2R u * Q2R (/ u * c)) by (autorewrite with rationals; field; lra).
    apply Rmult_le_compat_l; [lra|]. destruct (/ u * c)%Q as [n d]. apply Qle_Rle, (Qfloor_le (n # d)). }
  pose proof (Q2R_sign c). destruct (Qnum c); try exact G. rewrite Q2R_whole. lra.
Qed.

Lemma inside_rounded bits l h x : Q2R l <= x <= Q2R h -> inside x (rounded bits l h).
Proof.
  intros H. unfold rounded. destruct andb eqn:E; cbn [inside exactly].
  - apply andb_prop in E as [_ E%Qeq_bool_eq%Qeq_eqR]. rewrite Q2R_red. lra.
  - pose proof (round_down_le bits l). pose proof (round_down_le bits (- h)). rewrite Q2R_opp in *. lra.
Qed.

Lemma min_le a b c d : a <= c -> b <= d -> Rmin a b <= Rmin c d.
Proof. unfold Rmin. repeat destruct Rle_dec; lra. Qed.

Lemma max_le a b c d : a <= c -> b <= d -> Rmax a b <= Rmax c d.
Proof. unfold Rmax. repeat destruct Rle_dec; lra. Qed.

Section Arithmetic.
Variable bits : Z.

Definition lifted (f : Q -> Q -> Q -> Q -> interval) i j :=
  match i, j with Between a b, Between c d => f a b c d | _, _ => Anything end.
Definition i_add := lifted (fun a b c d => rounded bits (a + c) (b + d)).
Definition i_neg i := match i with Between a b => Between (- b) (- a) | _ => i end.
Definition i_mul := lifted (fun a b c d =>
  if Qle_bool 0 a && Qle_bool 0 c then rounded bits (a * c) (b * d) else
  let '(p, q, r, s) := (a * c, a * d, b * c, b * d)%Q in
  rounded bits (lesser (lesser p q) (lesser r s)) (greater (greater p q) (greater r s))).
Definition i_abs i :=
  match i with Between a b => Between (greater (greater a (- b)) 0) (greater (- a) b) | _ => i end.
Definition i_inv i :=
  match i with
  | Between a b => if Qle_bool a 0 && Qle_bool 0 b then Anything else Between (/ b) (/ a)
  | _ => i
  end.
Definition i_extreme (g : bool) :=
  let pick := if g then greater else lesser in lifted (fun a b c d => Between (pick a c) (pick b d)).
Definition i_square i := let j := i_abs i in i_mul j j.
Fixpoint i_positive_power i (n : positive) :=
  match n with
  | xH => i | xO m => i_square (i_positive_power i m) | xI m => i_mul i (i_square (i_positive_power i m))
  end.
Definition i_power i (n : Z) :=
  match n with Z0 => exactly 1 | Zpos m => i_positive_power i m | Zneg m => i_positive_power (i_inv i) m end.

Lemma inside_add x y i j : inside x i -> inside y j -> inside (x + y) (i_add i j).
Proof. destruct i, j; try easy. intros [] []. apply inside_rounded. rewrite !Q2R_plus. lra. Qed.

Lemma inside_neg x i : inside x i -> inside (- x) (i_neg i).
Proof. destruct i; [easy|]. cbn [inside i_neg]. rewrite !Q2R_opp. lra. Qed.

Lemma inside_mul x y i j : inside x i -> inside y j -> inside (x * y) (i_mul i j).
Proof.
  destruct i as [|a b], j as [|c d]; try easy. intros X Y. cbn [inside] in X, Y. unfold i_mul, lifted.
  destruct andb eqn:E; apply inside_rounded; rewrite ?Q2R_lesser, ?Q2R_greater, !Q2R_mult.
  - apply andb_prop in E as [A%Qle_bool_iff%Qle_Rle C%Qle_bool_iff%Qle_Rle]. rewrite Q2R_whole in *.
    split; apply Rmult_le_compat; lra.
  - assert (L : forall k l t h, l <= t <= h -> Rmin (k * l) (k * h) <= k * t <= Rmax (k * l) (k * h)).
    { clear. intros. unfold Rmin, Rmax. destruct Rle_dec, (Rle_dec 0 k); nra. }
    destruct (L (Q2R a) _ _ _ Y), (L (Q2R b) _ _ _ Y), (L y _ _ _ X) as [Low High]. rewrite !(Rmult_comm y) in *.
    split; (eapply Rle_trans; [|apply Low]) || (eapply Rle_trans; [apply High|]).
    + now apply min_le.
    + now apply max_le.
Qed.

Lemma inside_abs x i : inside x i -> inside (Rabs x) (i_abs i).
Proof.
  destruct i; [easy|]. cbn [inside i_abs]. autorewrite with rationals. intros H. unfold Rabs.
  split; [repeat apply Rmax_lub | apply Rmax_Rle]; destruct Rcase_abs; lra.
Qed.

Lemma inside_inv x i : inside x i -> inside (/ x) (i_inv i).
Proof.
  destruct i as [|a b]; [easy|]. intros H. cbn [inside i_inv] in *.
  assert (N : forall u v, u <= v -> v < 0 -> / v <= / u).
  { intros. apply Ropp_le_cancel. rewrite <- !Rinv_opp. apply Rinv_le_contravar; lra. }
  pose proof (Q2R_le a 0) as A. pose proof (Q2R_le 0 b) as B. rewrite Q2R_whole in *.
  destruct (Qle_bool a 0), (Qle_bool 0 b); try easy; cbn [andb inside]; rewrite !Q2R_inverse;
    split; (apply N; lra) || (apply Rinv_le_contravar; lra).
Qed.

Lemma inside_extreme (g : bool) x y i j :
  inside x i -> inside y j -> inside (if g then Rmax x y else Rmin x y) (i_extreme g i j).
Proof.
  destruct i, j; try easy. intros [] []. destruct g; cbn [i_extreme lifted inside]; autorewrite with rationals;
    auto using min_le, max_le.
Qed.

Lemma inside_square x i : inside x i -> inside (x * x) (i_square i).
Proof. intros H%inside_abs. fold (Rsqr x). rewrite Rsqr_abs. now apply inside_mul. Qed.

Lemma inside_power x i n : inside x i -> inside (powerRZ x n) (i_power i n).
Proof.
  assert (P : forall x i m, inside x i -> inside (x ^ Pos.to_nat m) (i_positive_power i m)).
  { clear. intros x i m H. induction m; cbn [i_positive_power]; [| |now rewrite pow_1];
      rewrite ?Pos2Nat.inj_xI, ?Pos2Nat.inj_xO; cbn [pow Nat.mul]; rewrite Nat.add_0_r, pow_add;
      auto using inside_mul, inside_square. }
  intros H. destruct n; cbn [powerRZ i_power]; rewrite <- ?pow_inv; auto using inside_inv, inside_whole.
Qed.

(* The n-th term of the series of exp, and the sum up to it. *)
Fixpoint exp_series (y : interval) (n : nat) : interval * interval :=
  match n with O => (exactly 1, exactly 1) | S m =>
    let (t, s) := exp_series y m in let t' := i_mul (i_mul t y) (exactly (/ (Z.of_nat n # 1))) in (t', i_add s t')
  end.
Definition exp_small (y : Q) :=
  if Qle_bool 0 y && Qle_bool y (1 # 2) then
    let (t, s) := exp_series (Between (round_down bits y) (- round_down bits (- y))) (Z.to_nat (bits / 8 + 1)) in
    i_add s (i_mul t (Between 0 1))
  else Anything.
Fixpoint exp_halving (k : nat) (y : Q) :=
  match k with O => exp_small y | S m => i_square (exp_halving m (y * (1 # 2))) end.

Lemma exp_remainder y n : 0 <= y <= / 2 -> 0 <= exp y - E1 y n <= / INR (fact n) * y ^ n.
Proof.
  intros Y. set (t k := / INR (fact k) * y ^ k).
  assert (T : forall k, 0 <= t k).
  { intros k. apply Rmult_le_pos; [left; apply Rinv_0_lt_compat, INR_fact_lt_0 | now apply pow_le]. }
  assert (Half : forall k, 2 * t (S k) <= t k).
  { intros k. replace (t k) with (t k * 1) by ring. pose proof (INR_fact_lt_0 k). pose proof (pos_INR k).
    replace (2 * t (S k)) with (t k * (2 * y * / (INR k + 1)))
      by (unfold t; rewrite fact_simpl, mult_INR, S_INR; cbn [pow]; field; lra).
    apply Rmult_le_compat_l; [easy|]. apply (Rmult_le_reg_r (INR k + 1)); [lra|]. rewrite Rmult_assoc, Rinv_l; lra. }
  assert (Next : forall k, E1 y (S k) = E1 y k + t (S k)) by easy.
  assert (E1 y n <= exp y).
  { apply growing_ineq, E1_cvg. intros k. rewrite Next. specialize (T (S k)). lra. }
  enough (exp y <= E1 y n + t n) by (fold (t n); lra).
  assert (Later : forall k, E1 y (k + n) + t (k + n)%nat <= E1 y n + t n).
  { induction k; cbn [Nat.add]; [lra|]. rewrite Next. specialize (Half (k + n)%nat). lra. }
  apply Rnot_lt_le. intros L. destruct (E1_cvg y (exp y - (E1 y n + t n))) as [k K]; [lra|].
  destruct (Rabs_def2 _ _ (K (k + n)%nat ltac:(lia))). specialize (Later k). specialize (T (k + n)%nat). lra.
Qed.

Lemma inside_exp_small y : inside (exp (Q2R y)) (exp_small y).
Proof.
  unfold exp_small. destruct andb eqn:E; [|easy].
  apply andb_prop in E as [A%Qle_bool_iff%Qle_Rle B%Qle_bool_iff%Qle_Rle].
  rewrite <- (rational_Q2R 0) in A. rewrite <- (rational_Q2R (1 # 2)) in B. cbn in A, B.
  generalize (Z.to_nat (bits / 8 + 1)). intros n. set (i := Between (round_down _ _) _).
  assert (Y : inside (Q2R y) i).
  { pose proof (round_down_le bits y). pose proof (round_down_le bits (- y)). cbn [i inside].
    rewrite Q2R_opp in *. lra. }
  clearbody i. set (x := Q2R y) in *.
  assert (S : let (t, s) := exp_series i n in inside (/ INR (fact n) * x ^ n) t /\ inside (E1 x n) s).
  { induction n as [|n IH]; cbn [exp_series]; [cbn; rewrite Q2R_whole; lra|]. destruct exp_series as [t s], IH.
    assert (inside (/ INR (fact (S n)) * x ^ S n) (i_mul (i_mul t i) (exactly (/ (Z.of_nat (S n) # 1))))).
    { replace (_ * x ^ S n) with (/ INR (fact n) * x ^ n * x * Q2R (/ (Z.of_nat (S n) # 1))).
      - auto using inside_mul, inside_exactly.
      - rewrite Q2R_inverse, Q2R_whole, <- INR_IZR_INZ, fact_simpl, mult_INR, Rinv_mult. cbn [pow]. ring. }
    split; [easy | now apply inside_add]. }
  destruct exp_series as [t s], S as [T S]. pose proof (exp_remainder x n ltac:(lra)) as R.
  set (u := _ * x ^ n) in *. assert (exists r, 0 <= r <= 1 /\ exp x = E1 x n + u * r) as (r & Range & ->).
  { destruct (Req_dec u 0); [exists 0; lra|]. exists ((exp x - E1 x n) / u).
    assert (u * ((exp x - E1 x n) / u) = exp x - E1 x n) by now field. nra. }
  apply inside_add, inside_mul; try easy. cbn. now rewrite !Q2R_whole.
Qed.

Lemma inside_exp_halving k : forall y, inside (exp (Q2R y)) (exp_halving k y).
Proof.
  induction k as [|k IH]; [apply inside_exp_small|]. intros y.
  replace (Q2R y) with (Q2R (y * (1 # 2)) + Q2R (y * (1 # 2)))
    by (rewrite Q2R_mult, <- (rational_Q2R (1 # 2)); cbn; lra).
  rewrite exp_plus. apply inside_square, IH.
Qed.

Fixpoint machin (n : nat) : interval :=
  let arctan (x : Z) := i_mul (i_power (i_inv (exactly (x # 1))) (Z.of_nat (2 * n + 1)))
    (i_inv (exactly (Z.of_nat (2 * n + 1) # 1))) in
  let t := i_mul (i_power (exactly (-1)) (Z.of_nat n)) (i_add (i_mul (exactly 2) (arctan 3%Z)) (arctan 7%Z)) in
  match n with O => t | S m => i_add (machin m) t end.
Definition hull := lifted (fun l _ _ h => Between l h).
Definition i_pi := let n := Z.to_nat (bits / 6 + 1) in i_mul (exactly 4) (hull (machin (S (2 * n))) (machin (2 * n))).

Lemma inside_hull x y z i j : inside x i -> inside z j -> x <= y <= z -> inside y (hull i j).
Proof. destruct i, j; try easy. cbn. lra. Qed.

Lemma inside_pi : inside PI i_pi.
Proof.
  assert (M : forall n, inside (sum_f_R0 (tg_alt Machin.PI_2_3_7_tg) n) (machin n)).
  { induction n; cbn [sum_f_R0 machin]; [|apply inside_add; [easy|]];
      unfold tg_alt, Machin.PI_2_3_7_tg, Ratan_seq, Rdiv; rewrite !pow_powerRZ, INR_IZR_INZ;
      repeat first [apply inside_whole | apply inside_inv | apply inside_power | apply inside_add | apply inside_mul]. }
  replace PI with (4 * (PI / 4)) by field. apply inside_mul; [apply inside_whole|].
  eapply inside_hull, Machin.PI_2_3_7_ineq; apply M.
Qed.
End Arithmetic.

Definition exp_near bits (c : Q) :=
  let k := Z.max 0 (magnitude c + 8) in
  if Qle_bool 0 c then exp_halving (bits + k + 4) (Z.to_nat k) c
  else i_inv (exp_halving (bits + k + 4) (Z.to_nat k) (- c)).
Definition exp_at bits c := if Qle_bool c (-9000) then hull (exactly 0) (exp_near bits (-9000)) else exp_near bits c.

Lemma inside_exp_at bits c : inside (exp (Q2R c)) (exp_at bits c).
Proof.
  assert (N : forall c, inside (exp (Q2R c)) (exp_near bits c)).
  { intros d. unfold exp_near. destruct Qle_bool; [apply inside_exp_halving|].
    rewrite <- (Ropp_involutive (Q2R d)), exp_Ropp, <- Q2R_opp. apply inside_inv, inside_exp_halving. }
  unfold exp_at. pose proof (Q2R_le c (-9000)) as L. destruct Qle_bool; [|apply N].
  eapply inside_hull; [apply inside_whole | apply N |]. split; [left; apply exp_pos | now apply exp_le].
Qed.

(* Logarithms and roots are guessed, and the guess is tested with exp or by squaring. *)
Definition tested (forward : Q -> interval) (c low high : Q) :=
  match forward low, forward high with
  | Between _ a, Between b _ => if Qle_bool a c && Qle_bool c b then Between low high else Anything
  | _, _ => Anything
  end.
Definition log_guess (p : Z) (c : Q) : Z :=
  let near_one (y : Q) :=
    let z := Qfloor (two_to p * ((y - 1) / (y + 1))) in let square := Z.shiftr (z * z) p in
    let '(_, _, s) := Z.iter (p / 3 + 1) (fun '(n, t, s) => (n + 2, Z.shiftr (t * square) p, s + t / n)%Z) (1, z, 0)%Z
    in (2 * s)%Z in
  (near_one (c / two_to (magnitude c))%Q + magnitude c * near_one 2%Q)%Z.
Definition log_at bits c :=
  let p := (bits + Z.max 0 (- magnitude (c - 1)))%Z in let guess := log_guess (p + 20) c in
  let at_offset (k : Z) := (two_to (- p - 20) * (guess + k # 1))%Q in
  tested (exp_at (p + 4)) c (at_offset (- 2 ^ 20)%Z) (at_offset (2 ^ 20)%Z).
Definition sqrt_at bits c :=
  if Qle_bool c 0 then exactly 0 else
  let k := (bits - magnitude c / 2)%Z in let root := Z.sqrt (Qfloor (two_to (2 * k) * c)) in
  tested (fun r => if Qle_bool 0 r then exactly (r * r) else Anything) c
    (two_to (- k) * (root # 1)) (two_to (- k) * (root + 1 # 1)).

Lemma inside_tested forward c low high y :
  (forall r a b, forward r = Between a b -> (Q2R b <= Q2R c -> Q2R r <= y) /\ (Q2R c <= Q2R a -> y <= Q2R r)) ->
  inside y (tested forward c low high).
Proof.
  intros H. unfold tested. destruct (forward low) eqn:L, (forward high) eqn:U; try easy.
  destruct andb eqn:E; [|easy]. apply andb_prop in E as [A%Qle_bool_iff%Qle_Rle B%Qle_bool_iff%Qle_Rle].
  split; [now apply (H _ _ _ L) | now apply (H _ _ _ U)].
Qed.

Lemma inside_log_at bits c : 0 < Q2R c -> inside (ln (Q2R c)) (log_at bits c).
Proof.
  intros P. apply inside_tested. intros r a b E.
  pose proof (inside_exp_at (bits + Z.max 0 (- magnitude (c - 1)) + 4) r).
  rewrite E in H. destruct H. rewrite <- (ln_exp (Q2R r)). split; intros; apply ln_le; auto using exp_pos; lra.
Qed.

Lemma inside_sqrt_at bits c : inside (sqrt (Q2R c)) (sqrt_at bits c).
Proof.
  unfold sqrt_at. pose proof (Q2R_le c 0) as C. rewrite Q2R_whole in C.
  destruct Qle_bool; [rewrite sqrt_neg_0 by easy; apply inside_whole|].
  apply inside_tested. intros r a b. pose proof (Q2R_le 0 r) as P. rewrite Q2R_whole in P.
  destruct Qle_bool; intros [= <- <-]. rewrite Q2R_mult.
  split; intros H%sqrt_le_1_alt; now rewrite sqrt_square in H.
Qed.

Definition increasing_on o (near : Q -> interval) i :=
  let at_end c := match exact_value o (Qred c) with Some r => exactly r | None => near c end in
  match i with Between l h => if Qeq_bool l h then at_end l else hull (at_end l) (at_end h) | _ => i end.
Definition above_zero i := match i with Between l _ => negb (Qle_bool l 0) | _ => false end.
Definition i_unary bits o i :=
  match o with
  | Number => i | Neg => i_neg i | Inv => i_inv i | Natural n => i_power bits i (Z.of_N n) | Abs => i_abs i
  | Sqrt => increasing_on o (sqrt_at bits) i | Exp => increasing_on o (exp_at bits) i
  | Log => if above_zero i then increasing_on o (log_at bits) i else Anything
  | Floor | Ceil => increasing_on o (fun _ => Anything) i
  | _ => Anything
  end.
Definition i_general_power bits i j :=
  match as_integer j with Some n => i_power bits i n | None =>
    if above_zero i then
      match as_integer (i_add bits j j) with
      | Some n => i_power bits (i_unary bits Sqrt i) n
      | None => i_unary bits Exp (i_mul bits j (i_unary bits Log i))
      end
    else match as_integer i with Some Z0 => if above_zero j then i else Anything | _ => Anything end
  end.
Definition i_binary bits o :=
  match o with
  | Add => i_add bits | Mul => i_mul bits | Pow => i_general_power bits | Extreme g => i_extreme g
  | _ => fun _ _ => Anything
  end.

Lemma above_zero_is i x : above_zero i = true -> inside x i -> 0 < x.
Proof.
  destruct i as [|l h]; [easy|]. cbn [above_zero inside]. pose proof (Q2R_le l 0) as H. rewrite Q2R_whole in H.
  destruct Qle_bool; [easy | lra].
Qed.

Section Enclosures.
Context {V : world}.

Lemma inside_increasing o near i x (allowed : R -> Prop) : let f y := of_number (V := V) o y in
  (forall y, inside y i -> allowed y) -> (forall y z, allowed y -> y <= z -> f y <= f z) ->
  (forall c, allowed (Q2R c) -> inside (f (Q2R c)) (near c)) -> inside x i -> inside (f x) (increasing_on o near i).
Proof.
  intros f Allowed Order Near X. destruct i as [|l h]; [easy|]. unfold increasing_on.
  assert (End_ : forall c, inside (Q2R c) (Between l h) ->
    inside (f (Q2R c)) match exact_value o (Qred c) with Some r => exactly r | None => near c end).
  { intros c C. destruct exact_value eqn:E; [|auto]. apply (exact_value_sound (V := V)) in E.
    rewrite Q2R_red in E. unfold f. rewrite E. apply inside_exactly. }
  cbn [inside] in X, Allowed, End_. destruct Qeq_bool eqn:E.
  - apply Qeq_bool_eq, Qeq_eqR in E. replace x with (Q2R l) by lra. apply End_. lra.
  - eapply inside_hull; [apply End_ | apply End_ | split; apply Order; try apply Allowed]; lra.
Qed.

Lemma inside_unary bits o x i : inside x i -> inside (of_number (V := V) o x) (i_unary bits o i).
Proof.
  assert (Floors : forall y z, y <= z -> floor y <= floor z).
  { intros y z H. apply IZR_le, below_floor. pose proof (floor_bounds y). unfold floor in *. lra. }
  intros X. destruct o as [[]| | | | | | | | | | | | | | | |]; try exact I; cbn [i_unary];
    try (apply (inside_increasing _ _ _ _ (fun _ => True)); try easy); cbn [of_number unary_value cast scalar];
    auto using inside_neg, inside_inv, inside_abs, inside_sqrt_at, inside_exp_at, sqrt_le_1_alt, exp_le.
  - rewrite pow_powerRZ, N_nat_Z. now apply inside_power.
  - destruct above_zero eqn:P; [|easy]. apply (inside_increasing Log _ _ _ (Rlt 0));
      eauto using above_zero_is; [apply ln_le | apply inside_log_at].
  - intros y z _ H. now apply Ropp_le_contravar, Floors, Ropp_le_contravar.
Qed.

Lemma inside_general_power bits x y i j : inside x i -> inside y j -> inside (power x y) (i_general_power bits i j).
Proof.
  intros X Y. unfold i_general_power. destruct (as_integer j) eqn:J.
  { rewrite (as_integer_is _ _ _ J Y), power_integer. now apply inside_power. }
  destruct (above_zero i) eqn:P.
  - apply (above_zero_is _ x) in P; [|easy]. rewrite power_positive by easy.
    destruct (as_integer (i_add _ _ _)) as [n|] eqn:Twice.
    + apply (as_integer_is _ _ (y + y)) in Twice; [|now apply inside_add].
      replace (exp _) with (powerRZ (sqrt x) n); [now apply inside_power, (inside_unary _ Sqrt)|].
      rewrite powerRZ_Rpower, <- Rpower_sqrt, Rpower_mult, <- Twice by auto using sqrt_lt_R0.
      unfold Rpower. f_equal. field.
    + now apply (inside_unary _ Exp), inside_mul, (inside_unary _ Log).
  - destruct (as_integer i) as [[]|] eqn:Z; try easy. destruct (above_zero j) eqn:Q; [|easy].
    pose proof (as_integer_is _ _ _ Z X) as ->. rewrite power_of_zero; eauto using above_zero_is.
Qed.
End Enclosures.
