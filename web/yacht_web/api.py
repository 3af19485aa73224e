"""The JSON API. A handler's annotations and docstring are its entry in `/openapi.json`."""

import asyncio
import time

from yacht_solver import Answer, Game, GameEntry, History, Question, ReviewAnswer
from yacht_web import api_types as types
from yacht_web.moves import Move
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
    keys = types.Preset.__struct_fields__
    return types.Presets([types.Preset(*(getattr(r, key) for key in keys)) for r in site.presets])


@routes.add("GET", "/api/games")
def games(site: Site) -> types.GameList:
    """The saved games, last played first."""
    return types.GameList(GameEntry.all(Notes(site.solves)))


@routes.add("POST", "/api/games", saves=True)
def start_game(site: Site, body: types.NewGame) -> types.GameState:
    """Start a game."""
    return types.GameState.of(site.games.start(body.game(site.solvers.rules(body.rules))))


@routes.add("POST", "/api/games/import", saves=True, max_body=MAX_UPLOAD)
def import_game(site: Site, body: types.RecordToSave) -> types.GameState:
    """Save a record or a score sheet as a game."""
    game, notices = _read(site, body)
    state = types.GameState.of(
        site.games.take_in(game.with_spares(body.spare) if body.spare else game)
    )
    state.notices += notices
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


@routes.add("POST", "/api/games/{game_id}/moves", saves=True)
def make_move(site: Site, game_id: str, body: Move) -> types.GameState:
    """Make a move; then computer players move and virtual dice roll. A stale one is a 409."""
    return types.GameState.of(site.games.move(game_id, body))


@routes.add("GET", "/api/games/{game_id}/version")
async def version(site: Site, game_id: str, after: str | None = None) -> types.Version:
    """A game's version. While that is still `after`, the answer waits for up to 20 seconds."""
    deadline = time.monotonic() + _LONGEST_WAIT
    # Looking at the file also notices moves that are made in a terminal.
    while (now := site.games.version(game_id)) == after and time.monotonic() < deadline:
        if site.is_stopping():
            break
        await asyncio.sleep(_LOOK_EVERY)
    return types.Version(now)


@routes.add("GET", "/api/games/{game_id}/advice")
def game_advice(site: Site, game_id: str) -> Answer:
    """Advice on the dice on the table, by the game's goal."""
    game = site.games.open(game_id).game
    return Answer.of(site.games.advice(game), player=game.player)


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
    game, notices = _read(site, body)
    return _reviews(site, game, body.goal, notices)


@routes.add("GET", "/api/history")
def history(site: Site, rules: str | None = None, player: str | None = None) -> History:
    """The saved games, and how each player is doing."""
    only = site.rules(rules) if rules else None
    return History.load(only, player, solvers=site.solvers, reporter=Notes(site.solves))


def _read(site: Site, given: types.Record) -> tuple[Game, list[str]]:
    notes, rules = Notes(site.solves), site.solvers.rules(given.rules)
    return Game.from_bytes(given.record.encode(), default_rules=rules, reporter=notes), notes.lines


def _reviews(site: Site, game: Game, goal: str | None, notices: list[str]) -> types.Reviews:
    reviews = site.solver(game.rules).review(game, goal)
    return types.Reviews(game.rules.name, [ReviewAnswer.of(each) for each in reviews], notices)
