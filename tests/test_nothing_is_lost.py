"""Taps mixed with reloads, Back, other tabs, closed tabs and lost connections."""

from random import Random
from urllib.parse import urlencode

import pytest

from phones import cell
from random_taps import BOXES, SUMS, RandomPlayer, assert_nothing_is_lost
from serving import bad_connection
from two_phones import AtTheTable, Referee
from yacht_solver import Game, SavedGame
from yacht_solver.scorekeeping.store import saved_files

SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (2, 3))]


def carry_on(players, lines, random, steps, wandering):
    for _ in range(steps):
        place = random.randrange(len(players))
        players[place].enter()
        if random.random() < wandering:
            players[place].wander()
        if random.random() < 0.25:
            lines[place].is_down = not lines[place].is_down
    for line in lines:
        line.is_down = False
    return [text for player in players for text in player.not_entered()]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_at_a_table_with_two_phones(client, phone, monkeypatch, seed):
    random, referee = Random(seed), Referee(monkeypatch)
    saved = SavedGame(Game(SUMS, ["Ann", "Bo", "Cy"], keeping="last-dice", hints="never"))
    with bad_connection(client.port, seed) as one, bad_connection(client.port, -seed) as other:
        players = [
            AtTheTable(referee, phone(f"{line.url}/games/{saved.id}"), random, f"{line.url}/play")
            for line in (one, other)
        ]
        # The phones catch up after each round. In the long one, about half of the taps go stale.
        for steps in (60, 8, 8, 8, 8):
            lists = carry_on(players, [one, other], random, steps, wandering=0.2)
    assert list(saved_files()) == [saved.path]
    referee.assert_nothing_is_lost(lists)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_in_the_adviser(client, phone, seed):
    random, entries = Random(seed), []
    with bad_connection(client.port, seed) as line:
        advice = f"{line.url}/?{urlencode({'rules': SUMS.to_toml()})}"
        player = RandomPlayer(phone(advice), random, entries, [], f"{advice}&card=9,9&dice=1234")
        player.address = advice
        lists = carry_on([player], [line], random, 16, wandering=0.45)
        card = {box: text for box in BOXES if (text := cell(player.page, 0, box).inner_text())}
    assert lists == [""]
    assert_nothing_is_lost(entries, [card], lists)
