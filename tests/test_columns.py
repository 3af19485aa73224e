"""Cards with several columns, the difference, counted dice and served rolls."""

import pickle
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import SERVED_LATE, YAMS, all_but, column_rules, random_card, roll
from naive import NaiveColumns, by_move
from yacht_solver import Game, InputError, Move, Position, Rules, Scorecard, Sheet, Solver
from yacht_solver.values.ends import Ends

YAMB, TRIPLE = Rules.load("yamb"), Rules.load("triple-yahtzee")


@pytest.mark.kernels
@given(column_rules(), st.integers(0, 10**6))
@settings(max_examples=60)
def test_advice_matches_the_naive_solver_through_a_games_end(rules, seed):
    random, naive, solver = Random(seed), NaiveColumns(rules), Solver.load(rules, lazy=True)
    card = random_card(rules, random, 3)
    while not card.is_full:
        state = naive.card_of(card)
        assert card.total == naive.total(state)
        assert solver.value(card) == pytest.approx(naive.value(state), abs=1e-9)
        at, said, whole = Position(card, roll(rules, random), 1), None, False
        while isinstance(at, Position):
            advice = solver.advise(
                at.dice, at.roll, card=card, announced=at.announced, whole=whole, explain=3
            )
            wanted = naive.turn(state)[0](at.dice, at.roll, said, whole)
            assert by_move(advice) == pytest.approx(wanted, abs=1e-9)
            assert advice.exact
            for outlook in advice.outlooks:
                mean = card.total + outlook.this_turn + outlook.later
                assert mean == pytest.approx(outlook.option.value, abs=1e-6)
            action = random.choice(at.legal_actions())
            if action.action == "announce":
                column = rules.columns.index(rules.column_of(action.box))
                said = column, action.box.partition("@")[0]
            kept = len(action.dice) if action.action == "keep" else rules.dice
            whole = kept == 0
            at = at.play(action, random.choices(range(1, 7), k=rules.dice - kept))
        card = at


@pytest.mark.kernels
def test_yams_with_one_column_has_a_table_and_its_published_worth():
    """clemexify/Yams found 236.3."""
    others = dict.fromkeys(["down", "up", "dry", "announced"], False)
    rules = Rules.from_toml(YAMS).changed({"columns": others})
    solver = Solver.load(rules)
    assert rules.has_table
    assert round(solver.expected_score, 1) == 236.3
    assert rules.cells == rules.boxes
    played = solver.simulate(20_000, seed=1)
    assert abs(played.mean - solver.expected_score) < 4 * played.mean_standard_error


def test_what_yamb_pays():
    card = Scorecard(YAMB)
    pay = {roll: card.points("123456", roll)["straight@free"] for roll in (1, 2, 3)}
    assert pay == {1: 66, 2: 56, 3: 46}
    free = {name[:-5]: n for name, n in card.points("666661").items() if name.endswith("@free")}
    assert [free[box.name] for box in YAMB.boxes] == [1, 0, 0, 0, 0, 30, 30, 25, 38, 0, 0, 64, 80]
    assert card.points("666666")["sixes@free"] == 30
    assert card.points("666552")["full_house@free"] == 58


def test_the_difference_is_paid_with_its_last_box_and_may_be_negative():
    card = Scorecard(YAMB, "max@free=10, min@free=14")
    assert card.total == 0
    assert card.columns[1].difference is None
    card = card.write("ones@free", 3)
    assert card.total == 3 - 12
    assert card.columns[1].difference == -12
    assert card == Scorecard(YAMB, card.filled) == pickle.loads(pickle.dumps(card))
    with pytest.raises(InputError, match="minimum@announced can't hold 0"):
        card.write("min@n", 0)


def test_each_column_has_its_own_bonuses_times_its_weight():
    rules = Rules({"extends": "yahtzee", "columns": {"one": {}, "two": {"times": 2}}})
    card = Scorecard(rules, "yahtzee@two=50, sixes@two=30, fives@two=25, yahtzee_bonus@two=100")
    assert card.total == 2 * 205
    assert set(card.points("44444")) == {"fours@two", *(cell.name for cell in rules.cells[:13])}
    assert card.fill("fours@two", "44444").total == 2 * (205 + 20 + 35 + 100)
    assert card.fill("fours@one", "44444").total == 2 * 205 + 20


