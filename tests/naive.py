"""A slow, obvious solver that the real one must match.

It takes only a rule set's public attributes, and shares no code with the library.
"""

from collections import Counter
from copy import copy
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import numpy as np

FACES = range(1, 7)


@cache
def rolls_of(count):
    rolls = Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=count))
    return [(roll, ways / 6**count) for roll, ways in rolls.items()]


@cache
def keeps_of(hand):
    return sorted({keep for size in range(len(hand)) for keep in combinations(hand, size)})


@cache
def outcomes(keep, dice):
    return [(tuple(sorted(keep + roll)), chance) for roll, chance in rolls_of(dice - len(keep))]


def is_pattern(box, dice):
    if box.run:
        return len(dice) == box.run and dice == tuple(range(dice[0], dice[0] + box.run))
    if box.groups:
        return len(dice) == sum(box.groups) and any(
            Counter(dice)
            == Counter(f for f, n in zip(faces, box.groups, strict=True) for _ in range(n))
            for faces in product(set(dice), repeat=len(box.groups))
            if box.same_face or len(set(faces)) == len(faces)
        )
    is_several = box.faces and isinstance(box.faces[0], tuple)
    return any(dice == tuple(sorted(faces)) for faces in (box.faces if is_several else [box.faces]))


@cache
def plain_points(box, hand, colors):
    """None if the hand doesn't fit."""
    if box.face:
        return hand.count(box.face) * box.face
    fits = [dice for dice in [*keeps_of(hand), hand] if is_pattern(box, dice)]
    if box.same_color:
        fits = [dice for dice in fits if dice] or ([hand] if fits else [])
        fits = [d for d in fits if len(set(d)) == 1 or any(set(d) <= set(c) for c in colors)]
    low, high = box.total if isinstance(box.total, tuple) else (box.total or 0, box.total or 99)
    if not fits or not low <= sum(hand) <= high:
        return None
    return {"sum": sum(hand), "matched": max(map(sum, fits))}.get(box.points, box.points)


