"""WebKit, which every browser on an iPhone uses, through its WebDriver."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

from phones import needs
from serving import Client


class WebKit:
    def __init__(self, port):
        self._driver = Client(port)
        until(lambda: self._driver.send("/status"))
        self._session = self._driver.ask("/session", {"capabilities": {}})["value"]["sessionId"]

    def do(self, command, **body):
        return self._driver.ask(f"/session/{self._session}/{command}", body)["value"]

    def run(self, script, *arguments):
        return self.do("execute/sync", script=script, args=list(arguments))

    def tap(self, selector):
        """At its place on the screen, so that whatever lies there takes the tap."""
        script = """const found = document.querySelector(arguments[0]);
            found.scrollIntoView({block: "nearest"});
            const {x, y, width, height} = found.getBoundingClientRect();
            return {x: Math.round(x + width / 2), y: Math.round(y + height / 2)};"""
        steps = [{"type": "pointerMove", **self.run(script, selector)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.do("actions", actions=[{"type": "pointer", "id": "finger", "actions": steps}])


def until(check):
    for _ in range(2000):
        with suppress(OSError):
            if check():
                return
        time.sleep(0.03)
    pytest.fail("It never happened.")


@contextmanager
def started(home):
    found = shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")
    needs(found, "The WebKit test needs Debian's webkit2gtk-driver and xvfb.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"]
    settings = os.environ | {"HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with subprocess.Popen(command, env=settings, start_new_session=True) as process:
        try:
            yield WebKit(port)
        finally:
            os.killpg(process.pid, signal.SIGTERM)
