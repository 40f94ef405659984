"""Correct PEGASOS solvers in several styles, and edits of their source that make them faulty or leave them valid."""

import inspect
import math
from dataclasses import dataclass, field

import numpy as np


def plain(X, y, lam, batches):
    w = np.zeros(X.shape[1])
    for t, batch in enumerate(batches, start=1):
        eta = 1 / (lam * t)
        rows, labels = X[batch], y[batch]
        hit = labels * (rows @ w) < 1
        w = (1 - eta * lam) * w + eta / len(batch) * (labels[hit] @ rows[hit])
        radius, norm = 1 / math.sqrt(lam), np.linalg.norm(w)
        if norm > radius:
            w = w * (radius / norm)
    return w


def lazy(X, y, lam, batches):
    """w = scale·v, with ‖w‖² cached and the average held as offset + weight·v."""
    v, scale, squared = np.zeros(X.shape[1]), 1.0, 0.0
    offset, weight = np.zeros(X.shape[1]), 0.0
    for t, batch in enumerate(batches, start=1):
        weight += scale
        hits = [i for i in batch if y[i] * scale * (X[i] @ v) < 1]
        if t > 1:
            scale, squared = scale * (1 - 1 / t), squared * (1 - 1 / t) ** 2
        for i in hits:
            step = y[i] * X[i] / (lam * t * len(batch))
            squared += 2 * scale * (v @ step) + step @ step
            v, offset = v + step / scale, offset - weight * step / scale
        if squared > 1 / lam:
            scale, squared = scale / math.sqrt(lam * squared), 1 / lam
        if scale < 1e-6:
            v, scale, offset, weight = scale * v, 1.0, offset + weight * v, 0.0
    return scale * v


def summed(X, y, lam, batches):
    """Without projection, in plain Python: w is a sum of rows over λt."""
    total = [0.0] * X.shape[1]
    for t, batch in enumerate(batches.tolist()):
        scores = [sum(a * b for a, b in zip(total, X[i].tolist(), strict=True)) for i in batch]
        for i, score in zip(batch, scores, strict=True):
            if t == 0 or y[i] * score < lam * t:
                total = [a + y[i] * b / len(batch) for a, b in zip(total, X[i].tolist(), strict=True)]
    return [a / (lam * len(batches)) for a in total]


def biased(X, y, lam, batches):
    """With a free intercept."""
    w, b = np.zeros(X.shape[1]), 0.0
    for t, batch in enumerate(batches, start=1):
        pull = y[batch] * (y[batch] * (X[batch] @ w + b) < 1) / (lam * t * len(batch))
        w, b = (1 - 1 / t) * w + pull @ X[batch], b + pull.sum()
        w = w * min(1, 1 / np.sqrt(lam * (w @ w)))
    return w, b


def rbf(u, v):
    return math.exp(-0.5 * np.sum((u - v) ** 2))


def quadratic(u, v):
    return (1 + u @ v) ** 2


def counted(X, y, lam, batches):
    """The kernel form: it counts each row's violations, and does not project."""
    counts, K = np.zeros(len(y)), X @ X.T
    for t, batch in enumerate(batches, start=1):
        scores = K[batch] @ (counts * y) / (lam * t)
        np.add.at(counts, batch[y[batch] * scores < 1], 1 / len(batch))
    c = counts * y / (lam * len(batches))
    return c @ X


def expanded(X, y, lam, batches):
    """The kernel form with projection, on the coefficients."""
    c, K = np.zeros(len(y)), np.array([[quadratic(u, v) for v in X] for u in X])
    for t, batch in enumerate(batches, start=1):
        hits = batch[y[batch] * (K[batch] @ c) < 1]
        c *= 1 - 1 / t
        np.add.at(c, hits, y[hits] / (lam * t * len(batch)))
        c /= math.sqrt(max(1, lam * (c @ K @ c)))
    return c


@dataclass(frozen=True)
class Edited:
    """``base`` with each old text replaced by the new one after it, and the options that declare it."""

    base: object
    edits: tuple[str, ...] = ()
    options: dict = field(default_factory=dict)
    named: str | None = None  # a part of the name that the kit gives to the fault

    def build(self):
        source = inspect.getsource(self.base)
        for old, new in zip(self.edits[::2], self.edits[1::2], strict=True):
            assert old in source, old
            source = source.replace(old, new)
        scope = {"np": np, "math": math, "rbf": rbf, "quadratic": quadratic, "memory": {}}
        exec(source, scope)
        return scope[self.base.__name__]


