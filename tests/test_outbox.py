"""Each way in which something that was entered could be lost, in Chromium."""

import json
import re
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from games import FIXTURES, TINY
from phones import button, cell, pick, roll, settled, tap, write
from yacht_solver import Game, Move, Rules, SavedGame
from yacht_solver.scorekeeping.store import saved_files


def cut_off(page):
    page.context.route("**/*", lambda route: route.abort())


def held_up(page, pattern="**/*"):
    """This tab's requests, which wait until they are let go."""
    requests = []
    page.route(pattern, lambda route: requests.append(route))
    return requests


def reconnected(page):
    page.context.unroute_all()
    return settled(page)


def undo(page):
    tap(page.locator("#undo"))


def pad(*entries, players=("Ivy", "Gus"), rules="yahtzee"):
    game = Game(rules, players, keeping="scores")
    for player, box, points in entries:
        game = game.write(box, points, player=player)
    return game


@pytest.mark.slow
def test_only_taps_on_the_same_cell_conflict_and_each_loss_stays_listed(table, phone):
    first = table(pad(("Ivy", "ones", 1), ("Gus", "twos", 2), ("Ivy", "threes", 3)))
    second = phone(first.url)
    cut_off(first)
    for entry in [(0, "large_straight", 40), (1, "twos", 6), (1, "fours", 8), (0, "sixes", 6)]:
        write(first, *entry)
    for entry in [(0, "ones", 2), (1, "twos", 4), (0, "sixes", 12), (1, "fours", 8)]:
        write(second, *entry)
    second.get_by_text("Change a name").click()
    second.get_by_label("Name of player 1").fill("Eve")
    second.keyboard.press("Enter")
    settled(second)
    assert [card.filled for card in reconnected(first).cards] == [
        {"ones": 2, "threes": 3, "sixes": 12, "large_straight": 40},
        {"twos": 4, "fours": 8},
    ]
    write(first, 1, "chance", 9)
    first.reload()
    expect(first.locator("#lost li")).to_have_text(
        [
            "Not entered: 6 in Gus's Twos. That box holds 4 by now.",
            "Not entered: 6 in Ivy's Sixes. That box holds 12 by now.",
        ]
    )
    lost, head = first.locator("#lost").bounding_box(), first.locator("thead").bounding_box()
    assert lost["y"] > head["y"] + head["height"]
    tap(button(first, "OK"))
    first.reload()
    expect(first.get_by_role("alert")).to_be_empty()


def test_waiting_dice_never_go_to_another_player(table, phone):
    first = table(Game("yahtzee", ["Ivy", "Gus"], hints="never"))
    second = phone(first.url)
    cut_off(first)
    write(first, 1, "ones", 1)
    roll(first, "11666")
    write(second, 0, "twos", 2)
    write(second, 0, "fours", 4)
    settled(second)
    game = reconnected(first)
    assert game.rolls == ()
    assert game.card("Gus").filled == {"ones": 1}
    expect(first.get_by_role("alert")).to_contain_text("Not entered: the roll of 1 1 6 6 6")


def test_undo_and_the_pad_work_with_no_connection(table, phone):
    first = table(pad(("Ivy", "ones", 1), ("Gus", "twos", 2), ("Ivy", "sixes", 30)))
    second = phone(first.url)
    cut_off(first)
    write(first, 1, "chance", 20)
    for _ in range(3):
        undo(first)
    expect(first.locator("#undo")).to_contain_text("Ivy's 1 in Ones")
    for entry in [("yahtzee", 50), ("large_straight", "40+100"), ("sixes", 24), ("fives", 20)]:
        write(first, 0, *entry)
    write(first, 0, "fours", 16)
    write(first, 0, "twos", 2)
    expect(first.locator("#seat-0 .total")).to_have_text(f"Total {190 + 63 + 35}")
    expect(first.locator("#whose")).to_have_text("Gus")
    write(second, 1, "threes", 9)  # Undo's steps are then no longer the last.
    settled(second)
    game = reconnected(first)
    assert game.card("Ivy").total == 288
    assert game.card("Gus").filled == {"threes": 9}
    expect(first.get_by_role("alert")).to_be_empty()


def test_an_order_and_spare_rolls_need_no_connection_and_a_wrong_count_is_mended(table):
    keys = {"extends": "yahtzee", "order": "top-down", "spare_rolls": {"save": True}}
    page = table(pad(rules=Rules(keys), players=["Ivy"]))
    cut_off(page)
    for box, points, spare in [("ones", 3, 2), ("twos", 4, 4), ("threes", 9, 0)]:
        write(page, 0, box, points)
        pick(page, spare)
    assert [turn.spare for turn in reconnected(page).turns] == [2, 4, 0]
    tap(page.locator("#cell-0-spare"))
    pick(page, 5)
    assert settled(page).card().spare == 5
    expect(page.locator("#undo")).to_contain_text("spare rolls from 0 to 5")
    undo(page)
    assert settled(page).card().spare == 0


