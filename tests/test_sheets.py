"""Score sheets as people keep them."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from games import DOCS
from yacht_solver import Game, InputError, Scorecard

SAMPLE = (DOCS / "sample-sheet.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(SAMPLE)))
CARDS = (
    Scorecard("yahtzee", "1s=3,2s=6,3s=9,4s=12,6s=18,3k=22,4k=0,fh=25,ss=30,chance=23"),
    Scorecard("yahtzee", "1s=2,3s=9,4s=8,5s=15,6s=24,3k=25,fh=25,ss=30,ls=0,y=50"),
)


def read(content, rules="yahtzee"):
    Path("sheet.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return Game.read("sheet.csv", rules)


def text(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def with_column(heading, cell):
    return [[row[0], cell if n else heading, *row[1:]] for n, row in enumerate(ROWS)]


def decimals(mark):
    return [[f"{cell}{mark}0" if cell.isdigit() else cell for cell in row] for row in ROWS]


LAYOUTS = {
    "plain": ROWS,
    "title": [["Yahtzee night"], ["Date", "2026-12-25"], [], *ROWS],
    "title that is a box": [["YAHTZEE", "2026"], *ROWS],
    "game in the corner": [["Yahtzee", "Ann", "Bo"], *ROWS[1:]],
    "blank corner": [["", "Ann", "Bo"], *ROWS[1:]],
    "margins": [[], *(["", "", *row, ""] for row in ROWS), ["", "", "Winner", "Bo"]],
    "sections": [
        ["UPPER SECTION", "Ann", "Bo"],
        *ROWS[1:8],
        ["LOWER SECTION", "Ann", "Bo"],
        *ROWS[8:],
    ],
    "subtotals": [*ROWS[:7], ["Total of upper section", "48", "58"], *ROWS[7:]],
    "how to score": with_column("How to score", "Add all dice, if any"),
    "unnamed hints": with_column("", "Score 25"),
    "points column": with_column("Points", "25"),
    "numbered": [[n or "#", *row] for n, row in enumerate(ROWS)],
    "total column": [[*row, "9" if n else "Total"] for n, row in enumerate(ROWS)],
    "hints in labels": [ROWS[0], *([f"{row[0]} (see the rules)", *row[1:]] for row in ROWS[1:])],
    "hints after labels": [ROWS[0], *([f"{row[0]} - add all dice", *row[1:]] for row in ROWS[1:])],
    "bare faces": [ROWS[0], *([n, *row[1:]] for n, row in enumerate(ROWS[1:7], 1)), *ROWS[7:]],
    "case and spaces": [ROWS[0], *([f" {cell.upper()}\xa0" for cell in row] for row in ROWS[1:])],
    "reversed": [ROWS[0], *ROWS[:0:-1]],
    "names last": [*ROWS[1:], ROWS[0]],
    "exponents": [[f"{int(c):.1E}" if c.isdigit() and len(c) < 3 else c for c in r] for r in ROWS],
    "12.0": decimals("."),
    "12,0": decimals(","),
}


def transposed(rows):
    width = max(map(len, rows))
    return list(zip(*([*row, *[""] * (width - len(row))] for row in rows), strict=True))


@pytest.mark.parametrize("turn", [list, transposed])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, turn):
    for separator in ",;\t":
        game = read(text(turn(LAYOUTS[layout]), separator))
        assert game.players == ("Ann", "Bo")
        assert game.cards == CARDS


@pytest.mark.parametrize("turn", [list, transposed])
def test_no_header(turn):
    game = read(text(turn(ROWS[1:])))
    assert game.players == ("Player 1", "Player 2")
    assert game.cards == CARDS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings_and_a_sep_line(encoding):
    game = read(("sep=;\r\n" + text(ROWS, ";").replace("Ann", "Åsa")).encode(encoding))
    assert game.players == ("Åsa", "Bo")
    assert game.cards == CARDS


def test_xlsx():
    book = openpyxl.Workbook()
    book.active.append(["Notes about the evening"])
    sheet = book.create_sheet("Scores")
    for row in LAYOUTS["title"]:
        sheet.append([float(cell) if cell.isdigit() else cell or None for cell in row])
    book.save("sheet.xlsx")
    assert Game.read("sheet.xlsx").cards == CARDS
    book.copy_worksheet(sheet)
    book.save("sheet.xlsx")
    with pytest.warns(UserWarning, match="the first, 'Scores'"):
        Game.read("sheet.xlsx")
    sheet["XFD1000000"] = 1
    book.save("sheet.xlsx")
    with pytest.raises(InputError, match="limit"):
        Game.read("sheet.xlsx")


@pytest.mark.parametrize("cell", ["#DIV/0!", "=3*4"])
def test_a_cell_without_a_value_is_not_an_open_box(cell):
    book = openpyxl.Workbook()
    for row in (["box", "Ann"], ["ones", 3], ["total", cell]):
        book.active.append(row)
    book.save("sheet.xlsx")
    assert Game.read("sheet.xlsx").card().total == 3
    book.active.append(["fours", cell])
    book.save("sheet.xlsx")
    with pytest.raises(InputError, match="not a score for fours"):
        Game.read("sheet.xlsx")


def test_a_note_under_the_players_is_no_player():
    with pytest.warns(UserWarning, match="read as a note"):
        assert read(text([*transposed(ROWS), ["Played at the lake house"]])).cards == CARDS


@pytest.mark.parametrize(
    ("sheet", "cards"),
    [
        ("Box,1,2\nones,1,2\ntwos,4,2", ["1s=1,2s=4", "1s=2,2s=2"]),
        ("box,Ann,X\nones,1,X\ntwos,4,2", ["1s=1,2s=4", "1s=0,2s=2"]),
    ],
)
def test_a_score_that_reads_like_its_players_name_counts(sheet, cards):
    assert read(sheet).cards == tuple(Scorecard("yahtzee", card) for card in cards)


def test_ods():
    book, table = OpenDocumentSpreadsheet(), Table(name="Scores")
    for row in ROWS:
        table.addElement(line := TableRow())
        for cell in row:
            kind = (
                {"valuetype": "float", "value": cell} if cell.isdigit() else {"valuetype": "string"}
            )
            line.addElement(element := TableCell(**kind))
            element.addElement(P(text=cell))
    book.spreadsheet.addElement(table)
    book.save("sheet.ods")
    assert Game.read("sheet.ods").cards == CARDS


@pytest.mark.parametrize(
    ("rules", "sheet", "filled"),
    [
        (
            "kniffel",
            "Kniffel;;Jürgen\nEinser;nur Einser zählen;3\nSechser;nur Sechser zählen;24\n"
            "gesamt;;27\n"
            "Bonus bei 63 oder mehr;plus 35;\ngesamt oberer Teil;;27\nGroße Straße;40 Punkte;40\n"
            "Kniffel;50 Punkte;x\ngesamt unterer Teil;;40\nEndsumme;;67",
            "1s=3,6s=24,ls=40,y=0",
        ),
        (
            "yatzy",
            "Spelare,Åsa\nEttor,2\nSumma,2\nBonus (50),-\n1 par,12\nTvå par,22\nKåk,–\nTotalt,36",
            "1s=2,1p=12,2p=22,fh=0",
        ),
        ("yahtzee", "box,Max\ny,50\n4s,20\nYahtzee bonus,100", "y=50,4s=20,yahtzee_bonus=100"),
        ("yahtzee", "box,Score\ny,50\n4s,20\nBonus Yahtzees,✓", "y=50,4s=20,yahtzee_bonus=100"),
        ("yahtzee", "box,Chance\ny,50\n4s,20\nBonus,100", "y=50,4s=20,yahtzee_bonus=100"),
        ("yahtzee", ",Game #1,Game #2\nAces = 1,3,\nChance,,", "1s=3"),
        ("kniffel", ";Ute\nnur Einser zählen;2\nDreier-Pasch;20", "1s=2,3k=20"),
        ("yahtzee", "player,ones\nAnn,3", "1s=3"),
        ("yahtzee", "box,Ann\nyahtzee,50", "y=50"),
        ("yahtzee", "yahtzee,50\nones,1", "y=50,1s=1"),
        ("yahtzee", "box,Ann\nones,\ntwos,", ""),
    ],
)
def test_other_sheets(rules, sheet, filled):
    assert read(sheet, rules).cards == (Scorecard(rules, filled),)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (SAMPLE.replace("Full House", "fulhose"), "row 11, 'Ann': 'fulhose'.*mean full_house"),
        (SAMPLE.replace("Fours,12", "Fours,13"), "row 5, 'Ann': fours can't hold 13"),
        (SAMPLE.replace("Fours,12", "Fours,l2"), "'l2' is not a score"),
        (SAMPLE.replace("Fours,12", "Fours,12.5"), "'12.5' is not a score"),
        (SAMPLE.replace("Fours,12", "Fours,12,0"), "Column 4 holds scores but has no name"),
        (SAMPLE.replace("Fours,", ","), "no label"),
        (SAMPLE.replace("Fours,12", "Aces,1"), "ones a second time"),
        (SAMPLE.replace("Fours", '"Fours'), "quote marks"),
        (SAMPLE.replace("Bo\n", "ann\n"), "Two players"),
        (SAMPLE.replace("Yahtzee bonus,", "Yahtzee bonus,100"), "needs points in the Yahtzee box"),
        ("onse,3,2\ntwos,4,4", "'onse' holds scores"),
        ("box,Ann\nyahtzee,5o\nones,3", "'5o' is not a score"),
        ("player,box,points\nAnn,ones,3\n,twos,4", "column of their own"),
        ("box,a,b,c,d,e,f,g,h,i\nones,,,,,,,,,1", "9 players"),
        ("", "neither a game record nor a score sheet"),
        ("a,b\n" * 501, "limit"),
        (b"PK\x03\x04 cut short", "can't be read"),
    ],
    ids=range(17),
)
def test_bad_sheets_are_refused_with_the_cause(sheet, message):
    with pytest.raises(InputError, match=f"^sheet.csv: .*{message}"):
        read(sheet)


def test_a_total_that_disagrees_is_a_warning(yacht):
    Path("sheet.csv").write_text(SAMPLE.replace("148", "150"))
    ran = yacht("advise 23356 --card sheet.csv --json")
    assert ran.json["player"] == "Ann"
    assert "says 150, but the boxes make 148" in ran.err


def test_the_first_with_the_most_open_boxes_is_next(yacht):
    Path("sheet.csv").write_text("box,Ann,Bo,Cy\nones,1,,\ntwos,2,2,2")
    assert Game.read("sheet.csv").player == "Bo"
    assert "ones" not in yacht("score 11234 --card sheet.csv --player ANN --json").json["points"]
    assert "'Ann', 'Bo' or 'Cy'" in yacht("score 11234 --card sheet.csv --player Di").err
