"""Whole games by quick taps, with delays, lost requests and replies, reloads and a restart."""

from contextlib import ExitStack
from random import Random

import pytest
from playwright.sync_api import expect

from phones import cell, pick, roll, settled, tap
from serving import bad_connection, served_apart
from yacht_solver import Game, Rules, SavedGame

BOXES = {"sixes": {"face": 6}, "chance": {"points": "sum"}}


def tap_a_turn(page, game, random):
    """Tap in a random turn without waiting for any answer, and return the game that it makes."""
    seat, box = game.players.index(game.player), random.choice(game.card().allowed_boxes)
    if game.settings.keeping == "scores" or random.random() < 0.15:
        first, points = (random.choice(game.rules.amounts(box)) for _ in range(2))
        for score in (first, points):  # The first is a slip.
            tap(cell(page, seat, box))
            pick(page, score)
        return game.write(box, points)

    while True:
        kept = game.keeps[-1] if game.keeps else ()
        dice = [random.randint(1, 6) for _ in range(game.rules.dice - len(kept))]
        roll(page, dice[:-1])
        if random.random() < 0.3:  # A slip in the last die, which has sent the roll.
            roll(page, [random.randint(1, 6)])
            page.locator("#erase").click()
        roll(page, dice[-1:])
        game = game.roll(dice, final=game.settings.keeping == "last-dice")
        if not game.position.can_reroll or random.random() < 0.4:
            tap(cell(page, seat, box))
            return game.fill(box)
        held = random.sample(range(game.rules.dice), random.randrange(1, game.rules.dice))
        for place in held:
            page.locator(f"#die-{place}").click()
        tap(page.locator("#keep"))
        game = game.keep([game.dice[place] for place in held])


@pytest.mark.slow
@pytest.mark.parametrize("keeping", ["last-dice", "scores", "every-roll"])
def test_the_record_is_the_game_that_was_tapped(phone, keeping):
    random = Random(keeping)
    rules = Rules({"name": "Short", "boxes": BOXES})
    game = Game(rules, ["Ann", "Bo", "Cy"], hints="always", keeping=keeping)
    address = f"/games/{SavedGame(game).id}"
    with ExitStack() as relay, ExitStack() as server:
        port = server.enter_context(served_apart()).port
        line = relay.enter_context(bad_connection(port, keeping))
        page = phone(line.url + address)
        while not game.is_over:
            if len(game.turns) == 2:
                server.close()
            game = tap_a_turn(page, game, random)
            if len(game.turns) == 3:
                expect(page.locator("#busy")).to_contain_text("No connection")
                server.enter_context(served_apart(port))
                settled(page)
            elif len(game.turns) % 2:
                page.reload()
        assert settled(page).to_record() == game.to_record()
        expect(page.get_by_role("alert")).to_be_empty()
    assert line.losses["reply"] > 0