def test_dice_that_were_tapped_in_for_the_wrong_player_go_with_the_score(table):
    page = table(Game("yahtzee", ["Ivy", "Gus"], keeping="last-dice"))
    roll(page, "66612")
    settled(page)
    write(page, 1, "sixes", 18)
    game = settled(page)
    assert game.player == "Ivy"
    assert game.rolls == ()
    assert game.turns[0].rolls == ((1, 2, 6, 6, 6),)


def test_an_open_picker_marks_what_waiting_dice_turn_out_to_pay(table):
    page = table(Game("yahtzee", ["Ivy", "Gus"], keeping="last-dice", hints="never"))
    cut_off(page)
    roll(page, "66612")
    for _ in ("the dice go in", "the picker opens"):
        tap(cell(page, 0, "sixes"))
    expect(page.locator(".picked")).to_have_text("…")
    reconnected(page)
    assert page.locator(".picked, #choices .chosen").all_inner_texts() == ["18", "18"]
    pick(page, 18)
    assert settled(page).turns[0].rolls == ((1, 2, 6, 6, 6),)


def test_a_game_that_is_deleted_elsewhere_says_so_and_comes_back(table):
    page = table(pad(("Ivy", "ones", 1)))
    saved = SavedGame.open(next(iter(saved_files())).stem)
    saved.delete()
    expect(button(page, "Bring it back")).to_be_visible()
    SavedGame.restore(saved.id)
    write(page, 1, "twos", 2)
    assert settled(page).card("Gus").total == 2


def test_the_adviser_keeps_its_card_through_links_back_and_the_plain_address(client, phone):
    page = phone(f"{client.url}/?rules=yatzy")
    write(page, 0, "sixes", 24)
    roll(page, "11555")
    page.get_by_role("link", name="Why?").click()
    tap(cell(page, 1, "fives"))
    settled(page)
    page.goto(f"{client.url}/?rules=yatzy&card=3&dice=22334")
    expect(page.locator("#snapshot")).to_be_visible()
    page.goto(client.url)
    expect(cell(page, 0, "fives")).to_have_text("15")

    page.go_back()
    tap(cell(page, 1, "twos"))
    settled(page)
    page.get_by_role("link", name="Advice").click()
    expect(cell(page, 0, "sixes")).to_have_text("24")
    expect(page.locator("#undo")).to_contain_text("15 in Fives")
    tap(page.locator("#drafts a"))  # The link's card was played on, so it is listed.
    expect(cell(page, 0, "twos")).to_have_text("4")


def test_an_answer_that_comes_during_a_reload_is_on_the_reloaded_card(client, phone):
    page = phone(client.url)
    write(page, 0, "sixes", 24)
    settled(page)
    requests = held_up(page)
    with page.expect_request(lambda request: request.method == "POST"):
        write(page, 0, "twos", 4)
    with page.expect_request(lambda request: request.is_navigation_request()):
        page.context.new_cdp_session(page).send("Page.reload")
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        next(each for each in requests if each.request.method == "POST").continue_()
    with page.expect_event("load"):
        page.unroute_all()
    expect(page.locator("#seat-0 .total")).to_have_text("Total 28")


@pytest.mark.slow
def test_a_pick_that_waits_for_another_tabs_card_closes_its_picker_and_outlasts_back(client, phone):
    page = phone(client.url)
    cut_off(page)
    write(page, 0, "sixes", 24)
    tap(cell(page, 0, "twos"))
    held_up(page)
    page.context.unroute_all()
    other = page.context.new_page()
    other.goto(client.url)
    expect(cell(other, 0, "sixes")).to_have_text("24")
    pick(page, 4)
    assert page.locator("#picker").is_hidden()
    other.close()
    page.goto("about:blank")
    page.unroute_all(behavior="ignoreErrors")
    page.go_back()
    expect(page.locator("#seat-0 .total")).to_have_text("Total 28")


@pytest.mark.slow
@pytest.mark.parametrize("is_a_table", [True, False])
def test_a_score_stays_in_a_tab_that_hears_no_answer_while_another_sends_it(
    client, phone, table, is_a_table
):
    deaf = table(pad()) if is_a_table else phone(client.url)
    write(deaf, 0, "ones", 3)
    settled(deaf)
    other = deaf.context.new_page()
    other.goto(deaf.url)
    deaf.route("**/*", lambda route: route.abort())
    for points in (24, 18):
        write(deaf, 0, "sixes", points)
        expect(other.locator("#seat-0 .total:not(.unsent)")).to_have_text(f"Total {3 + points}")
        deaf.wait_for_function("() => !Object.keys(localStorage).some(key => / tap /.test(key))")
        assert cell(deaf, 0, "sixes").inner_text() == str(points)
    undo(deaf)
    expect(other.locator("#seat-0 .total:not(.unsent)")).to_have_text("Total 27")
    deaf.unroute_all()
    expect(deaf.locator("#seat-0 .total:not(.unsent)")).to_have_text("Total 27")
    expect(deaf.get_by_role("alert")).to_be_empty()


