"""Each way in which something that was entered could be lost, in Chromium."""

import json
import re
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from games import FIXTURES, TINY
from phones import button, cell, pick, roll, settled, tap, write
from yacht_solver import Game, Rules, SavedGame


@pytest.fixture
def table(client, phone):
    return lambda game: phone(f"{client.url}/games/{SavedGame(game).id}")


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
    assert (game.rolls, game.card("Gus").filled) == ((), {"ones": 1})
    expect(first.get_by_role("alert")).to_contain_text("Not entered: the roll of 1 1 6 6 6")


def clear(page, seat, box):
    tap(cell(page, seat, box))
    tap(page.locator("#clear-entry"))


def move(page, source, target):
    tap(cell(page, *source))
    tap(page.locator("#move-entry"))
    tap(cell(page, *target))


def take_turn(page, dice, seat, box):
    roll(page, dice)
    tap(cell(page, seat, box))


def by_last_dice(*turns, players=("Ivy", "Gus", "Hal")):
    game = Game("yahtzee", players, keeping="last-dice", hints="never")
    for dice, box in turns:
        game = game.roll(dice, final=True).fill(box)
    return game


def turns_in(game):
    return game.to_record().partition("\n\n")[2].splitlines()


@pytest.mark.parametrize("is_sent_first", [False, True])
@pytest.mark.parametrize("then", ["move", "undo", "clear"])
def test_an_equal_score_of_another_phone_is_not_taken_for_ones_own(
    table, phone, then, is_sent_first
):
    first = table(pad())
    second = phone(first.url)
    cut_off(second)
    if not is_sent_first:
        cut_off(first)
    write(first, 0, "small_straight", 30)
    if is_sent_first:
        settled(first)
        cut_off(first)
    if then == "move":
        move(first, (0, "small_straight"), (1, "small_straight"))
    elif then == "clear":
        clear(first, 0, "small_straight")
    else:
        undo(first)
    write(second, 0, "small_straight", 30)
    reconnected(second)
    game = reconnected(first)
    assert game.card("Ivy").filled == {"small_straight": 30}
    assert game.card("Gus").filled == ({"small_straight": 30} if then == "move" else {})
    expect(first.locator(".slip")).to_contain_text("Another phone wrote that score too")
    clear(first, 0, "small_straight")  # Now it is meant for the score that stayed.
    assert settled(first).card("Ivy").filled == {}


def test_a_score_that_was_cleared_and_written_again_is_another_entry(table, phone):
    first = table(pad(("Ivy", "ones", 1)))
    second = phone(first.url)
    cut_off(first)
    clear(first, 0, "ones")
    clear(second, 0, "ones")
    write(second, 0, "ones", 1)
    settled(second)
    assert reconnected(first).card("Ivy").filled == {"ones": 1}
    expect(first.get_by_role("alert")).to_contain_text("Another phone has written in that box")


def test_a_late_undo_puts_a_turns_dice_back_for_another_box(table, phone):
    first = table(by_last_dice(("11123", "ones"), ("22234", "twos"), ("12666", "chance")))
    second = phone(first.url)
    cut_off(first)
    undo(first)
    tap(cell(first, 2, "sixes"))
    take_turn(first, "44456", 0, "fours")
    write(second, 1, "twos", 8)
    write(second, 1, "fives", 5)
    settled(second)
    assert turns_in(reconnected(first))[2:] == [
        "Gus: (out of turn) fives 5",
        "Hal: ... > 12666 sixes 18",
        "Ivy: ... > 44456 fours 12",
    ]
    expect(first.get_by_role("alert")).to_be_empty()


def test_undoing_a_correction_that_changed_nothing_takes_back_no_other_step(table):
    page = table(by_last_dice())
    cut_off(page)
    take_turn(page, "12666", 0, "sixes")
    write(page, 1, "ones", 1)
    write(page, 0, "sixes", 18)  # The phone can't yet know that the dice pay just that.
    undo(page)
    assert turns_in(reconnected(page)) == ["Ivy: ... > 12666 sixes 18", "Gus: ones 1"]


