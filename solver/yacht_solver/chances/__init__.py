"""The chance of a target or of the win. Start at `evaluator.py`."""
