"""The boxes that a formula is set from: LaTeX, with what their neighbours and the line breaker must know."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..operators import NOTATIONS

_COMMANDS = {
    "<=": r"\le",
    ">=": r"\ge",
    "==": "=",
    "!=": r"\ne",
    "*": r"\cdot",
    "...": r"\dots",
    "forall": r"\forall",
    "in": r"\in",
    "psd": r"\succeq",
    "partial": r"\partial",
    "nabla": r"\nabla",
    "maps": r"\mapsto",
    "to": r"\to",
    "times": r"\times",
    "top": r"\top",
    "infinity": r"\infty",
    "place": r"{\cdot}",
    "star": "*",
    "prime": r"\prime",
    "given": r"\mid",
    "where": r"\vert",
    "within": r"\subseteq",
    "same_law": r"\overset{d}{=}",
}
FENCES = {
    "round": ("(", ")"),
    "square": ("[", "]"),
    "curly": (r"\{", r"\}"),
    **{name: (f"{pair[0]} ", f"{pair[1]} ") for name, each in NOTATIONS.items() if (pair := each.latex_fences)},
}
ACCENTS = ("bar", "hat", "tilde")
SHRINK = r"\resizebox{\ifdim\width>.85\linewidth.85\linewidth\else\width\fi}{!}"
_HALF_A_LINE = 40  # of print, in characters


@dataclass(frozen=True)
class Box:
    """A line may break before a box that `breaks`. Brackets grow around one that is `tall`.

    It has `bars` if it shows those of an absolute value or a norm, outside any bracket, fraction or root.
    """

    tex: str
    width: int = 1  # in characters, on the high side
    tall: bool = False
    breaks: bool = False
    bars: bool = False


Row = tuple[Box, ...]
THIN, WIDE = Box(r"\,", 0), Box(r"\quad", 0)
INDICATOR = Box(r"\mathbf{1}")


def latex(row: Iterable[Box]) -> str:
    return " ".join(box.tex for box in row)


def printed(row: Row) -> str:
    """LaTeX that may also break after a comma, and between the words of a product, where `\\*` then sets a cross."""
    return latex(row).replace(" , ", r" ,\allowbreak ").replace(f" {THIN.tex} ", rf" {THIN.tex}\* ")


def _fitted(box: Box, style: str = "displaystyle") -> str:
    """LaTeX for a part in which no line can break. It shrinks if it is wider than the line."""
    return box.tex if box.width <= 1.5 * _HALF_A_LINE else rf"{SHRINK}{{$\{style} {box.tex}$}}"


def group(*row: Box) -> Box:
    return Box(
        latex(row), sum(box.width for box in row), any(box.tall for box in row), bars=any(box.bars for box in row)
    )


def numeral(digits: str) -> Box:
    return Box(digits, len(digits))


def word(text: str) -> Box:
    """A name of letters and digits, upright."""
    return Box(rf"\mathrm{{{text}}}", len(text))


def verbatim(text: str) -> Box:
    return Box(rf"\mathtt{{{text}}}".replace("_", r"\_"), len(text))


def blackboard(letter: str) -> Box:
    return Box(rf"\mathbb{{{letter}}}")


def phrase(text: str) -> Box:
    """Words between formulas."""
    return Box(rf"\text{{{text}}}\allowbreak", len(text), breaks=True)


def function(name: str) -> Box:
    return Box(f"\\{name}", len(name))


def operator(name: str) -> Box:
    return Box(_COMMANDS.get(name, name))


def infix(name: str) -> Box:
    return replace(operator(name), width=3, breaks=True)


def listed(rows: Iterable[Row]) -> Row:
    return tuple(box for row in rows for box in (operator(","), *row))[1:]


def fenced(row: Row, kind: str = "round") -> Box:
    inner, (left, right) = group(*row), FENCES[kind]
    bars = kind in ("abs", "norm")
    if bars and inner.bars:  # a bar does not show whether it opens or closes
        inner = fenced(row)
    sizes = (r"\biggl", r"\biggr") if inner.width > _HALF_A_LINE else (r"\left", r"\right")  # \left cannot break
    tex = f"{sizes[0]}{left}{inner.tex}{sizes[1]}{right}" if inner.tall else f"{left}{inner.tex}{right}"
    return Box(tex, inner.width + 2, inner.tall, bars=bars)


def spanning(row: Row, kind: str = "round") -> Row:
    """In round or square brackets, between which a line may break if it is long. They then have a fixed size."""
    inner, (left, right) = group(*row), FENCES[kind]
    if inner.width <= 1.5 * _HALF_A_LINE or not any(box.breaks for box in row[1:]):
        return (fenced(row, kind),)
    size = r"\Big" if inner.tall else r"\big"
    first, *rest = (replace(box, bars=False) for box in row)
    return (Box(f"{size}l{left}"), replace(first, breaks=False), *rest, Box(f"{size}r{right}"))


def fraction(above: Row, below: Row) -> Box:
    top, bottom = group(*above), group(*below)
    return Box(rf"\frac{{{_fitted(top)}}}{{{_fitted(bottom)}}}", top.width + bottom.width, tall=True)


def root(row: Row) -> Box:
    inner = group(*row)
    return Box(rf"\sqrt{{{_fitted(inner)}}}", inner.width, inner.tall or "^" in inner.tex)


def scripted(base: Box, below: Row = (), above: Row = ()) -> Box:
    scripts = [(mark, group(*row)) for mark, row in (("_", below), ("^", above)) if row]
    tex = base.tex + "".join(f"{mark}{{{_fitted(script, 'scriptstyle')}}}" for mark, script in scripts)
    return replace(base, tex=tex, width=group(base, *below, *above).width)


def large(name: str, below: Row, above: Row = ()) -> Box:
    """An operator with its limits, such as a sum or a supremum."""
    limits = f"_{{{latex(below)}}}" + (f"^{{{latex(above)}}}" if above else "")
    return Box(f"\\{name}{limits}", 1 + group(*below, *above).width, tall=True)


def table(environment: str, rows: Sequence[Sequence[Row]]) -> Box:
    lines = r" \\ ".join(" & ".join(map(_cell, row)) for row in rows)
    width = max(sum(group(*cell).width + 2 for cell in row) for row in rows)
    return Box(_fitted(Box(rf"\begin{{{environment}}} {lines} \end{{{environment}}}", width)), width, tall=True)


def _cell(row: Row) -> str:
    """Braces keep a leading bracket from being taken for an option of the line break."""
    return f"{{{latex(row)}}}" if row[0].tex.startswith("[") else latex(row)


def accented(base: Box, accent: str) -> Box:
    return replace(base, tex=f"\\{accent}{{{base.tex}}}")


def underbraced(row: Row, remark: Row) -> Box:
    inner = group(*row)
    return replace(inner, tex=rf"\underbrace{{{inner.tex}}}_{{{latex(remark)}}}")
