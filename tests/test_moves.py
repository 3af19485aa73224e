"""Whatever one part gives as a move, every other takes. Errors suggest only what is legal."""

import re
from random import Random

import gymnasium
import msgspec
import pytest

from games import TINY, solver_for
from yacht_solver import Answer, Game, InputError, Position, Rules, SavedGame, Scorecard
from yacht_solver.analysis.answers import OptionAnswer
from yacht_solver.game.move import PRICE_KEYS, Move
from yacht_solver.scorekeeping.store import saved_files

YAMB = Rules.load("yamb")

FORMS = {
    "option": lambda option: option,
    "answer": OptionAnswer.of,
    "json": lambda option: msgspec.json.decode(msgspec.json.encode(OptionAnswer.of(option))),
    "printed": str,
    "bare": lambda option: option.box or list(option.dice),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize(("rules", "dice"), [("yahtzee", "11666"), ("yamb", "116665")])
def test_games_and_positions_take_every_form(rules, dice, form):
    game = Game(rules, ["Ann"]).roll(dice)
    for option in solver_for(rules).advise(game.position).options:
        assert game.play(form(option)) == game.play(option)
        assert game.position.action(form(option)).choice == option.choice


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_turns_grades_and_environments_take_every_form(form):
    solver = solver_for(TINY)

    def best(at):
        return form(solver.advise(at).best)

    game = Game(TINY, ["Ann"], seed=1)
    assert game.play_turn(lambda now: best(now.position)) == game.play_turn(
        lambda now: solver.hint(now).best
    )
    assert solver.grade(best, 5).loss == 0
    env, is_over = gymnasium.make("yacht_solver.gym:Yacht-v0", rules=TINY, regret=True), False
    env.reset(seed=1)
    while not is_over:
        _, _, is_over, _, info = env.step(best(env.unwrapped.position))
        assert info["regret"] == 0


@pytest.mark.parametrize("form", ["json", "printed", "bare"])
def test_the_api_takes_them_too(client, form):
    state = client.ask(
        "/api/games", {"players": ["Bot"], "virtual": True, "seed": 1, "rules": "crag"}
    )
    game = Game("crag", ["Bot"], seed=1).roll()
    for _ in range(6):
        best = solver_for("crag").hint(game).best
        client.ask(f"/api/games/{state['id']}/moves", msgspec.json.encode(FORMS[form](best)))
        game = game.play(best)
        game = game if game.dice else game.roll()
    assert SavedGame.open(state["id"]).game.turns == game.turns


def test_every_explained_option_can_be_posted_as_it_came(client):
    moves = f"/api/games/{client.ask('/api/games', {'players': ['Bot']})['id']}/moves"
    client.ask(moves, {"action": "roll", "dice": "11666"})
    for option in client.ask("/api/advise", {"dice": "11666", "explain": 24})["options"]:
        assert client.send(moves, option).status == 200
        client.ask(moves, {"action": "undo"})
    assert client.send(moves, {"action": "keep", "dice": [6], "worth": 1}).status == 400
    assert {*OptionAnswer.__struct_fields__} - {*Move.__struct_fields__} == {*PRICE_KEYS}


@pytest.mark.parametrize("name", ["none", "keep 6"])
def test_a_box_that_is_named_like_a_keep_is_still_a_box(name):
    card = Scorecard(Rules({"dice": 3, "boxes": {name: {"points": "sum"}}}))
    assert Position(card, (1, 2, 6), 1).action(name).box == name


def test_advice_takes_a_position():
    solver, card = solver_for("yahtzee"), Scorecard("yahtzee", {"ones": 3})
    assert solver.advise(Position(card, "66161", 2), target=250) == solver.advise(
        "11666", 2, card=card, target=250
    )
    game = Game(YAMB, ["Ann"]).roll("666612").announce("sixes").keep("6666").roll("11")
    assert Answer.of(solver_for("yamb").advise(game.position)) == Answer.of(
        solver_for("yamb").hint(game)
    )


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ((Position(Scorecard("yahtzee"), (1, 1, 6, 6, 6), 1), 2), "its own roll and card"),
        ((Position(Scorecard("yahtzee"), (1, 1, 6, 6, 6), 4),), "roll can't be 4"),
        ((Position(Scorecard("crag"), (1, 1, 6), 1),), "The card is for crag"),
        ((Game("yahtzee", ["Ann"]),), "is not dice"),
    ],
)
def test_a_wrong_position_is_explained(arguments, fault):
    with pytest.raises(InputError, match=fault):
        solver_for("yahtzee").advise(*arguments)


