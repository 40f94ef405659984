Require Import Reals.
Open Scope R_scope.

(* An integer may stand where a real number is wanted. *)
Coercion IZR : Z >-> R.

Definition floor (x : R) : R := IZR (Int_part x).
Definition ceil (x : R) : R := - floor (- x).
Definition integer (x : R) : Prop := floor x = x.

(* x to the power y, where that has a value. 0 to the power 0 is 1. *)
Definition power_defined (x y : R) : Prop := x > 0 \/ (integer y /\ x <> 0) \/ (x = 0 /\ y >= 0).
Definition power (x y : R) : R :=
  if Req_EM_T (floor y) y then powerRZ x (Int_part y) else if Rlt_dec 0 x then Rpower x y else 0.

(* f first + ... + f last, over the integers in that range. If there are none, the sum is 0. *)
Fixpoint add_up {A} (zero : A) (add : A -> A -> A) (f : Z -> A) (start : Z) (count : nat) : A :=
  match count with O => zero | S n => add (add_up zero add f start n) (f (start + Z.of_nat n)%Z) end.
Definition over_range {A} (zero : A) add (f : Z -> A) (first last : R) : A :=
  let start := (- Int_part (- first))%Z in add_up zero add f start (Z.to_nat (Int_part last - start + 1)).
Definition sum : (Z -> R) -> R -> R -> R := over_range 0 Rplus.

(* Every real inner product space, of any dimension, has these laws. *)
Record inner_product_space := {
  vector :> Type;
  vzero : vector;
  vadd : vector -> vector -> vector;
  vscale : R -> vector -> vector;
  dot : vector -> vector -> R;
  dot_comm : forall u v, dot u v = dot v u;
  dot_zero : forall w, dot vzero w = 0;
  dot_add : forall u v w, dot (vadd u v) w = dot u w + dot v w;
  dot_scale : forall a u w, dot (vscale a u) w = a * dot u w;
  dot_square : forall u, 0 <= dot u u;
  dot_definite : forall u v, let d := vadd u (vscale (-1) v) in dot d d = 0 -> u = v }.

Declare Scope vector_scope.
Delimit Scope vector_scope with vector.
Arguments vzero {_}.
Arguments vadd {_} (_ _)%vector.
Arguments vscale {_} _%R _%vector.
Arguments dot {_} (_ _)%vector.
Notation "u + v" := (vadd u v) : vector_scope.
Notation "a * u" := (vscale a u) : vector_scope.
Notation "- u" := (vscale (-1) u) : vector_scope.
Notation "u - v" := (vadd u (vscale (-1) v)) : vector_scope.
Notation "u / a" := (vscale (/ a) u) : vector_scope.

Definition norm {V : inner_product_space} (u : V) : R := sqrt (dot u u).
Definition vsum {V : inner_product_space} : (Z -> V) -> R -> R -> V := over_range vzero vadd.
Arguments norm {_} _%vector.
Arguments vsum {_} _%vector (_ _)%R.

(* 1 if P holds and 0 if not, and more folds over a range. The greatest term is meant for a range that is not empty. *)
Lemma decide (P : Prop) : {P} + {~ P}.
Proof. destruct (ClassicalDedekindReals.sig_not_dec P); [left; now apply Classical_Prop.NNPP | now right]. Qed.
Definition indicator (P : Prop) : R := if decide P then 1 else 0.
Definition prod : (Z -> R) -> R -> R -> R := over_range 1 Rmult.
Definition max_over (f : Z -> R) (first last : R) : R := over_range (f (- Int_part (- first))%Z) Rmax f first last.
Definition min_over (f : Z -> R) (first last : R) : R := - max_over (fun i => - f i) first last.

(* The least upper bound of f on K, or 0 if there is none. *)
Definition anywhere {A : Type} (_ : A) : Prop := True.
Definition sup {A : Type} (f : A -> R) (K : A -> Prop) : R :=
  let values y := exists x, K x /\ y = f x in
  match decide (bound values /\ exists y, values y) with
  | left (conj bounded inhabited) => proj1_sig (completeness values bounded inhabited)
  | right _ => 0
  end.
Definition inf {A : Type} (f : A -> R) (K : A -> Prop) : R := - sup (fun x => - f x) K.

