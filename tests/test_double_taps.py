"""The second half of a double tap does nothing, whatever the first has put under the finger.

The page's clock is held, so the first tap has had its whole effect when the second comes.
"""

from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from games import TINY, played
from phones import cell, roll, settled, tap
from yacht_solver import Game, SavedGame

ADVISER = "/?" + urlencode({"rules": TINY.to_toml()})
PRACTICE = ADVISER.replace("/?", "/practice?seed=1&")
PLAYERS = ["Ann", "Bo"]


def table(game):
    return lambda: f"/games/{SavedGame(game()).id}"


def virtual(rules=TINY, **settings):
    return table(lambda: Game(rules, PLAYERS, seed=1, **settings).roll())


def listing(screen):
    return lambda: [SavedGame(Game(TINY, [name])) for name in PLAYERS] and screen


finished = table(lambda: played(TINY, PLAYERS, 1))
pad = table(lambda: Game(TINY, PLAYERS, keeping="scores").write("twos", 2).write("twos", 4))

# The screen, what is tapped on the way, and the button.
BUTTONS = {
    "the last die": (ADVISER, ["#pad-1", "#pad-2"], "#pad-3"),
    "an announcement": (virtual("yamb", hints="never"), [], ".cell.announce >> visible=true"),
    "next puzzle": (PRACTICE, [".cell.offer"], "[data-next]"),
    "keep": (f"{ADVISER}&dice=133", [], "#keep"),
    "score": (f"{ADVISER}&dice=333", [], "#score-best"),
    "an offer": (f"{ADVISER}&dice=333", [], ".cell.offer"),
    "new card": (f"{ADVISER}&card=2,3,8,0", [], "#ending .second"),
    "save": (f"{ADVISER}&card=2,3,8,0", [], "#save .primary"),
    "a box": (pad, [], ".cell.open"),
    "its score": (pad, [".cell.open"], "#choices button"),
    "undo": (pad, [], "#undo"),
    "clear": (pad, ["#cell-0-0"], "#clear-entry"),
    "leave": (pad, ["#names summary"], "#leave-1"),
    "keep virtual dice": (virtual(hints="never"), [], "#keep"),
    "score virtual dice": (virtual(hints="never"), [], ".cell.offer"),
    "hint": (virtual(hints="ask"), [], "#hint"),
    "play again": (finished, [], "#ending button"),
    "review": (finished, [], "#ending .primary"),
    "start": (lambda: SavedGame(Game(TINY, PLAYERS)) and "/play", [], "#new-game .primary"),
    "delete": (listing("/history"), [], ".games button"),
    "a puzzle's keep": ("/practice?seed=2&done=1", [], "#keep"),
    "a puzzle's box": (PRACTICE, [], ".cell.offer"),
}


def state_of(page):
    page.wait_for_timeout(300)  # A tap that acts has begun to by now.
    page.wait_for_load_state()
    settled(page)
    expect(page.locator("[data-pending]")).to_have_count(0)
    records = {path: path.read_bytes() for path in Path("data").rglob("*.txt")}
    shown = page.locator(".whose:visible, .die.held, #picker:visible").all_inner_texts()
    return page.url, records, shown


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (k > 0)) for k, n in enumerate(BUTTONS)]
)
def test_a_double_tap_is_one_tap(client, phone, name):
    screen, way, selector = BUTTONS[name]
    page = phone(client.url + (screen if isinstance(screen, str) else screen()))
    for each in way:
        tap(page.locator(each).first)
    before = state_of(page)
    (target := page.locator(selector).first).scroll_into_view_if_needed()
    box, start = target.bounding_box(), datetime.now() + timedelta(seconds=10)
    states = []
    for gap in (0, 100, 250, 400):
        page.clock.set_fixed_time(start + timedelta(milliseconds=gap))
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        states.append(state_of(page))
    assert states[0] != before or name == "hint"
    assert states == [states[0]] * 4


def test_the_same_die_is_tapped_in_twice_at_once(client, phone):
    page = phone(client.url)
    page.clock.set_fixed_time(datetime.now())
    roll(page, "66666")
    expect(cell(page, 1, "yahtzee")).to_have_text("50")