def rolled_positions(count):
    random, game = Random(1), Game(YAMB, ["Ann"], seed=1)
    while not game.is_over:
        game = game if game.dice else game.roll()
        if random.random() < count / 200:
            yield game
        game = game.play(random.choice(game.legal_actions()))


def fault_of(attempt, name):
    try:
        attempt(name)
    except InputError as error:
        return str(error)
    return ""


def test_errors_suggest_only_cells_that_can_be_chosen():
    suggestions = 0
    for game in rolled_positions(25):
        legal = {move.box for move in game.legal_actions()}
        for name in [each.name for each in (*YAMB.boxes, *YAMB.cells)]:
            for attempt in (game.fill, game.announce, game.play):
                asked = name if "@" in name else f"{name}@announced"
                named = set(re.findall(r"\w+@\w+", fault := fault_of(attempt, name))) - {asked}
                assert named <= legal, fault
                suggestions += len(named)
    assert suggestions > 1000


def test_a_box_alone_is_enough_to_announce(yacht):
    options = yacht("advise 666612 --rules yamb --announced sixes --json").json["options"]
    assert {each.get("box") for each in options} == {None, "sixes@announced"}


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (["max@free"], 'like "maximum@free 5"'),
        (["sixes 12"], "could be sixes@free or sixes@announced"),
        (["ones@free 1", "clear ones"], "Clearing"),
        (["ones@free 1", "clear twos"], "No column has twos filled"),
        (["666612", "announce sixes", "fours"], "Fill sixes@announced"),
    ],
)
def test_the_prompt_suggests_only_what_can_be_typed(yacht, typed, shown):
    ran = yacht("play Ann --rules yamb --hints never", stdin="\n".join(typed) + "\n")
    assert shown in " ".join(ran.out.split())


@pytest.mark.parametrize(
    ("hints", "typed", "record"),
    [
        ("always", ["11666", "36666", "sixes"], "11666 keep 666 > 36666 sixes 24"),
        ("always", ["11666", "36666 sixes"], "11666 keep 666 > 36666 sixes 24"),
        ("never", ["11666", "666 > 36", "sixes"], "11666 keep 666 > 36666 sixes 24"),
        (
            "never",
            ["11666 keep 66 > 23666 keep 666 > 11 fh"],
            "23666 keep 666 > 11666 full_house 25",
        ),
        ("never", ["11666", "23455", "ss"], "11666 keep none > 23455 small_straight 30"),
        ("never", ["11666", "16666", "66666", "y"], "Ann: ... > 66666 yahtzee 50"),
        ("always", ["11666", "11234", "ss"], "Ann: ... > 11234 small_straight 30"),
        (
            "always",
            ["11666", "11234", "undo", "score 25 in Full House"],
            "Ann: 11666 full_house 25",
        ),
    ],
)
def test_the_next_roll_can_be_typed_at_the_keep_prompt(yacht, hints, typed, record):
    yacht(f"play Ann --hints {hints}", stdin="\n".join(typed) + "\n")
    [path] = saved_files()
    assert Game.read(path).to_record().splitlines()[-1].endswith(record)


def test_such_a_roll_is_told_of_and_counted_after_a_restart(yacht):
    first = yacht("play Ann --hints never", stdin="11666\n16666\n").out
    assert "taken as the next roll" in first
    [path] = saved_files()
    then = yacht("play --resume", path.stem, stdin="26666\n36666\n").out
    assert "roll 3 of 3: 2 6 6 6 6" in then
    assert "Roll 3 was the last" in then