(* R^d, for any d >= 1: an inner product space with an orthonormal basis of d vectors. *)
Record space_with_basis := { plain_space :> inner_product_space; dimension : Z; basis : R -> plain_space }.
Definition coord {V : space_with_basis} (u : V) (i : R) : R := dot u (basis V i).
Arguments coord {_} _%vector _%R.
Definition euclidean (V : space_with_basis) : Prop :=
  let d := dimension V in
  d >= 1 /\
  (forall i j : Z, 1 <= i <= d -> 1 <= j <= d -> dot (basis V i) (basis V j) = indicator (i = j :> R)) /\
  (forall u v : V, dot u v = sum (fun i : Z => coord u i * coord v i) 1 d).
Record euclidean_space := { with_basis :> space_with_basis; is_euclidean : euclidean with_basis }.

(* The vector with the property P, if there is just one. *)
Definition the {V : space_with_basis} (P : V -> Prop) : V :=
  vsum (fun i : Z => vscale (sup (fun u => coord u i) P) (basis V i)) 1 (dimension V).

(* A matrix is its entries, and `image A x` is the product A x. *)
Definition matrix := R -> R -> R.
Definition transpose (A : matrix) : matrix := fun i j => A j i.
Definition image {V : space_with_basis} (A : matrix) (x : V) : V :=
  let d := dimension V in vsum (fun i : Z => vscale (sum (fun j : Z => A i j * coord x j) 1 d) (basis V i)) 1 d.
Arguments image {_} _ _%vector.

(* A non-empty closed convex set, and its point that is nearest to y. *)
Record convex_set (V : inner_product_space) := {
  member :> V -> Prop;
  set_inhabited : exists x, member x;
  set_closed : forall x, (forall eps, eps > 0 -> exists y, member y /\ norm (x - y) < eps) -> member x;
  set_convex : forall x y t, member x -> member y -> 0 <= t <= 1 -> member (t * x + (1 - t) * y)%vector }.
Arguments member {_} _ _%vector.
Definition proj {V : space_with_basis} (K : V -> Prop) (y : V) : V :=
  the (fun p => K p /\ forall u, K u -> norm (y - p) <= norm (y - u)).
Arguments proj {_} _ _%vector.

(* Any norm, and its dual. *)
Record any_norm (V : inner_product_space) := {
  size :> V -> R;
  size_definite : forall x, size x = 0 -> x = vzero;
  size_scale : forall c x, size (c * x)%vector = Rabs c * size x;
  size_triangle : forall x y, size (x + y)%vector <= size x + size y }.
Arguments size {_} _ _%vector.
Definition dual {V : inner_product_space} (N : V -> R) (g : V) : R := sup (fun x => dot g x) (fun x => N x <= 1).
Arguments dual {_} _ _%vector.

(* The gradient of a function of a vector, and the derivative of a function of a real. *)
Definition has_gradient {V : inner_product_space} (f : V -> R) (x g : V) : Prop :=
  forall eps, eps > 0 -> exists delta, delta > 0 /\
    forall h, norm h < delta -> Rabs (f (x + h)%vector - f x - dot g h) <= eps * norm h.
Definition differentiable_at {V : inner_product_space} (f : V -> R) (x : V) : Prop := exists g, has_gradient f x g.
Definition grad {V : space_with_basis} (f : V -> R) (x : V) : V := the (has_gradient f x).
Definition derivable_at (f : R -> R) (x : R) : Prop := exists slope, derivable_pt_lim f x slope.
Definition deriv (f : R -> R) (x : R) : R := sup (fun slope => slope) (derivable_pt_lim f x).

(* Properties of a function of a vector, on a set K and for a norm N. *)
Section Properties.
Context {V : inner_product_space}.
Implicit Types (f N : V -> R) (K : V -> Prop) (x y g p : V).
Definition convex f K := forall x y t, K x /\ K y /\ t >= 0 /\ t <= 1 ->
  f (t * x + (1 - t) * y)%vector <= t * f x + (1 - t) * f y.
Definition concave f K := forall x y t, K x /\ K y /\ t >= 0 /\ t <= 1 ->
  f (t * x + (1 - t) * y)%vector >= t * f x + (1 - t) * f y.
Definition strongly_convex f mu K N := forall x y t, K x /\ K y /\ t >= 0 /\ t <= 1 ->
  f (t * x + (1 - t) * y)%vector <= t * f x + (1 - t) * f y - mu * t * (1 - t) * N (x - y)%vector ^ 2 / 2.
