"""The tables of a claim file as typed records, which msgspec validates. A field that is left out is empty."""

from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from ..errors import InputError
from ..files import Table
from ..messages import quoted, suggestion
from .verdicts import Verdict

# An error says that the field "must be" its description.
Prose = Annotated[str, Meta(description="text in quotes")]
Text = Annotated[str, Meta(pattern=r"\S", description="text in quotes")]
Texts = Annotated[list[str], Meta(description='a list of texts, such as ["a", "b"]')]
Formula = str | int
Formulas = Annotated[dict[str, Formula], Meta(description='a table of formulas in quotes, such as { x = "1/2" }')]
Values = Annotated[
    dict[str, Formula | list[Formula | list[Formula]]],
    Meta(description='a table of values in quotes, such as { x = "1/2", u = ["1", "0"] }'),
]
Signatures = Annotated[dict[str, str], Meta(description='a table of sorts, such as { f = "vector -> real" }')]
Theorem = Annotated[
    str, Meta(pattern=r"(?a)\A[A-Za-z]\w{0,99}\Z", description='the name of a Coq theorem, such as "theorem_2"')
]
DECLARATIONS = ("integers", "vectors", "functions", "sets", "norms", "matrices", "dimension", "random")


class Fields(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename={"with_": "with", "for_": "for"}):
    """A table that may have only the declared fields."""


class FileFields(Fields, frozen=True):
    """A whole file. Its claims and facts are validated one by one, so that an error can name its place."""

    title: Prose = ""
    source: Prose = ""
    note: Prose = ""
    repair: Prose = ""
    include: Texts = []
    define: Formulas = {}
    fact: Annotated[list[Table], Meta(description="tables headed [[fact]]")] = []
    setting: Annotated[list[Table], Meta(description="tables headed [[setting]]")] = []
    claim: Annotated[list[Table], Meta(description="tables headed [[claim]]")] = []


class FactFields(Fields, frozen=True):
    """A fact, as a certificate states it."""

    id: Text
    statement: Text
    source: Prose = ""


class FileFactFields(FactFields, frozen=True):
    """A `[[fact]]`."""

    coq: Theorem = ""


class StepFields(Fields, frozen=True):
    """A `[[claim.step]]`."""

    show: Text = ""
    when: Text = ""
    use: Text = ""
    with_: Formulas = {}
    cite: Text = ""
    needs: Texts = []
    solve: Text = ""
    for_: Text = ""
    simplify: Text = ""
    note: Prose = ""

    @property
    def formulas(self) -> dict[str, str]:
        """The formulas that are given, by the name of their field."""
        texts = {"when": self.when, "show": self.show, "solve": self.solve, "for": self.for_, "simplify": self.simplify}
        return {name: text for name, text in texts.items() if text}


class SharedFields(Fields, frozen=True, kw_only=True):
    """What a claim and a setting both have."""

    id: Text
    title: Prose = ""
    source: Prose = ""
    note: Prose = ""
    integers: Texts = []
    vectors: Texts = []
    functions: Signatures = {}
    sets: Texts = []
    norms: Texts = []
    matrices: Texts = []
    dimension: Text = ""
    random: Texts = []
    define: Formulas = {}
    assume: Texts = []
    example: Values = {}


class SettingFields(SharedFields, frozen=True):
    """A `[[setting]]`, which may extend another."""

    setting: Text = ""


class ClaimFields(SharedFields, frozen=True, kw_only=True):
    """A claim that stands alone, as a certificate states it."""

    show: Text
    coq: Theorem = ""
    use: Text = ""
    with_: Formulas = {}
    needs: Texts = []
    expect: Prose = Verdict.PROVED
    step: Annotated[
        list[str | StepFields], Meta(description="a list of formulas, or tables headed [[claim.step]]")
    ] = []

    @property
    def last_step(self) -> StepFields:
        """The conclusion, as the line after the steps."""
        return StepFields(show=self.show, use=self.use, with_=self.with_)


class FileClaimFields(ClaimFields, frozen=True):
    """A `[[claim]]`."""

    setting: Text = ""


_Record = TypeVar("_Record", bound=Fields)


def validate(table: Table, kind: type[_Record]) -> _Record:
    """The table as a record. An `InputError` names the first field that is unknown, of the wrong type, or missing."""
    if (record := _converted(table, kind)) is not None:
        return record
    declared = {field.encode_name: field for field in msgspec.structs.fields(kind)}
    for name, value in table.items():
        if name not in declared:
            raise InputError(f"unknown field {quoted(name)}{suggestion(name, declared, 'fields here')}", near=name)
        if name == "step" and isinstance(value, list):
            for step in (step for step in value if isinstance(step, dict)):
                validate(step, StepFields)
        if _converted(value, wanted := declared[name].type) is None:
            if wanted is Text and isinstance(value, str):
                raise InputError(f"'{name}' is missing or empty", near=name)
            raise InputError(f"'{name}' must be {wanted.__metadata__[0].description}", near=name)
    missing = next(name for name, field in declared.items() if field.required and name not in table)
    raise InputError(f"'{missing}' is missing or empty")


def _converted(value: object, kind: type[_Record]) -> _Record | None:
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError):  # JSON can put half a surrogate pair into a key
        return None
