"""Small Sphinx projects, built as a user builds them, and their pages."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
CONF = 'extensions = ["myst_parser", "o2b_ref.sphinx"]\n'


def project(folder, files, conf=CONF):
    for name, text in {"conf.py": conf, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def build(source, out, *options):
    command = [sys.executable, "-m", "sphinx", "--no-color", *map(str, options), str(source), str(out)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def soup(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def results(page):
    """The box of each result or fact, by its id."""
    return {box.select_one(".o2b-head .o2b-code").text: box for box in page.select(".o2b-result")}


def badges(element, selector=".o2b-head"):
    return [badge.text.split("\xa0")[1] for badge in element.select(f"{selector} .o2b-badge")]


def broken_links(site):
    """Each link or source in the site that is not a file of it, or names an anchor that its page lacks."""
    texts = {path.resolve(): path.read_text(encoding="utf-8") for path in site.rglob("*.html")}
    tags = {path: "".join(re.findall(r"<[^<>]* (?:id|href|src)=[^<>]*>", text)) for path, text in texts.items()}
    pages = {path: BeautifulSoup(text.replace(">", "/>"), "html.parser") for path, text in tags.items()}
    anchors = {path: {tag["id"] for tag in page.find_all(id=True)} for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        for tag in page.find_all(["a", "link", "script", "img"]):
            url = urlsplit(tag.get("href") or tag.get("src") or "")
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if url.scheme or url.netloc:
                broken += [url.geturl()] * (tag.name != "a")
            elif not target.is_file() or (url.fragment and url.fragment not in anchors[target]):
                broken.append(f"{path.name}: {url.geturl()}")
    return broken
