"""A whole game in WebKit, which every browser on an iPhone uses, through its WebDriver."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections import Counter
from contextlib import suppress

import pytest

from games import played
from phones import needs
from serving import Client
from yacht_solver import Game, SavedGame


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


@pytest.fixture
def webkit(tmp_path):
    found = shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")
    needs(found, "The WebKit test needs Debian's webkit2gtk-driver and xvfb.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"]
    settings = os.environ | {"HOME": str(tmp_path), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with subprocess.Popen(command, env=settings, start_new_session=True) as process:
        try:
            yield WebKit(port)
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_a_whole_game_for_six(client, webkit):
    """A round of every roll, a round of last dice, and the rest on the pad."""
    names = ["Ann", "Bo", "Cy", "Dee", "Eve", "Fay"]
    model, game = played("yahtzee", names, 5), Game("yahtzee", names)
    saved = SavedGame(game)
    webkit.do("window/rect", width=430, height=900)
    webkit.do("url", url=f"{client.url}/games/{saved.id}")

    def is_settled():
        return webkit.run("return document.querySelector('#busy').hidden")

    for number, turn in enumerate(model.turns):
        way = ["every-roll", "last-dice", "scores"][min(number // 6, 2)]
        if way != game.keeping:
            until(is_settled)
            webkit.tap(f"#keeping-{way}")
            game = game.with_keeping(way)
            until(is_settled)
        cell = f".cell[data-seat='{number % 6}'][data-box={turn.box}]"
        if way == "scores":
            if turn.extra_yahtzee:
                until(is_settled)
            webkit.tap(cell)
            score = f"{turn.points}+100" if turn.extra_yahtzee else turn.points
            webkit.tap(f"#choices [data-value='{score}']")
            game = game.write(turn.box, turn.points, turn.extra_yahtzee)
            continue
        for roll, dice in enumerate(turn.rolls if way == "every-roll" else turn.rolls[-1:]):
            if roll:
                until(is_settled)
                webkit.tap("#keep")
                game = game.keep(turn.keeps[roll - 1])
            for face in (Counter(dice) - Counter(game.keeps[-1] if roll else ())).elements():
                webkit.tap(f"#pad-{face}")
            game = game.roll(dice, final=way == "last-dice")
        webkit.tap(cell)
        game = game.fill(turn.box)

    until(is_settled)
    assert Game.read(saved.path) == game
    assert game.ranking() == model.ranking()
