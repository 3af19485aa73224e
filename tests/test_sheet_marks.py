"""A sheet is accepted only if every mark on it is accounted for."""

import html
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from games import DOCS
from phones import button
from test_real_sheets import read
from yacht_solver import Game, InputError, Rules

SCORES = [2, 6, None, 12, None, 24, 21, None, 25, 30, None, 0, 20]
CARD = dict(zip((box.label for box in Rules.load("yahtzee").boxes), SCORES, strict=True))
YAMB = "Ones,3,4,,2\nTwos,6,,,8\nThrees,9,12,,\nSixes,,24,,\nPoker,,,60,\nYamb,,0,75,\n"


def sheet(header, line="{box},{points}", used="", unused=""):
    lines = (
        line.format(
            box=box,
            points="" if points is None else points,
            or_zero=points or 0,
            mark=unused if points is None else used,
        )
        for box, points in CARD.items()
    )
    return "\n".join([header, *lines])


@pytest.mark.parametrize(
    ("used", "unused"),
    [("y", "n"), ("x", ""), ("x", "-"), ("✓", ""), ("TRUE", "FALSE"), ("used", "not used")],
)
@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{box},{mark},{or_zero}"),
        ("Box,Used,Ann", "{box},{mark},{or_zero}"),
        ("Box,Ann,Status", "{box},{or_zero},{mark}"),
        (",Ann,", "{box},{or_zero},{mark}"),
        ("", "{mark},{box},{or_zero}"),
    ],
)
def test_a_column_that_marks_the_used_boxes_is_refused(header, line, used, unused):
    with pytest.raises(InputError, match=f"marks boxes with '{used}'"):
        read(sheet(header, line, used, unused))


def test_such_marks_are_refused_beside_several_columns_too():
    lines = (f"{line},{'yn'[number % 2]}" for number, line in enumerate(YAMB.splitlines()))
    with pytest.raises(InputError, match="Column 6 marks boxes"):
        read("\n".join(["Ann,Down,Free,Up,Announced", *lines]), "yamb")


@pytest.mark.parametrize(
    "text",
    [
        sheet(",Ann", "{mark} {box},{or_zero}", "[x]", "[ ]"),
        sheet(",Ann", "{box},{or_zero}").replace("Chance,20", "Chance,0"),
        sheet(",Ann", "{box},{points}{mark}", unused="-").replace("Chance,20", "Chance,-"),
    ],
    ids=["ticked labels", "zeros", "dashes"],
)
def test_zeros_that_must_be_open_boxes_are_refused(text):
    with pytest.raises(InputError, match="may mean open"):
        read(text)


def test_zeros_that_only_may_be_open_boxes_are_named():
    game, heard = read(sheet(",Ann", "{box},{or_zero}"))
    assert game.is_over
    assert "5 with a 0 or a dash" in heard.notices[0]


@pytest.mark.parametrize("twos", ["+2", "-2", "−2"])
def test_upper_boxes_that_hold_a_balance_are_refused(twos):
    with pytest.raises(InputError, match="balance against three of a face"):
        read(f",Ann\nOnes,0\nTwos,{twos}\nChance,21\n")


def test_a_plus_on_every_score_is_no_balance():
    assert read(",Ann\nTwos,+2\nChance,+21\n")[0].card().total == 23


def test_words_that_are_passed_over_are_named():
    game, heard = read(sheet("Box,How,Ann", "{box},Add up {box},{points}") + "\nMood,,glum")
    assert game.card().total == 140
    assert heard.notices == ["Nothing in row 15 ('Mood') and column 2 ('How') is read as a score."]


@pytest.mark.parametrize(
    "header",
    [
        "Yamb\nAnn,Down,Free,Up,Announced",
        "Poker night\nAnn,Down,Free,Up,Announced",
        ",Yamb night\nAnn,Down,Free,Up,Announced",
        "Date,3 May\nAnn,Down,Free,Up,Announced",
        "Ann,↓,S,↑,N",
        "Ann,D,F,U,A",
        "Name: Ann\n,Dolje,Slob.,Gore,Naj.",
    ],
)
def test_titles_and_short_headings_leave_the_name_and_the_columns_alone(header):
    game, _ = read(f"{header}\n{YAMB}", "yamb")
    assert game == read(f"Ann,Down,Free,Up,Announced\n{YAMB}", "yamb")[0]
    assert game.players == ("Ann",)


