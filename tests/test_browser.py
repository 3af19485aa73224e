"""The app in Chromium, at the size of a small phone.

Without Chromium or axe-core these are skipped, unless YACHT_REQUIRE_BROWSER is set, as it is in CI.
"""

import os
import re
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from games import DOCS, ROOT, TINY, played, solver_for
from serving import served_apart
from yacht_solver import Exercise, Game, Rules, SavedGame

AXE = ROOT / "node_modules/axe-core/axe.min.js"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
MARKUP = "<img src=x>&\"'"

expect.set_options(timeout=60_000)


def needs(found, what):
    if not found:
        (pytest.fail if os.environ.get("YACHT_REQUIRE_BROWSER") else pytest.skip)(what)
    return found


@pytest.fixture(scope="module")
def browser():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    chromium = needs(found, "The browser tests need chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def phone(browser):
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


def roll(page, dice):
    for face in dice:
        button(page, f"Rolled a {face}").click()


def tool(page, title, **fields):
    form = page.locator("details", has_text=title)
    form.locator("summary").click()
    for name, value in fields.items():
        field = form.locator(f"[name={name}]")
        field.fill(value) if name in ("points", "name") else field.select_option(value)
    form.get_by_role("button").click()
    expect(form).not_to_have_attribute("open", "")


def saved_game():
    [path] = SavedGame.files()
    return Game.read(path)


def test_following_the_adviser_takes_a_tap_for_each_die_and_decision(client, phone):
    page = phone(client.url)
    felt = page.locator(".felt").bounding_box()
    roll(page, "61166")
    expect(page.locator(".die :checked")).to_have_count(3)
    assert page.locator(".felt").bounding_box() == felt
    button(page, "Keep 6 6 6").click()
    roll(page, "66")
    shared = page.wait_for_url(re.compile("dice=66666")) or page.url
    button(page, "Score 50 in Yahtzee").click()
    expect(page.get_by_label("Yahtzee, You", exact=True)).to_have_value("50")
    page.reload()
    expect(page.locator(".total")).to_contain_text("50")
    page.go_back()
    for each in (page, phone(shared)):
        expect(button(each, "Score 50 in Yahtzee")).to_be_visible()


def test_the_adviser_takes_a_card_a_keep_of_ones_own_and_any_goal(client, phone):
    page = phone(f"{client.url}/?rules=yacht-classic")
    page.get_by_label("Sixes, You").select_option("24")
    page.wait_for_url(re.compile("card="))
    roll(page, "1")
    button(page, "Take back the last die").click()
    roll(page, "23366")
    page.get_by_label("Reach a score").check()
    expect(page.locator(".note")).to_contain_text("Your chance of")
    page.get_by_label("Score to reach").fill("190")
    page.keyboard.press("Enter")
    advice = solver_for("yacht-classic").advise("23366", filled="sixes=24", target=190)
    expect(page.locator(".note")).to_contain_text(f"190 or more is {advice.best.value:.1%}")
    page.get_by_label("Beat rivals").check()
    button(page, "Add a rival").click()
    expect(page.get_by_label("Ones, Rival 2")).to_be_visible()
    for number, die in enumerate(page.locator(".die input").all()):
        die.set_checked(number in (0, 4))
    button(page, "Keep 2 6").click()
    page.wait_for_url(re.compile("dice=26&roll=2"))


def test_a_whole_game_by_keyboard_with_a_robot(client, phone):
    page = phone(f"{client.url}/rules", LAPTOP)
    page.get_by_text("Write the rules as TOML").click()
    page.get_by_label("The rules as TOML").fill(TINY.to_toml())
    button(page, "Use this text").click()
    page.wait_for_url(re.compile("rules=format"))
    page.get_by_role("link", name="Play this").click()
    page.get_by_label("Name of player 1").fill("Ann")
    page.get_by_label("Player 2 is a").select_option("expected")
    page.get_by_label("Name of player 1").press("Enter")
    expect(page.locator(".pad")).to_be_focused()
    table = page.locator("[data-version]")
    while not (game := saved_game()).is_over:
        version = table.get_attribute("data-version")
        kept = len(game.keeps[-1]) if game.keeps else 0
        page.keyboard.press("Enter") if game.dice else page.keyboard.type("123"[kept:])
        expect(table).not_to_have_attribute("data-version", version)
    assert [review.lost for review in solver_for(TINY).review(game)] == [0, 0]
    expect(page.locator("#spoken")).to_contain_text("Game over")


def test_two_phones_share_a_game_and_a_double_tap_is_one_move(client, phone):
    game_id = SavedGame(Game("yahtzee", ["Ann", "Bo"], seed=1).roll()).id
    first, second = phone(f"{client.url}/games/{game_id}"), phone(f"{client.url}/play")
    second.get_by_role("link", name="Join").click()
    first.locator(".actions .primary").dblclick(delay=40)
    expect(second.locator(".whose")).to_contain_text("roll 2")
    assert len(saved_game().rolls) == 2

    second.route("**/version*", lambda route: route.abort())  # It sleeps through a move.
    second.reload()
    first.locator(".offer[value=chance]").click()
    expect(first.locator(".whose")).to_contain_text("Bo")
    with second.expect_response(lambda response: response.status == 409):
        second.locator(".offer[value=ones]").click()
    expect(second.locator(".whose")).to_contain_text("Bo")
    assert [turn.box for turn in saved_game().turns] == ["chance"]
    button(first, "Undo").click()
    second.unroute("**/version*")
    expect(second.locator(".whose")).to_contain_text("Ann")


def test_a_killed_server_loses_no_move(phone):
    game_id = SavedGame(Game("yahtzee", ["Ann"])).id
    with served_apart() as client:
        page = phone(f"{client.url}/games/{game_id}")
        roll(page, "11666")
        button(page, "Keep 6 6 6").click()
        expect(page.locator(".whose")).to_contain_text("roll 2")
    expect(page.get_by_role("alert")).to_contain_text("Can't reach")
    with served_apart(client.port):
        expect(page.get_by_role("alert")).to_be_empty()
        roll(page, "66")
        button(page, "Score 50 in Yahtzee").click()
        expect(page.locator(".total")).to_contain_text("50")
    assert saved_game().to_record().endswith("Ann: 11666 keep 666 > 66666 yahtzee 50\n")


def test_slips_are_mended_by_tapping(client, phone):
    game_id = SavedGame(Game("yahtzee", ["Ann", "Bo"], hints="mistakes")).id
    page = phone(f"{client.url}/games/{game_id}")
    page.get_by_label("only my last dice").check()
    roll(page, "33345")
    page.locator(".offer[value=ones]").click()
    expect(page.locator(".note")).to_contain_text("Better: 9 in Threes")
    tool(page, "Fix a score", new_box="threes")
    tool(page, "Give a score", to="Bo")
    tool(page, "Write a score", box="chance", points="22")
    tool(page, "Change a name", player="Bo", name=MARKUP)
    tool(page, "Let someone else", player=MARKUP)
    tool(page, "Change the hints", hints="ask")
    roll(page, "11666")
    button(page, "Hint").click()
    expect(button(page, "Keep 6 6 6")).to_be_visible()
    game = saved_game()
    assert [card.filled for card in game.cards] == [{"chance": 22}, {"threes": 9}]
    assert (game.hints, game.hinted, game.turns[0].final_only) == ("ask", (1,), True)
    expect(page.locator("img")).to_have_count(0)


def test_an_error_keeps_what_was_typed(client, phone):
    page = phone(f"{client.url}/play")
    button(page, "Add a player").click()
    for seat in (1, 3):
        page.get_by_label(f"Name of player {seat}").fill("Ann")
    button(page, "Start the game").click()
    expect(page.get_by_role("alert")).to_contain_text("Two players")
    expect(page.get_by_label("Name of player 3")).to_have_value("Ann")


def test_from_history_to_a_mistake_in_the_adviser(client, phone):
    game = SavedGame(played("yahtzee", ["Ann", "Bo"], 1, slips=0.2)).game
    page = phone(f"{client.url}/history")
    page.get_by_role("link", name="Review").click()
    page.locator(".graph a").last.click()
    worst = solver_for("yahtzee").review(game)[1].mistakes[:5]
    expect(page.locator(".moves .worth").first).to_have_text(
        re.compile("|".join(f"{each.best.value:.1f}" for each in worst))
    )


def test_practice_keeps_score(client, phone):
    page = phone(f"{client.url}/practice?seed=0&done=9&right=4")
    solver = solver_for("yahtzee")
    exercise = next(Exercise.from_play(solver, 9))
    best = exercise.judge(solver, exercise.tempting).advice.best
    if best.action == "keep":
        for face in best.dice:
            page.locator(f".die input[value='{face}']:not(:checked)").first.check()
    page.locator("[data-keep]" if best.action == "keep" else f".offer[value={best.box}]").click()
    expect(page.locator(".note")).to_contain_text("Right!")
    button(page, "See my score").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("5 right out of 10")


def test_house_rules_from_the_form_and_a_long_solve(client, phone, monkeypatch):
    monkeypatch.setattr("yacht_web.solves.QUICK_SECONDS", 0)
    page = phone(f"{client.url}/rules")
    page.get_by_label("Pick a game").select_option("yacht-classic")
    page.wait_for_url(re.compile("classic"))
    page.get_by_label("Rolls in a turn").fill("5")
    button(page, "Use these rules").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("House rules")
    page.get_by_role("link", name="Get advice").click()
    with page.expect_response(lambda response: response.status == 202):
        roll(page, "11666")
    best = solver_for(Rules({"extends": "yacht-classic", "rolls": 5})).advise("11666").best
    expect(page.locator(".moves .worth").first).to_have_text(f"{best.value:.1f}")


def test_a_sheet_goes_up_and_a_record_comes_down(client, phone):
    Path("sheet.csv").write_text((DOCS / "sample-sheet.csv").read_text(), encoding="utf-16")
    page = phone(f"{client.url}/play")
    page.get_by_label("Choose a file").set_input_files("sheet.csv")
    expect(button(page, "Save it and play on")).to_be_visible()
    assert faults_on(page) == []
    button(page, "Save it and play on").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the record").click()
    assert Game.read(download.value.path()) == Game.read(DOCS / "sample-sheet.csv")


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


@pytest.mark.parametrize(("device", "theme"), [(PHONE, "light"), (PHONE, "dark"), (LAPTOP, "dark")])
def test_every_screen_is_accessible_and_fits(client, phone, device, theme):
    names = [MARKUP, "W" * 200, *"CDEFGH"]
    over = SavedGame(played("yahtzee", names[:2], 1, slips=0.2).with_advice("ask", None)).id
    crowded = SavedGame(Game("yahtzee", names).write("chance", 9).roll("11666")).id
    page = phone(client.url, {**device, "color_scheme": theme})
    for path in (
        *("/", "/?dice=23456&card=3", "/?dice=11666&card=7", "/play", "/history", "/rules"),
        *(f"/games/{over}", f"/games/{over}/review", f"/games/{crowded}", "/nothing"),
        *(
            "/practice?seed=1",
            "/practice?mine=",
            "/practice?seed=2&done=1&keep=",
            "/practice?seed=1&done=10",
        ),
    ):
        assert page.goto(client.url + path).ok == (path != "/nothing"), path
        assert faults_on(page) == [], path


def test_every_preset_fits_a_small_phone(client, phone):
    page = phone(client.url)
    for name in Rules.presets():
        dice = "123456"[: Rules.load(name).dice]
        game = SavedGame(Game(name, list("ABCDEFGH"), hints="ask").roll(dice))
        for path in (f"/?rules={name}", f"/rules?rules={name}", f"/games/{game.id}"):
            assert page.goto(client.url + path).status == 200
            assert not is_too_wide(page), path


def test_spare_rolls_in_the_adviser(client, phone):
    page = phone(f"{client.url}/?rules=yahtzee-bonus-roll&dice=16666&roll=3")
    page.locator(".move[value='6666']").click()
    roll(page, "6")
    button(page, "Score 50 in Yahtzee").click()
    expect(page.get_by_label("Spare rolls, You")).to_have_value("0")
