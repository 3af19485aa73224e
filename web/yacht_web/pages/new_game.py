"""Joining a game that is under way, or starting one."""

from starlette.responses import Response

from yacht_solver import GameEntry, InputError, Rules, SavedGame
from yacht_web.api_types import NewGame
from yacht_web.pages.rendering import game_address, go_to, page
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.site import Notes, Site

routes = Routes()

_UNFINISHED_SHOWN = 3


@routes.add("GET", "/play")
def play(site: Site, fields: Fields) -> Response:
    """`like` names a game whose players and settings are to be offered again."""
    like = site.games.open(fields["like"]).game if "like" in fields else None
    unfinished = [entry for entry in GameEntry.all(Notes(site.solves)) if not entry.finished]
    return page(
        "new_game",
        rules=like.rules if like else site.rules(fields.get("rules")),
        presets=site.presets,
        like=like,
        upload_limit=MAX_UPLOAD,
        unfinished=unfinished[:_UNFINISHED_SHOWN],
    )


@routes.add("POST", "/games", saves=True)
def start(site: Site, fields: Fields) -> Response:
    rules = site.rules(fields.get("rules"))
    players, computers = _seating(fields)
    asked = NewGame(
        players=players,
        computers=computers,
        virtual=fields.get("dice") == "virtual",
        seed=fields.number("seed"),
        hints=fields.get("hints"),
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
    best = SavedGame.personal_best(rules, players[0])
    return "expected" if best is None else f"target:{best + 1}"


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