def test_a_swap_of_equal_scores_can_be_undone(table):
    game = by_last_dice(("12344", "small_straight"), ("34566", "small_straight"))
    page = table(game)
    move(page, (0, "small_straight"), (1, "small_straight"))
    assert settled(page) != game
    undo(page)
    assert settled(page) == game


def test_a_late_undo_of_a_clearing_brings_back_the_dice_too(table, phone):
    game = by_last_dice(("11123", "ones"), ("22234", "twos"), ("12666", "chance"))
    first = table(game)
    second = phone(first.url)
    clear(first, 1, "twos")
    settled(first)
    cut_off(first)
    undo(first)
    write(second, 0, "fives", 5)
    settled(second)
    assert turns_in(reconnected(first)) == [*turns_in(game), "Ivy: fives 5"]


@pytest.mark.parametrize("cleared", [(0, "ones"), (1, "twos")])
def test_a_round_is_entered_though_an_earlier_box_was_cleared(table, phone, cleared):
    first = table(by_last_dice(("11123", "ones"), ("22234", "twos"), ("33345", "threes")))
    second = phone(first.url)
    cut_off(first)
    for seat in range(3):
        take_turn(first, "44456", seat, "fours")
    clear(second, *cleared)
    settled(second)
    assert [card.filled.get("fours") for card in reconnected(first).cards] == [12, 12, 12]
    expect(first.get_by_role("alert")).to_be_empty()


def test_a_refused_turn_is_listed_with_its_dice_and_holds_up_no_other(table, phone):
    first = table(by_last_dice(("11444", "ones"), ("22234", "twos"), ("33345", "threes")))
    second = phone(first.url)
    cut_off(first)
    take_turn(first, "44446", 0, "fours")
    take_turn(first, "55512", 1, "fives")
    move(second, (0, "ones"), (0, "fours"))
    settled(second)
    assert turns_in(reconnected(first))[3:] == ["Gus: (out of turn) ... > 12555 fives 15"]
    expect(first.locator("#lost li")).to_have_text(
        "Not entered: the dice in Ivy's Fours. That box holds 12 by now. "
        "The dice were 4 4 4 4 6, which score 16."
    )


@pytest.mark.parametrize(
    ("game", "box"),
    [
        (
            Game("yamb", ["Ivy", "Gus"]).write("ones@free", 3).write("ones@free", 2).roll("666612"),
            "sixes@free",
        ),
        (
            Game("yahtzee-bonus-roll", ["Ivy", "Gus"])
            .write("ones", 3, spare=1)
            .write("ones", 2, spare=0)
            .roll("66612"),
            "sixes",
        ),
        (
            Game("yahtzee", ["Ivy", "Gus"], seed=1).write("ones", 3).write("ones", 2).roll(),
            "chance",
        ),
        (
            Game("yahtzee", ["Ivy", "Gus", "Hal"], computers={"Hal": "greedy"})
            .write("ones", 3)
            .write("ones", 2)
            .write("ones", 1)
            .roll("66612"),
            "sixes",
        ),
    ],
    ids=["columns", "spare rolls", "virtual dice", "a robot"],
)
def test_a_late_undo_puts_the_dice_back_under_any_rules(table, phone, game, box):
    first = table(game.with_hints("never"))
    second = phone(first.url)
    tap(cell(first, 0, box))
    settled(first)
    cut_off(first)
    undo(first)
    write(second, 1, game.turns[1].box, 4)
    settled(second)
    after = reconnected(first)
    expect(first.get_by_role("alert")).to_be_empty()
    assert after.position == game.position
    assert after.card("Gus").total == 4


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
    assert (game.card("Ivy").total, game.card("Gus").filled) == (288, {"threes": 9})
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
    assert (game.player, game.rolls, game.turns[0].rolls) == ("Ivy", (), ((1, 2, 6, 6, 6),))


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
    saved = SavedGame.open(SavedGame.files()[0].stem)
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
    expect(cell(page, 0, "twos")).to_have_text("4")
    undo(page)
    expect(cell(page, 0, "sixes")).to_have_text("24")
    expect(page.locator("#undo")).to_contain_text("15 in Fives")


