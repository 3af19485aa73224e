"""The recurrence of a turn, in the three forms that run it. Start at `turn_values.py`."""
