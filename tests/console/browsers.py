"""The browsers, each of which is started once for all the cases of a file."""

import atexit
import functools
import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.remote.command import Command

from served_node import PATIENCE_S, wait_for

# Not UTC, and not a whole number of hours from it, so that a form which forgets the zone is found out.
TIME_ZONE = "Asia/Kolkata"
FIREFOX_PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
                       "network.captive-portal-service.enabled": False,
                       "network.connectivity-service.enabled": False, "fission.autostart": False,
                       "dom.ipc.processPrelaunch.enabled": False}


def find_program(name):
    path = shutil.which(name)
    if not path:
        raise RuntimeError(f"{name} is not on PATH; scripts/test installs it")
    return path


@functools.cache
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium")
    for flag in ["headless", "disable-gpu", "disable-dev-shm-usage", "disable-quic", "no-first-run",
                 "disable-background-networking", "disable-component-update", "disable-sync",
                 "no-proxy-server", "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    service = Service(find_program("chromedriver"), env=os.environ | {"TZ": TIME_ZONE})
    browser = webdriver.Chrome(service=service, options=options)
    atexit.register(browser.quit)
    return browser


class Marionette:
    """Passes Selenium's commands to Firefox's own WebDriver server. Debian has no geckodriver to do so."""

    COMMANDS = {Command.NEW_SESSION: "NewSession", Command.GET: "Navigate", Command.GO_BACK: "Back",
                Command.REFRESH: "Refresh", Command.W3C_EXECUTE_SCRIPT: "ExecuteScript",
                Command.W3C_ACTIONS: "PerformActions", Command.SET_WINDOW_RECT: "SetWindowRect"}

    def __init__(self, port):
        with socket.create_connection(("127.0.0.1", port), PATIENCE_S) as connection:
            self._stream = connection.makefile("rwb")
        self._receive()

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self._stream.read(int(length)))

    def execute(self, command, parameters):
        given = {} if command == Command.NEW_SESSION else parameters
        message = json.dumps([0, 0, f"WebDriver:{self.COMMANDS[command]}", given]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise AssertionError(f"Firefox says: {error['message']}")
        return {"value": result} if command == Command.NEW_SESSION else result


@functools.cache
def firefox():
    profile = Path(tempfile.mkdtemp(prefix="holdfast-firefox-"))
    atexit.register(shutil.rmtree, profile, ignore_errors=True)
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                             for name, value in FIREFOX_PREFERENCES.items()))
    process = subprocess.Popen(
        [find_program("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile],
        env=os.environ | {"HOME": str(profile), "TZ": TIME_ZONE}, stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    atexit.register(process.wait)
    atexit.register(process.kill)
    announcement = profile / "MarionetteActivePort"
    port = wait_for(lambda: announcement.exists() and announcement.read_text(), lambda: "Firefox has no port")
    return webdriver.Remote(Marionette(int(port)), options=webdriver.FirefoxOptions())
