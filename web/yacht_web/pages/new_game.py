"""Joining a game that is under way, or starting one."""

from contextlib import suppress

from starlette.responses import Response

from yacht_solver import InputError, Rules
from yacht_solver.analysis.opponents import opponents
from yacht_solver.scorekeeping import backup
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_web.api_types import NewGame
from yacht_web.errors import StatusError
from yacht_web.pages.rendering import address, game_address, go_to, page
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/play")
def play(site: Site, fields: Fields) -> Response:
    """`like` names a game whose players and settings are to be offered again."""
    entries, unread = GameEntry.at_once()
    like = site.games.open(fields["like"]).game if "like" in fields else None
    last = like
    if entries and not like:  # A family keeps its games in one way.
        with suppress(InputError, StatusError):
            last = site.games.open(entries[0].id).game
    return page(
        "new_game",
        rules=like.rules if like else site.rules_in(fields),
        presets=site.presets,
        like=like,
        has_no_games=not (entries or unread),
        robots={name: _kind_of(site, like.rules, each) for name, each in like.computers.items()}
        if like
        else {},
        way=(
            "scores" if last is None else last.settings.keeping if last.seed is None else "virtual"
        ),
        hints=last and last.settings.hints,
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
    named = site.solves.run(lambda: opponents(site.solver(rules).cache))
    return next((each.strategy for each in named if each.name == kind), kind)


def _kind_of(site: Site, rules: Rules, strategy: str) -> str:
    if strategy.startswith("casual:"):
        named = opponents(site.solver(rules).cache)
        return next((each.name for each in named if each.strategy == strategy), strategy)
    return strategy.partition(":")[0]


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
