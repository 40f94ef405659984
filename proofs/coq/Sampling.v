(** * Uniform draws, and batches drawn with replacement *)

From O2B Require Export Expectation.

Definition certain {Z} (z : Z) : distribution Z.
Proof. refine {| atoms := [(1, z)] |}; [intros a [<- | []] |]; simpl; lra. Defined.

Lemma E_certain {Z} (z : Z) X : E (certain z) X = X z.
Proof. unfold E; simpl. ring. Qed.

(** Each entry of the list is equally likely. *)
Definition uniform {Z} (l : list Z) (nonempty : l <> []) : distribution Z.
Proof.
  refine {| atoms := map (fun z => (1 / INR (length l), z)) l |}; pose proof (length_ge_1 l nonempty).
  - intros a (z & <- & _)%in_map_iff. apply div_nonneg; lra.
  - rewrite sum_map; simpl. rewrite sum_const. field. lra.
Defined.

Lemma E_uniform {Z} (l : list Z) nonempty X : E (uniform l nonempty) X = mean_over l X.
Proof. unfold E, mean_over; simpl. rewrite sum_map; simpl. rewrite sum_scale. lra. Qed.

Section Independent.
  Context {A B C : Type} (join : A -> B -> C) (p : distribution A) (q : distribution B).
  Let pairs := flat_map (fun a => map (fun b => (fst a * fst b, join (snd a) (snd b))) (atoms q)) (atoms p).

  Lemma sum_pairs X : sum_over pairs (fun c => fst c * X (snd c)) = E p (fun a => E q (fun b => X (join a b))).
  Proof.
    unfold pairs, E. rewrite sum_flat_map. apply sum_ext. intro a.
    rewrite sum_map, <- sum_scale. apply sum_ext. intro b. simpl. ring.
  Qed.

  (** The law of [join a b], for independent draws [a] from [p] and [b] from [q]. *)
  Definition independent : distribution C.
  Proof.
    refine {| atoms := pairs |}.
    - intros c (a & Ha & (b & <- & Hb)%in_map_iff)%in_flat_map.
      apply Rmult_le_pos; eapply atoms_nonneg; eassumption.
    - rewrite (sum_ext _ _ (fun c => fst c * 1)), (sum_pairs (fun _ => 1)), !E_const by (intro; ring). reflexivity.
  Defined.

  Lemma E_independent X : E independent X = E p (fun a => E q (fun b => X (join a b))).
  Proof. apply sum_pairs. Qed.
End Independent.

Section Batches.
  Context {Z : Type} (p : distribution Z).

  (** [k] independent draws from [p]. *)
  Fixpoint batches (k : nat) : distribution (list Z) :=
    match k with O => certain [] | S k => independent cons p (batches k) end.

  Lemma E_batch_length k : forall X, E (batches k) (fun b => X (length b) b) = E (batches k) (X k).
  Proof.
    induction k as [| k IH]; intro X; cbn [batches]; [now rewrite !E_certain |].
    rewrite !E_independent. apply E_ext. intro z. apply (IH (fun n b => X (S n) (z :: b))).
  Qed.

  Lemma E_batch_sum k X : E (batches k) (fun b => sum_over b X) = INR k * E p X.
  Proof.
    induction k as [| k IH]; cbn [batches]; [rewrite E_certain; simpl; ring |].
    rewrite E_independent, (E_ext p _ (fun z => X z + INR k * E p X)), E_plus, E_const, S_INR; [ring |].
    intro z. cbn [sum_over]. now rewrite E_plus, E_const, IH.
  Qed.

  Lemma E_batch_mean k X : (1 <= k)%nat -> E (batches k) (fun b => mean_over b X) = E p X.
  Proof.
    intros Hk%INR_ge_1. unfold mean_over. rewrite (E_batch_length k (fun n b => sum_over b X / INR n)).
    rewrite (E_ext _ _ (fun b => / INR k * sum_over b X)), E_scale, E_batch_sum by (intro; lra). field. lra.
  Qed.
End Batches.
