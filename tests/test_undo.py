"""Whatever steps a game takes, its file is that game, and Undo goes back the way it came."""

import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import FIVE_DICE, FIXTURES, TINY, column_rules, first_quick, roll, small_rules
from yacht_solver import Game, InputError, Move, Rules, SavedGame, Scorecard
from yacht_solver.game.corrections import Pad, Place
from yacht_solver.game.move_words import step_text
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_solver.scorekeeping.store import games_folder, saved_files

NAMES = ["Ann", "keeping", "Bo, Jr.", "seed", "Åsa #1"]
AWKWARD = Rules(
    {
        "extends": "yahtzee-bonus-roll",
        "boxes": {
            name: {"points": "sum"}
            for name in ("hold5", "keep", "spare", "yahtzee_bonus", "ones3", "Les 1", "Les")
        },
    }
)


def random_move(game, random):
    """Any move, which may well be refused."""
    who, other = random.choice(game.players), random.choice(game.players)
    box, other_box = (random.choice(game.rules.cells).name for _ in range(2))
    filled = random.choice([*game.card(who).filled] or [box])
    entry = {"player": who, "box": filled}

    def written():
        cell = random.choice(game.card(who).allowed_boxes or [box])
        points, bonus = random.choice(game.card(who).possible_scores(cell))
        spare = random.randint(0, game.most_spare_left(who))
        return Move(
            "write", box=cell, points=points, extra_yahtzee=bonus > 0, spare=spare, player=who
        )

    def played():
        if game.dice:
            return random.choice(game.legal_actions())
        return Move("roll", roll(game.rules, random)[len(game.kept) :] or game.kept)

    def filled_with_dice():
        at = game.position
        pay = at.card.points(at.dice, random.randint(1, at.roll)) if at.is_unseen else at.points
        cell, points = random.choice(list(pay.items()) or [(box, None)])
        return Move("score", box=cell, points=points)

    def corrected():
        card = Pad(game).card_before(Place(who, filled))
        points, bonus = random.choice(card.possible_scores(filled))
        return Move("fix", **entry, points=points, extra_yahtzee=random.choice([None, bonus > 0]))

    moves = {
        written: 6,
        played: 8,
        corrected: 2,
        filled_with_dice: 6,
        lambda: Move("roll", roll(game.rules, random), final=True, spare=random.randint(0, 1)): 3,
        lambda: Move("fix", **entry, new_box=box): 1,
        lambda: Move("swap", **entry, to=other, to_box=random.choice([filled, other_box])): 4,
        lambda: Move("take", player=who, box=box): 1,
        lambda: Move("spare", player=who, spare=random.randint(0, 1)): 1,
        lambda: Move("clear", **entry): 1,
        lambda: Move("turn", player=who): 2,
        lambda: Move("rename", player=who, name=random.choice(NAMES)): 1,
        lambda: Move("hint"): 1,
        lambda: Move("advise", hints=random.choice(["always", "ask", "mistakes", "never"])): 1,
        lambda: Move("keeping", keeping=random.choice(["scores", "last-dice", "every-roll"])): 1,
    }
    return random.choices(list(moves), list(moves.values()))[0]()


def play_of(game):
    turns = [(t.player, t.rolls, t.keeps, t.box, t.points, t.bonus) for t in game.turns]
    under_way = game.player, game.rolls, game.keeps, game.so_far.final_only, game.so_far.final_spare
    under_way += (game.announced,)
    return game.players, game.cards, turns, under_way


def check_random_steps(rules, seed, count):
    random = Random(seed)
    game = Game(rules, random.sample(NAMES, random.randint(1, 3)))
    game_id, trail = SavedGame(game).id, []
    for _ in range(count):
        saved = SavedGame.open(game_id)
        assert saved.game == game
        last = saved.last_step
        assert (last and play_of(last.before)) == (play_of(trail[-1].before) if trail else None)
        if trail and random.random() < 0.2:
            assert step_text(last) == step_text(trail.pop()) != "a correction"
            assert last.before.settings == game.settings
            saved.save(game := last.before, Move("undo"))
            continue
        step = game.step(Move("go"))
        with suppress(InputError):
            step = game.step(random_move(game, random))
        saved.save(step.after, step.move)
        trail += [step] * (play_of(step.after) != play_of(game))
        game = step.after
    assert SavedGame.open(game_id).game == game