class Naive:
    """A state is the filled boxes, the upper total, whether it is armed, and the spare rolls."""

    def __init__(self, rules):
        self.rules = rules
        for name in (
            "points",
            "moves",
            "value",
            "chance",
            "share",
            "lone_share",
            "bonus_ahead",
            "shares",
        ):
            setattr(self, name, cache(getattr(self, name)))

    def points(self, box, hand, joker=None, roll=None):
        rules = self.rules
        is_minus = rules.difference and box.name == rules.difference.minus
        joker = None if is_minus else joker
        plain = tuple(face for face in hand if face != rules.wild and joker != "best")
        stand_ins = combinations_with_replacement(FACES, len(hand) - len(plain))
        hands = [tuple(sorted(plain + extra)) for extra in stand_ins]
        hands = {part for each in hands for part in combinations(each, rules.counted)}
        paid = [plain_points(box, each, self.rules.colors) for each in hands]
        if joker in ("free", "forced") and not box.face and box.points != "matched":
            paid = [sum(each) if box.points == "sum" else box.points for each in hands]
        served = dict(enumerate(box.served if isinstance(box.served, tuple) else [box.served], 1))
        extra = box.plus + served.get(roll, 0)
        paid = [n * box.times + extra for n in paid if n is not None]
        return (min if is_minus else max)(paid, default=0)

    def upper_bonus(self, total):
        rule = self.rules.upper_bonus
        reached = [tier for tier in (rule, *rule.tiers) if total >= tier.threshold] if rule else []
        return reached[-1].points if reached else 0

    def spare_left(self, spare, rerolls):
        rule, rolled = self.rules.spare_rolls, self.rules.rolls + spare - rerolls
        if rule is None:
            return 0
        spare -= rolled - self.rules.rolls if rule.save else max(rolled - self.rules.rolls, 0)
        return spare if rule.most is None else min(spare, rule.most)

    def moves(self, state, hand, rerolls, order=None, only=None):
        """Box name -> (points, all that is gained, next state).

        A column may have an `order` of its own, and `only` one box may have been announced.
        """
        rules, (filled, upper, armed, spare) = self.rules, state
        order = order or rules.order
        open_boxes = boxes = [box for box in rules.boxes if box.name not in filled]
        unlocked = rules.lower_opens_at is not None and upper >= rules.lower_opens_at
        if order == "top-down":
            boxes = boxes[:1]
        elif order == "bottom-up":
            boxes = boxes[-1:]
        elif order == "upper-first" and not unlocked:
            boxes = [box for box in boxes if box.face] or boxes
        elif isinstance(order, tuple):
            firsts = [next((name for name in each if name not in filled), None) for each in order]
            boxes = [box for box in boxes if box.name in firsts]
        boxes = [box for box in boxes if only in (None, box.name)]

        extra = rules.extra_yahtzee
        is_extra = extra and extra.box in filled and len(set(hand)) == 1
        joker = is_extra and extra.joker != "none" and all(b.face != hand[0] for b in open_boxes)
        if is_extra and extra.joker == "best":
            joker = armed
        if is_extra and extra.joker == "forced":
            own, lower = [b for b in boxes if b.face == hand[0]], [b for b in boxes if not b.face]
            boxes = own or lower or boxes

        moves = {}
        for box in boxes:
            roll = rules.rolls + spare - rerolls
            points = self.points(box, hand, extra.joker if joker else None, roll)
            points = gain = 0 if box.needs and not armed else points
            total = upper + points * bool(box.face)
            gain += self.upper_bonus(total) - self.upper_bonus(upper)
            if is_extra and armed:
                gain += extra.bonus
            arms = bool(box.name == arming_box(rules) and points)
            after = filled | {box.name}, total, armed or arms, self.spare_left(spare, rerolls)
            moves[box.name] = points, gain, after
        return moves

    def turn(self, state, worth):
        """Two functions: a roll's options by name, and the value of the whole turn."""
        dice = self.rules.dice

        @cache
        def kept(keep, rerolls):
            return sum(p * best(hand, rerolls - 1) for hand, p in outcomes(keep, dice))

        @cache
        def best(hand, rerolls):
            return max(options(hand, rerolls).values())

        def options(hand, rerolls):
            moves = self.moves(state, hand, rerolls)
            values = {name: worth(*move[1:]) for name, move in moves.items()}
            return values | {keep: kept(keep, rerolls) for keep in keeps_of(hand) if rerolls}

        return options, lambda: kept((), self.rules.rolls + state[3])

    def done(self, state):
        return len(state[0]) == len(self.rules.boxes)

    def average_turn(self, state):
        return self.turn(state, lambda gain, after: gain + self.value(after))

    def value(self, state):
        return 0 if self.done(state) else self.average_turn(state)[1]()

    def target_turn(self, state, need):
        return self.turn(state, lambda gain, after: self.chance(after, max(need - gain, 0)))

    def chance(self, state, need):
        if need <= 0 or self.done(state):
            return float(need <= 0)
        return self.target_turn(state, need)[1]()

    def duel_turn(self, state, rival, lead):
        return self.turn(state, lambda gain, after: 1 - self.share(rival, after, -lead - gain))

    def share(self, state, rival, lead):
        """The share of the win for the player to move."""
        if not self.done(state):
            return self.duel_turn(state, rival, lead)[1]()
        if self.done(rival):
            return (lead > 0) + (lead == 0) / 2
        return 1 - self.share(rival, state, -lead)

    def lone_turn(self, state, lead, tie):
        return self.turn(state, lambda gain, after: self.lone_share(after, lead + gain, tie))

    def lone_share(self, state, lead, tie):
        """The same when all others have finished, and a tie is worth `tie`."""
        if self.done(state) or lead > 0:
            return (lead > 0) + (lead == 0) * tie
        return self.lone_turn(state, lead, tie)[1]()

    def played_turn(self, state, worth, facts):
        """For a roll, each option's mean `facts` of the turn's end, if play goes by `worth`.

        Both take a box, its points, the gain and the next state. `worth` gives numbers, of which
        each breaks the ties of the one before. Also the mean for the whole turn.
        """

        @cache
        def kept(keep, rerolls):
            ends = [(chosen(hand, rerolls - 1), p) for hand, p in outcomes(keep, self.rules.dice)]
            return [sum(np.array(end[part]) * p for end, p in ends) for part in (0, 1)]

        @cache
        def chosen(hand, rerolls):
            tied = list(priced(hand, rerolls).values())
            for rank in range(len(tied[0][0])):
                best = max(each[0][rank] for each in tied)
                tied = [each for each in tied if each[0][rank] >= best - 1e-10]
            return tied[0]

        def priced(hand, rerolls):
            moves = self.moves(state, hand, rerolls).items()
            boxes = {box: (worth(box, *move), facts(box, *move)) for box, move in moves}
            keeps = sorted(keeps_of(hand), key=len) if rerolls else []
            return boxes | {keep: kept(keep, rerolls) for keep in keeps}

        def options(hand, rerolls):
            return {name: each[1] for name, each in priced(hand, rerolls).items()}

        return options, lambda: kept((), self.rules.rolls + state[3])[1]

    def by_average(self, box, points, gain, after):
        return [gain + self.value(after)]

    def bonus_ahead(self, state):
        """The chance of ending with the upper bonus."""
        if (is_won := state[1] >= self.rules.upper_bonus.threshold) or self.done(state):
            return float(is_won)
        return self.played_turn(state, self.by_average, lambda *end: self.bonus_ahead(end[3]))[1]()

    def crowd_turn(self, tallies, seat):
        """`tallies` are each player's state and total. The facts are everyone's shares."""

        def shares(box, points, gain, after):
            own = after, tallies[seat][1] + gain
            return self.shares((*tallies[:seat], own, *tallies[seat + 1 :]))

        def worth(*end):
            return [shares(*end)[seat], *self.by_average(*end)]

        return self.played_turn(tallies[seat][0], worth, shares)

    def shares(self, tallies):
        filled = [len(state[0]) for state, _ in tallies]
        if min(filled) < len(self.rules.boxes):
            return tuple(self.crowd_turn(tallies, filled.index(min(filled)))[1]())
        totals = [total for _, total in tallies]
        return tuple((total == max(totals)) / totals.count(max(totals)) for total in totals)


