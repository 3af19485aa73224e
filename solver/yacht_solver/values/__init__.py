"""What a card is worth on average: by the table, an exact ending or a learned value.

Start at `table.py` for the dynamic program, and at `evaluator.py` for what advice asks.
"""
