"""Every operator goes through every stage, and a stage that does not know an operator fails.

The examples come from each operator's signature, so a new function of reals is tested as soon as it is declared. The
operators beyond arithmetic need a model, and are in `test_operators_in_models`.
"""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import inf

import pytest

from o2b_ref.coq.export.document import checker
from o2b_ref.coq.export.entries import NotExportable
from o2b_ref.coq.export.expressions import ExpressionWriter
from o2b_ref.coq.export.steps import StepWriter
from o2b_ref.coq.terms import Printer, vocabulary
from o2b_ref.errors import InputError
from o2b_ref.kernel import intervals
from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.axioms import definition
from o2b_ref.kernel.calculus import derivative
from o2b_ref.kernel.intervals import Interval
from o2b_ref.kernel.limits import Fuel, Rejected
from o2b_ref.kernel.models import Model
from o2b_ref.kernel.operators import exp, log
from o2b_ref.kernel.points import PRECISIONS, Evaluator, Undefined
from o2b_ref.kernel.terms import (
    NUMBER,
    OPERATORS,
    TRUTH,
    VECTOR,
    Operator,
    Term,
    Values,
    declare,
    decode,
    encode,
    equal,
    everywhere,
    lift,
    negation,
    substitute,
    takes,
)
from o2b_ref.kernel.validity import domain, valid
from o2b_ref.language.elaborator import Scope, parse
from o2b_ref.language.operators import NOTATIONS, Notation
from o2b_ref.language.printing import show
from o2b_ref.language.typesetting.terms import Typesetter
from o2b_ref.search.arithmetic import FLOATS, LONG_FLOATS
from o2b_ref.search.branch import Branch
from o2b_ref.search.clock import Clock
from o2b_ref.search.evaluation import ApproximatePoint, NoEstimate, _compiled
from o2b_ref.search.smt import SmtProblem
from o2b_ref.search.symbolic import simplifications
from tests import oracle
from tests.coq.export_cases import CASES

from .test_numbers import inside

SCOPE = Scope(integers=frozenset("n"), vectors=frozenset("uvw"))
X, Y, N, U, V = (parse(name, SCOPE) for name in "xynuv")
K = Term("int", name="k")
ARGUMENTS = {NUMBER: (X, Y), VECTOR: (U, V), TRUTH: (X < Y, Y < 1)}
BODIES = {NUMBER: K * X, VECTOR: K * U, TRUTH: K > X}
LEAVES = {"num": [lift(Fraction(3, 2))], "int": [N], "real": [X, Term("real", Y, name="a")]}
LEAVES["vector"] = [U, Term("vector", Y, name="w")]
_ARITHMETIC = "num int real vector and or not if pi + - * / ^ <= < >= > == != dot norm sum forall"
OF_ALGEBRA = [name for name, operator in OPERATORS.items() if operator.is_function or name in _ARITHMETIC.split()]
CONNECTIVES = ("and", "if", "or", "not")  # they are printed as prose


def examples(name):
    """A term for each list of one or two sorts, or each body, that the operator takes."""
    operator = OPERATORS[name]
    if name in LEAVES:
        return LEAVES[name]
    if operator.binds:
        lists = [(body, K, lift(1), Y) for body in BODIES.values()]
    else:
        sorts = [each for count in range(3) for each in product(ARGUMENTS, repeat=count)]
        lists = [[ARGUMENTS[sort][place] for place, sort in enumerate(each)] for each in sorts]
    found = [Term(name, *args) for args in lists if operator.signature(tuple(arg.sort for arg in args))]
    assert found
    return [term for term in found if len(term.args) > 1] or found


def grid():
    """Points as the kernel takes them, with values inside and outside each domain."""
    fixed = {N: [2], U: [3, -4], V: [1, 2]}
    for k in range(-1, 4):
        fixed |= {Term("real", lift(k), name="a"): [k + 5], Term("vector", lift(k), name="w"): [k, 1]}
    for x, y in product(map(Fraction, ("-3/2", "-1", "0", "1/4", "2")), map(Fraction, ("-1", "0", "1/2", "2"))):
        yield {key: tuple(map(lift, value)) for key, value in (fixed | {X: [x], Y: [y]}).items()}


def expected(term, point):
    """The oracle's value of a term, or None. It sees a vector through one inner product."""
    if term.op in CONNECTIVES:
        parts = [bool(expected(arg, point)) for arg in term.args]
        return {"and": all(parts), "or": any(parts), "not": not any(parts), "if": parts[:1] <= parts[1:]}[term.op]
    texts = {key: ", ".join(map(show, value)) for key, value in point.items()}
    values = {show(key): f"[{text}]" if key.sort == VECTOR else text for key, text in texts.items()}
    return oracle.truth(show(scalar(term)), values)


def scalar(term):
    return Term("dot", term, V) if term.sort == VECTOR else term


