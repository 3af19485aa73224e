"""The facts about a card that a line may ask for, or ask against."""

from math import ceil
from typing import Literal

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from yacht_solver.analysis.guide.view import View
from yacht_solver.errors import listed
from yacht_solver.language import plural, said
from yacht_solver.rules.model import Model

Truths = NDArray[np.bool_]


class Condition(Struct, frozen=True, order=True, array_like=True):
    """A fact, or its opposite. `number` is the set of boxes, the roll or the count in it."""

    fact: Literal["open", "roll", "few", "behind", "bonus", "armed"]
    number: int = 0
    is_so: bool = True

    def opposite(self) -> "Condition":
        return structs.replace(self, is_so=not self.is_so)

    def holds(self, model: Model, view: View) -> Truths:
        match self.fact:
            case "open":
                is_so = view.allowed & self.number != 0
            case "roll":
                is_so = view.roll <= self.number
            case "few":
                is_so = np.bitwise_count(view.filled) >= len(model.boxes) - self.number
            case "behind":
                faces = [
                    (view.filled >> n & 1) * (model.boxes[n].face or 0) for n in model.upper_boxes
                ]
                is_so = view.upper < np.minimum(
                    par_dice(model) * sum(faces), model.bonus.first.threshold
                )
            case "bonus":
                is_so = view.upper >= model.bonus.first.threshold
            case "armed":
                is_so = view.armed != 0
        return np.asarray(is_so == self.is_so)

    def words(self, model: Model) -> str:
        so, not_so = self._both_ways(model)
        return so if self.is_so else not_so

    def _both_ways(self, model: Model) -> tuple[str, str]:
        number = self.number
        match self.fact:
            case "open":
                return _open_or_not(model, number)
            case "roll" if number == 1:
                return said("it is the first roll"), said("it is not the first roll")
            case "roll":
                later = said("it is roll {roll}", roll=number + 1)
                if number + 2 < _most_rolls(model):
                    later = said("it is roll {roll} or later", roll=number + 1)
                return said("it is roll {roll} or earlier", roll=number), later
            case "few" if number == 1:
                return said("it is the last turn"), said("it is not the last turn")
            case "few":
                return (
                    plural("at most {count} box is left", "at most {count} boxes are left", number),
                    plural("over {count} box is left", "over {count} boxes are left", number),
                )
            case "behind":
                return said("you are behind par"), said("you are not behind par")
            case "bonus":
                total = model.bonus.first.threshold
                return (
                    said("your upper total is {total} or more", total=total),
                    said("your upper total is under {total}", total=total),
                )
            case "armed":
                box = model.boxes[model.yahtzee_box or 0].local_label
                return said("{box} holds points", box=box), said("{box} holds no points", box=box)

    def has_alternatives(self, model: Model) -> bool:
        is_of_several = self.number.bit_count() > 1 and self.number != model.params.upper_boxes
        return self.fact == "open" and self.is_so and is_of_several


def _open_or_not(model: Model, boxes: int) -> tuple[str, str]:
    labels = [model.boxes[box].local_label for box in model.boxes_in(boxes)]
    if boxes == model.params.upper_boxes and labels[1:]:
        return said("an upper box is open"), said("no upper box is open")
    count, each = len(labels), listed(labels)
    if model.columns[0].order_name == "free":
        shut = plural("{boxes} is filled", "{boxes} are filled", count, boxes=each)
    else:
        shut = plural("{boxes} is not open", "{boxes} are not open", count, boxes=each)
    if labels[1:]:
        return said("either {boxes} is open", boxes=listed(labels, "or")), shut
    return said("{box} is open", box=each), shut


def par_dice(model: Model) -> int:
    """Count the dice that each upper box needs to make the bonus."""
    return ceil(model.bonus.first.threshold / sum(box.face or 0 for box in model.boxes))


def _most_rolls(model: Model) -> int:
    return model.rolls + model.params.most_spare


def facts_of(model: Model) -> list[Condition]:
    """List the facts. There are at most 47, so that a position's fit in one number."""
    boxes, params = model.boxes, model.params
    straights = [n for n, box in enumerate(boxes) if box.run or box.faces]
    sets = [1 << n for n in range(len(boxes))] + [params.upper_boxes]
    sets += [sum(1 << n for n in straights)] * (len(straights) == 2)
    rolls = {1, 2, model.rolls - 2, model.rolls - 1, model.rolls}
    facts = [Condition("open", each) for each in dict.fromkeys(sets) if each]
    facts += [Condition("roll", n) for n in sorted(rolls) if 0 < n < max(_most_rolls(model) - 1, 2)]
    facts += [Condition("few", n) for n in (1, 2, 3, 5, 7, 10) if n < len(boxes)]
    if model.bonus.tiers:
        facts += [Condition("behind"), Condition("bonus")]
    if params.arming_bit:
        facts.append(Condition("armed"))
    return facts
