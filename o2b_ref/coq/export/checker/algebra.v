(* Normal forms: polynomials with rational coefficients in atoms, which are terms with normal arguments.
   In the normal form of a vector, each monomial starts with its one vector atom. *)

Definition monomial := list term.
Definition poly := list (monomial * Q).

Definition graded (m n : monomial) := (length m ?= length n)%nat >> in_turn order m n.

Fixpoint times (m : monomial) : monomial -> monomial :=
  match m with [] => fun n => n | a :: m' => fix merge n :=
    match n with
    | [] => m
    | b :: n' => match order a b with Datatypes.Gt => b :: merge n' | _ => a :: times m' n end
    end
  end.

Definition unless_zero (m : monomial) (c : Q) (p : poly) : poly := match Qnum c with Z0 => p | _ => (m, c) :: p end.
Fixpoint plus (p : poly) : poly -> poly :=
  match p with [] => fun q => q | (m, c) :: p' => fix merge q :=
    match q with
    | [] => p
    | (n, d) :: q' =>
        match graded m n with
        | Eq => unless_zero m (Qred (c + d)) (plus p' q')
        | Datatypes.Lt => (m, c) :: plus p' q
        | Datatypes.Gt => (n, d) :: merge q'
        end
    end
  end.
Definition scaled (k : Q) (p : poly) : poly := map (fun '(m, c) => (m, Qred (k * c))) p.
Definition negated (p : poly) : poly := map (fun '(m, c) => (m, Qopp c)) p.
Definition product (f : monomial -> monomial -> monomial) (p q : poly) : poly :=
  fold_right (fun '(m, c) => plus (fold_right (fun '(n, d) => plus [(f m n, Qred (c * d))]) [] q)) [] p.
Definition constant (c : Q) := unless_zero [] c [].
Definition atom (t : term) : poly := [([t], 1%Q)].
Definition as_constant (p : poly) := match p with [] => Some 0%Q | [([], c)] => Some c | _ => None end.
Definition raised (p : poly) (n : N) := N.iter n (product times p) (constant 1).

Definition scale_monomial (m n : monomial) := match n with v :: n' => v :: times m n' | [] => [] end.
Definition dot_monomial (m n : monomial) :=
  match m, n with
  | u :: m', v :: n' => times [match order u v with Datatypes.Gt => Bin Dot v u | _ => Bin Dot u v end] (times m' n')
  | _, _ => [zero]
  end.

Fixpoint monomial_term (m : monomial) := match m with [] => one | [a] => a | a :: n => Bin Mul a (monomial_term n) end.
Definition summand (m : monomial) (c : Q) :=
  match m, c with [], _ => Num c | _, 1%Q => monomial_term m | _, _ => Bin Mul (monomial_term m) (Num c) end.
Fixpoint poly_term (p : poly) :=
  match p with [] => zero | [(m, c)] => summand m c | (m, c) :: q => Bin Add (summand m c) (poly_term q) end.
Fixpoint vector_term (p : poly) :=
  match p with
  | [] => zero
  | ([], _) :: q => vector_term q
  | (v :: m, c) :: q => Bin VAdd (Bin Scale (summand m c) v) (vector_term q)
  end.
Fixpoint read_poly t : poly :=
  match t with
  | Num c => constant c
  | Bin Add a b => plus (read_poly a) (read_poly b)
  | Bin Mul a b => product times (read_poly a) (read_poly b)
  | _ => atom t
  end.

(* As 1/0 is 0 in Coq, the inverse of a product is always the product of the inverses. *)
Definition inverse (p : poly) : poly :=
  match p with
  | [] => []
  | [(m, c)] =>
      fold_right (fun a => product times match a with Un Inv b => read_poly b | _ => atom (Un Inv a) end)
        (constant (/ c)) m
  | (_, c) :: _ => match Qnum c with Z0 => atom (Un Inv (poly_term p)) | _ =>
      [([Un Inv (poly_term (scaled (/ c) p))], Qinv c)] end
  end.

