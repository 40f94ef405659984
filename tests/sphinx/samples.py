"""Claim files with every kind of verdict, and with hostile text."""

import json

BASE = """
[[fact]]
id = "markov"
statement = "Markov's inequality."

[[claim]]
id = "square"
show = "2*a*b <= a^2 + b^2"

[[claim]]
id = "quintic"
assume = ["x^5 + x == 1"]
show = "x > 0"
"""
MAIN = r"""
title = "Every verdict"
include = ["base.toml"]

[[claim]]
id = "plain"
title = "A plain result"
note = "A note that can be searched for: wombat."
define = { kappa = "L^2/nu" }
assume = ["nu > 0", "c > 0"]
step = [{ use = "square", with = { a = "L", b = "1" } }, { show = "kappa >= 0", note = "Second." }]
show = "kappa + ln(2) > 0.50"

[[claim]]
id = "tail"
assume = ["mean > 0"]
step = [{ show = "P <= mean/(10*mean)", cite = "markov" }, "P <= 1"]
show = "P <= 0.1"

[[claim]]
id = "inherits"
assume = ["mean > 0"]
show = "P <= 0.2"
use = "tail"

[[claim]]
id = "after-z3"
assume = ["x^5 + x == 1"]
show = "x > -1"
use = "quintic"

[[claim]]
id = "false"
vectors = ["u"]
show = "norm(u) + sqrt(2) <= a"
expect = "refuted"
example = { u = [3, 4], a = "1/2" }

[[claim]]
id = "pole"
show = "x/x == 1"
expect = "undefined"

[[claim]]
id = "empty"
assume = ["x > 1", "x^2 < 1"]
show = "x == 5"
expect = "vacuous"

[[claim]]
id = "false-step"
step = ["x^2 >= 0", "x^2 >= x"]
show = "x^2 + 1 > 0"
expect = "unknown"

[[claim]]
id = "pasted"
assume = ['\eta > 0']
show = 'a b \le \frac{\eta a^2}{2} + \frac{b^2}{2\eta}'
use = "std:young"
with = { c = "eta" }
"""

HOSTILE = (
    "</title></svg></details><script>pwned()</script><img src=x onerror=pwned()>\"'&amp; ]]> "
    r"\input{pwned} \end{document} $x$ %s {} ^^5c # "
    ":raw:`pwned` **pwned** [pwned](pwned) {{ pwned }} -- \u202e \x1b κ ≤ 猫 🙂"
)
HOSTILE_NAME = "<img src=x onerror=pwned()> '\" \\input{pwned} `x` {{ y }} #?%20.toml"
_TEXT, _LINES = (
    json.dumps(text, ensure_ascii=False) for text in (HOSTILE, f"{HOSTILE}\n\n.. raw:: html\n\n   <hr id=pwned>")
)
HOSTILE_FILE = f"""
# a private comment
title = {_TEXT}
source = {_TEXT}
note = {_LINES}
repair = {_TEXT}

[[fact]]
id = {_TEXT}
statement = {_TEXT}
source = {_TEXT}

[[claim]]
id = {_TEXT}
title = {_TEXT}
source = {_TEXT}
note = {_LINES}
step = [{{ show = "P <= 1", cite = {_TEXT}, note = {_TEXT} }}]
show = "P <= 2"

[[claim]]
id = "../../user"
show = "P <= 3 + _a__b^2"
use = {_TEXT}
"""
