"""Small changes to a module's text: mutmut's operators, and some that drop a condition or take the wrong end."""

import re
from collections import Counter
from dataclasses import dataclass

import libcst as cst
import libcst.matchers as m
from libcst.metadata import ByteSpanPositionProvider, MetadataWrapper
from mutmut.mutation import mutators

# Not mutated: types, the options of decorators, the text of errors, the count of work done, advice, and the wording
# of a witness that classes are not separable.
SKIPPED = (
    m.Annotation()
    | m.Decorator()
    | m.Import()
    | m.ImportFrom()
    | m.FormattedString()
    | m.Expr(m.SimpleString() | m.Call(m.Attribute(attr=m.Name("spend"))))
    | m.Assign([m.AssignTarget(m.Name("__all__") | m.Name("__slots__") | m.Name("_SHOWN"))])
    | m.FunctionDef(m.Name("__repr__") | m.Name("weight") | m.Name("_advice") | m.Name("_spelled"))
    | m.ClassDef(m.Name("Witness") | m.Name("NotSeparableError"))
)
# Nor when to give advice, nor the choice of blocks for a long sum, which decides only how wide its enclosure is.
TUNING = re.compile(
    rb"share = |settled = |advice=|curves = |exact = self|Fraction\(1, 2 \*\* \(4|n > 1 and block|n = n [*+]"
)
# mutmut's other operators put in None or change the case of letters, which gives little but crashes.
BORROWED = {"number", "name", "assignment.augmented", "operator.unary", "operator", "keyword", "if_expression"}
PAIRS = "low high, min max, all any, all_of any_of, equal unequal, floor ceil, YES NO, first last, NUMBER VECTOR"
TWINS = {a: b for pair in PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}
TWINS |= {"positive": "nonnegative", "nonnegative": "number", "proper_fraction": "positive"}
TWINS |= {"FALSE": "TRUE", "ANY_SIGN": "frozenset({0, 1})", "SLACK": "1"}
RELATIONS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
REVERSED = {cst.LessThan: cst.GreaterThan, cst.LessThanEqual: cst.GreaterThanEqual}
REVERSED |= {b: a for a, b in REVERSED.items()}
VARIADIC = {"all_of", "any_of", "max", "min", "maximum", "supposing", "establish", "require_fresh", "suppress"}
WRAPPERS = {"abs", "sqrt", "log", "exp", "valid", "opposite", "negation", "rounded_up", "bounded", "sorted", "reversed"}
WRAPPERS |= {"dict", "set", "implies"}
ORDERED = {"implies", "exceeds", "Interval"}


@dataclass(frozen=True)
class Mutant:
    key: str  # the function and the change, with no line number
    path: str
    function: str
    lines: range  # a test reaches the mutant if it runs one of these
    span: tuple[int, int]
    text: bytes

    def apply(self, source):
        return source[: self.span[0]] + self.text + source[self.span[1] :]


def _without_each(items):
    return ([*items[:i], *items[i + 1 :]] for i in range(len(items)) if len(items) > 1)


def _calls(node):
    name = getattr(node.func, "attr", node.func).value if m.matches(node.func, m.Name() | m.Attribute()) else ""
    if name in VARIADIC:
        yield from (node.with_changes(args=args) for args in _without_each(node.args))
    if name in ("read", "decode") and len(node.args) == 2:  # the sort that is demanded
        yield node.with_changes(args=node.args[:1])
    if name in WRAPPERS and node.args:
        yield _bracketed(node.args[-1].value)
    if name in ORDERED and len(node.args) == 2:
        yield node.with_changes(args=[cst.Arg(arg.value) for arg in node.args[::-1]])


def _bracketed(node):
    plain = node.lpar or m.matches(node, m.Name() | m.Call() | m.Attribute() | m.Subscript())
    return node if plain else node.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])


