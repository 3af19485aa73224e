"""Saved games, Undo, backups, history, evenings and practice. No solver needs any of it."""
