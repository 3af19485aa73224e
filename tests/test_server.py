"""The JSON API, and what the server refuses."""

import errno
import io
import json
import os
import re
import socket
import threading
import time
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest

import serving
from games import DOCS, TINY, played
from yacht_solver import Game, InputError, Job, Reporter, SavedGame
from yacht_solver.errors import PendingError
from yacht_solver.scorekeeping import store
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.store import games_folder, saved_files
from yacht_web import assets
from yacht_web.solves import Solves

TINY_KEYS = tomllib.loads(TINY.to_toml())


def test_advice_is_what_stdin_gives(client, yacht):
    late = {"open": ["yahtzee"], "score": 200}
    for question in (
        {"id": 7, "dice": [1, 1, 6, 6, 6], "roll": "2", "filled": {"ones": 3, "twos": None}},
        {"dice": "123", "rules": TINY_KEYS, "explain": 1, "top": 2},
        {"dice": "66661", **late, "opponents": [late]},
    ):
        by_stdin = yacht("advise --stdin", stdin=json.dumps(question)).json
        assert client.ask("/api/advise", question) == by_stdin
    refusal = client.send("/api/advise", {"id": 7, "dice": "7"})
    assert refusal.status == 400
    assert refusal.json["id"] == 7


def test_scoring(client, yacht):
    asked = client.ask("/api/score", {"dice": "44444", "filled": "fours=12,yahtzee=50"})
    assert asked == yacht("score 44444 --filled fours=12,yahtzee=50 --json").json


def test_a_bot_plays_and_reviews_a_game(client):
    seating = {"players": ["Bot", "Hal"], "computers": {"Hal": "optimal"}, "seed": 3}
    state = client.ask("/api/games", {"rules": TINY_KEYS, **seating})
    game = f"/api/games/{state['id']}"
    while not state["finished"]:
        best = client.ask(f"{game}/advice")["options"][0]
        [move] = [each for each in state["actions"] if each.items() <= best.items()]
        state = client.ask(f"{game}/moves", {**move, "version": state["version"]})
    expected = played(TINY, ["Bot", "Hal"], 3)
    assert [seat["score"] for seat in state["players"]] == [card.total for card in expected.cards]
    reviews = client.ask(f"{game}/review")
    assert [player["lost"] for player in reviews["players"]] == [0, 0]
    assert client.ask("/api/review", client.ask(f"{game}/record")) == reviews
    assert [each["id"] for each in client.ask("/api/history")["games"]] == [state["id"]]


def test_of_many_moves_at_once_one_is_made(client):
    state = client.ask("/api/games", {"players": ["Ann"]})
    boxes = ["ones", "twos", "threes", "fours", "fives", "sixes"]
    moves = [{"action": "write", "box": b, "points": 0, "version": state["version"]} for b in boxes]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(client.send, [f"/api/games/{state['id']}/moves"] * 6, moves))
    assert sorted(reply.status for reply in replies) == [200, *[409] * 5]
    late = {**moves[0], "box": "chance"}
    assert client.send(f"/api/games/{state['id']}/moves", late).status == 409
    assert [len(Game.read(path).turns) for path in list(saved_files())] == [1]


def test_the_terminal_and_the_server_resume_each_others_games(client, yacht):
    game_id = Path(yacht("play Ann Bo --json", stdin="ones 3\n11666\n").json["path"]).stem
    client.ask(f"/api/games/{game_id}/moves", {"action": "score", "box": "fh"})
    yacht("play --resume", game_id, stdin="twos 4\n")
    assert [seat["score"] for seat in client.ask(f"/api/games/{game_id}")["players"]] == [7, 25]


def test_a_record_with_notes_of_its_own_stays_one_game(client):
    typed = "yacht record 1\nplayers: Ann\n# my notes\nAnn: ones 3\n"
    games_folder().mkdir(parents=True)
    (games_folder() / "mine.txt").write_text(typed)
    state = client.ask("/api/games/mine/moves", {"action": "write", "box": "twos", "points": 4})
    assert state["id"] == "mine"
    assert state["players"][0]["score"] == 7
    assert len(list(saved_files())) == 1
    assert "# my notes" in store.path_of("mine").read_text()


