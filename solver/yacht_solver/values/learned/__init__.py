"""A value that is learned by self-play, for games that are too big for a table."""
