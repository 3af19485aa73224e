"""People come and go at a table of phones, and the next game reaches them all."""

import re

import pytest
from playwright.sync_api import expect

from games import TINY, played
from phones import button, settled, tap, write
from yacht_solver import Game, SavedGame
from yacht_solver.scorekeeping.store import saved_files


@pytest.mark.slow
def test_a_late_player_catches_up_and_one_who_leaves_holds_nobody_up(table, phone):
    page = table(Game(TINY, ["Ann", "Bo"], keeping="scores").write("twos", 2).write("twos", 4))
    other = phone(page.url)
    page.get_by_text("Change a name, join or leave").click()
    page.get_by_label("New player").fill("Cy")
    tap(button(page, "Joins"))
    expect(other.locator("#whose b")).to_have_text("Cy")
    write(page, 2, "twos", 6)
    tap(button(page, "Ann leaves"))
    expect(other.locator("#seat-0")).to_contain_text("left")
    expect(other.locator("#whose b")).to_have_text("Bo")
    for box in ("threes", "run", "yahtzee"):
        for seat in (1, 2):
            write(page, seat, box, 0)
    expect(other.locator(".outcome")).to_contain_text("Cy wins")
    assert settled(page).card("Ann").filled == {"twos": 2}


@pytest.mark.slow
def test_the_next_game_has_other_players_and_rules_and_reaches_every_phone(table, phone):
    page = table(played(TINY, ["Ann", "Bo"], 1))
    other = phone(page.url)
    tap(page.get_by_role("link", name="Change the players or rules"))
    assert {page.locator(f"#name-{seat}").input_value() for seat in (0, 1)} == {"Ann", "Bo"}
    tap(button(page, "Add a player"))
    page.locator("#name-2").fill("Cy")
    page.locator("#rules").select_option("triple-yahtzee")
    expect(page.locator("#left-out")).to_contain_text("too many choices")
    expect(page.locator("#kind-0")).not_to_contain_text("Studious")
    tap(button(page, "Start the game"))
    expect(other.locator("#ending")).to_contain_text("Triple Yahtzee has begun")
    tap(other.locator("#next-game"))
    other.wait_for_url(page.url)
    expect(other.locator("#seat-2")).to_contain_text("Cy")


@pytest.mark.slow
def test_new_game_remembers_the_names(client, phone):
    SavedGame(played(TINY, ["Ann", "Bo", "Cy"], 1))
    page = phone(f"{client.url}/play")
    tap(button(page, "Remove player 2"))
    names = [each.input_value() for each in page.locator(".chair:visible input").all()]
    tap(button(page, "Start the game"))
    page.wait_for_url(re.compile("games/"))
    assert len(names := set(names) - {""}) == 2
    assert names in [set(game.players) for game in map(Game.read, saved_files())]


def test_a_corrected_name_keeps_its_evening(table):
    first = SavedGame(played(TINY, ["Ann", "Bbo"], 1))
    page = table(Game(TINY, ["Ann", "Bbo"], keeping="scores"))
    page.get_by_text("Change a name").click()
    page.get_by_label("Name of player 2").fill("Bo")
    page.keyboard.press("Enter")
    tap(button(page, "That is Bo too"))
    expect(page.locator("#evening-1")).to_have_text(str(first.game.card("Bbo").total))