@pytest.mark.parametrize("typed", ["sixes@double", "6s @ Dou", "Sixes@2", "six@x2", "SIXES@×2"])
def test_a_column_goes_by_its_name_its_start_its_number_or_its_weight(typed):
    assert TRIPLE.cell(typed).name == "sixes@double"
    assert TRIPLE.cell(TRIPLE.cell(typed).label).name == "sixes@double"


@pytest.mark.parametrize(
    ("filled", "cause"),
    [
        ("sixes=24", "doesn't say which column"),
        ("sixes@left=24", "No column is called 'left'"),
        ("sixes@x1=24", "could be down, free, up or announced"),
        ("twos@down=4", "can't have ones@down open"),
        ("ones@free=3, jedinice@2=2", "a second time"),
    ],
)
def test_a_card_that_cant_be(filled, cause):
    with pytest.raises(InputError, match=cause):
        Scorecard(YAMB, filled)


@pytest.mark.parametrize(
    ("setting", "key"),
    [
        ("columns=11", "columns"),
        ("columns=0", "columns"),
        ("columns.side=false", "columns.side"),
        ("columns.free.times=0", "columns.free.times"),
        ("columns.free.thrown=last", "columns.free.thrown"),
        ("columns.free.weight=2", "columns.free.weight"),
        ('columns.free.order=[["ones"]]', "columns.free.order leaves out twos"),
        ('columns.free.order=[["ones","ones"]]', "columns.free.order names ones twice"),
        ('columns.free.order=[["onse"]]', "columns.free.order names 'onse'"),
        ('columns."a@b".times=2', "columns.a@b"),
        ("columns.Free.times=2", "columns.Free reads the same"),
        ("spare_rolls.start=1", "spare_rolls"),
        ("counted=4", "boxes.straight needs 5 dice"),
        ("dice=4", "counted"),
        ("difference.plus=sixes", "difference.plus"),
        ("difference.minus=maximum", "difference.plus"),
        ("difference.times=once", "difference.times"),
        ("boxes.minimum=false", "difference.minus"),
        ("boxes.straight.served=[10,20]", "boxes.straight.served"),
        ("boxes.straight.served=[4,3,2,1]", "boxes.straight.served"),
    ],
)
def test_rules_that_make_no_sense_are_refused_with_their_key(setting, key):
    with pytest.raises(InputError, match=key):
        YAMB.with_settings([setting])


def test_one_column_is_the_plain_game_and_more_are_not():
    kniffel = Rules.load("kniffel")
    assert kniffel.changed({"columns": 1, "counted": 5}) == kniffel
    assert TRIPLE.changed({"columns": False}) == kniffel
    down = kniffel.changed({"columns": {"only": {"order": "top-down"}}})
    assert down == kniffel.changed({"order": "top-down"})
    changes = [{"times": 2}, {"announce": True}, {"thrown": "first"}, {"thrown": "whole"}, {}]
    rules = [kniffel.changed({"columns": {"a": {}, "b": each}}) for each in changes]
    rules += [kniffel.changed({"columns": {"a": each}}) for each in changes]
    assert len({each.fingerprint for each in rules}) == len(rules)
    assert all(Rules.from_toml(each.to_toml()) == each for each in (*rules, YAMB, TRIPLE))


def test_an_announcement_binds_the_turn():
    game = Game(YAMB, ["Ann"]).roll("666612")
    with pytest.raises(InputError, match="must be announced"):
        game.fill("yamb@announced")
    with pytest.raises(InputError, match="only a turn that announced it"):
        game.keep("6666").roll("66").fill("yamb@announced")
    with pytest.raises(InputError, match="only after the first roll"):
        game.keep("6666").roll("66").announce("yamb@announced")
    said = game.announce("yamb@announced")
    assert said.undo() == game
    with pytest.raises(InputError, match="the turn must end there"):
        said.keep("6666").roll("66").fill("yamb@free")
    done = said.keep("6666").roll("61").fill("yamb")
    line = "Ann: 126666 announce yamb@announced keep 6666 > 166666 yamb@announced 80"
    assert done.to_record().splitlines()[::4] == ["yacht record 5", line]


