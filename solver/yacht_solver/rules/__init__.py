"""The rules that a user wrote, and the model that is compiled from them.

Start at `rules.py` for the first, and at `model.py` for the second.
"""
