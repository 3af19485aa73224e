"""The scorecards of a game, laid out for an 80-column terminal."""

from itertools import chain, zip_longest

from yacht_cli.terminal import clipped, line_width, text_table, width_of, wrapped
from yacht_solver import Box, Evening, Game, Position, Scorecard
from yacht_solver.figures import counted, percent, shown
from yacht_solver.game.column_card import ColumnCard
from yacht_solver.rules.parts import Cell

_OPEN = "."


def scorecards(game: Game, chances: list[float] | None = None) -> str:
    """The two sections stand side by side when they fit."""
    rules, cards, width = game.rules, game.cards, line_width()
    if rules.columns[1:]:
        shares = zip(game.players, chances or (), strict=False)
        wins = ", ".join(f"{shown(name)} {percent(chance, 0)}" for name, chance in shares)
        return _cards_in_columns(game) + (
            f"\n{wrapped(f'Wins (estimate): {wins}')}" if wins else ""
        )
    labels = max(15, *(min(len(box.label), 20) for box in rules.boxes))
    room = max(5, min(12, (width - labels - 3) // len(cards) - 2))
    head = ["", *(clipped(name, room) for name in game.players)]

    def row(box: Box) -> list[str]:
        blanks = ((card, _OPEN if box.name in card.open_boxes else "?") for card in cards)
        held = (str(card.filled.get(box.name, blank)) for card, blank in blanks)
        return [clipped(box.label, 20), *held]

    upper = [row(box) for box in rules.boxes if box.is_upper]
    lower = [row(box) for box in rules.boxes if not box.is_upper]
    if bonus := rules.upper_bonus:
        upper.append(
            [
                "Upper" if bonus.tiers else f"Upper, of {bonus.threshold}",
                *(str(card.upper_total) for card in cards),
            ]
        )
        upper.append(["Bonus (to go)", *(_bonus(card.columns[0]) for card in cards)])
    if rules.difference:
        lower.append(["Difference", *(_difference(card.columns[0]) for card in cards)])
    if any(card.yahtzee_bonus for card in cards):
        lower.append(["Yahtzee bonus", *(str(card.yahtzee_bonus) for card in cards)])
    if rules.spare_rolls:
        upper.append(["Spare rolls", *(str(card.spare) for card in cards)])
    lower.append(["TOTAL", *(str(card.total) for card in cards)])
    if chances:
        lower.append(["Wins (estimate)", *(percent(chance, 0) for chance in chances)])

    left, right = (text_table([head, *rows], gap=2).split("\n") for rows in (upper, lower))
    edge = max(map(width_of, left)) + 3
    if not upper or edge + max(map(width_of, right)) >= width:
        return text_table([head, *upper, *lower], gap=2)
    pairs = zip_longest(left, right, fillvalue="")
    return "\n".join(f"{a}{' ' * (edge - width_of(a))}{b}".rstrip() for a, b in pairs)


def _cards_in_columns(game: Game) -> str:
    """Show as many players as fit, from the one who is next, and then everyone's total."""
    rules, width = game.rules, line_width()
    labels = [clipped(box.label, 15) for box in rules.boxes]
    room = max(4, min(6, (width - 18) // len(rules.columns) - 1))
    fitting = max((width - 18) // ((room + 1) * len(rules.columns) + 1), 1)
    seats = list(range(len(game.players)))
    if len(seats) > fitting and not game.is_over:
        seats = sorted((seats * 2)[game.seat : game.seat + fitting])

    def block(some: list[int]) -> str:
        names = [[clipped(game.players[n], room), *[""] * len(rules.columns[1:])] for n in some]
        cards = [game.cards[seat] for seat in some]
        parts = [part for card in cards for part in card.columns]
        rows = [["", *chain(*names)], ["", *(part.column.label[:room] for part in parts)]]
        filled = [card.filled for card in cards]
        for number, label in enumerate(labels):
            cells = rules.cells[number :: len(labels)]
            rows.append([label, *(str(own.get(c.name, _OPEN)) for own in filled for c in cells)])
        if rules.upper_bonus:
            rows.append(["Bonus (to go)", *map(_bonus, parts)])
        if rules.difference:
            rows.append(["Difference", *map(_difference, parts)])
        if any(part.yahtzee_bonus for part in parts):
            rows.append(["Yahtzee bonus", *(str(part.yahtzee_bonus) for part in parts)])
        return text_table([*rows, ["Column total", *(str(part.total) for part in parts)]], gap=1)

    totals = ", ".join(f"{shown(name)} {game.card(name).total}" for name in game.players)
    blocks = [block(seats[n : n + fitting]) for n in range(0, len(seats), fitting)]
    return "\n\n".join(blocks) + f"\n{wrapped(f'TOTAL: {totals}')}"


def evening_line(evening: Evening, lead: str = "") -> str:
    def standing(name: str) -> str:
        wins = f" ({counted(evening.wins[name], 'win')})" if len(evening.wins) > 1 else ""
        return f"{clipped(name, 16)} {evening.points[name]}{wins}".replace(" ", "\0")

    return wrapped(lead + ", ".join(map(standing, evening.points))).replace("\0", " ")


def payouts(position: Position) -> str:
    """Say what the dice would pay in each box where they may go."""
    card, dice, items, paid = position.card, position.dice, [], position.points
    for box, points in paid.items():
        label, bonus = card.rules.box(box).label, card.bonus(box, dice)
        if points or bonus:
            items.append(f"{label} {points} (+{bonus})" if bonus else f"{label} {points}")
    if len(items) < len(paid):
        items.append("0 in the rest" if items else "0 in every open box")
    # Lines break between boxes, never within one.
    lines = ["Pays: " + ", ".join(item.replace(" ", "\0") for item in items)] if items else []
    return "\n".join(map(wrapped, lines + _announcements(position))).replace("\0", " ")


def _announcements(position: Position) -> list[str]:
    rules = position.card.rules
    if position.announced:
        return [f"Announced: {rules.box(position.announced).label}."]
    cells = [each.box for each in position.legal_actions() if each.action == "announce"]
    return [f'You may announce a cell now, like "announce {cells[-1]}".'] if cells else []


def card_in_brief(card: Scorecard) -> str:
    """Sum up all on a card that a decision depends on."""
    rules = card.rules
    facts = [f"Score {card.total}."]
    first = card.columns[0]
    if rules.upper_bonus and card.columns[1:]:
        needs = ", ".join(f"{each.column.label} {_bonus(each)}" for each in card.columns)
        facts.append(f"Bonus (to go): {needs}.")
    elif first.upper_bonus and (tier := first.next_tier):
        facts.append(f"The upper bonus rises to {tier.points} with {first.upper_needed} more.")
    elif first.upper_needed:
        facts.append(f"The upper bonus needs {first.upper_needed} more.")
    elif rules.upper_bonus:
        facts.append(f"The upper bonus is {'won' if card.upper_bonus else 'out of reach'}.")
    arming = {box.needs for box in rules.boxes} | {rules.extra_yahtzee and rules.extra_yahtzee.box}
    if rule := rules.difference:
        arming |= {rule.plus, rule.minus, rule.times}
    for name, points in card.filled.items():
        box = rules.box(name)
        if (box.box if isinstance(box, Cell) else name) in arming:
            facts.append(f"{box.label} holds {points}.")
    open_boxes = ", ".join(rules.box(name).label for name in card.open_boxes)
    return f"{wrapped(' '.join(facts))}\n{wrapped(f'Open: {open_boxes}')}"


def _difference(part: ColumnCard) -> str:
    return _OPEN if part.difference is None else str(part.difference)


def _bonus(card: ColumnCard) -> str:
    """Show what is won, and in brackets the points still needed for more."""
    if not card.upper_needed:
        return str(card.upper_bonus)
    return f"{card.upper_bonus or ''} ({card.upper_needed})".strip()
