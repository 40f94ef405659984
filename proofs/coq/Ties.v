(** * The theorems, in the formulas of the claim files

    Each formula between a pair of marked comments is generated from the claim or fact that the first comment names,
    and the tests and [o2b audit] compare it with the claim file. Coq then checks that it follows from the theorem.
    The text around the formulas says what the claim's variables stand for, such as [P_fail].

    Where a tie models a claim's assumptions differently, a comment before it, which starts with an equals sign, pins
    them. That too is generated and compared, but Coq does not read it: hold it against the tie's hypotheses yourself.

    A generated conclusion also says that it has a value: no divisor is 0, and no root or logarithm is out of range.
    The tie of the claim [theorem-2] is [tie_theorem_2], and so on. *)

From O2B Require Import Statements.

Lemma at_least n T : INR T >= IZR (Z.of_nat n) -> (n <= T)%nat.
Proof. rewrite <- INR_IZR_INZ. intro. now apply INR_le, Rge_le. Qed.

Lemma fails_rarely {Z} (P : process Z) T (A B : list Z -> Prop) delta :
  1 - delta <= Pr P T A -> (forall h, length h = T -> A h -> B h) -> Pr P T (fun h => ~ B h) <= delta.
Proof. intros HA HAB%(Pr_mono P). rewrite Pr_not. lra. Qed.

(** Proves that a term is positive, or at least 0, from its shape. *)
Ltac sign :=
  first [ assumption | lra | apply Rmax_r | apply sqrt_pos | apply pow2_ge_0 | apply exp_pos | apply nu_pos |
    lazymatch goal with
    | |- _ <> 0 => apply Rgt_not_eq, Rlt_gt; sign
    | |- _ > 0 => apply Rlt_gt; sign
    | |- _ >= 0 => apply Rle_ge; sign
    | |- 0 < _ * _ => apply Rmult_lt_0_compat; sign
    | |- 0 <= _ * _ => apply Rmult_le_pos; sign
    | |- 0 < _ / _ => apply Rdiv_lt_0_compat; sign
    | |- 0 <= _ / _ => apply div_nonneg; sign
    | |- 0 <= _ + _ => apply Rplus_le_le_0_compat; sign
    | |- 0 < sqrt _ => apply sqrt_lt_R0; sign
    | |- 0 <= ln _ => apply ln_nonneg; lra
    end ].

(** Closes the conditions for having a value, and leaves the relation itself. *)
Ltac has_value := cbv zeta; repeat (split; [sign |]).

(** ** The cited facts

    Each is pinned word for word. One that is not marked as in words has a formula, and needs its tie below. *)

(*= fact linearity says in words: Expectation, conditional or not, is linear, and it preserves an inequality that
    holds for every draw. *)
(*= fact variance says in words: Var X = E X² − (E X)², and it is at least 0. The same holds conditionally. *)
(*= fact inclusion says in words: If one event implies another, its probability is at most the other's. *)
(*= fact union-bound says in words: An event that implies one of finitely many others has at most the sum of their
    probabilities. *)
(*= fact jensen says in words: A convex function's value at a mean of points is at most the mean of its values at
    those points. *)
(*= fact freedman says: For martingale differences X_t ≤ b in any filtration, with sum S and sum of conditional
    variances V, and a, v > 0: P(S ≥ a and V ≤ v) ≤ exp(−a²/(2·(v + a·b/3))). *)
(*= fact freedman-line says: In the setting of Freedman's inequality, for b, s > 0 and any x: P(s·S − (exp(s·b) − 1 −
    s·b)·V/b² ≥ x) ≤ exp(−x). *)
(*= fact azuma says: For T martingale differences, each in an interval of length c that the past decides, and a ≥ 0:
    P(their sum ≥ a) ≤ exp(−2a²/(T·c²)). *)
(*= fact hoeffding-lemma says: If X has mean 0 and lies in an interval of length c, then E exp(s·X) ≤ exp(s²·c²/8).
    The same holds conditionally. *)
(*= fact ville says: If each of the factors M_1, M_2, ... is at least 0 and has conditional mean at most 1, then their
    running product ever reaches exp(x) with probability at most exp(−x). *)

