"""The scorecards of a game, laid out for an 80-column terminal."""

from itertools import zip_longest

from yacht_cli.terminal import clipped, columns, table, width_of, wrapped
from yacht_solver import Box, Game, Position, Scorecard
from yacht_solver.phrases import percent

_OPEN = "."


def scorecards(game: Game, chances: list[float] | None = None) -> str:
    """The two sections stand side by side when they fit."""
    rules, cards, width = game.rules, game.cards, columns()
    labels = max(15, *(min(len(box.label), 20) for box in rules.boxes))
    room = max(5, min(12, (width - labels - 3) // len(cards) - 2))
    head = ["", *(clipped(name, room) for name in game.players)]

    def row(box: Box) -> list[str]:
        return [clipped(box.label, 20), *(str(card.filled.get(box.name, _OPEN)) for card in cards)]

    upper = [row(box) for box in rules.boxes if box.is_upper]
    lower = [row(box) for box in rules.boxes if not box.is_upper]
    if bonus := rules.upper_bonus:
        upper.append(
            [
                "Upper" if bonus.tiers else f"Upper, of {bonus.threshold}",
                *(str(card.upper_total) for card in cards),
            ]
        )
        upper.append(["Bonus (to go)", *map(_bonus, cards)])
    if any(card.yahtzee_bonus for card in cards):
        lower.append(["Yahtzee bonus", *(str(card.yahtzee_bonus) for card in cards)])
    if rules.spare_rolls:
        upper.append(["Spare rolls", *(str(card.spare) for card in cards)])
    lower.append(["TOTAL", *(str(card.total) for card in cards)])
    if chances:
        lower.append(["Wins (estimate)", *(percent(chance, 0) for chance in chances)])

    left, right = (table([head, *rows], gap=2).split("\n") for rows in (upper, lower))
    edge = max(map(width_of, left)) + 3
    if not upper or edge + max(map(width_of, right)) >= width:
        return table([head, *upper, *lower], gap=2)
    pairs = zip_longest(left, right, fillvalue="")
    return "\n".join(f"{a}{' ' * (edge - width_of(a))}{b}".rstrip() for a, b in pairs)


def payouts(position: Position) -> str:
    """What the dice would pay in each box where they may go."""
    card, dice, items, paid = position.card, position.dice, [], position.points
    for box, points in paid.items():
        label, bonus = card.rules.box(box).label, card.bonus(box, dice)
        if points or bonus:
            items.append(f"{label} {points}{f' (+{bonus})' * bool(bonus)}")
    if len(items) < len(paid):
        items.append("0 in the rest" if items else "0 in every open box")
    # Lines break between boxes, never within one.
    text = "Pays: " + ", ".join(item.replace(" ", "\0") for item in items)
    return wrapped(text).replace("\0", " ")


def card_in_brief(card: Scorecard) -> str:
    """All that a decision depends on."""
    rules = card.rules
    facts = [f"Score {card.total}."]
    if card.upper_bonus and (tier := card.next_tier):
        facts.append(f"The upper bonus rises to {tier.points} with {card.upper_needed} more.")
    elif card.upper_needed:
        facts.append(f"The upper bonus needs {card.upper_needed} more.")
    elif rules.upper_bonus:
        facts.append(f"The upper bonus is {'won' if card.upper_bonus else 'out of reach'}.")
    arming = {box.needs for box in rules.boxes} | {rules.extra_yahtzee and rules.extra_yahtzee.box}
    facts += [
        f"{rules.box(box).label} holds {n}." for box, n in card.filled.items() if box in arming
    ]
    open_boxes = ", ".join(rules.box(name).label for name in card.open_boxes)
    return f"{wrapped(' '.join(facts))}\n{wrapped(f'Open: {open_boxes}')}"


def _bonus(card: Scorecard) -> str:
    """What is won, and in brackets the points still needed for more."""
    if not card.upper_needed:
        return str(card.upper_bonus)
    return f"{card.upper_bonus or ''} ({card.upper_needed})".strip()