def edit(base, *edits, named=None, **options):
    return Edited(base, edits, options, named)


START, LOOP, TEST = "w = np.zeros(X.shape[1])", "enumerate(batches, start=1)", "labels * (rows @ w) < 1"
ETA, SHRINK, PULL = "eta = 1 / (lam * t)", "(1 - eta * lam) * w", "(labels[hit] @ rows[hit])"
MEAN, PROJECT, OUTSIDE = "eta / len(batch)", "w = w * (radius / norm)", "norm > radius"
RADIUS, NORM, END = "1 / math.sqrt(lam),", "np.linalg.norm(w)", "return w"
ROWS = "rows, labels = X[batch], y[batch]"
MEAN_OF = (START, f"{START}; seen = [w]", f"{PROJECT}\n", f"{PROJECT}\n        seen.append(w)\n", END)
SINGLE = (START, "X, y, lam = X.astype('f'), y.astype('f'), np.float32(lam); w = np.zeros(X.shape[1], 'f')")
LAZY_MEAN = ("return scale * v", "return (offset + weight * v) / len(batches)")
WITH_ONES = (START, f"X = np.c_[X, np.ones(len(X))]; {START}")
WITH_RBF = ("X @ X.T", "np.array([[rbf(u, v) for v in X] for u in X])", "return c @ X", "return c")
KERNEL_FORM = {"project": False, "kernel": True}


def full_at(slots):
    return "y[batch] * scores < 1]", f"(y[batch] * scores < 1) & (np.count_nonzero(counts) < {slots})]"


VALID = {
    "plain": edit(plain),
    "`<=` at ties": edit(plain, "< 1", "<= 1"),
    "half a subgradient at ties": edit(
        plain, PULL, "((np.sign(1 - labels * (rows @ w)) + 1) / 2 * labels @ rows)", SHRINK, "(t - 1) / t * w"
    ),
    "no projection": edit(plain, OUTSIDE, "False", project=False),
    "a sum of rows": edit(summed, project=False),
    "a lazy scale and a cached norm": edit(lazy),
    "a lazy average": edit(lazy, *LAZY_MEAN, iterate="average"),
    "the average": edit(plain, *MEAN_OF, "return np.mean(seen[:-1], axis=0)", iterate="average"),
    "the shifted average": edit(plain, *MEAN_OF, "return np.mean(seen[1:], axis=0)", iterate="shifted-average"),
    "the weighted average": edit(
        plain, *MEAN_OF, "return np.average(seen[:-1], 0, np.arange(1, len(seen)))", iterate="weighted"
    ),
    "a regularised intercept": edit(plain, *WITH_ONES, intercept="regularised"),
    "a free intercept": edit(biased, intercept="free"),
    "one row a step": edit(plain, ROWS, "(i,) = batch; rows, labels = X[[i]], y[[i]]", batch_size=1),
    "single precision": edit(plain, *SINGLE, precision="single"),
    "single precision, averaged": edit(
        plain, *MEAN_OF, "return sum(seen[:-1]) / len(batches)", *SINGLE, precision="single", iterate="average"
    ),
    "refuses one class": edit(plain, START, f"(_, _) = np.unique(y); {START}"),
    "kernel form, 1/(λt)": edit(counted, **KERNEL_FORM),
    "kernel form, 1/(λ(t − 1))": edit(counted, "(lam * t)", "(lam * max(1, t - 1))", **KERNEL_FORM),
    "an RBF kernel": edit(counted, *WITH_RBF, project=False, kernel=rbf),
    "a quadratic kernel, projected": edit(expanded, kernel=quadratic),
}

