"""The removal of comments and strings from Coq text."""

import re
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"?|\(\*|\*\)')


@lru_cache(maxsize=128)
def uncommented(coq: str, keep: re.Pattern[str] | None = None) -> str:
    """A space for each comment, except outermost ones that match `keep`, and nothing inside strings.

    As in Coq, comments nest, and a string hides the brackets of a comment, even within one.
    """
    parts, depth, start = [], 0, 0
    for token in _TOKEN.finditer(coq):
        if not depth and token[0] != "*)":
            parts.append(coq[start : token.start()])
            start = token.start()
        if token[0] == "(*":
            depth += 1
        elif token[0] == "*)" and depth:
            depth -= 1
            if not depth:
                comment, start = coq[start : token.end()], token.end()
                parts.append(comment if keep and keep.fullmatch(comment) else " ")
        elif token[0] != "*)" and not depth:
            parts.append('""')
            start = token.end()
    return "".join(parts) + ("" if depth else coq[start:])
