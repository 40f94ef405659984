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
