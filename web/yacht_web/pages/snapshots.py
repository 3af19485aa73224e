"""A position in the adviser as an address, to share or to begin a draft from.

    card    one for each player, from the reader round the table: `numbers_of` it, between commas;
            or "short", the four `totals_of` it, and its open boxes
    name    likewise; a blank stands for the usual one
    seat    how many of the rivals sit before the reader
    dice    fewer than a whole roll are the kept ones; with them go `roll`, `announced` and `whole`
    goal    "target", with its `target`; or "win"

Addresses that 0.4.0 made have each `rival` in short, and the `steps` that were taken since.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import quote, unquote

from yacht_solver import Game, InputError, Move, Position, Rules, Scorecard
from yacht_solver.game.corrections import Pad
from yacht_solver.game.game import Step
from yacht_solver.game.mid_turn import at_roll
from yacht_solver.game.move import ACTIONS
from yacht_solver.game.scorecard import TOTALS, card_of_numbers, numbers_of, totals_of
from yacht_solver.game.seating import check_count
from yacht_solver.game.strategy import Strategy
from yacht_solver.rules.dice import packed
from yacht_web import drafts
from yacht_web.moves import move_of
from yacht_web.pages.rendering import address, labelled
from yacht_web.pages.rivals import card_in_short
from yacht_web.routes import Fields, number_in
from yacht_web.site import Site, rules_text

_SHORT = "short,"
_MAX_STEPS = 1000
_STEPS = ("roll", "keep", "announce", "score", "write", "fix", "swap", "clear", "spare")
_NOT_IN_A_STEP = ("player", "to", "final", "served")


def snapshot(
    cards: Sequence[Scorecard],
    names: Sequence[str],
    seat: int,
    at: Position | None,
    goal: Strategy,
    /,
    **others: object,
) -> str:
    """Make the address for the player in this `seat`. The cards and names are in seat order."""
    texts = [_card_text(card) for card in (*cards[seat:], *cards[:seat])]
    names = [*names[seat:], *names[:seat]]
    names = [name * (name != drafts.default_name(names[:n])) for n, name in enumerate(names)]
    fields: dict[str, object] = {
        "rules": rules_text(cards[0].rules),
        "dice": at and packed(at.dice),
        "roll": at.roll if at and at.roll > 1 else None,
        "announced": at and at.announced,
        "whole": 1 if at and at.is_whole else None,
        "card": texts if texts[1:] else texts[0],
        "goal": "win" if goal.needs_rivals and texts[1:] else "target" * (goal.kind == "target"),
        "target": goal.target,
        "seat": seat if texts[1:] else None,
        "name": names if any(names) else None,
    }
    return address("/", **fields | others)


def snapshot_of(game: Game, **others: object) -> str:
    """Make the address for whoever is to move in a game at the table."""
    goal, at = (
        Strategy.parse(game.settings.goal or "expected"),
        game.position if game.dice else None,
    )
    return snapshot(game.cards_in_play, game.in_play, game.seat_in_play, at, goal, **others)


def snapshot_of_draft(game: Game) -> str:
    order, others = drafts.order_of_play(game), dict[str, object]()
    if game.keeps and not game.dice:
        others = {"dice": packed(game.kept), "roll": len(game.keeps) + 1}
        others["announced"] = game.announced
    if not drafts.known_order(game):
        others["seat"] = None
    cards, names = [game.cards[seat] for seat in order], [game.players[seat] for seat in order]
    goal, at = Strategy.parse(drafts.goal_of(game)), game.position if game.dice else None
    return snapshot(cards, names, order.index(0), at, goal, **others)


def draft_in(site: Site, fields: Fields) -> tuple[Game, list[Step]]:
    """Read the draft that an address begins with, and any steps that it takes from there."""
    rules = site.rules_in(fields)
    with labelled(rules):
        start = _at_its_dice(_seated(rules, fields), fields)
        steps = list(_steps(start, fields))
    game = steps[-1].after if steps else start
    if rivals := fields.getlist("rival"):  # These are as they stood after the steps.
        steps.append(Step(game, Move("card", player=drafts.default_name(game.players)), game))
        game = _in_order(_with_rivals(game, rivals), fields)
        steps[-1] = steps[-1]._replace(after=game)
    last = with_goal(site, game, fields)
    return (start, [*steps[:-1], steps[-1]._replace(after=last)]) if steps else (last, [])


def with_goal(site: Site, game: Game, fields: Fields) -> Game:
    """The win needs a rival, and a target needs a score, so either may get one."""
    goal, card = fields.get("goal") or "expected", game.cards[0]
    if goal not in ("expected", "target", "win"):
        raise InputError("This address has no such goal. Use expected, target or win.")
    if goal == "win" and not game.players[1:]:
        return drafts.played(game, Move("join", player=drafts.default_name(game.players)))
    if goal != "target":
        return game.with_settings(goal=goal)
    if (target := fields.number("target")) is None:
        worth = (card.total or 0) + 20.0 * card.open_count
        with suppress(InputError), site.solves.only_if_quick():
            worth = site.solver(game.rules).value(card)
        target = max(int(worth) // 10 + 1, 1) * 10
    return game.with_settings(goal=Strategy.reaching(target))


def _seated(rules: Rules, fields: Fields) -> Game:
    texts, given = fields.getlist("card") or [""], fields.getlist("name")
    check_count(len(texts) + len(fields.getlist("rival")))
    names = list[str]()
    for name in [*given, *[""] * len(texts)][: len(texts)]:
        names.append(name if name.strip() and name not in names else drafts.default_name(names))
    cards = {name: _card_in(rules, text) for name, text in zip(names, texts, strict=True)}
    return _in_order(drafts.new_draft(rules, cards), fields)


def _in_order(game: Game, fields: Fields) -> Game:
    seats, before = tuple(range(len(game.players))), fields.number("seat")
    if before is None or not 0 <= before < len(seats) > 1:
        return game
    return game.with_settings(order=seats[-before:] + seats[:-before])


def _at_its_dice(game: Game, fields: Fields) -> Game:
    rules, card, dice = game.rules, game.cards[0], fields.get("dice", "")
    is_kept = len(dice) < rules.dice and set(dice) <= set("123456")
    faces = tuple(map(int, dice)) if is_kept else rules.parse_dice(dice)
    roll = rules.parse_roll(fields.number("roll"), None, spare=card.spare or 0)
    if card.is_full:
        return game
    return at_roll(game, roll, faces, fields.get("announced"), "whole" in fields)


def _card_in(rules: Rules, text: str) -> Scorecard:
    """Blanks at the end of a card's numbers may be left out."""
    if text.startswith(_SHORT):
        parts = [*text.removeprefix(_SHORT).split(","), "", "", ""]
        totals = dict(zip(TOTALS, map(number_in, parts), strict=False))
        return card_in_short(rules, [unquote(box) for box in parts[4:] if box], totals)
    numbers, count = list(map(number_in, text.split(","))), len(rules.cells) + len(rules.columns)
    if len(numbers) > count + 1:
        raise InputError("This address has too many boxes. Check that it is whole.")
    *points, spare = numbers + [None] * (count + 1 - len(numbers))
    return card_of_numbers(rules, [*points, rules.model.start_spare if spare is None else spare])


