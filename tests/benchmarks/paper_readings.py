"""How the relations in real LaTeX sources are read, each alone and with nothing declared.

    python tests/benchmarks/paper_readings.py FOLDER [read|refused]

FOLDER has one subfolder for each source. The second argument lists the formulas, to hold against their readings.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from o2b_ref.claims.records import from_records
from o2b_ref.claims.translation import translate
from o2b_ref.errors import InputError

DEFINITION = re.compile(r"\\(?:(?:re)?newcommand\*?\s*\{?|def\s*)(\\[A-Za-z]+)\}?\s*(?:\[(\d)\]|((?:#\d)*))\s*(?=\{)")
OPERATOR = re.compile(r"\\DeclareMathOperator\*?\{(\\[A-Za-z]+)\}\{(\w+)\}")
DELIMITER = re.compile(r"\\DeclarePairedDelimiter\{?(\\[A-Za-z]+)\}?\{(.+?)\}\{(.+?)\}")
MATHEMATICS = re.compile(
    r"\$\$(.+?)\$\$|\$([^$]+)\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|\\begin\{(?:equation|align)\*?\}(.+?)\\end\{(?:equation|align)",
    re.DOTALL,
)
RELATION = re.compile(r"[=<>]|\\[lgn]eq?\b")


def argument(text, at):
    """The argument of a macro that starts here, and where it ends."""
    at += len(text[at:]) - len(text[at:].lstrip())
    if text[at : at + 1] != "{":
        token = re.match(r"\\[A-Za-z]+|.?", text[at:])[0]
        return token, at + len(token)
    depth = 0
    for brace in re.compile(r"\\.|[{}]").finditer(text, at):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return text[at + 1 : brace.start()], brace.end()
    return "", len(text)


def macros(text):
    found = {name: (0, rf"\operatorname{{{word}}}") for name, word in OPERATOR.findall(text)}
    found |= {name: (1, f"{left} #1 {right}") for name, left, right in DELIMITER.findall(text)}
    for match in DEFINITION.finditer(text):
        found[match[1]] = int(match[2] or 0) or len(match[3] or "") // 2, argument(text, match.end())[0]
    return found


def expanded(formula, known):
    for _ in range(200):
        call = next((match for match in re.finditer(r"\\[A-Za-z]+", formula) if match[0] in known), None)
        if call is None:
            break
        (count, body), end = known[call[0]], call.end()
        for number in range(1, count + 1):
            value, end = argument(formula, end + formula.startswith("*", end))
            body = body.replace(f"#{number}", f" {value} ")
        formula = f"{formula[: call.start()]} {body} {formula[end:]}"
    return " ".join(formula.split())


def formulas(source):
    files = sorted(path for path in source.rglob("*") if path.suffix in (".tex", ".sty", ".cls"))
    text = re.sub(r"(?<!\\)%.*", "", "\n".join(path.read_text(errors="replace") for path in files))
    known = macros(text)
    written = (expanded(match[match.lastindex], known) for match in MATHEMATICS.finditer(text))
    return [formula for formula in dict.fromkeys(written) if RELATION.search(formula)]


def main(folder, listed=""):
    counts = Counter()
    for source in sorted(path for path in Path(folder).iterdir() if path.is_dir()):
        for formula in formulas(source):
            try:
                table = translate({"id": "c", "show": f"${formula}$"})[0]
                from_records([{"claim": table, "uses": {}, "facts": []}])
                kind, result = "read", f"{table['show']}  {' '.join(table.get('vectors', []))}"
            except InputError as error:
                kind, result = "refused", error.cause
            counts[kind] += 1
            if kind == listed:
                print(f"{formula}  ⟶  {result}")
    print(f"{counts['read']} of {counts.total()} formulas are read")


if __name__ == "__main__":
    main(*sys.argv[1:])
