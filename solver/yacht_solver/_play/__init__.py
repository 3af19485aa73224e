"""The game itself, with no solver and no files."""
