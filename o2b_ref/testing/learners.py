"""``check_learner``: an online learner stays in the feasible set, and its regret stays within its bound."""

import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..reference import Problem, bounds
from ..reference.paper.problem import has_subgradient
from ..solvers import validation
from . import failures
from .calls import Misbehaviour, guarded, require_function
from .cases import counted
from .drawing import examples_of
from .failures import CheckFailure
from .games import OPPONENTS, Game, history, regret
from .problems import Quadratic
from .rounding import PRECISIONS, UNIT
from .strategies import problem_specs

PARTS = ("feasibility", "regret")
SHORT_GAMES = (1, 3, 10, 40)
LONG_GAME = 600

# Subgradients here are nearly as long as L allows, so a logarithmic bound has little room to spare.
_TIGHT = [Quadratic(((-9,), (9,)), (-1,), (1,), convexity) for convexity in ("1", "1/100", "100")]


@dataclass(frozen=True)
class _Match:
    problem: Problem
    description: str
    opponent: str
    rounds: int


@dataclass(frozen=True)
class _Violation:
    part: str
    round: int
    predicate: str
    outcomes: list[object]
    error: Exception | None = None


def _logarithmic(game: Game) -> float:
    return float(bounds.log_regret(kappa=game.lipschitz**2 / game.convexity, steps=game.rounds))


def check_learner(
    learner: Callable[[Game], object],
    *,
    regret_bound: Callable[[Game], float] | None = None,
    precision: str = "double",
    problems: Sequence[Problem] | None = None,
    only: str | Iterable[str] | None = None,
    examples: int = 16,
    seed: int = 0,
) -> None:
    """Let an online learner play, and raise `CheckFailure` if it leaves the feasible set or passes its regret bound.

    Parameters
    ----------
    learner : callable
        Takes a `Game`, and calls its ``play`` once in each round.
    regret_bound : callable, optional
        From the `Game` to the regret allowed, by default L²(1 + ln T)/(2ν).
    precision : {"double", "single"}
        The learner's arithmetic, whose rounding is allowed for.
    problems : list of Problem, optional
        They replace the kit's own, and each needs a subgradient.
    only : {"feasibility", "regret"} or a list of them, optional
    examples, seed : int
        How many problems Hypothesis draws, and the seed of those and of the random opponent.

    Examples
    --------
    >>> from o2b_ref.reference import Box, Distribution, mean_estimation
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> check_learner(lambda game: [game.play([0]) for t in range(game.rounds)], problems=[coin], only="feasibility")
    """
    __tracebackhide__ = True
    require_function(learner, "learner")
    require_function(bound := _logarithmic if regret_bound is None else regret_bound, "regret_bound")
    unit = UNIT[validation.choice(precision, "precision", PRECISIONS)]
    parts, (examples, seed) = failures.chosen_parts(only, PARTS), failures.examples_and_seed(examples, seed)

    def judge(match: _Match) -> _Violation | None:
        return _judge(learner, Game(match.problem, match.rounds, match.opponent, seed), bound, parts, unit)

    for match in _matches(problems, examples, seed):
        if violation := judge(match):
            lengths = [*range(1, min(match.rounds, 64)), *range(64, match.rounds, 32)]
            shorter = ((other, judge(other)) for other in (replace(match, rounds=n) for n in lengths))
            match, violation = next(((m, v) for m, v in shorter if v and v.part == violation.part), (match, violation))
            options = {"regret_bound": regret_bound, "precision": precision, "examples": examples, "seed": seed}
            changed = failures.non_default(check_learner, options)
            raise _explained(learner, match, violation, changed, own=problems is not None) from violation.error


def _matches(problems: Sequence[Problem] | None, examples: int, seed: int) -> Iterator[_Match]:
    """Short games on simple problems come first."""
    if problems is None:
        tight = [(spec.problem(), str(spec)) for spec in _TIGHT]
        drawn = sorted(examples_of(problem_specs(), examples, seed), key=lambda spec: len(repr(spec)))
        every = [*tight, *((spec.problem(), str(spec)) for spec in drawn)]
    elif isinstance(problems, Sequence) and problems and all(isinstance(p, Problem) for p in problems):
        if not all(map(has_subgradient, problems)):
            raise InputError("each of the problems needs a subgradient, which is what the learner is told")
        every = tight = [(problem, f"problems[{i}]") for i, problem in enumerate(problems)]
    else:
        raise InputError("problems must be a non-empty list of o2b_ref.reference.Problem")
    for rounds, chosen in [*((rounds, every) for rounds in SHORT_GAMES), (LONG_GAME, tight)]:
        yield from (_Match(problem, text, opponent, rounds) for problem, text in chosen for opponent in OPPONENTS)


def _judge(
    learner: Callable[[Game], object], game: Game, bound: Callable[[Game], float], parts: list[str], unit: float
) -> _Violation | None:
    rounds, longest_step, convexity = game.rounds, game.lipschitz / game.convexity, game.convexity
    diameter, allowed = game.diameter, bound(game) if "regret" in parts else math.inf  # before the learner has the game
    if isinstance(allowed, bool) or not isinstance(allowed, numbers.Real) or math.isnan(allowed):
        raise InputError(f"regret_bound must return a number, not {allowed!r}")
    try:
        with guarded():
            learner(game)
        if len(history(game)) < rounds:
            raise Misbehaviour("rounds", f"stopped after {len(history(game)):,} of {counted(rounds, 'round')}")
    except Misbehaviour as found:
        outcomes = [z for _, z in history(game)]
        return _Violation(parts[0], min(len(outcomes) + 1, rounds), str(found), outcomes, found.error)
    points, outcomes = map(list, zip(*history(game), strict=True))
    nearest = [game.project(w) for w in points]
    # The rounding of one step. In the proof of the logarithmic bound, it costs at most νt·diameter times that.
    rounding = 2 * (len(points[0]) + 8) * unit * (max(math.hypot(*w) for w in nearest) + longest_step)
    for t, (w, inside) in enumerate(zip(points, nearest, strict=True), start=1):
        if "feasibility" in parts and math.dist(w, inside) > rounding:
            predicate = f"played {failures.vector(w)}, but the nearest feasible point is {failures.vector(inside)}"
            return _Violation("feasibility", t, predicate, outcomes[:t])
    if "regret" in parts:
        try:
            suffered = regret(game)
        except OverflowError:
            suffered = math.inf
        if suffered > allowed + convexity * rounds**2 * diameter * rounding:
            predicate = f"has a regret of {suffered:.6g}, above its bound of {float(allowed):.6g}"
            return _Violation("regret", rounds, predicate, outcomes)
    return None


def _explained(
    learner: object, match: _Match, violation: _Violation, options: dict[str, object], own: bool
) -> CheckFailure:
    name, outcomes = failures.name_of(learner, "learner"), violation.outcomes
    shown = [repr(z[0] if isinstance(z, tuple) and len(z) == 1 else z) for z in outcomes[:12]]
    facts = {
        "problem": match.description,
        "game": f"{counted(match.rounds, 'round')}, in which {OPPONENTS[match.opponent]}",
        "z": ", ".join(shown + ["..."] * (len(outcomes) > 12)) or "none yet",
    }
    arguments = [name, failures.keywords(options | {"only": violation.part}), "problems=problems" * own]
    source = failures.snippet("check_learner", [], arguments)
    text = failures.message(f"In round {violation.round:,}, {name} {violation.predicate}", facts, source)
    return CheckFailure(text, violation.part, source, step=violation.round)
