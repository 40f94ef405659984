"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from dataclasses import dataclass

MAX_VALUE = 1e100  # so that a sum of squares is finite
MISSING = frozenset({"", "?", "-", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "null", "(null)", r"\n"})

_TRUTHS = {"true": "1", "false": "0"}


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[ '’]\d{{3}})+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+"
    return re.compile(
        rf"[-+]?(?:(?:\d+|{grouped})(?:[{decimal}]\d+|\.(?!\d))?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def plain(text: str) -> str:
    """The text with full-width digits, minus signs and spaces in ASCII. Superscripts stay, and are no digits."""
    if text.isascii():
        return text.strip()
    wide = "".join(unicodedata.normalize("NFKC", c) if c.isspace() or "！" <= c <= "～" else c for c in text)
    return wide.replace("−", "-").replace("–", "-").replace("\u200b", "").strip()


def spelling(text: str, decimal: str) -> str | None:
    """The number in Python's spelling, if ``text`` is one with this decimal mark."""
    text = plain(text)
    if not _PATTERNS[decimal].fullmatch(text):
        return _TRUTHS.get(text.lower())
    return re.sub(r"[ '’,]", "", text if decimal == "." else text.replace(".", "").replace(",", "."))


def is_number(text: str) -> bool:
    text = plain(text)
    return bool(_PATTERNS["."].fullmatch(text) or _PATTERNS[","].fullmatch(text)) or text.lower() in _TRUTHS


def fault(text: str) -> str:
    """Why a text that a reader refused cannot be a feature's value."""
    word = plain(text).lower()
    if word in MISSING:
        return "is a missing value; fill it in, or remove the row"
    if word.lstrip("+-") in ("inf", "infinity"):
        return "is not finite"
    if (number := spelling(text, ".")) is not None and abs(float(number)) > MAX_VALUE:
        return f"is past the limit of {MAX_VALUE:g}"
    return "is not a number"


@dataclass(frozen=True)
class NumberFormat:
    """A file's decimal mark. Unless the file or the user has ``settled`` it, the other mark may not group digits."""

    decimal: str = "."
    settled: bool = False

    def read(self, text: str) -> float | None:
        number = spelling(text, self.decimal)
        if number is None or (not self.settled and ("," if self.decimal == "." else ".") in plain(text)):
            return None
        return value if abs(value := float(number)) <= MAX_VALUE else None
