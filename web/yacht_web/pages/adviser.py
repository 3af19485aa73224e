"""The adviser: tap in the dice and the card, and see the best move."""

from contextlib import suppress

from starlette.responses import Response

from yacht_solver import Advice, InputError, KeepAction, Position, Scorecard, Solver
from yacht_web.pages.board import EXPLAINED, Board, Column, action_in
from yacht_web.pages.rendering import go_to, page
from yacht_web.pages.spot import MAX_CARDS, Spot, entries_of
from yacht_web.routes import Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/")
def adviser(site: Site, fields: Fields) -> Response:
    spot, problem = Spot.read(site, fields), None
    rules, is_rolled = spot.rules, len(spot.dice) == spot.rules.dice
    board = Board(rules, kept=spot.faces)
    columns = [
        _column(spot, number) for number in range(len(spot.cards) if spot.goal == "win" else 1)
    ]
    try:
        cards = [spot.card(number) for number in range(len(columns))]
        rules.parse_roll(spot.roll, None, spare=cards[0].spare or 0)
        if is_rolled and not cards[0].is_full:
            board.position = Position(cards[0], spot.faces, spot.roll)
            board.advice = _advice(site, spot, cards)
    except InputError as error:
        problem = str(error)
    return page(
        "adviser",
        spot=spot,
        rules=rules,
        board=board,
        columns=[columns[0], Column(name="Roll", has_offers=True), *columns[1:]],
        problem=problem,
        may_add_rival=len(columns) < MAX_CARDS,
    )


@routes.add("GET", "/adviser")
def change(site: Site, fields: Fields) -> Response:
    """Every tap comes here, and goes on to the address of the position that follows."""
    spot, tapped = Spot.read(site, fields), fields.get("do")
    empty = entries_of(Scorecard(spot.rules))
    if "rolled" in fields:
        spot.dice = "".join(map(str, spot.rules.parse_dice(spot.dice + fields["rolled"])))
    elif tapped == "clear-dice":
        spot.dice = ""
    elif tapped == "clear-card":
        spot.cards, spot.dice, spot.roll = [empty] * len(spot.cards), "", 1
    elif tapped == "add-rival" and len(spot.cards) < MAX_CARDS:
        spot.cards, spot.seat = [*spot.cards, empty], None
    elif tapped == "drop-rival" and len(spot.cards) > 2:
        spot.cards, spot.seat = spot.cards[:-1], None
    elif "box" in fields or "keep" in fields:
        _take_move(spot, fields)
    if spot.goal != "target":
        spot.target = None
    elif spot.target is None:
        expected = site.solver(spot.rules).value(spot.card())
        spot.target = (int(expected) // 10 + 1) * 10
    return go_to(spot.address)


def _take_move(spot: Spot, fields: Fields) -> None:
    position = Position(spot.card(), spot.rules.parse_dice(spot.dice), spot.roll)
    action = action_in(fields, position)
    if isinstance(action, KeepAction):
        spot.dice, spot.roll = "".join(map(str, action.dice)), spot.roll + 1
    elif action:
        spot.cards[0] = entries_of(position.card.fill(action.box, position.dice, position.roll))
        spot.dice, spot.roll = "", 1


def _column(spot: Spot, number: int) -> Column:
    column = Column(
        name=f"Rival {number}" if number else "You",
        entries=spot.filled(number),
        yahtzee_bonus=spot.cards[number][-2] or 0,
        spare=spot.cards[number][-1],
        field=f"card{number}",
    )
    with suppress(InputError):
        column.card = spot.card(number)
    return column


def _advice(site: Site, spot: Spot, cards: list[Scorecard]) -> Advice:
    if spot.goal != "expected":
        Solver.check_reach(cards[0])
    return site.solver(spot.rules).advise(
        spot.faces,
        spot.roll,
        card=cards[0],
        goal=f"target:{spot.target or 0}" if spot.goal == "target" else spot.goal,
        opponents=cards[1:],
        seat=spot.seat,
        explain=EXPLAINED,
    )
