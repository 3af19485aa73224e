"""The JSON API. A handler's annotations and docstring are its entry in `/openapi.json`."""

import asyncio
import time

from yacht_solver import Answer, Game, History, Move, Question, Sheet
from yacht_solver.analysis.answers import ReviewAnswer
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_solver.scorekeeping.sitting import check_game
from yacht_web import api_types as types
from yacht_web.moves import MoveRequest, move_asked
from yacht_web.routes import MAX_UPLOAD, Routes
from yacht_web.site import Notes, Site

routes = Routes()

_LONGEST_WAIT, _LOOK_EVERY = 20, 0.15  # Seconds.


@routes.add("POST", "/api/advise")
def advise(site: Site, body: Question) -> Answer:
    """The price of every move, best first."""
    return site.solvers.answer(body)


@routes.add("POST", "/api/score")
def score(site: Site, body: types.ScoreQuestion) -> types.Payouts:
    """What the dice pay in each box where they may go."""
    rules = site.solvers.rules(body.rules)
    card, hand = body.card(rules), rules.parse_dice(body.dice)
    roll = rules.parse_roll(body.roll, None, default=rules.rolls, spare=card.spare or 0)
    points = card.points(hand, roll)
    bonuses = {box: bonus for box in points if (bonus := card.bonus(box, hand))}
    return types.Payouts(rules.name, hand, points, bonuses)


@routes.add("GET", "/api/rules")
def presets(site: Site) -> types.Presets:
    """The built-in rule sets."""
    return types.Presets([types.Preset.of(rules) for rules in site.presets])


@routes.add("GET", "/api/games")
def games(site: Site) -> types.GameList:
    """The saved games, last played first."""
    return types.GameList(GameEntry.all(Notes(site.solves)))


@routes.add("POST", "/api/games", saves=True)
def start_game(site: Site, body: types.NewGame) -> types.GameState:
    """Start a game."""
    game = body.game(site.solvers.rules(body.rules))
    if (
        game.settings.keeping != "scores" and game.settings.hints != "never"
    ):  # A program will ask for advice next.
        check_game(game)
        site.solves.run(lambda: site.solver(game.rules).value(game.card()))
    return types.GameState.of(site.games.start(game))


@routes.add("POST", "/api/games/import", saves=True, max_body=MAX_UPLOAD)
def import_game(site: Site, body: types.RecordToSave) -> types.GameState:
    """Save a record or a score sheet as a game. Of a pad's games, the last is returned."""
    sheet, notices = _read(site, body)
    games = sheet.played.values()
    *earlier, game = (
        each.play(Move("date", date=body.date)) if body.date else each for each in games
    )
    game = game.with_spares(body.spare) if body.spare else game
    saved, added = site.games.take_in([*earlier, game], body.record.encode())
    state = types.GameState.of(saved)
    state.notices += [*notices, *added.notices]
    return state


@routes.add("GET", "/api/games/{game_id}")
def game_state(site: Site, game_id: str) -> types.GameState:
    """A game as it stands."""
    return types.GameState.of(site.games.open(game_id))


@routes.add("DELETE", "/api/games/{game_id}", saves=True)
def delete_game(site: Site, game_id: str) -> types.Deleted:
    """Take a game out of the lists, the history and the personal bests. Its file is moved aside."""
    site.games.delete(game_id)
    return types.Deleted(game_id)


@routes.add("POST", "/api/games/{game_id}/restore", saves=True)
def restore_game(site: Site, game_id: str) -> types.GameState:
    """Bring back a game that was deleted."""
    return types.GameState.of(site.games.restore(game_id))


@routes.add("POST", "/api/games/{game_id}/again", saves=True)
def play_again(site: Site, game_id: str) -> types.GameState:
    """The evening's next game, which the next player begins. One that is under way is joined."""
    return types.GameState.of(site.games.again(game_id))


