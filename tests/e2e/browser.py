"""Headless Chromium, driven over WebDriver. It can reach 127.0.0.1 alone."""

import base64
import json
import os
import shutil

from harness import Miner
from monitored import fetch

DRIVER = shutil.which("chromedriver")
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Browser:
    def __init__(self):
        self._driver = Miner("--port=0", program=DRIVER)
        self._path = "/session"
        try:
            self._port = int(self._driver.expect(r"started successfully on port (\d+)")[1])
            wanted = {"goog:chromeOptions": {"args": FLAGS}, "goog:loggingPrefs": {"browser": "SEVERE"}}
            self._path += "/" + self._call("", capabilities={"alwaysMatch": wanted})["sessionId"]
        except BaseException:
            self._driver.close()
            raise

    def close(self):
        with self._driver:
            self._call("", "DELETE")

    def open(self, url):
        self._call("/url", url=url)

    def evaluate(self, expression):
        return self._call("/execute/sync", script=f"return {expression}", args=[])

    def text(self, selector):
        """What a user sees there: nothing, if it is hidden or missing."""
        return self.evaluate(f"(e => e?.checkVisibility() ? e.innerText : '')(document.querySelector('{selector}'))")

    def click(self, selector):
        self._call(f"{self._element(selector)}/click")

    def type(self, selector, text):
        self._call(f"{self._element(selector)}/value", text=text)

    def emulate(self, width, height, scheme):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
        self._call("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params=screen)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self._call("/goog/cdp/execute", cmd="Emulation.setEmulatedMedia", params=media)

    def screenshot(self):
        return base64.b64decode(self._call("/screenshot", "GET"))

    def errors(self):
        """Those of the console since the last call, failed and forbidden requests among them."""
        return [entry["message"] for entry in self._call("/se/log", type="browser")]

    def _element(self, selector):
        (identity,) = self._call("/element", using="css selector", value=selector).values()
        return f"/element/{identity}"

    def _call(self, command, method="POST", **parameters):
        reply = fetch(self._port, self._path + command, method, json.dumps(parameters) if method == "POST" else None)
        if reply.status != 200:
            raise AssertionError(reply.text[:1000])
        return json.loads(reply.text)["value"]