(* The value of a function at a rational number, if it is plainly rational. *)
Definition exact_value o (c : Q) : option Q :=
  match o with
  | Abs => Some (greater c (- c))
  | Floor => Some (Qfloor c # 1)
  | Ceil => Some (- (Qfloor (- c) # 1))%Q
  | Sqrt => let r := Qred (Z.sqrt (Qnum c) # Pos.sqrt (Qden c)) in
      if Qle_bool 0 r && Qeq_bool (r * r) c then Some r else None
  | Exp => if Qeq_bool c 0 then Some 1%Q else None
  | Log => if Qeq_bool c 1 then Some 0%Q else None
  | _ => None
  end.
Definition applied o (p : poly) : poly :=
  match match as_constant p with Some c => exact_value o c | None => None end with
  | Some r => constant r
  | None => atom (Un o (poly_term p))
  end.

(* The arguments of one max or min form a sorted chain, which Number closes. *)
Fixpoint among (g : bool) (x chain : term) :=
  let alone := match order x chain with
    Eq => chain | Datatypes.Lt => Bin (Extreme g) x chain | _ => Bin (Extreme g) chain x end in
  match chain with
  | Bin (Extreme g') rest y =>
      if eqb g g' then
        match order x y with
        | Eq => chain | Datatypes.Lt => Bin (Extreme g) (among g x rest) y | _ => Bin (Extreme g) chain x
        end
      else alone
  | _ => alone
  end.
Fixpoint chain_value t : option Q :=
  match t with
  | Num c => Some c
  | Bin (Extreme g) a (Num d) => option_map (fun c => if g then greater c d else lesser c d) (chain_value a)
  | _ => None
  end.
Definition closed (p : poly) : poly :=
  match p with
  | [([(Num _ | Bin (Extreme _) _ _) as t], 1%Q)] =>
      match chain_value t with Some c => constant c | None => atom (Un Number t) end
  | _ => p
  end.

Definition general_power (p q : poly) : poly :=
  match as_constant q with
  | Some (Zneg n # 1) => raised (inverse p) (Npos n)
  | Some (z # 1) => raised p (Z.to_N z)
  | _ => atom (Bin Pow (poly_term p) (poly_term q))
  end.

(* A polynomial's value, given those of its monomials. *)
Fixpoint linear (f : monomial -> R) (p : poly) : R :=
  match p with [] => 0 | (m, c) :: q => Q2R c * f m + linear f q end.

Lemma graded_equal m n : graded m n = Eq -> m = n.
Proof.
  intros [_ H]%both_equal. revert H. apply in_turn_equal, Forall_forall. intros s _. apply order_equal.
Qed.

Lemma linear_unless_zero f m c p : linear f (unless_zero m c p) = Q2R c * f m + linear f p.
Proof. unfold unless_zero. pose proof (Q2R_sign c) as H. destruct (Qnum c); [rewrite H; ring | easy..]. Qed.

Lemma linear_plus f p : forall q, linear f (plus p q) = linear f p + linear f q.
Proof.
  induction p as [|[m c] p P]; [intros; cbn; ring|]. induction q as [|[n d] q Q]; [cbn; ring|].
  cbn [plus] in *. destruct graded eqn:E.
  - apply graded_equal in E as ->. rewrite linear_unless_zero, P, Q2R_red, Q2R_plus. cbn. ring.
  - cbn [linear]. rewrite P. cbn. ring.
  - cbn [linear] in *. rewrite Q. ring.
Qed.

Lemma linear_scaled f k p : linear f (scaled k p) = Q2R k * linear f p.
Proof. unfold scaled. induction p as [|[m c] p P]; cbn [map linear]; rewrite ?P, ?Q2R_red, ?Q2R_mult; ring. Qed.

Lemma linear_negated f p : linear f (negated p) = - linear f p.
Proof. unfold negated. induction p as [|[m c] p P]; cbn [map linear]; rewrite ?P, ?Q2R_opp; ring. Qed.

Lemma linear_product f g p q : linear f (product g p q) = linear (fun m => linear (fun n => f (g m n)) q) p.
Proof.
  unfold product. induction p as [|[m c] p P]; [easy|]. cbn [fold_right linear]. rewrite linear_plus, P. f_equal.
  clear P. induction q as [|[n d] q Q]; cbn [fold_right]; [cbn; ring|].
  rewrite linear_plus, Q. cbn [linear]. rewrite Q2R_red, Q2R_mult. ring.
Qed.

Lemma linear_factor f g k p : (forall m, f m = k * g m) -> linear f p = k * linear g p.
Proof. intros H. induction p as [|[m c] p P]; cbn; rewrite ?P, ?H; ring. Qed.

Lemma linear_separable f g f1 f2 p q :
  (forall m n, f (g m n) = f1 m * f2 n) -> linear f (product g p q) = linear f1 p * linear f2 q.
Proof.
  intros H. rewrite linear_product, Rmult_comm. apply linear_factor. intros m.
  rewrite Rmult_comm. now apply linear_factor.
Qed.

Definition of_number {V : world} o (x : R) := scalar (unary_value (V := V) o (of_R x)).

Section Soundness.
Context {V : world} (e : env V).

Fixpoint monomial_value (m : monomial) : R := match m with [] => 1 | a :: n => value e a * monomial_value n end.
Definition along (w : V) (m : monomial) : R :=
  match m with [] => 0 | v :: n => monomial_value n * dot (arrow e v) w end.
Notation number := (linear monomial_value).
Definition represents (p : poly) (u : V) := forall w, linear (along w) p = dot u w.

Lemma times_value m : forall n, monomial_value (times m n) = monomial_value m * monomial_value n.
Proof.
  induction m as [|a m M]; [intros; cbn; ring|]. induction n as [|b n N]; [cbn; ring|].
  cbn [times] in *. destruct order; cbn [monomial_value] in *; rewrite ?M, ?N; cbn [monomial_value]; ring.
Qed.

Lemma product_value p q : number (product times p q) = number p * number q.
Proof. apply linear_separable, times_value. Qed.

Lemma constant_value c : number (constant c) = Q2R c.
Proof. unfold constant. rewrite linear_unless_zero. cbn. ring. Qed.

Lemma atom_value t : number (atom t) = value e t.
Proof. cbn. rewrite Q2R_whole. ring. Qed.

Lemma atom_vector t : represents (atom t) (arrow e t).
Proof. intros w. cbn. rewrite Q2R_whole. ring. Qed.

Lemma as_constant_value p c : as_constant p = Some c -> number p = Q2R c.
Proof. destruct p as [|[[] d] []]; intros [= <-]; cbn; rewrite ?Q2R_whole; ring. Qed.

Lemma raised_value p n : number (raised p n) = number p ^ N.to_nat n.
Proof.
  unfold raised. rewrite Nnat.N2Nat.inj_iter. induction (N.to_nat n) as [|k K].
  - exact (eq_trans (constant_value 1) (Q2R_whole 1)).
  - cbn [pow]. rewrite <- K. apply product_value.
Qed.

Lemma summand_value m c : value e (summand m c) = Q2R c * monomial_value m.
Proof.
  assert (M : value e (monomial_term m) = monomial_value m).
  { induction m as [|a [|b m] M]; [easy | cbn; ring | exact (f_equal (Rmult _) M)]. }
  rewrite <- M, <- rational_Q2R. destruct m; [cbn; ring|]. unfold summand. generalize (monomial_term (t :: m)).
  destruct c as [[|[]|] []]; intros; cbn; ring.
Qed.

Lemma poly_term_value p : value e (poly_term p) = number p.
Proof.
  induction p as [|[m c] [|x p] P]; [easy | |].
  - cbn [poly_term linear]. rewrite summand_value. ring.
  - exact (f_equal2 Rplus (summand_value m c) P).
Qed.

Lemma vector_term_value p u : represents p u -> arrow e (vector_term p) = u.
Proof.
  intros H. apply same_vector. intros w. rewrite <- H. clear H.
  induction p as [|[[|v m] c] p P]; cbn; rewrite ?dot_add, ?dot_scale, ?summand_value, ?P, ?dot_zero; ring.
Qed.

Lemma read_poly_value t : number (read_poly t) = value e t.
Proof.
  induction t as [| | | | | |[] a A b B| |]; try apply atom_value; cbn [read_poly].
  - rewrite constant_value. symmetry. apply rational_Q2R.
  - now rewrite linear_plus, A, B.
  - now rewrite product_value, A, B.
Qed.

Lemma inverse_value p : number (inverse p) = / number p.
Proof.
  destruct p as [|[m c] [|x p]]; [symmetry; apply Rinv_0 | |]; unfold inverse.
  - cbn [linear]. rewrite Rplus_0_r, Rinv_mult. induction m as [|a m M]; cbn [fold_right monomial_value].
    + rewrite constant_value, Q2R_inverse, Rinv_1. ring.
    + rewrite product_value, M, Rinv_mult. replace (number _) with (/ value e a); [ring|].
      destruct a as [| | | | |[]| | |]; rewrite ?atom_value, ?read_poly_value; try reflexivity. apply Rinv_inv.
  - generalize ((m, c) :: x :: p). intros q. pose proof (Q2R_sign c) as S.
    destruct (Qnum c); [rewrite atom_value; cbn; now rewrite poly_term_value | |];
      cbn [linear monomial_value eval unary_value scalar];
      rewrite poly_term_value, linear_scaled, Rinv_mult, Q2R_inverse, Rinv_inv; generalize (/ number q); intros;
      field; lra.
Qed.

Lemma exact_value_sound o c r : exact_value o c = Some r -> of_number (V := V) o (Q2R c) = Q2R r.
Proof.
  destruct o; try discriminate; cbn [exact_value of_number unary_value scalar].
  - generalize (Qred (Z.sqrt (Qnum c) # Pos.sqrt (Qden c))). intros s. pose proof (Q2R_le 0 s) as P.
    destruct Qle_bool, Qeq_bool eqn:E; intros [= <-]. apply Qeq_bool_eq, Qeq_eqR in E.
    rewrite <- E, Q2R_mult. rewrite Q2R_whole in P. now apply sqrt_square.
  - destruct Qeq_bool eqn:E; intros [= <-]. apply Qeq_bool_eq, Qeq_eqR in E. rewrite E, !Q2R_whole. apply exp_0.
  - destruct Qeq_bool eqn:E; intros [= <-]. apply Qeq_bool_eq, Qeq_eqR in E. rewrite E, !Q2R_whole. apply ln_1.
  - intros [= <-]. rewrite Q2R_greater, Q2R_opp. unfold Rabs, Rmax. destruct Rcase_abs, Rle_dec; lra.
  - intros [= <-]. now rewrite Q2R_whole, <- Q2R_floor.
  - intros H. replace r with (- (Qfloor (- c) # 1))%Q by congruence.
    now rewrite Q2R_opp, Q2R_whole, <- Q2R_floor, Q2R_opp.
Qed.

Lemma applied_value o p : o <> Norm -> o <> Indicator -> number (applied o p) = of_number (V := V) o (number p).
Proof.
  intros N I. assert (A : number (atom (Un o (poly_term p))) = of_number (V := V) o (number p)).
  { rewrite atom_value, <- poly_term_value. now destruct o as [[]| | | | | | | | | | | | | | | |]. }
  unfold applied. destruct as_constant as [c|] eqn:C; [|easy]. destruct exact_value eqn:E; [|easy].
  rewrite constant_value, (as_constant_value _ _ C). symmetry. now apply exact_value_sound.
Qed.

Lemma among_value g x chain : value e (among g x chain) = value e (Bin (Extreme g) chain x).
Proof.
  assert (Alone : forall c, value e match order x c with
    Eq => c | Datatypes.Lt => Bin (Extreme g) x c | _ => Bin (Extreme g) c x end = value e (Bin (Extreme g) c x)).
  { intros c. destruct order eqn:E; [apply order_equal in E as -> | | easy]; destruct g; cbn;
      auto using Rmax_comm, Rmin_comm; symmetry; auto using Rmax_left, Rmin_left, Rle_refl. }
  induction chain as [| | | | | |[] a A b _| |]; try apply Alone. cbn [among].
  destruct (eqb_spec g greatest) as [<-|_]; [clear Alone | apply Alone].
  destruct order eqn:E; [apply order_equal in E as -> | | easy]; cbn; rewrite ?A; destruct g; cbn.
  - now rewrite <- Rmax_assoc, (Rmax_left _ _ (Rle_refl _)).
  - now rewrite <- Rmin_assoc, (Rmin_left _ _ (Rle_refl _)).
  - now rewrite <- !Rmax_assoc, (Rmax_comm (value e x)).
  - now rewrite <- !Rmin_assoc, (Rmin_comm (value e x)).
Qed.

Lemma closed_value p : number (closed p) = number p.
Proof.
  assert (C : forall t c, chain_value t = Some c -> value e t = Q2R c).
  { induction t as [| | | | | |[] a A [] _| |]; try discriminate; cbn; intros c.
    - intros [= <-]. apply rational_Q2R.
    - destruct (chain_value a); intros [= <-]. rewrite (A _ eq_refl).
      destruct greatest; now autorewrite with rationals. }
  destruct p as [|[[|[| | | | | |[]| |] m] c] p]; try reflexivity; destruct m, c as [[|[]|] []], p; try reflexivity;
    cbn [closed]; (destruct chain_value eqn:E; [|easy]); rewrite constant_value, <- (C _ _ E); symmetry;
    apply atom_value.
Qed.

Lemma general_power_value p q : number (general_power p q) = power (number p) (number q).
Proof.
  assert (A : number (atom (Bin Pow (poly_term p) (poly_term q))) = power (number p) (number q)).
  { rewrite atom_value. cbn. now rewrite !poly_term_value. }
  unfold general_power. destruct as_constant as [[[] []]|] eqn:C; try exact A;
    rewrite raised_value, (as_constant_value _ _ C), Q2R_whole, power_integer; try reflexivity.
  rewrite inverse_value. apply pow_inv.
Qed.

Lemma dot_value p q u v : represents p u -> represents q v -> number (product dot_monomial p q) = dot u v.
Proof.
  intros P Q. rewrite linear_product, <- P, <- (Rmult_1_l (linear (along v) p)). apply linear_factor.
  intros m. rewrite Rmult_1_l. destruct m as [|a m]; cbn [along].
  - rewrite (linear_factor _ (fun _ => 0) 0); intros; cbn; ring.
  - rewrite dot_comm, <- Q. apply linear_factor. intros [|b n]; [cbn; ring|].
    unfold dot_monomial. rewrite !times_value. destruct order; cbn; rewrite (dot_comm V (arrow e b)); ring.
Qed.

Lemma scale_value p q v : represents q v -> represents (product scale_monomial p q) (vscale (number p) v).
Proof.
  intros Q w. rewrite dot_scale, <- Q. apply linear_separable. intros m [|b n]; cbn; rewrite ?times_value; ring.
Qed.
End Soundness.
Notation number e := (linear (monomial_value e)).
