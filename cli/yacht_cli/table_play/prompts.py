"""Asking the players, and reading what they type."""

import re
import sys
from contextlib import suppress

from yacht_cli.terminal import say
from yacht_solver import Game, InputError, Rules
from yacht_solver.phrases import shown, spaced

HELP = """\
  44126          the roll; after a keep, just the rerolled dice will do
  44, none       the dice to keep
  fours, fh, 3k  the box to fill; the start of its name will do
  fours 12       a box and its points, with no dice
  ls 40 bonus    the same, for an extra Yahtzee
  Enter          take the advice, when it is shown
  hint           the best moves, with the price of each
  card           the scorecards
  fix fours 8    correct an entry; or "fix Ann: fours 8", "fix 4s to 5s 10"
  undo           take back the last step
  quit           stop; the game is saved"""

_COMMANDS = {
    **dict.fromkeys(("help", "h", "?"), "help"),
    **dict.fromkeys(("undo", "u"), "undo"),
    **dict.fromkeys(("quit", "q", "exit"), "quit"),
    **dict.fromkeys(("hint", "advice"), "hint"),
    "card": "card",
}


class QuitError(Exception):
    """The players stop for now."""


class _UndoError(Exception):
    pass


def ask(prompt: str) -> str:
    """The next line, with a command under its full name. `help` and `quit` end here."""
    while True:
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it turns on line editing)
        try:
            line = " ".join(input(shown(prompt)).split())
        except EOFError:
            say()
            raise QuitError from None
        if not sys.stdin.isatty():
            say(line)
        line = _COMMANDS.get(line.lower(), line)
        if line == "quit":
            raise QuitError
        if line != "help":
            return line
        say(HELP)


def parse_entry(rules: Rules, text: str) -> tuple[str, int | None, bool]:
    """A box, its points if given, and whether an extra Yahtzee is claimed."""
    found = re.fullmatch(r"(.+?)(?:[ =:]+(\d{1,9}|-|x))?( bonus)?", text[:300], re.IGNORECASE)
    box, points, bonus = found.groups() if found else (text, None, None)
    number = None if points is None else int(points) if points.isdecimal() else 0
    return rules.box(box).name, number, bool(bonus)


def corrected(game: Game, text: str) -> Game:
    """Apply what follows "fix". The name may be left out if only one person filled that box."""
    name, _, entry = (part.strip() for part in text.rpartition(":"))
    for player in game.players:
        if not name and entry.casefold().startswith(f"{player.casefold()} "):
            name, entry = player, entry[len(player) :].strip()
    old, _, new = entry.rpartition(" to ")
    box, points, extra = parse_entry(game.rules, new) if new else ("", None, False)
    if points is None:
        raise InputError('Say the box and its right points, like "fix fours 8".')
    old = game.rules.box(old or box).name
    if not name:
        people = [player for player in game.players if player not in game.computers]
        holders = [player for player in people if old in game.card(player).filled]
        if len(holders) > 1:
            raise InputError(
                f'Several players have filled {old}. Say who: "fix {holders[0]}: {entry}".'
            )
        name = holders[0] if holders else game.player
    return game.correct(name, old, points, new_box=box, extra_yahtzee=extra)


def roll_off(game: Game) -> Game:
    def roll(name: str, virtual: tuple[int, ...]) -> tuple[int, ...]:
        dice = virtual if game.seed is not None or name in game.computers else None
        while dice is None:
            line = ask(f"{name}, your roll> ")
            if line == "undo":
                raise _UndoError
            try:
                dice = game.rules.parse_dice(line)
            except InputError as error:
                say(f"  {error}", "red")
        say(f"  {shown(name)} rolls {spaced(dice)}, which makes {sum(dice)}.")
        return dice

    while True:
        say("The highest roll starts.")
        with suppress(_UndoError):
            game = game.roll_off(roll)
            say(f"{shown(game.player)} starts.")
            return game
