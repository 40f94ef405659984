(** * Inequalities from derivatives *)

From O2B Require Export Numbers.

Notation has_derivative := derivable_pt_lim.

Lemma derivative_eq f x a b : has_derivative f x a -> a = b -> has_derivative f x b.
Proof. now intros Hf <-. Qed.

(** Differentiates by the shape of the function. It leaves the side conditions of [/] and [ln]. *)
Ltac differentiate :=
  lazymatch goal with
  | |- has_derivative (fun _ => ?c) _ _ => apply (derivable_pt_lim_const c)
  | |- has_derivative (fun t => t) _ _ => apply derivable_pt_lim_id
  | |- has_derivative (fun t => @?f t + @?g t) _ _ => apply (derivable_pt_lim_plus f g); differentiate
  | |- has_derivative (fun t => @?f t - @?g t) _ _ => apply (derivable_pt_lim_minus f g); differentiate
  | |- has_derivative (fun t => @?f t * @?g t) _ _ => apply (derivable_pt_lim_mult f g); differentiate
  | |- has_derivative (fun t => @?f t / @?g t) _ _ => apply (derivable_pt_lim_div f g); [differentiate .. |]
  | |- has_derivative (fun t => exp (@?f t)) _ _ =>
      apply (derivable_pt_lim_comp f exp); [differentiate | apply derivable_pt_lim_exp]
  | |- has_derivative (fun t => ln (@?f t)) _ _ =>
      apply (derivable_pt_lim_comp f ln); [differentiate | apply derivable_pt_lim_ln]
  | _ => eauto
  end.

(** Checks a stated derivative, given the side conditions in the context. *)
Ltac check_derivative := eapply derivative_eq; [differentiate; lra | cbv beta; unfold Rsqr; field; lra].

Lemma rises f f' x :
  0 <= x -> (forall t, 0 <= t <= x -> has_derivative f t (f' t)) -> (forall t, 0 <= t <= x -> 0 <= f' t) ->
  f 0 <= f x.
Proof.
  intros [Hx | <-] Hderivative Hsign; [| lra].
  destruct (MVT_cor2 f f' 0 x Hx Hderivative) as (c & Hmean & Hc).
  assert (0 <= f' c) by (apply Hsign; lra). nra.
Qed.

(** A convex function that starts flat. *)
Lemma rises_from_flat f f' f'' :
  (forall t, has_derivative f t (f' t)) -> (forall t, has_derivative f' t (f'' t)) ->
  f' 0 = 0 -> (forall t, 0 <= t -> 0 <= f'' t) ->
  f 0 <= f 1.
Proof.
  intros Hfirst Hsecond Hflat Hconvex. apply (rises f f'); [lra | auto |].
  intros t Ht. rewrite <- Hflat at 1. apply (rises f' f''); [lra | auto | intros; apply Hconvex; lra].
Qed.
