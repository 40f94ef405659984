"""The files that an HTML site needs beside its pages: the style sheet, the font, and the certificates."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from sphinx.errors import ExtensionError
from sphinx.util.osutil import copyfile

from ..audit.results import Audit
from ..audit.saving import save
from ..claims.claim import Claim
from ..errors import InputError
from ..files import make_folder

STYLE = "o2b/o2b.css"
_FONT = "STIXTwoMath-Regular.ttf"


def copy_static(site: Path) -> None:
    """Browsers stretch roots and brackets only with a maths font. ziamath ships one, whose file states its licence."""
    package = find_spec("ziamath")
    font = Path(package.origin).parent / "fonts" / _FONT if package and package.origin else None
    if font is None or not font.is_file():
        raise ExtensionError("the maths font of the package ziamath is missing; install o2b-ref's extra 'sphinx'")
    style = site / "_static" / STYLE
    style.parent.mkdir(parents=True, exist_ok=True)
    copyfile(Path(__file__).parent / "static" / style.name, style, force=True)
    copyfile(font, style.with_name(_FONT), force=True)


def save_downloads(site: Path, audit: Audit, claims: Sequence[Claim]) -> dict[Claim, str]:
    """Each certificate's path among the downloads. One that an earlier build left there is removed."""
    folder, wanted = site / "_downloads" / "o2b", set(claims)
    documents = [replace(each, claims=[claim for claim in each.claims if claim in wanted]) for each in audit.documents]
    try:
        if claims:
            make_folder(folder)
        saved = save(folder, documents, audit.outcomes, whole_files=False)
    except InputError as error:
        raise ExtensionError(str(error)) from None
    for old in set(folder.glob("*.json")) - set(saved.values()):
        old.unlink()
    return {claim: f"{folder.name}/{path.name}" for claim, path in saved.items()}
