"""A whole game in WebKit."""

from collections import Counter

import pytest

from games import played
from webkit import until
from yacht_solver import Game, SavedGame


@pytest.mark.slow
def test_a_whole_game_for_six(client, webkit):
    """A round of every roll, a round of last dice, and the rest on the pad."""
    names = ["Ann", "Bo", "Cy", "Dee", "Eve", "Fay"]
    model, game = played("yahtzee", names, 5), Game("yahtzee", names, hints="always")
    saved = SavedGame(game)
    webkit.do("window/rect", width=430, height=900)
    webkit.do("url", url=f"{client.url}/games/{saved.id}")

    def is_settled():
        return webkit.run("return document.querySelector('#busy').hidden")

    for number, turn in enumerate(model.turns):
        way = ["every-roll", "last-dice", "scores"][min(number // 6, 2)]
        if way != game.settings.keeping:
            until(is_settled)
            webkit.tap(f"#keeping-{way}")
            game = game.with_settings(keeping=way)
            until(is_settled)
        cell = f".cell[data-seat='{number % 6}'][data-box={turn.box}]"
        if way == "scores":
            if turn.extra_yahtzee:
                until(is_settled)
            webkit.tap(cell)
            score = f"{turn.points}+100" if turn.extra_yahtzee else turn.points
            webkit.tap(f"#choices [data-value='{score}']")
            game = game.write(turn.box, turn.points, turn.extra_yahtzee)
            continue
        for roll, dice in enumerate(turn.rolls if way == "every-roll" else turn.rolls[-1:]):
            if roll:
                until(is_settled)
                webkit.tap("#keep")
                game = game.keep(turn.keeps[roll - 1])
            for face in (Counter(dice) - Counter(game.keeps[-1] if roll else ())).elements():
                webkit.tap(f"#pad-{face}")
            game = game.roll(dice, final=way == "last-dice")
        webkit.tap(cell)
        game = game.fill(turn.box)

    until(is_settled)
    assert Game.read(saved.path) == game
    assert game.ranking() == model.ranking()
