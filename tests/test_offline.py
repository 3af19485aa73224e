"""The exported app, below a subpath, with its host switched off after one visit."""

import gzip
import json
import re
import shutil
import tomllib
import zipfile
from collections import Counter
from pathlib import Path
from random import Random
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from games import DOCS, TINY, WITH_TABLES, Phone, played, random_card, solver_for
from games import roll as random_roll
from offered import start_everything
from phones import PHONE, button, cell, faults_on, needs, roll, tap, write
from random_taps import SUMS, RandomPlayer, assert_nothing_is_lost
from serving import hosted
from webkit import until
from yacht_solver import Game, Reporter, Rules, Scorecard, Solver, solve
from yacht_web import export_app
from yacht_web.offline.phone import MAX_SIZE

pytestmark = pytest.mark.slow

BELOW = "some/where"


@pytest.fixture(scope="module")
def exported(tmp_path_factory, shared_cache):
    needs(shutil.which("node"), "Exporting the app needs Node.js.")
    folder = tmp_path_factory.mktemp("host")
    export_app(folder / BELOW, Rules.load("yahtzee"), False, Reporter())
    return folder


def test_an_export_carries_what_is_learned_for_its_own_rules_and_the_three_big_games(exported):
    files = [path.read_bytes() for path in exported.rglob("*") if path.is_file()]
    names = gzip.decompress((exported / BELOW / "runtime/app.bin").read_bytes()).partition(b"\n")[0]
    carried = re.findall(r"learned2-(\w+)", names.decode())
    wanted = "yahtzee", "maxi-yatzy", "triple-yahtzee", "yamb"
    assert sorted(carried) == sorted(Rules.load(name).fingerprint for name in wanted)
    assert sum(len(gzip.compress(each, 6)) for each in files) < 19e6


class Device:
    def __init__(self, context, port):
        self.context, self.port = context, port
        self.root = f"http://127.0.0.1:{port}/{BELOW}/"

    def open(self, address=""):
        page = self.context.new_page()
        page.goto(self.root + address)
        return page


@pytest.fixture
def device(browser, exported):
    """It has been there once. Any script's error, or a request to another site, fails the test."""
    faults = []
    with browser.new_context(**PHONE, reduced_motion="reduce") as context:
        context.on("weberror", lambda error: faults.append(error.error))
        with hosted(exported) as port:
            device = Device(context, port)
            context.on("request", lambda each: device.root in each.url or faults.append(each.url))
            page = device.open("?dice=11666")
            expect(button(page, "Keep 6 6 6")).to_be_visible()
            page.close()
        yield device
    assert faults == []


@pytest.fixture
def online_only(browser, exported):
    """A device with no service worker, so that a test can answer for the host."""
    with browser.new_context(**PHONE, service_workers="block") as context, hosted(exported) as port:
        context.add_init_script("delete Navigator.prototype.serviceWorker")
        yield Device(context, port)


def start(page, way, *names, second=""):
    page.get_by_role("link", name="Play", exact=True).click()
    for number, name in enumerate([*names, ""][:2], 1):  # The form remembers the last game's.
        page.get_by_label(f"Name of player {number}").fill(name)
    page.get_by_label("Player 1 is a").select_option("")
    page.locator(f"#way-{way}").check()
    page.get_by_label("Player 2 is a").select_option(second)
    button(page, "Start the game").click()
    page.wait_for_url(re.compile("games/"))
    expect(page.locator("#card")).to_be_visible()


def downloaded(page, name):
    with page.expect_download() as download:
        tap(page.get_by_role("link", name=name))
    return download.value.path()


def test_a_whole_game_is_played_kept_and_reviewed_with_no_host(device):
    page, model = device.open(), played("yahtzee", ["Ann"], 7)
    start(page, "every-roll", "Ann")
    page.reload()
    for turn in model.turns:
        for number, dice in enumerate(turn.rolls):
            kept = Counter(turn.keeps[number - 1] if number else ())
            page.keyboard.type("".join(map(str, (Counter(dice) - kept).elements())) + "\n")
    expect(page.locator("#whose")).to_contain_text("Game over")
    page.close()

    page = device.open("history")
    page.get_by_role("link", name="Review").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Ann scored {model.card().total}.")
    [review] = solver_for("yahtzee").review(model)
    expect(page.locator(".figures")).to_contain_text(f"{review.luck:+.0f}")
    assert Game.read(downloaded(page, "Download the record")).turns == model.turns
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Who is the best?")
    page.get_by_role("link", name="Practise", exact=True).click()
    expect(page.locator(".whose").first).to_contain_text("Puzzle 1")