Definition lipschitz f L K N := forall x y, K x /\ K y -> Rabs (f x - f y) <= L * N (x - y)%vector.
Definition subgradient g f p K := K p /\ forall y, K y -> f y >= f p + dot g (y - p).
Definition minimises p f K := K p /\ forall y, K y -> f p <= f y.
Definition differentiable f := forall x, differentiable_at f x.
End Properties.
Definition smooth {V : space_with_basis} (f : V -> R) (L : R) : Prop :=
  differentiable f /\ forall x y, norm (grad f x - grad f y) <= L * norm (x - y).
Definition smooth_for {V : space_with_basis} (f : V -> R) (L : R) (N : V -> R) : Prop :=
  differentiable f /\ forall x y, dual N (grad f x - grad f y) <= L * N (x - y)%vector.
Definition symmetric (V : space_with_basis) (A : matrix) : Prop :=
  forall x y : V, dot x (image A y) = dot y (image A x).
Definition psd (V : space_with_basis) (A : matrix) : Prop := symmetric V A /\ forall x : V, dot x (image A x) >= 0.

(* A finite probability space with a filtration. Its outcomes are the numbers from 1 to `outcomes`, and each has a
   positive chance. What is known at the time t is a partition of them: `cell t w` labels the part that holds w.
   Each partition is at least as fine as those before it. A random variable is any function of the outcome. *)
Notation outcome := R (only parsing).
Record probability_space := {
  outcomes : Z;
  chance : Z -> R;
  cell : Z -> outcome -> R;
  chance_positive : forall w : Z, 1 <= w <= outcomes -> chance w > 0;
  chance_total : sum chance 1 outcomes = 1;
  cell_finer : forall s t a b : Z, s <= t -> 1 <= a <= outcomes -> 1 <= b <= outcomes ->
    cell t a = cell t b -> cell s a = cell s b }.

(* Information is the relation "does not tell these two outcomes apart". It comes from what is known at t, from the
   value of X, or from those of X first, ..., X last together. *)
Definition information := outcome -> outcome -> Prop.
Definition past (Omega : probability_space) (t : R) : information :=
  fun a b => cell Omega (Int_part t) a = cell Omega (Int_part t) b.
Definition value_of {A : Type} (X : outcome -> A) : information := fun a b => X a = X b.
Definition values_of {A : Type} (X : Z -> outcome -> A) (first last : R) : information :=
  fun a b => forall i : Z, first <= i <= last -> X i a = X i b.

Section Probability.
Context (Omega : probability_space).
Implicit Types (F G : information) (a b w : outcome).
Definition surely (event : outcome -> Prop) : Prop := forall k : Z, 1 <= k <= outcomes Omega -> event k.
Definition mean (X : outcome -> R) : R := sum (fun k : Z => chance Omega k * X k) 1 (outcomes Omega).
Definition vmean {V : inner_product_space} (X : outcome -> V) : V :=
  vsum (fun k : Z => vscale (chance Omega k) (X k)) 1 (outcomes Omega).
Definition probability (event : outcome -> Prop) : R := mean (fun w => indicator (event w)).
Definition variance (X : outcome -> R) : R := mean (fun w => (X w - mean X) ^ 2).

(* The same, given F, at the outcome a: over the outcomes that F does not tell from a. *)
Definition mean_given (X : outcome -> R) F a : R := mean (fun w => indicator (F a w) * X w) / probability (F a).
Definition vmean_given {V : inner_product_space} (X : outcome -> V) F a : V :=
  (vmean (fun w => vscale (indicator (F a w)) (X w)) / probability (F a))%vector.
Definition probability_given (event : outcome -> Prop) F a : R := mean_given (fun w => indicator (event w)) F a.
Definition variance_given (X : outcome -> R) F a : R := mean_given (fun w => (X w - mean_given X F a) ^ 2) F a.

Definition known {A : Type} (X : outcome -> A) F : Prop := surely (fun a => surely (fun b => F a b -> X a = X b)).
(* Each part of F's partition is independent of each part of G's. *)
Definition independent F G : Prop := surely (fun a => surely (fun b =>
  probability (fun w => F a w /\ G b w) = probability (F a) * probability (G b))).
(* Each is independent of all those before it together. *)
Definition mutually_independent {A : Type} (X : Z -> outcome -> A) (first last : R) : Prop :=
  forall i : Z, first <= i <= last -> independent (value_of (X i)) (values_of X first (i - 1)).
(* Y takes each value of X as often as X does. Those chances add up to 1, so it takes no other. *)
Definition same_law {A : Type} (X Y : outcome -> A) : Prop :=
  surely (fun a => probability (fun w => X a = X w) = probability (fun w => X a = Y w)).
End Probability.
