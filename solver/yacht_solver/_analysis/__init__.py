"""Advice, reviews, statistics, simulation, grading and values in bulk."""
