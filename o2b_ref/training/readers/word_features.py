"""A word in its sentence as a row of features. Saved taggers depend on these: a change needs a new ``TEMPLATES``."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from scipy import sparse

TEMPLATES = "words-1"
COUNT = 14  # the features of every word, each with the value 1
ROW_NORM = math.sqrt(COUNT)


def _shape(word: str) -> str:
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word)
    return "".join(kind for kind, _ in groupby(kinds))[:6]


def feature_names(sentence: Sequence[str]) -> Iterator[list[str]]:
    """Beyond the ends of the sentence, the word is empty."""
    words = [unicodedata.normalize("NFC", word) for word in sentence]
    lower, shapes = ["", *(word.lower() for word in words), ""], ["", *map(_shape, words), ""]
    for j in range(1, len(words) + 1):
        word = lower[j]
        yield [
            "bias",
            f"word {word}",
            f"shape {shapes[j]}",
            *(f"suffix{n} {word[-n:]}" for n in (1, 2, 3, 4)),
            *(f"prefix{n} {word[:n]}" for n in (2, 3)),
            f"before {lower[j - 1]}",
            f"after {lower[j + 1]}",
            f"shapes {shapes[j - 1]} {shapes[j]}",
            f"shape-after {shapes[j + 1]}",
            f"suffix-after {lower[j + 1][-3:]}",
        ]


def rows(sentences: Sequence[Sequence[str]], known: dict[str, int], *, learn: bool) -> sparse.csr_array:
    """A feature that is not ``known`` is added to it with ``learn``, and otherwise left out."""
    names = (name for sentence in sentences for row in feature_names(sentence) for name in row)
    places = np.fromiter((known.setdefault(n, len(known)) if learn else known.get(n, -1) for n in names), np.int64)
    found = places >= 0
    starts = np.append(0, found.cumsum())[::COUNT]
    return sparse.csr_array((np.ones(starts[-1]), places[found], starts), shape=(len(starts) - 1, len(known)))
