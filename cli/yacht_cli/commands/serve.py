"""`yacht serve`"""

import gc
import io
import re
import threading
import webbrowser

import click

from yacht_cli.flags import default_rules, json_flag, load_rules, rules_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, tell
from yacht_solver import InputError

_WHITE, _BLACK = 231, 16  # Of the 256 colours, no theme changes these.


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8166,
    metavar="N",
    help="0 picks a free one.  [default: 8166]",
)
@click.option("--lan", is_flag=True, help="Let phones on this network in, by a link and a QR code.")
@click.option("--new-token", is_flag=True, help="With --lan: shut out those who have the old link.")
@click.option("--address", metavar="HOST", help="With --lan: this computer's, for the link.")
@click.option("--no-open", "stays_shut", is_flag=True, help="Don't open a browser.")
@rules_flag
@json_flag
def serve(
    port: int,
    lan: bool,
    new_token: bool,
    address: str | None,
    stays_shut: bool,
    rules_source: str | None,
    as_json: bool,
) -> None:
    """Open the app, with its advice and score pad, in a browser. Ctrl-C stops it.

    \b
    Examples:
      yacht serve
      yacht serve --lan --rules yatzy
    """
    from yacht_web import Server

    if new_token and not lan:
        raise InputError("Only phones need a token. Add --lan, or leave out --new-token.")
    if address is not None and not lan:
        raise InputError("Only phones need an address. Add --lan, or leave out --address.")
    if address is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]*", address):
        raise InputError(
            f"{address!r} is not an address. Give one like 192.168.1.20, or this computer's name."
        )
    is_chosen = rules_source or default_rules() != "yahtzee"
    rules = load_rules(rules_source) if is_chosen else None
    server = Server(
        rules,
        port,
        lan,
        TerminalReporter(),
        new_token=new_token,
        address=address and address.lower(),
    )
    gc.set_threshold(50_000)  # It runs for hours, so its garbage must not pile up.
    if lan and not server.is_on_a_network:
        tell("Warning: This computer is on no network. Join the phones' Wi-Fi, and start again.")
    if as_json:
        say_json({"url": server.url} | ({"token": server.token} if lan else {}))
    elif lan:
        click.echo(_qr_code(server.url))
        say(f"Scan this with each phone, or open:\n{server.url}")
        if server.other_addresses:
            others = " or ".join(f"--address {each}" for each in server.other_addresses)
            say(f"If phones can't connect, start again with {others}.")
        say("Anyone with that link can play and see the saved games. Ctrl-C stops the server.")
    else:
        say(f"The app is at {server.url}\nFor phones, start it with --lan. Ctrl-C stops it.")
    if not stays_shut:  # A browser in the terminal would not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[server.own_url()], daemon=True).start()
    server.run()


def _qr_code(url: str) -> str:
    """It sets both colours: on a light terminal it would be a negative, which phones misread."""
    import segno

    drawn = io.StringIO()
    segno.make_qr(url, error="l").terminal(drawn, compact=True, border=2)
    lines = drawn.getvalue().splitlines()
    return "\n".join(click.style(line, fg=_WHITE, bg=_BLACK) for line in lines)
