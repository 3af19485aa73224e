"""How each kind of strategy plays many games at once. Start at `ways.py`."""
