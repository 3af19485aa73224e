"""Servers on loopback, and a client for them."""

import html
import http.client
import json
import re
import socket
import socketserver
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from random import Random
from types import SimpleNamespace

from yacht_solver import Reporter, Rules
from yacht_web import Server


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


def text_of(reply):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", reply.text)).split())


@dataclass
class Client:
    port: int
    token: str | None = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def send(self, path, body=None, method=None, **headers):
        """With a body it is a POST, of JSON unless that is text or bytes."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=200)
        data = json.dumps(body) if isinstance(body, dict | list) else body
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method or ("GET" if body is None else "POST"), path, data, headers)
        reply = connection.getresponse()
        text = reply.read().decode()
        connection.close()
        return Reply(reply.status, reply.headers, text)

    def ask(self, path, body=None):
        """The JSON of an answer, however long it takes."""
        while (reply := self.send(path, body)).status == 202:
            time.sleep(0.05)
        assert reply.status == 200, reply.text
        return reply.json


@contextmanager
def served(lan=False, rules="yahtzee", **options):
    with running(Server(rules and Rules.load(rules), 0, lan, Reporter(), **options)) as client:
        yield client


@contextmanager
def running(server):
    interval = sys.getswitchinterval()
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield Client(server.port, server.token)
    finally:
        server.stop()
        thread.join()
        sys.setswitchinterval(interval)


@contextmanager
def served_apart(port=0, first="", rules="yahtzee"):
    """By the command, in a process that is killed at the end. It runs the code `first`."""
    program = [sys.executable, "-c", f"{first}import yacht_cli.__main__ as m; m.start()"]
    command = [*program, "serve", "--port", str(port), "--rules", rules, "--no-open", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            yield Client(int(url.rstrip("/").rpartition(":")[2]))
        finally:
            process.kill()


@contextmanager
def hosted(folder, port=0):
    """A plain web host for a folder's files. Yields its port."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), partial(Quiet, directory=folder)) as host:
        threading.Thread(target=host.serve_forever).start()
        try:
            yield host.server_address[1]
        finally:
            host.shutdown()


@contextmanager
def bad_connection(port, seed):
    """A relay to `port`. A tap waits up to a second, and its request or its reply may be lost.

    While it `is_down`, only screens get through, so that a reload still has a page.
    """
    random, line = Random(seed), SimpleNamespace(losses=Counter(), is_down=False)

    class Relay(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(OSError):
                head = b"".join(takewhile(bytes.strip, self.rfile))
                size = head.lower().partition(b"content-length: ")[2].partition(b"\r")[0]
                lost, body = "", self.rfile.read(int(size or 0))
                if body:
                    [lost] = random.choices(["", "request", "reply"], [6, 1, 2])
                    line.losses[lost] += 1
                    time.sleep(random.random() ** 3)
                is_a_screen = not body and b" /api/" not in head
                if lost == "request" or not head or (line.is_down and not is_a_screen):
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
            line.url = f"http://127.0.0.1:{relay.server_address[1]}"
            yield line
        finally:
            relay.shutdown()
