"""Files that look like LIBSVM data and mean something else. Each is refused by name."""

import re

import numpy as np

from ...messages import quoted
from .chunks import Chunk
from .sources import Source

_NUMBER, _WORD = r"[-+]?\d+(?:\.0+)?", r"[^\W\d][^\s,:]*"
LABEL_LIST = rf"(?:{_NUMBER}(?:[,;|] ?{_NUMBER})+|{_WORD}(?:, ?{_WORD})+)"  # as in 1,2 or sport,news
KEYWORDS = {
    "cost": "SVMlight's cost of a row, which is not supported; a table can have sample weights, for --weight-column",
    "sid": "SVMlight's slack ID, which is not supported",
}
_PRECOMPUTED = "a precomputed kernel in LIBSVM's form is not supported; give the features, and choose a --kernel"
_COMPARED = 50  # rows, in the test for symmetry


def label_fault(label: str, *, has_entries: bool) -> str | None:
    """What a line is, if its first word cannot be one label."""
    if not re.search("[,;|]", label):
        return None
    several = "," in label or re.fullmatch(LABEL_LIST, label)
    if has_entries:
        return f"{quoted(label)} lists several labels, and multi-label rows are not supported" if several else None
    other = ", or a multi-label row" if re.fullmatch(LABEL_LIST, label) else ""
    return f"{quoted(label)} looks like a row of a table{other}, in a file of LIBSVM rows with one label each"


def entry_fault(token: str) -> str | None:
    """What a word is, if it is no index:value but belongs to a known extension."""
    if token == "0:?":
        return f"'0:?' stands for a serial number, and {_PRECOMPUTED}"
    name, colon, _ = token.partition(":")
    return f"{quoted(token)} is {KEYWORDS[name]}" if colon and name in KEYWORDS else None


def refuse_precomputed_kernel(sample: Chunk, source: Source, *, training: bool) -> None:
    """Refuse rows of the form `0:i 1:K(i,1) 2:K(i,2) ...`, where i is the row's serial number.

    Index 0 alone does not show that form. The first rows do, if their serial numbers pick a symmetric matrix from them.
    In training they also do if they count 1, 2, 3, ... and have every index up to at least their number.
    """
    X, count = sample.X, len(sample.lines)
    assert not isinstance(X, np.ndarray)
    starts, lengths = X.indptr[:-1], np.diff(X.indptr)
    if count < 2 or not lengths.all() or X.indices[starts].any():
        return
    serials = X.data[starts]
    if (serials % 1).any() or serials.min() < 1 or serials.max() >= X.shape[1] or len(np.unique(serials)) < count:
        return
    picked = serials[:_COMPARED].astype(np.int64)
    K = np.array([[X[i, j] for j in picked] for i in range(len(picked))])
    symmetric = 2 * np.count_nonzero(K.diagonal()) > len(K) and np.allclose(K, K.T, 1e-4, 1e-9 * np.abs(K).max())
    counted = count > 2 and (serials == np.arange(1, count + 1)).all() and (lengths == X.shape[1]).all()
    if symmetric or (training and counted):
        raise source.error(f"index 0 holds each row's serial number, and {_PRECOMPUTED}", sample.lines[0])
