"""The Coq proof of one theorem: the certificate as data, the checker's run on it, and the step to the statement."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...kernel.geometry import ORIGIN
from ...kernel.limits import Fuel, Rejected
from ...kernel.models import Model
from ...kernel.points import PRECISIONS, enclose
from ...kernel.proofs import Statement
from ...kernel.terms import BOUND, FALSE, NUMBER, TRUE, VECTOR, ZERO, Term, all_of, lift
from ...kernel.validity import valid
from ...kernel.verdicts import read_values
from ..terms import Name
from .checker_limits import precision_at
from .expressions import CoqExpression, ExpressionWriter, numeral
from .forms import replacement
from .statements import Theorem
from .steps import StepWriter

_COMPUTE = "Proof. vm_cast_no_check (eq_refl true). Qed."  # Qed does the check
# The fields of the checker's record `values`: the kinds of names in each, and the value of any other name.
_FIELDS = {
    "integer_at": (("int",), "0%Z"),
    "real_at": (("real", "function"), "0"),
    "vector_at": (("vector", "field"), "vzero"),
    "set_at": (("set",), "all_vectors"),
    "norm_at": (("any_norm",), "euclidean_norm"),
    "matrix_at": (("matrix",), "fun _ _ => 0"),
}
_WITH_A_VECTOR = ("integer_at", "real_at", "vector_at")  # these take one, which no name of a statement uses


@dataclass(frozen=True)
class Replay:
    """The text of a proof, and whether its statement is to speak of R^d and not of any inner product space."""

    text: str
    in_rd: bool


def by_proof(
    out: ExpressionWriter,
    name: str,
    theorem: Theorem,
    lines: Term | None,
    proof: Any,
    lemmas: Mapping[str, CoqExpression],
) -> Replay:
    """Proves `name`, and defines `result_of_<name>` for later proofs. Without `lines`, the claim is vacuous."""
    statement = theorem.claim.statement
    goal = [TRUE, FALSE] if lines is None else [valid(lines), valid(statement.conclusion)]
    parts = (
        out.listed(out.term(valid(assumption)) for assumption in statement.assumptions),
        *StepWriter(out, lemmas).whole_proof(proof),
        out.term(all_of(*goal)),
        out.listed(map(out.term, theorem.assumed)),
        out.term(all_of(*theorem.conclusion)),
    )
    in_rd = any(part.in_rd for part in parts)
    definitions, (assumed, atoms, steps, reached, hypotheses, conclusion) = out.write(*parts)
    space = "V" if theorem.has_vectors else "(real_space 0)" if in_rd else "line"
    outcomes = "Omega" if theorem.has_probability else "certainty"
    variables = " V" * theorem.has_vectors + " Omega" * theorem.has_probability
    variables += "".join(f" v{out.number(each)}" for each in theorem.names)
    values = f"Values {space if in_rd else f'(without_basis {space})'} {_fields(out, theorem.names)}"
    replays = f"replays {out.flag(in_rd).head} {atoms}"
    text = [
        *definitions,
        f"Lemma replay_of_{name} : {replays} {assumed} {steps} {reached} = true.",
        _COMPUTE,
        f"Definition result_of_{name} := proved replay_of_{name}.",
        f"Lemma wording_of_{name} : {replays} {hypotheses} [use result_of_{name} []] {conclusion} = true.",
        _COMPUTE,
        f"Theorem proof_of_{name} : {name}.",
        f"Proof. {f'intros{variables}. ' if variables else ''}"
        f"exact_no_check (conclude{'_in_Rd' * in_rd} wording_of_{name} {space} {outcomes} ({values})). Qed.",
    ]
    return Replay("\n".join(text), in_rd)


def _fields(out: ExpressionWriter, names: list[Name]) -> str:
    """The variables of a statement as the values of the checker's names."""

    def case(name: Name) -> str:
        inputs = (f" ({'vect' if sort == VECTOR else 'scalar'} (input {i} l))" for i, sort in enumerate(name.inputs))
        return f"{out.number(name)}%positive => v{out.number(name)}{''.join(inputs)} | "

    return " ".join(
        f"(fun x{' _' * (field in _WITH_A_VECTOR)} l => "
        f"match x with {''.join(case(name) for name in names if name.kind in kinds)}_ => {other} end)"
        for field, (kinds, other) in _FIELDS.items()
    )


