"""PEGASOS on rows that are given a chunk at a time, with no fixed end, as in ``partial_fit``."""

import hashlib
from dataclasses import replace

import numpy as np
from scipy import sparse

from .. import validation
from ..certificates.certificate import Certificate
from ..certificates.certifier import Certifier
from ..rows import Floats, Rows
from ..settings import Settings
from . import sampling
from .engines import engine_for
from .losses import PegasosLoss
from .run import Run
from .state import UNIFORM, WEIGHTED, State

LEAST_TELLING_CHUNK = 10  # fewer rows may well come again by chance
REMEMBERED_CHUNKS = 10_000
LONGEST_HEAD_START = 10**12  # steps


class Incremental:
    """Each chunk is visited once, in its order. A run that continues a ``state`` has no probabilistic bound."""

    def __init__(self, features: int, settings: Settings, state: State | None = None) -> None:
        self.settings = settings
        self.state = state or State(features + settings.intercept, settings.lam, settings.project)
        self._seen_norm, self._head_start = 0.0, 0
        self._digests: dict[bytes, None] = {}
        self._objection: str | None = None
        if state is not None:
            self._objection = "the run went on after a fit, so its steps are not draws of one kind"
        elif settings.sampling != "one-pass":
            self._objection = "rows given in chunks may repeat; if each is a fresh draw, set sampling='one-pass'"

    @classmethod
    def at(cls, w: Floats, run: Run) -> "Incremental":
        """Goes on from a model that another solver made, as if PEGASOS had stood there for many steps.

        They are at least R²/λ, so that no step moves a margin by more than 1, and the model is not lost at once.
        """
        settings, state = replace(run.settings, tol=None), State(len(w), run.settings.lam, run.settings.project)
        t = max(run.planned, round(min(run.source.row_norm**2 / settings.lam, LONGEST_HEAD_START)))
        state.v[:], state.offsets[UNIFORM], state.offsets[WEIGHTED] = settings.lam * t * w, t * w, t * (t + 1) / 2 * w
        state.scalars["steps"] = state.scalars["folded_at"] = t
        state.enlist(np.flatnonzero(w))
        state.refresh_norm()
        result = cls(len(w) - settings.intercept, settings, state)
        result._head_start = t - run.state.steps
        return result

    @property
    def steps(self) -> int:
        """Those that were really taken."""
        return self.state.steps - self._head_start

    def _note_repeats(self, rows: Rows) -> None:
        if self._objection is None and len(rows) >= LEAST_TELLING_CHUNK:
            # Sorted, so that it also notices a reshuffled epoch. Adding 0.0 ends -0.0.
            probe = np.sin(np.arange(1.0, rows.features + 1))
            digest = hashlib.sha256(np.sort(rows.y * (sparse.csr_array(rows.X) @ probe) + 0.0).tobytes()).digest()
            if digest in self._digests:
                self._objection = "the same chunk of rows was given twice, so the rows are not independent draws"
            if len(self._digests) > REMEMBERED_CHUNKS:  # the first ones notice a new epoch, and the latest a retry
                self._digests.popitem()
            self._digests[digest] = None

    def add(self, chunk: Rows) -> None:
        rows = chunk.with_constant_feature() if self.settings.intercept else chunk
        validation.check_scale(rows.row_norm, self.settings.lam)
        engine = engine_for(PegasosLoss(rows, rows.row_norm), self.settings.backend)
        self._seen_norm = max(self._seen_norm, rows.row_norm)
        self._note_repeats(rows)
        for batches in sampling.in_batches(np.arange(len(rows)), self.settings.batch_size):
            engine.advance(self.state, batches)

    def certificate(self, disorder: str | None) -> Certificate:
        """``disorder`` is what the order of the rows shows against them. A plainer fault is named before it."""
        certifier = Certifier(
            settings=self.settings, planned=None, seen_norm=self._seen_norm, objection=self._objection
        )
        certifier = replace(certifier, objection=certifier.refusal or disorder)
        certificate = certifier.certificate(self.state, "it needs all the rows at once, and they came in chunks")
        return replace(certificate, steps=self.steps)
