"""A test case with its own node, and a browser that all cases share."""

import sys
from pathlib import Path
from urllib.parse import urlencode

from selenium import webdriver
from selenium.webdriver.common.keys import Keys

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("support", "integration")]
from browsers import chromium  # noqa: E402
from integration_case import IntegrationCase, from_now, lines  # noqa: E402
from served_node import key_config, wait_for  # noqa: E402

__all__ = ["ConsoleCase", "from_now", "key_config", "lines", "wait_for"]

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
# Views refresh and messages fade ten times as soon, which shortens the waits. Time-outs are left alone.
HASTEN = """{
    const realSetTimeout = window.setTimeout.bind(window);
    window.setTimeout = (action, ms) => realSetTimeout(action, ms >= 1000 && ms !== 10000 ? ms / 10 : ms);
}"""
CUT_NETWORK = "window.realFetch = fetch; window.fetch = () => Promise.reject(new TypeError('offline'))"
# The node applies the next write, but the page gets `instead` in place of the answer.
LOSE_NEXT_ANSWER = """
    const [instead] = arguments;
    const realFetch = window.fetch;
    window.fetch = async (url, request) => {
        if (!request.method) return realFetch(url, request);
        window.fetch = realFetch;
        while ((await realFetch(url, { ...request, signal: null })).status === 503);
        if (!instead) throw new TypeError('connection lost');
        return new Response(instead.body, { status: instead.status });
    };"""
REWRITE_ANSWERS = """
    const [path] = arguments;
    const realFetch = window.fetch;
    window.fetch = async (url, request) => {
        const response = await realFetch(url, request);
        if (!response.ok || url.split('?')[0] !== `.${path}`) return response;
        const answer = await response.json();
        CHANGE;
        return Response.json(answer);
    };"""
# For the controls whose keys depend on the browser and its language.
SET_VALUE = """
    const [selector, value] = arguments;
    const control = document.querySelector(selector);
    if (!control) return false;
    control.value = value;
    for (const type of ['input', 'change']) control.dispatchEvent(new Event(type));
    return control.value === value;"""
CATCH_DOWNLOAD = """
    window.download = null;
    URL.createObjectURL = (file) => file.text().then((text) => { window.download = text; });
    HTMLAnchorElement.prototype.click = function () {
        if (!this.download) HTMLElement.prototype.click.call(this);
    };"""


class ConsoleCase(IntegrationCase):
    config = ""
    key = None

    def setUp(self):
        super().setUp()
        self.node = self.start_node()
        self.open_browser()

    def start_node(self):
        return self.start(self.config, key=self.key)

    def open_browser(self):
        self.browser = chromium()
        self.run_in_new_pages(HASTEN)
        self.resize(*DESKTOP)

    def tearDown(self):
        errors = self.page_errors()
        # A later node may get the same port, and with it this origin's storage.
        self.script("if (location.protocol === 'http:') sessionStorage.clear()")
        self.browser.get("about:blank")
        self.assertEqual(errors, [])

    def page_errors(self):
        # Refusals are logged too, as "network". The rest are exceptions and breaches of the security policy.
        return [entry for entry in self.browser.get_log("browser") if entry["source"] != "network"]

    def run_in_new_pages(self, source):
        added = self.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        self.addCleanup(self.browser.execute_cdp_cmd, "Page.removeScriptToEvaluateOnNewDocument", added)

    def resize(self, width, height):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def visit(self, path="/", /, **query):
        self.browser.get(f"{self.node.url}/#{path}" + (f"?{urlencode(query)}" if query else ""))

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def stock(self, sku):
        return self.node.call("GET", f"/v1/stock?{urlencode({'sku': sku})}")

    def cut_network(self):
        self.script(CUT_NETWORK)

    def mend_network(self):
        self.script("window.fetch = window.realFetch")

    def lose_next_answer(self, instead=None):
        self.script(LOSE_NEXT_ANSWER, instead)

    def rewrite_answers(self, path, change):
        """From now on, the script `change` may alter each `answer` that the page gets from `path`."""
        self.script(REWRITE_ANSWERS.replace("CHANGE", change), path)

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
        self.script("document.activeElement.select()")
        self.type(Keys.BACKSPACE, text)

    def choose(self, name, value, within="body"):
        wait_for(lambda: self.script(SET_VALUE, f"{within} [name={name}]", value),
                 lambda: f"{name} cannot be {value!r} in {self.page()!r}")

    def type(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def confirm(self, **fields):
        """Fills in the open form, and sends it."""
        for name, value in fields.items():
            self.fill(f"dialog [name={name}]", value)
        self.click("dialog .primary:not([aria-disabled=true])")

    def submit(self, form, /, **fields):
        self.press(form, within="main")
        self.confirm(**fields)

    def hold_up(self, form, /, **fields):
        """Submits the form with the network cut."""
        self.press(form, within="main")
        self.see(form, within="dialog")
        self.cut_network()
        self.confirm(**fields)
        self.see("Not confirmed", within="dialog")

    def agree(self, doubt):
        self.see(doubt, within=".doubts")
        self.click("[name=consent]")
        self.confirm()

    def dismiss(self):
        self.click("dialog .controls button:not([aria-disabled=true])")
        self.eventually(lambda: self.texts("dialog"), [])

    def sign_in(self, key):
        self.fill("[name=key]", key + Keys.ENTER)
        self.see("Sign out")

    def download(self):
        self.script(CATCH_DOWNLOAD)
        self.press("Download CSV")
        return wait_for(lambda: self.script("return window.download"), self.page).splitlines()

    def see_outcome(self, text):
        """Waits for what a write came to, sending it again if asked: a loaded node may be `busy`."""
        def has_outcome():
            # Hidden text counts, since a slow machine may miss the seconds for which a toast shows.
            if text in self.script("return document.body.textContent"):
                return True
            self._click_if_there("dialog button", "Send again")
            return False
        wait_for(has_outcome, lambda: f"no {text!r} in {self.page()!r}")
