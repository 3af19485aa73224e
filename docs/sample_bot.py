def steady(at):
    for box in ("yahtzee", "large_straight", "full_house"):
        if at.points.get(box):
            return box
    if not at.can_reroll:
        return max(at.points, key=at.points.get)
    if at.points.get("small_straight"):
        return "small_straight"
    face = max(at.dice, key=lambda face: (at.dice.count(face), face))
    return [face] * min(at.dice.count(face), 4)