def _card_text(card: Scorecard) -> str:
    if card.is_short:
        totals = ("" if each is None else str(each) for each in totals_of(card).values())
        return _SHORT + ",".join([*totals, *(quote(box, safe="") for box in card.open_boxes)])
    *numbers, spare = numbers_of(card)
    cells = len(card.rules.cells)
    numbers[cells:] = [bonus or None for bonus in numbers[cells:]]
    numbers.append(spare if card.rules.spare_rolls and card.filled else None)
    return ",".join("" if n is None else str(n) for n in numbers).rstrip(",")


def _with_rivals(game: Game, texts: list[str]) -> Game:
    """One whose totals were unfinished starts empty, and so is said to be behind."""
    for text in texts:
        game = game.seating((*game.players, drafts.default_name(game.players)))
        with suppress(InputError):
            game = Pad(game).with_card(game.players[-1], _card_in(game.rules, _SHORT + text))
    return game


def _steps(game: Game, fields: Fields) -> Iterator[Step]:
    """A step is a move's action and its fields, like "write:ones:3"; or a word, like "new"."""
    steps, you = [each for each in fields.get("steps", "").split(",") if each], game.players[0]
    if len(steps) > _MAX_STEPS:
        raise InputError("This address has too many steps. Start again.")
    for action, *values in (map(unquote, step.split(":")) for step in steps if step != "own"):
        number = number_in("".join(values)) or 0 if action in ("at", "extra") else 0
        if action == "new":
            move, after = Move("restart"), drafts.cleared(game)
        elif action == "at":
            move, after = Move("renumber"), drafts.renumbered(game, number)
        elif action == "extra":
            move, after = Move("bonus"), Pad(game).with_bonus(you, number)
        elif action in _STEPS:
            needs, takes, _ = ACTIONS[action]
            names = [name for name in (*needs, *takes) if name not in _NOT_IN_A_STEP]
            given = dict(zip(names, values, strict=False))
            move = move_of(action, {**given, "player": you, "to": you})
            is_filling_in = action == "write" and game.announced
            after = (
                game.in_turn().play(move).going_on_with(game)
                if is_filling_in
                else drafts.played(game, move)
            )
        else:
            raise InputError("The adviser has no such step. Check that the address is whole.")
        yield Step(game, move, game := after)