def mover(client, **game):
    moves = f"/api/games/{client.ask('/api/games', game)['id']}/moves"
    return lambda action, to=client, **move: to.ask(moves, {"action": action, **move})


def test_a_score_and_a_turn_go_to_the_player_named(client):
    move = mover(client, players=["Ann", "Bo", "Cy"])
    state = move("write", player="Cy", box="sixes", points=24)
    assert [seat["score"] for seat in state["players"]] == [0, 0, 24]
    assert state["player"] == "Ann"
    assert state["undo"] == "Cy's 24 in Sixes"
    move("turn", player="Bo")
    with serving.served() as restarted:
        state = move("write", restarted, box="ones", points=2)
    assert [seat["score"] for seat in state["players"]] == [0, 2, 24]
    assert [move("undo")["player"] for _ in range(2)] == ["Bo", "Ann"]
    assert move("undo")["undo"] is None


def test_a_fix_keeps_its_bonus_and_is_undone_after_a_restart(client):
    move = mover(client, players=["Ann"])
    move("write", box="yahtzee", points=50)
    move("write", box="fours", points=12)
    move("write", box="large_straight", points=40, extra_yahtzee=True)
    state = move("fix", player="Ann", box="large_straight", new_box="small_straight", points=30)
    assert state["players"][0]["score"] == 192
    assert "Small Straight" in state["undo"]
    state = move("fix", player="Ann", box="small_straight", points=30, extra_yahtzee=False)
    assert state["players"][0]["score"] == 92
    with serving.served() as restarted:
        assert [move("undo", restarted)["players"][0]["score"] for _ in range(2)] == [192, 202]


def test_a_robot_keeps_its_dice(client):
    move = mover(client, players=["Ann", "Hal"], computers={"Hal": "greedy"})
    first = move("write", box="ones", points=3)
    move("undo")
    assert move("write", box="ones", points=3)["version"] == first["version"]


def test_a_game_is_deleted_and_brought_back(client):
    game = f"/api/games/{SavedGame(played(TINY, ['Ann'], 1)).id}"
    before = client.ask(game)
    assert client.send(game, method="DELETE").status == 200
    assert client.send(game).status == 404
    assert client.send(game, method="DELETE").status == 404
    assert client.ask("/api/games")["games"] == []
    assert personal_best(TINY, "Ann") is None
    assert client.ask(f"{game}/restore", {}) == before
    assert personal_best(TINY, "Ann") == before["players"][0]["score"]


def test_the_token_lasts_until_a_new_one_is_asked_for():
    def token(**asked):
        with serving.served(lan=True, **asked) as client:
            return client.token

    first, stored = token(), games_folder().parent / "token.json"
    assert token() == first != token(new_token=True) == token()
    assert os.name == "nt" or stored.stat().st_mode & 0o777 == 0o600  # Windows has no such bits.
    stored.write_text(json.dumps({"format": 1, "token": "a" * 22}))
    assert token() == "a" * 22


def test_undo_takes_back_a_fix_and_a_personal_best(client):
    game = played(TINY, ["Ann"], 1)
    moves = f"/api/games/{SavedGame(game.undo()).id}/moves"
    client.ask(moves, {"action": "score", "box": game.turns[-1].box})
    client.ask(moves, {"action": "rename", "player": "Ann", "name": "Anna"})
    assert client.ask(moves, {"action": "undo"})["players"][0]["name"] == "Ann"
    assert personal_best(TINY, "Ann") == game.card().total
    assert not client.ask(moves, {"action": "undo"})["finished"]
    assert personal_best(TINY, "Ann") is None


