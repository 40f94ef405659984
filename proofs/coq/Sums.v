(** * Sums and means over a list *)

From O2B Require Export Numbers.

Section Sums.
  Context {A : Type}.
  Implicit Types (l : list A) (f g : A -> R).

  Fixpoint sum_over l g : R := match l with [] => 0 | a :: rest => g a + sum_over rest g end.

  Definition mean_over l g : R := sum_over l g / INR (length l).

  Lemma sum_le l f g : (forall a, In a l -> f a <= g a) -> sum_over l f <= sum_over l g.
  Proof. induction l as [| a l IH]; simpl; intro Hle; [lra | apply Rplus_le_compat; auto]. Qed.

  Lemma sum_ext l f g : (forall a, f a = g a) -> sum_over l f = sum_over l g.
  Proof. intro Heq. apply Rle_antisym; apply sum_le; intros a _; rewrite Heq; lra. Qed.

  Lemma sum_plus l f g : sum_over l (fun a => f a + g a) = sum_over l f + sum_over l g.
  Proof. induction l; simpl; lra. Qed.

  Lemma sum_scale l c g : sum_over l (fun a => c * g a) = c * sum_over l g.
  Proof. induction l as [| a l IH]; simpl; [| rewrite IH]; ring. Qed.

  Lemma sum_const l c : sum_over l (fun _ => c) = INR (length l) * c.
  Proof. induction l; cbn [sum_over length]; [simpl | rewrite S_INR]; lra. Qed.

  Lemma sum_app l l' g : sum_over (l ++ l') g = sum_over l g + sum_over l' g.
  Proof. induction l; simpl; lra. Qed.

  Lemma sum_nonneg l g : (forall a, 0 <= g a) -> 0 <= sum_over l g.
  Proof. intro Hg. induction l as [| a l IH]; simpl; [| specialize (Hg a)]; lra. Qed.

  Lemma term_le_sum l g a : (forall b, 0 <= g b) -> In a l -> g a <= sum_over l g.
  Proof.
    intros Hg (before & after & ->)%in_split. rewrite sum_app; simpl.
    pose proof (sum_nonneg before g Hg). pose proof (sum_nonneg after g Hg). lra.
  Qed.

  Lemma mean_le l f g : (forall a, f a <= g a) -> mean_over l f <= mean_over l g.
  Proof.
    intro Hle. destruct l as [| a l]; [right; reflexivity |].
    apply div_le; [apply lt_0_INR; simpl; lia | apply sum_le; auto].
  Qed.

  Lemma mean_plus l f g : mean_over l (fun a => f a + g a) = mean_over l f + mean_over l g.
  Proof. unfold mean_over. rewrite sum_plus. lra. Qed.

  Lemma mean_le_const l g c : 0 <= c -> (forall a, g a <= c) -> mean_over l g <= c.
  Proof.
    intros Hc Hle. destruct l as [| a l]; [unfold mean_over; simpl; lra |].
    apply div_le_of; [apply lt_0_INR; simpl; lia |]. rewrite Rmult_comm, <- sum_const. apply sum_le; auto.
  Qed.

  Lemma mean_nonneg l g : (forall a, 0 <= g a) -> 0 <= mean_over l g.
  Proof.
    intro Hg. eapply Rle_trans; [| apply (mean_le l _ _ Hg)]. unfold mean_over. rewrite sum_const. lra.
  Qed.
End Sums.

Lemma sum_map {A B} (m : A -> B) l g : sum_over (map m l) g = sum_over l (fun a => g (m a)).
Proof. induction l; simpl; lra. Qed.

Lemma sum_flat_map {A B} (m : A -> list B) l g : sum_over (flat_map m l) g = sum_over l (fun a => sum_over (m a) g).
Proof. induction l; simpl; [| rewrite sum_app]; lra. Qed.

Lemma sum_by_position {A} (l : list A) default g :
  sum_over (seq 0 (length l)) (fun i => g (nth i l default)) = sum_over l g.
Proof.
  induction l as [| a l IH]; [reflexivity |]. cbn [length seq sum_over]. now rewrite <- seq_shift, sum_map, <- IH.
Qed.