Section Facts.
  Context {Z : Type} (P : process Z) (X : list Z -> Z -> R) (T : nat).
  Hypothesis X_centred : martingale_differences P X.

  Theorem tie_freedman b a v :
    (forall past z, X past z <= b) -> 0 < a -> 0 < v ->
    Pr P T (fun h => total X h >= a /\ total_variance P X h <= v) <=
      (*< fact freedman: exp(-a^2/(2*(v + a*b/3))) *) (exp ((- a ^ 2) / (2 * (v + a * b / 3)))) (*>*).
  Proof. unfold Rdiv at 1. rewrite Ropp_mult_distr_l_reverse. now apply freedman. Qed.

  Theorem tie_freedman_line b s x :
    (forall past z, X past z <= b) -> 0 < b -> 0 < s ->
    Pr P T (fun h => let S := total X h in let V := total_variance P X h in
      (*< fact freedman-line: s*S - (exp(s*b) - 1 - s*b)*V/b^2 *)
        (s * S - (exp (s * b) - 1 - s * b) * V / b ^ 2) (*>*) >= x)
    <= (*< fact freedman-line: exp(-x) *) (exp (- x)) (*>*).
  Proof. now apply freedman_line. Qed.

  Theorem tie_azuma_inequality low c a :
    (forall past z, low past <= X past z <= low past + c) -> 0 < c -> 0 <= a -> (1 <= T)%nat ->
    Pr P T (fun h => total X h >= a) <=
      (*< fact azuma: exp(-2*a^2/(T*c^2)); (INR T) = T *) (exp ((- (2)) * a ^ 2 / ((INR T) * c ^ 2))) (*>*).
  Proof.
    intros. eapply Rle_trans; [now apply (azuma_inequality P X low c) | right; f_equal; lra].
  Qed.

  Theorem tie_hoeffding_lemma (p : distribution Z) Y low c s :
    E p Y = 0 -> (forall z, low <= Y z <= low + c) ->
    E p (fun z => exp (s * Y z)) <= (*< fact hoeffding-lemma: exp(s^2*c^2/8) *) (exp (s ^ 2 * c ^ 2 / 8)) (*>*).
  Proof. apply hoeffding_lemma. Qed.

  Theorem tie_ville M x :
    (forall past z, 0 <= M past z) -> (forall past, E (P past) (M past) <= 1) ->
    Pr P T (ever (fun h => (*< fact ville: exp(x) *) (exp x) (*>*) <= product M h)) <=
      (*< fact ville: exp(-x) *) (exp (- x)) (*>*).
  Proof. apply ville. Qed.
End Facts.

(** ** Lemmas 3 and 4 *)

Section Lemma3.
  Context {Z : Type} (P : process Z) (X : list Z -> Z -> R) (b delta : R) (T : nat).
  Hypothesis X_centred : martingale_differences P X.
  Hypothesis X_bounded : forall past z, Rabs (X past z) <= b.

  Let P_3 := Pr P T (fun h =>
    let V := total_variance P X h in
    let Lambda := (*< lemma-3: Lambda *) (ln (1 / delta)) (*>*) in
    total X h >
      (*< lemma-3-threshold: max(2*sqrt(V), 3*b*sqrt(Lambda))*sqrt(Lambda) *)
        (Rmax (2 * sqrt V) (3 * b * sqrt Lambda) * sqrt Lambda) (*>*)).

  Theorem tie_lemma_3 :
    (*< lemma-3: assume *) (b > 0 /\ (INR T) >= 3 /\ (0 < delta /\ delta < 1 / exp 1)) (*>*) ->
    (*< lemma-3: show *) ((INR T) > 0 /\ P_3 <= 4 * ln (INR T) * delta) (*>*).
  Proof. intros (Hb & HT & Hdelta). has_value. now apply lemma_3, (at_least 3). Qed.

  Theorem tie_finding_3_repair :
    let P_given_Z := P_3 in
    (*< finding-3-repair: assume *) (b > 0 /\ (INR T) >= 3 /\ (0 < delta /\ delta < 1 / exp 1)) (*>*) ->
    (*< finding-3-repair: show *) ((INR T) > 0 /\ P_given_Z <= 4 * ln (INR T) * delta) (*>*).
  Proof. intros ? (Hb & HT & Hdelta). has_value. now apply lemma_3, (at_least 3). Qed.

  Theorem tie_finding_5 :
    (*< finding-5: assume *) (b > 0 /\ (INR T) >= 1 /\ (0 < delta /\ delta <= 1 / exp 1)) (*>*) ->
    (*< finding-5: show *) ((INR T) > 0 /\ P_3 <= ln (INR T) * delta) (*>*).
  Proof. intros (Hb & HT & Hdelta). has_value. now apply lemma_3_sharpened, (at_least 1). Qed.
End Lemma3.

Theorem tie_lemma_4 s r d b Delta :
  (*< lemma-4: assume *)
    (s >= 0 /\ r >= 0 /\ d >= 0 /\ b >= 0 /\ Delta >= 0 /\
     s - r <= Rmax (4 * sqrt (d * s)) (6 * b * Delta) * Delta) (*>*) ->
  (*< lemma-4: show *) (d * r >= 0 /\ s <= r + 4 * sqrt (d * r) * Delta + Rmax (16 * d) (6 * b) * Delta ^ 2) (*>*).
Proof. intros (Hs & Hr & Hd & Hb & HDelta & Hrecursion). has_value. apply lemma_4; lra. Qed.

(** ** One round under LIST *)