def test_a_full_disk_is_an_error_and_no_move(client, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    game = f"/api/games/{client.ask('/api/games', {'players': ['Ann']})['id']}"
    monkeypatch.setattr(os, "fsync", full)
    reply = client.send(f"{game}/moves", {"action": "roll", "dice": "11666"})
    assert reply.status == 507
    assert "No space" in reply.text
    assert client.ask(game)["dice"] is None


def test_openapi_describes_every_route(client):
    document = client.ask("/openapi.json")
    assert {"/api/advise", "/api/score", "/api/games/{game_id}/moves"} < document["paths"].keys()
    named = set(re.findall(r"#/components/schemas/(\w+)", json.dumps(document)))
    assert named == document["components"]["schemas"].keys()


def test_nothing_that_a_client_sends_opens_a_file(client):
    """Each of these would be answered if the file were read."""
    rule_file = Path("house.toml").absolute()
    rule_file.write_text('extends = "yacht-classic"')
    outside = SavedGame(Game("yahtzee", ["Ann"])).path.rename("data/outside.txt").absolute()
    replies = []
    for name in ("house.toml", str(rule_file)):
        toml = f"extends = {json.dumps(name)}"
        for rules in (name, {"extends": name}):
            replies += [
                client.send(f"/api/{route}", {"dice": "11666", "rules": rules})
                for route in ("advise", "score")
            ]
            replies.append(client.send("/api/games", {"players": ["Ann"], "rules": rules}))
        for line in (f"rules: {name}", f"| {toml}"):
            record = f"yacht record 1\n{line}\nplayers: Ann\n"
            replies += [
                client.send(f"/api/{route}", {"record": record})
                for route in ("review", "games/import")
            ]
            replies += [
                client.send("/upload", record),
                client.send("/upload/save", urlencode({"record": record})),
            ]
        replies += [client.send(f"/?{urlencode({'rules': rules})}") for rules in (name, toml)]
        replies.append(client.send("/rules", urlencode({"toml": toml})))
    assert {(reply.status, "no rule file is opened" in reply.text) for reply in replies} == {
        (400, True)
    }
    for game_id in ("../outside", "..\\outside", str(outside.with_suffix("")), "\0", "x" * 999):
        assert client.send(f"/api/games/{quote(game_id, safe='')}").status == 404
        assert client.send(f"/play?{urlencode({'like': game_id})}").status == 404
    assert client.send(f"{assets.ADDRESS}/../app.py").status == 404


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/api/advise", "{", 400),
        ("/api/advise", b"\xff", 400),
        ("/api/advise", "[" * 50_000, 400),
        ("/api/advise", {"dice": "11666", "rol": 2}, 400),
        ("/api/advise", " " * 100_001, 413),
        ("/api/advise", None, 405),
        ("/api/nothing", None, 404),
        ("/api/games", {"players": []}, 400),
        ("/api/games", {"players": ["Ann"], "rules": "maxi-yatzy-saved"}, 400),
        ("/api/games", {"players": ["Ann"], "goal": "win"}, 400),
        ("/api/advise", {"dice": "116666", "rules": "maxi-yatzy-saved"}, 400),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input(client, path, body, status):
    reply = client.send(path, body)
    assert reply.status == status
    assert list(reply.json) == ["error"]
    assert list(saved_files()) == []


@pytest.mark.parametrize(
    "query",
    ["/?dice=7", "/?roll=9", "/?card=x", "/?goal=x", "/?steps=keep:6", "/practice?seed=1&done=11"],
)
def test_a_bad_address_is_explained(client, query):
    reply = client.send(query)
    assert reply.status == 400
    assert 'id="problem"' in reply.text


def test_another_site_is_refused(client):
    own = f"localhost:{client.port}"
    assert client.send("/", Host=own, Origin=f"http://{own}").status == 200
    for headers in (
        {"Host": "example.com"},
        {"Host": "localhost.example.com"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ):
        assert client.send("/api/games", {"players": ["Ann"]}, **headers).status == 403
    assert "default-src 'none'" in client.send("/nothing").headers["content-security-policy"]


def test_on_a_network_everything_needs_the_token(monkeypatch):
    listen = socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda place: listen(("127.0.0.1", place[1])))
    monkeypatch.setattr("yacht_web.server.network_addresses", list)
    with serving.served(lan=True) as client:
        cookie = client.send(f"/?token={client.token}").headers["set-cookie"].partition(";")[0]
        for path in ("/", "/api/rules", "/openapi.json", f"{assets.ADDRESS}/app.js"):
            wrong = [client.send(path), client.send(f"{path}?token=%C3%A9")]
            wrong.append(client.send(path, Authorization="Bearer x", Cookie=f"{cookie}x"))
            assert {reply.status for reply in wrong} == {401}
            assert client.send(path, Cookie=cookie).status == 200
            assert client.send(path, Authorization=f"Bearer {client.token}").status == 200


def test_a_port_in_use(client, yacht):
    ran = yacht(f"serve --no-open --port {client.port}")
    assert ran.code == 2
    assert "in use" in ran.err


def test_a_long_solve_is_a_202_and_then_a_200(client, monkeypatch):
    monkeypatch.setattr("yacht_web.solves.QUICK_SECONDS", 0)
    asked = {"players": ["Ann"], "rules": {**TINY_KEYS, "rolls": 7}}
    first = client.send("/api/games", asked)
    assert first.status == 202
    assert list(first.json) == ["progress"]
    assert list(saved_files()) == []
    client.ask("/api/games", asked)
    assert len(list(saved_files())) == 1


def test_long_solves_take_turns_and_quick_ones_do_not_wait():
    solves, started, may_end = Solves(Reporter()), threading.Semaphore(0), threading.Event()

    def ask(task, seconds):
        def work():
            solves.plan(Job("Solving", "values", task, seconds))
            solves.progress(task, 0.4)
            started.release()
            return seconds < 1 or may_end.wait(60)

        try:
            return solves.run(work)
        except PendingError as pending:
            return pending.progress

    ask("first", 9)
    assert started.acquire(timeout=60)
    assert ask("second", 9) == 0
    assert ask("first", 9) == 0.4
    assert ask("second", 9) == 0
    assert ask("quick", 0) is True
    may_end.set()
    assert all(started.acquire(timeout=60) for _ in range(2))


def test_an_upload_reads_as_the_file_does_and_is_saved_once(client):
    sheet = DOCS / "sample-sheet.csv"
    ids = {client.ask("/api/games/import", {"record": sheet.read_text()})["id"] for _ in range(2)}
    assert [SavedGame.open(each).game for each in ids] == [Game.read(sheet)]


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


GAME_ID = "2026-01-02-193000"


@pytest.mark.parametrize(
    ("folder", "extras"),
    [
        ("", []),
        ("games/", ["games/", "games/desktop.ini", "games/Thumbs.db"]),
        ("games/", ["games/", "games/.DS_Store", f"__MACOSX/games/._{GAME_ID}.txt"]),
    ],
    ids=["as downloaded", "by Windows", "by a Mac"],
)
def test_games_keep_their_dates_however_they_were_zipped(client, folder, extras):
    record = (DOCS / "sample-record.txt").read_bytes()
    files = dict.fromkeys(extras, b"\0\5") | {f"{folder}{GAME_ID}.txt": record}
    assert client.send("/upload", zipped(files)).status == 303
    assert [path.stem for path in list(saved_files())] == [GAME_ID]
    assert SavedGame.open(GAME_ID).game == Game.from_bytes(record)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("notes.txt", "notes.txt can&#39;t be read"), ("sheet.csv", "sheet.csv is not a record")],
)
def test_a_zip_with_something_else_in_it_adds_no_game(client, name, cause):
    files = {f"{GAME_ID}.txt": (DOCS / "sample-record.txt").read_bytes(), name: b"Buy dice"}
    reply = client.send("/upload", zipped(files))
    assert reply.status == 400
    assert cause in reply.text
    assert list(saved_files()) == []


def test_one_askers_bad_input_is_not_the_next_ones_failure():
    solves, has_run = Solves(Reporter()), threading.Semaphore(0)

    def work():
        solves.plan(Job("Checking", "drift", None, 9))
        has_run.release()
        raise InputError("This is bad.")

    for _ in range(2):
        with pytest.raises(PendingError):
            solves.run(work)
        assert has_run.acquire(timeout=60)
        while solves.background.is_busy:
            time.sleep(0.01)
