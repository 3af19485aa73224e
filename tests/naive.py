"""A slow, obvious solver that the real one must match.

It takes only a rule set's public attributes, and shares no code with the library.
"""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, product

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
        for name in ("points", "moves", "value", "chance", "share", "lone_share"):
            setattr(self, name, cache(getattr(self, name)))

    def points(self, box, hand, joker=None, served=False):
        plain = tuple(face for face in hand if face != self.rules.wild and joker != "best")
        stand_ins = combinations_with_replacement(FACES, len(hand) - len(plain))
        hands = [tuple(sorted(plain + extra)) for extra in stand_ins]
        paid = [plain_points(box, each, self.rules.colors) for each in hands]
        if joker in ("free", "forced") and not box.face and box.points != "matched":
            paid = [sum(each) if box.points == "sum" else box.points for each in hands]
        extra = box.plus + box.served * served
        return max((n * box.times + extra for n in paid if n is not None), default=0)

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

    def moves(self, state, hand, rerolls):
        """Box name -> (points, all that is gained, next state)."""
        rules, (filled, upper, armed, spare) = self.rules, state
        open_boxes = boxes = [box for box in rules.boxes if box.name not in filled]
        unlocked = rules.lower_opens_at is not None and upper >= rules.lower_opens_at
        if rules.order == "top-down":
            boxes = boxes[:1]
        elif rules.order == "bottom-up":
            boxes = boxes[-1:]
        elif rules.order == "upper-first" and not unlocked:
            boxes = [box for box in boxes if box.face] or boxes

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
            served = rerolls == rules.rolls + spare - 1
            points = self.points(box, hand, extra.joker if joker else None, served)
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


def arming_box(rules):
    needed = [box.needs for box in rules.boxes if box.needs]
    return needed[0] if needed else rules.extra_yahtzee and rules.extra_yahtzee.box


def state_of(card):
    armed = bool(card.filled.get(arming_box(card.rules)))
    return frozenset(card.filled), card.upper_total, armed, card.spare


def by_name(advice):
    return {o.dice if o.action == "keep" else o.box: o.value for o in advice.options}
