(** * The four bounds that [o2b train] prints *)

From O2B Require Export Pegasos.

Section Guarantees.
  Context {p : pegasos_problem}.

  (** After the rounds of [h], the average iterate is within [bound] of every point of R^d. *)
  Definition within (bound : R) (h : list draw) : Prop :=
    forall u, objective (average pegasos h) - objective u <= bound.

  Lemma within_of_best best bound h :
    (forall u, objective best <= objective u) ->
    objective (average pegasos h) - objective best <= bound -> within bound h.
  Proof. intros Hbest Hbound u. specialize (Hbest u). lra. Qed.

  Lemma within_of_Diff best Hbest (h : list draw) bound :
    h <> [] -> Diff (s := pegasos_setting best Hbest) h <= bound -> within (bound / INR (length h)) h.
  Proof.
    intros Hh Hbound. apply (within_of_best best _ _ Hbest), (average_le (s := pegasos_setting best Hbest)); easy.
  Qed.

  Lemma guarantee_azuma delta T :
    0 < delta < 1 -> (1 <= T)%nat ->
    1 - delta <= Pr law T
      (within ((regret_bound pegasos_kappa (INR T) + pegasos_B * sqrt (2 * INR T * ln (1 / delta))) / INR T)).
  Proof.
    intros Hdelta HT. destruct (objective_has_minimiser loss_nonneg) as [best Hbest]. eapply likely_mono.
    - apply (conversion_by_azuma (s := pegasos_setting best Hbest) pegasos_B);
        [apply constants_pos | exact cost_at_most | easy ..].
    - intros h Hlength Hbound. pose proof (nonempty_of_length h T HT Hlength) as Hh. subst T.
      apply (within_of_Diff best Hbest); [exact Hh |].
      eapply Rle_trans; [exact Hbound | now apply Rplus_le_compat_r, pegasos_Reg].
  Qed.

  Lemma pegasos_regret_nonneg T : (1 <= T)%nat -> 0 <= regret_bound pegasos_kappa (INR T).
  Proof. intro HT. apply regret_bound_nonneg; [left; apply constants_pos | now apply INR_ge_1]. Qed.

  Lemma guarantee_theorem_2 delta T :
    0 < delta < 1 / exp 1 -> (3 <= T)%nat ->
    let Lambda := ln (1 / delta) in
    let kappa := pegasos_kappa in
    let r := regret_bound kappa (INR T) in
    1 - 4 * ln (INR T) * delta <= Pr law T
      (within ((r + 4 * sqrt (kappa * Lambda * r) + Rmax (16 * kappa) (6 * pegasos_B) * Lambda) / INR T)).
  Proof.
    intros Hdelta HT Lambda kappa r. destruct (objective_has_minimiser loss_nonneg) as [best Hbest].
    eapply likely_mono.
    - apply (conversion_with_regret (s := pegasos_setting best Hbest) pegasos_B) with (r := r);
        [apply constants_pos | exact cost_at_most | easy | easy | apply pegasos_regret_nonneg; lia |].
      intros h Hlength. unfold r. rewrite <- Hlength. apply pegasos_Reg, (nonempty_of_length h T); lia.
    - intros h _. now apply within_of_best.
  Qed.

  Lemma guarantee_sharp a delta T :
    0 < a < 1 -> 0 < delta ->
    1 - delta <= Pr law T (always (fun h => let t := INR (length h) in
      within (sharp_bound (regret_bound pegasos_kappa t) pegasos_kappa (ln (1 / delta)) a / t) h)).
  Proof.
    intros Ha Hdelta. destruct (objective_has_minimiser loss_nonneg) as [best Hbest].
    eapply likely_mono; [apply (conversion_at_all_times (s := pegasos_setting best Hbest) a delta T Ha Hdelta) |].
    intros run _. apply always_mono. intros h Hh Hbound. apply (within_of_Diff best Hbest); [exact Hh |].
    eapply Rle_trans; [exact Hbound | apply sharp_bound_mono; [lra | now apply pegasos_Reg]].
  Qed.

  Lemma guarantee_sharp_planned delta planned T :
    0 < delta < 1 -> (1 <= planned)%nat ->
    let Lambda := ln (1 / delta) in
    let a := best_a (regret_bound pegasos_kappa (INR planned)) pegasos_kappa Lambda in
    1 - delta <= Pr law T (always (fun h => let t := INR (length h) in
      within (sharp_bound (regret_bound pegasos_kappa t) pegasos_kappa Lambda a / t) h)).
  Proof.
    intros Hdelta Hplanned. apply guarantee_sharp; [| lra].
    apply best_a_spec; [now apply pegasos_regret_nonneg | apply constants_pos | now apply level_pos].
  Qed.

  Lemma guarantee_sharp_tuned delta T :
    0 < delta < 1 -> (1 <= T)%nat ->
    let deviation := pegasos_kappa * ln (1 / delta) in
    1 - delta <= Pr law T
      (within ((sqrt (regret_bound pegasos_kappa (INR T) + deviation) + sqrt deviation) ^ 2 / INR T)).
  Proof.
    intros Hdelta HT. eapply likely_mono; [apply (guarantee_sharp_planned delta T T Hdelta HT) |].
    intros h Hlength Hbound%always_now; [| now apply (nonempty_of_length h T)]. cbv zeta in Hbound.
    destruct constants_pos as (_ & _ & Hkappa).
    destruct (best_a_spec _ _ _ (pegasos_regret_nonneg T HT) Hkappa (level_pos _ Hdelta)) as [_ <-].
    now rewrite Hlength in Hbound.
  Qed.

  Lemma guarantee_observed diameter J delta T :
    2 * radius <= diameter -> (1 <= J)%nat -> 0 < delta ->
    1 - delta <= Pr law T (always (fun h => forall j, (1 <= j <= J)%nat -> let rho := 1 / 2 ^ j in
      0 < observed_curvature pegasos (observed_q rho diameter) h ->
      within (observed_bound pegasos rho diameter (ln (1 / (delta / INR J))) h / INR (length h)) h)).
  Proof.
    intros Hdiameter HJ Hdelta. destruct (objective_has_minimiser loss_nonneg) as [best Hbest]. pose proof radius_pos.
    eapply likely_mono; [apply (observed_levels pegasos best diameter) with (J := J); [lra | | easy ..] |].
    - intro past. pose proof (pegasos_inside past). pose proof (minimiser_inside best Hbest). unfold ball in *.
      eapply Rle_trans; [apply norm_subtract | lra].
    - intros run _. apply always_mono. intros h Hh Hbound j Hj rho Hcurved.
      apply (within_of_Diff best Hbest); [exact Hh | now apply Hbound].
  Qed.
End Guarantees.
