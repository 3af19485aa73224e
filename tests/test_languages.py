"""The app and the guide in other languages, and the catalogues that they come from."""

import json
import re
import threading
import time
from html.parser import HTMLParser
from pathlib import Path
from random import Random
from urllib.parse import urlencode

import pytest
from babel.messages.catalog import Catalog
from playwright.sync_api import expect

import catalogues
from games import ROOT, TINY, played, random_card
from phones import LAPTOP, SMALL_PHONE, button, cell, is_too_wide, pick, roll, settled, tap, write
from serving import served
from yacht_solver import Game, Language, Rules, SavedGame, Sheet, phrases

CODES = ["de", "es", "fr", "hr", "sv"]
FORM = {"content_type": "application/x-www-form-urlencoded"}


@pytest.fixture(scope="module")
def wanted():
    return catalogues.messages()


@pytest.mark.parametrize("code", [path.stem for path in sorted(catalogues.FOLDER.glob("*.po"))])
def test_a_catalogue_is_whole_and_compiled(wanted, code):
    """If not, run tools/catalogues.py."""
    catalogue = catalogues.read(code)
    assert list(catalogues.faults_in(catalogue, wanted)) == []
    assert catalogues.compiled(catalogue) == (catalogues.FOLDER / f"{code}.mo").read_bytes()
    assert Language.of(code).game in Rules.presets()


def test_the_names_of_boxes_are_compiled():
    each = [catalogues.read(path.stem) for path in sorted(catalogues.FOLDER.glob("*.po"))]
    assert catalogues.names(each) == (catalogues.FOLDER / "names.json").read_text(encoding="utf-8")


def test_the_check_finds_a_missing_a_stale_and_a_malformed_message(wanted):
    catalogue = catalogues.read("hr")
    del catalogue["Play again"]
    catalogue.add("Play no more", "Dosta")
    catalogue["Rival {number}"].string = "Protivnik {broj}"
    catalogue["{count:,} game"].string = ("{count:,} partija", "{count:,} partije")
    kinds = sorted(fault.partition(":")[0] for fault in catalogues.faults_in(catalogue, wanted))
    assert kinds == ["malformed", "malformed", "missing", "stale"]


def test_croatian_has_three_plurals_and_numbers_and_dates_are_local():
    with Language.of("hr").spoken():
        words = [phrases.points_text(n) for n in (1, 2, 5, 11, 21, 22, 112, 1001)]
        assert phrases.day_text("2026-12-24") == "24.\xa012.\xa02026."
    assert words == [
        *("1 bod", "2 boda", "5 bodova", "11 bodova"),
        *("21 bod", "22 boda", "112 bodova", "1.001 bod"),
    ]
    with Language.of("sv").spoken():
        assert phrases.percent(0.99999, 1) == ">99,9\xa0%"


def test_a_language_is_spoken_in_one_thread_alone():
    heard = []
    with Language.of("de").spoken():
        other = threading.Thread(target=lambda: heard.append(phrases.games_text(2)))
        other.start()
        other.join()
        heard.append(phrases.games_text(2))
    assert heard == ["2 games", "2 Spiele"]


@pytest.mark.parametrize("name", Rules.presets())
def test_every_name_that_is_shown_can_be_typed_and_read_back(name):
    rules = Rules.load(name)
    card = random_card(rules, Random(1), 2)
    for language in Language.all():
        with language.spoken():
            labels = [each.local_label for each in rules.cells]
            heads = [each.local_label for each in rules.columns]
            rows = [[box.local_label] for box in rules.boxes]
        assert [rules.cell(label) for label in labels] == list(rules.cells)
        for number, each in enumerate(rules.cells):
            rows[number % len(rows)].append(str(card.filled.get(each.name, "")))
        top = [["", *["Ann"] * len(heads)], *([["", *heads]] if heads[1:] else [])]
        sheet = "\n".join(";".join(row) for row in top + rows).encode()
        assert Sheet.from_bytes(sheet, default_rules=rules).game.card().filled == card.filled, (
            language
        )


