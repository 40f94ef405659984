"""The verdicts on a claim or a step, and the kinds of evidence behind them."""

from enum import StrEnum


class Verdict(StrEnum):
    """What is known of a claim or a step. Each member equals the word that reports and JSON show."""

    PROVED = "proved"  # wherever the assumptions are defined and true, so is the conclusion
    CONDITIONAL = "conditional"  # proved, given the steps that cite a fact
    REFUTED = "refuted"  # at some point the assumptions hold and the conclusion is false
    UNDEFINED = "undefined"  # at some point the assumptions hold and the conclusion has no value
    VACUOUS = "vacuous"  # the assumptions hold nowhere
    UNKNOWN = "unknown"
    CITED = "cited"  # only of a step: it is taken from a fact, and not checked

    __repr__ = str.__repr__


class Evidence(StrEnum):
    """What a verdict rests on."""

    CERTIFICATE = "certificate"  # the kernel checked it
    SMT = "smt"  # z3's answer alone

    __repr__ = str.__repr__


OF_A_CLAIM = tuple(verdict for verdict in Verdict if verdict != Verdict.CITED)
BY_A_PROOF = (Verdict.PROVED, Verdict.CONDITIONAL)  # the verdicts of a result that another may use
BY_A_POINT = (Verdict.REFUTED, Verdict.UNDEFINED)  # the verdicts that do not rest on the results that a claim uses
