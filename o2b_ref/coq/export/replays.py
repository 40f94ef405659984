"""The Coq proof of one theorem: the certificate as data, the checker's run on it, and the step to the statement."""

from collections.abc import Mapping
from functools import partial, reduce
from typing import Any

from ...kernel.limits import Fuel, Rejected
from ...kernel.models import Point
from ...kernel.points import PRECISIONS, enclose
from ...kernel.proofs import Statement
from ...kernel.terms import FALSE, TRUE, ZERO, Term, all_of
from ...kernel.validity import valid
from ...kernel.verdicts import read_point
from ..terms import Name, name_of
from .checker_limits import precision_at
from .entries import NotExportable
from .expressions import CoqExpression, ExpressionWriter, numeral
from .statements import Theorem
from .steps import StepWriter

_COMPUTE = "Proof. vm_cast_no_check (eq_refl true). Qed."  # Qed does the check


def by_proof(
    out: ExpressionWriter, name: str, theorem: Theorem, lines: Term | None, proof: Any, lemmas: Mapping[str, str]
) -> list[str]:
    """Proves `name`, and defines `result_of_<name>` for later proofs. Without `lines`, the claim is vacuous."""
    statement = theorem.claim.statement
    goal = [TRUE, FALSE] if lines is None else [valid(lines), valid(statement.conclusion)]
    definitions, (assumed, atoms, steps, reached, hypotheses, conclusion) = out.write(
        out.listed(out.term(valid(assumption)) for assumption in statement.assumptions),
        *StepWriter(out, lemmas).whole_proof(proof),
        out.term(all_of(*goal)),
        out.listed(map(out.term, theorem.assumed)),
        out.term(all_of(*theorem.conclusion)),
    )
    space = "V" if theorem.has_vectors else "line"
    variables = "".join(f" v{out.number(each)}" for each in theorem.names)
    cases = {"int": "", "real": "", "vector": ""}
    for each in theorem.names:
        constant = "" if each[2] or each[0] == "int" else "fun _ => "
        cases[each[0]] += f"{out.number(each)}%positive => {constant}v{out.number(each)} | "
    others = ("0%Z", "fun _ => 0", "fun _ => vzero")
    values = (
        f"(fun x => match x with {some}_ => {rest} end)" for some, rest in zip(cases.values(), others, strict=True)
    )
    introduce = f"intros{' V' * theorem.has_vectors}{variables}. " if variables else ""
    return [
        *definitions,
        f"Lemma replay_of_{name} : replays {atoms} {assumed} {steps} {reached} = true.",
        _COMPUTE,
        f"Definition result_of_{name} := proved replay_of_{name}.",
        f"Lemma wording_of_{name} : replays {atoms} {hypotheses} [use result_of_{name} [] [] []] {conclusion} = true.",
        _COMPUTE,
        f"Theorem proof_of_{name} : {name}.",
        f"Proof. {introduce}exact_no_check (conclude wording_of_{name} {space} {' '.join(values)}). Qed.",
    ]


def by_point(out: ExpressionWriter, name: str, theorem: Theorem, data: Any) -> list[str]:
    """The Coq proof of `name`, which says that a point exists."""
    point, statement, names = read_point(data), theorem.claim.statement, theorem.names
    if data.keys() & {"forms", "suprema"} or (data.get("dimension") and data.get("ties")):
        raise NotExportable("the checker has no models with closed forms")
    bits = precision_at(statement if theorem.conclusion else Statement(statement.assumptions, TRUE), data)
    precisions = ["12", "48", *(str(each + 16) for each in PRECISIONS if each <= bits)]
    last = max(map(len, point.values()), default=1) - 1
    values = ((each, _integer(out, each, point) if each[0] == "int" else _value(out, each, point)) for each in names)
    definitions, (at, ties, formula) = out.write(
        out.call("at_integers", *out.substitution(values)),
        StepWriter(out, {}).proof(data.get("ties", [])),
        out.term(all_of(*theorem.assumed, *theorem.conclusion)),
    )
    witnesses = ["V"] if theorem.has_vectors else []
    for each in names:
        index = "" if each[2] or each[0] == "int" else " 0"
        witnesses.append(f"({each[0]}_at {out.number(each)}%positive{index})")
    return [
        *definitions,
        f"Lemma replay_of_{name} : true_at {last} {at} {ties} [{'; '.join(precisions)}]%Z {formula} = true.",
        _COMPUTE,
        f"Theorem proof_of_{name} : {name}.",
        f"Proof. destruct (witness replay_of_{name}) as (V & int_at & real_at & vector_at & H). "
        f"{''.join(f'exists {each}. ' for each in witnesses)}exact_no_check H. Qed.",
    ]


def _integer(out: ExpressionWriter, name: Name, point: Point) -> CoqExpression:
    value = enclose(point.get(Term("int", name=name[1]), [ZERO])[0], Fuel())
    if not value.is_exact or value.low.denominator != 1:
        raise Rejected(f"{name[1][:40]!r} must be an integer")
    return out.call(f"{numeral(value.low.numerator)}%Z")


def _value(out: ExpressionWriter, name: Name, point: Point) -> CoqExpression:
    """A real, a vector or a sequence of them. What the point does not give is 0."""
    plus, times = ("Bin VAdd", "Bin Scale") if name[0] == "vector" else ("Bin Add", "Bin Mul")
    parts = []
    for key, coordinates in point.items():
        for j, coordinate in enumerate(coordinates if name_of(key) == name else ()):
            part = out.term(coordinate)
            if name[0] == "vector":
                part = out.call(times, part, out.call(f"basis {j}"))
            if key.args:
                part = out.call(times, out.call("spike (Bound 0)", out.call(numeral(int(key.args[0].value)))), part)
            parts.append(part)
    return reduce(partial(out.call, plus), parts) if parts else out.call("zero")
