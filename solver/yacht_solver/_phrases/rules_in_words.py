"""A rule set in words."""

from yacht_solver._errors import listed
from yacht_solver._phrases.figures import counted
from yacht_solver._rules.dice import colors_text, spaced
from yacht_solver._rules.parts import Box
from yacht_solver._rules.rules import Rules

_JOKERS = {
    "none": "there is no joker",
    "free": "it may go in any box, as a joker if its upper box is filled",
    "forced": "it must go in its upper box, else in a lower box as a joker",
    "best": "it then pays the most that any open box can",
}


def turn_text(rules: Rules) -> str:
    dice = "1 die" if rules.dice == 1 else f"{rules.dice} dice"
    return f"{dice}, {counted(rules.rolls, 'roll')} a turn"


def box_needs(box: Box) -> str:
    parts = [" or ".join(map(spaced, box.face_sets)), f"a run of {box.run}" * bool(box.run)]
    if box.groups:
        parts.append(f"{' + '.join(map(str, box.groups))} alike{', any faces' * box.same_face}")
    if box.same_color:
        parts.append("one colour" if any(parts) else "all of one colour")
    if box.total:
        low, high = box.totals[0], box.totals[-1]
        parts.append(f"a total of {low}{f' to {high}' * (high > low)}")
    return ", ".join(filter(None, parts)) or "anything"


def box_pays(box: Box) -> str:
    if box.face:
        return f"sum of the {box.face}s"
    words = {"sum": "sum of all dice", "matched": "matched dice"}
    points = words.get(str(box.points), str(box.points))
    return points + f" × {box.times}" * (box.times > 1) + f" + {box.plus}" * bool(box.plus)


def rules_notes(rules: Rules) -> list[str]:
    """A sentence for each rule that the boxes don't show."""
    notes = []
    if bonus := rules.upper_bonus:
        higher = "".join(f"; {tier.points} for {tier.threshold} or more" for tier in bonus.tiers)
        notes.append(
            f"Upper bonus: {bonus.points} for an upper total of {bonus.threshold} or more{higher}."
        )
    if rules.colors:
        notes.append(colors_text(rules.colors))
    if extra := rules.extra_yahtzee:
        label = rules.box(extra.box).label
        pay = f"{extra.bonus} if the {label} box holds its points"
        notes.append(f"Extra {label}: {pay}; {_JOKERS[extra.joker]}.")
    for served in sorted({box.served for box in rules.boxes} - {0}):
        labels = listed((box.label for box in rules.boxes if box.served == served), "or")
        notes.append(f"Served: {served} more for {labels} on a turn's first roll.")
    for box in rules.boxes:
        if box.needs:
            notes.append(f"{box.label} pays only if {rules.box(box.needs).label} holds points.")
    if spare := rules.spare_rolls:
        parts = [
            f"{spare.start} at the start" * bool(spare.start),
            "unused rolls are saved" * spare.save,
        ]
        parts.append(f"at most {spare.most} are held" * (spare.most is not None))
        notes.append(f"Spare rolls: {'; '.join(filter(None, parts))}. Use one whenever you like.")
    if rules.order in ("top-down", "bottom-up"):
        notes.append(f"Order: the boxes are filled from the {rules.order.replace('-', ' ')}.")
    if rules.order == "upper-first" and rules.lower_opens_at != 0:
        until = f", until they total {rules.lower_opens_at}" if rules.lower_opens_at else ""
        notes.append(f"Order: the upper boxes come first{until}.")
    if rules.wild:
        notes.append(f"Wild: a {rules.wild} stands for whichever face scores best.")
    return notes
