"""Reading what someone says is on a card, and refusing what no game could put there."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from yacht_solver.errors import InputError, of_type, quoted, whole_number
from yacht_solver.language import local_title, said, to_say
from yacht_solver.messages import Message, Name, all_of, one_of
from yacht_solver.rules import legal
from yacht_solver.rules.difference import Account
from yacht_solver.rules.model import Model
from yacht_solver.rules.names import names_yahtzee_bonus
from yacht_solver.rules.parts import MAX_SCORE, ORDERS

CardLike = str | Mapping[str, int | None] | Iterable[tuple[str, int | None]]

MINUS_SIGNS = "-‐‑‒–—―−﹣－"  # noqa: RUF001
CROSSES = "×✗✘✕✖❌❎"
SCRATCHED = (*MINUS_SIGNS, "--", "x", "X", "/", *CROSSES)


class Standing(Struct, frozen=True):
    """One column. Its total is before the column's `times`."""

    filled: int  # A bit for each filled box.
    upper: int
    armed: bool  # An extra Yahtzee would earn the bonus.
    total: int | None
    points: tuple[int | None, ...]  # None where a box is open, or its points aren't known.
    yahtzee_bonus: int = 0
    bonus_known: bool = True  # False if `upper` stands for totals on both sides of a threshold.
    spare: int | None = 0  # The spare rolls held, if that is known.


def checked_points(model: Model, box: int, points: object) -> int:
    amounts = model.amounts[box]
    if isinstance(points, bool) or points not in amounts:
        name = model.boxes[box].name
        raise InputError(
            "{box} can't hold {points}. It takes {amounts}.",
            box=Name(name),
            points=quoted(points),
            amounts=_ranges(amounts),
        )
    return amounts[amounts.index(points)]


def checked_spare(model: Model, filled: int, spare: object) -> int | None:
    """None if it isn't given, and can't be known."""
    most = legal.most_spare_after(model.params, model.start_spare, filled.bit_count())
    if spare is None:
        return most if not filled or not most else 0 if filled == model.params.all_boxes else None
    if not model.params.most_spare and spare != 0:
        raise InputError(
            "{title} has no spare rolls. Leave them out, or choose other rules.",
            title=local_title(model.title),
        )
    return whole_number(spare, "The spare rolls at this point of the game", 0, most)


def box_by_box(model: Model, entries: CardLike, spare: int | None = None) -> list[Standing]:
    """By column."""
    by_column: list[list[tuple[str, int | None]]] = [[] for _ in model.columns]
    for name, given in _pairs(entries):
        is_a_count = name == "spare" or (not given and names_yahtzee_bonus(name))
        box, column = (
            (name, 0) if is_a_count and not model.names_a_cell(name) else model.split_cell(name)
        )
        by_column[column].append((box, given))
    return [_column(*each, spare) for each in zip(model.columns, by_column, strict=True)]


def _column(model: Model, pairs: list[tuple[str, int | None]], spare: int | None) -> Standing:
    points: list[int | None] = [None] * len(model.boxes)
    bonuses = []
    filled, upper, total, armed = 0, 0, 0, False
    for name, given in pairs:
        if name == "spare" and name not in model.names:
            spare = given if spare is None else spare
            continue
        if name not in model.names and names_yahtzee_bonus(str(name)):
            bonuses.append(
                whole_number(0 if given is None else given, "yahtzee_bonus", 0, MAX_SCORE)
            )
            continue
        box = model.names.find(name)
        if given is None:
            continue
        if filled >> box & 1:
            raise InputError(
                "{name} gives {box} a second time. Give each box once.",
                name=quoted(name),
                box=Name(model.boxes[box].name),
            )
        points[box] = held = checked_points(model, box, given)
        filled |= 1 << box
        upper += held if model.params.upper_boxes >> box & 1 else 0
        total += 0 if 1 << box in (model.difference.plus, model.difference.minus) else held
        armed = armed or legal.arms(model.params, box, held)
    if len(bonuses) > 1:
        raise InputError("yahtzee_bonus is given twice. Give the sum, once.")
    bonus = sum(bonuses)
    _check_order(model, filled, upper)
    _check_yahtzee_bonus(model, bonus, filled, armed)
    for box, held_there in enumerate(points):
        check_needs(model, box, held_there or 0, armed)
    total += model.bonus.at(upper) + bonus + Account.of(model.difference, points).paid
    spare = checked_spare(model, filled, spare)
    return Standing(filled, upper, armed, total, tuple(points), bonus, spare=spare)


def bonus_key(model: Model) -> str:
    """What the Yahtzee bonus goes under among a card's entries. House rules may take its name."""
    key = "yahtzee_bonus"
    while key in model.names:
        key += "_"
    return key + model.suffix