@pytest.mark.parametrize(
    "rules", first_quick([TINY, AWKWARD, "yamb", "triple-yahtzee", *FIVE_DICE], 6), ids=str
)
def test_any_steps_read_back_and_undo(rules):
    check_random_steps(Rules.load(rules), 19, 150)


@settings(max_examples=30)
@given(small_rules(), st.integers(0, 1000))
@pytest.mark.slow
def test_any_steps_under_house_rules(rules, seed):
    check_random_steps(rules, seed, 40)


@settings(max_examples=60)
@given(column_rules(), st.integers(0, 1000))
@pytest.mark.slow
def test_any_steps_with_columns_and_announcements(rules, seed):
    check_random_steps(rules, seed, 50)


def pad(*entries, rules="yahtzee", players=("Ann", "Bo")):
    game = Game(rules, players)
    for player, *entry in entries:
        game = game.write(*entry, player=player)
    return game


JOKER = [("Ann", "yahtzee", 50), ("Ann", "fours", 12), ("Ann", "ls", 40, True)]


def test_a_correction_keeps_the_bonus_that_it_could_earn():
    game = pad(*JOKER)
    totals = [
        game.play(
            Move("fix", player="Ann", box="ls", points=points, new_box="ss", extra_yahtzee=extra)
        )
        .card("Ann")
        .total
        for points, extra in [(30, None), (30, False), (0, None)]
    ]
    assert totals == [192, 92, 62]


@pytest.mark.parametrize(
    "change",
    [
        lambda game: game.play(Move("clear", player="Ann", box="yahtzee")),
        lambda game: game.play(Move("swap", player="Ann", box="y", to="Bo", to_box="y")),
    ],
)
def test_a_change_names_the_later_turn_that_it_would_spoil(change):
    with pytest.raises(InputError, match="Yahtzee bonus: 40 in large_straight for 'Ann'"):
        change(pad(*JOKER))
    in_order = Rules({"extends": "yatzy", "order": "top-down"})
    with pytest.raises(InputError, match=r"later turn illegal, 4 in twos for 'Ann'"):
        pad(("Ann", "ones", 2), ("Ann", "twos", 4), rules=in_order).play(
            Move("clear", player="Ann", box="ones")
        )


def test_swapped_entries_keep_their_dice():
    game = Game("yahtzee", ["Ann"]).roll("33444").fill("threes").roll("33344").fill("fours")
    step = game.step(Move("swap", player="Ann", box="threes", to="Ann", to_box="fours"))
    assert step.after.card().filled == {"threes": 9, "fours": 12}


def test_writing_for_another_leaves_the_dice_on_the_table():
    game = Game("yahtzee", ["Ann", "Bo"]).roll("11666").write("chance", 22, player="Bo")
    assert game.player == "Ann"
    assert game.dice == (1, 1, 6, 6, 6)
    assert game.card("Bo").total == 22


def test_a_spent_spare_roll_stays_spent():
    game = Game("yahtzee-bonus-roll", ["Ann"]).roll("12345")
    for _ in range(3):
        game = game.keep("1234").roll("5")
    assert game.write("chance", 20).card().spare == 0
    for spent in (game, game.fill("ls")):
        with pytest.raises(InputError, match="spare rolls left"):
            spent.write("chance", 20, spare=1)


def test_a_spare_roll_that_0_2_0_let_come_back_still_reads():
    record = "yacht record 2\nrules: yahtzee-bonus-roll\nplayers: A\nA: ones 1 spare 0\n"
    assert Game.from_record(f"{record}A: twos 2 spare 1").card().spare == 1