def ask(page, question):
    script = """async ([root, body]) => {
        const {host} = await import(`${root}static/host.js`);
        for (;; await new Promise(done => setTimeout(done, 200))) {
            const {status, text} = await host.ask(`${root}api/advise`, {method: "POST", body});
            if (status !== 202) return text;
        }
    }"""
    return json.loads(page.evaluate(script, [f"/{BELOW}/", json.dumps(question)]))


def test_the_advice_is_the_native_librarys(device, client):
    page, random = device.open(), Random(1)

    def filled(rules, open_boxes):
        card = random_card(Rules.load(rules), random, open_boxes)
        entries = {**card.filled, "yahtzee_bonus": card.yahtzee_bonus}
        return {"filled": entries, "spare": min(card.spare, 3) if card.rules.spare_rolls else None}

    cases = [("yahtzee", count, {"explain": 2}) for count in range(1, 14)]
    cases += [(name, 2, {"target": 150}) for name in WITH_TABLES]
    cases += [(name, 2, {"opponents": [filled(name, 2)]}) for name in ("yahtzee", "generala")]
    cases += [("yatzy", 2, {"opponents": [filled("yatzy", 2), filled("yatzy", 1)]})]
    for rules, open_boxes, goal in cases:
        dice = random_roll(Rules.load(rules), random)
        question = {"rules": rules, "dice": dice, **filled(rules, open_boxes), **goal}
        found, wanted = ask(page, question), client.ask("/api/advise", question)
        assert "error" not in found, (found, question)
        for key in ("action", "box", "dice", "value"):
            ours, theirs = (
                [each.get(key) for each in answer["options"]] for answer in (found, wanted)
            )
            assert ours == (pytest.approx(theirs, abs=1e-9) if key == "value" else theirs), question


def test_house_rules_are_solved_once_and_what_is_too_big_says_so(device):
    rules = Rules.load("yacht-dice").with_settings(["rolls=4"])
    address = "?" + urlencode({"rules": rules.to_toml(), "dice": "11666"})
    wanted = f"{solve(rules).advise('11666').best.value:.2f}"
    # A short solve's progress could come and go between two looks at the page.
    device.context.add_init_script("""new MutationObserver(() => {
        window.said += document.body?.textContent;
        window.statuses += `\\n${document.getElementById("status")?.textContent}`;
    }).observe(document, {subtree: true, childList: true})""")
    page = device.open(address)
    expect(page.locator(".moves .worth").first).to_have_text(wanted)
    assert re.search(r"Solving .*%", page.evaluate("window.statuses"))
    page.close()

    page = device.open()
    [best, *_] = ask(page, {"rules": tomllib.loads(rules.to_toml()), "dice": "11666"})["options"]
    assert f"{best['value']:.2f}" == wanted
    assert "Solving" not in page.evaluate("window.said")
    for question in (
        {"rules": "maxi-yatzy-saved", "dice": "116666"},
        {"rules": "yacht", "dice": "11666", "target": 300},
    ):
        assert "too big a job for a phone" in ask(page, question)["error"]


def test_every_goal_is_answered_from_the_first_turn_with_no_long_solve(device):
    page = device.open()
    for rules, dice in (("yahtzee", "11666"), ("triple-yahtzee", "11666"), ("yamb", "116666")):
        for goal in (
            {"target": 300 if rules == "yahtzee" else 1700},
            {"opponents": [{"filled": {}}]},
        ):
            given = ask(page, {"rules": rules, "dice": dice, **goal})
            wanted = Solver.load(rules, reporter=Phone()).advise(
                dice,
                target=goal.get("target"),
                opponents=None if "target" in goal else [Scorecard(rules)],
            )
            assert given["exact"] is False
            assert given["options"][0]["value"] == pytest.approx(wanted.best.value, abs=1e-5)


def test_taps_made_while_it_wakes_survive_closing_the_tab(device):
    page = device.open()
    start(page, "scores", "Ann", "Bo")
    page.add_init_script("Worker = class { postMessage() {} terminate() {} }")  # It never wakes.
    page.reload()
    write(page, 0, "sixes", 24)
    write(page, 1, "chance", 22)
    expect(page.locator("#status")).to_contain_text("Waking")
    page.close()
    expect(device.open("play").locator(".games")).to_contain_text("Ann 24 · Bo 22")