# The faults that were found in public code.
PUBLIC = {
    "shrinks only the row's coordinates": edit(
        plain, SHRINK, "np.where(rows.any(0), 1 - eta * lam, 1) * w", named="shrinking only"
    ),
    "projects only the row's coordinates": edit(
        plain, PROJECT, "w[rows.any(0)] *= radius / norm", named="projecting only the"
    ),
    "radius 1/λ": edit(plain, RADIUS, "1 / lam,", named="projection radius"),
    "radius √λ": edit(plain, RADIUS, "math.sqrt(lam),", named="projection radius"),
    "cached norm without the cross term": edit(lazy, "2 * scale * (v @ step) + ", "", named="cached norm"),
    "cached norm not shrunk": edit(lazy, "squared * (1 - 1 / t) ** 2", "squared", named="cached norm"),
    "cached norm stale after projecting": edit(lazy, "squared), 1 / lam", "squared), squared", named="cached norm"),
    "lazy scale left out of the scores": edit(lazy, "y[i] * scale * (", "y[i] * (", named="left out of the scores"),
    "lazy scale never folded in": edit(lazy, "scale < 1e-6", "False", named="underflows"),
    "constant step": edit(plain, ETA, "eta = 0.01", named="constant step"),
    "C in place of λ": edit(plain, START, f"lam = 1 / (lam * len(y)); {START}", named="C mixed"),
    "one step too few": edit(plain, LOOP, "zip(range(1, len(batches)), batches)", named="one step too few"),
    "last row never drawn": edit(plain, LOOP, "enumerate(batches % max(1, len(y) - 1), 1)", named="last row"),
    "new iterate added to the old": edit(plain, f"w = {SHRINK}", f"w += {SHRINK}", named="added to the old"),
    "labels overwritten": edit(plain, END, f"y[y < 0] = 0; {END}", named="labels overwritten"),
    "labels recoded in place": edit(plain, START, f"y[y == 0] = -1; {START}", named="labels overwritten"),
    "kernel: the sampled row's label": edit(
        counted, "K[batch] @ (counts * y)", "y[batch] * (K[batch] @ counts)", named="sampled row's", **KERNEL_FORM
    ),
    "kernel: 1/t missing": edit(counted, "/ (lam * t)", "/ lam", named="1/t missing", **KERNEL_FORM),
    "RBF: the sampled row's label": edit(
        counted,
        *("K[batch] @ (counts * y)", "y[batch] * (K[batch] @ counts)", *WITH_RBF),
        named="sampled row's",
        project=False,
        kernel=rbf,
    ),
}

