(* The rule `atoms`: each listed term is wrapped in Opaque, inside which the normal form does not look. *)

(* In a sum or a product of many parts, each part but the last is joined in the left operand. That is no subterm of the
   kernel's. A sum or a product that is one stands inside Number there. *)
Definition continues o a :=
  match o, a with Add, Bin Add _ _ | Mul, Bin Mul _ _ | Scale, Bin Mul _ _ => true | _, _ => false end.
Definition is_vector t :=
  match t with Un (Vector _) _ | Un Arrow _ | Bin VAdd _ _ | Bin Scale _ _ | Over VSum _ _ _ => true | _ => false end.
Definition exponent b := match b with Bin Add (Num p) (Num q) => Num (Qred (p + q)) | _ => b end.

(* One spelling for the terms that the axioms and substitution make of one term of the kernel's. *)
Fixpoint plain t :=
  match t with
  | Un Number a => let b := plain a in if is_vector b then Un Number b else b
  | Un Arrow a => let b := plain a in if is_vector b then b else Un Arrow b
  | Un (Natural n) a => Bin Pow (plain a) (num (Z.of_N n) 1)
  | Un o a => Un o (plain a)
  | Bin Pow a b => Bin Pow (plain a) (exponent (plain b))
  | Bin o a b => let c := plain a in Bin o (if continues o c && negb (continues o a) then Un Number c else c) (plain b)
  | Over o body a b => Over o (plain body) (plain a) (plain b)
  | _ => t
  end.

Fixpoint marked (atoms : list term) (is_subterm : bool) t :=
  let listed := match t with
    | Bin Add _ _ | Bin Mul _ _ | Bin Pow _ _ | Un (Natural _) _ =>
        if is_subterm then existsb (identical (plain t)) atoms else false
    | _ => false
    end in
  if listed then Un Opaque (plain t) else
  match t with
  | Un o a => Un o (marked atoms true a)
  | Bin o a b => Bin o (marked atoms (negb (continues o a)) a) (marked atoms true b)
  | Over o body a b => Over o (marked atoms true body) (marked atoms true a) (marked atoms true b)
  | _ => t
  end.
Definition hide atoms t := match atoms with [] => t | _ => marked atoms true t end.

Section Atoms.
Context {V : inner_product_space}.
Implicit Types e : env V.

Lemma one_sort e t : eval e t = if is_vector t then (0, arrow e t) else (value e t, vzero).
Proof. now destruct t as [| | | | |[]|[]|[]]. Qed.

Lemma exponent_value e b : value e (exponent b) = value e b.
Proof.
  destruct b as [| | | | | |[] [] []|]; try reflexivity. cbn [exponent eval binary_value fst].
  now autorewrite with rationals.
Qed.

Lemma plain_value t : forall e, eval e (plain t) = eval e t.
Proof.
  induction t as [| | | | |o a A|o a A b B|o body F a A b B]; intros e; try reflexivity.
  - pose proof (one_sort e (plain a)) as S. destruct o; cbn [plain eval]; rewrite <- (A e); try reflexivity.
    + now destruct is_vector.
    + now destruct is_vector.
    + cbn. now rewrite power_integer, pow_powerRZ, N_nat_Z.
  - assert (N : forall o (c : bool), eval e (if continues o (plain a) && c then Un Number (plain a) else plain a) =
      eval e a).
    { intros p c. rewrite <- A. destruct p, (plain a) as [| | | | | |[]|], c; reflexivity. }
    destruct o; cbn [plain eval]; rewrite ?N, ?exponent_value, ?A, B; reflexivity.
  - cbn. rewrite A, B. f_equal. extensionality k. apply F.
Qed.

Lemma hide_value atoms t e : eval e (hide atoms t) = eval e t.
Proof.
  destruct atoms as [|x l]; [easy|]. unfold hide. generalize (x :: l) true. intros atoms. revert e.
  induction t as [| | | | |o a A|o a A b B|o body F a A b B]; intros e s; try reflexivity; cbn [marked].
  - destruct o, s; try destruct existsb; cbn [eval]; now rewrite ?plain_value, ?A.
  - destruct o, s; try destruct existsb; cbn [eval]; now rewrite ?plain_value, ?A, ?B.
  - cbn. rewrite A, B. f_equal. extensionality k. apply F.
Qed.

Lemma hide_holds atoms t e : holds e (hide atoms t) <-> holds e t.
Proof. apply holds_same, hide_value. Qed.
End Atoms.
