"""A game's review: its graph, and each player's mistakes."""

from contextlib import nullcontext
from functools import partial

from starlette.responses import Response

from yacht_solver import Decision, Game, InputError, Move, Review
from yacht_solver.rules.dice import packed
from yacht_web.pages.board import Board
from yacht_web.pages.card import cards_to_read
from yacht_web.pages.graph import graph_of
from yacht_web.pages.rendering import address, game_address, go_to, page
from yacht_web.pages.snapshots import snapshot
from yacht_web.routes import Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/games/{game_id}/review")
def review(site: Site, game_id: str, fields: Fields) -> Response:
    game = (saved := site.games.open(game_id)).game
    goal, reviews, problem = fields.get("goal") or None, [], None
    has_dice = any(turn.rolls for turn in game.turns)
    try:
        # With no dice there is only the graph to gain, and that is not worth a wait.
        with nullcontext() if has_dice else site.solves.only_if_quick():
            reviews = site.solver(game.rules).review(game, goal) if game.turns else []
    except InputError as error:
        if goal:
            raise
        problem = str(error)  # The card and the record are still worth having.
    return page(
        site,
        "review",
        game_id=game_id,
        game=game,
        date=saved.date,
        is_redated="dated" in fields,
        rules=game.rules,
        reviews=reviews,
        problem=problem if has_dice else None,
        graph=graph_of(game, reviews) if reviews else None,
        board=Board(game.rules),
        card_views=cards_to_read(zip(game.players, game.cards, strict=True)),
        in_adviser=partial(_in_adviser, game),
    )


@routes.add("POST", "/games/{game_id}/date", saves=True)
def mend_date(site: Site, game_id: str, fields: Fields) -> Response:
    site.games.move(game_id, Move("date", date=fields.get("date", "")), None)
    return go_to(address(game_address(game_id, "/review"), dated=1))


def _in_adviser(game: Game, review: Review, mistake: Decision) -> str:
    cards, choice = mistake.cards, mistake.played.choice
    names = list(game.players) if len(cards) == len(game.players) else [""] * len(cards)
    names[mistake.seat] = review.name
    played = choice if isinstance(choice, str) else packed(choice) or "none"
    return snapshot(cards, names, mistake.seat, mistake.position, review.goal, played=played)
