"""`yacht serve`"""

import threading
import webbrowser

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, tell


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8166,
    metavar="N",
    help="0 picks a free one.  [default: 8166]",
)
@click.option("--lan", is_flag=True, help="Let phones on this network in, by a link and a QR code.")
@click.option("--no-open", "stays_shut", is_flag=True, help="Don't open a browser.")
@rules_flag
@json_flag
def serve(port: int, lan: bool, stays_shut: bool, rules_source: str | None, as_json: bool) -> None:
    """Open the adviser, the table and the coach in a browser. Ctrl-C stops it.

    \b
    Examples:
      yacht serve
      yacht serve --lan --rules yatzy
    """
    from yacht_web import Server

    server = Server(load_rules(rules_source), port, lan, TerminalReporter())
    if lan and not server.is_on_a_network:
        tell("Warning: This computer is on no network. Join the phones' Wi-Fi, and start again.")
    if as_json:
        say_json({"url": server.url} | ({"token": server.token} if lan else {}))
    elif lan:
        import segno

        segno.make_qr(server.url, error="l").terminal(compact=True, border=2)
        say(f"Scan this with each phone, or open:\n{server.url}")
        say("Anyone with that link can play and see the saved games. Ctrl-C stops the server.")
    else:
        say(f"The app is at {server.url}\nFor phones, start it with --lan. Ctrl-C stops it.")
    if not stays_shut:  # A browser in the terminal would not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.run()
