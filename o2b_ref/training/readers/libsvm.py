"""LIBSVM files. Array operations read a regular block; any other goes line by line, which also words the errors."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...messages import quoted
from . import numerals
from .chunks import Chunk, Floats, Integers, factorise
from .libsvm_extensions import KEYWORDS, LABEL_LIST, entry_fault, label_fault, refuse_precomputed_kernel
from .sources import Source

MAX_DIGITS = 15  # of an index, and of a number whose digits a float holds exactly
_WIDEST_LABEL = 64
_POWERS = 10.0 ** np.arange(MAX_DIGITS + 2)
_COMMENT, _QUERY = re.compile(rb"#[^\n]*"), re.compile(rb"(?<=[ \t])qid:[0-9]+(?=\s)")
_TIME = r"\d\d?:\d\d(?:,|$)"  # of day, in a table's cell
_ENTRY = re.compile(
    rf"\s*(?:[^\s,;:]+\s+|{LABEL_LIST}\s+(?!{_TIME}))?(?:qid|{'|'.join(KEYWORDS)}|[-+]?[\d.]+):"
    r"[^\s:,;|]*(?:,\d+)?(?:\s+\S*:|\s*$)"
)
_PAIR = r"\s+(?:qid|\d+):[-+.\deE]+"
_ROW = re.compile(rf"(?:[-+]?[\d.]+|[^\s,;:]+{_PAIR})(?:{_PAIR})+")
_LABEL_WITH_HASH = r"(?m)^[ \t]*[^\s#:]+#\S*(?=[ \t]+\d+:)"  # as in C# 1:1

Bytes = NDArray[np.uint8]


def is_row(line: str) -> bool:
    """Is the line surely a LIBSVM row? A word with a single entry may be a title, such as "Start 9:30"."""
    return _ROW.fullmatch(line.partition("#")[0].strip()) is not None


def looks_like_libsvm(lines: list[str]) -> bool | None:
    """Are these LIBSVM rows? None if no line tells: a lone label is also a table of one column."""
    telling = [line for line in (line.partition("#")[0].strip() for line in lines) if re.search(r"[\s,;|:]", line)]
    if not telling:
        return None
    return is_row(telling[0]) or 2 * sum(bool(_ENTRY.match(line)) for line in telling) >= len(telling)


def _matrix(values: Floats, indices: Integers, starts: Integers) -> sparse.csr_array:
    return sparse.csr_array((values, indices, starts), shape=(len(starts) - 1, int(indices.max(initial=0)) + 1))


def _indices(data: Bytes, starts: Integers, colons: Integers) -> Integers | None:
    widths, indices = colons - starts, np.zeros(len(starts), dtype=np.int64)
    if widths.min(initial=1) < 1 or (widest := int(widths.max(initial=0))) > MAX_DIGITS:
        return None
    for place in range(widest):
        digits = (data.take(colons - 1 - place, mode="clip") - np.uint8(48)) * (widths > place)
        if digits.max() > 9:
            return None
        indices += digits.astype(np.int64) * 10**place
    return indices


def _short_decimals(data: Bytes, starts: Integers, ends: Integers) -> Floats | None:
    """The values if all are short decimals, and otherwise None.

    A whole number of at most 15 digits, divided by a power of ten, is rounded exactly as ``float`` rounds it.
    """
    negative = data[starts] == ord("-")
    starts = starts + negative
    widths = ends - starts
    if widths.min() < 1 or widths.max() > MAX_DIGITS:
        return None
    whole, points, decimals = np.zeros(len(starts)), *np.zeros((2, len(starts)), dtype=np.uint8)
    for place in range(int(widths.max())):
        inside, characters = widths > place, data.take(starts + place, mode="clip")
        digits = characters - np.uint8(48)
        is_digit, is_point = inside & (digits <= 9), inside & (characters == ord("."))
        if ((is_digit | is_point) != inside).any():
            return None
        whole *= is_digit * np.uint8(9) + np.uint8(1)
        whole += digits * is_digit
        decimals += points & is_digit
        points += is_point
    if points.max() > 1 or (points == widths).any():
        return None
    return np.asarray(np.where(negative, -whole, whole) / _POWERS[decimals])


def _any_numbers(data: Bytes, starts: Integers, ends: Integers) -> Floats | None:
    edges = np.zeros(len(data) + 1, dtype=np.int8)
    edges[starts], edges[ends + 1] = 1, -1
    kept = data[edges[:-1].cumsum(dtype=np.int8).view(np.bool_)]  # each value, and the space after it
    try:
        values = np.loadtxt([np.maximum(kept, 32).tobytes().decode()], comments=None, ndmin=1)
    except ValueError:
        return None
    return values if len(values) == len(starts) and (np.abs(values) <= numerals.MAX_VALUE).all() else None


def regular_block(first_line: int, block: bytes) -> Chunk | None:
    """The rows of an ASCII block in which each has a label and rising indices; otherwise None."""
    if b"#" in block and re.search(_LABEL_WITH_HASH.encode(), block):
        return None
    block = _COMMENT.sub(b"", block) if b"#" in block else block
    block = _QUERY.sub(b"", block) if b"qid:" in block else block
    data = np.frombuffer(block, dtype=np.uint8)
    breaks = np.flatnonzero(data == ord("\n"))
    if not block.isascii() or np.count_nonzero(data < 32) != len(breaks) + np.count_nonzero(data == ord("\t")):
        return None
    edges = np.flatnonzero(np.diff(data > 32, prepend=False))
    starts, ends, colons = edges[::2], edges[1::2], np.flatnonzero(data == ord(":"))
    before = np.searchsorted(starts, np.append(-1, breaks), side="right")  # the tokens before each line
    filled = np.flatnonzero(np.diff(before))
    labels, is_entry = before[filled], np.ones(len(starts), dtype=np.bool_)
    is_entry[labels] = False
    if not len(colons) or len(colons) != len(starts) - len(labels):
        return None
    entry_ends, label_widths = ends[is_entry], ends[labels] - starts[labels]
    indices = _indices(data, starts[is_entry], colons)
    if indices is None or (entry_ends - colons).min() < 2 or label_widths.max() > _WIDEST_LABEL:
        return None
    row_starts = np.append(labels - np.arange(len(labels)), len(colons))
    may_fall = np.zeros(len(colons) + 1, dtype=np.bool_)
    may_fall[row_starts] = True
    if not (may_fall[1:-1] | (indices[1:] > indices[:-1])).all():
        return None
    values = _short_decimals(data, colons + 1, entry_ends)
    if values is None and (values := _any_numbers(data, colons + 1, entry_ends)) is None:
        return None
    places = np.arange(label_widths.max())
    letters = data.take(starts[labels][:, None] + places, mode="clip") * (places < label_widths[:, None])
    spellings, codes = np.unique(letters.view(f"S{len(places)}").reshape(-1), return_inverse=True)
    if re.search(b"[,;|]", b"".join(spellings)):
        return None
    return Chunk(_matrix(values, indices, row_starts), first_line + filled, [s.decode() for s in spellings], codes)


def _entry(token: str, source: Source, line: int) -> tuple[int, float]:
    if fault := entry_fault(token):
        raise source.error(fault, line)
    index, colon, text = numerals.plain(token).partition(":")
    if not (colon and index.isascii() and index.isdigit()):
        raise source.error(f"{quoted(token)} is not index:value, with a whole number of 0 or more as the index", line)
    if len(index := index.lstrip("0") or "0") > MAX_DIGITS:
        raise source.error(f"the index in {quoted(token)} is past the limit of {MAX_DIGITS} digits", line)
    if (value := numerals.NumberFormat().read(text)) is None:
        cause = "has a comma, and a LIBSVM file takes a decimal point" if "," in text else numerals.fault(text)
        raise source.error(f"the value in {quoted(token)} {cause if text else 'is missing'}", line)
    return int(index), value


def any_block(first_line: int, block: bytes, source: Source) -> Chunk:
    """The rows of any block, read line by line."""
    entries: list[tuple[int, float]] = []
    starts, lines, labels = [0], [], []
    for line, text in enumerate(source.text(block).split("\n"), first_line):
        start = found.end() if "#" in text and (found := re.match(_LABEL_WITH_HASH, text)) else 0
        if not (tokens := (text[:start] + text[start:].partition("#")[0]).split()):
            continue
        label = "" if ":" in tokens[0] else tokens.pop(0)
        if fault := label_fault(label, has_entries=any(":" in token for token in tokens)):
            raise source.error(fault, line)
        row = sorted(_entry(token, source, line) for token in tokens if not re.fullmatch("qid:[0-9]+", token))
        for (index, _), (following, _) in pairwise(row):
            if index == following:
                raise source.error(f"the index {index} occurs twice", line)
        entries += row
        starts.append(len(entries))
        lines.append(line)
        labels.append(label)
    indices, values = np.array([i for i, _ in entries], dtype=np.int64), np.array([x for _, x in entries], dtype=float)
    X = _matrix(values, indices, np.array(starts))
    return Chunk(X, np.array(lines, dtype=np.int64), *factorise(labels))


def check_sample(lines: list[str], first_line: int, source: Source, *, training: bool) -> None:
    """Refuse a precomputed kernel, which only several of a file's first lines together can show."""
    first = next((text for line in lines if (text := line.partition("#")[0].strip())), "")
    if re.search(r"(?:^|\s)0:", first):
        block = "\n".join([*lines, ""]).encode()
        sample = regular_block(first_line, block) or any_block(first_line, block, source)
        refuse_precomputed_kernel(sample, source, training=training)


def chunks(source: Source, skip_rows: int = 0) -> Iterator[Chunk]:
    for line, block in source.blocks():
        if (skipped := min(skip_rows - line + 1, len(block))) > 0:
            line, block = line + skipped, b"".join(block.split(b"\n", skipped)[skipped:])
        chunk = regular_block(line, block) or any_block(line, block, source)
        if len(chunk.lines):
            yield chunk
