"""A strategy that fits on one page: its vocabulary, its lines, and the search for them."""