def test_with_only_announced_cells_left_one_must_be_announced():
    game = Game(YAMB, ["Ann"], starts={"Ann": all_but(YAMB, "ones@announced")}).roll("112345")
    assert [str(action) for action in game.legal_actions()] == ["announce ones@announced"]
    with pytest.raises(InputError, match="Announce one"):
        game.keep("11")
    assert game.write("ones@announced", 2).is_over


def test_a_mend_cant_leave_a_turn_with_nowhere_to_end():
    start = all_but(YAMB, "ones@announced", "ones@free", "twos@announced")
    game = Game(YAMB, ["Ann"], starts={"Ann": start}).write("ones@announced", 2)
    with pytest.raises(InputError, match="no cell to end in"):
        game.roll("112345").keep("11").play(
            Move("swap", player="Ann", box="ones@announced", to="Ann", to_box="ones@free")
        )


@pytest.mark.parametrize("points", [66, 56, 46])
def test_last_dice_may_go_in_any_cell_and_their_points_tell_the_roll(points):
    start = all_but(YAMB, "straight@announced", "ones@free")
    game = Game(YAMB, ["Ann"], starts={"Ann": start}, keeping="last-dice")
    game = game.roll("123456", final=True).fill("straight@announced", points)
    assert game.card().filled["straight@announced"] == points
    assert Game.from_record(game.to_record()) == game
    [review] = Solver.load(YAMB).review(game)
    assert review.lost == 0
    assert review.expected == pytest.approx(Solver.load(YAMB).value(game.card()))


@pytest.mark.parametrize(
    "cells",
    [
        "ones@free maximum@free minimum@free ones@announced maximum@announced",
        "ones@free minimum@free ones@announced maximum@announced minimum@announced",
        "ones@announced fives@announced sixes@announced maximum@announced minimum@announced",
    ],
)
def test_the_hardest_five_cells_of_yamb_are_exact(cells):
    assert Solver.load(YAMB).advise("123456", card=all_but(YAMB, *cells.split())).exact


@pytest.mark.parametrize(
    "words", ["advise 11666 --open ones", "guide", "precompute --targets", "precompute --duel"]
)
@pytest.mark.parametrize(("columns", "cause"), [(1, "a difference"), (2, "several columns")])
def test_what_needs_a_table_of_gains_says_so(yacht, tmp_path, words, columns, cause):
    (tmp_path / "yams.toml").write_text(YAMS)
    ran = yacht(f"{words} --rules yams.toml --set columns={columns}")
    assert ran.code == 2
    assert cause in ran.err


def test_advice_as_json_has_announcements(yacht):
    card = all_but(YAMB, "yamb@announced", "ones@free")
    filled = ",".join(f"{name}={points}" for name, points in card.filled.items())
    best = yacht("advise 666661 --rules yamb --json --filled", filled).json["options"][0]
    assert best["action"] == "announce"
    assert best["box"] == "yamb@announced"
    assert "points" not in best
    after = yacht("advise 666661 --rules yamb --json --announced yamb@4 --filled", filled).json
    assert after["options"][0]["action"] == "score"
    assert after["options"][0]["value"] == best["value"]
    late = yacht("advise 666661 --roll 2 --rules yamb --filled", f"{filled},ones@free=3")
    assert "--announced" in late.err


def test_a_game_in_the_terminal(yacht):
    lines = [
        "666612",
        "announce yamb",
        "6666",
        "61",
        "yamb",
        "max@free 28",
        "final 123456 kenta@f 56",
    ]
    lines += ["112345 ones@down", "fix max@free 27", "undo", "quit"]
    ran = yacht("play Ann Bo --rules yamb --hints never --json", stdin="\n".join(lines))
    game = Game.read(ran.json["path"])
    assert game.card("Ann").filled == {"straight@free": 56, "yamb@announced": 80}
    assert game.card("Bo").filled == {"ones@down": 2, "maximum@free": 28}
    assert max(map(len, ran.err.splitlines()[:-2])) <= 80


