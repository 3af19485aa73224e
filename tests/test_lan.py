"""Letting phones in: the address in the link, and who gets to see the token."""

from queue import SimpleQueue
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from serving import Client, running
from yacht_solver import Reporter
from yacht_web import Server
from yacht_web.addresses import network_addresses
from yacht_web.server import _listening

LOOPBACK, WIFI = ("lo", "127.0.0.1", 8), ("wlan0", "10.0.0.7", 24)


def with_adapters(monkeypatch, *adapters):
    found = [
        SimpleNamespace(
            nice_name=name, ips=[SimpleNamespace(ip=ip, network_prefix=n, is_IPv4=True)]
        )
        for name, ip, n in adapters
    ]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: found)


@pytest.mark.parametrize(
    "other",
    [
        ("tun0", "10.0.0.1", 24),
        ("utun3", "192.168.9.2", 24),
        ("work", "10.0.0.2", 32),
        ("WireGuard Tunnel", "10.0.0.3", 24),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1", 24),
        ("eth1", "100.64.0.9", 10),
    ],
)
def test_the_wifi_comes_before_a_tunnel(monkeypatch, other):
    with_adapters(monkeypatch, LOOPBACK, other, WIFI)
    assert network_addresses() == [WIFI[1], other[1]]


@pytest.fixture
def on_loopback(monkeypatch):
    monkeypatch.setattr(
        "yacht_web.server._listening", lambda _, port: _listening("127.0.0.1", port)
    )


@pytest.fixture
def serve(yacht, monkeypatch, on_loopback):
    """Runs the command up to where it would answer."""
    opened = SimpleQueue()
    monkeypatch.setattr(Server, "run", lambda server: server._socket.close())
    monkeypatch.setattr("webbrowser.open", opened.put)

    def run(flags):
        ran = yacht(f"serve --lan --port 0 {flags}")
        return ran, None if ran.code else opened.get(timeout=60)

    return run


def test_other_addresses_are_named_and_one_can_be_chosen(serve, monkeypatch):
    with_adapters(monkeypatch, LOOPBACK, ("tun0", "10.8.0.2", 24), WIFI)
    assert "start again with --address 10.8.0.2" in serve("")[0].out
    assert serve("--address Laptop.local --json")[0].json["url"].startswith("http://laptop.local:")
    assert "is not an address" in serve("--address http://x/")[0].err


def test_the_token_is_not_on_the_browsers_command_line(serve):
    ran, opened = serve("--json")
    assert ran.json["token"] not in opened


@pytest.mark.usefixtures("on_loopback")
def test_the_browsers_link_lets_in_just_once():
    server = Server(None, 0, True, Reporter(), address="laptop.example")
    link = f"/?{urlsplit(server.own_url()).query}"
    with running(server):
        first, second = (Client(server.port).send(link) for _ in range(2))
        by_name = Client(server.port).send(f"/?token={server.token}", host="laptop.example")
    assert server.token in first.headers["set-cookie"]
    assert first.headers["location"] == "/play"
    assert second.status == 401
    assert by_name.status == 303