@cache
def defined_at(term):
    found = [(point, value) for point in grid() if (value := expected(term, point)) is not None]
    assert found
    return found


def close(a, b, digits=50):
    return a is b if isinstance(a, bool) else abs(a - b) <= 10.0**-digits * (1 + abs(b))


def encoding(term):
    assert decode(encode(term)) == term


def printed_and_parsed(term):
    if term.op not in CONNECTIVES:
        again = parse(show(term), SCOPE, TRUTH if term.sort == TRUTH else None)
        assert again == term or (term.op == "num" and Algebra(Fuel()).poly(again).constant == term.value)
    assert all(show(arg) in show(term) for arg in term.args)


def typeset(term):
    assert Typesetter([term]).row(term)


def normal_form(term):
    """With the variables free, and with numbers in their place, which a record may work out exactly."""
    for point, value in defined_at(term):
        for each in (term, substitute(term, {X: point[X][0], Y: point[Y][0]})):
            branch = Branch(Algebra(Fuel()))
            if term.sort == TRUTH:
                assert expected(branch.fact_of(branch.algebra.formula(each)), point) is value
            elif term.op == "sum":
                assert branch.term_of(branch.algebra.poly(each)) == each
            else:
                assert close(expected(branch.term_of(branch.algebra.poly(scalar(each))), point), value)


def domain_conditions(term):
    for point in grid():
        assert all(expected(condition, point) for condition in domain(term)) is (expected(term, point) is not None)


def defining_fact(term):
    if term.operator.definition and term.sort == NUMBER:
        assert all(expected(definition(term), point) for point, _ in defined_at(term))


def point_evaluation(term):
    for point in grid():
        evaluator, value = Evaluator(Model(point), PRECISIONS[1], Fuel()), expected(term, point)
        evaluate = evaluator.truth if term.sort == TRUTH else evaluator.number
        if value is None:
            with pytest.raises(Undefined):
                evaluate(scalar(term))
        else:
            assert evaluate(term) is value if term.sort == TRUTH else inside(value, evaluate(scalar(term)))


def enclosure(term):
    """Over a range of x, and not only at one value."""
    for point, value in defined_at(term) if term.sort != TRUTH else ():
        if (x := point[X][0].value) > 0:
            over = Evaluator(Model(point), PRECISIONS[0], Fuel()).varying(X, x / 2, x + 1)
            assert inside(value, over.number(scalar(term)))


def differentiation(term):
    """A record without a derivative is refused, and one with it agrees with a difference quotient."""
    for x in term.free & {X, Y}:
        is_sum = term.op == "sum" and x == X  # but not in its limit
        if term != x and term.operator.derivative is None and not is_sum:
            with pytest.raises(Rejected, match="cannot be differentiated"):
                derivative(term, x)
            continue
        (slope, conditions), step = derivative(term, x), Fraction(1, 10**40)
        smooth = [(p, value) for p, value in defined_at(term) if all(expected(each, p) for each in conditions)]
        assert smooth
        for point, value in smooth:
            moved = expected(term, point | {x: (lift(point[x][0].value + step),)})
            assert close((moved - value) * step.denominator, expected(slope, point), 30)


def floats(term):
    for (point, value), arithmetic in product(defined_at(term), (FLOATS, LONG_FLOATS)):

        def look_up(cell, point=point, arithmetic=arithmetic):
            name, index, coordinate = cell
            return arithmetic.number(point[name.with_args(*map(lift, index))][coordinate].value)

        approximate = ApproximatePoint(arithmetic, look_up, dimension=2)
        if term.op in CONNECTIVES:
            assert approximate.holds(term) is value
        if term.sort == TRUTH:
            assert all(residual.holds for residual in approximate.residuals(term)) is value
        else:
            assert close(approximate.value(scalar(term)), value, 12 if arithmetic is FLOATS else 40)


def smt(term):
    """z3 allows the true value. Where its models are taken for real points, it allows no other."""
    point, value = defined_at(term)[-1]
    if term.sort == TRUTH:
        fact = term if value else negation(term)
    else:
        near = lift(Fraction(str(oracle.mp.nstr(value, 30))))
        fact = Term("and", scalar(term) > near - Fraction(1, 10**9), scalar(term) < near + Fraction(1, 10**9))
    for claim, answer in ((fact, "sat"), (negation(fact), "unsat")):
        branch = Branch(Algebra(Fuel(inf)))
        branch.assume(Term("and", claim, *(equal(x, point[x][0]) for x in (X, Y, N))))
        if term.operator.definition and term.sort == NUMBER:
            branch.axiom("definition", term)
        problem = SmtProblem(branch, Clock(inf))
        if answer == "sat" or problem.is_exact:
            assert problem.solve(60)[0] == answer


def sympy(term):
    """What SymPy does not know comes back unchanged."""
    if term.sort == NUMBER:
        (equation,) = simplifications(term + term)
        assert all(close(expected(equation.args[1], p), 2 * value) for p, value in defined_at(term)[-2:])