def test_an_answer_that_comes_during_a_reload_is_on_the_reloaded_card(client, phone):
    page = phone(client.url)
    write(page, 0, "sixes", 24)
    settled(page)
    requests = held_up(page)
    with page.expect_request(lambda request: request.method == "POST"):
        write(page, 0, "twos", 4)
    with page.expect_request(lambda request: request.is_navigation_request()):
        page.context.new_cdp_session(page).send("Page.reload")
    with page.expect_event("framenavigated"):  # The answer changes the address.
        requests[0].continue_()
    with page.expect_event("load"):
        page.unroute_all()
    expect(page.locator("#seat-0 .total")).to_have_text("Total 28")


def test_a_pick_that_waits_for_another_tabs_card_closes_its_picker_and_outlasts_back(client, phone):
    page = phone(client.url)
    cut_off(page)
    write(page, 0, "sixes", 24)
    tap(cell(page, 0, "twos"))
    held_up(page)
    page.context.unroute_all()
    with page.expect_request(lambda request: request.method == "GET"):
        page.context.new_page().goto(client.url)
    pick(page, 4)
    assert page.locator("#picker").is_hidden()
    page.context.pages[1].close()
    page.goto("about:blank")
    page.unroute_all(behavior="ignoreErrors")
    page.go_back()
    expect(page.locator("#seat-0 .total")).to_have_text("Total 28")


def test_a_slow_tab_never_puts_an_older_card_in_place_of_a_newer(client, phone):
    """Tabs see each other's writes late. No test can time that, so one page plays both parts."""
    address = phone(client.url).evaluate("""async () => {
        const app = document.querySelector("script[type=module]").src;
        const { advance, draftOf } = await import(new URL("draft.js", app));
        const [empty, tap] = [draftOf("game"), (id) => ({ id, game: "game", query: "" })];
        advance(tap("first"), empty, "one score");
        advance(tap("second"), draftOf("game"), "two scores");
        advance(tap("first"), empty, "one score");
        return draftOf("game").address;
    }""")
    assert address == "two scores"


def test_a_card_opens_though_another_tab_empties_it_meanwhile(client, phone):
    first = phone(client.url)
    write(first, 0, "sixes", 24)
    settled(first)
    second = first.context.new_page()
    requests = held_up(second, "**/*steps=*")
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
    button(page, "Save it as a game").click()
    page.wait_for_url(re.compile("games/"))
    assert settled(page).card().total == 170
    page.go_back()
    expect(page.locator("#undo")).to_contain_text("clearing the card")
    expect(page.locator("#save")).to_have_count(0)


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


@pytest.mark.parametrize("fixture", ["browser-1.json", "browser-2.json"])
def test_what_a_release_kept_in_a_browser_is_entered(client, phone, tmp_path, fixture):
    shutil.copytree(FIXTURES / "data-0.3.0", tmp_path / "data")
    page = phone(f"{client.url}/openapi.json")
    page.evaluate(
        "({local, session}) => { Object.assign(localStorage, local); "
        "Object.assign(sessionStorage, session); }",
        json.loads((FIXTURES / fixture).read_text()),
    )
    page.goto(client.url)
    expect(page.locator("#seat-0 .total")).to_have_text("Total 27")
    expect(page.locator(".die:not(.blank)")).to_have_count(2)
    settled(page)
    cards = SavedGame.open("2026-12-01-190000").game.cards
    assert [card.filled for card in cards] == [{"sixes": 30}, {"twos": 4, "chance": 22}]


def test_every_kind_of_tap_that_0_4_0_left_waiting_is_entered(client, phone, tmp_path):
    shutil.copytree(FIXTURES / "data-0.4.0", tmp_path / "data")
    page = phone(f"{client.url}/openapi.json")
    kept = json.loads((FIXTURES / "browser-0.4.0.json").read_bytes())
    page.evaluate("local => void Object.assign(localStorage, local)", kept["local"])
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


def test_a_full_card_is_saved_by_the_yellow_button(client, phone):
    page = phone(f"{client.url}/?{urlencode({'rules': TINY.to_toml(), 'card': '2,3,8,0'})}")
    page.locator("#felt .primary").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("You scored 13.")
