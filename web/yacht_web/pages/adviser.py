"""The adviser: tap in the dice and the card, and see the best move.

Its address is a snapshot. With a `draft` too, it is that draft, which the first tap begins there.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from starlette.responses import Response

from yacht_solver import (
    Advice,
    Game,
    InputError,
    Language,
    Move,
    Option,
    SavedGame,
    Sitting,
    Solver,
)
from yacht_solver.chances.odds import Standings
from yacht_solver.game.corrections import Pad
from yacht_solver.game.mid_turn import at_roll
from yacht_solver.game.scorecard import TOTALS
from yacht_solver.game.seating import MAX_PLAYERS
from yacht_solver.game.strategy import AVERAGE, Strategy
from yacht_solver.language import said
from yacht_solver.rules import abilities
from yacht_solver.scorekeeping.drafts import draft_path, saved_as
from yacht_web import drafts
from yacht_web.errors import StatusError
from yacht_web.pages.board import EXPLAINED, Board
from yacht_web.pages.card import CardView
from yacht_web.pages.history import history_after
from yacht_web.pages.rendering import address, game_address, go_to, page
from yacht_web.pages.rivals import card_in_short
from yacht_web.pages.snapshots import draft_in, snapshot_of_draft, with_goal
from yacht_web.pages.taps import News, board_of, move_tapped, tapped
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.site import Site

routes = Routes()

Change = Callable[[Game], Game]


@routes.add("GET", "/")
def adviser(site: Site, fields: Fields) -> Response:
    if draft_id := fields.get("draft"):
        if game_id := saved_as(draft_id):
            return _on_to(site, game_id)
        if draft_path(draft_id).exists():  # If a tap is still beginning it, this waits for that.
            saved = site.games.draft(draft_id, lambda: draft_in(site, fields))
            return _page(site, saved.game, draft_id, saved)
    start, steps = draft_in(site, fields)
    game = steps[-1].after if steps else start
    return _page(site, game, draft_id, played_there=fields.get("played"))


@routes.add("POST", "/", saves=True, max_body=MAX_UPLOAD)
def tap(site: Site, fields: Fields) -> Response:
    draft_id = _begun(site, fields).id
    saved, news = tapped(site, draft_id, fields, partial(_move_in, site, fields))
    return site.solves.run(lambda: _page(site, saved.game, draft_id, saved, news))


@routes.add("POST", "/adviser/save", saves=True, max_body=MAX_UPLOAD)
def save(site: Site, fields: Fields) -> Response:
    def as_a_game(game: Game) -> Game:
        name = fields.get("player", "").strip() or game.players[0]
        game = game.with_names([name, *game.players[1:]])
        game = game.seating([name, *(n for n in game.players[1:] if game.card(n).filled_count)])
        return drafts.at_a_table(game.with_settings(goal=drafts.goal_of(game)))

    if game_id := saved_as(fields.get("draft", "")):
        return _on_to(site, game_id)
    saved, added = site.games.save_draft(_begun(site, fields).id, as_a_game)
    return go_to(history_after(added)) if added.notices else _on_to(site, saved.id)


def _on_to(site: Site, game_id: str) -> Response:
    """Every tab that showed the draft goes here. A deleted game's page offers to bring it back."""
    with suppress(InputError, StatusError):
        if site.games.open(game_id).game.is_over:
            return go_to(game_address(game_id, "/review"))
    return go_to(game_address(game_id))


def _begun(site: Site, fields: Fields) -> SavedGame:
    """The snapshot comes as one field, since its own have the names of a tap's."""
    snapshot = Fields(fields.get("from", ""))
    return site.games.draft(fields.get("draft", ""), lambda: draft_in(site, snapshot))


def _move_in(site: Site, fields: Fields, game: Game) -> tuple[Move, Change]:
    """Name the move that a tap makes, and say how it is made."""
    do, seat = fields.get("do"), min(fields.number("seat") or 0, len(game.players) - 1)
    player, newcomer = game.players[seat], drafts.default_name(game.players)
    if "goal" in fields:
        return Move("join", player=newcomer), lambda game: with_goal(site, game, fields)
    if roll := fields.number("at"):
        is_new = fields.get("dice") == "new"
        return Move("renumber"), lambda game: drafts.renumbered(
            at_roll(game, 2, announced=game.announced) if is_new else game, roll
        )
    if (bonus := fields.number("extra")) is not None:
        return Move("bonus"), lambda game: Pad(game).with_bonus(player, bonus)
    if do == "clear-card":
        return Move("restart"), drafts.cleared
    if do == "order":
        return Move("order"), lambda game: drafts.with_place(game, seat, "before" in fields)
    if do == "card":
        totals = {name: fields.number(name) for name in TOTALS}
        card = card_in_short(game.rules, fields.getlist("open"), totals)
        return Move("card", player=player), lambda game: Pad(game).with_card(player, card)
    named = [("player", newcomer if fields.get("action") == "join" else player)]
    move = move_tapped(Fields([*named, *fields.multi_items()]), game)
    play = Game.play if fields.get("ends_turn") == "true" else drafts.played
    return move, lambda game: play(game, move)