def check_needs(model: Model, box: int, points: int, armed: bool) -> None:
    if points and not legal.pays(model.params, box, armed):
        name, needed = model.boxes[box].name, model.boxes[box].needs
        raise InputError(
            "{box} can't hold {points} unless {needed} holds points. Check both.",
            box=Name(name),
            points=points,
            needed=Name(needed),
        )


def _pairs(entries: CardLike) -> Iterable[tuple[str, int | None]]:
    if isinstance(entries, str):
        return parse_entries(entries)
    try:
        pairs = entries.items() if isinstance(entries, Mapping) else entries
        return [(str(name), points) for name, points in pairs]
    except (TypeError, ValueError):
        raise InputError(
            "{entries} is not a card. Give a dict of box: points.", entries=quoted(entries)
        ) from None


def parse_entries(text: str) -> list[tuple[str, int]]:
    entries, text = [], text.replace("\ufe0f", "")  # A phone puts that after a cross.
    # A space separates entries too, where one follows a box's points.
    points_then_space, next_entry = r"([=:]\s*\w+)\s+", r"[^,;=:\s][^,;=:]*[=:]"
    spaced_out = re.sub(f"{points_then_space}(?={next_entry})", r"\1,", text)
    for entry in filter(str.strip, re.split("[,;\n]", spaced_out)):
        name, _, points = (part.strip() for part in entry.replace(":", "=").rpartition("="))
        if not name or not (points in SCRATCHED or re.fullmatch(r"-?\d{1,9}(\.0+)?", points)):
            raise InputError(
                "Can't read {entry}. Write box=points, like ones=3.", entry=quoted(entry.strip())
            )
        entries.append((name, 0 if points in SCRATCHED else int(float(points))))
    return entries


def _check_order(model: Model, filled: int, upper: int) -> None:
    early = filled & model.waiting_boxes(filled)
    if early or not legal.in_order(model.params, filled, upper):
        allowed = model.allowed_boxes(filled, upper)
        if early:
            allowed = sum(model.earlier[box] for box in model.boxes_in(early))
        skipped = [box.name for n, box in enumerate(model.boxes) if allowed >> n & 1]
        order = Message(ORDERS[model.order])
        if total := model.params.opens_at:
            order = Message(
                "{order} until the upper total reaches {total}", order=order, total=total
            )
        raise InputError(
            "The order is {order}, so this card can't have {skipped} open. "
            "Check the filled boxes, or choose other rules.",
            order=order,
            skipped=all_of(map(Name, skipped)),
        )


def _check_yahtzee_bonus(model: Model, bonus: int, filled: int, armed: bool) -> None:
    if not bonus:
        return
    each = model.params.extra_bonus
    if not each:
        fault = to_say("{title} pays no Yahtzee bonus. Leave it out, or use rules that pay one")
    elif not armed:
        fault = to_say(
            "the bonus needs points in the Yahtzee box. Fill that box, or leave the bonus out"
        )
    elif bonus % each:
        fault = to_say("each extra Yahtzee pays {one}. Give the points: {one}, {two} and so on")
    elif bonus // each >= filled.bit_count():
        fault = to_say(
            "each extra Yahtzee also fills a box, and too few are filled. Add those boxes"
        )
    else:
        return
    cause = Message(fault, title=local_title(model.title), one=each, two=2 * each)
    raise InputError(
        "{name} can't be {bonus}: {cause}.", name=Name("yahtzee_bonus"), bonus=bonus, cause=cause
    )


def in_short(
    model: Model,
    open_boxes: str | Iterable[str],
    upper: int | None,
    score: int | None,
    yahtzee: int | None,
    spare: int | None,
) -> Standing:
    if model.why_no_table or model.difference.plus:
        raise InputError(
            "{title} has {what}, so its open boxes and totals don't say enough. "
            "Give the card box by box.",
            title=local_title(model.title),
            what=said(model.why_no_table) if model.why_no_table else said("a difference"),
        )
    filled = model.params.all_boxes
    of_type(open_boxes, Iterable, "a list of boxes", "Name the open ones")
    for name in _split_names(model, open_boxes) if isinstance(open_boxes, str) else open_boxes:
        box = model.names.find(name)
        if not filled >> box & 1:
            raise InputError(
                "{name} repeats {box}. Give each box once.",
                name=quoted(name),
                box=Name(model.boxes[box].name),
            )
        filled ^= 1 << box
    is_full = filled == model.params.all_boxes
    if is_full and score is None:
        raise InputError("No box is open, so the game is over. Name at least one open box.")

    _check_order(model, filled, model.upper.cap)
    uppers = _possible_uppers(model, filled, upper)
    held = _yahtzee_box(model, filled, yahtzee)
    armed = any(legal.arms(model.params, box, points) for box, points in held.items())
    if score is not None:
        score = whole_number(score, "The score", 0, MAX_SCORE)
        uppers = _uppers_that_fit(model, filled, uppers, held, armed, score)

    if len({int(model.upper.state_of(filled, total)) for total in uppers}) > 1:
        raise InputError("The advice depends on the upper total so far.", missing="upper")
    params = model.params
    arming_matters = (
        params.extra_bonus or params.joker == legal.BEST_JOKER or params.needy_boxes & ~filled
    )
    if arming_matters and filled & params.arming_bit and not (held or is_full):
        label = model.boxes[model.yahtzee_box or 0].local_label
        raise InputError(
            "The advice depends on whether the {label} box holds its points or a 0.",
            label=label,
            missing="yahtzee",
        )
    points = tuple(held.get(box) for box in range(len(model.boxes)))
    bonus_known = model.bonus.at(uppers[0]) == model.bonus.at(uppers[-1])
    return Standing(
        filled, uppers[0], armed, score, points, 0, bonus_known, checked_spare(model, filled, spare)
    )


