"""The manual in headless Chromium, opened from the disk."""

import json
import os
import shutil

import pytest
from selenium import webdriver

FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
FLAGS += " --disable-component-update --disable-sync"
# Unless a browser lays MathML out, a fraction's two parts stand side by side and a root has no sign.
LAYOUT = """
    const box = element => element.getBoundingClientRect(), all = name => [...document.querySelectorAll(name)];
    const parts = name => all(name).map(element => [box(element), ...[...element.children].map(box)]);
    return {
        fractions: parts("mfrac").map(([, above, below]) => above.height > 0 && above.bottom <= below.top),
        powers: parts("msup").map(([, base, power]) => power.bottom < base.bottom && power.left >= base.right - 1),
        roots: parts("msqrt").map(([whole, inner]) => inner.left > whole.left + 3 && inner.top > whole.top),
        sums: parts("munderover").map(([, sign, low, high]) => high.bottom <= sign.top && sign.bottom <= low.top),
        font: [...document.fonts].map(font => font.family.includes("o2b math") && font.status === "loaded"),
        fits: [document.documentElement.scrollWidth <= innerWidth],
    };
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        (pytest.fail if os.environ.get("O2B_NEED_BROWSER") else pytest.skip)("chromium or chromedriver is not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for flag in [*FLAGS.split(), *as_root, f"--user-data-dir={tmp_path_factory.mktemp('chromium')}"]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def visit(browser, path, width=1280, scheme="light"):
    """Open a page with its folds open, and return the addresses that it asked for."""
    browser.get("about:blank")
    browser.get_log("performance")
    metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
    browser.get(path.as_uri())
    browser.execute_script("for (const fold of document.querySelectorAll('details')) fold.open = true")
    browser.execute_script("document.body.offsetHeight; return document.fonts.ready.then(() => true)")
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    return [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_the_mathematics_is_laid_out_with_no_outside_request(browser, manual, width, scheme):
    requests = visit(browser, manual / "html" / "results" / "lemma-3.html", width, scheme)
    layout = browser.execute_script(LAYOUT)
    assert {name: set(checks) for name, checks in layout.items()} == {name: {True} for name in layout}
    assert any(url.endswith(".ttf") for url in requests)
    assert [url for url in requests if not url.startswith(((manual / "html").as_uri(), "data:"))] == []


def test_the_graphs_words_fit_their_boxes_and_its_links_work(browser, manual):
    visit(browser, manual / "html" / "paper.html")
    fits = browser.execute_script("""
        return [...document.querySelectorAll(".o2b-vertex")].map(vertex => {
            const [box, name, verdict] = [...vertex.querySelectorAll("rect, text")].map(x => x.getBoundingClientRect());
            return box.left < name.left && name.right < verdict.left && verdict.right < box.right && name.height >= 12;
        });
    """)
    assert (len(fits) > 90, set(fits)) == (True, {True})
    box = browser.find_element("css selector", ".o2b-vertex a[href$='#claim-eq-2'] rect")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", box)
    box.click()
    assert browser.current_url.endswith("results/lemma-1.html#claim-eq-2")
