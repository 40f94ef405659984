"""The pieces of a formula. Each is built as LaTeX and as MathML at once, so the two cannot differ in structure."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape

_OPERATORS = {
    "<=": (r"\le", "≤"),
    ">=": (r"\ge", "≥"),
    "==": ("=", "="),
    "!=": (r"\ne", "≠"),
    "-": ("-", "−"),
    "*": (r"\cdot", "⋅"),
    "...": (r"\dots", "…"),
    "forall": (r"\forall", "∀"),
    "sum": (r"\sum", "∑"),
    "star": ("*", "∗"),
    "prime": (r"\prime", "′"),
}
_FENCES = {
    "round": ("(", ")", "()"),
    "square": ("[", "]", "[]"),
    "curly": (r"\{", r"\}", "{}"),
    "abs": (r"\lvert ", r"\rvert ", "||"),
    "norm": (r"\lVert ", r"\rVert ", "‖‖"),
    "dot": (r"\langle ", r"\rangle ", "⟨⟩"),
    "floor": (r"\lfloor ", r"\rfloor ", "⌊⌋"),
    "ceil": (r"\lceil ", r"\rceil ", "⌈⌉"),
}
ACCENTS = {"bar": "¯", "hat": "ˆ", "tilde": "˜"}
_HALF_A_LINE = 40  # of print, in characters


@dataclass(frozen=True)
class Box:
    """A line may break before a box that `breaks`. Brackets grow around one that is `tall`.

    It has `bars` if it shows those of an absolute value or a norm, outside any bracket, fraction or root.
    """

    tex: str
    xml: str
    tall: bool = False
    breaks: bool = False
    bars: bool = False


Row = tuple[Box, ...]
THIN = Box(r"\,", '<mspace width="0.17em"/>')
WIDE = Box(r"\quad", '<mspace width="1em"/>')


def latex(row: Iterable[Box]) -> str:
    return " ".join(box.tex for box in row)


def printed(row: Row) -> str:
    """LaTeX that may also break after a comma, and between the words of a product, where `\\*` then sets a cross."""
    return latex(row).replace(" , ", r" ,\allowbreak ").replace(f" {THIN.tex} ", rf" {THIN.tex}\* ")


def _width(box: Box) -> int:
    """In characters, on the high side."""
    return len(re.sub("<[^>]*>", "", box.xml)) + 2 * box.xml.count('form="infix"')


def _fitted(box: Box, style: str = "displaystyle") -> str:
    """LaTeX for a part in which no line can break. It shrinks if it is wider than the line."""
    if _width(box) <= 1.5 * _HALF_A_LINE:
        return box.tex
    return rf"\resizebox{{\ifdim\width>.85\linewidth.85\linewidth\else\width\fi}}{{!}}{{$\{style} {box.tex}$}}"


def mathml(row: Row) -> str:
    """Browsers do not break a line inside a <math> element, so each piece between possible breaks is one."""
    pieces: list[str] = []
    for box in row:
        if box.breaks or not pieces:
            pieces.append("")
        pieces[-1] += box.xml
    start = '<math xmlns="http://www.w3.org/1998/Math/MathML" displaystyle="true">'
    return "<wbr/>".join(f"{start}{piece}</math>" for piece in pieces)


def group(*row: Box) -> Box:
    xml = row[0].xml if len(row) == 1 else f"<mrow>{''.join(box.xml for box in row)}</mrow>"
    return Box(latex(row), xml, any(box.tall for box in row), bars=any(box.bars for box in row))


def numeral(digits: str) -> Box:
    return Box(digits, f"<mn>{digits}</mn>")


def letter(character: str, tex: str, *, upright: bool = False) -> Box:
    return Box(tex, f'<mi mathvariant="normal">{character}</mi>' if upright else f"<mi>{character}</mi>")


def word(text: str) -> Box:
    """A name of letters and digits, upright."""
    return letter(text, rf"\mathrm{{{text}}}", upright=len(text) == 1)


def verbatim(text: str) -> Box:
    return Box(rf"\mathtt{{{text}}}".replace("_", r"\_"), f'<mtext class="o2b-verbatim">{escape(text)}</mtext>')


def phrase(text: str) -> Box:
    """Words between formulas. MathML drops an ordinary space at either end."""
    return Box(rf"\text{{{text}}}\allowbreak", f"<mtext>{text.replace(' ', '&#160;')}</mtext>", breaks=True)


def function(name: str) -> Box:
    return Box(f"\\{name}", f"<mi>{name}</mi>")


def operator(name: str, form: str = "") -> Box:
    tex, character = _OPERATORS.get(name, (name, escape(name)))
    return Box(tex, f'<mo form="{form}">{character}</mo>' if form else f"<mo>{character}</mo>")


def infix(name: str) -> Box:
    return replace(operator(name, "infix"), breaks=True)


def listed(rows: Iterable[Row]) -> Row:
    return tuple(box for row in rows for box in (operator(","), *row))[1:]


def fenced(row: Row, kind: str = "round") -> Box:
    inner, (left, right, characters) = group(*row), _FENCES[kind]
    bars = kind in ("abs", "norm")
    if bars and inner.bars:  # a bar does not show whether it opens or closes
        inner = fenced(row)
    sizes = (r"\biggl", r"\biggr") if _width(inner) > _HALF_A_LINE else (r"\left", r"\right")  # \left cannot break
    tex = f"{sizes[0]}{left}{inner.tex}{sizes[1]}{right}" if inner.tall else f"{left}{inner.tex}{right}"
    rigid = "" if inner.tall else ' stretchy="false"'
    opening, closing = (
        f'<mo form="{form}"{rigid}>{character}</mo>'
        for form, character in zip(("prefix", "postfix"), characters, strict=True)
    )
    return Box(tex, f"<mrow>{opening}{inner.xml}{closing}</mrow>", inner.tall, bars=bars)


def fraction(above: Row, below: Row) -> Box:
    top, bottom = group(*above), group(*below)
    return Box(rf"\frac{{{_fitted(top)}}}{{{_fitted(bottom)}}}", f"<mfrac>{top.xml}{bottom.xml}</mfrac>", tall=True)


def root(row: Row) -> Box:
    inner = group(*row)
    return Box(rf"\sqrt{{{_fitted(inner)}}}", f"<msqrt>{inner.xml}</msqrt>", inner.tall or "^" in inner.tex)


def scripted(base: Box, below: Row = (), above: Row = ()) -> Box:
    if not below and not above:
        return base
    scripts = [(mark, group(*row)) for mark, row in (("_", below), ("^", above)) if row]
    tag = "m" + "sub" * bool(below) + "sup" * bool(above)
    tex = base.tex + "".join(f"{mark}{{{_fitted(script, 'scriptstyle')}}}" for mark, script in scripts)
    xml = f"<{tag}>{base.xml}{''.join(script.xml for _, script in scripts)}</{tag}>"
    return Box(tex, xml, base.tall, bars=base.bars)


def summation(below: Row, above: Row) -> Box:
    sign, first, last = operator("sum"), group(*below), group(*above)
    tex = f"{sign.tex}_{{{first.tex}}}^{{{last.tex}}}"
    return Box(tex, f"<munderover>{sign.xml}{first.xml}{last.xml}</munderover>", tall=True)


def accented(base: Box, accent: str) -> Box:
    mark = f'<mo stretchy="false">{ACCENTS[accent]}</mo>'
    return Box(f"\\{accent}{{{base.tex}}}", f'<mover accent="true">{base.xml}{mark}</mover>', base.tall)


def underbraced(row: Row, remark: Row) -> Box:
    inner, below = group(*row), group(*remark)
    brace = f'<mrow class="o2b-braced">{inner.xml}</mrow>'  # a border, as Chromium stretches ⏟ to the wrong width
    xml = f'<munder>{brace}<mrow class="o2b-remark">{below.xml}</mrow></munder>'
    return Box(rf"\underbrace{{{inner.tex}}}_{{{below.tex}}}", xml, inner.tall, bars=inner.bars)
