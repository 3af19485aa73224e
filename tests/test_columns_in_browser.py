"""Cards with several columns, on a phone."""

from random import Random

import pytest
from playwright.sync_api import expect

from games import all_but, random_card
from naive import NaiveColumns
from phones import PHONE, SMALL_PHONE, button, cell, faults_on, pick, roll, settled, tap, write
from yacht_solver import Game, Rules, SavedGame

YAMB = Rules.load("yamb")


@pytest.fixture
def table(client, phone):
    return lambda game, *device: phone(f"{client.url}/games/{SavedGame(game).id}", *device)


def totals(page):
    return [int(each.split()[-1]) for each in page.locator(".seats .total").all_text_contents()]


@pytest.mark.slow
def test_announcing_takes_one_tap_and_binds_the_turn(table):
    page = table(Game(YAMB, ["Ann", "Bo"], hints="never"))
    roll(page, "666612")
    expect(page.locator(".cell.announce:visible")).to_have_count(13)
    assert faults_on(page) == []
    tap(cell(page, 0, "sixes@announced"))
    expect(page.locator(".cell.offer:visible")).to_have_count(1)
    expect(page.locator("#undo")).to_contain_text("announcing Sixes · Announced")
    tap(page.locator("#undo"))
    expect(page.locator(".cell.announce:visible")).to_have_count(13)
    tap(cell(page, 0, "yamb@announced"))
    for die in range(2, 6):
        tap(page.locator(f"#die-{die}"))
    tap(button(page, "Keep 6 6 6 6"))
    tap(cell(page, 0, "ones@free"))
    expect(page.get_by_text("must end in the cell that was announced")).to_be_visible()
    roll(page, "61")
    page.reload()
    expect(page.locator("#note")).to_contain_text("Announced: Yamb")
    tap(cell(page, 0, "yamb@free"))
    expect(page.get_by_text("must end in the cell that was announced")).to_be_visible()
    tap(cell(page, 0, "yamb@announced"))
    expect(cell(page, 1, "ones@down")).to_be_visible()
    assert settled(page).card("Ann").filled == {"yamb@announced": 80}


def test_a_pad_has_its_marks_and_sums_and_stays_in_view_for_its_owner(table):
    page = table(Game(YAMB, ["Ann", "Bo"], keeping="scores"))
    page.clock.install()
    expect(page.locator("#card-0 .mark")).to_have_text(["↓", "↕", "↑", "N"])
    expect(page.locator(".key")).to_contain_text("Maximum")
    tap(cell(page, 0, "sixes@free"))
    expect(page.locator(".picked")).to_have_attribute("data-box", "sixes@free")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    pick(page, 24)
    expect(page.locator("#card-0 .upper td")).to_have_text(["0", "24", "0", "0"])
    page.clock.run_for(1000)
    assert cell(page, 0, "sixes@free").is_visible()
    page.clock.run_for(1100)
    expect(cell(page, 1, "sixes@free")).to_be_visible()


def test_a_forced_announcement_is_explained(table):
    card = all_but(YAMB, "ones@announced", "twos@announced")
    page = table(Game(YAMB, ["Ann"], starts={"Ann": card}, hints="never").roll("112345"))
    expect(page.locator("#note")).to_contain_text("Only announced cells are left")


def test_last_dice_ask_what_a_straight_paid(table):
    page = table(Game(YAMB, ["Ann"], keeping="last-dice", hints="never"))
    roll(page, "123456")
    expect(cell(page, 0, "straight@announced")).to_have_text("46")
    tap(cell(page, 0, "straight@announced"))
    expect(page.locator("#choices button")).to_have_text(["66", "56", "46"])
    pick(page, 56)
    assert settled(page).card().filled == {"straight@announced": 56}


def test_totals_are_right_with_no_connection(table):
    rules = YAMB.changed({"columns": {"free": {"times": 2}}})
    page = table(Game(rules, ["Ann"], keeping="scores"))
    page.context.set_offline(True)
    for box, points in [("maximum", 28), ("sixes", 30), ("minimum", 8), ("fives", 25), ("ones", 5)]:
        write(page, 0, f"{box}@free", points)
    assert totals(page) == [2 * (60 + 30 + 5 * 20)]
    page.context.set_offline(False)
    assert [settled(page).card().total] == totals(page) == [380]


@pytest.mark.slow
@pytest.mark.parametrize("columns", [6, 3])
def test_a_whole_card_is_in_view(table, columns):
    rules = YAMB.changed({"columns": columns})
    for device in (PHONE, SMALL_PHONE):
        page = table(Game(rules, list("ABCDEFGH"), keeping="scores"), device)
        page.locator("#card").evaluate("card => card.scrollIntoView()")
        card, tray = page.locator("#card").bounding_box(), page.locator(".tray").bounding_box()
        assert card["height"] <= tray["y"]
        assert faults_on(page) == []


def test_the_adviser_shows_the_offers_and_then_the_card(client, phone):
    card = random_card(YAMB, Random(1), 1).filled
    [last] = [cell.name for cell in YAMB.cells if cell.name not in card]
    entries = ",".join(str(card.get(each.name, "")) for each in YAMB.cells)
    page = phone(f"{client.url}/?rules=yamb&card={entries}")
    expect(cell(page, 0, last)).to_be_visible()
    roll(page, "123456")
    expect(cell(page, 1, last)).to_be_visible()
    expect(page.locator("#note")).to_contain_text("finish on about")
    assert faults_on(page) == []
    tap(page.locator("#seat-0"))
    expect(cell(page, 0, last)).to_be_visible()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["yamb", "triple-yahtzee"])
def test_a_whole_game_for_two_with_slips(table, name):
    rules, random = Rules.load(name), Random(2)
    game = Game(rules, ["Ann", "Bo"], keeping="scores")
    page = table(game)
    while not game.is_over:
        seat, box = game.seat, random.choice(game.card().allowed_boxes)
        points, slip = random.sample(rules.amounts(box), 2)
        tap(page.locator(f"#seat-{seat}"))  # Else the last card would stay in view for a moment.
        if (fate := random.random()) < 0.1:
            write(page, seat, box, slip)
            tap(page.locator("#undo"))
        elif fate < 0.2:
            write(page, seat, box, slip)
            tap(page.locator(f"#seat-{seat}"))
        write(page, seat, box, points)
        game = game.write(box, points)
    expect(page.locator("#ending")).to_be_visible()
    naive = NaiveColumns(rules)
    assert settled(page).cards == game.cards
    assert totals(page) == [naive.total(naive.card_of(card)) for card in game.cards]
