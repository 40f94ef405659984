(** * Small facts about real numbers that the standard library lacks *)

From Coq Require Export Reals Lra Lia Psatz List Classical.
Export ListNotations.
Global Open Scope R_scope.

(** Any proposition can be tested. This needs no axiom beyond those of the reals and [classic]. *)
Definition decide (A : Prop) : {A} + {~ A}.
Proof. destruct (ClassicalDedekindReals.sig_not_dec A); [left; now apply NNPP | now right]. Qed.

(** ** Order and division *)

Lemma div_nonneg x y : 0 <= x -> 0 < y -> 0 <= x / y.
Proof. apply Rle_mult_inv_pos. Qed.

Lemma div_le x y c : 0 < c -> x <= y -> x / c <= y / c.
Proof. intros Hc Hxy. apply Rmult_le_compat_r; [left; now apply Rinv_0_lt_compat | exact Hxy]. Qed.

Lemma le_div x y c : 0 < c -> x * c <= y -> x <= y / c.
Proof. intros Hc Hxy. replace x with (x * c / c) by (field; lra). now apply div_le. Qed.

Lemma div_le_of x y c : 0 < c -> x <= y * c -> x / c <= y.
Proof. intros Hc Hxy. replace y with (y * c / c) by (field; lra). now apply div_le. Qed.

Lemma le_of_squares x y : 0 <= y -> x ^ 2 <= y ^ 2 -> x <= y.
Proof. nra. Qed.

Lemma INR_ge_1 n : (1 <= n)%nat -> 1 <= INR n.
Proof. apply (le_INR 1). Qed.

Lemma length_ge_1 {A} (l : list A) : l <> [] -> 1 <= INR (length l).
Proof. intro Hl. apply INR_ge_1. destruct l; [easy | simpl; lia]. Qed.

(** The limit t -> 0, by one well-chosen t. *)
Lemma nonpos_of_small a q : (forall t, 0 < t <= 1 -> a <= t * q) -> a <= 0.
Proof.
  intro Hsmall. apply Rnot_lt_le; intro Ha.
  assert (Haq : a <= 1 * q) by (apply Hsmall; lra).
  assert (Ht : a / (2 * q) * q = a / 2) by (field; lra).
  enough (a <= a / (2 * q) * q) by lra.
  apply Hsmall. split; [apply Rdiv_lt_0_compat | apply div_le_of]; lra.
Qed.

(** ** exp and ln *)

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [Hlt | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma ln_le x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros Hx [Hlt | ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma ln_nonneg x : 1 <= x -> 0 <= ln x.
Proof. intro Hx. rewrite <- ln_1. apply ln_le; lra. Qed.

Lemma ln_ge_1 x : 3 <= x -> 1 <= ln x.
Proof. intro Hx. rewrite <- (ln_exp 1). apply ln_le; [apply exp_pos | pose proof exp_le_3; lra]. Qed.

Lemma exp_cancel x : exp x * exp (- x) = 1.
Proof. now rewrite <- exp_plus, Rplus_opp_r, exp_0. Qed.

Lemma third_le_inv_e : 1 / 3 <= 1 / exp 1.
Proof. pose proof exp_le_3. apply le_div; [apply exp_pos | lra]. Qed.

Lemma ln_inverse x : 0 < x -> ln (1 / x) = - ln x.
Proof. intro Hx. unfold Rdiv. now rewrite Rmult_1_l, ln_Rinv. Qed.

(** The level of a failure probability delta is Lambda = ln (1 / delta). *)
Lemma exp_level delta : 0 < delta -> exp (- ln (1 / delta)) = delta.
Proof. intro Hdelta. now rewrite ln_inverse, Ropp_involutive, exp_ln. Qed.

Lemma level_pos delta : 0 < delta < 1 -> 0 < ln (1 / delta).
Proof. intros [Hpos Hlt]. pose proof (ln_increasing _ _ Hpos Hlt). rewrite ln_inverse, ln_1 in *; lra. Qed.

Lemma level_ge_1 delta : 0 < delta <= 1 / exp 1 -> 1 <= ln (1 / delta).
Proof.
  intros [Hpos Hle]. apply ln_le in Hle; [| exact Hpos].
  rewrite ln_inverse, ln_exp in Hle by apply exp_pos. rewrite ln_inverse; lra.
Qed.

(** ** The infimum of [g] on a set

    It is 0 if the set is empty or [g] has no lower bound on it. The lemmas exclude both cases. *)

Section Infimum.
  Context {A : Type} (set : A -> Prop) (g : A -> R).
  Let negated y := exists a, set a /\ y = - g a.

  Definition infimum : R :=
    match decide (bound negated), decide (exists y, negated y) with
    | left bounded, left inhabited => - proj1_sig (completeness negated bounded inhabited)
    | _, _ => 0
    end.

  Lemma infimum_spec low a : (forall b, set b -> low <= g b) -> set a -> low <= infimum <= g a.
  Proof.
    intros Hlow Ha. unfold infimum.
    assert (Hupper : is_upper_bound negated (- low)) by (intros y (b & Hb & ->); specialize (Hlow b Hb); lra).
    assert (Hin : negated (- g a)) by now exists a.
    destruct (decide (bound _)) as [bounded | Hno]; [| destruct Hno; now exists (- low)].
    destruct (decide _) as [inhabited | Hno]; [| destruct Hno; now exists (- g a)].
    destruct (completeness _ _ _) as (m & Habove & Hleast); simpl.
    specialize (Habove _ Hin). specialize (Hleast _ Hupper). lra.
  Qed.

  Lemma infimum_attained a : set a -> (forall b, set b -> g a <= g b) -> infimum = g a.
  Proof. intros Ha Hleast. pose proof (infimum_spec (g a) a Hleast Ha). lra. Qed.
End Infimum.