def test_a_rolls_number_stays_ticked_when_an_answer_comes_during_its_question(client, phone):
    page = phone(client.url)
    cut_off(page)
    roll(page, "11666")
    second_roll = page.locator("#which-roll").get_by_label("2")
    second_roll.check()
    reconnected(page)
    expect(button(page, "Tap in new dice")).to_be_visible()
    assert second_roll.is_checked()
    page.keyboard.press("Escape")
    expect(second_roll).not_to_be_checked()


def test_a_card_opens_though_another_tab_empties_it_meanwhile(client, phone):
    first = phone(client.url)
    write(first, 0, "sixes", 24)
    settled(first)
    second = first.context.new_page()
    requests = held_up(second, "**/*draft=*")
    second.route(f"{client.url}/", lambda route: route.abort())  # It sends no tap itself.
    second.goto(f"{client.url}/?rules=yahtzee")
    expect(second.get_by_text("Opening your card…")).to_be_visible()
    undo(first)
    settled(first)
    requests[0].continue_()
    expect(second.locator("#seat-0 .total")).to_have_text("Total 0")


def test_a_card_leaves_the_adviser_when_it_is_saved(client, phone):
    page = phone(client.url)
    for box, points in [("fours", 20), ("yahtzee", 50)]:  # From the top, not as it was played.
        write(page, 0, box, points)
    tap(page.locator("#cell-0-extra"))
    pick(page, 100)
    old_tab = page.context.new_page()
    old_tab.goto(client.url)
    expect(old_tab.locator("#seat-0 .total")).to_have_text("Total 170")
    button(page, "Save it as a game").click()
    page.wait_for_url(re.compile("games/"))
    assert settled(page).card().total == 170
    old_tab.wait_for_url(page.url)
    page.get_by_role("link", name="Advice").click()
    expect(page.locator(".adviser #seat-0 .total")).to_have_text("Total 0")
    expect(page.locator("#drafts")).to_be_hidden()


def test_back_leaves_the_picker_of_rules_on_the_pages_own(client, phone):
    page = phone(f"{client.url}/rules?rules=crag")
    page.get_by_label("Pick a game").select_option("yatzy")
    page.wait_for_url(re.compile("yatzy"))
    page.go_back()
    expect(page.get_by_label("Pick a game")).to_have_value("crag")


