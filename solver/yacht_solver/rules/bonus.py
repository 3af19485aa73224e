"""The upper bonus, as steps up from 0."""

from typing import Any

from yacht_solver.rules.parts import BonusTier, UpperBonus


class Bonus:
    """Its `tiers` are those that add something, so rules that play alike have the same ones."""

    def __init__(self, rule: UpperBonus | None) -> None:
        self.tiers: list[BonusTier] = []
        self.most = 0
        self._rises: list[tuple[int, int]] = []
        for tier in rule.all_tiers if rule else ():
            if tier.points > self.most:
                self.tiers.append(tier)
                self._rises.append((tier.threshold, tier.points - self.most))
                self.most = tier.points
        self.thresholds = [tier.threshold for tier in self.tiers]
        self.first = self.tiers[0] if self.tiers else BonusTier(0, 0)

    def at(self, upper_total: Any) -> Any:
        """Takes an int or an array."""
        points = upper_total * 0
        for threshold, rise in self._rises:
            points = points + (upper_total >= threshold) * rise
        return points
