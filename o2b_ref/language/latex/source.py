"""The text of one formula, and the errors that point into it."""

import re
from dataclasses import dataclass
from functools import cached_property

from ...errors import InputError
from ...messages import quoted


@dataclass(frozen=True)
class Source:
    """A formula as its author wrote it."""

    text: str

    @cached_property
    def is_latex(self) -> bool:
        """Whether TeX's rules apply, as to what `^` takes. Without a sign of LaTeX, the core syntax's rules do."""
        return bool(re.search(r"[\\$]|[_^]\{", self.text))

    @cached_property
    def groups_its_scripts(self) -> bool:
        """Whether `a_t+1` lacks its braces on purpose. Unicode without a command has them only here and there."""
        return self.is_latex and (self.text.isascii() or bool(re.search(r"[\\$]", self.text)))

    def error(self, cause: str, offset: int) -> InputError:
        return InputError(cause, text=self.text, offset=offset)

    def ambiguous(self, start: int, end: int, first: str, second: str, advice: str = "") -> InputError:
        readings = " or ".join(text if len(text) <= 200 else text[:197] + "..." for text in (first, second))
        part = quoted(" ".join(self.text[start:end].split()))
        return self.error(f"{part} has two readings: {readings}; {advice or 'write the one that you mean'}", start)
