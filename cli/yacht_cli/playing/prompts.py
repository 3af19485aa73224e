"""Asking the players, and reading what they type."""

import re
import sys
from contextlib import suppress

from yacht_cli.terminal import say
from yacht_solver import Game, InputError, Rules
from yacht_solver.figures import shown
from yacht_solver.rules.dice import spaced

HELP = """\
  44126             the roll; after a keep, just the rerolled dice will do
  44, none          the dice to keep
  44 > 456          a keep and the next roll; a whole new roll alone will do too
  fours, fh, 3k     the box to fill; the start of its name will do
  33345 threes      a roll and its box, or its keep, on one line
  final 33345 3s    only the dice that the turn ended with, and their box
  fours 12          a box and its points, with no dice
  ls 40 bonus       the same, for an extra Yahtzee
  ls 40 spare 2     the same, with the spare rolls left, if the rules have them
  Bo: fours 12      a turn out of order
  Enter             take the advice, when it is shown
  hint              the best moves, with the price of each
  card              the scorecards
  fix fours 8       correct an entry; or "fix Ann: fours 8", "fix threes to 3k"
                    it keeps an extra Yahtzee's bonus, unless you add "no bonus"
  fix spare 1       correct the spare rolls that the last turn left
  clear fours       open a box again
  move to Bo        give the last entry to Bo; or "move Ann: fours to Bo"
  join Cy           seat a new player last; "leave Bo" takes one out
  rename Bo to Bob  change a name
  date 2026-12-24   change the day that the game was played
  undo              take back the last step
  quit              stop; the game is saved"""


def help_for(rules: Rules) -> str:
    """The further lines name only cells that these rules have."""
    box, lines = rules.boxes[0].name, [HELP]
    if rules.columns[1:]:
        cell = rules.cells[0].name
        lines.append(f"  {cell:<17} a cell: its box, and its column's name, start, number or x2")
    if any(column.announce for column in rules.columns):
        lines.append(f"  {f'announce {box}':<17} after the first roll, say where the turn will end")
    return "\n".join(lines)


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


def ask(prompt: str, help_text: str = HELP) -> str:
    """Read the next line, with a command under its full name. `help` and `quit` end here."""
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
        say(help_text)


def without_verb(line: str) -> str:
    """Leave just the dice or the box of a line like "keep 44" or "score fours"."""
    if line.lower() == "reroll all":
        return "none"
    return re.sub(r"(?i)^(?:(?:keep|hold|k)(?![a-zà-ÿ]) ?(?=.)|(?:score|fill) )", "", line)


def agrees(question: str) -> bool:
    while True:
        answer = ask(f"{question} [Y/n]> ", "  Type y or n.").lower()
        if answer in ("", "y", "yes", "n", "no"):
            return not answer.startswith("n")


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