@pytest.mark.parametrize(
    ("rules", "filled", "reason"),
    [
        ("yatzy", {}, "pays none"),
        ("yahtzee", {"yahtzee": 0}, "points in the Yahtzee box first"),
        ("yahtzee", {"yahtzee": 50}, "joker rule puts them elsewhere"),
    ],
)
def test_a_refused_extra_yahtzee_gets_its_own_reason(rules, filled, reason):
    with pytest.raises(InputError, match=reason):
        Scorecard(rules, filled).write("chance", 20, True)


def test_the_scores_that_a_box_can_hold():
    card = Scorecard("yahtzee", "yahtzee=50, fours=12")
    assert card.possible_scores("ls") == [(0, 0), (40, 0), (40, 100)]
    assert card.possible_scores("twos") == [(0, 0), (2, 0), (4, 0), (6, 0), (8, 0), (10, 100)]


BO_FOURS = {"player": "bo", "box": "4s"}


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (Move("write", box="ls", points=40), "Ann's 40 in Large Straight"),
        (Move("roll", (1, 1, 6, 6, 6)), "Ann's roll of 1 1 6 6 6"),
        (Move("turn", player="Bo"), "letting Bo go now"),
        (Move("rename", player="Bo", name="Bob"), "renaming Bo to Bob"),
        (Move("fix", **BO_FOURS, points=4), "changing Bo's Fours from 8 to 4"),
        (Move("fix", **BO_FOURS, new_box="2s", points=8), "moving Bo's 8 in Fours to Bo's Twos"),
        (Move("clear", **BO_FOURS), "clearing Bo's 8 in Fours"),
        (Move("swap", **BO_FOURS, to="Bo", to_box="twos"), "moving Bo's 8 in Fours to Bo's Twos"),
        (Move("swap", **BO_FOURS, to="Ann", to_box="4s"), "swapping Bo's Fours and Ann's Fours"),
    ],
    ids=str,
)
def test_undo_names_a_step_after_a_restart(move, words):
    saved = SavedGame(pad(("Ann", "fours", 12), ("Bo", "fours", 8)))
    saved.save(saved.game.play(move), move)
    assert step_text(SavedGame.open(saved.id).last_step) == words


@pytest.mark.parametrize(
    ("move", "fault"),
    [
        (Move("jump"), "not an action"),
        (Move("write", box="ones"), "needs points"),
        (Move("clear", box="ones"), "No player is called"),
        ("keep 6 6", "have not been rolled"),
        ({"action": "keep", "die": [6]}, "no field 'die'"),
    ],
    ids=str,
)
def test_a_faulty_move_is_refused(move, fault):
    with pytest.raises(InputError, match=fault):
        pad().play(move)


def test_format_3_opens():
    game = Game.read(FIXTURES / "record-3.txt")
    assert game.settings.keeping == "last-dice"
    assert game.settings.hints == "never"
    assert game.player == "Cy"
    assert [(card.total, card.spare) for card in game.cards] == [(9, 1), (0, 1), (0, 1)]


def test_format_1_of_undo_opens(tmp_path):
    game = pad(("Ann", "fours", 8))
    games_folder().mkdir(parents=True)
    SavedGame(game, games_folder() / "mended.txt")
    (tmp_path / "data/undo").mkdir()
    (tmp_path / "data/undo/mended.json").write_bytes((FIXTURES / "undo-1.json").read_bytes())
    step = SavedGame.open("mended").last_step
    assert step.before == pad(("Ann", "fours", 12))
    assert step_text(step) == "a correction"


def test_a_record_that_would_not_read_back_replaces_nothing(monkeypatch):
    saved = SavedGame(pad(("Ann", "fours", 12)))
    record = saved.stored
    monkeypatch.setattr(Game, "to_record", lambda game: record.decode())
    with pytest.raises(InputError, match="could not be read again"):
        saved.save(saved.game.write("ones", 3))
    assert saved.path.read_bytes() == record
    assert len(saved.game.turns) == 1


