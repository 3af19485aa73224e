"""The walk of docs/first-game.md, step by step, against a server that has nothing stored.

Every button that it presses, and all that it looks for, must be in that page's words. To take the
page's pictures again, set YACHT_PICTURES to the full path of docs/pictures.
"""

import io
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from games import DOCS
from phones import PHONE, cell, pick, roll, tap, write
from serving import served_apart

WORDS = " ".join((DOCS / "first-game.md").read_text(encoding="utf-8").split())


class Reader:
    def __init__(self, page):
        self.page, self._screens = page, []

    def presses(self, name, role="button"):
        assert f"**{name}**" in WORDS
        tap(self.page.get_by_role(role, name=name, exact=role != "radio").first)

    def taps_in(self, dice):
        assert " ".join(dice) in WORDS
        roll(self.page, dice)

    def sees(self, text, where="main"):
        assert text in WORDS
        expect(self.page.locator(where)).to_contain_text(text)

    def looks(self):
        if "YACHT_PICTURES" in os.environ:
            self.page.wait_for_timeout(1500)
            self._screens.append(self.page.screenshot())

    def has_seen(self, name):
        """Puts the screens so far side by side, as one picture."""
        assert f"(pictures/{name}.webp)" in WORDS
        if not self._screens:
            return
        from PIL import Image

        screens = [Image.open(io.BytesIO(each)) for each in self._screens]
        step = screens[0].width + 24
        picture = Image.new("RGB", (step * len(screens) - 24, screens[0].height), "white")
        for place, screen in enumerate(screens):
            picture.paste(screen, (place * step, 0))
        picture.save(Path(os.environ["YACHT_PICTURES"], f"{name}.webp"), quality=80)
        self._screens = []


@pytest.mark.slow
def test_the_walk_through_a_first_game(phone, empty_cache):
    with served_apart() as client:
        you = Reader(phone(client.url, PHONE | {"device_scale_factor": 1.5}))
        for step in (ask, start, play_a_turn, write_and_mend, review):
            step(you)


def ask(you):
    expect(you.page.locator("#note")).to_contain_text("255")
    you.looks()
    you.taps_in("11666")
    you.sees("you finish on about 265")
    you.looks()
    you.presses("Why?", "link")
    you.sees("11.20", "#moves")
    expect(you.page.locator("#moves")).to_contain_text("261.28")  # As the README has it.
    you.looks()
    you.has_seen("advice")


def start(you):
    you.presses("Play", "link")
    you.page.fill("#name-0", "Ann")
    you.page.fill("#name-1", "Bo")
    you.presses("Every roll", "radio")
    you.looks()
    you.presses("Start the game")


def play_a_turn(you):
    you.taps_in("11666")
    you.presses("Keep 6 6 6")
    you.taps_in("36")
    you.sees("Keep 6 6 6 6")
    you.looks()
    you.presses("Keep 6 6 6 6")
    you.taps_in("2")
    you.sees("Score 24 in Sixes")
    you.looks()
    you.has_seen("turn")
    you.presses("Score 24 in Sixes")


def write_and_mend(you):
    you.sees("≈268", "#seat-0")
    expect(you.page.locator("#seat-0")).to_contain_text("%")
    you.looks()
    write(you.page, 1, "chance", 22)
    tap(cell(you.page, 1, "chance"))
    you.looks()
    pick(you.page, 23)
    you.sees("changing Bo's Chance from 22 to 23", "#undo")
    you.looks()
    you.has_seen("slip")


def review(you):
    you.presses("Play", "link")
    you.sees("Under way")
    you.sees("Choose a file")
    you.page.set_input_files("input[type=file]", DOCS / "sample-record.txt")
    you.presses("Save it")
    you.sees("Bo wins with 245")
    you.presses("How did we play?", "link")
    you.sees("3 mistakes in 37 choices")
    you.looks()
    you.page.get_by_role("heading", name="Bo", exact=True).evaluate("at => at.scrollIntoView()")
    you.looks()
    you.presses("History", "link")
    you.sees("Who is the best?")
    you.looks()
    you.has_seen("review")
