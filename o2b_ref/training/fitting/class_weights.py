"""The option --class-weight: "balanced", or a weight for some of the classes."""

from dataclasses import dataclass

from ...errors import InputError
from ...messages import quoted, suggestion
from ...solvers.validation import MAX_SCALE
from ..readers.labels import identity


@dataclass(frozen=True)
class ClassWeights:
    """The parsed option. ``given`` holds each class as it was spelled there, and is empty for "balanced"."""

    given: tuple[tuple[str, float], ...]

    @classmethod
    def read(cls, texts: list[str]) -> "ClassWeights":
        if texts == ["balanced"]:
            return cls(())
        given: list[tuple[str, float]] = []
        for text in texts:
            name, _, number = text.rpartition("=")
            try:
                weight = float(number)
            except ValueError:
                name = ""
            if not name:
                raise InputError(f"--class-weight takes either 'balanced' alone or CLASS=WEIGHT, not {quoted(text)}")
            if not 0 <= weight <= MAX_SCALE:
                raise InputError(f"the weight of class {quoted(name)} must be from 0 to {MAX_SCALE:g}, not {number}")
            if any(identity(name) == identity(other) for other, _ in given):
                raise InputError(f"--class-weight names the class {quoted(name)} twice")
            given.append((name, weight))
        return cls(tuple(given))

    def by_place(self, classes: tuple[str, ...]) -> dict[int, float] | str:
        """The weights as ``row_weights`` takes them, for rows labelled with their places in ``classes``."""
        places = {identity(name): place for place, name in enumerate(classes)}
        for name, _ in self.given:
            if identity(name) not in places:
                hint = suggestion(name, classes, "classes")
                raise InputError(f"--class-weight names {quoted(name)}, which is not a class{hint}")
        return {places[identity(name)]: weight for name, weight in self.given} or "balanced"

    def as_json(self) -> dict[str, float] | str:
        return dict(self.given) or "balanced"