Section Round.
  Context {s : setting} (past : list outcome).
  Let Var := Var (P past) (xi past).
  Let dist := size (w past - w_star).
  Let F_w := F (w past).
  Let F_star := F w_star.

  Theorem tie_eq_2 : (*< eq-2: show *) (Var <= L ^ 2 * dist ^ 2) (*>*).
  Proof. apply inequality_2. Qed.

  (*= eq-3 assumes (nu > 0 /\ F_mid >= F_star) *)
  Theorem tie_eq_3 : (*< eq-3: show *) (nu <> 0 /\ dist ^ 2 <= 4 * (F_w - F_star) / nu) (*>*).
  Proof. has_value. apply inequality_3, w_feasible. Qed.

  (*= quadratic-growth assumes (nu > 0 /\ F_w >= F_star /\ F_mix >= F_star) *)
  Theorem tie_quadratic_growth : (*< quadratic-growth: show *) (F_w - F_star >= nu / 2 * dist ^ 2) (*>*).
  Proof. apply quadratic_growth, w_feasible. Qed.

  (*= lemma-1 assumes (nu > 0 /\ F_mid >= F_star) *)
  Theorem tie_lemma_1 : (*< lemma-1: show *) (nu <> 0 /\ Var <= 4 * L ^ 2 / nu * (F_w - F_star)) (*>*).
  Proof. has_value. apply lemma_1. Qed.

  (*= finding-4 assumes (nu > 0 /\ F_w >= F_star /\ F_mix >= F_star) *)
  Theorem tie_finding_4 : (*< finding-4: show *) (nu <> 0 /\ Var <= 2 * L ^ 2 / nu * (F_w - F_star)) (*>*).
  Proof. has_value. apply lemma_1_sharpened. Qed.

  (*= sharp-factor assumes (kappa > 0 /\ Delta >= 0) *)
  Theorem tie_sharp_factor a :
    let Delta := F_w - F_star in
    let mgf := E (P past) (fun z => exp ((*< sharp-factor: s *) (a / kappa) (*>*) * xi past z)) in
    (*< sharp-factor: show *) (kappa <> 0 /\ mgf * exp ((- (a / kappa)) * a * Delta) <= 1) (*>*).
  Proof.
    intros Delta mgf. pose proof kappa_pos. split; [sign |]. unfold mgf.
    eapply Rle_trans; [apply Rmult_le_compat_r; [left; apply exp_pos | apply xi_mgf] |].
    rewrite <- exp_plus, <- exp_0. right. f_equal. unfold Delta, F_w, F_star. field. lra.
  Qed.
End Round.

(** ** A run under LIST *)

