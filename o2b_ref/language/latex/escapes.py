r"""LaTeX that TOML or Python has taken for escapes: in double quotes, "\theta" is a tab and "heta"."""

import re
import tomllib
from contextlib import suppress

from .unsupported import COMMANDS

_LETTERS = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}
_STRING = re.compile(
    r'''#[^\n]*+|"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|"(?:[^"\\\n]|\\.)*+"|\'\'\'.*?\'{3,5}|'[^'\n]*+\'''', re.DOTALL
)


def swallowed_command(text: str) -> tuple[str, int] | None:
    """A command whose backslash and first letter seem to have become a control character, and its place."""
    for match in re.finditer(r"([\a\b\f\n\r\t\v])([A-Za-z]+)", text):
        if (command := _LETTERS[match[1]] + match[2]) in COMMANDS or match[1] in "\a\b\f\v":
            return f"\\{command}", match.start()
    return None


def escaped_strings(toml: str) -> dict[str, str]:
    """The strings of a valid TOML file with an escape before a letter: each one's value, and how it is written."""
    found = {}
    for string in _STRING.findall(toml) if "\\" in toml else ():
        if string[0] == '"' and re.search(r"\\[bfnrt][A-Za-z]", string.replace("\\\\", "")):
            with suppress(tomllib.TOMLDecodeError):
                found[tomllib.loads(f"text = {string}")["text"]] = string
    return found
