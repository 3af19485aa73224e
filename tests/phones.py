"""Phones in Chromium, and what a player does with one.

Without Chromium or axe-core, tests that use them are skipped, unless YACHT_REQUIRE_BROWSER is set.
"""

import os
import shutil
import time
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from games import ROOT
from yacht_solver import Game
from yacht_solver.scorekeeping.store import saved_files

AXE = ROOT / "node_modules/axe-core/axe.min.js"
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 640}}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
MARKUP = "<img src=x>&\"'"
# A tap is taken for half of a double tap so soon after the last, or after its spot has changed.
DOUBLE_TAP_MS, NOTICING_MS = 510, 310

expect.set_options(timeout=60_000)


def needs(found, what):
    if not found:
        (pytest.fail if os.environ.get("YACHT_REQUIRE_BROWSER") else pytest.skip)(what)
    return found


@contextmanager
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    program = needs(found, "The browser tests need chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def phones_in(browser):
    """Opens an address on a new phone. A script's error, or a blocked one, fails the test."""
    faults = []
    with ExitStack() as contexts:

        def open_(url, device=PHONE):
            context = contexts.enter_context(browser.new_context(**device, reduced_motion="reduce"))
            page = context.new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda line: "Content Security" in line.text and faults.append(line))
            page.goto(url)
            return page

        yield open_
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def cell(page, seat, box):
    return page.locator(f".cell[data-seat='{seat}'][data-box='{box}']")


def tap(target):
    """As a person does, who takes a moment before tapping the same spot on purpose."""
    page, box = target.page, None
    while box is None:  # A redraw may replace it just as it is measured.
        target.hover()  # This scrolls to it, and fails if it has gone for good.
        box = target.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    *last, when = getattr(page, "last_tap", (-99, -99, 0))
    if abs(spot[0] - last[0]) < 25 and abs(spot[1] - last[1]) < 25:
        page.wait_for_timeout(max(DOUBLE_TAP_MS - 1000 * (time.monotonic() - when), NOTICING_MS))
    target.click()
    page.last_tap = *spot, time.monotonic()


def roll(page, dice):
    for place, face in enumerate(dice):
        if place:  # One die may follow another at once.
            page.last_tap = (-99, -99, 0)
        tap(page.locator(f"#pad-{face}"))


def pick(page, answer):
    tap(page.locator(f"#choices [data-value='{answer}']"))


def write(page, seat, box, score):
    tap(cell(page, seat, box))
    pick(page, score)


def settled(page):
    """Wait until the server has answered every tap, and return the only saved game, if any."""
    expect(page.locator("#busy")).to_be_hidden()
    return next(map(Game.read, list(saved_files())), None)


def faults_on(page):
    """Serious barriers, sideways scrolling, and names that became markup."""
    page.evaluate(needs(AXE.exists(), "The accessibility check needs npm ci.") and AXE.read_text())
    violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    faults = [
        (each["id"], each["nodes"][0]["html"])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]
    return faults + ["too wide"] * is_too_wide(page) + ["markup"] * page.locator("img").count()


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
