"""From characters to tokens. Each character becomes part of a token, is layout, or is refused."""

import re
import unicodedata
from collections.abc import Mapping, Set
from dataclasses import dataclass

from ...messages import quoted
from ..parser import MAX_NESTING, NAME, TOO_DEEP
from . import layout, spellings, symbols
from .source import Source
from .unsupported import cause_for

_SIZE = re.compile(r"\\(?:(left|right)|[Bb]igg?([lr]?))(?![A-Za-z])\s*")
_FOR_ALL = re.compile(r"\\text\{\s*for(?: all| each| every)?\s*\}|for (?:all|each|every)\b")
_TRANSPOSE = r"⊤|\\(?:top|intercal)(?![A-Za-z])|\\(?:math(?:sf|rm|bf)|text(?:sf|rm)?)(?:\{T\}| T)|\\(?:rm|sf) T"
_MARKS = {
    "star": r"[\^_]\s*(?:@)".replace(
        "@", r"\{\s*(?:[*∗⋆]|\\star|\\ast)\s*\}|[*∗⋆](?![0-9*])|\\(?:star|ast)(?![A-Za-z])"
    ),
    "top": r"\^\s*(?:\{\s*(?:@)\s*\}|@)".replace("@", _TRANSPOSE),
    "prime": r"\^\s*(?:\{\s*\\prime\s*\}|\\prime(?![A-Za-z]))",
    "plus": r"[\^_]\s*(?:\{\s*\+\s*\}|\+)",
    "minus": r"[\^_]\s*\{\s*[-−]\s*\}|_\s*[-−]|\^\s*[-−](?=[\s+\-−=<>≤≥)|,]|\\[lgn]eq?(?![A-Za-z])|$)",
}
_MARK = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _MARKS.items()))
_PRIMES = re.compile(r"\^\s*\{(?:\s*\\prime){2,4}\s*\}")
_UPRIGHT = rf"\\(?:{'|'.join(symbols.UPRIGHT)})\s*\{{([A-Za-z][A-Za-z0-9]*)\}}"
_LABEL = re.compile(
    rf"_\s*(?:\{{\s*(?:{_UPRIGHT}|\\(max|min)|(?:\\rm )?([A-Za-z]{{2,}}))\s*\}}|{_UPRIGHT}|\\(max|min)(?![A-Za-z]))"
)
_OPENS = r"(?=\s*(?:\\left|\\[Bb]igg?l?)?\s*\()"
_CALLED = re.compile(rf"(?:([a-z][a-z0-9_]++)|\\(?:{'|'.join(symbols.UPRIGHT)})\{{((?:[a-z0-9]|\\?_)++)\}}){_OPENS}")
_INFINITY_NORM = re.compile(r"inf(?=\s*\))")
_EXTREMUM = re.compile(r"(?:(sup|inf)|\\(?:operatorname\*?|mathrm)\{(sup|inf)\})(?=_\{|_.(?!\w))")
_NAMED = re.compile(_UPRIGHT)
_FONT_COMMAND = rf"\\({'|'.join([*symbols.FONTS, *symbols.UPRIGHT])})(?![A-Za-z])\s*"
_FONT = re.compile(rf"((?:{_FONT_COMMAND}\{{?\s*){{1,4}})")
_LETTER = re.compile(r"\\[A-Za-z]+|\w")
_TILDE_EQUALS = re.compile(r"\s*+~=(?!~)")
_BOLD_SWITCH = re.compile(r"\\(?:bf|boldmath)(?![A-Za-z])")
_LOOSE_STAR = re.compile(r"(?<=[^\W\d]|[‖∥|])(?:∗|\*\s)|(?<=[‖∥|])\*[-+−]")  # text from a PDF lowers a raised star
_NUMBER = re.compile(r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_LIMITS = re.compile(r"_[{(][^})]{0,20}=|.₌")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_CORE_NAME = re.compile(NAME)
_SCRIPT = re.compile(f"([{symbols.SUPERSCRIPTS}]+)|[{symbols.SUBSCRIPTS}]+")
_SYMBOL = re.compile(r"\\[A-Za-z]+|\\.|[<>=!]=|\*\*|\.\.\.|.", re.DOTALL)
_ARGUMENTS = {"FRAC": 2, "SQRT": 1, "ROOT": 2, "ACCENT": 1, "SUP": 1, "SUB": 1}


@dataclass(frozen=True)
class Lexeme:
    """A token. A WORD is a run of letters that may be one name or a product, and a BAR may open or close."""

    kind: str
    text: str
    start: int
    end: int
    shape: str = ""  # of a name, which of a letter's two forms it has; of a star, whether it is raised
    font: str = ""


def scan(source: Source, names: Set[str], special: Set[str] = frozenset(), *, chance: bool = False) -> list[Lexeme]:
    """`names` are those that the claim declares, or uses in core syntax. The `special` words are calls before "(".

    The signs of probability are read only with `chance`.
    """
    return _Scanner(source, names, special, chance=chance).run()


class _Scanner:
    def __init__(self, source: Source, names: Set[str], special: Set[str], *, chance: bool) -> None:
        self.source, self.names, self.special, self.chance = source, names, special, chance
        self.at, end = layout.extent(source.text)
        self.text = source.text[:end]
        self.tokens: list[Lexeme] = []
        self.waiting: list[list[str]] = [[]]  # inside each open bracket, the commands that still lack an argument
        self.read_already: dict[int, int] = {}  # the end of each part that was read out of turn, by its start
        self.brackets = [""]  # those that are open
        self.fonts = [""]  # inside each open bracket, the font of its letters

    def run(self) -> list[Lexeme]:
        if tag := layout.conditional_tag(self.text, has_random_names=self.chance):
            cause = f"the tag {quoted(tag[1][1:-1])} may be a condition of the formula"
            raise self.source.error(f"{cause}; state a condition under 'assume', and remove the tag", tag.start())
        while self.at < len(self.text):
            if self.at in self.read_already:
                self.at = self.read_already.pop(self.at)
                continue
            if tilde := self._match(_TILDE_EQUALS):
                raise self.source.ambiguous(self.at, tilde.end(), "!=", "about equal", "write != or an exact relation")
            if self.brackets[-1] == "cases" and self._one_of(spellings.IN_CASES):
                continue
            if skipped := self._match(layout.SKIPPED):
                self.at = skipped.end()
            elif switch := self._match(_BOLD_SWITCH):
                self.at, self.fonts[-1] = switch.end(), "bold"
            else:
                self._token()
        return self.tokens

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.at)

    def _emit(self, kind: str, text: str, end: int, shape: str = "", font: str = "") -> None:
        start = self.at if end > self.at or not self.tokens else self.tokens[-1].start
        around = "" if self.waiting[-1][-1:] in (["SUB"], ["SUP"]) else self.fonts[-1]  # a script is not a vector
        if kind == "FUNCTION" and text in ("max", "min") and spellings.HAS_LIMITS.match(self.text, end):
            kind = "SUM"
        if around and kind in ("WORD", "FUNCTION", "NUMBER"):
            raise self.source.error("bold or an arrow goes on single letters here", start)
        self.tokens.append(Lexeme(kind, text, start, end, shape, around if around and kind == "NAME" else font))
        self.at = end
        if kind == "CLOSE" and len(self.waiting) > 1:
            self.waiting.pop()
            self.fonts.pop()
            self.brackets.pop()
        elif kind not in ("SIGN", "CLOSE") and self.waiting[-1]:
            self.waiting[-1].pop()
        if kind == "OPEN":
            self.waiting.append([])
            self.fonts.append(around)
            self.brackets.append(text)
            if len(self.waiting) > MAX_NESTING + 1:
                raise self.source.error(TOO_DEEP, start)
        self.waiting[-1] += [kind] * _ARGUMENTS.get(kind, 0)

    def _one_of(self, patterns: Mapping[tuple[str, str], re.Pattern[str]]) -> bool:
        for token, pattern in patterns.items():
            if match := self._match(pattern):
                self._emit(*token, match.end())
                return True
        return False

    def _operator(self) -> bool:
        """Read one that has several spellings, or that is a word of the core syntax."""
        in_subscript, whole = self.waiting[-1][-1:] == ["SUB"], self._match(_CORE_NAME)
        if whole and (in_subscript or whole[0] in self.names):
            return False
        if (match := self._match(_CALLED)) and (word := (match[1] or match[2]).replace("\\", "")) in self.special:
            self._emit("OPERATOR" if word == "indicator" else "FUNCTION", word, match.end())
        elif (match := self._match(_INFINITY_NORM)) and [token.kind for token in self.tokens[-1:]] == ["COMMA"]:
            self._emit("NAME", "inf", match.end())
        elif (match := self._match(_EXTREMUM)) and (word := match[1] or match[2]) not in self.names:
            self._emit("SUM", word, match.end())
        elif (match := self._match(spellings.MINIMISER)) and f"arg{match['which']}" not in self.names:
            closed = re.compile(rf"(?:\s*\}}){{{match['open'].count('{')}}}").match(self.text, match.end())
            self._emit("SUM", f"arg{match['which']}", (closed or match).end())
        elif (match := self._match(spellings.UNDERSET)) and not (match["arg"] and match["which"] in ("sup", "inf")):
            self._emit("SUM", "arg" * bool(match["arg"]) + match["which"], match.start("below"))
            self._emit("SUB", "_", self.at)
            self.read_already[match.end("below")] = match.end()
        elif match := self._match(spellings.NUMBERS):
            field, *size = (unicodedata.normalize("NFKC", part) for part in match.groups() if part)
            self._emit("NUMBERS", "^".join([field, *size]), match.end())
        elif (match := self._match(spellings.STAR_IN_SUBSCRIPT)) and self.brackets[-1] == "{":
            self._emit("CLOSE", "}", match.end())
            self._emit("MARK", "star", match.end(), "_")
        else:
            return self._one_of(spellings.WORDS) or (self.chance and self._sign_of_chance())
        return True

    def _sign_of_chance(self) -> bool:
        for pattern, font in ((spellings.BLACKBOARD_MEAN, "blackboard"), (spellings.NAMED_MEAN, "")):
            if match := self._match(pattern):
                letter = unicodedata.normalize("NFKC", next(filter(None, match.groups()[1:])))
                self._emit("OPERATOR", spellings.MEANS.get(letter, "Var"), match.end(), font=font)
                return True
        if match := self._match(spellings.FILTRATION):
            letter = unicodedata.normalize("NFKC", match[match.lastindex or 0])
            self._emit("OPERATOR", "past", match.end(), f"script {letter}" if "mathscr" in match[0] else letter)
            return True
        return self._one_of(spellings.CHANCE)

    def _token(self) -> None:
        if self._operator():
            pass
        elif match := self._match(_FOR_ALL):
            self._emit("FORALL", "forall", match.end())
        elif match := self._match(_PRIMES):
            self._spell_out("'" * match[0].count("prime"), match.end())
        elif match := self._match(_MARK):
            self._emit("MARK", match.lastgroup or "", match.end(), match[0][0])
        elif match := self._match(_LABEL):
            self._emit("LABEL", match[match.lastindex or 0], match.end())
        elif (match := self._match(_NAMED)) and match[1] not in symbols.PROSE:
            self._emit(
                "FUNCTION" if match[1] in symbols.FUNCTIONS else "NAME",
                match[1],
                match.end(),
                font=re.split(r"\W", match[0])[1],
            )
        elif (match := self._match(_FONT)) and self._in_font(match):
            pass
        elif match := self._match(layout.ANNOTATED):
            self._annotated(match)
        elif match := self._match(_NUMBER):
            self._number(match[0])
        elif match := self._match(_WORD):
            self._word(match[0])
        elif match := self._match(_SCRIPT):
            self._script("^" if match[1] else "_", match[0])
        else:
            self._symbol()

    def _in_font(self, match: re.Match[str]) -> bool:
        """Read font commands, one inside another, with the letter or the group that they apply to."""
        commands = re.findall(_FONT_COMMAND, match[0])
        fonts = {symbols.FONTS[command] for command in commands if command in symbols.FONTS}
        if not fonts:
            return False
        letter, braces = _LETTER.match(self.text, match.end()), match[0].count("{")
        closed = letter and re.compile(rf"(?:\s*\}}){{{braces}}}").match(self.text, letter.end())
        font = "arrow" if "arrow" in fonts else "bold" if "bold" in fonts else "calligraphic"
        if letter and closed and letter[0].isdigit():
            if letter[0] != "0" or font == "calligraphic":
                raise self.source.error("only 0 and 1 can be set in this font", self.at)
            self._emit("NUMBER", "0", closed.end())
        elif letter and closed and (name := _letter_name(letter[0])):
            self._emit("NAME", f"{name}_cal" if "calligraphic" in fonts else name, closed.end(), letter[0], font)
        elif len(commands) == braces and "calligraphic" not in fonts:
            for _ in commands:
                self._emit("OPEN", "{", match.end())
                self.fonts[-1] = font
        else:
            raise self.source.error(f"\\{commands[0]} takes one letter here", self.at)
        return True

    def _annotated(self, match: re.Match[str]) -> None:
        relation = match[2] or match[3]
        if not layout.only_labels_a_step(match["note"], relation):
            cause = f"the note {quoted(match['note'][1:-1])} may change what {relation} means"
            raise self.source.error(f"{cause}; remove it if it does not", self.at)
        self._emit(*symbols.TOKENS[relation], match.end())

    def _number(self, text: str) -> None:
        owner, end = self.waiting[-1][-1] if self.waiting[-1] else "", self.at + len(text)
        mantissa, _, exponent = text.lower().partition("e")
        if owner == "FRAC" or (owner == "SUB" and exponent):
            text = text[0] if text[0] != "." else text
        elif exponent[:1] in ("+", "-") and (mantissa != "1" or owner):
            product = f"{mantissa}*{text[len(mantissa)]} {exponent[0]} {exponent[1:]}"
            raise self.source.ambiguous(self.at, end, f"{mantissa}*10^({exponent})", product)
        elif self.source.is_latex and owner and len(text) > 1 and text.isdigit():
            whole, first = f"{{{text}}}", f"{{{text[0]}}} \\cdot {text[1:]}"
            raise self.source.ambiguous(self.at, end, whole, first, "LaTeX takes one digit here, so use braces")
        elif re.match("0[0-9]", text) and self.text[self.at - 1 : self.at] == ",":
            raise self.source.ambiguous(
                self.at, end, "a number of its own", "more digits", "write no comma in a number"
            )
        self._emit("NUMBER", text, self.at + len(text))

    def _word(self, word: str) -> None:
        owner, end = self.waiting[-1][-1] if self.waiting[-1] else "", self.at + len(word)
        whole = self._match(_CORE_NAME)
        assert whole is not None
        known = word in self.names or word in symbols.GREEK
        if owner == "SUB" and len(word) > 1:
            self._long_subscript(word)
        elif owner != "SUB" and whole[0] in self.names and re.search(r"_(?![A-Za-z]$|[0-9]+$)", whole[0]):
            self._emit("NAME", whole[0], whole.end())
        elif word in symbols.FUNCTIONS and (word not in self.names or self.text.startswith("(", end)):
            self._emit("FUNCTION", word, end)
        elif len(word) == 1 or (owner and self.source.is_latex and not known):
            self._letter(word[0], self.at + 1)
        else:
            self._emit("NAME" if word in symbols.GREEK else "WORD", word, end)

    def _long_subscript(self, word: str) -> None:
        """`L_max` is one name, but to LaTeX `a_tb_t` is a product."""
        end = self.at + len(word)
        if not self.source.is_latex or word in ("max", "min", "star", *symbols.COMBINING.values()):
            self.at = self.tokens.pop().start
            self._emit("LABEL", word, end)
        elif len(word) == 2 and (self.text.startswith("_", end) or (word[0].islower() and word[1].isupper())):
            self._emit("NAME", word[0], self.at + 1)
        else:
            raise self.source.ambiguous(self.at - 1, end, f"_{{{word}}}", f"_{word[0]} {word[1:]}")

    def _letter(self, name: str, end: int, shape: str = "", font: str = "") -> None:
        if self.text.startswith(symbols.COMBINING_ARROW, end):
            end, font = end + 1, "arrow"
        self._emit("NAME", name, end, shape, font)
        if accent := symbols.COMBINING.get(self.text[end : end + 1]):
            self._emit("MARK", accent, end + 1)

    def _spell_out(self, text: str, end: int) -> None:
        """The tokens of `text`, for the characters up to `end` that abbreviate it."""
        for token in scan(Source(text), frozenset()):
            self._emit(token.kind, token.text, end, token.shape)

    def _script(self, operator: str, run: str) -> None:
        plain = re.sub(r"(?<=[A-Za-z])", " ", unicodedata.normalize("NFKC", run))
        self._spell_out(f"{operator}{{{plain}}}", self.at + len(run))

    def _symbol(self) -> None:
        size = self._match(_SIZE)
        match = _SYMBOL.match(self.text, size.end() if size else self.at)
        symbol, end = (match[0], match.end()) if match else ("", len(self.text))
        kind, value = symbols.TOKENS.get(symbol, ("", ""))
        if size:
            side = (size[1] or size[2])[:1]
            if kind not in ("OPEN", "CLOSE", "BAR", "OVER"):
                raise self.source.error(f"{size[0].strip()} needs a bracket after it", self.at)
            self._emit({"l": "OPEN", "r": "CLOSE"}[side] if kind == "BAR" and side else kind, value, end)
        elif kind == "SQRT" and self.text[end:].lstrip().startswith("["):
            self._emit("ROOT", value, end)
        elif kind == "NAME" and value in ("Sigma", "Pi") and _LIMITS.match(self.text, end):
            self._emit("SUM", "sum" if value == "Sigma" else "prod", end)
        elif kind == "NAME":
            self._letter(value, end, symbol)
        elif symbol in ("*", "∗") and _LOOSE_STAR.match(self.text, self.at):
            other = "a starred name" if self.text[self.at - 1].isalpha() else "a dual norm"
            advice = "write ^* for a raised star, and spaces on both sides for a product"
            raise self.source.ambiguous(self.at - 1, end, "a product", other, advice)
        elif symbol == "!=" and re.match(r"[\w)}]", self.text[self.at - 1 : self.at]):
            raise self.source.ambiguous(
                self.at, end, "'is not'", "a factorial", r"write \ne; claims have no factorials"
            )
        elif kind:
            self._emit(kind, value, end)
        elif symbol in symbols.FRACTIONS:
            self._spell_out("\\frac{{{}}}{{{}}}".format(*unicodedata.normalize("NFKC", symbol).split("⁄")), end)
        elif len(symbol) != 1 or not self._styled_letter(symbol):
            raise self.source.error(cause_for(symbol, self.text[end : end + 40]), self.at)

    def _styled_letter(self, character: str) -> bool:
        """A letter with its accent in one character, or in the italics or bold of a PDF."""
        letter, *accents = list(unicodedata.normalize("NFKD", character))
        name = _letter_name(letter)
        font = re.match(
            r"MATHEMATICAL (ITALIC|BOLD)(?! SCRIPT| FRAKTUR)|PLANCK CONSTANT$", unicodedata.name(character, "")
        )
        if name and len(accents) == 1 and accents[0] in symbols.COMBINING:
            self._emit("NAME", name, self.at + 1)
            self._emit("MARK", symbols.COMBINING[accents[0]], self.at)
        elif name and font:
            upright = chr(int(unicodedata.decomposition(character).split()[-1], 16))  # it keeps ϵ apart from ε
            self._letter(name, self.at + 1, upright, "bold" if font[1] == "BOLD" else "")
        else:
            return False
        return True


def _letter_name(spelling: str) -> str:
    kind, name = ("NAME", spelling) if _WORD.fullmatch(spelling) else symbols.TOKENS.get(spelling, ("", ""))
    return name if kind == "NAME" else ""
