"""Pads as they are printed: games side by side, weighted columns, and labels that are cut short."""

import base64
import html
import re
from urllib.parse import urlencode

import pytest

from yacht_solver import Game, InputError, Reporter, Rules, Scorecard, Sheet
from yacht_solver.scorekeeping.listing import GameEntry

GAMES = {
    "Einser": "3;2;2;",
    "Zweier": "6;8;6;",
    "Dreier": "9;9;;",
    "Vierer": "12;8;12;",
    "Fünfer": "15;10;;",
    "Sechser": "18;24;24;",
    "Dreierpasch": "22;25;21;",
    "Viererpasch": "0;18;;",
    "Full-House": "25;25;25;",
    "Kleine Straße": "30;30;30;",
    "Große Straße": "40;0;;",
    "Kniffel": "0;50;0;",
    "Chance": "23;19;;",
}
BOXES = "".join(f"{label};{scores}\n" for label, scores in GAMES.items())
PAD = f"Name: Oma;1. Spiel;2. Spiel;3. Spiel;4. Spiel\n{BOXES}"


class Quiet(Reporter):
    def warn(self, message):
        pass


def read(text, rules="yahtzee"):
    return Sheet.from_bytes(text.encode(), default_rules=rules, reporter=Quiet())


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Name: Oma;1. Spiel;2. Spiel;3. Spiel;4. Spiel", "Oma"),
        ("Name;Oma Lise;;;\n;Game #1;Game #2;Game #3;Game #4", "Oma Lise"),
        ("Spieler: Max;;;;\nSpiel;1;2;3;4", "Max"),
        ("Oma;Partie 1;Partie 2;Partie 3;Partie 4", "Oma"),
        ("Kniffel;Spiel 1;Spiel 2;Spiel 3;Spiel 4", "Player"),
        (";1;2;3;4", "Player"),
        (";Oma;Oma;Oma;Oma", "Oma"),
    ],
)
def test_one_players_games_side_by_side_are_that_players_games(header, name):
    sheet = read(f"{header}\n{BOXES}", "kniffel")
    assert sheet.game.players == (name,)
    assert sheet.game.card().total == 120
    assert [game.card().total for game in sheet.played.values()] == [238, 228, 120]


def test_players_who_go_by_numbers_stay_players():
    assert read(",1,2,3\nOnes,3,2,\nTwos,4,,6\nChance,,20,21\n").game.players == ("1", "2", "3")


def test_several_players_pads_are_refused():
    with pytest.raises(InputError, match="several players' pads"):
        read(",Game 1,Game 2,Game 1,Game 2\nOnes,3,2,1,2\nTwos,4,6,2,2\n")


def test_the_commands_take_a_pad(yacht, tmp_path):
    (path := tmp_path / "pad.csv").write_text(PAD, encoding="utf-8")
    card = f"--rules kniffel --card {path}"
    assert yacht(f"advise 23346 --json {card}").json["player"] == "Oma"
    assert yacht(f"stats --json {card} --player", "4. spiel").json["mean"] > 240
    assert "'Oma', '1. Spiel'" in yacht(f"advise 23346 {card} --player Opa").err
    assert "opponents" in yacht(f"advise 23346 {card} --win").err
    reviews = yacht(f"review {path} --rules kniffel --json").json["players"]
    assert [each["score"] for each in reviews] == [238, 228, 120]
    assert len(yacht(f"add {path} --rules kniffel --json").json["added"]) == 3
    assert len(yacht(f"add {path} --rules kniffel --json").json["unchanged"]) == 3


def test_the_app_saves_every_game_of_a_pad(client):
    page = client.send("/upload?rules=kniffel", PAD.encode()).text
    fields = re.findall(r'name="(record|earlier)" value="([^"]*)"', page)
    assert "Are these your games?" in page
    form = urlencode([(name, html.unescape(value)) for name, value in fields])
    client.send("/upload/save", form, content_type="application/x-www-form-urlencoded")
    assert sorted(each.scores["Oma"] for each in GameEntry.all()) == [120, 228, 238]