def test_a_label_from_house_rules_is_left_alone():
    rules = Rules.load("kniffel").changed({"boxes": {"chance": {"label": "Ones"}}})
    with Language.of("de").spoken():
        assert [rules.box(name).local_label for name in ("ones", "chance")] == ["Einser", "Ones"]


@pytest.mark.parametrize(
    ("path", "headers", "code"),
    [
        ("/play", {}, "en"),
        ("/play", {"accept_language": "pl, sv-FI;q=0.8, en;q=0.5"}, "sv"),
        ("/play", {"accept_language": "en;q=0.3,de;q=0,FR-ca;q=0.70"}, "fr"),
        ("/play", {"accept_language": "de", "cookie": "yacht-language=hr"}, "hr"),
        ("/play?lang=en", {"cookie": "yacht-language=hr"}, "en"),
        ("/play?lang=%3Cxx", {"accept_language": "es"}, "es"),
        ("/nowhere?lang=de", {}, "de"),
    ],
)
def test_the_language_is_the_chosen_the_remembered_or_the_browsers(client, path, headers, code):
    reply = client.send(path, **headers)
    assert f'<html lang="{code}">' in reply.text
    is_chosen = f"lang={code}" in path
    assert (f"yacht-language={code};" in reply.headers.get("set-cookie", "")) == is_chosen


def test_the_json_api_stays_english(client):
    question = {"dice": "11666", "filled": {"full_house": 24}}
    reply = client.send("/api/advise?lang=de", question, accept_language="de")
    assert reply.json["error"] == "full_house can't hold 24. It takes 0 or 25."


def test_a_first_visit_offers_the_languages_game_but_a_link_means_the_same_to_all(client):
    with served(rules=None) as anyone:
        for code, game in zip(
            CODES, ["kniffel", "generala", "yahtzee", "yamb", "yatzy"], strict=True
        ):
            assert f'value="{game}" selected' in anyone.send("/play", accept_language=code).text
        assert 'data-blank="/?rules=kniffel"' in anyone.send("/?lang=de").text
        assert 'data-blank="/?rules=yahtzee"' in anyone.send("/?lang=de&card=3").text
    assert 'value="yahtzee" selected' in client.send("/play?lang=de").text


def test_the_terminal_gives_the_guide_in_a_language(yacht):
    Path("tiny.toml").write_text(TINY.to_toml())
    english, german = (
        yacht(f"guide --rules tiny.toml --json {flag}").json for flag in ("", "--lang de")
    )
    assert german["lines"][-1]["text"].startswith("Sonst: ")
    assert [line["box"] for line in german["lines"]] == [line["box"] for line in english["lines"]]
    assert "Wrote the guide" in yacht("guide --rules tiny.toml --lang sv --output a.html").err
    assert '<html lang="sv">' in Path("a.html").read_text(encoding="utf-8")
    assert "Choose one of en, de" in yacht("guide --lang xx").err


# A language with no Latin letters shows up any text that has skipped translation.

LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
WIDE = {ord(letter): ord(letter) + 0xFEE0 for letter in LETTERS}
PLAYERS = ["Аня", "Боря"]
NOT_TRANSLATED = {"Yacht", "English", *Rules.presets()}


@pytest.fixture
def pseudo(wanted, tmp_path, monkeypatch):
    def widened(text):
        return re.sub(
            r"\{.*?\}|[^{]+", lambda m: m[0] if "{" in m[0] else m[0].translate(WIDE), text
        )

    catalogue = Catalog("en", fuzzy=False, charset="utf-8")
    for each in (message for message in wanted if message.id and message.id != "yahtzee"):
        texts = tuple(map(widened, each.id)) if each.pluralizable else widened(each.id)
        catalogue.add(each.id, texts, context=each.context)
    (tmp_path / "xx.mo").write_bytes(catalogues.compiled(catalogue))
    (tmp_path / "names.json").write_text("{}")
    monkeypatch.setattr("yacht_solver.language.CATALOGUES", tmp_path)