def _changes(node, parent):
    """What may stand in place of a node, as nodes or as text."""
    for kind, name, operator in mutators.mutation_operators:
        if name in BORROWED and isinstance(node, kind):
            yield from operator(node)
    match node:
        case cst.Integer(value="0") if isinstance(parent, cst.Index):
            pass  # the last of one argument is the first
        case cst.Integer() | cst.Float():
            yield repr(node.evaluated_value - 1).join("()" if node.evaluated_value < 1 else ["", ""])
        case cst.Name(value=name) if name in TWINS and not _is_bound(node, parent):
            yield TWINS[name]
        case cst.SimpleString(evaluated_value=text) if text in RELATIONS:
            yield f'"{RELATIONS[text]}"'
        case cst.ComparisonTarget(operator=operator) if type(operator) in REVERSED:
            yield node.with_changes(operator=REVERSED[type(operator)]())
        case cst.BinaryOperation() | cst.BooleanOperation():
            yield from (node.left, node.right)
        case cst.UnaryOperation(operator=cst.Minus()):
            yield node.expression
        case cst.Tuple() | cst.List() | cst.Set() if not _is_bound(node, parent):
            yield from (node.with_changes(elements=elements) for elements in _without_each(node.elements))
        case cst.Call():
            yield from _calls(node)
        case cst.Expr() | cst.AugAssign() | cst.Raise():
            yield "pass"
            if m.matches(node, m.Raise(m.Call(m.Name("Undecided")))):
                yield node.with_deep_changes(node.exc.func, value="Undefined")
        case cst.MatchCase() if len(parent.cases) > 1:
            yield ""
    if isinstance(parent, cst.If | cst.CompIf) and node is parent.test:
        yield from ("True", "False")
    if isinstance(parent, cst.MatchCase) and node is parent.guard:
        yield "True"


def _is_bound(node, parent):
    return any(getattr(parent, role, None) is node for role in ("target", "name", "keyword"))


def _shared(left, right):
    return next((i for i, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), min(len(left), len(right)))


def _describe(before, old, new, after):
    """The change, cut down to the words that differ, with a few on each side."""
    old, new = (re.findall(r"\w+|[<>=!*/]+|\W", " ".join(text.split())) for text in (old, new))
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    before, after = before + "".join(old[:head]), "".join(old[len(old) - tail :]) + after
    old, new = ("".join(words[head : len(words) - tail]) for words in (old, new))
    old, new = (text if len(text) <= 56 else f"{text[:34]}…{text[-20:]}" for text in (old, new))
    return f"{before[-22:].lstrip()}«{old} → {new}»{after[:16].rstrip()}"


def mutants_of(path, source):
    """Every mutant of a module, constants, decorated functions and lambdas included. `source` is its bytes."""
    wrapper = MetadataWrapper(cst.parse_module(source))
    spans, seen, copies = wrapper.resolve(ByteSpanPositionProvider), {source}, Counter()

    def span(node):
        return spans[node].start, spans[node].start + spans[node].length

    def lines(statement):
        start, end = span(statement)
        if isinstance(getattr(statement, "body", None), cst.IndentedBlock):
            end = span(statement.body.header)[0]
        return range(source.count(b"\n", 0, start) + 1, source.count(b"\n", 0, end) + 2)

    def visit(node, parent, names, statement):
        if m.matches(node, SKIPPED) or isinstance(parent, cst.Raise):
            return
        if node in spans and TUNING.match(source, span(node)[0]):
            return
        if isinstance(node, cst.FunctionDef | cst.ClassDef):
            names = [*names, node.name.value]
        if isinstance(node, cst.BaseSmallStatement | cst.BaseCompoundStatement | cst.MatchCase):
            statement = node
        for change in _changes(node, parent):
            yield node, change, ".".join(names), statement
        for child in node.children:
            yield from visit(child, node, names, statement)

    for node, change, function, statement in visit(wrapper.module, None, [], None):
        start, end = span(node)
        if getattr(node, "lpar", None):  # the brackets are replaced too
            start, end = span(node.lpar[0])[0], span(node.rpar[-1])[1]
            if not isinstance(change, str):
                change = _bracketed(change)
        text = change if isinstance(change, str) else wrapper.module.code_for_node(change).strip()
        start += len(source[start:end]) - len(source[start:end].lstrip())
        before, after = source[:start].rpartition(b"\n")[2], source[end:].partition(b"\n")[0].partition(b"  #")[0]
        label = _describe(before.decode(), source[start:end].decode(), text, after.decode())
        key = f"{path.rpartition('/')[2].removesuffix('.py')}{'.' * bool(function)}{function}: {label}"
        number = f" #{copies[key] + 1}" if copies[key] else ""
        mutant = Mutant(key + number, path, function, lines(statement), (start, end), text.encode())
        if (changed := mutant.apply(source)) not in seen:
            seen.add(changed)
            copies[key] += 1
            yield mutant
