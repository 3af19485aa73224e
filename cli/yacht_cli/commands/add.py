"""`yacht add`"""

from pathlib import Path

import click

from yacht_cli.flags import json_flag, read_sheet, rules_flag, spare_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, shell_word, wrapped
from yacht_solver import InputError, Move
from yacht_solver.scorekeeping import backup, store
from yacht_solver.scorekeeping.backup import GameFile
from yacht_solver.scorekeeping.intake import Intake
from yacht_solver.scorekeeping.results_in_words import added_text
from yacht_solver.scorekeeping.sitting import check_game


@click.command()
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(dir_okay=False),
)
@click.option("--date", metavar="YYYY-MM-DD", help="The day that they were played.")
@spare_flag
@rules_flag
@json_flag
def add(
    files: tuple[str, ...],
    date: str | None,
    spare: tuple[int, ...],
    rules_source: str | None,
    as_json: bool,
) -> None:
    """Save records, score sheets or a zip of games among your games.

    A file that continues or corrects a saved game replaces it. Adding one again changes nothing.
    With --date, a saved game's id will do, to mend its date.

    \b
    Examples:
      yacht add yacht-games.zip
      yacht add sheet.csv --rules kniffel --date 2026-12-24
    """
    reporter = TerminalReporter()
    games = [game for file in files for game in _games_in(file, date, spare, rules_source)]
    added = Intake(games, reporter).take()
    if added.skipped and not added.ids:
        raise InputError(added.skipped[0])
    for cause in added.skipped:
        reporter.warn(f"Skipping {cause}")
    for notice in added.notices:
        reporter.announce(notice)
    if as_json:
        say_json(added)
        return
    say(wrapped(added_text(len(added.added), len(added.updated), len(added.unchanged)), indent=0))
    if len(added.ids) == 1:
        say(f"Review it with: yacht review {shell_word(added.ids[0])}")


def _games_in(
    name: str, date: str | None, spare: tuple[int, ...], rules_source: str | None
) -> list[GameFile]:
    file = str(store.find(name))
    if not Path(file).is_file():
        raise InputError(f"{name!r} is neither a file nor a saved game. Check the name.")
    with Path(file).open("rb") as opened:
        data = opened.read(backup.MAX_BYTES + 1)
    if len(data) <= backup.MAX_BYTES and backup.is_backup(data):
        if date:
            raise InputError(f"The games in {name!r} keep their own dates. Drop --date.")
        try:
            return backup.unpack(data)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
    games = list(read_sheet(file, rules_source).played.values())
    if date is not None:
        games = [game.play(Move("date", date=date)) for game in games]
    if spare:  # Only a pad's last game can be unfinished.
        games[-1] = games[-1].with_spares(spare)
    for game in games:
        check_game(game)
    return [GameFile.of(game, data, Path(file).name if len(games) == 1 else "") for game in games]