def test_a_title_that_starts_like_a_box_hides_no_names():
    assert read("Chance night\n" + sheet(",Ann"))[0].players == ("Ann",)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("Ann,↓,Free,↑,N,↕", "'Ann' may be a player"),
        (",↓,Free,↑,N,↕", "has 4 columns"),
        (",Ann\n,↓,Free,↑,N,↕", "has 4 columns"),
        (",Friday\nAnn,↓,Free,↑,N", "'Ann' may be a player"),
    ],
)
def test_no_player_is_invented_or_misnamed(header, cause):
    with pytest.raises(InputError, match=cause):
        read(f"{header}\n{YAMB}", "yamb")


def test_an_error_names_the_cell_of_its_own_column():
    with pytest.raises(InputError, match="threes@announced can't hold 10"):
        read("Ann,Down,Free,Up,Announced\nOnes,3,4,,\nThrees,,12,,10\n", "yamb")


def test_a_remedy_spells_out_the_box_that_it_suggests():
    with pytest.raises(InputError, match=r"mean small_straight.*boxes\.small_straight\.aliases"):
        read(",Ann\nTwos,4\nFours,8\nsmallstreet,30\n")


@pytest.mark.parametrize("label", ["Σ", "∑", "Σ 1"])
def test_a_sigma_is_a_total(label):
    _, heard = read(sheet(",Ann") + f"\n{label},141")
    assert "says 141, but the boxes make 140" in heard.warnings[0]


CROATIAN = ["Jedinice", "Dvojke", "Trojke", "Četvorke", "Petice", "Šestice"]


@pytest.mark.parametrize(
    ("name", "code_page"),
    [
        *((name, "cp1250") for name in ("Ivančica", "Đurđa", "Matić")),
        ("Анастасия Петровна", "cp1251"),
        ("さくらももこ", "cp932"),
        *((name, "cp1252") for name in ("Päivi", "Hélène", "Søren", "Iñaki", "Þór", "Guðrún")),
    ],
)
def test_a_code_page_is_told_from_the_others_and_the_guess_is_named(name, code_page):
    text = sheet(f",{name}")
    for english, croatian in zip(CARD, CROATIAN if code_page == "cp1250" else [], strict=False):
        text = text.replace(english, croatian)
    game, heard = read(text.encode(code_page))
    assert game.players == (name,)
    assert f"{name!r} is a guess" in heard.notices[0]
    assert read(text)[1].notices == []


def test_a_record_is_never_taken_for_another_code_page():
    names = ("Hélène", "Ève", "Irène", "Agnès")
    assert Game.from_bytes(Game("yahtzee", names).to_record().encode("cp1252")).players == names


def test_a_text_that_ends_as_in_dos_is_read():
    assert read(",Søren\r\nOnes,3\r\n\x1a".encode("cp1252"))[0].players == ("Søren",)


def test_a_question_about_a_plain_sheet_loads_no_detector():
    program = "import sys, yacht_cli.main as m; sys.modules['chardet'] = None; sys.exit(m.main())"
    words = ["advise", "23356", "--card", DOCS / "sample-sheet.csv"]
    assert subprocess.run([sys.executable, "-c", program, *words]).returncode == 0


def test_a_pad_of_another_preset_with_the_same_boxes_is_offered_as_that(client):
    def offers(text):
        page = html.unescape(client.send("/upload", text.encode()).text)
        return re.findall("Read it as ([^<]*)", page)

    assert offers(sheet(",Ann").replace("Yahtzee", "Kniffel")) == ["Kniffel"]
    assert offers(sheet(",Ann")) == []


def test_the_offer_can_be_taken(client, phone):
    page = phone(f"{client.url}/play")
    pad = sheet(",Ann").replace("Yahtzee", "Kniffel").encode()
    page.set_input_files("#upload", {"name": "pad.csv", "mimeType": "text/csv", "buffer": pad})
    button(page, "Read it as Kniffel").click()
    expect(page.locator("#card")).to_contain_text("Kniffel")
    expect(page.locator("#other-game")).to_have_count(0)
