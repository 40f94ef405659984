(** * The SVM: the mean hinge loss of a batch drawn with replacement *)

From O2B Require Export Guarantees Sampling.

Record svm := {
  (** The examples (x, y), and the law of one of them. *)
  features : nat;
  example : Type;
  row : example -> vector;
  label : example -> R;
  population : distribution example;
  label_sign : forall e, label e = 1 \/ label e = -1;

  (** R. *)
  row_norm : R;
  row_norm_pos : 0 < row_norm;
  rows_short : forall e, norm features (row e) <= row_norm;

  (** lambda. *)
  penalty : R;
  penalty_pos : 0 < penalty;

  (** The size of the batch that follows t earlier ones. *)
  batch_size : nat -> nat;
  batch_size_pos : forall t, (1 <= batch_size t)%nat;

  projects : bool;
}.

Section Hinge.
  Variable m : svm.
  Notation d := (features m).

  Definition margin (u : vector) (e : example m) : R := label m e * dot d (row m e) u.

  Definition hinge (u : vector) (e : example m) : R := Rmax 0 (1 - margin u e).

  Definition hinge_slope (u : vector) (e : example m) : vector :=
    if Rlt_dec (margin u e) 1 then ((- label m e) * row m e)%vector else zero.

  Lemma hinge_subgradient u v e : hinge u e + dot d (hinge_slope u e) (v - u) <= hinge v e.
  Proof.
    unfold hinge, hinge_slope. destruct (Rlt_dec _ 1) as [Hviolated | Hsatisfied].
    - rewrite Rmax_right by lra. eapply Rle_trans; [| apply Rmax_r]. unfold margin. expand. lra.
    - rewrite Rmax_left, dot_zero_l, Rplus_0_r by lra. apply Rmax_l.
  Qed.

  Lemma hinge_slope_bounded u e : norm d (hinge_slope u e) <= row_norm m.
  Proof.
    unfold hinge_slope. destruct (Rlt_dec _ 1); [| rewrite norm_zero; left; apply row_norm_pos].
    pose proof (rows_short m e). rewrite norm_scale. unfold Rabs.
    destruct (label_sign m e) as [-> | ->]; destruct (Rcase_abs _); lra.
  Qed.

  Lemma batch_subgradient u v batch :
    mean_over batch (hinge u) + dot d (centroid batch (hinge_slope u)) (v - u) <= mean_over batch (hinge v).
  Proof. rewrite dot_centroid, <- mean_plus. apply mean_le, hinge_subgradient. Qed.

  Lemma hinge_at_zero e : hinge zero e <= 1.
  Proof. unfold hinge, margin. rewrite dot_zero_r. apply Rmax_lub; lra. Qed.

  Definition svm_regularised : regularised := {|
    dim := d;
    lambda_pos := penalty_pos m;
    law past := batches (population m) (batch_size m (length past));
    loss u batch := mean_over batch (hinge u);
    mean_loss u := E (population m) (hinge u);
    loss_mean past u := E_batch_mean _ _ _ (batch_size_pos m _);
    slope _ u batch := centroid batch (hinge_slope u);
    slope_subgradient _ := batch_subgradient;
    slope_bound_pos := row_norm_pos m;
    slope_bounded _ u batch := norm_centroid d batch _ _ (Rlt_le _ _ (row_norm_pos m)) (hinge_slope_bounded u);
  |}.

  Definition svm_problem : pegasos_problem := {|
    problem := svm_regularised;
    loss_nonneg u batch := mean_nonneg batch _ (fun _ => Rmax_l _ _);
    loss_at_zero batch := mean_le_const batch _ 1 Rle_0_1 hinge_at_zero;
    project := projects m;
  |}.
End Hinge.

(** ** Training on a file: each of its rows is equally likely, and each batch has [k] of them *)

Section File.
  Variables (d : nat) (rows : list (vector * R)) (bound lam : R) (k : nat) (with_projection : bool).
  Hypothesis rows_nonempty : rows <> [].
  Hypothesis rows_valid : forall x y, In (x, y) rows -> norm d x <= bound /\ (y = 1 \/ y = -1).
  Hypotheses (bound_pos : 0 < bound) (lam_pos : 0 < lam) (k_pos : (1 <= k)%nat).

  (** Row number [i]. Numbers past the end are never drawn. *)
  Let line i := nth i rows (zero, 1).

  Lemma line_valid i : norm d (fst (line i)) <= bound /\ (snd (line i) = 1 \/ snd (line i) = -1).
  Proof.
    unfold line. destruct (nth_in_or_default i rows (zero, 1)) as [Hin | ->].
    - apply rows_valid. now rewrite <- surjective_pairing.
    - simpl. rewrite norm_zero. lra.
  Qed.

  Lemma row_numbers_nonempty : seq 0 (length rows) <> [].
  Proof. clear - rows_nonempty. now destruct rows. Qed.

  Definition file_svm : svm := {|
    row i := fst (line i);
    label i := snd (line i);
    population := uniform _ row_numbers_nonempty;
    label_sign i := proj2 (line_valid i);
    row_norm_pos := bound_pos;
    rows_short i := proj1 (line_valid i);
    penalty_pos := lam_pos;
    batch_size _ := k;
    batch_size_pos _ := k_pos;
    projects := with_projection;
  |}.

  Lemma file_mean (g : vector * R -> R) : E (population file_svm) (fun i => g (line i)) = mean_over rows g.
  Proof.
    cbn [population file_svm]. rewrite E_uniform. unfold mean_over, line. now rewrite seq_length, sum_by_position.
  Qed.
End File.
