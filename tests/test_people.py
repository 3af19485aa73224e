"""People who join late and leave early, in the library, the terminal and the API."""

from pathlib import Path
from random import Random

import pytest

from games import TINY, played_on, solver_for
from yacht_solver import Evening, Game, History, InputError, Move, SavedGame
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.store import games_folder, saved_files


def join(name):
    return Move("join", player=name)


def leave(name):
    return Move("leave", player=name)


def finished(game, points=None):
    """Each player writes a 0 everywhere, except for any `points` in Threes."""
    while not game.is_over:
        box = game.card().open_boxes[0]
        game = game.write(box, (points or {}).get(game.player, 0) if box == "threes" else 0)
    return game


def two_rounds():
    game = Game("yahtzee", ["Ann", "Bo"])
    return game.write("ones", 1).write("ones", 2).write("twos", 4).write("twos", 6)


def test_a_late_player_sits_last_and_plays_until_level():
    game, order = two_rounds().roll("11666").play(join("Cy")), []
    assert (game.players, game.player, game.dice) == (("Ann", "Bo", "Cy"), "Ann", (1, 1, 6, 6, 6))
    game = game.fill("sixes")
    for _ in range(5):
        order.append(game.player)
        game = game.write(game.card().open_boxes[0], 0)
    assert order == ["Cy", "Cy", "Bo", "Cy", "Ann"]
    assert "out of turn" not in game.to_record().partition("Cy: (joins)")[0]


def test_one_who_leaves_keeps_their_card_and_the_game_counts_for_the_others():
    game = two_rounds().play(join("Cy")).play(leave("bo"))
    with pytest.raises(InputError, match="'Bo' has left"):
        game.write("chance", 20, player="Bo")
    saved = SavedGame(game := finished(game, {"Ann": 3, "Cy": 6}))
    assert game.card("Bo").filled == {"ones": 2, "twos": 6}
    assert game.ranking() == [(1, "Ann", 8), (2, "Cy", 6)]
    assert {each.name: each.wins for each in History.load().players} == {"Ann": 1, "Cy": 0}
    assert History.load().games[0].left == {"Bo": 8}
    assert saved.game.again().players == ("Cy", "Ann")


def test_one_who_left_can_come_back_but_the_last_cannot_leave():
    game = two_rounds().play(leave("Bo")).write("chance", 9).write("sixes", 6)
    with pytest.raises(InputError, match="last one playing"):
        game.play(leave("Ann"))
    with pytest.raises(InputError, match="Two players"):
        game.play(join("ANN"))
    back = game.play(join("bo"))
    assert (back.player, back.card().total) == ("Bo", 8)
    SavedGame(finished(game))
    assert personal_best(game.rules, "Ann") is None  # It was no solo game.


@pytest.mark.parametrize("move", [join("Cy"), leave("Ann"), leave("Bo")])
def test_a_game_alone_can_take_both_back(move):
    assert two_rounds().play(move).play(Move("undo")) == two_rounds()


def test_playing_to_win_leaves_out_whoever_is_away():
    game = Game(TINY, ["Ann", "Bo", "Hal"], computers={"Hal": "win"}, goal="win", seed=3)
    game, solver = played_on(game).play(leave("Bo")), solver_for(TINY)
    duel = solver.advise(game.dice, opponents=[game.card("Hal")], seat=0)
    assert solver.hint(game, "win").best == duel.best
    game = played_on(game.fill(game.card().open_boxes[0]).play(leave("Ann")))
    assert game.is_over
    ann, bo, hal = solver.review(game)
    assert (ann.finished, bo.win_chances[-1], hal.win_chances[-1]) == (False, 0, 1)


