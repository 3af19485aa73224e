"""Taps mixed with reloads, Back, other tabs, closed tabs and lost connections."""

from random import Random
from urllib.parse import urlencode

import pytest

from hasty import BOXES, SUMS, Hasty, assert_nothing_is_lost
from phones import cell
from serving import bad_connection
from yacht_solver import Game, SavedGame

SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (2, 3))]


def carry_on(players, lines, random, steps):
    for _ in range(steps):
        place = random.randrange(len(players))
        players[place].enter()
        if random.random() < 0.45:
            players[place].wander()
        if random.random() < 0.25:
            lines[place].is_down = not lines[place].is_down
    for line in lines:
        line.is_down = False
    return [text for player in players for text in player.not_entered()]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_at_a_table_with_two_phones(client, phone, seed):
    random, entries, names = Random(seed), [], ["Ann", "Bo"]
    saved = SavedGame(Game(SUMS, names, keeping="last-dice", hints="never"))
    with bad_connection(client.port, seed) as one, bad_connection(client.port, -seed) as other:
        players = [
            Hasty(phone(f"{line.url}/games/{saved.id}"), random, entries, names, f"{line.url}/play")
            for line in (one, other)
        ]
        lists = carry_on(players, [one, other], random, 24)
    assert SavedGame.files() == [saved.path]
    assert_nothing_is_lost(entries, [card.filled for card in Game.read(saved.path).cards], lists)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_in_the_adviser(client, phone, seed):
    random, entries = Random(seed), []
    with bad_connection(client.port, seed) as line:
        advice = f"{line.url}/?{urlencode({'rules': SUMS.to_toml()})}"
        player = Hasty(phone(advice), random, entries, [], f"{advice}&card=9,9&dice=1234")
        player.address = advice
        lists = carry_on([player], [line], random, 16)
        card = {box: text for box in BOXES if (text := cell(player.page, 0, box).inner_text())}
    assert lists == [""]
    assert_nothing_is_lost(entries, [card], lists)