def by_point(out: ExpressionWriter, name: str, theorem: Theorem, data: Any) -> Replay:
    """The Coq proof of `name`, which says that a model exists."""
    model, statement = read_values(data), theorem.claim.statement
    bits = precision_at(statement if theorem.conclusion else Statement(statement.assumptions, TRUE), data)
    precisions = ["12", "48", *(str(each + 16) for each in PRECISIONS if each <= bits)]
    dimension = model.dimension or max(map(len, model.point.values()), default=1)
    values = _values(Model(model.point, dimension, model.forms), theorem.names)
    whole = out.term(all_of(*theorem.assumed, *theorem.conclusion))
    chances = out.listed(out.fraction(p.value) for p in model.space.probabilities)
    splits = out.listed(out.call(f"{numeral(t.value.numerator)}%Z") for t in model.space.splits)
    definitions, (tree, at, ties, suprema, formula) = out.write(
        out.call("Tree", chances, splits),
        out.listed(out.pair(out.numbered(each), replacement(out, *value)) for each, value in values.items()),
        StepWriter(out, {}).proof(data.get("ties", [])),
        out.listed(map(out.term, model.suprema)),
        whole,
    )
    witnesses = ["V" if whole.in_rd else "(V : inner_product_space)"] if theorem.has_vectors else []
    witnesses += ["Omega"] * theorem.has_probability + [_witness(out, each) for each in theorem.names]
    space = f"{dimension - 1} {out.flag(model.dimension > 0).head} {tree}"
    text = [
        *definitions,
        f"Lemma replay_of_{name} : true_at {space} {at} {ties} {suprema} [{'; '.join(precisions)}]%Z {formula} = true.",
        _COMPUTE,
        f"Theorem proof_of_{name} : {name}.",
        f"Proof. destruct (witness replay_of_{name}) as (V & Omega & v & H). "
        f"{''.join(f'exists {each}. ' for each in witnesses)}exact_no_check H. Qed.",
    ]
    return Replay("\n".join(text), whole.in_rd)


def _witness(out: ExpressionWriter, name: Name) -> str:
    field = next(field for field, (kinds, _) in _FIELDS.items() if name.kind in kinds)
    binders = "".join(f"fun a{i} => " for i in range(len(name.inputs)))
    inputs = "; ".join(f"of_{'V' if sort == VECTOR else 'R'} a{i}" for i, sort in enumerate(name.inputs))
    return f"({binders}{field} v {out.number(name)}{' vzero' * (field in _WITH_A_VECTOR)} [{inputs}])"


def _values(model: Model, names: list[Name]) -> dict[Name, tuple[Term, Term]]:
    """Each name at its inputs, and a closed term in those. An outcome is an index like any other.

    A number or a vector that the model does not give is 0.
    """
    values = {}
    for name in names:
        kinds = ["int"] * name.indices + [
            "real" if sort == NUMBER else "vector" for sort in name.inputs[name.indices :]
        ]
        inputs = [Term(kind, name=f"?{i}") for i, kind in enumerate(kinds)]
        symbol = Term(name.kind, *inputs[: name.indices], name=name.spelling)
        key = Term("call", symbol, *inputs[name.indices :]) if len(inputs) > name.indices else symbol
        if (value := model.closed(key)) == key and key.op in BOUND:
            value = ORIGIN if key.sort == VECTOR else ZERO
        if value != key:
            values[name] = key, _integer(name, value) if key.op == "int" and not inputs else value
    return values


def _integer(name: Name, term: Term) -> Term:
    value = enclose(term, Fuel())
    if not value.is_exact or value.low.denominator != 1:
        raise Rejected(f"{name.spelling[:40]!r} must be an integer")
    return lift(value.low)
