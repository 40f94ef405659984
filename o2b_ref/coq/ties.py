"""The formulas in proofs/coq/Ties.v, which are generated from the claim files.

A formula stands between `(*< ID: WHAT *)` and `(*>*)`. ID is the id of a claim, or `fact` and that of a fact. WHAT is
`assume`, `show`, `right` (the last side of `show`), or an expression that it has word for word. Each further
`; NAME = EXPRESSION`, or `; NAME` for a defined name, writes that subterm as NAME.

A pin, `(*= ID assumes FORMULA *)`, has a claim's assumptions where its tie models them differently. It is generated and
compared in the same way, but is only a comment to Coq. Each fact is pinned too, as `(*= fact ID says: TEXT *)`.
It also needs a tie, unless its pin has `says in words`. Nothing counts that is inside another comment.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..claims.claim import Claim, Fact
from ..errors import InputError
from ..kernel.terms import Term, all_of
from ..language.elaborator import Scope, parse
from .comments import uncommented
from .conditions import defined_and_true
from .terms import Printer

_SLOT = re.compile(r"\(\*< ([\w -]+): (.*?) \*\)(.*?)\(\*>\*\)", re.DOTALL)
_PIN = re.compile(r"\(\*= ([\w-]+) assumes\s(.*?)\*\)", re.DOTALL)
_QUOTATION = re.compile(r"\(\*= fact ([\w-]+) says( in words)?:\s(.*?)\*\)", re.DOTALL)
_MARK = re.compile(r'\(\*[<>=](?:(?!\(\*|\*\))[^"])*\*\)')
_CORE_SYMBOLS = str.maketrans({"−": "-", "·": "*", "²": "^2"})  # for the formulas in the prose of a fact


@dataclass(frozen=True)
class Slot:
    """One generated formula: the id that it comes from, the part asked for, and the text now in the Coq file."""

    source: str
    request: str
    text: str
    pinned: bool = False

    @property
    def part(self) -> str:
        return self.request.partition("; ")[0]


@dataclass(frozen=True)
class TieTheorem:
    """The generated formulas in a theorem's statement, and its proof."""

    slots: list[Slot]
    proof: str

    def has(self, claim: Claim, part: str) -> bool:
        return any((slot.source, slot.part) == (claim.id, part) for slot in self.slots)

    def uses(self, theorem: str) -> bool:
        return bool(re.search(rf"(?<![\w']){theorem}(?![\w'])", self.proof))


@dataclass(frozen=True)
class Quotation:
    """The statement of a fact as its pin has it. One that is `in_words` has no formula to tie."""

    text: str
    in_words: bool


def quotation(coq: str, fact: Fact) -> Quotation | None:
    """The fact's pin, if it has just one."""
    found = [match for match in _QUOTATION.finditer(uncommented(coq, _MARK)) if match[1] == fact.id]
    return Quotation(" ".join(found[0][3].split()), bool(found[0][2])) if len(found) == 1 else None


def slots(coq: str) -> list[Slot]:
    live = uncommented(coq, _MARK)
    stated = [Slot(match[1], " ".join(match[2].split()), " ".join(match[3].split())) for match in _SLOT.finditer(live)]
    return stated + [Slot(match[1], "assume", " ".join(match[2].split()), pinned=True) for match in _PIN.finditer(live)]


def pinned(coq: str) -> set[str]:
    """The ids of the claims whose assumptions are pinned."""
    return {slot.source for slot in slots(coq) if slot.pinned}


def name_of(item: Claim | Fact, theorem: str) -> str:
    """A claim's tie is named after the claim, and a fact's after the theorem that it names."""
    return f"tie_{item.id.replace('-', '_') if isinstance(item, Claim) else theorem}"


def tie_of(coq: str, tie: str) -> TieTheorem | None:
    """The theorem of that name. The name must occur just once, so that Coq can take it for nothing else."""
    name, live = rf"(?<![\w']){re.escape(tie)}(?![\w'])", uncommented(coq, _MARK)
    found = re.search(rf"\bTheorem\s+{name}(.*?)\.\s(.*?)\b(Qed|Defined|Admitted|Abort|Save)\b", live, re.DOTALL)
    if found is None or found[3] != "Qed" or len(re.findall(name, live)) != 1:
        return None
    return TieTheorem([slot for slot in slots(found[1]) if not slot.pinned], uncommented(found[2]))


def differences(coq: str, sources: Mapping[str, Claim | Fact]) -> Iterator[str]:
    """Each way in which the formulas of the Coq text are not those of the claims and facts."""
    for slot in slots(coq):
        try:
            expected = generate(slot, sources)
        except InputError as error:
            yield f"'{slot.source}: {slot.request}' cannot be generated: {error}"
            continue
        if slot.text != expected:
            yield f"'{slot.source}: {slot.request}' is `{expected}` in the claim file, but `{slot.text}` in Coq"


def generate(slot: Slot, sources: Mapping[str, Claim | Fact]) -> str:
    """The Coq text, in brackets. A conclusion comes with the conditions under which it has a value."""
    if (source := sources.get(slot.source)) is None:
        raise InputError("no claim or fact has that id")
    what, *abbreviations = slot.request.split("; ")
    scope = source.scope if isinstance(source, Claim) else Scope()
    pairs = (abbreviation.partition(" = ") for abbreviation in abbreviations)
    names = {parse(expression or name, scope): Term("real", name=name) for name, _, expression in pairs}
    term = _abbreviated(_part(source, what, scope), names)
    if what == "show":
        term = all_of(*defined_and_true(term))
    written = {each: f"(INR {each.name})" for each in term.free if each.op == "int"}
    return f"({Printer(written | {name: name.name for name in names.values()}).text(term)})"


def _part(source: Claim | Fact, what: str, scope: Scope) -> Term:
    pattern = rf"(?<![\w.]){re.escape(what)}(?!\w|\.\d)"
    if isinstance(source, Fact):
        texts = [re.sub(r"(?<=\d)(?=[a-z])", "*", source.statement.translate(_CORE_SYMBOLS))]
        pattern = rf"(?<![-+*/^])(?<![-+*/^] ){pattern}(?! ?[-+*/^(])"  # a whole side, and not a part of one
    elif what == "assume":
        return all_of(*source.assumptions)
    elif what == "show":
        return source.conclusion
    elif what == "right":
        return (source.conclusion.args[-1] if source.conclusion.op == "and" else source.conclusion).args[1]
    else:
        texts = [source.fields.show, *source.fields.assume, *source.fields.define]
    if not any(re.search(pattern, " ".join(text.split())) for text in texts):
        raise InputError("it does not have that expression")
    return parse(what, scope)


def _abbreviated(term: Term, names: Mapping[Term, Term]) -> Term:
    return names[term] if term in names else term.with_args(*(_abbreviated(arg, names) for arg in term.args))