class NaiveColumns:
    """For cards with columns or a difference. Values are final scores.

    A card has, for each column, its entries and its extra-Yahtzee points; and then the spare rolls.
    """

    def __init__(self, rules):
        self.rules, self.one = rules, Naive(rules)
        self.value, self.turn, self.ends = cache(self.value), cache(self.turn), cache(self.ends)

    def card_of(self, card):
        rules, size = self.rules, len(self.rules.boxes)
        held = [card.filled.get(cell.name) for cell in rules.cells]
        columns = [
            (tuple(held[n * size : (n + 1) * size]), column.yahtzee_bonus)
            for n, column in enumerate(card.columns)
        ]
        return tuple(columns), card.spare

    def total(self, card):
        total, rule = 0, self.rules.difference
        for column, (held, bonus) in zip(self.rules.columns, card[0], strict=True):
            points = {box.name: n for box, n in zip(self.rules.boxes, held, strict=True)}
            upper = sum(points[box.name] or 0 for box in self.rules.boxes if box.face)
            own = sum(filter(None, held)) + self.one.upper_bonus(upper) + bonus
            if rule:
                plus = points[rule.plus]
                minus = points[rule.minus]
                times = points.get(rule.times, 1)
                own -= (plus or 0) + (minus or 0)
                own += 0 if None in (plus, minus, times) else (plus - minus) * times
            total += column.times * own
        return total

    def ends(self, card, number, hand, rerolls, only=None):
        """Cell name -> the card after it, for one column."""
        rules, (columns, spare) = self.rules, card
        held, bonus = columns[number]
        points = {b.name: n for b, n in zip(rules.boxes, held, strict=True) if n is not None}
        upper = sum(points.get(box.name, 0) for box in rules.boxes if box.face)
        state = frozenset(points), upper, bool(points.get(arming_box(rules))), spare
        ends, order = {}, rules.columns[number].order
        for name, (paid, gain, after) in self.one.moves(state, hand, rerolls, order, only).items():
            extra = gain - paid - self.one.upper_bonus(after[1]) + self.one.upper_bonus(upper)
            column = tuple((points | {name: paid}).get(box.name) for box in rules.boxes)
            changed = (*columns[:number], (column, bonus + extra), *columns[number + 1 :])
            suffix = f"@{rules.columns[number].name}" if rules.columns[1:] else ""
            ends[name + suffix] = changed, after[3]
        return ends

    def turn(self, card):
        """Two functions: a roll's options by name, and the value of the whole turn."""
        rules, last = self.rules, self.rules.rolls + card[1]

        @cache
        def kept(keep, roll, said):
            rolled = outcomes(keep, rules.dice)
            return sum(p * best(hand, roll + 1, said, not keep) for hand, p in rolled)

        @cache
        def best(*position):
            return max(options(*position).values(), default=-np.inf)

        def options(hand, roll, said=None, whole=False):
            """What was `said` is a column's number and a box's name."""
            found = {}
            for number, column in enumerate(rules.columns):
                thrown = {None: True, "first": roll == 1, "whole": whole or roll == 1}
                if thrown[column.thrown] and (said[0] == number if said else not column.announce):
                    ends = self.ends(card, number, hand, last - roll, said and said[1])
                    found |= {f"score {cell}": self.value(after) for cell, after in ends.items()}
                for box in rules.boxes if column.announce and roll == 1 and not said else ():
                    for cell in self.ends(card, number, hand, last - roll, box.name):
                        found[f"announce {cell}"] = best(hand, 1, (number, box.name), True)
            for keep in keeps_of(hand) if roll < last else ():
                if (value := kept(keep, roll, said)) > -np.inf:
                    found[keep] = value
            return found

        return options, lambda: kept((), 0, None)

    def value(self, card):
        is_full = all(None not in held for held, _ in card[0])
        return self.total(card) if is_full else self.turn(card)[1]()


