"""A rule set in words."""

from collections.abc import Iterator

from yacht_solver.errors import listed
from yacht_solver.language import plural, said, to_say
from yacht_solver.rules.dice import colors_text, spaced
from yacht_solver.rules.parts import Box, Column
from yacht_solver.rules.rules import Rules

_JOKERS = {
    "none": to_say("there is no joker"),
    "free": to_say("it may go in any box, as a joker if its upper box is filled"),
    "forced": to_say("it must go in its upper box, else in a lower box as a joker"),
    "best": to_say("it then pays the most that any open box can"),
}
_ORDERS = {
    "free": to_say("filled in any order"),
    "upper-first": to_say("the upper boxes come first"),
    "top-down": to_say("filled from the top down"),
    "bottom-up": to_say("filled from the bottom up"),
}
_THROWS = {
    "first": to_say("it takes only a turn's first roll"),
    "whole": to_say("it takes only a hand in which all the dice were just rolled"),
}


def turn_text(rules: Rules) -> str:
    dice = plural("{count} die", "{count} dice", rules.dice)
    if rules.counted < rules.dice:
        dice = said("{dice}, of which {counted} count", dice=dice, counted=rules.counted)
    return plural(
        "{dice}, {count} roll a turn", "{dice}, {count} rolls a turn", rules.rolls, dice=dice
    )


def box_needs(box: Box) -> str:
    parts = [listed(map(spaced, box.face_sets), "or")] if box.face_sets else []
    if box.run:
        parts.append(said("a run of {length}", length=box.run))
    if box.groups:
        parts.append(said("{groups} alike", groups=" + ".join(map(str, box.groups))))
    if box.groups and box.same_face:
        parts.append(said("any faces"))
    if box.same_color:
        parts.append(said("one colour") if parts else said("all of one colour"))
    if box.total:
        low, high = box.totals[0], box.totals[-1]
        total = said("{low} to {high}", low=low, high=high) if high > low else low
        parts.append(said("a total of {total}", total=total))
    return ", ".join(parts) or said("anything")


def box_pays(box: Box) -> str:
    if box.face:
        return said("sum of the {face}s", face=box.face)
    words = {"sum": said("sum of all dice"), "matched": said("matched dice")}
    points = words.get(str(box.points), str(box.points))
    if box.times > 1:
        points += f" × {box.times}"
    return f"{points} + {box.plus}" if box.plus else points


def rules_notes(rules: Rules) -> list[str]:
    """Write a sentence for each rule that the boxes don't show."""
    return [*_scoring_notes(rules), *_column_notes(rules), *_turn_notes(rules)]


def pad_notes(rules: Rules) -> list[str]:
    """Say how to fill in a pad's columns, and how its difference counts."""
    notes = [
        said("{when}: {then}.", when=f"{mark} {column.local_label}".strip(), then="; ".join(parts))
        for column, mark in zip(rules.columns, column_marks(rules), strict=True)
        if (parts := list(_column_rules(rules, column))) and rules.columns[1:]
    ]
    return [*notes, *_difference_note(rules)]


def column_marks(rules: Rules) -> list[str]:
    """Give the signs that printed pads put over their columns. N is for the Croatian "najava"."""
    arrows = {"top-down": "↓", "bottom-up": "↑", "free": "↕"}
    marks = [
        "N"
        if each.announce
        else ""
        if each.thrown
        else arrows.get(str(each.order or rules.order), "")
        for each in rules.columns
    ]
    return marks if len(set(marks)) > 1 else [""] * len(marks)


