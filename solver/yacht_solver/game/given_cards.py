"""Reading what someone says is on a card, and refusing what no game could put there."""

import re
from collections.abc import Iterable, Mapping

from msgspec import structs

from yacht_solver.errors import (
    InputError,
    Message,
    Name,
    all_of,
    of_type,
    quoted,
    whole_number,
)
from yacht_solver.game.column_card import ColumnCard, ranges
from yacht_solver.language import local_title, to_say
from yacht_solver.rules import abilities, legal
from yacht_solver.rules.model import ColumnModel, Model
from yacht_solver.rules.names import names_yahtzee_bonus
from yacht_solver.rules.parts import MAX_SCORE, ORDERS
from yacht_solver.rules.transition import ColumnState

CardLike = str | Mapping[str, int | None] | Iterable[tuple[str, int | None]]

MINUS_SIGNS = "-‐‑‒–—―−﹣－"  # noqa: RUF001
CROSSES = "×✗✘✕✖❌❎"
SCRATCHED = (*MINUS_SIGNS, "--", "x", "X", "/", *CROSSES)


def checked_spare(model: Model, filled: int, spare: object) -> int | None:
    """Check a card's spare rolls. They are None if they aren't given, and can't be known."""
    most = legal.most_spare_after(model.params, model.start_spare, filled.bit_count())
    if spare is None:
        return most if not filled or not most else 0 if filled == model.params.all_boxes else None
    if not model.params.most_spare and spare != 0:
        raise InputError(
            "{title} has no spare rolls. Leave them out, or choose other rules.",
            title=local_title(model.title),
        )
    return whole_number(spare, "The spare rolls at this point of the game", 0, most)


def box_by_box(model: Model, given: CardLike) -> tuple[tuple[ColumnCard, ...], int | None]:
    """Read a card's columns, and its spare rolls if they are given."""
    by_column: list[list[tuple[str, int | None]]] = [[] for _ in model.columns]
    spare = None
    for name, points in _pairs(given):
        if name == "spare" and name not in model.names:
            spare = points if spare is None else spare
        elif not points and names_yahtzee_bonus(name) and not model.names_a_cell(name):
            by_column[0].append((name, points))
        else:
            box, column = model.split_cell(name)
            by_column[column].append((box, points))
    empty = [ColumnCard.empty(model, column) for column in model.columns]
    return tuple(map(_filled_in, empty, by_column)), spare


def _filled_in(card: ColumnCard, pairs: list[tuple[str, int | None]]) -> ColumnCard:
    names, bonuses = card.model.names, []
    for name, given in pairs:
        if name not in names and names_yahtzee_bonus(str(name)):
            bonus = 0 if given is None else given
            bonuses.append(whole_number(bonus, "yahtzee_bonus", 0, MAX_SCORE))
            continue
        box = names.find(name)
        if given is None:
            continue
        if card.points[box] is not None:
            raise InputError(
                "{name} gives {box} a second time. Give each box once.",
                name=quoted(name),
                box=card.name_of(box),
            )
        card = card.after(box, card.checked_points(box, given))
    if len(bonuses) > 1:
        raise InputError("yahtzee_bonus is given twice. Give the sum, once.")
    _check_order(card.column, card.state.filled, card.state.upper)
    if bonus := sum(bonuses):
        _check_yahtzee_bonus(card.model, bonus, card.state.filled, card.state.armed)
        total = (card.unweighted_total or 0) + bonus
        card = structs.replace(card, unweighted_total=total, yahtzee_bonus=bonus)
    for box in card.model.boxes_in(needy) if (needy := card.model.params.needy_boxes) else ():
        card.check_needs(box, card.points[box] or 0)
    return card


def bonus_key(model: Model, column: int = 0) -> str:
    """Name the Yahtzee bonus among a card's entries. House rules may have taken its usual name."""
    key = "yahtzee_bonus"
    while key in model.names:
        key += "_"
    return key + model.columns[column].suffix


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


def _check_order(column: ColumnModel, filled: int, upper: int) -> None:
    early = filled & column.waiting_boxes(filled)
    if early or not legal.in_order(column.params, filled, upper):
        allowed = column.allowed_boxes(filled, upper)
        if early:
            allowed = sum(bit for box, bit in enumerate(column.earlier) if early >> box & 1)
        skipped = [cell.name for box, cell in enumerate(column.cells) if allowed >> box & 1]
        order = Message(ORDERS[column.order_name])
        if total := column.params.opens_at:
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
) -> ColumnCard:
    abilities.require(model, "short cards")
    [column], [section] = model.columns, model.upper_sections
    empty = ColumnCard.empty(model, column)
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

    _check_order(column, filled, section.cap)
    uppers = _possible_uppers(model, filled, upper)
    held = _yahtzee_box(empty, filled, yahtzee)
    armed = any(legal.arms(model.params, box, points) for box, points in held.items())
    if score is not None:
        score = whole_number(score, "The score", 0, MAX_SCORE)
        uppers = _uppers_that_fit(model, filled, uppers, held, armed, score)

    if len({int(section.state_of(filled, total)) for total in uppers}) > 1:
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
    knows_bonus = bool(model.bonus.by_total[uppers[0]] == model.bonus.by_total[uppers[-1]])
    state = ColumnState(filled, uppers[0], armed)
    return ColumnCard(model, column, state, points, score, knows_upper_bonus=knows_bonus)


def parse_short(text: str) -> tuple[str, dict[str, int]] | None:
    """Read the open boxes and totals of a card in short, or None if it is given box by box."""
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
    totals = model.upper_sections[0].totals(filled)
    if upper is not None:
        upper = whole_number(upper, "The upper total", 0, MAX_SCORE)
        if upper not in totals:
            raise InputError(
                "The filled upper boxes can't make a total of {upper}, only {totals}. "
                "Check the open boxes, and leave the bonus out of the total.",
                upper=upper,
                totals=ranges(totals),
            )
        totals = [upper]
    _check_order(model.columns[0], filled, totals[-1])
    return [total for total in totals if legal.in_order(model.params, filled, total)]


def _yahtzee_box(card: ColumnCard, filled: int, points: int | None) -> dict[int, int]:
    """Map the Yahtzee box to its points, if they are given and the rules have such a box."""
    box = card.model.yahtzee_box
    if points is None or box is None:
        return {}
    if not filled >> box & 1:
        raise InputError(
            "{box} is listed as open, so it can't hold {points}. Give one or the other.",
            box=card.name_of(box),
            points=quoted(points),
        )
    return {box: card.checked_points(box, points)}


def _uppers_that_fit(
    model: Model, filled: int, uppers: list[int], held: dict[int, int], armed: bool, score: int
) -> list[int]:
    unknown = [box for box in model.lower_boxes if filled >> box & 1 and box not in held]
    slack = sum(model.amounts[box][-1] for box in unknown)
    if armed or (filled & model.params.yahtzee_bit and not held):
        slack += model.params.extra_bonus * (filled.bit_count() - 1)
    least = {
        upper: upper + model.bonus.by_total.item(upper) + sum(held.values()) for upper in uppers
    }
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
