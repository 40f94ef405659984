"""Statements: relations, membership, connectives and quantifiers, and the terms that hold one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, pairwise

from ...kernel.formulas import ANY_SIGN, SIGNS_OF
from ...kernel.terms import RELATIONS, TRUTH, VECTOR
from ..elaborator import CONSTANTS
from ..surface import Expression, Kind
from .folds import Fold, is_own_sort, is_whole, minimiser_in, variable_of
from .functions import set_of, varied
from .grammar import Node
from .indices import COUNTERS
from .names import symbol_of
from .operands import Operand, binder, call, chain, of_sort, plus, repeated
from .products import surely_a_vector
from .quantifiers import Binding, Quantified, Variable, name_of, quantified
from .ranges import Range, range_of
from .reader import Reader
from .source import Source
from .unsupported import IDENTITY, MATRIX

_ORDERS = ("succeq", "preceq")
_INTERVALS = ("()", "[]", "(]", "[)")
_LATTICE = {"wedge": ("and", "min"), "vee": ("or", "max")}
_OF_EVENTS = {"cap": "and", "cup": "or"}
_BRACKETS = ("()", "[]", "{}", "\\{\\}")


def statement(reader: Reader, node: Node) -> Operand:
    """One with commas or quantifiers."""
    if whole := quantified(node):
        _check_reach(reader, whole)
        return _quantify(reader, whole.body, whole.quantifiers)
    if any(part.kind == "FORALL" for part in node.parts):
        cause = r"a quantifier needs a rising range such as t = 1, ..., T, or variables as in \forall x, y \in K"
        raise reader.source.error(cause, node.start)
    *names, last = node.parts[::2]
    member, *rest = last.items("chain")
    shares = len(rest) == 2 and rest[0].text == "in" and all(part.text == "," for part in node.parts[1::2])
    if not shares or not all(map(symbol_of, (*names, member))):
        raise reader.source.error(
            f"unexpected '{node.parts[1].text}'; give each relation by itself", node.parts[1].start
        )
    copies = len(names) + 1
    return call("and", *(repeated(reader.source, relation(reader, (x, *rest)), copies) for x in (*names, member)))


# Quantifiers


def _check_reach(reader: Reader, whole: Quantified) -> None:
    """A quantifier takes in every part of a connective. The part furthest from it must have its variable."""
    signs, body = {sign for sign, _ in whole.quantifiers}, whole.body
    if whole.is_postfix and len(signs) > 1:
        advice = "put the quantifiers first, in order"
        raise reader.source.ambiguous(body.start, body.end, "one value for all", "a value for each", advice)
    connectives = {part.text for part in body.items("logic") if part.kind == "CONNECTIVE"}
    if connectives and not (whole.is_postfix and (signs, connectives) == ({"forall"}, {"implies"})):
        furthest = next(x for x in body.parts[:: 1 if whole.is_postfix else -1] if x.kind != "NOT")
        if furthest.names().isdisjoint(name_of(binding) for _, binding in whole.quantifiers):
            advice = "put brackets around what the quantifier takes in"
            raise reader.source.ambiguous(body.start, body.end, "all under the quantifier", "only a part", advice)


def _quantify(reader: Reader, body: Node, quantifiers: Sequence[tuple[str, Binding]]) -> Operand:
    if not quantifiers:
        return reader.translate(body)
    (sign, first), *rest = quantifiers
    if isinstance(first, Range):
        if first.index in reader.vocabulary.not_numbers:
            raise reader.source.error(
                f"'{first.index}' is no integer; give it a quantifier of its own", first.first.start
            )
        return reader.ranged(sign, _quantify(reader.over(first), body, rest), first)
    group, names, pairs = [first], list[Operand](), []
    while rest and rest[0][0] == sign and isinstance(following := rest[0][1], Variable):
        group, rest = [*group, following], rest[1:]
    for variable in group:
        names.append(name := variable_of(reader, variable))
        reader = reader.with_variable(name.text)
        pairs += [(name, condition) for condition in _conditions(reader, name, variable)]
    inside, conditions = _quantify(reader, body, rest), [condition for _, condition in pairs]
    for name in (name for name in names if name.text not in inside.tree.names()):
        raise reader.source.error(f"the statement does not have the variable {name.text} by itself", name.tree.start)
    for name, condition in pairs:
        _check_other_side(reader, name, condition, inside)
    inside = call("not", inside) if sign == "exists" else inside
    whole = binder("all", call("implies", _all_of(conditions), inside) if conditions else inside, *names)
    return call("not", whole) if sign == "exists" else whole


def _check_other_side(reader: Reader, name: Operand, condition: Operand, inside: Operand) -> None:
    """An assumption "for all a <= b" is about every b too, if nothing else in the claim speaks of b."""
    relation = condition.tree
    if len(relation.signs) != 1 or relation.signs[0] not in RELATIONS:
        return
    other = relation.operands[1]
    if other.is_name() and other.symbol in inside.tree.free_names() - {name.text, *CONSTANTS}:
        readings = f"for every {other.text} too", f"for one {other.text}"
        advice = rf"give {other.text} a quantifier of its own, or assume something else of it"
        refusal = reader.source.ambiguous(name.tree.start, other.span.end if other.span else 0, *readings, advice)
        reader.vocabulary.provided(lambda shown: other.symbol not in shown.only_in_one_assumption, refusal)


def _conditions(reader: Reader, name: Operand, variable: Variable) -> list[Operand]:
    vocabulary, node = reader.vocabulary, variable.condition or variable.node
    sign, region = (node.parts[1].text, node.parts[2]) if variable.condition else ("", node)
    if name.text in vocabulary.random - vocabulary.sequences:
        other = f"an event about the random {name.text}" if variable.is_appended else "for every such random variable"
        advice = "give a variable another letter than a random name, and end a quantifier with a colon"
        raise reader.source.ambiguous(node.start, node.end, "for every such value", other, advice)
    if sign == "in" and is_own_sort(reader, name, region):
        return []
    if name.text in COUNTERS - vocabulary.integers - vocabulary.vectors:
        is_real = name.text in ("r", "s", "t", "tau") and sign in ("in", ">") and not region.names()
        if not is_real:
            advice = rf"list {name.text} under 'integers', or use another letter for a real"
            raise reader.source.ambiguous(node.start, node.end, "for whole numbers", "for all reals", advice)
    if sign == "in" and name.text in vocabulary.integers and _is_unit_interval(region):
        advice = rf"{name.text} is listed under 'integers', so use another letter for a real"
        raise reader.source.ambiguous(node.start, node.end, "for whole numbers", "for all reals", advice)
    if not sign:
        if name.vector and vocabulary.sets:
            advice = rf"write {name.text} \in \mathbb{{R}}^d, or name the set"
            raise reader.source.ambiguous(
                node.start, node.end, "all vectors", f"those in {min(vocabulary.sets)}", advice
            )
        return []
    if variable.is_appended and not name.vector:
        readings = f"for every such {name.text}", f"a condition on the claim's own {name.text}"
        refusal = reader.source.ambiguous(
            node.start, node.end, *readings, "repeat the quantifier, or assume it by itself"
        )
        vocabulary.provided(lambda shown: name.text not in shown.free_names, refusal)
    condition = reader.translate(node)
    return [] if condition.tree.signs == ("in",) and condition.tree.operands[1].is_name("space") else [condition]


def _is_unit_interval(region: Node) -> bool:
    return region.text in _INTERVALS and [end.text for end in region.parts] == ["0", "1"]


# Connectives


def logic(reader: Reader, parts: Sequence[Node]) -> Operand:
    """An arrow binds most loosely, and "not" most tightly."""
    signs = [at for at, part in enumerate(parts) if part.kind == "CONNECTIVE"]
    if not signs:
        return reduce(lambda inside, _: call("not", inside), parts[:-1], _truth(reader, parts[-1]))
    for at in (at for at in signs if parts[at].text in _LATTICE):
        _check_lattice(reader, *parts[at - 1 : at + 2])
    for at in (at for at in signs if parts[at].text in _OF_EVENTS):
        if any(side.kind == "chain" for side in (parts[at - 1], parts[at + 1])):
            cause = r"this joins events, each in brackets as in \{X > a\}; claims have no operations on sets of vectors"
            raise reader.source.error(cause, parts[at].start)
    signs = [at for at in signs if parts[at].text in ("implies", "iff", "mapsto")] or signs
    names = [_OF_EVENTS.get(sign, _LATTICE.get(sign, (sign,))[0]) for sign in (parts[at].text for at in signs)]
    if len(set(names)) > 1 or (len(names) > 1 and names[0] not in ("and", "or")):
        readings = "the first connective inside the second", "the second inside the first"
        raise reader.source.ambiguous(parts[0].start, parts[-1].end, *readings, "use brackets")
    if names == ["mapsto"]:
        return _function(reader, parts)
    sides = [logic(reader, parts[start + 1 : end]) for start, end in pairwise([-1, *signs, len(parts)])]
    if names in (["implies"], ["iff"]):
        _check_one_outcome(reader, parts, [side.tree for side in sides])
    for side, later in combinations(sides, 2) if parts[signs[0]].text in _OF_EVENTS else ():
        if side.tree.kind is Kind.BINDER and not later.tree.free_names().isdisjoint(side.tree.variables):
            readings = "the last event outside the range", "inside it"
            raise reader.source.ambiguous(parts[0].start, parts[-1].end, *readings, "use brackets, or another letter")
    if names == ["iff"]:
        sides = [repeated(reader.source, side) for side in sides]
        return call("and", call("implies", *sides), call("implies", *reversed(sides)))
    return call(names[0], *sides)


def _check_one_outcome(reader: Reader, parts: Sequence[Node], sides: Sequence[Expression]) -> None:
    """In X ≥ 0 ⇒ E X ≥ 0 a paper means every outcome on the left, and the core syntax just one."""
    is_random = [reader.vocabulary.is_random(side, in_means=False) for side in sides]
    has_means = [any(x.kind is Kind.CALL and x.symbol in ("E", "Var", "P") for x in side.walk()) for side in sides]
    if any(is_random) and any(means and not random for means, random in zip(has_means, is_random, strict=True)):
        readings = "the random side at one outcome", "at every outcome"
        advice = "state a condition on every outcome under 'assume', or as a probability of 1"
        raise reader.source.ambiguous(parts[0].start, parts[-1].end, *readings, advice)


def _check_lattice(reader: Reader, left: Node, sign: Node, right: Node) -> None:
    """Between two numbers, a wedge is their minimum."""
    connective, function = _LATTICE[sign.text]
    sides = [[part.text for part in side.items("chain")[1::2]] for side in (left, right)]
    if all(relations and set(relations) <= set(RELATIONS) for relations in sides):
        advice = rf"write \l{connective} or \{function}, or put each statement in brackets"
        raise reader.source.ambiguous(sign.start, sign.end, f"'{connective}'", f"the {function} of two numbers", advice)


def _function(reader: Reader, parts: Sequence[Node]) -> Operand:
    if len(parts) != 3:
        raise reader.source.error(r"\mapsto stands between variables and a term", parts[0].start)
    names = [variable_of(reader, Variable(node)) for node in (parts[0].parts if parts[0].text == "()" else parts[:1])]
    for name in names:
        reader = reader.with_variable(name.text)
    return replace(binder("fn", reader.translate(parts[2]), *names), vector=False)


def _truth(reader: Reader, node: Node, advice: str = r"for a minimum or a maximum, write \min or \max") -> Operand:
    operand = reader.translate(node)
    if reader.vocabulary.sort_of(operand.tree) != TRUTH:
        raise reader.source.error(f"a statement is needed here; {advice}", node.start)
    return operand


def _all_of(parts: Sequence[Operand]) -> Operand:
    return parts[0] if len(parts) == 1 else call("and", *parts)


# Relations


def relation(reader: Reader, parts: Sequence[Node]) -> Operand:
    signs = [part.text for part in parts[1::2]]
    if signs in (["in"], ["=="]) and (found := minimiser_in(parts[2])):
        return Fold(reader, found[0]).is_attained_at(reader.translate(parts[0]), found[1])
    for sign in (sign for sign in parts[1::2] if sign.text in ("in", "notin")):
        if len(signs) > 1:
            raise reader.source.error("'in' takes an interval here, such as (0, 1], or a set, and no chain", sign.start)
        member = _membership(reader, parts[0], sign, parts[2])
        return member if sign.text == "in" else call("not", member)
    sides = [reader.translate(part) for part in parts[::2]]
    reader.vocabulary.alike.append(frozenset().union(*(side.letters for side in sides)))
    if set(signs).isdisjoint(_ORDERS):
        return chain(sides, signs)
    sides = [repeated(reader.source, side) for side in sides]
    return _all_of([_of_matrices(reader, sign, *pair) for sign, pair in zip(parts[1::2], pairwise(sides), strict=True)])


def _of_matrices(reader: Reader, sign: Node, left: Operand, right: Operand) -> Operand:
    for side in (x for x in (left, right) if not (reader.vocabulary.is_matrix(x.tree) or x.tree.is_number("0"))):
        advice = IDENTITY if "I" in side.tree.names() else MATRIX
        raise reader.source.error(f"this order is one of matrices; {advice}", side.tree.start)
    if sign.text not in _ORDERS:
        return chain([left, right], [sign.text])
    high, low = (left, right) if sign.text == "succeq" else (right, left)
    if high.tree.is_number():
        return call("psd", Operand(Expression(Kind.SIGNED, "-", (low.tree,))))
    return call("psd", high if low.tree.is_number() else plus(high, "-", low))


def _membership(reader: Reader, left: Node, sign: Node, right: Node) -> Operand:
    member, vocabulary = reader.translate(left), reader.vocabulary
    if right.text in _INTERVALS and len(right.parts) == 2:
        return _in_interval(reader, member, sign, right)
    if span := range_of([Node("chain", "", 0, 0, (Node("NAME", "", 0, 0), replace(sign, text="in"), right))]):
        if not is_whole(reader, member.tree):
            raise reader.source.error("a member of a range must be listed under 'integers'", left.start)
        first, last = map(Operand, reader.ranged("forall", member, span).tree.operands[2:])
        return chain([first, member, last], ["<=", "<="])
    surely_a_vector(vocabulary, member)
    if right.kind == "APPLY" and right.parts[0].head.text == "partial":
        scripts = right.parts[0].scripts
        if [(script.kind, len(script.parts)) for script in scripts] not in ([], [("SUB", 1)]):
            raise reader.source.error(r"\partial may have a subscript, and no other script", right.start)
        named = reader.translate(scripts[0].parts[0]) if scripts else None
        return call("subgradient", member, *varied(reader, right.parts[1].bare, named))
    if right.kind == "NUMBERS" and "^" not in right.text:
        cause = "a name is real unless it is listed under 'integers'; remove this, and assume any bound"
        raise reader.source.error(cause, sign.start)
    region = set_of(reader, right)
    if not (member.vector or member.tree.is_number("0")):
        raise reader.source.error("a set holds vectors; list a vector's name under 'vectors'", left.start)
    return chain([member, region], ["in"])


def _in_interval(reader: Reader, member: Operand, sign: Node, interval: Node) -> Operand:
    (low, high), (left, right) = interval.parts, ("<" if end in "()" else "<=" for end in interval.text)
    sides, relations = [member], list[str]()
    if [node.text for node in low.items("sum")] != ["-", "∞"]:
        sides, relations = [reader.translate(low), *sides], [left]
    if [node.text for node in high.items("sum")] not in (["∞"], ["+", "∞"]):
        sides, relations = [*sides, reader.translate(high)], [*relations, right]
    if not relations:
        raise reader.source.error(
            "this says nothing, as every name is real unless it is declared; remove it", sign.start
        )
    return chain(sides, relations)


# Terms that hold a statement


def indicator(reader: Reader, node: Node) -> Operand:
    """Commas in its brackets stand for "and"."""
    sign, inside = node.parts
    if sign.scripts:
        raise reader.source.error("an indicator has its statement in brackets or as a subscript", sign.start)
    while inside.kind == "group" and len(inside.parts) == 1 and inside.text in _BRACKETS:
        inside = inside.parts[0]
    parts = inside.parts if inside.text in _BRACKETS else [inside]
    check_shared_bounds(reader.source, parts)
    advice = "this is read as an indicator, and claims have no vector of ones"
    return call("indicator", _all_of([_truth(reader, part, advice) for part in parts]))


def event(reader: Reader, group: Node) -> Operand:
    """What a probability is of. Commas stand for "and"."""
    while len(group.parts) == 1 and group.parts[0].text in _BRACKETS:
        group = group.parts[0]
    if ";" in group.separators:
        raise reader.source.error("a semicolon may set apart a parameter; join events with commas", group.start)
    for part in group.parts[1:]:
        listed = len(part.items("chain")) == 3 and any(other.kind == "DOTS" for other in group.parts)
        listed = listed or (part.kind == "chain" and not reader.vocabulary.is_random(reader.translate(part).tree))
        if listed or ((span := range_of([part])) and span.index not in reader.vocabulary.random):
            advice = r"write \forall or \exists before a range, or \land before an event"
            raise reader.source.ambiguous(part.start, group.end, "one more event", "the range of an index", advice)
    check_shared_bounds(reader.source, group.parts)
    advice = r"a probability is of one, as in \Pr(X > a), and 'define' may give that a name"
    return _all_of([_truth(reader, part, advice) for part in group.parts])


def check_shared_bounds(source: Source, relations: Sequence[Node]) -> None:
    """`0 < a, b < 1` may bound both names on both sides."""
    for one, other in pairwise(relations if all(len(part.items("chain")) == 3 for part in relations) else ()):
        signs = {one.parts[1].text[0], other.parts[1].text[0]}
        if signs == {"<"} and not one.parts[0].names() and one.parts[2].kind == other.parts[0].kind == "NAME":
            raise source.ambiguous(one.start, other.end, "two relations", "bounds on both names", r"write \land")


def cases(reader: Reader, node: Node) -> Operand:
    """The first row whose condition holds gives the value. Together the rows must plainly leave nothing out."""
    rows: list[list[Node]] = []
    for separator, part in zip(("row", *node.separators), node.parts, strict=True):
        rows += [[]] if separator == "row" else []
        if (separator == "column") != (len(rows[-1]) == 1):
            raise reader.source.error("each case is a value, & and its condition", part.start)
        rows[-1].append(part)
    if len(rows) < 2 or any(len(row) < 2 for row in rows):
        raise reader.source.error("cases need two rows or more, each with a value, & and its condition", node.start)
    stated = rows[:-1] if [part.kind for part in rows[-1][1:]] == ["OTHERWISE"] else rows
    conditions = [_all_of([_truth(reader, part, "a case needs a condition") for part in row[1:]]) for row in stated]
    if stated is rows and not _cover_everything([condition.tree for condition in conditions]):
        cause = r"these cases may leave something out; end them with \text{otherwise}"
        raise reader.source.error(cause, rows[-1][1].start)
    *values, result = (reader.translate(row[0]) for row in rows)
    is_vector = any(value.vector for value in (*values, result))
    for condition, value in reversed(list(zip(conditions, values, strict=False))):
        result = call("cases", condition, value, result)
    return of_sort(result, VECTOR) if is_vector else result


def _cover_everything(conditions: Sequence[Expression]) -> bool:
    """Whether some of them compare the same two terms in every way, or one denies another."""
    signs: dict[tuple[Expression, ...], frozenset[int]] = {}
    for each in conditions:
        if each.kind is Kind.CALL and each.symbol == "not" and each.operands[0] in conditions:
            return True
        if len(each.signs) == 1 and each.signs[0] in RELATIONS:
            signs[each.operands] = signs.get(each.operands, frozenset()) | SIGNS_OF[each.signs[0]]
    return ANY_SIGN in signs.values()
