"""The app in Chromium, as players use it."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from games import DOCS, TINY, played, solver_for
from phones import (
    LAPTOP,
    MARKUP,
    PHONE,
    SMALL_PHONE,
    button,
    cell,
    faults_on,
    is_too_wide,
    pick,
    roll,
    settled,
    tap,
    write,
)
from yacht_solver import Exercise, Game, Rules, SavedGame, Scorecard


def entries(page):
    return [dict(card.filled) for card in settled(page).cards]


def test_following_the_adviser_takes_a_tap_for_each_die_and_decision(client, phone):
    page = phone(client.url)
    tray = page.locator(".tray").bounding_box()
    roll(page, "61166")
    expect(page.locator(".die.held")).to_have_count(3)
    assert page.locator(".tray").bounding_box() == tray
    tap(button(page, "Keep 6 6 6"))
    roll(page, "66")
    expect(button(page, "Score 50 in Yahtzee")).to_be_visible()
    shared = page.url
    tap(button(page, "Score 50 in Yahtzee"))
    worth = solver_for("yahtzee").value(Game("yahtzee", ["A"]).write("yahtzee", 50).card())
    expect(page.locator("#note")).to_contain_text(f"worth about {worth:.0f}")
    page.reload()
    expect(page.locator("#undo")).to_contain_text("your 50 in Yahtzee")
    page.locator("#undo").click()
    for each in (page, phone(shared)):
        expect(button(each, "Score 50 in Yahtzee")).to_be_visible()


def test_the_adviser_keeps_dice_card_and_target_through_redraws_and_other_tabs(client, phone):
    page = phone(f"{client.url}/?rules=yacht-classic")
    roll(page, "233")
    write(page, 0, "sixes", 24)
    page.get_by_label("Reach a score").check()
    page.get_by_label("Score to reach").fill("190")
    page.keyboard.press("Enter")
    page.get_by_role("radio", name="2").check()
    page.get_by_role("link", name="History").click()
    page.wait_for_url(re.compile("history"))
    page.get_by_role("link", name="Advice").click()
    page.wait_for_url(re.compile("target=190"))
    roll(page, "61")
    page.locator("#erase").click()
    roll(page, "6")
    advice = solver_for("yacht-classic").advise("23366", 2, filled="sixes=24", target=190)
    expect(page.locator("#note")).to_contain_text(f"190 or more is {advice.best.value:.1%}")


def test_tapping_the_dice_to_keep_lifts_just_those(client, phone):
    page = phone(f"{client.url}/?dice=11666")
    for die in (3, 4):
        page.locator(f"#die-{die}").click()
    loss = solver_for("yahtzee").advise("11666").find((6, 6)).loss
    expect(page.locator("#note")).to_contain_text(f"costs {loss:.2f} points")
    tap(button(page, "Keep 6 6"))
    page.wait_for_url(re.compile("dice=66&roll=2$"))


def test_a_rival_is_a_total_and_open_boxes(client, phone):
    page = phone(f"{client.url}/?rules=yacht-classic&dice=66612&card=3,6,9,12,15,18,0,0,30,30")
    page.get_by_label("Beat rivals").check()
    expect(page.locator("#behind")).to_have_text("Rival's card is behind.")
    page.get_by_text("Give just their totals").click()
    page.get_by_label("Total", exact=True).fill("131")
    page.get_by_role("checkbox", name="Yacht").uncheck()
    button(page, "Use these totals").click()
    rules = Rules.load("yacht-classic")
    mine = dict(
        zip((box.name for box in rules.boxes), (3, 6, 9, 12, 15, 18, 0, 0, 30, 30), strict=False)
    )
    rival = Scorecard.in_short(rules, ["choice"], score=131)
    advice = solver_for(rules).advise("66612", filled=mine, opponents=[rival], seat=1)
    expect(page.locator("#note")).to_contain_text(f"to win is {advice.best.value:.1%}")


@pytest.mark.slow
def test_a_game_in_the_adviser_is_saved_and_reviewed(client, phone):
    page = phone(f"{client.url}/?{urlencode({'rules': TINY.to_toml()})}", LAPTOP)
    game = played(TINY, ["Ann"], 3)
    for turn in game.turns:  # Typed ahead, without looking.
        for number, dice in enumerate(turn.rolls):
            kept = Counter(turn.keeps[number - 1] if number else ())
            page.keyboard.type("".join(map(str, (Counter(dice) - kept).elements())) + "\n")
    page.get_by_label("Whose is it?").fill("Ann")
    page.get_by_role("button", name="Save and review").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Ann scored")
    assert settled(page).turns == game.turns


@pytest.mark.slow
def test_a_whole_game_by_keyboard_with_a_robot(client, phone):
    page = phone(f"{client.url}/rules", LAPTOP)
    page.get_by_text("Write the rules as TOML").click()
    page.get_by_label("The rules as TOML").fill(TINY.to_toml())
    button(page, "Use this text").click()
    page.wait_for_url(re.compile("rules=format"))
    expect(page.locator("#worth")).to_contain_text(f"{solver_for(TINY).expected_score:.1f}")
    page.get_by_role("link", name="Play this").click()
    page.get_by_label("Name of player 1").fill("Ann")
    page.get_by_label("Player 2 is a").select_option("expected")
    page.get_by_label("Every roll").check()
    page.get_by_label("Name of player 1").press("Enter")
    page.wait_for_url(re.compile("games/"))
    while not (game := settled(page)).is_over:
        page.reload()
        kept = len(game.keeps[-1]) if game.keeps else 0
        page.keyboard.type("123"[kept:] + "\n")
    assert [review.lost for review in solver_for(TINY).review(game)] == [0, 0]
    expect(page.locator("#spoken")).to_contain_text("Game over")


def test_a_score_is_typed(table):
    page = table(Game("yahtzee", ["Ann"]), LAPTOP)
    cell(page, 0, "chance").press("Enter")
    page.keyboard.type("27\n11666")
    expect(button(page, "Keep 6 6 6")).to_be_visible()
    assert entries(page) == [{"chance": 27}]


def test_the_whole_card_is_in_view_while_four_players_score(table):
    page = table(Game("yahtzee", ["Ann", "Bo", "Cy", "Dee"], keeping="scores"))
    expect(page.locator("#outlook-3")).to_have_text(re.compile("≈255"))
    tap(cell(page, 3, "three_of_a_kind"))
    card, tray = page.locator("#card").bounding_box(), page.locator("#tray").bounding_box()
    assert 0 <= card["y"] < card["y"] + card["height"] <= tray["y"]
    assert page.locator("#choices").evaluate("each => each.scrollHeight <= each.clientHeight")
    pick(page, 30)
    assert entries(page) == [{}, {}, {}, {"three_of_a_kind": 30}]


def test_slips_are_mended_on_the_card(table):
    page = table(Game("yahtzee", ["Ann", "Bo"], keeping="scores"))
    for box, score in [("yahtzee", 50), ("fours", 12), ("large_straight", "40+100")]:
        write(page, 0, box, score)
        settled(page)
    write(page, 0, "fours", 16)
    tap(cell(page, 0, "large_straight"))
    tap(button(page, "Move"))
    tap(cell(page, 0, "small_straight"))
    pick(page, "30+100")
    assert settled(page).card("Ann").total == 196

    tap(cell(page, 0, "yahtzee"))
    tap(button(page, "Clear"))
    expect(page.get_by_role("alert")).to_contain_text("30 in Small Straight")
    expect(cell(page, 0, "yahtzee")).to_have_text("50")
    tap(button(page, "OK"))

    write(page, 0, "twos", 8)
    write(page, 1, "twos", 4)
    tap(cell(page, 1, "twos"))
    tap(button(page, "Move"))
    tap(cell(page, 0, "twos"))
    assert [each["twos"] for each in entries(page)] == [4, 8]
    page.locator("#undo").click()
    expect(page.locator(".note")).to_contain_text("Taken back: swapping")
    assert [each["twos"] for each in entries(page)] == [8, 4]


def test_ways_names_turns_and_hints_change_in_the_middle_of_a_game(table):
    page = table(Game("yahtzee", ["Ann", "Bo"], hints="mistakes", keeping="last-dice"))
    page.get_by_title("Let Bo go now").click()
    roll(page, "33345")
    tap(cell(page, 1, "ones"))
    expect(page.locator("#note")).to_contain_text(re.compile("That cost Bo .* 9 in Threes", re.S))
    page.get_by_text("Change a name").click()
    page.get_by_label("Name of player 1").fill(MARKUP)
    page.get_by_label("Every roll").check()
    page.get_by_label("Show the best move").select_option("ask")
    roll(page, "11666")
    tap(button(page, "Hint"))
    expect(button(page, "Keep 6 6 6")).to_be_visible()
    write(page, 1, "chance", 22)
    game = settled(page)
    assert game.player == MARKUP
    assert game.so_far.hinted == (1,)
    assert game.turns[0].final_only is True
    assert game.card("Bo").filled == {"ones": 0, "chance": 22}
    page.get_by_label("Name of player 2").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name of player 2")).to_have_value("Bo")
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.slow
def test_a_served_hand_and_spare_rolls_are_asked_about(table):
    page = table(Game("generala", ["Ann"], keeping="last-dice"))
    for dice, box, answer in [("33344", "full_house", "Yes"), ("44441", "four_of_a_kind", "No")]:
        roll(page, dice)
        tap(cell(page, 0, box))
        pick(page, answer)
    roll(page, "66612")
    tap(cell(page, 0, "sixes"))
    assert entries(page) == [{"full_house": 35, "four_of_a_kind": 40, "sixes": 18}]

    page = table(Game("yahtzee-bonus-roll", ["Ann"], keeping="scores"))
    write(page, 0, "ones", 3)
    tap(page.locator("#cell-0-spare"))
    pick(page, 0)
    write(page, 0, "twos", 4)
    game = settled(page)
    assert game.card().spare == 0
    assert len(game.turns) == 2


def test_two_phones_share_a_game(client, phone, table):
    first = table(Game("yahtzee", ["Ann", "Bo"], seed=1).roll())
    second = phone(f"{client.url}/play")
    second.get_by_role("link", name="Join").click()
    tap(first.locator("#keep"))
    expect(second.locator("#whose")).to_contain_text("roll 2")
    assert len(settled(first).rolls) == 2

    second.route("**/version*", lambda route: route.abort())  # It sleeps through a move.
    second.reload()
    tap(cell(first, 0, "chance"))
    expect(first.locator("#whose")).to_contain_text("Bo")
    tap(cell(second, 0, "ones"))
    expect(second.get_by_role("alert")).to_contain_text("Not entered: the dice in Ann's Ones")
    expect(second.locator("#whose")).to_contain_text("Bo")
    assert [turn.box for turn in settled(first).turns] == ["chance"]


def test_the_second_tap_of_a_double_tap_presses_nothing(table):
    page = table(Game("yahtzee", ["Ann"]))
    tap(cell(page, 0, "sixes"))
    page.locator("#choices [data-value='18']").evaluate("""choice => {
        const {x, bottom} = choice.getBoundingClientRect();
        const spot = {clientX: x + 20, clientY: bottom - 20, detail: 1, bubbles: true};
        for (const tap of [new MouseEvent("click", spot), new MouseEvent("click", spot)]) {
            document.elementFromPoint(spot.clientX, spot.clientY).dispatchEvent(tap);
        }
    }""")
    assert entries(page) == [{"sixes": 18}]
    expect(page.locator(".die.blank")).to_have_count(5)


def test_an_open_choice_stays_with_its_player_and_turn(phone, table):
    first = table(Game("yahtzee", ["Ann", "Bo"], keeping="scores"))
    second = phone(first.url)
    tap(cell(second, 0, "ones"))
    write(first, 0, "twos", 4)
    expect(cell(second, 0, "twos")).to_have_text("4")
    pick(second, 3)  # A score in another box is no reason to refuse.
    tap(cell(second, 1, "ones"))
    write(first, 1, "ones", 1)
    expect(cell(second, 1, "ones")).to_have_text("1")
    pick(second, 2)
    expect(second.get_by_role("alert")).to_contain_text("Not entered: 2 in Bo's Ones")
    assert entries(second) == [{"ones": 3, "twos": 4}, {"ones": 1}]


def test_every_unfinished_game_is_listed_and_can_be_deleted_and_brought_back(client, phone):
    for name in "ABCDE":
        SavedGame(Game("yahtzee", [name], keeping="last-dice"))
    page = phone(f"{client.url}/play")
    expect(page.locator(".games li")).to_have_count(5)
    expect(page.get_by_label("Last dice")).to_be_checked()
    page.get_by_role("button", name=re.compile("Delete the game .* E$")).click()
    expect(page.locator(".games li")).to_have_count(4)
    button(page, "Bring it back").click()
    expect(page.locator("#whose")).to_contain_text("E")


def test_an_error_keeps_what_was_typed(client, phone):
    page = phone(f"{client.url}/play")
    button(page, "Add a player").click()
    for seat in (1, 3):
        page.get_by_label(f"Name of player {seat}").fill("Ann")
    button(page, "Start the game").click()
    expect(page.get_by_role("alert")).to_contain_text("Two players")
    expect(page.get_by_label("Name of player 3")).to_have_value("Ann")


def test_each_dot_of_a_review_opens_its_own_mistake(client, phone):
    game = SavedGame(played("yahtzee", ["Ann", "Bo", "Cy"], 1, slips=0.3)).game
    page = phone(f"{client.url}/history")
    page.get_by_role("link", name="Review").click()
    expect(page.get_by_role("group", name="Each dot is a mistake")).to_be_visible()
    assert page.locator(".graph a").evaluate_all("""dots => dots.length > 3 && dots.every(dot => {
        const {x, y, width, height} = dot.lastElementChild.getBoundingClientRect();
        const corners = [[x + 2, y + 2], [x + width - 2, y + height - 2]];
        return corners.every(place => dot.contains(document.elementFromPoint(...place)));
    })""")
    page.locator(".graph a.seat-2").first.click()
    worst = solver_for("yahtzee").review(game)[1].mistakes[:5]
    expect(page.locator(".moves .worth").first).to_have_text(
        re.compile("|".join(f"{each.best.value:.2f}" for each in worst))
    )


def test_practice_keeps_score(client, phone):
    page = phone(f"{client.url}/practice?seed=0&done=9&right=4")
    solver = solver_for("yahtzee")
    exercise = next(Exercise.from_play(solver, 9))
    best = exercise.judge(solver, exercise.tempting).advice.best
    if best.action == "keep":
        for face in best.dice:
            page.locator(f".die[aria-label$='a {face}'][aria-pressed=false]").first.click()
    tap(page.locator("#keep") if best.action == "keep" else cell(page, 0, best.box))
    expect(page.locator(".note")).to_contain_text("Right!")
    page.reload()
    page.get_by_role("link", name="See my score").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("5 right out of 10")


@pytest.mark.slow
def test_an_own_mistake_is_the_same_puzzle_when_it_is_answered(client, phone):
    SavedGame(played("yatzy", ["Ann"], 1, slips=0.3).with_settings(hints="ask"))
    page = phone(f"{client.url}/practice?rules=yatzy")
    page.get_by_role("link", name="Practise our own mistakes").click()
    page.wait_for_url(re.compile("mine="))
    expect(page.locator(".brief")).to_contain_text("Ann, turn")
    asked = page.locator(".brief").inner_text()
    for seed in range(2, 8):
        SavedGame(played("yatzy", ["Bo"], seed, slips=0.3))
    page.locator("button.offer").first.click()
    expect(page.locator("#lessons")).to_be_visible()
    assert page.locator(".brief").inner_text() == asked


def test_house_rules_from_the_form_and_a_long_solve(client, phone, monkeypatch):
    monkeypatch.setattr("yacht_web.solves.QUICK_SECONDS", 0)
    page = phone(f"{client.url}/rules")
    page.route("**/rules/worth*", lambda route: route.abort())  # It would do the solve first.
    page.get_by_label("Pick a game").select_option("yacht-classic")
    page.wait_for_url(re.compile("classic"))
    page.get_by_label("Rolls in a turn").fill("5")
    button(page, "Use these rules").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("House rules")
    with page.expect_response(re.compile(r"/\?rules=")) as first:
        page.get_by_role("link", name="Get advice").click()
    assert "data-pending" in first.value.text()
    roll(page, "11666")
    best = solver_for(Rules({"extends": "yacht-classic", "rolls": 5})).advise("11666").best
    expect(page.locator(".moves .worth").first).to_have_text(f"{best.value:.2f}")


def test_a_sheet_goes_up_and_a_record_comes_down(client, phone):
    Path("sheet.csv").write_text((DOCS / "sample-sheet.csv").read_text(), encoding="utf-16")
    page = phone(f"{client.url}/play")
    page.get_by_label("Choose a file").set_input_files("sheet.csv")
    expect(button(page, "Save it and play on")).to_be_visible()
    assert faults_on(page) == []
    button(page, "Save it and play on").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert Game.read(download.value.path()) == Game.read(DOCS / "sample-sheet.csv")


@pytest.mark.parametrize(
    ("device", "theme"),
    [
        (SMALL_PHONE, "light"),
        *(pytest.param(each, "dark", marks=pytest.mark.slow) for each in (PHONE, LAPTOP)),
    ],
)
def test_every_screen_is_accessible_and_fits(client, phone, device, theme):
    names = [MARKUP, "W" * 200, *"CDEFGH"]
    over = SavedGame(played("yahtzee", names[:2], 1, slips=0.2).with_settings(hints="ask")).id
    crowded = SavedGame(Game("yahtzee", names).write("chance", 9).roll("11666")).id
    pad = SavedGame(Game("yahtzee", names[:3], keeping="scores").write("chance", 9)).id
    page = phone(client.url, {**device, "color_scheme": theme})
    for path in (
        *("/", "/?dice=23456&card=3", "/?card=3&goal=win", "/play", "/history", "/rules"),
        *(f"/games/{over}", f"/games/{over}/review", f"/games/{crowded}", "/nothing"),
        *("/practice?seed=1", "/practice?mine=", "/practice?seed=2&done=1&keep="),
        *("/practice?seed=1&done=10", f"/games/{pad}"),
    ):
        assert page.goto(client.url + path).ok == (path != "/nothing"), path
        assert faults_on(page) == [], path
    tap(cell(page, 0, "chance"))
    assert faults_on(page) == []


@pytest.mark.slow
def test_every_preset_fits_a_small_phone(client, phone):
    page = phone(client.url, SMALL_PHONE | {"java_script_enabled": False})  # So nothing is solved.
    for name in Rules.presets():
        dice = "123456"[: Rules.load(name).dice]
        game = SavedGame(Game(name, list("ABCDEFGH"), hints="ask").roll(dice))
        for path in (f"/rules?rules={name}", f"/games/{game.id}"):
            assert page.goto(client.url + path).status == 200
            assert not is_too_wide(page), path


def test_spare_rolls_in_the_adviser(client, phone):
    page = phone(f"{client.url}/?rules=yahtzee-bonus-roll&dice=16666&roll=3")
    page.locator(".move[data-keep='6666']").click()
    roll(page, "6")
    tap(button(page, "Score 50 in Yahtzee"))
    expect(page.locator("tr", has_text="Spare rolls").locator("td").first).to_have_text("0")


def test_unknown_labels_are_named_on_the_upload_page(client, phone):
    Path("sheet.csv").write_text("役,Ann\nエース,3\nデュース,4\n小計,7\n", encoding="utf-8")
    page = phone(f"{client.url}/play")
    page.get_by_label("Choose a file").set_input_files("sheet.csv")
    page.get_by_label("エース").select_option("Ones")
    assert faults_on(page) == []
    tap(button(page, "Read the sheet"))
    expect(page.get_by_role("alert")).to_contain_text("has no box yet")
    page.get_by_label("デュース").select_option("Twos")
    page.get_by_label("小計").select_option("No box: leave it out")
    tap(button(page, "Read the sheet"))
    tap(button(page, "Save it and play on"))
    page.wait_for_url(re.compile("games/"))
    assert entries(page) == [{"ones": 3, "twos": 4}]