def _page(
    site: Site,
    game: Game,
    draft_id: str | None,
    saved: SavedGame | None = None,
    news: News | None = None,
    played_there: str | None = None,
) -> Response:
    rules, you, own = game.rules, game.players[0], game.cards[0]
    goal, board = Strategy.parse(drafts.goal_of(game)), Board.of(game)
    lag = drafts.lag_in(game) if goal.needs_rivals else drafts.Lag([], False)
    worth, chance = 0.0, None

    def answer(sitting: Sitting) -> Advice | None:
        nonlocal worth, chance
        solver = sitting.solvers.solver(rules)
        worth, usable = solver.value(own), AVERAGE if any(lag) else goal
        if game.dice:
            return _advice(solver, game, usable)
        chance = None if game.keeps or own.is_full else _chance(solver, game, usable)
        return None

    with site.solves.not_waiting_for_the_bonus():
        board.ask(site.games.sitting, game, answer)
    rivals = game.players[1:] if goal.needs_rivals else ()
    order = drafts.order_of_play(game)
    return page(
        site,
        "adviser",
        **board_of(game, saved, news),
        snapshot=snapshot_of_draft(game),
        draft=draft_id and address("/", draft=draft_id),
        summary=_summary(game),
        board=board,
        card_views=_card_views(game, board, rivals, lag),
        goal=goal,
        lag=lag,
        rivals={seat: order.index(seat) < order.index(0) for seat in range(1, len(rivals) + 1)},
        worth=worth,
        chance=chance,
        played_there=_option_played(board, played_there),
        own_name="" if you == drafts.default_name([]) else you,
        takes_short_cards=abilities.can(rules.model, "short cards"),
        may_add_rival=len(game.players) < MAX_PLAYERS,
        local_game=site.rules(Language.now().game),
    )


def _card_views(
    game: Game, board: Board, rivals: tuple[str, ...], lag: drafts.Lag
) -> list[CardView]:
    """The card can be filled in while dice are in the tray, so their offers stand beside it."""
    own, *others = (CardView.to_write(game, name) for name in (game.players[0], *rivals))
    for view in (own, *others):
        view.is_next, view.has_offers, view.pays = view.name in lag.rivals, False, {}
    own.extras = Pad(game).possible_bonuses(own.name)
    own.pays = {box: str(move.points) for box, move in board.offers.items()}
    offers = CardView.to_read(said("This roll"), own.card, len(game.players), has_offers=True)
    offers.has_totals = False
    return [own, offers, *others]


def _advice(solver: Solver, game: Game, goal: Strategy) -> Advice:
    at, table = game.position, drafts.at_a_table(game)
    return solver.advise(
        at.dice,
        at.roll,
        card=at.card,
        goal=goal,
        opponents=table.opponents() if goal.needs_rivals else None,
        seat=table.seat if goal.needs_rivals else None,
        explain=EXPLAINED,
        announced=at.announced,
        whole=at.is_whole,
    )


def _chance(solver: Solver, game: Game, goal: Strategy) -> Standings | None:
    """Find the player's own chance before they roll."""
    if not goal.is_chance:
        return None
    odds = solver.cache.odds
    if goal.target is not None:
        return odds.of_target(game.cards[0], goal.target)
    chances, exact = odds.in_game(table := drafts.at_a_table(game))
    return Standings((chances[table.players.index(game.players[0])],), exact)


def _option_played(board: Board, choice: str | None) -> Option | None:
    with suppress(InputError):
        if choice and board.advice and board.position:
            return board.advice.find(board.position.action(choice).choice)
    return None


def _summary(game: Game) -> str:
    """Name a draft for the device's list. One with nothing on its cards is not listed."""
    scores = [f"{name} {game.card(name).total}" for name in game.players]
    return " · ".join(scores) if any(card.filled_count for card in game.cards) else ""
