(** * Ville's inequality *)

From O2B Require Export Process.

Section Ville.
  Context {Z : Type} (P : process Z).

  Lemma ville_supermartingale (M : list Z -> R) c T :
    0 <= c -> (forall h, 0 <= M h) -> (forall h, E (P h) (fun z => M (z :: h)) <= M h) ->
    c * Pr P T (ever (fun h => c <= M h)) <= M [].
  Proof.
    intros Hc Hnonneg Hsuper. set (high := fun h => c <= M h).
    (* Start from any history on which M has not been high before now. *)
    enough (Hfrom : forall h, (ever high h -> high h) -> c * expect P T h (fun k => indicator (ever high k)) <= M h)
      by (apply Hfrom; simpl; tauto).
    induction T as [| T IH]; intros h Hfirst.
    - simpl. specialize (Hnonneg h). by_cases. rewrite Rmult_1_r. now apply Hfirst.
    - destruct (classic (high h)) as [Hhigh | Hlow].
      + assert (expect P (S T) h (fun k => indicator (ever high k)) <= 1).
        { rewrite <- (expect_const P 1 (S T) h). apply expect_le. intros. by_cases. }
        unfold high in Hhigh. nra.
      + simpl. rewrite <- E_scale. eapply Rle_trans; [| apply Hsuper].
        apply E_le. intro z. apply IH. simpl. tauto.
  Qed.

  Lemma ville_product (M : list Z -> Z -> R) x T :
    (forall past z, 0 <= M past z) -> (forall past, E (P past) (M past) <= 1) ->
    Pr P T (ever (fun h => exp x <= product M h)) <= exp (- x).
  Proof.
    intros Hnonneg Hmean.
    assert (Hproduct : forall h, 0 <= product M h) by (induction h; simpl; [lra | now apply Rmult_le_pos]).
    apply Rmult_le_reg_l with (exp x); [apply exp_pos |]. rewrite exp_cancel.
    apply (ville_supermartingale (product M)); [left; apply exp_pos | exact Hproduct |].
    intro h. simpl. rewrite E_scale. specialize (Hmean h). specialize (Hproduct h). nra.
  Qed.

  Lemma ville_total (X : list Z -> Z -> R) x T :
    (forall past, E (P past) (fun z => exp (X past z)) <= 1) ->
    Pr P T (ever (fun h => x <= total X h)) <= exp (- x).
  Proof.
    intro Hmean.
    assert (Hexp : forall h, product (fun past z => exp (X past z)) h = exp (total X h)).
    { induction h; simpl; [rewrite exp_0 | rewrite exp_plus]; congruence. }
    eapply rare_mono; [apply (ville_product (fun past z => exp (X past z))); [left; apply exp_pos | exact Hmean] |].
    intros h _. apply ever_mono. intro k. rewrite Hexp. apply exp_le.
  Qed.

  (** The form that the bounds for all T at once use. *)
  Lemma ville_always (X : list Z -> Z -> R) delta T :
    0 < delta -> (forall past, E (P past) (fun z => exp (X past z)) <= 1) ->
    1 - delta <= Pr P T (always (fun h => total X h <= ln (1 / delta))).
  Proof.
    intros Hdelta Hmean. rewrite <- (exp_level delta Hdelta) at 1.
    eapply likely_unless; [apply (ville_total X), Hmean |]. intros h _. apply always_unless. intros; lra.
  Qed.
End Ville.
