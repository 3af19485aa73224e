"""Whole tables: which to solve, and keeping what the engine makes."""