BOXES = "Ones,{}\nTwos,{}\nChance,{}\n"
ANN = BOXES.format("3,,2", ",8,", "20,21,")
TWO = BOXES.format("3,,2,1,,", ",8,,,,4", "20,21,,,9,")


@pytest.mark.parametrize(
    ("sheet", "players"),
    [
        (f"Ann,x1,x2,x3\n{ANN}", ["Ann"]),
        (f"Name: Ann\n,Single,Double,Triple\n{ANN}Total,23,58,6\n", ["Ann"]),
        (f",1,2,3\n{ANN}", ["Player"]),
        (ANN, ["Player"]),
        (f",Ann,,,Bo,,\n,einfach,doppelt,dreifach,1x,2x,3x\n{TWO}", ["Ann", "Bo"]),
        (f",,Ann,,,Bo,\n,x1,x2,x3,x1,x2,x3\n{TWO}", ["Ann", "Bo"]),
        (f",Ann x1,Ann x2,Ann x3,Bo (Single),Bo (Double),Bo (Triple)\n{TWO}", ["Ann", "Bo"]),
        (f",Ann,Ann,Ann,Bo,Bo,Bo\n{TWO}", ["Ann", "Bo"]),
    ],
)
def test_sheets_of_cards_in_columns(sheet, players):
    game = Sheet.from_bytes(sheet.encode(), default_rules=TRIPLE).game
    assert list(game.players) == players
    assert [card.total for card in game.cards] == [23 + 58 + 6, 1 + 18 + 12][: len(players)]


@pytest.mark.parametrize("head", [",Ann,Bo,Cy", ",x1,x2,x4", ",Ann,Bo"])
def test_a_sheet_that_doesnt_show_its_columns_is_refused(head):
    with pytest.raises(InputError, match="Single"):
        Sheet.from_bytes(f"{head}\n{ANN}".encode(), default_rules=TRIPLE)


@pytest.mark.parametrize("place", range(7))
def test_the_labels_may_stand_among_the_columns(place):
    rows = [
        ("", "Ann x1", "Ann x2", "Ann x3", "Bo x1", "Bo x2", "Bo x3"),
        ("Ones", "3", "", "2", "1", "", ""),
        ("Chance", "20", "29", "", "", "9", "14"),
    ]
    moved = [[*cells[:place], label, *cells[place:]] for label, *cells in rows]
    game = Sheet.from_bytes("\n".join(map(",".join, moved)).encode(), default_rules=TRIPLE).game
    assert game.players == ("Ann", "Bo")
    assert [card.total for card in game.cards] == [23 + 2 * 29 + 3 * 2, 1 + 2 * 9 + 3 * 14]


def test_columns_before_the_labels_need_headings():
    with pytest.raises(InputError, match="Single"):
        Sheet.from_bytes(b"3,,2,Ones,1,,\n20,29,,Chance,9,8,14", default_rules=TRIPLE)


def test_a_yamb_sheet_in_its_own_words():
    sheet = (
        "Ana;↓;↕;↑;N\n1;3;2;;\nMax;;27;;\nMin;;9;;\n(Max - Min) x 1;;36;;\nKenta;;;;66\nJamb;;;80;"
    )
    game = Sheet.from_bytes(sheet.encode(), default_rules=YAMB).game
    assert game.players == ("Ana",)
    assert game.card().total == 3 + 2 + 36 + 66 + 80


@pytest.mark.parametrize("seed", range(3))
def test_announcements_side_by_side_are_worth_what_each_is_alone(seed):
    columns = {
        "any": {},
        "said": {"announce": True},
        "whole": {"announce": True, "thrown": "whole"},
    }
    ends = Ends(card := Scorecard(SERVED_LATE.changed({"columns": columns})))
    values = ends.gains + 20 * np.random.default_rng(seed).random(len(ends.gains))
    alone, together = ends.turn(values), ends.turn(values, estimates=True)
    assert together.before_rolling() == pytest.approx(alone.before_rolling(), abs=1e-9)
    for hand in card.rules.model.lattice.hands:
        moves = (at := Position(card, hand, 1)).legal_actions()
        assert together.prices(at, moves) == pytest.approx(alone.prices(at, moves), abs=1e-8)