class Shown(HTMLParser):
    """All that a page shows, or says to a screen reader."""

    def __init__(self, page):
        super().__init__()
        self.texts, self._is_code = [], False
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self._is_code = tag in ("script", "style") or ("id", "toml") in attrs
        said = ("aria-label", "placeholder", "title", "data-label", "data-price")
        self.texts += [value for name, value in attrs if name in said]
        views = json.loads(dict(attrs).get("data-views", "{}"))
        self.texts += [step["words"] for step in views.get("back", [])]

    def handle_data(self, data):
        self.texts += [] if self._is_code else [data]


def english_in(page):
    texts = Shown(page).texts
    assert any(ord(letter) in WIDE.values() for letter in "".join(texts))
    return [t for t in texts if set(re.findall(r"[A-Za-z][a-z-]+", t)) - NOT_TRANSLATED]


def every_screen():
    """Addresses, and forms with where they are sent."""
    games = [
        played("yahtzee", PLAYERS, 1, slips=0.3),
        played("yahtzee", PLAYERS, 2, slips=0.3),
        played("yahtzee", PLAYERS[:1], 3, slips=0.3),
        Game("yahtzee", PLAYERS).write("ones", 3).with_settings(keeping="scores"),
        Game("yahtzee", PLAYERS)
        .with_settings(hints="always")
        .write("yahtzee", 50)
        .write("ones", 1)
        .roll("44444"),
        Game("yahtzee-bonus-roll", PLAYERS)
        .with_settings(hints="mistakes")
        .roll("11666")
        .keep("11"),
        Game("yamb", PLAYERS).with_settings(hints="always").roll("113666"),
        Game("triple-yahtzee", PLAYERS).with_settings(keeping="last-dice").write("ones@2", 3),
    ]
    ids = [SavedGame(game).id for game in games]
    for game_id in ids:
        yield from (f"/games/{game_id}", f"/games/{game_id}/review?dated=1")
    yield from (f"/games/{ids[0]}/review?goal={goal}" for goal in ("target:20", "expected"))
    yield from (
        "/play",
        f"/play?like={ids[0]}",
        "/history?added=2&updated=1&unchanged=1",
        "/nowhere",
    )
    yield from ("/history?reviewed=1", "/history?period=dates&since=2001-01-01&until=2001-01-02")
    yield from (f"/rules?rules={name}" for name in Rules.presets())
    yield from (
        "/rules/worth",
        "/rules/worth?rules=yamb",
        "/guide?rules=yamb",
        "/?rules=yamb&goal=win",
    )
    late = "/?card=3,6,9,12,15,,20,0,25,30,40,,22&dice=11666"
    yield from ("/", "/?dice=11666", "/?dice=66", "/?dice=11666&played=ones&name=1", "/?card=6")
    yield from (
        late + goal for goal in ("&goal=target", "&goal=win", "&goal=win&rival=200,60,0,,sixes")
    )
    yield "/?steps=roll:11666,keep:666,roll:12,score:sixes,write:ones:3,fix:ones::2,clear:ones"
    yield "/?steps=write:ones:3,swap:ones:threes,at:2,roll:12345,new"
    yield from (f"/practice?seed=1{rest}" for rest in ("", "&keep=", "&done=10&right=3", "&mine="))
    yield "/practice?seed=2&kind=early&remembers=1&player=1&box=chance"
    for move in (
        "action=write&box=ones&points=6",
        "action=write&box=ones&points=2&seat=0",
        "action=rename&seat=0&name=" + PLAYERS[1],
        "action=write&box=twos&points=2&seat=0&was=0-1:4",
        "action=undo",
        "rolled=1234",
    ):
        yield f"/games/{ids[3]}", f"{move}&tap={len(move)}".encode()
    yield f"/games/{ids[6]}", b"keep=113666&tap=1"
    yield f"/games/{ids[2]}/delete", b""
    yield from (f"/games/{ids[2]}", f"/play?deleted={ids[2]}")
    yield from (("/games", b"name=&kind="), ("/rules", b"rolls=99&threshold=63"))
    sheets = [
        ",1,2\n1s,1,2\n2s,4,\n3s,,3\n#,5,6",
        ",1,2\n1s,7\n2s,2\n3s,3",
        "%PDF",
        "?",
        "PK\x03\x04",
    ]
    for sheet in [*sheets, "\n".join(f"{'Ж' * n},{n}" for n in range(1, 9))]:
        yield "/upload", sheet.replace(",1,2", f",{','.join(PLAYERS)}", 1).encode()


