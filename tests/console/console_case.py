"""A test case with its own node, and a Chromium that all cases share."""

import atexit
import functools
import os
import shutil
import sys
import unittest
from pathlib import Path
from urllib.parse import urlencode

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from served_node import ServedNode, key_config, wait_for  # noqa: E402

__all__ = ["ConsoleCase", "key_config", "wait_for"]

DESKTOP = (1280, 900)
# Clicks what a pointer could reach. WebDriver aims first and clicks later, and misses if a refresh has
# moved the target meanwhile.
CLICK = """
    const [selector, label] = arguments;
    const target = [...document.querySelectorAll(selector)]
        .find((each) => each.checkVisibility() && (label === null || each.textContent === label));
    if (!target) return false;
    target.scrollIntoView({ block: 'center' });
    const { x, y, width, height } = target.getClientRects()[0];
    if (!target.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return false;
    target.focus();
    target.click();
    return true;"""
# Views refresh five times as often, which shortens the waits. The longer time-outs are left alone.
HASTEN_REFRESHES = """{
    const realSetTimeout = setTimeout;
    window.setTimeout = (action, ms, ...rest) =>
        realSetTimeout(action, ms >= 1000 && ms <= 5000 ? ms / 5 : ms, ...rest);
}"""


def find_program(name):
    path = shutil.which(name)
    if not path:
        raise RuntimeError(f"{name} is not on PATH; install chromium and chromium-driver")
    return path


@functools.cache
def shared_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium")
    for flag in ["headless", "disable-gpu", "disable-dev-shm-usage", "disable-quic", "no-first-run",
                 "disable-background-networking", "disable-component-update", "disable-sync",
                 "no-proxy-server", "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    browser = webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)
    atexit.register(browser.quit)
    browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": HASTEN_REFRESHES})
    return browser


class ConsoleCase(unittest.TestCase):
    config = ""
    key = None

    def setUp(self):
        self.node = self.enterContext(ServedNode(self.config, self.key))
        self.browser = shared_browser()
        self.resize(*DESKTOP)

    def tearDown(self):
        # A later node may get the same port, and with it this origin's storage.
        self.script("if (location.protocol === 'http:') sessionStorage.clear()")
        self.browser.get("about:blank")
        # Refusals are logged too, as "network". The rest are exceptions and breaches of the security policy.
        errors = [entry for entry in self.browser.get_log("browser") if entry["source"] != "network"]
        self.assertEqual(errors, [])

    def resize(self, width, height):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def visit(self, path="/", **query):
        self.browser.get(f"{self.node.url}/#{path}" + (f"?{urlencode(query)}" if query else ""))

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def stock(self, sku):
        return self.node.call("GET", f"/v1/stock?{urlencode({'sku': sku})}")

    # Each reading is one script, so that a refresh cannot come between its parts.

    def texts(self, selector):
        return self.script("""return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.checkVisibility()).map((each) => each.textContent)""", selector)

    def rows(self, card, *columns):
        return self.script("""const [card, columns] = arguments;
            return [...document.querySelectorAll(`[aria-label="${card}"] tbody tr`)].map((row) =>
                columns.map((column) => row.querySelector(`[data-label="${column}"]`)?.textContent))""",
                           card, columns)

    def facts(self, card, *labels):
        return self.script("""const [card, labels] = arguments;
            const terms = [...document.querySelectorAll(`[aria-label="${card}"] dt`)];
            return labels.map((label) =>
                terms.find((term) => term.textContent === label)?.nextSibling.textContent)""", card, labels)

    def focused(self):
        return self.script("""const { name, ariaLabel, textContent } = document.activeElement;
            return name || ariaLabel || textContent""")

    def eventually(self, read, expected):
        wait_for(lambda: read() == expected, lambda: f"{read()!r} is not {expected!r}, in {self.page()!r}")

    def page(self):
        return self.script("return document.body.innerText")

    def see(self, text, within="body"):
        wait_for(lambda: any(text in each for each in self.script(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.innerText)", within)),
            lambda: f"no {text!r} in {within} of {self.page()!r}")

    def _click_if_there(self, selector, label=None):
        return self.script(CLICK, selector, label)

    def click(self, selector, label=None):
        wait_for(lambda: self._click_if_there(selector, label),
                 lambda: f"cannot click {label or selector} in {self.page()!r}")

    def press(self, label, within="body"):
        self.click(f"{within} button:not([aria-disabled=true])", label)

    def fill(self, selector, text):
        self.click(selector)
        self.browser.switch_to.active_element.send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.BACKSPACE, text)

    def choose(self, name, value):
        Select(self.browser.find_element(By.NAME, name)).select_by_value(value)

    def type(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def submit(self, form, **fields):
        self.press(form, within="main")
        for name, value in fields.items():
            self.fill(f"dialog [name={name}]", value)
        self.press(form, within="dialog")

    def see_outcome(self, text):
        """Waits for what a write came to, sending it again if asked: a loaded node may be `busy`."""
        def has_outcome():
            # Hidden text counts, since a slow machine may miss the seconds for which a toast shows.
            if text in self.script("return document.body.textContent"):
                return True
            self._click_if_there("dialog button", "Send again")
            return False
        wait_for(has_outcome, lambda: f"no {text!r} in {self.page()!r}")
