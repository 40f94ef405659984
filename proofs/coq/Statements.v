(** * The final statements

    Kakade and Tewari (2008), "On the Generalization Ability of Online Strongly Convex Programming Algorithms", and
    what this project derives from it. Every proof here is a few lines that point to another file.

    To read the statements you need only these definitions:
    - [Expectation.v]: a finitely supported [distribution], [E] and [Var].
    - [Process.v]: a history is the list of draws, newest first. [Pr P T A] is the probability that the first T draws
      satisfy A. [total X h] adds up X over the rounds. [ever] and [always] speak of some round and of every round.
    - [Vectors.v] and [Convexity.v]: [dot d] and [norm d] on R^d, [centroid], and convexity.
    - [Setting.v]: assumption LIST, [kappa], [Reg], [Diff], [xi] and [average].
    - [Svm.v] and [Sampling.v]: the record [svm], and [batches].

    Coq gives x / 0, and the root and logarithm of a negative number, a value. No statement relies on that: the
    hypotheses keep each divisor and each argument of ln positive, and each argument of sqrt at least 0. *)

(* Setting comes last, so that its short names hide those of the standard library. *)
From O2B Require Export Svm Setting.

(** ** 1. Probability *)

Section Facts.
  Context {Z : Type}.
  Implicit Types (p : distribution Z) (P : process Z).

  Theorem linearity p (X Y : Z -> R) a b c :
    E p (fun z => a * X z + b * Y z + c) = a * E p X + b * E p Y + c /\
    ((forall z, X z <= Y z) -> E p X <= E p Y).
  Proof. split; [now rewrite !E_plus, !E_scale, E_const | apply E_le]. Qed.

  Theorem variance p (X : Z -> R) : Var p X = E p (fun z => X z ^ 2) - E p X ^ 2 /\ 0 <= Var p X.
  Proof. split; [apply Var_expand | apply Var_nonneg]. Qed.

  Theorem inclusion P T (A B : list Z -> Prop) : (forall h, length h = T -> A h -> B h) -> Pr P T A <= Pr P T B.
  Proof. apply Pr_mono. Qed.

  Theorem union_bound P T (A : list Z -> Prop) (events : list (list Z -> Prop)) :
    (forall h, A h -> exists B, In B events /\ B h) -> Pr P T A <= sum_over events (Pr P T).
  Proof. intro Hcover. eapply rare_mono; [apply (Pr_union P T (fun B => B)) | intros h _; apply Hcover]. Qed.

  Theorem jensen set (g : vector -> R) (points : list vector) :
    convex_set set -> convex_on set g -> points <> [] -> (forall u, In u points -> set u) ->
    g (centroid points (fun u => u)) <= mean_over points g.
  Proof. intros. now apply (jensen_centroid set g (fun u => u)). Qed.

  Theorem hoeffding_lemma p (X : Z -> R) low c s :
    E p X = 0 -> (forall z, low <= X z <= low + c) ->
    E p (fun z => exp (s * X z)) <= exp (s ^ 2 * c ^ 2 / 8).
  Proof. apply hoeffding_interval. Qed.

  Theorem azuma_inequality P X (low : list Z -> R) c a T :
    martingale_differences P X -> (forall past z, low past <= X past z <= low past + c) ->
    0 < c -> 0 <= a -> (1 <= T)%nat ->
    Pr P T (fun h => total X h >= a) <= exp (- (2 * a ^ 2 / (INR T * c ^ 2))).
  Proof. intros. eapply rare_mono; [now apply (hoeffding_azuma P X low) | intros; lra]. Qed.

  Theorem ville P (M : list Z -> Z -> R) x T :
    (forall past z, 0 <= M past z) -> (forall past, E (P past) (M past) <= 1) ->
    Pr P T (ever (fun h => exp x <= product M h)) <= exp (- x).
  Proof. apply ville_product. Qed.

  Theorem freedman P X b a v T :
    martingale_differences P X -> (forall past z, X past z <= b) -> 0 < a -> 0 < v ->
    Pr P T (fun h => total X h >= a /\ total_variance P X h <= v) <= exp (- (a ^ 2 / (2 * (v + a * b / 3)))).
  Proof. intros. eapply rare_mono; [now apply (freedman_bernstein P X b) | intros; apply ever_now; lra]. Qed.

  Theorem freedman_line P X b s x T :
    martingale_differences P X -> (forall past z, X past z <= b) -> 0 < b -> 0 < s ->
    Pr P T (fun h => s * total X h - (exp (s * b) - 1 - s * b) * total_variance P X h / b ^ 2 >= x) <= exp (- x).
  Proof. intros. eapply rare_mono; [now apply (bennett_line P X b) with (s := s) | intros; apply ever_now; lra]. Qed.
