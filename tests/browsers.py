"""Real browsers for the tests: Chromium and Firefox as they are installed on PATH."""

import os
import re
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.axe import serious_violations

PROGRAMS = {
    "chromium": ["chromium", "chromium-browser", "google-chrome", "chrome"],
    "firefox": ["firefox-esr", "firefox"],
}
PHONE = {"width": 375, "height": 667}
DESKTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 120_000

# Chromium without its window. It opens a tab in a fraction of the time, so it is used if installed.
HEADLESS_SHELL = "chromium-headless-shell"
# Whole Chromium would start two more processes for each tab, to draw an address bar and as a spare.
# The switch replaces Playwright's own, so from PaintHolding on it repeats that one's features.
LEAN_CHROMIUM = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    "PaintHolding,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "DialMediaRouteProvider,GlobalMediaControls,LensOverlay,MediaRouter,Translate,AimEnabled,"
    "ThirdPartyStoragePartitioning,OptimizationHints,NetworkTimeServiceQuerying"
)


def find_program(engine):
    """Give the path of a browser. Without one the test skips, or in CI fails."""
    for name in PROGRAMS[engine]:
        if path := shutil.which(name):
            return path
    reason = f"this test needs one of {', '.join(PROGRAMS[engine])} on PATH"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def chromium():
    """The path of Chromium."""
    return find_program("chromium")


@pytest.fixture(scope="module")
def driver():
    """Playwright. It lasts for one module because it holds the thread's event loop."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS / 2)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(chromium, driver):
    """Headless Chromium."""
    shell = shutil.which(HEADLESS_SHELL)
    program, switches = (shell, []) if shell else (chromium, [LEAN_CHROMIUM])
    with driver.chromium.launch(executable_path=program, args=switches) as launched:
        yield launched


@pytest.fixture(scope="module")
def firefox(driver):
    """Headless Firefox. The channel makes Playwright speak WebDriver BiDi to a stock build."""
    with driver.firefox.launch(
        channel="moz-firefox",
        executable_path=find_program("firefox"),
        # Playwright would wait for ever for a page that Back takes from memory.
        firefox_user_prefs={"browser.sessionhistory.max_total_viewers": 0},
    ) as launched:
        yield launched


@pytest.fixture(params=["browser", "firefox"], ids=["chromium", "firefox"])
def each_browser(request):
    """Run the test once in Chromium and once in Firefox."""
    return request.getfixturevalue(request.param)


@contextmanager
def hosting(folder, handler=SimpleHTTPRequestHandler):
    """Serve a folder on loopback as any plain web server would, and give its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        server.socket.listen(64)  # a page asks for its figures all at once
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class Visit:
    """A fresh tab that notes script errors, failed requests and requests to other hosts."""

    def __init__(self, browser, origin, viewport=DESKTOP, **options):
        self.origin, self.problems = origin, []
        self.page = browser.new_page(viewport=viewport, **options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.problems.append(f"script error: {error}"))
        self.page.on("console", self._note_console)
        # Playwright tests a pattern itself, where it would ask Python about every request.
        self.page.route(re.compile(f"^(?!{re.escape(origin)}|data:|blob:)"), self._block)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.page.close()

    def _note_console(self, message):
        # The front page asks whether the PDF is hosted beside it, and the answer may be no.
        if message.type == "error" and not message.location["url"].endswith(".pdf"):
            self.problems.append(f"{message.text} {message.location['url']}")

    def _block(self, route):
        self.problems.append(f"another host: {route.request.url}")
        route.abort()

    def open(self, path):
        """Load a page, and wait until its maths is set."""
        self.page.goto(self.origin + path)
        self.page.evaluate("window.MathJax?.startup?.promise")
        self.page.add_style_tag(content="* { transition: none !important; }")
        return self.page

    def violations(self, **options):
        """List what axe-core calls serious or critical."""
        return serious_violations(self.page, **options)
