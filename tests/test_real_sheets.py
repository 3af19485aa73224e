"""Sheets in the forms, languages and states that people really keep them in."""

import io
import re
import shlex
import zipfile
from pathlib import Path
from random import Random

import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from games import random_card
from test_sheets import CARDS, ROWS, SAMPLE, text, transposed
from yacht_solver import Game, InputError, Reporter, Rules, Scorecard
from yacht_solver.rules import words
from yacht_solver.rules.names import spellings_in


class Listener(Reporter):
    def __init__(self):
        self.warnings, self.notices = [], []
        self.warn, self.announce = self.warnings.append, self.notices.append


def read(content, rules="yahtzee"):
    Path("sheet.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    heard = Listener()
    return Game.read("sheet.txt", rules, reporter=heard), heard


def markdown(rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([lines[0], "|" + ":-:|" * len(rows[0]), *lines[1:]])


def aligned(rows, align="<"):
    widths = [max(len(str(cell)) for cell in column) + 2 for column in zip(*rows, strict=True)]
    return "\n".join(
        f"{row[0]:<{widths[0]}}"
        + "".join(f"{cell:{align}{n}}" for cell, n in zip(row[1:], widths[1:], strict=True))
        for row in rows
    )


def tabbed(rows, size):
    def padded(cell, width):
        return cell + "\t" * (width // size - len(cell) // size)

    return "\n".join(padded(row[0], 24) + "".join(padded(c, 8) for c in row[1:]) for row in rows)


FORMS = {
    "markdown": markdown(ROWS),
    "markdown, across": markdown(transposed(ROWS)),
    "markdown in bold": "# Friday\n\n" + re.sub(r"(Total|Ann|148)", r"**\1**", markdown(ROWS)),
    "left": aligned(ROWS),
    "right": "Friday, at the lake\n=====\n" + aligned(ROWS, ">"),
    "across": aligned(transposed(ROWS), ">"),
    "tabs of 4": tabbed(ROWS, 4),
    "tabs of 8": tabbed(ROWS, 8),
    "a team line": text([["Player", "Ann", "Bo"], ["Team", "Red", "Blue"], *ROWS[1:]]),
    "a status line": text([ROWS[0], ["Mood", "calm", "cross"], *ROWS[1:]]),
    "two header rows": text([["", "Ann", "Bo"], ["", "Score", "Score"], *ROWS[1:]]),
    "games above names": text([["", "Game 1", "Game 1"], ["", "Ann", "Bo"], *ROWS[1:]]),
    "joined words": SAMPLE.replace("Total", "TotalScore").replace("Three of a Kind", "3ofKind"),
    "singular": re.sub("(One|Two|Three|Four|Five)s", r"\1", SAMPLE).replace("Sixes", "Six"),
    "totals before the bonus": text([*ROWS[:7], ["Pre-Bonus Total", 48, 58], *ROWS[7:]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    game, heard = read(FORMS[form])
    assert game.players == ("Ann", "Bo")
    assert game.cards == CARDS
    assert heard.warnings == []


@pytest.mark.parametrize("line", ["{}: {}", "{}:{}", "{} = {}", "{} {}", "{:<16}{}", "{}:\t{}"])
def test_one_card_as_a_list(line):
    game, _ = read("\n".join(line.format(*row[:2]) for row in ROWS[1:]))
    assert game.cards == CARDS[:1]


@pytest.mark.parametrize("size", [4, 8])
def test_one_card_lined_up_with_tabs_stays_one_card(size):
    assert read(tabbed([row[:2] for row in ROWS[1:]], size))[0].cards == CARDS[:1]


@pytest.mark.parametrize("name", ["Worth", "Sum", "No", "Wert", "Total", "Max", "Notes", "Chance"])
@pytest.mark.parametrize("turn", [list, transposed])
def test_a_player_may_have_a_headings_name(name, turn):
    game, _ = read(text(turn([["Box", "Ann", name], *ROWS[1:]])))
    assert game.players == ("Ann", name)
    assert game.cards == CARDS


def test_numbers_that_are_not_used_are_named():
    sums = [sum(int(cell) for cell in row[1:] if cell.isdigit()) or "" for row in ROWS[1:]]
    rows = [[*row, total] for row, total in zip(ROWS, ["Total", *sums], strict=True)]
    game, heard = read(text([*rows, ["Place", 2, 1], ["Beers", 1, 4]]))
    assert game.cards == CARDS
    assert heard.warnings == ["'Beers' (row 19) names no box, so it is not counted."]
    assert "row 18 ('Place'), row 19 ('Beers') and column 4 ('Total')" in heard.notices[0]


def test_a_log_gives_each_players_last_line_and_says_so():
    labels, ann, bo = (row[:-1] for row in transposed(ROWS))
    old = [["2026-01-01", "Ann", *[0] * (len(ann) - 1)]] * 2000
    game, heard = read(text([["Date", *labels], *old, ["today", *bo], ["today", *ann]]))
    assert game.players == ("Bo", "Ann")
    assert game.cards == CARDS[::-1]
    assert "'Bo' from row 2002, 'Ann' from row 2003" in heard.warnings[0]


def test_a_box_with_no_line_is_named_with_the_preset_that_fits():
    game, heard = read(re.sub("Three of a Kind.*\n|Total.*\n", "", SAMPLE))
    assert "three_of_a_kind" in game.card("Ann").open_boxes
    assert re.search("no line for three_of_a_kind.*yacht-dice", heard.warnings[0])
    assert "no line for twos, threes" in read("box,Ann\nones,3")[1].notices[0]


def test_a_tick_emoji_is_a_yahtzee_bonus():
    game, _ = read("box,Ann\nyahtzee,50\nfours,20\nYahtzee bonus,✔️")
    assert game.card().yahtzee_bonus == 100


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (text([*ROWS[:8], ["Lower section", "Bo", "Ann"], *ROWS[8:]]), "second header"),
        (SAMPLE.replace("Yahtzee bonus,,", "Yahtzee bonus,,X"), "tick or a scratch"),
        ("Ones,2,Chance,20\nTwos,4,Full House,25\nThrees,9,Yahtzee,50", "side by side"),
        (SAMPLE.replace("Fours,12,8", "Fours 12"), "score in the label"),
        ("ones,3,\ntwos,,4", "one card or several"),
        ("box,Ann,Sum\nones,3,3", "could be a player or a heading"),
        (",Ann,Bo\n,Cy,Di\nones,3,2", "could be the header"),
        (SAMPLE + "Two pairs,12,18", "'Two pairs' holds scores but names no box"),
        ("\n".join(",".join(f"w{r}x{c}" for c in range(200)) for r in range(200)), "limit"),
    ],
    ids=range(9),
)
def test_an_ambiguous_sheet_is_refused(sheet, message):
    with pytest.raises(InputError, match=message):
        read(sheet)


def word(kind, language, random):
    lines = words.BOXES.get(words.SAME_WORDS.get(kind, kind)) or words.HEADINGS[kind]
    return random.choice(spellings_in([lines[language]]))


IN_DOUBT = [("yacht-classic", "l straight"), ("maxi-yatzy", "Secuencia completa")]


@pytest.mark.parametrize("preset", ["yahtzee", "yatzy", "yacht-classic", "maxi-yatzy"])
def test_every_word_finds_its_box_wherever_it_is_typed(preset):
    rules = Rules.load(preset)
    for box in rules.boxes:
        for spelling in spellings_in(words.BOXES[words.SAME_WORDS.get(box.name, box.name)]):
            wanted = "villa" if (preset, spelling) == ("maxi-yatzy", "Hus") else box.name
            if (preset, spelling) not in IN_DOUBT:
                assert rules.box(spelling).name == wanted, spelling
                continue
            with pytest.raises(InputError, match=f"could be .*{wanted}"):
                rules.box(spelling)


def test_the_words_cover_every_language():
    entries = [*words.BOXES.values(), *words.HEADINGS.values(), words.ONLY_ALONE]
    entries += [words.NUMBERS, words.TRUE, words.FALSE]
    assert {len(lines) for lines in entries} == {len(words.LANGUAGES)}


def test_words_work_in_flags_and_records(yacht):
    points = yacht("score 11234 --json --upper 70 --open", "Les 1,Petite suite,Yams").json["points"]
    assert points == {"ones": 2, "small_straight": 30, "yahtzee": 0}
    game = Game.from_record("yacht record 1\nplayers: Ann\nAnn: 11234 Les 1\nAnn: Sjanse 20")
    assert game.card().filled == {"ones": 2, "chance": 20}


@pytest.mark.parametrize("typed", ["Les 7", "Two pairs", "Les 12"])
def test_a_suggestion_never_points_at_another_box(typed):
    with pytest.raises(InputError, match="The boxes are"):
        Rules.load("yahtzee").box(typed)


KEYWORDS = [word for lines in words.HEADINGS.values() for word in spellings_in(lines)]
NAMES = ["Ann", "Bo", "Åsa Berg", "X", "Player 2", "7", "Chance", "Sixes", "Yahtzee", "O'Neil, Jr."]
WRITERS = [text, lambda rows: text(rows, ";"), lambda rows: text(rows, "\t"), markdown, aligned]


def random_sheet(random):
    rules = Rules.load(random.choice(["yahtzee", "kniffel", "yatzy", "yacht-dice"]))
    language, turns = random.randrange(len(words.LANGUAGES)), random.randint(0, len(rules.boxes))
    pool = {name.casefold(): name for name in random.sample(KEYWORDS, 8) + NAMES}
    names = random.sample(list(pool.values()), random.randint(1, 5))
    cards = [random_card(rules, random, max(turns - random.randint(0, 1), 0)) for _ in names]
    corner = random.choice(["", word("player", language, random), word("box", language, random)])
    rows, zero = [[corner, *names]], random.choice(["0", "0", "-0", "−0"])
    blank, has_number_words = random.choice(["", "", "·", "."]), random.random() < 0.2
    numbers = [each.split("/")[0] for each in spellings_in([words.NUMBERS[language]])]
    for box in rules.boxes:
        scores = [card.filled.get(box.name, "") for card in cards]
        scratch = random.choice([zero, "-", "x", "−"])
        rows.append(
            [
                numbers[box.face - 1]
                if box.face and has_number_words
                else word(box.name, language, random),
                *(str(n) if n else (n == 0 and scratch) or blank for n in scores),
            ]
        )
    if random.random() < 0.7:
        rows.append(["Yahtzee bonus", *(str(card.yahtzee_bonus or "") for card in cards)])
    else:
        truths = [spellings_in([lines[language]])[0] for lines in (words.FALSE, words.TRUE)]
        for n in range(1, 2 + max(card.yahtzee_bonus for card in cards) // 100):
            rows.append(
                [f"Yahtzee bonus {n}", *(truths[card.yahtzee_bonus >= 100 * n] for card in cards)]
            )
    if random.random() < 0.2:
        rows.append([word("result", language, random), *(str(random.randint(0, 3)) for _ in cards)])
    if random.random() < 0.5:
        rows.append([word("total", language, random), *(str(card.total) for card in cards)])
    if random.random() < 0.2 and not any(map(str.isdigit, names)):
        heads = [word(kind, language, random) for kind in ("player", "box", "points")]
        lines = [[name, row[0], row[n]] for n, name in enumerate(names, 1) for row in rows[1:]]
        order = random.sample(range(3), 3)
        content = random.choice(WRITERS[:4])([[line[n] for n in order] for line in [heads, *lines]])
    else:
        content = random.choice(WRITERS)(random.choice([list, transposed])(rows))
    return (
        rules,
        random.choice(["", "Friday night\n\n"]) + content,
        dict(zip(names, cards, strict=True)),
    )


@pytest.mark.slow
def test_random_sheets_give_the_same_cards_or_a_refusal():
    refused = 0
    for seed in range(600):
        rules, content, cards = random_sheet(Random(seed))
        try:
            game, heard = read(content, rules)
        except InputError:
            refused += 1
            continue
        found = dict(zip(game.players, game.cards, strict=True))
        # An empty column under "Notes" is taken for what it says, and a notice names it.
        passed_over = [name for name in cards if name not in found]
        assert all(repr(name) in " ".join(heard.notices) for name in passed_over), content
        assert all(cards.pop(name) == Scorecard(rules) for name in passed_over), content
        assert found == cards, content
        assert heard.warnings == [], content
    assert refused < 30


def ods(cell):
    book, table = OpenDocumentSpreadsheet(), Table(name="Scores")
    for label, score in (("box", "Ann"), ("ones", "3"), ("sixes", None)):
        table.addElement(row := TableRow())
        for shown in (label, score):
            row.addElement(element := cell if shown is None else TableCell(valuetype="string"))
            if shown:
                element.addElement(P(text=shown))
    book.spreadsheet.addElement(table)
    return book, table


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


def with_an_error(kind):
    if kind == "xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Scores")
        for number, row in enumerate([("box", "Ann"), ("ones", 3), ("sixes",)]):
            for column, value in enumerate(row):
                sheet.write(number, column, value)
        sheet.row(2).set_cell_error(1, "#REF!")
        return saved(book)
    if kind == "xlsx with prefixed tags":
        book, out = openpyxl.Workbook(), io.BytesIO()
        for row in (("box", "Ann"), ("ones", 3), ("sixes", "#REF!")):
            book.active.append(row)
        with zipfile.ZipFile(io.BytesIO(saved(book))) as plain, zipfile.ZipFile(out, "w") as new:
            for name in plain.namelist():
                content = plain.read(name)
                if "worksheets" in name:
                    content = re.sub(b"<(/?)", rb"<\1x:", content).replace(b"xmlns=", b"xmlns:x=")
                new.writestr(name, content)
        return out.getvalue()
    cell = TableCell(formula="of:=3*4")
    if kind == "ods":
        cell = TableCell(formula="of:=#REF!", valuetype="string", stringvalue="")
        cell.addElement(P(text="#REF!"))
    return saved(ods(cell)[0])


@pytest.mark.parametrize("kind", ["xls", "xlsx with prefixed tags", "ods", "ods, uncalculated"])
def test_an_error_in_a_box_is_reported_with_its_cell(kind):
    with pytest.raises(InputError, match=r"row 3, 'Ann': '(#REF!|=.*)' is not a score for sixes"):
        read(with_an_error(kind))


def test_a_cut_off_xls_is_refused():
    with pytest.raises(InputError, match="can't be read"):
        read(with_an_error("xls")[:1500])


def test_an_ods_is_read_without_unrolling_its_blank_rows():
    book, table = ods(TableCell())
    table.addElement(TableRow(numberrowsrepeated=1_048_000))
    table.addElement(far := TableRow())
    far.addElement(TableCell(numbercolumnsrepeated=25))
    far.addElement(note := TableCell(valuetype="string"))
    note.addElement(P(text="far away"))
    assert read(saved(book))[0].card().filled == {"ones": 3}
    note.setAttribute("numbercolumnsrepeated", 10**9)
    with pytest.raises(InputError, match="limit"):
        read(saved(book))


@pytest.mark.parametrize("name", ["JÖ", "J明sa", "Аня", "Ann ⚀✓", "🎲", "éÖ", "ÅÅñøÅ"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_short_text_is_never_taken_for_another_encoding(name, encoding):
    assert read(f"box,{name}\nones,3\n".encode(encoding))[0].players == (name,)


@pytest.mark.parametrize("name", ["JÖ", "éÖ", "ÅÅ", "Zoë", "Öö"])
def test_a_short_windows_text_is_read(name):
    for sheet in (f"box,{name}\nones,3\n", f",{name}\n1s,3\n"):
        assert read(sheet.encode("cp1252"))[0].players == (name,)


LONG = [(1, "Ann", "ones", 1), (1, "Ann", "twos", 2), (1, "Ann", "chance", 9)]
LONG += [(1, "Bo", "ones", 2), (1, "Bo", "twos", 4), (1, "Bo", "chance", 8)]
UNDER_WAY = [(2, "Bo", "ones", 3), (2, "Ann", "ones", 4), (2, "Bo", "twos", 6)]


@pytest.mark.parametrize(
    "lines", [LONG + UNDER_WAY, UNDER_WAY + LONG, [(1, "Ann.", "ones", 1), *LONG[1:], *UNDER_WAY]]
)
def test_a_long_table_of_several_games_gives_the_one_under_way(lines):
    game, heard = read(text([("Game", "Name", "Category", "Points"), *lines]))
    assert [dict(card.filled) for card in game.cards] == [{"ones": 3, "twos": 6}, {"ones": 4}]
    assert any("only 'Game 2'" in warning for warning in heard.warnings)


def test_a_long_table_may_count_its_rounds_or_have_no_header_or_be_very_long():
    wanted = [{"ones": 1, "twos": 2, "chance": 9}, {"ones": 2, "twos": 4, "chance": 8}]
    rounds = [(n % 3 + 1, *line[1:]) for n, line in enumerate(LONG)]
    many = [(game, *line[1:]) for game in range(200) for line in LONG]
    for rows in (
        [("Round", "Player", "Box", "Score"), *rounds],
        [line[1:] for line in LONG],
        [("Game", "Player", "Box", "Score"), *many],
    ):
        assert [dict(card.filled) for card in read(text(rows))[0].cards] == wanted


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            text([("Player", "Box", "Score"), *(each[1:] for each in LONG + UNDER_WAY)]),
            "second time",
        ),
        (text([("Player", "Box", "A", "B"), *((*each[1:], 0) for each in LONG)]), "could be in"),
        ("box,Ann\nones,-0\ntwos,0", "both -0 and 0"),
        ('{\n "ones": 3,\n "twos": 4\n}', "like JSON"),
        ("<html><table><tr><td>ones<td>3", "like a web page"),
        (b"%PDF-1.7\n\0", "like a PDF"),
        (b"\x89PNG\r\n\x1a\n\0", "like a picture"),
        ('# ours\nextends = "yahtzee"', "like a rule file"),
        ("Ones   3\n" + "la " * 20_000, "50,000 characters"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_told_why(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    "sheet", ["役,Ann\nエース,3\n二,4\n", 'box,Ann\nAnn\'s "1" row,3\ntwos,4\n']
)
def test_the_way_out_that_an_error_spells_out_works(yacht, sheet):
    Path("s.csv").write_text(sheet, encoding="utf-8")
    flags = []
    while (ran := yacht("advise 11666 --json --card s.csv", *flags)).code:
        flags += shlex.split(re.search(r"(--set .*)\. If it is no box", ran.err)[1])
        assert len(flags) < 6
    assert (
        ran.json["options"] == yacht("advise 11666 --json --filled ones=3,twos=4").json["options"]
    )


def test_an_ods_may_have_spaces_between_its_tags_and_check_boxes():
    book, table = ods(TableCell())
    table.addElement(row := TableRow())
    row.addElement(label := TableCell(valuetype="string"))
    label.addElement(P(text="Yahtzee bonus"))
    row.addElement(TableCell(valuetype="boolean", booleanvalue="false"))
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved(book))) as plain, zipfile.ZipFile(out, "w") as new:
        for name in plain.namelist():
            new.writestr(
                name,
                re.sub(
                    b"(<office:(spreadsheet|body)>|<table:table )", rb"\n  \1", plain.read(name)
                ),
            )
    assert read(out.getvalue())[0].card().filled == {"ones": 3}


def test_names_a_space_apart_head_their_own_columns():
    game, _ = read("        Aino Eero\nOnes       3    ·\nTwos       ·    8\nThrees     9   12\n")
    assert [card.total for card in game.cards] == [12, 20]
    assert game.players == ("Aino", "Eero")
