"""Sphinx configuration."""

import re

from sphinx.application import Sphinx

project = html_title = "o2b_ref"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "o2b_ref.sphinx"]
exclude_patterns = ["_build"]
myst_heading_anchors = 3
o2b_strict = True

html_theme = "furo"
html_show_copyright = False
latex_engine = "xelatex"

default_role = "literal"
autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
napoleon_use_ivar = True
napoleon_use_param = False  # or parameters that are described together would each repeat the text
strip_signature_backslash = True  # or napoleon drops the last character of `coef_`
add_module_names = False
toc_object_entries_show_parents = "hide"
maximum_signature_line_length = 100


def _head_module(app: Sphinx, what: str, name: str, obj: object, options: object, lines: list[str]) -> None:
    """Give each module of the API page a heading, and the first paragraph of its docstring."""
    if what == "module":
        lines[:] = [name, "-" * len(name), "", *lines[: [*lines, ""].index("")], ""]


def _keep_symbols(app: Sphinx, what: str, name: str, obj: object, options: object, lines: list[str]) -> None:
    """In these docstrings |x| and w* are mathematics, and `coef_` is no link."""
    outside_code = r"(`+.*?`+)|([|*]|(?<=\w)_\b(?!.* : ))"
    in_example = False
    for number, line in enumerate(lines):
        in_example = line.startswith(">>>") or (in_example and bool(line))
        if not in_example:
            lines[number] = re.sub(outside_code, lambda match: match[1] or f"\\{match[2]}", line)


def _skip(app: Sphinx, what: str, name: str, obj: object, skip: bool, options: object) -> bool | None:
    """scikit-learn adds methods such as `set_score_request` to each estimator."""
    return True if re.fullmatch(r"set_\w+_request", name) else None


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", _skip)
    app.connect("autodoc-process-docstring", _keep_symbols, priority=400)  # before napoleon adds markup
    app.connect("autodoc-process-docstring", _head_module)
