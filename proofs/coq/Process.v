(** * A sequence of draws, and the probability of an event

    A history is the list of the draws so far, newest first. Whatever is a function of the history is decided by
    the past, so measurability needs no mention. *)

From O2B Require Export Expectation.

(** The law of the next draw, given the history. *)
Definition process (Z : Type) := list Z -> distribution Z.

Definition indicator (A : Prop) : R := if decide A then 1 else 0.

Ltac by_cases := unfold indicator; repeat destruct (decide _); try lra; try tauto.

Section Histories.
  Context {Z : Type}.
  Implicit Types (h past : list Z) (A B : list Z -> Prop) (X Y : list Z -> Z -> R).

  (** X_1 + ... + X_t, where [X past z] is the term of a round that follows [past] and draws [z]. *)
  Fixpoint total X h : R := match h with [] => 0 | z :: past => total X past + X past z end.

  Fixpoint product X h : R := match h with [] => 1 | z :: past => product X past * X past z end.

  (** [A] holds after some round 0, ..., t. *)
  Fixpoint ever A h : Prop := A h \/ match h with [] => False | _ :: past => ever A past end.

  (** [A] holds after each round 1, ..., t. *)
  Fixpoint always A h : Prop := match h with [] => True | _ :: past => A h /\ always A past end.

  (** What was known before each round. *)
  Fixpoint pasts h : list (list Z) := match h with [] => [] | _ :: past => past :: pasts past end.

  Lemma ever_now A h : A h -> ever A h.
  Proof. destruct h; now left. Qed.

  Lemma ever_mono A B h : (forall k, A k -> B k) -> ever A h -> ever B h.
  Proof. intro HAB. induction h; simpl; intuition. Qed.

  Lemma always_now A h : h <> [] -> always A h -> A h.
  Proof. destruct h; simpl; tauto. Qed.

  Lemma always_mono A B h : (forall k, k <> [] -> A k -> B k) -> always A h -> always B h.
  Proof. intro HAB. induction h; simpl; [| intros []; split; [apply HAB |]]; easy || auto. Qed.

  Lemma always_forall {I} (A : I -> list Z -> Prop) (range : I -> Prop) h :
    (forall i, range i -> always (A i) h) -> always (fun k => forall i, range i -> A i k) h.
  Proof. induction h as [| z h IH]; simpl; [easy |]. intro Hall. split; [| apply IH]; apply Hall. Qed.

  Lemma always_unless A B h : (forall k, ~ A k -> B k) -> ~ ever A h -> always B h.
  Proof. intro HAB. induction h; simpl; intuition. Qed.

  Lemma total_le X Y h : (forall past z, X past z <= Y past z) -> total X h <= total Y h.
  Proof. intro Hle. induction h as [| z h IH]; simpl; [| specialize (Hle h z)]; lra. Qed.

  Lemma total_ext X Y h : (forall past z, X past z = Y past z) -> total X h = total Y h.
  Proof. intro Heq. induction h; simpl; congruence. Qed.

  Lemma total_minus X Y h : total (fun past z => X past z - Y past z) h = total X h - total Y h.
  Proof. induction h; simpl; lra. Qed.

  Lemma total_scale c X h : total (fun past z => c * X past z) h = c * total X h.
  Proof. induction h as [| z h IH]; simpl; [| rewrite IH]; ring. Qed.

  Lemma total_const c h : total (fun _ _ => c) h = INR (length h) * c.
  Proof. induction h; cbn [total length]; [simpl | rewrite S_INR]; lra. Qed.

  Lemma total_nonneg X h : (forall past z, 0 <= X past z) -> 0 <= total X h.
  Proof. intro HX. apply (total_le _ _ h) in HX. rewrite total_const in HX. lra. Qed.

  Lemma total_pasts (g : list Z -> R) h : total (fun past _ => g past) h = sum_over (pasts h) g.
  Proof. induction h; simpl; lra. Qed.

  Lemma pasts_length h : length (pasts h) = length h.
  Proof. induction h; simpl; congruence. Qed.

  Lemma nonempty_of_length h T : (1 <= T)%nat -> length h = T -> h <> [].
  Proof. intros HT <- ->. simpl in HT. lia. Qed.
End Histories.

