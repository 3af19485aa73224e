"""A game's review: its graph, and each player's mistakes."""

from starlette.responses import Response

from yacht_solver import Decision, Review, Solver
from yacht_web.pages.board import Board
from yacht_web.pages.card import Column
from yacht_web.pages.graph import graph_of
from yacht_web.pages.rendering import page
from yacht_web.pages.spot import Spot
from yacht_web.routes import Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/games/{game_id}/review")
def review(site: Site, game_id: str, fields: Fields) -> Response:
    game = site.games.open(game_id).game
    if (goal := fields.get("goal") or None) == "win":
        Solver.check_reach(*game.starts)
    reviews = site.solver(game.rules).review(game, goal)
    return page(
        "review",
        game_id=game_id,
        game=game,
        rules=game.rules,
        reviews=reviews,
        graph=graph_of(game, reviews),
        board=Board(game.rules),
        columns=[Column.to_read(name, game.card(name)) for name in game.players],
        in_adviser=_in_adviser,
    )


def _in_adviser(review: Review, mistake: Decision) -> str:
    return Spot.of(review.name, mistake.cards, mistake.seat, mistake.position, review.goal).address