def test_a_step_that_was_cut_short_is_not_counted(tmp_path):
    saved = SavedGame(pad(("Ann", "fours", 12)))
    record = saved.stored
    saved.save(saved.game.play(Move("fix", player="Ann", box="fours", points=8)), tap="first")
    assert "first" in SavedGame.open(saved.id).taps
    saved.path.write_bytes(record)
    assert "first" not in SavedGame.open(saved.id).taps
    assert json.loads(next((tmp_path / "data/undo").iterdir()).read_bytes())["format"] == 1


def test_comments_stay_with_their_turns():
    saved = SavedGame(pad(("Ann", "fours", 12), ("Bo", "ones", 3)))
    text = saved.stored.decode().replace("ones 3", "Ones 3  # poor Bo\n# tea")
    saved.path.write_text(f"# Christmas\n{text}".replace("\n", "\r\n"), encoding="utf-8-sig")
    for box in ("ls", "ss"):
        saved = SavedGame.open(saved.id)
        saved.save(saved.game.write(box, 0))
    assert len(list(saved_files())) == 1
    assert saved.path.read_text(encoding="utf-8").split("\n\n")[1].splitlines() == [
        "# Christmas",
        "Ann: fours 12",
        "Bo: ones 3 # poor Bo",
        "# tea",
        "Ann: large_straight 0",
        "Bo: small_straight 0",
    ]


def test_a_personal_best_follows_corrections_and_deletion():
    entries = [("Ann", "twos", 4), ("Ann", "threes", 3), ("Ann", "run", 8), ("Ann", "yahtzee", 0)]
    saved = SavedGame(Game(TINY, ["Ann"]))
    saved.save(pad(*entries, rules=TINY, players=["Ann"]))
    bests = [personal_best(TINY, "Ann")]
    saved.save(saved.game.play(Move("fix", player="Ann", box="run", points=0)))
    bests.append(personal_best(TINY, "Ann"))
    saved.delete()
    bests.append(personal_best(TINY, "Ann"))
    assert GameEntry.all() == []
    assert SavedGame(Game(TINY, ["Bo"])).id != saved.id
    assert SavedGame.restore(saved.id).last_step.before.card().total == 15
    assert [*bests, personal_best(TINY, "Ann")] == [15, 7, None, 7]


def test_no_mend_takes_a_later_turns_points_and_a_lost_bonus_is_said(yacht):
    game = Game("yahtzee", ["Ann", "Bo"])
    for dice, box in [("12346", "yahtzee"), ("12344", "fours"), ("44444", "ls")]:
        game = game.out_of_turn("Ann").roll(dice).fill(box)
    for mend in (
        lambda: game.play(Move("fix", player="Ann", box="yahtzee", new_box="twos")),
        lambda: game.play(Move("swap", player="Ann", box="yahtzee", to="Bo", to_box="yahtzee")),
    ):
        with pytest.raises(InputError, match="cost a later turn its points: 40"):
            mend()
    out = yacht("play Ann", stdin="yahtzee 50\nfours 12\nls 40 bonus\nfix yahtzee 0\n").out
    assert "also changed Ann's Large Straight from 40 with its bonus to 40" in " ".join(out.split())


def test_undo_knows_a_correction_whose_journal_the_disk_refused(tmp_path):
    saved = SavedGame(pad(("Ann", "fours", 12), ("Bo", "ones", 3)))
    (tmp_path / "data/undo").write_text("")
    saved.save(saved.game.play(Move("fix", player="Ann", box="fours", points=8)))
    assert [card.total for card in SavedGame.open(saved.id).last_step.before.cards] == [12, 3]


def test_undo_names_a_robot_that_was_sent_early():
    saved = SavedGame(Game("yahtzee", ["Ann", "Hal"], computers={"Hal": "greedy"}))
    saved.save(saved.game.out_of_turn("Hal"), Move("turn", player="Hal"))
    saved.save(saved.game.roll("11666").fill("sixes"), Move("go"))
    assert step_text(saved.last_step) == "letting Hal go now"


def test_spare_rolls_are_mended_in_the_terminal(yacht):
    yacht("play Ann --rules yahtzee-bonus-roll", stdin="ones 3 spare 0\nfix spare 1\n")
    assert Game.read(next(iter(saved_files()))).card().spare == 1
