"""A game's review: its graph, and each player's mistakes."""

from starlette.responses import Response

from yacht_solver import Decision, InputError, Move, Review
from yacht_solver.rules.dice import packed
from yacht_web.pages.adviser_state import AdviserState
from yacht_web.pages.board import Board
from yacht_web.pages.card import CardView
from yacht_web.pages.graph import graph_of
from yacht_web.pages.rendering import address, game_address, go_to, page
from yacht_web.routes import Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/games/{game_id}/review")
def review(site: Site, game_id: str, fields: Fields) -> Response:
    game = (saved := site.games.open(game_id)).game
    goal, reviews, problem = fields.get("goal") or None, [], None
    try:
        reviews = site.solver(game.rules).review(game, goal) if game.turns else []
    except InputError as error:
        if goal:
            raise
        problem = str(error)  # The card and the record are still worth having.
    return page(
        "review",
        game_id=game_id,
        game=game,
        date=saved.date,
        is_redated="dated" in fields,
        rules=game.rules,
        reviews=reviews,
        problem=problem,
        graph=graph_of(game, reviews) if reviews else None,
        board=Board(game.rules),
        card_views=[CardView.to_read(name, game.card(name)) for name in game.players],
        in_adviser=_in_adviser,
    )


@routes.add("POST", "/games/{game_id}/date", saves=True)
def mend_date(site: Site, game_id: str, fields: Fields) -> Response:
    site.games.move(game_id, Move("date", date=fields.get("date", "")), None)
    return go_to(address(game_address(game_id, "/review"), dated=1))


def _in_adviser(review: Review, mistake: Decision) -> str:
    state = AdviserState.of(review.name, mistake.cards, mistake.seat, mistake.position, review.goal)
    choice = mistake.played.choice
    state.played_there = choice if isinstance(choice, str) else packed(choice) or "none"
    return state.address
