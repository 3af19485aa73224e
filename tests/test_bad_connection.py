"""Whole games by quick taps, with delays, lost requests and replies, reloads and a restart."""

import socket
import socketserver
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from random import Random

import pytest
from playwright.sync_api import expect

from phones import cell, pick, roll, settled, tap
from serving import served_apart
from yacht_solver import Game, Rules, SavedGame

BOXES = {"sixes": {"face": 6}, "chance": {"points": "sum"}}


@contextmanager
def bad_connection(port, seed):
    """A relay to `port`. A tap waits up to a second, and its request or its reply may be lost."""
    random, losses = Random(seed), Counter()

    class Relay(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(OSError):
                head = b"".join(takewhile(bytes.strip, self.rfile))
                size = head.lower().partition(b"content-length: ")[2].partition(b"\r")[0]
                lost, body = "", self.rfile.read(int(size or 0))
                if body:
                    [lost] = random.choices(["", "request", "reply"], [6, 1, 2])
                    losses[lost] += 1
                    time.sleep(random.random() ** 3)
                if lost == "request" or not head:
                    return
                with socket.create_connection(("127.0.0.1", port)) as server:
                    server.sendall(head.replace(b"keep-alive", b"close") + b"\r\n" + body)
                    reply = b"".join(iter(lambda: server.recv(65536), b""))
                if lost != "reply":
                    self.wfile.write(reply)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{relay.server_address[1]}", losses
        finally:
            relay.shutdown()


def tap_a_turn(page, game, random):
    """Tap in a random turn without waiting for any answer, and return the game that it makes."""
    seat, box = game.players.index(game.player), random.choice(game.card().allowed_boxes)
    if game.keeping == "scores" or random.random() < 0.15:
        first, points = (random.choice(game.rules.amounts(box)) for _ in range(2))
        for score in (first, points):  # The first is a slip.
            tap(cell(page, seat, box))
            pick(page, score)
        return game.write(box, points)

    while True:
        kept = game.keeps[-1] if game.keeps else ()
        dice = [random.randint(1, 6) for _ in range(game.rules.dice - len(kept))]
        roll(page, dice[:-1])
        if random.random() < 0.3:  # A slip in the last die, which has sent the roll.
            roll(page, [random.randint(1, 6)])
            page.locator("#erase").click()
        roll(page, dice[-1:])
        game = game.roll(dice, final=game.keeping == "last-dice")
        if not game.position.can_reroll or random.random() < 0.4:
            tap(cell(page, seat, box))
            return game.fill(box)
        held = random.sample(range(game.rules.dice), random.randrange(1, game.rules.dice))
        for place in held:
            page.locator(f"#die-{place}").click()
        tap(page.locator("#keep"))
        game = game.keep([game.dice[place] for place in held])


@pytest.mark.parametrize(
    "keeping",
    ["last-dice", *(pytest.param(way, marks=pytest.mark.slow) for way in ("scores", "every-roll"))],
)
def test_the_record_is_the_game_that_was_tapped(phone, keeping):
    random = Random(keeping)
    game = Game(Rules({"name": "Short", "boxes": BOXES}), ["Ann", "Bo", "Cy"], keeping=keeping)
    address = f"/games/{SavedGame(game).id}"
    with ExitStack() as relay, ExitStack() as server:
        port = server.enter_context(served_apart()).port
        url, losses = relay.enter_context(bad_connection(port, keeping))
        page = phone(url + address)
        while not game.is_over:
            if len(game.turns) == 2:
                server.close()
            game = tap_a_turn(page, game, random)
            if len(game.turns) == 3:
                expect(page.locator("#busy")).to_contain_text("No connection")
                server.enter_context(served_apart(port))
                settled(page)
            elif len(game.turns) % 2:
                page.reload()
        assert settled(page).to_record() == game.to_record()
        expect(page.get_by_role("alert")).to_be_empty()
    assert losses["reply"] > 0
