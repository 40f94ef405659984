"""A typeset formula as MathML, converted from its LaTeX."""

import re

from latex2mathml.converter import convert

from .boxes import FENCES, SHRINK, Box, Row, latex

_OPENING, _CLOSING = ("|".join(re.escape(pair[side].strip()) for pair in FENCES.values()) for side in (0, 1))
# Each bracket, in the order of its element. Only one that LaTeX would size may stretch.
_FENCE = re.compile(rf"(\\left|\\right|\\bigg[lr])?(?:{_OPENING}|{_CLOSING})|(\\begin\{{cases)")
_LONE = re.compile(r"\\([Bb]ig)([lr])([][()])")  # a bracket whose partner may be on another line
# From LaTeX for paper to LaTeX for a browser.
_REWRITES = {
    re.escape(SHRINK) + r"|\$(?:\\(?:display|script)style)?|\\allowbreak": "",
    rf"(?:\\left|\\biggl)?({_OPENING})": r"\\left\1",  # so that a bar says whether it opens or closes
    rf"(?:\\right|\\biggr)?({_CLOSING})": r"\\right\1",
    r"\\[A-Z][a-z]+|\\kappa": r"\\mathrm{\g<0>}",  # the style sheet takes kappa from a text font
    r"\\(?:sum|prod|max|min|sup|inf)(?=_)": r"\g<0>\\limits",
    r"\*": "∗",
}
_FOR_THE_PAGE = {
    'display="inline"': 'displaystyle="true"',
    '<mn mathvariant="bold">1</mn>': "<mn>&#x1D7D9;</mn>",
    "<mi>&#x02AB0;</mi>": "<mo>&#x02AB0;</mo>",
    "<mi>:</mi>": "<mo>:</mo>",
    "<mo>&#x02207;</mo>": '<mi mathvariant="normal">&#x02207;</mi>',
    "<mo>&#x02202;</mo>": '<mi mathvariant="normal">&#x02202;</mi>',
    "<mover>": '<mover accent="true">',
    '<mover accent="true"><mrow><mo>&#x0003D;</mo></mrow>': "<mover><mo>=</mo>",  # the d of equal laws is small
    # The style sheet draws a brace as a border, since Chromium stretches its character to the wrong width.
    "<munder><munder>": '<munder class="o2b-brace">',
    "<mo>&#x23DF;</mo></munder>": "",
}


def mathml(row: Row) -> str:
    """Browsers do not break a line inside a <math> element, so each run between possible breaks is one."""
    runs: list[list[Box]] = []
    for box in row:
        if box.breaks or not runs:
            runs.append([])
        runs[-1].append(box)
    return "<wbr/>".join(map(_element, runs))


def _lone_bracket(size: str, side: str, bracket: str) -> str:
    height, form = "2.2em" if size == "Big" else "1.2em", "prefix" if side == "l" else "postfix"
    return f'<mo form="{form}" stretchy="true" minsize="{height}" maxsize="{height}">{bracket}</mo>'


def _element(run: list[Box]) -> str:
    head, *rest = run
    tex = f"{head.tex} {{{latex(rest)}}}" if head.breaks else latex(run)  # the braces keep a leading minus a prefix
    lone = [_lone_bracket(*found) for found in _LONE.findall(tex)]
    tex = _LONE.sub(r"\\text{@}", tex)
    grows = iter([bool(fence[1] or fence[2]) for fence in _FENCE.finditer(tex.replace(SHRINK, ""))])
    for pattern, replacement in _REWRITES.items():
        tex = re.sub(pattern, replacement, tex)
    xml = convert(tex)
    for old, new in _FOR_THE_PAGE.items():
        xml = xml.replace(old, new)
    xml = re.sub(r'(form="prefix">[^<]*</mo>(?:<mrow>)*<mo)(?=>&#x02212;)', r'\1 form="prefix"', xml)  # as in (-x)
    xml = re.sub('stretchy="true"', lambda found: found[0] if next(grows, True) else 'stretchy="false"', xml)
    for bracket in lone:
        xml = xml.replace("<mtext>@</mtext>", bracket, 1)
    return xml.replace("<mo>", '<mo form="infix">', 1) if head.breaks and head.tex in ("+", "-") else xml
