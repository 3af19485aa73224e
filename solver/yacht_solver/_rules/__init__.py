"""The game itself: rule sets, dice, what a roll pays, and scorecards."""