def parse_short(text: str) -> tuple[str, dict[str, int]] | None:
    """The open boxes and the totals of a card in short, or None if it is given box by box."""
    before, *parts = re.split(r"(?i)(?<![^\s,;])(open|score|upper|yahtzee|spare)\s*[=:]", text)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    given = {key.lower(): value.strip(" ,;\t\n") for key, value in pairs}
    if not given.keys() & {"open", "score"}:
        return None
    is_given_twice = 2 * len(given) < len(parts)
    open_boxes = given.pop("open", "")
    are_numbers = all(re.fullmatch("[0-9]{1,9}", total) for total in given.values())
    if before.strip() or is_given_twice or not are_numbers:
        raise InputError(
            "Can't read {text}. Write a card in short like 'open=ss,y score=253', or box by box "
            "like 'ones=3,chance=22'.",
            text=quoted(text),
        )
    is_finished = open_boxes.lower() in ("-", "none")
    return "" if is_finished else open_boxes, {key: int(total) for key, total in given.items()}


def _split_names(model: Model, text: str) -> list[str]:
    """Commas separate names. So do spaces, unless the words make one name."""
    names = []
    for name in filter(None, map(str.strip, re.split("[,;\n]", text))):
        words = name.split()
        separate = all(model.names.exactly(word) is not None for word in words)
        names += words if separate and model.names.exactly(name) is None else [name]
    return names


def _possible_uppers(model: Model, filled: int, upper: int | None) -> list[int]:
    totals = model.upper.totals(filled)
    if upper is not None:
        upper = whole_number(upper, "The upper total", 0, MAX_SCORE)
        if upper not in totals:
            raise InputError(
                "The filled upper boxes can't make a total of {upper}, only {totals}. "
                "Check the open boxes, and leave the bonus out of the total.",
                upper=upper,
                totals=_ranges(totals),
            )
        totals = [upper]
    _check_order(model, filled, totals[-1])
    return [total for total in totals if legal.in_order(model.params, filled, total)]


def _yahtzee_box(model: Model, filled: int, points: int | None) -> dict[int, int]:
    """The Yahtzee box and its points, if they are given and the rules have such a box."""
    box = model.yahtzee_box
    if points is None or box is None:
        return {}
    if not filled >> box & 1:
        raise InputError(
            "{box} is listed as open, so it can't hold {points}. Give one or the other.",
            box=Name(model.boxes[box].name),
            points=quoted(points),
        )
    return {box: checked_points(model, box, points)}


def _uppers_that_fit(
    model: Model, filled: int, uppers: list[int], held: dict[int, int], armed: bool, score: int
) -> list[int]:
    unknown = [box for box in model.lower_boxes if filled >> box & 1 and box not in held]
    slack = sum(model.amounts[box][-1] for box in unknown)
    if armed or (filled & model.params.yahtzee_bit and not held):
        slack += model.params.extra_bonus * (filled.bit_count() - 1)
    least = {upper: upper + model.bonus.at(upper) + sum(held.values()) for upper in uppers}
    if fitting := [upper for upper in uppers if least[upper] <= score <= least[upper] + slack]:
        return fitting
    low, high = min(least.values()), max(least.values()) + slack
    fault = to_say("The filled boxes can't make a score of {score}")
    if not low <= score <= high:
        fault = to_say(
            "The filled boxes can't make a score of {score}: it lies between {low} and {high}"
        )
    raise InputError(
        "{fault}. Give the total so far, with every bonus earned.",
        fault=Message(fault, score=score, low=low, high=high),
    )


def _ranges(numbers: list[int]) -> object:
    """[0, 5, 6, 7] as '0 or 5 to 7'."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts: list[object] = []
    for run in runs:
        parts += [Message("{low} to {high}", low=run[0], high=run[-1])] if len(run) > 2 else run
    return one_of(parts)