def _scoring_notes(rules: Rules) -> Iterator[str]:
    if bonus := rules.upper_bonus:
        first = said(
            "{points} for an upper total of {total} or more",
            points=bonus.points,
            total=bonus.threshold,
        )
        higher = (
            said("{points} for {total} or more", points=tier.points, total=tier.threshold)
            for tier in bonus.tiers
        )
        yield said("Upper bonus: {tiers}.", tiers="; ".join([first, *higher]))
    if rules.colors:
        yield colors_text(rules.colors)
    if extra := rules.extra_yahtzee:
        yield said(
            "Extra {box}: {bonus} if the {box} box holds its points; {joker}.",
            box=rules.box(extra.box).local_label,
            bonus=extra.bonus,
            joker=said(_JOKERS[extra.joker]),
        )
    for served in sorted({box.served_by_roll for box in rules.boxes if any(box.served_by_roll)}):
        labels = listed(
            (box.local_label for box in rules.boxes if box.served_by_roll == served), "or"
        )
        first = said(
            "{points} more for {boxes} on a turn's first roll", points=served[0], boxes=labels
        )
        later = (
            said("{points} on roll {roll}", points=more, roll=roll)
            for roll, more in enumerate(served[1:], 2)
            if more
        )
        yield said("Served: {amounts}.", amounts="; ".join([first, *later]))
    if rules.counted < rules.dice:
        yield said("Each box takes the {count} dice that suit it best.", count=rules.counted)
    yield from _difference_note(rules)


def _difference_note(rules: Rules) -> Iterator[str]:
    if rule := rules.difference:
        words = to_say("Difference: {plus} and {minus} count only as {plus} less {minus}.")
        if rule.times:
            words = to_say(
                "Difference: {plus} and {minus} count only as {plus} less {minus}, "
                "times what {times} holds."
            )
        boxes = {"plus": rule.plus, "minus": rule.minus, "times": rule.times}
        yield said(
            words, **{term: box and rules.box(box).local_label for term, box in boxes.items()}
        )


def _column_notes(rules: Rules) -> Iterator[str]:
    if rules.columns[1:]:
        labels = listed(column.local_label for column in rules.columns)
        yield said("Columns: {columns}. Each has every box, and its own bonuses.", columns=labels)
    for column in rules.columns:
        if parts := list(_column_rules(rules, column)):
            yield said("{when}: {then}.", when=column.local_label, then="; ".join(parts))


def _column_rules(rules: Rules, column: Column) -> Iterator[str]:
    if column.times > 1:
        yield said("all that it earns counts {times} times", times=column.times)
    if isinstance(column.order, tuple):
        lists = (
            [rules.box(name).local_label for name in each] for each in column.order if each[1:]
        )
        yield from (said("filled in the order {boxes}", boxes=", ".join(each)) for each in lists)
    elif column.order not in (None, rules.order):
        yield said(_ORDERS[column.order or "free"])
    if column.announce:
        yield said("a cell is announced after the first roll, and the turn must end there")
    if column.thrown:
        yield said(_THROWS[column.thrown])


def _turn_notes(rules: Rules) -> Iterator[str]:
    for box in rules.boxes:
        if box.needs:
            yield said(
                "{box} pays only if {needed} holds points.",
                box=box.local_label,
                needed=rules.box(box.needs).local_label,
            )
    if spare := rules.spare_rolls:
        parts = [said("{count} at the start", count=spare.start)] if spare.start else []
        if spare.save:
            parts.append(said("unused rolls are saved"))
        if spare.most is not None:
            parts.append(said("at most {count} are held", count=spare.most))
        yield said("Spare rolls: {rules}. Use one whenever you like.", rules="; ".join(parts))
    if rules.order in ("top-down", "bottom-up"):
        yield said("Order: the boxes are {order}.", order=said(_ORDERS[rules.order]))
    if rules.order == "upper-first" and rules.lower_opens_at:
        yield said(
            "Order: the upper boxes come first, until they total {total}.",
            total=rules.lower_opens_at,
        )
    if rules.order == "upper-first" and rules.lower_opens_at is None:
        yield said("Order: the upper boxes come first.")
    if rules.wild:
        yield said("Wild: a {face} stands for whichever face scores best.", face=rules.wild)
