"""Taps that reach the game after another phone has changed it, in Chromium."""

import pytest
from playwright.sync_api import expect

from phones import cell, roll, settled, tap, write
from test_outbox import cut_off, pad, reconnected, undo
from yacht_solver import Game

pytestmark = pytest.mark.slow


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
    first = table(game.with_settings(hints="never"))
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
