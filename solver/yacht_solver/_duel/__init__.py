"""The two-player game, solved exactly: an endgame in memory, or the whole game on disk."""