@pytest.mark.parametrize("size", [(844, 390), (360, 500), (320, 568)])
def test_the_choice_of_scores_is_in_view_with_its_cell(client, phone, size):
    names = ["Alexandra", "Alexander", *"CDEFGH"]
    device = {"viewport": dict(zip(("width", "height"), size, strict=True)), "has_touch": True}
    page = phone(f"{client.url}/games/{SavedGame(pad(players=names)).id}", device)
    tap(cell(page, 7, "chance"))
    for part in (page.locator("#choices"), cell(page, 7, "chance")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.locator(".if-narrow").all_inner_texts() == ["Al…ra", "Al…er"]


def phone_that_kept(fixture, phone, client):
    """It is on a page with no scripts, so the app has not yet seen what it stores."""
    page = phone(f"{client.url}/openapi.json")
    page.evaluate(
        "({local, session}) => { Object.assign(localStorage, local); "
        "Object.assign(sessionStorage, session); }",
        json.loads((FIXTURES / fixture).read_bytes()),
    )
    return page


@pytest.mark.parametrize("fixture", ["browser-1.json", "browser-2.json"])
def test_what_a_release_kept_in_a_browser_is_entered(client, phone, tmp_path, fixture):
    shutil.copytree(FIXTURES / "data-0.3.0", tmp_path / "data")
    page = phone_that_kept(fixture, phone, client)
    page.goto(client.url)
    expect(page.locator("#seat-0 .total")).to_have_text("Total 27")
    expect(page.locator(".die:not(.blank)")).to_have_count(2)
    settled(page)
    cards = SavedGame.open("2026-12-01-190000").game.cards
    assert [card.filled for card in cards] == [{"sixes": 30}, {"twos": 4, "chance": 22}]


def test_every_kind_of_tap_that_0_4_0_left_waiting_is_entered(client, phone, tmp_path):
    shutil.copytree(FIXTURES / "data-0.4.0", tmp_path / "data")
    page = phone_that_kept("browser-0.4.0.json", phone, client)
    page.goto(f"{client.url}/games/2026-12-24-190000")
    settled(page)
    expect(page.locator(".die:not(.blank)")).to_have_count(2)
    assert SavedGame.open("2026-12-24-190000").stored.decode().splitlines()[-4:] == [
        "Ann: ... > 12666 chance 21",
        "Bo: ... > 22345 twos 4",
        "Ann: ... > 33345 threes 9",
        "Bo: fives 15",
    ]
    expect(page.get_by_role("alert")).to_be_empty()


def test_the_taps_that_0_5_0_left_waiting_are_entered(client, phone, tmp_path):
    shutil.copytree(FIXTURES / "data-0.5.0", tmp_path / "data")
    page = phone_that_kept("browser-0.5.0.json", phone, client)
    page.goto(f"{client.url}/games/2027-01-03-190000")
    expect(page.locator("#seat-1 .total:not(.unsent)")).to_have_text("Total 8")
    expect(page.locator(".die:not(.blank)")).to_have_count(2)
    cards = SavedGame.open("2027-01-03-190000").game.cards
    assert [card.filled for card in cards] == [{"ones": 3, "chance": 22}, {"twos": 8}]


@pytest.mark.parametrize(
    ("fixture", "totals", "others"),
    [
        ("browser-0.4.0-drafts.json", [193, 190], ["You 15Yahtzee (forced joker)", "You 12Crag"]),
        ("browser-3.json", [15, 22], ["You 12Crag"]),
    ],
)
def test_every_draft_that_a_browser_kept_opens(client, phone, fixture, totals, others):
    page = phone_that_kept(fixture, phone, client)
    page.goto(client.url)
    expect(page.locator("#card .total")).to_have_text([f"Total {each}" for each in totals])
    expect(page.locator(".die:not(.blank)")).to_have_count(2)
    expect(page.locator("#drafts a")).to_have_text(others)
    tap(page.locator("#drafts a").last)
    expect(cell(page, 0, "sixes")).to_have_text("12")
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_full_card_is_saved_by_the_yellow_button(client, phone):
    page = phone(f"{client.url}/?{urlencode({'rules': TINY.to_toml(), 'card': '2,3,8,0'})}")
    page.locator("#tray .primary").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("You scored 13.")


@pytest.mark.slow
def test_dice_whose_box_was_refused_do_not_block_a_turn_after_another_refusal(table, phone):
    players = ["Ivy", "Gus", "Eve"]
    first = table(Game("yahtzee", players, keeping="last-dice", hints="never"))
    second = phone(first.url)
    for seat in range(3):
        write(second, seat, "chance", 20)
    settled(second)
    expect(cell(first, 2, "chance")).to_have_text("20")
    cut_off(first)
    for seat, dice in enumerate(["66612", "66613", "66614"]):
        roll(first, dice)
        tap(cell(first, seat, "sixes"))
    saved = SavedGame.open(first.url.rpartition("/")[2])
    moved = Move("fix", player="Ivy", box="chance", new_box="sixes", points=6)
    saved.save(saved.game.play(moved).write("ones", 1, player="Gus"))
    game = reconnected(first)
    assert game.card("Eve").filled == {"chance": 20, "sixes": 18}
    assert game.card("Ivy").filled == {"sixes": 6}
    expect(first.get_by_role("alert")).to_contain_text("The dice were 1 2 6 6 6")


def test_the_bonus_row_and_the_last_turns_follow_with_no_connection(table):
    page = table(pad(players=["Ivy"]))
    cut_off(page)
    write(page, 0, "sixes", 30)
    expect(page.locator(".bonus td")).to_have_text("33 to go")
    for box, points in [("fives", 25), ("fours", 8)]:
        write(page, 0, box, points)
    expect(page.locator(".bonus td")).to_have_text("+35")
    expect(page.locator(".log li").first).to_have_text("Ivy scored 8 in Fours")


@pytest.mark.slow
def test_spare_rolls_are_asked_for_only_if_they_are_saved_and_never_cost_the_score(table):
    page = table(pad(rules="yahtzee-bonus-roll", players=["Ivy"]))
    write(page, 0, "sixes", 24)
    expect(page.locator("#picker")).to_be_hidden()
    assert (settled(page).card().total, settled(page).card().spare) == (24, 1)
    SavedGame.open(page.url.rpartition("/")[2]).discard()

    page = table(pad(rules="maxi-yatzy-saved", players=["Ivy"]))
    write(page, 0, "sixes", 24)
    tap(page.locator("#close-picker"))
    assert settled(page).card().total == 24


def test_dice_go_with_a_served_score_to_another_player(table):
    page = table(Game("generala", ["Ivy", "Gus"], keeping="last-dice", hints="never"))
    roll(page, "66655")
    settled(page)
    write(page, 1, "full_house", 35)
    game = settled(page)
    assert (game.rolls, game.card("Gus").total) == ((), 35)
    assert game.turns[0].rolls == ((5, 5, 6, 6, 6),)