class NaiveColumnOdds:
    """Targets and duels for such cards. A target is a rival who has finished, and loses a tie."""

    def __init__(self, rules):
        self.cards, self.share = NaiveColumns(rules), cache(self.share)

    def turn(self, card, rival):
        """`rival` is a card or a target. Two cards take turns."""
        turn = copy(self.cards)
        turn.value = lambda after: self.share(after, rival, has_moved=True)
        return NaiveColumns.turn(turn, card)

    def share(self, card, rival, has_moved=False):
        total, own = self.cards.total, open_in(card)
        if isinstance(rival, int):
            return self.turn(card, rival)[1]() if own else float(total(card) >= rival)
        if not own + open_in(rival):
            return (total(card) > total(rival)) + (total(card) == total(rival)) / 2
        if open_in(rival) and (has_moved or not own):
            return 1 - self.share(rival, card)
        return self.turn(card, rival)[1]()


def open_in(card):
    return sum(held.count(None) for held, _ in card[0])


def arming_box(rules):
    needed = [box.needs for box in rules.boxes if box.needs]
    return needed[0] if needed else rules.extra_yahtzee and rules.extra_yahtzee.box


def state_of(card):
    armed = bool(card.filled.get(arming_box(card.rules)))
    return frozenset(card.filled), card.upper_total, armed, card.spare


def by_name(advice):
    return {o.dice if o.action == "keep" else o.box: o.value for o in advice.options}


def by_move(advice):
    return {
        o.dice if o.action == "keep" else f"{o.action} {o.box}": o.value for o in advice.options
    }
