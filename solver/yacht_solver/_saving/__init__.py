"""The data folder: saved games, their steps for Undo, their backup, and personal bests."""
