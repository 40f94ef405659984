"""A Sphinx extension that audits claim files while it builds, and shows what was checked."""

from importlib.metadata import version

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from .assets import STYLE
from .auditing import SETTINGS, read_timeout
from .building import Build, FillPlaceholders
from .domain import O2BDomain

__all__ = ["setup"]


def setup(app: Sphinx) -> ExtensionMetadata:
    """Sphinx calls this for a project that has ``"o2b_ref.sphinx"`` among its ``extensions``."""
    for name, default in SETTINGS.items():
        if name == "o2b_timeout":  # `-D` takes no fraction for a number, but passes on the text for a callable
            app.add_config_value(name, lambda _, seconds=default: seconds, "", (int, float))
        else:
            app.add_config_value(name, default, "")
    app.connect("config-inited", read_timeout)
    app.add_domain(O2BDomain)
    app.add_post_transform(FillPlaceholders)
    app.add_css_file(STYLE)
    build = Build()
    app.connect("env-updated", build.render)
    app.connect("doctree-resolved", build.note_written)
    app.connect("build-finished", build.finish)
    return {"version": version("o2b-ref"), "env_version": 2, "parallel_read_safe": True, "parallel_write_safe": True}