OTHERS = {
    "step 1/(λ√t)": edit(plain, ETA, "eta = 1 / (lam * t**0.5)", named="step size other"),
    "counter starts at 2": edit(plain, "start=1", "start=2", named="starts at 2"),
    "shrinks only on a violation": edit(plain, SHRINK, "(1 - eta * lam * hit.any()) * w", named="no shrinking"),
    "divides by the violators": edit(plain, MEAN, "eta / max(1, hit.sum())", named="dividing by"),
    "sums the batch": edit(plain, MEAN, "eta", named="dividing by"),
    "drops repeated rows": edit(plain, ROWS, f"batch = np.unique(batch); {ROWS}", named="repeats it"),
    "kernel: `+=` on repeated rows": edit(
        counted,
        *("np.add.at(counts, batch[y[batch] * scores < 1], 1 /", "counts[batch[y[batch] * scores < 1]] += (1 /"),
        named="repeats it",
        **KERNEL_FORM,
    ),
    "margin of 0": edit(plain, "< 1", "<= 0", named="against 0"),
    "label left out of the margin": edit(plain, TEST, "rows @ w < 1", named="label left out"),
    "L1 norm in the projection": edit(plain, NORM, "np.abs(w).sum()", named="wrong norm"),
    "always scales to the radius": edit(plain, OUTSIDE, "norm > 0", named="even from inside"),
    "divides by a zero norm": edit(plain, OUTSIDE, "radius / float(norm) < 1", named="norm of w = 0"),
    "rows overwritten": edit(plain, END, f"X *= y[:, None]; {END}", named="rows overwritten"),
    "draws its own rows": edit(
        plain,
        *(LOOP, "enumerate(memory.setdefault(0, np.random.default_rng(0)).integers(len(y), size=batches.shape), 1)"),
        named="random draws",
    ),
    "starts from the last result": edit(
        plain,
        *(START, "w = memory.get(X.shape[1], np.zeros(X.shape[1]))", END, f"memory[len(w)] = w; {END}"),
        named="earlier calls",
    ),
    "no projection, undeclared": edit(plain, OUTSIDE, "False"),
    "single precision, undeclared": edit(plain, *SINGLE),
    "result rounded to 10 decimals": edit(plain, END, "return w.round(10)"),
    "margin tested after shrinking": edit(plain, TEST, f"labels * (rows @ ({SHRINK})) < 1"),
    "margin below 1 − 1e-9": edit(plain, "< 1", "< 1 - 1e-9"),
    "margin below 1 + 1e-9": edit(plain, "< 1", "< 1 + 1e-9"),
    "absolute margin": edit(plain, TEST, "np.abs(rows @ w) < 1"),
    "1e-12 added to the norm": edit(plain, NORM, f"{NORM} + 1e-12"),
    "projects only past 1.000001 radii": edit(plain, OUTSIDE, "norm > 1.000001 * radius"),
    "projects only in the first 1,000 steps": edit(plain, OUTSIDE, f"{OUTSIDE} and t <= 1000"),
    "step capped at 1e6": edit(plain, ETA, "eta = min(1e6, 1 / (lam * t))"),
    "step kept above 1e-7": edit(plain, ETA, "eta = max(1e-7, 1 / (lam * t))"),
    "subgradient clipped at 1e6": edit(plain, PULL, f"{PULL}.clip(-1e6, 1e6)"),
    "entries below 1e-10 dropped": edit(plain, START, f"X = X * (abs(X) > 1e-10); {START}"),
    "skips a step on zero rows": edit(plain, ROWS, f"{ROWS}\n        if not rows.any(): continue"),
    "skips a step at a tie": edit(plain, ROWS, f"{ROWS}\n        if (labels * (rows @ w) == 1).any(): continue"),
    "labels coded by rank": edit(plain, START, f"y = 2.0 * np.unique(y, return_inverse=True)[1] - 1; {START}"),
    "equal rows merged": edit(
        plain, START, f"_, i, j = np.unique(X, True, True, axis=0); y = y[i][j.ravel()]; {START}"
    ),
    "a batch of m rows taken for all rows": edit(
        plain, ROWS, f"batch = np.arange(len(y)) if len(batch) == len(y) else batch; {ROWS}"
    ),
    "a square X transposed": edit(plain, START, f"X = X.T if len(y) == X.shape[1] > 2 else X; {START}"),
    "row numbers held in a byte": edit(plain, LOOP, "enumerate(batches.astype(np.uint8), 1)"),
    "at most 1,024 features in the norm": edit(plain, NORM, "np.linalg.norm(w[:1024])"),
    "at most 1,024 rows of a batch": edit(plain, ROWS, f"batch = batch[:1024]; {ROWS}"),
    "counter restarts each epoch": edit(plain, ETA, "eta = 1 / (lam * ((t - 1) % len(y) + 1))"),
    "counter stops at 1,000": edit(plain, ETA, "eta = 1 / (lam * min(t, 1000))"),
    "at most 10,000 steps": edit(plain, LOOP, "enumerate(batches[:10_000], 1)"),
    "stops after 1,000 quiet steps": edit(
        plain,
        *(START, f"{START}; seen = 0", f"w = {SHRINK}"),
        f"seen = t if hit.any() else seen\n        if t > seen + 1000: break\n        w = {SHRINK}",
    ),
    "fold forgets the average": edit(lazy, *LAZY_MEAN, "offset + weight * v, 0.0", "offset, 0.0", iterate="average"),
    "average divided by T + 1": edit(plain, *MEAN_OF, "return sum(seen[:-1]) / len(seen)", iterate="average"),
    "free intercept shrunk": edit(biased, "b + pull", "(1 - 1 / t) * b + pull", intercept="free"),
    "free intercept left out of the margin": edit(biased, "@ w + b", "@ w", intercept="free"),
    "regularised intercept left out of the norm": edit(
        plain, *WITH_ONES, NORM, "np.linalg.norm(w[:-1])", intercept="regularised"
    ),
    "half precision, declared single": edit(plain, *SINGLE, END, "return w.astype('e')", precision="single"),
    "single precision: counter restarts at 1,000": edit(
        plain, *SINGLE, ETA, "eta = 1 / (lam * ((t - 1) % 1000 + 1))", precision="single"
    ),
    "kernel: at most 256 support vectors": edit(counted, *full_at(256), **KERNEL_FORM),
    "RBF: at most 64 support vectors": edit(counted, *full_at(64), *WITH_RBF, project=False, kernel=rbf),
    "kernel: 1/T missing from the result": edit(counted, "(lam * len(batches))", "lam", **KERNEL_FORM),
}

FAULTY = PUBLIC | OTHERS