Section Probability.
  Context {Z : Type} (P : process Z).
  Implicit Types (h : list Z) (A B : list Z -> Prop).

  (** The mean of [g] after [n] more draws, given the history [h]. *)
  Fixpoint expect (n : nat) h (g : list Z -> R) : R :=
    match n with O => g h | S n => E (P h) (fun z => expect n (z :: h) g) end.

  (** The probability that the history of the first [T] draws satisfies [A]. *)
  Definition Pr (T : nat) A : R := expect T [] (fun h => indicator (A h)).

  Lemma expect_le f g n : forall h,
    (forall k, length k = (n + length h)%nat -> f k <= g k) -> expect n h f <= expect n h g.
  Proof.
    induction n as [| n IH]; simpl; intros h Hle; [auto |].
    apply E_le. intro z. apply IH. intros k Hk. apply Hle. simpl in Hk. lia.
  Qed.

  Lemma expect_const c n : forall h, expect n h (fun _ => c) = c.
  Proof. induction n; simpl; intro h; [easy |]. rewrite (E_ext _ _ (fun _ => c)); auto using E_const. Qed.

  Lemma expect_plus f g n : forall h, expect n h (fun k => f k + g k) = expect n h f + expect n h g.
  Proof. induction n; simpl; intro h; [easy |]. rewrite <- E_plus. now apply E_ext. Qed.

  Lemma Pr_mono T A B : (forall h, length h = T -> A h -> B h) -> Pr T A <= Pr T B.
  Proof. intro HAB. apply expect_le. intros h Hh. rewrite Nat.add_0_r in Hh. specialize (HAB h Hh). by_cases. Qed.

  Lemma Pr_range T A : 0 <= Pr T A <= 1.
  Proof. rewrite <- (expect_const 0 T []), <- (expect_const 1 T []). split; apply expect_le; intros; by_cases. Qed.

  Lemma Pr_not T A : Pr T (fun h => ~ A h) = 1 - Pr T A.
  Proof.
    enough (Pr T (fun h => ~ A h) + Pr T A = 1) by lra.
    unfold Pr. rewrite <- expect_plus, <- (expect_const 1 T []).
    apply Rle_antisym; apply expect_le; intros; by_cases.
  Qed.

  Lemma Pr_or T A B : Pr T (fun h => A h \/ B h) <= Pr T A + Pr T B.
  Proof. unfold Pr. rewrite <- expect_plus. apply expect_le. intros. by_cases. Qed.

  Lemma Pr_union {I} T (A : I -> list Z -> Prop) (range : list I) :
    Pr T (fun h => exists i, In i range /\ A i h) <= sum_over range (fun i => Pr T (A i)).
  Proof.
    induction range as [| i range IH]; cbn [sum_over].
    - rewrite <- (expect_const 0 T []). apply expect_le. intros h _. by_cases. firstorder.
    - eapply Rle_trans; [| apply Rplus_le_compat_l, IH]. eapply Rle_trans; [| apply Pr_or].
      apply Pr_mono. intros h _ (j & [<- | Hj] & HA); eauto.
  Qed.

  Lemma Pr_union_equal {I} T (A : I -> list Z -> Prop) (range : list I) delta :
    (forall i, In i range -> Pr T (A i) <= delta) ->
    Pr T (fun h => exists i, In i range /\ A i h) <= INR (length range) * delta.
  Proof. intro Heach. rewrite <- sum_const. eapply Rle_trans; [apply Pr_union | now apply sum_le]. Qed.

  (** ** The usual steps, shaped for [apply] *)

  Lemma rare_mono T A B delta : Pr T B <= delta -> (forall h, length h = T -> A h -> B h) -> Pr T A <= delta.
  Proof. intros HB HAB%Pr_mono. lra. Qed.

  Lemma likely_mono T A B c : c <= Pr T A -> (forall h, length h = T -> A h -> B h) -> c <= Pr T B.
  Proof. intros HA HAB%Pr_mono. lra. Qed.

  Lemma likely_unless T A B delta :
    Pr T A <= delta -> (forall h, length h = T -> ~ A h -> B h) -> 1 - delta <= Pr T B.
  Proof. intros HA HAB%Pr_mono. rewrite Pr_not in HAB. lra. Qed.

  Lemma likely_and T A B a b : 1 - a <= Pr T A -> 1 - b <= Pr T B -> 1 - (a + b) <= Pr T (fun h => A h /\ B h).
  Proof.
    intros HA HB. apply (likely_unless T (fun h => ~ A h \/ ~ B h)); [| intros; tauto].
    eapply Rle_trans; [apply Pr_or |]. rewrite !Pr_not. lra.
  Qed.

  Lemma likely_all {I} T (A : I -> list Z -> Prop) (range : list I) delta :
    (forall i, In i range -> 1 - delta <= Pr T (A i)) ->
    1 - INR (length range) * delta <= Pr T (fun h => forall i, In i range -> A i h).
  Proof.
    intro Heach. eapply likely_unless.
    - apply (Pr_union_equal T (fun i h => ~ A i h)). intros i Hi%Heach. rewrite Pr_not. lra.
    - intros h _ Hnone i Hi. apply NNPP. eauto.
  Qed.
End Probability.

(** Each term has conditional mean 0. *)
Definition martingale_differences {Z} (P : process Z) (X : list Z -> Z -> R) : Prop :=
  forall past, E (P past) (X past) = 0.

(** The sum of the conditional variances. *)
Definition total_variance {Z} (P : process Z) (X : list Z -> Z -> R) : list Z -> R :=
  total (fun past _ => Var (P past) (X past)).

Lemma total_variance_nonneg {Z} (P : process Z) X h : 0 <= total_variance P X h.
Proof. apply total_nonneg. intros. apply Var_nonneg. Qed.
