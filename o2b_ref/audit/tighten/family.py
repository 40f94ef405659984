"""A claim with one of its names as a parameter, which gives a claim for each value."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ...claims.claim import Claim
from ...claims.reading import read_claim
from ...errors import InputError
from ...files import Table
from ...kernel.terms import NUMBER, all_of
from ...messages import quoted, suggestion
from .values import written


def _sort_of(name: str, claim: Claim) -> str:
    scope = claim.scope
    sorts = {"a function": scope.functions, "a set": scope.sets, "a norm": scope.norms, "a matrix": scope.matrices}
    sorts |= {"the dimension": {scope.dimension}, "random": scope.random}
    found = (sort for sort, names in sorts.items() if name in names)
    return next(found, "a vector, a sequence or an index")


class Family:
    """The value becomes a definition in the claim's own text, so a certificate says which value it is for."""

    def __init__(self, claim: Claim, name: str) -> None:
        self.claim, self.name = claim, name
        self.integer = name in claim.scope.integers
        self.start: Fraction | None = None
        whole = all_of(*claim.statement.assumptions, claim.conclusion)
        if name in claim.scope.definitions:
            indices, parameters, body = claim.scope.definitions[name]
            if indices or parameters or body.sort != NUMBER or body.free or any(x.name for x in body.walk()):
                raise InputError(f"{quoted(name)} is defined as a formula with variables, so it is not a constant")
            with suppress(ValueError, ZeroDivisionError):
                self.start = Fraction(str(claim.fields.define[name]))
            one, two = (self.at(Fraction(value)).statement for value in (1, 2))
            if one == two:
                raise InputError(f"{quoted(name)} is defined, but the claim does not depend on it")
            if one.assumptions != two.assumptions and any(step.fact for step in claim.steps):
                raise InputError(
                    f"a cited step or its conditions depend on {quoted(name)}, and it is cited for one value only; "
                    "if the fact holds for other values, make the name free and assume its range"
                )
        elif name not in (names := {variable.name for variable in whole.free if variable.sort == NUMBER}):
            if any(part.name == name for part in whole.walk()):
                raise InputError(f"{quoted(name)} is {_sort_of(name, claim)}, so it is not a constant")
            hint = suggestion(name, names | claim.scope.definitions.keys(), "names")
            raise InputError(f"the claim has no constant {quoted(name)}{hint}")

    def at(self, value: Fraction) -> Claim:
        return self._with(written(value))

    def without_derivation(self, claim: Claim) -> Claim | None:
        """The same statement without the author's steps and example, which may suit only their own value."""
        aids = ("example",) if claim.citations else ("example", "step", "use", "with")
        table = {field: value for field, value in claim.table.items() if field not in aids}
        bare = self._read(table)
        return bare if table != claim.table and bare.statement == claim.statement else None

    def _with(self, text: str) -> Claim:
        name, table = self.name, dict(self.claim.table)
        table.pop("expect", None)
        table["id"] = f"{self.claim.id}@{name}={text}"
        defined = table.get("define", {})
        table["define"] = defined | {name: text} if name in defined else {name: text} | defined
        if self.integer:
            table["integers"] = [other for other in table["integers"] if other != name]
        if example := {key: value for key, value in table.pop("example", {}).items() if key != name}:
            table["example"] = example
        return self._read(table)

    def _read(self, table: Table) -> Claim:
        facts = {step.fact.id: step.fact for step in self.claim.steps if step.fact is not None}
        claim = read_claim(table, self.claim.needs.__getitem__, facts.__getitem__)
        return replace(claim, objection=self.claim.objection)