def test_only_games_take_up_the_room_for_screens(device):
    page = device.open()
    start(page, "virtual", "Ann")
    keys = page.evaluate("Object.keys(localStorage)")
    screens = {key.partition(f" screen /{BELOW}/")[2].partition("?")[0] for key in keys}
    assert screens - {""} == {page.url.removeprefix(device.root)}


def test_two_tabs_lose_no_move_and_all_games_go_down_and_up(device):
    first = device.open()
    start(first, "scores", "Ann", "Bo")
    second = device.open(first.url.removeprefix(device.root))
    expect(second.locator("#status")).to_be_hidden()
    for box, points in [("ones", 3), ("twos", 4), ("threes", 9)]:
        write(first, 0, box, points)
        write(second, 1, box, 0)
    for page in (first, second):
        expect(page.locator("#card .cell:not(.open):not(.unsent)")).to_have_count(6)
    first.get_by_role("link", name="History").click()
    archive = downloaded(first, "Download all the games")
    with zipfile.ZipFile(archive) as games:
        [name] = games.namelist()
        assert [card.total for card in Game.from_bytes(games.read(name)).cards] == [16, 0]

    tap(first.get_by_role("button", name=re.compile("Delete the game")))
    expect(first.locator(".games li")).to_have_count(0)
    first.get_by_label("Restore games from a download").set_input_files(archive)
    expect(first.locator(".games")).to_contain_text("Ann 16")
    assert faults_on(first) == []


def test_a_save_that_fails_is_said_and_is_not_shown_as_made(device):
    page = device.open()
    start(page, "scores", "Ann")
    [worker] = page.workers
    worker.evaluate("""() => {
        self.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function () { this.transaction.abort(); };
    }""")
    write(page, 0, "sixes", 24)
    expect(page.get_by_role("alert")).to_contain_text("could not be saved")
    tap(button(page, "OK"))
    worker.evaluate("() => { IDBObjectStore.prototype.put = self.put; }")
    write(page, 0, "ones", 3)
    expect(page.locator("#seat-0 .total")).to_have_text("Total 3")


def test_a_newer_export_waits_for_the_game_and_keeps_it(device, exported, yacht):
    shutil.copytree(exported, "newer")
    Path("tiny.toml").write_text(TINY.to_toml())
    assert yacht(f"export app newer/{BELOW} --rules tiny.toml --json").json["bytes"] > 10**7
    with hosted("newer", device.port):
        page = device.open()
        start(page, "scores", "Ann")
        while not page.evaluate(
            "async () => Boolean((await navigator.serviceWorker.getRegistration()).waiting)"
        ):
            page.wait_for_timeout(100)
        second = device.open("?dice=11666")
        expect(button(second, "Keep 6 6 6")).to_be_visible()
        expect(second.locator(".corner")).to_contain_text("Yahtzee")
        second.close()
        write(page, 0, "sixes", 24)
        expect(page.locator("#seat-0 .total")).to_have_text("Total 24")
    page.goto(device.root)
    page.wait_for_url(re.compile("Tiny"))
    expect(page.locator(".corner")).to_have_text("Tiny")
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.locator(".games")).to_contain_text("Ann 24")
    assert len(page.evaluate("caches.keys()")) == 1


def test_a_robot_plays_and_a_sheet_is_read(device):
    page = device.open()
    start(page, "virtual", "Ann", second="expected")
    tap(cell(page, 0, "chance"))
    expect(page.locator("#last-turns")).to_contain_text("Robot scored")
    page.get_by_role("link", name="Play", exact=True).click()
    page.get_by_label("Choose a file").set_input_files(DOCS / "sample-sheet.csv")
    page.get_by_role("link", name="Advice for Ann").click()
    page.get_by_label("Beat rivals").check()
    roll(page, "23356")
    expect(page.locator("#note")).to_contain_text("7.9%")


def test_the_guide_and_the_robots_come_with_the_export(device):
    page = device.open("guide")
    expect(page.locator(".guide li")).to_have_count(len(solver_for("yahtzee").guide().lines))
    for robot in ("guide", "Casual"):
        start(page, "virtual", "Ann", second=robot)
        tap(cell(page, 0, "chance"))
        expect(page.locator("#last-turns")).to_contain_text("Robot scored")
    page.goto(f"{device.root}guide?rules=crag")
    expect(page.locator("main")).to_contain_text("need a bigger computer")


