"""Whole games: their state, their records and score sheets, and their review."""
