"""The encoding that a byte-order mark announces."""

import codecs

_MARKS = (  # the mark of UTF-32 starts with that of UTF-16, so it comes first
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def marked_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, if the bytes start with its mark."""
    return next((name for mark, name in _MARKS if start.startswith(mark)), None)