Section Run.
  Context {s : setting} (B delta : R) (T : nat).
  Hypothesis f_le_B : loss_at_most B.

  (*= theorem-2-variance assumes ((INR T) >= 1 /\ nu > 0 /\ (forall t : Z, 1 <= t <= (INR T) -> F_mid t >= F_star)) *)
  Theorem tie_theorem_2_variance h :
    let V := total_variance P xi h in let Diff := Diff h in
    (*< theorem-2-variance: show; V = sum(Var[t], t, 1, T); Diff = sum(F_w[t] - F_star, t, 1, T) *)
      (nu <> 0 /\ V <= 4 * (L ^ 2 / nu) * Diff) (*>*).
  Proof. has_value. apply lemma_1_summed. Qed.

  (*= log-regret assumes
      ((INR T) >= 1 /\ nu > 0 /\ (forall t : Z, 1 <= t <= (INR T) -> norm (g t) <= L) /\
       (forall t : Z, 1 <= t <= (INR T) -> f_u t >= f_w t + dot (g t) (u - w t) + nu / 2 * norm (w t - u) ^ 2) /\
       (forall t : Z, 1 <= t <= (INR T) -> dot (w t - g t / (nu * t) - w (t + 1)) (u - w (t + 1)) <= 0)) *)
  Theorem tie_log_regret d gradient h :
    gradient_descent d gradient -> length h = T -> (1 <= T)%nat -> let Reg := Reg h in
    (*< log-regret: show; Reg = sum(f_w[t] - f_u[t], t, 1, T) *)
      (nu <> 0 /\ (INR T) > 0 /\ Reg <= L ^ 2 / nu * (1 + ln (INR T)) / 2) (*>*).
  Proof.
    intros Hdescent <- HT. pose proof (INR_ge_1 _ HT). has_value.
    now apply (log_regret d gradient), (nonempty_of_length h (length h)).
  Qed.

  Definition theorem_2_holds (Lambda : R) (h : list outcome) : Prop :=
    let Diff := Diff h in let Reg := Reg h in
    (*< theorem-2-run: show *)
      (nu <> 0 /\ L ^ 2 / nu * Lambda * Rmax Reg 0 >= 0 /\
       Diff <= Reg + 4 * sqrt (L ^ 2 / nu * Lambda * Rmax Reg 0)
       + Rmax (16 * (L ^ 2 / nu)) (6 * B) * Lambda) (*>*).

  Lemma theorem_2_has_value Lambda h :
    0 <= Lambda -> Diff h <= paper_bound (Reg h) kappa B Lambda -> theorem_2_holds Lambda h.
  Proof. intros HLambda Hbound. unfold theorem_2_holds. has_value. exact Hbound. Qed.

  Theorem tie_theorem_2 :
    let P_fail := Pr P T (fun h => ~ theorem_2_holds (ln (1 / delta)) h) in
    (*< theorem-2: assume *) (B > 0 /\ (INR T) >= 3 /\ (0 < delta /\ delta < 1 / exp 1)) (*>*) ->
    (*< theorem-2: show *) ((INR T) > 0 /\ P_fail <= 4 * ln (INR T) * delta) (*>*).
  Proof.
    intros ? (HB & HT & Hdelta). has_value. pose proof (level_ge_1 delta).
    eapply fails_rarely; [now apply (theorem_2 B), (at_least 3) | intros h _; apply theorem_2_has_value; lra].
  Qed.

  Theorem tie_finding_5_theorem :
    let P_fail := Pr P T (fun h => ~ theorem_2_holds (ln (1 / delta)) h) in
    (*< finding-5-theorem: assume *) (B > 0 /\ (INR T) >= 1 /\ (0 < delta /\ delta <= 1 / exp 1)) (*>*) ->
    (*< finding-5-theorem: show *) ((INR T) > 0 /\ P_fail <= ln (INR T) * delta) (*>*).
  Proof.
    intros ? (HB & HT & Hdelta). has_value. pose proof (level_ge_1 delta).
    eapply fails_rarely; [now apply (theorem_2_sharpened B), (at_least 1) | intros h _; apply theorem_2_has_value; lra].
  Qed.

  Theorem tie_paper failure :
    let delta := (*< paper: delta *) (failure / (4 * ln (INR T))) (*>*) in
    let P_fail := Pr P T (fun h => ~ theorem_2_holds (ln (1 / delta)) h) in
    (*< paper: assume *) (B > 0 /\ (INR T) >= 3 /\ (0 < failure /\ failure < 1)) (*>*) ->
    (*< paper: show *) (P_fail <= failure) (*>*).
  Proof.
    intros chosen ? (HB & HT%(at_least 3) & Hfailure). destruct (chosen_delta failure T Hfailure HT) as [Hdelta _].
    eapply fails_rarely; [now apply (bound_paper B) | intros h _; apply theorem_2_has_value].
    apply Rle_trans with 1; [lra | apply level_ge_1; unfold chosen; lra].
  Qed.

  Theorem tie_azuma :
    let P_fail := Pr P T (fun h => ~ Diff h <= Reg h +
      (*< azuma: excess *) (B * sqrt (2 * (INR T) * ln (1 / delta))) (*>*)) in
    (*< azuma: assume *) ((INR T) >= 1 /\ B > 0 /\ (0 < delta /\ delta < 1)) (*>*) ->
    (*< azuma: show *) (P_fail <= delta) (*>*).
  Proof. intros ? (HT & HB & Hdelta). eapply fails_rarely; [now apply (bound_azuma B), (at_least 1) | auto]. Qed.

  Theorem tie_sharp a :
    let Lambda := ln (1 / delta) in
    let P_fail := Pr P T (fun run => ~ always (fun h => let Diff := Diff h in let Reg := Reg h in
      (*< sharp-run: show *) (a <> 0 /\ 1 - a <> 0 /\ Diff <= (Reg + kappa * Lambda / a) / (1 - a)) (*>*)) run) in
    0 < a < 1 -> (*< sharp: assume *) (0 < delta /\ delta < 1) (*>*) ->
    (*< sharp: show *) (P_fail <= delta) (*>*).
  Proof.
    intros ? ? Ha Hdelta. eapply fails_rarely; [now apply (bound_sharp a) |].
    intros run _. apply always_mono. intros h _ Hbound. has_value. exact Hbound.
  Qed.

  (*= sharp-tuned assumes
      (kappa > 0 /\ Lambda > 0 /\ r >= 0 /\ Reg <= r /\
       Diff <= (Reg + kappa * Lambda / (sqrt (kappa * Lambda) / (sqrt (r + kappa * Lambda) + sqrt (kappa
         * Lambda)))) / (1 - sqrt (kappa * Lambda) / (sqrt (r + kappa * Lambda) + sqrt (kappa * Lambda)))) *)
  Theorem tie_sharp_tuned r :
    let Lambda := ln (1 / delta) in
    0 <= r -> 0 < delta < 1 -> (1 <= T)%nat -> (forall h, length h = T -> Reg h <= r) ->
    1 - delta <= Pr P T (fun h => let Diff := Diff h in
      (*< sharp-tuned: show *)
        (r + kappa * Lambda >= 0 /\ kappa * Lambda >= 0 /\
         Diff <= (sqrt (r + kappa * Lambda) + sqrt (kappa * Lambda)) ^ 2) (*>*)).
  Proof.
    intros ? Hr Hdelta HT Hregret. pose proof kappa_pos. pose proof (level_pos delta Hdelta : 0 < Lambda).
    eapply likely_mono; [now apply (bound_sharp_tuned r) | intros h _ Hbound; has_value; exact Hbound].
  Qed.
End Run.

