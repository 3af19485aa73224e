"""Answers to single questions, in NumPy, so that a stored table never waits for Numba."""
