(* The rule `atoms`: each listed term is wrapped in Opaque, inside which the normal form does not look. *)

(* In a sum or a product of many parts, each part but the last is joined in the left operand. That is no subterm of the
   kernel's. A sum or a product that is one stands inside Number there. *)
Definition continues o a :=
  match o, a with Add, Bin Add _ _ | Mul, Bin Mul _ _ | Scale, Bin Mul _ _ => true | _, _ => false end.
Definition exponent b := match b with Bin Add (Num p) (Num q) => Num (Qred (p + q)) | _ => b end.

(* One spelling for the terms that the axioms and substitution make of one term of the kernel's. *)
Fixpoint plain t :=
  match t with
  | Un (As s) a => let b := plain a in if Pos.eqb (sort_code (sort_of b)) (sort_code s) then b else Un (As s) b
  | Un (Natural n) a => Bin Pow (plain a) (num (Z.of_N n) 1)
  | Un o a => Un o (plain a)
  | Bin Pow a b => Bin Pow (plain a) (exponent (plain b))
  | Bin o a b => let c := plain a in Bin o (if continues o c && negb (continues o a) then Un Number c else c) (plain b)
  | Over o body a b => Over o (plain body) (plain a) (plain b)
  | Name k x a args => Name k x (plain a) (map plain args)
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
  | Name k x a args => Name k x (marked atoms true a) (map (marked atoms true) args)
  | _ => t
  end.
Definition hide atoms t := match atoms with [] => t | _ => marked atoms true t end.

Section Atoms.
Context {V : world}.
Implicit Types e : env V.

Lemma exponent_value e b : value e (exponent b) = value e b.
Proof.
  destruct b as [| | | | | |[] [] []| |]; try reflexivity. cbn [exponent eval binary_value scalar].
  now autorewrite with rationals.
Qed.

Lemma plain_value t : forall e, eval e (plain t) = eval e t.
Proof.
  induction t as [| | | | |o a A|o a A b B|o body F a A b B|k x a A l L] using term_induction; intros e;
    try reflexivity.
  - destruct o; cbn [plain eval]; rewrite <- (A e); try reflexivity.
    + destruct Pos.eqb eqn:S; [|easy]. apply Pos.eqb_eq, sort_code_equal in S as <-. symmetry. apply one_sort.
    + cbn. now rewrite power_integer, pow_powerRZ, N_nat_Z.
  - assert (N : forall o (c : bool), eval e (if continues o (plain a) && c then Un Number (plain a) else plain a) =
      eval e a).
    { intros p c. rewrite <- A. destruct p, (plain a) as [| | | | | |[]| |], c; reflexivity. }
    destruct o; cbn [plain eval binary_value]; rewrite ?N, ?exponent_value, ?A, B; reflexivity.
  - cbn [plain eval]. rewrite A, B. f_equal. extensionality k. apply F.
  - cbn [plain eval]. rewrite A, (map_same e e); [easy|]. revert L. now apply Forall_impl.
Qed.

Lemma hide_value atoms t e : eval e (hide atoms t) = eval e t.
Proof.
  destruct atoms as [|x l]; [easy|]. unfold hide. generalize (x :: l) true. clear. intros atoms. revert e.
  induction t as [| | | | |o a A|o a A b B|o body F a A b B|k x a A l L] using term_induction; intros e c;
    try reflexivity; cbn [marked].
  - destruct o, c; try destruct existsb; cbn [eval]; now rewrite ?plain_value, ?A.
  - destruct o, c; try destruct existsb; cbn [eval]; now rewrite ?plain_value, ?A, ?B.
  - cbn [eval]. rewrite A, B. f_equal. extensionality k. apply F.
  - cbn [eval]. rewrite A, (map_same e e); [easy|]. revert L. now apply Forall_impl.
Qed.
End Atoms.
