"""Cards, positions, moves, games and their files. Nothing here solves anything."""
