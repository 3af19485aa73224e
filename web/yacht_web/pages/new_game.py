"""Joining a game that is under way, or starting one."""

from contextlib import suppress

from starlette.responses import Response

from yacht_solver import Game, InputError, Rules
from yacht_solver.analysis.opponents import opponents
from yacht_solver.game.strategy import Strategy
from yacht_solver.scorekeeping import backup
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_web.api_types import NewGame
from yacht_web.errors import StatusError
from yacht_web.pages.rendering import address, game_address, go_to, page
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.site import Site

routes = Routes()

_LIKE_THE_APPS = {
    "casual": "Casual",
    "greedy": "Beginner",
    "random": "Beginner",
    "learned": "expected",
}


@routes.add("GET", "/play")
def play(site: Site, fields: Fields) -> Response:
    """`like` names a game whose players and settings are to be offered again."""
    entries, unread = GameEntry.at_once()
    like = last = site.games.open(fields["like"]).game if "like" in fields else None
    if entries and not like:  # A family keeps its names, and keeps its games in one way.
        with suppress(InputError, StatusError):
            last = site.games.open(entries[0].id).game
    last = last and last.again(0)
    return page(
        site,
        "new_game",
        rules=like.rules if like else site.rules_in(fields),
        presets=site.presets,
        chairs=_chairs(site, last) if last else [],
        names=GameEntry.people(entries),
        has_no_games=not (entries or unread),
        way=(
            "scores" if last is None else last.settings.keeping if last.seed is None else "virtual"
        ),
        hints=last and last.settings.hints,
        goal=last.settings.goal if like and last else None,
        upload_limit=backup.MAX_BYTES,
        reads_workbooks=not site.solves.is_on_a_phone,
        unread=unread,
        unfinished=[entry for entry in entries if not entry.finished],
        deleted=fields.get("deleted"),
    )


@routes.add("POST", "/games/{game_id}/delete", saves=True)
def delete(site: Site, game_id: str, fields: Fields) -> Response:
    site.games.delete(game_id)
    return go_to(
        address("/history" if fields.get("list") == "history" else "/play", deleted=game_id)
    )


@routes.add("POST", "/games/{game_id}/restore", saves=True)
def restore(site: Site, game_id: str) -> Response:
    return go_to(game_address(site.games.restore(game_id).id))


@routes.add("POST", "/games/{game_id}/again", saves=True)
def again(site: Site, game_id: str) -> Response:
    return go_to(game_address(site.games.again(game_id).id))


@routes.add("POST", "/games", saves=True, max_body=MAX_UPLOAD)
def start(site: Site, fields: Fields) -> Response:
    rules = site.rules(fields.get("rules"))
    players, kinds = _seating(fields)
    computers = {name: _strategy_of(site, rules, kind) for name, kind in kinds.items()}
    way = fields.get("way") or fields.get("dice", "real")
    asked = NewGame(
        players=players,
        computers=computers,
        virtual=way == "virtual",
        keeping="every-roll" if way in ("real", "virtual") else way,
        seed=fields.number("seed"),
        hints=fields.get("hints") or "always",
        goal=goal_in(fields, rules, players),
        roll_off="roll_off" in fields,
    )
    return go_to(game_address(site.games.start(asked.game(rules)).id))


def goal_in(fields: Fields, rules: Rules, players: list[str]) -> str | None:
    goal = fields.get("goal")
    if goal == "target":
        return _target(fields)
    if goal != "best":
        return goal
    if len(players) > 1:
        raise InputError("A personal best is for playing alone. Choose to play for the win.")
    best = personal_best(rules, players[0])
    return "expected" if best is None else f"target:{best + 1}"


def _strategy_of(site: Site, rules: Rules, kind: str) -> str:
    """What a robot with a plain name gives away depends on the rules."""
    if not kind[0].isupper():
        return kind

    def strategy() -> str:
        solver = site.solver(rules)
        named = next((each for each in opponents(solver.cache) if each.name == kind), None)
        if not (named and named.strategy.startswith("casual") and solver.solution.goes_by_table):
            return named.strategy if named else kind
        from yacht_solver.analysis.casual import Careless

        loss = Careless.nearest_loss(solver.solution, int(named.loss or 1))
        return f"casual:{loss}" if loss else "random"

    return site.solves.run(strategy)


def _chairs(site: Site, game: Game) -> list[tuple[str, str]]:
    """List each player's name, and the kind of robot that is most like them, if they are one."""
    kinds = {}
    for name, text in game.computers.items():
        strategy = Strategy.parse(text)
        kinds[name] = _LIKE_THE_APPS.get(strategy.kind, strategy.kind)
        if loss := strategy.loss:
            with suppress(InputError), site.solves.only_if_quick():
                casual = opponents(site.solver(game.rules).cache)[:3]
                kinds[name] = min(casual, key=lambda each: abs((each.loss or 0) - loss)).name
    return [(name, kinds.get(name, "")) for name in game.players]


def _target(fields: Fields) -> str:
    if (target := fields.number("target")) is None:
        raise InputError("The score to reach is missing. Type it in.")
    return f"target:{target}"


def _seating(fields: Fields) -> tuple[list[str], dict[str, str]]:
    """A blank row is an empty chair, unless a computer sits in it."""
    players, computers = list[str](), dict[str, str]()
    for typed, kind in zip(fields.getlist("name"), fields.getlist("kind"), strict=False):
        name = typed.strip()
        if kind:
            name = name or (f"Robot {len(computers) + 1}" if computers else "Robot")
            computers[name] = _target(fields) if kind == "target" else kind
        if name:
            players.append(name)
    if not players:
        raise InputError("Nobody is playing. Type a name.")
    return players, computers