End Facts.

(** ** 2. Lemmas 3 and 4 *)

Section Lemma3.
  (** The variances are conditional on the draws, not on the earlier X's (finding 3). *)
  Context {Z : Type} (P : process Z) (X : list Z -> Z -> R) (b : R).
  Hypothesis X_centred : martingale_differences P X.
  Hypothesis X_bounded : forall past z, Rabs (X past z) <= b.
  Hypothesis b_pos : 0 < b.

  Definition lemma_3_event (delta : R) (h : list Z) : Prop :=
    let sigma := sqrt (total_variance P X h) in
    total X h > Rmax (2 * sigma) (3 * b * sqrt (ln (1 / delta))) * sqrt (ln (1 / delta)).

  (** Finding 5. *)
  Theorem lemma_3_sharpened delta T :
    0 < delta <= 1 / exp 1 -> (1 <= T)%nat -> Pr P T (lemma_3_event delta) <= ln (INR T) * delta.
  Proof. apply variance_adaptive_tail; eauto using Rle_trans, Rle_abs. Qed.

  Theorem lemma_3 delta T :
    0 < delta < 1 / exp 1 -> (3 <= T)%nat -> Pr P T (lemma_3_event delta) <= 4 * ln (INR T) * delta.
  Proof.
    intros Hdelta HT. eapply Rle_trans; [apply lemma_3_sharpened; [lra | lia] |].
    pose proof (ln_nonneg _ (INR_ge_1 T ltac:(lia))). nra.
  Qed.
End Lemma3.

(** Finding 2: r may be negative. *)
Theorem lemma_4_any_r s r d b Delta :
  0 <= s -> 0 <= d -> 0 <= Delta ->
  s - r <= Rmax (4 * sqrt (d * s)) (6 * b * Delta) * Delta ->
  s <= r + 4 * sqrt (d * Rmax r 0) * Delta + Rmax (16 * d) (6 * b) * Delta ^ 2.
Proof. apply solve_recursion. Qed.

Theorem lemma_4 s r d b Delta :
  0 <= s -> 0 <= r -> 0 <= d -> 0 <= b -> 0 <= Delta ->
  s - r <= Rmax (4 * sqrt (d * s)) (6 * b * Delta) * Delta ->
  s <= r + 4 * sqrt (d * r) * Delta + Rmax (16 * d) (6 * b) * Delta ^ 2.
Proof. intros Hs Hr Hd _ HDelta. rewrite <- (Rmax_left r 0 Hr) at 3. now apply lemma_4_any_r. Qed.

(** ** 3. Any online algorithm, under assumption LIST *)

Section Conversion.
  Context {s : setting}.

  (** [Reg] is written with an infimum. Wherever the paper's minimum exists, the two agree. *)
  Theorem regret_is_by_minimum h best :
    feasible best -> (forall u, feasible u -> total (fun _ z => f best z) h <= total (fun _ z => f u z) h) ->
    Reg h = total (fun past z => f (w past) z) h - total (fun _ z => f best z) h.
  Proof. intros. unfold Reg. now rewrite (infimum_attained _ _ best). Qed.

  Theorem inequality_2 past : Var (P past) (xi past) <= L ^ 2 * size (w past - w_star) ^ 2.
  Proof. apply variance_le_distance. Qed.

  Theorem quadratic_growth u : feasible u -> F u - F w_star >= nu / 2 * size (u - w_star) ^ 2.
  Proof. intro. now apply Rle_ge, growth. Qed.

  Theorem inequality_3 u : feasible u -> size (u - w_star) ^ 2 <= 4 * (F u - F w_star) / nu.
  Proof.
    intro Hu. pose proof (growth u Hu). pose proof (w_star_minimises u Hu). apply le_div; [apply nu_pos | lra].
  Qed.

  (** Finding 4. *)
  Theorem lemma_1_sharpened past : Var (P past) (xi past) <= 2 * L ^ 2 / nu * (F (w past) - F w_star).
  Proof. pose proof (variance_le_excess past). unfold kappa in *. lra. Qed.

  Theorem lemma_1 past : Var (P past) (xi past) <= 4 * L ^ 2 / nu * (F (w past) - F w_star).
  Proof. pose proof (lemma_1_sharpened past). pose proof (Var_nonneg (P past) (xi past)). lra. Qed.

  Theorem lemma_1_summed h : total_variance P xi h <= 4 * kappa * Diff h.
  Proof. pose proof (total_variance_le h). pose proof (total_variance_nonneg P xi h). lra. Qed.

  (** Theorem 2, times T. The repairs are the conditions on T and delta (finding 1) and the max under the root
      (finding 2). *)
  Theorem theorem_2 B delta T :
    0 < B -> loss_at_most B -> 0 < delta < 1 / exp 1 -> (3 <= T)%nat ->
    let Lambda := ln (1 / delta) in
    1 - 4 * ln (INR T) * delta <= Pr P T (fun h =>
      Diff h <= Reg h + 4 * sqrt (kappa * Lambda * Rmax (Reg h) 0) + Rmax (16 * kappa) (6 * B) * Lambda).
  Proof. intros. now apply conversion_as_printed. Qed.

  (** Finding 5. *)
  Theorem theorem_2_sharpened B delta T :
    0 < B -> loss_at_most B -> 0 < delta <= 1 / exp 1 -> (1 <= T)%nat ->
    let Lambda := ln (1 / delta) in
    1 - ln (INR T) * delta <= Pr P T (fun h =>
      Diff h <= Reg h + 4 * sqrt (kappa * Lambda * Rmax (Reg h) 0) + Rmax (16 * kappa) (6 * B) * Lambda).
  Proof. intros. now apply conversion. Qed.

  (** Jensen's step: a bound on Diff is a bound on the average. *)
  Theorem online_to_batch h bound : h <> [] -> Diff h <= bound -> F (average w h) - F w_star <= bound / INR (length h).
  Proof. apply average_le. Qed.

  (** Theorem 2 for the average, laid out as in the paper. *)
  Theorem theorem_2_jensen B delta T :
    0 < B -> loss_at_most B -> 0 < delta < 1 / exp 1 -> (3 <= T)%nat ->
    1 - 4 * ln (INR T) * delta <= Pr P T (fun h =>
      F (average w h) - F w_star <=
        Reg h / INR T
        + 4 * sqrt (L ^ 2 * ln (1 / delta) / nu) * sqrt (Rmax (Reg h) 0) / INR T
        + Rmax (16 * L ^ 2 / nu) (6 * B) * ln (1 / delta) / INR T).
  Proof.
    intros HB Hrange Hdelta HT. eapply likely_mono; [now apply (theorem_2 B) |].
    intros h Hlength Hbound%average_le; [| apply (nonempty_of_length h T); lia].
    rewrite Hlength, sqrt_mult_alt in Hbound by (pose proof kappa_pos; pose proof (level_ge_1 delta); nra).
    replace (L ^ 2 * ln (1 / delta) / nu) with (kappa * ln (1 / delta)) by (unfold kappa; lra).
    replace (16 * L ^ 2 / nu) with (16 * kappa) by (unfold kappa; lra). lra.
  Qed.

  Theorem bound_azuma B delta T :
    0 < B -> loss_at_most B -> 0 < delta < 1 -> (1 <= T)%nat ->
    1 - delta <= Pr P T (fun h => Diff h <= Reg h + B * sqrt (2 * INR T * ln (1 / delta))).
  Proof. intros. now apply conversion_by_azuma. Qed.

  Theorem bound_paper B failure T :
    0 < B -> loss_at_most B -> 0 < failure < 1 -> (3 <= T)%nat ->
    let Lambda := ln (1 / (failure / (4 * ln (INR T)))) in
    1 - failure <= Pr P T (fun h =>
      Diff h <= Reg h + 4 * sqrt (kappa * Lambda * Rmax (Reg h) 0) + Rmax (16 * kappa) (6 * B) * Lambda).
  Proof. intros. now apply conversion_at. Qed.

  (** For every round up to any horizon T. The bound does not depend on the horizon. *)
  Theorem bound_sharp a delta T :
    0 < a < 1 -> 0 < delta < 1 ->
    1 - delta <= Pr P T (always (fun h => Diff h <= (Reg h + kappa * ln (1 / delta) / a) / (1 - a))).
  Proof. intros. now apply conversion_at_all_times. Qed.

  Theorem bound_sharp_tuned r delta T :
    0 <= r -> 0 < delta < 1 -> (1 <= T)%nat -> (forall h, length h = T -> Reg h <= r) ->
    let Lambda := ln (1 / delta) in
    1 - delta <= Pr P T (fun h => Diff h <= (sqrt (r + kappa * Lambda) + sqrt (kappa * Lambda)) ^ 2).
  Proof. apply conversion_tuned. Qed.

  (** [gradient_descent] is in [Descent.v]. This holds on every run. *)
  Theorem log_regret d gradient h :
    gradient_descent d gradient -> h <> [] -> Reg h <= kappa * (1 + ln (INR (length h))) / 2.
  Proof. intro Hdescent. now apply (descent_regret d gradient). Qed.

  (** Theorem 2 for an algorithm whose regret is known to be at most r. *)
  Theorem known_regret B r delta T :
    0 < B -> loss_at_most B -> 0 < delta < 1 / exp 1 -> (3 <= T)%nat ->
    0 <= r -> (forall h, length h = T -> Reg h <= r) ->
    let Lambda := ln (1 / delta) in
    1 - 4 * ln (INR T) * delta <= Pr P T (fun h =>
      F (average w h) - F w_star <= (r + 4 * sqrt (kappa * Lambda * r) + Rmax (16 * kappa) (6 * B) * Lambda) / INR T).
  Proof. intros. now apply conversion_with_regret. Qed.

  (** So projected gradient descent has this guarantee for every loss that satisfies LIST. *)
  Theorem descent_theorem_2 d gradient B delta T :
    gradient_descent d gradient -> 0 < B -> loss_at_most B -> 0 < delta < 1 / exp 1 -> (3 <= T)%nat ->
    let Lambda := ln (1 / delta) in
    let r := kappa * (1 + ln (INR T)) / 2 in
    1 - 4 * ln (INR T) * delta <= Pr P T (fun h =>
      F (average w h) - F w_star <= (r + 4 * sqrt (kappa * Lambda * r) + Rmax (16 * kappa) (6 * B) * Lambda) / INR T).
  Proof.
    intros Hdescent HB Hrange Hdelta HT. apply known_regret; try easy.
    - apply regret_bound_nonneg; [left; apply kappa_pos | apply INR_ge_1; lia].
    - intros h <-. apply (log_regret d gradient h Hdescent). intros ->. simpl in HT. lia.
  Qed.
End Conversion.

(** ** 4. Any online algorithm, for lambda |w|^2 / 2 plus a convex loss

    The class [regularised] is in [Regularised.v]. The comparator u is any point near the iterates. *)

Section Observed.
  Context {r : regularised} (w : list draw -> vector) (u : vector) (diameter : R).
  Hypothesis diameter_pos : 0 < diameter.
  Hypothesis u_near : forall past, norm dim (w past - u) <= diameter.

  Theorem bound_observed rho delta T :
    0 < rho < 1 -> 0 < delta < 1 ->
    let theta := rho / (slope_bound * diameter) in
    let q := theta * ((- ln (1 - rho) - rho) / rho ^ 2) in
    1 - delta <= Pr law T (always (fun h =>
      total (fun past _ => objective (w past) - objective u) h <=
        total (fun past z => let g := slope past (w past) z in
                 dot dim g (w past - u) + lambda * (norm dim (w past) ^ 2 - norm dim u ^ 2) / 2
                 + q * norm dim g ^ 2 * norm dim (w past - u) ^ 2) h
        + ln (1 / delta) / theta)).
  Proof. intros. now apply observed_at_comparator. Qed.

  (** With the supremum over u in closed form, and the best of rho = 1/2, ..., 1/2^J. The closed form is in
      [Observed.v], and is written out in [pegasos_observed] below. *)
  Theorem bound_observed_best J delta T :
    (1 <= J)%nat -> 0 < delta < 1 ->
    1 - delta <= Pr law T (always (fun h => forall j, (1 <= j <= J)%nat -> let rho := 1 / 2 ^ j in
      0 < observed_curvature w (observed_q rho diameter) h ->
      total (fun past _ => objective (w past) - objective u) h <=
        observed_bound w rho diameter (ln (1 / (delta / INR J))) h)).
  Proof. intros. now apply observed_levels. Qed.
End Observed.

(** ** 5. PEGASOS

    Any dimension, any batch sizes, with or without projection. Nothing is assumed of the regret or of a minimiser. *)

Section Pegasos.
  Variable m : svm.
  Notation d := (features m).
  Notation lambda := (penalty m).
  Notation batch := (list (example m)).

  (** Each batch is drawn with replacement, independently of the earlier ones. *)
  Definition svm_draws : process batch := fun past => batches (population m) (batch_size m (length past)).

  Definition svm_objective (u : vector) : R :=
    lambda / 2 * norm d u ^ 2 + E (population m) (fun e => Rmax 0 (1 - label m e * dot d (row m e) u)).

  (** The mean of - y x over the batch, where a row with y <x, u> >= 1 counts as 0. *)
  Definition svm_subgradient (u : vector) (b : batch) : vector :=
    centroid b (fun e => if Rlt_dec (label m e * dot d (row m e) u) 1 then ((- label m e) * row m e)%vector else zero).

  (** The update rule: w_(t+1), after t batches. *)
  Fixpoint svm_iterate (h : list batch) : vector :=
    match h with
    | [] => zero
    | b :: past =>
        let t := INR (length past) + 1 in
        let y := ((1 - 1 / t) * svm_iterate past - 1 / (lambda * t) * svm_subgradient (svm_iterate past) b)%vector in
        if projects m then (1 / sqrt (Rmax 1 (lambda * norm d y ^ 2)) * y)%vector else y
    end.

  (** The average of w_1, ..., w_t is within [bound] of every u in R^d, and so of the optimum. *)
  Definition svm_within (bound : R) (h : list batch) : Prop :=
    forall u, svm_objective (average svm_iterate h) - svm_objective u <= bound.

  Definition svm_radius : R := if projects m then 1 / sqrt lambda else row_norm m / lambda.
  Definition svm_L : R := if projects m then row_norm m + sqrt lambda else 2 * row_norm m.
  Definition svm_B : R :=
    if projects m then 3 / 2 + row_norm m / sqrt lambda else 1 + 3 * row_norm m ^ 2 / (2 * lambda).
  Definition svm_kappa : R := svm_L ^ 2 / lambda.
  Definition svm_regret (T : nat) : R := svm_kappa * (1 + ln (INR T)) / 2.

  Theorem pegasos_minimiser :
    exists best, (forall u, svm_objective best <= svm_objective u) /\ norm d best <= svm_radius.
  Proof.
    destruct (objective_has_minimiser (@loss_nonneg (svm_problem m))) as [best Hbest].
    exists best. split; [exact Hbest | exact (minimiser_inside best Hbest)].
  Qed.

  Theorem pegasos_azuma delta T :
    0 < delta < 1 -> (1 <= T)%nat ->
    1 - delta <= Pr svm_draws T (svm_within ((svm_regret T + svm_B * sqrt (2 * INR T * ln (1 / delta))) / INR T)).
  Proof. exact (@guarantee_azuma (svm_problem m) delta T). Qed.

  (** The corollary of Theorem 2. *)
  Theorem pegasos_theorem_2 delta T :
    0 < delta < 1 / exp 1 -> (3 <= T)%nat ->
    let Lambda := ln (1 / delta) in
    let r := svm_regret T in
    1 - 4 * ln (INR T) * delta <= Pr svm_draws T
      (svm_within ((r + 4 * sqrt (svm_kappa * Lambda * r) + Rmax (16 * svm_kappa) (6 * svm_B) * Lambda) / INR T)).
  Proof. exact (@guarantee_theorem_2 (svm_problem m) delta T). Qed.

  Theorem pegasos_paper failure T :
    0 < failure < 1 -> (3 <= T)%nat ->
    let Lambda := ln (1 / (failure / (4 * ln (INR T)))) in
    let r := svm_regret T in
    1 - failure <= Pr svm_draws T
      (svm_within ((r + 4 * sqrt (svm_kappa * Lambda * r) + Rmax (16 * svm_kappa) (6 * svm_B) * Lambda) / INR T)).
  Proof.
    intros Hfailure HT. destruct (chosen_delta failure T Hfailure HT) as [Hdelta Hproduct].
    cbv zeta. rewrite <- Hproduct at 1. now apply pegasos_theorem_2.
  Qed.

  (** At every step t, with [a] tuned to a planned number of steps, which the run need not keep to. *)
  Definition svm_sharp (delta : R) (planned : nat) (h : list batch) : Prop :=
    let t := length h in
    let Lambda := ln (1 / delta) in
    let a := sqrt (svm_kappa * Lambda) / (sqrt (svm_regret planned + svm_kappa * Lambda) + sqrt (svm_kappa * Lambda)) in
    svm_within ((svm_regret t + svm_kappa * Lambda / a) / (1 - a) / INR t) h.

  Theorem pegasos_sharp delta planned T :
    0 < delta < 1 -> (1 <= planned)%nat -> 1 - delta <= Pr svm_draws T (always (svm_sharp delta planned)).
  Proof. exact (@guarantee_sharp_planned (svm_problem m) delta planned T). Qed.

  (** The same at the planned step. *)
  Theorem pegasos_sharp_tuned delta T :
    0 < delta < 1 -> (1 <= T)%nat ->
    let Lambda := ln (1 / delta) in
    1 - delta <= Pr svm_draws T
      (svm_within ((sqrt (svm_regret T + svm_kappa * Lambda) + sqrt (svm_kappa * Lambda)) ^ 2 / INR T)).
  Proof. exact (@guarantee_sharp_tuned (svm_problem m) delta T). Qed.

  (** From the sums that a run keeps, for each rho = 1/2, ..., 1/2^J whose curvature is positive. *)
  Definition svm_observed (delta diameter : R) (J : nat) (h : list batch) : Prop :=
    let w := svm_iterate in
    let g past b := svm_subgradient (w past) b in
    let gw := total (fun past b => dot d (g past b) (w past)) h in
    let ww := total (fun past _ => norm d (w past) ^ 2) h in
    let gg := total (fun past b => norm d (g past b) ^ 2) h in
    let ggww := total (fun past b => norm d (g past b) ^ 2 * norm d (w past) ^ 2) h in
    let G := vector_total g h in
    let H := vector_total (fun past b => ((norm d (g past b) ^ 2) * w past)%vector) h in
    let t := INR (length h) in
    forall j, (1 <= j <= J)%nat ->
      let rho := 1 / 2 ^ j in
      let theta := rho / (row_norm m * diameter) in
      let q := theta * ((- ln (1 - rho) - rho) / rho ^ 2) in
      let curvature := lambda * t / 2 - q * gg in
      let supremum := gw + lambda * ww / 2 + q * ggww + norm d (G + (2 * q) * H) ^ 2 / (4 * curvature) in
      0 < curvature -> svm_within ((supremum + ln (1 / (delta / INR J)) / theta) / t) h.

  Theorem pegasos_observed delta diameter J T :
    0 < delta < 1 -> 2 * svm_radius <= diameter -> (1 <= J)%nat ->
    1 - delta <= Pr svm_draws T (always (svm_observed delta diameter J)).
  Proof. intros [Hdelta _] Hdiameter HJ. exact (@guarantee_observed (svm_problem m) _ J _ T Hdiameter HJ Hdelta). Qed.

  (** A run that stops on the lesser of the two gives each half of the failure probability. *)
  Theorem pegasos_stopping delta planned diameter J T :
    0 < delta < 1 -> (1 <= planned)%nat -> 2 * svm_radius <= diameter -> (1 <= J)%nat ->
    1 - delta <= Pr svm_draws T (fun h =>
      always (svm_sharp (delta / 2) planned) h /\ always (svm_observed (delta / 2) diameter J) h).
  Proof.
    intros. replace (1 - delta) with (1 - (delta / 2 + delta / 2)) by lra.
    apply likely_and; [apply pegasos_sharp | apply pegasos_observed]; easy || lra.
  Qed.
End Pegasos.

(** Sampling the rows of a file with replacement is such an [svm], and its objective is the training objective. *)
Theorem training_file d (rows : list (vector * R)) bound lam k with_projection
    nonempty valid bound_pos lam_pos k_pos u :
  svm_objective (file_svm d rows bound lam k with_projection nonempty valid bound_pos lam_pos k_pos) u =
    lam / 2 * norm d u ^ 2 + mean_over rows (fun xy => Rmax 0 (1 - snd xy * dot d (fst xy) u)).
Proof.
  unfold svm_objective. f_equal. apply (file_mean d rows) with (g := fun xy => Rmax 0 (1 - snd xy * dot d (fst xy) u)).
Qed.
