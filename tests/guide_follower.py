"""Follows a guide from its printed words alone, as a person would. It knows none of its code."""

import re
from collections import Counter
from itertools import pairwise

COUNTS = {"Any": 1, "A pair": 2, "Two": 2, "Three": 3, "Four": 4, "Five": 5, "Six": 6}


def follow(guide, at):
    """The dice to keep, or the name of the box."""
    for part in ["keeping", "writing"][not at.can_reroll :]:
        lines = [line.text for line in guide.lines if line.part == part]
        choices = (Reader(guide, at).choice(text) for text in lines)
        choice = next(each for each in choices if each is not None)
        if choice != at.dice:
            break
    return choice


class Reader:
    def __init__(self, guide, at):
        self.guide, self.at, self.card, self.rules = guide, at, at.card, at.card.rules
        self.names = {box.label: box.name for box in self.rules.boxes}
        self.counts = Counter(at.dice)

    def choice(self, text):
        seen, conditions, deed = re.fullmatch(r"(.*?)(?:, if (.*))?: (.*)\.", text).groups()
        # "Small Straight and Large Straight are filled" is one condition.
        parts = re.sub(
            r"(open|filled|roll|later|earlier|turn|left|par|more|under \d+|points|roll \d) and ",
            r"\1|",
            conditions or "",
        )
        if not all(map(self.holds, filter(None, parts.split("|")))):
            return None
        found = self.deed(seen, deed)
        return found if found is None or isinstance(found, str) else tuple(sorted(found))

    def holds(self, words):
        card, roll, left = self.card, self.at.roll, len(self.card.open_boxes)
        number = int(re.search(r"\d+|$", words)[0] or 1)
        if found := re.fullmatch(r"(.*) (?:is|are) (open|filled|not open)", words):
            upper = [box.label for box in self.rules.boxes if box.face]
            labels = (
                upper
                if "upper box" in words
                else re.split(", | or | and ", found[1].removeprefix("either "))
            )
            is_open = any(self.names[label] in card.allowed_boxes for label in labels)
            return is_open == (found[2] == "open" and not words.startswith("no "))
        if "par" in words.split():
            dice = int(re.search(r"less than (\d+) of each", " ".join(self.guide.notes))[1])
            par = sum(dice * (self.rules.box(name).face or 0) for name in card.filled)
            is_so = card.upper_total < min(par, self.rules.upper_bonus.threshold)
        elif "holds" in words:
            is_so = card.filled.get(self.names[words.partition(" holds")[0]], 0) > 0
        elif "upper total" in words:
            is_so = (card.upper_total < number) == ("under" in words)
        elif "roll" in words:
            is_so = roll <= number if "first" in words or "earlier" in words else roll >= number
        else:
            is_so = left > number if "over" in words else left <= number
        return is_so != bool({"not", "no"} & set(words.split()))

    def deed(self, seen, deed):
        dice, points, there = self.at.dice, self.at.points, set(self.at.dice)
        numbers = [int(n) for n in re.findall(r"\d+", seen)]
        count = next((n for word, n in COUNTS.items() if seen.startswith(word)), None)
        if seen == "Otherwise":
            usual = self.guide.usual
            return (
                () if "reroll" in deed else max(points, key=lambda b: points[b] - usual.get(b, 0))
            )
        if deed == "stop":
            return dice
        if deed.startswith(("write it there", "write there")):
            label, verb, least = re.match(r"(.*) (fits|pays|is still open) ?(\d*)", seen).groups()
            name = self.names[label]
            return name if points.get(name, -1) >= int(least or verb == "fits") else None
        if deed == "write in its box":
            upper = [b for b in points if self.rules.box(b).face and self.wins_bonus(b)]
            return max(upper, key=lambda name: self.rules.box(name).face, default=None)
        if deed == "keep all such dice":
            return [die for die in dice if die >= numbers[0]] or None
        if deed == "keep that colour":
            note = next(note for note in self.guide.notes if "colour" in note)
            colors = [set(map(int, re.findall(r"\d", part))) for part in note.split(";")]
            held = ([d for d in dice if d in c] for die in dice[::-1] for c in colors if die in c)
            return next((each for each in held if len(each) >= count), None)
        if deed == "keep two of each":
            pairs = [
                f for f in sorted(there) if self.counts[f] > 1 and f >= min(numbers, default=1)
            ]
            return pairs[-2:] * 2 if len(pairs) > 1 else None
        if deed == "keep one of each":
            return (
                there & set(numbers)
                if len(there & set(numbers)) >= (count or len(numbers))
                else None
            )
        if deed == "keep the run":
            ends = [face for face in range(8) if face not in there]
            runs = [range(low + 1, high) for low, high in pairwise(ends) if high - low > count]
            return runs[-1] if runs else None
        if deed == "reroll that die":
            return self.one_short(self.names[seen.removeprefix("One die short of ")])
        return self.alike(count, min(numbers, default=1), "whose box" in seen, deed)

    def alike(self, count, lowest, needs_box, deed):
        boxes = self.at.points if "write" in deed else self.card.allowed_boxes
        for face in range(6, lowest - 1, -1):
            own = [name for name in boxes if self.rules.box(name).face == face]
            if self.counts[face] >= count and (own or not needs_box):
                also = set(map(int, re.findall(r"\d", deed)))
                return (
                    own[0] if "write" in deed else [d for d in self.at.dice if d in {face, *also}]
                )
        return None

    def wins_bonus(self, box):
        return self.card.fill(box, self.at.dice, self.at.roll).upper_bonus > self.card.upper_bonus

    def one_short(self, name):
        def fits(dice):
            model = self.rules.model
            hand = model.lattice.hand_number(tuple(sorted(dice)))
            return model.scoring.fits[hand, model.names.find(name)]

        dice = self.at.dice
        if name not in self.card.allowed_boxes or fits(dice):
            return None
        rests = [dice[:place] + dice[place + 1 :] for place in range(len(dice))]
        return next((rest for rest in rests if any(fits((*rest, n)) for n in range(1, 7))), None)
