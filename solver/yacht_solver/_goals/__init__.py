"""What each goal costs to work out, and what it says that a move is worth."""
