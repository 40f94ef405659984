"""Reads MathML as a person reads print, into core syntax. It sees symbols and their positions, and no grouping."""

from xml.etree import ElementTree

_SPELLED = {"≤": "<=", "≥": ">=", "=": "==", "≠": "!=", "<": "<", ">": ">", "+": "+", "−": "-"}
_RELATIONS = "≤≥=≠<>"
_CLOSING = {"(": ")", "|": "|", "‖": "‖", "⌊": "⌋", "⌈": "⌉", "⟨": "⟩", "{": "}"}
_FENCED = {"(": "", "|": "abs", "‖": "norm", "⌊": "floor", "⌈": "ceil", "⟨": "dot"}
_FUNCTIONS = ("exp", "log", "ln", "max", "min")
_GREEK = {"η": "eta", "π": "pi"}


def read(mathml):
    return _whole(list(ElementTree.fromstring(f"<all>{mathml}</all>")))


def _tag(element):
    return element.tag.rpartition("}")[2]


def _flat(elements):
    """A script hangs on the last symbol before it, whatever the markup groups."""
    for element in elements:
        if _tag(element) in ("math", "mrow"):
            yield from _flat(element)
        elif _tag(element) in ("msub", "msup", "msubsup"):
            yield from _flat(element[:1])
            yield from zip({"msub": "_", "msup": "^", "msubsup": "_^"}[_tag(element)], element[1:], strict=True)
        elif element.get("class") == "o2b-brace":  # a brace and its remark
            yield from _flat(element[:1])
        elif _tag(element) == "mo" and element.text in _FUNCTIONS:
            yield "mi", element
        elif _tag(element) == "mo":
            yield element.text, element
        elif _tag(element) not in ("mspace", "wbr"):
            yield _tag(element), element


def _whole(elements):
    reader = _Reader(elements)
    text = reader.statement()
    assert reader.peek() == "end"
    return text


class _Reader:
    def __init__(self, elements):
        self.tokens = [("end", None), *reversed(list(_flat(elements)))]

    def peek(self):
        return self.tokens[-1][0]

    def take(self, *kinds):
        assert self.peek() in kinds
        return self.tokens.pop()[1]

    def statement(self):
        text = self.sum()
        while self.peek() in _RELATIONS:
            text += f" {_SPELLED[self.tokens.pop()[0]]} {self.sum()}"
        if self.peek() == "∀":
            _, index, _ = self.take("∀"), self.take("mi").text, self.take("=")
            first, _, _, _, last = self.sum(), self.take(","), self.take("…"), self.take(","), self.sum()
            return f"forall({text}, {index}, {first}, {last})"
        return text

    def sum(self):
        text = "" if self.peek() in "+−" else self.product()
        while self.peek() in "+−":
            sign = _SPELLED[self.tokens.pop()[0]]
            text += f"{sign if text or sign == '-' else ''}({self.product()})"
        return text

    def starts_factor(self):
        kind, element = self.tokens[-1]
        return (kind in _FENCED and element.get("form") == "prefix") or kind.startswith("m") or kind == "·"

    def product(self):
        factors = [self.factor()]
        while self.starts_factor():
            if self.peek() == "·":
                self.take("·")
            else:
                assert self.peek() != "mn", "digits would run together"
                assert not (self.peek() == "mfrac" and factors[-1][-1].isdigit()), "it would be a mixed number"
            factors.append(self.factor())
        return "*".join(f"({factor})" for factor in factors)

    def bracketed(self, opening):
        parts = [self.sum()]
        while self.peek() == ",":
            self.take(",")
            parts.append(self.sum())
        self.take(_CLOSING[opening])
        return ", ".join(parts)

    def factor(self):
        kind, element = self.tokens.pop()
        if kind == "munderover":
            index, first = _whole(element[1:2]).split(" == ")
            return f"sum({self.product()}, {index.strip('()')}, {first}, {_whole(element[2:])})"
        if kind == "mi" and element.text in _FUNCTIONS:
            text = f"{element.text}({self.bracketed(self.tokens.pop()[0])})"
            assert self.peek() != "^", "it could be a power of the argument"
        elif kind in _FENCED:
            text = f"{_FENCED[kind]}({self.bracketed(kind)})"
        elif kind == "mfrac":
            text = f"(({_whole(element[:1])})/({_whole(element[1:])}))"
            assert self.peek() != "^", "it could be a power of the numerator"
        elif kind == "msqrt":
            text = f"sqrt({_whole(element)})"
        else:
            assert kind in ("mi", "mn")
            text = _GREEK.get(element.text, element.text)
        if self.peek() == "_":
            text += f"[{_whole([self.take('_')])}]"
        return f"{text}^({_whole([self.take('^')])})" if self.peek() == "^" else text
