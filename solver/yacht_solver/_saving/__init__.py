"""The data folder: saved games, their steps for Undo, and personal bests."""
