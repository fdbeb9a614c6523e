"""Open a local page in a real browser, and record what goes wrong."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import pytest

LAPTOP, PHONE = 1366, 390


@dataclass
class Visit:
    """`page` is Playwright's. `requests` are those for anything but the page itself."""

    page: Any
    errors: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)

    def scrolls_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > window.innerWidth")


@contextmanager
def visit(path, width=LAPTOP):
    """Yield a `Visit` of the HTML file, with the browser offline."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    address = path.resolve().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        seen = Visit(browser.new_page(viewport={"width": width, "height": 800}, offline=True))

        def note_message(message):
            if message.type == "error":
                seen.errors.append(message.text)

        def note_request(request):
            if request.url != address and not request.url.startswith(("data:", "blob:")):
                seen.requests.append(request.url)

        seen.page.set_default_timeout(120_000)
        seen.page.on("console", note_message)
        seen.page.on("pageerror", lambda error: seen.errors.append(str(error)))
        seen.page.on("request", note_request)
        seen.page.goto(address)
        yield seen
        browser.close()
