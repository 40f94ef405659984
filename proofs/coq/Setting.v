(** * The paper's Section 2: assumption LIST, an online algorithm, and its statistics *)

From O2B Require Export Convexity Process.

Class setting := {
  (** The draws Z_t. Their law may depend on the past, which includes the paper's independent draws. *)
  outcome : Type;
  P : process outcome;

  (** The set S, and the norm. *)
  feasible : vector -> Prop;
  size : vector -> R;
  feasible_convex : convex_set feasible;

  (** The loss, and its mean. The upper end B of its range is asked for only where it is needed. *)
  f : vector -> outcome -> R;
  F : vector -> R;
  f_nonneg : forall u z, feasible u -> 0 <= f u z;
  f_mean : forall past u, feasible u -> E (P past) (f u) = F u;

  (** Assumption LIST. *)
  L : R;
  nu : R;
  L_pos : 0 < L;
  nu_pos : 0 < nu;
  f_lipschitz : forall u v z, feasible u -> feasible v -> Rabs (f u z - f v z) <= L * size (u - v)%vector;
  f_strongly_convex : forall z, strongly_convex_on feasible size nu (fun u => f u z);

  (** The minimiser of F. *)
  w_star : vector;
  w_star_feasible : feasible w_star;
  w_star_minimises : forall u, feasible u -> F w_star <= F u;

  (** The algorithm: [w past] is w_t, where [past] holds the t - 1 earlier draws. *)
  w : list outcome -> vector;
  w_feasible : forall past, feasible (w past);
}.

(** (w_1 + ... + w_t) / t, after the t rounds of [h]. It leaves out w_(t+1). *)
Definition average {Z} (iterate : list Z -> vector) (h : list Z) : vector := centroid (pasts h) iterate.

Section Statistics.
  Context {s : setting}.

  Definition loss_at_most (B : R) : Prop := forall u z, feasible u -> f u z <= B.

  Definition kappa : R := L ^ 2 / nu.

  Definition Reg (h : list outcome) : R :=
    total (fun past z => f (w past) z) h - infimum feasible (fun u => total (fun _ z => f u z) h).

  Definition Diff : list outcome -> R := total (fun past _ => F (w past) - F w_star).

  (** Equation (1). *)
  Definition xi (past : list outcome) (z : outcome) : R := F (w past) - F w_star - (f (w past) z - f w_star z).

  Lemma kappa_pos : 0 < kappa.
  Proof. apply Rdiv_lt_0_compat; [apply pow_lt, L_pos | apply nu_pos]. Qed.

  Lemma Reg_ge h u : feasible u -> total (fun past z => f (w past) z - f u z) h <= Reg h.
  Proof.
    intro Hu. rewrite total_minus. apply Rplus_le_compat_l, Ropp_le_contravar.
    apply (infimum_spec feasible (fun u => total (fun _ z => f u z) h) 0); [| exact Hu].
    intros v Hv. apply total_nonneg. intros. now apply f_nonneg.
  Qed.

  Lemma Reg_le h r : (forall u, feasible u -> total (fun past z => f (w past) z - f u z) h <= r) -> Reg h <= r.
  Proof.
    intro Hall. unfold Reg. set (own := total _ h).
    enough (own - r <= infimum feasible (fun u => total (fun _ z => f u z) h)) by lra.
    apply infimum_spec with (a := w_star); [| apply w_star_feasible].
    intros u Hu%Hall. rewrite total_minus in Hu. unfold own. lra.
  Qed.

  Lemma Diff_nonneg h : 0 <= Diff h.
  Proof. apply total_nonneg. intros past _. pose proof (w_star_minimises _ (w_feasible past)). lra. Qed.

  Lemma xi_centred : martingale_differences P xi.
  Proof. intro past. unfold xi. rewrite E_minus, E_const, E_minus, !f_mean by apply s. ring. Qed.

  Lemma Diff_minus_Reg h : Diff h - Reg h <= total xi h.
  Proof. unfold xi. rewrite total_minus. fold Diff. pose proof (Reg_ge h _ w_star_feasible). lra. Qed.

  Lemma F_strongly_convex : strongly_convex_on feasible size nu F.
  Proof.
    intros theta u v Htheta Hu Hv. rewrite <- !(f_mean []) by (try apply feasible_convex; assumption).
    eapply Rle_trans.
    - apply (E_le_affine _ _ (f u) (f v) (- (nu / 2 * theta * (1 - theta) * size (u - v) ^ 2)) theta (1 - theta)).
      intro z. pose proof (f_strongly_convex z theta u v Htheta Hu Hv). lra.
    - lra.
  Qed.
End Statistics.

(** Jensen's step, for any comparator. *)
Lemma average_excess {Z} set g (iterate : list Z -> vector) c h :
  convex_set set -> convex_on set g -> (forall past, set (iterate past)) -> h <> [] ->
  g (average iterate h) - c <= total (fun past _ => g (iterate past) - c) h / INR (length h).
Proof.
  intros Hset Hg Hiterate Hh. pose proof (length_ge_1 h Hh).
  destruct (jensen_centroid set g iterate (pasts h)) as [_ Hjensen]; [easy | easy | now destruct h | easy |].
  rewrite total_minus, total_const, (total_pasts (fun past => g (iterate past))).
  unfold mean_over in Hjensen. rewrite pasts_length in Hjensen.
  eapply Rle_trans; [apply Rplus_le_compat_r, Hjensen | right; field; lra].
Qed.

Lemma average_le {s : setting} h bound :
  h <> [] -> Diff h <= bound -> F (average w h) - F w_star <= bound / INR (length h).
Proof.
  intros Hh Hbound. pose proof (length_ge_1 h Hh). eapply Rle_trans; [| apply div_le, Hbound; lra].
  apply (average_excess feasible); [apply feasible_convex | | apply w_feasible | exact Hh].
  apply (strongly_convex_convex _ size nu); [left; apply nu_pos | apply F_strongly_convex].
Qed.