def coq_statement(term):
    """Each function in the text is one of Coq's `Reals`, or is in the vocabulary."""
    words = set(re.findall(r"[A-Za-z]\w+", Printer().text(term)))
    assert words <= {"PI", "sqrt", "exp", "ln", "Rabs", "Rmax", "Rmin", "fun", "forall", *declared(vocabulary())}


def coq_checker(term):
    """The checker has a constructor for the term, and a lemma for its definition, which `tests/coq` has Coq use."""
    out = ExpressionWriter()
    roots = [out.term(term)]
    if term.operator.definition and not (term.op == "/" and term.sort == VECTOR):
        roots.append(StepWriter(out, {}).proof([{"rule": "axiom", "name": "definition", "terms": [encode(term)]}]))
        steps = [step for case in CASES for step in case.evidence["proof"] if step.get("name") == "definition"]
        assert term.op in {step["terms"][0][0] for step in steps}
    definitions, texts = out.write(*roots)
    words = set(re.findall(r"(?<![%\w])(?!x\d)[A-Za-z]\w+", " ".join([*definitions, *texts])))
    assert words <= {"Definition", "true", "false", *declared(checker())}


def declared(coq):
    """The names of definitions, lemmas, notations, constructors and fields."""
    return re.findall(r"(?:Definition|Lemma|Notation|Fixpoint|\||:=|[{;])\s+([A-Za-z]\w*)", coq)


STAGES = [
    encoding,
    printed_and_parsed,
    typeset,
    normal_form,
    domain_conditions,
    defining_fact,
    point_evaluation,
    enclosure,
    differentiation,
    floats,
    smt,
    sympy,
    coq_statement,
    coq_checker,
]


def test_each_operator_has_both_records():
    assert OPERATORS.keys() == NOTATIONS.keys()


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("name", OF_ALGEBRA)
def test_the_stage_knows_the_operator(name, stage):
    for term in examples(name):
        stage(term)


def test_an_operator_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="declared twice"):
        declare(Operator("log", takes({(NUMBER,): NUMBER}), everywhere))


@pytest.fixture
def failing_stages(monkeypatch):
    """Adds a dummy operator, whose true meaning is log(1 + exp(x)), and gives the stages that fail for it."""
    monkeypatch.setitem(oracle._FUNCTIONS, "softplus", lambda x: oracle.mp.log(1 + oracle.mp.exp(x)))

    def fails(stage):
        try:
            stage(*examples("softplus"))
        except (AssertionError, InputError, NoEstimate, NotExportable, NotImplementedError, Rejected):
            return True
        return False

    def add(operator, notation, stages=STAGES):
        monkeypatch.setitem(OPERATORS, "softplus", operator)
        monkeypatch.setitem(NOTATIONS, "softplus", notation)
        domain.cache_clear()
        valid.cache_clear()
        _compiled.cache_clear()
        return set(filter(fails, stages))

    return add


SOFTPLUS = Operator(
    "softplus",
    takes({(NUMBER,): NUMBER}),
    everywhere,
    definition=lambda t, x: equal(t, log(exp(x) + 1)),
    derivative=lambda t, dx: (dx / (exp(-t.args[0]) + 1), []),
    enclosure=lambda bits, x: intervals.log(bits, intervals.exp(bits, x) + Interval.of(1)),
    values=Values.TRANSCENDENTAL,
)
NOTATION = Notation(calls=("softplus",), takes="one number", estimate=lambda m, x: m.log(1 + m.exp(x)))
COQ = {coq_statement, coq_checker}


def test_an_operator_with_empty_records_fails(failing_stages):
    failing = failing_stages(Operator("softplus", SOFTPLUS.signature, everywhere), Notation())
    assert failing == {printed_and_parsed, typeset, point_evaluation, enclosure, floats, *COQ}  # elsewhere, an atom


def test_two_full_records_leave_only_coq_to_be_taught(failing_stages):
    assert failing_stages(SOFTPLUS, NOTATION) == COQ


@pytest.mark.parametrize(
    ("mistake", "stage"),
    [
        ({"domain": lambda x: [x > 0]}, domain_conditions),
        ({"definition": lambda t, x: t < x}, defining_fact),
        ({"derivative": lambda t, dx: (dx, [])}, differentiation),
        ({"enclosure": intervals.exp}, point_evaluation),
        ({"enclosure": lambda bits, x: SOFTPLUS.enclosure(bits, Interval.of(x.low))}, enclosure),
        ({"exact": {Fraction(0): 1}.get}, normal_form),
        ({"values": Values.INTEGER}, smt),
        ({"values": Values.ALGEBRAIC, "definition": None}, smt),
    ],
)
def test_a_mistake_in_a_record_is_found(failing_stages, mistake, stage):
    assert failing_stages(replace(SOFTPLUS, **mistake), NOTATION, [stage])