@pytest.mark.parametrize("name", Rules.presets())
def test_everything_that_is_offered_starts(device, name):
    page, root = device.open("rules"), f"/{BELOW}/"
    offered = start_everything(page, root, f"{root}static", Rules.load(name))
    assert ("guide" in offered) == (name == "yahtzee")
    assert {"Beginner", "win", "practice"} < offered or name not in ("yahtzee", "yamb")


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_is_lost_while_it_wakes(device, seed):
    random, entries, names = Random(seed), [], ["Ann", "Bo"]
    page = device.open("play?" + urlencode({"rules": SUMS.to_toml()}))
    page.get_by_label("Name of player 1").wait_for()
    start(page, "last-dice", *names)
    player = RandomPlayer(page, random, entries, names, f"{device.root}history")
    for _ in range(18):
        player.enter()
        if random.random() < 0.6:
            player.wander()
        elif random.random() < 0.5:  # Now and then it does wake.
            expect(player.page.locator("#status")).to_be_hidden()
    lists = player.not_entered()
    game = Game.read(downloaded(player.page, "Download"))
    assert_nothing_is_lost(entries, [card.filled for card in game.cards], lists)


def test_the_pad_and_history_go_on_during_a_solve_and_start_none(device):
    device.context.add_init_script("""{
        const {postMessage} = Worker.prototype;
        Worker.prototype.postMessage = function (request, ports) {
            if (request.isRehearsal) window.solves = [...(window.solves ?? []), request.address];
            else postMessage.call(this, request, ports);
        };
    }""")  # So a solve never ends.
    page = device.open("?rules=yatzy")
    page.wait_for_function("() => window.solves")
    page.get_by_role("link", name="Rules").click()
    page.get_by_label("Pick a game").select_option("maxi-yatzy")
    expect(page.get_by_role("heading", level=1)).to_have_text("Maxi Yatzy")
    start(page, "scores", "Ann")
    for box in Rules.load("maxi-yatzy").boxes:
        write(page, 0, box.name, 6 if box.name == "chance" else 0)
    tap(page.get_by_role("link", name="How did we play?"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Ann scored 6.")
    page.get_by_role("link", name="History").click()
    expect(page.locator("#league")).to_contain_text("The record is 6, by Ann")
    expect(page.get_by_text("may clear your games")).to_be_visible()
    assert zipfile.is_zipfile(downloaded(page, "Download all the games"))
    assert page.evaluate("window.solves") == ["/?rules=yatzy"]


def test_it_mends_itself_after_a_lost_database(device):
    page = device.open()
    start(page, "scores", "Ann")
    [worker] = page.workers
    worker.evaluate("""() => {
        const {transaction} = IDBDatabase.prototype;
        IDBDatabase.prototype.transaction = function (...given) {
            self.database = this;
            return transaction.apply(this, given);
        };
    }""")
    faults = ["database.close()", "void indexedDB.deleteDatabase(database.name)", "0"]
    for box, fault in zip(("ones", "twos", "threes"), faults, strict=True):
        write(page, 0, box, 0)
        expect(page.locator("#busy")).to_be_hidden()
        worker.evaluate(fault)
    page.reload()
    assert len(Game.read(downloaded(page, "Download")).turns) == 3


def test_it_is_kept_from_a_host_that_edits_html_and_again_after_a_cleared_cache(browser, exported):
    shutil.copytree(exported, "edited")
    index = Path("edited", BELOW, "index.html")
    index.write_text(index.read_text(encoding="utf-8") + "<!-- Served by us -->", encoding="utf-8")
    with browser.new_context(**PHONE) as context:
        with hosted("edited") as port:
            device = Device(context, port)
            for _ in range(2):
                page = device.open("?dice=11666")
                expect(button(page, "Keep 6 6 6")).to_be_visible()
                page.evaluate(
                    "caches.keys().then(all => Promise.all(all.map(n => caches.delete(n))))"
                )
                page.close()
            expect(button(device.open("?dice=11666"), "Keep 6 6 6")).to_be_visible()
        expect(button(device.open("?dice=11555"), "Keep 5 5 5")).to_be_visible()


def test_it_says_when_it_is_ready_and_when_its_files_have_been_cleared(browser, exported):
    with browser.new_context(**PHONE) as context:
        with hosted(exported) as port:
            page = Device(context, port).open()
            expect(page.get_by_text("ready to use with no connection")).to_be_visible()
        page.evaluate("caches.keys().then(all => Promise.all(all.map(n => caches.delete(n))))")
        page.reload()
        expect(page.get_by_text("has cleared the app's files")).to_be_visible()
        assert page.evaluate("getComputedStyle(document.body).fontFamily") != '"Times New Roman"'


def test_webassembly_that_fails_to_start_is_said(online_only):
    online_only.context.route(
        "**/*.wasm", lambda route: route.fulfill(content_type="application/wasm")
    )
    expect(online_only.open().locator("#failure")).to_contain_text("can't start")


def test_a_crash_while_python_starts_is_mended_by_starting_again(online_only):
    crashes_once = """import {loadPyodide as load} from "./pyodide.mjs?real";
        export async function loadPyodide(settings) {
            const python = await load(settings);
            if (self.hasCrashed) return python;
            self.hasCrashed = true;
            throw new WebAssembly.RuntimeError("Out of bounds memory access");
        }"""
    online_only.context.route(
        "**/pyodide.mjs",
        lambda route: route.fulfill(body=crashes_once, content_type="text/javascript"),
    )
    page = online_only.open("?dice=11666")
    expect(button(page, "Keep 6 6 6")).to_be_visible()
    assert page.workers[0].evaluate("self.hasCrashed")


def test_it_runs_in_webkit(exported, webkit):
    with hosted(exported) as port:
        root = f"http://127.0.0.1:{port}/{BELOW}/"
        webkit.do("url", url=f"{root}?dice=11666")
        until(lambda: "Keep 6 6 6" in webkit.run("return document.body.innerText"))
    webkit.do("url", url=f"{root}play")
    until(lambda: webkit.run("return Boolean(document.querySelector('#name-0'))"))
    webkit.run(
        "document.querySelector('#name-0').value = 'Ann'; document.querySelector('.wide').click()"
    )
    until(lambda: webkit.run("return Boolean(document.querySelector('#pad'))"))
    webkit.tap(".cell[data-box=sixes]")
    webkit.tap("#choices [data-value='24']")
    until(lambda: "Ann scored 24" in webkit.run("return document.body.innerText"))
    webkit.do("url", url=f"{root}history")
    until(lambda: "Ann 24" in webkit.run("return document.body.innerText"))
    webkit.do("back")
    until(lambda: webkit.run("return document.querySelector('#status')?.hidden === false"))
    webkit.tap(".cell[data-box=fives]")
    webkit.tap("#choices [data-value='15']")
    until(lambda: "Ann scored 15" in webkit.run("return document.body.innerText"))


def test_a_worker_stopped_while_it_reads_the_games_blocks_no_save_in_webkit(exported, webkit):
    """Leaving a page stops its workers, wherever they are."""
    reader = """import {openStore} from "STORE";
        const store = await openStore("games", null, []);
        for (;;) postMessage(await store.catchUp());"""
    stop_readers_then_save = """(async () => {
        const script = URL.createObjectURL(new Blob([arguments[0]], {type: "text/javascript"}));
        for (let round = 0; round < 40; round += 1) {
            const worker = new Worker(script, {type: "module"});
            await new Promise((done) => (worker.onmessage = done));
            await new Promise((done) => setTimeout(done, round % 10));
            worker.terminate();
        }
        indexedDB.open("games").onsuccess = ({target}) => {
            const saving = target.result.transaction("files", "readwrite");
            saving.objectStore("files").put({path: "/data/game"});
            saving.oncomplete = () => (window.isSaved = true);
        };
    })()"""
    [store] = exported.rglob("store.js")
    with hosted(store.parent) as port:
        root = f"http://127.0.0.1:{port}/"
        webkit.do("url", url=root)
        webkit.run(stop_readers_then_save, reader.replace("STORE", root + store.name))
        until(lambda: webkit.run("return window.isSaved"))


def test_the_app_speaks_the_browsers_language_or_the_chosen_one(browser, exported):
    with browser.new_context(**PHONE, locale="hr-HR") as context:
        with hosted(exported) as port:
            page = Device(context, port).open()
            assert page.locator("html").get_attribute("lang") == "hr"
            expect(page.locator("#card")).to_contain_text("Jedinice")
            roll(page, "11666")
            expect(page.locator("#note")).to_contain_text("Ovako završavaš s oko 265")
        page.get_by_role("link", name="Deutsch").click()
        expect(button(page, "6 6 6 behalten")).to_be_visible()
        assert "lang=" not in page.url
        page = Device(context, port).open("history")
        expect(page.get_by_role("heading", level=1)).to_have_text("Wer ist am besten?")


@pytest.mark.parametrize(("name", "dice"), [("yamb", "113666"), ("maxi-yatzy", "113666")])
def test_a_shipped_value_gives_the_computers_advice(device, name, dice):
    class Small(Reporter):
        largest_table = MAX_SIZE

    answer = ask(device.open(), {"rules": name, "dice": dice})
    solver = Solver.load(name, lazy=True, reporter=Small())
    assert answer["exact"] is False
    assert answer["options"][0]["value"] == pytest.approx(solver.advise(dice).best.value, abs=0.01)


def test_three_games_in_a_row_add_up_to_an_evening(device):
    rules = {"name": "Short", "boxes": {"chance": {"points": "sum"}}}
    page = device.open(f"play?{urlencode({'rules': Rules(rules).to_toml()})}")
    expect(page.locator("#rules option:checked")).to_have_text("Short")
    start(page, "scores", "Ann", "Bo")
    for number in range(3):
        if number:
            tap(button(page, "Play again"))
        expect(page.locator("#whose b")).to_have_text(["Ann", "Bo"][number % 2])
        write(page, 0, "chance", 20)
        write(page, 1, "chance", 10)
    expect(page.locator("#evening tbody tr")).to_have_text(["Ann502", "Bo401"])


@pytest.mark.parametrize(
    "rules",
    [
        {"extends": "yahtzee", "upper_bonus": {"threshold": 60}},
        {"extends": "kniffel-schmidt", "order": "upper-first", "lower_opens_at": 30},
        {"extends": "generala", "wild": 1},
        {"extends": "yacht-classic", "spare_rolls": {"start": 2}},
        {"extends": "crag", "spare_rolls": {"save": True, "most": 3}},
        {"extends": "yacht-classic", "dice": 6, "rolls": 4},
    ],
    ids=str,
)
def test_webassembly_solves_to_the_same_bits(device, rules):
    """On a last roll, each option is a gain and one number from the table."""
    own = Rules(rules)
    question = {"dice": "233456"[: own.dice], "roll": Scorecard(own).rolls}
    options = ask(device.open(), question | {"rules": rules})["options"]
    expected = solve(own).advise(**question).options
    assert [each["value"] for each in options] == [each.value for each in expected]


def test_pyodide_guards_an_ipad_against_its_crash(device, exported):
    runtime = exported / BELOW / "runtime"
    for script in ("pyodide.mjs", "pyodide.asm.mjs"):
        assert "navigator.maxTouchPoints>1" in (runtime / script).read_text(encoding="utf-8")
    device.context.add_init_script("Object.defineProperty(navigator, 'maxTouchPoints', {value: 5})")
    page = device.open("?dice=11666")
    expect(button(page, "Keep 6 6 6")).to_be_visible()
    assert page.workers[0].evaluate("navigator.maxTouchPoints") == 5


def test_it_runs_as_pyodide_does_on_an_iphone(browser, exported):
    """There it does without the parts of WebAssembly that crash."""
    iphone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_4 like Mac OS X) AppleWebKit/605.1.15"
    with browser.new_context(**PHONE, user_agent=iphone) as context, hosted(exported) as port:
        page = Device(context, port).open("?dice=11666")
        expect(button(page, "Keep 6 6 6")).to_be_visible()
        assert "iPhone" in page.workers[0].evaluate("navigator.userAgent")


@pytest.mark.parametrize(
    ("standalone", "advice"),
    [("false", "first download all the games"), ("true", "Download them from History in Safari")],
)
def test_an_iphone_is_told_to_carry_its_games_over(device, standalone, advice):
    device.context.add_init_script(f"navigator.standalone = {standalone}")
    page = device.open("play")
    expect(page.get_by_text(advice).first).to_be_visible()


def test_a_sheet_in_a_code_page_is_read(device):
    page = device.open("play")
    sheet = ";Ivančica\nJedinice;2\nDvojke;6\nTrojke;9\nČetvorke;12\nPetice;15\nŠestice;24\n"
    given = {"name": "blok.csv", "mimeType": "text/csv", "buffer": sheet.encode("cp1250")}
    page.set_input_files("#upload", given)
    expect(page.locator("#card")).to_contain_text("Ivančica")
