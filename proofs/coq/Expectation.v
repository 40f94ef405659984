(** * Finitely supported distributions and their means *)

From O2B Require Export Sums.

(** A list of pairs (probability, outcome). The type of outcomes may be infinite. *)
Record distribution (Z : Type) := {
  atoms : list (R * Z);
  atoms_nonneg : forall a, In a atoms -> 0 <= fst a;
  atoms_total : sum_over atoms fst = 1;
}.
Arguments atoms {Z}.

Definition E {Z} (p : distribution Z) (X : Z -> R) : R := sum_over (atoms p) (fun a => fst a * X (snd a)).

Definition Var {Z} (p : distribution Z) (X : Z -> R) : R := E p (fun z => (X z - E p X) ^ 2).

Section Expectation.
  Context {Z : Type} (p : distribution Z).
  Implicit Types X Y W : Z -> R.

  Lemma E_le X Y : (forall z, X z <= Y z) -> E p X <= E p Y.
  Proof. intro Hle. apply sum_le. intros a Ha. apply Rmult_le_compat_l; [now apply (atoms_nonneg _ p) | auto]. Qed.

  Lemma E_ext X Y : (forall z, X z = Y z) -> E p X = E p Y.
  Proof. intro Heq. apply sum_ext. intro a. now rewrite Heq. Qed.

  Lemma E_plus X Y : E p (fun z => X z + Y z) = E p X + E p Y.
  Proof. unfold E. rewrite <- sum_plus. apply sum_ext. intro; ring. Qed.

  Lemma E_scale c X : E p (fun z => c * X z) = c * E p X.
  Proof. unfold E. rewrite <- sum_scale. apply sum_ext. intro; ring. Qed.

  Lemma E_const c : E p (fun _ => c) = c.
  Proof. unfold E. rewrite (sum_ext _ _ (fun a => c * fst a)), sum_scale, atoms_total by (intro; ring). ring. Qed.

  Lemma E_minus X Y : E p (fun z => X z - Y z) = E p X - E p Y.
  Proof. rewrite (E_ext _ (fun z => X z + -1 * Y z)), E_plus, E_scale by (intro; ring). ring. Qed.

  (** The usual way to take the mean of an inequality. *)
  Lemma E_le_affine X Y W a b c : (forall z, X z <= a + b * Y z + c * W z) -> E p X <= a + b * E p Y + c * E p W.
  Proof. intros Hle%E_le. now rewrite !E_plus, !E_scale, E_const in Hle. Qed.

  Lemma E_le_const X c : (forall z, X z <= c) -> E p X <= c.
  Proof. intros Hle%E_le. now rewrite E_const in Hle. Qed.

  Lemma E_ge_const X c : (forall z, c <= X z) -> c <= E p X.
  Proof. intros Hle%E_le. now rewrite E_const in Hle. Qed.

  Lemma E_exp_shift c X : E p (fun z => exp (X z - c)) = E p (fun z => exp (X z)) * exp (- c).
  Proof. rewrite Rmult_comm, <- E_scale. apply E_ext. intro. rewrite <- exp_plus. f_equal. ring. Qed.

  (** The form in which a bound on a moment generating function enters Ville's inequality. *)
  Lemma E_exp_le_1 c X : E p (fun z => exp (X z)) <= exp c -> E p (fun z => exp (X z - c)) <= 1.
  Proof. intro Hmgf. rewrite E_exp_shift, <- (exp_cancel c). apply Rmult_le_compat_r; [left; apply exp_pos | easy]. Qed.

  Lemma Var_nonneg X : 0 <= Var p X.
  Proof. apply E_ge_const. intro. apply pow2_ge_0. Qed.

  Lemma Var_expand X : Var p X = E p (fun z => X z ^ 2) - E p X ^ 2.
  Proof.
    unfold Var. rewrite (E_ext _ (fun z => X z ^ 2 + -2 * E p X * X z + E p X ^ 2)) by (intro; ring).
    rewrite !E_plus, E_scale, E_const. ring.
  Qed.

  Lemma Var_centred X : E p X = 0 -> Var p X = E p (fun z => X z ^ 2).
  Proof. intro Hmean. rewrite Var_expand, Hmean. ring. Qed.
End Expectation.