@pytest.mark.parametrize(
    "sheet",
    [
        "Ann,x1,x2,x3\nOnes,2,,1\nTwos,6,8,\n",
        ",Single,Double,Triple\nOnes,2,,1\nTwos,6,8,\n",
        ",Ann,,,Bo,,\n,1×,2×,3×,1×,2×,3×\nOnes,2,,1,1,1,1\nTwos,6,8,,2,2,2\n",
        ",One,Two,Three\nOnes,2,,1\nTwos,6,8,\nFours,,,\nChance,,,\nTimes,X 1,X 2,X 3\n",
    ],
)
def test_weighted_columns_are_never_players(sheet):
    with pytest.raises(InputError, match="triple-yahtzee"):
        read(sheet)


@pytest.mark.parametrize(
    ("rules", "lines", "filled"),
    [
        ("yacht-classic", "L. Straight,30\nB.Straight,", {"little_straight": 30}),
        ("yacht-classic", "S. Straight,\nL. Straight,30", {"big_straight": 30}),
        ("yahtzee", "L. Straight,40", {"large_straight": 40}),
        ("yatzy", "Enere,\nToere,\nSjanse,\nL. straight,0\nS. straight,", {"small_straight": 0}),
        ("yahtzee", "Threes,OPEN\nFours,offen\nYahtzee,❌\nChance,✖️", {"yahtzee": 0, "chance": 0}),
        (
            "yahtzee",
            "Secuencia completa,40\n5 del mismo tipo,0",
            {"large_straight": 40, "yahtzee": 0},
        ),
        (
            "yahtzee",
            "3 van een soort,20\nKleine reeks,30",
            {"three_of_a_kind": 20, "small_straight": 30},
        ),
    ],
)
def test_labels_and_marks(rules, lines, filled):
    assert (
        dict(read(f",Ann\nSixes,18\n{lines}\n", rules).game.card().filled) == {"sixes": 18} | filled
    )


def test_a_label_that_nothing_settles_is_refused():
    with pytest.raises(InputError, match="could be little_straight or big_straight") as caught:
        read(",Ann\nOnes,2\nL. Straight,30\n", "yacht-classic")
    assert caught.value.labels == ("L. Straight",)
    with pytest.raises(InputError, match="could be little_straight or big_straight"):
        Scorecard("yacht-classic", "L. Straight=30")


@pytest.mark.parametrize(
    "lines",
    [
        "Yahtzee,150\nSixes,30",
        "Yahtzee,50+100\nSixes,30",
        "Yahtzee,50\nSixes,130",
        "Yahtzee,150\nSixes,30\nYahtzee bonus,100",
    ],
)
def test_a_bonus_that_was_added_into_a_box(lines):
    assert read(f",Ann\n{lines}\n").game.card() == Scorecard(
        "yahtzee", "y=50,sixes=30,yahtzee_bonus=100"
    )


def test_a_bonus_in_two_places_must_agree():
    with pytest.raises(InputError, match="100 of Yahtzee bonus, and its own line 200"):
        read(",Ann\nYahtzee,150\nSixes,30\nFives,25\nYahtzee bonus,200\n")


def test_all_unknown_labels_are_named_at_once():
    with pytest.raises(InputError, match=r"'Alpha'.*'Beta' and 'Gamma'"):
        read(",Ann\nOnes,2\nTwos,4\nAlpha,20\nBeta,25\nGamma,30\n")


def test_a_sheet_of_another_game_says_so_first(client):
    sheet = ",Ann\n" + "".join(f"{box.label},0\n" for box in Rules.load("yatzy").boxes)
    with pytest.raises(
        InputError, match=r"^The file: This seems to be a sheet of another game.*yatzy"
    ):
        Game.from_bytes(sheet.encode())
    page = client.send("/upload", sheet).text
    assert page.index("Read it as Yatzy") < page.index("which boxes are these")
    form = urlencode({"rules": "yatzy", "file": base64.urlsafe_b64encode(sheet.encode())})
    again = client.send("/upload/labels", form, content_type="application/x-www-form-urlencoded")
    assert "Is this your game?" in again.text