(** ** The claims that hold on the runs where Theorem 2's bound does, and so with its probability *)

Section Probable.
  Variables (delta : R) (T : nat).
  Let Lambda := ln (1 / delta).

  Definition probably {Z} (P : process Z) (B : R) (A : list Z -> Prop) : Prop :=
    let P_fail := Pr P T (fun h => ~ A h) in
    (*< theorem-2: assume *) (B > 0 /\ (INR T) >= 3 /\ (0 < delta /\ delta < 1 / exp 1)) (*>*) ->
    (*< theorem-2: show *) ((INR T) > 0 /\ P_fail <= 4 * ln (INR T) * delta) (*>*).

  Lemma probably_intro {Z} (P : process Z) B (A A' : list Z -> Prop) :
    (0 < B -> 0 < delta < 1 / exp 1 -> (3 <= T)%nat -> 1 - 4 * ln (INR T) * delta <= Pr P T A) ->
    (3 <= INR T -> 1 <= Lambda -> forall h, A h -> A' h) ->
    probably P B A'.
  Proof.
    intros Hlikely Himplies (HB & HT & Hdelta). has_value. pose proof (level_ge_1 delta).
    eapply fails_rarely; [now apply Hlikely, (at_least 3) | intros h _; apply Himplies; unfold Lambda; lra].
  Qed.

  Section AnyAlgorithm.
    Context {s : setting}.
    Let F_star := F w_star.

    (*= theorem-2-jensen assumes
        ((INR T) >= 1 /\ nu > 0 /\ Lambda >= 0 /\
         sum (fun t : Z => F_w t - F_star) 1 (INR T) <= Reg + 4 * sqrt (L ^ 2 / nu * Lambda * Rmax Reg 0)
           + Rmax (16 * (L ^ 2 / nu)) (6 * B) * Lambda) *)
    Theorem tie_theorem_2_jensen B :
      loss_at_most B -> probably P B (fun h => let F_bar := F (average w h) in let Reg := Reg h in
        (*< theorem-2-jensen: show *)
          ((INR T) <> 0 /\ nu <> 0 /\ L ^ 2 * Lambda / nu >= 0 /\ Rmax Reg 0 >= 0 /\
           F_bar - F_star <= Reg / (INR T) + 4 * sqrt (L ^ 2 * Lambda / nu) * sqrt (Rmax Reg 0) / (INR T)
           + Rmax (16 * L ^ 2 / nu) (6 * B) * Lambda / (INR T)) (*>*)).
    Proof.
      intro Hrange. eapply probably_intro; [intros; now apply (theorem_2_jensen B) |].
      intros HT HLambda h Hbound. has_value. exact Hbound.
    Qed.

    (*= bounded-loss assumes
        ((INR T) >= 3 /\ nu > 0 /\ Lambda >= 1 /\
         sum (fun t : Z => F_w t - F_star) 1 (INR T) <= Reg + 4 * sqrt (L ^ 2 / nu * Lambda * Rmax Reg 0)
           + Rmax (16 * (L ^ 2 / nu)) 6 * Lambda) *)
    Theorem tie_bounded_loss :
      loss_at_most 1 -> probably P 1 (fun h => let F_bar := F (average w h) in let Reg := Reg h in
        (*< bounded-loss: show *)
          (nu <> 0 /\ L ^ 2 / nu * Lambda >= 0 /\ Rmax Reg 0 >= 0 /\ (INR T) <> 0 /\
           F_bar - F_star <= (Reg + 4 * sqrt (L ^ 2 / nu * Lambda) * sqrt (Rmax Reg 0)
           + Rmax (16 * (L ^ 2 / nu)) 6 * Lambda) / (INR T)) (*>*)).
    Proof.
      intro Hrange. eapply probably_intro; [intros; now apply (theorem_2_jensen 1) |].
      intros HT HLambda h Hbound. has_value. cbv beta in Hbound. fold Lambda F_star in Hbound.
      replace (L ^ 2 / nu * Lambda) with (L ^ 2 * Lambda / nu) by lra.
      replace (16 * (L ^ 2 / nu)) with (16 * L ^ 2 / nu) by lra. rewrite Rmult_1_r in Hbound. lra.
    Qed.

    (*= known-regret assumes
        ((INR T) >= 1 /\ nu > 0 /\ Lambda >= 0 /\ Rmax Reg 0 <= r /\
         sum (fun t : Z => F_w t - F_star) 1 (INR T) <= Reg + 4 * sqrt (L ^ 2 / nu * Lambda * Rmax Reg 0)
           + Rmax (16 * (L ^ 2 / nu)) (6 * B) * Lambda) *)
    Theorem tie_known_regret B r :
      loss_at_most B -> 0 <= r -> (forall h, length h = T -> Reg h <= r) ->
      probably P B (fun h => let F_bar := F (average w h) in
        (*< known-regret: show *)
          (nu <> 0 /\ L ^ 2 / nu * Lambda * r >= 0 /\ (INR T) <> 0 /\
           F_bar - F_star <= (r + 4 * sqrt (L ^ 2 / nu * Lambda * r)
           + Rmax (16 * (L ^ 2 / nu)) (6 * B) * Lambda) / (INR T)) (*>*)).
    Proof.
      intros Hrange Hr Hregret. eapply probably_intro; [intros; now apply (known_regret B r) |].
      intros HT HLambda h Hbound. has_value. exact Hbound.
    Qed.

    (** Other losses and regularisers. That they satisfy LIST with these constants is left to the kernel. *)
    (*= ridge-guarantee assumes
        ((INR T) >= 3 /\ lambda > 0 /\ Lambda >= 1 /\
         Reg <= (lambda * radius + G) ^ 2 / lambda * (1 + ln (INR T)) / 2 /\
         sum (fun t : Z => F_w t - F_star) 1 (INR T)
           <= Reg + 4 * sqrt ((lambda * radius + G) ^ 2 / lambda * Lambda * Rmax Reg 0)
           + Rmax (16 * ((lambda * radius + G) ^ 2 / lambda)) (6 * (lambda / 2 * radius ^ 2 + M)) * Lambda) *)
    Theorem tie_ridge_guarantee d gradient lambda radius G M :
      gradient_descent d gradient -> nu = lambda -> L = (*< ridge-guarantee: L *) (lambda * radius + G) (*>*) ->
      let B := (*< ridge-guarantee: B *) (lambda / 2 * radius ^ 2 + M) (*>*) in
      let kappa := (*< ridge-guarantee: kappa; L *) (L ^ 2 / lambda) (*>*) in
      let r := (*< ridge-guarantee: r; kappa *) (kappa * (1 + ln (INR T)) / 2) (*>*) in
      loss_at_most B -> probably P B (fun h => let F_bar := F (average w h) in
        (*< ridge-guarantee: show; kappa; r; B *)
          (kappa * Lambda * r >= 0 /\ (INR T) <> 0 /\ F_bar - F_star <= (r + 4 * sqrt (kappa * Lambda * r)
           + Rmax (16 * kappa) (6 * B) * Lambda) / (INR T)) (*>*)).
    Proof.
      intros Hdescent <- _ B kappa r Hrange. pose proof (kappa_pos : 0 < kappa).
      eapply probably_intro; [intros; now apply (descent_theorem_2 d gradient B) |].
      intros HT HLambda h Hbound. assert (0 <= r) by (unfold r; sign). has_value. exact Hbound.
    Qed.

    (** Here the bound on the regret is left to the kernel too. *)
    (*= entropy-guarantee assumes
        ((INR T) >= 3 /\ (INR d) >= 1 /\ eps > 0 /\ lambda > 0 /\ Lambda >= 1 /\
         Reg <= (lambda * (1 + ln (1 / eps)) + G) ^ 2 / lambda * (1 + ln (INR T)) / 2 /\
         sum (fun t : Z => F_w t - F_star) 1 (INR T)
           <= Reg + 4 * sqrt ((lambda * (1 + ln (1 / eps)) + G) ^ 2 / lambda * Lambda * Rmax Reg 0)
           + Rmax (16 * ((lambda * (1 + ln (1 / eps)) + G) ^ 2 / lambda)) (6 * (lambda * ln (INR d) + M)) * Lambda) *)
    Theorem tie_entropy_guarantee d eps lambda G M :
      nu = lambda -> L = (*< entropy-guarantee: L *) (lambda * (1 + ln (1 / eps)) + G) (*>*) ->
      let B := (*< entropy-guarantee: B *) (lambda * ln (INR d) + M) (*>*) in
      let kappa := (*< entropy-guarantee: kappa; L *) (L ^ 2 / lambda) (*>*) in
      let r := (*< entropy-guarantee: r; kappa *) (kappa * (1 + ln (INR T)) / 2) (*>*) in
      loss_at_most B -> (forall h, length h = T -> Reg h <= r) -> 0 <= r ->
      probably P B (fun h => let F_bar := F (average w h) in
        (*< entropy-guarantee: show; kappa; r; B *)
          (kappa * Lambda * r >= 0 /\ (INR T) <> 0 /\ F_bar - F_star <= (r + 4 * sqrt (kappa * Lambda * r)
           + Rmax (16 * kappa) (6 * B) * Lambda) / (INR T)) (*>*)).
    Proof.
      intros <- _ B kappa r Hrange Hregret Hr. pose proof (kappa_pos : 0 < kappa).
      eapply probably_intro; [intros; now apply (known_regret B r) |].
      intros HT HLambda h Hbound. has_value. exact Hbound.
    Qed.
  End AnyAlgorithm.

  (** [best] is any point at all, so the minimiser among them. *)
  Variables (m : svm) (best : vector).
  Let lambda := penalty m.
  Let R' := row_norm m.
  Let F_star := svm_objective m best.

  (*= pegasos-projected assumes
      ((INR T) >= 3 /\ lambda > 0 /\ Lambda >= 1 /\
       Reg <= (R' + sqrt lambda) ^ 2 / lambda * (1 + ln (INR T)) / 2 /\
       sum (fun t : Z => F_w t - F_star) 1 (INR T)
         <= Reg + 4 * sqrt ((R' + sqrt lambda) ^ 2 / lambda * Lambda * Rmax Reg 0)
         + Rmax (16 * ((R' + sqrt lambda) ^ 2 / lambda)) (6 * (3 / 2 + R' / sqrt lambda)) * Lambda) *)
  Theorem tie_pegasos_projected :
    projects m = true ->
    probably (svm_draws m) (*< pegasos-projected: B *) (3 / 2 + R' / sqrt lambda) (*>*)
      (fun h => let F_bar := svm_objective m (average (svm_iterate m) h) in
        let L := (*< pegasos-projected: L *) (R' + sqrt lambda) (*>*) in
        let kappa := (*< pegasos-projected: kappa; L *) (L ^ 2 / lambda) (*>*) in
        let r := (*< pegasos-projected: r; kappa *) (kappa * (1 + ln (INR T)) / 2) (*>*) in
        (*< pegasos-projected: show; kappa; r *)
          (kappa * Lambda * r >= 0 /\ lambda >= 0 /\ sqrt lambda <> 0 /\ (INR T) <> 0 /\
           F_bar - F_star <= (r + 4 * sqrt (kappa * Lambda * r)
           + Rmax (16 * kappa) (6 * (3 / 2 + R' / sqrt lambda)) * Lambda) / (INR T)) (*>*)).
  Proof.
    intro Hproject. pose proof (penalty_pos m : 0 < lambda).
    eapply probably_intro; [intros _; apply pegasos_theorem_2 |]. intros HT HLambda h Hbound. has_value.
    unfold svm_regret, svm_kappa, svm_L, svm_B in Hbound. rewrite Hproject in Hbound. apply Hbound.
  Qed.

  (*= pegasos-plain assumes
      ((INR T) >= 3 /\ lambda > 0 /\ Lambda >= 1 /\ Reg <= (2 * R') ^ 2 / lambda * (1 + ln (INR T)) / 2 /\
       sum (fun t : Z => F_w t - F_star) 1 (INR T)
         <= Reg + 4 * sqrt ((2 * R') ^ 2 / lambda * Lambda * Rmax Reg 0)
         + Rmax (16 * ((2 * R') ^ 2 / lambda)) (6 * (1 + 3 * R' ^ 2 / (2 * lambda))) * Lambda) *)
  Theorem tie_pegasos_plain :
    projects m = false ->
    probably (svm_draws m) (*< pegasos-plain: B *) (1 + 3 * R' ^ 2 / (2 * lambda)) (*>*)
      (fun h => let F_bar := svm_objective m (average (svm_iterate m) h) in
        let L := (*< pegasos-plain: L *) (2 * R') (*>*) in
        let kappa := (*< pegasos-plain: kappa; L *) (L ^ 2 / lambda) (*>*) in
        let r := (*< pegasos-plain: r; kappa *) (kappa * (1 + ln (INR T)) / 2) (*>*) in
        (*< pegasos-plain: show; kappa; r *)
          (kappa * Lambda * r >= 0 /\ 2 * lambda <> 0 /\ (INR T) <> 0 /\
           F_bar - F_star <= (r + 4 * sqrt (kappa * Lambda * r)
           + Rmax (16 * kappa) (6 * (1 + 3 * R' ^ 2 / (2 * lambda))) * Lambda) / (INR T)) (*>*)).
  Proof.
    intro Hproject. pose proof (penalty_pos m : 0 < lambda).
    eapply probably_intro; [intros _; apply pegasos_theorem_2 |]. intros HT HLambda h Hbound. has_value.
    unfold svm_regret, svm_kappa, svm_L, svm_B in Hbound. rewrite Hproject in Hbound. apply Hbound.
  Qed.
End Probable.

(** ** The other bounds that [o2b train] prints

    [pegasos_observed] is an instance of [bound_observed_best], which is tied below. *)

Section Printed.
  Variables (m : svm) (delta : R).
  Hypothesis delta_proper : 0 < delta < 1.
  Let lambda := penalty m.
  Let R' := row_norm m.
  Let Lambda := (*< azuma: Lambda *) (ln (1 / delta)) (*>*).
  Let kappa := svm_kappa m.

  Theorem printed_radius :
    svm_radius m =
      if projects m then (*< pegasos-projected-minimiser: right *) (1 / sqrt lambda) (*>*)
      else (*< pegasos-plain-minimiser: right *) (R' / lambda) (*>*).
  Proof. reflexivity. Qed.

  Theorem printed_azuma T :
    (1 <= T)%nat -> let B := svm_B m in
    let excess := (*< azuma: excess *) (B * sqrt (2 * (INR T) * ln (1 / delta))) (*>*) in
    1 - delta <= Pr (svm_draws m) T (svm_within m ((svm_regret m T + excess) / INR T)).
  Proof. now apply pegasos_azuma. Qed.

  Theorem printed_sharp planned T :
    (1 <= planned)%nat -> let r := svm_regret m planned in
    let a := (*< sharp-tuned: a *)
      (sqrt (kappa * Lambda) / (sqrt (r + kappa * Lambda) + sqrt (kappa * Lambda))) (*>*) in
    1 - delta <= Pr (svm_draws m) T (always (fun h => let Reg := svm_regret m (length h) in
      svm_within m ((*< sharp-run: right *) ((Reg + kappa * Lambda / a) / (1 - a)) (*>*) / INR (length h)) h)).
  Proof. exact (pegasos_sharp m delta planned T delta_proper). Qed.
End Printed.

(** ** The bound [observed] *)

Section Observed.
  Context {r : regularised} (iterate : list draw -> vector) (u : vector) (diameter : R).
  Hypothesis diameter_pos : 0 < diameter.
  Hypothesis u_near : forall past, Vectors.norm dim (iterate past - u) <= diameter.
  Notation dot := (dot dim).
  Notation norm := (norm dim).

  Let R' := slope_bound.
  Let theta rho := (*< observed-range: rho/(R*diameter) *) (rho / (R' * diameter)) (*>*).
  Let weight rho := theta rho * (*< observed-exp: k *) ((- ln (1 - rho) - rho) / rho ^ 2) (*>*).
  Let Diff := total (fun past (_ : draw) => objective (iterate past) - objective u).

  (** A term of round t, as a function of w_t and g_t. *)
  Let each {A} (term : vector -> vector -> A) past z := term (iterate past) (slope past (iterate past) z).

  (*= observed-round assumes (q >= 0 /\ Delta = E_loss + lambda * (norm w ^ 2 - norm u ^ 2) / 2) *)
  Theorem tie_observed_round q past z :
    let w := iterate past in let g := slope past w z in
    let Delta := objective w - objective u in
    let E_Y := E (law past) (each (fun w g => (*< observed-round: Y *) (dot g (w - u)) (*>*)) past) in
    0 <= q ->
    (*< observed-round: show *)
      (Delta <= dot g (w - u) + lambda * (norm w ^ 2 - norm u ^ 2) / 2 + q * norm g ^ 2 * norm (w - u) ^ 2
       + (E_Y - dot g (w - u) - q * dot g (w - u) ^ 2)) (*>*).
  Proof.
    intros w g Delta E_Y Hq. pose proof (observed_round iterate u q past z Hq) as Hround.
    unfold observed_term, met in Hround. cbv zeta in Hround. unfold Delta, E_Y, each, g, w. lra.
  Qed.

  Theorem tie_observed_factor rho past :
    let x := each (fun w g => - theta rho * (*< observed-round: Y *) (dot g (w - u)) (*>*)) past in
    let m := E (law past) x in
    let mgf := E (law past) (fun z => exp (x z - (*< observed-exp: k *)
      ((- ln (1 - rho) - rho) / rho ^ 2) (*>*) * x z ^ 2)) in
    0 < rho < 1 -> (*< observed-factor: show *) (mgf * exp (- m) <= 1) (*>*).
  Proof.
    intros x m mgf Hrho. unfold mgf. rewrite <- E_exp_shift.
    eapply Rle_trans; [| apply (observed_factor iterate u diameter diameter_pos u_near rho past Hrho)].
    right. apply E_ext. intro z. f_equal. unfold m, x, each, observed_q, met. rewrite E_scale.
    change (observed_theta rho diameter) with (theta rho). ring.
  Qed.

  Theorem tie_observed rho delta T :
    let q := weight rho in let theta := theta rho in let Lambda := ln (1 / delta) in
    let term := each (fun w g =>
      (*< observed-summand: dot(g, w - u) + lambda*(norm(w)^2 - norm(u)^2)/2 + q*norm(g)^2*norm(w - u)^2 *)
        (dot g (w - u) + lambda * (norm w ^ 2 - norm u ^ 2) / 2 + q * norm g ^ 2 * norm (w - u) ^ 2) (*>*)) in
    let P_fail := Pr law T (fun run => ~ always (fun h => let Diff := Diff h in let Terms := total term h in
      (*< observed-run: show; Diff = sum(Delta[t], t, 1, T); Terms = sum(term[t], t, 1, T) *)
        (theta <> 0 /\ Diff <= Terms + Lambda / theta) (*>*)) run) in
    0 < rho < 1 -> (*< observed: assume *) (0 < delta /\ delta < 1) (*>*) ->
    (*< observed: show *) (P_fail <= delta) (*>*).
  Proof.
    cbv zeta. intros Hrho Hdelta. pose proof (slope_bound_pos : 0 < R').
    eapply fails_rarely; [now apply (bound_observed iterate u diameter) with (rho := rho) |].
    intros run _. apply always_mono. intros h _ Hbound. split; [unfold theta; sign | exact Hbound].
  Qed.

  (** The three coefficients of the quadratic in u, each added up over the rounds. *)
  Let constant q := total (each (fun w g =>
    (*< observed-summand: dot(g, w) + (lambda/2 + q*norm(g)^2)*norm(w)^2 *)
      (dot g w + (lambda / 2 + q * norm g ^ 2) * norm w ^ 2) (*>*))).
  Let linear q := vector_total (each (fun w g =>
    (*< observed-summand: g + 2*q*norm(g)^2*w *) (g + 2 * q * norm g ^ 2 * w) (*>*)%vector)).
  Let curvature q := total (each (fun w g =>
    (*< observed-summand: lambda/2 - q*norm(g)^2 *) (lambda / 2 - q * norm g ^ 2) (*>*))).

  Lemma coefficients q h :
    constant q h = observed_constant iterate q h /\ linear q h = observed_linear iterate q h /\
    curvature q h = observed_curvature iterate q h.
  Proof.
    unfold constant, linear, curvature, observed_constant, observed_linear, observed_curvature, each, met.
    induction h as [| z past (Hconstant & Hlinear & Hcurvature)]; cbn [total vector_total length].
    - cbn [INR]. repeat split; try coordinates; lra.
    - rewrite Hconstant, Hlinear, Hcurvature, S_INR. repeat split; try coordinates; lra.
  Qed.

  Theorem tie_observed_best J delta T :
    let P_any := Pr law T (fun run => ~ always (fun h => forall j, (1 <= j <= J)%nat ->
      let rho := 1 / 2 ^ j in
      let A := constant (weight rho) h in let v := linear (weight rho) h in let C := curvature (weight rho) h in
      (*< observed-supremum: assume *) (C > 0) (*>*) ->
      Diff h <= (*< observed-supremum: right *) (A + norm v ^ 2 / (4 * C)) (*>*)
                + ln (1 / (delta / INR J)) / theta rho) run) in
    (*< observed-best: assume *) ((INR J) >= 1 /\ (0 < delta /\ delta < 1)) (*>*) ->
    (*< observed-best: show *) (P_any <= delta) (*>*).
  Proof.
    intros ? (HJ%(at_least 1) & Hdelta).
    eapply fails_rarely; [now apply (bound_observed_best iterate u diameter) with (J := J) |].
    intros run _. apply always_mono. intros h _ Hbound j Hj. cbv zeta.
    destruct (coefficients (weight (1 / 2 ^ j)) h) as (-> & -> & ->). now apply Hbound.
  Qed.
End Observed.