@pytest.mark.parametrize("seed", range(6))
def test_any_comings_goings_and_corrections_are_saved_reviewed_and_undone(seed):
    random, names = Random(seed), ["Ann", "Bo", "Cy", "Di"]
    saved, before = SavedGame(Game(TINY, names[:2], goal="win")), []
    for _ in range(70):
        game, (one, other) = saved.game, random.sample(names, 2)
        box = random.choice(TINY.boxes).name
        moves = [join(one), leave(one), Move("clear", player=one, box=box)]
        moves += [Move("swap", player=one, box=box, to=other, to_box=box), Move("erase")]
        moves += [Move("roll", tuple(random.choices([1, 2, 3], k=3)))] * 2
        moves += [Move("score", box=box), Move("write", box=box, points=0, player=one)] * 2
        moves += [Move("keep", (game.dice or ())[:2]), Move("erase", game.kept[:1])]
        try:
            after = game.play(move := random.choice(moves))
        except InputError:
            continue
        saved.save(after, move)
        before += [game] * (after != game)
        assert Game.read(saved.path) == after
    assert saved.game.seat_changes
    assert len(solver_for(TINY).review(saved.game)) == len(saved.game.players)
    for game in reversed(before):
        saved.save(saved.last_step.before, Move("undo"))
        assert saved.game == game


def test_in_the_terminal(yacht):
    lines = "ones 3\njoin Cy\ntwos 4\nleave Bo\nundo\nleave Bo\nleave Zed\njoin\nchance 9\nquit\n"
    ran = yacht("play Ann Bo --hints never", stdin=lines)
    for words in ("Cy joining.", "Taken back: Bo leaving.", "Left the game: Bo.", "Say who"):
        assert words in ran.out
    [game] = map(Game.read, saved_files())
    assert game.to_record().splitlines()[-5:] == [
        *("Ann: ones 3", "Cy: (joins)", "Bo: twos 4", "Bo: (leaves)", "Cy: chance 9")
    ]


def test_in_the_api(client):
    game = client.ask("/api/games", {"players": ["Ann", "Bo"], "virtual": True})
    moves = f"/api/games/{game['id']}/moves"
    client.ask(moves, {"action": "join", "player": "Cy"})
    state = client.ask(moves, {"action": "leave", "player": "Ann"})
    assert (state["player"], state["undo"]) == ("Bo", "Ann leaving")
    assert [each["left"] for each in state["players"]] == [True, False, False]
    assert client.ask(f"/api/games/{game['id']}/outlook")["chances"][0] == 0
    client.ask(moves, {"action": "undo"})
    assert client.ask(moves, {"action": "undo"}) == game


def test_an_evening_goes_on_while_its_games_share_a_player():
    games_folder().mkdir(parents=True)
    tables = {
        "180000": finished(Game(TINY, ["Ann", "Bo"]), {"Ann": 3}),
        "181000": finished(Game(TINY, ["Eve", "Flo"]), {"Eve": 3}),
        "190000": finished(Game(TINY, ["Bo", "Ann", "Cy"]).play(leave("Ann")), {"Cy": 6}),
        "200000": finished(Game(TINY, ["Cy", "Di"]), {"Cy": 3, "Di": 6}),
    }
    for time, game in tables.items():
        last = SavedGame(game, games_folder() / f"2026-12-24-{time}.txt")
    scores = [{name: score for _, name, score in game.ranking()} for game in tables.values()]
    evening = Evening.up_to(last)
    assert evening.points == {
        "Ann": scores[0]["Ann"],
        "Bo": 0,
        "Cy": scores[2]["Cy"] + scores[3]["Cy"],
        "Di": scores[3]["Di"],
    }
    assert evening.wins == {"Ann": 1, "Bo": 0, "Cy": 1, "Di": 1}
    assert [len(each.games) for each in History.load().evenings] == [3, 1]


def test_a_file_in_which_someone_has_joined_continues_the_saved_game(yacht):
    game = Game("yahtzee", ["Ann", "Bo"], seed=1)
    for _ in range(6):
        game = game.play_turn(lambda game: game.legal_actions()[0])
    saved = SavedGame(game)
    later = game.play(join("Cy")).play(leave("Ann")).roll()
    Path("later.txt").write_text(later.to_record())
    yacht("add later.txt")
    assert list(saved_files()) == [saved.path]
    assert Game.read(saved.path) == later