@pytest.mark.slow
def test_no_text_on_any_screen_skips_translation(client, pseudo):
    found = {}
    for screen in every_screen():
        path, body = (screen, None) if isinstance(screen, str) else screen
        while (reply := client.send(path, body, accept_language="xx", **FORM)).status in (202, 303):
            if reply.status == 303:
                path, body = reply.headers["location"], None
            else:
                found[path, 202] = english_in(reply.text)
                time.sleep(0.2)
        found[path, body] = english_in(reply.text)
    assert {place: texts for place, texts in found.items() if texts} == {}


@pytest.mark.slow
def test_no_text_of_a_guide_skips_translation(client, pseudo):
    rules = Rules.load("crag").changed({"name": "1"})
    for path in ("/guide", "/guide/page"):
        address = f"{path}?{urlencode({'rules': rules.to_toml(), 'lines': 10, 'lang': 'xx'})}"
        while (reply := client.send(address)).status == 202:
            assert english_in(reply.text) == []
            time.sleep(0.2)
        assert english_in(reply.text) == []


def test_no_text_of_the_scripts_skips_translation(client, phone, pseudo):
    game = Game("generala", PLAYERS).with_settings(keeping="last-dice").write("ones", 3)
    page = phone(f"{client.url}/games/{SavedGame(game).id}?lang=xx")
    page.context.set_offline(True)
    steps = [
        lambda: tap(cell(page, 0, "ones")),
        lambda: tap(page.locator("#move-entry")),
        lambda: tap(cell(page, 0, "threes")),
        lambda: roll(page, "123"),
        lambda: roll(page, "45"),
        lambda: page.keyboard.type("6"),
        lambda: tap(cell(page, 1, "straight")),
        lambda: pick(page, "Yes"),
        lambda: tap(page.locator("#undo")),
    ]
    for step in steps:
        step()
        assert english_in(page.content()) == []


def test_the_scripts_hold_no_sentence_that_is_not_said():
    for path in ROOT.glob("web/**/*.js"):
        code = re.sub(
            r'(?s)/\*.*?\*/|// [^\n]*|(said|Error|Symbol)\(["`].*?["`]', "", path.read_text("utf-8")
        )
        assert re.findall(r'["`][A-Z][a-z]* [a-z]+\b.*', code) == [], path


# At the table.


@pytest.mark.slow
def test_each_phone_has_its_language_and_the_record_is_the_same(client, phone):
    saved = SavedGame(start := Game("yatzy", ["Ann", "Bo"]).with_settings(keeping="scores"))
    address = f"{client.url}/games/{saved.id}"
    swede, german = phone(address, SMALL_PHONE | {"locale": "sv-SE"}), phone(address, SMALL_PHONE)
    tap(german.get_by_role("link", name="Deutsch"))
    expect(german.locator("#card")).to_contain_text("Kleine Straße")
    assert german.url == address
    write(swede, 0, "small_straight", 15)
    expect(german.locator("#undo")).to_have_text("Rückgängig 15 bei Kleine Straße (Ann)")
    write(german, 1, "ones", 3)
    expect(swede.locator("#undo")).to_have_text("Ångra 3 i Ettor (Bo)")
    german.reload()
    expect(german.locator("html")).to_have_attribute("lang", "de")
    assert settled(german).to_record() == start.write("ss", 15).write("ones", 3).to_record()


