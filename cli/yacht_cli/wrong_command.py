"""What to suggest when the first word is not a command."""

from collections.abc import Sequence
from difflib import get_close_matches

from yacht_cli.terminal import printable, shell_word
from yacht_solver import InputError, Rules
from yacht_solver.rules.dice import faces_in

# Spelling alone would take `solve` for `serve`, and `start` for `stats`.
_OTHER_WORDS = {
    "advise": "advice ask best hint keep move query roll suggest",
    "precompute": "build compute generate learn solve",
    "bench": "benchmark speed time",
    "serve": "app browser gui server web",
    "play": "game new start",
    "play --resume": "continue resume",
    "rules": "presets variants",
    "review": "analyse analyze mistakes",
    "history": "games league leaderboard list",
    "add": "import restore",
    "train": "drill practice practise puzzles quiz",
    "guide": "cheatsheet strategy",
    "stats": "chance distribution odds statistics",
    "simulate": "grade match sim tournament",
    "tables": "cache",
    "--help": "help",
    "--version": "version",
}


def suggestion(words: Sequence[str], commands: Sequence[str]) -> str:
    """Say what is wrong, and give the whole line that was probably meant."""
    first, *rest = words
    if first.startswith("-"):
        fault = f"A command must come before {first!r}."
        command = next((word for word in rest if word in commands), None)
        if command:
            rest.remove(command)
        meant = [command, first, *rest] if command else ["--help"]
    else:
        fault, meant = f"There is no command {first!r}.", _meant(first, rest, commands)
    return printable(f"{fault} Try: yacht {' '.join(map(shell_word, meant))}")


def _meant(first: str, rest: list[str], commands: Sequence[str]) -> list[str]:
    if _are_dice(first):
        return ["advise", first, *rest]
    word, has_dice = first.lower(), bool(rest) and _are_dice(rest[0])
    if word in Rules.presets():
        if rest and rest[0] in commands:
            return [*rest, "--rules", word]
        return ["advise" if has_dice else "play", *rest, "--rules", word]
    known = {each: each for each in commands}
    known |= {
        other: command for command, others in _OTHER_WORDS.items() for other in others.split()
    }
    begun = [each for each in commands if each.startswith(word)]
    close = begun if len(begun) == 1 else get_close_matches(word, known, n=1, cutoff=0.7)
    if not close:
        return ["advise", *rest] if has_dice else ["--help"]
    command = known[close[0]]
    if command.startswith("-"):
        return [*(each for each in rest[:1] if each in commands), command]
    if has_dice and command not in ("score", "stats"):
        return ["advise", *rest]
    return [*command.split(), *rest]


def _are_dice(word: str) -> bool:
    try:
        return bool(faces_in(word))
    except InputError:
        return word.isdigit()  # A mistyped face is for `advise` to explain.
