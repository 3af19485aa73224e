"""The facts about a card that a line may ask for, or ask against."""

from math import ceil
from typing import Literal

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from yacht_solver._errors import listed
from yacht_solver._guide.view import View
from yacht_solver._model.model import Model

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
                shut = "filled" if model.order == "free" else "not open"
                labels = [model.boxes[box].label for box in model.boxes_in(number)]
                if number == model.law.upper_boxes and labels[1:]:
                    return "an upper box is open", "no upper box is open"
                verb = "are" if labels[1:] else "is"
                return f"{listed(labels, 'or')} is open", f"{listed(labels)} {verb} {shut}"
            case "roll":
                later = f"roll {number + 1}" + " or later" * (number + 2 < _most_rolls(model))
                so = "it is the first roll" if number == 1 else f"it is roll {number} or earlier"
                return so, "it is not the first roll" if number == 1 else f"it is {later}"
            case "few" if number == 1:
                return "it is the last turn", "it is not the last turn"
            case "few":
                return f"at most {number} boxes are left", f"over {number} boxes are left"
            case "behind":
                return "you are behind par", "you are not behind par"
            case "bonus" if model.bonus.tiers[1:]:
                return "a bonus is won", "no bonus is won"
            case "bonus":
                return "the bonus is won", "the bonus is not won"
            case "armed":
                label = model.boxes[model.yahtzee_box or 0].label
                return f"{label} holds points", f"{label} holds no points"


def par_dice(model: Model) -> int:
    """So many dice in each upper box make the bonus."""
    return ceil(model.bonus.first.threshold / sum(box.face or 0 for box in model.boxes))


def _most_rolls(model: Model) -> int:
    return model.rolls + model.law.most_spare


def facts_of(model: Model) -> list[Condition]:
    """There are at most 47, so that a position's fit in one number."""
    boxes, law = model.boxes, model.law
    straights = [n for n, box in enumerate(boxes) if box.run or box.faces]
    sets = [1 << n for n in range(len(boxes))] + [law.upper_boxes]
    sets += [sum(1 << n for n in straights)] * (len(straights) == 2)
    rolls = {1, 2, model.rolls - 2, model.rolls - 1, model.rolls}
    facts = [Condition("open", each) for each in dict.fromkeys(sets) if each]
    facts += [Condition("roll", n) for n in sorted(rolls) if 0 < n < max(_most_rolls(model) - 1, 2)]
    facts += [Condition("few", n) for n in (1, 2, 3, 5, 7, 10) if n < len(boxes)]
    facts += [Condition("behind"), Condition("bonus")] * bool(model.bonus.tiers)
    return facts + [Condition("armed")] * bool(law.arming_bit)