@pytest.mark.slow
def test_every_screen_fits_the_smallest_phone(client, phone):
    """All of them in German, and those that are tightest in the rest."""
    page = phone(client.url, SMALL_PHONE)
    screens = [s for s in every_screen() if isinstance(s, str) and "/worth" not in s]
    for code in CODES:
        page.goto(f"{client.url}/play?lang={code}")
        for screen in screens if code == "de" else ["/history", "/play", "/rules", "/?dice=23456"]:
            page.goto(client.url + screen)
            assert not is_too_wide(page), (code, screen)
            assert page.locator(".top").bounding_box()["height"] < 50, code


@pytest.mark.slow
@pytest.mark.parametrize("code", CODES)
def test_the_languages_game_is_played_to_its_review(phone, code):
    rules = Rules.load(Language.of(code).game)
    with Language.of(code).spoken():
        start, again = phrases.said("Start the game"), phrases.said("Play again")
    with served(rules=None) as anyone:
        page = phone(f"{anyone.url}/play", SMALL_PHONE | {"locale": code})
        page.locator("#name-0").fill("Ann")
        page.locator("#way-virtual").check()
        tap(button(page, start))
        expect(page.locator("#hand[data-advised]")).to_be_visible()
        while not settled(page).is_over:
            assert not is_too_wide(page)
            page.keyboard.press("Enter")
            page.wait_for_selector(":is(#hand[data-advised]:not(:has(.stale)), #ending)")
        expect(button(page, again)).to_be_visible()
        assert settled(page).rules == rules
        tap(page.locator("[data-next]"))
        expect(page.locator(".graph")).to_be_visible()


@pytest.mark.slow
@pytest.mark.parametrize("code", CODES)
def test_a_guide_prints_on_one_page(yacht, phone, code):
    game = Language.of(code).game
    for name in {"yahtzee", game if Rules.load(game).has_odds else "yahtzee"}:
        yacht(f"guide --rules {name} --lang {code} --output {name}.html")
        page = phone(Path(f"{name}.html").resolve().as_uri(), LAPTOP)
        assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == 1


@pytest.mark.slow
@pytest.mark.parametrize("code", ["de", "hr"])
def test_the_smallest_phone_shows_a_correction_undo_and_a_whole_puzzle(client, phone, code):
    names = ["Maximiliane-Theresia", "Krešimir Šimunović"]
    saved = SavedGame(Game("yahtzee", names, keeping="scores").write("large_straight", 40))
    smallest = SMALL_PHONE | {"viewport": {"width": 320, "height": 568}}
    page = phone(f"{client.url}/games/{saved.id}?lang={code}", smallest)
    lines_of_word = """undo => {
        const word = new Range();
        word.selectNode(undo.firstChild);
        return [...word.getClientRects()].filter(line => line.width).length;
    }"""
    assert page.locator("#undo").evaluate(lines_of_word) == 1
    tap(cell(page, 0, "large_straight"))
    assert page.locator("#picker-title").bounding_box()["width"] > 250
    for done in range(4):
        page.goto(f"{client.url}/practice?rules=yahtzee&seed=2&done={done}")
        card, tray = page.locator("#card").bounding_box(), page.locator("#tray").bounding_box()
        assert card["y"] + card["height"] <= tray["y"] + 1


@pytest.mark.parametrize("code", CODES)
def test_no_language_writes_what_only_programs_do(code):
    ids = [name for name in Rules.presets() if "-" in name]
    for message in catalogues.read(code):
        if message.id and not str(message.id).startswith("The columns {headings}"):  # A terminal's.
            assert not re.search("|".join(["@", "simulate", *ids]), str(message.string))