@routes.add("POST", "/api/games/{game_id}/moves", saves=True)
def make_move(site: Site, game_id: str, body: MoveRequest | str | list[int]) -> types.GameState:
    """Make a move, and let robots play on. If its `version` is out of date, that is a 409.

    An option from advice is a move as it stands. So is a box's name, or a list of dice to keep.
    """
    if isinstance(body, str | list):
        saved = site.games.open(game_id)
        return types.GameState.of(
            site.games.move(game_id, saved.game.move_for(body), saved.version)
        )
    return types.GameState.of(site.games.move(game_id, move_asked(body), body.version))


@routes.add("GET", "/api/games/{game_id}/version")
async def version(
    site: Site, game_id: str, after: str | None = None, next_game: str | None = None
) -> types.Version:
    """A game's version. While that is still `after`, the answer waits for up to 20 seconds.

    With `next_game`, an id or a blank, it also tells of the next game at this one's table.
    """
    deadline = time.monotonic() + _LONGEST_WAIT
    # Looking at the file also notices moves that are made in a terminal.
    while True:
        now = types.Version(site.games.version(game_id))
        if next_game is not None:
            now.next_game = later.id if (later := site.games.next_after(game_id)) else ""
        is_news = (now.version, now.next_game) != (after, next_game)
        if is_news or time.monotonic() > deadline or site.is_stopping():
            return now
        await asyncio.sleep(_LOOK_EVERY)


@routes.add("GET", "/api/games/{game_id}/advice")
def game_advice(site: Site, game_id: str) -> Answer:
    """Advice on the dice on the table, by the game's goal."""
    game = site.games.open(game_id).game
    return Answer.of(site.games.sitting.advice(game), player=game.player)


@routes.add("GET", "/api/games/{game_id}/outlook")
def game_outlook(site: Site, game_id: str) -> types.GameOutlook:
    """Each card's expected final score, and its chance to win."""
    saved = site.games.open(game_id)
    return types.GameOutlook(saved.version, *site.games.outlook(saved.game))


@routes.add("GET", "/api/games/{game_id}/record")
def game_record(site: Site, game_id: str) -> types.Record:
    """A game's record."""
    return types.Record(site.games.open(game_id).game.to_record())


@routes.add("GET", "/api/games/{game_id}/review")
def game_review(site: Site, game_id: str, goal: str | None = None) -> types.Reviews:
    """Each player's luck and mistakes, by `goal` or else by what was played for."""
    return _reviews(site, site.games.open(game_id).game, goal, [])


@routes.add("POST", "/api/review", max_body=MAX_UPLOAD)
def review(site: Site, body: types.RecordToReview) -> types.Reviews:
    """Review a record without saving it."""
    sheet, notices = _read(site, body)
    return _reviews(site, [*sheet.played.values()][-1], body.goal, notices)


@routes.add("GET", "/api/history")
def history(
    site: Site,
    rules: str | None = None,
    player: str | None = None,
    since: str | None = None,
    until: str | None = None,
    period: str | None = None,
    rank: str | None = None,
) -> History:
    """The saved games, and how each player is doing.

    A `period` is evening, month or year, and players `rank` by wins, points or mean.
    """
    return History.load(
        site.rules(rules) if rules else None,
        player,
        solvers=site.solvers,
        reporter=Notes(site.solves),
        since=since,
        until=until,
        period=period,
        rank=rank or "wins",
    )


def _read(site: Site, given: types.Record) -> tuple[Sheet, list[str]]:
    notes, rules = Notes(site.solves), site.solvers.rules(given.rules)
    return Sheet.from_bytes(given.record.encode(), default_rules=rules, reporter=notes), notes.lines


def _reviews(site: Site, game: Game, goal: str | None, notices: list[str]) -> types.Reviews:
    reviews = site.solver(game.rules).review(game, goal)
    return types.Reviews(game.rules.name, [ReviewAnswer.of(each) for each in reviews], notices)
