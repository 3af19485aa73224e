"""Matches and round-robins of many rolled games, and what they add up to."""
